//! Constants that do not fit an `index` of 32 bits. Each gives the right answer or an error, and is never cut short.

use super::map::ValueMap;
use crate::base::{Error, Failed, OrInternal, Result};
use crate::ir::{DYNAMIC, Type, Value};
use crate::lower::scalar::Num;

impl<'a> ValueMap<'a> {
    pub fn fits_index(&self, value: i64) -> bool {
        self.types.index_bits == 64 || i32::try_from(value).is_ok()
    }

    pub fn check_index(&self, value: i64) -> Result<i64> {
        if self.fits_index(value) { Ok(value) } else { Err(self.too_wide(value)) }
    }

    /// An `index` that the source states, in an attribute or an affine map.
    pub fn index_constant(&self, value: i64) -> Result<Num<'a>> {
        Ok(self.small_index(self.check_index(value)?))
    }

    /// An entry of one of MLIR's mixed lists: the number itself, or if that is dynamic the next of its operands.
    pub fn mixed_index(&self, entry: i64, operands: &mut dyn Iterator<Item = &Value>) -> Result<Num<'a>> {
        if entry == DYNAMIC {
            self.num(*operands.next().or_internal(self.reporter)?)
        } else {
            self.index_constant(entry)
        }
    }

    #[cold]
    pub fn too_wide(&self, value: i64) -> Failed {
        let template = "{} does not fit an `index` of 32 bits\nset the option `index_bits` to 64 (--index-bits 64)";
        self.reporter.fail(Error::Unsupported, template, &[&value])
    }

    /// The number that a value stands for, if it is an `index` constant that does not fit. Such a value has no ids.
    pub fn wide_constant(&self, value: Value) -> Option<i64> {
        if self.ir.type_of(value) != Type::INDEX {
            return None;
        }
        self.ir.constant_of(value).map(|bits| bits as i64).filter(|&number| !self.fits_index(number))
    }
}
