//! Binary floating-point formats, as plain arithmetic on `f64`.

/// What a format does with its highest exponent and its negative zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Specials {
    /// The highest exponent holds the infinities and NaNs.
    Ieee,
    /// There is no infinity, and the all-ones magnitude is NaN.
    NanAllOnes,
    /// There is no infinity, and what would be negative zero is NaN.
    NanNegativeZero,
}

/// A floating-point format of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    /// The type's name in MLIR.
    pub name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

impl Float {
    /// `f16`.
    pub const F16: Self = Self::new("f16", 5, 10, 15, Specials::Ieee);
    /// `bf16`.
    pub const BF16: Self = Self::new("bf16", 8, 7, 127, Specials::Ieee);
    /// `f32`.
    pub const F32: Self = Self::new("f32", 8, 23, 127, Specials::Ieee);
    /// `f64`.
    pub const F64: Self = Self::new("f64", 11, 52, 1023, Specials::Ieee);
    /// The formats of 8 bits.
    pub const F8: [Self; 4] = [
        Self::new("f8E5M2", 5, 2, 15, Specials::Ieee),
        Self::new("f8E4M3FN", 4, 3, 7, Specials::NanAllOnes),
        Self::new("f8E5M2FNUZ", 5, 2, 16, Specials::NanNegativeZero),
        Self::new("f8E4M3FNUZ", 4, 3, 8, Specials::NanNegativeZero),
    ];

    const fn new(name: &'static str, exponent_bits: u32, fraction_bits: u32, bias: i32, specials: Specials) -> Self {
        Self { name, exponent_bits, fraction_bits, bias, specials }
    }

    /// The format that MLIR calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        [Self::F16, Self::BF16, Self::F32, Self::F64].into_iter().chain(Self::F8).find(|format| format.name == name)
    }

    /// The size in bits.
    pub fn bits(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    /// The least positive normal value.
    pub fn min_normal(self) -> f64 {
        self.decode(1 << self.fraction_bits)
    }

    fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The least magnitude, as bits, that is not a finite number.
    fn first_special(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign_bit() - (1 << self.fraction_bits),
            Specials::NanAllOnes => self.sign_bit() - 1,
            Specials::NanNegativeZero => self.sign_bit(),
        }
    }

    /// The value of a bit pattern.
    pub fn decode(self, bits: u64) -> f64 {
        if self == Self::F64 {
            return f64::from_bits(bits);
        }
        let magnitude = bits & (self.sign_bit() - 1);
        let value = if self.specials == Specials::Ieee && magnitude == self.first_special() {
            f64::INFINITY
        } else if magnitude >= self.first_special() || bits == self.first_special() {
            f64::NAN
        } else {
            let exponent = (magnitude >> self.fraction_bits).max(1);
            let significand = magnitude - ((exponent - 1) << self.fraction_bits);
            significand as f64 * 2f64.powi(exponent as i32 - self.bias - self.fraction_bits as i32)
        };
        if bits & self.sign_bit() == 0 { value } else { -value }
    }

    /// The bit pattern nearest to `value`, ties to even. Overflow gives infinity, or NaN in a format that has none.
    pub fn encode(self, value: f64) -> u64 {
        if self == Self::F64 {
            return value.to_bits();
        }
        let magnitude = if value.is_nan() && self.specials == Specials::Ieee {
            self.first_special() | 1 << (self.fraction_bits - 1)
        } else if value.is_finite() {
            let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(1 - self.bias);
            let significand = (value.abs() * 2f64.powi(self.fraction_bits as i32 - exponent)).round_ties_even();
            ((((exponent + self.bias - 1) as u64) << self.fraction_bits) + significand as u64).min(self.first_special())
        } else {
            self.first_special()
        };
        let unsigned_zero = magnitude == 0 && self.specials == Specials::NanNegativeZero;
        if value.is_sign_negative() && !unsigned_zero { magnitude | self.sign_bit() } else { magnitude }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f32_agrees_with_the_host() {
        for bits in (0..u32::MAX).step_by(65_521).filter(|&bits| f32::from_bits(bits).is_finite()) {
            let value = f64::from(f32::from_bits(bits));
            assert_eq!(Float::F32.decode(bits.into()), value);
            let between = value * 1.000_000_07;
            assert_eq!(Float::F32.encode(between), u64::from((between as f32).to_bits()));
        }
    }

    #[test]
    fn narrow_formats_have_their_published_ranges() {
        let greatest = |format: Float| {
            (0..1 << format.bits()).map(|bits| format.decode(bits)).filter(|value| value.is_finite()).fold(0., f64::max)
        };
        assert_eq!(greatest(Float::F16), 65504.);
        assert_eq!(Float::F8.map(greatest), [57344., 448., 57344., 240.]);
        assert_eq!(Float::F8.map(|format| format.decode(1).log2()), [-16., -9., -17., -10.]);
        assert_eq!(Float::F8.map(|format| format.encode(-1e9)), [0xfc, 0xff, 0x80, 0x80]);
        assert_eq!(
            [65519., 65520., 2049., 2051.].map(|value| Float::F16.encode(value)),
            [0x7bff, 0x7c00, 0x6800, 0x6802]
        );
    }
}
