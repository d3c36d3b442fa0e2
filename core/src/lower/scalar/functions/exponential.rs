//! Exponentials, and the hyperbolic and error functions that are made of them.

use super::common::{odd_series, polynomial};
use crate::ir::OpKind;
use crate::lower::scalar::math::Math;
use crate::options::FastMath;
use crate::spv::{Ty, Val};
use crate::target::Workaround;
use core::f32::consts::FRAC_2_SQRT_PI;
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

/// The operands between which `exp` is neither 0 nor infinite.
const EXP_RANGE: [f32; 2] = [-104.0, 88.72283];

impl<'b> Math<'b> {
    pub(super) fn exp(self, x: Val<'b>) -> Val<'b> {
        self.nan_if(x.is_nan(), self.saturate(x, EXP_RANGE, 0.0, x.exp()))
    }

    /// `exp2` of anything but NaN.
    pub(super) fn exp2_of_number(self, x: Val<'b>) -> Val<'b> {
        self.saturate(x, [-150.0, 128f32.next_down()], 0.0, x.library(Gl::Exp2, Cl::exp2))
    }

    pub(super) fn exp_minus_one(self, x: Val<'b>) -> Val<'b> {
        let near_zero = x * polynomial(x, &[1.0, 0.5, 0.16666277, 0.041665792, 0.008395564, 0.0013982197]);
        let value = x.is_within(0.5).select(near_zero, x.exp() - 1.0);
        self.nan_if(x.is_nan(), self.saturate(x, EXP_RANGE, -1.0, value))
    }

    /// `value` for `x` from the negative `least` to the positive `most`, `floor` below that, and infinity above.
    fn saturate(self, x: Val<'b>, [least, most]: [f32; 2], floor: f64, value: Val<'b>) -> Val<'b> {
        let bits = x.bitcast(Ty::I32);
        let value = bits.compare(Op::UGreaterThan, least.to_bits()).select(x.real(floor), value);
        self.infinite_if(bits.gt(most.to_bits()), value)
    }

    /// `sinh` or `cosh`.
    pub(super) fn hyperbolic(self, kind: OpKind, x: Val<'b>) -> Val<'b> {
        let magnitude = x.magnitude();
        // Half of the exponential is finite for longer than the exponential is.
        let root = (magnitude * 0.5).exp();
        let (rising, falling) = (root * 0.5 * root, (-magnitude).exp() * 0.5);
        let bounded = |value| self.infinite_if(!x.is_within(89.41599), value);
        if kind == OpKind::Cosh {
            let at_least_one = (rising + falling).bitcast(Ty::I32).unsigned_max(1f32.to_bits()).bitcast(Ty::F32);
            return self.nan_if(x.is_nan(), bounded(at_least_one));
        }
        let near_zero = odd_series(magnitude, &[0.16666716, 0.008330274, 0.00020372833]);
        self.odd(x, bounded(x.is_within(1.0).select(near_zero, rising - falling)))
    }

    pub(super) fn tanh(self, x: Val<'b>) -> Val<'b> {
        let magnitude = x.magnitude();
        let near_zero = odd_series(magnitude, &[-0.3333328, 0.1333141, -0.05373714, 0.020630825, -0.005695813]);
        let further = 1.0 - 2.0 / ((magnitude + magnitude).exp() + 1.0);
        self.odd(x, x.is_within(0.625).select(near_zero, x.is_within(10.0).select(further, 1.0)))
    }

    /// The driver's `Tanh` divides exponentials, which overflow far from zero and cancel near it.
    pub(super) fn clamped_tanh(self, x: Val<'b>) -> Val<'b> {
        let (linear, saturation) = if x.bits() == 16 { (0.0625, 5.0) } else { (0.0078125, 10.0) };
        let clamp_whole = |x: Val<'b>| self.b.glsl(Gl::FClamp, x.ty(), &[x, x.real(-saturation), x.real(saturation)]);
        let clamp = || match self.b.needs(Workaround::VectorClamp) {
            true => self.b.vector(x.lanes(), &mut |lane| clamp_whole(x.lane(lane))),
            false => clamp_whole(x),
        };
        let is_plain = self.assumes_finite() || self.b.trusts_library();
        let value = if is_plain { clamp() } else { x.magnitude_up_to(saturation).signed_like(x) };
        let value = value.library(Gl::Tanh, Cl::tanh);
        if self.assumes(FastMath::AFN | FastMath::NNAN) {
            return value;
        }
        (x.is_within(linear) | x.is_nan()).select(x, value)
    }

    pub(super) fn erf(self, x: Val<'b>) -> Val<'b> {
        let series = [FRAC_2_SQRT_PI, -0.3761235, 0.112803645, -0.026716385, 0.0049232775, -0.0005654106];
        let near_zero = x * polynomial(x * x, &series);
        self.odd(x, x.is_within(1.0).select(near_zero, 1.0 - erfc_of_magnitude(x)))
    }

    pub(super) fn erfc(self, x: Val<'b>) -> Val<'b> {
        let tail = erfc_of_magnitude(x);
        self.nan_if(x.is_nan(), x.sign_bit().select(2.0 - tail, tail))
    }
}

/// erfc(a) = t exp(p(t) - a²) for t = 2 / (2 + a), where p is smooth enough for a polynomial.
fn erfc_of_magnitude(x: Val) -> Val {
    const SMOOTH: [f32; 9] =
        [-1.2651988, 0.9930853, 0.4385236, -0.23337929, 0.8462283, -1.7732047, 1.4677051, -0.55168897, 0.07792927];
    let t = 2.0 / (x.abs() + 2.0);
    x.is_within(10.1).select(t * (polynomial(t, &SMOOTH) - x * x).exp(), 0.0)
}
