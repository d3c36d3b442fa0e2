//! Reductions and scans within one invocation.

use super::dot::byte_dot;
use crate::base::{OrInternal, Result};
use crate::convert::{Element, Repr, Shape};
use crate::ir::OpKind;
use crate::ir::ops::{self, OpView};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::{Modifiers, Num};
use crate::lower::values::{Lanes, ValueMap, coordinate, stride};
use crate::options::FastMath;
use spirv::Op as Spv;

lowers! { ValueMap:
    Reduction => unmasked_reduction,
    Scan => scan,
}

fn unmasked_reduction(values: &ValueMap, op: ops::Reduction) -> Result {
    reduction(values, op, None)
}

/// Floats are combined in order, after the accumulator, unless they may be regrouped.
pub(in crate::lower) fn reduction<'a>(values: &ValueMap<'a>, op: ops::Reduction, mask: Option<Lanes>) -> Result {
    let (mut source, modifiers) = (values.lanes(op.vector())?, values.modifiers(op.operation()));
    let (shape, combiner) = (source.shape(), op.kind().combiner(values.ir.type_of(op.dest())));
    values.spend(shape.lanes.into())?;
    if let Some(mask) = mask {
        let identity = values.math.identity(combiner, shape.repr, modifiers.fastmath);
        source = values.blend(mask, source, values.build(shape, &mut |_| Ok(identity))?)?;
    }
    let add = |total: &mut Option<Num<'a>>, term| {
        *total = Some(total.map_or(Ok(term), |total| values.math.combine(combiner, modifiers, total, term))?);
        Ok(())
    };
    let add_lanes =
        |total: &mut _, chunk: Num<'a>| (0..chunk.low().lanes()).try_for_each(|n| add(total, chunk.lane(n)));
    let regroups = matches!(shape.repr.element(), Element::Int(_)) || modifiers.fastmath.contains(FastMath::REASSOC);
    let (mut total, mut columns) = (op.acc().map(|start| values.num(start)).transpose()?, None);
    for chunk in (0..shape.lanes.div_ceil(4)).map(|chunk| values.chunk(source, chunk)) {
        match sum_of_products(combiner, modifiers, chunk) {
            Some(sum) => add(&mut total, sum)?,
            None if regroups && chunk.low().lanes() == 4 => add(&mut columns, chunk)?,
            None => add_lanes(&mut total, chunk)?,
        }
    }
    columns.map_or(Ok(()), |columns| add_lanes(&mut total, columns))?;
    values.define(op.dest(), total.or_internal(values.reporter)?)
}

/// The sum of a chunk in one instruction, if it is a product that the target has one for.
fn sum_of_products(combiner: OpKind, modifiers: Modifiers, terms: Num) -> Option<Num> {
    let (repr, chunk) = (terms.repr(), terms.low());
    let is_free = modifiers.fastmath.contains(FastMath::REASSOC | FastMath::CONTRACT) && chunk.lanes() > 1;
    let sum = match combiner {
        OpKind::AddI if repr == Repr::I32 && chunk.is(Spv::IMul) => byte_dot(chunk.operand(0), chunk.operand(1))?,
        OpKind::AddF if is_free && chunk.is(Spv::FMul) => {
            chunk.b.op(Spv::Dot, repr.container(), &[chunk.operand(0), chunk.operand(1)])
        }
        _ => return None,
    };
    Some(Num::new(repr, sum))
}

fn scan(values: &ValueMap, op: ops::Scan) -> Result {
    let (source, initial) = (values.lanes(op.source())?, values.lanes(op.initial_value())?);
    let (sizes, dimension) = (values.ir.shape_of(op.source()), op.reduction_dim() as usize);
    let step = values.divisor(stride(sizes, dimension))?;
    let length = values.divisor(*sizes.get(dimension).or_internal(values.reporter)? as u32)?;
    let combiner = op.kind().combiner(values.ir.element(values.ir.type_of(op.source())));
    let line = |lane: u32| lane / step / length * step.get() + lane % step;
    // The latest total of each line, a lane to a chunk.
    let totals = values.uninitialized(Shape { lanes: initial.shape().lanes.saturating_mul(4), ..initial.shape() })?;
    let scanned = values.build(source.shape(), &mut |n| {
        let total = match coordinate(sizes, dimension, n) {
            0 if op.inclusive() => values.lane(source, n),
            0 => values.lane(initial, line(n)),
            _ => {
                let term = values.lane(source, if op.inclusive() { n } else { n - step.get() });
                let modifiers = values.modifiers(op.operation());
                values.math.combine(combiner, modifiers, values.chunk(totals, line(n)), term)?
            }
        };
        values.set_chunk(totals, line(n), total);
        Ok(total)
    });
    values.define_lanes(op.dest(), scanned)?;
    values.define_lanes(op.accumulated_value(), values.build(initial.shape(), &mut |n| Ok(values.chunk(totals, n))))
}
