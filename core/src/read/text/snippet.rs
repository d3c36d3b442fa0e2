//! Text that is not a file: what the public builder is given, and the attributes and types in bytecode.

use super::aliases::Aliases;
use super::attribute::{AttributeParser, Parsed, Place};
use super::body::find_operation;
use super::lexer::Lexer;
use super::operation::{self, OpParser};
use super::{environment, header};
use crate::base::{Limits, Reporter, Result, Span, fail, pools};
use crate::ir::ops::attributes::AttrKind;
use crate::ir::{AttrData, Builder, Function, Ir, OpKind, Scope, Type};

pools! {
    /// Reads pieces of text that are not part of a file.
    pub(crate) struct Snippets {
        /// There are none.
        aliases: Aliases,
        scratch: operation::Scratch,
    }
}

impl Snippets {
    /// The operation with a current or older name.
    pub fn operation(name: &str, reporter: &Reporter) -> Result<OpKind> {
        find_operation(name.as_bytes(), false, true, reporter.on(Span::NONE)).map(|(kind, _)| kind)
    }

    pub fn ty<'s>(&mut self, text: &'s str, builder: &mut Builder<'s>) -> Result<Type> {
        self.read(text, builder, |parser| parser.ty())
    }

    /// Reads a function's dictionary, unless the text is empty.
    pub fn function_attributes<'s>(
        &mut self,
        text: &'s str,
        builder: &mut Builder<'s>,
        function: &mut Function,
    ) -> Result {
        let (first_abi, first_noalias) = (builder.ir.argument_abis.count(), builder.ir.noalias.count());
        self.read(text, builder, |parser| {
            if parser.lexer.peek() == b'{' {
                header::attributes(&mut parser.attributes(), function, true)
            } else {
                Ok(())
            }
        })?;
        function.argument_abis = builder.ir.argument_abis.since(first_abi);
        function.noalias = builder.ir.noalias.since(first_noalias);
        Ok(())
    }

    /// Reads the dictionary of the operation that is drafted, unless the text is empty. It may number `successors`.
    pub fn operation_attributes<'s>(&mut self, text: &'s str, builder: &mut Builder<'s>) -> Result {
        self.read(text, builder, |parser| {
            if parser.lexer.peek() != b'{' {
                return Ok(());
            }
            let mut entries = parser.lexer.list(b'{')?;
            while let Some(name) = parser.lexer.next_key(&mut entries)? {
                match parser.slot_of(name) {
                    Some(slot) => parser.attribute(slot, Place::Dictionary)?,
                    None if name == "successors" && parser.builder.kind().is_branch() => successors(parser)?,
                    None => parser.lexer.skip_value(&entries)?,
                }
            }
            parser.settle_enumerant()
        })
    }

    /// Reads a text that is one type or attribute, outside any operation.
    pub fn fragment<T>(
        &mut self,
        text: &[u8],
        ir: &mut Ir,
        limits: &Limits,
        reporter: &Reporter,
        read: impl FnOnce(&mut Fragment) -> Result<T>,
    ) -> Result<T> {
        let (lexer, scratch) = (&mut Lexer::new(text, limits, reporter)?, &mut self.scratch.attributes);
        let result = read(&mut Fragment(AttributeParser { lexer, aliases: &self.aliases, ir, scratch }))?;
        lexer.expect_end().map(|()| result)
    }

    fn read<'s, T>(
        &mut self,
        text: &'s str,
        builder: &mut Builder<'s>,
        read: impl FnOnce(&mut OpParser) -> Result<T>,
    ) -> Result<T> {
        self.clear();
        let mut lexer = Lexer::new(text.as_bytes(), builder.limits, builder.reporter)?;
        let result = read(&mut OpParser::new(&mut lexer, &self.aliases, builder, &mut self.scratch))?;
        lexer.expect_end()?;
        builder.reporter.at.set(Span::NONE);
        Ok(result)
    }
}

/// A text that is yet to be told what it is.
pub(crate) struct Fragment<'a, 's>(AttributeParser<'a, 's>);

impl Fragment<'_, '_> {
    pub fn ty(&mut self) -> Result<Type> {
        self.0.types().ty()
    }

    /// The value of an attribute, with its type if it is a constant. One that means nothing here has none.
    pub fn attribute(&mut self, kind: AttrKind) -> Result<Option<(AttrData, Option<Type>)>> {
        match self.0.value(kind, Place::Dictionary)? {
            Parsed::Nothing => Ok(None),
            Parsed::Plain(data) => Ok(Some((data, None))),
            Parsed::Typed(data, ty) => Ok(Some((data, Some(ty)))),
            Parsed::ByType { .. } => {
                fail!(self.0.lexer.reporter, Unsupported, "this older enumerant is read only in text")
            }
        }
    }

    pub fn function_attributes(&mut self, function: &mut Function) -> Result {
        header::attributes(&mut self.0, function, true)
    }

    pub fn module_attributes(&mut self, module: &mut Scope) -> Result {
        environment::module_attributes(&mut self.0, module)
    }
}

fn successors(parser: &mut OpParser) -> Result {
    let mut items = parser.lexer.list(b'[')?;
    while parser.lexer.next_item(&mut items)? {
        parser.builder.add_successor(parser.lexer.integer_u32()?)?;
    }
    Ok(())
}
