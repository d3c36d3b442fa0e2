//! Operations on integers of 2 to 64 bits.

use super::recipe::{Extend, Recipe};
use super::{Num, power, wide};
use crate::convert::Repr;
use crate::ir::OpKind;
use crate::spv::{Ty, Val};
use spirv::{GlslStd450Op as Gl, Op};

pub(super) fn apply<'b>(kind: OpKind, x: Num<'b>, y: Num<'b>) -> Option<[Num<'b>; 2]> {
    use OpKind::*;
    let value = match (kind, kind.recipe()) {
        (ShLI | ShRUI | ShRSI, Recipe::Integer(op, extend)) => x.extended(extend).binary(op, y.extended(Extend::Zero)),
        (_, Recipe::Integer(op, extend)) => x.extended(extend).binary(op, y.extended(extend)),
        (AbsI, _) => x.extended(Extend::Sign).magnitude(),
        (_, Recipe::IntegerLibrary(glsl, opencl, extend)) => {
            let (x, y) = (x.extended(extend), y.extended(extend));
            if x.is_pair() {
                extremum(kind, x, y)
            } else {
                Num::new(x.repr(), x.low().b.library(glsl, opencl, &[x.low(), y.low()]))
            }
        }
        (RemSI | CeilDivSI | FloorDivSI, _) => divide_signed(kind, x.extended(Extend::Sign), y.extended(Extend::Sign)),
        (CeilDivUI, _) => ceiling_quotient(x.extended(Extend::Zero), y.extended(Extend::Zero)),
        (Ctlz | Cttz | CtPop, _) => count_bits(kind, x),
        (IPowI, _) => power::of_integer(x, y),
        (AddUIExtended, _) => {
            let sum = x + y;
            let carry = sum.extended(Extend::Zero).compare(Op::ULessThan, y.extended(Extend::Zero));
            return Some([sum, Num::new(Repr::BOOL, carry)]);
        }
        (MulUIExtended, _) => return Some(full_product(x, y, Extend::Zero)),
        (MulSIExtended, _) => return Some(full_product(x, y, Extend::Sign)),
        _ => return None,
    };
    Some([value; 2])
}

/// `minui`, `maxui`, `minsi` or `maxsi` of the whole of the containers.
pub(super) fn extremum<'b>(kind: OpKind, x: Num<'b>, y: Num<'b>) -> Num<'b> {
    use OpKind::*;
    if x.is_pair() {
        let less = x.compare(if matches!(kind, MinSI | MaxSI) { Op::SLessThan } else { Op::ULessThan }, y);
        return if matches!(kind, MinUI | MinSI) { x.if_else(less, y) } else { y.if_else(less, x) };
    }
    let value = match kind {
        MinUI => x.low().unsigned_min(y.low()),
        MaxUI => x.low().unsigned_max(y.low()),
        MinSI => x.low().min(y.low()),
        _ => x.low().max(y.low()),
    };
    Num::new(x.repr(), value)
}

pub(super) fn compare<'b>(predicate: u8, x: Num<'b>, y: Num<'b>) -> Val<'b> {
    use Op::*;
    const PREDICATES: [Op; 10] = [
        IEqual,
        INotEqual,
        SLessThan,
        SLessThanEqual,
        SGreaterThan,
        SGreaterThanEqual,
        ULessThan,
        ULessThanEqual,
        UGreaterThan,
        UGreaterThanEqual,
    ];
    let Some(&op) = PREDICATES.get(usize::from(predicate)) else { return x.low().b.internal("an unknown predicate") };
    if x.spare_bits() == 0 {
        return x.compare(op, y);
    }
    // Extended signs keep the unsigned order too.
    let has_sign = |n: Num| u32::from(n.high().known().sign_copies) >= n.spare_bits() || n.constant().is_some();
    let extend = if (2..6).contains(&predicate) || has_sign(x) && has_sign(y) { Extend::Sign } else { Extend::Zero };
    x.extended(extend).compare(op, y.extended(extend))
}

