//! Facts about a function, worked out from the IR without changing it.

mod accesses;
mod ranges;
mod uses;

pub(crate) use accesses::{Access, Accesses, Base, Overlap, Promises, Scope, Usage, WIDEST_BITS, carried_indices};
pub(crate) use ranges::{Activation, Assumptions, Facts, Range, Ranges};
pub(crate) use uses::Uses;
