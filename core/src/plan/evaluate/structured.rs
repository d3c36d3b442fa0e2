//! `linalg.generic`, which every named operation has become, and `linalg.softmax`.

use super::state::Evaluator;
use crate::base::{List, OrInternal, PerDimension, Result, fail};
use crate::ir::{AffineMap, AffineStep, OpKind, Scalar, Value, ops};
use crate::plan::nest::Nest;
use crate::plan::shape::Shape;
use crate::plan::term::{Depends, Operator, TensorId, Term, Terms};
use crate::plan::view::{View, is_injective};

/// The loops of an operation, in the order of its step.
struct Loops {
    parallel: Shape,
    serial: Shape,
    /// Their variables, in the order of the source.
    indices: List<Term>,
    /// Whether each parallel point has an element of each output to itself, and the points leave no element out.
    is_dense: bool,
}

/// The operands of a `linalg.generic` from some position on, each with its map.
struct Operands<'ir> {
    op: ops::Generic<'ir>,
    next: u32,
}

impl<'ir> Operands<'ir> {
    fn all(op: ops::Generic<'ir>) -> Self {
        Self { op, next: 0 }
    }

    fn outputs(op: ops::Generic<'ir>) -> Self {
        Self { op, next: op.inputs().len() as u32 }
    }
}

struct Operand {
    position: u32,
    value: Value,
    map: AffineMap,
}

impl Iterator for Operands<'_> {
    type Item = Operand;

    fn next(&mut self) -> Option<Operand> {
        let (ir, position) = (self.op.ir, self.next);
        let value = *ir.operands(self.op.op).get(position as usize)?;
        let map = ir.attr(*self.op.indexing_maps().get(position as usize)?).map()?;
        self.next += 1;
        Some(Operand { position, value, map })
    }
}

/// Finds the loops whose points reach different elements at these indices of a shape. Says whether the indices are
/// only those loops, which then reach every element.
fn find_parallel_loops(
    terms: &mut Terms,
    indices: List<Term>,
    shape: Shape,
    loops: &mut PerDimension<i64>,
) -> Result<bool> {
    let address = terms.position(indices, shape)?;
    let (mut sizes, mut strides, mut is_linear) = (PerDimension::new(), PerDimension::new(), true);
    for (addend, stride) in terms.addends(address) {
        let (number, size) = terms.loop_of(addend).unwrap_or_default();
        is_linear &= terms.loop_of(addend).is_some();
        terms.append(loops, number.into())?;
        terms.append(&mut sizes, size)?;
        terms.append(&mut strides, stride)?;
    }
    let bare = || terms.lists.list(indices).iter().filter_map(|&index| terms.loop_of(index));
    let is_distinct = is_linear && is_injective(&sizes, &strides);
    let is_plain =
        bare().count() == loops.len() && loops.len() == terms.ints.list(shape).iter().filter(|&&size| size > 1).count();
    if !is_distinct || is_plain {
        loops.clear();
        bare().try_for_each(|(number, _)| terms.append(loops, number.into()))?;
    }
    Ok(is_distinct && is_plain)
}

