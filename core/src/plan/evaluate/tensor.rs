//! The `tensor` dialect, and `arith` and `math` on whole tensors. The views that memrefs share with it are here too.

use super::state::{Evaluator, Item};
use crate::base::{List, MAX_RANK, OrInternal, PerDimension, Result, fail};
use crate::ir::ops::{self, AttrSlot, CmpIPredicate, Trait};
use crate::ir::{AttrData, DYNAMIC, Ir, Op, OpId, OpKind, Type, Value};
use crate::plan::graph::{Literal, Source};
use crate::plan::shape::{Layout, Shape};
use crate::plan::term::{Depends, Term};
use crate::plan::view::{Slice, View};

/// The three lists of a slice, a subview or a reinterpreting cast. They are its attributes, and its last operands.
#[derive(Clone, Copy)]
enum Mixed {
    Offsets,
    Sizes,
    Strides,
}

/// The static entries of a list, and the operands for those that are dynamic.
fn mixed_list<'ir>(ir: &'ir Ir, op: &Op, list: Mixed) -> (&'ir [i64], &'ir [Value]) {
    let entries = ir.stored(op, AttrSlot(list as u8)).and_then(AttrData::ints).unwrap_or_default();
    (ir.ints.list(entries), ir.operand_group(op, op.kind.record().operands.len() as u8 - 3 + list as u8))
}

