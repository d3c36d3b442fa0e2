//! The pieces that every form of an operation is made of. Each goes to the operation that the builder is drafting.

use super::aliases::Aliases;
use super::attribute::{self, AttributeParser, Parsed, Place};
use super::lexer::{Lexer, Position, ValueUse};
use super::locals::{Binding, Locals};
use super::location::Locations;
use super::older;
use super::types::TypeParser;
use crate::base::{Error, Failed, OrInternal, Pool, Result, fail, pools};
use crate::ir::ops::attributes::AttrKind;
use crate::ir::ops::record::Constraint;
use crate::ir::ops::{Arity, AttrSlot, Slot};
use crate::ir::{AttrData, Builder, Type};

/// An `scf.index_switch` whose cases are read after its default region, which is written last.
#[derive(Clone, Copy)]
pub(super) struct OpenSwitch {
    pub first_case: Position,
    /// After the default region, once that has been read.
    pub end: Option<Position>,
}

pools! {
    pub(super) struct Scratch {
        pub attributes: attribute::Scratch,
        pub locals: Locals,
        pub locations: Locations,
        /// The arguments of the block that starts next. A header may give names and leave the types to the record.
        pub argument_names: Pool<Binding>,
        pub argument_types: Pool<Type>,
        pub subscripts: Pool<ValueUse>,
        pub switches: Pool<OpenSwitch>,
    }
}

pub(super) struct OpParser<'a, 's> {
    pub lexer: &'a mut Lexer<'s>,
    pub aliases: &'a Aliases,
    pub builder: &'a mut Builder<'s>,
    pub scratch: &'a mut Scratch,
    /// An attribute of the draft, and the value that it has instead if the first operand is of floats.
    on_floats: Option<(AttrSlot, u64)>,
    /// Where the short form of the draft's body is.
    #[cfg_attr(not(feature = "plan"), expect(dead_code, reason = "only `linalg` has it"))]
    pub payload: Option<Position>,
}

impl<'a, 's> OpParser<'a, 's> {
    pub fn new(
        lexer: &'a mut Lexer<'s>,
        aliases: &'a Aliases,
        builder: &'a mut Builder<'s>,
        scratch: &'a mut Scratch,
    ) -> Self {
        Self { lexer, aliases, builder, scratch, on_floats: None, payload: None }
    }

    pub fn attributes(&mut self) -> AttributeParser<'_, 's> {
        AttributeParser {
            lexer: self.lexer,
            aliases: self.aliases,
            ir: self.builder.ir,
            scratch: &mut self.scratch.attributes,
        }
    }

    pub fn types(&mut self) -> TypeParser<'_, 's> {
        let scratch = &mut self.scratch.attributes.types;
        TypeParser { lexer: self.lexer, aliases: self.aliases, ir: self.builder.ir, scratch }
    }

    pub fn ty(&mut self) -> Result<Type> {
        self.types().ty()
    }

    /// Takes one operand of a group.
    pub fn operand(&mut self, group: u8) -> Result {
        let used = self.lexer.value_use()?;
        self.add_operand(group, used)
    }

    pub fn add_operand(&mut self, group: u8, used: ValueUse) -> Result {
        let value = self.scratch.locals.value(self.lexer, self.builder, used)?;
        self.builder.add_operand_to(group, value)
    }

    /// Takes any number of operands between commas. A comma that is not followed by one is left.
    pub fn operands(&mut self, group: u8) -> Result {
        while self.lexer.peek() == b'%' {
            self.operand(group)?;
            let after = self.lexer.position();
            if !self.lexer.eat(b',') || self.lexer.peek() != b'%' {
                self.lexer.restore(after);
                break;
            }
        }
        Ok(())
    }

    /// Takes operands in these brackets, and counts them.
    pub fn operand_list(&mut self, open: u8, group: u8) -> Result<u32> {
        let (mut items, mut count) = (self.lexer.list(open)?, 0);
        while self.lexer.next_item(&mut items)? {
            self.operand(group)?;
            count += 1;
        }
        Ok(count)
    }

    /// Checks one operand of a group against a type that was written from `start` on.
    #[inline(always)]
    pub fn check_type(&mut self, group: u8, n: usize, ty: Type, start: u32) -> Result {
        match self.builder.operands_in(group).get(n) {
            Some(&value) => self.scratch.locals.check_type(self.lexer, self.builder.ir, value, ty, start),
            None => Err(self.type_without_operand(start)),
        }
    }

    #[cold]
    fn type_without_operand(&self, start: u32) -> Failed {
        self.lexer.report_since(start).fail(Error::Invalid, "there is no operand for this type", &[])
    }

    /// Takes the types of a group's operands from the one at `first` on, between commas.
    pub fn operand_types(&mut self, group: u8, first: usize) -> Result {
        for n in first..self.builder.operands_in(group).len() {
            if n > first {
                self.lexer.expect(b',')?;
            }
            let (start, ty) = (self.lexer.offset(), self.ty()?);
            self.check_type(group, n, ty, start)?;
        }
        Ok(())
    }

    pub fn result_type(&mut self, group: u8) -> Result {
        let ty = self.ty()?;
        self.builder.add_result_to(group, ty)
    }

    /// Takes the types of a named operand or result.
    pub fn types_of(&mut self, slot: Slot) -> Result {
        let def = self.builder.record().value(slot).or_internal(self.lexer.reporter)?;
        match (slot, def.arity) {
            (Slot::Operand(group), Arity::Variadic(_)) => self.operand_types(group, 0),
            (Slot::Result(group), Arity::Variadic(_)) => self.result_types(group),
            (_, Arity::One | Arity::Optional) => {
                let (start, ty) = (self.lexer.offset(), self.ty()?);
                self.apply_type(slot, ty, start)
            }
        }
    }

