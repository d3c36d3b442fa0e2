//! The values of attributes. An operation's record says which kind to expect.

use super::aliases::Aliases;
use super::constant::ConstantParser;
use super::lexer::Lexer;
use super::types::{self, TypeParser};
use crate::base::{List, Pool, Result, Span, fail, pools};
use crate::ir::ops::attributes::{AttrKind, EnumDef};
use crate::ir::{AffineMap, Attr, AttrData, DYNAMIC, Ir, Name, Symbol, Type};

pools! {
    pub(super) struct Scratch {
        pub types: types::Scratch,
        pub ints: Pool<i64>,
        bytes: Pool<u8>,
        maps: Pool<Attr>,
    }
}

/// Where an attribute's value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// After `name =`, where an integer may have its type after it.
    Dictionary,
    /// In an operation's custom form, where a flag has no text of its own.
    CustomForm,
}

/// What was read for an attribute.
pub(super) enum Parsed {
    /// The attribute means nothing here, or is a flag that is not set.
    Nothing,
    Plain(AttrData),
    /// A constant and its type.
    Typed(AttrData, Type),
    /// An enumerant that stands for another one on floats.
    ByType {
        on_integers: u64,
        on_floats: u64,
    },
}

pub(super) struct AttributeParser<'a, 's> {
    pub lexer: &'a mut Lexer<'s>,
    pub aliases: &'a Aliases,
    pub ir: &'a mut Ir,
    pub scratch: &'a mut Scratch,
}

