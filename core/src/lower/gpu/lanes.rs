//! The subgroups that a kernel sees, which need not be the device's.
//!
//! A shuffle of width 32 is written for subgroups of 32. So that it means the same everywhere, the kernel's subgroups
//! take that size: as slices of the device's where those are sure to be as wide, and else in workgroup memory.

use crate::base::{Result, fail};
use crate::lower::state::Lowering;
use crate::spv::Val;
use crate::target::Capability;
use spirv::BuiltIn;

/// The size that MLIR assumes, and that of subgroups in workgroup memory where the kernel names none.
const USUAL_SIZE: u32 = 32;

/// What the kernel asks of its subgroups. It grows as operations are met, and outlasts an attempt.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::lower) struct Subgroups {
    /// The size that the pipeline is promised to have.
    pub promised: Option<u32>,
    /// That size follows from the kernel's widths, and is not the caller's.
    pub is_assumed: bool,
    /// The widest shuffle or rotation, or 0.
    pub width: u32,
    /// The lanes that the widest cluster of a reduction spans, or 0.
    pub span: u32,
    /// Lanes exchange their values through workgroup memory.
    pub in_memory: bool,
    /// Some reduction without `uniform` may be reached by only some lanes.
    pub may_diverge: bool,
}

impl<'a> Lowering<'a> {
    /// Starts a kernel, for whose pipeline a size may be promised.
    pub fn promise_subgroups(&mut self, promised: Option<u32>) -> Result {
        self.subgroups = Subgroups { promised, ..Subgroups::default() };
        promised.map_or(Ok(()), |size| self.check_subgroup_size(size))
    }

    fn check_subgroup_size(&self, size: u32) -> Result {
        let target = &self.b.target;
        match target.limits.max_subgroup_size {
            _ if !size.is_power_of_two() => {
                fail!(self.reporter, Usage, "the size of a subgroup is a power of two, and {} is not", size)
            }
            most @ 1.. if size > most => {
                let cause = "this assumes subgroups of {}, but those of {} have at most {}";
                fail!(self.reporter, Limit, cause, size, target, most)
            }
            _ => Ok(()),
        }
    }

    /// The size of the device's subgroups, if it is known.
    pub(super) fn device_subgroup_size(&self) -> Option<u32> {
        let limits = &self.b.target.limits;
        let stated = Some(limits.min_subgroup_size).filter(|&least| least > 0 && least == limits.max_subgroup_size);
        self.subgroups.promised.or(stated).or(self.standalone.then_some(USUAL_SIZE))
    }

    pub(super) fn usual_subgroup_size(&self) -> u32 {
        self.invocations().map_or(USUAL_SIZE, |invocations| invocations.min(USUAL_SIZE).next_power_of_two())
    }

    /// The size of the kernel's subgroups, unless they are simply the device's.
    pub(super) fn own_subgroup_size(&self) -> Option<u32> {
        let Subgroups { promised, width, span, in_memory, .. } = self.subgroups;
        let least = match promised {
            Some(promised) => promised,
            None if width > 0 => width,
            None if in_memory => self.usual_subgroup_size(),
            None => return None,
        };
        Some(least.max(width).max(span)).filter(|&size| in_memory || Some(size) != self.device_subgroup_size())
    }

    /// Gives the kernel's subgroups at least `width` and `span` lanes, on a target that `has_operation` or not.
    pub(super) fn ask_of_subgroups(&mut self, width: u32, span: u32, has_operation: bool) -> Result {
        const WIDEST: u32 = 1 << 10;
        if width.max(span) > WIDEST {
            return fail!(self.reporter, Limit, "a subgroup has at most {} lanes", WIDEST);
        } else if self.standalone {
            // `opt` converts for the device's own subgroups, as MLIR does.
            let cause = "the subgroups of {} lack the lanes or the GroupNonUniform capability for this";
            let has_lanes = Some(width.max(span)) <= self.device_subgroup_size();
            return if has_operation && has_lanes {
                Ok(())
            } else {
                fail!(self.reporter, Unsupported, cause, self.b.target)
            };
        }
        let (had, mut wanted) = (self.subgroups, self.subgroups);
        wanted.width = had.width.max(if width > 0 { width.next_power_of_two() } else { 0 });
        wanted.span = had.span.max(span);
        let lanes = wanted.width.max(wanted.span);
        if self.vulkan_memory_model && lanes > 0 {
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
            wanted.promised = Some(self.check_subgroup_size(size).map(|()| size)?);
        }
        let device_lanes = wanted.promised.unwrap_or(self.b.target.limits.min_subgroup_size).max(1);
        wanted.in_memory |= !has_operation || lanes > device_lanes;

        let size_before = self.own_subgroup_size();
        self.subgroups = wanted;
        let has_changed = (size_before, had.in_memory) != (self.own_subgroup_size(), wanted.in_memory);
        self.findings.stale |= has_changed && self.findings.uses_subgroups;
        self.findings.uses_subgroups = true;
        if wanted.in_memory {
            self.scratch_length()?;
        }
        let relies_on_size = lanes > 0 && !wanted.in_memory;
        self.findings.subgroup_size = wanted.promised.or(self.device_subgroup_size().filter(|_| relies_on_size));
        Ok(())
    }

    /// To be called before asking for any of the ids below.
    pub(super) fn use_subgroups(&mut self) -> Result {
        self.ask_of_subgroups(0, 0, self.b.target.is_opencl() || self.b.target.allows(Capability::GroupNonUniform))
    }

    /// The invocation's number in what holds its subgroup: the workgroup, or the device's subgroup.
    pub(super) fn slot(&self) -> Val<'a> {
        if self.subgroups.in_memory {
            self.invocation_index()
        } else {
            self.builtin(BuiltIn::SubgroupLocalInvocationId)
        }
    }

    /// The slot of a lane of the invocation's subgroup.
    pub(super) fn slot_of(&self, lane: Val<'a>) -> Val<'a> {
        self.own_subgroup_size().map_or(lane, |size| self.slot() & !(size - 1) | lane & (size - 1))
    }

    pub(super) fn lane_id(&self) -> Val<'a> {
        self.own_subgroup_size().map_or(self.slot(), |size| self.slot() % size)
    }

    pub(super) fn subgroup_size(&self) -> Val<'a> {
        self.own_subgroup_size().map_or_else(|| self.builtin(BuiltIn::SubgroupSize), |size| self.b.word(size))
    }

    pub(super) fn subgroup_id(&self) -> Val<'a> {
        match self.own_subgroup_size() {
            None => self.builtin(BuiltIn::SubgroupId),
            Some(size) if self.subgroups.in_memory => self.slot() / size,
            Some(size) => {
                (self.builtin(BuiltIn::SubgroupId) * self.builtin(BuiltIn::SubgroupSize) + self.slot()) / size
            }
        }
    }

    pub(super) fn subgroup_count(&self) -> Val<'a> {
        match (self.own_subgroup_size(), self.invocations()) {
            (None, _) => self.device_subgroup_count(),
            (Some(size), Some(invocations)) => self.b.word(invocations.div_ceil(size.max(1))),
            (Some(size), None) => self.device_subgroup_count() * self.builtin(BuiltIn::SubgroupSize) / size,
        }
    }

    /// Some drivers leave out a last subgroup that is not full.
    pub(super) fn device_subgroup_count(&self) -> Val<'a> {
        let (reported, size) = (self.builtin(BuiltIn::NumSubgroups), self.builtin(BuiltIn::SubgroupSize));
        self.invocations().map_or(reported, |invocations| reported.unsigned_max((size + (invocations - 1)) / size))
    }
}
