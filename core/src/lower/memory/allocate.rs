//! Memory that a kernel declares itself: allocations, attributions, globals and tensor constants.

use super::layer::Memory;
use super::root::Origin;
use super::view::View;
use crate::analysis::Base;
use crate::base::{OrInternal, Result, fail};
use crate::convert::Storage;
use crate::ir::{AttrData, Function, MemRef, Type, TypeData, Value, ops};
use crate::lower::constant::{self, Dense, four_lanes};
use crate::lower::dispatch::lowers;
use crate::lower::values::Verbatim;
use crate::spv::{Id, Inst, TyData, Val, Variable};
use core::num::NonZeroU64;
use spirv::StorageClass;

lowers! { Memory:
    GetGlobal => Memory::get_global,
    Constant => Memory::constant,
    ToBuffer => Memory::buffer_of_tensor,
    DynamicSharedMemory => Memory::dynamic_shared_memory,
}

impl<'a> Memory<'a> {
    /// Binds `value` to new, uninitialised memory.
    pub fn allocate(&self, value: Value, sizes: &[i64], class: StorageClass) -> Result {
        self.bind_whole(value, self.declare(value, sizes, class, None, Origin::Local)?, sizes)
    }

    /// Allocates the workgroup and private memory that follows a `gpu.func`'s arguments.
    pub fn allocate_attributions(&self, function: &Function) -> Result {
        let attributions = self.ir.blocks.at(function.body).arguments.iter().skip(function.inputs.len as usize);
        (0..).zip(attributions).try_for_each(|(n, value)| {
            let class =
                if n < function.workgroup_attributions { StorageClass::Workgroup } else { StorageClass::Function };
            self.allocate(value, self.ir.shape_of(value), class)
        })
    }

    fn get_global(&self, op: ops::GetGlobal) -> Result {
        let id = self.ir.find_global(self.values.scope.get(), op.name()).or_internal(self.reporter)?;
        let (global, ty) = (self.ir.globals.at(id), self.ir.type_of(op.result()));
        self.ir.check(global.defect, self.reporter)?;
        self.values.spend((self.roots.count() / 16).into())?;
        let is_this = |origin| matches!(origin, Origin::Global(own) | Origin::Table(Some(own)) if own == id);
        let (declared, sizes) = (self.roots().find(|root| is_this(root.origin)), self.ir.shape(ty));
        let initial = global.initial.map(|initial| self.ir.attr(initial)).filter(|initial| *initial != AttrData::Unit);
        let pointer = match (declared, initial, self.values.types.class(ty)?) {
            (Some(root), ..) => self.b.val(root.pointer),
            (_, Some(_), _) => {
                self.declare(op.result(), sizes, self.settings.table_class, initial, Origin::Table(Some(id)))?
            }
            (_, None, StorageClass::Workgroup) => {
                self.declare(op.result(), sizes, StorageClass::Workgroup, None, Origin::Global(id))?
            }
            (_, None, StorageClass::Private) => {
                self.declare(op.result(), sizes, StorageClass::Function, None, Origin::Global(id))?
            }
            (_, None, _) => {
                let cause = "the global @{} has no initial value\npass the buffer as an argument";
                return fail!(self.reporter, Unsupported, cause, self.ir.name(op.name().name));
            }
        };
        if self.values.debug_info {
            self.b.name(pointer.id, &Verbatim(self.ir.name(global.name)));
        }
        self.bind_whole(op.result(), pointer, sizes)
    }

    /// Every such operation of a kernel gives the same memory.
    fn dynamic_shared_memory(&self, op: ops::DynamicSharedMemory) -> Result {
        let Some(bytes @ 1..) = self.settings.dynamic_shared_bytes else {
            let cause = "the size of `gpu.dynamic_shared_memory` is not known, and Vulkan cannot give it at dispatch\n\
                         set the option `dynamic_shared_memory` (--dynamic-shared-memory BYTES), or launch the kernel \
                         with a constant `dynamic_shared_memory_size`";
            return fail!(self.reporter, Unsupported, cause);
        };
        let sizes = [i64::from(bytes)];
        self.values.spend((self.roots.count() / 16).into())?;
        let pointer = match self.roots().find(|root| matches!(root.origin, Origin::DynamicShared)) {
            Some(root) => self.b.val(root.pointer),
            None => self.declare(op.memref(), &sizes, StorageClass::Workgroup, None, Origin::DynamicShared)?,
        };
        self.bind_whole(op.memref(), pointer, &sizes)
    }

    /// A tensor is a table already, so its buffer is a view of that.
    fn buffer_of_tensor(&self, op: ops::ToBuffer) -> Result {
        let (ty, table) = (self.ir.type_of(op.buffer()), self.values.ids(op.tensor())?);
        let stated = self.with_static_parts(table, ty)?;
        let is_splat = self.root(self.root_number(self.values.val(table, 0))?).repeats;
        if !is_splat && !self.values.have_same_ids(table, stated) {
            let cause = "a constant is dense, and cannot have the layout of {}\ngive the memref no layout";
            return fail!(self.reporter, Unsupported, cause, self.ir.spell(ty));
        }
        self.values.bind(op.buffer(), stated);
        Ok(())
    }

