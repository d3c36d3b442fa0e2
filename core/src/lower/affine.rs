//! Affine maps and sets, and the operations that only compute indices.

use super::dispatch::lowers;
use super::scalar::Num;
use super::values::ValueMap;
use crate::base::{List, OrInternal, Result};
use crate::convert::Repr;
use crate::ir::ops::{self, CmpIPredicate, OpView};
use crate::ir::{AffineMap, AffineStep, OpKind, Value};
use crate::spv::Id;

lowers! { ValueMap:
    AffineApply => apply,
    AffineMin => min_or_max,
    Linearize => linearize,
    Delinearize => delinearize,
}

/// The results of a map, as two ids each: its low word and its high one.
#[derive(Clone, Copy)]
pub(super) struct Results(List<Id>);

impl Results {
    pub fn nth<'a>(self, values: &ValueMap<'a>, n: u32) -> Num<'a> {
        Num::of_words(values.index, values.val(self.0, 2 * n), values.val(self.0, 2 * n + 1))
    }
}

fn apply(values: &ValueMap, op: ops::AffineApply) -> Result {
    values.define(op.result(), evaluate(values, op.map(), op.map_operands())?.nth(values, 0))
}

fn min_or_max(values: &ValueMap, op: ops::AffineMin) -> Result {
    let combiner = if op.operation().kind == OpKind::AffineMax { OpKind::MaxSI } else { OpKind::MinSI };
    values.define(op.result(), fold(values, op.map(), op.operands(), combiner)?)
}

/// Combines all the results of a map, or with `AndI` the constraints of a set.
pub(super) fn fold<'a>(values: &ValueMap<'a>, map: AffineMap, inputs: &[Value], combiner: OpKind) -> Result<Num<'a>> {
    let (results, math) = (evaluate(values, map, inputs)?, &values.math);
    let repr = if combiner == OpKind::AndI { Repr::BOOL } else { values.index };
    let result = |n| results.nth(values, n).with_repr(repr);
    let first = if map.results == 0 { math.identity(combiner, repr, math.fastmath) } else { result(0) };
    Ok((1..map.results).fold(first, |folded, n| math.on_integers(combiner, folded, result(n))))
}

/// Runs a map's postfix steps, with the end of the pool of ids as their stack.
pub(super) fn evaluate(values: &ValueMap, map: AffineMap, inputs: &[Value]) -> Result<Results> {
    values.spend(map.steps.len.into())?;
    let (math, start) = (&values.math, values.ids.count());
    let pop = || {
        let (high, low) = values.ids.pop().zip(values.ids.pop()).or_internal(values.reporter)?;
        Ok(Num::of_words(values.index, values.b.val(low), values.b.val(high)))
    };

    for &step in values.ir.affine_steps.list(map.steps) {
        let value = match step {
            AffineStep::Input(n) => values.num(*inputs.get(n as usize).or_internal(values.reporter)?)?,
            AffineStep::Constant(value) => values.index_constant(value)?,
            AffineStep::NotNegative | AffineStep::Zero => {
                let predicate = if step == AffineStep::Zero { CmpIPredicate::Eq } else { CmpIPredicate::Sge };
                Num::new(Repr::BOOL, pop()?.compare_by(predicate, values.small_index(0)))
            }
            AffineStep::Add | AffineStep::Mul | AffineStep::CeilDiv | AffineStep::FloorDiv | AffineStep::Mod => {
                let (right, left) = (pop()?, pop()?);
                match step {
                    AffineStep::Add => math.on_integers(OpKind::AddI, left, right),
                    AffineStep::Mul => math.on_integers(OpKind::MulI, left, right),
                    AffineStep::CeilDiv => math.on_integers(OpKind::CeilDivSI, left, right),
                    AffineStep::FloorDiv => floor_divide(values, left, right).0,
                    _ => floor_divide(values, left, right).1,
                }
            }
        };
        values.ids.extend(&[value.low().id, value.high().id])?;
    }
    Ok(Results(values.ids.since(start)))
}

/// The quotient rounded down, and the remainder that goes with it.
fn floor_divide<'a>(values: &ValueMap<'a>, dividend: Num<'a>, divisor: Num<'a>) -> (Num<'a>, Num<'a>) {
    let math = &values.math;
    if let Some(power) = divisor.signed_constant().filter(|&power| power > 0 && power.count_ones() == 1) {
        let (shift, mask) = (values.small_index(power.trailing_zeros().into()), values.small_index(power - 1));
        return (math.on_integers(OpKind::ShRSI, dividend, shift), math.on_integers(OpKind::AndI, dividend, mask));
    }
    let quotient = math.on_integers(OpKind::FloorDivSI, dividend, divisor);
    let multiple = math.on_integers(OpKind::MulI, quotient, divisor);
    (quotient, math.on_integers(OpKind::SubI, dividend, multiple))
}

/// The sizes of a basis, from the innermost outwards.
fn basis<'a>(values: &ValueMap<'a>, sizes: &[i64], dynamic: &[Value]) -> impl Iterator<Item = Result<Num<'a>>> {
    let mut dynamic = dynamic.iter().rev();
    sizes.iter().rev().map(move |&size| values.mixed_index(size, &mut dynamic))
}

fn linearize(values: &ValueMap, op: ops::Linearize) -> Result {
    let (math, mut basis) = (&values.math, basis(values, op.static_basis(), op.dynamic_basis()));
    let (mut sum, mut stride) = (values.small_index(0), values.small_index(1));
    for &coordinate in op.multi_index().iter().rev() {
        sum = math.on_integers(OpKind::AddI, math.on_integers(OpKind::MulI, values.num(coordinate)?, stride), sum);
        if let Some(size) = basis.next() {
            stride = math.on_integers(OpKind::MulI, stride, size?);
        }
    }
    values.define(op.linear_index(), sum)
}

fn delinearize(values: &ValueMap, op: ops::Delinearize) -> Result {
    let (mut rest, mut basis) = (values.num(op.linear_index())?, basis(values, op.static_basis(), op.dynamic_basis()));
    for coordinate in op.multi_index().iter().rev() {
        // The outermost coordinate takes whatever is left.
        let mut remainder = rest;
        if coordinate != op.multi_index().first
            && let Some(size) = basis.next()
        {
            (rest, remainder) = floor_divide(values, rest, size?);
        }
        values.define(coordinate, remainder)?;
    }
    Ok(())
}
