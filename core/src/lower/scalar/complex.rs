//! Complex numbers, which are vectors of two lanes.

use super::float::join;
use super::functions::finite_sqrt;
use super::math::{Math, contracted};
use super::{Num, power};
use crate::convert::Repr;
use crate::ir::OpKind;
use crate::options::FastMath;
use crate::spv::Val;
use core::f64::consts::LN_2;
use spirv::Op;

/// The real part, and the imaginary one.
type Parts<'b> = (Val<'b>, Val<'b>);

fn parts(z: Val) -> Parts {
    (z.lane(0), z.lane(1))
}

impl<'b> Math<'b> {
    /// `exponent` is the second operand of `complex.powi`.
    pub(super) fn complex(self, kind: OpKind, z: Val<'b>, w: Val<'b>, exponent: Num<'b>) -> Option<Val<'b>> {
        use OpKind::*;
        let (re, im) = parts(z);
        Some(match kind {
            ComplexRe => re,
            ComplexIm => im,
            ComplexAbs => self.modulus(z),
            ComplexAngle => self.call(Atan2, im, re),
            ComplexEq => self.is_equal(z, w),
            ComplexNeq => !self.is_equal(z, w),
            ComplexNeg => -z,
            ComplexConj => conjugate(z),
            ComplexAdd => self.call(AddF, z, w),
            ComplexSub => self.call(SubF, z, w),
            ComplexMul => contracted(self.b, self.fast, || multiply(z, w)),
            ComplexDiv => self.divide(z, w),
            ComplexSign => {
                let scaled = z * scales(z, z).0;
                is_zero(z).select(z, self.nan_if(!is_finite(z), scaled / square_norm(scaled).sqrt()))
            }
            ComplexSqrt => self.square_root(z),
            ComplexRsqrt => self.divide(one(z), self.square_root(z)),
            ComplexExp => self.complex_exp(z),
            ComplexExpm1 => {
                let (half_sine, (far, imaginary)) = (self.of(Sin, im * 0.5), parts(self.complex_exp(z)));
                let near = self.of(ExpM1, re) * self.of(Cos, im) - half_sine * half_sine * 2.0;
                join(re.is_within(1.0).select(near, far - 1.0), imaginary)
            }
            ComplexLog => self.complex_log(z),
            ComplexLog1p => self.log_with_excess(join(re + 1.0, im), re * (re + 2.0) + im * im),
            ComplexSin => self.times_hyperbolic(self.of(Sin, re), self.of(Cos, re), im),
            ComplexCos => self.times_hyperbolic(self.of(Cos, re), -self.of(Sin, re), im),
            ComplexTanh => self.complex_tanh(z),
            ComplexTan => swap(self.complex_tanh(swap(z))),
            ComplexPow => {
                let at_zero = is_zero(w).select(one(z), 0.0);
                is_zero(z).select(at_zero, self.complex_exp(multiply(w, self.complex_log(z))))
            }
            ComplexAtan2 => {
                let (down, _) = scales(z, w);
                let (z, w) = (z * down, w * down);
                let radius = self.square_root(multiply(z, z) + multiply(w, w));
                conjugate(swap(self.complex_log(self.divide(w + swap(conjugate(z)), radius))))
            }
            ComplexPowI => {
                let (count, is_negative) = power::split_exponent(exponent);
                let lift = |value| Num::new(Repr::F32, value);
                let power = power::repeat(lift(z), count, lift(one(z)), &|z, w| lift(multiply(z.low(), w.low()))).low();
                is_negative.select(self.divide(one(z), power), power)
            }
            _ => return None,
        })
    }

    fn is_equal(self, z: Val<'b>, w: Val<'b>) -> Val<'b> {
        let agrees = |part| self.compare(Op::FOrdEqual, z.lane(part), w.lane(part));
        agrees(0) & agrees(1)
    }

