//! How each argument reaches a kernel, and the buffers among them.

use crate::base::{List, Result, fail};
use crate::ir::{ArgumentAbi, Function, MemRef, Space, Type, Value};
use crate::lower::memory::{Overlap, Root};
use crate::lower::state::Lowering;
use crate::options::Scalars;
use crate::reflect::{Binding, BindingKind, Reflection, TypeName};
use crate::spv::{Member, Variable};
use spirv::StorageClass::{self, *};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Passing {
    /// A memref, or a scalar in a buffer of one element.
    Buffer(StorageClass),
    Workgroup,
    Slot,
    #[default]
    Bound,
}

#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct Argument {
    pub(super) ty: Type,
    pub(super) passing: Passing,
    /// A memref's sizes, with those that are bound filled in.
    pub(super) sizes: List<i64>,
    /// A buffer's descriptor set and binding. For OpenCL, the binding is the position of its parameter.
    place: (u32, u32),
}

impl Lowering<'_> {
    /// Works out how each argument is passed. For OpenCL that includes the parameters of buffers and scalars.
    pub(super) fn plan_arguments(&mut self, function: &Function, reflection: &mut Reflection) -> Result {
        let (is_opencl, mut roots) = (self.b.target.is_opencl(), 0);
        let abis = self.ir.argument_abis.list(function.argument_abis);
        for (position, &ty) in (0..).zip(self.ir.type_lists.list(function.inputs)) {
            self.spend(1 + abis.len() as u64)?;
            let abi = abis.iter().find(|abi| abi.argument == position);
            let argument = Argument {
                ty,
                passing: self.passing(position, ty, abi)?,
                sizes: self.bound_sizes(position, ty)?,
                place: if is_opencl {
                    (0, self.pools.members.count())
                } else {
                    abi.map_or((0, position), |abi| (abi.set, abi.binding))
                },
            };
            match argument.passing {
                Passing::Buffer(class) if is_opencl => {
                    let storage =
                        self.storage_of(roots, self.as_memref(ty), self.pools.sizes.list(argument.sizes), class)?;
                    self.pools.members.push(Member { ty: storage.pointer, offset: 0 })?;
                }
                Passing::Slot if is_opencl => self.plan_value(position, ty, reflection)?,
                _ => {}
            }
            roots += u32::from(matches!(argument.passing, Passing::Buffer(_) | Passing::Workgroup));
            self.pools.arguments.push(argument)?;
        }
        Ok(())
    }

    fn passing(&self, position: u32, ty: Type, abi: Option<&ArgumentAbi>) -> Result<Passing> {
        let is_opencl = self.b.target.is_opencl();
        let class = match self.ir.memref(ty).map(|memref| memref.space) {
            // Whichever API the source was written for, these are the device's memory.
            Some(Space::Number(1) | Space::Class(StorageBuffer | CrossWorkgroup | Generic)) => StorageBuffer,
            Some(_) => self.types.class(ty)?,
            None if self.bound(position).is_some() => return Ok(Passing::Bound),
            None if is_opencl || abi.is_none() && self.options.scalars != Scalars::Buffer => return Ok(Passing::Slot),
            None => abi.and_then(|abi| abi.class).unwrap_or(StorageBuffer),
        };
        match class {
            Workgroup => Ok(Passing::Workgroup),
            StorageBuffer if is_opencl => Ok(Passing::Buffer(CrossWorkgroup)),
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
        self.ir.memref(ty).unwrap_or(MemRef { element: ty, ..MemRef::default() })
    }

    /// Binds an argument's value, but for the parts that its slots will fill in.
    pub(super) fn declare_argument(&mut self, position: u32, value: Value, reflection: &mut Reflection) -> Result {
        let argument = self.pools.arguments.at(position);
        match (argument.passing, self.bound(position)) {
            (Passing::Buffer(class), _) => self.declare_buffer(position, value, class, reflection),
            (Passing::Workgroup, _) => self.allocate(value, argument.sizes, Workgroup),
            (_, Some(bound)) => self.define(value, self.bound_scalar(position, argument.ty, bound)?),
            (_, None) => self.blank(self.shape(argument.ty)?).map(|lanes| self.bind(value, lanes.ids)),
        }
    }

    fn declare_buffer(
        &mut self,
        position: u32,
        value: Value,
        class: StorageClass,
        reflection: &mut Reflection,
    ) -> Result {
        let Argument { ty, sizes, place: (set, binding), .. } = self.pools.arguments.at(position);
        let memref = self.as_memref(ty);
        let (element, storage) = (
            self.shape(memref.element)?,
            self.storage_of(self.pools.roots.count(), memref, self.pools.sizes.list(sizes), class)?,
        );
        let (kind, pointer) = match class {
            _ if self.b.target.is_opencl() => (BindingKind::Pointer, self.b.val(self.pools.parameters.at(binding))),
            _ => {
                let variable = Variable { binding: Some((set, binding)), ..Variable::new(storage.class) };
                let kind = if class == Uniform { BindingKind::UniformBuffer } else { BindingKind::StorageBuffer };
                (kind, self.b.variable(storage.pointer, variable, None))
            }
        };
        let overlap = (memref.element != ty && matches!(class, StorageBuffer | CrossWorkgroup)).then(|| Overlap {
            argument: value,
            place: (set, binding),
            is_promised_apart: self.options.no_alias
                || self.ir.noalias.list(self.ir.functions.at(self.function).noalias).binary_search(&position).is_ok(),
            is_excepted: self.options.may_alias.contains(&position),
            distinct_groups: 0,
        });
        let root = Root { binding: Some(reflection.bindings.count()), overlap, ..Root::default() };
        self.add_root(pointer, storage, class, root)?;
        reflection.bindings.push(Binding {
            argument: Some(position),
            set,
            binding,
            kind,
            element: TypeName::new(&self.ir.spell(memref.element)),
            element_bits: storage.bits.saturating_mul(element.lanes),
            bytes: storage.bytes,
            ..Binding::default()
        })?;
        let view = self.whole_view(memref, pointer, sizes)?;
        let ids = if memref.element == ty { self.load(self.start_of(view)?, element)?.ids } else { view.ids };
        self.bind(value, ids);
        Ok(())
    }
}
