//! The layer of the `gpu` dialect: ids, barriers, and what invocations do together.

mod convergence;
mod findings;
mod ids;
mod layer;
mod matrix;
mod matrix_memory;
mod printf;
mod reduce;
mod shuffle;
mod subgroups;
mod workgroup;

pub(super) use findings::Reason;
pub(crate) use findings::Subgroups;
pub(crate) use layer::Gpu;
pub(super) use layer::GpuPools;
pub(super) use workgroup::Tree;
