//! Memory that a kernel declares itself: allocations, attributions, globals and tensor constants.

use super::{Root, View};
use crate::base::{PerDimension, Result, fail};
use crate::convert::Storage;
use crate::ir::{AttrData, DYNAMIC, GlobalId, MemRef, Op, Type, Value};
use crate::lower::constant::Dense;
use crate::lower::state::Lowering;
use crate::lower::vector::divisor;
use crate::spv::{Id, Inst, Ty, TyData, Val, Variable};
use core::num::NonZeroU64;
use spirv::StorageClass;

impl<'a> Lowering<'a> {
    pub(super) fn allocate_op(&mut self, op: Op) -> Result {
        let ty = self.result_type(op);
        let mut dynamic = self.ir.operands(op).iter();
        let mut sizes = PerDimension::new();
        for &size in self.ir.shape(ty) {
            let given = if size == DYNAMIC { dynamic.next().map(|&size| self.num(size)).transpose()? } else { None };
            let _ = sizes.push(given.and_then(|size| self.constant_of(size)).filter(|&size| size >= 0).unwrap_or(size));
        }
        let shared = self.types.class(ty)? == StorageClass::Workgroup;
        self.allocate(op.first_result, &sizes, if shared { StorageClass::Workgroup } else { StorageClass::Function })
    }

    /// Binds `value` to new, uninitialised memory.
    pub fn allocate(&mut self, value: Value, sizes: &[i64], class: StorageClass) -> Result {
        let pointer = self.declare(self.ir.type_of(value), sizes, class, None, Root::default())?;
        self.bind_whole(value, pointer, sizes)
    }

    pub(super) fn get_global(&mut self, op: Op) -> Result {
        let symbol = self.ir.symbol(op);
        let id = self.ir.find_global(self.ir.functions.at(self.function).scope, symbol).unwrap_or_default();
        let (global, ty) = (self.ir.globals.at(id), self.result_type(op));
        self.ir.check(global.defect, self.reporter)?;
        self.spend((self.pools.roots.count() / 16).into())?;
        let declared = self.pools.roots.iter().find(|root| root.global == id && id != GlobalId::NONE);
        let pointer = match (declared, global.initial.map(|initial| self.ir.attrs.at(initial)), self.types.class(ty)?) {
            (Some(root), ..) => self.b.val(root.pointer),
            (_, None | Some(AttrData::Unit), class @ (StorageClass::Workgroup | StorageClass::Private)) => {
                let class = if class == StorageClass::Private { StorageClass::Function } else { class };
                self.declare(ty, self.ir.shape(ty), class, None, Root { global: id, ..Root::default() })?
            }
            (_, None | Some(AttrData::Unit), _) => {
                return fail!(
                    self.reporter,
                    Unsupported,
                    "the global @{} has no initial value\npass the buffer as an argument",
                    self.ir.name(symbol.name)
                );
            }
            (_, initial, _) => self.declare_table(ty, initial, id)?,
        };
        self.bind_whole(op.first_result, pointer, self.ir.shape(ty))
    }

    pub fn tensor_constant(&mut self, op: Op, value: AttrData) -> Result {
        let ty = self.result_type(op);
        let pointer = self.declare_table(ty, Some(value), GlobalId::NONE)?;
        self.bind_whole(op.first_result, pointer, self.ir.shape(ty))
    }

    /// Memory that holds constants and is never written.
    fn declare_table(&mut self, ty: Type, initial: Option<AttrData>, global: GlobalId) -> Result<Val<'a>> {
        let class = match self.b.target.is_opencl() {
            _ if self.standalone => StorageClass::Function,
            true => StorageClass::UniformConstant,
            false => StorageClass::Private,
        };
        self.declare(ty, self.ir.shape(ty), class, initial, Root { global, writable: false, ..Root::default() })
    }

    fn declare(
        &mut self,
        ty: Type,
        sizes: &[i64],
        class: StorageClass,
        initial: Option<AttrData>,
        root: Root,
    ) -> Result<Val<'a>> {
        let memref = self.ir.memref(ty).unwrap_or(MemRef { element: self.ir.element(ty), ..MemRef::default() });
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

    /// Binds `value` to the view of a whole root that its type and `sizes` describe.
    fn bind_whole(&mut self, value: Value, pointer: Val, sizes: &[i64]) -> Result {
        let ty = self.ir.type_of(value);
        let view: View = self.new_view(ty, pointer)?;
        (0..).zip(sizes).for_each(|(dimension, &size)| self.set(view.ids, view.size(dimension), self.address(size)));
        self.lay_out_densely(view);
        let ids = self.refine(view.ids, ty)?;
        self.bind(value, ids);
        Ok(())
    }
}
