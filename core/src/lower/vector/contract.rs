//! `contract`, `outerproduct` and `multi_reduction`: one loop nest, unrolled, that combines terms into an accumulator.

use super::dot::{byte_dot, has_byte_dot};
use crate::base::{OrInternal, PerDimension, Result, collect_dimensions};
use crate::convert::{Element, Repr, Shape};
use crate::ir::ops::{self, CombiningKind, OpView};
use crate::ir::{AffineStep, Op, OpKind, Value};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::lower::values::{Indexer, Lanes, ValueMap, stride};

lowers! { ValueMap:
    Contract => unmasked_contract,
    OuterProduct => unmasked_outer_product,
    MultiReduction => unmasked_multi_reduction,
}

/// For each of a value's dimensions, the loop that runs along it.
type Loops = PerDimension<u8>;

fn loops(values: &ValueMap, dimensions: impl Iterator<Item = usize>) -> Result<Loops> {
    collect_dimensions(dimensions.map(|dimension| dimension as u8)).or_internal(values.reporter)
}

/// What the three operations have in common.
struct Contraction<'a> {
    op: &'a Op,
    kind: CombiningKind,
    left: (Value, Loops),
    /// The other factor, if the terms are products.
    right: Option<(Value, Loops)>,
    accumulator: Option<Value>,
    result: Loops,
    mask: Option<Lanes>,
}

fn unmasked_contract<'a>(values: &ValueMap<'a>, op: ops::Contract<'a>) -> Result {
    contract(values, op, None)
}

fn unmasked_outer_product<'a>(values: &ValueMap<'a>, op: ops::OuterProduct<'a>) -> Result {
    outer_product(values, op, None)
}

fn unmasked_multi_reduction<'a>(values: &ValueMap<'a>, op: ops::MultiReduction<'a>) -> Result {
    multi_reduction(values, op, None)
}

pub(in crate::lower) fn contract<'a>(values: &ValueMap<'a>, op: ops::Contract<'a>, mask: Option<Lanes>) -> Result {
    let loops_of = |n: usize| {
        let map = op.indexing_maps().get(n).and_then(|&map| values.ir.attr(map).map()).or_internal(values.reporter)?;
        let input = |step: &AffineStep| if let AffineStep::Input(input) = *step { Some(input as usize) } else { None };
        loops(values, values.ir.affine_steps.list(map.steps).iter().filter_map(input))
    };
    let (left, right, result) = ((op.lhs(), loops_of(0)?), Some((op.rhs(), loops_of(1)?)), loops_of(2)?);
    Contraction { op: op.operation(), kind: op.kind(), left, right, accumulator: Some(op.acc()), result, mask }
        .lower(values)
}

pub(in crate::lower) fn outer_product<'a>(
    values: &ValueMap<'a>,
    op: ops::OuterProduct<'a>,
    mask: Option<Lanes>,
) -> Result {
    let rank = 1 + values.ir.shape_of(op.rhs()).len();
    let (left, right) = ((op.lhs(), loops(values, 0..1)?), Some((op.rhs(), loops(values, 1..rank)?)));
    let result = loops(values, 0..rank)?;
    Contraction { op: op.operation(), kind: op.kind(), left, right, accumulator: op.acc(), result, mask }.lower(values)
}

pub(in crate::lower) fn multi_reduction<'a>(
    values: &ValueMap<'a>,
    op: ops::MultiReduction<'a>,
    mask: Option<Lanes>,
) -> Result {
    let all = 0..values.ir.shape_of(op.source()).len();
    let (left, accumulator) = ((op.source(), loops(values, all.clone())?), Some(op.acc()));
    let result = loops(values, all.filter(|&dimension| !op.reduction_dims().contains(&(dimension as i64))))?;
    Contraction { op: op.operation(), kind: op.kind(), left, right: None, accumulator, result, mask }.lower(values)
}

/// A value that the loop nest reads.
struct Term {
    value: Lanes,
    /// Its lane for each lane of the result, and what is added to that at each step of the reduction.
    parallel: Indexer,
    reduced: Indexer,
}

impl Term {
    fn lane<'a>(&self, values: &ValueMap<'a>, result_lane: u32, step: u32) -> Result<Num<'a>> {
        Ok(values.lane(self.value, self.parallel.at(result_lane) + self.reduced.at(step)))
    }
}

impl<'a> Contraction<'a> {
    fn factors(&self) -> impl Iterator<Item = &(Value, Loops)> {
        core::iter::once(&self.left).chain(&self.right)
    }

    fn loop_count(&self) -> u8 {
        self.factors().flat_map(|(_, loops)| loops).max().map_or(0, |last| last + 1)
    }

    fn trip_count(&self, values: &ValueMap, dimension: u8) -> i64 {
        let mut sizes = self.factors().flat_map(|(factor, loops)| loops.iter().zip(values.ir.shape_of(*factor)));
        sizes.find(|&(&own, _)| own == dimension).map_or(1, |(_, &size)| size)
    }

