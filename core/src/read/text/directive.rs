//! The `custom<…>` directives of assembly formats. [`Directive`] shows the syntax of each.

use super::affine::AffineParser;
use super::lexer::ValueUse;
#[cfg(feature = "plan")]
use super::linalg;
use super::locals::Binding;
use super::operation::{OpParser, OpenSwitch};
use crate::base::{OrInternal, Pool, Result, Span, fail};
use crate::ir::ops::AtomicRmwKind;
use crate::ir::ops::format::Directive;
use crate::ir::ops::{AttrSlot, Slot};
use crate::ir::{AffineMap, AffineStep, AttrData, DYNAMIC, Type};

/// Takes a directive's text, and says whether a region comes next, after which it wants to be called again.
pub(super) fn parse(parser: &mut OpParser, directive: Directive, [first, second]: [u8; 2]) -> Result<bool> {
    match directive {
        Directive::DynamicIndexList => index_list(parser, b'[', first, AttrSlot(second)),
        Directive::DynamicBasis => index_list(parser, b'(', first, AttrSlot(second)),
        Directive::AffineSubscripts => subscripts(parser, first, AttrSlot(second)),
        Directive::DimAndSymbolList => {
            let map = parser.builder.attribute(AttrSlot(second)).and_then(AttrData::map);
            map_operands(parser, first, map.or_internal(parser.lexer.reporter)?)
        }
        Directive::LowerBound => bound(parser, "max", first, AttrSlot(second)),
        Directive::UpperBound => bound(parser, "min", first, AttrSlot(second)),
        Directive::BareMap => {
            let map = parser.types().affine().bare_map()?;
            parser.builder.set_attribute(AttrSlot(first), AttrData::Map(map))
        }
        Directive::PrefetchHints => prefetch_hints(parser, first),
        Directive::SelectType => select_type(parser, first, second),
        Directive::ContractionTraits => parser.dictionary_or_alias(),
        Directive::SuccessorAndUseList => successor(parser, second),
        Directive::SwitchOpCases => switch_op_cases(parser, first, AttrSlot(second)),
        Directive::SwitchCaseValues => switch_case_values(parser, AttrSlot(first)),
        Directive::SwitchCaseRegions => return next_case_region(parser),
        Directive::InductionVariable => parser.argument_name().and_then(|()| parser.lexer.skip_location()),
        Directive::InductionVariables => induction_variables(parser),
        Directive::GroupedBounds => grouped_bounds(parser, first, second),
        Directive::Steps => steps(parser, AttrSlot(first)),
        Directive::Reductions => reductions(parser, AttrSlot(first)),
        Directive::RegionForEachOperand => return next_operand_region(parser),
        Directive::TypeOrIndex if parser.lexer.eat(b':') => parser.types_of(Slot::Operand(first)),
        Directive::TypeOrIndex => parser.apply_type(Slot::Operand(first), Type::INDEX, parser.builder.span().start),
        Directive::Initializers if parser.lexer.peek() == b'(' => assignments(parser, first, 0),
        Directive::Initializers => Ok(()),
        Directive::ResultTypes | Directive::SizesAndStrides => parser.result_types(first),
        Directive::AsyncDependencies => async_dependencies(parser, first, second),
        Directive::LaunchSizes => launch_sizes(parser, first),
        Directive::LaunchAttributions => launch_attributions(parser, AttrSlot(first)),
        Directive::LaunchFuncOperands => launch_func_operands(parser, first),
        Directive::PrintfArguments => printf_arguments(parser, first),
        #[cfg(feature = "plan")]
        Directive::InsAndOuts => linalg::ins_and_outs(parser, first, second),
        #[cfg(feature = "plan")]
        Directive::NamedBody => parser.builder.add_named_body(&mut parser.scratch.argument_types),
        #[cfg(feature = "plan")]
        Directive::Payload => linalg::payload(parser),
        #[cfg(feature = "plan")]
        Directive::PayloadOrRegion => return linalg::payload_or_region(parser),
        Directive::Ignored => parser.lexer.skip(),
    }
    .map(|()| false)
}

