//! Rules that the operations on whole tensors and memrefs share.

use super::Checker;
use crate::base::{PerDimension, Result, collect_dimensions};
use crate::ir::{Op, Scalar, Value, all_compatible, are_distinct_dimensions, compatible, element_count};

impl<'ir> Checker<'ir> {
    /// The operation in whose first block a value is defined.
    pub fn owner_of(&self, value: Value) -> Option<&'ir Op> {
        let block = self.ir.values.at(value).block;
        let before = self.ir.blocks.at(block).first_op.0.checked_sub(1)?;
        self.ir.ops.get(before as usize).filter(|op| op.blocks == block)
    }

    /// Checks that a value's sizes can be these at run time.
    pub fn may_have_shape(&self, value: Value, shape: &[i64]) -> Result {
        if all_compatible(self.shape(value), shape) { Ok(()) } else { self.has_shape(value, &[shape]) }
    }

    /// A shape that is worked out from those of the operands.
    pub fn sizes(&self, sizes: impl IntoIterator<Item = i64>) -> Result<PerDimension<i64>> {
        collect_dimensions(sizes).ok_or_else(|| self.fail("has too many dimensions", &[]))
    }

    /// Checks that a number is one of so many dimensions.
    pub fn dimension(&self, number: i64, rank: usize) -> Result<usize> {
        let dimension = usize::try_from(number).ok().filter(|&dimension| dimension < rank);
        dimension.ok_or_else(|| self.fail("names dimension {}, but there are only {}", &[&number, &rank]))
    }

    pub fn are_distinct_dimensions(&self, list: &[i64], rank: usize) -> Result {
        if are_distinct_dimensions(list, rank) {
            return Ok(());
        }
        Err(self.fail("needs distinct dimensions below {}", &[&rank]))
    }

    pub fn holds_integers(&self, value: Value) -> Result {
        match self.element(value).scalar() {
            Some(Scalar::Int(..) | Scalar::Index) => Ok(()),
            _ => Err(self.mismatch(value, &"integers")),
        }
    }

    /// Checks that `shape` has a size for each dimension of `result`, which can hold the elements of `source`.
    pub fn can_reshape(&self, source: Value, shape: Value, result: Value) -> Result {
        self.has_element_type(result, self.element(source))?;
        self.holds_integers(shape)?;
        self.has_shape(shape, &[&[self.shape(result).len() as i64]])?;
        let [from, to] = [source, result].map(|value| element_count(self.shape(value)));
        if compatible(from, to) { Ok(()) } else { Err(self.fail("cannot make {} elements of {}", &[&to, &from])) }
    }
}
