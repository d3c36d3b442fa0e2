//! Identities of integers, bools and selects.

use crate::spv::{Emitter, Flags, Id, Ty, Val};
use crate::target::Workaround;
use spirv::Op;

/// Whether any identity below can apply when no operand is a constant.
pub(super) fn may_simplify_variables(op: Op, operands: &[u32]) -> bool {
    !matches!(*operands, [x, y] if x != y && !matches!(op, Op::BitwiseOr | Op::IAdd))
}

pub(super) fn simplify<'b>(b: &'b Emitter, op: Op, ty: Ty, operands: &[u32]) -> Option<Val<'b>> {
    let val = |word| b.val(Id(word));
    match (op, operands) {
        (Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::ExtInst | Op::Load, _) => None,
        (Op::Select, &[condition, yes, no]) => select(val(condition), val(yes), val(no)),
        (Op::BitFieldSExtract, &[x, offset, count]) => signed_field(val(x), val(offset), val(count)),
        (_, &[x]) => unary(op, ty, val(x)),
        (_, &[x, y]) if x == y => same_operands(op, ty, val(x)),
        (_, &[x, y]) => match (val(x).constant(), val(y).constant()) {
            (_, Some(c)) => with_constant(op, ty, val(x), c),
            (Some(_), _) if commutes(op) => Some(b.pair(op, ty, Id(y), Id(x))),
            (Some(0), _) if is_shift(op) => Some(val(x)),
            _ if op == Op::BitwiseOr => merge_masks(val(x), val(y)),
            _ if op == Op::IAdd => undo_division(val(x), val(y)),
            _ => None,
        },
        _ => None,
    }
}

fn commutes(op: Op) -> bool {
    use Op::*;
    matches!(op, IAdd | IMul | BitwiseAnd | BitwiseOr | BitwiseXor | IEqual | INotEqual)
        || matches!(op, LogicalAnd | LogicalOr | LogicalEqual | LogicalNotEqual)
}

fn is_shift(op: Op) -> bool {
    matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic)
}

/// An operation that undoes the one that made its operand.
fn unary(op: Op, ty: Ty, x: Val) -> Option<Val> {
    let is_resize = |x: Val| x.is(Op::UConvert) || x.is(Op::SConvert);
    if matches!(op, Op::UConvert | Op::SConvert) && ty.bits() == 32 && x.bits() == 64 && !is_resize(x) {
        return low_word(x, 4);
    }
    let inner = (x.is(op) || is_resize(x)).then(|| x.operand(0))?;
    match op {
        Op::Not | Op::LogicalNot | Op::SNegate | Op::FNegate if x.is(op) => Some(inner),
        Op::Bitcast if x.is(op) && inner.ty() == ty => Some(inner),
        Op::FConvert if x.is(op) && inner.ty() == ty && x.bits() > ty.bits() => Some(inner),
        Op::UConvert | Op::SConvert if is_resize(x) && inner.ty() == ty => {
            let (cut, known) = (ty.bits().saturating_sub(x.bits()), inner.known());
            let spare = if op == Op::UConvert { known.leading_zeros } else { known.sign_copies };
            // Phones' compilers do not see that a word which is cut and extended again needs no conversion.
            let extend = if op == Op::UConvert { Val::zero_extend_from } else { Val::sign_extend_from };
            if u32::from(spare) >= cut { Some(inner) } else { (ty.bits() == 32).then(|| extend(inner, x.bits())) }
        }
        _ => None,
    }
}

/// The low word of 64-bit arithmetic, if that can be computed from the low words of its operands, to this `depth`.
fn low_word(x: Val, depth: u32) -> Option<Val> {
    use Op::*;
    let is_short_shift = x.with_constant(ShiftLeftLogical).is_some_and(|(_, by)| by < 32);
    let mut keeps_low_bits = [IAdd, ISub, IMul, BitwiseAnd, BitwiseOr, BitwiseXor].into_iter();
    let op = keeps_low_bits.find(|&op| x.is(op)).or(is_short_shift.then_some(ShiftLeftLogical))?;
    let depth = depth.checked_sub(1)?;
    let [left, right] = [0, 1].map(|n| x.operand(n)).map(|wide| match low_word(wide, depth) {
        Some(word) => word,
        None if wide.has(Flags::CONSTANT) || wide.is(UConvert) || wide.is(SConvert) => wide.resize(Ty::I32),
        None => wide.b.share(UConvert, wide.ty().with_lane(Ty::I32), &[wide.id.0]),
    });
    Some(left.binary(op, right))
}

