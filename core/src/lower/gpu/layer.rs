//! The workgroup of one attempt at a function.

use super::findings::{Convergent, Misalignment, Reason, ScratchArray, Subgroups};
use crate::base::{Reporter, Result, SharedPool, pools};
use crate::ir::{Ir, ops};
use crate::lower::dispatch::lowers;
use crate::lower::memory::Memory;
use crate::lower::scalar::Arithmetic;
use crate::lower::values::ValueMap;
use crate::reflect::MatrixShape;
use crate::spv::{Emitter, Id, Ty};
use core::cell::Cell;
use spirv::{MemorySemantics, Op as Spv, Scope};

lowers!(Gpu: Barrier => Gpu::barrier_op);

pools! {
    pub(in crate::lower) struct GpuPools {
        /// The variables that have been declared, by the number of their `BuiltIn`.
        pub(super) builtins: SharedPool<(u32, Id)>,
        pub(super) convergent: SharedPool<Convergent>,
        pub(super) scratch_arrays: SharedPool<ScratchArray>,
        pub(in crate::lower) matrices: SharedPool<MatrixShape>,
    }
}

/// Lowers what depends on the other invocations of a workgroup.
pub(crate) struct Gpu<'a> {
    pub(super) ir: &'a Ir,
    pub(super) b: &'a Emitter,
    pub(super) reporter: &'a Reporter,
    pub(super) math: &'a Arithmetic<'a>,
    pub(super) values: &'a ValueMap<'a>,
    pub memory: &'a Memory<'a>,
    pub(in crate::lower) pools: &'a GpuPools,
    pub workgroup_size: Option<[u32; 3]>,
    pub(in crate::lower) subgroups: Cell<Subgroups>,
    /// Something has been emitted that depends on `subgroups`.
    pub(super) uses_subgroups: Cell<bool>,
    pub(super) is_stale: Cell<bool>,
    /// The source has a `gpu.barrier`.
    pub(in crate::lower) has_barrier: Cell<bool>,
    /// Why the source's barriers must be shown to be uniform, if they must.
    pub(super) doubt: Cell<Option<Reason>>,
    /// The workgroup memory that collectives take.
    pub(in crate::lower) scratch_bytes: Cell<u64>,
    /// The first one.
    pub(super) misalignment: Cell<Option<Misalignment>>,
}

impl<'a> Gpu<'a> {
    pub(in crate::lower) fn new(
        memory: &'a Memory<'a>,
        pools: &'a GpuPools,
        workgroup_size: Option<[u32; 3]>,
        subgroups: Subgroups,
    ) -> Self {
        let values @ ValueMap { ir, b, reporter, math, .. } = memory.values;
        pools.builtins.clear();
        pools.convergent.clear();
        pools.scratch_arrays.clear();
        pools.matrices.clear();
        Self {
            ir,
            b,
            reporter,
            math,
            values,
            memory,
            pools,
            workgroup_size,
            subgroups: Cell::new(subgroups),
            uses_subgroups: Cell::new(false),
            is_stale: Cell::new(false),
            has_barrier: Cell::new(false),
            doubt: Cell::new(None),
            scratch_bytes: Cell::new(0),
            misalignment: Cell::new(None),
        }
    }

    /// Whether code was emitted for subgroups that a later operation rules out, so the function must be redone.
    pub fn is_stale(&self) -> bool {
        self.is_stale.get()
    }

    pub(super) fn invocations(&self) -> Option<u32> {
        self.workgroup_size?.into_iter().try_fold(1, u32::checked_mul).filter(|&invocations| invocations > 0)
    }

    pub(super) fn has_vulkan_memory_model(&self) -> bool {
        self.memory.settings.vulkan_memory_model
    }

    fn barrier_op(&self, _: ops::Barrier) -> Result {
        self.full_barrier()
    }

    /// Waits for the whole workgroup, and orders all its accesses.
    pub(in crate::lower) fn full_barrier(&self) -> Result {
        self.check_doubted_barrier()?;
        self.has_barrier.set(true);
        let is_opencl = self.b.target.is_opencl();
        self.barrier_with(if is_opencl {
            MemorySemantics::CROSS_WORKGROUP_MEMORY
        } else if self.memory.has_storage_images.get() {
            MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY
        } else {
            MemorySemantics::UNIFORM_MEMORY
        });
        Ok(())
    }

    /// Waits for the whole workgroup, and orders its accesses to workgroup memory.
    pub(super) fn barrier(&self) {
        self.barrier_with(MemorySemantics::empty());
    }

    fn barrier_with(&self, other_memory: MemorySemantics) {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY | other_memory;
        semantics.set(MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE, self.has_vulkan_memory_model());
        let workgroup = self.b.word(Scope::Workgroup as u32).id.0;
        self.b.effect(Spv::ControlBarrier, Ty::VOID, &[workgroup, workgroup, self.b.word(semantics.bits()).id.0]);
    }
}