    fn term(&self, values: &ValueMap, value: Lanes, own: &Loops) -> Result<Term> {
        let size = |dimension| self.trip_count(values, dimension);
        let sizes = collect_dimensions(own.iter().copied().map(size)).or_internal(values.reporter)?;
        let step = |dimension| own.iter().position(|&own| own == dimension).map_or(0, |own| stride(&sizes, own));
        let indexer = |dimensions: &mut dyn Iterator<Item = u8>| {
            Indexer::new(dimensions.map(|dimension| (size(dimension), step(dimension)))).or_internal(values.reporter)
        };
        let reduced = indexer(&mut (0..self.loop_count()).filter(|dimension| !self.result.contains(dimension)))?;
        Ok(Term { value, parallel: indexer(&mut self.result.iter().copied())?, reduced })
    }

    fn lower(&self, values: &ValueMap<'a>) -> Result {
        let (result, modifiers) = (self.op.first_result, values.modifiers(self.op));
        let (shape, combiner) =
            (values.shape_of(result)?, self.kind.combiner(values.ir.element(values.ir.type_of(result))));
        let factor =
            |(factor, loops): &(Value, Loops)| self.term(values, promoted(values, *factor, shape.repr)?, loops);
        let (left, right) = (factor(&self.left)?, self.right.as_ref().map(factor).transpose()?);
        let all_loops = loops(values, 0..self.loop_count().into())?;
        let mask = self.mask.map(|mask| self.term(values, mask, &all_loops)).transpose()?;
        let (start, steps) = (values.optional_lanes(self.accumulator)?, left.reduced.count());
        values.spend(u64::from(shape.lanes) * u64::from(steps))?;
        let may_dot =
            combiner == OpKind::AddI && shape.repr == Repr::I32 && mask.is_none() && has_byte_dot(&values.b.target);
        let multiply = if matches!(shape.repr.element(), Element::Int(_)) { OpKind::MulI } else { OpKind::MulF };
        let compute = |kind, operands: &[Num<'a>]| values.math.compute_with(kind, modifiers, operands);

        let made = values.build_chunks(shape, &mut |first, count| {
            let (mut total, mut step) = (start.map(|start| values.chunk(start, first / 4)), 0);
            while step < steps {
                let dots = match &right {
                    Some(right) if may_dot && steps - step >= 4 => dots(values, [&left, right], first, count, step)?,
                    _ => None,
                };
                let across = |term: &Term| values.join(first, count, &mut |n| term.lane(values, n, step));
                let (one, other) = (across(&left)?, right.as_ref().map(across).transpose()?);
                let next = match (total, dots, other) {
                    (Some(total), Some(dots), _) => compute(combiner, &[total, dots])?,
                    (Some(total), _, None) => compute(combiner, &[total, one])?,
                    (Some(total), _, Some(other)) if combiner == OpKind::AddF => {
                        compute(OpKind::Fma, &[one, other, total])?
                    }
                    (Some(total), _, Some(other)) => compute(combiner, &[total, compute(multiply, &[one, other])?])?,
                    (None, _, other) => compute(multiply, &[one, other.or_internal(values.reporter)?])?,
                };
                total = Some(match (&mask, total) {
                    (Some(mask), Some(total)) => next.if_else(across(mask)?.low(), total),
                    _ => next,
                });
                step += if dots.is_some() { 4 } else { 1 };
            }
            total.or_internal(values.reporter)
        });
        values.define_lanes(result, made)
    }
}

/// For each lane of a chunk of the result, four steps of the reduction as one dot product of bytes.
fn dots<'a>(values: &ValueMap<'a>, terms: [&Term; 2], first: u32, count: u32, step: u32) -> Result<Option<Num<'a>>> {
    let mut all_bytes = true;
    let dots = values.join(first, count, &mut |n| {
        let [left, right] = terms.map(|term| values.join(step, 4, &mut |step| term.lane(values, n, step)));
        let dot = byte_dot(left?.low(), right?.low());
        all_bytes &= dot.is_some();
        Ok(Num::new(Repr::I32, dot.unwrap_or_else(|| values.b.word(0))))
    })?;
    Ok(all_bytes.then_some(dots))
}

/// An operand in the accumulator's type. Integers are extended with their sign.
fn promoted(values: &ValueMap, operand: Value, repr: Repr) -> Result<Lanes> {
    let source = values.lanes(operand)?;
    let cast = match (source.shape.repr.element(), repr.element()) {
        (Element::Int(_), Element::Int(_)) => OpKind::ExtSI,
        (Element::Int(_), _) => OpKind::SIToFP,
        (_, Element::Int(_)) => OpKind::FPToSI,
        (from, to) if from.bits() < to.bits() => OpKind::ExtF,
        _ => OpKind::TruncF,
    };
    values.map_chunks(source, Shape { repr, ..source.shape }, &|chunk| values.math.cast(cast, chunk, repr))
}
