//! The layer of control flow, and the walk. A region is entered by pushing a frame, and its terminator hands its values
//! to that frame, so nothing recurses.

mod alloc;
mod call;
mod carry;
mod counted;
mod frame;
mod graph;
mod regions;
mod schedule;
mod selection;
mod walk;
mod walker;
mod while_loop;

pub(super) use walker::ControlPools;
pub(crate) use walker::Walker;
