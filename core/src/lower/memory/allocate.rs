//! Memory that a kernel declares itself: allocations, attributions, globals and tensor constants.

use super::Root;
use crate::base::{List, Result, fail};
use crate::convert::Storage;
use crate::ir::{AttrData, DYNAMIC, GlobalId, MemRef, Op, Type, TypeData, Value};
use crate::lower::constant::Dense;
use crate::lower::state::Lowering;
use crate::lower::vector::divisor;
use crate::spv::{Id, Inst, Ty, TyData, Val, Variable};
use core::num::NonZeroU64;
use spirv::StorageClass;

impl<'a> Lowering<'a> {
    pub(super) fn allocate_op(&mut self, op: &Op) -> Result {
        let ty = self.result_type(op);
        let mut dynamic = self.ir.operands(op).iter();
        let sizes = self.pools.sizes.extend(self.ir.shape(ty))?;
        for n in sizes.start..self.pools.sizes.count() {
            if self.pools.sizes.at(n) == DYNAMIC {
                let given = self.num(dynamic.next().copied().unwrap_or_default())?.signed_constant();
                self.pools.sizes.set(n, given.filter(|&size| size >= 0).unwrap_or(DYNAMIC));
            }
        }
        let shared = self.types.class(ty)? == StorageClass::Workgroup;
        self.allocate(op.first_result, sizes, if shared { StorageClass::Workgroup } else { StorageClass::Function })
    }

    /// Binds `value` to new, uninitialised memory.
    pub fn allocate(&mut self, value: Value, sizes: List<i64>, class: StorageClass) -> Result {
        let pointer = self.declare(self.ir.type_of(value), sizes, class, None, Root::default())?;
        self.bind_whole(value, pointer, sizes)
    }

    pub(super) fn get_global(&mut self, op: &Op) -> Result {
        let symbol = self.ir.symbol(op);
        let id = self.ir.find_global(self.ir.functions.at(self.function).scope, symbol).unwrap_or_default();
        let (global, ty) = (self.ir.globals.at(id), self.result_type(op));
        self.ir.check(global.defect, self.reporter)?;
        let sizes = self.pools.sizes.extend(self.ir.shape(ty))?;
        self.spend((self.pools.roots.count() / 16).into())?;
        let declared = self.pools.roots.iter().find(|root| root.global == id && id != GlobalId::NONE);
        let pointer = match (declared, global.initial.map(|initial| self.ir.attr(initial)), self.types.class(ty)?) {
            (Some(root), ..) => self.b.val(root.pointer),
            (_, None | Some(AttrData::Unit), class @ (StorageClass::Workgroup | StorageClass::Private)) => {
                let class = if class == StorageClass::Private { StorageClass::Function } else { class };
                self.declare(ty, sizes, class, None, Root { global: id, ..Root::default() })?
            }
            (_, None | Some(AttrData::Unit), _) => {
                return fail!(
                    self.reporter,
                    Unsupported,
                    "the global @{} has no initial value\npass the buffer as an argument",
                    self.ir.name(symbol.name)
                );
            }
            (_, initial, _) => self.declare_table(ty, sizes, initial, id)?,
        };
        self.bind_whole(op.first_result, pointer, sizes)
    }

    pub fn tensor_constant(&mut self, op: &Op, value: AttrData) -> Result {
        let ty = self.result_type(op);
        let sizes = self.pools.sizes.extend(self.ir.shape(ty))?;
        let pointer = self.declare_table(ty, sizes, Some(value), GlobalId::NONE)?;
        self.bind_whole(op.first_result, pointer, sizes)
    }

