//! Random whole programs on tensors or on memrefs, to check plans with.
//!
//! Operands and destinations are shared often, since that is where fusion and the reuse of memory go wrong. Floats hold
//! whole numbers, and a sum is checked only if it is exact in any order.

mod array;
mod builder;
mod control;
mod movement;
mod program;
mod structured;

pub use program::TensorProgram;