    /// A constant tensor is a table. Any other constant needs no memory.
    fn constant(&self, op: ops::Constant) -> Result {
        let (result, ty) = (op.result(), self.ir.type_of(op.result()));
        if !self.ir.is_tensor(ty) {
            return constant::define(self.values, result, op.value());
        }
        let table =
            self.declare(result, self.ir.shape(ty), self.settings.table_class, Some(op.value()), Origin::Table(None))?;
        if !self.root(self.root_number(table)?).repeats {
            return self.bind_whole(result, table, self.ir.shape(ty));
        }
        // With strides of 0, a splat may have more elements than addresses can count.
        let view = self.new_view(&self.memref_like(ty)?, table)?;
        self.set_part(view, View::OFFSET, self.address(0));
        for (dimension, &size) in (0..).zip(self.ir.shape(ty)) {
            self.set_part(view, view.size(dimension), self.address(size));
            self.set_part(view, view.stride(dimension), self.address(0));
        }
        self.values.bind(result, view.ids);
        Ok(())
    }

    /// Declares the memory that `value` is the whole of.
    pub(super) fn declare(
        &self,
        value: Value,
        sizes: &[i64],
        class: StorageClass,
        initial: Option<AttrData>,
        origin: Origin,
    ) -> Result<Val<'a>> {
        let base = match origin {
            Origin::Global(id) | Origin::Table(Some(id)) => Base::Global(id),
            Origin::DynamicShared => Base::DynamicShared,
            _ => Base::Value(value),
        };
        let (ty, needs) = (self.ir.type_of(value), self.needs(base, value, class)?);
        let memref = &self.memref_like(ty)?;
        let (element, lanes) = self.values.types.lanes(memref.element)?;
        let scalars = sizes.iter().fold(u64::from(lanes), |all, &size| all.saturating_mul(size as u64));
        let data = initial.map(|initial| Dense::new(self.values, initial, ty, scalars)).transpose()?;
        // Of a splat, only as many elements are stored as fill a word.
        let repeats = data.is_some_and(|data| data.is_splat());
        let period = [(32 / self.values.divisor(self.values.types.stored_bits(element))?).max(1).into()];
        let storage = match repeats {
            true => self.storage(needs, &MemRef { layout: None, ..*memref }, &period, class)?,
            false => self.storage(needs, memref, sizes, class)?,
        };
        let Some(length) = storage.length else {
            let cause = "{} memory needs a size that is known now and fits 32 bits, unlike {}\n\
                         fix the arguments that it depends on with the option `bind` (--bind)";
            return fail!(self.reporter, Unsupported, cause, class, self.ir.spell(ty));
        };
        let initialiser = match data {
            Some(_) if length as usize > Inst::MAX_OPERANDS => {
                let cause = "a constant of {} words passes SPIR-V's limit of {}\npass it as an argument";
                return fail!(self.reporter, Limit, cause, length, Inst::MAX_OPERANDS);
            }
            Some(data) => Some(self.initialiser(storage, length, data, element.bits())?),
            None => None,
        };
        let pointer = self.b.variable(storage.pointer, Variable::new(class), initialiser);
        self.add_root(pointer, storage, needs, class, origin)?;
        self.roots.edit(self.root_number(pointer)?, |root| root.repeats = repeats);
        Ok(pointer)
    }

    /// The constant that a variable starts as, from scalars of `width` bits.
    fn initialiser(&self, storage: Storage, length: u32, data: Dense, width: u32) -> Result<Id> {
        let (word_bits, bits) = (u64::from(storage.word.bits()), NonZeroU64::from(self.values.divisor(storage.bits)?));
        let scalar = |n: u64| data.scalar(n).map(|bits| bits & !u64::MAX.unbounded_shl(width));
        let word = |n: u64| {
            let start = n * word_bits;
            let part = |k: u64| scalar(start / bits + k).map(|part| part.unbounded_shl((k * bits.get()) as u32));
            let word = (0..(word_bits / bits).max(1)).try_fold(0, |word, k| part(k).map(|part| word | part))?;
            Ok(word.unbounded_shr((start % bits) as u32))
        };
        self.values.spend(length.into())?;
        let members = self.values.words;
        members.clear();
        for first in (0..u64::from(length)).map(|element| element * u64::from(storage.word.lanes())) {
            members.push(self.b.constant_lanes(storage.word, four_lanes(|lane| word(first + lane))?).id.0)?;
        }
        let (pointee, elements) = (self.b.pointee(storage.pointer).or_internal(self.reporter)?, members.borrow()?);
        let TyData::Struct { members, .. } = self.b.ty_data(pointee) else {
            return Ok(self.b.composite(pointee, &elements).id);
        };
        let array = self.b.view(|module| module.types.members(members).first().copied()).or_internal(self.reporter)?.ty;
        Ok(self.b.composite(pointee, &[self.b.composite(array, &elements).id.0]).id)
    }

    fn bind_whole(&self, value: Value, pointer: Val, sizes: &[i64]) -> Result {
        let view = self.whole_view(&self.memref_like(self.ir.type_of(value))?, pointer, sizes)?;
        self.values.bind(value, view.ids);
        Ok(())
    }

    /// A tensor lies in memory as a memref of its shape does.
    fn memref_like(&self, ty: Type) -> Result<MemRef> {
        match self.ir.ty(ty) {
            TypeData::Tensor { shape, element } => Ok(MemRef { shape, element, ..MemRef::default() }),
            TypeData::MemRef(memref) => Ok(memref),
            _ => fail!(self.reporter, Unsupported, "{} cannot be allocated", self.ir.spell(ty)),
        }
    }
}
