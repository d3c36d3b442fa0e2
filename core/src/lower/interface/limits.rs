//! The target's stated limits.

use crate::base::{Result, fail};
use crate::lower::state::Lowering;
use crate::reflect::{Binding, BindingKind, EntryRow, Reflection};
use spirv::StorageClass;

impl Lowering<'_> {
    pub(super) fn check_workgroup_size(&self) -> Result {
        let Some(size) = self.workgroup_size else {
            if self.b.target.is_opencl() {
                return Ok(());
            }
            let name = self.ir.name(self.ir.functions.at(self.function).name);
            return fail!(
                self.reporter,
                Unsupported,
                "the workgroup size of @{} is not known: give it with --workgroup-size\nor give the kernel a `known_block_size`",
                name
            );
        };
        let invocations = size.iter().fold(1u64, |all, &size| all.saturating_mul(size.into()));
        if invocations == 0 || invocations > i32::MAX as u64 {
            return fail!(self.reporter, Usage, "a workgroup cannot have {} invocations", invocations);
        }
        let limits = &self.b.target.limits;
        for ((size, most), axis) in size.into_iter().zip(limits.workgroup_size).zip([
            "workgroup size in x",
            "workgroup size in y",
            "workgroup size in z",
        ]) {
            self.check_limit(axis, size.into(), most, "choose another with --workgroup-size")?;
        }
        self.check_limit(
            "invocations per workgroup",
            invocations,
            limits.workgroup_invocations,
            "choose fewer with --workgroup-size",
        )
    }

    pub(super) fn check_limits(&self, entry: &EntryRow, reflection: &Reflection) -> Result {
        let (limits, bindings) = (&self.b.target.limits, reflection.bindings.list(entry.bindings));
        self.check_limit("bytes of workgroup memory", entry.workgroup_memory_bytes, limits.workgroup_memory, "")?;
        self.check_limit(
            "bytes of push constants",
            entry.push_constant_bytes.into(),
            limits.push_constant_bytes,
            "use --scalars uniform",
        )?;
        self.check_bindings(bindings)?;
        if let Some(size) = entry.subgroup_size.filter(|&size| size < limits.min_subgroup_size) {
            return fail!(
                self.reporter,
                Limit,
                "the kernel assumes subgroups of {}, but those of {} have at least {}",
                size,
                self.b.target,
                limits.min_subgroup_size
            );
        }
        Ok(())
    }

    fn check_bindings(&self, bindings: &[Binding]) -> Result {
        let limits = &self.b.target.limits;
        let can_share = self.ir.functions.at(self.function).argument_abis.len > 0;
        let (mut storage, mut uniform) = (0, 0);
        for (n, binding) in bindings.iter().enumerate() {
            let (set, number, bytes) = (binding.set, binding.binding, binding.bytes.unwrap_or_default());
            let mut earlier = bindings.iter().take(if can_share { n } else { 0 });
            let sharer = earlier.find(|other| (other.set, other.binding) == (set, number));
            if sharer.is_some_and(|other| other.kind != binding.kind) {
                let template = "a uniform buffer and a storage buffer are both at set {}, binding {}";
                return fail!(self.reporter, Invalid, template, set, number);
            }
            self.check_limit("descriptor sets", u64::from(set) + 1, limits.descriptor_sets, "use a lower set number")?;
            match binding.kind {
                BindingKind::StorageBuffer => {
                    storage += u64::from(sharer.is_none());
                    self.check_limit("buffer range in bytes", bytes, limits.buffer_range, "")?;
                }
                BindingKind::UniformBuffer => {
                    uniform += u64::from(sharer.is_none());
                    let way_out = "make it a storage buffer";
                    self.check_limit("uniform buffer range in bytes", bytes, limits.uniform_buffer_range, way_out)?;
                }
                BindingKind::Pointer => {}
            }
        }
        self.check_limit("storage buffers", storage, limits.storage_buffers, "")?;
        self.check_limit("uniform buffers", uniform, limits.uniform_buffers, "")
    }

    /// Checks that the target has atomics of so many bits in this class of memory, given that it has them in buffers.
    pub fn check_atomic_width(&self, class: StorageClass, bits: u32) -> Result {
        if bits > 32 && class == StorageClass::Workgroup && self.b.target.limits.no_workgroup_int64_atomics {
            let template = "64-bit atomics in workgroup memory need shaderSharedInt64Atomics, which {} lacks";
            return fail!(self.reporter, Unsupported, template, self.b.target);
        }
        Ok(())
    }

    fn check_limit(&self, what: &str, needed: u64, limit: u32, way_out: &str) -> Result {
        if limit == 0 || needed <= limit.into() {
            return Ok(());
        }
        fail!(
            self.reporter,
            Limit,
            "{}: the kernel needs {}, and the limit of {} is {}\n{}",
            what,
            needed,
            self.b.target,
            limit,
            way_out
        )
    }
}