    /// Scaled first, so that no square overflows or vanishes.
    fn modulus(self, z: Val<'b>) -> Val<'b> {
        if self.assumes(FastMath::AFN | FastMath::NINF) {
            return square_norm(z).sqrt();
        }
        let (down, up) = scales(z, z);
        let length = finite_sqrt(square_norm(z * down)) * up;
        self.infinite_if(either(z.is_inf()), self.nan_if(either(z.is_nan()), length))
    }

    /// Smith's algorithm, with the infinities and zeros of C's annex G.
    fn divide(self, z: Val<'b>, w: Val<'b>) -> Val<'b> {
        // Multiplying both by -i makes the divisor's real part the larger one.
        let (re, im) = parts(w.abs());
        let turned = |z: Val<'b>| re.lt(im).select(conjugate(swap(z)), z);
        // Near the top of the range sums overflow and Vulkan does not bound a division. Near the bottom products flush.
        let room = libm::scalbn(1.0, re.ty().float_kind().highest_exponent() / 2);
        let has_room = !either(!(z.is_within(room) & w.is_within(room)));
        let scale =
            (is_huge(z) | is_huge(w)).select(re.real(0.125), has_room.select(re.real(libm::scalbn(1.0, 32)), 1.0));
        let prepared = |z: Val<'b>| if self.assumes(FastMath::AFN) { turned(z) } else { turned(z) * scale };
        let (dividend, (larger, smaller)) = (prepared(z), parts(prepared(w)));
        let ratio = smaller / larger;
        let quotient = (dividend + conjugate(swap(dividend)) * ratio) / (larger + smaller * ratio);
        if self.assumes_finite() {
            return quotient;
        }
        let direction = |z: Val<'b>| z.is_inf().select(z.real(1.0), 0.0).signed_like(z);
        let times_infinity =
            |z: Val<'b>| (z.is_zero() | z.is_nan()).select(z.real(f64::NAN), z.real(f64::INFINITY).signed_like(z));
        let infinite = times_infinity(multiply(direction(z), conjugate(w)));
        let vanishing = z.real(0.0).signed_like(multiply(z, conjugate(direction(w))));
        let limit = (is_finite(z) & is_finite(w)).select(quotient, f64::NAN);
        let limit = (either(w.is_inf()) & is_finite(z)).select(vanishing, limit);
        let limit = (either(z.is_inf()) & is_finite(w)).select(infinite, limit);
        is_zero(w).select(times_infinity(w.lane(0).sign_bit().select(-z, z)), limit)
    }

