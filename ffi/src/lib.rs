//! The C ABI. It checks and converts arguments, and leaves the work to `spvlower-core`.
//!
//! The doc comments of public items are those of `include/spvlower.h`, so they speak C. Its opening comment states what
//! every function may assume of its pointers; a safety comment that says "the header's rules" refers to that.
#![no_std]
#![allow(non_camel_case_types, clippy::missing_safety_doc)]
#![deny(clippy::undocumented_unsafe_blocks)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable, clippy::indexing_slicing)]

#[cfg(any(test, panic = "unwind"))]
extern crate std;

mod arguments;
mod builder;
mod cache;
mod context;
mod diagnostic;
mod feature;
mod handle;
mod kernels;
mod layout;
mod lower;
mod memory;
mod module;
mod options;
mod pack;
mod plan;
mod print;
mod push;
#[cfg(not(any(test, panic = "unwind")))]
mod runtime;
mod status;
mod target;
mod version;

pub use arguments::*;
pub use builder::*;
pub use cache::*;
pub use context::*;
pub use diagnostic::*;
pub use feature::*;
pub use kernels::*;
pub use layout::*;
pub use lower::*;
pub use memory::*;
pub use module::*;
pub use options::*;
pub use pack::*;
pub use plan::*;
pub use print::*;
pub use push::*;
pub use status::*;
pub use target::*;
pub use version::*;
