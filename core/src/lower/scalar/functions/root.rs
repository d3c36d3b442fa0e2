//! Roots, and powers with a real exponent.

use super::common::LEAST_NORMAL;
use super::double::double_log_of_positive;
use super::logarithm::Base;
use crate::lower::scalar::math::Math;
use crate::lower::scalar::rounding::is_odd;
use crate::options::FastMath;
use crate::spv::{Ty, Val};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

/// Whether a float is finite and above 0.
fn is_regular(x: Val) -> Val {
    let bits = x.to_bits();
    (bits - 1).compare(Op::ULessThan, bits.bits_of(f64::INFINITY) - 1)
}

impl<'b> Math<'b> {
    pub(super) fn sqrt(self, x: Val<'b>) -> Val<'b> {
        let bits = x.to_bits();
        is_regular(x).select(x.sqrt(), self.nan_if(bits.compare(Op::UGreaterThan, bits.bits_of(-0.0)), x))
    }

    pub(super) fn rsqrt(self, x: Val<'b>) -> Val<'b> {
        let (bits, root) = (x.to_bits(), x.library(Gl::InverseSqrt, Cl::rsqrt));
        if self.assumes_finite() {
            return root;
        }
        // Zero and infinity differ in all the bits of the exponent, and in no others.
        let infinity = bits.bits_of(f64::INFINITY);
        let inverse = bits.binary(Op::BitwiseXor, infinity).to_float_like(x);
        is_regular(x).select(root, self.nan_if(!(x.is_zero() | bits.compare(Op::IEqual, infinity)), inverse))
    }

    pub(super) fn cube_root(self, x: Val<'b>) -> Val<'b> {
        let magnitude = x.magnitude();
        let estimate = |cube: Val<'b>| (cube.ln() * (1.0 / 3.0)).exp();
        let (root, is_zero) = if self.assumes(FastMath::AFN) {
            (estimate(magnitude), x.is_within(LEAST_NORMAL))
        } else {
            // A subnormal is twice its bits times 2^-150.
            let is_normal = !x.is_within(LEAST_NORMAL);
            let cube = is_normal.select(magnitude, (magnitude.bitcast(Ty::I32) << 1).convert(Op::ConvertSToF, Ty::F32));
            let root = estimate(cube);
            let refined = root + (cube / (root * root) - root) * (1.0 / 3.0);
            (is_normal.select(refined, refined * libm::scalbn(1.0, -50)), x.is_zero())
        };
        let is_own_root = if self.assumes_finite() { is_zero } else { is_zero | !x.is_finite() };
        is_own_root.select(x, root.signed_like(x))
    }

    /// `Pow` is undefined for a negative base, and multiplies the absolute error of `Log2` near 1 by the exponent.
    pub(super) fn power(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        match y.real_constant() {
            Some(1.0) => return x,
            Some(2.0) => return x * x,
            Some(3.0) => return x * x * x,
            _ => {}
        }
        let is_double = x.bits() == 64;
        // An even exponent to which every base but 1 overflows or vanishes.
        let huge = libm::scalbn(1.0, if is_double { 64 } else { 40 });
        let (base, is_plain) = (x.magnitude(), self.takes_instructions() && !is_double);
        let exponent = if is_plain && self.assumes_finite() { y } else { y.magnitude_up_to(huge).signed_like(y) };
        let mut value = if is_plain {
            self.b.glsl(Gl::Pow, x.ty(), &[base, exponent])
        } else if is_double {
            self.double_exp_of_number(exponent * double_log_of_positive(base))
        } else {
            self.exp2_of_number(exponent * Base::TWO.of_positive(base))
        };
        let is_extreme = if self.assumes(FastMath::NINF) { x.is_zero() } else { x.is_zero() | x.is_inf() };
        value = is_extreme.select(self.infinite_if(x.is_zero().eq(y.sign_bit()), x.real(0.0)), value);
        value = self.nan_if(self.is_unordered(x, y), value);
        let is_one = match () {
            () if self.assumes_finite() => y.is_zero(),
            () if is_double => y.is_zero() | x.is_finite() & base.eq(1.0),
            () => y.is_zero() | base.bitcast(Ty::I32).eq(1f32.to_bits()),
        };
        value = is_one.select(x.real(1.0), value);
        value = is_odd(exponent).select(value.signed_like(x), value);
        let is_fraction = exponent.floor().ne(exponent) | y.is_nan();
        self.nan_if(x.sign_bit() & !is_extreme & is_fraction, value)
    }
}