fn index_list(parser: &mut OpParser, open: u8, dynamic: u8, list: AttrSlot) -> Result {
    let mut items = parser.lexer.list(open)?;
    parser.scratch.attributes.ints.clear();
    while parser.lexer.next_item(&mut items)? {
        if parser.lexer.peek() == b'%' {
            parser.operand(dynamic)?;
            parser.lexer.skip_annotation()?;
            parser.scratch.attributes.ints.push(DYNAMIC)?;
        } else {
            parser.attributes().push_integer()?;
        }
    }
    parser.set_integers(list)
}

/// Reads a map. It gets empty lists for the operands, and for any integers.
type MapReader<'r> = &'r dyn Fn(&mut AffineParser, &mut Pool<ValueUse>, &mut Pool<i64>) -> Result<AffineMap>;

fn subscripts(parser: &mut OpParser, group: u8, slot: AttrSlot) -> Result {
    map_of_values(parser, group, slot, &|affine, operands, _| affine.subscripts(operands))
}

fn grouped_bounds(parser: &mut OpParser, group: u8, map: u8) -> Result {
    let keyword = if parser.builder.attribute(AttrSlot(map - 1)).is_none() { "max" } else { "min" };
    map_of_values(parser, group, AttrSlot(map), &|affine, operands, sizes| affine.grouped(keyword, operands, sizes))?;
    parser.set_integers(AttrSlot(map + 1))
}

/// Takes a map that has its operands in place.
fn map_of_values(parser: &mut OpParser, group: u8, slot: AttrSlot, read: MapReader) -> Result {
    let OpParser { lexer, builder, scratch, .. } = parser;
    scratch.subscripts.clear();
    scratch.attributes.ints.clear();
    let mut affine = AffineParser { lexer, ir: builder.ir, scratch: &mut scratch.attributes.types.affine };
    let map = read(&mut affine, &mut scratch.subscripts, &mut scratch.attributes.ints)?;
    (0..parser.scratch.subscripts.count())
        .try_for_each(|n| parser.add_operand(group, parser.scratch.subscripts.at(n)))?;
    parser.builder.set_attribute(slot, AttrData::Map(map))
}

fn map_operands(parser: &mut OpParser, group: u8, map: AffineMap) -> Result {
    let (start, dimensions) = (parser.lexer.offset(), parser.operand_list(b'(', group)?);
    let symbols = if parser.lexer.peek() == b'[' { parser.operand_list(b'[', group)? } else { 0 };
    if (dimensions, symbols) == (map.dimensions, map.symbols) {
        return Ok(());
    }
    fail!(
        parser.lexer.report_since(start),
        Invalid,
        "the map takes {} dimensions and {} symbols",
        map.dimensions,
        map.symbols
    )
}

/// A map with several results needs the `keyword`.
fn bound(parser: &mut OpParser, keyword: &str, group: u8, slot: AttrSlot) -> Result {
    let (start, has_keyword) = (parser.lexer.offset(), parser.lexer.eat_word(keyword));
    let map = match parser.lexer.peek() {
        b'%' => {
            parser.operand(group)?;
            parser.builder.ir.simple_map(0, 1, &[AffineStep::Input(0)])?
        }
        b'-' | b'0'..=b'9' => parser.builder.ir.simple_map(0, 0, &[AffineStep::Constant(parser.lexer.integer()?)])?,
        _ => {
            let map = parser.attributes().map()?;
            if map.results > 1 && !has_keyword {
                return fail!(
                    parser.lexer.report_since(start),
                    Syntax,
                    "a bound with several results needs `{}`",
                    keyword
                );
            }
            map_operands(parser, group, map).map(|()| map)?
        }
    };
    parser.builder.set_attribute(slot, AttrData::Map(map))
}

fn prefetch_hints(parser: &mut OpParser, first: u8) -> Result {
    let lexer = &mut *parser.lexer;
    let is_write = lexer.eat_word("write") || lexer.expect_word("read").map(|()| false)?;
    lexer.expect_words(&[",", "locality", "<"])?;
    let locality = lexer.integer_u32()?;
    lexer.expect_words(&[">", ","])?;
    let is_data = !lexer.eat_word("instr") && lexer.expect_word("data").map(|()| true)?;
    let mut hints = (first..u8::MAX).zip([is_write.into(), locality.into(), is_data.into()]);
    hints.try_for_each(|(slot, hint)| parser.builder.set_attribute(AttrSlot(slot), AttrData::Number(hint)))
}

