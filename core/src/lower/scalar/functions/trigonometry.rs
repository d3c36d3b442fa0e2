//! The circular functions and their inverses. Vulkan bounds `Sin` and `Cos` only from -π to π, and `Atan` to 11 bits.

use super::common::{LEAST_NORMAL, finite_sqrt, multiply_add, odd_series, polynomial};
use crate::ir::OpKind;
use crate::lower::scalar::float::join;
use crate::lower::scalar::helper::Helper;
use crate::lower::scalar::math::Math;
use crate::lower::scalar::{Num, wide};
use crate::options::FastMath;
use crate::spv::{Ty, Val};
use core::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

const SIGN: u32 = 1 << 31;

impl<'b> Math<'b> {
    /// `sin`, `cos` or `tan`.
    pub(super) fn circular(self, kind: OpKind, x: Val<'b>) -> Val<'b> {
        let (rest, quarters) = reduce(x.magnitude());
        let sine = odd_series(rest, &[-0.16666654, 0.008332106, -0.00019507846]);
        let cosine = polynomial(rest * rest, &[1.0, -0.5, 0.041666646, -0.0013887308, 2.4432107e-5]);
        let (is_even, own_sign) = ((quarters & 1).eq(0), x.bitcast(Ty::I32));
        let (along, across) = (is_even.select(sine, cosine), is_even.select(cosine, sine));
        let (value, sign) = match kind {
            OpKind::Sin => (along, quarters << 30 ^ own_sign),
            OpKind::Cos => (across, (quarters + 1) << 30),
            _ => (along / across, quarters << 31 ^ own_sign),
        };
        self.nan_if(!x.is_finite(), (value.bitcast(Ty::I32) ^ sign & SIGN).bitcast(Ty::F32))
    }

    /// `asin` or `acos`. Beyond ½, acos(a) = 2 asin(√((1 - a) / 2)).
    pub(super) fn arc(self, kind: OpKind, x: Val<'b>) -> Val<'b> {
        let (magnitude, is_small) = (x.magnitude(), x.is_within(0.5));
        let sine = is_small.select(magnitude, finite_sqrt((1.0 - magnitude) * 0.5));
        let arc = odd_series(sine, &[0.16666752, 0.074953094, 0.04546915, 0.024184778, 0.042158306]);
        let twice = arc + arc;
        let value = match kind {
            OpKind::Asin => is_small.select(arc, FRAC_PI_2 - twice).signed_like(x),
            _ => is_small.select(FRAC_PI_2 - arc.signed_like(x), x.sign_bit().select(PI - twice, twice)),
        };
        self.nan_if(!x.is_within(1f32.next_up().into()), value)
    }

    pub(super) fn atan(self, x: Val<'b>) -> Val<'b> {
        let (slope, is_flat) = (x.magnitude_up_to(1e30), x.is_within(1.0));
        let octant = atan_up_to_one(is_flat.select(slope, 1.0 / slope));
        self.odd(x, is_flat.select(octant, FRAC_PI_2 - octant))
    }

    /// The angle of the point (`x`, `y`), from an arctangent in the first octant.
    pub(super) fn angle(self, y: Val<'b>, x: Val<'b>) -> Val<'b> {
        let (rise, run) = (y.bitcast(Ty::I32) & !SIGN, x.bitcast(Ty::I32) & !SIGN);
        let (shorter, longer) = (rise.unsigned_min(run), rise.unsigned_max(run));
        let float = |bits: Val<'b>| bits.bitcast(Ty::F32);
        let mut slope = if self.assumes(FastMath::AFN) {
            float(shorter) / float(longer.unsigned_max(f32::MIN_POSITIVE.to_bits()))
        } else {
            // A divisor has to be normal and at most 2^126. Subnormals are in the ratio of their bits.
            let scale = float(longer).is_within(1e30).select(x.real(1.0), 0.25);
            let is_tiny = float(longer).is_within(LEAST_NORMAL);
            let side = |bits: Val<'b>| is_tiny.select(bits.convert(Op::ConvertSToF, Ty::F32), float(bits) * scale);
            side(shorter) / side(longer.unsigned_max(1))
        };
        if !self.assumes(FastMath::NINF) {
            slope = float(longer).is_inf().select(rise.eq(run).select(x.real(1.0), 0.0), slope);
        }
        let octant = if self.takes_instructions() { slope.library(Gl::Atan, Cl::atan) } else { atan_up_to_one(slope) };
        let quadrant = run.ult(rise).select(FRAC_PI_2 - octant, octant);
        self.nan_if(float(longer).is_nan(), x.sign_bit().select(PI - quadrant, quadrant).copy_sign(y))
    }
}

fn atan_up_to_one(x: Val) -> Val {
    const SERIES: [f32; 8] =
        [-0.33333153, 0.19993769, -0.14211024, 0.10665893, -0.075519934, 0.043209426, -0.01636652, 0.0029203598];
    odd_series(x, &SERIES)
}

/// Splits an angle that is not negative into a rest within about ±π/4 and quarter turns, whose low two bits are right.
fn reduce<'b>(angle: Val<'b>) -> (Val<'b>, Val<'b>) {
    let b = angle.b;
    // Calls are shared, so the sine and the cosine of an angle make one.
    let both = |lane: Val<'b>| match lane.constant().and_then(|_| is_moderate(lane).constant()) {
        Some(0) => reduce_huge(lane),
        Some(_) => reduce_moderate(lane),
        None => b.call_helper(Helper::AngleReduction as u32, Ty::I32.with_lanes(2), &[lane], &reduce_any),
    };
    let part = |part| b.vector(angle.lanes(), &mut |n| both(angle.lane(n)).lane(part));
    let (rest, quarters) = (part(0), part(1));
    (rest.bitcast(Ty::F32), quarters)
}

