//! How each argument reaches a kernel, and the buffers and images among them.

use super::layer::{Argument, Interface, Passing};
use crate::analysis::{Base, Promises};
use crate::base::{OrInternal, Result, fail};
use crate::ir::{ArgumentAbi, MemRef, Space, Type, Value};
use crate::lower::memory::{Origin, Overlap};
use crate::lower::scalar::Num;
use crate::options::Scalars;
use crate::reflect::{self, Binding, BindingKind, TypeName};
use crate::spv::{Member, Variable};
use spirv::Op;
use spirv::StorageClass::{self, *};

impl Interface<'_> {
    /// Works out how each argument is passed. For OpenCL that includes the parameters of buffers and scalars.
    pub(super) fn plan_arguments(&mut self) -> Result {
        let (abis, values) =
            (self.ir.argument_abis.list(self.function.argument_abis), self.ir.blocks.at(self.function.body).arguments);
        for (position, &ty) in (0..).zip(self.ir.type_lists.list(self.function.inputs)) {
            self.values.spend(1 + abis.len() as u64)?;
            let abi = abis.iter().find(|abi| abi.argument == position);
            let place = match abi {
                _ if self.is_opencl() => (0, self.pools.members.count()),
                Some(abi) => (abi.set, abi.binding),
                None => (0, position),
            };
            let argument = Argument { position, ty, passing: self.passing(position, ty, abi)?, place };
            match argument.passing {
                Passing::Buffer(class) if self.is_opencl() => {
                    let value = values.nth(position);
                    let needs = self.memory.needs(Base::Value(value), value, class)?;
                    let storage = self.memory.storage(needs, &self.as_memref(ty), &self.sizes(argument)?, class)?;
                    self.pools.members.push(Member { ty: storage.pointer, offset: 0 })?;
                }
                Passing::Slot if self.is_opencl() => self.plan_value(argument)?,
                _ => {}
            }
            self.pools.arguments.push(argument)?;
        }
        Ok(())
    }

    fn passing(&self, position: u32, ty: Type, abi: Option<&ArgumentAbi>) -> Result<Passing> {
        let class = match self.ir.memref(ty).map(|memref| memref.space) {
            // Whichever API the source was written for, these are the device's memory.
            Some(Space::Number(1) | Space::Class(StorageBuffer | CrossWorkgroup | Generic)) => StorageBuffer,
            Some(_) => self.values.types.class(ty)?,
            None if self.bound(position).is_some() => return Ok(Passing::Bound),
            None if self.is_opencl() || abi.is_none() && self.options.scalars != Scalars::Buffer => {
                return Ok(Passing::Slot);
            }
            None => abi.and_then(|abi| abi.class).unwrap_or(StorageBuffer),
        };
        match class {
            Workgroup => Ok(Passing::Workgroup),
            PhysicalStorageBuffer if self.ir.memref(ty).is_some() => Ok(Passing::Address),
            Image if self.ir.memref(ty).is_some() => Ok(Passing::Buffer(Image)),
            StorageBuffer if self.is_opencl() => Ok(Passing::Buffer(CrossWorkgroup)),
            StorageBuffer | CrossWorkgroup | Uniform | UniformConstant => Ok(Passing::Buffer(class)),
            _ => fail!(
                self.reporter,
                Unsupported,
                "argument {} is in {} memory, which a host cannot bind",
                position,
                class
            ),
        }
    }

    /// A value's buffer is a memref of rank 0. A tensor counts as a value here, so that it is refused.
    fn as_memref(&self, ty: Type) -> MemRef {
        self.ir.memref(ty).copied().unwrap_or(MemRef { element: ty, ..MemRef::default() })
    }

    /// Binds an argument's value, but for the parts that its slots will fill in.
    pub(super) fn declare_argument(&mut self, argument: Argument, value: Value) -> Result {
        match argument.passing {
            Passing::Buffer(class) => self.declare_buffer(argument, value, class),
            Passing::Address => Ok(()),
            Passing::Workgroup => self.memory.allocate(value, &self.sizes(argument)?, Workgroup),
            Passing::Slot => {
                self.values.define_lanes(value, self.values.uninitialized(self.values.shape(argument.ty)?))
            }
            Passing::Bound => {
                let bound = self.bound(argument.position).or_internal(self.reporter)?;
                self.values.define(value, self.bound_scalar(argument, bound)?)
            }
        }
    }

    fn declare_buffer(&mut self, argument: Argument, value: Value, class: StorageClass) -> Result {
        let Argument { position, ty, place: (set, binding), .. } = argument;
        let (memref, sizes) = (&self.as_memref(ty), self.sizes(argument)?);
        let needs = self.memory.needs(Base::Value(value), value, class)?;
        let (element, storage) =
            (self.values.shape(memref.element)?, self.memory.storage(needs, memref, &sizes, class)?);
        let (kind, pointer) = if self.is_opencl() {
            (BindingKind::Pointer, self.b.val(self.pools.parameters.at(binding)))
        } else {
            let variable = Variable { binding: Some((set, binding)), ..Variable::new(storage.class) };
            let kind = match storage.image {
                Some(image) if image.is_storage => BindingKind::StorageImage,
                Some(_) => BindingKind::CombinedImageSampler,
                None if class == Uniform => BindingKind::UniformBuffer,
                None => BindingKind::StorageBuffer,
            };
            (kind, self.b.variable(storage.pointer, variable, None))
        };
        self.name_buffer(position, pointer);
        let is_value = memref.element == ty;
        let can_change = !is_value && matches!(class, StorageBuffer | CrossWorkgroup | Image);
        let overlap = can_change.then(|| self.overlap(argument, value));
        self.memory.add_root(
            pointer,
            storage,
            needs,
            class,
            Origin::Buffer { row: self.reflection.bindings.count(), overlap },
        )?;
        self.reflection.bindings.push(Binding {
            argument: Some(position),
            set,
            binding,
            kind,
            element: TypeName::new(&self.ir.spell(memref.element)),
            element_bits: storage
                .bits
                .saturating_mul(storage.image.map_or(element.lanes, |it| it.format.texel().channels)),
            bytes: storage.bytes,
            image: storage.image.map(|image| reflect::Image::new(image.format, &sizes)),
            ..Binding::default()
        })?;
        let view = self.argument_view(argument, memref, pointer, &sizes)?;
        let ids = if is_value { self.memory.load(&self.memory.start_of(view)?, element)?.ids() } else { view.ids };
        self.values.bind(value, ids);
        Ok(())
    }

    /// Binds a memref to the address in the slot `row` of the reflection, but for the parts that later slots fill in.
    pub(super) fn declare_address(&self, argument: Argument, value: Value, address: Num, row: u32) -> Result {
        let (memref, sizes) = (&self.as_memref(argument.ty), self.sizes(argument)?);
        self.values.shape(memref.element)?;
        let needs = self.memory.needs(Base::Value(value), value, PhysicalStorageBuffer)?;
        let storage = self.memory.storage(needs, memref, &sizes, PhysicalStorageBuffer)?;
        let pointer = if address.repr().is_pair() {
            let words = self.b.vector(2, &mut |n| if n == 0 { address.low() } else { address.high() });
            self.b.op(Op::Bitcast, storage.pointer, &[words])
        } else {
            self.b.op(Op::ConvertUToPtr, storage.pointer, &[address.low()])
        };
        let origin = Origin::Buffer { row, overlap: Some(self.overlap(argument, value)) };
        self.memory.add_root(pointer, storage, needs, PhysicalStorageBuffer, origin)?;
        self.argument_view(argument, memref, pointer, &sizes).map(|view| self.values.bind(value, view.ids))
    }

    fn overlap(&self, argument: Argument, value: Value) -> Overlap {
        Overlap { argument: value, promises: Promises::of(self.ir, self.function, self.options, argument.position) }
    }
}
