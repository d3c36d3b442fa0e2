//! The parts of a float: its sign, its top word, and its value in another container.

use crate::spv::{Kind, Ty, Val};
use spirv::Op;

/// A vector of two scalars.
pub(super) fn join<'b>(first: Val<'b>, second: Val<'b>) -> Val<'b> {
    first.b.vector(2, &mut |lane| if lane == 0 { first } else { second })
}

/// The lower and upper words of each 64-bit lane. It needs no `Int64`.
pub(super) fn split_words(x: Val) -> [Val; 2] {
    let words = |lane| x.b.op(Op::Bitcast, Ty::I32.with_lanes(2), &[x.lane(lane)]);
    [0, 1].map(|word| x.b.vector(x.ty().lanes(), &mut |lane| words(lane).lane(word)))
}

/// The inverse of [`split_words`].
pub(super) fn join_words<'b>([low, high]: [Val<'b>; 2], ty: Ty) -> Val<'b> {
    let b = low.b;
    b.vector(low.ty().lanes(), &mut |lane| b.op(Op::Bitcast, ty.lane(), &[join(low.lane(lane), high.lane(lane))]))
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
        if self.ty().bits() < 32 { self.to_float(Ty::F32) } else { self }
    }

    /// The word with the sign and exponent of an `f32` or `f64`.
    pub(super) fn top_word(self) -> Self {
        match self.ty().bits() {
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

    /// This number's magnitude with the sign of `other`.
    pub(super) fn copy_sign(self, other: Self) -> Self {
        self.merge_sign(other, true)
    }

    /// As [`Val::copy_sign`], for a number whose sign bit is clear.
    pub(super) fn signed_like(self, other: Self) -> Self {
        self.merge_sign(other, false)
    }

    fn merge_sign(self, other: Self, has_sign: bool) -> Self {
        let (b, ty, integer) = (self.b, self.ty(), self.ty().as_int());
        if !b.computes(integer) {
            let magnitude = if has_sign { self.abs() } else { self };
            return other.sign_bit().select(-magnitude, magnitude);
        }
        let (sign_mask, value_mask) = (b.constant(integer, !(ty.mask() >> 1)), b.constant(integer, ty.mask() >> 1));
        let (value, sign) = (self.bitcast(integer), other.bitcast(integer));
        (if has_sign { value & value_mask } else { value } | sign & sign_mask).bitcast(ty)
    }
}