/// Whether an angle has fewer than 2^12 quarter turns.
fn is_moderate(angle: Val) -> Val {
    angle.is_within(6400.0)
}

/// The helper function: the bits of the rest, and the quarter turns.
fn reduce_any<'b>([angle, ..]: [Val<'b>; 4]) -> Val<'b> {
    let b = angle.b;
    let branch = b.begin_if(is_moderate(angle));
    let moderate = reduce_moderate(angle);
    b.begin_else(branch);
    let huge = reduce_huge(angle);
    b.end_if(branch);
    b.merge(branch, moderate.id, huge.id)
}

/// After Cody and Waite. The first three parts of π/2 have 12 bits each, so that their multiples are exact.
fn reduce_moderate(angle: Val) -> Val {
    const PARTS: [f32; 4] = [1.5708008, -4.4535846e-6, -8.706138e-10, 6.223372e-14];
    let quarters = (angle * FRAC_2_PI).library(Gl::RoundEven, Cl::rint);
    let rest = PARTS.iter().fold(angle, |rest, &part| multiply_add(quarters, angle.real((-part).into()), rest));
    join(rest.bitcast(Ty::I32), quarters.convert(Op::ConvertFToS, Ty::I32))
}

/// After Payne and Hanek. The significand is multiplied by 96 bits of 2/π, since earlier bits add only whole turns.
fn reduce_huge<'b>(angle: Val<'b>) -> Val<'b> {
    /// 2/π in base 2^32, from its integer part.
    const DIGITS: [u64; 8] =
        [0, 0xa2f9_836e, 0x4e44_1529, 0xfc27_57d1, 0xf534_ddc0, 0xdb62_9599, 0x3c43_9041, 0xfe51_63ab];
    let (b, bits) = (angle.b, angle.bitcast(Ty::I32));
    let (significand, skipped) = (bits & 0x7f_ffff | 1 << 23, (bits >> 23) - 120);
    let mut digits = b.constant(Ty::I32.with_lanes(4), 0);
    for (n, &window) in (0u32..).zip(DIGITS.windows(4).filter_map(<[u64]>::first_chunk)) {
        let window = b.constant_lanes(digits.ty(), window);
        digits = if n == 0 { window } else { skipped.ult(32 * n).select(digits, window) };
    }
    let word = |n| wide::shift_left(Num::pair(digits.lane(n + 1), digits.lane(n)), skipped & 31).high();
    let (upper, middle, lower) = (word(0), word(1), word(2));
    let times = |word| wide::product(Op::UMulExtended, significand, word);
    // Quarter turns, with 62 bits after the point.
    let turns = times(middle) + Num::pair(times(lower).high(), significand * upper);

    // From a half up, the fraction is a negative rest before the next quarter turn.
    let fraction = turns << 2;
    let sign = fraction.high().sar(31);
    let float = |word: Val<'b>| word.convert(Op::ConvertSToF, Ty::F32);
    let distance = float(fraction.high() ^ sign) + float((fraction.low() ^ sign) >> 1) * libm::scalbn(1.0, -31);
    let rest = distance * libm::scalbn(FRAC_PI_2, -32);
    join(rest.bitcast(Ty::I32) | sign & SIGN, (turns.high() >> 30) - sign)
}
