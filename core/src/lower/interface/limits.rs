//! The target's stated limits.

use crate::base::{Result, fail};
use crate::lower::state::Lowering;
use crate::reflect::{Binding, BindingKind, EntryRow, Reflection};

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
        let buffers = || bindings.iter().filter(|binding| binding.kind == BindingKind::StorageBuffer);
        let largest = buffers().filter_map(|buffer| buffer.bytes).max().unwrap_or_default();
        self.check_limit("bytes of workgroup memory", entry.workgroup_memory_bytes, limits.workgroup_memory, "")?;
        self.check_limit(
            "bytes of push constants",
            entry.push_constant_bytes.into(),
            limits.push_constant_bytes,
            "use --scalars uniform",
        )?;
        self.check_limit("storage buffers", buffers().count() as u64, limits.storage_buffers, "")?;
        self.check_limit("buffer range in bytes", largest, limits.buffer_range, "")?;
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
        let place = |binding: &Binding| (binding.set, binding.binding);
        let may_alias =
            |binding: &Binding| binding.argument.is_some_and(|argument| self.options.may_alias.contains(&argument));
        let collide =
            |one: &Binding, other: &Binding| place(one) == place(other) && !(may_alias(one) && may_alias(other));
        let is_repeat =
            |&(n, binding): &(usize, &Binding)| bindings.iter().take(n).any(|earlier| collide(earlier, binding));
        let can_collide = self.ir.functions.at(self.function).argument_abis.len > 0;
        match bindings.iter().enumerate().filter(|_| can_collide).find(is_repeat) {
            Some((_, binding)) => {
                fail!(
                    self.reporter,
                    Invalid,
                    "two buffers are at set {}, binding {}\nif that is meant, name both with --may-alias",
                    binding.set,
                    binding.binding
                )
            }
            None => Ok(()),
        }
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
