//! The two forms of an operation: the custom one follows its record's format, and the generic one is the same for all.
//!
//! Both stop where a region starts, and are resumed after it.

use super::attribute::Place;
use super::lexer::Position;
use super::operation::OpParser;
use super::{directive, older};
use crate::base::{Error, Failed, OrInternal, Result};
use crate::ir::ops::Arity;
use crate::ir::ops::attributes::AttrKind;
use crate::ir::ops::format::{Element, Format};

/// How an operation goes on after one of its regions.
#[derive(Clone, Copy)]
pub(super) enum Resume {
    /// With this element of its format.
    Custom(u8),
    Generic,
}

/// Takes what follows an operation's name in the custom form, up to its end or its first region.
pub(super) fn custom_form(parser: &mut OpParser, format: &Format) -> Result<Option<Resume>> {
    let start = parser.lexer.position();
    follow(parser, format, 0).or_else(|failure| older_form(parser, format, start, failure))
}

/// Reads an operation that did not match `format` again from `start`, in the other format that it has had.
#[cold]
fn older_form(parser: &mut OpParser, format: &Format, start: Position, failure: Failed) -> Result<Option<Resume>> {
    let Some(other) = older::other_format(parser.builder.kind()) else { return Err(failure) };
    let reporter = parser.lexer.reporter;
    let is_other_syntax = matches!(reporter.recover(failure)?.error(), Error::Syntax | Error::Invalid);
    let mut try_again = |format| {
        parser.lexer.restore(start);
        parser.builder.restart();
        follow(parser, format, 0)
    };
    if is_other_syntax && let Some(stop) = reporter.tolerate(try_again(&other))? {
        return Ok(stop);
    }
    // The error to show is that of the current format.
    try_again(format)
}

/// Takes what follows an operation's name in the generic form, up to its end or its first region.
pub(super) fn generic_form(parser: &mut OpParser) -> Result<Option<Resume>> {
    parser.operand_list(b'(', 0)?;
    let kind = parser.builder.kind();
    if parser.lexer.peek() == b'[' && kind.is_branch() {
        let mut items = parser.lexer.list(b'[')?;
        while parser.lexer.next_item(&mut items)? {
            let label = parser.lexer.name(b'^')?;
            parser.scratch.locals.add_successor(parser.builder, label, None)?;
        }
    }
    if parser.lexer.eat(b'<') {
        parser.dictionary_or_alias()?;
        parser.lexer.expect(b'>')?;
    }
    if kind.has_regions() && parser.lexer.eat(b'(') { Ok(Some(Resume::Generic)) } else { generic_end(parser) }
}

/// Goes on from the end of a region, up to the operation's end or its next region.
pub(super) fn resume(parser: &mut OpParser, resume: Resume) -> Result<Option<Resume>> {
    match resume {
        Resume::Custom(element) => follow(parser, &parser.builder.record().format, element),
        Resume::Generic if parser.lexer.eat(b',') => Ok(Some(Resume::Generic)),
        Resume::Generic => parser.lexer.expect(b')').and_then(|()| generic_end(parser)),
    }
}

fn generic_end(parser: &mut OpParser) -> Result<Option<Resume>> {
    parser.dictionary()?;
    parser.lexer.expect(b':')?;
    parser.functional_type().map(|()| None)
}

fn follow(parser: &mut OpParser, format: &Format, mut next: u8) -> Result<Option<Resume>> {
    while let Some(&element) = format.elements.get(usize::from(next)) {
        next += 1;
        match element {
            Element::Punctuation(byte) => parser.lexer.expect(byte)?,
            Element::Keyword(keyword) => {
                let keyword = format.keyword(keyword).or_internal(parser.lexer.reporter)?;
                if !parser.lexer.eat_text(keyword) {
                    return Err(parser.lexer.expected_text(keyword));
                }
            }
            Element::Operand(group) => match parser.builder.record().operands.get(usize::from(group)) {
                Some(def) if matches!(def.arity, Arity::Variadic(_)) => parser.operands(group)?,
                _ => parser.operand(group)?,
            },
            Element::Attribute(slot) => parser.attribute(slot, Place::CustomForm)?,
            Element::Region(_) => return Ok(Some(Resume::Custom(next))),
            Element::Type(slot) => parser.types_of(slot)?,
            Element::FunctionalType => parser.functional_type()?,
            Element::AttrDict => parser.dictionary()?,
            Element::AttrDictWithKeyword if parser.lexer.eat_word("attributes") => parser.dictionary()?,
            Element::AttrDictWithKeyword => {}
            Element::Optional { .. } if is_next(parser, format, next) => {}
            Element::Optional { len, .. } => next += len,
            Element::Custom(directive, arguments) => {
                if directive::parse(parser, directive, arguments)? {
                    return Ok(Some(Resume::Custom(next - 1)));
                }
            }
        }
    }
    Ok(None)
}

/// Whether the text of the element that starts an optional group comes next.
fn is_next(parser: &OpParser, format: &Format, element: u8) -> bool {
    let lexer = &*parser.lexer;
    match format.elements.get(usize::from(element)) {
        Some(&Element::Punctuation(byte)) => lexer.peek() == byte,
        Some(&Element::Keyword(keyword)) => format.keyword(keyword).is_some_and(|keyword| lexer.is_at(keyword)),
        Some(Element::Operand(_)) => lexer.peek() == b'%',
        Some(&Element::Attribute(slot)) => {
            let kind = parser.builder.record().attribute(slot).map(|def| def.kind());
            matches!(kind, Some(AttrKind::Enum(def)) if lexer.is_at_enumerant(def))
        }
        _ => false,
    }
}
