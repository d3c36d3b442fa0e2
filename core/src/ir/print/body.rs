//! A function's blocks and operations.
//!
//! An operation follows its record's format. One whose format has a directive that only the reader knows is written
//! in the generic form, which MLIR reads as well.

use super::attribute::{self, AttributePrinter};
use crate::base::{Buffer, OrInternal, Pool, Reporter, Result, Show, Sink, pools, write};
use crate::ir::ops::attributes::{AttrKind, AttributeDef, Presence};
use crate::ir::ops::format::{Directive, Element};
use crate::ir::ops::record::Ending;
use crate::ir::ops::{AttrSlot, Slot};
use crate::ir::{AttrData, BlockId, DYNAMIC, Function, Group, Ir, Op, OpId, Type, Value, Values};

/// How an operation goes on after one of its regions.
#[derive(Clone, Copy)]
enum Resume {
    /// With this element of its format.
    Custom(u8),
    /// With the region of this number, if it has so many.
    Generic(u32),
}

/// What is left to write, in reverse order.
#[derive(Clone, Copy)]
enum Task {
    /// A block and the rest of its region, with a label unless a header has named its arguments.
    Block {
        block: BlockId,
        has_label: bool,
        has_terminator: bool,
    },
    /// The operations of a block from the first up to the second, which is not written.
    Ops(OpId, OpId),
    CloseRegion,
    Resume(OpId, Resume),
}

pools! {
    pub(super) struct Scratch {
        attributes: attribute::Scratch,
        tasks: Pool<Task>,
    }
}

pub(super) struct BodyPrinter<'p> {
    pub ir: &'p Ir,
    pub source: &'p [u8],
    pub function: &'p Function,
    pub out: &'p mut Buffer,
    pub scratch: &'p mut Scratch,
    pub reporter: &'p Reporter,
    /// How far lines are indented.
    pub depth: u32,
}

pub(super) fn new_line(out: &mut Buffer, depth: u32) {
    out.put(if out.bytes.is_empty() { b"" } else { b"\n" });
    (0..depth).for_each(|_| out.put(b"  "));
}

/// A value's name is its distance from its function's first value.
pub(super) fn value_name(ir: &Ir, function: &Function, value: Value) -> impl Show + use<> {
    struct Name(u32);
    impl Show for Name {
        fn show(&self, out: &mut dyn Sink) {
            write(out, "%{}", &[&self.0]);
        }
    }
    Name(value.0.wrapping_sub(ir.blocks.at(function.body).arguments.first.0))
}

impl<'p> BodyPrinter<'p> {
    /// Writes the function's body with its braces.
    pub fn body(&mut self) -> Result {
        self.scratch.clear();
        self.open_region(Some(self.function.body), true, true)?;
        while let Some(task) = self.scratch.tasks.pop() {
            match task {
                Task::Block { block, has_label, has_terminator } => self.block(block, has_label, has_terminator)?,
                Task::Ops(id, end) if id == end => {}
                Task::Ops(id, end) => {
                    self.scratch.tasks.push(Task::Ops(self.ir.op(id).end, end))?;
                    self.operation(id)?;
                }
                Task::CloseRegion => {
                    self.depth -= 1;
                    new_line(self.out, self.depth);
                    self.out.put(b"}");
                }
                Task::Resume(id, Resume::Custom(element)) => self.custom_form(id, element)?,
                Task::Resume(id, Resume::Generic(region)) => self.generic_regions(id, region)?,
            }
        }
        Ok(())
    }

    fn open_region_of(&mut self, op: &Op, number: u32, has_named_arguments: bool) -> Result {
        let ending = op.kind.record().region(number).or_internal(self.reporter)?.ending;
        self.open_region(self.ir.region(op, number), has_named_arguments, ending != Ending::Unwritten)
    }

    fn open_region(&mut self, entry: Option<BlockId>, has_named_arguments: bool, has_terminator: bool) -> Result {
        self.token(if entry.is_some() { b"{" } else { b"{}" });
        let Some(block) = entry else { return Ok(()) };
        self.depth += 1;
        let has_label = !has_named_arguments && self.ir.blocks.at(block).arguments.count > 0;
        self.scratch.tasks.extend(&[Task::CloseRegion, Task::Block { block, has_label, has_terminator }]).map(drop)
    }