/// `remsi`, `ceildivsi` or `floordivsi`, from a quotient: Vulkan leaves `SRem` and `SMod` undefined on negatives.
fn divide_signed<'b>(kind: OpKind, x: Num<'b>, y: Num<'b>) -> Num<'b> {
    let are_non_negative = x.is_non_negative() && y.is_non_negative();
    match (kind, y.constant()) {
        (OpKind::RemSI, _) if are_non_negative => return x.binary(Op::UMod, y),
        (OpKind::FloorDivSI, _) if are_non_negative => return x / y,
        (OpKind::CeilDivSI, _) if are_non_negative => return ceiling_quotient(x, y),
        (OpKind::FloorDivSI, Some(by)) if y.is_non_negative() && by.is_power_of_two() => {
            return x.sar(by.trailing_zeros());
        }
        _ => {}
    }
    let quotient = x.binary(Op::SDiv, y);
    let multiple = quotient * y;
    let (beyond, step) = match kind {
        OpKind::RemSI => return x - multiple,
        OpKind::FloorDivSI => (Op::SLessThan, Op::ISub),
        _ => (Op::SGreaterThan, Op::IAdd),
    };
    let is_off = if y.is_non_negative() {
        x.compare(beyond, multiple)
    } else {
        let signs = x.high() ^ y.high();
        x.compare(Op::INotEqual, multiple) & if kind == OpKind::FloorDivSI { signs.lt(0) } else { signs.ge(0) }
    };
    quotient.binary(step, x.one_if(is_off))
}

fn ceiling_quotient<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    if x.is_non_negative() && y.is_non_negative() { (x + (y - 1)) / y } else { x.if_else(x.is_zero(), (x - 1) / y + 1) }
}

/// Counts in 32-bit words, which is all that Vulkan promises.
fn count_bits(kind: OpKind, x: Num) -> Num {
    let width = x.repr().width();
    let words = x.resize(Extend::Zero, if width > 32 { Repr::PAIR } else { Repr::I32 });
    let (low, high) = (words.low(), words.high());
    let count = match (kind, words.is_pair()) {
        (OpKind::CtPop, false) => low.unary(Op::BitCount),
        (OpKind::CtPop, true) => low.unary(Op::BitCount) + high.unary(Op::BitCount),
        (OpKind::Ctlz, false) => low.leading_zeros(width),
        (OpKind::Ctlz, true) => high.eq(0).select(low.leading_zeros(width), high.leading_zeros(width - 32)),
        (_, false) => trailing_zeros(low, width),
        (_, true) => low.eq(0).select(trailing_zeros(high, width - 32) + 32, trailing_zeros(low, 32)),
    };
    let count = count.resize(x.repr().container());
    Num::by_words(x.repr(), count, || count.literal(0))
}

fn trailing_zeros(word: Val, width: u32) -> Val {
    let lowest = match word.b.target.is_opencl() {
        true => (!word & (word - 1)).unary(Op::BitCount),
        false => word.b.glsl(Gl::FindILsb, word.ty(), &[word]),
    };
    lowest.unsigned_min(width)
}

/// The lower and upper halves of `x * y`.
fn full_product<'b>(x: Num<'b>, y: Num<'b>, extend: Extend) -> [Num<'b>; 2] {
    let (repr, width, spare) = (x.repr(), x.repr().width(), x.spare_bits());
    let (x, y) = (x.extended(extend), y.extended(extend));
    if spare >= width {
        let product = x * y;
        return [product, product >> width];
    }
    let (lower, upper) = if x.is_pair() {
        let unsigned = wide::upper_product(x, y).with_repr(repr);
        let excess = |one: Num<'b>, other: Num<'b>| other.if_else(one.is_negative(), one.literal(0));
        (x * y, if extend == Extend::Sign { unsigned - excess(x, y) - excess(y, x) } else { unsigned })
    } else {
        let both =
            wide::product(if extend == Extend::Sign { Op::SMulExtended } else { Op::UMulExtended }, x.low(), y.low());
        (Num::new(repr, both.low()), Num::new(repr, both.high()))
    };
    [lower, if spare == 0 { upper } else { upper << spare | lower >> width }]
}

impl Val<'_> {
    /// How many of the low `width` bits of a word are leading zeros. Any bits above those must be clear.
    pub(super) fn leading_zeros(self, width: u32) -> Self {
        let ty = self.ty().with_lane(Ty::I32);
        if self.b.target.is_opencl() {
            self.b.opencl(spirv::OpenclStd100Op::clz, ty, &[self]) + width.wrapping_sub(32)
        } else {
            self.literal(u64::from(width) - 1) - self.b.glsl(Gl::FindUMsb, ty, &[self])
        }
    }
}
