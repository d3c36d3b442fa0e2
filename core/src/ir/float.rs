//! Rounds numbers to any float format of at most 64 bits, to nearest even.

use super::FloatKind;

/// What a format does with its highest exponent, and with negative zero.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    Ieee,
    /// No infinity. All ones is NaN.
    NanOnly,
    /// No infinity. What would be negative zero is NaN.
    UnsignedZero,
    Finite,
}

impl FloatKind {
    fn specials(self) -> Specials {
        match self {
            Self::F8E4M3FN | Self::F8E8M0FNU => Specials::NanOnly,
            Self::F8E5M2FNUZ | Self::F8E4M3FNUZ | Self::F8E4M3B11FNUZ => Specials::UnsignedZero,
            Self::F6E2M3FN | Self::F6E3M2FN | Self::F4E2M1FN => Specials::Finite,
            _ => Specials::Ieee,
        }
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
        let bias = match self {
            Self::F8E4M3B11FNUZ => 11,
            _ => (1 << exponent_bits >> 1) - i32::from(specials != Specials::UnsignedZero),
        };
        // A format of exponents alone has no subnormals and no zero: its lowest exponent is an ordinary one.
        let lowest = i32::from(stored != 0);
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
