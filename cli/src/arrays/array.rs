//! An array of NumPy's, in row-major order and little-endian.

use spvlower_core::FloatFormat;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
    /// Bytes without a meaning, which is how NumPy saves the floats of `ml_dtypes`.
    Raw,
}

/// The type of an array's elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DType {
    pub kind: Kind,
    /// Of one number. A complex element is two.
    pub bytes: usize,
    pub is_complex: bool,
}

impl DType {
    pub fn element_bytes(self) -> usize {
        self.bytes << u32::from(self.is_complex)
    }
}

impl fmt::Display for DType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match self.kind {
            Kind::Bool => return out.write_str("bool"),
            _ if self.is_complex => "complex",
            Kind::Signed => "int",
            Kind::Unsigned => "uint",
            Kind::Float => "float",
            Kind::Raw => "void",
        };
        write!(out, "{word}{}", self.element_bytes() * 8)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Number {
    Integer(i128),
    Real(f64),
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(out, "{value}"),
            Self::Real(value) => write!(out, "{value:?}"),
        }
    }
}

pub struct Array {
    pub(super) dtype: DType,
    pub shape: Vec<u64>,
    pub(super) data: Vec<u8>,
}

/// The number whose little-endian bytes these are.
pub(super) fn bits_of(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

pub(super) fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits as i64) << (64 - width) >> (64 - width)
}

/// A shape as NumPy prints it.
pub fn spell_shape(shape: &[u64]) -> String {
    let sizes = shape.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
    format!("({sizes}{})", if shape.len() == 1 { "," } else { "" })
}

impl Array {
    /// Every number in order, a complex element as its two parts. Raw bytes count as unsigned.
    pub(super) fn numbers(&self) -> impl Iterator<Item = Number> {
        let DType { kind, bytes, .. } = self.dtype;

        self.data.chunks_exact(bytes).map(bits_of).map(move |bits| match (kind, bytes) {
            (Kind::Bool, _) => Number::Integer((bits != 0).into()),
            (Kind::Signed, _) => Number::Integer(sign_extend(bits, bytes as u32 * 8).into()),
            (Kind::Unsigned | Kind::Raw, _) => Number::Integer(bits.into()),
            (Kind::Float, 2) => Number::Real(FloatFormat::F16.decode(bits)),
            (Kind::Float, 4) => Number::Real(f32::from_bits(bits as u32).into()),
            (Kind::Float, _) => Number::Real(f64::from_bits(bits)),
        })
    }
}
