//! Conversions to, from and between floats. Each rounds once.

use super::math::contracted;
use super::recipe::Extend;
use super::rounding::{self, Rounding};
use super::{Arithmetic, Modifiers, Num, wide};
use crate::convert::{Element, Repr};
use crate::ir::{FloatKind, OpKind};
use crate::options::FastMath;
use crate::spv::{Kind, Ty, Val};
use crate::target::Workaround;
use spirv::Op;

const WORD: f64 = (1u64 << 32) as f64;

impl<'b> Arithmetic<'b> {
    pub(super) fn float_to_float(&self, x: Num<'b>, to: Repr, modifiers: Modifiers) -> Num<'b> {
        let (kind, fast) = (to.float_kind(), modifiers.fastmath);
        let is_double = x.repr().container() == Ty::F64;
        let rounds_twice =
            is_double && to.container().bits() == 16 && self.distrusts_conversion(Workaround::DoubleRounding, fast);
        let by_hand = modifiers.rounding.is_some() || to.is_emulated_float() && !self.relaxed || rounds_twice;
        let mut value = x.low();
        if by_hand && !kind.holds(x.repr().float_kind()) && (is_double || kind.bits() < 32) {
            if is_double && kind == FloatKind::F8E8M0FNU {
                let inward = Rounding::of(modifiers.rounding.filter(|&mode| mode == 2), kind);
                value = rounding::to_format(value, FloatKind::F32, inward, fast).to_float(Ty::F32);
            }
            value = rounding::to_format(value.widened(), kind, Rounding::of(modifiers.rounding, kind), fast);
        }
        Num::new(to, contracted(self.b, fast, || value.to_float(to.container())))
    }

    /// `arith.scaling_extf` or `arith.scaling_truncf`. Of the scale, only the exponent counts.
    pub(super) fn scale(&self, kind: OpKind, x: Num<'b>, scale: Num<'b>, to: Repr, modifiers: Modifiers) -> Num<'b> {
        const SCALE: Repr = Repr::new(Element::Float(FloatKind::F8E8M0FNU), Ty::F32);
        let (plain, fast) = (Modifiers { rounding: None, ..modifiers }, modifiers.fastmath);
        let scale = Self { relaxed: false, ..*self }.float_to_float(scale, SCALE, plain);
        let within = |n: Num<'b>, repr: Repr| self.float_to_float(n, repr, plain).low().widened();
        if kind == OpKind::ScalingExtF {
            return Num::new(to, self.round_result(within(x, to) * within(scale, to), to, fast));
        }
        let quotient = self.round_result(x.low().widened() / within(scale, x.repr()), x.repr(), fast);
        self.float_to_float(Num::new(x.repr(), quotient), to, modifiers)
    }

