//! The float formats of at most 64 bits: their ranges, their values, and rounding to them to nearest even.

macro_rules! floats {
    ($($kind:ident $name:literal $exponent:literal $mantissa:literal $bits:literal,)*) => {
        /// A float format. The table gives its name in MLIR, and the bits of its exponent, its mantissa and the whole.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum FloatKind { $($kind),* }

        impl FloatKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }

            pub fn from_name(name: &[u8]) -> Option<Self> {
                Self::ALL.iter().copied().find(|kind| kind.name().as_bytes() == name)
            }

            pub fn exponent_bits(self) -> u32 {
                match self { $(Self::$kind => $exponent,)* }
            }

            /// Stored bits of the significand.
            pub fn mantissa_bits(self) -> u32 {
                match self { $(Self::$kind => $mantissa,)* }
            }

            pub const fn bits(self) -> u32 {
                match self { $(Self::$kind => $bits,)* }
            }
        }
    };
}

floats! {
    F32 "f32" 8 23 32,
    F16 "f16" 5 10 16,
    BF16 "bf16" 8 7 16,
    F64 "f64" 11 52 64,
    F8E5M2 "f8E5M2" 5 2 8,
    F8E4M3 "f8E4M3" 4 3 8,
    F8E4M3FN "f8E4M3FN" 4 3 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 5 2 8,
    F8E4M3FNUZ "f8E4M3FNUZ" 4 3 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 4 3 8,
    F8E3M4 "f8E3M4" 3 4 8,
    F8E8M0FNU "f8E8M0FNU" 8 0 8,
    F6E2M3FN "f6E2M3FN" 2 3 6,
    F6E3M2FN "f6E3M2FN" 3 2 6,
    F4E2M1FN "f4E2M1FN" 2 1 4,
    TF32 "tf32" 8 10 19,
    F80 "f80" 15 64 80,
    F128 "f128" 15 112 128,
}

/// What a format does with its highest exponent, and with negative zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Specials {
    Ieee,
    /// No infinity. All ones is NaN.
    NanOnly,
    /// No infinity. What would be negative zero is NaN.
    UnsignedZero,
    Finite,
}

impl FloatKind {
    pub fn specials(self) -> Specials {
        match self {
            Self::F8E4M3FN | Self::F8E8M0FNU => Specials::NanOnly,
            Self::F8E5M2FNUZ | Self::F8E4M3FNUZ | Self::F8E4M3B11FNUZ => Specials::UnsignedZero,
            Self::F6E2M3FN | Self::F6E3M2FN | Self::F4E2M1FN => Specials::Finite,
            _ => Specials::Ieee,
        }
    }

    /// A format of exponents alone has no sign, no subnormals and no zero: its lowest exponent is an ordinary one.
    pub fn has_zero(self) -> bool {
        self.mantissa_bits() != 0
    }

    fn bias(self) -> i32 {
        match self {
            Self::F8E4M3B11FNUZ => 11,
            _ => (1 << self.exponent_bits() >> 1) - i32::from(self.specials() != Specials::UnsignedZero),
        }
    }

    /// The exponent of the smallest normal number.
    pub fn lowest_exponent(self) -> i32 {
        i32::from(self.has_zero()) - self.bias()
    }

    /// The exponent of the largest finite number.
    pub fn highest_exponent(self) -> i32 {
        let reserved = self.specials() == Specials::Ieee || !self.has_zero();
        (1 << self.exponent_bits()) - 1 - i32::from(reserved) - self.bias()
    }

    /// The largest finite number.
    pub fn largest(self) -> f64 {
        let lacking = if self == Self::F8E4M3FN { 2.0 } else { 1.0 };
        libm::scalbn(2.0 - libm::scalbn(lacking, -(self.mantissa_bits() as i32)), self.highest_exponent())
    }

    /// Whether every value of `other` is one of this format.
    pub fn holds(self, other: Self) -> bool {
        let finest = |kind: Self| kind.lowest_exponent() - kind.mantissa_bits() as i32;
        self == other
            || self.specials() == Specials::Ieee
                && self.mantissa_bits() >= other.mantissa_bits()
                && self.highest_exponent() >= other.highest_exponent()
                && finest(self) <= finest(other)
    }

