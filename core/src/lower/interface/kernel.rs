//! A kernel's entry point and its reflection.

use super::slots::extent;
use crate::base::{List, Result};
use crate::ir::Function;
use crate::lower::state::Lowering;
use crate::reflect::{EntryRow, Reflection};
use crate::spv::{Flags, Id, Ty};
use spirv::StorageClass;

impl Lowering<'_> {
    /// Lowers the kernel, again if an attempt finds that its memory was declared or read in the wrong way.
    pub fn kernel(&mut self, name: List<u8>, reflection: &mut Reflection) -> Result {
        let function = &self.ir.functions.at(self.function);
        self.check_argument_options(self.ir.type_lists.list(function.inputs))?;
        self.check_workgroup_size()?;
        self.pools.needs.clear();
        self.promise_subgroups(self.options.subgroup_size.or(function.subgroup_size))?;
        let (bindings, slots) = (reflection.bindings.count(), reflection.slots.count());
        let mut entry = self.attempt(function, reflection)?;
        while self.findings.stale {
            reflection.bindings.truncate(bindings);
            reflection.slots.truncate(slots);
            entry = self.attempt(function, reflection)?;
        }
        self.reporter.at.set(function.span);
        self.find_aliased()?;
        let slots = reflection.slots.since(slots);
        let row = EntryRow {
            name,
            workgroup_size: self.workgroup_size.unwrap_or_default(),
            bindings: reflection.bindings.since(bindings),
            slots,
            matrices: reflection.matrices.extend(&self.pools.matrices)?,
            push_constant_bytes: if self.pushes_slots() { extent(reflection.slots.list(slots)) } else { 0 },
            workgroup_memory_bytes: self.settle_roots(reflection),
            subgroup_size: self.findings.subgroup_size,
        };
        self.check_limits(&row, reflection)?;
        self.add_entry_point(entry, reflection.names.list(name));
        reflection.entries.push(row)
    }

    fn attempt(&mut self, function: &Function, reflection: &mut Reflection) -> Result<Id> {
        self.begin_attempt();
        self.findings.subgroup_size = self.subgroups.promised;
        let first_slot = reflection.slots.count();
        self.plan_arguments(function, reflection)?;
        self.plan_slots(reflection)?;
        let entry = match self.b.target.is_opencl() {
            true => self.begin_with_parameters(Ty::VOID)?,
            false => self.b.begin_function(Ty::VOID, &[]),
        };
        let arguments = self.ir.blocks.at(function.body).arguments;
        for position in 0..function.inputs.len {
            self.declare_argument(position, arguments.nth(position), reflection)?;
        }
        self.read_slots(arguments, first_slot, reflection)?;
        self.allocate_attributions(function)?;
        self.walk(function.body)?;
        self.b.end_function(entry, None);
        self.b.check()?;
        self.check_convergence(entry).map(|()| entry)
    }

    /// Decorates and reflects each buffer by what the kernel does with it, and gives the bytes of workgroup memory.
    fn settle_roots(&self, reflection: &mut Reflection) -> u64 {
        let mut workgroup_bytes = self.findings.scratch_bytes;
        self.b.edit(|module| {
            for root in self.pools.roots.iter() {
                if root.class == StorageClass::Workgroup && module.flags(root.pointer).contains(Flags::LIVE) {
                    workgroup_bytes = workgroup_bytes.saturating_add(root.bytes.unwrap_or_default());
                }
                let Some(binding) = root.binding.and_then(|row| reflection.bindings.get_mut(row as usize)) else {
                    continue;
                };
                (binding.read, binding.written) = (root.read, root.written);
                let number = module.operand(root.pointer, 0).0;
                if let Some(variable) = module.variables.get_mut(number as usize) {
                    variable.non_writable = !root.written && !root.aliased && root.class == StorageClass::StorageBuffer;
                    variable.aliased = root.aliased;
                    // Without this, the older memory model lets a barrier leave a buffer's accesses unordered.
                    let communicates = root.written || root.aliased;
                    variable.coherent = communicates && self.findings.has_barrier && !self.vulkan_memory_model;
                }
            }
            Ok(())
        });
        workgroup_bytes
    }
}
