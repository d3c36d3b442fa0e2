//! The optimiser. A pass gives a function a new body through the rewriter, and copies nothing if it has no work.

mod by_ranges;
mod counted;
mod dead_code;
mod hoist;
mod merge_accesses;
mod pipeline;
mod roll;
mod subject;
mod unroll;

pub(crate) use dead_code::{DeadCodePools, remove_dead_code};
pub(crate) use pipeline::{Scratch, optimize};
pub(crate) use subject::Setting;
