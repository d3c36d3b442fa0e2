//! What integer operations make of ranges.

use super::range::{Exact, Range, mask};
use crate::ir::OpKind;
use crate::ir::ops::CmpIPredicate;

/// The bits of MLIR's `overflow` attribute.
pub(super) const NO_SIGNED_WRAP: u32 = 1;
pub(super) const NO_UNSIGNED_WRAP: u32 = 2;

/// The result of an operation of `arith` or `index` on two integers. One that is not known here can give anything.
pub(super) fn binary(kind: OpKind, a: &Range, b: &Range, overflow: u32) -> Range {
    use OpKind::*;
    let ((a_low, a_high), (b_low, b_high)) = (a.unsigned(), b.unsigned());
    let unsigned = |min, max| Range::from_unsigned(min, max, a.bits);
    match kind {
        AddI | IndexAdd => wrapping(a, b, overflow, &sum),
        SubI | IndexSub => wrapping(a, b, overflow, &|a, (least, greatest)| sum(a, (-greatest, -least))),
        MulI | IndexMul => wrapping(a, b, overflow, &product),
        ShLI | IndexShl if b_high < a.bits.into() => {
            let factor = (1u64.wrapping_shl(b_low as u32).into(), 1u64.wrapping_shl(b_high as u32).into());
            wrapping(a, b, overflow, &|a, _| product(a, factor))
        }
        ShRUI | IndexShrU if b_high < a.bits.into() => {
            unsigned(a_low.wrapping_shr(b_high as u32), a_high.wrapping_shr(b_low as u32))
        }
        ShRSI | IndexShrS if b_high < a.bits.into() => {
            let shift = |number: i64, amount: u64| number.wrapping_shr(amount as u32);
            let (min, max) = (shift(a.min, b_low).min(shift(a.min, b_high)), shift(a.max, b_low));
            Range { min, max: max.max(shift(a.max, b_high)), ..*a }
        }
        DivUI | IndexDivU => unsigned(a_low / b_high.max(1), a_high / b_low.max(1)),
        CeilDivUI | IndexCeilDivU => {
            let divide = |n: u64, by: u64| n.checked_sub(1).map_or(0, |below| below / by.max(1) + 1);
            unsigned(divide(a_low, b_high), divide(a_high, b_low))
        }
        DivSI | IndexDivS => quotient(a, b, |_| 0),
        FloorDivSI | IndexFloorDivS => quotient(a, b, |sign| sign.min(0)),
        CeilDivSI | IndexCeilDivS => quotient(a, b, |sign| sign.max(0)),
        RemUI | IndexRemU if a_high < b_low => *a,
        RemUI | IndexRemU => unsigned(0, a_high.min(b_high.saturating_sub(1))),
        RemSI | IndexRemS => {
            let most = b.min.unsigned_abs().max(b.max.unsigned_abs()).saturating_sub(1) as i64;
            Range { min: a.min.max(-most).min(0), max: a.max.min(most).max(0), ..*a }
        }
        MinSI | IndexMinS => Range { min: a.min.min(b.min), max: a.max.min(b.max), ..*a },
        MaxSI | IndexMaxS => Range { min: a.min.max(b.min), max: a.max.max(b.max), ..*a },
        MinUI | IndexMinU => unsigned(a_low.min(b_low), a_high.min(b_high)),
        MaxUI | IndexMaxU => unsigned(a_low.max(b_low), a_high.max(b_high)),
        AndI | IndexAnd => bitwise(a, b, |a, b| a & b).within_as(false, (0, a_high.min(b_high).into())),
        OrI | IndexOr => bitwise(a, b, |a, b| a | b).within_as(false, (a_low.max(b_low).into(), i128::MAX)),
        XOrI | IndexXOr => bitwise(a, b, |a, b| a ^ b),
        _ => Range::full(a.bits),
    }
}

fn sum((a_min, a_max): Exact, (b_min, b_max): Exact) -> Exact {
    (a_min + b_min, a_max + b_max)
}

/// Only unsigned factors can saturate, and those are then cut to their width.
fn product((a_min, a_max): Exact, (b_min, b_max): Exact) -> Exact {
    let (mut least, mut greatest) = (i128::MAX, i128::MIN);
    for a in &[a_min, a_max] {
        for &b in &[b_min, b_max] {
            let corner = a.saturating_mul(b);
            (least, greatest) = (least.min(corner), greatest.max(corner));
        }
    }
    (least, greatest)
}

