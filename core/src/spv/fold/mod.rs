//! Replaces an instruction with a constant, one of its operands or something cheaper, before it is made.

mod algebra;
mod composite;
mod function;
mod integer;
mod real;
mod simplify;

pub(crate) use algebra::unsigned_comparison;
pub(super) use composite::construct;
pub(super) use integer::sign_extend;
pub(super) use real::float_bits;
pub(super) use simplify::simplify;
