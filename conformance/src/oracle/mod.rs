//! Random programs, and an interpreter that says what they compute. It shares no code with the library.
//!
//! The generator gives each statement its MLIR text and its meaning together. No program has undefined behaviour.
//! Where Vulkan leaves a float result open, the interpreter marks it, and all that follows from it, as unspecified.

mod accesses;
mod builder;
mod choices;
mod control;
mod interpret;
mod memory;
mod operations;
mod optimizable;
mod print;
mod program;
mod shrink;
mod tensors;
mod value;
mod vectors;

pub use accesses::AccessProgram;
pub use operations::Operation;
pub use program::Program;
pub use shrink::shrink;
pub use tensors::TensorProgram;
