//! Where each memref starts in its base, and its strides.

use super::base::{Base, BaseData, BaseId, Usage};
use super::linear::Linear;
use super::table::Slot;
use super::walk::{Scope, Walk};
use crate::base::{List, Result};
use crate::ir::ops::{self, OpView};
use crate::ir::{DYNAMIC, Op, OpId, OpKind, Type, Value, element_count, stored_bits};
use crate::options::BoolBits;

impl Walk<'_> {
    /// The scalars of a scalar, a complex number or a vector.
    pub fn lanes(&self, ty: Type) -> i64 {
        match ty.scalar() {
            Some(_) => 1,
            None if self.ir.is_complex(ty) => 2,
            None => element_count(self.ir.shape(ty)),
        }
    }

    /// The bits that each scalar of such a type takes in memory.
    pub fn scalar_bits(&self, ty: Type) -> u32 {
        let bool_bits = if self.options.bool_bits == BoolBits::One { 1 } else { 8 };
        stored_bits(self.ir.element(ty).bits(self.found.index_bits), bool_bits)
    }

    fn element_of(&self, memref: Value) -> Type {
        self.ir.element(self.ir.type_of(memref))
    }

    /// What is known about a memref or a tensor, which may be only its type.
    pub fn view(&mut self, memref: Value) -> Result<Slot> {
        if let Some(&slot) = self.found.known(memref) {
            return Ok(slot);
        }
        let definition = self.ir.values.at(memref).definition;
        self.found.is_out_of_order |= definition != OpId::NONE && definition > self.op;
        let slot = Slot { strides: self.stated_strides(memref, &[])?, ..Slot::of(Linear::unknown(memref, 0)) };
        self.define(memref, slot).map(|()| slot)
    }

    /// The strides that a memref's type gives, with those of the `bound` entries that are not negative in place of its own.
    /// They are strides if it has a layout, and else sizes.
    fn stated_strides(&mut self, memref: Value, bound: &[i64]) -> Result<List<Linear>> {
        let (ir, start) = (self.ir, self.found.tables.strides.count());
        let (shape, layout) = (ir.shape_of(memref), ir.memref(ir.type_of(memref)).and_then(|ty| ty.layout));
        let mut inner = Linear::constant(self.lanes(self.element_of(memref)));
        self.found.tables.strides.resize(start as usize + shape.len(), inner)?;
        for (n, &entry) in layout.map_or(shape, |layout| ir.ints.list(layout.strides)).iter().enumerate().rev() {
            let factor = match bound.get(n).copied().filter(|&entry| entry >= 0).unwrap_or(entry) {
                DYNAMIC => {
                    let operands = [Linear::unknown(memref, 0), Linear::constant(n as i64)];
                    Linear::result_of(&mut self.found.tables.nodes, OpKind::Dim, operands, 0)?
                }
                known => Linear::constant(known),
            };
            let product = self.multiply(inner, factor)?;
            let stride = if layout.is_some() { product } else { core::mem::replace(&mut inner, product) };
            self.found.tables.strides.set(start + n as u32, stride);
        }
        Ok(self.found.tables.strides.since(start))
    }

    /// Defines the view of a whole base.
    pub fn define_base(&mut self, memref: Value, name: Base, bound: &[i64], offset: Option<i64>) -> Result<BaseId> {
        let (shape, layout) =
            (self.ir.shape_of(memref), self.ir.memref(self.ir.type_of(memref)).and_then(|ty| ty.layout));
        let is_static = layout.is_none() && shape.iter().all(|&size| size != DYNAMIC);
        let scalars = element_count(shape).checked_mul(self.lanes(self.element_of(memref))).filter(|_| is_static);
        let tables = &mut self.found.tables;
        let base = tables.names.intern(name)?;
        if base == tables.bases.next() {
            // Other functions can name any but a value.
            tables.bases.push(BaseData { escapes: !matches!(name, Base::Value(_)), scalars, ..BaseData::default() })?;
        }
        let offset = match layout.map_or(0, |layout| offset.unwrap_or(layout.offset)) {
            DYNAMIC => Linear::unknown(memref, 0),
            known => Linear::constant(known),
        };
        let (value, strides) = (offset.times(self.lanes(self.element_of(memref))), self.stated_strides(memref, bound)?);
        self.define(memref, Slot { base: Some(base), strides, counts_from_base: true, ..Slot::of(value) })
            .map(|()| base)
    }

    pub fn define_global(&mut self, op: &Op) -> Result {
        let scope = self.ir.functions.at(self.found.cursor.function).scope;
        let name = match op.kind {
            OpKind::GetGlobal => self.ir.find_global(scope, ops::GetGlobal::of(self.ir, op).name()).map(Base::Global),
            _ => Some(Base::DynamicShared),
        };
        name.map_or(Ok(()), |name| self.define_base(op.first_result, name, &[], None).map(drop))
    }

    /// Defines the result of an operation that gives another view of its first operand.
    pub fn define_view(&mut self, op: &Op) -> Result {
        let (ir, result) = (self.ir, op.first_result);
        let Some(&source) = ir.operands(op).first().filter(|_| op.result_count > 0) else { return Ok(()) };
        let from = self.view(source)?;
        let view = match op.kind {
            OpKind::MemRefCast | OpKind::MemorySpaceCast => from,
            OpKind::DistinctObjects => return self.define_distinct(ops::DistinctObjects::of(ir, op)),
            OpKind::AssumeAlignment => {
                let bytes = ops::AssumeAlignment::of(ir, op).alignment() as u64;
                let zeros = self.scalar_zeros(bytes.trailing_zeros(), result);
                if zeros > from.value.trailing_zeros() {
                    Slot { value: Linear::unknown(result, zeros), ..from }
                } else {
                    from
                }
            }
            OpKind::SubView => self.subview(ops::SubView::of(ir, op), from)?,
            OpKind::ReinterpretCast => {
                let (cast, start) = (ops::ReinterpretCast::of(ir, op), self.found.tables.strides.count());
                let (lanes, mut dynamic) = (self.lanes(self.element_of(result)), cast.strides().iter());
                for &stride in cast.static_strides() {
                    self.found.tables.strides.push(self.mixed(stride, &mut dynamic).times(lanes))?;
                }
                let offset = cast.static_offsets().first().filter(|_| from.counts_from_base);
                let offset = offset.map(|&offset| self.mixed(offset, &mut cast.offsets().iter()).times(lanes));
                let value = offset.unwrap_or(Linear::unknown(result, 0));
                Slot { value, strides: self.found.tables.strides.since(start), ..from }
            }
            kind => {
                let (value, counts_from_base) = match kind {
                    OpKind::View => (self.start_in_bytes(ops::View::of(ir, op), from)?, false),
                    OpKind::TypeCast => (from.value, false),
                    OpKind::ExtractStridedMetadata if from.counts_from_base => (Linear::constant(0), true),
                    OpKind::ExtractStridedMetadata => (Linear::unknown(result, 0), false),
                    _ => (from.value, from.counts_from_base),
                };
                Slot { value, counts_from_base, strides: self.stated_strides(result, &[])?, ..from }
            }
        };
        self.define(result, view)
    }

    /// The trailing zeros of a position in a memref's scalars, from those of the same position in bytes.
    pub fn scalar_zeros(&self, byte_zeros: u32, memref: Value) -> u32 {
        (byte_zeros + 3).saturating_sub(self.scalar_bits(self.element_of(memref)).trailing_zeros())
    }

    fn start_in_bytes(&mut self, op: ops::View, from: Slot) -> Result<Linear> {
        let zeros = self.add(from.value, self.found.integer(op.byte_shift()))?.trailing_zeros();
        let bits = self.scalar_bits(self.element_of(op.result()));
        self.note(
            from.base,
            Usage { retyped: bits != 8, skewed: zeros + 3 < bits.trailing_zeros(), ..Usage::default() },
        );
        Ok(Linear::unknown(op.result(), self.scalar_zeros(zeros, op.result())))
    }

    fn subview(&mut self, op: ops::SubView, from: Slot) -> Result<Slot> {
        let (mut value, start) = (from.value, self.found.tables.strides.count());
        let (mut offsets, mut steps) = (op.offsets().iter(), op.strides().iter());
        for (n, (&offset, &step)) in (from.strides.start..).zip(op.static_offsets().iter().zip(op.static_strides())) {
            let stride = self.found.tables.strides.at(n);
            self.add_product(&mut value, &self.mixed(offset, &mut offsets), &stride)?;
            let stride = self.multiply(self.mixed(step, &mut steps), stride)?;
            self.found.tables.strides.push(stride)?;
        }
        let keeps_rank = self.ir.shape_of(op.result()).len() == op.static_offsets().len();
        let strides =
            if keeps_rank { self.found.tables.strides.since(start) } else { self.stated_strides(op.result(), &[])? };
        Ok(Slot { value, strides, ..from })
    }

    /// The promise counts for whole arguments, where it is sure to run.
    fn define_distinct(&mut self, op: ops::DistinctObjects) -> Result {
        let (ir, results) = (self.ir, op.operation().results());
        let body = ir.functions.at(self.found.cursor.function).body;
        let is_kernel = !matches!(self.scope, Scope::Callee) && self.found.tables.outer.is_empty();
        let is_sure = is_kernel && ir.values.at(results.first).block == body;
        let group = if is_sure { 1u32.unbounded_shl(self.distinct_groups) } else { 0 };
        self.distinct_groups += u32::from(is_sure);
        for (&operand, result) in op.operands().iter().zip(results.iter()) {
            let view = self.view(operand)?;
            if let Some(base) = view.base.filter(|&base| self.found.tables.names.at(base) == Base::Value(operand)) {
                self.found
                    .tables
                    .bases
                    .edit(base, |data| data.promises.iter_mut().for_each(|it| it.distinct_groups |= group));
            }
            self.define(result, view)?;
        }
        Ok(())
    }
}
