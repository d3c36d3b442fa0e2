//! The layer of the interface: which functions are kernels, and how a host reaches their arguments.

mod arguments;
mod assertions;
mod bound;
mod debug;
mod entry_points;
mod kernel;
mod layer;
mod limits;
mod slots;

pub(crate) use entry_points::Kernels;
pub(super) use entry_points::Names;
pub(super) use layer::{Interface, InterfacePools};
pub(super) use limits::{check_subgroup_size, check_workgroup_size};
