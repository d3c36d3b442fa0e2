//! The directives of the `linalg` dialect.

use super::operation::OpParser;
use crate::base::{OrInternal, Result, fail};
use crate::ir::OpKind;
use crate::ir::builder::Parts;

/// Takes `ins(…) outs(…)`, either of which may be left out.
pub(super) fn ins_and_outs(parser: &mut OpParser, inputs: u8, outputs: u8) -> Result {
    let start = parser.lexer.offset();
    let (_, written) = (typed_operands(parser, "ins", inputs)?, typed_operands(parser, "outs", outputs)?);
    // In one group, only their number tells the outputs from the inputs.
    let (kind, all) = (parser.builder.kind(), parser.builder.operands().len());
    match kind.named_row().map(|row| row.output_count(all)) {
        Some(expected) if inputs == outputs && expected != written => {
            fail!(parser.lexer.report_since(start), Invalid, "`{}` has the wrong number of `outs`", kind.name())
        }
        _ => Ok(()),
    }
}

/// Takes `keyword(%a, %b : T, U)` if it comes next, and counts the operands.
fn typed_operands(parser: &mut OpParser, keyword: &str, group: u8) -> Result<usize> {
    let first = parser.builder.operands_in(group).len();
    if parser.lexer.eat_word(keyword) {
        parser.lexer.expect(b'(')?;
        parser.operands(group)?;
        if parser.lexer.peek() != b')' || parser.builder.operands_in(group).len() > first {
            parser.lexer.expect(b':')?;
            parser.operand_types(group, first)?;
        }
        parser.lexer.expect(b')')?;
    }
    Ok(parser.builder.operands_in(group).len() - first)
}

/// Steps over `{ arith.addf }`, if it is there. It is read once the operands are known.
pub(super) fn payload(parser: &mut OpParser) -> Result {
    parser.payload = (parser.lexer.peek() == b'{').then(|| parser.lexer.position());
    parser.lexer.skip_optional_bracket(b'{')
}

/// Builds the body that a payload stands for, or else takes the arguments of a region and says that it comes next.
pub(super) fn payload_or_region(parser: &mut OpParser) -> Result<bool> {
    match parser.payload.take() {
        _ if parser.builder.region_count() > 0 => Ok(false),
        None => parser.argument_list().map(|_| true),
        Some(payload) => {
            let after = parser.lexer.position();
            parser.lexer.restore(payload);
            payload_body(parser)?;
            parser.lexer.restore(after);
            Ok(false)
        }
    }
}

/// A map's payload takes the inputs. A reduction's takes the output first.
fn payload_body(parser: &mut OpParser) -> Result {
    parser.lexer.expect(b'{')?;
    let (start, name) = (parser.lexer.offset(), parser.lexer.word_or_string("an operation")?);
    let (span, is_reduction) = (parser.lexer.since(start), parser.builder.kind() == OpKind::LinalgReduce);
    let Some(kind) = OpKind::from_name(name) else {
        return fail!(parser.lexer.reporter.on(span), Unsupported, "the operation `{}` is not supported", name);
    };
    let mut inputs = parser.builder.begin_element_region(&mut parser.scratch.argument_types)?.iter();
    let Some(out) = inputs.next_back() else {
        return fail!(parser.lexer.reporter.on(span), Invalid, "there are no operands for `{}`", name);
    };
    parser.builder.start(kind, span, Parts::Flat);
    is_reduction.then_some(out).into_iter().chain(inputs).try_for_each(|value| parser.builder.add_operand(value))?;
    parser.builder.add_result(parser.builder.ir.type_of(out))?;
    parser.dictionary()?;
    parser.settle_enumerant()?;
    parser.lexer.expect(b'}')?;
    let id = parser.builder.finish()?;
    let result = parser.builder.ir.op(id).results().iter().next().or_internal(parser.lexer.reporter)?;
    parser.builder.end_element_region(result, span)
}
