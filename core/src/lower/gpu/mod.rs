//! The `gpu` dialect: ids, barriers, and what invocations do together.

mod convergence;
mod lanes;
mod matrix;
mod printf;
mod reduce;
mod shuffle;
mod workgroup;

pub(super) use convergence::Convergent;
pub(super) use lanes::Subgroups;
pub(super) use workgroup::{ScratchArray, Tree};

use super::scalar::Num;
use super::state::Lowering;
use crate::base::{Result, fail};
use crate::convert::{Element, Repr};
use crate::ir::{Key, Op, OpKind};
use crate::spv::{Id, Ty, Val, Variable};
use crate::target::{Capability, Lacking};
use spirv::{BuiltIn, MemorySemantics, Op as Spv, Scope, StorageClass};

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub fn gpu(&mut self, op: &Op) -> Result {
        let axis = self.ir.number(op, Key::Dimension).unwrap_or_default() as u32;
        let id = match op.kind {
            OpKind::ThreadId => self.thread_id(axis),
            OpKind::BlockId => self.builtin(BuiltIn::WorkgroupId).lane(axis),
            OpKind::BlockDim => self.block_size(axis)?,
            OpKind::GridDim => self.builtin(BuiltIn::NumWorkgroups).lane(axis),
            OpKind::GlobalId => self.builtin(BuiltIn::GlobalInvocationId).lane(axis),
            OpKind::LaneId => self.use_subgroups().map(|()| self.lane_id())?,
            OpKind::SubgroupId => self.use_subgroups().map(|()| self.subgroup_id())?,
            OpKind::NumSubgroups => self.use_subgroups().map(|()| self.subgroup_count())?,
            OpKind::SubgroupSize => self.use_subgroups().map(|()| self.subgroup_size())?,
            OpKind::Barrier => {
                self.findings.has_barrier = true;
                self.barrier(true);
                return Ok(());
            }
            OpKind::Printf => return self.printf(op),
            OpKind::SubgroupReduce => return self.subgroup_reduce(op),
            OpKind::SubgroupBroadcast => return self.subgroup_broadcast(op),
            _ => return self.shuffle_lanes(op),
        };
        let repr = Repr::new(Element::Int(id.ty().bits()), id.ty());
        self.define(op.first_result, self.cast(OpKind::IndexCastUI, Num::new(repr, id), self.index)?)
    }

    /// Checks that the target allows a capability that `what` takes.
    pub fn need(&self, what: &str, capability: Capability) -> Result {
        if self.b.target.allows(capability) {
            return Ok(());
        }
        fail!(self.reporter, Unsupported, "{} needs {}", what, Lacking(&self.b.target, capability))
    }

    /// Ids along an axis are 32-bit in Vulkan, and as wide as an address in OpenCL.
    fn id_type(&self) -> Ty {
        if self.b.target.is_opencl() { self.index.container() } else { Ty::I32 }
    }

    fn builtin(&self, builtin: BuiltIn) -> Val<'a> {
        let ty = if builtin as u32 >= BuiltIn::SubgroupSize as u32 { Ty::I32 } else { self.id_type().with_lanes(3) };
        let Some(pointer) = self.builtins.get((builtin as usize).wrapping_sub(BuiltIn::NumWorkgroups as usize)) else {
            return self.b.undef(ty);
        };
        if pointer.get() == Id::NONE {
            let variable = Variable { builtin: Some(builtin), ..Variable::new(StorageClass::Input) };
            pointer.set(self.b.variable(self.b.pointer_ty(ty, StorageClass::Input), variable, None).id);
        }
        self.b.pure(Spv::Load, ty, &[pointer.get().0])
    }

    fn invocations(&self) -> Option<u32> {
        self.workgroup_size?.into_iter().try_fold(1, u32::checked_mul).filter(|&invocations| invocations > 0)
    }

    fn fixed_size(&self, axis: u32) -> Option<u32> {
        self.workgroup_size?.get(axis as usize).copied()
    }

    fn thread_id(&self, axis: u32) -> Val<'a> {
        let (ty, size) = (self.id_type(), self.fixed_size(axis));
        if size == Some(1) {
            return self.b.constant(ty, 0);
        }
        let id = self.builtin(BuiltIn::LocalInvocationId).lane(axis);
        let last = size.map_or(u32::MAX >> 1, |size| size.saturating_sub(1));
        id.assume_zeros((last.leading_zeros() + ty.bits() - 32) as u8, 0);
        id
    }

    /// The number of the invocation in its workgroup.
    fn invocation_index(&self) -> Val<'a> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.thread_id(axis).resize(Ty::I32));
        let [width, height] = [0, 1].map(|axis| self.fixed_size(axis).unwrap_or(1));
        (z * height + y) * width + x
    }

    fn block_size(&self, axis: u32) -> Result<Val<'a>> {
        match self.fixed_size(axis) {
            Some(size) => Ok(self.b.constant(self.id_type(), size.into())),
            None if self.b.target.is_opencl() => Ok(self.builtin(BuiltIn::WorkgroupSize).lane(axis)),
            None => fail!(self.reporter, Unsupported, "the size of the workgroup is not known here"),
        }
    }

    /// Waits for the whole workgroup, and orders its accesses to workgroup memory and, if asked, to buffers.
    fn barrier(&self, orders_buffers: bool) {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        let buffers = if self.b.target.is_opencl() {
            MemorySemantics::CROSS_WORKGROUP_MEMORY
        } else {
            MemorySemantics::UNIFORM_MEMORY
        };
        semantics.set(buffers, orders_buffers);
        semantics.set(MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE, self.vulkan_memory_model);
        let workgroup = self.b.word(Scope::Workgroup as u32).id.0;
        self.b.effect(Spv::ControlBarrier, Ty::VOID, &[workgroup, workgroup, self.b.word(semantics.bits()).id.0]);
    }
}