/// `x / c * c + x % c` is `x`. An index that is split and then subscripts a memref gives this.
fn undo_division<'b>(multiple: Val<'b>, remainder: Val<'b>) -> Option<Val<'b>> {
    use Op::*;
    let (quotient, divisor) = multiple.with_constant(IMul)?;
    if remainder.is(ISub) {
        return (remainder.operand(1).id == multiple.id).then(|| remainder.operand(0));
    }
    let (divided, dividend) = if divisor.is_power_of_two() {
        let shifted =
            quotient.with_constant(ShiftRightLogical).or_else(|| quotient.with_constant(ShiftRightArithmetic));
        let masked = remainder.with_constant(BitwiseAnd).filter(|&(_, mask)| mask == divisor - 1);
        (shifted.filter(|&(_, by)| by == divisor.trailing_zeros().into())?.0, masked?.0)
    } else {
        let by_divisor = |value: Val<'b>, op| value.with_constant(op).filter(|&(_, by)| by == divisor);
        (by_divisor(quotient, UDiv)?.0, by_divisor(remainder, UMod)?.0)
    };
    (divided.id == dividend.id).then_some(dividend)
}

/// An operation on two of the same value.
fn same_operands(op: Op, ty: Ty, x: Val) -> Option<Val> {
    use Op::*;
    match op {
        BitwiseAnd | BitwiseOr | LogicalAnd | LogicalOr => Some(x),
        ISub | BitwiseXor | INotEqual | LogicalNotEqual | ULessThan | SLessThan => Some(x.b.constant(ty, 0)),
        IEqual | LogicalEqual => Some(x.b.constant(ty, 1)),
        _ => None,
    }
}

/// `x op c`.
fn with_constant(op: Op, ty: Ty, x: Val, c: u64) -> Option<Val> {
    use Op::*;
    match (op, c) {
        (IAdd, 0) | (IMul, 1) => return Some(x),
        (IAdd, _) => return x.with_constant(IAdd).map(|(y, d)| y + c.wrapping_add(d)),
        (IMul, 2..) => return x.with_constant(IMul).map(|(y, d)| y * c.wrapping_mul(d)),
        _ => {}
    }
    let constant = |bits| x.b.constant(ty, bits);
    let (known, from) = (x.known(), x.ty());
    let (possible, non_negative, small) = (known.possible(from), known.leading_zeros > 0, c <= from.mask() >> 1);
    Some(match (op, c) {
        (ISub | BitwiseOr | BitwiseXor | ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, 0) => x,
        (UDiv | SDiv | LogicalAnd | LogicalEqual, 1) | (LogicalOr | LogicalNotEqual, 0) => x,
        (IMul | LogicalAnd, 0) | (LogicalOr, 1) => constant(c),
        (LogicalEqual, 0) | (LogicalNotEqual, 1) => !x,
        (ISub, _) => x + c.wrapping_neg(),
        (SDiv, _) if non_negative && small => x / c,
        (UDiv, _) if c.is_power_of_two() => x >> c.trailing_zeros(),
        (UMod, _) if c.is_power_of_two() => x & (c - 1),
        (BitwiseAnd, _) if possible & c == 0 => constant(0),
        (BitwiseAnd, _) if possible & !c == 0 => x,
        (BitwiseAnd, _) => return mask(x, c),
        (ShiftRightArithmetic, _) if non_negative => x >> c,
        (ShiftRightLogical, ..64) if possible >> c == 0 => constant(0),
        (ShiftLeftLogical, ..64) if x.with_constant(ShiftRightLogical).is_some_and(|(_, d)| d == c) => {
            x.operand(0) & (ty.mask() << c)
        }
        (ShiftRightLogical, ..64) if x.with_constant(ShiftLeftLogical).is_some_and(|(_, d)| d == c) => {
            x.operand(0) & (ty.mask() >> c)
        }
        (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, _) => {
            let (y, d) = x.with_constant(op)?;
            y.binary(op, c.checked_add(d).filter(|&sum| sum < ty.bits().into())?)
        }
        (ULessThan, 0) => constant(0),
        (IEqual | INotEqual, _) if c & !possible != 0 => constant(u64::from(op == INotEqual)),
        (ULessThan, _) if possible < c => constant(1),
        (SLessThan | SGreaterThanEqual, _) if non_negative && small && (possible < c || c == 0) => {
            constant(u64::from((c != 0) == (op == SLessThan)))
        }
        (IEqual | INotEqual, _) if x.is(Select) => {
            let matches = |arm: usize| Some((x.operand(arm).constant()? == c) == (op == IEqual));
            x.operand(0).select(constant(matches(1)?.into()), constant(matches(2)?.into()))
        }
        _ => return None,
    })
}

