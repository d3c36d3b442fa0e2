//! The part of the `spvlower` command that runs plans, so that tests can run them too.
#![deny(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod vulkan;
