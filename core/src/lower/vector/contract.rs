//! `contract`, `outerproduct` and `multi_reduction`: one loop nest, unrolled, that combines terms into an accumulator.

use super::{Indexer, Lanes, stride};
use crate::base::{PerDimension, Result};
use crate::convert::{Element, Repr, Shape};
use crate::ir::{AffineStep, AttrData, Key, Op, OpKind, Value};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;

/// For each of a value's dimensions, the loop that runs along it.
type Loops = PerDimension<u8>;

/// A value that the loop nest reads.
struct Term {
    value: Lanes,
    /// Its lane for each lane of the result, and what is added to that at each step of the reduction.
    parallel: Indexer,
    reduced: Indexer,
}

/// The loops that a contraction's operands and result run along.
struct Nest {
    sizes: PerDimension<i64>,
    result: Loops,
}

impl Nest {
    fn term(&self, value: Lanes, own: &Loops) -> Term {
        let size = |dimension: u8| self.sizes.get(usize::from(dimension)).copied().unwrap_or(1);
        let mut sizes = PerDimension::new();
        let _ = own.iter().try_for_each(|&dimension| sizes.push(size(dimension)));
        let step = |dimension| own.iter().position(|&own| own == dimension).map_or(0, |own| stride(&sizes, own));
        let mut term = Term { value, parallel: Indexer::default(), reduced: Indexer::default() };
        self.result.iter().for_each(|&dimension| term.parallel.push(size(dimension), step(dimension)));
        for dimension in (0..self.sizes.len() as u8).filter(|dimension| !self.result.contains(dimension)) {
            term.reduced.push(size(dimension), step(dimension));
        }
        term
    }
}

