//! Scalar types, and how their values are spelled and lie in a buffer. A value is always its bits in a `u64`.

use std::fmt;

use anyhow::{Context, Result, ensure};

use crate::Float;

/// A scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// An integer of this many bits. `i1` takes a byte.
    Int(u32),
    /// `index`, at its default of 32 bits.
    Index,
    /// `i1` under `--bool-bits 1`.
    Bit,
    /// A float.
    Float(Float),
}

impl Element {
    /// The type with this name: MLIR's, or `bit`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "index" => Some(Self::Index),
            "bit" => Some(Self::Bit),
            _ => match name.strip_prefix('i') {
                Some(width) => width.parse().ok().filter(|width| (1..=64).contains(width)).map(Self::Int),
                None => Float::named(name).map(Self::Float),
            },
        }
    }

    /// The size of a value in bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Index => 32,
            Self::Bit => 1,
            Self::Float(format) => format.bits(),
        }
    }

    /// The bits that a value may set.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// A value as a two's complement number.
    pub fn signed(self, value: u64) -> i64 {
        (value as i64) << (64 - self.bits()) >> (64 - self.bits())
    }

    fn stored_bits(self) -> usize {
        match self {
            Self::Bit | Self::Int(2 | 4) => self.bits() as usize,
            _ => self.bits().next_power_of_two().max(8) as usize,
        }
    }

    /// The bytes of a buffer with these values, padded to a word.
    pub fn pack(self, values: &[u64]) -> Vec<u8> {
        let bits = self.stored_bits();
        let mut bytes = vec![0; (values.len() * bits).div_ceil(32) * 4];
        for (index, value) in values.iter().enumerate() {
            let shifted = (value << (index * bits % 8)).to_le_bytes();
            for (byte, part) in bytes[index * bits / 8..][..bits.div_ceil(8)].iter_mut().zip(shifted) {
                *byte |= part;
            }
        }
        bytes
    }

    /// The value at `index` of a buffer. A bool keeps its whole byte, which has to be 0 or 1.
    pub fn unpack(self, bytes: &[u8], index: usize) -> u64 {
        let bits = self.stored_bits();
        let stored = &bytes[index * bits / 8..][..bits.div_ceil(8)];
        let value = stored.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)) >> (index * bits % 8);
        if self == Self::Int(1) { value } else { value & self.mask() }
    }

    /// Reads a decimal number, `nan`, `inf`, or a bit pattern in hexadecimal.
    pub fn parse(self, text: &str) -> Result<u64> {
        let bad = || format!("`{text}` is not a value of {self}");
        let value = match (text.strip_prefix("0x"), self) {
            (Some(digits), _) => i128::from_str_radix(digits, 16).with_context(bad)?,
            (None, Self::Float(format)) => format.encode(text.parse().with_context(bad)?).into(),
            (None, _) => text.parse().with_context(bad)?,
        };
        ensure!((-(1 << (self.bits() - 1))..=self.mask().into()).contains(&value), bad());
        Ok(value as u64 & self.mask())
    }

    /// Spells a value as [`Element::parse`] reads it.
    pub fn spell(self, value: u64) -> String {
        match self {
            Self::Float(format) => format!("{:?}", format.decode(value)),
            _ if self.bits() == 1 => value.to_string(),
            _ => self.signed(value).to_string(),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Index => f.write_str("index"),
            Self::Bit => f.write_str("bit"),
            Self::Float(format) => f.write_str(format.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_are_dense_little_endian_and_padded() {
        assert_eq!(Element::Bit.pack(&[1, 0, 1, 1, 0, 0, 0, 0, 1]), [0b1101, 1, 0, 0]);
        assert_eq!(Element::Int(1).pack(&[1, 0, 1]), [1, 0, 1, 0]);
        assert_eq!(Element::Int(4).pack(&[1, 2, 15]), [0x21, 0x0f, 0, 0]);
        assert_eq!(Element::Int(12).pack(&[0x123, 0xfff]), [0x23, 0x01, 0xff, 0x0f]);
        assert_eq!(Element::Int(4).unpack(&[0x21, 0x7f], 3), 7);
    }
}
