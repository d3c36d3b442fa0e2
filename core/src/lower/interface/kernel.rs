//! A kernel's entry point: its buffers, its body and its reflection.

use crate::base::{List, Result, fail};
use crate::convert::Storage;
use crate::ir::{ArgumentAbi, DYNAMIC, Function, MemRef, Type, Value};
use crate::lower::memory::{Root, View};
use crate::lower::state::Lowering;
use crate::options::Scalars;
use crate::reflect::{Binding, BindingKind, EntryRow, Reflection, SlotRole, TypeName};
use crate::spv::{EntryPoint, Flags, Id, Member, Ty, Variable};
use spirv::StorageClass;

/// How an argument reaches the kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    /// A memref, or a scalar in a buffer of one element.
    Buffer(StorageClass),
    Workgroup,
    Slot,
    Bound,
}

impl Lowering<'_> {
    /// Lowers the kernel, again if an attempt finds that its memory was declared or read in the wrong way.
    pub fn kernel(&mut self, name: List<u8>, reflection: &mut Reflection) -> Result {
        let function = self.ir.functions.at(self.function);
        self.check_argument_options(self.ir.type_lists.list(function.inputs))?;
        self.check_workgroup_size()?;
        self.pools.needs.clear();
        let (bindings, slots) = (reflection.bindings.count(), reflection.slots.count());
        let entry = loop {
            let entry = self.attempt(&function, reflection)?;
            if !self.findings.stale {
                break entry;
            }
            reflection.bindings.truncate(bindings);
            reflection.slots.truncate(slots);
        };
        self.reporter.at.set(function.span);
        let slots = reflection.slots.since(slots);
        let row = EntryRow {
            name,
            workgroup_size: self.workgroup_size.unwrap_or_default(),
            bindings: reflection.bindings.since(bindings),
            slots,
            push_constant_bytes: if self.pushes_slots() {
                super::slots::extent(reflection.slots.list(slots))
            } else {
                0
            },
            workgroup_memory_bytes: self.settle_roots(reflection),
            subgroup_size: self.findings.subgroup_size,
        };
        self.check_limits(&row, reflection)?;
        self.b.edit(|module| {
            let (name, variables) =
                (module.names.extend(reflection.names.list(name))?, module.variables.since(self.first_variable));
            module.entry_points.push(EntryPoint {
                function: entry,
                name,
                workgroup_size: self.workgroup_size,
                variables,
            })
        });
        reflection.entries.push(row)
    }

    fn attempt(&mut self, function: &Function, reflection: &mut Reflection) -> Result<Id> {
        self.begin_attempt();
        function.subgroup_size.map_or(Ok(()), |size| self.assume_subgroup_size(size))?;
        let first_slot = reflection.slots.count();
        let entry = match self.b.target.is_opencl() {
            true => self.begin_with_parameters(function, reflection)?,
            false => {
                self.plan_block(function, reflection)?;
                self.b.begin_function(Ty::VOID, &[])
            }
        };
        let arguments = self.ir.blocks.at(function.body).arguments;
        for (argument, value) in (0..function.inputs.len).zip(arguments.iter()) {
            self.declare_argument(function, argument, value, reflection)?;
        }
        self.read_slots(function, first_slot, reflection)?;
        for (n, value) in (0..).zip(arguments.iter().skip(function.inputs.len as usize)) {
            let class =
                if n < function.workgroup_attributions { StorageClass::Workgroup } else { StorageClass::Function };
            self.allocate(value, self.ir.shape(self.ir.type_of(value)), class)?;
        }
        self.walk(function.body)?;
        self.b.end_function(entry, None);
        self.b.check().map(|()| entry)
    }

    /// An OpenCL kernel takes its buffers and scalars in order, and then the dynamic sizes, offsets and strides.
    fn begin_with_parameters(&mut self, function: &Function, reflection: &mut Reflection) -> Result<Id> {
        let mut roots = 0;
        for (argument, &ty) in (0..).zip(self.ir.type_lists.list(function.inputs)) {
            let passing = self.passing(function, argument, ty)?;
            match passing {
                Passing::Buffer(class) => {
                    let pointer = self.argument_storage(argument, ty, class, roots)?.pointer;
                    self.pools.members.push(Member { ty: pointer, offset: 0 })?;
                }
                Passing::Slot => self.plan_value(argument, ty, reflection)?,
                Passing::Workgroup | Passing::Bound => {}
            }
            roots += u32::from(matches!(passing, Passing::Buffer(_) | Passing::Workgroup));
        }
        self.plan_layouts(function, reflection)?;
        let entry = self.b.begin_function(Ty::VOID, &self.pools.members);
        self.pools
            .members
            .iter()
            .try_for_each(|parameter| self.pools.parameters.push(self.b.parameter(parameter.ty).id))?;
        Ok(entry)
    }

    fn abi(&self, function: &Function, argument: u32) -> Option<ArgumentAbi> {
        self.ir.argument_abis.list(function.argument_abis).iter().copied().find(|abi| abi.argument == argument)
    }

    pub(super) fn passing(&self, function: &Function, argument: u32, ty: Type) -> Result<Passing> {
        use StorageClass::*;
        let (abi, is_opencl) = (self.abi(function, argument), self.b.target.is_opencl());
        let class = match self.ir.memref(ty) {
            Some(_) => self.types.class(ty)?,
            None if self.bound(argument).is_some() => return Ok(Passing::Bound),
            None if is_opencl || abi.is_none() && self.options.scalars != Scalars::Buffer => return Ok(Passing::Slot),
            None => abi.and_then(|abi| abi.class).unwrap_or(StorageBuffer),
        };
        match class {
            Workgroup => Ok(Passing::Workgroup),
            StorageBuffer | CrossWorkgroup | Generic => {
                Ok(Passing::Buffer(if is_opencl { CrossWorkgroup } else { StorageBuffer }))
            }
            Uniform | UniformConstant => Ok(Passing::Buffer(if is_opencl { UniformConstant } else { Uniform })),
            _ => fail!(
                self.reporter,
                Unsupported,
                "argument {} is in the {} storage class, which a host cannot bind",
                argument,
                class
            ),
        }
    }

    /// A scalar's buffer is a memref of rank 0.
    fn as_memref(&self, ty: Type) -> MemRef {
        self.ir.memref(ty).unwrap_or(MemRef { element: ty, ..MemRef::default() })
    }

    fn argument_storage(&self, argument: u32, ty: Type, class: StorageClass, root: u32) -> Result<Storage> {
        let sizes = if self.ir.memref(ty).is_some() { self.bound_sizes(argument, ty)? } else { Default::default() };
        self.storage_of(root, self.as_memref(ty), &sizes, class)
    }

    fn declare_argument(
        &mut self,
        function: &Function,
        argument: u32,
        value: Value,
        reflection: &mut Reflection,
    ) -> Result {
        let ty = self.ir.type_of(value);
        let class = match (self.passing(function, argument, ty)?, self.bound(argument)) {
            (Passing::Buffer(class), _) => class,
            (Passing::Workgroup, _) => {
                return self.allocate(value, &self.bound_sizes(argument, ty)?, StorageClass::Workgroup);
            }
            (_, Some(bound)) => return self.define(value, self.bound_scalar(argument, ty, bound)?),
            (_, None) => return self.blank(self.shape(ty)?).map(|lanes| self.bind(value, lanes.ids)),
        };
        let (element, storage) =
            (self.as_memref(ty).element, self.argument_storage(argument, ty, class, self.pools.roots.count())?);
        let mut binding = Binding {
            argument: Some(argument),
            binding: argument,
            kind: if class == StorageClass::Uniform { BindingKind::UniformBuffer } else { BindingKind::StorageBuffer },
            element: TypeName::new(&self.ir.spell(element)),
            element_bits: storage.bits.saturating_mul(self.shape(element)?.lanes),
            bytes: storage.bytes,
            ..Binding::default()
        };
        let pointer = if self.b.target.is_opencl() {
            let taken = self.pools.roots.iter().rev().find(|root| root.binding.is_some()).map(|root| root.pointer);
            let is_next = |&id: &Id| Some(id) > taken && self.is_pointer(self.b.val(id));
            (binding.kind, binding.binding) =
                (BindingKind::Pointer, self.pools.parameters.iter().position(is_next).unwrap_or(0) as u32);
            self.b.val(self.pools.parameters.at(binding.binding))
        } else {
            (binding.set, binding.binding) =
                self.abi(function, argument).map_or((0, argument), |abi| (abi.set, abi.binding));
            let variable = Variable { binding: Some((binding.set, binding.binding)), ..Variable::new(storage.class) };
            self.b.variable(storage.pointer, variable, None)
        };
        let aliased = self.options.may_alias.contains(&argument);
        self.add_root(
            pointer,
            storage,
            class,
            Root { binding: Some(reflection.bindings.count()), aliased, ..Root::default() },
        )?;
        reflection.bindings.push(binding)?;
        if self.ir.memref(ty).is_some() {
            let view = self.new_view(ty, pointer)?;
            let sizes = self.bound_sizes(argument, ty)?;
            (0..)
                .zip(&sizes)
                .for_each(|(dimension, &size)| self.set(view.ids, view.size(dimension), self.address(size)));
            self.bind(value, view.ids);
            return Ok(());
        }
        let view = View { element, ..self.new_view(Type::I1, pointer)? };
        let loaded = self.load(self.start_of(view)?, self.shape(ty)?)?;
        self.bind(value, loaded.ids);
        Ok(())
    }

    /// Plans a slot for each part of a memref argument's layout that is not known.
    pub(super) fn plan_layouts(&mut self, function: &Function, reflection: &mut Reflection) -> Result {
        for (argument, &ty) in (0..).zip(self.ir.type_lists.list(function.inputs)) {
            let Some(memref) = self.ir.memref(ty) else { continue };
            let (offset, strides) =
                memref.layout.map_or((0, &[][..]), |layout| (layout.offset, self.ir.ints.list(layout.strides)));
            let sizes = self.bound_sizes(argument, ty)?;
            for (role, parts) in [(SlotRole::Size, &*sizes), (SlotRole::Offset, &[offset]), (SlotRole::Stride, strides)]
            {
                for (dimension, _) in (0..).zip(parts).filter(|&(_, &part)| part == DYNAMIC) {
                    self.plan_slot(argument, role, dimension, Type::INDEX, reflection)?;
                }
            }
        }
        Ok(())
    }

    /// Decorates and reflects each buffer by what the kernel does with it, and gives the bytes of workgroup memory.
    fn settle_roots(&self, reflection: &mut Reflection) -> u64 {
        let mut workgroup_bytes = self.findings.scratch_bytes;
        self.b.edit(|module| {
            for root in self.pools.roots.iter() {
                if root.class == StorageClass::Workgroup && module.flags(root.pointer).has(Flags::LIVE) {
                    workgroup_bytes = workgroup_bytes.saturating_add(root.bytes.unwrap_or_default());
                }
                let Some(binding) = root.binding.and_then(|row| reflection.bindings.get_mut(row as usize)) else {
                    continue;
                };
                (binding.read, binding.written) = (root.read, root.written);
                let mut own = module.variables.iter_mut().skip(self.first_variable as usize);
                if let Some(variable) = own.find(|variable| variable.id == root.pointer) {
                    variable.non_writable = !root.written && root.class == StorageClass::StorageBuffer;
                    variable.aliased = root.aliased;
                    // Without this, the older memory model lets a barrier leave a buffer's accesses unordered.
                    let communicates = root.written && root.read || root.aliased;
                    variable.coherent = communicates && self.findings.has_barrier && !self.vulkan_memory_model;
                }
            }
            Ok(())
        });
        workgroup_bytes
    }
}
