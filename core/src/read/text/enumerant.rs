//! Enumerants, however they are wrapped: `x`, `"x"`, `<x>`, `#gpu<dim x>`, `#vector.kind<x>` or `0 : i64`.

use super::lexer::Lexer;
use super::older;
use crate::base::{Result, Show, Sink, utf8, write};
use crate::ir::ops::attributes::EnumDef;

#[derive(Clone, Copy)]
pub(super) struct Enumerant {
    pub number: u64,
    /// What it stands for instead on floats. Only older names differ by type.
    pub on_floats: u64,
}

fn find(def: &EnumDef, name: &[u8]) -> Option<Enumerant> {
    let (number, on_floats) =
        def.number(name).map(|number| (number, number)).or_else(|| older::enumerant(def, name))?;
    Some(Enumerant { number, on_floats })
}

impl Lexer<'_> {
    /// Whether an enumerant comes next, where one may be left out.
    pub(super) fn is_at_enumerant(&self, def: &EnumDef) -> bool {
        matches!(self.peek(), b'"' | b'#' | b'<') || find(def, self.peek_word()).is_some()
    }

    pub(super) fn enumerant(&mut self, def: &EnumDef) -> Result<Enumerant> {
        let is_wrapped = self.open_wrapping()?;
        let start = self.position();
        let name = if self.peek().is_ascii_digit() {
            let number = self.digits(true)?;
            self.skip_annotation()?;
            def.name(number).map(str::as_bytes)
        } else {
            Some(self.word_or_string("a keyword")?)
        };
        let Some(found) = name.and_then(|name| find(def, name)) else {
            self.restore(start);
            return Err(self.expected(&Cases(def)));
        };
        if is_wrapped { self.expect(b'>').map(|()| found) } else { Ok(found) }
    }

    /// Takes `<a, b>` or `#dialect.name<a, b>`, and gives the union of their bits.
    pub(super) fn flags(&mut self, def: &EnumDef) -> Result<u64> {
        if self.peek() == b'#' {
            self.skip()?;
        }
        let (mut items, mut bits) = (self.list(b'<')?, 0);
        while self.next_item(&mut items)? {
            bits |= def.number(self.peek_word()).ok_or_else(|| self.expected(&Cases(def)))?;
            self.word();
        }
        Ok(bits)
    }

    /// Takes `#spirv.name`, if that comes next.
    pub(super) fn eat_spirv(&mut self, name: &str) -> bool {
        let token = utf8(self.text(self.token()));
        let is_next = token.strip_prefix("#").and_then(older::spirv_name) == Some(name);
        if is_next {
            self.take_token();
        }
        is_next
    }

    /// Takes what comes before the enumerant, and says whether a `>` must follow it.
    fn open_wrapping(&mut self) -> Result<bool> {
        if self.peek() != b'#' {
            return Ok(self.eat(b'<'));
        }
        let name = self.name(b'#')?;
        self.expect(b'<')?;
        if !self.text(name).contains(&b'.') {
            self.word();
        }
        Ok(true)
    }
}

struct Cases<'d>(&'d EnumDef);

impl Show for Cases<'_> {
    fn show(&self, out: &mut dyn Sink) {
        for (n, (name, _)) in self.0.cases.iter().enumerate() {
            write(out, if n == 0 { "one of `{}" } else { " {}" }, &[name]);
        }
        out.put(b"`");
    }
}
