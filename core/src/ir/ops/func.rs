//! The operations of the `func` dialect that are inside functions.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::verify::Checker;

operations! {
    Call = "func.call" {
        operands: [operands: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [callee: SymbolRefAttr, arg_attrs: DroppedAttr, res_attrs: DroppedAttr, no_inline: UnitAttr],
        effects: [Unknown],
        format: "$callee `(` $operands `)` attr-dict `:` functional-type(operands, results)",
        verify_references: verify_callee,
    }

    Return = "func.return" {
        operands: [operands: Variadic(Any)],
        traits: [Terminator],
        format: "attr-dict ($operands^ `:` type($operands))?",
    }
}

fn verify_callee(check: &Checker, op: Call) -> Result {
    let ir = check.ir;
    let callee = ir.find_function(check.scope, op.callee()).ok_or_else(|| check.undefined("function", op.callee()))?;
    let callee = ir.functions.at(callee);
    if !callee.has_signature {
        return Ok(());
    }
    let declared = |types| ir.type_lists.list(types).iter().copied();
    check
        .agree("argument", &mut ir.types_of(op.operands()), &mut declared(callee.inputs))
        .and_then(|()| check.agree("result", &mut ir.types_of(op.results()), &mut declared(callee.results)))
        .inspect_err(|_| check.reporter.note(callee.span, "the function is defined here", &[]))
}
