//! Constants that do not fit an `index` of 32 bits. Each gives the right answer or an error, and is never cut short.

use super::scalar::Num;
use super::state::Lowering;
use crate::base::{Error, Failed, Result};
use crate::convert::Element;
use crate::ir::{AttrData, Key, Op, OpId, OpKind, Recipe, Type, Value};

impl<'a> Lowering<'a> {
    pub fn fits_index(&self, value: i64) -> bool {
        self.types.index_bits == 64 || i32::try_from(value).is_ok()
    }

    pub fn check_index(&self, value: i64) -> Result<i64> {
        if self.fits_index(value) { Ok(value) } else { Err(self.too_wide(value)) }
    }

    /// An `index` that the source states, in an attribute or an affine map.
    pub fn index_constant(&self, value: i64) -> Result<Num<'a>> {
        Ok(self.integer(self.index, self.check_index(value)?))
    }

    #[cold]
    pub fn too_wide(&self, value: i64) -> Failed {
        self.reporter.fail(Error::Unsupported, "{} does not fit an `index` of 32 bits\nuse --index-bits 64", &[&value])
    }

    /// The number that a value stands for, if it is an `index` constant that does not fit. Such a value has no ids.
    pub fn wide_constant(&self, value: Value) -> Option<i64> {
        let definition = self.ir.values.at(value).definition;
        if self.ir.type_of(value) != Type::INDEX || definition == OpId::NONE {
            return None;
        }
        match self.ir.attribute(self.ir.op(definition), Key::Value)? {
            AttrData::Number(bits) => Some(bits as i64).filter(|&number| !self.fits_index(number)),
            _ => None,
        }
    }

    /// An elementwise operation on a wide constant, which is computed in 64 bits if its result is sure to fit.
    /// Frameworks write "to the end" as a minimum with the greatest `i64`.
    pub fn on_wide_constant(&mut self, op: &Op, constant: i64) -> Result {
        use OpKind::*;
        let kind = if let Recipe::Like(other) = op.kind.row().recipe { other } else { op.kind };
        let modifiers = self.modifiers(op);
        // Where the sign plays no part, a constant also fits as an unsigned number.
        let ignores_sign = match kind {
            AddI | SubI | MulI | AndI | OrI | XOrI | ShLI | ShRUI | DivUI | RemUI | CeilDivUI | MinUI | MaxUI => true,
            CmpI => !(2..6).contains(&modifiers.predicate),
            _ => false,
        };
        let constants = || self.ir.operands(op).iter().filter_map(|&operand| self.wide_constant(operand));
        let repr = match kind {
            _ if ignores_sign && constants().all(|constant| u32::try_from(constant).is_ok()) => self.index,
            CmpI | ExtSI | ExtUI => self.types.repr(Element::Int(64))?,
            MinSI | MaxSI if constants().count() == 1 && (constant > 0) == (kind == MinSI) => {
                self.types.repr(Element::Int(64))?
            }
            _ => return Err(self.too_wide(constant)),
        };
        let operand = |n: usize| {
            let value = self.operand(op, n.min(op.operands.len as usize - 1));
            match self.wide_constant(value) {
                Some(constant) => Ok(self.integer(repr, constant)),
                None => self.cast(ExtSI, self.num(value)?, repr),
            }
        };
        let (operands, result) = ([operand(0)?, operand(1)?], self.shape(self.result_type(op))?.repr);
        let computed_in = if matches!(kind, MinSI | MaxSI) { repr } else { result };
        let [value, _] = self.math.apply(kind, modifiers, &operands, computed_in)?;
        self.define(op.first_result, self.cast(TruncI, value, result)?)
    }
}
