//! The `tensor` dialect, and `arith` and `math` on whole tensors. The views that memrefs share with it are here too.

use super::state::{Evaluator, Item};
use crate::base::{OrInternal, PerDimension, Result, fail};
use crate::ir::ops::{self, CmpIPredicate, Trait};
use crate::ir::{DYNAMIC, Op, OpId, OpKind, Type, Value};
use crate::plan::graph::{Literal, Source, product};
use crate::plan::term::{Depends, Term};
use crate::plan::view::{Layout, Slice, View};

/// The offsets, sizes and strides of an operation, each as a static list and the operands for its dynamic entries.
pub(super) type Triple<'ir> = [(&'ir [i64], &'ir [Value]); 3];

macro_rules! triple {
    ($op:expr) => {
        [
            ($op.static_offsets(), $op.offsets()),
            ($op.static_sizes(), $op.sizes()),
            ($op.static_strides(), $op.strides()),
        ]
    };
}
pub(super) use triple;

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
                let layout =
                    self.slice(self.layout(source)?, triple!(ops::ExtractSlice::of(ir, op)), ir.type_of(result))?;
                self.set_layout(result, source, layout)?;
            }
            OpKind::TensorCollapseShape => {
                self.collapse(source, result, ops::TensorCollapseShape::of(ir, op).reassociation())?
            }
            OpKind::TensorExpandShape => {
                let expand = ops::TensorExpandShape::of(ir, op);
                let shape = self.sizes(expand.static_output_shape(), expand.output_shape())?;
                self.reshape(source, result, &shape)?;
            }
            OpKind::TensorReshape | OpKind::MemRefReshape => {
                let shape = self.shape_in(self.operand(op, 1)?, ir.type_of(result))?;
                self.reshape(source, result, &shape)?;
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
                self.graph.generate(&shape, value)?
            }
            OpKind::Generate => {
                let shape = self.result_shape(result, operands)?;
                let indices = self.graph.terms.indices(&shape)?;
                let value = self.body_of(ir.region(op, 0), &indices)?;
                self.check_assertions(&shape)?;
                self.graph.generate(&shape, value)?
            }
            OpKind::TensorFromElements => self.tabulate(result, operands)?,
            OpKind::TensorInsert => return self.store(op).map(|()| true),
            OpKind::InsertSlice => {
                let insert = ops::InsertSlice::of(ir, op);
                self.insert_slice(insert.source(), insert.dest(), triple!(insert))?
            }
            OpKind::Concat => self.concat(operands, ops::Concat::of(ir, op).dim() as usize)?,
            OpKind::Pad => self.pad(ops::Pad::of(ir, op))?,
            OpKind::TensorBitcast => {
                let source = self.view(self.operand(op, 0)?)?;
                let element = self.graph.read_each(source)?;
                let value = self.reinterpret(element, self.element_type(result))?;
                self.graph.generate(&self.graph.shape(source.layout), value)?
            }
            kind if kind.has(Trait::Elementwise) && self.is_tensor_type(ir.type_of(result)) => {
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
        if element.scalar().is_some() && (elements.is_splat() || product(&shape) == 1) && product(&shape) > 0 {
            let value = self.graph.terms.constant_of_bits(element, elements.scalar(0, self.reporter)?)?;
            return self.graph.generate(&shape, value);
        }
        self.graph.fresh(element, &shape, Source::Constant(literal))
    }

    /// The same bits as another scalar type.
    pub fn reinterpret(&mut self, value: Term, ty: Type) -> Result<Term> {
        let old = self.graph.terms.ty(value);
        if old == ty {
            return Ok(value);
        }
        let kind = if old == Type::INDEX || ty == Type::INDEX { OpKind::IndexCast } else { OpKind::Bitcast };
        self.graph.terms.apply(kind, ty, &[value])
    }

    pub fn result_shape(&mut self, result: Value, dynamic_sizes: &[Value]) -> Result<PerDimension<i64>> {
        self.sizes(self.ir.shape(self.ir.type_of(result)), dynamic_sizes)
    }

    pub fn undefined(&mut self, result: Value, dynamic_sizes: &[Value]) -> Result<View> {
        let shape = self.result_shape(result, dynamic_sizes)?;
        self.graph.fresh(self.element_type(result), &shape, Source::Undefined)
    }

    /// `tensor.insert`, or a store on the host.
    pub fn store(&mut self, op: &Op) -> Result {
        let ((destination, indices), value) = (self.access(op)?, self.scalar(self.operand(op, 0)?)?);
        let view = self.view(destination)?;
        let address = self.graph.address(view.layout, &indices)?;
        let count = self.graph.tensors.at(view.tensor).count;
        // A small tensor is made anew, so that many stores become one kernel.
        const SMALL: i64 = 64;
        let tensor = if count <= SMALL {
            let index = self.graph.terms.index(0, count)?;
            let is_here =
                self.graph.terms.apply_with(OpKind::CmpI, CmpIPredicate::Eq as u8, Type::I1, &[index, address])?;
            let old = self.graph.load(view.tensor, index)?;
            let new = self.graph.terms.select(is_here, value, old)?;
            self.graph.elementwise(&[count], new)?
        } else {
            self.graph.scatter(view.tensor, Default::default(), address, value)?
        };
        self.update(destination, op.results().iter().next(), tensor)
    }

    /// A slice of a layout, without the dimensions of size 1 that `ty` leaves out.
    pub fn slice(&mut self, layout: Layout, [offsets, sizes, strides]: Triple, ty: Type) -> Result<Layout> {
        let static_sizes = sizes.0;
        let (offsets, sizes) = (self.mixed(offsets.0, offsets.1)?, self.sizes(sizes.0, sizes.1)?);
        let parts = offsets.into_iter().zip(sizes).zip(self.integers(strides.0, strides.1)?);
        let slices = self.graph.terms.collect(parts.map(|((offset, size), stride)| Slice { offset, size, stride }))?;
        let sliced = self.graph.slice(layout, &slices)?;
        let mut stated = self.ir.shape(ty).iter().peekable();
        let is_kept = |&(_, size): &(usize, &i64)| stated.next_if(|&stated| stated == size || *size != 1).is_some();
        let kept = self
            .graph
            .terms
            .collect(static_sizes.iter().enumerate().filter(is_kept).map(|(dimension, _)| dimension))?;
        self.graph.permute(sliced, &kept)
    }

    pub fn insert_slice(&mut self, source: Value, destination: Value, triple: Triple) -> Result<View> {
        let (from, whole) = (self.view(source)?, self.view(destination)?);
        let whole = self.own_tensor(whole)?;
        let layout = self.slice(whole.layout, triple, self.ir.type_of(source))?;
        self.require_same_shape(from.layout, layout)?;
        Ok(View { tensor: self.graph.insert(from, View { layout, ..whole })?, ..whole })
    }

    /// The same elements as a whole tensor, so that an update need not carry along what lies around them.
    pub fn own_tensor(&mut self, view: View) -> Result<View> {
        let tensor = self.graph.dense(view)?;
        self.graph.whole(tensor, &self.graph.shape(view.layout))
    }

    pub fn collapse(&mut self, source: Value, result: Value, groups: &[i64]) -> Result {
        let old = self.shape(source)?;
        let mut sizes = old.iter();
        let group =
            |&length: &i64| sizes.by_ref().take(length as usize).fold(1i64, |all, &size| size.saturating_mul(all));
        let shape = self.graph.terms.collect(groups.iter().map(group))?;
        self.reshape(source, result, &shape)
    }

    pub fn reshape(&mut self, source: Value, result: Value, shape: &PerDimension<i64>) -> Result {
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
    fn shape_in(&mut self, sizes: Value, ty: Type) -> Result<PerDimension<i64>> {
        let (sizes, mut shape) = (self.view(sizes)?, self.graph.terms.collect(self.ir.shape(ty).iter().copied())?);
        for (dimension, size) in (0..i64::MAX).zip(&mut shape).filter(|(_, size)| **size == DYNAMIC) {
            let index = self.graph.terms.number(dimension)?;
            let term = self.graph.read(sizes, &[index])?;
            *size = self.integer(term, "this shape")?;
        }
        self.check_sizes(&shape).map(|()| shape)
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
                let so_far = self.graph.elementwise(&[count], value)?;
                value = self.graph.load(so_far, index)?;
            }
        }
        let tensor = self.graph.elementwise(&[count], value)?;
        self.graph.whole(tensor, &shape)
    }

    fn map_elements(&mut self, op: &Op) -> Result {
        let mut first: Option<Layout> = None;
        let operands = self.operand_list(self.ir.operands(op), &mut |this, operand| match this.item(operand) {
            Item::Tensor(view) => {
                this.require_same_shape(*first.get_or_insert(view.layout), view.layout)?;
                this.graph.read_each(view)
            }
            _ => this.scalar(operand),
        })?;
        let shape = self.graph.shape(first.or_internal(self.reporter)?);
        self.apply(op, operands, &mut |this, result, value| {
            let view = this.graph.generate(&shape, value)?;
            this.define(result, view)
        })
    }

    /// The element of `inner` at these indices less `corner`, where it has one, and else `around`.
    pub fn embed(&mut self, inner: View, corner: &[i64], indices: &[Term], around: Term) -> Result<Term> {
        let (mut shifted, mut is_inside) =
            (self.graph.terms.collect(indices.iter().copied())?, self.graph.terms.boolean(true)?);
        for ((index, &start), size) in shifted.iter_mut().zip(corner).zip(self.graph.shape(inner.layout)) {
            *index = self.graph.terms.scale(*index, 1, start.wrapping_neg())?;
            let is_below = self.graph.terms.below(*index, size)?;
            is_inside = self.graph.terms.binary(OpKind::AndI, is_inside, is_below)?;
        }
        let element = self.graph.read(inner, &shifted)?;
        self.graph.terms.select(is_inside, element, around)
    }

    fn pad(&mut self, pad: ops::Pad) -> Result<View> {
        let (source, low) = (self.view(pad.source())?, self.integers(pad.static_low(), pad.low())?);
        let mut shape = self.graph.shape(source.layout);
        for ((size, &low), high) in shape.iter_mut().zip(&low).zip(self.integers(pad.static_high(), pad.high())?) {
            *size = size.saturating_add(low).saturating_add(high);
        }
        self.check_sizes(&shape)?;
        let indices = self.graph.terms.indices(&shape)?;
        let padding = self.body_of(pad.body(), &indices)?;
        self.check_assertions(&shape)?;
        let value = self.embed(source, &low, &indices, padding)?;
        self.graph.generate(&shape, value)
    }

    /// A few parts are chosen between for each element, which fuses. Many are each copied to their place.
    fn concat(&mut self, parts: &[Value], axis: usize) -> Result<View> {
        const MOST_CHOICES: usize = 4;
        let first = *parts.first().or_internal(self.reporter)?;
        let (mut shape, element, mut total) = (self.shape(first)?, self.element_type(first), 0i64);
        for &part in parts {
            for (dimension, (&wanted, size)) in shape.iter().zip(self.shape(part)?).enumerate() {
                if dimension == axis {
                    total = total.saturating_add(size)
                } else {
                    self.require_same_size(dimension, wanted, size)?
                }
            }
        }
        *shape.get_mut(axis).or_internal(self.reporter)? = total;
        let mut whole = self.graph.fresh(element, &shape, Source::Undefined)?;
        let (indices, mut value) = (self.graph.terms.indices(&shape)?, None);
        let mut corner = self.graph.terms.collect(shape.iter().map(|_| 0i64))?;
        for &part in parts {
            let part = self.view(part)?;
            let sizes = self.graph.shape(part.layout);
            if parts.len() > MOST_CHOICES {
                let strides = self.graph.strides(whole.layout);
                let start = corner
                    .iter()
                    .zip(&strides)
                    .fold(0i64, |all, (at, stride)| all.wrapping_add(at.wrapping_mul(*stride)));
                let layout =
                    Layout { offset: self.graph.terms.number(start)?, shape: part.layout.shape, ..whole.layout };
                whole.tensor = self.graph.insert(part, View { layout, ..whole })?;
            } else if !sizes.contains(&0) {
                value = Some(match value {
                    Some(earlier) => self.embed(part, &corner, &indices, earlier)?,
                    None => self.graph.read(part, &indices)?,
                });
            }
            let (start, size) = corner.get_mut(axis).zip(sizes.get(axis)).or_internal(self.reporter)?;
            *start += size;
        }
        value.map_or(Ok(whole), |value| self.graph.generate(&shape, value))
    }
}
