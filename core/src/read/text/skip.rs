//! Steps over text that means nothing here, however deeply it nests.

use super::decimal;
use super::lexer::{Items, Lexer};
use super::token::{closing, string_length, trivia_length};
use crate::base::{Result, fail, utf8};

impl Lexer<'_> {
    /// Steps over one token, or over a bracket with all that it holds.
    pub fn skip(&mut self) -> Result {
        match self.peek() {
            b'"' => self.raw_string().map(drop),
            b'(' | b'[' | b'{' | b'<' => {
                let Some(length) = bracket_length(self.rest()) else {
                    return fail!(
                        self.reporter.on(self.token()),
                        Syntax,
                        "this `{}` is never closed",
                        self.text(self.token())
                    );
                };
                self.advance(length);
                Ok(())
            }
            b')' | b']' | b'}' | b'>' | ..=b' ' | 0x7f.. => Err(self.expected(&"more")),
            _ => {
                self.take_token();
                Ok(())
            }
        }
    }

    /// Steps over a bracket of this kind, which must come next.
    pub fn skip_bracket(&mut self, open: u8) -> Result {
        if self.peek() == open { self.skip() } else { Err(self.expected_text(&[open])) }
    }

    pub fn skip_optional_bracket(&mut self, open: u8) -> Result {
        if self.peek() == open { self.skip() } else { Ok(()) }
    }

    /// Steps over a `loc(…)`, if one comes next.
    pub fn skip_location(&mut self) -> Result {
        if self.eat_word("loc") { self.skip_bracket(b'(') } else { Ok(()) }
    }

    pub fn skip_type(&mut self) -> Result {
        if self.peek() == b'(' {
            self.skip()?;
            self.expect_word("->")?;
        }
        let is_list = self.peek() == b'(';
        self.skip()?;
        if is_list { Ok(()) } else { self.skip_optional_bracket(b'<') }
    }

    /// Steps over the `: type` of an attribute, if it has one.
    pub fn skip_annotation(&mut self) -> Result {
        if self.eat(b':') { self.skip_type() } else { Ok(()) }
    }

    pub fn skip_attribute(&mut self) -> Result {
        match self.peek() {
            b'(' => return self.skip_type(),
            b'@' => return self.skip_symbol(),
            b'[' | b'{' => return self.skip(),
            b'-' | b'0'..=b'9' => {
                self.eat(b'-');
                self.advance(decimal::parse(self.rest()).map_or(self.token().len() as usize, |(_, length)| length));
            }
            b'"' => self.skip()?,
            b'#' | b'!' | b'a'..=b'z' => {
                match utf8(self.take_token()) {
                    "loc" => self.skip_bracket(b'(')?,
                    "distinct" => self.skip_bracket(b'[')?,
                    _ => {}
                }
                self.skip_optional_bracket(b'<')?;
            }
            _ => return Err(self.expected(&"an attribute")),
        }
        self.skip_annotation()
    }

    /// Steps over the value of a dictionary's latest key, if it has one.
    pub(super) fn skip_value(&mut self, entries: &Items) -> Result {
        if entries.has_value { self.skip_attribute() } else { Ok(()) }
    }

    fn skip_symbol(&mut self) -> Result {
        loop {
            if self.eat_quoted_sigil() { self.raw_string().map(drop) } else { self.name(b'@').map(drop) }?;
            if !self.eat_word("::") {
                return Ok(());
            }
        }
    }

    /// Takes the `@` of `@"name"`, if that comes next.
    pub(super) fn eat_quoted_sigil(&mut self) -> bool {
        self.rest().starts_with(b"@\"") && self.eat(b'@')
    }
}

/// The length of the bracket that `text` starts with, up to the one that matches it.
///
/// Only brackets of its own kind count. `<` and `>` count only outside other brackets, where they cannot compare.
fn bracket_length(text: &[u8]) -> Option<usize> {
    let open = *text.first()?;
    let (close, mut length, mut depth, mut others) = (closing(open), 0, 0u32, 0u32);
    loop {
        let (rest, mut step) = (text.get(length..)?, 1);
        match rest {
            [] => return None,
            [b'"', ..] => step = string_length(rest).unwrap_or(1),
            [b'/', b'/', ..] => step = trivia_length(rest),
            [b'-', b'>', ..] => step = 2,
            [byte, ..] if *byte == open && others == 0 => depth += 1,
            [byte, ..] if *byte == close && others == 0 => depth -= 1,
            [b'(' | b'[' | b'{', ..] if open == b'<' => others += 1,
            [b')' | b']' | b'}', ..] if open == b'<' => others = others.checked_sub(1)?,
            _ => {}
        }
        length += step;
        if depth == 0 {
            return Some(length);
        }
    }
}
