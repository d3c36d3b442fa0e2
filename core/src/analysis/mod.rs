//! Facts about a function, worked out from the IR without changing it.

mod ranges;
mod uses;

pub(crate) use ranges::{Activation, Assumptions, Facts, Range, Ranges};
pub(crate) use uses::Uses;
