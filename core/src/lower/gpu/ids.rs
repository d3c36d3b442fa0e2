//! Where an invocation is in the grid.

use super::layer::Gpu;
use crate::base::{Result, fail};
use crate::convert::{Element, Repr};
use crate::ir::ops::{self, OpView};
use crate::ir::{OpKind, Value};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::spv::{Ty, Val, Variable};
use spirv::{BuiltIn, Op as Spv, StorageClass};

lowers!(Gpu: ThreadId => Gpu::id_along_axis);

impl<'a> Gpu<'a> {
    fn id_along_axis(&self, op: ops::ThreadId) -> Result {
        self.values.define(op.result(), self.along_axis(op.operation().kind, op.dimension() as u32)?)
    }

    /// The id or the size that an operation such as `gpu.thread_id` gives.
    pub(in crate::lower) fn along_axis(&self, kind: OpKind, axis: u32) -> Result<Num<'a>> {
        let id = match kind {
            OpKind::ThreadId => self.thread_id(axis)?,
            OpKind::BlockId => self.grid_id(BuiltIn::WorkgroupId, axis, self.fixed_size(axis).unwrap_or(1))?,
            OpKind::BlockDim => self.block_size(axis)?,
            OpKind::GridDim => self.builtin(BuiltIn::NumWorkgroups)?.lane(axis),
            OpKind::GlobalId => self.grid_id(BuiltIn::GlobalInvocationId, axis, 1)?,
            _ => return Err(self.reporter.internal("not an id along an axis")),
        };
        self.as_index(id)
    }

    /// An id that counts groups of so many `invocations`. A grid is no larger than a signed `index` can count.
    fn grid_id(&self, builtin: BuiltIn, axis: u32, invocations: u32) -> Result<Val<'a>> {
        let id = self.builtin(builtin)?.lane(axis);
        if id.bits() == self.values.types.index_bits {
            id.assume_zeros(1 + invocations.checked_ilog2().unwrap_or(0) as u8, 0);
        }
        Ok(id)
    }

    pub(super) fn define_id(&self, result: Value, id: Val<'a>) -> Result {
        self.values.define(result, self.as_index(id)?)
    }

    fn as_index(&self, id: Val<'a>) -> Result<Num<'a>> {
        let repr = Repr::new(Element::Int(id.bits()), id.ty());
        self.math.cast(OpKind::ExtUI, Num::new(repr, id), self.values.index)
    }

    /// Ids along an axis are 32-bit in Vulkan, and as wide as an address in OpenCL.
    fn id_type(&self) -> Ty {
        if self.b.target.is_opencl() { self.values.index.container() } else { Ty::I32 }
    }

    pub(super) fn builtin(&self, builtin: BuiltIn) -> Result<Val<'a>> {
        use BuiltIn::{NumSubgroups, SubgroupId, SubgroupLocalInvocationId, SubgroupSize};
        let is_scalar = matches!(builtin, SubgroupSize | NumSubgroups | SubgroupId | SubgroupLocalInvocationId);
        let ty = if is_scalar { Ty::I32 } else { self.id_type().with_lanes(3) };
        let pointer = match self.pools.builtins.iter().find(|&(number, _)| number == builtin as u32) {
            Some((_, pointer)) => pointer,
            None => {
                let variable = Variable { builtin: Some(builtin), ..Variable::new(StorageClass::Input) };
                let pointer = self.b.variable(self.b.pointer_ty(ty, StorageClass::Input), variable, None).id;
                self.pools.builtins.push((builtin as u32, pointer)).map(|()| pointer)?
            }
        };
        Ok(self.b.pure(Spv::Load, ty, &[pointer.0]))
    }

    fn fixed_size(&self, axis: u32) -> Option<u32> {
        self.workgroup_size?.get(axis as usize).copied()
    }

    fn thread_id(&self, axis: u32) -> Result<Val<'a>> {
        let (ty, size) = (self.id_type(), self.fixed_size(axis));
        if size == Some(1) {
            return Ok(self.b.constant(ty, 0));
        }
        let id = self.builtin(BuiltIn::LocalInvocationId)?.lane(axis);
        let last = size.map_or(u32::MAX >> 1, |size| size.saturating_sub(1));
        id.assume_zeros((last.leading_zeros() + ty.bits() - 32) as u8, 0);
        Ok(id)
    }

    /// The number of the invocation in its workgroup.
    pub(super) fn invocation_index(&self) -> Result<Val<'a>> {
        let id = |axis| self.thread_id(axis).map(|id| id.resize(Ty::I32));
        let size = |axis| self.block_size(axis).map(|size| size.resize(Ty::I32));
        let (x, y, z, width, height) = (id(0)?, id(1)?, id(2)?, size(0)?, size(1)?);
        Ok((z * height + y) * width + x)
    }

    pub(super) fn block_size(&self, axis: u32) -> Result<Val<'a>> {
        match self.fixed_size(axis) {
            Some(size) => Ok(self.b.constant(self.id_type(), size.into())),
            None if self.b.target.is_opencl() => Ok(self.builtin(BuiltIn::WorkgroupSize)?.lane(axis)),
            None => fail!(self.reporter, Unsupported, "the size of the workgroup is not known here"),
        }
    }
}
