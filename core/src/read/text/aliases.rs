//! `!name` for a type, and `#name` for an attribute.

use super::lexer::{Lexer, Position};
use super::names::NameTable;
use crate::base::{Result, Span, pools};
use crate::ir::Type;

pools! {
    pub(super) struct Aliases {
        pub types: NameTable<Type>,
        /// An attribute is read only where it is needed, since only its use says what kind it is.
        pub attributes: NameTable<Span>,
    }
}

impl Aliases {
    /// Takes a type's alias, if one comes next.
    pub fn ty(&self, lexer: &mut Lexer) -> Result<Option<Type>> {
        take(&self.types, lexer, b'!')
    }

    /// Takes an attribute's alias, if one comes next, and gives the text that it stands for.
    pub fn attribute(&self, lexer: &mut Lexer) -> Result<Option<Span>> {
        take(&self.attributes, lexer, b'#')
    }

    /// If an attribute's alias comes next, goes to its definition and gives the position to come back to.
    pub fn enter(&self, lexer: &mut Lexer) -> Result<Option<Position>> {
        let start = lexer.offset();
        let Some(definition) = self.attribute(lexer)? else { return Ok(None) };
        let after = lexer.position();
        lexer.spend(definition.len(), lexer.since(start))?;
        lexer.seek(definition.start);
        Ok(Some(after))
    }

    /// Comes back from [`Aliases::enter`].
    pub fn leave(&self, lexer: &mut Lexer, after: Option<Position>) {
        after.into_iter().for_each(|after| lexer.restore(after));
    }
}

fn take<T: Copy>(table: &NameTable<T>, lexer: &mut Lexer, sigil: u8) -> Result<Option<T>> {
    if lexer.peek() == sigil { take_name(table, lexer) } else { Ok(None) }
}

#[expect(clippy::manual_contains, reason = "`contains` is made for long texts")]
fn take_name<T: Copy>(table: &NameTable<T>, lexer: &mut Lexer) -> Result<Option<T>> {
    let (start, name) = (lexer.position(), lexer.name(lexer.peek())?);
    // A dialect's own type or attribute has a dot in its name, or a `<` right after it.
    if lexer.source().get(name.end as usize) == Some(&b'<') || lexer.text(name).iter().any(|&byte| byte == b'.') {
        lexer.restore(start);
        return Ok(None);
    }
    table.find(lexer, name, 0).map(|(meaning, _)| Some(meaning)).ok_or_else(|| table.undefined(lexer, "alias", name, 0))
}
