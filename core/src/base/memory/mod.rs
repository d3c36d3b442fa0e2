//! The caller's memory. This is the only module with `unsafe` code.
#![allow(unsafe_code)]

mod fixed;
mod heap;
mod lazy;
mod metered;
mod pool;
#[cfg(feature = "plan")]
mod shelf;

pub use fixed::FixedBuffer;
pub(crate) use heap::{Heap, Lease};
pub(crate) use lazy::Lazy;
pub use metered::Metered;
pub(crate) use pool::Pool;
#[cfg(feature = "plan")]
pub(crate) use shelf::Shelf;
