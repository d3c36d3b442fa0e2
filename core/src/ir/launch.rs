//! What a kernel learns from its launches: its workgroup size if it states none, and its dynamic shared memory.

use super::{Ir, OpKind, ScopeId, Symbol, ops};
use crate::base::{Pool, Result};

/// A `gpu.launch_func`.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    /// Where it is, which is where the kernel's name is looked up.
    pub scope: ScopeId,
    pub kernel: Symbol,
    /// `None` unless all three sizes are positive constants.
    pub workgroup_size: Option<[u32; 3]>,
    /// The bytes of dynamic shared memory, which are 0 if it gives none. `None` unless that is a constant.
    pub shared_memory: Option<u32>,
}

impl Launch {
    /// The size that three constants give.
    pub fn size_of(extents: [Option<u64>; 3]) -> Option<[u32; 3]> {
        let [x, y, z] = extents.map(|extent| u32::try_from(extent?).ok().filter(|&extent| extent > 0));
        Some([x?, y?, z?])
    }
}

/// Gives each function without a workgroup size the one that all its launches agree on, and the most shared memory
/// that any gives it.
///
/// `launches` starts with those that a reader found in code that did not become IR. `merged` is working memory.
pub(super) fn apply(ir: &mut Ir, launches: &mut Pool<Launch>, merged: &mut Pool<Option<Launch>>) -> Result {
    for function in ir.functions.iter() {
        for op in ir.body_of(function).iter().filter(|op| op.kind == OpKind::LaunchFunc) {
            let launch = ops::LaunchFunc::of(ir, op);
            let extents = [launch.block_size_x(), launch.block_size_y(), launch.block_size_z()];
            let bytes = launch.dynamic_shared_memory_size().map_or(Some(0), |size| ir.constant_of(size));
            launches.push(Launch {
                scope: function.scope,
                kernel: launch.kernel(),
                workgroup_size: Launch::size_of(extents.map(|extent| ir.constant_of(extent))),
                shared_memory: bytes.and_then(|bytes| bytes.try_into().ok()),
            })?;
        }
    }
    if launches.is_empty() {
        return Ok(());
    }
    merged.clear();
    merged.resize(ir.functions.len(), None)?;
    for &launch in launches.iter() {
        let Some(kernel) = ir.find_function(launch.scope, launch.kernel) else { continue };
        let earlier = merged.at(kernel.0).unwrap_or(launch);
        let workgroup_size = launch.workgroup_size.filter(|&size| Some(size) == earlier.workgroup_size);
        let shared_memory = launch.shared_memory.zip(earlier.shared_memory).map(|(own, other)| own.max(other));
        merged.set(kernel.0, Some(Launch { workgroup_size, shared_memory, ..launch }));
    }
    for (kernel, launch) in ir.functions.iter_mut().zip(merged.iter()) {
        kernel.workgroup_size = kernel.workgroup_size.or(launch.and_then(|launch| launch.workgroup_size));
        kernel.dynamic_shared_memory = launch.and_then(|launch| launch.shared_memory);
    }
    Ok(())
}
