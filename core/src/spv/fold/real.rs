//! The values of float instructions on constants. The bits are the same on every host, those of a NaN included.

use super::function::Function;
use super::integer::sign_extend;
use crate::base::FloatKind;
use crate::spv::{Kind, Ty};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

impl Ty {
    /// The format of a float type's lanes.
    pub fn float_kind(self) -> FloatKind {
        match (self.kind(), self.bits()) {
            (Kind::BFloat, _) => FloatKind::BF16,
            (_, 16) => FloatKind::F16,
            (_, 64) => FloatKind::F64,
            _ => FloatKind::F32,
        }
    }
}

/// The bits of `value` in a float type.
pub(crate) fn float_bits(ty: Ty, value: f64) -> u64 {
    // Processors differ in the sign and payload of the NaN that they make.
    ty.float_kind().encode(if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value })
}

/// One lane of a result of type `to`, from operands of type `from`.
pub(super) fn evaluate(function: Function, from: Ty, to: Ty, operands: [u64; 3]) -> Option<u64> {
    let ([bits, ..], sign) = (operands, from.mask() ^ from.mask() >> 1);
    let [x, y, z] = operands.map(|bits| from.float_kind().decode(bits));
    let is_unordered = x.is_nan() || y.is_nan();
    let Function::Core(op) = function else {
        return if function.is(Gl::FAbs, Cl::fabs) {
            Some(bits & !sign)
        } else {
            library(function, from, [x, y, z]).map(|value| float_bits(to, value))
        };
    };
    Some(match op {
        Op::FAdd => float_bits(to, x + y),
        Op::FSub => float_bits(to, x - y),
        Op::FMul => float_bits(to, x * y),
        Op::FDiv => float_bits(to, x / y),
        Op::FRem => float_bits(to, remainder(x, y)?),
        Op::FConvert => float_bits(to, x),
        Op::FNegate => bits ^ sign,
        Op::ConvertFToS => x as i64 as u64,
        Op::ConvertFToU => x as u64,
        Op::ConvertUToF => to.float_kind().round(false, bits, 0),
        Op::ConvertSToF => to.float_kind().round(bits & sign != 0, sign_extend(bits, from.bits()).unsigned_abs(), 0),
        Op::IsNan => x.is_nan().into(),
        Op::IsInf => x.is_infinite().into(),
        Op::FOrdEqual | Op::FUnordEqual => (x == y || is_unordered && op == Op::FUnordEqual).into(),
        Op::FOrdNotEqual | Op::FUnordNotEqual => (x != y && !(is_unordered && op == Op::FOrdNotEqual)).into(),
        Op::FOrdLessThan => (x < y).into(),
        Op::FOrdLessThanEqual => (x <= y).into(),
        Op::FOrdGreaterThan => (x > y).into(),
        Op::FOrdGreaterThanEqual => (x >= y).into(),
        Op::FUnordLessThan => (is_unordered || x < y).into(),
        Op::FUnordLessThanEqual => (is_unordered || x <= y).into(),
        Op::FUnordGreaterThan => (is_unordered || x > y).into(),
        Op::FUnordGreaterThanEqual => (is_unordered || x >= y).into(),
        _ => return None,
    })
}

/// C's `fmod`, by long division of the significands. `libm`'s would link a panic into the library.
fn remainder(x: f64, y: f64) -> Option<f64> {
    if !x.is_finite() || y.is_nan() || y == 0.0 {
        return Some(f64::NAN);
    } else if x.abs() < y.abs() {
        return Some(x);
    }
    let split = |(fraction, exponent)| (u128::from(libm::scalbn(fraction, 53) as u64), exponent - 53);
    let [(mut rest, mut exponent), (divisor, last)] = [x, y].map(|value| split(libm::frexp(value.abs())));
    loop {
        let step = (exponent - last).min(64);
        (rest, exponent) = ((rest << step).checked_rem(divisor)?, exponent - step);
        if exponent == last {
            return Some(libm::scalbn(rest as u64 as f64, last).copysign(x));
        }
    }
}

fn library(function: Function, from: Ty, [x, y, z]: [f64; 3]) -> Option<f64> {
    let is = |glsl, opencl| function.is(glsl, opencl);
    let min = |x: f64, y: f64| if y < x || x.is_nan() { y } else { x };
    let max = |x: f64, y: f64| if y > x || x.is_nan() { y } else { x };
    Some(match () {
        () if is(Gl::Floor, Cl::floor) => libm::floor(x),
        () if is(Gl::Ceil, Cl::ceil) => libm::ceil(x),
        () if is(Gl::Trunc, Cl::trunc) => libm::trunc(x),
        () if is(Gl::RoundEven, Cl::rint) => libm::roundeven(x),
        () if is(Gl::Sqrt, Cl::sqrt) => libm::sqrt(x),
        () if is(Gl::InverseSqrt, Cl::rsqrt) => 1.0 / libm::sqrt(x),
        () if is(Gl::FMin, Cl::fmin) || is(Gl::NMin, Cl::fmin) => min(x, y),
        () if is(Gl::FMax, Cl::fmax) || is(Gl::NMax, Cl::fmax) => max(x, y),
        () if is(Gl::FClamp, Cl::fclamp) => min(max(x, y), z),
        () if is(Gl::Fma, Cl::fma) => x * y + z,
        () if from.bits() == 64 => return None,
        () if is(Gl::Pow, Cl::pow) => libm::powf(x as f32, y as f32).into(),
        () => TRANSCENDENTAL.iter().find(|row| is(row.0, row.1))?.2(x as f32).into(),
    })
}

type Unary = fn(f32) -> f32;

/// The functions of one `f32` that are folded. Any other is left to the device.
const TRANSCENDENTAL: [(Gl, Cl, Unary); 7] = [
    (Gl::Sin, Cl::sin, libm::sinf),
    (Gl::Cos, Cl::cos, libm::cosf),
    (Gl::Exp, Cl::exp, libm::expf),
    (Gl::Exp2, Cl::exp2, libm::exp2f),
    (Gl::Log, Cl::log, libm::logf),
    (Gl::Log2, Cl::log2, libm::log2f),
    (Gl::Atan, Cl::atan, libm::atanf),
];
