//! Constants that are numbers. Those that are tensors lie in memory.

use super::dispatch::lowers;
use super::values::ValueMap;
use crate::base::{List, Result, fail};
use crate::ir::{AttrData, Type, Value, ops};
use core::num::NonZeroU64;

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
        let chunk = |first: u32| [0, 1, 2, 3].map(|n| dense.scalar(u64::from(first) + n));
        let made =
            values.build_chunks(shape, &mut |first, count| Ok(values.math.constant(shape.repr, count, chunk(first))));
        return values.define_lanes(result, made);
    };
    if !values.fits_index(bits as i64) && values.ir.type_of(result) == Type::INDEX {
        // It has no ids. See `ValueMap::wide_constant`.
        values.bind(result, List::default());
        return Ok(());
    }
    values.define(result, values.math.constant(shape.repr, 1, [bits; 4]))
}

/// The scalars of a dense attribute.
#[derive(Clone, Copy)]
pub(super) struct Dense<'a> {
    bytes: &'a [u8],
    /// The bytes of one scalar.
    size: u64,
}

impl<'a> Dense<'a> {
    /// The data of a constant of type `ty`, which has `scalars` of them.
    pub fn new(values: &ValueMap<'a>, attribute: AttrData, ty: Type, scalars: u64) -> Result<Self> {
        let ValueMap { ir, reporter, .. } = *values;
        let Some(bytes) = ir.dense(attribute) else {
            return fail!(reporter, Invalid, "the file does not hold the data of this constant");
        };
        let leaf = ir.element(ir.element(ir.element(ty)));
        let bits = if leaf == Type::INDEX { 64 } else { values.types.lanes(leaf)?.0.bits() };
        let size = AttrData::dense_bytes(bits).into();
        if matches!(attribute, AttrData::Resource(_)) && Some(bytes.len() as u64) != scalars.checked_mul(size) {
            return fail!(reporter, Invalid, "a resource of {} bytes does not fit {}", bytes.len(), ir.spell(ty));
        }
        if leaf == Type::INDEX {
            bytes
                .as_chunks()
                .0
                .iter()
                .try_for_each(|&index| values.check_index(i64::from_le_bytes(index)).map(drop))?;
        }
        Ok(Self { bytes, size })
    }

    /// Counting wraps round, which is what a splat needs. A constant without elements gives zeros.
    pub fn scalar(self, n: u64) -> u64 {
        let start = NonZeroU64::new(self.bytes.len() as u64).map_or(0, |length| n.wrapping_mul(self.size) % length);
        let bytes = self.bytes.iter().skip(start as usize).take(self.size as usize);
        bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}
