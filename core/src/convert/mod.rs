//! The type converter. How a value is computed and how it is stored are separate questions.

mod compute;
mod converter;
mod image;
mod layout;
mod mlir;
mod repr;
mod storage;

pub(crate) use converter::Converter;
pub(crate) use image::ImageStorage;
pub use layout::Layout;
pub(crate) use repr::{Element, Repr, Shape};
pub(crate) use storage::Storage;
#[cfg(feature = "printer")]
pub(crate) use storage::class_of;
