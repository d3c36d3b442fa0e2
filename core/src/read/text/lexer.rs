//! Tokens, read straight from the bytes as the grammar asks for them.

use super::token::{closing, hex_byte, is_in_word, name_end, number, string_length};
use super::token::{length_without_constants, may_start_trivia, token_length, trivia_length, word_end};
use crate::base::{Error, Failed, Limits, Pool, Reporter, Result, Sentence, Show, Span, fail, same_text, utf8};

/// A place that a lexer can go back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    /// The first byte of the next token.
    next: u32,
    /// The end of the token before that.
    previous_end: u32,
}

/// A use of a value: `%name` or `%name#number`.
#[derive(Clone, Copy, Default)]
pub(super) struct ValueUse {
    pub name: Span,
    pub number: u32,
}

/// A list in brackets, while its items are read.
pub(super) struct Items {
    close: u8,
    is_first: bool,
    /// In a dictionary, whether the latest key is followed by a value.
    pub has_value: bool,
}

/// A cursor in the source, which rests on the first byte of a token.
pub(crate) struct Lexer<'s> {
    source: &'s [u8],
    /// The offset of the next token, and its first byte or 0 at the end.
    next: u32,
    first: u8,
    previous_end: u32,
    pub limits: &'s Limits,
    pub reporter: &'s Reporter,
    /// The work that no text of its own stands for, such as the bytes of an alias that are read again.
    spent: u64,
    /// Whether the text is the program's source, so that constants may stay in it.
    pub is_file: bool,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s [u8], limits: &'s Limits, reporter: &'s Reporter) -> Result<Self> {
        check_length(source, limits, reporter.on(Span::START))?;
        let mut lexer = Self { source, next: 0, first: 0, previous_end: 0, limits, reporter, spent: 0, is_file: false };
        lexer.advance(0);
        Ok(lexer)
    }

    pub fn of_file(source: &'s [u8], limits: &'s Limits, reporter: &'s Reporter) -> Result<Self> {
        Self::new(source, limits, reporter).map(|lexer| Self { is_file: true, ..lexer })
    }

    pub fn source(&self) -> &'s [u8] {
        self.source
    }

    /// The first byte of the next token, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.first
    }

    /// The source from the cursor on.
    pub fn rest(&self) -> &'s [u8] {
        self.source.get(self.next as usize..).unwrap_or(&[])
    }

    /// Where the next token starts.
    pub fn offset(&self) -> u32 {
        self.next
    }

    /// Where the last token that was taken ends.
    pub fn previous_end(&self) -> u32 {
        self.previous_end
    }

    /// From `start` to the end of the last token that was taken.
    pub fn since(&self, start: u32) -> Span {
        Span { start, end: self.previous_end }
    }

    /// The text of a span, which is empty for `Span::NONE`.
    pub fn text(&self, span: Span) -> &'s [u8] {
        self.source.get(span.start as usize..span.end as usize).unwrap_or(&[])
    }

    /// The reporter, with all from `start` on as the place of any refusal.
    pub fn report_since(&self, start: u32) -> &'s Reporter {
        self.reporter.on(self.since(start))
    }

    pub fn position(&self) -> Position {
        Position { next: self.offset(), previous_end: self.previous_end }
    }

    pub fn restore(&mut self, position: Position) {
        (self.next, self.previous_end) = (position.next, position.previous_end);
        self.first = self.rest().first().copied().unwrap_or(0);
    }

    /// Goes to the first token from an offset on, which must not be inside one.
    pub fn seek(&mut self, offset: u32) {
        self.advance_to(offset as usize);
    }

    /// Takes so many bytes, and the spaces and comments after them.
    pub fn advance(&mut self, length: usize) {
        self.advance_to(self.next as usize + length);
    }

    fn advance_to(&mut self, mut next: usize) {
        self.previous_end = next as u32;
        while let Some(&byte) = self.source.get(next) {
            if !may_start_trivia(byte) {
                return (self.next, self.first) = (next as u32, byte);
            } else if byte != b' ' && byte != b'\n' {
                break;
            }
            next += 1;
        }
        self.skip_trivia(next);
    }

    /// Goes on over comments and rarer spaces, and stops at the end of the source.
    #[cold]
    fn skip_trivia(&mut self, next: usize) {
        let (mut rest, end) = (self.source.get(next..).unwrap_or(&[]), self.source.len() as u32);
        while let Some(([_, ..], after)) = rest.split_at_checked(trivia_length(rest)) {
            rest = after;
        }
        self.restore(Position { next: end - rest.len() as u32, previous_end: self.previous_end.min(end) });
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == byte;
        if is_next {
            self.advance(1);
        }
        is_next
    }

    pub fn expect(&mut self, byte: u8) -> Result {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    /// Whether a keyword, or punctuation of several bytes, comes next.
    pub fn is_at(&self, text: &[u8]) -> bool {
        text.first() == Some(&self.first) && self.is_at_all_of(text)
    }

    fn is_at_all_of(&self, text: &[u8]) -> bool {
        let ends_in_word = |bytes: Option<&u8>| bytes.is_some_and(|&byte| is_in_word(byte));
        self.rest().split_at_checked(text.len()).is_some_and(|(start, after)| {
            same_text(start, text) && !(ends_in_word(text.last()) && ends_in_word(after.first()))
        })
    }

    pub fn eat_text(&mut self, text: &[u8]) -> bool {
        let is_next = self.is_at(text);
        if is_next {
            self.advance(text.len());
        }
        is_next
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat_text(word.as_bytes())
    }

    pub fn expect_word(&mut self, word: &str) -> Result {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_text(word.as_bytes())) }
    }

    pub fn expect_words(&mut self, words: &[&str]) -> Result {
        words.iter().try_for_each(|word| self.expect_word(word))
    }

    pub fn expect_end(&self) -> Result {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected(&"nothing more")) }
    }

    /// The word that comes next, which may be empty.
    pub fn peek_word(&self) -> &'s [u8] {
        let start = self.next as usize;
        self.source.get(start..word_end(self.source, start)).unwrap_or(&[])
    }

    /// Takes a word, which may be empty.
    pub fn word(&mut self) -> &'s [u8] {
        let (start, end) = (self.next as usize, word_end(self.source, self.next as usize));
        self.advance_to(end);
        self.source.get(start..end).unwrap_or(&[])
    }

    /// Takes a word, or a string that stands for one.
    pub fn word_or_string(&mut self, what: &str) -> Result<&'s [u8]> {
        match self.peek() {
            b'"' => self.raw_string(),
            first if is_in_word(first) => Ok(self.word()),
            _ => Err(self.expected(&what)),
        }
    }

    /// Takes a name with its sigil, which is `%`, `^`, `#`, `!` or `@`.
    pub fn name(&mut self, sigil: u8) -> Result<Span> {
        let (start, end) = (self.next, name_end(self.source, self.next as usize));
        if self.peek() != sigil || end < start as usize + 2 {
            return Err(self.expected_name(sigil));
        }
        self.advance_to(end);
        Ok(Span { start, end: end as u32 })
    }

    pub(super) fn value_use(&mut self) -> Result<ValueUse> {
        Ok(ValueUse { name: self.name(b'%')?, number: self.result_number()? })
    }

    /// Takes the `#1` after a value's name. Without one, the number is 0.
    fn result_number(&mut self) -> Result<u32> {
        if self.peek() == b'#' { self.written_result_number() } else { Ok(0) }
    }

    #[cold]
    fn written_result_number(&mut self) -> Result<u32> {
        if matches!(self.rest(), [_, b'0'..=b'9', ..]) && self.eat(b'#') { self.integer_u32() } else { Ok(0) }
    }

    /// The next token. At the end it is the empty span after the last one.
    pub fn token(&self) -> Span {
        let start = if self.rest().is_empty() { self.previous_end } else { self.offset() };
        Span { start, end: start + token_length(self.rest()) as u32 }
    }

    /// Takes the next token, whatever it is.
    pub fn take_token(&mut self) -> &'s [u8] {
        let token = self.text(self.token());
        self.advance(token.len());
        token
    }

    #[cold]
    pub fn expected(&self, what: &dyn Show) -> Failed {
        const MOST_SHOWN: u32 = 40;
        let token = self.token();
        let refuse =
            |found: &dyn Show| self.reporter.on(token).fail(Error::Syntax, "expected {}, found {}", &[what, found]);
        match self.text(Span { end: token.end.min(token.start + MOST_SHOWN), ..token }) {
            [] => refuse(&"the end of the input"),
            [0x1b] => refuse(&"a terminal's colour code"),
            shown => refuse(&Sentence("`{}`", &[&shown])),
        }
    }

    #[cold]
    pub fn expected_text(&self, text: &[u8]) -> Failed {
        self.expected(&Sentence("`{}`", &[&text]))
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Failed {
        self.expected_text(&[byte])
    }

    #[cold]
    fn expected_name(&self, sigil: u8) -> Failed {
        self.expected(&match sigil {
            b'%' => "a value",
            b'^' => "a block",
            b'@' => "a symbol such as `@name`",
            _ => "a name",
        })
    }

    /// Takes digits in base 10, or in base 16 after `0x` if that is allowed.
    pub fn digits(&mut self, allows_hex: bool) -> Result<u64> {
        let (text, start) = (self.source, self.next as usize);
        let number = match self.rest() {
            [b'0', b'x', digit, ..] if allows_hex && digit.is_ascii_hexdigit() => number::<16>(text, start + 2),
            [b'0'..=b'9', ..] => number::<10>(text, start),
            _ => return Err(self.expected(&"an integer")),
        };
        let (value, end) = number.ok_or_else(|| self.expected(&"an integer of at most 64 bits"))?;
        self.advance_to(end);
        Ok(value)
    }

    /// Takes an integer whose magnitude is below 2⁶³.
    pub fn integer(&mut self) -> Result<i64> {
        let (start, negative) = (self.offset(), self.eat(b'-'));
        let magnitude = i64::try_from(self.digits(true)?).or_else(|_| self.out_of_range(start))?;
        Ok(if negative { -magnitude } else { magnitude })
    }

    pub fn integer_u32(&mut self) -> Result<u32> {
        let start = self.offset();
        u32::try_from(self.integer()?).or_else(|_| self.out_of_range(start))
    }

    #[cold]
    pub fn out_of_range<T>(&self, start: u32) -> Result<T> {
        fail!(self.report_since(start), Invalid, "this number is out of range")
    }

    /// Takes a string, and gives what is between its quotes as it was written.
    pub fn raw_string(&mut self) -> Result<&'s [u8]> {
        if self.peek() != b'"' {
            return Err(self.expected(&"a string"));
        }
        let Some(inside) = string_length(self.rest()).and_then(|length| self.rest().get(1..length - 1)) else {
            return fail!(self.reporter.on(self.token()), Syntax, "this string has no closing quote");
        };
        self.advance(inside.len() + 2);
        Ok(inside)
    }

    /// Takes a string, and replaces `bytes` with what it stands for.
    pub fn string(&mut self, bytes: &mut Pool<u8>) -> Result {
        let (start, mut rest) = (self.offset(), self.raw_string()?);
        bytes.clear();
        loop {
            let byte;
            (byte, rest) = match rest {
                [] => return Ok(()),
                [b'\\', b'n', rest @ ..] => (Some(b'\n'), rest),
                [b'\\', b't', rest @ ..] => (Some(b'\t'), rest),
                [b'\\', byte @ (b'"' | b'\\'), rest @ ..] => (Some(*byte), rest),
                [b'\\', high, low, rest @ ..] => (hex_byte([*high, *low]), rest),
                [byte, rest @ ..] => (Some(*byte).filter(|&byte| byte != b'\\'), rest),
            };
            let Some(byte) = byte else {
                return fail!(self.report_since(start), Syntax, "this string has an unknown escape");
            };
            bytes.push(byte)?;
        }
    }

    /// Takes the bracket that opens a list.
    pub(super) fn list(&mut self, open: u8) -> Result<Items> {
        self.expect(open).map(|()| Items { close: closing(open), is_first: true, has_value: false })
    }

    /// Takes the comma before a list's next item, or its closing bracket. Says whether there is an item.
    pub(super) fn next_item(&mut self, items: &mut Items) -> Result<bool> {
        if self.eat(items.close) {
            Ok(false)
        } else if core::mem::take(&mut items.is_first) || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected(&Sentence("`,` or `{}`", &[&[items.close].as_slice()])))
        }
    }

    /// Takes a dictionary's next key with its `=`. A unit attribute has no value.
    pub(super) fn next_key(&mut self, entries: &mut Items) -> Result<Option<&'s str>> {
        if !self.next_item(entries)? {
            return Ok(None);
        }
        let key = self.word_or_string("the name of an attribute")?;
        entries.has_value = self.eat(b'=');
        Ok(Some(utf8(key)))
    }

    /// Refuses the next token if it would nest this deeply, and that is too deep.
    pub fn check_depth(&self, depth: usize) -> Result {
        let reporter = self.reporter.on(self.token());
        Limits::enforce(reporter, "levels of nesting", depth as u64, "nesting", self.limits.nesting)
    }

    /// Accounts for work beyond reading the source once.
    pub fn spend(&mut self, steps: u32, place: Span) -> Result {
        const FREE_PER_BYTE: u64 = 16;
        self.spent += u64::from(steps);
        let extra = self.spent.saturating_sub(self.source.len() as u64 * FREE_PER_BYTE);
        Limits::enforce(self.reporter.on(place), "steps of expansion", extra, "expansion", self.limits.expansion)
    }
}

/// Refuses a text that is too long. The digits of its large constants count only towards the most that spans can reach.
pub(crate) fn check_length(text: &[u8], limits: &Limits, reporter: &Reporter) -> Result {
    let most = limits.input_bytes as usize;
    let counted = if text.len() > most { length_without_constants(text, most) } else { text.len() };
    Limits::enforce(reporter, "bytes of input", counted as u64, "input_bytes", limits.input_bytes)?;
    if text.len() > i32::MAX as usize {
        return fail!(
            reporter,
            Limit,
            "2 GiB of text is the limit\n`mlir-opt --emit-bytecode` writes a form that has none"
        );
    }
    Ok(())
}