    pub(super) fn integer_to_float(&self, x: Num<'b>, extend: Extend, to: Repr, fast: FastMath) -> Num<'b> {
        let (kind, is_signed) = (to.float_kind(), extend == Extend::Sign);
        let (value, digits) = if x.is_bool() {
            let zero = self.b.real(x.low().ty().with_lane(to.container()), 0.0);
            let one = zero.real(if is_signed { -1.0 } else { 1.0 });
            (x.low().select(one, zero), 1)
        } else {
            let x = x.extended(extend);
            let digits = significant_bits(x, is_signed);
            let ty = if to.container().kind() == Kind::BFloat { Ty::F32 } else { to.container() };
            let finish = match kind.exponent_bits() {
                8 if digits > 24 && kind.bits() < 32 => Finish::RoundToOdd,
                8 if digits > 31 && self.distrusts_conversion(Workaround::LargeUnsignedToFloat, fast) => {
                    Finish::InHalves
                }
                _ => Finish::Direct,
            };
            (convert_integer(x, extend, digits, ty, finish), digits)
        };
        let is_exact =
            digits <= kind.mantissa_bits() + 1 && digits as i32 <= kind.highest_exponent() && kind.has_zero();
        Num::new(to, if is_exact { value.to_float(to.container()) } else { self.round_result(value, to, fast) })
    }

    /// Whether a conversion must avoid the instruction that the driver may misround.
    fn distrusts_conversion(&self, workaround: Workaround, fast: FastMath) -> bool {
        !fast.contains(FastMath::AFN) && !self.b.trusts_library() && self.b.needs(workaround)
    }

    pub(super) fn bitcast(&self, x: Num<'b>, to: Repr) -> Num<'b> {
        let fills = |repr: Repr| repr.bits() == repr.container().bits();
        match () {
            () if x.repr() == to => x,
            () if fills(x.repr()) && fills(to) => Num::new(to, x.low().bitcast(to.container())),
            () => self.decode(to, to.element().bits(), self.encode(x, Ty::I32)),
        }
    }
}

/// How a word becomes an `f32`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finish {
    Direct,
    /// As a sum of exact halves: see [`Workaround::LargeUnsignedToFloat`].
    InHalves,
    /// Exactly, with the dropped bits gathered in the last one, for a rounding that comes later.
    RoundToOdd,
}

/// An upper bound on the bits of an extended integer's magnitude.
fn significant_bits(x: Num, is_signed: bool) -> u32 {
    let spare =
        |word: Val| u32::from(if is_signed { word.known().sign_copies + 1 } else { word.known().leading_zeros });
    if !x.is_pair() || x.high().id == if is_signed { x.low().sar(31).id } else { x.low().literal(0).id } {
        x.repr().container().bits().saturating_sub(spare(x.low()))
    } else {
        64u32.saturating_sub(spare(x.high())).max(33)
    }
}

fn convert_integer<'b>(x: Num<'b>, extend: Extend, digits: u32, ty: Ty, finish: Finish) -> Val<'b> {
    let is_signed = extend == Extend::Sign;
    let op = if is_signed { Op::ConvertSToF } else { Op::ConvertUToF };
    let is_whole = !x.is_pair() || digits <= 32;
    match finish {
        Finish::Direct if is_whole => return x.low().convert(op, ty),
        Finish::InHalves if x.repr().container() == Ty::I64 => return x.low().convert(op, ty),
        _ if ty == Ty::F64 => return x.high().convert(op, ty) * WORD + x.low().convert(Op::ConvertUToF, ty),
        _ => {}
    }
    let magnitude = if is_signed { x.magnitude() } else { x };
    let (mut word, mut scale) = (magnitude.low().resize(Ty::I32), None);
    if digits > 32 {
        // The top 32 bits are enough, if the last of them also says whether any others are set.
        let pair =
            magnitude.with_repr(Repr::new(Element::Int(64), x.repr().container())).resize(Extend::Zero, Repr::PAIR);
        let (is_short, shift) = (pair.high().eq(0), pair.high().leading_zeros(32));
        let top = wide::shift_left(pair, shift & 31);
        word = is_short.select(word, top.high() | top.low().unsigned_min(1));
        scale = Some(((shift.literal(127 + 32) - shift) << 23).bitcast(Ty::F32));
    }
    let float = |word: Val<'b>| word.convert(Op::ConvertUToF, Ty::F32);
    let value = match finish {
        Finish::Direct => float(word),
        Finish::InHalves => float(word & 0xffff_0000u32) + float(word & 0xffff),
        Finish::RoundToOdd => float(word.ult(1 << 24).select(word, (word | ((word & 0xff) + 0xff)) & !0xff)),
    };
    let value = scale.map_or(value, |scale| value * scale);
    if is_signed { x.is_negative().select(-value, value) } else { value }
}

pub(super) fn float_to_integer(x: Num, extend: Extend, to: Repr) -> Num {
    let op = if extend == Extend::Sign { Op::ConvertFToS } else { Op::ConvertFToU };
    let value = if x.repr().container().kind() == Kind::BFloat { x.low().widened() } else { x.low() };
    if !to.is_pair() && to.container() != Ty::BOOL {
        return Num::new(to, value.convert(op, to.container()));
    }
    if !to.is_pair() || x.repr().float_kind().highest_exponent() < 31 {
        return Num::new(Repr::I32, value.convert(op, Ty::I32)).resize(extend, to);
    }
    let magnitude = if extend == Extend::Sign { value.abs() } else { value.lt(0.0).select(value.real(0.0), value) };
    let upper = (magnitude * (1.0 / WORD)).floor();
    let low = (magnitude - upper * WORD).convert(Op::ConvertFToU, Ty::I32);
    let whole = Num::of_words(to, low, upper.convert(Op::ConvertFToU, Ty::I32));
    if extend == Extend::Sign { whole.negate_if(value.lt(0.0)) } else { whole }
}
