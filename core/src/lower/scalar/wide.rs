//! 64-bit integers as pairs of words.

use super::Num;
use crate::spv::{Block, Member, Val, unsigned_comparison};
use crate::target::Workaround;
use spirv::{Op, OpenclStd100Op as Cl};

/// 1 where `x < y`, else 0: the carry out of a sum `x` that `y` went into, or the borrow of `x - y`.
fn carry<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    x.ult(y).select(x.literal(1), 0)
}

pub(super) fn add<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    let low = x.low() + y.low();
    let (high, has_room) = (x.high() + y.high(), |n: Num| n.low().known().leading_zeros > 0);
    Num::pair(low, if has_room(x) && has_room(y) { high } else { high + carry(low, y.low()) })
}

pub(super) fn subtract<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    Num::pair(x.low() - y.low(), x.high() - y.high() - carry(x.low(), y.low()))
}

pub(super) fn multiply<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    if let Some(factor) = y.constant().filter(|factor| factor.is_power_of_two()) {
        return x << factor.trailing_zeros();
    }
    let is_one_word = |n: Num| n.high().id == n.low().sar(31).id;
    if is_one_word(x) && is_one_word(y) {
        return product(Op::SMulExtended, x.low(), y.low());
    }
    let lows = product(Op::UMulExtended, x.low(), y.low());
    Num::pair(lows.low(), lows.high() + x.low() * y.high() + x.high() * y.low())
}

/// Both halves of `x * y`, by `UMulExtended` or `SMulExtended`, in containers of any width.
pub(super) fn product<'b>(op: Op, x: Val<'b>, y: Val<'b>) -> Num<'b> {
    let (b, ty) = (x.b, x.ty());
    let (x, y) = if x.constant().is_some() { (y, x) } else { (x, y) };
    let spare = u32::from(x.known().leading_zeros) + u32::from(y.known().leading_zeros);
    if spare >= ty.bits() && op == Op::UMulExtended || y.constant() == Some(0) {
        return Num::pair(x * y, x.literal(0));
    }
    if let (Some(one), Some(other), 32) = (x.constant(), y.constant(), ty.bits()) {
        let signed = i64::from(one as i32) * i64::from(other as i32);
        return Num::pair(x, x).literal(if op == Op::SMulExtended { signed } else { (one * other) as i64 });
    }
    if b.target.is_opencl() && b.needs(Workaround::OpenClExtendedMultiply) {
        let upper = if op == Op::SMulExtended { Cl::s_mul_hi } else { Cl::u_mul_hi };
        return Num::pair(x * y, b.opencl(upper, ty, &[x, y]));
    }
    if b.needs(Workaround::ExtendedMultiply) {
        return Num::pair(x * y, upper_by_halves(op, x, y));
    }
    let halves = b.ty(|types| types.structure(&[Member { ty, offset: 0 }; 2], Block::Plain));
    let both = b.op(op, halves, &[x, y]);
    let half = |n| b.pure(Op::CompositeExtract, ty, &[both.id.0, n]);
    Num::pair(half(0), half(1))
}

/// The upper half of [`product`], from products that fit one container.
fn upper_by_halves<'b>(op: Op, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    let half = x.bits() / 2;
    let (x_low, x_high) = (x.zero_extend_from(half), x >> half);
    let (y_low, y_high) = (y.zero_extend_from(half), y >> half);
    let first = x_high * y_low + ((x_low * y_low) >> half);
    let second = x_low * y_high + first.zero_extend_from(half);
    let unsigned = x_high * y_high + (first >> half) + (second >> half);
    let excess = |one: Val<'b>, other: Val<'b>| one.sar(2 * half - 1) & other;
    if op == Op::SMulExtended { unsigned - excess(x, y) - excess(y, x) } else { unsigned }
}

/// The upper 64 bits of the unsigned `x * y`.
pub(super) fn upper_product<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    let partial = |x, y| product(Op::UMulExtended, x, y);
    let word = |low: Val<'b>| Num::pair(low, low.literal(0));
    // A product of two words leaves room for two more words, so no sum overflows.
    let first = partial(x.high(), y.low()) + word(partial(x.low(), y.low()).high());
    let second = partial(x.low(), y.high()) + word(first.low());
    partial(x.high(), y.high()) + word(first.high()) + word(second.high())
}

pub(super) fn shift_left<'b>(x: Num<'b>, amount: Val<'b>) -> Num<'b> {
    let by = amount & 31;
    let (low, crossing) = (x.low() << by, x.low() >> 1 >> (by ^ 31));
    Num::pair(low, x.high() << by | crossing).if_else(amount.ult(32), Num::pair(low.literal(0), low))
}

pub(super) fn shift_right<'b>(op: Op, x: Num<'b>, amount: Val<'b>) -> Num<'b> {
    let by = amount & 31;
    let (high, crossing) = (x.high().binary(op, by), x.high() << 1 << (by ^ 31));
    let fill = if op == Op::ShiftRightArithmetic { x.high().sar(31) } else { high.literal(0) };
    Num::pair(x.low() >> by | crossing, high).if_else(amount.ult(32), Num::pair(high, fill))
}

pub(super) fn compare<'b>(op: Op, x: Num<'b>, y: Num<'b>) -> Val<'b> {
    let unsigned = match op {
        Op::IEqual => return x.low().eq(y.low()) & x.high().eq(y.high()),
        Op::INotEqual => return x.low().ne(y.low()) | x.high().ne(y.high()),
        Op::SLessThan | Op::SGreaterThanEqual if y.low().constant() == Some(0) => {
            return x.high().compare(op, y.high());
        }
        _ => unsigned_comparison(op).unwrap_or(op),
    };
    x.high().eq(y.high()).select(x.low().compare(unsigned, y.low()), x.high().compare(op, y.high()))
}
