//! Lowers MLIR kernels to SPIR-V, small and fast enough to run on the device.
//!
//! ```
//! use spvlower_core::{Context, Options};
//!
//! let source = "gpu.module @kernels {
//!   gpu.func @halve(%x: memref<?xf16>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
//!     %i = gpu.global_id x
//!     %half = arith.constant 0.5 : f16
//!     %old = memref.load %x[%i] : memref<?xf16>
//!     %new = arith.mulf %old, %half : f16
//!     memref.store %new, %x[%i] : memref<?xf16>
//!     gpu.return
//!   }
//! }";
//! let mut context = Context::default();
//! let target = context.target("android-2021")?;
//! let mut options = Options::default();
//! options.target = Some(&target);
//! let module = context.compile(source.as_bytes(), &options)?;
//! assert_eq!(module.words()[0], 0x0723_0203);
//! # Ok::<(), spvlower_core::Error>(())
//! ```
#![no_std]
#![deny(unsafe_code, missing_docs, clippy::undocumented_unsafe_blocks)]
#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable, clippy::indexing_slicing)
)]

#[cfg(test)]
extern crate std;

mod analysis;
mod base;
mod cache;
mod context;
mod convert;
mod ir;
mod lower;
#[cfg(feature = "printer")]
mod mlir_opt;
mod options;
mod pack;
mod passes;
#[cfg(feature = "plan")]
mod plan;
mod read;
mod reflect;
mod spv;
mod target;

pub use allocator_api2::alloc::Allocator;
pub use base::{Diagnostic, Error, FixedBuffer, Limits, Location, Metered, SourceLoc};
pub use cache::{BUILD_ID, CacheKey, cache_key};
pub use context::{Builder, Context, Program, TypeId, ValueId};
pub use convert::Layout;
pub use options::{
    Asserts, Bind, BoolBits, Bound, DYNAMIC, Doubles, Entry, FastMath, IndexBits, NarrowFloats, Options, Scalars,
    TypeRules,
};
pub use pack::{FloatFormat, Packing, Unpacked};
#[cfg(feature = "plan")]
pub use plan::{
    BufferKind, BufferRange, Dispatch, Element, Input, Plan, PlanAssertion, PlanBuffer, PlanOptions, Port, ScalarKind,
    Signature, SourceOp,
};
pub use reflect::{
    Argument, Assertion, Binding, BindingKind, EntryPoint, Image, Kernel, KernelList, MatrixShape, Module, PushError,
    Slot, SlotRole, TypeName, VulkanExtension, VulkanNeeds,
};
pub use target::{Capability, DeviceLimits, Extension, Features, ImageFormat, Target, Version};
