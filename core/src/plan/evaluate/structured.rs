//! `linalg.generic`, which every named operation has become, and `linalg.softmax`.

use super::state::{Evaluator, Item};
use crate::base::{List, OrInternal, PerDimension, Result, fail};
use crate::ir::{AffineMap, AffineStep, OpKind, Scalar, Type, Value, ops};
use crate::plan::graph::{Nest, dense_strides, product};
use crate::plan::term::{Depends, Operator, TensorId, Term};
use crate::plan::view::{View, is_injective};

/// The loops of an operation, in the order of its step.
struct Loops {
    parallel: PerDimension<i64>,
    serial: PerDimension<i64>,
    /// Their variables, in the order of the source.
    indices: PerDimension<Term>,
    /// Whether each parallel point has an element of each output to itself, and the points leave no element out.
    is_dense: bool,
}

fn operands<'ir>(op: ops::Generic<'ir>) -> impl Iterator<Item = (Value, AffineMap)> + use<'ir> {
    op.inputs().iter().chain(op.outputs()).copied().zip(op.maps())
}

fn outputs<'ir>(op: ops::Generic<'ir>) -> impl Iterator<Item = (Value, AffineMap)> + use<'ir> {
    operands(op).skip(op.inputs().len())
}

impl Evaluator<'_, '_> {
    pub fn generic(&mut self, op: ops::Generic) -> Result {
        let sizes = self.loop_sizes(op)?;
        if sizes.contains(&0) {
            return self.pass(op.outputs().iter().copied(), op.results());
        }
        self.check_bounds(op, &sizes)?;
        let loops = self.order_loops(op, &sizes)?;
        let (body, first_update) = (op.body().or_internal(self.reporter)?, self.graph.updated.count());
        let (mut arguments, is_reduction) = (self.ir.blocks.at(body).arguments.iter(), product(&loops.serial) > 1);
        for ((input, map), argument) in operands(op).take(op.inputs().len()).zip(&mut arguments) {
            let term =
                if self.is_shaped(input) { self.element_at(input, map, &loops.indices)? } else { self.scalar(input)? };
            self.set_scalar(argument, term);
        }

        let start = self.graph.terms.pending.count();
        for (number, ((output, map), argument)) in (0..u32::MAX).zip(outputs(op).zip(arguments)) {
            let mut old = self.view(output)?;
            if !loops.is_dense {
                old.tensor = self.graph.add_version(old.tensor)?;
            }
            let indices = self.affine(map, &loops.indices)?;
            let address = self.graph.address(old.layout, &indices)?;
            let mut term = if loops.is_dense {
                self.graph.load(old.tensor, address)?
            } else {
                let memory = self.graph.memory(old.tensor)?;
                self.graph.terms.term(Operator::Load, self.graph.element(old), &[memory, address])?
            };
            self.graph.terms.pending.push(term)?;
            if loops.is_dense && is_reduction {
                term = self.graph.terms.term(Operator::Accumulator(number), self.graph.element(old), &[])?;
            }
            self.set(argument, Item::Scalar(term));
        }
        let (initial, updated) = (self.graph.terms.finish_list(start)?, self.graph.updated.since(first_update));

        self.loop_indices.clone_from(&loops.indices);
        let next = self.body(body)?;
        let (parallel, serial) =
            (self.graph.terms.ints.intern(&loops.parallel)?, self.graph.terms.ints.intern(&loops.serial)?);
        let nest = Nest { parallel, serial, initial, next, ..Nest::default() };
        if loops.is_dense { self.dense_step(op, &loops, nest) } else { self.scattering_step(op, nest, updated) }
    }

    fn element_at(&mut self, shaped: Value, map: AffineMap, loops: &[Term]) -> Result<Term> {
        let (view, indices) = (self.view(shaped)?, self.affine(map, loops)?);
        self.graph.read(view, &indices)
    }

    /// For each result of a map: the loop that it is, if it is only that.
    fn bare_results(&self, map: AffineMap) -> Result<PerDimension<Option<u32>>> {
        let mut stack = PerDimension::new();
        for &step in self.ir.affine_steps.list(map.steps) {
            if !matches!(step, AffineStep::Input(_) | AffineStep::Constant(_)) {
                stack.truncate(stack.len().saturating_sub(2));
            }
            self.graph.terms.append(&mut stack, if let AffineStep::Input(n) = step { Some(n) } else { None })?;
        }
        Ok(stack)
    }

    fn loop_sizes(&self, op: ops::Generic) -> Result<PerDimension<i64>> {
        let mut sizes = self.graph.terms.collect(op.iterator_types().iter().map(|_| -1))?;
        for (position, (operand, map)) in operands(op).enumerate().filter(|(_, (operand, _))| self.is_shaped(*operand))
        {
            for (bare, size) in self.bare_results(map)?.into_iter().zip(self.shape(operand)?) {
                let Some((number, known)) = bare.and_then(|number| Some((number, sizes.get_mut(number as usize)?)))
                else {
                    continue;
                };
                if *known >= 0 && *known != size {
                    let cause = "the shapes disagree: loop {} has the size {} in operand {}, and {} in an earlier one";
                    return fail!(self.reporter, Invalid, cause, number, size, position, *known);
                }
                *known = size;
            }
        }
        self.check_sizes(&sizes).map(|()| sizes)
    }