    /// The number that has these bits. Any above the format's width are ignored, and so is the payload of a NaN.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F32 => return f32::from_bits(bits as u32).into(),
            Self::F64 | Self::F80 | Self::F128 => return f64::from_bits(bits),
            _ => {}
        }
        let stored = self.mantissa_bits();
        let sign_bit = 1u64 << (self.exponent_bits() + stored);
        let (negative, magnitude) = (bits & sign_bit != 0 && self.has_zero(), bits & (sign_bit - 1));
        let (biased, fraction) = ((magnitude >> stored) as i32, magnitude & ((1 << stored) - 1));
        let exponent = (biased - self.bias()).max(self.lowest_exponent());
        let leading = u64::from(biased != 0 || !self.has_zero()) << stored;
        let value = match self.specials() {
            Specials::Ieee if exponent > self.highest_exponent() && fraction == 0 => f64::INFINITY,
            Specials::Ieee if exponent > self.highest_exponent() => f64::NAN,
            Specials::NanOnly if magnitude == sign_bit - 1 => f64::NAN,
            Specials::UnsignedZero if negative && magnitude == 0 => f64::NAN,
            _ => libm::scalbn((leading | fraction) as f64, exponent - stored as i32),
        };
        if negative { -value } else { value }
    }

    /// The bits of the `f32` that has the same value as these bits of a smaller format, or the same NaN payload.
    pub fn widen(self, bits: u64) -> u32 {
        let value = self.decode(bits);
        match self.specials() {
            Specials::Ieee if value.is_nan() => {
                let payload = (bits << self.spare_mantissa_bits()) as u32 & 0x7f_ffff;
                u32::from(value.is_sign_negative()) << 31 | f32::INFINITY.to_bits() | payload
            }
            _ => Self::F32.encode(value) as u32,
        }
    }

    /// The inverse of [`FloatKind::widen`], which rounds what is not a value of this format.
    pub fn narrow(self, single: u32) -> u64 {
        let (value, payload) = (f32::from_bits(single), u64::from(single & 0x7f_ffff) >> self.spare_mantissa_bits());
        let signed = |magnitude: f64| self.encode(if single >> 31 == 0 { magnitude } else { -magnitude });
        match self.specials() {
            Specials::Ieee if value.is_nan() && payload != 0 => signed(f64::INFINITY) | payload,
            _ => signed(f64::from(value).abs()),
        }
    }

    /// The bits of an `f32`'s mantissa that this format lacks.
    pub fn spare_mantissa_bits(self) -> u32 {
        23u32.saturating_sub(self.mantissa_bits())
    }

    /// The bits of the number in this format that is nearest to `value`.
    pub fn encode(self, value: f64) -> u64 {
        let (negative, bits) = (value.is_sign_negative(), value.to_bits());
        let (exponent, fraction) = ((bits >> 52) as i32 & 0x7ff, bits & ((1 << 52) - 1));
        match (exponent, fraction) {
            (0, _) => self.round(negative, fraction, -1074),
            (0x7ff, 1..) if self.specials() == Specials::Ieee => {
                self.round(negative, 1, 2000) | 1u64.wrapping_shl(self.mantissa_bits().wrapping_sub(1))
            }
            (0x7ff, _) => self.round(negative, 1, 2000),
            _ => self.round(negative, fraction | 1 << 52, exponent - 1075),
        }
    }

    /// The bits nearest to `significand` × 2^`exponent`. One that was cut short to 64 bits must have its lowest set.
    pub fn round(self, negative: bool, significand: u64, exponent: i32) -> u64 {
        let (stored, specials) = (self.mantissa_bits().min(52), self.specials());
        let exponent_bits = self.exponent_bits().min(11);
        let (bias, lowest) = (self.bias(), i32::from(self.has_zero()));
        let zeros = significand.leading_zeros();
        let biased = (exponent + 63 - zeros as i32 + bias).min(1 << exponent_bits);
        let dropped = (63 - stored + (lowest - biased).max(0) as u32).min(65);
        let wide = u128::from(significand) << zeros;
        let kept = ((wide + (1 << dropped >> 1) - 1 + (wide >> dropped & 1)) >> dropped) as u64;
        // The leading bit of `kept` carries into the exponent.
        let magnitude = (((biased.max(lowest) as u64) << stored) + kept).saturating_sub(1 << stored);
        let magnitude = if significand == 0 { 0 } else { magnitude };

        let sign_bit = 1u64 << (exponent_bits + stored);
        let sign = if negative && stored != 0 { sign_bit } else { 0 };
        match specials {
            Specials::Ieee => sign | magnitude.min(sign_bit - (1 << stored)),
            Specials::NanOnly | Specials::Finite => sign | magnitude.min(sign_bit - 1),
            Specials::UnsignedZero if magnitude >= sign_bit => sign_bit,
            Specials::UnsignedZero if magnitude == 0 => 0,
            Specials::UnsignedZero => sign | magnitude,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FloatKind::*;

    #[test]
    fn rounding_to_f32_and_f64_agrees_with_the_processor() {
        let mut bits = 1u64;
        for _ in 0..200_000 {
            bits = crate::base::mix(bits, 1);
            let near_f32 = f64::from(f32::from_bits(bits as u32)).to_bits() ^ (bits >> 61 << 26);
            for value in [bits, near_f32].map(f64::from_bits).into_iter().filter(|value| !value.is_nan()) {
                assert_eq!(F32.encode(value), u64::from((value as f32).to_bits()), "{value:e}");
                assert_eq!(F64.encode(value), value.to_bits(), "{value:e}");
            }
        }
    }

    #[test]
    fn every_small_value_survives_f32() {
        for &kind in super::FloatKind::ALL.iter().filter(|kind| kind.bits() <= 16) {
            let patterns = 0..1 << kind.bits();
            patterns.clone().for_each(|bits| assert_eq!(kind.narrow(kind.widen(bits)), bits, "{}", kind.name()));
            let finite = patterns.map(|bits| kind.decode(bits)).filter(|value| value.is_finite());
            assert_eq!(finite.fold(0.0, f64::max), kind.largest(), "{}", kind.name());
        }
    }

    #[test]
    fn each_format_has_its_own_edges() {
        let cases = [
            (F16, 65519.9, 0x7bff),
            (F16, 65520.0, 0x7c00),
            (F16, f64::NAN, 0x7e00),
            (BF16, -1.0, 0xbf80),
            (F8E4M3FN, 464.0, 0x7e),
            (F8E4M3FN, 465.0, 0x7f),
            (F8E5M2FNUZ, -0.0, 0),
            (F8E4M3FNUZ, 1.0, 0x40),
            (F8E4M3FNUZ, 250.0, 0x80),
            (F8E8M0FNU, 1.0, 127),
            (F4E2M1FN, -100.0, 0xf),
        ];
        for (kind, value, bits) in cases {
            assert_eq!(kind.encode(value), bits, "{value} in {}", kind.name());
        }
    }
}
