//! The subgroups that a kernel sees, which need not be the device's.
//!
//! A shuffle of width 32 is written for subgroups of 32. So that it means the same everywhere, the kernel's subgroups
//! take that size: as slices of the device's where those are sure to be as wide, and else in workgroup memory.

use super::findings::Subgroups;
use super::layer::Gpu;
use crate::base::{Result, fail};
use crate::ir::OpKind;
use crate::ir::ops::{self, OpView};
use crate::lower::dispatch::lowers;
use crate::spv::Val;
use crate::target::{Capability, Workaround};
use spirv::BuiltIn;

lowers! { Gpu:
    LaneId => Gpu::lane_id_op,
    SubgroupId => Gpu::subgroup_query,
}

impl<'a> Gpu<'a> {
    fn lane_id_op(&self, op: ops::LaneId) -> Result {
        self.use_subgroups()?;
        self.define_id(op.result(), self.lane_id()?)
    }

    fn subgroup_query(&self, op: ops::SubgroupId) -> Result {
        self.use_subgroups()?;
        let answer = match op.operation().kind {
            OpKind::SubgroupId => self.subgroup_id(),
            OpKind::NumSubgroups => self.subgroup_count(),
            OpKind::SubgroupSize => self.subgroup_size(),
            _ => Err(self.reporter.internal("not a question about subgroups")),
        };
        self.define_id(op.result(), answer?)
    }

    fn use_subgroups(&self) -> Result {
        self.ask_of_subgroups(0, 0, self.b.target.is_opencl() || self.b.target.allows(Capability::GroupNonUniform))
    }

    /// The size of the device's subgroups, if it is known.
    pub(super) fn device_subgroup_size(&self) -> Option<u32> {
        let limits = &self.b.target.limits;
        let stated = Some(limits.min_subgroup_size).filter(|&least| least > 0 && least == limits.max_subgroup_size);
        self.subgroups.get().promised.or(stated)
    }

    /// The size that the device's subgroups must have for the module to be right.
    pub(in crate::lower) fn required_subgroup_size(&self) -> Option<u32> {
        let Subgroups { promised, width, span, in_memory, .. } = self.subgroups.get();
        promised.or(self.device_subgroup_size().filter(|_| width.max(span) > 0 && !in_memory))
    }

    pub(super) fn usual_subgroup_size(&self) -> u32 {
        self.invocations().map_or(Subgroups::USUAL_SIZE, |all| all.min(Subgroups::USUAL_SIZE).next_power_of_two())
    }

    /// The size of the kernel's subgroups, unless they are simply the device's.
    pub(super) fn own_subgroup_size(&self) -> Option<u32> {
        let Subgroups { promised, width, span, in_memory, .. } = self.subgroups.get();
        let least = match promised {
            Some(promised) => promised,
            None if width > 0 => width,
            None if in_memory => self.usual_subgroup_size(),
            None => return None,
        };
        Some(least.max(width).max(span)).filter(|&size| in_memory || Some(size) != self.device_subgroup_size())
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.subgroups.get().in_memory
    }

    /// Gives the kernel's subgroups at least `width` and `span` lanes, on a target that `has_operation` or not.
    pub(super) fn ask_of_subgroups(&self, width: u32, span: u32, has_operation: bool) -> Result {
        const WIDEST: u32 = 1 << 10;
        if width.max(span) > WIDEST {
            return fail!(self.reporter, Limit, "a subgroup has at most {} lanes", WIDEST);
        }
        let before = (self.own_subgroup_size(), self.is_in_memory());
        let mut wanted = self.subgroups.get();
        wanted.width = wanted.width.max(if width > 0 { width.next_power_of_two() } else { 0 });
        wanted.span = wanted.span.max(span);
        let lanes = wanted.width.max(wanted.span);
        if self.has_vulkan_memory_model() && lanes > 0 {
            // Cooperative matrices belong to the device's subgroups, so those must be the kernel's too.
            wanted.is_assumed |= self.device_subgroup_size().is_none();
            let size = self.device_subgroup_size().filter(|_| !wanted.is_assumed).unwrap_or(lanes);
            if lanes > size {
                return fail!(
                    self.reporter,
                    Unsupported,
                    "this needs {} lanes, and the kernel's matrices {}",
                    lanes,
                    size
                );
            }
            wanted.promised = Some(size);
        }
        let device_lanes = wanted.promised.unwrap_or(self.b.target.limits.min_subgroup_size).max(1);
        wanted.in_memory |= !has_operation || lanes > device_lanes;

        self.subgroups.set(wanted);
        if self.uses_subgroups.replace(true) && before != (self.own_subgroup_size(), wanted.in_memory) {
            self.is_stale.set(true);
        }
        if wanted.in_memory { self.scratch_length().map(drop) } else { Ok(()) }
    }

    /// The invocation's number in what holds its subgroup: the workgroup, or the device's subgroup.
    pub(super) fn slot(&self) -> Result<Val<'a>> {
        if self.is_in_memory() { self.invocation_index() } else { self.builtin(BuiltIn::SubgroupLocalInvocationId) }
    }

    /// The slot of a lane of the invocation's subgroup.
    pub(super) fn slot_of(&self, lane: Val<'a>) -> Result<Val<'a>> {
        self.own_subgroup_size().map_or(Ok(lane), |size| Ok(self.slot()? & !(size - 1) | lane & (size - 1)))
    }

    pub(super) fn lane_id(&self) -> Result<Val<'a>> {
        self.slot().map(|slot| self.own_subgroup_size().map_or(slot, |size| slot % size))
    }

    pub(super) fn subgroup_size(&self) -> Result<Val<'a>> {
        self.own_subgroup_size().map_or_else(|| self.builtin(BuiltIn::SubgroupSize), |size| Ok(self.b.word(size)))
    }

    fn subgroup_id(&self) -> Result<Val<'a>> {
        Ok(match self.own_subgroup_size() {
            None => self.builtin(BuiltIn::SubgroupId)?,
            Some(size) if self.is_in_memory() => self.slot()? / size,
            Some(size) => {
                (self.builtin(BuiltIn::SubgroupId)? * self.builtin(BuiltIn::SubgroupSize)? + self.slot()?) / size
            }
        })
    }

    fn subgroup_count(&self) -> Result<Val<'a>> {
        Ok(match (self.own_subgroup_size(), self.invocations()) {
            (None, _) => self.device_subgroup_count()?,
            (Some(size), Some(invocations)) => self.b.word(invocations.div_ceil(self.values.divisor(size)?.get())),
            (Some(size), None) => self.device_subgroup_count()? * self.builtin(BuiltIn::SubgroupSize)? / size,
        })
    }

    pub(super) fn device_subgroup_count(&self) -> Result<Val<'a>> {
        let (reported, size) = (self.builtin(BuiltIn::NumSubgroups)?, self.builtin(BuiltIn::SubgroupSize)?);
        let invocations = self.invocations().filter(|_| self.b.target.needs(Workaround::SubgroupCount));
        Ok(invocations.map_or(reported, |invocations| reported.unsigned_max((size + (invocations - 1)) / size)))
    }
}
