//! Operations on floats.

use super::math::{Math, contracted};
use super::recipe::Recipe;
use super::rounding::{self, Rounding};
use super::{Arithmetic, Modifiers, Num, double, power, remainder};
use crate::base::{Result, fail};
use crate::convert::Repr;
use crate::ir::{FloatKind, OpKind, Specials};
use crate::options::FastMath;
use crate::spv::{Kind, Ty, Val};
use crate::target::Capability;
use spirv::{Op, OpenclStd100Op as Cl};

impl<'b> Arithmetic<'b> {
    /// An operation on floats or complex numbers, other than a cast.
    pub(super) fn on_floats(
        &self,
        kind: OpKind,
        modifiers: Modifiers,
        operands: [Num<'b>; 3],
        result: Repr,
    ) -> Result<Option<[Num<'b>; 2]>> {
        let [first, second, third] = operands;
        let repr = first.repr();
        let (math, class) = (Math { b: self.b, fast: modifiers.fastmath }, Class::of(kind));
        if repr.container() == Ty::F64 && class >= Class::Transcendental {
            if let Some(folded) = double::fold(kind, first.low(), second.low()) {
                return Ok(Some([Num::new(result, folded); 2]));
            }
            if !self.b.target.is_opencl() && !matches!(kind, OpKind::Exp | OpKind::Log | OpKind::PowF) {
                let help = "truncate the operand to f32 first";
                return fail!(self.reporter, Unsupported, "Vulkan has no {} on f64\n{}", kind.name(), help);
            }
        }
        let widens = repr.container().kind() == Kind::BFloat
            || matches!(class, Class::Remainder | Class::Compound | Class::Approximated)
            || matches!(class, Class::Root | Class::Transcendental) && !math.takes_instructions();
        let operand = |n: Num<'b>| if widens && n.repr() == repr { n.low().widened() } else { n.low() };
        let (x, y, z) = (operand(first), operand(second), operand(third));
        let finish = |value: Val<'b>| {
            let value = match result.container() {
                Ty::BOOL => value,
                container if class.stays_in(repr.float_kind()) => value.to_float(container),
                _ => self.round_result(value, result, math.fast),
            };
            Num::new(result, value)
        };
        let value = match kind {
            OpKind::SinCos => return Ok(Some([finish(math.of(OpKind::Sin, x)), finish(math.of(OpKind::Cos, x))])),
            OpKind::CmpF => Some(math.predicate(modifiers.predicate, x, y)),
            OpKind::IsNormal => Some(is_normal(x, repr.float_kind())),
            OpKind::FPowI => Some(math.integer_power(x, second)),
            _ if kind.name().starts_with("complex.") => math.complex(kind, x, y, second),
            _ => math.apply(kind, [x, y, z]),
        };
        Ok(value.map(|value| [finish(value); 2]))
    }
}

/// What an operation asks of the type that it is computed in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Class {
    /// The result is an operand, give or take its sign.
    Selection,
    /// The result is exact, but the steps need at least `f32`.
    Remainder,
    /// The result is an integer near the operand.
    Integral,
    Arithmetic,
    /// One instruction at any width, but exact to the last place of a narrow type only from `f32`.
    Root,
    /// Several steps, which need the range and precision of at least `f32`.
    Compound,
    /// Vulkan has it for 16 and 32 bits only. Its expansion needs `f32`.
    Transcendental,
    /// Both of the last two.
    Approximated,
}

impl Class {
    fn of(kind: OpKind) -> Self {
        use OpKind::*;
        match kind {
            NegF | AbsF | CopySign | MinimumF | MaximumF | MinNumF | MaxNumF | ClampF => Self::Selection,
            ComplexRe | ComplexIm | ComplexNeg | ComplexConj => Self::Selection,
            Floor | Ceil | Round | RoundEven | Trunc => Self::Integral,
            RemF => Self::Remainder,
            Sqrt | Rsqrt => Self::Root,
            FPowI | ComplexMul | ComplexDiv | ComplexPowI => Self::Compound,
            ComplexAbs | ComplexSign | ComplexSqrt | ComplexRsqrt => Self::Compound,
            Exp | Exp2 | Log | Log2 | Log10 | Sin | Cos | SinCos | Tan | Tanh => Self::Transcendental,
            Asin | Acos | Atan => Self::Transcendental,
            Sinh | Cosh | Asinh | Acosh | Atanh | ExpM1 | Log1p | Cbrt | Erf | Erfc | Atan2 | PowF => {
                Self::Approximated
            }
            ComplexAngle | ComplexExp | ComplexExpm1 | ComplexLog | ComplexLog1p | ComplexPow => Self::Approximated,
            ComplexSin | ComplexCos | ComplexTan | ComplexTanh | ComplexAtan2 => Self::Approximated,
            _ => Self::Arithmetic,
        }
    }

    /// Whether operands of a format always give a result of that format, so that there is nothing to round.
    fn stays_in(self, kind: FloatKind) -> bool {
        match self {
            Self::Selection | Self::Remainder => kind.has_zero() && kind.specials() != Specials::UnsignedZero,
            Self::Integral => kind.bits() >= 16,
            _ => false,
        }
    }
}

