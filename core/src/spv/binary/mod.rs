//! Writes a module's live instructions as a SPIR-V binary.
//!
//! Function bodies come first. Ids, types, constants, variables and capabilities are made when a body first needs them,
//! so the binary holds nothing else.

mod body;
mod debug;
mod globals;
mod preamble;
mod writer;

pub(crate) use writer::{Environment, WriterScratch, text_words, write_binary};
