//! A lowered module, and what a host must know to run it.

mod interface;
pub(crate) mod json;
mod kernels;
mod module;
mod push;
mod saved;
mod vulkan;

pub use interface::{Assertion, Binding, BindingKind, Image, MatrixShape, Slot, SlotRole, TypeName};
pub use kernels::{Argument, Kernel, KernelList};
pub(crate) use kernels::{ArgumentRow, KernelRow};
pub(crate) use module::{AssertionRow, EntryRow, MemRefRow, Reflection, add_text};
pub use module::{EntryPoint, Module};
pub use push::PushError;
pub use vulkan::{VulkanExtension, VulkanNeeds};
