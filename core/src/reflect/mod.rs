//! A lowered module, and what a host must know to run it.

mod interface;
pub(crate) mod json;
mod module;
mod vulkan;

pub use interface::{Assertion, Binding, BindingKind, Image, MatrixShape, Slot, SlotRole, TypeName};
pub(crate) use module::{AssertionRow, EntryRow, Reflection};
pub use module::{EntryPoint, Module};
pub use vulkan::{VulkanExtension, VulkanNeeds};