impl Evaluator<'_, '_> {
    /// Evaluates an operation if it gives a constant, or another view of its first operand.
    pub fn tensor_view(&mut self, id: OpId) -> Result<bool> {
        let (ir, op) = (self.ir, self.ir.op(id));
        let (result, source) = (op.first_result, ir.operands(op).first().copied().unwrap_or(Value::NONE));
        match op.kind {
            OpKind::Constant if self.is_shaped(result) => {
                let view = self.constant(Literal::new(ops::Constant::of(ir, op).value(), ir.type_of(result)))?;
                self.define(result, view)?;
            }
            OpKind::TensorCast => self.set_layout(result, source, self.layout(source)?)?,
            OpKind::ExtractSlice => {
                let layout = self.slice(self.layout(source)?, op, ir.type_of(result))?;
                self.set_layout(result, source, layout)?;
            }
            OpKind::TensorCollapseShape => {
                self.collapse(source, result, ops::TensorCollapseShape::of(ir, op).reassociation())?
            }
            OpKind::TensorExpandShape => {
                let expand = ops::TensorExpandShape::of(ir, op);
                let shape = self.sizes(expand.static_output_shape(), expand.output_shape())?;
                self.reshape(source, result, shape)?;
            }
            OpKind::TensorReshape | OpKind::MemRefReshape => {
                let shape = self.shape_in(self.operand(op, 1)?, ir.type_of(result))?;
                self.reshape(source, result, shape)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Evaluates an operation if it computes a tensor.
    pub fn tensor_operation(&mut self, id: OpId) -> Result<bool> {
        let (ir, op) = (self.ir, self.ir.op(id));
        let (result, operands) = (op.first_result, ir.operands(op));
        let view = match op.kind {
            OpKind::TensorEmpty => self.undefined(result, operands)?,
            OpKind::Poison if self.is_shaped(result) => self.undefined(result, &[])?,
            OpKind::AllocTensor => match ops::AllocTensor::of(ir, op) {
                allocation if allocation.copy().is_none() => self.undefined(result, allocation.dynamic_sizes())?,
                allocation => self.view(allocation.copy().or_internal(self.reporter)?)?,
            },
            OpKind::TensorSplat => {
                let splat = ops::TensorSplat::of(ir, op);
                let (shape, value) = (self.result_shape(result, splat.dynamic_sizes())?, self.scalar(splat.input())?);
                self.graph.generate(shape, value)?
            }
            OpKind::Generate => {
                let shape = self.result_shape(result, operands)?;
                let indices = self.graph.terms.indices(shape)?;
                let value = self.body_of(ir.region(op, 0), indices)?;
                self.check_assertions(shape)?;
                self.graph.generate(shape, value)?
            }
            OpKind::TensorFromElements => self.tabulate(result, operands)?,
            OpKind::TensorInsert => return self.store(op).map(|()| true),
            OpKind::InsertSlice => {
                let insert = ops::InsertSlice::of(ir, op);
                self.insert_slice(insert.source(), insert.dest(), op)?
            }
            OpKind::Concat => self.concat(operands, ops::Concat::of(ir, op).dim() as u32)?,
            OpKind::Pad => self.pad(ops::Pad::of(ir, op))?,
            OpKind::TensorBitcast => {
                let source = self.view(self.operand(op, 0)?)?;
                return self.bitcast(result, source).map(|()| true);
            }
            kind if kind.has(Trait::Elementwise) && ir.is_tensor(ir.type_of(result)) => {
                return self.map_elements(op).map(|()| true);
            }
            _ => return Ok(false),
        };
        self.define(result, view).map(|()| true)
    }

    /// A constant of the source. A splat takes no memory.
    pub fn constant(&mut self, literal: Literal) -> Result<View> {
        let (shape, element) = (self.sizes(self.ir.shape(literal.ty), &[])?, self.ir.element(literal.ty));
        let elements = self.graph.setting.elements(literal, self.reporter.at.get())?;
        let count = self.graph.terms.product(shape);
        if element.scalar().is_some() && (elements.is_splat() || count == 1) && count > 0 {
            let value = self.graph.terms.constant_of_bits(element, elements.scalar(0, self.reporter)?)?;
            return self.graph.generate(shape, value);
        }
        self.graph.fresh(element, shape, Source::Constant(literal))
    }

    /// Defines a result as the bits of a view's elements, in its own type.
    pub fn bitcast(&mut self, result: Value, view: View) -> Result {
        let element = self.graph.read_each(view)?;
        let value = self.reinterpret(element, self.element_type(result))?;
        self.generate(result, self.graph.shape(view.layout), value)
    }

    /// The same bits as another scalar type.
    pub fn reinterpret(&mut self, value: Term, ty: Type) -> Result<Term> {
        let old = self.graph.terms.ty(value);

        let kind = if old == Type::INDEX || ty == Type::INDEX { OpKind::IndexCast } else { OpKind::Bitcast };
        self.graph.terms.convert(kind, ty, value)
    }

    pub fn result_shape(&mut self, result: Value, dynamic_sizes: &[Value]) -> Result<Shape> {
        self.sizes(self.ir.shape_of(result), dynamic_sizes)
    }

    pub fn undefined(&mut self, result: Value, dynamic_sizes: &[Value]) -> Result<View> {
        let shape = self.result_shape(result, dynamic_sizes)?;
        self.graph.fresh(self.element_type(result), shape, Source::Undefined)
    }

    /// `tensor.insert`, or a store on the host.
    pub fn store(&mut self, op: &Op) -> Result {
        let ((destination, indices), value) = (self.access(op)?, self.scalar(self.operand(op, 0)?)?);
        let view = self.view(destination)?;
        let address = self.graph.address(view.layout, indices)?;
        let count = self.graph.tensors.at(view.tensor).count;
        // A small tensor is made anew, so that many stores become one kernel.
        const SMALL: i64 = 64;
        let tensor = if count <= SMALL {
            let index = self.graph.terms.index(0, count)?;
            let is_here = self.graph.terms.compare(CmpIPredicate::Eq, index, address)?;
            let old = self.graph.load(view.tensor, index)?;
            let new = self.graph.terms.select(is_here, value, old)?;
            self.graph.row(count, new)?
        } else {
            self.graph.scatter(view.tensor, Default::default(), address, value)?
        };
        self.update(destination, op.results().get(0), tensor)
    }

    pub fn offsets_sizes_and_strides(&mut self, op: &Op) -> Result<(List<Term>, Shape, List<i64>)> {
        let (entries, operands) = mixed_list(self.ir, op, Mixed::Offsets);
        let offsets = self.mixed(entries, operands)?;
        let (entries, operands) = mixed_list(self.ir, op, Mixed::Sizes);
        let sizes = self.sizes(entries, operands)?;
        let (entries, operands) = mixed_list(self.ir, op, Mixed::Strides);
        Ok((offsets, sizes, self.integers(entries, operands)?))
    }

    /// The slice of a layout that an operation names, without the dimensions of size 1 that `ty` leaves out.
    pub fn slice(&mut self, layout: Layout, op: &Op, ty: Type) -> Result<Layout> {
        let ((offsets, sizes, strides), terms) = (self.offsets_sizes_and_strides(op)?, &self.graph.terms);
        let (mut slices, mut kept) = (PerDimension::new(), PerDimension::new());
        for n in 0..offsets.len.min(sizes.len).min(strides.len) {
            terms.append(
                &mut slices,
                Slice { offset: terms.item(offsets, n), size: terms.int(sizes, n), stride: terms.int(strides, n) },
            )?;
        }
        let mut stated = self.ir.shape(ty);
        for (dimension, &size) in mixed_list(self.ir, op, Mixed::Sizes).0.iter().enumerate() {
            if let [first, rest @ ..] = stated
                && (*first == size || size != 1)
            {
                terms.append(&mut kept, dimension as i64)?;
                stated = rest;
            }
        }
        let sliced = self.graph.slice(layout, &slices)?;
        self.graph.permute(sliced, &kept)
    }

    pub fn insert_slice(&mut self, source: Value, destination: Value, op: &Op) -> Result<View> {
        let (from, whole) = (self.view(source)?, self.view(destination)?);
        let whole = self.graph.own_tensor(whole)?;
        let layout = self.slice(whole.layout, op, self.ir.type_of(source))?;
        self.require_same_shape(self.graph.shape(from.layout), self.graph.shape(layout))?;
        Ok(View { tensor: self.graph.insert(from, View { layout, ..whole })?, ..whole })
    }

    pub fn collapse(&mut self, source: Value, result: Value, groups: &[i64]) -> Result {
        let (mut old, terms, mut sizes) = (self.shape(source)?, &mut self.graph.terms, PerDimension::new());
        for &length in groups {
            terms.append(&mut sizes, terms.product(old.slice(0, length as u32)))?;
            old = old.slice(length as u32, u32::MAX);
        }
        let shape = terms.ints.intern(&sizes)?;
        self.reshape(source, result, shape)
    }

    pub fn reshape(&mut self, source: Value, result: Value, shape: Shape) -> Result {
        match (self.graph.reshape(self.layout(source)?, shape)?, self.item(source)) {
            (Some(layout), _) => self.set_layout(result, source, layout),
            (None, Item::Tensor(view)) => {
                let tensor = self.graph.dense(view)?;
                let view = self.graph.whole(tensor, shape)?;
                self.define(result, view)
            }
            (None, _) => fail!(self.reporter, Invalid, "the dimensions that this joins are not contiguous"),
        }
    }

    /// The shape that a tensor of sizes holds. Its values are not needed where the type states them.
    fn shape_in(&mut self, sizes: Value, ty: Type) -> Result<Shape> {
        let (sizes, mut shape) = (self.view(sizes)?, PerDimension::new());
        for (dimension, &(mut size)) in self.ir.shape(ty).iter().enumerate() {
            if size == DYNAMIC {
                let index = self.graph.terms.number(dimension as i64)?;
                let term = self.graph.read_at(sizes, &[index])?;
                size = self.integer(term, "this shape")?;
            }
            self.graph.terms.append(&mut shape, size)?;
        }
        self.checked_shape(&shape)
    }

    fn tabulate(&mut self, result: Value, elements: &[Value]) -> Result<View> {
        let (shape, count) = (self.result_shape(result, &[])?, elements.len() as i64);
        let (index, mut value) =
            (self.graph.terms.index(0, count)?, self.graph.terms.undefined(self.element_type(result))?);
        for (position, &element) in elements.iter().enumerate().rev() {
            let (is_reached, element) = (self.graph.terms.below(index, position as i64 + 1)?, self.scalar(element)?);
            value = self.graph.terms.select(is_reached, element, value)?;
            // Each element may come from another tensor. Fusion joins these steps again, as far as bindings allow.
            if self.graph.terms.depends(element).meets(Depends::MEMORY) {
                let so_far = self.graph.row(count, value)?;
                value = self.graph.load(so_far, index)?;
            }
        }
        let tensor = self.graph.row(count, value)?;
        self.graph.whole(tensor, shape)
    }

    fn map_elements(&mut self, op: &Op) -> Result {
        let (mut first, start) = (None, self.graph.terms.start_list());
        for &operand in self.ir.operands(op) {
            let element = if let Item::Tensor(view) = self.item(operand) {
                let shape = self.graph.shape(view.layout);
                self.require_same_shape(*first.get_or_insert(shape), shape)?;
                self.graph.read_each(view)?
            } else {
                self.scalar(operand)?
            };
            self.graph.terms.push(element)?;
        }
        let (shape, operands) = (first.or_internal(self.reporter)?, self.graph.terms.finish_list(start)?);
        let values = self.apply(op, operands)?;
        (0..values.len).try_for_each(|n| self.generate(op.results().nth(n), shape, self.graph.terms.item(values, n)))
    }

    /// The element of `inner` at these indices less `corner`, where it has one, and else `around`. An empty `corner` is
    /// the origin.
    pub fn embed(&mut self, inner: View, corner: &[i64], indices: List<Term>, around: Term) -> Result<Term> {
        let (shape, terms) = (self.graph.shape(inner.layout), &mut self.graph.terms);
        let (start, mut is_inside) = (terms.start_list(), terms.boolean(true)?);
        for n in 0..indices.len.min(shape.len) {
            let index =
                terms.scale(terms.item(indices, n), 1, corner.get(n as usize).map_or(0, |at| at.wrapping_neg()))?;
            let is_below = terms.below(index, terms.int(shape, n))?;
            is_inside = terms.binary(OpKind::AndI, is_inside, is_below)?;
            terms.push(index)?;
        }
        let shifted = terms.finish_list(start)?;
        let element = self.graph.read(inner, shifted)?;
        self.graph.terms.select(is_inside, element, around)
    }

    fn pad(&mut self, pad: ops::Pad) -> Result<View> {
        let (source, low) = (self.view(pad.source())?, self.integers(pad.static_low(), pad.low())?);
        let (high, terms) = (self.integers(pad.static_high(), pad.high())?, &self.graph.terms);
        let (mut sizes, corner) = (terms.sizes(self.graph.shape(source.layout)), terms.sizes(low));
        for (n, size) in sizes.iter_mut().enumerate() {
            *size = size.saturating_add(terms.int(low, n as u32)).saturating_add(terms.int(high, n as u32));
        }
        let shape = self.checked_shape(&sizes)?;
        let indices = self.graph.terms.indices(shape)?;
        let padding = self.body_of(pad.body(), indices)?;
        self.check_assertions(shape)?;
        let value = self.embed(source, &corner, indices, padding)?;
        self.graph.generate(shape, value)
    }

    /// A few parts are chosen between for each element, which fuses. Many are each copied to their place.
    fn concat(&mut self, parts: &[Value], axis: u32) -> Result<View> {
        const MOST_CHOICES: usize = 4;
        let first = *parts.first().or_internal(self.reporter)?;
        let (wanted, terms, mut total) = (self.shape(first)?, &self.graph.terms, 0i64);
        for &part in parts {
            let own = self.shape(part)?;
            for n in (0..wanted.len.min(own.len)).filter(|&n| n != axis) {
                self.require_same_size(n, terms.int(wanted, n), terms.int(own, n))?;
            }
            total = total.saturating_add(terms.int(own, axis));
        }
        let mut sizes = terms.sizes(wanted);
        *sizes.get_mut(axis as usize).or_internal(self.reporter)? = total;
        let shape = self.graph.terms.ints.intern(&sizes)?;
        let mut whole = self.graph.fresh(self.element_type(first), shape, Source::Undefined)?;
        let (indices, strides) = (self.graph.terms.indices(shape)?, self.graph.layouts.at(whole.layout).strides);
        let (mut corner, mut value) = ([0; MAX_RANK], None);
        for &part in parts {
            let part = self.view(part)?;
            let (own, start) = (self.graph.shape(part.layout), *corner.get(axis as usize).or_internal(self.reporter)?);
            if parts.len() > MOST_CHOICES {
                let offset = self.graph.terms.number(self.graph.terms.int(strides, axis).wrapping_mul(start))?;
                let layout = self.graph.layout(offset, own, strides)?;
                whole.tensor = self.graph.insert(part, View { layout, ..whole })?;
            } else if !self.graph.terms.is_empty(own) {
                value = Some(match value {
                    Some(earlier) => self.embed(part, &corner, indices, earlier)?,
                    None => self.graph.read(part, indices)?,
                });
            }
            *corner.get_mut(axis as usize).or_internal(self.reporter)? += self.graph.terms.int(own, axis);
        }
        value.map_or(Ok(whole), |value| self.graph.generate(shape, value))
    }
}
