//! Powers with an integer exponent, by repeated squaring.

use super::Num;
use super::recipe::Extend;
use crate::convert::Repr;
use crate::spv::Val;
use spirv::Op;

/// The magnitude of a signed exponent in containers of at least 32 bits, and whether it is negative.
pub(super) fn split_exponent(exponent: Num) -> (Num, Val) {
    let whole = match exponent.repr().width() {
        ..32 => exponent.resize(Extend::Sign, Repr::I32),
        _ => exponent.extended(Extend::Sign),
    };
    (whole.magnitude(), whole.is_negative())
}

/// `math.ipowi`. A negative power is a fraction that truncates to 0, unless the base is 1 or -1.
pub(super) fn of_integer<'b>(base: Num<'b>, exponent: Num<'b>) -> Num<'b> {
    let (count, is_negative) = split_exponent(exponent);
    let power = repeat(base, count, base.literal(1), &|x, y| x * y);
    let shrinks = is_negative & (base.extended(Extend::Sign) + 1).compare(Op::UGreaterThan, base.literal(2));
    base.literal(0).if_else(shrinks, power)
}

/// The product of `count` copies of `base`.
pub(super) fn repeat<'b>(
    base: Num<'b>,
    count: Num<'b>,
    one: Num<'b>,
    multiply: &dyn Fn(Num<'b>, Num<'b>) -> Num<'b>,
) -> Num<'b> {
    if let Some(count) = count.constant() {
        let (mut product, mut square) = (None, base);
        for bit in 0..64 - count.leading_zeros() {
            square = if bit == 0 { base } else { multiply(square, square) };
            if count >> bit & 1 != 0 {
                product = Some(product.map_or(square, |product| multiply(product, square)));
            }
        }
        return product.unwrap_or(one);
    }
    let b = base.low().b;
    let rounds = b.begin_loop();
    let (product, square, rest) = (one.carry(), base.carry(), count.carry());
    let bits = rest.low() | rest.high();
    let any_bits = (1..bits.lanes()).fold(bits.lane(0), |any, lane| any | bits.lane(lane));
    b.loop_while(rounds, any_bits.ne(0));
    product.set_next(multiply(product, square).if_else((rest.low() & 1).ne(0), product));
    square.set_next(multiply(square, square));
    rest.set_next(rest >> 1);
    b.end_loop(rounds);
    product.after(rounds)
}
