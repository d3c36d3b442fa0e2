//! The layer of memory. A memref is a compile-time [`View`] of a [`Root`], which is a variable or a given pointer.

mod access;
mod allocate;
mod atomic;
mod bounded;
mod element;
mod image;
mod layer;
mod needs;
mod overlap;
mod place;
mod report;
mod reshape;
mod root;
mod runs;
mod sum;
mod survey;
mod transfer;
mod view;
mod wide;

pub(super) use atomic::Exchange;
pub(crate) use layer::Memory;
pub(super) use layer::{MemoryPools, MemorySettings};
pub(super) use place::Place;
pub(crate) use root::Origin;
pub(super) use root::{Overlap, Root};
pub(super) use survey::Survey;
pub(super) use view::Subscript;
pub(crate) use view::View;