fn select_type(parser: &mut OpParser, condition: u8, result: u8) -> Result {
    let (start, first) = (parser.lexer.offset(), parser.ty()?);
    if parser.lexer.peek() == b',' {
        parser.check_type(condition, 0, first, start)?;
        parser.lexer.advance(1);
        return parser.types_of(Slot::Result(result));
    }
    parser.check_type(condition, 0, Type::I1, start)?;
    parser.apply_type(Slot::Result(result), first, start)
}

fn successor(parser: &mut OpParser, group: u8) -> Result {
    let (label, first) = (parser.lexer.name(b'^')?, parser.builder.operands_in(group).len());
    if parser.lexer.eat(b'(') {
        if parser.lexer.peek() == b'%' {
            parser.operands(group)?;
            parser.lexer.expect(b':')?;
            parser.operand_types(group, first)?;
        }
        parser.lexer.expect(b')')?;
    }
    let operands = (parser.builder.operands_in(group).len() - first) as u32;
    parser.scratch.locals.add_successor(parser.builder, label, Some(operands))
}

/// A case may have any 64 bits, written with a sign or without.
fn case_value(parser: &mut OpParser) -> Result<i64> {
    let negative = parser.lexer.eat(b'-');
    parser.lexer.digits(true).map(|bits| if negative { bits.wrapping_neg() } else { bits } as i64)
}

fn switch_op_cases(parser: &mut OpParser, group: u8, values: AttrSlot) -> Result {
    parser.scratch.attributes.ints.clear();
    while parser.lexer.eat(b',') && parser.lexer.peek() != b']' {
        case_value(parser).and_then(|case| parser.scratch.attributes.ints.push(case))?;
        parser.lexer.expect(b':')?;
        successor(parser, group)?;
    }
    parser.set_integers(values)
}

fn switch_case_values(parser: &mut OpParser, values: AttrSlot) -> Result {
    let start = parser.lexer.offset();
    parser.scratch.switches.push(OpenSwitch { first_case: parser.lexer.position(), end: None })?;
    parser.scratch.attributes.ints.clear();
    while parser.lexer.eat_word("case") {
        case_value(parser).and_then(|case| parser.scratch.attributes.ints.push(case))?;
        parser.lexer.skip_bracket(b'{')?;
    }
    parser.lexer.spend(parser.lexer.offset() - start, parser.builder.span())?;
    parser.set_integers(values)
}

fn next_case_region(parser: &mut OpParser) -> Result<bool> {
    let switch = parser.scratch.switches.pop().or_internal(parser.lexer.reporter)?;
    let end = switch.end.unwrap_or(parser.lexer.position());
    if switch.end.is_none() {
        parser.lexer.restore(switch.first_case);
    }
    if !parser.lexer.eat_word("case") {
        parser.lexer.restore(end);
        return Ok(false);
    }
    case_value(parser)?;
    parser.scratch.switches.push(OpenSwitch { end: Some(end), ..switch }).map(|()| true)
}

fn induction_variables(parser: &mut OpParser) -> Result {
    let mut items = parser.lexer.list(b'(')?;
    while parser.lexer.next_item(&mut items)? {
        parser.argument_name()?;
        parser.lexer.skip_location()?;
    }
    Ok(())
}

fn steps(parser: &mut OpParser, slot: AttrSlot) -> Result {
    parser.scratch.attributes.ints.clear();
    if parser.lexer.eat_word("step") {
        let mut items = parser.lexer.list(b'(')?;
        while parser.lexer.next_item(&mut items)? {
            parser.attributes().push_integer()?;
        }
    } else {
        parser.scratch.attributes.ints.resize(parser.scratch.argument_names.len(), 1)?;
    }
    parser.set_integers(slot)
}

fn reductions(parser: &mut OpParser, slot: AttrSlot) -> Result {
    let kinds = if parser.lexer.eat_word("reduce") {
        parser.attributes().enumerants(b'(', &AtomicRmwKind::DEF)?
    } else {
        parser.builder.ir.ints.intern(&[])?
    };
    parser.builder.set_attribute(slot, AttrData::Ints(kinds))
}

