//! The layer of values. Each source value becomes a run of SPIR-V ids: one for each word of each chunk of four lanes,
//! or the parts of a view. Control flow moves such runs without knowing their types.

mod bitcast;
mod debug;
mod doubles;
mod index;
mod indexer;
mod lanes;
mod map;
mod merge;

pub(super) use debug::{ValueName, Verbatim};
pub(super) use indexer::{Indexer, coordinate, stride};
pub(crate) use lanes::Lanes;
pub(crate) use map::ValueMap;
pub(super) use map::{ValuePools, expansion_error, view_width};
