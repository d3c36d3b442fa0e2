//! The parts of a float: its bits, its sign, its class, and its value in another container.
//!
//! A Vulkan driver may assume that no operand is NaN or infinite, so what tells those apart looks at the bits.

use super::{Num, integer};
use crate::convert::{Element, Repr};
use crate::ir::OpKind;
use crate::spv::{Emitter, Kind, Ty, Val};
use crate::target::Capability;
use spirv::Op;

/// A vector of two scalars.
pub(super) fn join<'b>(first: Val<'b>, second: Val<'b>) -> Val<'b> {
    first.b.vector(2, &mut |lane| if lane == 0 { first } else { second })
}

/// The lower and upper words of each 64-bit lane. It needs no `Int64`.
pub(super) fn split_words(x: Val) -> [Val; 2] {
    if let Some(lanes) = x.constant_lanes() {
        let ty = x.ty().with_lane(Ty::I32);
        return [x.b.constant_lanes(ty, lanes), x.b.constant_lanes(ty, lanes.map(|lane| lane >> 32))];
    }
    let words = |lane| x.b.op(Op::Bitcast, Ty::I32.with_lanes(2), &[x.lane(lane)]);
    let word = |n| x.b.vector(x.lanes(), &mut |lane| words(lane).lane(n));
    [word(0), word(1)]
}

/// The inverse of [`split_words`].
pub(super) fn join_words<'b>([low, high]: [Val<'b>; 2], ty: Ty) -> Val<'b> {
    let b = low.b;
    b.vector(low.lanes(), &mut |lane| {
        let (low, high) = (low.lane(lane), high.lane(lane));
        match (low.constant(), high.constant()) {
            (Some(low), Some(high)) => b.constant(ty.lane(), high << 32 | low),
            _ => b.op(Op::Bitcast, ty.lane(), &[join(low, high)]),
        }
    })
}

impl Emitter {
    /// Whether comparisons, `OpIsNan` and `OpIsInf` respect NaN and infinity. GLSL's functions never have to.
    pub(super) fn trusts_comparisons(&self) -> bool {
        self.trusts_library() || self.target.allows(Capability::SignedZeroInfNanPreserve)
    }
}

/// The bits of floats, as [`Val::to_bits`] gives them.
impl<'b> Num<'b> {
    fn float_ty(self) -> Ty {
        Ty::float(self.repr().bits())
    }

    /// The bits of `value` in the same format.
    pub(super) fn pattern(self, value: f64) -> u64 {
        self.float_ty().float_kind().encode(value)
    }

    /// As [`Num::pattern`], in every lane.
    pub(super) fn bits_of(self, value: f64) -> Self {
        self.literal(self.pattern(value) as i64)
    }

    pub(super) fn without_sign(self) -> Self {
        self & self.literal(!self.pattern(-0.0) as i64)
    }

    /// The inverse of [`Val::to_bits`], for floats of the same type as `model`.
    pub(super) fn to_float_like(self, model: Val) -> Val<'b> {
        let ty = self.float_ty();
        let value = if self.is_pair() { join_words([self.low(), self.high()], ty) } else { self.low().bitcast(ty) };
        value.to_float(model.ty().lane())
    }
}

impl<'b> Val<'b> {
    /// The same number in lanes of another float type, rounded by the device.
    pub(super) fn to_float(self, lane: Ty) -> Self {
        let from = self.ty().lane();
        let is_bfloat = from.kind() == Kind::BFloat || lane.kind() == Kind::BFloat;
        match from {
            _ if from == lane => self,
            _ if is_bfloat && from != Ty::F32 && lane != Ty::F32 => {
                self.convert(Op::FConvert, Ty::F32).convert(Op::FConvert, lane)
            }
            _ => self.convert(Op::FConvert, lane),
        }
    }

    /// The same number in at least 32 bits.
    pub(super) fn widened(self) -> Self {
        if self.bits() < 32 { self.to_float(Ty::F32) } else { self }
    }

