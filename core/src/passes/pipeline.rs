//! Which passes run, in what order, and on which functions.

use super::by_ranges::{RangePools, simplify_by_ranges};
use super::hoist::{HoistPools, hoist_from_loops};
use super::merge_accesses::{MergePools, merge_accesses};
use super::roll::{RollPools, roll_large_vectors};
use super::subject::{Setting, Subject, Workspace};
use super::unroll::{UnrollPools, unroll_loops};
use crate::analysis::Accesses;
use crate::base::{Pool, Result, pools};
use crate::ir::{BlockId, FunctionId, Ir, OpKind, ops};

pools! {
    struct PassPools {
        unroll: UnrollPools,
        roll: RollPools,
        ranges: RangePools,
        hoist: HoistPools,
        accesses: Accesses,
        merge: MergePools,
    }
}

/// The passes, in the order in which they run on each function.
const PASSES: &[fn(&mut Subject, &mut PassPools) -> Result] = &[
    |subject, pools| unroll_loops(subject, &mut pools.unroll),
    |subject, pools| roll_large_vectors(subject, &mut pools.roll),
    |subject, pools| simplify_by_ranges(subject, &mut pools.ranges),
    |subject, pools| hoist_from_loops(subject, &mut pools.accesses, &mut pools.hoist),
    |subject, pools| merge_accesses(subject, &mut pools.accesses, &mut pools.merge),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Reach {
    #[default]
    Unreached,
    AsKernel,
    Called,
}

pools! {
    /// The working memory of the optimiser.
    pub(crate) struct Scratch {
        workspace: Workspace,
        passes: PassPools,
        /// For each function of the program.
        reach: Pool<Reach>,
        reached: Pool<FunctionId>,
    }
}

/// Optimises kernels and all that they call. It gives `ir` itself if there was nothing to do, and else a changed copy.
pub(crate) fn optimize<'a>(
    ir: &'a Ir,
    kernels: &mut dyn Iterator<Item = FunctionId>,
    setting: Setting,
    scratch: &'a mut Scratch,
) -> Result<&'a Ir> {
    let has_dynamic_allocation = scratch.find_reached(ir, kernels)?;
    let mut subject = Subject::new(ir, setting, &mut scratch.workspace);
    subject.has_dynamic_allocation = has_dynamic_allocation;
    for &id in scratch.reached.iter() {
        subject.select(id, scratch.reach.at(id.0) == Reach::AsKernel);
        PASSES.iter().try_for_each(|pass| pass(&mut subject, &mut scratch.passes))?;
    }
    Ok(if subject.is_changed() { &scratch.workspace.copy } else { ir })
}

impl Scratch {
    /// Also says whether any of them allocates memory of a dynamic size.
    fn find_reached(&mut self, ir: &Ir, kernels: &mut dyn Iterator<Item = FunctionId>) -> Result<bool> {
        self.reached.clear();
        self.reach.clear();
        self.reach.resize(ir.functions.len(), Reach::Unreached)?;
        for kernel in kernels {
            self.add(ir, kernel, Reach::AsKernel)?;
        }
        let (mut next, mut has_dynamic_allocation) = (0, false);
        while let Some(function) = self.reached.get(next).map(|&id| ir.functions.at(id)) {
            for op in ir.body_of(&function) {
                if op.kind == OpKind::Call {
                    let callee = ir.find_function(function.scope, ops::Call::of(ir, op).callee());
                    callee.map_or(Ok(()), |callee| self.add(ir, callee, Reach::Called))?;
                } else if matches!(op.kind, OpKind::Alloc | OpKind::Alloca) {
                    has_dynamic_allocation |= op.operands.len > 0;
                }
            }
            next += 1;
        }
        Ok(has_dynamic_allocation)
    }

    /// A function that cannot be used is left for the lowering to refuse.
    fn add(&mut self, ir: &Ir, id: FunctionId, reach: Reach) -> Result {
        let function = ir.functions.at(id);
        if function.defect.is_none() && function.body != BlockId::NONE && self.reach.at(id.0) == Reach::Unreached {
            self.reached.push(id)?;
        }
        self.reach.set(id.0, reach);
        Ok(())
    }
}
