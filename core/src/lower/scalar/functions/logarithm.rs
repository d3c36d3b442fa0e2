//! Logarithms, and the inverse hyperbolic functions that are made of them. Near 1, `Log` has only absolute precision.

use super::common::{finite_sqrt, multiply_add, polynomial};
use crate::lower::scalar::math::Math;
use crate::spv::{Ty, Val};
use core::f32::consts::FRAC_1_SQRT_2;
use core::f64::consts::{LN_2, LOG2_E, LOG10_2, LOG10_E};
use spirv::Op;

/// From here up, adding 1 changes neither a number nor its square.
const LARGE: f64 = (1 << 24) as f64;

/// The logarithms of 2 and of e in some base.
#[derive(Clone, Copy)]
pub(super) struct Base {
    of_two: f64,
    of_e: f64,
}

impl Base {
    pub const E: Self = Self { of_two: LN_2, of_e: 1.0 };
    pub const TWO: Self = Self { of_two: 1.0, of_e: LOG2_E };
    pub const TEN: Self = Self { of_two: LOG10_2, of_e: LOG10_E };

    /// The logarithm of a finite number above 0.
    pub fn of_positive(self, x: Val) -> Val {
        // A subnormal's bits count steps of 2^-149, and converting them does not flush.
        let bits = x.bitcast(Ty::I32);
        let lifted = bits.convert(Op::ConvertSToF, Ty::F32).bitcast(Ty::I32) - (149 << 23);
        let (exponent, fraction) = split(bits.ult(1 << 23).select(lifted, bits));
        self.of_parts(exponent, fraction)
    }

    fn of_parts<'b>(self, exponent: Val<'b>, fraction: Val<'b>) -> Val<'b> {
        const SERIES: [f32; 8] =
            [-0.4999999, 0.33333948, -0.25001785, 0.19962157, -0.1657003, 0.14916763, -0.14309868, 0.087405376];
        let natural = multiply_add(fraction * fraction, polynomial(fraction, &SERIES), fraction);
        let rest = if self.of_e == 1.0 { natural } else { natural * self.of_e };
        let exponent = exponent.convert(Op::ConvertSToF, Ty::F32);
        if self.of_two == 1.0 {
            return exponent + rest;
        }
        // The product of an exponent and 12 bits is exact.
        let head = libm::floor(self.of_two * 4096.0) / 4096.0;
        multiply_add(exponent, rest.real(head), multiply_add(exponent, rest.real(self.of_two - head), rest))
    }
}

/// The integer `e` and the float `f` for which these are the bits of 2^e (1 + f), with 1 + f between √½ and √2.
fn split(bits: Val) -> (Val, Val) {
    let exponent = (bits - FRAC_1_SQRT_2.to_bits()).sar(23);
    (exponent, (bits - (exponent << 23)).bitcast(Ty::F32) - 1.0)
}

/// log(1 + x) for a finite `x` above -1. Where the sum would lose digits that matter, `x` is the fraction already.
fn log_one_plus_number(x: Val) -> Val {
    let (exponent, fraction) = split((x + 1.0).bitcast(Ty::I32));
    Base::E.of_parts(exponent, exponent.eq(0).select(x, fraction))
}

/// log(1 + excess), which is log(2 x) for a large `x`. The excess may have overflowed there.
fn area<'b>(x: Val<'b>, excess: Val<'b>) -> Val<'b> {
    let is_moderate = x.is_within(LARGE);
    log_one_plus_number(is_moderate.select(excess, x)) + is_moderate.select(x.real(0.0), LN_2)
}

/// Whether an `f32` is `value`, which is not 0.
fn is_exactly(x: Val, value: f32) -> Val {
    x.bitcast(Ty::I32).eq(value.to_bits())
}

impl<'b> Math<'b> {
    pub(super) fn logarithm(self, x: Val<'b>, base: Base) -> Val<'b> {
        let value = self.infinite_if(is_exactly(x, f32::INFINITY), base.of_positive(x));
        let value = self.nan_if(x.bitcast(Ty::I32).compare(Op::UGreaterThan, f32::INFINITY.to_bits()), value);
        self.pole(x.is_zero(), f64::NEG_INFINITY, value)
    }

    pub(super) fn log_one_plus(self, x: Val<'b>) -> Val<'b> {
        let value = self.infinite_if(is_exactly(x, f32::INFINITY), log_one_plus_number(x).signed_like(x));
        let value = self.pole(is_exactly(x, -1.0), f64::NEG_INFINITY, value);
        self.nan_if(!self.compare(Op::FOrdGreaterThanEqual, x, x.real(-1.0)), value)
    }

    pub(super) fn asinh(self, x: Val<'b>) -> Val<'b> {
        let (magnitude, square) = (x.magnitude(), x * x);
        let excess = magnitude + square / ((square + 1.0).sqrt() + 1.0);
        self.odd(x, self.infinite_if(x.is_inf(), area(magnitude, excess)))
    }

    pub(super) fn acosh(self, x: Val<'b>) -> Val<'b> {
        let above = x - 1.0;
        let value = self.infinite_if(x.is_inf(), area(x, above + finite_sqrt(above * (x + 1.0))));
        self.nan_if(!self.compare(Op::FOrdGreaterThanEqual, x, x.real(1.0)), value)
    }

    pub(super) fn atanh(self, x: Val<'b>) -> Val<'b> {
        let magnitude = x.magnitude();
        let value = log_one_plus_number((magnitude + magnitude) / (1.0 - magnitude)) * 0.5;
        let value = self.infinite_if(is_exactly(magnitude, 1.0), value).signed_like(x);
        self.nan_if(!x.is_within(1f32.next_up().into()), value)
    }
}
