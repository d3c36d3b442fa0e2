//! The `index` dialect.

use super::attributes::*;
use super::macros::{enumeration, operations};
use crate::base::Result;
use crate::ir::OpKind;
use crate::ir::Type;
use crate::ir::verify::Checker;

operations! {
    IndexConstant = "index.constant" {
        results: [result: Index],
        attributes: [value: TypedIndexAttr],
        traits: [ConstantLike],
        format: "attr-dict $value",
    }

    IndexBool = "index.bool.constant" {
        results: [result: I1],
        attributes: [value: TypedAttr],
        traits: [ConstantLike],
        format: "attr-dict $value",
    }

    IndexSizeOf = "index.sizeof" {
        results: [result: Index],
        format: "attr-dict",
    }

    IndexAdd = "index.add", IndexSub = "index.sub", IndexMul = "index.mul",
    IndexAnd = "index.and", IndexOr = "index.or", IndexXOr = "index.xor",
    IndexDivS = "index.divs", IndexDivU = "index.divu", IndexRemS = "index.rems", IndexRemU = "index.remu",
    IndexCeilDivS = "index.ceildivs", IndexCeilDivU = "index.ceildivu", IndexFloorDivS = "index.floordivs",
    IndexMinS = "index.mins", IndexMinU = "index.minu", IndexMaxS = "index.maxs", IndexMaxU = "index.maxu",
    IndexShl = "index.shl", IndexShrS = "index.shrs", IndexShrU = "index.shru" {
        operands: [lhs: Index, rhs: Index],
        results: [result: Index],
        traits: [Elementwise],
        format: "$lhs `,` $rhs attr-dict",
    }

    IndexCmp = "index.cmp" {
        operands: [lhs: Index, rhs: Index],
        results: [result: I1],
        attributes: [pred: IndexCmpPredicate],
        traits: [Elementwise],
        format: "$pred `(` $lhs `,` $rhs `)` attr-dict",
    }

    IndexCastS = "index.casts", IndexCastU = "index.castu" {
        operands: [input: IntegerOrIndex],
        results: [output: IntegerOrIndex],
        traits: [Elementwise],
        format: "$input attr-dict `:` type($input) `to` type($output)",
        verify: verify_cast,
    }
}

enumeration! {
    /// It has the numbers of `arith.cmpi`'s predicate.
    IndexCmpPredicate: EnumStorage::Dialect("#index<cmp_predicate ") => {
        Eq = "eq", Ne = "ne", Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge",
    }
}

fn verify_cast(check: &Checker, op: IndexCastS) -> Result {
    let [from_index, to_index] = [op.input(), op.output()].map(|value| check.type_of(value) == Type::INDEX);
    check.require(from_index != to_index, "converts between an integer and `index`")
}

impl OpKind {
    /// The operation of `arith` or `math` that means the same, which most operations are themselves.
    pub fn canonical(self) -> Self {
        use OpKind::*;
        match self {
            IndexCast | IndexCastS => ExtSI,
            IndexCastUI | IndexCastU => ExtUI,
            IndexAdd => AddI,
            IndexSub => SubI,
            IndexMul => MulI,
            IndexAnd => AndI,
            IndexOr => OrI,
            IndexXOr => XOrI,
            IndexDivS => DivSI,
            IndexDivU => DivUI,
            IndexRemS => RemSI,
            IndexRemU => RemUI,
            IndexCeilDivS => CeilDivSI,
            IndexCeilDivU => CeilDivUI,
            IndexFloorDivS => FloorDivSI,
            IndexMinS => MinSI,
            IndexMinU => MinUI,
            IndexMaxS => MaxSI,
            IndexMaxU => MaxUI,
            IndexShl => ShLI,
            IndexShrS => ShRSI,
            IndexShrU => ShRUI,
            IndexCmp => CmpI,
            VectorFma => Fma,
            other => other,
        }
    }
}