/// A signed comparison as an unsigned one with both sign bits flipped: see [`Workaround::SignExtendedComparison`].
/// Any vector counts as a constant, since the driver may find one in a single lane.
pub(super) fn compare_biased<'b>(op: Op, x: Val<'b>, y: Val<'b>) -> Option<Val<'b>> {
    let unsigned = unsigned_comparison(op).filter(|_| x.b.needs(Workaround::SignExtendedComparison))?;
    let is_at_risk = |x: Val, y: Val| x.has(Flags::SIGN_EXTENDED_WORD) && (y.constant().is_some() || y.lanes() > 1);
    (is_at_risk(x, y) || is_at_risk(y, x)).then(|| (x ^ i64::MIN).compare(unsigned, y ^ i64::MIN))
}

/// `x == 0` as `x < 1`: see [`Workaround::EqualsZero`].
pub(super) fn below_one<'b>(b: &'b Emitter, op: Op, operands: &[u32]) -> Option<Val<'b>> {
    let (Op::IEqual, &[x, y]) = (op, operands) else { return None };
    let (x, y) = (b.val(Id(x)), b.val(Id(y)));
    (y.constant() == Some(0) && y.bits() == 32 && b.needs(Workaround::EqualsZero)).then(|| x.ult(1))
}

/// The unsigned counterpart of a signed comparison.
pub(crate) fn unsigned_comparison(op: Op) -> Option<Op> {
    Some(match op {
        Op::SLessThan => Op::ULessThan,
        Op::SLessThanEqual => Op::ULessThanEqual,
        Op::SGreaterThan => Op::UGreaterThan,
        Op::SGreaterThanEqual => Op::UGreaterThanEqual,
        _ => return None,
    })
}

/// `x & c`, where the mask neither keeps nor clears all of `x`.
fn mask(x: Val, c: u64) -> Option<Val> {
    if let Some((y, d)) = x.with_constant(Op::BitwiseAnd) {
        return Some(y & (c & d));
    }
    if x.is(Op::BitFieldSExtract) && x.operand(1).constant() == Some(0) {
        return (c.unbounded_shr(x.operand(2).constant()? as u32) == 0).then(|| x.operand(0) & c);
    }
    let (y, d) = x.with_constant(Op::IAdd)?;
    (c.unbounded_shr(y.known().trailing_zeros.into()) == 0).then(|| x.b.constant(x.ty(), c & d))
}

/// `x | y`, where both are masks of the same value.
fn merge_masks<'b>(x: Val<'b>, y: Val<'b>) -> Option<Val<'b>> {
    let ((word, one), (same, other)) = (x.with_constant(Op::BitwiseAnd)?, y.with_constant(Op::BitwiseAnd)?);
    (word.id == same.id).then(|| word & (one | other))
}

/// Reads a field straight from the word that it was shifted or masked out of.
fn signed_field<'b>(x: Val<'b>, offset: Val<'b>, count: Val<'b>) -> Option<Val<'b>> {
    let (start, width) = (offset.constant()?, count.constant().filter(|&width| width <= 32)?);
    let extract = |word, offset| x.b.op(Op::BitFieldSExtract, x.ty(), &[word, offset, count]);
    if let Some((word, kept)) = x.with_constant(Op::BitwiseAnd) {
        return (start == 0 && u64::from(kept.trailing_ones()) >= width).then(|| extract(word, offset));
    }
    if x.is(Op::UConvert) && start == 0 && u64::from(x.operand(0).bits()) == width {
        return Some(x.operand(0).resize_signed(x.ty()));
    }
    let by = x.is(Op::ShiftRightLogical).then(|| x.operand(1))?;
    // The lanes of a word that was loaded whole each have their own offset, which only shifts can take.
    let below_top = by.constant_lanes().filter(|lanes| lanes.iter().all(|&by| by <= 32 - width));
    if let (0, 2.., Some(lanes)) = (start, by.lanes(), below_top) {
        return Some((x.operand(0) << x.b.constant_lanes(x.ty(), lanes.map(|by| 32 - width - by))).sar(32 - width));
    }
    let fits = by.ty() == Ty::I32 && by.known().possible(Ty::I32) + width <= 32;
    (start == 0 && fits).then(|| extract(x.operand(0), by))
}

fn select<'b>(condition: Val<'b>, yes: Val<'b>, no: Val<'b>) -> Option<Val<'b>> {
    if let Some(truth) = condition.constant() {
        return Some(if truth != 0 { yes } else { no });
    }
    let bools = yes.ty().lane() == Ty::BOOL;
    Some(match (yes.constant(), no.constant()) {
        _ if yes.id == no.id || no.is(Op::Undef) => yes,
        _ if yes.is(Op::Undef) => no,
        _ if condition.is(Op::LogicalNot) => condition.operand(0).select(no, yes),
        (Some(0), Some(1)) if bools => !condition,
        (_, Some(0)) if bools => condition & yes,
        (Some(1), _) if bools => condition | no,
        _ => return None,
    })
}
