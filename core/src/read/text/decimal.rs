//! Decimal text to the nearest `f64`, exactly.

use crate::ir::FloatKind;

/// No halfway point between two `f64`s has more digits, so of later ones it only matters whether any is not zero.
const MOST_DIGITS: i32 = 770;

/// A natural number, lowest limb first. It has room for the most digits, scaled for the lowest exponent.
type Big = heapless::Vec<u32, 208>;

fn multiply_add(number: &mut Big, factor: u32, addend: u32) {
    let carry = number.iter_mut().fold(addend, |carry, limb| {
        let product = u64::from(*limb) * u64::from(factor) + u64::from(carry);
        *limb = product as u32;
        (product >> 32) as u32
    });
    if carry != 0 {
        let _ = number.push(carry);
    }
}

/// Divides by 10⁹, and says whether anything remains.
fn divide(number: &mut Big) -> bool {
    let remainder = number.iter_mut().rfold(0, |remainder, limb| {
        let dividend = remainder << 32 | u64::from(*limb);
        *limb = (dividend / 1_000_000_000) as u32;
        dividend % 1_000_000_000
    });
    remainder != 0
}

/// The value and length of the literal `digits.digits(e-digits)` that `text` starts with.
pub(super) fn parse(text: &[u8]) -> Option<(f64, usize)> {
    let digits = |from: usize| {
        let rest = text.get(from..).unwrap_or_default();
        rest.get(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()).unwrap_or_default()
    };
    let whole = digits(0);
    if whole.is_empty() || text.get(whole.len()) != Some(&b'.') {
        return None;
    }
    let fraction = digits(whole.len() + 1);
    let (mut len, mut exponent) = (whole.len() + 1 + fraction.len(), -(fraction.len() as i64));
    if let Some([b'e' | b'E', sign, ..]) = text.get(len..) {
        let start = len + if matches!(sign, b'+' | b'-') { 2 } else { 1 };
        let written = digits(start).iter().fold(0, |value, digit| (value * 10 + i64::from(digit - b'0')).min(1 << 40));
        exponent += if *sign == b'-' { -written } else { written };
        len = if digits(start).is_empty() { len } else { start + digits(start).len() };
    }

    let (mut number, mut count, mut inexact) = (Big::new(), 0, false);
    for &digit in whole.iter().chain(fraction).skip_while(|&&digit| digit == b'0') {
        if count < MOST_DIGITS {
            multiply_add(&mut number, 10, (digit - b'0').into());
            count += 1;
        } else {
            (exponent, inexact) = (exponent + 1, inexact || digit != b'0');
        }
    }
    let value = match exponent + i64::from(count) {
        _ if count == 0 => 0.0,
        ..-330 => 0.0,
        320.. => f64::INFINITY,
        _ if count <= 15 && (-22..=22).contains(&exponent) => {
            // Both operands are exact, so the one rounding is right.
            let digits = number.iter().rfold(0, |high, &limb| high << 32 | u64::from(limb)) as f64;
            let power = (0..exponent.unsigned_abs()).fold(1.0, |power, _| power * 10.0);
            if exponent < 0 { digits / power } else { digits * power }
        }
        _ => scale(&number, exponent as i32, inexact),
    };
    Some((value, len))
}

/// The `f64` nearest to `digits` × 10^`exponent`.
fn scale(digits: &Big, exponent: i32, mut inexact: bool) -> f64 {
    let divisions = (-exponent).max(0).unsigned_abs().div_ceil(9);
    // A division takes less than a limb, and three more leave 64 good bits.
    let padding = divisions as usize + 3;
    let mut number = Big::new();
    let _ = core::iter::repeat_n(&0, padding).chain(digits).try_for_each(|&limb| number.push(limb));
    (0..exponent + 9 * divisions as i32).for_each(|_| multiply_add(&mut number, 10, 0));
    (0..divisions).for_each(|_| inexact |= divide(&mut number));

    let mut limbs = number.iter().rev().skip_while(|&&limb| limb == 0);
    let top = limbs.by_ref().take(3).fold(0, |high, &limb| high << 32 | u128::from(limb));
    let below = limbs.inspect(|&&limb| inexact |= limb != 0).count();
    let cut = 64u32.saturating_sub(top.leading_zeros());
    let significand = (top >> cut) as u64 | u64::from(inexact || top.trailing_zeros() < cut);
    f64::from_bits(FloatKind::F64.round(false, significand, 32 * (below as i32 - padding as i32) + cut as i32))
}

#[cfg(test)]
#[test]
fn literals_agree_with_the_standard_library() {
    use std::{format, string::String};
    let check = |text: &str| assert_eq!(parse(text.as_bytes()), Some((text.parse().unwrap(), text.len())), "{text}");
    let mut seed = 0;
    for round in 0..20_000 {
        seed = crate::base::mix(seed, round + 1);
        let value = f64::from_bits(seed >> 1);
        if value.is_finite() {
            check(&format!("{:.*e}", 1 + round as usize % 30, value));
            check(&format!("{}.{}", seed % 1000, seed >> 40));
        }
    }
    let zeros = String::from_iter(['0'; 2000]);
    // Halfway between 2⁵³ and its successor, and just above; then the ends of the range.
    check(&format!("9007199254740993.{zeros}"));
    check(&format!("9007199254740993.{zeros}1"));
    check(&format!("2.{}e-324", String::from_iter(['7'; 900])));
    ["2.4703282292062327e-324", "2.4703282292062328e-324", "1.8e308", "0.0e99999999999999999999", "1.e-999"]
        .into_iter()
        .for_each(check);
}