impl<'b> Math<'b> {
    /// A function of one float that [`Math::apply`] knows.
    pub fn of(self, kind: OpKind, x: Val<'b>) -> Val<'b> {
        self.call(kind, x, x)
    }

    /// A function of one or two floats that [`Math::apply`] knows.
    pub fn call(self, kind: OpKind, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        self.apply(kind, [x, y, y]).unwrap_or_else(|| self.b.internal("a function has no lowering"))
    }

    fn apply(self, kind: OpKind, operands: [Val<'b>; 3]) -> Option<Val<'b>> {
        use OpKind::*;
        let ([x, y, z], b) = (operands, self.b);
        let operands = operands.get(..kind.record().operands.len())?;
        if let Some(function) = self.opencl_function(kind, x.ty()) {
            return Some(b.opencl(function, x.ty(), operands));
        }
        Some(match kind {
            RemF => self.remainder(x, y),
            MinimumF | MaximumF | MinNumF | MaxNumF => self.extremum(kind, x, y),
            ClampF => self.extremum(MaximumF, self.extremum(MinimumF, x, z), y),
            AbsF if self.assumes_finite() => x.abs(),
            AbsF => x.magnitude(),
            CopySign => x.copy_sign(y),
            Floor => self.to_integer(x, Rounding::Down),
            Ceil => self.to_integer(x, Rounding::Up),
            Round => self.to_integer(x, Rounding::NearestAway),
            RoundEven => self.to_integer(x, Rounding::NearestEven),
            Trunc => self.to_integer(x, Rounding::TowardZero),
            IsNan => x.is_nan(),
            IsInf => x.is_inf(),
            IsFinite => x.is_finite(),
            Fma if self.fuses(operands) => b.op(Op::FmaKHR, x.ty(), operands),
            _ => match (self.elementary(kind, x, y), kind.recipe()) {
                (Some(expansion), _) => expansion,
                (_, Recipe::Real(op)) => contracted(b, self.fast, || b.op(op, x.ty(), operands)),
                (_, Recipe::RealLibrary(glsl, opencl)) => {
                    contracted(b, self.fast, || b.library(glsl, opencl, operands))
                }
                _ => return None,
            },
        })
    }

    /// Whether a multiply-add is the instruction that rounds once. Vulkan has a feature for each width, and a target's
    /// capability stands for that of `f32`. Constants take the library's function, which folds.
    fn fuses(self, operands: &[Val]) -> bool {
        self.b.target.allows(Capability::FMAKHR)
            && !self.b.trusts_library()
            && operands.iter().all(|operand| operand.ty().lane() == Ty::F32)
            && operands.iter().any(|operand| operand.constant_lanes().is_none())
    }

    /// OpenCL's own function for what Vulkan needs several steps for. Code that is only printed keeps to the ones
    /// that the `spirv` dialect has, where the steps are precise enough.
    fn opencl_function(self, kind: OpKind, ty: Ty) -> Option<Cl> {
        use OpKind::*;
        if !self.b.target.is_opencl() {
            return None;
        }
        let any = !self.b.keeps_to_dialect();
        Some(match kind {
            Exp => Cl::exp,
            Round => Cl::round,
            RoundEven => Cl::rint,
            Tanh => Cl::tanh,
            Erf => Cl::erf,
            Atan2 => Cl::atan2,
            PowF => Cl::pow,
            Exp2 if any => Cl::exp2,
            Log2 if any => Cl::log2,
            Log10 if any => Cl::log10,
            ExpM1 if any || ty.bits() == 64 => Cl::expm1,
            Log1p if any || ty.bits() == 64 => Cl::log1p,
            Cbrt if any || ty.bits() == 64 => Cl::cbrt,
            Erfc if any || ty.bits() == 64 => Cl::erfc,
            RemF if any => Cl::fmod,
            Trunc if any => Cl::trunc,
            _ => return None,
        })
    }

    /// Rounds to an integer, and keeps NaN, infinity and the sign of a result that is 0.
    fn to_integer(self, x: Val<'b>, mode: Rounding) -> Val<'b> {
        let whole = rounding::to_integer(x, mode);
        if self.b.trusts_library() {
            return whole;
        }
        let has_sign = mode == Rounding::NearestAway || self.assumes(FastMath::NSZ);
        let whole = if has_sign { whole } else { whole.signed_like(x) };
        if self.assumes_finite() { whole } else { x.is_finite().select(whole, x) }
    }

    /// `math.fpowi`.
    fn integer_power(self, base: Val<'b>, exponent: Num<'b>) -> Val<'b> {
        let (count, is_negative) = power::split_exponent(exponent);
        let lift = |value| Num::new(Repr::F32, value);
        let raise = |base: Val<'b>, count| {
            power::repeat(lift(base), count, lift(base.real(1.0)), &|x, y| lift(x.low() * y.low())).low()
        };
        let power = raise(base, count);
        if self.takes_instructions() {
            return is_negative.select(1.0 / power, power);
        }
        // The reciprocal of a subnormal can be finite, but the device may have flushed it.
        let is_lost = is_negative & power.is_within(libm::scalbn(1.0, base.ty().float_kind().lowest_exponent()));
        let again = if count.constant().is_some() { count } else { count.if_else(is_lost, count.literal(0)) };
        is_lost.select(raise(1.0 / base, again), is_negative.select(1.0 / power, power))
    }

    fn remainder(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        let folds = x.constant_lanes().is_some() && y.constant_lanes().is_some();
        let is_direct = folds || self.takes_instructions();
        if is_direct { x.binary(Op::FRem, y) } else { remainder::exact(x, y) }
    }
}

/// Whether a value of the format `kind` is a normal number there.
fn is_normal(x: Val, kind: FloatKind) -> Val {
    x.is_finite() & !x.is_within(libm::scalbn(1.0, kind.lowest_exponent()))
}
