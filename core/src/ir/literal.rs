//! Numbers as they are written, and their bits once they have a type.

use super::{AttrData, Ir, Scalar, Sign, Type};
use crate::base::{OrInternal, Pool, Reporter, Result, fail};

#[derive(Clone, Copy)]
pub(crate) enum Magnitude {
    Bool(bool),
    Decimal(u64),
    /// For a float, these are its bits.
    Hex(u64),
    Real(f64),
}

#[derive(Clone, Copy)]
pub(crate) struct Literal {
    pub negative: bool,
    pub magnitude: Magnitude,
}

impl Literal {
    /// The number's bits as a scalar of type `ty`. An integer wider than one bit is sign-extended.
    pub fn bits(self, ty: Type, ir: &Ir, reporter: &Reporter) -> Result<u64> {
        let width = ty.storage_bits();
        let unused = 64u32.wrapping_sub(width);
        let bits = match (ty.scalar(), self.magnitude) {
            (Some(_), _) if unused > 63 => {
                return fail!(reporter, Unsupported, "a constant of `{}` cannot be lowered", ir.spell(ty));
            }
            (Some(Scalar::Int(1, _)), Magnitude::Bool(value)) => Some(value.into()),
            (Some(Scalar::Float(kind)), Magnitude::Real(value)) => {
                Some(kind.encode(if self.negative { -value } else { value }))
            }
            (Some(Scalar::Float(_)), Magnitude::Hex(bits)) => {
                (!self.negative && bits.leading_zeros() >= unused).then_some(bits)
            }
            (Some(Scalar::Float(_)), Magnitude::Decimal(magnitude)) => {
                let sign = if self.negative { "-" } else { "" };
                return fail!(reporter, Invalid, "expected a float, found an integer\nwrite `{}{}.0`", sign, magnitude);
            }
            (Some(scalar), Magnitude::Decimal(magnitude) | Magnitude::Hex(magnitude)) => {
                let most = match (scalar, self.negative) {
                    (Scalar::Int(_, Sign::Unsigned), true) => 0,
                    (_, true) => 1 << 63 >> unused,
                    (Scalar::Int(_, Sign::Signed), false) => i64::MAX as u64 >> unused,
                    (_, false) => u64::MAX >> unused,
                };
                let value = if self.negative { magnitude.wrapping_neg() } else { magnitude };
                let extended = if width == 1 { value & 1 } else { ((value << unused) as i64 >> unused) as u64 };
                (magnitude <= most).then_some(extended)
            }
            _ => None,
        };
        bits.map_or_else(|| fail!(reporter, Invalid, "this number is not a value of `{}`", ir.spell(ty)), Ok)
    }
}

impl AttrData {
    /// Appends a scalar of at most 64 bits to the bytes of a dense attribute.
    pub fn push_scalar(bytes: &mut Pool<u8>, bits: u64, ty: Type, reporter: &Reporter) -> Result {
        let width = ty.storage_bits();
        let word = (bits & u64::MAX.wrapping_shr(64u32.wrapping_sub(width))).to_le_bytes();
        bytes.extend(word.get(..Self::dense_bytes(width) as usize).or_internal(reporter)?).map(drop)
    }

    /// The inverse of [`AttrData::push_scalar`], sign-extended.
    pub fn read_scalar(bytes: &[u8], ty: Type) -> i64 {
        let unused = 64u32.wrapping_sub(ty.storage_bits());
        let word = bytes.iter().rfold(0i64, |high, &byte| high << 8 | i64::from(byte));
        word.wrapping_shl(unused).wrapping_shr(unused)
    }
}

impl Ir {
    /// A dense attribute of these elements. If all are equal, only one is kept.
    pub fn intern_dense(&mut self, bytes: &[u8], element: Type) -> Result<AttrData> {
        let size = self.dense_element_bytes(element) as usize;
        let is_splat = bytes.iter().zip(bytes.iter().skip(size)).all(|(a, b)| a == b);
        self.names.intern(bytes.get(..size).filter(|_| is_splat).unwrap_or(bytes)).map(AttrData::Dense)
    }
}
