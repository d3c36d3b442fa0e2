//! Elementwise operations on up to four lanes, whether the target has their type or not.

mod arithmetic;
mod boolean;
mod cast;
mod complex;
mod dispatch;
mod division;
mod double;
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
mod recipe;
mod remainder;
mod rounding;
mod steps;
mod wide;

pub(crate) use arithmetic::{Arithmetic, Modifiers};
pub(crate) use num::Num;