/// An operation whose `exact` result wraps, unless a flag rules that out.
fn wrapping(a: &Range, b: &Range, overflow: u32, exact: &dyn Fn(Exact, Exact) -> Exact) -> Range {
    let signed = exact(a.ends(true), b.ends(true));
    let result = if overflow & NO_SIGNED_WRAP == 0 {
        Range::wrapping(signed, a.bits)
    } else {
        Range::full(a.bits).within(signed)
    };
    if overflow & NO_UNSIGNED_WRAP == 0 { result } else { result.within_as(false, exact(a.ends(false), b.ends(false))) }
}

/// A signed division. `round` takes the sign of the fraction that truncation drops, and says what to add for it.
fn quotient(a: &Range, b: &Range, round: fn(i64) -> i64) -> Range {
    // The extremes lie at the ends of the divisor's negative part and of its positive part.
    let (full, has) = (Range::full(a.bits), |by: i64| (b.min..=b.max).contains(&by));
    let divide = |n: i64, by: i64| Some(n.checked_div(by)? + round(n.checked_rem(by)?.signum() * by.signum()));
    let (mut min, mut max) = (i64::MAX, i64::MIN);
    for &by in [b.min, -1, 1, b.max].iter().filter(|&&by| has(by)) {
        for quotient in [a.min, a.max].iter().filter_map(|&n| divide(n, by)) {
            (min, max) = (min.min(quotient), max.max(quotient));
        }
    }
    let may_overflow = a.min == full.min && has(-1);
    if may_overflow || min > max { full } else { Range { min, max, ..*a } }
}

/// An operation on single bits keeps the sign bits that both operands have to spare.
fn bitwise(a: &Range, b: &Range, operation: fn(i64, i64) -> i64) -> Range {
    if let Some((left, right)) = a.as_constant().zip(b.as_constant()) {
        return Range::constant(operation(left, right), a.bits);
    }
    let magnitudes = [a.min, a.max, b.min, b.max].into_iter().fold(0, |all, end| all | end.max(!end));
    let most = mask(64 - magnitudes.leading_zeros()) as i64;
    Range { min: if a.min < 0 || b.min < 0 { !most } else { 0 }, max: most, ..*a }
}

/// The remainder of `floordiv` in an affine map.
pub(super) fn modulo(a: &Range, b: &Range) -> Range {
    let most = if a.min >= 0 { a.max } else { i64::MAX };
    Range::natural(a.bits).at_most(most.min(b.max.saturating_sub(1)))
}

/// The outcomes of comparing two integers that satisfy a predicate.
#[derive(Clone, Copy)]
pub(super) struct Relation {
    is_signed: bool,
    less: bool,
    equal: bool,
    greater: bool,
}

impl Relation {
    pub fn of(predicate: CmpIPredicate) -> Self {
        use CmpIPredicate::*;
        Self {
            is_signed: !matches!(predicate, Ult | Ule | Ugt | Uge),
            less: matches!(predicate, Ne | Slt | Sle | Ult | Ule),
            equal: matches!(predicate, Eq | Sle | Sge | Ule | Uge),
            greater: matches!(predicate, Ne | Sgt | Sge | Ugt | Uge),
        }
    }

    pub fn negated(self) -> Self {
        Self { less: !self.less, equal: !self.equal, greater: !self.greater, ..self }
    }

    /// The same with the operands exchanged.
    pub fn swapped(self) -> Self {
        Self { less: self.greater, greater: self.less, ..self }
    }

    fn may_hold(self, a: &Range, b: &Range) -> bool {
        let ((a_min, a_max), (b_min, b_max)) = (a.ends(self.is_signed), b.ends(self.is_signed));
        self.less && a_min < b_max || self.greater && a_max > b_min || self.equal && a_min <= b_max && b_min <= a_max
    }

    /// The `i1` that says whether it holds.
    pub fn compare(self, a: &Range, b: &Range) -> Range {
        Range { min: -i64::from(self.may_hold(a, b)), max: -i64::from(!self.negated().may_hold(a, b)), bits: 1 }
    }

    /// What is left of `a` where it holds.
    pub fn narrow(self, a: &Range, b: &Range) -> Range {
        let ((b_min, b_max), gap) = (b.ends(self.is_signed), i128::from(!self.equal));
        let least = if self.less { i128::MIN } else { b_min + gap };
        a.within_as(self.is_signed, (least, if self.greater { i128::MAX } else { b_max - gap }))
    }
}
