//! Chooses the expansion of each function, and adds the special values.

use super::logarithm;
use crate::ir::OpKind;
use crate::lower::scalar::math::Math;
use crate::options::FastMath;
use crate::spv::Val;
use core::f64::consts::{LN_2, LOG2_E, LOG10_E};

impl<'b> Math<'b> {
    /// Whether a function that the target has an instruction for is left to it.
    pub fn takes_instructions(self) -> bool {
        self.assumes(FastMath::AFN) || self.b.trusts_library()
    }

    /// The expansion of a function, unless it is one instruction or not a function of this module.
    pub fn elementary(self, kind: OpKind, x: Val<'b>, y: Val<'b>) -> Option<Val<'b>> {
        use OpKind::*;
        let (is_rough, is_plain) = (self.assumes(FastMath::AFN), self.takes_instructions());
        let is_double = x.bits() == 64 && !self.b.target.is_opencl();
        Some(match kind {
            Exp if is_double => self.nan_if(x.is_nan(), self.double_exp_of_number(x)),
            Log if is_double => self.double_log(x),
            Exp2 if self.b.target.is_opencl() => (x * LN_2).exp(),
            Log2 if self.b.target.is_opencl() => x.ln() * LOG2_E,
            Log10 if is_plain => x.ln() * LOG10_E,
            Tanh if is_plain => self.clamped_tanh(x),
            ExpM1 if is_rough => x.exp() - 1.0,
            Log1p if is_rough => (x + 1.0).ln(),
            ExpM1 => self.exp_minus_one(x),
            Log1p => self.log_one_plus(x),
            Erf => self.erf(x),
            Erfc => self.erfc(x),
            Cbrt => self.cube_root(x),
            Atan2 => self.angle(x, y),
            PowF => self.power(x, y),
            _ if is_plain => return None,
            Sqrt => self.sqrt(x),
            Rsqrt => self.rsqrt(x),
            Exp => self.exp(x),
            Exp2 => self.nan_if(x.is_nan(), self.exp2_of_number(x)),
            Log => self.logarithm(x, logarithm::Base::E),
            Log2 => self.logarithm(x, logarithm::Base::TWO),
            Log10 => self.logarithm(x, logarithm::Base::TEN),
            Sinh | Cosh => self.hyperbolic(kind, x),
            Tanh => self.tanh(x),
            Asinh => self.asinh(x),
            Acosh => self.acosh(x),
            Atanh => self.atanh(x),
            Sin | Cos | Tan => self.circular(kind, x),
            Asin | Acos => self.arc(kind, x),
            Atan => self.atan(x),
            _ => return None,
        })
    }

    /// NaN where `condition` holds, unless the flags rule NaN out.
    pub fn nan_if(self, condition: Val<'b>, value: Val<'b>) -> Val<'b> {
        if self.assumes(FastMath::NNAN) { value } else { condition.select(value.real(f64::NAN), value) }
    }

    /// Infinity where `condition` holds, unless the flags rule infinity out.
    pub fn infinite_if(self, condition: Val<'b>, value: Val<'b>) -> Val<'b> {
        self.pole(condition, f64::INFINITY, value)
    }

    /// As [`Math::infinite_if`], with an infinity of either sign.
    pub(super) fn pole(self, condition: Val<'b>, infinity: f64, value: Val<'b>) -> Val<'b> {
        if self.assumes(FastMath::NINF) { value } else { condition.select(value.real(infinity), value) }
    }

    /// An odd function of `x`, from its value at the magnitude of `x`.
    pub(super) fn odd(self, x: Val<'b>, value: Val<'b>) -> Val<'b> {
        self.nan_if(x.is_nan(), value.signed_like(x))
    }
}
