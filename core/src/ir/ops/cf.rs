//! The `cf` dialect. A branch's last operands go to its successors, each of which takes as many as it has arguments.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;

operations! {
    Assert = "cf.assert" {
        operands: [arg: I1],
        attributes: [msg: StrAttr],
        effects: [Unknown],
        format: "$arg `,` $msg attr-dict",
    }

    Branch = "cf.br" {
        operands: [dest_operands: Variadic(Any, ArgumentsOf(dest))],
        successors: [dest],
        traits: [Terminator],
        format: "custom<SuccessorAndUseList>($dest, $dest_operands) attr-dict",
    }

    CondBranch = "cf.cond_br" {
        operands: [
            condition: I1,
            true_dest_operands: Variadic(Any, ArgumentsOf(true_dest)),
            false_dest_operands: Variadic(Any, ArgumentsOf(false_dest)),
        ],
        attributes: [branch_weights: Optional<DenseI32ArrayAttr>],
        successors: [true_dest, false_dest],
        traits: [Terminator],
        format: "$condition (`weights` `(` $branch_weights^ `)`)?
                 `,` custom<SuccessorAndUseList>($true_dest, $true_dest_operands)
                 `,` custom<SuccessorAndUseList>($false_dest, $false_dest_operands) attr-dict",
    }

    Switch = "cf.switch" {
        operands: [
            flag: IntegerOrIndex,
            default_operands: Variadic(Any, ArgumentsOf(default_destination)),
            case_operands: Variadic(Any),
        ],
        attributes: [case_values: IntElementsAttr, case_operand_segments: DenseI32ArrayAttr],
        successors: [default_destination, case_destinations: Variadic],
        traits: [Terminator],
        format: "$flag `:` type($flag) `,` `[` `default` `:`
                 custom<SuccessorAndUseList>($default_destination, $default_operands)
                 custom<SwitchOpCases>($case_operands, $case_values) `]` attr-dict",
        normalize: normalize_switch,
        verify: verify_switch,
    }
}

/// Sign-extends the cases from the width of the flag, and counts their operands if that was left out.
fn normalize_switch(op: &mut Completion) -> Result {
    let switch = Switch::of(op.ir, &op.op);
    if let unused @ 1..64 = 64u32.wrapping_sub(op.ir.type_of(switch.flag()).storage_bits()) {
        switch.case_values().iter().try_for_each(|case| op.ints.push(case << unused >> unused))?;
        op.set_ints("case_values")?;
    }
    if Switch::of(op.ir, &op.op).case_operand_segments().is_empty() {
        for block in op.ir.successors(&op.op).skip(1) {
            op.ints.push(op.ir.blocks.at(block).arguments.count.into())?;
        }
        op.set_ints("case_operand_segments")?;
    }
    Ok(())
}

fn verify_switch(check: &Checker, op: Switch) -> Result {
    check.has_distinct_cases(op.case_values())?;
    let cases = check.ir.successors(check.op).skip(1);
    check.counts("successor", 1 + cases.len(), 1 + op.case_values().len())?;
    let arguments = cases.map(|block| i64::from(check.ir.blocks.at(block).arguments.count));
    let stated = op.case_operand_segments();
    check.require(
        arguments.len() == stated.len() && arguments.zip(stated).all(|(count, &stated)| count == stated),
        "needs as many values for each case as its block has arguments",
    )
}