fn loops(dimensions: impl Iterator<Item = usize>) -> Loops {
    let mut loops = Loops::new();
    let _ = dimensions.map(|dimension| dimension as u8).try_for_each(|dimension| loops.push(dimension));
    loops
}

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(super) fn contraction(&mut self, op: &Op, combiner: OpKind) -> Result<Lanes> {
        let (shape, modifiers) = (self.shape(self.result_type(op))?, self.modifiers(op));
        let factors = if op.kind == OpKind::MultiReduction { 1 } else { 2 };
        let [left_loops, right_loops, result] = self.loops_of(op);
        let mut nest = Nest { sizes: PerDimension::new(), result };
        for (own, &operand) in [&left_loops, &right_loops].into_iter().zip(self.ir.operands(op)) {
            for (&dimension, &size) in own.iter().zip(self.ir.shape(self.ir.type_of(operand))) {
                let _ = nest.sizes.resize(nest.sizes.len().max(usize::from(dimension) + 1), 1);
                if let Some(slot) = nest.sizes.get_mut(usize::from(dimension)) {
                    *slot = size;
                }
            }
        }
        let left = nest.term(self.promoted(self.operand(op, 0), shape.repr)?, &left_loops);
        let right = nest.term(self.promoted(self.operand(op, factors - 1), shape.repr)?, &right_loops);
        let mask = self.mask.take();
        let mask = self.lanes_if(mask)?.map(|mask| nest.term(mask, &loops(0..nest.sizes.len())));
        let start = self.lanes_if(self.operands_from(op, factors).first().copied())?;
        let steps = left.reduced.count();
        self.spend(u64::from(shape.lanes) * u64::from(steps))?;
        let may_dot = factors == 2
            && combiner == OpKind::AddI
            && shape.repr == Repr::I32
            && mask.is_none()
            && self.has_byte_dot();
        self.build_chunks(shape, &mut |this, first, count| {
            let mut total = start.map(|start| this.chunk(start, first / 4));
            let mut step = 0;
            while step < steps {
                let dots =
                    if may_dot && steps - step >= 4 { this.dots([&left, &right], first, count, step)? } else { None };
                let across = |this: &mut Self, term: &Term| {
                    this.join(first, count, &mut |this, n| {
                        Ok(this.lane(term.value, term.parallel.at(n) + term.reduced.at(step)))
                    })
                };
                let (one, other) = (across(this, &left)?, across(this, &right)?);
                let multiply =
                    if matches!(shape.repr.element(), Element::Int(_)) { OpKind::MulI } else { OpKind::MulF };
                let compute = |kind, operands: &[Num<'a>]| this.compute_with(kind, modifiers, operands);
                let next = match (total, dots) {
                    (Some(total), Some(dots)) => compute(combiner, &[total, dots])?,
                    (Some(total), _) if factors == 1 => compute(combiner, &[total, one])?,
                    (Some(total), _) if combiner == OpKind::AddF => compute(OpKind::Fma, &[one, other, total])?,
                    (Some(total), _) => compute(combiner, &[total, compute(multiply, &[one, other])?])?,
                    (None, _) => compute(multiply, &[one, other])?,
                };
                total = Some(match (&mask, total) {
                    (Some(mask), Some(total)) => next.if_else(across(this, mask)?.low(), total),
                    _ => next,
                });
                step += if dots.is_some() { 4 } else { 1 };
            }
            Ok(total.unwrap_or_else(|| this.math.identity(combiner, shape.repr, modifiers.fastmath)))
        })
    }

    /// For each lane of a chunk of the result, four steps of the reduction as one dot product of bytes.
    fn dots(&mut self, terms: [&Term; 2], first: u32, count: u32, step: u32) -> Result<Option<Num<'a>>> {
        let mut all_bytes = true;
        let dots = self.join(first, count, &mut |this, n| {
            let [left, right] = terms.map(|term| {
                this.join(step, 4, &mut |this, step| {
                    Ok(this.lane(term.value, term.parallel.at(n) + term.reduced.at(step)))
                })
            });
            let dot = this.byte_dot([left?.low(), right?.low()]);
            all_bytes &= dot.is_some();
            Ok(Num::new(Repr::I32, dot.unwrap_or_else(|| this.b.word(0))))
        })?;
        Ok(all_bytes.then_some(dots))
    }

    /// The loops of the first operand, of the second and of the result.
    fn loops_of(&self, op: &Op) -> [Loops; 3] {
        let rank = |n| self.ir.shape(self.ir.type_of(self.operand(op, n))).len();
        match self.ir.attribute(op, Key::IndexingMaps) {
            Some(AttrData::Array(maps)) => [0, 1, 2].map(|n| {
                let steps = match self.ir.attr_lists.list(maps).get(n).map(|&map| self.ir.attr(map)) {
                    Some(AttrData::Map(map)) => self.ir.affine_steps.list(map.steps),
                    _ => &[],
                };
                loops(steps.iter().map(|step| if let AffineStep::Input(input) = step { *input as usize } else { 0 }))
            }),
            _ if op.kind == OpKind::OuterProduct => [loops(0..1), loops(1..1 + rank(1)), loops(0..1 + rank(1))],
            _ => {
                let kept =
                    (0..rank(0)).filter(|&dimension| !self.ir.ints(op, Key::Position).contains(&(dimension as i64)));
                [loops(0..rank(0)), loops(0..0), loops(kept)]
            }
        }
    }

    /// An operand in the accumulator's type. Integers are extended with their sign.
    fn promoted(&mut self, operand: Value, repr: Repr) -> Result<Lanes> {
        let source = self.lanes(operand)?;
        let cast = match (source.shape.repr.element(), repr.element()) {
            (Element::Int(_), Element::Int(_)) => OpKind::IndexCast,
            (Element::Int(_), _) => OpKind::SIToFP,
            (_, Element::Int(_)) => OpKind::FPToSI,
            (from, to) if from.bits() < to.bits() => OpKind::ExtF,
            _ => OpKind::TruncF,
        };
        self.build_chunks(Shape { repr, ..source.shape }, &mut |this, first, _| {
            this.cast(cast, this.chunk(source, first / 4), repr)
        })
    }
}
