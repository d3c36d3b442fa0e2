//! The layer of control flow, and the walk. A region is entered by pushing a frame, and its terminator hands its values
//! to that frame, so nothing recurses.

mod alloc;
mod assertion;
mod call;
mod carry;
mod counted;
mod frame;
mod graph;
mod parallel;
mod regions;
mod schedule;
mod selection;
mod walk;
mod walker;
mod while_loop;

pub(crate) use walker::Walker;
pub(super) use walker::{ControlPools, ControlSettings};