impl<'s> AttributeParser<'_, 's> {
    pub fn types(&mut self) -> TypeParser<'_, 's> {
        TypeParser { lexer: self.lexer, aliases: self.aliases, ir: self.ir, scratch: &mut self.scratch.types }
    }

    pub fn constants(&mut self) -> ConstantParser<'_, 's> {
        let Scratch { types, bytes, .. } = self.scratch;
        ConstantParser {
            types: TypeParser { lexer: self.lexer, aliases: self.aliases, ir: self.ir, scratch: types },
            bytes,
        }
    }

    /// Reads an attribute with `read`, from its definition if it is an alias.
    pub fn through_alias<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let after = self.aliases.enter(self.lexer)?;
        read(self).inspect(|_| self.aliases.leave(self.lexer, after))
    }

    pub fn value(&mut self, kind: AttrKind, place: Place) -> Result<Parsed> {
        match kind {
            AttrKind::Unit | AttrKind::UnitProperty if place == Place::CustomForm => Ok(Parsed::Plain(AttrData::Unit)),
            // An alias is not entered for what is dropped, so its size costs nothing.
            AttrKind::Dropped => self.lexer.skip_attribute().map(|()| Parsed::Nothing),
            _ => self.through_alias(|this| this.written_value(kind, place)),
        }
    }

    fn written_value(&mut self, kind: AttrKind, place: Place) -> Result<Parsed> {
        let typed = |(data, ty)| Parsed::Typed(data, ty);
        Ok(Parsed::Plain(match kind {
            AttrKind::Unit | AttrKind::UnitProperty if self.flag() => AttrData::Unit,
            AttrKind::Unit | AttrKind::UnitProperty | AttrKind::Dropped => return Ok(Parsed::Nothing),
            AttrKind::Bool => AttrData::Number(self.flag().into()),
            AttrKind::Integer(_) if place == Place::CustomForm => AttrData::Number(self.lexer.integer()? as u64),
            AttrKind::Integer(_) => AttrData::Number(self.annotated_integer()? as u64),
            AttrKind::Enum(def) => match self.lexer.enumerant(def)? {
                case if case.number == case.on_floats => AttrData::Number(case.number),
                case => return Ok(Parsed::ByType { on_integers: case.number, on_floats: case.on_floats }),
            },
            AttrKind::Flags(def) => AttrData::Number(self.lexer.flags(def)?),
            AttrKind::DenseI64Array
            | AttrKind::DenseI32Array
            | AttrKind::I64Array
            | AttrKind::BoolArray
            | AttrKind::I32Elements
            | AttrKind::I64Elements
            | AttrKind::IntElements => AttrData::Ints(self.integers()?),
            AttrKind::EnumArray(def) => AttrData::Ints(self.enumerants(b'[', def)?),
            AttrKind::DeviceMappings | AttrKind::LoopMappings => match self.mappings()? {
                Some(list) => AttrData::Ints(list),
                None => return Ok(Parsed::Nothing),
            },
            AttrKind::Unroll => match self.unroll_hint()? {
                Some(hint) => AttrData::Number(hint.0.into()),
                None => return Ok(Parsed::Nothing),
            },
            AttrKind::Reassociation => AttrData::Ints(self.reassociation()?),
            AttrKind::AffineMap => AttrData::Map(self.types().affine().map()?),
            AttrKind::IntegerSet => AttrData::Map(self.types().affine().set()?),
            AttrKind::AffineMapArray => AttrData::Array(self.maps()?),
            AttrKind::Symbol => AttrData::Symbol(self.symbol()?),
            AttrKind::String => AttrData::String(self.string()?),
            AttrKind::Typed => return self.constants().constant(Type::I64).map(typed),
            AttrKind::TypedIndex => return self.constants().constant(Type::INDEX).map(typed),
            AttrKind::ComplexParts => return self.constants().complex_number().map(typed),
        }))
    }

    /// Takes `true`, `unit`, `false`, or nothing, which is true.
    fn flag(&mut self) -> bool {
        self.lexer.eat_word("true") || self.lexer.eat_word("unit") || !self.lexer.eat_word("false")
    }

    fn annotated_integer(&mut self) -> Result<i64> {
        let integer = self.lexer.integer()?;
        self.lexer.skip_annotation().map(|()| integer)
    }

    pub fn annotated_u32(&mut self) -> Result<u32> {
        let integer = self.lexer.integer_u32()?;
        self.lexer.skip_annotation().map(|()| integer)
    }

    /// Takes `affine_map<…>` or an alias of one.
    pub fn map(&mut self) -> Result<AffineMap> {
        self.through_alias(|this| this.types().affine().map())
    }

    pub fn string(&mut self) -> Result<Name> {
        self.lexer.string(&mut self.scratch.bytes)?;
        self.ir.names.intern(&self.scratch.bytes)
    }

    /// Takes `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Name> {
        if self.lexer.eat_quoted_sigil() {
            return self.string();
        }
        let name = self.lexer.name(b'@')?;
        self.ir.names.intern(self.lexer.text(Span { start: name.start + 1, ..name }))
    }

    /// Takes `@name` or `@scope::@name`. Of a longer path, the last two names are kept.
    pub fn symbol(&mut self) -> Result<Symbol> {
        let mut symbol = Symbol { scope: None, name: self.symbol_name()? };
        while self.lexer.eat_word("::") {
            symbol = Symbol { scope: Some(symbol.name), name: self.symbol_name()? };
        }
        Ok(symbol)
    }

    /// Takes `[…]`, `array<i64: …>` or `dense<…> : type`.
    pub fn integers(&mut self) -> Result<List<i64>> {
        self.scratch.ints.clear();
        if self.lexer.eat_word("array") {
            self.lexer.expect(b'<')?;
            self.lexer.word();
            while self.lexer.eat(if self.scratch.ints.is_empty() { b':' } else { b',' }) {
                self.push_integer()?;
            }
            self.lexer.expect(b'>')?;
        } else if self.lexer.peek() == b'd' {
            let Scratch { types, bytes, ints, .. } = self.scratch;
            let types = TypeParser { lexer: self.lexer, aliases: self.aliases, ir: self.ir, scratch: types };
            ConstantParser { types, bytes }.dense_integers(ints)?;
        } else {
            let mut items = self.lexer.list(b'[')?;
            while self.lexer.next_item(&mut items)? {
                self.push_integer()?;
            }
        }
        self.ir.ints.intern(&self.scratch.ints)
    }

    /// Takes an item of a list of integers, and appends it to `ints`.
    pub fn push_integer(&mut self) -> Result {
        let value = match self.lexer.peek() {
            b'-' if self.lexer.eat_word("-9223372036854775808") => DYNAMIC,
            b't' if self.lexer.eat_word("true") => 1,
            b'f' if self.lexer.eat_word("false") => 0,
            _ => self.lexer.integer()?,
        };
        self.lexer.skip_annotation()?;
        self.scratch.ints.push(value)
    }

    pub fn enumerants(&mut self, open: u8, def: &EnumDef) -> Result<List<i64>> {
        let mut items = self.lexer.list(open)?;
        self.scratch.ints.clear();
        while self.lexer.next_item(&mut items)? {
            let case = self.through_alias(|this| this.lexer.enumerant(def))?;
            self.scratch.ints.push(case.number as i64)?;
        }
        self.ir.ints.intern(&self.scratch.ints)
    }

    /// Takes `[[0, 1], [2]]`, and gives the lengths of its groups.
    fn reassociation(&mut self) -> Result<List<i64>> {
        let (mut groups, mut next) = (self.lexer.list(b'[')?, 0);
        self.scratch.ints.clear();
        while self.lexer.next_item(&mut groups)? {
            let (mut dimensions, first) = (self.lexer.list(b'[')?, next);
            while self.lexer.next_item(&mut dimensions)? {
                let start = self.lexer.offset();
                if self.annotated_integer()? != next {
                    return fail!(self.lexer.report_since(start), Invalid, "expected dimension {} next", next);
                }
                next += 1;
            }
            self.scratch.ints.push(next - first)?;
        }
        self.ir.ints.intern(&self.scratch.ints)
    }

    fn maps(&mut self) -> Result<List<Attr>> {
        let mut items = self.lexer.list(b'[')?;
        self.scratch.maps.clear();
        while self.lexer.next_item(&mut items)? {
            let map = self.map()?;
            self.scratch.maps.push(self.ir.intern_attr(AttrData::Map(map))?)?;
        }
        self.ir.attr_lists.intern(&self.scratch.maps)
    }
}