    fn block(&mut self, id: BlockId, has_label: bool, has_terminator: bool) -> Result {
        let block = self.ir.blocks.at(id);
        if has_label {
            new_line(self.out, self.depth - 1);
            self.label(id);
            for (n, argument) in block.arguments.iter().enumerate() {
                let (name, ty) = (self.name(argument), self.ir.spell(self.ir.type_of(argument)));
                write(self.out, if n == 0 { "({}: {}" } else { ", {}: {}" }, &[&name, &ty]);
            }
            self.out.put(if block.arguments.count > 0 { b"):" } else { b":" });
        }
        if block.next != BlockId::NONE && self.ir.blocks.at(block.next).region == block.region {
            self.scratch.tasks.push(Task::Block { block: block.next, has_label: true, has_terminator })?;
        }
        let end = if has_terminator { self.ir.op(block.terminator).end } else { block.terminator };
        self.scratch.tasks.push(Task::Ops(block.first_op, end))
    }

    fn operation(&mut self, id: OpId) -> Result {
        let op = self.ir.op(id);
        new_line(self.out, self.depth);
        if op.result_count > 0 {
            self.values(op.results().into());
            self.token(b"=");
        }
        if self.has_custom_form(op) {
            self.token(op.kind.name().as_bytes());
            return self.custom_form(id, 0);
        }
        self.space();
        write(self.out, "\"{}\"(", &[&op.kind.name()]);
        self.values(self.ir.operands(op).into());
        self.out.put(b")");
        for (n, block) in self.ir.successors(op).enumerate() {
            self.out.put(if n == 0 { b"[" } else { b"," });
            self.label(block);
        }
        self.out.put(if op.kind.is_branch() { b"]" } else { b"" });
        self.generic_regions(id, 0)
    }

    /// Opens the region with this number, or else writes the end of the generic form.
    fn generic_regions(&mut self, id: OpId, number: u32) -> Result {
        let op = self.ir.op(id);
        let regions = op.kind.record().extras.regions.iter().map(|def| self.ir.region_count(op, def));
        if (number as usize) < regions.sum() {
            self.token(if number == 0 { b"(" } else { b"," });
            self.scratch.tasks.push(Task::Resume(id, Resume::Generic(number + 1)))?;
            return self.open_region_of(op, number, false);
        }
        self.out.put(if number > 0 { b")" } else { b"" });
        self.dictionary(op, "{", false)?;
        self.token(b":");
        self.functional_type(op);
        Ok(())
    }

    fn has_custom_form(&self, op: &Op) -> bool {
        let mut optional_until = 0;
        op.kind.record().format.elements.iter().enumerate().all(|(at, &element)| match element {
            Element::Optional { len, .. } => {
                optional_until = optional_until.max(at + 1 + usize::from(len));
                true
            }
            Element::Attribute(slot) => at < optional_until || self.ir.stored(op, slot).is_some(),
            Element::Custom(directive, _) => is_printable(directive),
            _ => true,
        })
    }

    /// Follows the format from one element on, up to its end or its next region.
    fn custom_form(&mut self, id: OpId, mut next: u8) -> Result {
        let (op, format) = (self.ir.op(id), self.ir.op(id).kind.record().format);
        while let Some(&element) = format.elements.get(usize::from(next)) {
            next += 1;
            match element {
                Element::Punctuation(b'[') if self.follows_a_value() => self.out.put(b"["),
                Element::Punctuation(byte) => self.token(&[byte]),
                Element::Keyword(keyword) => self.token(format.keyword(keyword).or_internal(self.reporter)?),
                Element::Operand(group) => self.values(self.ir.operand_group(op, group).into()),
                Element::Attribute(slot) => self.bare_attribute(op, slot)?,
                Element::Region(number) => {
                    let has_named_arguments = number == 0 && format.elements.iter().any(names_arguments);
                    self.scratch.tasks.push(Task::Resume(id, Resume::Custom(next)))?;
                    return self.open_region_of(op, number.into(), has_named_arguments);
                }
                Element::Type(slot) => self.types(self.ir.group(op, slot)),
                Element::FunctionalType => self.functional_type(op),
                Element::AttrDict => self.dictionary(op, "{", true)?,
                Element::AttrDictWithKeyword => self.dictionary(op, "attributes {", true)?,
                Element::Optional { len, anchor } => {
                    let anchor = format.elements.get(usize::from(next + anchor)).or_internal(self.reporter)?;
                    next += if self.is_present(op, *anchor) { 0 } else { len };
                }
                Element::Custom(directive, arguments) => self.directive(op, directive, arguments)?,
            }
        }
        Ok(())
    }

