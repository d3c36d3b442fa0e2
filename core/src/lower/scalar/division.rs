//! Division of 64-bit integers that are pairs of words.

use super::float::join;
use super::helper::Helper;
use super::{Num, wide};
use crate::spv::{Ty, Val};
use core::num::{NonZeroU64, NonZeroU128};
use spirv::Op;

pub(super) fn unsigned_quotient<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    if fit_one_word(x, y) {
        return Num::pair(x.low() / y.low(), x.high());
    }
    if let Some(divisor) = y.constant().and_then(NonZeroU64::new) {
        return by_constant(x, divisor);
    }
    let (b, lanes) = (x.low().b, x.low().lanes());
    // Calls are shared, so both words of a lane come from one.
    let quotient = |lane: u32| {
        let (x, y) = (x.lane(lane), y.lane(lane));
        let words = [x.low(), x.high(), y.low(), y.high()];
        b.call_helper(Helper::LongDivision as u32, Ty::I32.with_lanes(2), &words, &long_division)
    };
    let word = |n: u32| b.vector(lanes, &mut |lane| quotient(lane).lane(n));
    Num::pair(word(0), word(1))
}

pub(super) fn unsigned_remainder<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    match y.constant() {
        Some(divisor) if divisor.is_power_of_two() => x.binary(Op::BitwiseAnd, y - 1),
        _ if fit_one_word(x, y) => Num::pair(x.low() % y.low(), x.high()),
        _ => x - x / y * y,
    }
}

pub(super) fn signed_quotient<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    (x.magnitude() / y.magnitude()).negate_if((x.high() ^ y.high()).lt(0))
}

fn fit_one_word(x: Num, y: Num) -> bool {
    x.high().constant() == Some(0) && y.high().constant() == Some(0)
}

/// Multiplies by a 65-bit reciprocal, after Granlund and Montgomery.
fn by_constant(x: Num, divisor: NonZeroU64) -> Num {
    if divisor.is_power_of_two() {
        return x >> divisor.trailing_zeros();
    }
    let length = 64 - divisor.leading_zeros();
    let excess = 1u64.unbounded_shl(length).wrapping_sub(divisor.get());
    let reciprocal = (u128::from(excess) << 64) / NonZeroU128::from(divisor) + 1;
    let upper = wide::upper_product(x, x.literal(reciprocal as i64));
    (((x - upper) >> 1) + upper) >> (length - 1)
}

/// The helper function: both words of `x / y`, from three divisions of words and with no loop.
fn long_division<'b>([x_low, x_high, y_low, y_high]: [Val<'b>; 4]) -> Val<'b> {
    let (x, y) = (Num::pair(x_low, x_high), Num::pair(y_low, y_high));
    let is_short = y_high.eq(0);
    let leading = is_short.select(y_low, y_high);
    let shift = leading.leading_zeros(32);
    let divisor = wide::shift_left(Num::pair(is_short.select(y_low.literal(0), y_low), leading), shift).high();

    // A divisor of one word gives the upper word of the quotient at once. With two, the top 32 bits give an estimate.
    let upper = x_high / leading;
    let rest = wide::shift_left(Num::pair(x_low, x_high - upper * leading), shift);
    let dividend = rest.if_else(is_short, x >> 1);
    let (first, remainder) = digit(dividend.high(), dividend.low() >> 16, divisor);
    let lower = first << 16 | digit(remainder, dividend.low() & 0xffff, divisor).0;

    // The estimate is right or one too large, so one less is right or one too small.
    let estimate = Num::pair((lower >> (shift ^ 31)).unsigned_max(1) - 1, x_low.literal(0));
    let corrected = (x - estimate * y).compare(Op::ULessThan, y).select(estimate.low(), estimate.low() + 1);
    join(is_short.select(lower, corrected), is_short.select(upper, 0))
}

/// One step of Knuth's algorithm D in base 2¹⁶: the quotient and remainder of `upper` followed by the digit `next`.
/// The divisor has its top bit set and is greater than `upper`.
fn digit<'b>(upper: Val<'b>, next: Val<'b>, divisor: Val<'b>) -> (Val<'b>, Val<'b>) {
    let leading = divisor >> 16;
    let guess = upper / leading;
    let (needed, available) = (guess * (divisor & 0xffff), (upper - guess * leading) << 16 | next);
    let excess = divisor.ult(needed - available).select(guess.literal(2), 1);
    let quotient = available.ult(needed).select(guess - excess, guess);
    (quotient, (upper << 16 | next) - quotient * divisor)
}
