//! Complex numbers, which are vectors of two lanes.

use super::float::join;
use super::real::{Math, contracted};
use super::{Num, power};
use crate::convert::Repr;
use crate::ir::OpKind;
use crate::options::FastMath;
use crate::spv::Val;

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
            ComplexEq => re.eq(w.lane(0)) & im.eq(w.lane(1)),
            ComplexNeq => re.ne(w.lane(0)) | im.ne(w.lane(1)),
            ComplexNeg => -z,
            ComplexConj => conjugate(z),
            ComplexAdd => self.call(AddF, z, w),
            ComplexSub => self.call(SubF, z, w),
            ComplexMul => contracted(self.b, self.fast, || multiply(z, w)),
            ComplexDiv => self.divide(z, w),
            ComplexSign => is_zero(z).select(z, z / self.modulus(z)),
            ComplexSqrt => self.square_root(z),
            ComplexRsqrt => self.divide(one(z), self.square_root(z)),
            ComplexExp => self.complex_exp(z),
            ComplexExpm1 => {
                let half_sine = (im * 0.5).sin();
                join(self.call(ExpM1, re, re) * im.cos() - half_sine * half_sine * 2.0, self.complex_exp(z).lane(1))
            }
            ComplexLog => self.complex_log(z),
            ComplexLog1p => {
                let (far, angle) = parts(self.complex_log(join(re + 1.0, im)));
                let excess = re * (re + 2.0) + im * im;
                join(excess.abs().lt(0.5).select(self.call(Log1p, excess, excess) * 0.5, far), angle)
            }
            ComplexSin => join(re.sin() * self.call(Cosh, im, im), re.cos() * self.sinh(im)),
            ComplexCos => join(re.cos() * self.call(Cosh, im, im), -(re.sin() * self.sinh(im))),
            ComplexTanh => self.complex_tanh(z),
            ComplexTan => swap(self.complex_tanh(swap(z))),
            ComplexPow => {
                let at_zero = is_zero(w).select(one(z), 0.0);
                is_zero(z).select(at_zero, self.complex_exp(multiply(w, self.complex_log(z))))
            }
            ComplexAtan2 => {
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

    /// Scaled by the larger part, so that no square overflows or vanishes.
    fn modulus(self, z: Val<'b>) -> Val<'b> {
        if self.assumes(FastMath::AFN | FastMath::NINF) {
            let (re, im) = parts(z * z);
            return (re + im).sqrt();
        }
        let (re, im) = parts(z.abs());
        let (smaller, larger) = parts(re.lt(im).select(join(re, im), join(im, re)));
        let ratio = smaller / larger;
        let length = smaller.eq(0.0).select(larger, larger * (ratio * ratio + 1.0).sqrt());
        (re.is_inf() | im.is_inf()).select(re.real(f64::INFINITY), length)
    }

    /// Smith's algorithm, with the infinities and zeros of C's annex G.
    fn divide(self, z: Val<'b>, w: Val<'b>) -> Val<'b> {
        // Multiplying both by -i makes the divisor's real part the larger one.
        let (re, im) = parts(w.abs());
        let turned = |z: Val<'b>| re.lt(im).select(conjugate(swap(z)), z);
        let (dividend, (larger, smaller)) = (turned(z), parts(turned(w)));
        let ratio = smaller / larger;
        let quotient = (dividend + conjugate(swap(dividend)) * ratio) / (larger + smaller * ratio);
        if self.assumes(FastMath::NNAN | FastMath::NINF) {
            return quotient;
        }
        let either = |test: Val<'b>| test.lane(0) | test.lane(1);
        let is_finite = |z: Val<'b>| !either(z.is_inf() | z.is_nan());
        let direction = |z: Val<'b>| z.is_inf().select(z.real(1.0), 0.0).signed_like(z);
        let infinite = multiply(direction(z), conjugate(w)) * f64::INFINITY;
        let vanishing = multiply(z, conjugate(direction(w))) * 0.0;
        let limit = (either(w.is_inf()) & is_finite(z)).select(vanishing, quotient);
        let limit = (either(z.is_inf()) & is_finite(w)).select(infinite, limit);
        is_zero(w).select(z * re.real(f64::INFINITY).signed_like(w.lane(0)), limit)
    }

    fn square_root(self, z: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z);
        let larger = (re.abs() * 0.5 + self.modulus(z) * 0.5).sqrt();
        let smaller = im.eq(0.0).select(im.real(0.0), im.abs() * 0.5 / larger);
        let is_left = re.lt(0.0) & !im.is_inf();
        let imaginary = (is_left | im.is_inf()).select(larger, smaller);
        join(is_left.select(smaller, larger), imaginary.copy_sign(im))
    }

    fn complex_exp(self, z: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z);
        let radius = self.call(OpKind::Exp, re, re);
        im.eq(0.0).select(join(radius, im), join(im.cos(), im.sin()) * radius)
    }

    fn complex_log(self, z: Val<'b>) -> Val<'b> {
        let ((re, im), radius) = (parts(z), self.modulus(z));
        join(radius.eq(0.0).select(re.real(f64::NEG_INFINITY), radius.ln()), self.call(OpKind::Atan2, im, re))
    }

    /// (sinh a cosh a + i sin b cos b) / (sinh² a + cos² b), with `a` cut off where the result has saturated.
    fn complex_tanh(self, z: Val<'b>) -> Val<'b> {
        let (re, im) = parts(z);
        let re = re.abs().gt(40.0).select(re.real(40.0).signed_like(re), re);
        let (sinh, cos) = (self.sinh(re), im.cos());
        join(sinh * self.call(OpKind::Cosh, re, re), im.sin() * cos) / (sinh * sinh + cos * cos)
    }

    fn sinh(self, x: Val<'b>) -> Val<'b> {
        self.call(OpKind::Sinh, x, x)
    }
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
    z.lane(0).eq(0.0) & z.lane(1).eq(0.0)
}

fn one(like: Val) -> Val {
    let ty = like.ty().lane();
    join(like.b.real(ty, 1.0), like.b.real(ty, 0.0))
}