fn next_operand_region(parser: &mut OpParser) -> Result<bool> {
    match parser.builder.region_count() as usize {
        done if done == parser.builder.operands().len() => Ok(false),
        0 => Ok(true),
        _ => parser.lexer.expect(b',').map(|()| true),
    }
}

/// Takes `(%argument = %operand, …)`. Each operand's group is `stride` after that of the one before.
fn assignments(parser: &mut OpParser, mut group: u8, stride: u8) -> Result {
    let mut items = parser.lexer.list(b'(')?;
    while parser.lexer.next_item(&mut items)? {
        parser.argument_name()?;
        parser.lexer.expect(b'=')?;
        parser.operand(group)?;
        group = group.saturating_add(stride);
    }
    Ok(())
}

fn async_dependencies(parser: &mut OpParser, token: u8, dependencies: u8) -> Result {
    if parser.lexer.eat_word("async") {
        let ty = parser.builder.ir.async_token()?;
        parser.builder.add_result_to(token, ty)?;
    }
    if parser.lexer.peek() == b'[' { parser.operand_list(b'[', dependencies).map(drop) } else { Ok(()) }
}

fn launch_sizes(parser: &mut OpParser, grid: u8) -> Result {
    let clusters =
        if parser.lexer.is_at(b"clusters") { Some(launch_level(parser, "clusters", grid + 6)?) } else { None };
    let [block_ids, grid_sizes] = launch_level(parser, "blocks", grid)?;
    let [thread_ids, block_sizes] = launch_level(parser, "threads", grid + 3)?;
    for names in [block_ids, thread_ids, grid_sizes, block_sizes].iter().chain(clusters.iter().flatten()) {
        parser.scratch.argument_names.extend(names)?;
        parser.scratch.argument_types.extend(&[Type::INDEX; 3])?;
    }
    Ok(())
}

/// Takes `keyword(%x, %y, %z) in (%a = %size, …)`, and gives the names of the ids and of the sizes.
fn launch_level(parser: &mut OpParser, keyword: &str, first_group: u8) -> Result<[[Binding; 3]; 2]> {
    let start = parser.lexer.offset();
    parser.lexer.expect_word(keyword)?;
    for before in [b'(', b',', b','] {
        parser.lexer.expect(before)?;
        parser.argument_name()?;
    }
    parser.lexer.expect_words(&[")", "in"])?;
    assignments(parser, first_group, 1)?;
    let &[x, y, z, a, b, c] = &*parser.scratch.argument_names else {
        return fail!(parser.lexer.report_since(start), Syntax, "expected three sizes");
    };
    parser.scratch.argument_names.clear();
    Ok([[x, y, z], [a, b, c]])
}

fn launch_attributions(parser: &mut OpParser, workgroup_count: AttrSlot) -> Result {
    if parser.lexer.eat_word("workgroup") {
        let count = parser.argument_list()?;
        parser.builder.set_attribute(workgroup_count, AttrData::Number(count.into()))?;
    }
    if parser.lexer.eat_word("private") { parser.argument_list().map(drop) } else { Ok(()) }
}

fn launch_func_operands(parser: &mut OpParser, group: u8) -> Result {
    if !parser.lexer.eat_word("args") {
        return Ok(());
    }
    let mut items = parser.lexer.list(b'(')?;
    while parser.lexer.next_item(&mut items)? {
        let first = parser.builder.operands_in(group).len();
        parser.operand(group)?;
        parser.lexer.expect(b':')?;
        parser.operand_types(group, first)?;
    }
    Ok(())
}

fn printf_arguments(parser: &mut OpParser, group: u8) -> Result {
    // Older files have no comma before the first argument, so only its line tells it from the next operation's result.
    let gap = parser.lexer.text(Span { start: parser.lexer.previous_end(), end: parser.lexer.offset() });
    let is_on_this_line = !gap.contains(&b'\n') && !gap.contains(&b'\r');
    if parser.lexer.eat(b',') || is_on_this_line && parser.lexer.peek() == b'%' {
        parser.operand(group)?;
        while parser.lexer.eat(b',') {
            parser.operand(group)?;
        }
        parser.lexer.expect(b':')?;
        parser.operand_types(group, 0)?;
    }
    Ok(())
}
