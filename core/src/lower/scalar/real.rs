//! Operations on floats.

use super::rounding::{self, Rounding};
use super::{Arithmetic, Modifiers, Num, power, remainder};
use crate::base::{Result, fail};
use crate::convert::Repr;
use crate::ir::{Domain, FloatKind, Form, OpKind, Recipe, Specials};
use crate::options::FastMath;
use crate::spv::{Emitter, Kind, Ty, Val};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

/// Emits an operation itself, which may be fused if its flags say so. The steps of an expansion never are.
#[inline]
pub(super) fn contracted<'b>(b: &Emitter, fast: FastMath, emit: impl FnOnce() -> Val<'b>) -> Val<'b> {
    let exact = b.exact.replace(!fast.contains(FastMath::CONTRACT));
    let value = emit();
    b.exact.set(exact);
    value
}

impl<'b> Arithmetic<'b> {
    /// An operation on floats or complex numbers, other than a cast.
    pub(super) fn on_floats(
        &self,
        kind: OpKind,
        modifiers: Modifiers,
        operands: [Num<'b>; 3],
        result: Repr,
    ) -> Result<Option<[Num<'b>; 2]>> {
        let [first, second, _] = operands;
        let repr = first.repr();
        let (math, class) = (Math { b: self.b, fast: modifiers.fastmath }, Class::of(kind));
        if repr.container() == Ty::F64 && class >= Class::Transcendental && !self.b.target.is_opencl() {
            let help = "truncate the operand to f32 first";
            return fail!(self.reporter, Unsupported, "Vulkan has no {} on f64\n{}", kind.name(), help);
        }
        let widens = repr.container().kind() == Kind::BFloat
            || matches!(class, Class::Remainder | Class::Compound | Class::Approximated);
        let [x, y, z] = operands.map(|n| if widens && n.repr() == repr { n.low().widened() } else { n.low() });
        let finish = |value: Val<'b>| {
            let value = match result.container() {
                Ty::BOOL => value,
                container if class.stays_in(repr.float_kind()) => value.to_float(container),
                _ => self.settle(value, result, math.fast),
            };
            Num::new(result, value)
        };
        let value = match kind {
            OpKind::SinCos => return Ok(Some([finish(x.sin()), finish(x.cos())])),
            OpKind::CmpF => Some(math.compare(modifiers.predicate, x, y)),
            OpKind::IsNormal => Some(x.abs().ge(libm::scalbn(1.0, repr.float_kind().lowest_exponent())) & is_finite(x)),
            OpKind::FPowI => Some(integer_power(x, second)),
            _ if kind.row().domain == Domain::Complex => math.complex(kind, x, y, second),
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
    /// Several steps, which need the range and precision of at least `f32`.
    Compound,
    /// Vulkan has it for 16 and 32 bits only.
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

/// Real functions, under one operation's `fastmath` flags.
#[derive(Clone, Copy)]
pub(super) struct Math<'b> {
    pub b: &'b Emitter,
    pub fast: FastMath,
}

impl<'b> Math<'b> {
    pub fn assumes(self, flags: FastMath) -> bool {
        self.fast.contains(flags)
    }

    /// A function of one or two floats that [`Math::apply`] knows.
    pub fn call(self, kind: OpKind, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        self.apply(kind, [x, y, y]).unwrap_or(x)
    }

    fn apply(self, kind: OpKind, operands: [Val<'b>; 3]) -> Option<Val<'b>> {
        use OpKind::*;
        let ([x, y, z], b, row) = (operands, self.b, kind.row());
        let operands =
            operands.get(..if let Form::Same(count) = row.form { count.into() } else { 1 }).unwrap_or_default();
        if let Some(function) = self.opencl_function(kind, x.ty()) {
            return Some(b.opencl(function, x.ty(), operands));
        }
        Some(match (kind, row.recipe) {
            (Exp | Exp2, _) => self.exponential(kind, x),
            (Log2, _) if b.target.is_opencl() => x.ln() * core::f64::consts::LOG2_E,
            (_, Recipe::Real(op)) => contracted(b, self.fast, || b.op(op, x.ty(), operands)),
            (_, Recipe::RealLibrary(glsl, opencl)) => contracted(b, self.fast, || b.library(glsl, opencl, operands)),
            (RemF, _) => self.remainder(x, y),
            (MinNumF, _) if self.assumes(FastMath::NNAN) => x.min(y),
            (MaxNumF, _) if self.assumes(FastMath::NNAN) => x.max(y),
            (MinNumF, _) => b.library(Gl::NMin, Cl::fmin, operands),
            (MaxNumF, _) => b.library(Gl::NMax, Cl::fmax, operands),
            (MinimumF | MaximumF, _) => self.extremum(kind, x, y),
            (ClampF, _) => self.extremum(MaximumF, self.extremum(MinimumF, x, z), y),
            (CopySign, _) => x.copy_sign(y),
            (Round, _) => rounding::to_integer(x, Rounding::NearestAway),
            (RoundEven, _) => rounding::to_integer(x, Rounding::NearestEven),
            (Trunc, _) => rounding::to_integer(x, Rounding::TowardZero),
            (IsNan, _) => x.is_nan(),
            (IsInf, _) => x.is_inf(),
            (IsFinite, _) => is_finite(x),
            _ => return self.transcendental(kind, x, y),
        })
    }

    /// OpenCL's own function for what Vulkan needs several steps for. Code that is only printed keeps to the ones
    /// that the `spirv` dialect has, where the steps are precise enough.
    fn opencl_function(self, kind: OpKind, ty: Ty) -> Option<Cl> {
        use OpKind::*;
        if !self.b.target.is_opencl() {
            return None;
        }
        let any = !self.b.verbatim.get();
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

    /// `predicate` is in `arith`'s order.
    fn compare(self, predicate: u8, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        use Op::*;
        let op = match predicate {
            1 => FOrdEqual,
            2 => FOrdGreaterThan,
            3 => FOrdGreaterThanEqual,
            4 => FOrdLessThan,
            5 => FOrdLessThanEqual,
            6 => FOrdNotEqual,
            8 => FUnordEqual,
            9 => FUnordGreaterThan,
            10 => FUnordGreaterThanEqual,
            11 => FUnordLessThan,
            12 => FUnordLessThanEqual,
            13 => FUnordNotEqual,
            7 | 14 if !self.assumes(FastMath::NNAN) => {
                let is_unordered = x.is_nan() | y.is_nan();
                return if predicate == 7 { !is_unordered } else { is_unordered };
            }
            _ => return self.b.constant(x.ty().with_lane(Ty::BOOL), matches!(predicate, 7 | 15).into()),
        };
        x.compare(op, y)
    }

    /// `minimumf` or `maximumf`, which keep a NaN and put -0 below 0. `FMin` and `FMax` promise neither.
    fn extremum(self, kind: OpKind, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        let (x, y) = if x.constant().is_some() { (y, x) } else { (x, y) };
        let is_min = kind == OpKind::MinimumF;
        let bound = y.real_constant().filter(|bound| !bound.is_nan());
        let orders_zeros = !self.assumes(FastMath::NSZ) && bound.is_none_or(|bound| bound == 0.0);
        if self.assumes(FastMath::NNAN) && !orders_zeros {
            return if is_min { x.min(y) } else { x.max(y) };
        }
        // `x` is chosen where `less < more`.
        let (less, more) = if is_min { (x, y) } else { (y, x) };
        let is_chosen = match bound {
            Some(bound) if bound.is_sign_negative() == is_min => less.compare(Op::FUnordLessThan, more),
            Some(_) => less.compare(Op::FUnordLessThanEqual, more),
            None => {
                let wins = less.lt(more);
                let wins = if orders_zeros { less.sign_bit().select(more.ge(less), wins) } else { wins };
                if self.assumes(FastMath::NNAN) { wins } else { wins | x.is_nan() }
            }
        };
        is_chosen.select(x, y)
    }

    fn remainder(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        let folds = x.constant_lanes().is_some() && y.constant_lanes().is_some();
        let is_direct = folds || self.assumes(FastMath::AFN) || self.b.verbatim.get();
        if is_direct { x.binary(Op::FRem, y) } else { remainder::exact(x, y) }
    }
}

fn is_finite(x: Val) -> Val {
    x.abs().lt(f64::INFINITY)
}

/// `math.fpowi`.
fn integer_power<'b>(base: Val<'b>, exponent: Num<'b>) -> Val<'b> {
    let (count, is_negative) = power::split_exponent(exponent);
    let lift = |value| Num::new(Repr::F32, value);
    let power = power::repeat(lift(base), count, lift(base.real(1.0)), &|x, y| lift(x.low() * y.low())).low();
    is_negative.select(1.0 / power, power)
}