    fn square_root(self, z: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z);
        // The scale keeps the modulus finite, and its half normal.
        let is_large = !re.is_within(1.0) | !im.is_within(1.0);
        let scaled = z * is_large.select(re.real(0.0625), 16.0);
        let root = self.of(OpKind::Sqrt, (scaled.lane(0).abs() + self.modulus(scaled)) * 0.5);
        let larger = self.infinite_if(either(z.is_inf()), root * is_large.select(re.real(4.0), 0.25));
        let smaller = (is_zero(z) | re.is_inf()).select(im.real(0.0), im.abs() / (larger + larger));
        let smaller = self.infinite_if(im.is_inf(), self.nan_if(either(z.is_nan()), smaller));
        re.sign_bit().select(join(smaller, larger.copy_sign(im)), join(larger, smaller.copy_sign(im)))
    }

    fn complex_exp(self, z: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z);
        let direction = join(self.of(OpKind::Cos, im), self.of(OpKind::Sin, im));
        let radius = self.of(OpKind::Exp, re);
        let is_far = self.compare(Op::FOrdGreaterThanEqual, re, re.real(overflow_threshold(re)));
        let value = self.unless_far(is_far, direction * radius, direction, re);
        im.is_zero().select(join(radius, im), value)
    }

    /// a cosh x + i b sinh x.
    fn times_hyperbolic(self, a: Val<'b>, b: Val<'b>, x: Val<'b>) -> Val<'b> {
        let near = join(a * self.of(OpKind::Cosh, x), b * self.of(OpKind::Sinh, x));
        let is_far = !x.is_within(overflow_threshold(x)) & !x.is_nan();
        self.unless_far(is_far, near, join(a, x.sign_bit().select(-b, b)) * 0.5, x)
    }

    /// `near`, or else `factor` times the exponential of the magnitude of `x`, which may overflow on its own.
    fn unless_far(self, is_far: Val<'b>, near: Val<'b>, factor: Val<'b>, x: Val<'b>) -> Val<'b> {
        if self.assumes(FastMath::AFN) {
            return near;
        }
        // At this limit the root is still finite, and the product overflows for every normal factor.
        let root = (x.magnitude_up_to(2.0 * overflow_threshold(x) + 1.2) * 0.5).exp();
        is_far.select(factor * root * root, near)
    }

    fn complex_log(self, z: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z.abs());
        let (smaller, larger) = (re.min(im), re.max(im));
        self.log_with_excess(z, (larger - 1.0) * (larger + 1.0) + smaller * smaller)
    }

    /// `excess` is |z|² - 1. Near the unit circle, it has digits that the modulus has lost.
    fn log_with_excess(self, z: Val<'b>, excess: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z);
        let halved = self.modulus(is_huge(z).select(z * 0.5, z));
        let far = self.of(OpKind::Log, halved) + is_huge(z).select(re.real(LN_2), 0.0);
        let near = self.of(OpKind::Log1p, excess) * 0.5;
        let real = (is_finite(z) & excess.is_within(0.5)).select(near, far);
        join(is_zero(z).select(re.real(f64::NEG_INFINITY), real), self.call(OpKind::Atan2, im, re))
    }

    /// (sinh a cosh a + i sin b cos b) / (sinh² a + cos² b), with `a` cut off where the result has saturated.
    fn complex_tanh(self, z: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z);
        let bounded = re.magnitude_up_to(40.0).signed_like(re);
        let (sinh, cos) = (self.of(OpKind::Sinh, bounded), self.of(OpKind::Cos, im));
        let sine = re.is_within(40.0).select(self.of(OpKind::Sin, im), 0.0);
        let value = join(sinh * self.of(OpKind::Cosh, bounded), sine * cos) / (sinh * sinh + cos * cos);
        self.nan_if(re.is_nan(), value)
    }
}

/// A power of two that brings the largest part of `z` and `w` near 1, and its reciprocal. Both are normal.
fn scales<'b>(z: Val<'b>, w: Val<'b>) -> Parts<'b> {
    let ty = z.ty().lane();
    let word = |value: f64| z.b.real(ty, value).top_word();
    let exponent = |z: Val<'b>| z.top_word() & word(f64::INFINITY);
    let (re, im) = parts(if z.id == w.id { exponent(z) } else { exponent(z).unsigned_max(exponent(w)) });
    let lowest = ty.float_kind().lowest_exponent();
    let up = re.unsigned_max(im).unsigned_clamp(word(libm::scalbn(1.0, lowest)), word(libm::scalbn(1.0, -lowest)));
    ((word(1.0) + word(1.0) - up).as_top_of(ty), up.as_top_of(ty))
}

/// Whether a part is in the top four binades of its type, or beyond.
fn is_huge(z: Val) -> Val {
    either(!z.is_within(libm::scalbn(1.0, z.ty().float_kind().highest_exponent() - 3)))
}

/// The operand whose exponential starts the last binade of its type.
fn overflow_threshold(x: Val) -> f64 {
    f64::from(x.ty().float_kind().highest_exponent()) * LN_2
}

fn square_norm(z: Val) -> Val {
    let (re, im) = parts(z * z);
    re + im
}

fn either(test: Val) -> Val {
    test.lane(0) | test.lane(1)
}

fn is_finite(z: Val) -> Val {
    !either(!z.is_finite())
}

fn multiply<'b>(z: Val<'b>, w: Val<'b>) -> Val<'b> {
    let ((a, b), (c, d)) = (parts(z), parts(w));
    join(a * c - b * d, a * d + b * c)
}

fn conjugate(z: Val) -> Val {
    join(z.lane(0), -z.lane(1))
}

fn swap(z: Val) -> Val {
    join(z.lane(1), z.lane(0))
}

fn is_zero(z: Val) -> Val {
    z.lane(0).is_zero() & z.lane(1).is_zero()
}

fn one(like: Val) -> Val {
    let ty = like.ty().lane();
    join(like.b.real(ty, 1.0), like.b.real(ty, 0.0))
}
