//! An exact `remf`. Vulkan's `FRem` is `x - y * trunc(x / y)`, which is far off once the quotient is inexact.

use super::helper::Helper;
use crate::spv::{Ty, Val};
use spirv::Op;

/// C's `fmod` of lanes of `f32` or `f64`.
pub(super) fn exact<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    let (b, ty) = (x.b, x.ty());
    let (helper, body): (_, &dyn Fn([Val<'b>; 4]) -> Val<'b>) =
        if ty.bits() == 64 { (Helper::DoubleRemainder, &of_doubles) } else { (Helper::Remainder, &of_singles) };
    b.vector(ty.lanes(), &mut |n| b.call_helper(helper as u32, ty.lane(), &[x.lane(n), y.lane(n)], body))
}

/// With significands `s` and `m` and exponents `gap` apart, this is `s * 2^gap mod m`. Three squarings make the power,
/// so there is no loop, which some drivers are slow to compile once for each lane.
fn of_singles<'b>([x, y, ..]: [Val<'b>; 4]) -> Val<'b> {
    let split = |value: Val<'b>| {
        let bits = value.bitcast(Ty::I32) & (u32::MAX >> 1);
        let exponent = (bits >> 23).unsigned_max(1);
        (bits, exponent, bits - ((exponent - 1) << 23))
    };
    let ((x_bits, x_exponent, significand), (y_bits, y_exponent, modulus)) = (split(x), split(y));
    let (gap, modulus) = (x_exponent - y_exponent, modulus.unsigned_max(1));

    let float = |word: Val<'b>| word.convert(Op::ConvertUToF, Ty::F32);
    let reciprocal = 1.0 / float(modulus);
    let times = |one: Val<'b>, other: Val<'b>| {
        // The estimate is within 16 of the quotient, so what it leaves fits a word.
        let estimate = (float(one) * float(other) * reciprocal).convert(Op::ConvertFToU, Ty::I32);
        (one * other - (estimate - 16) * modulus) % modulus
    };
    let eighth_root = (gap.literal(1) << (gap >> 3 & 31)) % modulus;
    let power = (0..3).fold(eighth_root, |power, _| times(power, power));
    let rest = times(power, (significand << (gap & 7)) % modulus);

    let magnitude = float(rest) * f64::from(f32::EPSILON) * (y_exponent << 23).bitcast(Ty::F32);
    let infinity = f32::INFINITY.to_bits();
    let is_defined = x_bits.ult(infinity) & (y_bits - 1).ult(infinity);
    is_defined.select(x_bits.ult(y_bits).select(x, magnitude.signed_like(x)), f64::NAN)
}

/// Long division in base 2, in which no step rounds: a multiple of the divisor doubles while it fits, and then halves.
fn of_doubles<'b>([x, y, ..]: [Val<'b>; 4]) -> Val<'b> {
    /// Twice the binades of `f64`, which ends the loop on a device that flushes subnormals.
    const MOST_STEPS: u32 = 4200;
    let (b, dividend, divisor) = (x.b, x.magnitude(), y.magnitude());
    let is_defined = x.is_finite() & !(y.is_zero() | y.is_nan());
    let none = b.word(0);

    let division = b.begin_loop();
    let (rest, multiple, steps) = (b.carry(dividend), b.carry(divisor), b.carry(none));
    b.loop_while(division, is_defined & y.is_finite() & rest.ge(divisor) & steps.ult(MOST_STEPS));
    let doubled = multiple + multiple;
    let grows = multiple.is_within(libm::scalbn(1.0, 1023)) & rest.ge(doubled);
    b.set_next(rest.id, (rest.ge(multiple) & !grows).select(rest - multiple, rest).id);
    b.set_next(multiple.id, grows.select(doubled, multiple * 0.5).id);
    b.set_next(steps.id, (steps + 1).id);
    b.end_loop(division);
    is_defined.select(b.exit(division, rest.id).signed_like(x), f64::NAN)
}
