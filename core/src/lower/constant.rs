//! Constants that are numbers. Those that are tensors lie in memory.

use super::dispatch::lowers;
use super::values::ValueMap;
use crate::base::{List, Reporter, Result};
use crate::ir::{AttrData, Elements, Type, Value, ops};

lowers! { ValueMap:
    IndexConstant => index_constant,
    IndexBool => bool_constant,
    ComplexConstant => complex_constant,
    IndexSizeOf => size_of_index,
    Poison => poison,
}

fn index_constant(values: &ValueMap, op: ops::IndexConstant) -> Result {
    define(values, op.result(), op.value())
}

fn bool_constant(values: &ValueMap, op: ops::IndexBool) -> Result {
    define(values, op.result(), op.value())
}

fn complex_constant(values: &ValueMap, op: ops::ComplexConstant) -> Result {
    define(values, op.complex(), op.value())
}

fn size_of_index(values: &ValueMap, op: ops::IndexSizeOf) -> Result {
    values.define(op.result(), values.small_index(values.types.index_bits.into()))
}

fn poison(values: &ValueMap, op: ops::Poison) -> Result {
    values.define_lanes(op.result(), values.poison(values.shape_of(op.result())?))
}

/// Binds a scalar, complex number or vector to the attribute that is its value.
pub(super) fn define(values: &ValueMap, result: Value, attribute: AttrData) -> Result {
    let shape = values.shape_of(result)?;
    let AttrData::Number(bits) = attribute else {
        let dense = Dense::new(values, attribute, values.ir.type_of(result), shape.lanes.into())?;
        let chunk = |first: u32| four_lanes(|n| dense.scalar(u64::from(first) + n));
        let made =
            values.build_chunks(shape, &mut |first, count| Ok(values.math.constant(shape.repr, count, chunk(first)?)));
        return values.define_lanes(result, made);
    };
    if !values.fits_index(bits as i64) && values.ir.type_of(result) == Type::INDEX {
        // It has no ids. See `ValueMap::wide_constant`.
        values.bind(result, List::default());
        return Ok(());
    }
    values.define(result, values.math.constant(shape.repr, 1, [bits; 4]))
}

/// The scalars of a constant.
#[derive(Clone, Copy)]
pub(super) struct Dense<'a> {
    elements: Elements<'a>,
    count: u64,
    reporter: &'a Reporter,
}

impl<'a> Dense<'a> {
    /// The data of a constant of type `ty`, which has `count` scalars.
    pub fn new(values: &ValueMap<'a>, attribute: AttrData, ty: Type, count: u64) -> Result<Self> {
        let ValueMap { ir, reporter, .. } = *values;
        let elements = Elements::new(ir, values.types.source, attribute, ty, reporter)?;
        if ir.element(ty) == Type::INDEX {
            for n in 0..if elements.is_splat() { 1 } else { count } {
                values.check_index(elements.scalar(n, reporter)? as i64)?;
            }
        }
        Ok(Self { elements, count, reporter })
    }

    pub fn is_splat(&self) -> bool {
        self.elements.is_splat()
    }

    /// Counting wraps round, so that the padding of a splat is part of it. A constant without elements gives zeros.
    pub fn scalar(&self, n: u64) -> Result<u64> {
        n.checked_rem(self.count).map_or(Ok(0), |n| self.elements.scalar(n, self.reporter))
    }
}

/// The bits of four lanes.
pub(super) fn four_lanes(lane: impl Fn(u64) -> Result<u64>) -> Result<[u64; 4]> {
    Ok([lane(0)?, lane(1)?, lane(2)?, lane(3)?])
}
