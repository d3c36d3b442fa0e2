//! Counted loops: their bounds, and how a nest of them that a kernel can run becomes one step.

use super::excerpt::{is_counted_loop, is_parallel_loop};
use super::known::Effort;
use super::state::Evaluator;
use crate::base::{List, OrInternal, PerDimension, Result, fail};
use crate::ir::ops;
use crate::ir::{Op, OpId, OpKind, Scalar, Type, Value, Values};
use crate::plan::nest::Nest;
use crate::plan::shape::{Shape, divide_up};
use crate::plan::term::{Operator, TensorId, Term};

/// The values that the variables of a loop take.
#[derive(Clone, Copy)]
pub(super) struct Ranges {
    /// For each variable, its first value and its step.
    firsts: List<i64>,
    steps: List<i64>,
    pub trips: Shape,
    /// The turns of them all.
    pub count: i64,
}

impl<'a> Evaluator<'_, 'a> {
    /// The values that a loop's results start with. Those of `affine.parallel` have none.
    pub fn initial_operands(&self, op: &'a Op) -> &'a [Value] {
        let operands = self.ir.operands(op);
        let count = if op.kind == OpKind::AffineParallel { 0 } else { op.result_count.into() };
        operands.get(operands.len().saturating_sub(count)..).unwrap_or_default()
    }

    pub fn bound_operands(&self, op: &'a Op) -> &'a [Value] {
        let operands = self.ir.operands(op);
        operands.get(..operands.len() - self.initial_operands(op).len()).unwrap_or_default()
    }

    /// The lower bounds, the upper bounds and the steps of a loop.
    fn bounds(&mut self, op: &'a Op) -> Result<[List<Term>; 3]> {
        let ir = self.ir;
        Ok(match op.kind {
            OpKind::For => {
                let op = ops::For::of(ir, op);
                [self.scalars(&[op.lower_bound()])?, self.scalars(&[op.upper_bound()])?, self.scalars(&[op.step()])?]
            }
            OpKind::Parallel => {
                let op = ops::Parallel::of(ir, op);
                [self.point(op.lower_bound())?, self.point(op.upper_bound())?, self.point(op.step())?]
            }
            OpKind::Forall => {
                let op = ops::Forall::of(ir, op);
                let lower = self.mixed(op.static_lower_bound(), op.dynamic_lower_bound())?;
                [
                    lower,
                    self.mixed(op.static_upper_bound(), op.dynamic_upper_bound())?,
                    self.mixed(op.static_step(), op.dynamic_step())?,
                ]
            }
            OpKind::AffineFor => {
                let op = ops::AffineFor::of(ir, op);
                let lower = self.affine_extreme(OpKind::MaxSI, op.lower_bound_map(), op.lower_bound_operands())?;
                let upper = self.affine_extreme(OpKind::MinSI, op.upper_bound_map(), op.upper_bound_operands())?;
                [self.graph.terms.list_of(lower)?, self.graph.terms.list_of(upper)?, self.mixed(&[op.step()], &[])?]
            }
            _ => {
                let op = ops::AffineParallel::of(ir, op);
                let lower = self.affine_of(op.lower_bounds_map(), op.lower_bound_operands())?;
                let upper = self.affine_of(op.upper_bounds_map(), op.upper_bound_operands())?;
                let lower = self.combine_groups(OpKind::MaxSI, lower, op.lower_bounds_groups())?;
                [
                    lower,
                    self.combine_groups(OpKind::MinSI, upper, op.upper_bounds_groups())?,
                    self.mixed(op.steps(), &[])?,
                ]
            }
        })
    }

    fn combine_groups(&mut self, kind: OpKind, mut terms: List<Term>, lengths: &[i64]) -> Result<List<Term>> {
        let start = self.graph.terms.start_list();
        for &length in lengths {
            let bound = self.combine_all(kind, terms.slice(0, length as u32))?;
            self.graph.terms.push(bound)?;
            terms = terms.slice(length as u32, u32::MAX);
        }
        self.graph.terms.finish_point(start)
    }

    /// The ranges of a loop, if they can be known.
    pub fn ranges(&mut self, id: OpId, effort: Effort) -> Result<Option<Ranges>> {
        let op = self.ir.op(id);
        let bounds @ [lower, upper, step] = self.bounds(op)?;
        let (mut firsts, mut steps, mut trips) = (PerDimension::new(), PerDimension::new(), PerDimension::new());
        let is_unsigned = op.kind == OpKind::For && ops::For::of(self.ir, op).unsigned_cmp();
        for n in 0..lower.len.min(upper.len).min(step.len) {
            let mut numbers = [0; 3];
            for (number, &list) in numbers.iter_mut().zip(&bounds) {
                let term = self.graph.terms.item(list, n);
                let Some(known) = self.try_integer(term, effort)? else { return Ok(None) };
                let width = self.graph.terms.ty(term).storage_bits();
                *number = if is_unsigned && known < 0 {
                    1i64.checked_shl(width).map_or(i64::MAX, |all| known.wrapping_add(all))
                } else {
                    known
                };
            }
            let [first, end, step] = numbers;
            if step <= 0 {
                return fail!(
                    self.reporter.on(self.ir.spans.at(id)),
                    Invalid,
                    "a loop's step must be positive, and this is {}",
                    step
                );
            }
            self.graph.terms.append(&mut firsts, first)?;
            self.graph.terms.append(&mut steps, step)?;
            self.graph.terms.append(&mut trips, divide_up(end.saturating_sub(first).max(0), step))?;
        }
        let ints = &mut self.graph.terms.ints;
        let (firsts, steps, trips) = (ints.intern(&firsts)?, ints.intern(&steps)?, ints.intern(&trips)?);
        Ok(Some(Ranges { firsts, steps, trips, count: self.graph.terms.product(trips) }))
    }

    /// Sets a loop's variables for the turn with these indices, and gives the other arguments of its body.
    pub fn set_variables(&mut self, op: &Op, ranges: Ranges, turn: List<Term>) -> Result<Values> {
        let arguments = self.ir.blocks.at(op.blocks).arguments;
        for n in 0..turn.len {
            let variable = arguments.nth(n);
            let (ty, terms) = (self.ir.type_of(variable), &mut self.graph.terms);
            let index = terms.convert(OpKind::IndexCast, ty, terms.item(turn, n))?;
            let first = terms.constant_of_bits(ty, terms.int(ranges.firsts, n) as u64)?;
            let step = terms.constant_of_bits(ty, terms.int(ranges.steps, n) as u64)?;
            let distance = terms.binary(OpKind::MulI, index, step)?;
            let value = terms.binary(OpKind::AddI, first, distance)?;
            self.set_scalar(variable, value);
        }
        let count = turn.len;
        Ok(Values { first: Value(arguments.first.0.wrapping_add(count)), count: arguments.count.saturating_sub(count) })
    }

    /// Gives a loop's results the values that they have after no turn.
    pub fn start_results(&mut self, op: &'a Op) -> Result {
        if op.kind != OpKind::AffineParallel {
            return self.pass(self.initial_operands(op), op.results());
        }
        for (result, kind) in op.results().iter().zip(ops::AffineParallel::of(self.ir, op).reduction_kinds()) {
            let ty = self.ir.type_of(result);
            let Some(bits) = kind.combiner().and_then(|kind| identity(kind, ty)) else {
                return fail!(
                    self.reporter,
                    Unsupported,
                    "this reduction of `{}` has no value to start with",
                    self.ir.spell(ty)
                );
            };
            let term = self.graph.terms.constant_of_bits(ty, bits)?;
            self.set_scalar(result, term);
        }
        Ok(())
    }

    /// Combines two values of one of a parallel loop's reductions.
    pub fn reduce(&mut self, op: &'a Op, number: u32, total: Term, value: Term) -> Result<Term> {
        if op.kind == OpKind::AffineParallel {
            let kind = ops::AffineParallel::of(self.ir, op).reduction_kinds().nth(number as usize);
            return self.graph.terms.binary(
                kind.and_then(|kind| kind.combiner()).or_internal(self.reporter)?,
                total,
                value,
            );
        }
        let reduce = self.ir.op(self.ir.blocks.at(op.blocks).terminator);
        let arguments = self.graph.terms.lists.intern(&[total, value])?;
        let combined = self.body_of(self.ir.region(reduce, number), arguments)?;
        if !self.assertions.is_empty() {
            return fail!(self.reporter, Unsupported, "a reduction cannot have an assertion");
        }
        Ok(combined)
    }

    /// Whether the turns of a loop that a kernel can run may run at the same time. A float atomic would make the
    /// result depend on their order.
    pub fn is_parallel(&mut self, id: OpId) -> Result<bool> {
        let op = self.ir.op(id);
        if self.survey(id)?.has_float_atomics {
            return Ok(false);
        }
        let variable = self.ir.blocks.at(op.blocks).arguments.first;
        Ok(is_parallel_loop(op.kind) || op.result_count == 0 && self.has_independent_turns(id, variable)?)
    }

    /// Makes one step of a loop that is not empty. It and the loops that are perfectly nested in it become the step's
    /// loops, and the innermost body is an excerpt.
    pub fn run_nest(&mut self, id: OpId, ranges: Ranges) -> Result {
        let (ir, outer) = (self.ir, self.ir.op(id));
        let (mut parallel, mut serial) = (Shape::default(), Shape::default());
        let (mut next, mut body, mut carried) = (Some((id, ranges)), outer.blocks, Values::default());
        while let Some((id, ranges)) = next {
            let (is_parallel, terms) = (serial.len == 0 && self.is_parallel(id)?, &mut self.graph.terms);
            let turn = terms.indices_from(parallel.len + serial.len, ranges.trips)?;
            let loops = if is_parallel { &mut parallel } else { &mut serial };
            *loops = terms.join_shapes(*loops, ranges.trips)?;
            (body, carried) = (ir.op(id).blocks, self.set_variables(ir.op(id), ranges, turn)?);
            next = if outer.result_count == 0 { self.only_inner_loop(id)? } else { None };
            let turns = self.graph.terms.product(parallel).saturating_mul(self.graph.terms.product(serial));
            next = next
                .filter(|(_, inner)| Some(inner.count) <= i64::from(i32::MAX).checked_div(turns) && inner.count > 0);
        }
        if is_parallel_loop(outer.kind) && outer.result_count > 0 && serial.len > 0 {
            return self.run_as_excerpt(id);
        }

        self.start_results(outer)?;
        for (number, argument) in (0..u32::MAX).zip(carried.iter()) {
            let accumulator = self.graph.terms.term(Operator::Accumulator(number), ir.type_of(argument), &[])?;
            self.set_scalar(argument, accumulator);
        }
        let block = ir.blocks.at(body);
        let captured = self.capture(block.first_op, block.terminator, None, ir.operands(ir.op(block.terminator)))?;
        let mut nest = Nest { parallel, serial, values: captured.outputs, ..Nest::default() };
        if is_parallel_loop(outer.kind) {
            let first = self.run_captured(&captured, &mut nest)?;
            return (0..outer.results().count).try_for_each(|n| self.reduce_all(outer, n, TensorId(first.0 + n)));
        }
        nest.initial = self.scalars(self.initial_operands(outer))?;
        (nest.next, nest.values) = (captured.outputs, self.graph.totals(nest.initial)?);
        let first = self.run_captured(&captured, &mut nest)?;
        let totals = self.first_elements(first, nest.values.len)?;
        self.set_scalars(outer.results(), totals);
        Ok(())
    }

    /// The loop that is all of a loop's body, apart from some arithmetic before it, if its ranges are known.
    fn only_inner_loop(&mut self, id: OpId) -> Result<Option<(OpId, Ranges)>> {
        let (ir, body) = (self.ir, self.ir.op(id).blocks);
        for inner in ir.ops_in(body) {
            let op = ir.op(inner);
            if is_counted_loop(op.kind) && op.result_count == 0 && op.end == ir.blocks.at(body).terminator {
                return Ok(self.ranges(inner, Effort::Light)?.map(|ranges| (inner, ranges)));
            } else if !self.is_plain(op) && op.kind != OpKind::Dim {
                break;
            }
            self.scalar_operation(inner)?;
        }
        Ok(None)
    }

    /// Reduces what the turns of a parallel loop have given for one of its results.
    fn reduce_all(&mut self, op: &'a Op, number: u32, given: TensorId) -> Result {
        let (result, tensor) = (op.results().nth(number), self.graph.tensors.at(given));
        let (first, index) = (self.scalar(result)?, self.graph.terms.index(0, tensor.count)?);
        let (total, value) =
            (self.graph.terms.term(Operator::Accumulator(0), tensor.element, &[])?, self.graph.load(given, index)?);
        let (next, serial) = (self.reduce(op, number, total, value)?, self.graph.terms.shape_of(tensor.count)?);
        let total = self.graph.reduce(Shape::default(), serial, first, next)?;
        self.set_first_element(result, total)
    }
}

/// The bits of the value that an operation leaves its other operand unchanged with.
fn identity(kind: OpKind, ty: Type) -> Option<u64> {
    let sign = 1u64.checked_shl(ty.storage_bits().checked_sub(1)?)?;
    let float = |value| if let Some(Scalar::Float(format)) = ty.scalar() { Some(format.encode(value)) } else { None };
    match kind {
        OpKind::AddI | OpKind::OrI | OpKind::XOrI | OpKind::MaxUI | OpKind::AddF => Some(0),
        OpKind::MulI => Some(1),
        OpKind::AndI | OpKind::MinUI => Some(u64::MAX),
        OpKind::MaxSI | OpKind::MinSI => {
            let sign = if ty == Type::INDEX { 1 << 31 } else { sign };
            Some(if kind == OpKind::MaxSI { sign.wrapping_neg() } else { sign - 1 })
        }
        OpKind::MulF => float(1.0),
        OpKind::MaximumF => float(f64::NEG_INFINITY),
        OpKind::MinimumF => float(f64::INFINITY),
        OpKind::MaxNumF | OpKind::MinNumF => float(f64::NAN),
        _ => None,
    }
}
