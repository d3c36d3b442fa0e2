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
    (1..map.results).try_fold(first, |folded, n| math.compute(combiner, &[folded, result(n)]))
}

/// Runs a map's postfix steps, with the end of the pool of ids as their stack.
pub(super) fn evaluate(values: &ValueMap, map: AffineMap, inputs: &[Value]) -> Result<Results> {
    values.spend(map.steps.len.into())?;
    let (math, start) = (&values.math, values.ids.count());
    let pop = || {
        let (high, low) = values.ids.pop().zip(values.ids.pop()).or_internal(values.reporter)?;
        Ok(Num::of_words(values.index, values.b.val(low), values.b.val(high)))
    };
    let pop_two = || pop().and_then(|right| Ok([pop()?, right]));
    let test = |predicate| Ok(Num::new(Repr::BOOL, pop()?.compare_by(predicate, values.small_index(0))));
    for &step in values.ir.affine_steps.list(map.steps) {
        let value = match step {
            AffineStep::Input(n) => values.num(*inputs.get(n as usize).or_internal(values.reporter)?),
            AffineStep::Constant(value) => values.index_constant(value),
            AffineStep::NotNegative => test(CmpIPredicate::Sge),
            AffineStep::Zero => test(CmpIPredicate::Eq),
            AffineStep::Add => math.compute(OpKind::AddI, &pop_two()?),
            AffineStep::Mul => math.compute(OpKind::MulI, &pop_two()?),
            AffineStep::CeilDiv => math.compute(OpKind::CeilDivSI, &pop_two()?),
            AffineStep::FloorDiv => floor_divide(values, pop_two()?).map(|[quotient, _]| quotient),
            AffineStep::Mod => floor_divide(values, pop_two()?).map(|[_, remainder]| remainder),
        }?;
        values.ids.extend(&[value.low().id, value.high().id])?;
    }
    Ok(Results(values.ids.since(start)))
}

/// The quotient rounded down, and the remainder that goes with it.
fn floor_divide<'a>(values: &ValueMap<'a>, [dividend, divisor]: [Num<'a>; 2]) -> Result<[Num<'a>; 2]> {
    let math = &values.math;
    if let Some(power) = divisor.signed_constant().filter(|&power| power > 0 && power.count_ones() == 1) {
        let (shift, mask) = (values.small_index(power.trailing_zeros().into()), values.small_index(power - 1));
        return Ok([math.compute(OpKind::ShRSI, &[dividend, shift])?, math.compute(OpKind::AndI, &[dividend, mask])?]);
    }
    let quotient = math.compute(OpKind::FloorDivSI, &[dividend, divisor])?;
    let multiple = math.compute(OpKind::MulI, &[quotient, divisor])?;
    Ok([quotient, math.compute(OpKind::SubI, &[dividend, multiple])?])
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
        sum = math.compute(OpKind::AddI, &[math.compute(OpKind::MulI, &[values.num(coordinate)?, stride])?, sum])?;
        stride = basis.next().map_or(Ok(stride), |size| math.compute(OpKind::MulI, &[stride, size?]))?;
    }
    values.define(op.linear_index(), sum)
}

fn delinearize(values: &ValueMap, op: ops::Delinearize) -> Result {
    let (mut rest, mut basis) = (values.num(op.linear_index())?, basis(values, op.static_basis(), op.dynamic_basis()));
    for coordinate in op.multi_index().iter().rev() {
        // The outermost coordinate takes whatever is left.
        let size = if coordinate == op.multi_index().first { None } else { basis.next().transpose()? };
        let [quotient, remainder] = size.map_or(Ok([rest; 2]), |size| floor_divide(values, [rest, size]))?;
        values.define(coordinate, remainder)?;
        rest = quotient;
    }
    Ok(())
}
