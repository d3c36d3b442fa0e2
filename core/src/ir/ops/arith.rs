//! The `arith` dialect.

use super::attributes::*;
use super::macros::{enumeration, operations};
use crate::base::Result;
use crate::ir::verify::Checker;
use crate::ir::{OpKind, Type, Value};

operations! {
    Constant = "arith.constant" {
        results: [result: TypeOfValue],
        attributes: [value: TypedAttr],
        traits: [ConstantLike],
        format: "attr-dict $value",
        verify_references: verify_constant_data,
    }

    AddI = "arith.addi", SubI = "arith.subi", MulI = "arith.muli", ShLI = "arith.shli" {
        operands: [lhs: SignlessIntegerLike, rhs: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        attributes: [overflow_flags as "overflowFlags": OverflowAttr],
        traits: [Elementwise],
        format: "$lhs `,` $rhs (`overflow` $overflow_flags^)? attr-dict `:` type($lhs)",
    }

    DivUI = "arith.divui", DivSI = "arith.divsi", ShRUI = "arith.shrui", ShRSI = "arith.shrsi" {
        operands: [lhs: SignlessIntegerLike, rhs: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        attributes: [is_exact as "isExact": UnitAttr],
        traits: [Elementwise],
        format: "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($lhs)",
    }

    AndI = "arith.andi", OrI = "arith.ori", XOrI = "arith.xori", RemUI = "arith.remui", RemSI = "arith.remsi",
    MinUI = "arith.minui", MaxUI = "arith.maxui", MinSI = "arith.minsi", MaxSI = "arith.maxsi",
    CeilDivUI = "arith.ceildivui", CeilDivSI = "arith.ceildivsi", FloorDivSI = "arith.floordivsi" {
        operands: [lhs: SignlessIntegerLike, rhs: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        traits: [Elementwise],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    }

    AddUIExtended = "arith.addui_extended" {
        operands: [lhs: SignlessIntegerLike, rhs: SameAs(lhs)],
        results: [sum: SameAs(lhs), overflow: BoolLike(lhs)],
        traits: [Elementwise],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($overflow)",
    }

    MulUIExtended = "arith.mului_extended", MulSIExtended = "arith.mulsi_extended" {
        operands: [lhs: SignlessIntegerLike, rhs: SameAs(lhs)],
        results: [low: SameAs(lhs), high: SameAs(lhs)],
        traits: [Elementwise],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    }

    AddF = "arith.addf", SubF = "arith.subf", MulF = "arith.mulf", DivF = "arith.divf", RemF = "arith.remf",
    MinimumF = "arith.minimumf", MaximumF = "arith.maximumf", MinNumF = "arith.minnumf", MaxNumF = "arith.maxnumf" {
        operands: [lhs: FloatLike, rhs: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$lhs `,` $rhs (`fastmath` $fastmath^)? attr-dict `:` type($lhs)",
    }

    NegF = "arith.negf" {
        operands: [operand: FloatLike],
        results: [result: SameAs(operand)],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$operand (`fastmath` $fastmath^)? attr-dict `:` type($operand)",
    }

    CmpI = "arith.cmpi" {
        operands: [lhs: SignlessIntegerLike, rhs: SameAs(lhs)],
        results: [result: BoolLike(lhs)],
        attributes: [predicate: CmpIPredicate],
        traits: [Elementwise],
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    }

    CmpF = "arith.cmpf" {
        operands: [lhs: FloatLike, rhs: SameAs(lhs)],
        results: [result: BoolLike(lhs)],
        attributes: [predicate: CmpFPredicate, fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$predicate `,` $lhs `,` $rhs (`fastmath` $fastmath^)? attr-dict `:` type($lhs)",
    }

    /// The condition is one `i1` for values of any type, or one for each lane.
    Select = "arith.select" {
        operands: [condition: Any, true_value: SameAs(result), false_value: SameAs(result)],
        results: [result: Any],
        traits: [Elementwise],
        format: "$condition `,` $true_value `,` $false_value attr-dict `:` custom<SelectType>($condition, $result)",
        verify: verify_select,
    }

    ExtUI = "arith.extui", ExtSI = "arith.extsi", IndexCast = "arith.index_cast", IndexCastUI = "arith.index_castui" {
        operands: [input: SignlessIntegerLike],
        results: [out: SignlessIntegerLike],
        traits: [Elementwise],
        format: "$input attr-dict `:` type($input) `to` type($out)",
        verify: verify_cast,
    }

    TruncI = "arith.trunci" {
        operands: [input: SignlessIntegerLike],
        results: [out: SignlessIntegerLike],
        attributes: [overflow_flags as "overflowFlags": OverflowAttr],
        traits: [Elementwise],
        format: "$input (`overflow` $overflow_flags^)? attr-dict `:` type($input) `to` type($out)",
        verify: verify_cast,
    }

    ExtF = "arith.extf" {
        operands: [input: FloatLike],
        results: [out: FloatLike],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$input (`fastmath` $fastmath^)? attr-dict `:` type($input) `to` type($out)",
        verify: verify_cast,
    }

    TruncF = "arith.truncf" {
        operands: [input: FloatLike],
        results: [out: FloatLike],
        attributes: [rounding_mode as "roundingmode": Optional<RoundingMode>, fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$input ($rounding_mode^)? (`fastmath` $fastmath^)? attr-dict `:` type($input) `to` type($out)",
        verify: verify_cast,
    }

    UIToFP = "arith.uitofp", SIToFP = "arith.sitofp" {
        operands: [input: SignlessIntegerLike],
        results: [out: FloatLike],
        traits: [Elementwise],
        format: "$input attr-dict `:` type($input) `to` type($out)",
        verify: verify_cast,
    }

    FPToUI = "arith.fptoui", FPToSI = "arith.fptosi" {
        operands: [input: FloatLike],
        results: [out: SignlessIntegerLike],
        traits: [Elementwise],
        format: "$input attr-dict `:` type($input) `to` type($out)",
        verify: verify_cast,
    }

    Bitcast = "arith.bitcast" {
        operands: [input: ScalarLike],
        results: [out: ScalarLike],
        traits: [Elementwise],
        format: "$input attr-dict `:` type($input) `to` type($out)",
        verify: verify_cast,
    }

    ScalingExtF = "arith.scaling_extf" {
        operands: [input: FloatLike, scale: FloatLike],
        results: [out: FloatLike],
        attributes: [fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$input `,` $scale (`fastmath` $fastmath^)? attr-dict
                 `:` type($input) `,` type($scale) `to` type($out)",
        verify: verify_cast,
    }

    ScalingTruncF = "arith.scaling_truncf" {
        operands: [input: FloatLike, scale: FloatLike],
        results: [out: FloatLike],
        attributes: [rounding_mode as "roundingmode": Optional<RoundingMode>, fastmath: FastMathAttr],
        traits: [Elementwise],
        format: "$input `,` $scale ($rounding_mode^)? (`fastmath` $fastmath^)? attr-dict
                 `:` type($input) `,` type($scale) `to` type($out)",
        verify: verify_cast,
    }
}

enumeration! {
    CmpIPredicate: EnumStorage::Integer(Type::I64) => {
        Eq = "eq", Ne = "ne", Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge",
    }
}

enumeration! {
    CmpFPredicate: EnumStorage::Integer(Type::I64) => {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", Uno = "uno", True = "true",
    }
}

enumeration! {
    RoundingMode: EnumStorage::Integer(Type::I32) => {
        ToNearestEven = "to_nearest_even", Downward = "downward", Upward = "upward", TowardZero = "toward_zero",
        ToNearestAway = "to_nearest_away",
    }
}

fn verify_constant_data(check: &Checker, op: Constant) -> Result {
    check.ir.check_data_size(op.value(), check.type_of(op.result()), check.reporter_here())
}

fn verify_select(check: &Checker, op: Select) -> Result {
    if check.type_of(op.condition()) == Type::I1 { Ok(()) } else { check.is_bool_like(op.condition(), op.result()) }
}

/// The rules of every cast, which converts its first operand.
fn verify_cast<Accessors>(check: &Checker, _: Accessors) -> Result {
    use OpKind::*;
    check.has_one_shape()?;
    let lane = |value: Value| check.ir.lane(check.type_of(value));
    let (from, to) = (lane(check.ir.single(check.op, super::Slot::Operand(0))), lane(check.op.first_result));
    let indices = u32::from(from == Type::INDEX) + u32::from(to == Type::INDEX);
    let (from, to) = (from.storage_bits(), to.storage_bits());
    match check.op.kind {
        IndexCast | IndexCastUI => check.require(indices == 1, "converts between an integer and `index`"),
        _ if indices > 0 => check.require(false, "cannot convert `index`\nuse `arith.index_cast`"),
        ExtUI | ExtSI | ExtF | ScalingExtF => check.require(to > from, "must give a wider type"),
        TruncI | TruncF | ScalingTruncF => check.require(to < from, "must give a narrower type"),
        Bitcast => check.require(to == from, "must keep the width"),
        _ => Ok(()),
    }
}
