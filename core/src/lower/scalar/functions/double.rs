//! The exponential and the logarithm of an `f64`, for which Vulkan has no instruction.

use super::common::multiply_add;
use crate::lower::scalar::float::{join_words, split_words};
use crate::lower::scalar::math::Math;
use crate::spv::{Ty, Val};
use core::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use spirv::Op;

/// ln 2 in two parts. The first has 32 bits, so its product with any exponent is exact.
const LN_2_HEAD: f64 = f64::from_bits(LN_2.to_bits() & !0x1f_ffff);
const LN_2_TAIL: f64 = 1.908_214_929_270_587_7e-10;
/// Where the exponent lies in the high word, and its bias.
const SHIFT: u32 = 20;
const BIAS: u32 = 1023;

impl<'b> Math<'b> {
    /// `e^x = 2^k e^r`, where `r` is at most ln 2 / 2 and 14 terms of Taylor's series are enough. NaN gives a number.
    pub(super) fn double_exp_of_number(self, x: Val<'b>) -> Val<'b> {
        /// The logarithm of the greatest `f64`.
        const OVERFLOW: f64 = 709.782_712_893_384;
        let x = x.magnitude_up_to(750.0).signed_like(x);
        let k = (x * LOG2_E + 0.5).floor();
        let r = x - k * LN_2_HEAD - k * LN_2_TAIL;
        let one = x.real(1.0);
        let series = (1..=13).rev().fold(one, |sum, n| multiply_add(r * (1.0 / f64::from(n)), sum, one));
        // In two factors, each of which is a normal number.
        let whole = k.convert(Op::ConvertFToS, Ty::I32);
        let (half, rest) = (whole.sar(1), whole - whole.sar(1));
        let power = |part: Val<'b>| ((part + BIAS) << SHIFT).as_top_of(Ty::F64);
        let (first, second) = (power(half), power(rest));
        self.infinite_if(x.gt(OVERFLOW), series * first * second)
    }

    pub(super) fn double_log(self, x: Val<'b>) -> Val<'b> {
        let value = x.is_finite().select(double_log_of_positive(x), x);
        self.pole(x.is_zero(), f64::NEG_INFINITY, self.nan_if(x.sign_bit(), value))
    }
}

/// `ln x = k ln 2 + 2 atanh((m - 1) / (m + 1))`, where `m` lies between √½ and √2.
pub(super) fn double_log_of_positive(x: Val) -> Val {
    const LEAST_MANTISSA: u32 = (FRAC_1_SQRT_2.to_bits() >> 32) as u32;
    // A subnormal is its bits times 2^-1074. They are converted as integers, since arithmetic may flush it.
    let ([low, high], is_subnormal) = (split_words(x), x.is_within(f64::MIN_POSITIVE));
    let bits = high.convert(Op::ConvertUToF, Ty::F64) * (1u64 << 32) as f64 + low.convert(Op::ConvertUToF, Ty::F64);
    let [low, high] = split_words(is_subnormal.select(bits, x));
    let exponent = (high - LEAST_MANTISSA).sar(SHIFT);
    let m = join_words([low, high - (exponent << SHIFT)], Ty::F64);
    let k = is_subnormal.select(exponent - 1074, exponent).convert(Op::ConvertSToF, Ty::F64);
    let s = (m - 1.0) / (m + 1.0);
    let term = |n: u32| s.real(2.0 / f64::from(2 * n + 1));
    let series = (0..11).rev().fold(term(11), |sum, n| multiply_add(sum, s * s, term(n)));
    k * LN_2_HEAD + (s * series + k * LN_2_TAIL)
}
