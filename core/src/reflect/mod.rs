//! A lowered module, and what a host must know to run it.

mod interface;
mod json;
mod module;
mod vulkan;

pub use interface::{Binding, BindingKind, Image, MatrixShape, Slot, SlotRole, TypeName};
pub use module::{EntryPoint, Module};
pub(crate) use module::{EntryRow, Reflection};
pub use vulkan::{VulkanExtension, VulkanNeeds};