    /// Checks the first and the last point of the loops, as MLIR does for static shapes.
    fn check_bounds(&mut self, op: ops::Generic, sizes: &[i64]) -> Result {
        for is_last in [false, true] {
            let corner = self.graph.terms.collect(sizes.iter().map(|size| if is_last { size - 1 } else { 0 }))?;
            let corner = self.mixed(&corner, &[])?;
            for (position, (operand, map)) in operands(op).enumerate().filter(|(_, (_, map))| map.results > 0) {
                for (index, size) in self.affine(map, &corner)?.into_iter().zip(self.shape(operand)?) {
                    if let Some(index) = self.graph.terms.integer(index).filter(|index| !(0..size).contains(index)) {
                        let cause = "the shapes disagree: operand {} is read at {} in a dimension of size {}";
                        return fail!(self.reporter, Invalid, cause, position, index, size);
                    }
                }
            }
        }
        Ok(())
    }

    /// A loop is parallel if its points reach different elements of every output, whatever its iterator type says.
    fn order_loops(&mut self, op: ops::Generic, sizes: &[i64]) -> Result<Loops> {
        let mut indices = self.graph.terms.indices(sizes)?;
        let (mut parallel, mut is_dense): (Option<PerDimension<u32>>, _) = (None, true);
        for (output, map) in outputs(op) {
            let (layout, at) = (self.layout(output)?, self.affine(map, &indices)?);
            let (shape, terms) = (self.graph.shape(layout), &mut self.graph.terms);
            let start = terms.number(0)?;
            let address = terms.linearize(start, &at, &dense_strides(&shape))?;
            let loop_of = |term| {
                if let Operator::Index { number, size } = terms.operator(term) { Some((number, size)) } else { None }
            };
            let addends =
                terms.collect(terms.addends(address).0.map(|(term, stride)| loop_of(term).map(|it| (it, stride))))?;
            let bare = terms.collect(at.iter().filter_map(|&index| loop_of(index)).map(|(number, _)| number))?;
            let is_linear = addends.iter().all(Option::is_some);
            let is_distinct =
                is_linear && is_injective(addends.iter().flatten().map(|&((_, size), stride)| (size, stride)));
            let is_plain = bare.len() == addends.len() && bare.len() == shape.iter().filter(|&&size| size > 1).count();
            let own = if is_distinct && !is_plain {
                terms.collect(addends.iter().flatten().map(|addend| addend.0.0))?
            } else {
                bare
            };
            let common = parallel.get_or_insert_with(|| own.clone());
            is_dense &= is_distinct
                && is_plain
                && common.len() == own.len()
                && common.iter().all(|number| own.contains(number));
            common.retain(|number| own.contains(number));
        }

        let (parallel, terms) = (parallel.unwrap_or_default(), &mut self.graph.terms);
        let mut loops = Loops {
            parallel: PerDimension::new(),
            serial: PerDimension::new(),
            indices: PerDimension::new(),
            is_dense,
        };
        let mut placed = Depends::default();
        for (position, number) in parallel.iter().copied().chain(0..sizes.len() as u32).enumerate() {
            let (&size, index) =
                sizes.get(number as usize).zip(indices.get_mut(number as usize)).or_internal(self.reporter)?;
            if size > 1 && !placed.meets(Depends::on_loop(number)) {
                *index = terms.index((loops.parallel.len() + loops.serial.len()) as u32, size)?;
                terms.append(if position < parallel.len() { &mut loops.parallel } else { &mut loops.serial }, size)?;
                placed = placed.with(Depends::on_loop(number));
            }
        }
        Ok(Loops { indices, ..loops })
    }

    /// Each output is a new tensor, in the order of the parallel loops.
    fn dense_step(&mut self, op: ops::Generic, loops: &Loops, mut nest: Nest) -> Result {
        let terms = &mut self.graph.terms;
        if self.assertions.iter().any(|&check| terms.depends(check).meets(Depends::ACCUMULATORS)) {
            nest.effects = terms.lists.intern(&self.assertions)?;
            self.assertions.clear();
        }
        let all_loops = terms.collect(loops.parallel.iter().chain(&loops.serial).copied())?;
        self.check_assertions(&all_loops)?;
        let first = self.graph.tensors.next();
        if loops.serial.is_empty() {
            for n in 0..nest.next.len {
                self.graph.elementwise(&loops.parallel, self.graph.terms.item(nest.next, n))?;
            }
        } else {
            nest.values = self.graph.totals(nest.initial)?;
            self.graph.add_step(nest, List::default())?;
        }

        let (point_strides, mut results) = (dense_strides(&loops.parallel), op.results().iter());
        for (tensor, (output, map)) in (first.0..u32::MAX).map(TensorId).zip(outputs(op)) {
            let (at, start) = (self.affine(map, &loops.indices)?, self.graph.terms.number(0)?);
            let strides = self.graph.terms.collect(at.iter().map(|&index| match self.graph.terms.operator(index) {
                Operator::Index { number, .. } => point_strides.get(number as usize).copied().unwrap_or(1),
                _ => 1,
            }))?;
            let layout = self.graph.layout(start, &self.shape(output)?, &strides)?;
            let result = if self.is_memref(output) { None } else { results.next() };
            self.overwrite(output, result, View { tensor, layout })?;
        }
        Ok(())
    }

