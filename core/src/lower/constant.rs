//! Constants.

use super::state::Lowering;
use crate::base::{List, Result, fail};
use crate::ir::{AttrData, Key, Op, OpKind, Type};

impl<'a> Lowering<'a> {
    pub fn constant(&mut self, op: &Op) -> Result {
        let ty = self.result_type(op);
        let value = self.ir.attribute(op, Key::Value).unwrap_or_default();
        if self.wide_constant(op.first_result).is_some() {
            self.bind(op.first_result, List::default());
            return Ok(());
        } else if let (AttrData::Number(bits), Some(word)) = (value, self.plain_word(ty)) {
            return self.define_word(op.first_result, self.b.constant(word, bits));
        } else if self.is_tensor(ty) && op.kind == OpKind::Constant {
            return self.tensor_constant(op, value);
        }
        let shape = self.shape(ty)?;
        let made = match (op.kind, value) {
            (OpKind::Poison, _) => self.poison(shape)?,
            (OpKind::IndexSizeOf, _) => self.single(self.integer(self.index, self.types.index_bits.into()))?,
            (_, AttrData::Number(bits)) => self.single(self.math.constant(shape.repr, 1, [bits; 4]))?,
            _ => {
                let dense = self.dense(value, ty, shape.lanes.into())?;
                self.build_chunks(shape, &mut |this, first, count| {
                    Ok(this.math.constant(shape.repr, count, [0, 1, 2, 3].map(|n| dense.scalar(u64::from(first) + n))))
                })?
            }
        };
        self.bind(op.first_result, made.ids);
        Ok(())
    }

    /// The data of a constant of type `ty`, which has `scalars` of them.
    pub fn dense(&self, value: AttrData, ty: Type, scalars: u64) -> Result<Dense<'a>> {
        let Some(bytes) = self.ir.dense(value) else {
            return fail!(self.reporter, Invalid, "the file does not hold the data of this constant");
        };
        let leaf = self.ir.element(self.ir.element(self.ir.element(ty)));
        let bits = if leaf == Type::INDEX { 64 } else { self.types.lanes(leaf)?.0.bits() };
        let size = AttrData::dense_bytes(bits).into();
        if matches!(value, AttrData::Resource(_)) && Some(bytes.len() as u64) != scalars.checked_mul(size) {
            return fail!(
                self.reporter,
                Invalid,
                "a resource of {} bytes does not fit {}",
                bytes.len(),
                self.ir.spell(ty)
            );
        }
        if leaf == Type::INDEX {
            bytes.as_chunks().0.iter().try_for_each(|&index| self.check_index(i64::from_le_bytes(index)).map(drop))?;
        }
        Ok(Dense { bytes, size })
    }
}

/// The scalars of a dense attribute.
#[derive(Clone, Copy)]
pub(super) struct Dense<'a> {
    bytes: &'a [u8],
    size: u64,
}

impl Dense<'_> {
    /// Counting wraps around, which is what a splat needs.
    pub fn scalar(self, n: u64) -> u64 {
        let start = n.wrapping_mul(self.size).checked_rem(self.bytes.len() as u64).unwrap_or_default();
        let bytes = self.bytes.iter().skip(start as usize).take(self.size as usize);
        bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}
