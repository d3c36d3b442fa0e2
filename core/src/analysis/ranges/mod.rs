//! The interval that each integer, and each size of a memref, lies in whenever a function runs.
//!
//! The analysis is one forward walk, which enters each call as inlining would. It has no fixed point to find: a value
//! that a loop carries can be anything. A condition narrows the values that it compares, in the code that it guards.
//!
//! Arithmetic wraps unless its flags say otherwise. What MLIR leaves undefined is assumed not to happen: a division by
//! zero, a negative size, a step or an affine divisor that is not positive, and an id beyond its `upper_bound`. Nor is
//! a grid larger than an `index` can count.

mod affine;
mod analyzer;
mod arithmetic;
mod conditions;
mod loops;
mod operations;
mod range;
mod sizes;
mod table;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use analyzer::Assumptions;
pub(crate) use range::Range;
pub(crate) use table::{Activation, Facts, Ranges};