    /// The bits of a float as an integer. A narrow float is widened first if the target has no integer of its size.
    pub(super) fn to_bits(self) -> Num<'b> {
        let repr = self.bits_repr();
        if repr.is_pair() {
            let [low, high] = split_words(self);
            return Num::of_words(repr, low, high);
        }
        Num::new(repr, if repr == Repr::I32 { self.widened() } else { self }.bitcast(repr.container()))
    }

    fn bits_repr(self) -> Repr {
        let (width, integer) = (self.bits(), self.ty().lane().as_int());
        match width {
            _ if self.b.computes(integer) && self.ty().kind() == Kind::Float => Repr::new(Element::Int(width), integer),
            64 => Repr::PAIR,
            _ => Repr::I32,
        }
    }

    /// The word with the sign and exponent of an `f32` or `f64`.
    pub(super) fn top_word(self) -> Self {
        match self.bits() {
            64 => split_words(self)[1],
            _ => self.bitcast(Ty::I32),
        }
    }

    /// The `f32` or `f64` that has this top word and zeros below.
    pub(super) fn as_top_of(self, ty: Ty) -> Self {
        if ty.bits() == 64 { join_words([self.literal(0), self], ty) } else { self.bitcast(Ty::F32) }
    }

    /// Whether the sign bit is set, as it is in -0.
    pub(super) fn sign_bit(self) -> Self {
        self.widened().top_word().lt(0)
    }

    /// The absolute value of any float. [`Val::abs`] is for those that are finite and may be flushed.
    pub(super) fn magnitude(self) -> Self {
        if self.b.trusts_library() { self.abs() } else { self.to_bits().without_sign().to_float_like(self) }
    }

    /// The lesser of the magnitude and `limit`, which NaN gives too.
    pub(super) fn magnitude_up_to(self, limit: f64) -> Self {
        let magnitude = self.to_bits().without_sign();
        integer::extremum(OpKind::MinUI, magnitude, magnitude.bits_of(limit)).to_float_like(self)
    }

    /// This number's magnitude with the sign of `other`.
    pub(super) fn copy_sign(self, other: Self) -> Self {
        self.merge_sign(other, true)
    }

    /// As [`Val::copy_sign`], for a number whose sign bit is clear wherever that of `other` is.
    pub(super) fn signed_like(self, other: Self) -> Self {
        self.merge_sign(other, false)
    }

    fn merge_sign(self, other: Self, has_sign: bool) -> Self {
        let (repr, lanes) = (self.bits_repr(), self.lanes());
        let top = 1u64.unbounded_shl(repr.bits().wrapping_sub(1));
        let mask = |bits| Num::of_bits(self.b, repr, lanes, [bits; 4]);
        let (sign_mask, value_mask) = (mask(top), mask(!top));
        let (value, sign) = (self.to_bits(), other.to_bits());
        (if has_sign { value & value_mask } else { value } | sign & sign_mask).to_float_like(self)
    }

    /// Whether the float is NaN, on any target.
    pub(crate) fn is_nan(self) -> Self {
        self.classify(Op::IsNan, Op::UGreaterThan)
    }

    /// Whether the float is infinite, on any target.
    pub(crate) fn is_inf(self) -> Self {
        self.classify(Op::IsInf, Op::IEqual)
    }

    fn classify(self, instruction: Op, to_infinity: Op) -> Self {
        if self.b.trusts_comparisons() {
            self.convert(instruction, Ty::BOOL)
        } else if self.is_known_finite() {
            self.b.constant(self.ty().with_lane(Ty::BOOL), 0)
        } else {
            self.compare_magnitude(to_infinity, f64::INFINITY)
        }
    }

    pub(super) fn is_finite(self) -> Self {
        self.is_within(f64::INFINITY)
    }

    /// Whether the magnitude is less than `limit`. That of NaN never is.
    pub(super) fn is_within(self, limit: f64) -> Self {
        if self.b.trusts_library() { self.abs().lt(limit) } else { self.compare_magnitude(Op::ULessThan, limit) }
    }

    pub(super) fn is_zero(self) -> Self {
        if self.b.trusts_library() { self.eq(0.0) } else { self.compare_magnitude(Op::IEqual, 0.0) }
    }

    /// Magnitudes are in the order of their bits, with NaN above infinity.
    fn compare_magnitude(self, op: Op, value: f64) -> Self {
        let magnitude = self.to_bits().without_sign();
        magnitude.compare(op, magnitude.bits_of(value))
    }

    /// Whether this is a finite constant, or an integer that was converted to a float with room for it.
    pub(super) fn is_known_finite(self) -> bool {
        let is_integer = self.is(Op::ConvertSToF) || self.is(Op::ConvertUToF);
        is_integer && self.bits() >= 32 || self.real_constant().is_some_and(f64::is_finite)
    }
}