    /// Gives a type that was written from `start` on to one value, and to the operands that must have the same type.
    pub fn apply_type(&mut self, slot: Slot, ty: Type, start: u32) -> Result {
        for (group, def) in self.builder.record().operands.iter().enumerate() {
            let group = group as u8;
            if slot == Slot::Operand(group)
                || matches!(def.arity, Arity::One) && def.constraint == Constraint::SameAs(slot)
            {
                self.check_type(group, 0, ty, start)?;
            }
        }
        if let Slot::Result(group) = slot { self.builder.add_result_to(group, ty) } else { Ok(()) }
    }

    /// Takes the types of results: at least one between commas, or any number in parentheses.
    pub fn result_types(&mut self, group: u8) -> Result {
        if self.lexer.peek() == b'(' {
            let mut items = self.lexer.list(b'(')?;
            while self.lexer.next_item(&mut items)? {
                self.result_type(group)?;
            }
        } else {
            self.result_type(group)?;
            while self.lexer.eat(b',') {
                self.result_type(group)?;
            }
        }
        Ok(())
    }

    /// Takes `(operand types) -> result types`.
    pub fn functional_type(&mut self) -> Result {
        let (start, mut items, mut count) = (self.lexer.offset(), self.lexer.list(b'(')?, 0);
        while self.lexer.next_item(&mut items)? {
            let (start, ty) = (self.lexer.offset(), self.ty()?);
            let Some(&value) = self.builder.operands().get(count) else {
                return Err(self.type_without_operand(start));
            };
            self.scratch.locals.check_type(self.lexer, self.builder.ir, value, ty, start)?;
            count += 1;
        }
        let operands = self.builder.operands().len();
        if count < operands {
            return fail!(
                self.lexer.report_since(start),
                Invalid,
                "expected a type for each of the {} operands",
                operands
            );
        }
        self.lexer.expect_word("->")?;
        self.result_types(0)
    }

    /// Takes the value of one of the operation's attributes.
    pub fn attribute(&mut self, slot: AttrSlot, place: Place) -> Result {
        let kind = self.builder.record().attribute(slot).map_or(AttrKind::DenseI32Array, |def| def.kind());
        match self.attributes().value(kind, place)? {
            Parsed::Nothing => Ok(()),
            Parsed::Plain(data) => self.builder.set_attribute(slot, data),
            Parsed::Typed(data, ty) => self.builder.set_value(slot, data, ty),
            Parsed::ByType { on_integers, on_floats } => {
                self.on_floats = Some((slot, on_floats));
                self.builder.set_attribute(slot, AttrData::Number(on_integers))
            }
        }
    }

    /// Chooses what an enumerant stands for, if that depends on the type of the first operand.
    pub fn settle_enumerant(&mut self) -> Result {
        let Some((slot, number)) = self.on_floats.take() else { return Ok(()) };
        let ir = &*self.builder.ir;
        let is_float = self.builder.operands().first().is_some_and(|&first| ir.element(ir.type_of(first)).is_float());
        if is_float { self.builder.set_attribute(slot, AttrData::Number(number)) } else { Ok(()) }
    }

    /// Takes a dictionary of attributes, if one comes next. Those that the record lacks are stepped over.
    pub fn dictionary(&mut self) -> Result {
        if self.lexer.peek() == b'{' { self.dictionary_entries() } else { Ok(()) }
    }

    #[cold]
    fn dictionary_entries(&mut self) -> Result {
        let mut entries = self.lexer.list(b'{')?;
        while let Some(name) = self.lexer.next_key(&mut entries)? {
            match self.slot_of(name) {
                Some(slot) => self.attribute(slot, Place::Dictionary)?,
                None => self.lexer.skip_value(&entries)?,
            }
        }
        Ok(())
    }

    /// Takes a dictionary or an alias of one, if either comes next.
    pub fn dictionary_or_alias(&mut self) -> Result {
        let after = self.aliases.enter(self.lexer)?;
        self.dictionary().map(|()| self.aliases.leave(self.lexer, after))
    }

    /// The operation's attribute with this current or older name.
    pub fn slot_of(&self, name: &str) -> Option<AttrSlot> {
        older::find_attribute(self.builder.record(), name.as_bytes())
    }

    /// Sets an attribute to the integers that were gathered in the attribute parser's list.
    pub fn set_integers(&mut self, slot: AttrSlot) -> Result {
        let list = self.builder.ir.ints.intern(&self.scratch.attributes.ints)?;
        self.builder.set_attribute(slot, AttrData::Ints(list))
    }

    /// Takes the name of the next block's next argument.
    pub fn argument_name(&mut self) -> Result {
        let name = self.lexer.name(b'%')?;
        self.scratch.argument_names.push(Binding { name, count: 1 })
    }

    pub fn argument_type(&mut self) -> Result {
        let ty = self.ty()?;
        self.scratch.argument_types.push(ty)
    }

    /// Takes `%name: type`.
    pub fn argument(&mut self) -> Result {
        self.argument_name()?;
        self.lexer.expect(b':')?;
        self.argument_type()
    }

    /// Takes `(%name: type, …)`, and counts them.
    pub fn argument_list(&mut self) -> Result<u32> {
        let (mut items, first) = (self.lexer.list(b'(')?, self.scratch.argument_types.count());
        while self.lexer.next_item(&mut items)? {
            self.argument()?;
            self.lexer.skip_location()?;
        }
        Ok(self.scratch.argument_types.count() - first)
    }
}
