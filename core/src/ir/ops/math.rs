//! The `math` dialect.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::verify::Checker;

operations! {
    AbsI = "math.absi", Ctlz = "math.ctlz", Cttz = "math.cttz", CtPop = "math.ctpop" {
        operands: [operand: SignlessIntegerLike],
        results: [result: SameAs(operand)],
        traits: [Elementwise],
        format: "$operand attr-dict `:` type($operand)",
    }

    IPowI = "math.ipowi" {
        operands: [lhs: SignlessIntegerLike, rhs: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        traits: [Elementwise],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    }

    FPowI = "math.fpowi" {
        operands: [lhs: FloatLike, rhs: SignlessIntegerLike],
        results: [result: SameAs(lhs)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$lhs `,` $rhs (`fastmath` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
        verify: verify_fpowi,
    }

    AbsF = "math.absf", Floor = "math.floor", Ceil = "math.ceil", Round = "math.round", RoundEven = "math.roundeven",
    Trunc = "math.trunc", Sqrt = "math.sqrt", Rsqrt = "math.rsqrt", Cbrt = "math.cbrt",
    Exp = "math.exp", Exp2 = "math.exp2", ExpM1 = "math.expm1",
    Log = "math.log", Log2 = "math.log2", Log10 = "math.log10", Log1p = "math.log1p",
    Sin = "math.sin", Cos = "math.cos", Tan = "math.tan", Asin = "math.asin", Acos = "math.acos", Atan = "math.atan",
    Sinh = "math.sinh", Cosh = "math.cosh", Tanh = "math.tanh",
    Asinh = "math.asinh", Acosh = "math.acosh", Atanh = "math.atanh", Erf = "math.erf", Erfc = "math.erfc" {
        operands: [operand: FloatLike],
        results: [result: SameAs(operand)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$operand (`fastmath` $fastmath^)? attr-dict `:` type($operand)",
    }

    Atan2 = "math.atan2", PowF = "math.powf", CopySign = "math.copysign" {
        operands: [lhs: FloatLike, rhs: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$lhs `,` $rhs (`fastmath` $fastmath^)? attr-dict `:` type($lhs)",
    }

    Fma = "math.fma" {
        operands: [a: FloatLike, b: SameAs(a), c: SameAs(a)],
        results: [result: SameAs(a)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$a `,` $b `,` $c (`fastmath` $fastmath^)? attr-dict `:` type($a)",
    }

    SinCos = "math.sincos" {
        operands: [operand: FloatLike],
        results: [sin: SameAs(operand), cos: SameAs(operand)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$operand (`fastmath` $fastmath^)? attr-dict `:` type($operand)",
    }

    ClampF = "math.clampf" {
        operands: [value: FloatLike, min: SameAs(value), max: SameAs(value)],
        results: [result: SameAs(value)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$value `to` `[` $min `,` $max `]` (`fastmath` $fastmath^)? attr-dict `:` type($value)",
    }

    IsNan = "math.isnan", IsInf = "math.isinf", IsFinite = "math.isfinite", IsNormal = "math.isnormal" {
        operands: [operand: FloatLike],
        results: [result: BoolLike(operand)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$operand attr-dict `:` type($operand)",
    }
}

fn verify_fpowi(check: &Checker, _: FPowI) -> Result {
    check.has_one_shape()
}
