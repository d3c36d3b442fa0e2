//! `f64` where the device has no instruction for it: functions of constants, and conversions by integer arithmetic.

use crate::ir::OpKind;
use crate::spv::{Ty, Val};
use spirv::Op;

const SIGN: u32 = 1 << 31;
/// How much greater the exponent field of an `f64` is than that of an `f32` of the same value.
const REBIAS: u32 = 1023 - 127;
/// The high word of an `f64` that is infinite.
const INFINITY: u32 = 0x7ff0_0000;

/// A function of constants, if it is one that frameworks compute their scales with.
pub(super) fn fold<'b>(kind: OpKind, x: Val<'b>, y: Val<'b>) -> Option<Val<'b>> {
    let (first, second) = (x.real_constant().filter(|_| x.b.simplifies())?, y.real_constant()?);
    Some(x.real(match kind {
        OpKind::Exp => libm::exp(first),
        OpKind::Exp2 => libm::pow(2.0, first),
        OpKind::Log => libm::log(first),
        OpKind::Log2 => libm::log2(first),
        OpKind::PowF => libm::pow(first, second),
        _ => return None,
    }))
}

/// The nearest `f32`, with ties to even.
pub(super) fn narrow<'b>([low, high]: [Val<'b>; 2]) -> Val<'b> {
    let magnitude = high & !SIGN;
    let exponent = magnitude >> 20;
    // The top 31 bits of the significand. The last also says whether any that follow are set.
    let significand = (magnitude & 0xf_ffff | 1 << 20) << 10 | low >> 22 | (low << 10).unsigned_min(1);
    let normal = exponent.unsigned_clamp(REBIAS + 1, REBIAS + 255);
    let dropped = normal - exponent.unsigned_min(normal) + 7;
    let shift = dropped.unsigned_min(31);
    let below_half = (shift.literal(1) << (shift - 1)) - 1;
    let rounded = (significand + below_half + (significand >> shift & 1)) >> shift;
    // The leading bit of a normal significand adds 1 to the exponent.
    let finite = (((normal - (REBIAS + 1)) << 23) + rounded).unsigned_min(f32::INFINITY.to_bits());
    let number = dropped.ult(32).select(finite, 0);
    let is_number = (magnitude | low.unsigned_min(1)).ult(INFINITY + 1);
    (is_number.select(number, f32::NAN.to_bits()) | high & SIGN).bitcast(Ty::F32)
}

/// The low and the high word of the `f64` with the same value.
pub(super) fn widen(x: Val) -> [Val; 2] {
    let bits = x.bitcast(Ty::I32);
    let magnitude = bits & !SIGN;
    // A subnormal is its bits times 2^-149, and converting those bits normalises them.
    let is_subnormal = magnitude.ult(1 << 23);
    let normal = is_subnormal.select(magnitude.convert(Op::ConvertUToF, Ty::F32).bitcast(Ty::I32), magnitude);
    let rebias = is_subnormal.select(bits.literal(((REBIAS - 149) << 20).into()), REBIAS << 20);
    let high = magnitude.ult(f32::INFINITY.to_bits()).select((normal >> 3) + rebias, normal >> 3 | INFINITY);
    [normal << 29, magnitude.eq(0).select(magnitude, high) | bits & SIGN]
}
