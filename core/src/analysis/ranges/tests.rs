//! Checks the rules for single operations against plain arithmetic. The conformance test `ranges` runs whole kernels.

use super::arithmetic::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, Relation, binary, modulo};
use super::range::{Range, mask, sign_extend};
use crate::ir::OpKind::{self, *};
use crate::ir::ops::CmpIPredicate;
use std::vec::Vec;

/// A range, and those of its members that are tried.
type Sample = (Range, Vec<i64>);

/// Every range of 1 and of 3 bits, and those of 64 bits that end near a boundary.
fn for_each_pair(mut check: impl FnMut(Range, Range, i64, i64)) {
    let edges = [i64::MIN, i64::MIN + 1, -1, 0, 2, 63, 1 << 32, i64::MAX];
    for (bits, points) in [(1, &[-1, 0][..]), (3, &[-4, -3, -2, -1, 0, 1, 2, 3]), (64, &edges)] {
        let spans = (0..points.len()).flat_map(|first| (first..points.len()).map(move |last| &points[first..=last]));
        let samples: Vec<Sample> =
            spans.map(|span| (Range { min: span[0], max: span[span.len() - 1], bits }, span.to_vec())).collect();
        for ((a, xs), (b, ys)) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))) {
            xs.iter().for_each(|&x| ys.iter().for_each(|&y| check(*a, *b, x, y)));
        }
    }
}

fn holds(range: Range, number: i128) -> bool {
    let full = Range::full(range.bits);
    full.min <= range.min && range.max <= full.max && (range.min..=range.max).contains(&sign_extend(number, range.bits))
}

fn unsigned(number: i64, bits: u32) -> i128 {
    (number as u64 & mask(bits)).into()
}

/// The result before it is wrapped, unless MLIR leaves it undefined.
fn evaluate(kind: OpKind, x: i64, y: i64, bits: u32, overflow: u32) -> Option<i128> {
    let (sx, sy, ux, uy) = (i128::from(x), i128::from(y), unsigned(x, bits), unsigned(y, bits));
    let shift = (uy < bits.into()).then_some(uy as u32);
    let flagged = |signed: i128, unsigned: Option<i128>| {
        let wraps_signed = i128::from(sign_extend(signed, bits)) != signed;
        let wraps_unsigned = !unsigned.is_some_and(|exact| (0..=mask(bits).into()).contains(&exact));
        let is_poison =
            overflow & NO_SIGNED_WRAP != 0 && wraps_signed || overflow & NO_UNSIGNED_WRAP != 0 && wraps_unsigned;
        (!is_poison).then_some(signed)
    };
    let floor = |n: i128, by: i128| (n * by.signum()).checked_div_euclid(by.abs());
    match kind {
        AddI => flagged(sx + sy, Some(ux + uy)),
        SubI => flagged(sx - sy, Some(ux - uy)),
        MulI => flagged(sx * sy, ux.checked_mul(uy)),
        ShLI => flagged(sx << shift?, Some(ux << shift?)),
        ShRUI => Some(ux >> shift?),
        ShRSI => Some(sx >> shift?),
        DivUI => ux.checked_div(uy),
        CeilDivUI => (ux + uy - 1).checked_div(uy),
        DivSI => sx.checked_div(sy),
        FloorDivSI => floor(sx, sy),
        CeilDivSI => floor(-sx, sy).map(|quotient| -quotient),
        RemUI => ux.checked_rem(uy),
        RemSI => sx.checked_rem(sy),
        MinSI => Some(sx.min(sy)),
        MaxSI => Some(sx.max(sy)),
        MinUI => Some(ux.min(uy)),
        MaxUI => Some(ux.max(uy)),
        AndI => Some(sx & sy),
        OrI => Some(sx | sy),
        XOrI => Some(sx ^ sy),
        _ => unreachable!(),
    }
}

#[test]
fn a_result_lies_in_its_range() {
    let flagged = [AddI, SubI, MulI, ShLI].into_iter().flat_map(|kind| (0..4).map(move |overflow| (kind, overflow)));
    let divisions = [DivUI, CeilDivUI, DivSI, FloorDivSI, CeilDivSI, RemUI, RemSI];
    let others = divisions.into_iter().chain([ShRUI, ShRSI, MinSI, MaxSI, MinUI, MaxUI, AndI, OrI, XOrI]);
    for (kind, overflow) in flagged.chain(others.map(|kind| (kind, 0))) {
        for_each_pair(|a, b, x, y| {
            let range = binary(kind, &a, &b, overflow);
            let is_sound = evaluate(kind, x, y, a.bits, overflow).is_none_or(|result| holds(range, result));
            assert!(
                is_sound && range.min <= range.max,
                "{} {overflow} of {x}, {y} in {a:?}, {b:?}: {range:?}",
                kind.name()
            );
        });
    }
}

#[test]
fn casts_and_affine_remainders_lie_in_their_ranges() {
    for_each_pair(|a, b, x, y| {
        assert!(y <= 0 || holds(modulo(&a, &b), x.rem_euclid(y).into()), "{x} mod {y} in {a:?}, {b:?}");
        for bits in [1, 2, 8, 32, 64] {
            assert!(holds(a.resize(true, bits), x.into()), "{x} in {a:?} to {bits} bits");
            assert!(holds(a.resize(false, bits), unsigned(x, a.bits)), "{x} in {a:?} to {bits} bits, unsigned");
        }
    });
}

#[test]
fn a_comparison_keeps_the_operands_that_give_its_outcome() {
    use CmpIPredicate::*;
    for_each_pair(|a, b, x, y| {
        let (ux, uy) = (unsigned(x, a.bits), unsigned(y, a.bits));
        let outcomes = [x == y, x != y, x < y, x <= y, x > y, x >= y, ux < uy, ux <= uy, ux > uy, ux >= uy];
        for (predicate, truth) in [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge].into_iter().zip(outcomes) {
            let relation = Relation::of(predicate);
            let met = if truth { relation } else { relation.negated() };
            let is_sound = holds(relation.compare(&a, &b), truth.into())
                && holds(met.narrow(&a, &b), x.into())
                && holds(met.swapped().narrow(&b, &a), y.into());
            assert!(is_sound, "predicate {} on {x}, {y} in {a:?}, {b:?}", predicate as u8);
        }
    });
}