impl Evaluator<'_, '_> {
    pub fn generic(&mut self, op: ops::Generic) -> Result {
        let sizes = self.loop_sizes(op)?;
        if self.graph.terms.is_empty(sizes) {
            return self.pass(op.outputs(), op.results());
        }
        self.check_bounds(op, sizes)?;
        let loops = self.order_loops(op, sizes)?;
        let (body, first_update) = (op.body().or_internal(self.reporter)?, self.graph.updated.count());
        let (arguments, inputs) = (self.ir.blocks.at(body).arguments, op.inputs().len() as u32);
        let (start, is_reduction) = (self.graph.terms.start_list(), self.graph.terms.product(loops.serial) > 1);
        for Operand { position, value, map } in Operands::all(op) {
            let term = match position.checked_sub(inputs) {
                None if self.is_shaped(value) => {
                    let (view, indices) = (self.view(value)?, self.affine(map, loops.indices)?);
                    self.graph.read(view, indices)?
                }
                None => self.scalar(value)?,
                Some(number) => {
                    let (old, terms) = (self.old_element(value, map, &loops)?, &mut self.graph.terms);
                    terms.push(old)?;
                    if loops.is_dense && is_reduction {
                        terms.term(Operator::Accumulator(number), terms.ty(old), &[])?
                    } else {
                        old
                    }
                }
            };
            self.set_scalar(arguments.nth(position), term);
        }
        let (initial, updated) = (self.graph.terms.finish_list(start)?, self.graph.updated.since(first_update));

        self.loop_indices = loops.indices;
        let next = self.body(body)?;
        let mut nest = Nest { parallel: loops.parallel, serial: loops.serial, ..Nest::default() };
        if loops.is_dense {
            (nest.initial, nest.next) = (initial, next);
            self.dense_step(op, loops.indices, &mut nest)
        } else {
            nest.effects = self.stores(updated, initial, next)?;
            self.scattering_step(op, &nest, updated)
        }
    }

    /// What an output holds at each point. Unless the loops are dense, they update it, and read their own writes.
    fn old_element(&mut self, output: Value, map: AffineMap, loops: &Loops) -> Result<Term> {
        let mut old = self.view(output)?;
        if !loops.is_dense {
            old.tensor = self.graph.add_version(old.tensor)?;
        }
        let indices = self.affine(map, loops.indices)?;
        let address = self.graph.address(old.layout, indices)?;
        if loops.is_dense {
            return self.graph.load(old.tensor, address);
        }
        let memory = self.graph.memory(old.tensor)?;
        self.graph.terms.term(Operator::Load, self.graph.element(old), &[memory, address])
    }

    fn loop_sizes(&mut self, op: ops::Generic) -> Result<Shape> {
        const NONE: i64 = -1;
        let (terms, mut sizes) = (&self.graph.terms, PerDimension::new());
        op.iterator_types().iter().try_for_each(|_| terms.append(&mut sizes, NONE))?;
        for Operand { position, value, map } in Operands::all(op).filter(|operand| self.is_shaped(operand.value)) {
            // For each result of the map: the loop that it is, if it is only that.
            let mut bare = PerDimension::new();
            for &step in self.ir.affine_steps.list(map.steps) {
                if !matches!(step, AffineStep::Input(_) | AffineStep::Constant(_)) {
                    bare.truncate(bare.len().saturating_sub(2));
                }
                terms.append(&mut bare, if let AffineStep::Input(n) = step { n.into() } else { NONE })?;
            }
            for (&number, &size) in bare.iter().zip(self.graph.sizes(self.layout(value)?)) {
                let Some(known) = sizes.get_mut(number as usize) else { continue };
                if *known >= 0 && *known != size {
                    let cause = "the shapes disagree: loop {} has the size {} in operand {}, and {} in an earlier one";
                    return fail!(self.reporter, Invalid, cause, number, size, position, *known);
                }
                *known = size;
            }
        }
        self.checked_shape(&sizes)
    }

    /// Checks the first and the last point of the loops, as MLIR does for static shapes.
    fn check_bounds(&mut self, op: ops::Generic, sizes: Shape) -> Result {
        for &is_last in &[false, true] {
            let (start, terms) = (self.graph.terms.start_list(), &mut self.graph.terms);
            for n in 0..sizes.len {
                let index = terms.number(if is_last { terms.int(sizes, n) - 1 } else { 0 })?;
                terms.push(index)?;
            }
            let corner = terms.finish_list(start)?;
            for Operand { position, value, map } in Operands::all(op).filter(|operand| operand.map.results > 0) {
                let (indices, shape, terms) = (self.affine(map, corner)?, self.shape(value)?, &self.graph.terms);
                for n in 0..indices.len.min(shape.len) {
                    let size = terms.int(shape, n);
                    if let Some(index) =
                        terms.integer(terms.item(indices, n)).filter(|index| !(0..size).contains(index))
                    {
                        let cause = "the shapes disagree: operand {} is read at {} in a dimension of size {}";
                        return fail!(self.reporter, Invalid, cause, position, index, size);
                    }
                }
            }
        }
        Ok(())
    }

