//! The `scf` dialect.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::verify::Checker;

operations! {
    If = "scf.if" {
        operands: [condition: I1],
        results: [results: Variadic(Any)],
        regions: [
            then_region: Region::new(Implicit, OpKind::Yield).yields(&[Of(results)]),
            else_region: Region::new(Implicit, OpKind::Yield).yields(&[Of(results)]).optional(),
        ],
        format: "$condition (`->` custom<ResultTypes>($results)^)? $then_region (`else` $else_region^)? attr-dict",
        verify: verify_if,
    }

    For = "scf.for" {
        operands: [
            lower_bound: SignlessIntegerOrIndex,
            upper_bound: SameAs(lower_bound),
            step: SameAs(lower_bound),
            init_args: Variadic(SameAs(results)),
        ],
        results: [results: Variadic(Any)],
        attributes: [unsigned_cmp as "unsignedCmp": UnitAttr, unroll as "llvm.loop_annotation": UnrollAttr],
        regions: [
            body: Region::new(Implicit, OpKind::Yield).arguments(&[Of(lower_bound), Of(results)]).yields(&[Of(results)]),
        ],
        format: "(`unsigned` $unsigned_cmp^)? custom<InductionVariable>() `=` $lower_bound `to` $upper_bound `step` $step
                 (`iter_args` custom<Initializers>($init_args)^ `->` custom<ResultTypes>($results))?
                 custom<TypeOrIndex>($lower_bound) $body attr-dict",
    }

    While = "scf.while" {
        operands: [inits: Variadic(Any)],
        results: [results: Variadic(Any)],
        regions: [
            before: Region::new(Explicit, OpKind::Condition).arguments(&[Of(inits)]).yields(&[OneBool, Of(results)]),
            after: Region::new(Explicit, OpKind::Yield).arguments(&[Of(results)]).yields(&[Of(inits)]),
        ],
        format: "custom<Initializers>($inits) `:` functional-type(operands, results)
                 $before `do` $after attr-dict-with-keyword",
    }

    Condition = "scf.condition" {
        operands: [condition: I1, args: Variadic(Any)],
        traits: [Terminator],
        format: "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
    }

    IndexSwitch = "scf.index_switch" {
        operands: [arg: Index],
        results: [results: Variadic(Any)],
        attributes: [cases: DenseI64ArrayAttr],
        regions: [
            default_region: Region::new(Implicit, OpKind::Yield).yields(&[Of(results)]),
            case_regions: Region::new(Implicit, OpKind::Yield).yields(&[Of(results)]).one_for_each(EntriesOf(cases)),
        ],
        format: "$arg attr-dict (`->` custom<ResultTypes>($results)^)? custom<SwitchCaseValues>($cases)
                 `default` $default_region custom<SwitchCaseRegions>($case_regions)",
        verify: verify_index_switch,
    }

    ExecuteRegion = "scf.execute_region" {
        results: [results: Variadic(Any)],
        attributes: [no_inline: UnitAttr],
        regions: [body: Region::new(Branching, OpKind::Yield).yields(&[Of(results)])],
        format: "(`->` custom<ResultTypes>($results)^)? (`no_inline` $no_inline^)? $body attr-dict",
    }

    Yield = "scf.yield" {
        operands: [results: Variadic(Any)],
        traits: [Terminator],
        format: "attr-dict ($results^ `:` type($results))?",
    }
}

fn verify_if(check: &Checker, op: If) -> Result {
    check.require(op.results().count == 0 || op.else_region().is_some(), "needs an `else` region to give results")
}

fn verify_index_switch(check: &Checker, op: IndexSwitch) -> Result {
    check.has_distinct_cases(op.cases())
}
