//! The attributes that ask for a loop to be unrolled.

use super::attribute::AttributeParser;
use crate::base::{Result, utf8};
use crate::ir::ops::attributes::Unroll;

impl AttributeParser<'_, '_> {
    /// Takes any attribute, and gives what it asks for if it is a `#llvm.loop_annotation` or a `#spirv.loop_control`.
    pub fn unroll_hint(&mut self) -> Result<Option<Unroll>> {
        let (start, mut hint) = (self.lexer.position(), None);
        match utf8(self.lexer.take_token()) {
            "#llvm.loop_annotation" => self.each_field(&mut |this, key| match key {
                "unroll" => this.through_alias(Self::loop_unroll).map(|found| hint = found),
                _ => Ok(()),
            })?,
            "#spirv.loop_control" if self.lexer.eat(b'<') => match utf8(self.lexer.peek_word()) {
                "Unroll" => hint = Some(Unroll::FULL),
                "DontUnroll" => hint = Some(Unroll::NEVER),
                _ => {}
            },
            _ => {}
        }
        self.lexer.restore(start);
        self.lexer.skip_attribute().map(|()| hint)
    }

    /// As in LLVM, `disable` wins over `full`, and that over a count.
    fn loop_unroll(&mut self) -> Result<Option<Unroll>> {
        let (mut disable, mut full, mut count) = (None, None, None);
        self.lexer.eat_text(b"#llvm.loop_unroll");
        self.each_field(&mut |this, key| {
            match key {
                "disable" => disable = this.lexer.eat_word("true").then_some(Unroll::NEVER).or(Some(Unroll::FULL)),
                "full" => full = this.lexer.eat_word("true").then_some(Unroll::FULL),
                "count" => count = Some(Unroll(this.lexer.integer_u32()?.max(1))),
                _ => {}
            }
            Ok(())
        })?;
        Ok(disable.filter(|&hint| hint == Unroll::NEVER).or(full).or(count).or(disable))
    }

    /// Takes `<key = value, …>`, and lets `look` read from the start of each value.
    fn each_field(&mut self, look: &mut dyn FnMut(&mut Self, &str) -> Result) -> Result {
        let mut fields = self.lexer.list(b'<')?;
        while let Some(key) = self.lexer.next_key(&mut fields)? {
            let value = self.lexer.position();
            look(self, key)?;
            self.lexer.restore(value);
            if self.lexer.peek() == b'<' { self.lexer.skip() } else { self.lexer.skip_value(&fields) }?;
        }
        Ok(())
    }
}
