//! Rounds to an integer or to a smaller float format, with the same result on every device.

use super::Arithmetic;
use super::math::Math;
use crate::convert::Repr;
use crate::ir::{FloatKind, Specials};
use crate::options::FastMath;
use crate::spv::{Ty, Val};
use crate::target::Workaround;
use spirv::{GlslStd450Op as Gl, OpenclStd100Op as Cl};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    NearestEven,
    Down,
    Up,
    TowardZero,
    NearestAway,
}

impl Rounding {
    /// The mode with `arith`'s number, or else the usual one for a format.
    pub fn of(number: Option<u8>, kind: FloatKind) -> Self {
        match number {
            Some(1) => Self::Down,
            Some(2) => Self::Up,
            Some(3) => Self::TowardZero,
            Some(4) => Self::NearestAway,
            // MLIR makes a scale by keeping the exponent.
            None if kind == FloatKind::F8E8M0FNU => Self::TowardZero,
            _ => Self::NearestEven,
        }
    }
}

impl<'b> Arithmetic<'b> {
    /// The result of an operation, computed in any float type, rounded to a value of `repr`.
    pub(super) fn round_result(&self, x: Val<'b>, repr: Repr, fast: FastMath) -> Val<'b> {
        let (x, kind) = (x.to_float(repr.container()), repr.float_kind());
        if repr.is_emulated_float() && !self.relaxed { to_format(x, kind, Rounding::of(None, kind), fast) } else { x }
    }
}

/// Rounds a finite number to an integer. `Round` breaks ties as it likes, so it is never used.
pub(super) fn to_integer(x: Val, mode: Rounding) -> Val {
    let is_reliable = x.bits() < 64 || !x.b.target.needs(Workaround::DoubleToIntegral);
    match mode {
        Rounding::Down => x.floor(),
        Rounding::Up => x.ceil(),
        Rounding::TowardZero if is_reliable && !x.b.target.is_opencl() => x.library(Gl::Trunc, Cl::trunc),
        Rounding::TowardZero => x.lt(0.0).select(x.ceil(), x.floor()),
        Rounding::NearestEven if is_reliable => x.library(Gl::RoundEven, Cl::rint),
        Rounding::NearestEven | Rounding::NearestAway => {
            let magnitude = x.abs();
            let whole = magnitude.floor();
            let fraction = magnitude - whole;
            let goes_up = match mode {
                Rounding::NearestAway => fraction.ge(0.5),
                _ => fraction.gt(0.5) | fraction.eq(0.5) & is_odd(whole),
            };
            goes_up.select(whole + 1.0, whole).signed_like(x)
        }
    }
}

/// Whether a float is an odd integer.
pub(super) fn is_odd(x: Val) -> Val {
    let half = x * 0.5;
    (half - half.floor()).eq(0.5)
}

/// Rounds an `f32` or `f64` to a value of a smaller format, in the same container.
pub(super) fn to_format(x: Val, kind: FloatKind, mode: Rounding, fast: FastMath) -> Val {
    if kind.exponent_bits() == x.ty().float_kind().exponent_bits() {
        cut_mantissa(x, kind, mode, fast)
    } else {
        quantise(x, kind, mode, fast)
    }
}

/// For formats with the exponents of `f32`: an increment carries into the bits that stay.
fn cut_mantissa(x: Val, kind: FloatKind, mode: Rounding, fast: FastMath) -> Val {
    let (bits, dropped) = (x.bitcast(Ty::I32), kind.spare_mantissa_bits());
    let fraction = (1u32 << dropped) - 1;
    let mut kept = bits;
    if u32::from(bits.known().trailing_zeros) < dropped {
        let raised = match mode {
            Rounding::NearestEven => bits + (bits >> dropped & 1) + (fraction >> 1),
            Rounding::NearestAway => bits + ((fraction >> 1) + 1),
            Rounding::TowardZero => bits,
            Rounding::Up => bits.lt(0).select(bits, bits + fraction),
            Rounding::Down => bits.lt(0).select(bits + fraction, bits),
        };
        kept = raised & !fraction;
        if !fast.contains(FastMath::NNAN) {
            kept = x.is_nan().select(bits.literal((f32::NAN.to_bits() & !fraction).into()), kept);
        }
    }
    if kind == FloatKind::F8E8M0FNU { power_of_two(kept >> 23) } else { kept.bitcast(Ty::F32) }
}

/// The value of an `f8E8M0FNU` in the low byte of a word.
pub(super) fn power_of_two(word: Val) -> Val {
    let exponent = word & 0xff;
    exponent
        .eq(0xff)
        .select(word.literal(f32::NAN.to_bits().into()), (exponent << 23).unsigned_max(1 << 22))
        .bitcast(Ty::F32)
}

/// For formats with fewer exponents: scales so that the last place is 1, rounds to an integer, and scales back.
fn quantise(x: Val, kind: FloatKind, mode: Rounding, fast: FastMath) -> Val {
    let (ty, specials, places) = (x.ty(), kind.specials(), kind.mantissa_bits() as i32);
    let (bias, shift) = if ty.bits() == 64 { (1023, 20) } else { (127, 23) };
    let field = |exponent: i32| exponent.wrapping_shl(shift);
    let (lowest, highest) = (kind.lowest_exponent(), kind.highest_exponent());
    let exponent = (x.top_word() & field(2 * bias + 1)).unsigned_clamp(field(bias + lowest), field(bias + highest + 1));
    // A subnormal may be flushed, but it rounds outward as the least normal number does.
    let least = libm::scalbn(1.0, 1 - bias);
    let operand = match mode {
        Rounding::Up | Rounding::Down => (x.is_within(least) & !x.is_zero()).select(x.real(least).signed_like(x), x),
        _ => x,
    };
    let scale = (exponent.literal(field(2 * bias + places) as u64) - exponent).as_top_of(ty);
    let rounded = to_integer(operand * scale, mode) * (exponent + field(-places)).as_top_of(ty);

    let math = Math { b: x.b, fast };
    let (largest, step) = (kind.largest(), libm::scalbn(1.0, highest - places));
    let is_nearest = matches!(mode, Rounding::NearestEven | Rounding::NearestAway);
    let bounded = if specials == Specials::Ieee && is_nearest {
        if fast.contains(FastMath::NINF | FastMath::NSZ) {
            return math.nan_if(x.is_nan(), rounded);
        }
        math.infinite_if(!x.is_within(largest + step / 2.0), rounded)
    } else {
        let overflows = match mode {
            Rounding::Up => !x.sign_bit() | !x.is_finite(),
            Rounding::Down => x.sign_bit() | !x.is_finite(),
            Rounding::TowardZero => !x.is_finite(),
            _ => x.b.boolean(true),
        };
        let limit = overflows.select(x.real(kind.decode(kind.encode(f64::INFINITY))), largest);
        (x.is_within(largest + step) & rounded.is_within(largest + step)).select(rounded, limit)
    };
    let value = if specials == Specials::Ieee { math.nan_if(x.is_nan(), bounded) } else { bounded }.signed_like(x);
    if specials == Specials::UnsignedZero { value.is_zero().select(x.real(0.0), value) } else { value }
}
