//! Elementwise operations on up to four lanes, whether the target has their type or not.

mod arithmetic;
mod boolean;
mod cast;
mod complex;
mod dispatch;
mod division;
mod float;
mod functions;
mod helper;
mod integer;
mod math;
mod num;
mod operators;
mod order;
mod packing;
mod power;
mod real;
mod remainder;
mod rounding;
mod wide;

pub(crate) use arithmetic::{Arithmetic, Modifiers};
pub(super) use dispatch::compare;
pub(crate) use num::Num;
