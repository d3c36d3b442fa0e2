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
pub(crate) use storage::{ImageStorage, Storage, Words, class_of};
