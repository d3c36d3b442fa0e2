//! Memrefs on the host: allocations, globals, copies and views, and the operations between tensors and memrefs.

use super::state::{AllocationId, Bytes, Evaluator, Item};

use crate::base::{List, OrInternal, PerDimension, Result, fail};
use crate::ir::ops::{self};
use crate::ir::{AffineStep, AttrData, Op, OpId, OpKind, Scalar, Sign, Type, Value};
use crate::plan::graph::{Literal, Source};
use crate::plan::shape::Shape;
use crate::plan::term::TensorId;
use crate::plan::view::{Slice, View};

impl Evaluator<'_, '_> {
    /// Evaluates an operation if it gives a view of a memref or of a global.
    pub fn memref_operation(&mut self, id: OpId) -> Result<bool> {
        let (ir, op) = (self.ir, self.ir.op(id));
        let (result, source) = (op.first_result, ir.operands(op).first().copied().unwrap_or(Value::NONE));
        match op.kind {
            OpKind::GetGlobal => self.global(ops::GetGlobal::of(ir, op))?,
            OpKind::MemRefCast | OpKind::MemorySpaceCast | OpKind::AssumeAlignment | OpKind::DistinctObjects => {
                let mut pairs = op.results().iter().zip(ir.operands(op));
                pairs.try_for_each(|(result, &source)| self.set_layout(result, source, self.layout(source)?))?;
            }
            OpKind::SubView => {
                let layout = self.slice(self.layout(source)?, op, ir.type_of(result))?;
                self.set_layout(result, source, layout)?;
            }
            OpKind::ReinterpretCast => self.reinterpret_cast(ops::ReinterpretCast::of(ir, op))?,
            OpKind::CollapseShape => self.collapse(source, result, ops::CollapseShape::of(ir, op).reassociation())?,
            OpKind::ExpandShape => {
                let expand = ops::ExpandShape::of(ir, op);
                let shape = self.sizes(expand.static_output_shape(), expand.output_shape())?;
                self.reshape(source, result, shape)?;
            }
            OpKind::MemRefTranspose => {
                let steps = ir.affine_steps.list(ops::MemRefTranspose::of(ir, op).permutation().steps);
                let mut order = PerDimension::new();
                for &step in steps {
                    if let AffineStep::Input(n) = step {
                        self.graph.terms.append(&mut order, n.into())?;
                    }
                }
                let layout = self.graph.permute(self.layout(source)?, &order)?;
                self.set_layout(result, source, layout)?;
            }
            OpKind::ExtractStridedMetadata => self.metadata(ops::ExtractStridedMetadata::of(ir, op))?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Evaluates an operation if it allocates, frees, copies or fills memory, or has nothing to do in a plan.
    pub fn memory_operation(&mut self, id: OpId) -> Result<bool> {
        use OpKind::*;
        let (ir, op) = (self.ir, self.ir.op(id));
        let result = op.first_result;
        match op.kind {
            Alloc | Alloca | GpuAlloc => {
                let sizes = if op.kind == GpuAlloc {
                    ops::GpuAlloc::of(ir, op).dynamic_sizes()
                } else {
                    ops::Alloc::of(ir, op).dynamic_sizes()
                };
                let shape = self.result_shape(result, sizes)?;
                self.allocate(result, shape, Source::Undefined)?;
            }
            Store | AffineStore => self.store(op)?,
            Copy | Materialize => self.copy(self.operand(op, 0)?, self.operand(op, 1)?, op)?,
            GpuMemcpy => self.copy(ops::GpuMemcpy::of(ir, op).src(), ops::GpuMemcpy::of(ir, op).dst(), op)?,
            GpuMemset => {
                let set = ops::GpuMemset::of(ir, op);
                let value = self.scalar(set.value())?;
                let filled = self.graph.generate(self.shape(set.dst())?, value)?;
                self.overwrite(set.dst(), None, filled)?;
            }
            ToTensor | ToBuffer | BufferClone => {
                let view = self.view(self.operand(op, 0)?)?;
                self.define(result, view)?;
            }
            Realloc => self.reallocate(op)?,
            View => self.view_bytes(ops::View::of(ir, op))?,
            // A plan frees nothing while it runs, so nothing is ever owned.
            BufferDealloc => {
                let no = self.graph.terms.boolean(false)?;
                op.results().iter().for_each(|result| self.set_scalar(result, no));
            }
            Dealloc | GpuDealloc | DeallocTensor | GpuWait | HostRegister | HostUnregister | SetDefaultDevice
            | Prefetch | AffinePrefetch => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Gives a memref new memory, in the layout that its type states.
    fn allocate(&mut self, result: Value, shape: Shape, source: Source) -> Result {
        let memref = self.ir.memref(self.ir.type_of(result)).or_internal(self.reporter)?;
        let view = self.graph.fresh(memref.element, shape, source)?;
        self.define(result, view)?;
        let (strides, offset) = self.ir.strides(memref);
        if memref.layout.is_some() && offset >= 0 && strides.iter().all(|&stride| stride >= 0) {
            let strides = self.graph.terms.ints.intern(&strides)?;
            let reach = |n| self.graph.terms.int(strides, n).saturating_mul(self.graph.terms.int(shape, n) - 1);
            let last = (0..shape.len.min(strides.len)).map(reach).fold(offset, i64::saturating_add);
            let all = self.graph.terms.shape_of(last.saturating_add(1).max(0))?;
            let (view, offset) = (self.graph.fresh(memref.element, all, source)?, self.graph.terms.number(offset)?);
            self.update(result, None, view.tensor)?;
            let layout = self.graph.layout(offset, shape, strides)?;
            self.set_layout(result, result, layout)?;
        }
        Ok(())
    }

    fn copy(&mut self, source: Value, destination: Value, op: &Op) -> Result {
        let from = self.view(source)?;
        self.overwrite(destination, op.results().iter().next(), from)
    }

    fn reallocate(&mut self, op: &Op) -> Result {
        let old = self.view(self.operand(op, 0)?)?;
        let shape = self.result_shape(op.first_result, self.ir.operands(op).get(1..).or_internal(self.reporter)?)?;
        let value = self.graph.read_over(old, shape)?;
        self.generate(op.first_result, shape, value)
    }

    fn global(&mut self, get: ops::GetGlobal) -> Result {
        let id = self.ir.find_global(self.scope, get.name()).or_internal(self.reporter)?;
        let (global, result) = (self.ir.globals.at(id), get.result());
        self.ir.check(global.defect, self.reporter)?;
        let shape = self.result_shape(result, &[])?;
        if let Some(allocation) = self.globals.at(id.0) {
            let layout = self.graph.whole(self.allocations.at(allocation).first, shape)?.layout;
            self.set(result, Item::MemRef(allocation, layout));
            return Ok(());
        }
        let Some(data) = global.initial.map(|initial| self.ir.attr(initial)) else {
            return fail!(
                self.reporter,
                Unsupported,
                "this global is external\ngive it a value, or pass it as an argument"
            );
        };
        let literal = (data != AttrData::Unit).then_some(Literal::new(data, global.ty));
        let view = match literal {
            _ if self.changed_globals.contains(&id) => {
                self.graph.fresh(self.element_type(result), shape, Source::State(literal))?
            }
            Some(literal) => self.constant(literal)?,
            None => self.undefined(result, &[])?,
        };
        self.globals.set(id.0, Some(self.allocations.next()));
        self.define(result, view)
    }

    fn reinterpret_cast(&mut self, cast: ops::ReinterpretCast) -> Result {
        let (offsets, shape, strides) = self.offsets_sizes_and_strides(cast.op)?;
        let offset = *self.graph.terms.lists.list(offsets).first().or_internal(self.reporter)?;
        // All its elements, as one dimension of which the view is a slice.
        let (mut behind, mut extent) = (0i64, 1i64);
        for n in 0..shape.len.min(strides.len) {
            let reach = self.graph.terms.int(strides, n).saturating_mul(self.graph.terms.int(shape, n) - 1);
            (behind, extent) = (behind.saturating_sub(reach.min(0)), extent.saturating_add(reach.saturating_abs()));
        }
        let tensor = self.view(cast.source())?.tensor;
        let all = self.graph.flat(tensor, self.graph.tensors.at(tensor).count)?;
        let lowest = self.graph.terms.scale(offset, 1, -behind)?;
        let size = if self.graph.terms.is_empty(shape) { 0 } else { extent };
        let span = self.graph.slice(all.layout, &[Slice { offset: lowest, size, stride: 1 }])?;
        let offset = self.graph.terms.scale(self.graph.offset(span), 1, behind)?;
        let layout = self.graph.layout(offset, shape, strides)?;
        self.set_layout(cast.result(), cast.source(), layout)
    }

    fn metadata(&mut self, extract: ops::ExtractStridedMetadata) -> Result {
        let (layout, start) = (self.graph.layouts.at(self.layout(extract.source())?), self.graph.terms.number(0)?);
        let base = self.graph.layout(start, Shape::default(), List::default())?;
        self.set_layout(extract.base_buffer(), extract.source(), base)?;
        self.set_scalar(extract.offset(), layout.offset);
        for &(results, numbers) in &[(extract.sizes(), layout.shape), (extract.strides(), layout.strides)] {
            let terms = self.graph.terms.numbers(numbers)?;
            self.set_scalars(results, terms);
        }
        Ok(())
    }

    /// A `memref.view` is an allocation of its own, which is kept in agreement with its bytes. Where nothing reads
    /// those, the copies are dead code.
    fn view_bytes(&mut self, view: ops::View) -> Result {
        let (Item::MemRef(allocation, bytes), result) = (self.item(view.source()), view.result()) else {
            return Err(self.reporter.internal("a view has no memref"));
        };
        let (shape, element) =
            (self.result_shape(result, view.sizes())?, self.graph.setting.element(self.element_type(result))?);
        if element.lanes != 1
            || element.stored_bits != element.bits
            || element.bits < 8
            || self.allocations.at(allocation).bytes.is_some()
        {
            let cause =
                "on the host, `memref.view` must give scalars of 8, 16, 32 or 64 bits, and cannot be of another view";
            return fail!(self.reporter, Unsupported, cause);
        }
        let offset = self.integer_of(view.byte_shift(), "this view")?;
        let size = self.graph.terms.product(shape).saturating_mul((element.bits / 8).into());
        if offset < 0 || offset.saturating_add(size) > self.graph.count(bytes) {
            return fail!(
                self.reporter,
                Invalid,
                "this view goes beyond the {} bytes of its source",
                self.graph.count(bytes)
            );
        }
        let (own, offset) = (self.allocations.next(), offset + self.integer(self.graph.offset(bytes), "this view")?);
        self.allocate(result, shape, Source::Undefined)?;
        self.allocations.edit(own, |own| own.bytes = Some(Bytes { allocation, offset, agreed: TensorId::NONE }));
        Ok(())
    }

    /// The bytes behind a tensor of an allocation, with a row for each element, and an integer as wide as an element.
    fn bytes_of(&mut self, bytes: Bytes, tensor: TensorId) -> Result<(View, Type)> {
        let tensor = self.graph.tensors.at(tensor);
        let bits = self.graph.setting.element(tensor.element)?.bits;
        let (offset, width) = (self.graph.terms.number(bytes.offset)?, i64::from(bits / 8));
        let layout = self.graph.layout_of(offset, &[tensor.count, width], &[width, 1])?;
        Ok((
            View { tensor: self.allocations.at(bytes.allocation).current, layout },
            Type::of(Scalar::Int(bits, Sign::Signless)),
        ))
    }

    /// The tensor that an allocation holds now.
    pub fn contents(&mut self, id: AllocationId) -> Result<TensorId> {
        let own = self.allocations.at(id);
        let Some(bytes) = own.bytes.filter(|bytes| bytes.agreed != self.allocations.at(bytes.allocation).current)
        else {
            return Ok(own.current);
        };
        let ((rows, integer), old) = (self.bytes_of(bytes, own.current)?, self.graph.tensors.at(own.current));
        let (row, mut bits) = (self.graph.terms.index(0, old.count)?, self.graph.terms.constant(integer, 0)?);
        for position in 0..u64::from(integer.storage_bits() / 8) {
            let column = self.graph.terms.number(position as i64)?;
            let (byte, terms) = (self.graph.read_at(rows, &[row, column])?, &mut self.graph.terms);
            let wide = terms.convert(OpKind::ExtUI, integer, byte)?;
            let shift = terms.constant(integer, 8 * position)?;
            let shifted = terms.binary(OpKind::ShLI, wide, shift)?;
            bits = terms.binary(OpKind::OrI, bits, shifted)?;
        }
        let value = self.reinterpret(bits, old.element)?;
        let (current, bytes) = (self.graph.row(old.count, value)?, Bytes { agreed: rows.tensor, ..bytes });
        self.allocations.edit(id, |own| (own.current, own.bytes) = (current, Some(bytes)));
        Ok(current)
    }

    pub fn set_contents(&mut self, id: AllocationId, tensor: TensorId) -> Result {
        self.note_write(id, tensor)?;
        self.allocations.edit(id, |own| own.current = tensor);
        let Some(bytes) = self.allocations.at(id).bytes else { return Ok(()) };
        let (rows, integer) = self.bytes_of(bytes, tensor)?;
        let shape = self.graph.shape(rows.layout);
        let indices = self.graph.terms.indices(shape)?;
        let (row, column) = (self.graph.terms.item(indices, 0), self.graph.terms.item(indices, 1));
        let element = self.graph.load(tensor, row)?;
        let (bits, terms) = (self.reinterpret(element, integer)?, &mut self.graph.terms);
        let shift = terms.scale(column, 8, 0)?;
        let shift = terms.apply(OpKind::IndexCast, integer, &[shift])?;
        let shifted = terms.binary(OpKind::ShRUI, bits, shift)?;
        let byte = terms.convert(OpKind::TruncI, Type::I8, shifted)?;
        let split = self.graph.generate(shape, byte)?;
        let agreed = self.graph.insert(split, rows)?;
        self.note_write(bytes.allocation, agreed)?;
        self.allocations.edit(bytes.allocation, |all| all.current = agreed);
        self.allocations.edit(id, |own| own.bytes = Some(Bytes { agreed, ..bytes }));
        Ok(())
    }
}
