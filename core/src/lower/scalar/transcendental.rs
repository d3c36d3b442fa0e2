//! Functions that GLSL lacks, or leaves undefined where MLIR does not. The polynomials are fits for `f32`.

use super::real::Math;
use super::rounding::is_odd;
use crate::ir::OpKind;
use crate::options::FastMath;
use crate::spv::Val;
use core::f64::consts::{FRAC_2_SQRT_PI, FRAC_PI_2, LN_2, LOG10_E, PI};
use spirv::{GlslStd450Op as Gl, OpenclStd100Op as Cl};

impl<'b> Math<'b> {
    pub(super) fn transcendental(self, kind: OpKind, x: Val<'b>, y: Val<'b>) -> Option<Val<'b>> {
        let is_rough = self.assumes(FastMath::AFN);
        Some(match kind {
            OpKind::Log10 => x.ln() * LOG10_E,
            OpKind::ExpM1 if is_rough => self.exponential(OpKind::Exp, x) - 1.0,
            OpKind::ExpM1 => self.exp_minus_one(x),
            OpKind::Log1p if is_rough => (x + 1.0).ln(),
            OpKind::Log1p => log_one_plus(x),
            OpKind::Tanh => self.tanh(x),
            OpKind::Cbrt => self.cube_root(x),
            OpKind::Erf => erf(x),
            OpKind::Erfc => {
                let tail = erfc_of_magnitude(x);
                x.lt(0.0).select(2.0 - tail, tail)
            }
            OpKind::Atan2 => self.angle(x, y),
            OpKind::PowF => self.power(x, y),
            _ => return None,
        })
    }

    /// `exp` or `exp2`, which is 0 at -∞ whatever the driver makes of infinities.
    pub(super) fn exponential(self, kind: OpKind, x: Val<'b>) -> Val<'b> {
        let value = match kind {
            OpKind::Exp => x.exp(),
            _ if self.b.target.is_opencl() => (x * LN_2).exp(),
            _ => x.library(Gl::Exp2, Cl::exp2),
        };
        let is_safe = self.assumes(FastMath::NINF) || self.b.verbatim.get();
        if is_safe { value } else { x.lt(-160.0).select(x.real(0.0), value) }
    }

    fn exp_minus_one(self, x: Val<'b>) -> Val<'b> {
        let near_zero = x * polynomial(x, &[1.0, 0.5, 0.16666277, 0.041665792, 0.008395564, 0.0013982197]);
        x.abs().lt(0.5).select(near_zero, self.exponential(OpKind::Exp, x) - 1.0)
    }

    /// Drivers divide exponentials, which overflow far from zero and cancel near it.
    fn tanh(self, x: Val<'b>) -> Val<'b> {
        let saturation = if x.ty().bits() == 16 { 5.0 } else { 10.0 };
        let clamped = self.b.glsl(Gl::FClamp, x.ty(), &[x, x.real(-saturation), x.real(saturation)]);
        let value = clamped.library(Gl::Tanh, Cl::tanh);
        let linear = if x.ty().bits() == 16 { 0.0625 } else { 0.0078125 };
        if self.assumes(FastMath::AFN | FastMath::NNAN) { value } else { x.abs().ge(linear).select(value, x) }
    }

    fn cube_root(self, x: Val<'b>) -> Val<'b> {
        let magnitude = x.abs();
        let mut root = (magnitude.ln() * (1.0 / 3.0)).exp();
        if !self.assumes(FastMath::AFN) {
            root = root + (magnitude / (root * root) - root) * (1.0 / 3.0);
        }
        let is_regular = magnitude.ge(f64::from(f32::MIN_POSITIVE));
        let is_regular = if self.assumes(FastMath::NINF) { is_regular } else { is_regular & !x.is_inf() };
        is_regular.select(root.signed_like(x), x)
    }

    /// The angle of the point (`x`, `y`), from an arctangent in the first octant.
    fn angle(self, y: Val<'b>, x: Val<'b>) -> Val<'b> {
        let (rise, run) = (y.abs(), x.abs());
        let is_steep = rise.gt(run);
        let slope = is_steep.select(run, rise) / is_steep.select(rise, run);
        let slope = rise.eq(run).select(rise.eq(0.0).select(rise, 1.0), slope);
        let octant = slope.library(Gl::Atan, Cl::atan);
        let octant = if self.assumes(FastMath::NNAN) { octant } else { slope.is_nan().select(slope, octant) };
        let quadrant = is_steep.select(FRAC_PI_2 - octant, octant);
        x.sign_bit().select(PI - quadrant, quadrant).copy_sign(y)
    }

    /// `Pow` can be trusted only with a positive base.
    fn power(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        match y.real_constant() {
            Some(1.0) => return x,
            Some(2.0) => return x * x,
            Some(3.0) => return x * x * x,
            _ => {}
        }
        let magnitude = x.abs();
        let mut value = self.b.glsl(Gl::Pow, x.ty(), &[magnitude, y]);
        let mut is_one = y.eq(0.0);
        let is_pole = y.lt(0.0) & u32::from(!self.assumes(FastMath::NINF));
        value = x.eq(0.0).select(is_pole.select(x.real(f64::INFINITY), 0.0), value);
        if !self.assumes(FastMath::NNAN) {
            value = (x.is_nan() | y.is_nan()).select(x.real(f64::NAN), value);
        }
        if !self.assumes(FastMath::NNAN | FastMath::NINF) {
            is_one = is_one | magnitude.eq(1.0);
        }
        value = is_one.select(x.real(1.0), value);
        value = (x.sign_bit() & is_odd(y)).select(-value, value);
        if self.assumes(FastMath::NNAN) {
            return value;
        }
        (x.lt(0.0) & x.gt(f64::NEG_INFINITY) & y.floor().ne(y)).select(x.real(f64::NAN), value)
    }
}

/// With the constant term first.
fn polynomial<'b>(x: Val<'b>, coefficients: &[f32]) -> Val<'b> {
    let terms = coefficients.iter().rev().map(|&coefficient| x.real(coefficient.into()));
    terms.reduce(|sum, term| x.b.library(Gl::Fma, Cl::fma, &[sum, x, term])).unwrap_or(x)
}

/// Near 1, `Log` has only absolute precision, and log(1 + x) = 2 atanh(x / (2 + x)) converges quickly.
fn log_one_plus(x: Val) -> Val {
    let ratio = x / (x + 2.0);
    let near_zero = ratio * polynomial(ratio * ratio, &[2.0, 0.6666664, 0.40007672, 0.28233957, 0.26867545]);
    x.abs().lt(0.5).select(near_zero, (x + 1.0).ln())
}

fn erf(x: Val) -> Val {
    let near_zero = [FRAC_2_SQRT_PI as f32, -0.3761235, 0.112803645, -0.026716385, 0.0049232775, -0.0005654106];
    x.abs().ge(1.0).select((1.0 - erfc_of_magnitude(x)).signed_like(x), x * polynomial(x * x, &near_zero))
}

/// erfc(a) = t exp(p(t) - a²) for t = 2 / (2 + a), where p is smooth enough for a polynomial.
fn erfc_of_magnitude(x: Val) -> Val {
    const SMOOTH: [f32; 9] =
        [-1.2651988, 0.9930853, 0.4385236, -0.23337929, 0.8462283, -1.7732047, 1.4677051, -0.55168897, 0.07792927];
    let magnitude = x.abs();
    let t = 2.0 / (magnitude + 2.0);
    magnitude.gt(10.1).select(x.real(0.0), t * (polynomial(t, &SMOOTH) - x * x).exp())
}
