//! `loc(…)`. Each is stepped over where it stands, and read at the end of the file, where its aliases are defined.

use super::aliases::Aliases;
use super::lexer::{Lexer, Position};
use crate::base::{Pool, Result, Span, pools};
use crate::ir::{Ir, Loc, Name};

pools! {
    pub(super) struct Locations {
        /// The span of what each belongs to, and the offset of its `(`.
        pending: Pool<(Span, u32)>,
        /// The aliases that are being read: where to go on after each, and where its definition ends.
        aliases: Pool<(Position, u32)>,
        bytes: Pool<u8>,
    }
}

impl Locations {
    /// Takes a `loc(…)`, if one comes next, for what has this span.
    pub fn take(&mut self, lexer: &mut Lexer, owner: Span) -> Result {
        if lexer.eat_word("loc") { self.defer(lexer, owner) } else { Ok(()) }
    }

    #[cold]
    fn defer(&mut self, lexer: &mut Lexer, owner: Span) -> Result {
        self.pending.push((owner, lexer.offset()))?;
        lexer.skip_bracket(b'(')
    }

    /// Finds the `loc` of an operation that could not be read to its end: the one that ends the line of the fault.
    pub fn take_after_fault(&mut self, lexer: &mut Lexer, fault: Span) -> Result {
        let resume = lexer.position();
        lexer.seek(fault.start);
        while !lexer.is_at(b"loc") && step_over(lexer)? {}
        let taken = self.take(lexer, fault);
        lexer.restore(resume);
        lexer.reporter.tolerate(taken).map(drop)
    }

    /// Reads all that were taken. One that makes no sense is left out, since no result depends on it.
    pub fn resolve(&mut self, lexer: &mut Lexer, aliases: &Aliases, ir: &mut Ir) -> Result {
        for index in 0..self.pending.count() {
            let ((owner, start), mut loc) = (self.pending.at(index), Loc::default());
            lexer.seek(start);
            lexer.reporter.tolerate(self.read(lexer, aliases, ir, &mut loc))?;
            ir.attach_loc(owner, loc)?;
        }
        Ok(())
    }

    /// Reads tokens up to the first position in a file. A string before that is a name.
    fn read(&mut self, lexer: &mut Lexer, aliases: &Aliases, ir: &mut Ir, loc: &mut Loc) -> Result {
        let start = lexer.position();
        lexer.skip()?;
        let mut end = lexer.previous_end();
        lexer.restore(start);
        self.aliases.clear();
        loop {
            let start = lexer.offset();
            match lexer.peek() {
                _ if start >= end => {
                    let Some((after, outer_end)) = self.aliases.pop() else { return Ok(()) };
                    lexer.restore(after);
                    end = outer_end;
                    continue;
                }
                b'"' => {
                    lexer.string(&mut self.bytes)?;
                    lexer.spend(self.bytes.count(), Span::NONE)?;
                    let text = ir.names.intern(&self.bytes)?;
                    if lexer.eat(b':') {
                        (loc.file, loc.line) = (text, lexer.integer_u32()?);
                        loc.column = if lexer.eat(b':') { lexer.integer_u32()? } else { 0 };
                        return Ok(());
                    } else if loc.name == Name::default() {
                        loc.name = text;
                    }
                }
                // The metadata of a fused location.
                b'<' => lexer.skip()?,
                _ => match aliases.attribute(lexer)? {
                    Some(definition) => {
                        lexer.check_depth(self.aliases.len() + 1)?;
                        self.aliases.push((lexer.position(), end))?;
                        lexer.seek(definition.start);
                        end = definition.end;
                        continue;
                    }
                    None => drop(lexer.take_token()),
                },
            }
            lexer.spend(lexer.offset().saturating_sub(start), Span::NONE)?;
        }
    }
}

/// Steps over a token or a whole bracket, and says whether its line goes on.
fn step_over(lexer: &mut Lexer) -> Result<bool> {
    let start = lexer.offset();
    if matches!(lexer.peek(), b')' | b']' | b'>') {
        lexer.take_token();
    } else if lexer.reporter.tolerate(lexer.skip())?.is_none() {
        return Ok(false);
    }
    let is_affordable = lexer.reporter.tolerate(lexer.spend(lexer.offset() - start, Span::NONE))?.is_some();
    let gap = lexer.text(Span { start: lexer.previous_end(), end: lexer.offset() });
    Ok(is_affordable && !gap.iter().any(|byte| matches!(byte, b'\n' | b'\r')))
}
