//! Operations that move all the lanes of a vector about.

use crate::base::{OrInternal, Result};
use crate::ir::ops::{self, OpView};
use crate::ir::{Value, Values};
use crate::lower::dispatch::lowers;
use crate::lower::values::{Indexer, ValueMap, stride};

lowers! { ValueMap:
    Broadcast => broadcast,
    Transpose => transpose,
    ShapeCast => shape_cast,
    VectorBitcast => bitcast,
    ComplexBitcast => complex_bitcast,
    Shuffle => shuffle,
    Interleave => interleave,
    Deinterleave => deinterleave,
    ToElements => to_elements,
}

fn broadcast(values: &ValueMap, op: ops::Broadcast) -> Result {
    let (from, rank) = (values.ir.shape_of(op.source()), values.ir.shape_of(op.vector()).len());
    gather_lanes(values, op.source(), op.vector(), &|dimension| {
        let own = (dimension + from.len()).checked_sub(rank).filter(|&own| from.get(own) != Some(&1));
        Some(own.map_or(0, |own| stride(from, own)))
    })
}

fn transpose(values: &ValueMap, op: ops::Transpose) -> Result {
    let from = values.ir.shape_of(op.vector());
    gather_lanes(values, op.vector(), op.result(), &|dimension| {
        Some(stride(from, *op.permutation().get(dimension)? as usize))
    })
}

/// Defines `result` as lanes of `source`, which lie `step(dimension)` apart along each of the result's dimensions.
fn gather_lanes(values: &ValueMap, source: Value, result: Value, step: &dyn Fn(usize) -> Option<u32>) -> Result {
    let (mut places, source) = (Indexer::default(), values.lanes(source)?);
    for (dimension, &size) in values.ir.shape_of(result).iter().enumerate() {
        places.push(size, step(dimension).or_internal(values.reporter)?, values.reporter)?;
    }
    values.define_lanes(result, values.pick(source, values.shape_of(result)?.lanes, &|n| places.at(n)))
}

fn shape_cast(values: &ValueMap, op: ops::ShapeCast) -> Result {
    values.shape_of(op.result())?;
    values.define_lanes(op.result(), values.lanes(op.source()))
}

fn bitcast(values: &ValueMap, op: ops::VectorBitcast) -> Result {
    values.define_lanes(op.result(), values.reinterpret(values.lanes(op.source())?, values.shape_of(op.result())?))
}

fn complex_bitcast(values: &ValueMap, op: ops::ComplexBitcast) -> Result {
    values.define_lanes(op.result(), values.reinterpret(values.lanes(op.operand())?, values.shape_of(op.result())?))
}

fn shuffle(values: &ValueMap, op: ops::Shuffle) -> Result {
    let (first, second, shape) = (values.lanes(op.v1())?, values.lanes(op.v2())?, values.shape_of(op.vector())?);
    let row = values.divisor(shape.lanes / values.divisor(op.mask().len() as u32)?)?;
    let made = values.build(shape, &mut |n| {
        // Any lane will do for poison, which is -1.
        let picked_row = *op.mask().get((n / row) as usize).or_internal(values.reporter)?;
        let picked = picked_row.max(0) as u32 * row.get() + n % row;
        Ok(picked
            .checked_sub(first.shape().lanes)
            .map_or_else(|| values.lane(first, picked), |n| values.lane(second, n)))
    });
    values.define_lanes(op.vector(), made)
}

fn interleave(values: &ValueMap, op: ops::Interleave) -> Result {
    let (even, odd) = (values.lanes(op.lhs())?, values.lanes(op.rhs())?);
    let mut lane = |n| Ok(values.lane(if n % 2 == 0 { even } else { odd }, n / 2));
    values.define_lanes(op.result(), values.build(values.shape_of(op.result())?, &mut lane))
}

fn deinterleave(values: &ValueMap, op: ops::Deinterleave) -> Result {
    deal_lanes(values, op.source(), op.operation().results())
}

fn to_elements(values: &ValueMap, op: ops::ToElements) -> Result {
    deal_lanes(values, op.source(), op.elements())
}

/// Gives the lanes to the results in turn.
fn deal_lanes(values: &ValueMap, source: Value, results: Values) -> Result {
    let source = values.lanes(source)?;
    let each = source.shape().lanes / values.divisor(results.count)?;
    (0..).zip(results.iter()).try_for_each(|(first, result)| {
        values.define_lanes(result, values.pick(source, each, &|n| first + n * results.count))
    })
}