    /// Whether the operation has what the anchor of an optional group stands for.
    fn is_present(&self, op: &Op, anchor: Element) -> bool {
        let has = |slot| self.ir.group(op, slot).len() > 0;
        match anchor {
            Element::Operand(group) | Element::Custom(Directive::Initializers, [group, _]) => has(Slot::Operand(group)),
            Element::Custom(Directive::ResultTypes, [group, _]) => has(Slot::Result(group)),
            Element::Type(slot) => has(slot),
            Element::Attribute(slot) => self.ir.stored(op, slot).is_some(),
            Element::Region(number) => self.ir.region(op, number.into()).is_some(),
            _ => false,
        }
    }

    fn directive(&mut self, op: &'p Op, directive: Directive, [first, second]: [u8; 2]) -> Result {
        let ir = self.ir;
        let operands = |group| ir.operand_group(op, group);
        let arguments = || ir.blocks.at(op.blocks).arguments;
        match directive {
            Directive::DynamicIndexList => {
                self.index_list(b"[]", ir.stored_ints(op, AttrSlot(second)), operands(first))?
            }
            Directive::DynamicBasis => self.index_list(b"()", ir.stored_ints(op, AttrSlot(second)), operands(first))?,
            Directive::DimAndSymbolList => {
                let map = ir.stored(op, AttrSlot(second)).and_then(AttrData::map).or_internal(self.reporter)?;
                let (dimensions, symbols) =
                    operands(first).split_at_checked(map.dimensions as usize).or_internal(self.reporter)?;
                self.out.put(b"(");
                self.values(dimensions.into());
                self.out.put(if symbols.is_empty() { b")" } else { b")[" });
                self.values(symbols.into());
                self.out.put(if symbols.is_empty() { b"" } else { b"]" });
            }
            Directive::SelectType => {
                if ir.types_of(operands(first)).any(|condition| condition != Type::I1) {
                    self.types(operands(first).into());
                    self.token(b",");
                }
                self.types(op.result_group(second).into());
            }
            Directive::SuccessorAndUseList => {
                self.label(ir.successors(op).nth(first.into()).or_internal(self.reporter)?);
                if !operands(second).is_empty() {
                    self.out.put(b"(");
                    self.values(operands(second).into());
                    self.token(b":");
                    self.types(operands(second).into());
                    self.token(b")");
                }
            }
            Directive::InductionVariable => self.values(Values { count: 1, ..arguments() }.into()),
            Directive::TypeOrIndex if ir.types_of(operands(first)).all(|ty| ty == Type::INDEX) => {}
            Directive::TypeOrIndex => {
                self.token(b":");
                self.types(operands(first).into());
            }
            Directive::Initializers => {
                let skipped = arguments().count.saturating_sub(operands(first).len() as u32);
                for (n, &initial) in operands(first).iter().enumerate() {
                    self.token(if n == 0 { b"(" } else { b", " });
                    let (argument, initial) = (self.name(arguments().nth(skipped + n as u32)), self.name(initial));
                    write(self.out, "{} = {}", &[&argument, &initial]);
                }
                self.out.put(if operands(first).is_empty() { b"" } else { b")" });
            }
            Directive::ResultTypes => self.type_list(op.result_group(first).into()),
            _ => return Err(self.reporter.internal("a directive cannot be printed")),
        }
        Ok(())
    }

    fn index_list(&mut self, &[open, close]: &[u8; 2], entries: &[i64], dynamic: &[Value]) -> Result {
        let mut dynamic = dynamic.iter();
        if self.follows_a_value() {
            self.out.put(&[open])
        } else {
            self.token(&[open])
        }
        for (n, &entry) in entries.iter().enumerate() {
            self.out.put(if n == 0 { b"" } else { b", " });
            if entry == DYNAMIC {
                self.name(*dynamic.next().or_internal(self.reporter)?).show(self.out);
            } else {
                entry.show(self.out);
            }
        }
        self.out.put(&[close]);
        Ok(())
    }