    /// A loop is parallel if its points reach different elements of every output, whatever its iterator type says.
    fn order_loops(&mut self, op: ops::Generic, sizes: Shape) -> Result<Loops> {
        let mut indices = self.graph.terms.indices(sizes)?;
        // The loops of the first output, and which of them all outputs have.
        let (mut order, mut common, mut is_dense) = (PerDimension::new(), Depends::LOOPS, true);
        for (n, Operand { value, map, .. }) in Operands::outputs(op).enumerate() {
            let (shape, at, mut later) = (self.shape(value)?, self.affine(map, indices)?, PerDimension::new());
            let own = if n == 0 { &mut order } else { &mut later };
            is_dense &= find_parallel_loops(&mut self.graph.terms, at, shape, own)?;
            let own = own.iter().fold(Depends::default(), |all, &number| all.with(Depends::on_loop(number as u32)));
            is_dense &= n == 0 || own == common;
            common = common.among(own);
        }

        let (terms, mut placed) = (&mut self.graph.terms, Depends::default());
        let (mut loops, mut parallel) = (PerDimension::new(), 0);
        for position in 0..order.len() + sizes.len as usize {
            let number = order.get(position).map_or_else(|| position - order.len(), |&number| number as usize) as u32;
            let (size, own) = (terms.int(sizes, number), Depends::on_loop(number));
            let is_parallel = position < order.len();
            if size > 1 && !placed.meets(own) && (common.meets(own) || !is_parallel) {
                let index = terms.index(loops.len() as u32, size)?;
                indices = terms.with_item(indices, number, index)?;
                terms.append(&mut loops, size)?;
                (placed, parallel) = (placed.with(own), parallel + usize::from(is_parallel));
            }
        }
        let (parallel, serial) = loops.split_at_checked(parallel).or_internal(self.reporter)?;
        Ok(Loops { parallel: terms.ints.intern(parallel)?, serial: terms.ints.intern(serial)?, indices, is_dense })
    }

    /// Each output is a new tensor, in the order of the parallel loops.
    fn dense_step(&mut self, op: ops::Generic, indices: List<Term>, nest: &mut Nest) -> Result {
        let terms = &mut self.graph.terms;
        if self.assertions.iter().any(|&check| terms.depends(check).meets(Depends::ACCUMULATORS)) {
            nest.effects = terms.lists.intern(&self.assertions)?;
            self.assertions.clear();
        }
        let all_loops = terms.join_shapes(nest.parallel, nest.serial)?;
        self.check_assertions(all_loops)?;
        let mut tensor = self.graph.tensors.next();
        if nest.serial.len == 0 {
            for n in 0..nest.next.len {
                self.graph.elementwise(nest.parallel, self.graph.terms.item(nest.next, n))?;
            }
        } else {
            nest.values = self.graph.totals(nest.initial)?;
            self.graph.add_step(nest, List::default())?;
        }

        let (point_strides, mut results) = (self.graph.terms.dense_strides(nest.parallel)?, op.results().iter());
        for Operand { value: output, map, .. } in Operands::outputs(op) {
            let (at, start, terms) = (self.affine(map, indices)?, self.graph.terms.number(0)?, &mut self.graph.terms);
            let mut strides = PerDimension::new();
            for &index in terms.lists.list(at) {
                let stride =
                    terms.loop_of(index).and_then(|(number, _)| terms.ints.list(point_strides).get(number as usize));
                terms.append(&mut strides, stride.copied().unwrap_or(1))?;
            }
            let strides = terms.ints.intern(&strides)?;
            let layout = self.graph.layout(start, self.shape(output)?, strides)?;
            let result = if self.is_memref(output) { None } else { results.next() };
            self.overwrite(output, result, View { tensor, layout })?;
            tensor.0 += 1;
        }
        Ok(())
    }

