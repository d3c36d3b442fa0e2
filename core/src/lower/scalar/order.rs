//! Comparisons, minima and maxima of floats. Where the driver may ignore NaN and infinity, they work on the bits.

use super::math::Math;
use super::{Num, integer};
use crate::ir::OpKind;
use crate::options::FastMath;
use crate::spv::{Ty, Val};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

impl<'b> Math<'b> {
    /// `arith.cmpf`, whose predicates are numbered as in `arith`.
    pub(super) fn predicate(self, predicate: u8, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        use Op::*;
        let (op, opposite) = match predicate {
            1 => (FOrdEqual, None),
            2 => (FOrdGreaterThan, None),
            3 => (FOrdGreaterThanEqual, None),
            4 => (FOrdLessThan, None),
            5 => (FOrdLessThanEqual, None),
            6 => (FOrdNotEqual, None),
            7 => return !self.is_unordered(x, y),
            8 => (FUnordEqual, Some(FOrdNotEqual)),
            9 => (FUnordGreaterThan, Some(FOrdLessThanEqual)),
            10 => (FUnordGreaterThanEqual, Some(FOrdLessThan)),
            11 => (FUnordLessThan, Some(FOrdGreaterThanEqual)),
            12 => (FUnordLessThanEqual, Some(FOrdGreaterThan)),
            13 => (FUnordNotEqual, Some(FOrdEqual)),
            14 => return self.is_unordered(x, y),
            _ => return truth(x, predicate == 15),
        };
        match opposite {
            Some(opposite) if !self.device_compares(x, y) => !self.compare(opposite, x, y),
            _ => self.compare(op, x, y),
        }
    }

    /// An ordered comparison that is right for NaN and infinity.
    pub(super) fn compare(self, op: Op, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        use Op::*;
        if self.device_compares(x, y) {
            return x.compare(op, y);
        }
        let (on_integers, mirrored) = match op {
            FOrdLessThan => (SLessThan, FOrdGreaterThan),
            FOrdLessThanEqual => (SLessThanEqual, FOrdGreaterThanEqual),
            FOrdGreaterThan => (SGreaterThan, FOrdLessThan),
            FOrdGreaterThanEqual => (SGreaterThanEqual, FOrdLessThanEqual),
            FOrdEqual => (IEqual, op),
            _ => return !(self.compare(FOrdEqual, x, y) | self.is_unordered(x, y)),
        };
        let rank = |x: Val<'b>| x.to_bits().without_sign().negate_if(x.to_bits().is_negative());
        match (x.real_constant(), y.real_constant()) {
            (_, Some(bound)) => compare_with_constant(op, x, bound),
            (Some(bound), _) => compare_with_constant(mirrored, y, bound),
            _ => rank(x).compare(on_integers, rank(y)) & !self.is_unordered(x, y),
        }
    }

    fn device_compares(self, x: Val, y: Val) -> bool {
        self.b.trusts_comparisons() || self.assumes_finite() || x.is_known_finite() && y.is_known_finite()
    }

    /// Whether either is NaN.
    pub(super) fn is_unordered(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        if self.assumes(FastMath::NNAN) {
            truth(x, false)
        } else if self.b.trusts_comparisons() || x.id == y.id || x.is_known_finite() || y.is_known_finite() {
            x.is_nan() | y.is_nan()
        } else {
            let larger = integer::extremum(OpKind::MaxUI, x.to_bits().without_sign(), y.to_bits().without_sign());
            larger.compare(Op::UGreaterThan, larger.bits_of(f64::INFINITY))
        }
    }

    /// `minimumf` and `maximumf` keep a NaN and put -0 below 0. `minnumf` and `maxnumf` pass over a NaN.
    pub(super) fn extremum(self, kind: OpKind, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        let is_min = matches!(kind, OpKind::MinimumF | OpKind::MinNumF);
        let keeps_nan = matches!(kind, OpKind::MinimumF | OpKind::MaximumF);
        let has_nan = !self.assumes(FastMath::NNAN);
        if !keeps_nan && has_nan && self.b.trusts_library() {
            let (glsl, opencl) = if is_min { (Gl::NMin, Cl::fmin) } else { (Gl::NMax, Cl::fmax) };
            return self.b.library(glsl, opencl, &[x, y]);
        }
        let (x, y) = if x.constant().is_some() { (y, x) } else { (x, y) };
        let bound = y.real_constant().filter(|bound| !bound.is_nan());
        let orders_zeros = keeps_nan && !self.assumes(FastMath::NSZ) && bound.is_none_or(|bound| bound == 0.0);
        if !orders_zeros && (self.assumes_finite() || !has_nan && self.b.trusts_library()) {
            return if is_min { x.min(y) } else { x.max(y) };
        }
        if !self.device_compares(x, y) {
            let order = BitOrder { is_min, bound };
            let bits = match (has_nan, keeps_nan) {
                (false, _) => order.choose(x.to_bits(), y.to_bits()),
                (true, true) => order.choose_keeping_nan(x.to_bits(), y.to_bits()),
                (true, false) => order.choose_number(x.to_bits(), y.to_bits()),
            };
            return bits.to_float_like(x);
        }
        // `x` is chosen where `less < more`.
        let (less, more) = if is_min { (x, y) } else { (y, x) };
        let is_chosen = match bound.filter(|_| keeps_nan) {
            Some(bound) if bound.is_sign_negative() == is_min => less.compare(Op::FUnordLessThan, more),
            Some(_) => less.compare(Op::FUnordLessThanEqual, more),
            None => {
                let wins = less.lt(more);
                let wins = if orders_zeros { less.sign_bit().select(more.ge(less), wins) } else { wins };
                if has_nan { wins | if keeps_nan { x } else { y }.is_nan() } else { wins }
            }
        };
        is_chosen.select(x, y)
    }
}