    fn attribute_printer(&mut self) -> AttributePrinter<'_> {
        AttributePrinter {
            ir: self.ir,
            source: self.source,
            out: self.out,
            scratch: &mut self.scratch.attributes,
            reporter: self.reporter,
        }
    }

    /// The type that goes with an attribute: that of a constant's result, or of a switch's flag.
    fn attribute_type(&self, op: &Op) -> Option<Type> {
        self.ir.types_of(op.results()).chain(self.ir.types_of(self.ir.operands(op))).next()
    }

    fn bare_attribute(&mut self, op: &Op, slot: AttrSlot) -> Result {
        let (def, data) = op.kind.record().attribute(slot).zip(self.ir.stored(op, slot)).or_internal(self.reporter)?;
        match def.kind() {
            AttrKind::Unit | AttrKind::UnitProperty => return Ok(()),
            AttrKind::Flags(_) => {}
            _ => self.space(),
        }
        let ty = self.attribute_type(op);
        self.attribute_printer().bare_value(def.kind(), data, ty)
    }

    /// Writes the attributes that the form does not show elsewhere, if there are any.
    fn dictionary(&mut self, op: &Op, opening: &str, is_custom: bool) -> Result {
        const SEGMENTS: AttributeDef =
            AttributeDef { name: "operandSegmentSizes", rules: &(AttrKind::DenseI32Array, Presence::Optional) };
        let (record, ty, mut is_open) = (op.kind.record(), self.attribute_type(op), false);
        let segments = (!is_custom).then_some((AttrSlot::SEGMENTS, &SEGMENTS));
        for (slot, def) in (0..u8::MAX).map(AttrSlot).zip(record.attributes).chain(segments) {
            let data = match (self.ir.stored(op, slot), def.presence(), def.kind()) {
                _ if is_custom && record.format.elements.iter().any(|&element| shows(element, slot)) => continue,
                // There is no vector without elements.
                (Some(AttrData::Ints(list)), _, AttrKind::IntElements) if list.len == 0 => continue,
                (Some(data), ..) => data,
                (None, _, AttrKind::Flags(_)) => continue,
                // MLIR requires some of what may be left out here.
                (None, Presence::Default(default), _) => AttrData::Number(default.into()),
                (None, ..) => continue,
            };
            self.token(if core::mem::replace(&mut is_open, true) { ", " } else { opening }.as_bytes());
            def.name.show(self.out);
            if data != AttrData::Unit {
                self.out.put(b" = ");
                self.attribute_printer().value(def.kind(), data, ty)?;
            }
        }
        self.out.put(if is_open { b"}" } else { b"" });
        Ok(())
    }

    fn functional_type(&mut self, op: &Op) {
        self.type_list(self.ir.operands(op).into());
        self.token(b"->");
        if op.result_count == 1 { self.types(op.results().into()) } else { self.type_list(op.results().into()) }
    }

    fn type_list(&mut self, values: Group) {
        self.token(b"(");
        self.types(values);
        self.token(b")");
    }

    fn types(&mut self, values: Group) {
        for (n, ty) in self.ir.types_of(values).enumerate() {
            self.out.put(if n == 0 { b"" } else { b"," });
            self.space();
            self.ir.spell(ty).show(self.out);
        }
    }

    fn values(&mut self, values: Group) {
        for (n, value) in values.enumerate() {
            self.out.put(if n == 0 { b"" } else { b"," });
            self.space();
            self.name(value).show(self.out);
        }
    }

    fn name(&self, value: Value) -> impl Show + use<> {
        value_name(self.ir, self.function, value)
    }

    fn label(&mut self, block: BlockId) {
        self.space();
        write(self.out, "^bb{}", &[&block.0.wrapping_sub(self.function.body.0)]);
    }

    fn follows_a_value(&self) -> bool {
        self.out.bytes.last().is_some_and(u8::is_ascii_digit)
    }

    fn space(&mut self) {
        if !matches!(self.out.bytes.last(), Some(b' ' | b'\n' | b'(' | b'[' | b'<')) {
            self.out.put(b" ");
        }
    }

    fn token(&mut self, text: &[u8]) {
        if !matches!(text, [b',' | b')' | b']' | b'>', ..]) {
            self.space();
        }
        self.out.put(text);
    }
}

fn is_printable(directive: Directive) -> bool {
    use Directive::*;
    matches!(directive, DynamicIndexList | DynamicBasis | DimAndSymbolList | SelectType | SuccessorAndUseList)
        || matches!(directive, InductionVariable | TypeOrIndex | Initializers | ResultTypes | Ignored)
}

/// Whether an element writes an attribute.
fn shows(element: Element, slot: AttrSlot) -> bool {
    match element {
        Element::Attribute(own) => own == slot,
        Element::Custom(Directive::DynamicIndexList | Directive::DynamicBasis, [_, own]) => own == slot.0,
        _ => false,
    }
}

/// Whether an element names arguments of the first region.
fn names_arguments(element: &Element) -> bool {
    matches!(element, Element::Custom(Directive::InductionVariable | Directive::Initializers, _))
}