    /// The pending assertions, and a store of each next value to the element that was loaded for it.
    fn stores(&mut self, updated: List<TensorId>, loads: List<Term>, next: List<Term>) -> Result<List<Term>> {
        let start = self.graph.terms.pending.extend(&self.assertions)?.start;
        self.assertions.clear();
        for n in 0..updated.len {
            let (terms, tensor) = (&self.graph.terms, self.graph.updated.at(updated.start + n));
            let store = self.graph.store(tensor, terms.operand(terms.item(loads, n), 1), terms.item(next, n))?;
            self.graph.terms.push(store)?;
        }
        self.graph.terms.finish_list(start)
    }

    /// Each output is updated where the loops reach it.
    fn scattering_step(&mut self, op: ops::Generic, nest: &Nest, updated: List<TensorId>) -> Result {
        self.graph.add_step(nest, updated)?;
        let mut results = op.results().iter();
        for (n, &output) in op.outputs().iter().enumerate() {
            // Outputs may be parts of one allocation, so only its own part of each tensor counts.
            let view = View { tensor: self.graph.updated.at(updated.start + n as u32), layout: self.layout(output)? };
            let result = if self.is_memref(output) { None } else { results.next() };
            self.overwrite(output, result, view)?;
        }
        Ok(())
    }

    /// As MLIR decomposes it: the exponentials of the distances from the greatest element, divided by their sum.
    pub fn softmax(&mut self, op: ops::Softmax) -> Result {
        let (input, axis) = (self.view(op.input())?, op.dimension() as u32);
        let (shape, ty) = (self.graph.shape(input.layout), self.graph.element(input));
        let Some(Scalar::Float(format)) = ty.scalar() else {
            return fail!(self.reporter, Unsupported, "`linalg.softmax` needs floats");
        };
        let (element, greatest) =
            (self.graph.read_each(input)?, self.along(input, axis, OpKind::MaxNumF, format.encode(f64::NEG_INFINITY))?);
        let distance = self.graph.terms.binary(OpKind::SubF, element, greatest)?;
        let power = self.graph.terms.apply(OpKind::Exp, ty, &[distance])?;
        let powers = self.graph.generate(shape, power)?;
        let (power, sum) = (self.graph.read_each(powers)?, self.along(powers, axis, OpKind::AddF, 0)?);
        let share = self.graph.terms.binary(OpKind::DivF, power, sum)?;
        self.fill(op.output(), op.op, shape, share)
    }

    /// Reduces a view along an axis, and gives the total that belongs to each of its elements.
    fn along(&mut self, view: View, axis: u32, kind: OpKind, first: u64) -> Result<Term> {
        let (shape, ty) = (self.graph.shape(view.layout), self.graph.element(view));
        if self.graph.terms.is_empty(shape) {
            return self.graph.terms.undefined(ty);
        }
        let (mut order, rows) = (PerDimension::new(), shape.len.saturating_sub(1));
        for n in 0..shape.len {
            self.graph.terms.append(&mut order, if n == rows { axis } else { n + u32::from(n >= axis) }.into())?;
        }
        let layout = self.graph.permute(view.layout, &order)?;
        let element = self.graph.read_each(View { layout, ..view })?;
        let (sizes, terms) = (self.graph.shape(layout), &mut self.graph.terms);
        let outer = terms.join_shapes(sizes.slice(0, rows), Shape::default())?;
        let inner = terms.shape_of(terms.innermost(sizes))?;
        let (first, carried) = (terms.constant(ty, first)?, terms.term(Operator::Accumulator(0), ty, &[])?);
        let next = terms.binary(kind, carried, element)?;
        let tensor = self.graph.reduce(outer, inner, first, next)?;
        let (totals, indices) = (self.graph.whole(tensor, outer)?, self.graph.terms.indices(shape)?);
        let row = self.graph.terms.join_points(indices.slice(0, axis), indices.slice(axis + 1, u32::MAX))?;
        self.graph.read(totals, row)
    }
}
