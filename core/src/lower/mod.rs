//! IR to SPIR-V in one walk. Each legalisation is a layer that borrows only those below it, not a pass:
//! `scalar`, `values`, `memory`, `gpu`, `control` and `interface`, from the bottom up. `affine`, `constant`,
//! `elementwise` and `vector` need no state of their own, and work on `values`.

mod affine;
mod constant;
mod control;
mod dispatch;
mod elementwise;
mod gpu;
mod interface;
mod memory;
mod module;
mod scalar;
mod values;
mod vector;

pub(crate) use interface::Kernels;
pub(crate) use module::{Scratch, lower};

// What it takes to lower a function behind another interface than a kernel's.
#[cfg(feature = "printer")]
pub(crate) use {
    control::Walker,
    dispatch::Next,
    gpu::Subgroups,
    memory::{Memory, Origin, View},
    module::Settings,
    scalar::Num,
    values::{Lanes, ValueMap},
};
