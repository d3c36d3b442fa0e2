//! Writes a scheduled kernel as a program of its own: one `gpu.func`, with whatever it calls.

mod copy;
mod import;
mod memory;
mod terms;
mod write;

pub(super) use write::{Scratch, write_kernel};