/// A bool in as many lanes as `model` has.
fn truth(model: Val, truth: bool) -> Val {
    model.b.constant(model.ty().with_lane(Ty::BOOL), truth.into())
}

/// The floats that pass are one range of bits among the positive ones, and one among the negative ones.
fn compare_with_constant(op: Op, x: Val, bound: f64) -> Val {
    let bits = x.to_bits();
    let (infinity, sign) = (bits.pattern(f64::INFINITY) as i64, bits.pattern(-0.0) as i64);
    // A float's rank counts the floats between it and zero, and has its sign.
    let rank = bits.pattern(bound.abs()) as i64 * if bound < 0.0 { -1 } else { 1 };
    let (least, most) = match op {
        _ if bound.is_nan() => return truth(x, false),
        Op::FOrdLessThan => (-infinity, rank - 1),
        Op::FOrdLessThanEqual => (-infinity, rank),
        Op::FOrdGreaterThan => (rank + 1, infinity),
        Op::FOrdGreaterThanEqual => (rank, infinity),
        _ if rank == 0 => return x.is_zero(),
        _ => (rank, rank),
    };
    let is_between = |sign: i64, first: i64, last: i64| match last - first {
        ..0 => truth(x, false),
        0 => bits.compare(Op::IEqual, bits.literal(sign | first)),
        _ if first == 0 && sign != 0 => bits.compare(Op::SLessThanEqual, bits.literal(sign | last)),
        span => (bits - bits.literal(sign | first)).compare(Op::ULessThanEqual, bits.literal(span)),
    };
    is_between(0, least.max(0), most.max(-1)) | is_between(sign, (-most).max(0), (-least).max(-1))
}

/// Takes the lesser or the greater of two floats by their bits. A NaN lies beyond the infinity of its own sign.
#[derive(Clone, Copy)]
struct BitOrder {
    is_min: bool,
    /// The second operand, if it is a constant other than NaN.
    bound: Option<f64>,
}

impl BitOrder {
    /// Read as integers, floats are in order unless both are negative, and then they are in reverse.
    fn choose<'b>(self, x: Num<'b>, y: Num<'b>) -> Num<'b> {
        let signed = integer::extremum(if self.is_min { OpKind::MinSI } else { OpKind::MaxSI }, x, y);
        let reversed = integer::extremum(if self.is_min { OpKind::MaxUI } else { OpKind::MinUI }, x, y);
        match self.bound {
            Some(bound) if bound.is_sign_negative() => reversed,
            Some(_) => signed,
            None => reversed.if_else(signed.is_negative(), signed),
        }
    }

    fn choose_keeping_nan<'b>(self, x: Num<'b>, y: Num<'b>) -> Num<'b> {
        // A NaN of one sign wins anyway. If there is one of the other sign, this finds it.
        let kind = if self.is_min { OpKind::MaxSI } else { OpKind::MaxUI };
        let loser = if self.bound.is_some() { x } else { integer::extremum(kind, x, y) };
        loser.if_else(is_nan_with_sign(loser, !self.is_min), self.choose(x, y))
    }

    fn choose_number<'b>(self, x: Num<'b>, y: Num<'b>) -> Num<'b> {
        // A NaN of one sign loses anyway.
        let replaced = |one: Num<'b>, other: Num<'b>| other.if_else(is_nan_with_sign(one, self.is_min), one);
        self.choose(replaced(x, y), replaced(y, x))
    }
}

fn is_nan_with_sign(bits: Num, is_negative: bool) -> Val {
    if is_negative {
        bits.compare(Op::UGreaterThan, bits.bits_of(f64::NEG_INFINITY))
    } else {
        bits.compare(Op::SGreaterThan, bits.bits_of(f64::INFINITY))
    }
}
