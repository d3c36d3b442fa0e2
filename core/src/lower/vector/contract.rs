//! `contract`, `outerproduct` and `multi_reduction`: one loop nest, unrolled, that combines terms into an accumulator.

use super::dot::{byte_dot, has_byte_dot};
use crate::base::{OrInternal, PerDimension, Result, collect_dimensions};
use crate::convert::{Element, Repr, Shape};
use crate::ir::ops::{self, CombiningKind, OpView};
use crate::ir::{AffineStep, Op, OpKind, Value};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::lower::values::{Indexer, Lanes, ValueMap};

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
    /// One value, or two if the terms are products, each with its loops.
    factors: &'a [(Value, &'a [u8])],
    accumulator: Option<Value>,
    result: &'a [u8],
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
    let (left, right, result) = (&loops_of(0)?, &loops_of(1)?, &loops_of(2)?);
    let factors = &[(op.lhs(), left.as_slice()), (op.rhs(), right)];
    Contraction { op: op.operation(), kind: op.kind(), factors, accumulator: Some(op.acc()), result, mask }
        .lower(values)
}

pub(in crate::lower) fn outer_product<'a>(
    values: &ValueMap<'a>,
    op: ops::OuterProduct<'a>,
    mask: Option<Lanes>,
) -> Result {
    let (right, result): (&[u8], &[u8]) =
        if values.ir.shape_of(op.rhs()).is_empty() { (&[], &[0]) } else { (&[1], &[0, 1]) };
    let factors = &[(op.lhs(), [0].as_slice()), (op.rhs(), right)];
    Contraction { op: op.operation(), kind: op.kind(), factors, accumulator: op.acc(), result, mask }.lower(values)
}

pub(in crate::lower) fn multi_reduction<'a>(
    values: &ValueMap<'a>,
    op: ops::MultiReduction<'a>,
    mask: Option<Lanes>,
) -> Result {
    let all = 0..values.ir.shape_of(op.source()).len();
    let (source, accumulator) = (&loops(values, all.clone())?, Some(op.acc()));
    let result = &loops(values, all.filter(|&dimension| !op.reduction_dims().contains(&(dimension as i64))))?;
    Contraction { op: op.operation(), kind: op.kind(), factors: &[(op.source(), source)], accumulator, result, mask }
        .lower(values)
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

impl Contraction<'_> {
    /// How often each loop runs.
    fn trip_counts(&self, values: &ValueMap) -> Result<PerDimension<i64>> {
        let mut trips = PerDimension::new();
        for &(factor, loops) in self.factors {
            for (&dimension, &size) in loops.iter().zip(values.ir.shape_of(factor)) {
                while trips.len() <= dimension.into() {
                    trips.push(1).ok().or_internal(values.reporter)?;
                }
                *trips.get_mut(usize::from(dimension)).or_internal(values.reporter)? = size;
            }
        }
        Ok(trips)
    }

    fn term(&self, values: &ValueMap, trips: &[i64], value: Lanes, own: &[u8]) -> Result<Term> {
        let size = |dimension: u8| trips.get(usize::from(dimension)).copied().unwrap_or(1);
        let add = |indexer: &mut Indexer, dimension| {
            let stride = own
                .iter()
                .fold(0u32, |stride, &own| if own == dimension { 1 } else { stride.wrapping_mul(size(own) as u32) });
            indexer.push(size(dimension), stride, values.reporter)
        };
        let mut term = Term { value, parallel: Indexer::default(), reduced: Indexer::default() };
        self.result.iter().try_for_each(|&dimension| add(&mut term.parallel, dimension))?;
        let mut reduced = (0..trips.len() as u8).filter(|dimension| !self.result.contains(dimension));
        reduced.try_for_each(|dimension| add(&mut term.reduced, dimension))?;
        Ok(term)
    }

    fn lower<'a>(&self, values: &ValueMap<'a>) -> Result {
        let (result, modifiers) = (self.op.first_result, values.modifiers(self.op));
        let (shape, combiner) =
            (values.shape_of(result)?, self.kind.combiner(values.ir.element(values.ir.type_of(result))));
        let trips = &self.trip_counts(values)?;
        let factor =
            |&(factor, loops): &(Value, &[u8])| self.term(values, trips, promoted(values, factor, shape.repr)?, loops);
        let left = factor(self.factors.first().or_internal(values.reporter)?)?;
        let right = self.factors.get(1).map(factor).transpose()?;
        let mask = self.mask.map(|mask| self.term(values, trips, mask, &loops(values, 0..trips.len())?)).transpose()?;
        let (start, steps) = (values.optional_lanes(self.accumulator)?, left.reduced.count());
        values.spend(u64::from(shape.lanes) * u64::from(steps))?;
        let may_dot =
            combiner == OpKind::AddI && shape.repr == Repr::I32 && mask.is_none() && has_byte_dot(&values.b.target);
        let multiply = if matches!(shape.repr.element(), Element::Int(_)) { OpKind::MulI } else { OpKind::MulF };
        let combine = |kind, x: Num<'a>, y| values.math.combine(kind, modifiers, x, y);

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
                    (Some(total), Some(dots), _) => combine(combiner, total, dots),
                    (Some(total), _, None) => combine(combiner, total, one),
                    (Some(total), _, Some(other)) if combiner == OpKind::AddF => {
                        values.math.compute(OpKind::Fma, modifiers, &[one, other, total])
                    }
                    (Some(total), _, Some(other)) => combine(combiner, total, combine(multiply, one, other)?),
                    (None, _, other) => combine(multiply, one, other.or_internal(values.reporter)?),
                }?;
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
        let four_steps = |term: &Term| values.join(step, 4, &mut |step| term.lane(values, n, step)).map(Num::low);
        let dot = byte_dot(four_steps(terms[0])?, four_steps(terms[1])?);
        all_bytes &= dot.is_some();
        Ok(Num::new(Repr::I32, dot.unwrap_or_else(|| values.b.word(0))))
    })?;
    Ok(all_bytes.then_some(dots))
}

/// An operand in the accumulator's type. Integers are extended with their sign.
fn promoted(values: &ValueMap, operand: Value, repr: Repr) -> Result<Lanes> {
    let source = values.lanes(operand)?;
    let cast = match (source.shape().repr.element(), repr.element()) {
        (Element::Int(_), Element::Int(_)) => OpKind::ExtSI,
        (Element::Int(_), _) => OpKind::SIToFP,
        (_, Element::Int(_)) => OpKind::FPToSI,
        (from, to) if from.bits() < to.bits() => OpKind::ExtF,
        _ => OpKind::TruncF,
    };
    values.map_chunks(source, Shape { repr, ..source.shape() }, &|chunk| values.math.cast(cast, chunk, repr))
}
