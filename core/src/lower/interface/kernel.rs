//! A kernel's entry point and its reflection.

use super::layer::Interface;
use super::slots::extent;
use crate::base::{List, OrInternal, Result};
use crate::lower::memory::{Origin, Root};
use crate::lower::values::Verbatim;
use crate::reflect::{Binding, BindingKind, EntryRow};
use crate::spv::{Flags, Id, Ty};
use spirv::StorageClass;

impl Interface<'_> {
    /// Makes one attempt at the kernel. Unless that turns out stale, it becomes an entry point called `name`.
    pub fn lower_kernel(&mut self, name: List<u8>) -> Result {
        let (gpu, function) = (self.walker.gpu, self.function);
        let (first_binding, first_slot) = (self.reflection.bindings.count(), self.reflection.slots.count());
        let first_variable = self.b.view(|module| module.variables.count());
        self.check_argument_options()?;
        self.plan_arguments()?;
        self.plan_slots()?;

        let parameters = if self.is_opencl() { &*self.pools.members } else { &[] };
        let entry = self.b.begin_function(Ty::VOID, parameters);
        parameters.iter().try_for_each(|parameter| self.pools.parameters.push(self.b.parameter(parameter.ty).id))?;
        let arguments = self.ir.blocks.at(function.body).arguments;
        for (position, value) in (0..function.inputs.len).zip(arguments.iter()) {
            self.declare_argument(self.pools.arguments.at(position), value)?;
        }
        self.read_slots(arguments, first_slot)?;
        self.memory.allocate_attributions(function)?;
        self.walker.walk(function.body)?;
        self.b.end_function(entry, None);
        self.b.check()?;
        gpu.check_convergence(entry)?;
        self.reporter.at.set(function.span);
        self.memory.find_aliased(gpu.has_barrier.get())?;
        if self.walker.is_stale() {
            self.reflection.bindings.truncate(first_binding);
            self.reflection.slots.truncate(first_slot);
            return Ok(());
        }

        gpu.check_matrices()?;
        self.memory.roots().try_for_each(|root| self.describe_buffer(&root))?;
        let assertions = self.describe_assertions(first_binding)?;
        let slots = self.reflection.slots.since(first_slot);
        let row = EntryRow {
            name,
            // OpenCL may leave the size to the launch, which reflection gives as zeros.
            workgroup_size: gpu.workgroup_size.unwrap_or([0; 3]),
            bindings: self.reflection.bindings.since(first_binding),
            slots,
            assertions,
            memrefs: self.describe_memrefs()?,
            matrices: self.reflection.matrices.extend(&gpu.pools.matrices.borrow()?)?,
            push_constant_bytes: if self.pushes_slots() { extent(self.reflection.slots.list(slots)) } else { 0 },
            workgroup_memory_bytes: self.workgroup_memory_bytes()?,
            subgroup_size: gpu.required_subgroup_size(),
        };
        self.check_limits(&row)?;
        if self.values.debug_info {
            self.b.name(entry, &Verbatim(self.reflection.names.list(name)));
        }
        self.b.add_entry_point(entry, self.reflection.names.list(name), gpu.workgroup_size, first_variable);
        self.reflection.entries.push(row)
    }

    /// Decorates and reflects a buffer or an image by what the kernel does with it.
    fn describe_buffer(&mut self, root @ &Root { pointer, aliases, class, origin, usage, .. }: &Root) -> Result {
        let Origin::Buffer { row, .. } = origin else { return Ok(()) };
        if class == StorageClass::PhysicalStorageBuffer {
            let slot = self.reflection.slots.get_mut(row as usize).or_internal(self.reporter)?;
            (slot.read, slot.written) = (usage.read, usage.written);
            return Ok(());
        }
        let binding = self.reflection.bindings.get_mut(row as usize).or_internal(self.reporter)?;
        (binding.read, binding.written) = (usage.read, usage.written);
        let is_storage = matches!(binding.kind, BindingKind::StorageBuffer | BindingKind::StorageImage);
        let Binding { set, binding, argument, .. } = *binding;
        if self.is_opencl() {
            return Ok(());
        }
        let may_change = usage.written || usage.aliased;
        let variables = [pointer, aliases[0], aliases[1], aliases[2]];
        let variables = variables.iter().copied().filter(|&variable| variable != Id::NONE);
        let has_several = variables.clone().filter(|&variable| self.is_live(variable)).count() > 1;
        for id in variables {
            argument.into_iter().for_each(|position| self.name_buffer(position, self.b.val(id)));
            self.b.edit_variable(id, |variable| {
                variable.binding = Some((set, binding));
                variable.non_writable = !may_change && is_storage;
                variable.aliased = usage.aliased || usage.written && has_several;
                variable.coherent = self.memory.is_coherent(root, self.walker.gpu.has_barrier.get());
            });
        }
        Ok(())
    }

    fn is_live(&self, variable: Id) -> bool {
        self.b.val(variable).inst().flags.contains(Flags::LIVE)
    }

    fn workgroup_memory_bytes(&self) -> Result<u64> {
        let mut shared =
            self.memory.roots().filter(|root| root.class == StorageClass::Workgroup && self.is_live(root.pointer));
        shared.try_fold(self.walker.gpu.scratch_bytes.get(), |all, root| {
            Ok(all.saturating_add(root.storage.bytes.or_internal(self.reporter)?))
        })
    }
}
