//! `memref.global`.

use super::attribute::AttributeParser;
use super::header::{expect_no_values, is_at_body, visibility};
use super::location::Locations;
use crate::base::{Result, Span, fail};
use crate::ir::{AttrData, Global, Name, ScopeId, Type};

/// Takes a global after its operation's name, which spans `keyword`, and adds it to the program.
///
/// Says whether it was right. One that has a fault keeps that as its defect, and is left to be stepped over.
pub(super) fn parse(
    parser: &mut AttributeParser,
    locations: &mut Locations,
    scope: ScopeId,
    keyword: Span,
    is_generic: bool,
) -> Result<bool> {
    let mut global = Global { scope, span: keyword, ..Global::default() };
    let outcome = if is_generic { generic(parser, &mut global) } else { custom(parser, &mut global) };
    let outcome = outcome.and_then(|()| locations.take(parser.lexer, global.span));
    if global.name == Name::default() {
        outcome?;
    }
    global.defect = parser.ir.defer(outcome, parser.lexer.reporter)?;
    parser.ir.add_global(global, parser.lexer.reporter).map(|()| outcome.is_ok())
}

fn custom(parser: &mut AttributeParser, global: &mut Global) -> Result {
    visibility(parser.lexer)?;
    parser.lexer.eat_word("constant");
    let start = parser.lexer.offset();
    (global.name, global.span) = (parser.symbol_name()?, parser.lexer.since(start));
    parser.lexer.expect(b':')?;
    global.ty = static_memref(parser)?;
    if parser.lexer.eat(b'=') {
        initial_value(parser, global)?;
    }
    if is_at_body(parser.lexer) { parser.lexer.skip() } else { Ok(()) }
}

fn generic(parser: &mut AttributeParser, global: &mut Global) -> Result {
    // The initial value may come before the type that it needs.
    let (mut initial, mut ty) = (None, None);
    parser.lexer.expect_words(&["(", ")"])?;
    let (has_properties, mut entries) = (parser.lexer.eat(b'<'), parser.lexer.list(b'{')?);
    while let Some(name) = parser.lexer.next_key(&mut entries)? {
        let start = parser.lexer.offset();
        match name {
            "sym_name" => (global.name, global.span) = (parser.string()?, parser.lexer.since(start)),
            "type" => ty = Some(static_memref(parser)?),
            _ => {
                initial = initial.or((name == "initial_value").then_some(start));
                parser.lexer.skip_value(&entries)?;
            }
        }
    }
    if has_properties {
        parser.lexer.expect(b'>')?;
        parser.lexer.skip_optional_bracket(b'{')?;
    }
    expect_no_values(parser.lexer)?;
    let Some(ty) = ty else {
        return fail!(parser.lexer.reporter.on(global.span), Invalid, "a global needs the attribute `type`");
    };
    global.ty = ty;
    if let Some(start) = initial {
        let end = parser.lexer.position();
        parser.lexer.seek(start);
        initial_value(parser, global)?;
        parser.lexer.restore(end);
    }
    Ok(())
}

fn static_memref(parser: &mut AttributeParser) -> Result<Type> {
    let (start, ty) = (parser.lexer.offset(), parser.types().ty()?);
    parser.ir.initial_type(ty, parser.lexer.report_since(start)).map(|_| ty)
}

fn initial_value(parser: &mut AttributeParser, global: &mut Global) -> Result {
    let lexer = &mut *parser.lexer;
    let start = lexer.offset();
    let data = if matches!(lexer.peek(), b',' | b'}') || lexer.eat_word("uninitialized") || lexer.eat_word("unit") {
        AttrData::Unit
    } else {
        let tensor = parser.ir.initial_type(global.ty, lexer.reporter)?;
        let (data, ty) = parser.through_alias(|parser| parser.constants().elements(Some(tensor)))?;
        if ty != tensor {
            return fail!(
                parser.lexer.report_since(start),
                Invalid,
                "expected an initial value of `{}`",
                parser.ir.spell(tensor)
            );
        }
        data
    };
    parser.ir.intern_attr(data).map(|initial| global.initial = Some(initial))
}
