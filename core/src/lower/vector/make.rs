//! Vectors that are made of scalars, or of nothing.

use crate::base::{OrInternal, Result};
use crate::convert::Repr;
use crate::ir::Value;
use crate::ir::ops::{self, CmpIPredicate};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::lower::values::{ValueMap, coordinate};

lowers! { ValueMap:
    FromElements => from_elements,
    Step => step,
    ConstantMask => constant_mask,
    CreateMask => create_mask,
}

fn from_elements(values: &ValueMap, op: ops::FromElements) -> Result {
    let mut element = |n| values.num(*op.elements().get(n as usize).or_internal(values.reporter)?);
    values.define_lanes(op.dest(), values.build(values.shape_of(op.dest())?, &mut element))
}

fn step(values: &ValueMap, op: ops::Step) -> Result {
    let mut chunk =
        |first, count| Ok(values.math.constant(values.index, count, [0, 1, 2, 3].map(|n| u64::from(first) + n)));
    values.define_lanes(op.result(), values.build_chunks(values.shape_of(op.result())?, &mut chunk))
}

fn constant_mask(values: &ValueMap, op: ops::ConstantMask) -> Result {
    mask(values, op.result(), &|n| Ok(values.small_index(*op.mask_dim_sizes().get(n).or_internal(values.reporter)?)))
}

fn create_mask(values: &ValueMap, op: ops::CreateMask) -> Result {
    mask(values, op.result(), &|n| values.num(*op.operands().get(n).or_internal(values.reporter)?))
}

/// The lanes that lie below `bound(dimension)` in each dimension.
fn mask<'a>(values: &ValueMap<'a>, result: Value, bound: &dyn Fn(usize) -> Result<Num<'a>>) -> Result {
    let (shape, sizes) = (values.shape_of(result)?, values.ir.shape(values.ir.type_of(result)));
    values.spend(u64::from(shape.lanes / 4) * sizes.len() as u64)?;
    let made = values.build_chunks(shape, &mut |first, count| {
        let mut inside = values.b.boolean(true).spread(count);
        for dimension in 0..sizes.len().max(1) {
            let bound = bound(dimension)?;
            let along = [0, 1, 2, 3].map(|n| coordinate(sizes, dimension, first + n).into());
            let along = values.math.constant(values.index, count, along);
            inside = inside & along.compare_by(CmpIPredicate::Slt, bound.spread(count));
        }
        Ok(Num::new(Repr::BOOL, inside))
    });
    values.define_lanes(result, made)
}
