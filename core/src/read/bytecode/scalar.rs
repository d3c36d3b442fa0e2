//! Scalar types, and the numbers that have them.

use super::cursor::Cursor;
use super::tables::{Encoded, File};
use crate::base::Result;
use crate::ir::{AttrData, FloatKind, Scalar, Sign, Type};

impl File<'_> {
    /// A type, if it is a scalar.
    pub fn scalar(&self, index: u32) -> Result<Option<Scalar>> {
        use FloatKind::*;
        let (code, mut fields) = match self.ty(index)? {
            Encoded::Builtin(code, fields) => (code, fields),
            Encoded::Text(text) => {
                return Ok(FloatKind::ALL
                    .iter()
                    .find(|kind| kind.name().as_bytes() == text)
                    .copied()
                    .map(Scalar::Float));
            }
            Encoded::Private(_) => return Ok(None),
        };
        let float = |kinds: &[FloatKind], first: u64| kinds.get((code - first) as usize).copied().map(Scalar::Float);
        Ok(match code {
            0 => Some(integer_type(&mut fields)?),
            1 => Some(Scalar::Index),
            3..=8 => float(&[BF16, F16, F32, F64, F80, F128], 3),
            // MLIR 22 writes these as text.
            21..=28 => float(&[TF32, F8E5M2, F8E4M3, F8E4M3FN, F8E5M2FNUZ, F8E4M3FNUZ, F8E4M3B11FNUZ, F8E3M4], 21),
            29..=32 => float(&[F4E2M1FN, F6E2M3FN, F6E3M2FN, F8E8M0FNU], 29),
            _ => None,
        })
    }

    /// Takes the type and the value of an integer or a float. The value is as `AttrData::Number` holds it, and is
    /// missing if it has more than 64 bits.
    pub fn number(&self, fields: &mut Cursor) -> Result<(u32, Option<(u64, Type)>)> {
        let index = self.type_at(fields)?;
        let ty = self.scalar(index)?.map_or(Type::NONE, Type::of);
        let bits = match ty.storage_bits() {
            1..=8 => fields.byte()?.into(),
            9..=64 => fields.signed()? as u64,
            _ => return Ok((index, None)),
        };
        let extended = AttrData::read_scalar(&bits.to_le_bytes(), ty) as u64;
        let has_sign = !ty.is_float() && ty.storage_bits() > 1;
        Ok((index, Some((if has_sign { extended } else { truncate(extended, ty) }, ty))))
    }
}

/// The bits that a scalar type has room for.
pub(super) fn truncate(bits: u64, ty: Type) -> u64 {
    bits & !u64::MAX.unbounded_shl(ty.storage_bits())
}

fn integer_type(fields: &mut Cursor) -> Result<Scalar> {
    let both = fields.varint()?;
    match (both >> 2, [Sign::Signless, Sign::Signed, Sign::Unsigned].get(both as usize & 3)) {
        (width @ ..0x100_0000, Some(&sign)) => Ok(Scalar::Int(width as u32, sign)),
        _ => Err(fields.malformed("an integer type is impossible")),
    }
}
