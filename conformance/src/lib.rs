//! Tests spvlower by running what it lowers. `docs/testing.md` is the manual.
//!
//! [`kernels`] lists the file tests with their options, and a [`Checker`] lowers one for a [`Class`] of device,
//! validates the module, runs it and compares its buffers.

#![warn(missing_docs)]

mod check;
mod class;
mod device;
mod directives;
mod dispatch;
mod editor;
mod element;
mod files;
mod float;
mod image;
mod kernel;
mod lower;
mod module;
#[cfg(not(target_os = "android"))]
mod opencl;
#[path = "../../cli/src/options.rs"]
mod options;
pub mod oracle;
mod phones;
mod plan_runner;
mod tools;
mod vulkan;

pub use check::Checker;
pub use class::{CLASSES, Class, Driver};
pub use dispatch::{Buffer, Dispatch, Expected, Image, Passing, Tolerance};
pub use editor::Editor;
pub use element::Element;
pub use files::{file_tests, file_tests_in, kernels};
pub use float::Float;
pub use kernel::{Kernel, Outcome};
pub use phones::{Phone, Statistics};
pub use plan_runner::run_program;
pub use tools::{bytecode, disassemble, llvm, serialize, validate};
