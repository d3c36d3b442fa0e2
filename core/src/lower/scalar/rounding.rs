//! Rounds to an integer or to a smaller float format, with the same result on every device.

use super::Arithmetic;
use crate::convert::Repr;
use crate::ir::{FloatKind, Specials};
use crate::options::FastMath;
use crate::spv::{Ty, Val};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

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
    /// The result of an operation, computed in any float type, as a value of `repr`.
    pub(super) fn settle(&self, x: Val<'b>, repr: Repr, fast: FastMath) -> Val<'b> {
        let (x, kind) = (x.to_float(repr.container()), repr.float_kind());
        if repr.is_emulated_float() && !self.relaxed { to_format(x, kind, Rounding::of(None, kind), fast) } else { x }
    }
}

/// Rounds to an integer. `Round` breaks ties as it likes, and some drivers get `RoundEven` and `Trunc` wrong on `f64`.
pub(super) fn to_integer(x: Val, mode: Rounding) -> Val {
    match mode {
        Rounding::Down => x.floor(),
        Rounding::Up => x.ceil(),
        Rounding::TowardZero if x.ty().bits() < 64 && !x.b.target.is_opencl() => x.library(Gl::Trunc, Cl::trunc),
        Rounding::TowardZero => x.lt(0.0).select(x.ceil(), x.floor()),
        Rounding::NearestEven if x.ty().bits() < 64 => x.library(Gl::RoundEven, Cl::rint),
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
    let units = to_integer(x * (exponent.literal(field(2 * bias + places) as u64) - exponent).as_top_of(ty), mode);
    let scaled = |extra: i32| units * (exponent + field(extra - places)).as_top_of(ty);

    let is_nearest = matches!(mode, Rounding::NearestEven | Rounding::NearestAway);
    if specials == Specials::Ieee && is_nearest {
        // Lifted until its largest exponent is the container's, the number overflows exactly when it should.
        let lift = bias - highest;
        return if fast.contains(FastMath::NINF) { scaled(0) } else { scaled(lift) * libm::scalbn(1.0, -lift) };
    }
    let (rounded, largest) = (scaled(0), x.real(kind.largest()));
    let overflow = x.real(kind.decode(kind.encode(f64::INFINITY)));
    let limit = match mode {
        Rounding::Up => x.compare(Op::FUnordGreaterThan, 0.0) | x.is_inf(),
        Rounding::Down => x.compare(Op::FUnordLessThan, 0.0) | x.is_inf(),
        Rounding::TowardZero => x.is_inf() | x.is_nan(),
        _ => x.b.boolean(true),
    }
    .select(overflow, largest);
    let beyond = if specials == Specials::Ieee { Op::FOrdGreaterThan } else { Op::FUnordGreaterThan };
    let bounded = rounded.abs().compare(beyond, largest).select(limit.signed_like(x), rounded);
    if specials == Specials::UnsignedZero { bounded.eq(0.0).select(x.real(0.0), bounded) } else { bounded }
}