    /// Memory that holds constants and is never written.
    fn declare_table(
        &mut self,
        ty: Type,
        sizes: List<i64>,
        initial: Option<AttrData>,
        global: GlobalId,
    ) -> Result<Val<'a>> {
        let class = match self.b.target.is_opencl() {
            _ if self.standalone => StorageClass::Function,
            true => StorageClass::UniformConstant,
            false => StorageClass::Private,
        };
        self.declare(ty, sizes, class, initial, Root { global, writable: false, ..Root::default() })
    }

    fn declare(
        &mut self,
        ty: Type,
        sizes: List<i64>,
        class: StorageClass,
        initial: Option<AttrData>,
        root: Root,
    ) -> Result<Val<'a>> {
        let (memref, sizes) = (self.memref_like(ty), self.pools.sizes.list(sizes));
        let storage = self.storage_of(self.pools.roots.count(), memref, sizes, class)?;
        let Some(length) = storage.length else {
            return fail!(
                self.reporter,
                Unsupported,
                "{} memory needs a size that is known now and fits 32 bits, unlike {}\nfix dynamic sizes with --bind",
                class,
                self.ir.spell(ty)
            );
        };
        let initialiser = match initial {
            Some(_) if length as usize > Inst::MAX_OPERANDS => {
                return fail!(
                    self.reporter,
                    Limit,
                    "a constant of {} words passes SPIR-V's limit of {}\npass it as an argument",
                    length,
                    Inst::MAX_OPERANDS
                );
            }
            Some(initial) => {
                let (element, lanes) = self.types.lanes(memref.element)?;
                let scalars = sizes.iter().fold(u64::from(lanes), |all, &size| all.saturating_mul(size as u64));
                Some(self.initialiser(storage, length, self.dense(initial, ty, scalars)?, element.bits())?)
            }
            None => None,
        };
        let pointer = self.b.variable(storage.pointer, Variable::new(class), initialiser);
        self.add_root(pointer, storage, class, root)?;
        Ok(pointer)
    }

    /// The constant that a variable starts as, from scalars of `width` bits.
    fn initialiser(&mut self, storage: Storage, length: u32, data: Dense, width: u32) -> Result<Id> {
        let (word_bits, bits) = (u64::from(storage.word.bits()), NonZeroU64::from(divisor(storage.bits)));
        let scalar = |n: u64| data.scalar(n) & !u64::MAX.unbounded_shl(width);
        let word = |n: u64| {
            let start = n * word_bits;
            let parts =
                (0..(word_bits / bits).max(1)).map(|k| scalar(start / bits + k).unbounded_shl((k * bits.get()) as u32));
            parts.fold(0, |word, part| word | part).unbounded_shr((start % bits) as u32)
        };
        self.spend(length.into())?;
        self.pools.words.clear();
        for first in (0..u64::from(length)).map(|element| element * u64::from(storage.word.lanes())) {
            self.pools
                .words
                .push(self.b.constant_lanes(storage.word, [0, 1, 2, 3].map(|lane| word(first + lane))).id.0)?;
        }
        let pointee =
            if let TyData::Pointer { pointee, .. } = self.b.ty_data(storage.pointer) { pointee } else { Ty::VOID };
        let TyData::Struct { members, .. } = self.b.ty_data(pointee) else {
            return Ok(self.b.composite(pointee, &self.pools.words).id);
        };
        let array = self.b.view(|module| module.types.members(members).first().copied()).unwrap_or_default().ty;
        Ok(self.b.composite(pointee, &[self.b.composite(array, &self.pools.words).id.0]).id)
    }

    fn bind_whole(&mut self, value: Value, pointer: Val, sizes: List<i64>) -> Result {
        self.whole_view(self.memref_like(self.ir.type_of(value)), pointer, sizes).map(|view| self.bind(value, view.ids))
    }

    /// A tensor lies in memory as a memref of its shape does.
    fn memref_like(&self, ty: Type) -> MemRef {
        match self.ir.ty(ty) {
            TypeData::Tensor { shape, element } => MemRef { shape, element, ..MemRef::default() },
            _ => self.ir.memref(ty).unwrap_or_default(),
        }
    }
}
