//! A kernel that states no workgroup size takes the one that it is launched with.

use super::{FunctionId, Ir, OpKind, ScopeId, Symbol, ops};
use crate::base::{Pool, Result};

/// A `gpu.launch_func`.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    /// Where it is, which is where the kernel's name is looked up.
    pub scope: ScopeId,
    pub kernel: Symbol,
    /// `None` unless all three sizes are positive constants.
    pub workgroup_size: Option<[u32; 3]>,
}

/// What a function's launches have said so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Sizes {
    #[default]
    NotLaunched,
    Agree([u32; 3]),
    Unknown,
}

impl Launch {
    /// The size that three constants give.
    pub fn size_of(extents: [Option<u64>; 3]) -> Option<[u32; 3]> {
        let [x, y, z] = extents.map(|extent| u32::try_from(extent?).ok().filter(|&extent| extent > 0));
        Some([x?, y?, z?])
    }
}

/// Gives each function without a workgroup size the one that all its launches agree on.
///
/// `launches` starts with those that a reader found in code that did not become IR.
pub(super) fn infer_workgroup_sizes(ir: &mut Ir, launches: &mut Pool<Launch>, sizes: &mut Pool<Sizes>) -> Result {
    for function in ir.functions.iter() {
        for op in ir.ops_of(function).map(|id| ir.op(id)).filter(|op| op.kind == OpKind::LaunchFunc) {
            let launch = ops::LaunchFunc::of(ir, op);
            let extents = [launch.block_size_x(), launch.block_size_y(), launch.block_size_z()];
            let workgroup_size = Launch::size_of(extents.map(|extent| ir.constant_of(extent)));
            launches.push(Launch { scope: function.scope, kernel: launch.kernel(), workgroup_size })?;
        }
    }
    if launches.is_empty() {
        return Ok(());
    }
    sizes.clear();
    sizes.resize(ir.functions.len(), Sizes::NotLaunched)?;
    for launch in launches.iter() {
        let Some(kernel) = ir.find_function(launch.scope, launch.kernel) else { continue };
        let (earlier, own) = (sizes.at(kernel.0), launch.workgroup_size.map_or(Sizes::Unknown, Sizes::Agree));
        sizes.set(kernel.0, if earlier == Sizes::NotLaunched || earlier == own { own } else { Sizes::Unknown });
    }
    for (kernel, &sizes) in (0..u32::MAX).map(FunctionId).zip(sizes.iter()) {
        if let Sizes::Agree(size) = sizes {
            ir.functions.edit(kernel, |kernel| kernel.workgroup_size = kernel.workgroup_size.or(Some(size)));
        }
    }
    Ok(())
}
