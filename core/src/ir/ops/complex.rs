//! The `complex` dialect.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::verify::Checker;
use crate::ir::{Type, TypeData};

operations! {
    ComplexConstant = "complex.constant" {
        results: [complex: TypeOfValue],
        attributes: [value: ComplexPartsAttr],
        traits: [ConstantLike],
        format: "$value attr-dict `:` type($complex)",
    }

    ComplexCreate = "complex.create" {
        operands: [real: ElementOf(complex), imaginary: ElementOf(complex)],
        results: [complex: AnyComplex],
        traits: [Elementwise],
        format: "$real `,` $imaginary attr-dict `:` type($complex)",
    }

    ComplexBitcast = "complex.bitcast" {
        operands: [operand: Any],
        results: [result: Any],
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        verify: verify_bitcast,
    }

    ComplexRe = "complex.re", ComplexIm = "complex.im", ComplexAbs = "complex.abs", ComplexAngle = "complex.angle" {
        operands: [complex: AnyComplex],
        results: [result: ElementOf(complex)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$complex (`fastmath` $fastmath^)? attr-dict `:` type($complex)",
    }

    ComplexNeg = "complex.neg", ComplexConj = "complex.conj", ComplexSign = "complex.sign",
    ComplexExp = "complex.exp", ComplexExpm1 = "complex.expm1", ComplexLog = "complex.log",
    ComplexLog1p = "complex.log1p", ComplexSqrt = "complex.sqrt", ComplexRsqrt = "complex.rsqrt",
    ComplexSin = "complex.sin", ComplexCos = "complex.cos", ComplexTan = "complex.tan", ComplexTanh = "complex.tanh" {
        operands: [complex: AnyComplex],
        results: [result: SameAs(complex)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$complex (`fastmath` $fastmath^)? attr-dict `:` type($complex)",
    }

    ComplexAdd = "complex.add", ComplexSub = "complex.sub", ComplexMul = "complex.mul", ComplexDiv = "complex.div",
    ComplexPow = "complex.pow", ComplexAtan2 = "complex.atan2" {
        operands: [lhs: AnyComplex, rhs: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$lhs `,` $rhs (`fastmath` $fastmath^)? attr-dict `:` type($lhs)",
    }

    ComplexPowI = "complex.powi" {
        operands: [lhs: AnyComplex, rhs: SignlessIntegerOrIndex],
        results: [result: SameAs(lhs)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$lhs `,` $rhs (`fastmath` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
    }

    ComplexEq = "complex.eq", ComplexNeq = "complex.neq" {
        operands: [lhs: AnyComplex, rhs: SameAs(lhs)],
        results: [result: I1],
        traits: [Elementwise],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    }
}

fn verify_bitcast(check: &Checker, op: ComplexBitcast) -> Result {
    let (from, to) = (check.type_of(op.operand()), check.type_of(op.result()));
    let packs = |complex: Type, scalar: Type| match check.ir.ty(complex) {
        TypeData::Complex(part) => scalar != Type::INDEX && part.storage_bits() * 2 == scalar.storage_bits().max(1),
        _ => false,
    };
    let fits = packs(from, to) || packs(to, from) || from == to && check.ir.is_complex(from);
    check.require(fits, "converts between a complex number and a scalar of its width")
}
