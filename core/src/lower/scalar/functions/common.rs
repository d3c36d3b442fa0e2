//! Steps that several functions share.

use crate::spv::Val;
use spirv::{GlslStd450Op as Gl, OpenclStd100Op as Cl};

/// The square root of a finite number that is not negative. A driver may get `Sqrt` by way of the infinite 1/√0.
pub(in crate::lower::scalar) fn finite_sqrt(x: Val) -> Val {
    x.eq(0.0).select(x, x.sqrt())
}

/// `x * y + z`, rounded once or twice.
pub(super) fn multiply_add<'b>(x: Val<'b>, y: Val<'b>, z: Val<'b>) -> Val<'b> {
    x.b.library(Gl::Fma, Cl::fma, &[x, y, z])
}

/// With the constant term first.
pub(super) fn polynomial<'b>(x: Val<'b>, coefficients: &[f32]) -> Val<'b> {
    let terms = coefficients.iter().rev().map(|&coefficient| x.real(coefficient.into()));
    terms.reduce(|sum, term| multiply_add(sum, x, term)).unwrap_or_else(|| x.real(0.0))
}

/// `x` plus its odd powers from the third up, with these coefficients.
pub(super) fn odd_series<'b>(x: Val<'b>, coefficients: &[f32]) -> Val<'b> {
    let square = x * x;
    multiply_add(x * square, polynomial(square, coefficients), x)
}

/// The least normal `f32`.
pub(super) const LEAST_NORMAL: f64 = f32::MIN_POSITIVE as f64;