    /// Each turn stores to the element that it has loaded. `nest.initial` holds those loads.
    fn scattering_step(&mut self, op: ops::Generic, nest: Nest, updated: List<TensorId>) -> Result {
        let start = self.graph.terms.pending.count();
        self.graph.terms.pending.extend(&self.assertions)?;
        self.assertions.clear();
        for n in 0..updated.len {
            let (terms, tensor) = (&self.graph.terms, self.graph.updated.at(updated.start + n));
            let store =
                self.graph.store(tensor, terms.operand(terms.item(nest.initial, n), 1), terms.item(nest.next, n))?;
            self.graph.terms.pending.push(store)?;
        }
        let effects = self.graph.terms.finish_list(start)?;
        self.graph
            .add_step(Nest { parallel: nest.parallel, serial: nest.serial, effects, ..Nest::default() }, updated)?;
        let mut results = op.results().iter();
        for (slot, &output) in updated.range().zip(op.outputs()) {
            // Outputs may be parts of one allocation, so only its own part of each tensor counts.
            let view = View { tensor: self.graph.updated.at(slot as u32), layout: self.layout(output)? };
            let result = if self.is_memref(output) { None } else { results.next() };
            self.overwrite(output, result, view)?;
        }
        Ok(())
    }

    /// As MLIR decomposes it: the exponentials of the distances from the greatest element, divided by their sum.
    pub fn softmax(&mut self, op: ops::Softmax) -> Result {
        let (input, axis) = (self.view(op.input())?, op.dimension() as usize);
        let (shape, ty) = (self.graph.shape(input.layout), self.graph.element(input));
        let Some(Scalar::Float(format)) = ty.scalar() else {
            return fail!(self.reporter, Unsupported, "`linalg.softmax` needs floats");
        };
        let (element, greatest) =
            (self.graph.read_each(input)?, self.along(input, axis, OpKind::MaxNumF, format.encode(f64::NEG_INFINITY))?);
        let distance = self.graph.terms.binary(OpKind::SubF, element, greatest)?;
        let power = self.graph.terms.apply(OpKind::Exp, ty, &[distance])?;
        let powers = self.graph.generate(&shape, power)?;
        let (power, sum) = (self.graph.read_each(powers)?, self.along(powers, axis, OpKind::AddF, 0)?);
        let share = self.graph.terms.binary(OpKind::DivF, power, sum)?;
        let shares = self.graph.generate(&shape, share)?;
        self.overwrite(op.output(), op.op.results().iter().next(), shares)
    }

    /// Reduces a view along an axis, and gives the total that belongs to each of its elements.
    fn along(&mut self, view: View, axis: usize, kind: OpKind, first: u64) -> Result<Term> {
        let (shape, ty): (_, Type) = (self.graph.shape(view.layout), self.graph.element(view));
        if shape.contains(&0) {
            return self.graph.terms.undefined(ty);
        }
        let order = self.graph.terms.collect((0..shape.len()).filter(|&dimension| dimension != axis).chain([axis]))?;
        let layout = self.graph.permute(view.layout, &order)?;
        let (element, rows) = (self.graph.read_each(View { layout, ..view })?, layout.shape.len.saturating_sub(1));
        let (sizes, terms) = (self.graph.shape(layout), &mut self.graph.terms);
        let (outer, inner) = sizes.split_at_checked(rows as usize).or_internal(self.reporter)?;
        let (first, carried) = (terms.constant(ty, first)?, terms.term(Operator::Accumulator(0), ty, &[])?);
        let next = terms.binary(kind, carried, element)?;
        let (initial, next) = (terms.lists.intern(&[first])?, terms.lists.intern(&[next])?);
        let nest = Nest {
            parallel: terms.ints.intern(outer)?,
            serial: terms.ints.intern(inner)?,
            initial,
            next,
            ..Nest::default()
        };
        let values = self.graph.totals(initial)?;
        let tensor = self.graph.add_step(Nest { values, ..nest }, List::default())?;
        let totals = self.graph.whole(tensor, &self.graph.terms.sizes(nest.parallel))?;
        let indices = self.graph.terms.indices(&shape)?;
        let row = self
            .graph
            .terms
            .collect(order.iter().take(outer.len()).filter_map(|&dimension| indices.get(dimension).copied()))?;
        self.graph.read(totals, &row)
    }
}
