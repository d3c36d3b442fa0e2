//! The type converter. How a value is computed and how it is stored are separate questions.

mod compute;
mod converter;
mod image;
mod layout;
mod mlir;
mod repr;
mod storage;

pub(crate) use converter::Converter;
pub use layout::Layout;
pub(crate) use repr::{Element, Repr, Shape};
#[cfg(feature = "printer")]
pub(crate) use storage::class_of;
pub(crate) use storage::{ImageStorage, Storage};
