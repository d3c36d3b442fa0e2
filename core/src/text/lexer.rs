//! Tokens, read straight from the bytes as the grammar asks for them.

use super::Parser;
use crate::base::{Error, Failed, Fallback, Result, Show, Span, fail};
use crate::ir::Name;

const IN_WORD: u8 = 1;
/// The name after a `%`, `^`, `#` or `!` may also hold `-`.
const IN_NAME: u8 = 2;

/// It may start a space or a comment.
const SPACE: u8 = 4;

#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([SPACE; 256], b'!');
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'.' => IN_WORD | IN_NAME,
            b'-' => IN_NAME,
            b'/' => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn is(byte: u8, class: u8) -> bool {
    CLASSES.get(byte as usize).is_some_and(|classes| classes & class != 0)
}

/// Where the bytes of a class from `start` on end.
#[inline]
fn run_end(source: &[u8], mut start: usize, class: u8) -> usize {
    while source.get(start).is_some_and(|&byte| is(byte, class)) {
        start += 1;
    }
    start
}

#[cfg(feature = "printer")]
pub(crate) fn is_in_name(byte: u8) -> bool {
    is(byte, IN_NAME)
}

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// What comes before the first space or early punctuation: a guess at a word, made eight bytes at a time.
#[cfg_attr(not(small), inline(always))]
pub(super) fn rough_word(text: &[u8]) -> &[u8] {
    for (n, bytes) in text.as_chunks().0.iter().take(5).enumerate() {
        let word = u64::from_le_bytes(*bytes);
        let below_dot = word.wrapping_sub(EACH_BYTE * u64::from(b'.')) & !word & EACH_BYTE << 7;
        if below_dot != 0 {
            return text.get(..8 * n + below_dot.trailing_zeros() as usize / 8).or_rarely_default();
        }
    }
    &[]
}

/// A word or a name in the source, with the hash of its bytes.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Word {
    pub span: Span,
    /// Its bytes, if they fit, with the last one lowest.
    pub hash: u64,
}

impl Word {
    /// Set in the hash of a word whose bytes do not fit. No byte of a word has this bit.
    const LONG: u64 = 1 << 63;

    /// The length and hash of the first `skip` bytes with those of this class after them.
    #[inline(never)]
    fn scan(text: &[u8], skip: usize, class: u8) -> (usize, u64) {
        let bytes = text.get(..run_end(text, skip, class)).unwrap_or_default();
        let hash = bytes.iter().fold(0u64, |hash, &byte| (hash << 8) ^ ((hash >> 56) * 0x9e37_79b9) ^ u64::from(byte));
        (bytes.len(), if bytes.len() > size_of::<u64>() { hash | Self::LONG } else { hash })
    }

    /// The sigil and name that `text` starts with, and their length. It is the source from `start` on.
    #[cfg_attr(not(small), inline(always))]
    pub fn name(text: &[u8], start: usize) -> (Self, usize) {
        let word =
            |len: usize, hash| (Self { span: Span { start: start as u32, end: (start + len) as u32 }, hash }, len);
        // Most names end within a few bytes, which one check of the length covers.
        if let Some(bytes @ [first @ .., _]) = text.first_chunk::<9>()
            && let Some(len) = bytes.iter().skip(1).position(|&byte| !is(byte, IN_NAME))
        {
            return word(len + 1, u64::from_be_bytes(*first) >> (56 - 8 * len));
        }
        let (len, hash) = Self::scan(text, 1, IN_NAME);
        word(len, hash)
    }

    /// Whether the hash tells it from every other word.
    pub fn is_short(self) -> bool {
        self.hash & Self::LONG == 0
    }
}

/// The length of the space or comment that `text` starts with.
pub(crate) fn space(text: &[u8]) -> usize {
    match text {
        [b'/', b'/', ..] => text.iter().take_while(|&&byte| byte != b'\n' && byte != b'\r').count(),
        // A no-break space; the other spaces of Unicode that web pages use; a byte-order mark.
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

impl<'p> Parser<'p> {
    #[inline]
    pub fn byte(&self, at: usize) -> u8 {
        self.source.get(at).copied().or_rarely_default()
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.next
    }

    /// Moves the cursor, and leaves `behind` as it is.
    #[inline]
    pub fn move_to(&mut self, at: usize) {
        (self.at, self.next) = (at, self.byte(at));
    }

    #[inline]
    pub fn rest(&self) -> &'p [u8] {
        self.source.get(self.at..).or_rarely_default()
    }

    #[cfg_attr(small, inline(never))]
    pub fn text(&self, span: Span) -> &'p [u8] {
        self.source.get(span.start as usize..span.end as usize).or_rarely_default()
    }

    /// From `start` to the end of the last token that was taken.
    #[inline]
    pub fn since(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.behind as u32 }
    }

    /// Takes a token of this length, and the space after it.
    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.behind = self.at + len;
        self.move_to(self.behind);
        if self.next == b' ' {
            self.move_to(self.at + 1);
        }
        if is(self.next, SPACE) {
            self.skip_space();
        }
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        // Indentation goes a word at a time.
        while let Some([b'\n' | b' ', spaces @ .., _]) = self.rest().first_chunk::<10>() {
            let others = u64::from_le_bytes(*spaces) ^ (EACH_BYTE * u64::from(b' '));
            self.move_to(self.at + 1 + others.trailing_zeros() as usize / 8);
            if !is(self.next, SPACE) {
                return;
            }
        }
        self.skip_other_space();
    }

    #[inline(never)]
    fn skip_other_space(&mut self) {
        while let len @ 1.. = if matches!(self.next, b' ' | b'\t'..=b'\r') { 1 } else { space(self.rest()) } {
            self.move_to(self.at + len);
        }
    }

    /// Goes to a token that was seen before.
    pub fn seek(&mut self, at: usize) {
        self.move_to(at);
        self.behind = at;
    }

    /// Goes to just after a token that was seen before.
    pub fn resume(&mut self, behind: usize) {
        self.at = behind;
        self.take(0);
    }

    /// Takes a token of this length, away from the paths where speed counts.
    pub fn take(&mut self, len: usize) {
        self.advance(len);
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.peek() == byte && {
            self.advance(1);
            true
        }
    }

    pub fn expect(&mut self, byte: u8) -> Result {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    /// Takes a keyword, or punctuation of several bytes, if it comes next.
    #[inline(never)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat_bytes(word.as_bytes())
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn eat_bytes(&mut self, word: &[u8]) -> bool {
        let is_next = word.first() == Some(&self.peek())
            && self.rest().starts_with(word)
            && !(word.last().is_some_and(|&last| is(last, IN_WORD)) && is(self.byte(self.at + word.len()), IN_WORD));
        if is_next {
            self.take(word.len());
        }
        is_next
    }

    pub fn expect_word(&mut self, word: &str) -> Result {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_text(word.as_bytes())) }
    }

    /// The word that comes next, which may be empty.
    #[inline]
    pub fn peek_hashed(&self) -> Word {
        let (len, hash) = Word::scan(self.rest(), 0, IN_WORD);
        Word { span: Span { start: self.at as u32, end: (self.at + len) as u32 }, hash }
    }

    pub fn peek_word(&self) -> &'p [u8] {
        self.source.get(self.at..run_end(self.source, self.at, IN_WORD)).or_rarely_default()
    }

    /// Takes a word, which may be empty.
    pub fn word(&mut self) -> &'p [u8] {
        let word = self.peek_word();
        self.take(word.len());
        word
    }

    /// Takes a name with its sigil, which is `%`, `^`, `#` or `!`.
    #[cfg_attr(not(small), inline(always))]
    pub fn name(&mut self, sigil: u8) -> Result<Word> {
        let (name, len) = Word::name(self.rest(), self.at);
        if self.peek() != sigil || len < 2 {
            return Err(self.expected_name(sigil));
        }
        self.advance(len);
        Ok(name)
    }

    /// The next token, roughly.
    pub fn token(&self) -> Span {
        let (skip, class) = match self.rest() {
            [b'"', ..] => (self.string_end().map_or(1, |end| end - self.at), 0),
            [b'%' | b'^' | b'#' | b'!' | b'@', ..] => (1, IN_NAME),
            [b'-', b'>', ..] => (2, 0),
            [first, ..] => (1, if is(*first, IN_WORD) { IN_WORD } else { 0 }),
            [] => return self.since(self.behind),
        };
        Span { start: self.at as u32, end: run_end(self.source, self.at + skip, class) as u32 }
    }

    #[cold]
    #[inline(never)]
    pub fn expected(&self, what: &dyn Show) -> Failed {
        let token = self.token();
        let shown = self.text(Span { end: token.end.min(token.start + 40), ..token });
        match shown {
            [] => self.reporter.on(token).fail(Error::Syntax, "expected {}, found the end of the input", &[what]),
            [0x1b] => {
                self.reporter.on(token).fail(Error::Syntax, "expected {}, found a terminal's colour code", &[what])
            }
            _ => self.reporter.on(token).fail(Error::Syntax, "expected {}, found `{}`", &[what, &shown]),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn expected_text(&self, text: &[u8]) -> Failed {
        self.expected(&crate::base::Sentence("`{}`", &[&text]))
    }

    #[cold]
    #[inline(never)]
    pub fn expected_byte(&self, byte: u8) -> Failed {
        self.expected_text(&[byte])
    }

    #[cold]
    #[inline(never)]
    fn expected_name(&self, sigil: u8) -> Failed {
        self.expected(&match sigil {
            b'%' => "a value",
            b'^' => "a block",
            _ => "a name",
        })
    }

    /// Takes digits in base 10, or in base 16 after `0x`, and leaves the cursor just after them.
    #[cfg_attr(not(small), inline(always))]
    pub fn digits(&mut self, allow_hex: bool) -> Result<u64> {
        let is_hex = allow_hex && matches!(self.rest(), [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit());
        let (start, radix) = (self.at, if is_hex { 16 } else { 10 });
        let (mut end, mut value, mut overflows) = (start + if is_hex { 2 } else { 0 }, 0u64, false);
        while let Some(digit) = hex_digit(self.byte(end))
            && digit < radix
        {
            let wide = u128::from(value) * u128::from(radix) + u128::from(digit);
            (value, overflows, end) = (wide as u64, overflows | (wide >> 64 != 0), end + 1);
        }
        if end == start || overflows {
            return Err(self.expected(&if overflows { "an integer of at most 64 bits" } else { "an integer" }));
        }
        self.move_to(end);
        Ok(value)
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn unsigned(&mut self) -> Result<u64> {
        self.digits(true).inspect(|_| self.take(0))
    }

    /// Takes an integer whose magnitude is below 2⁶³.
    pub fn integer(&mut self) -> Result<i64> {
        let (start, negative) = (self.at, self.eat(b'-'));
        match i64::try_from(self.unsigned()?) {
            Ok(magnitude) => Ok(if negative { -magnitude } else { magnitude }),
            Err(_) => self.out_of_range(start),
        }
    }

    /// Takes an integer that is not negative and fits in 32 bits.
    pub fn small(&mut self) -> Result<u32> {
        let start = self.at;
        u32::try_from(self.integer()?).or_else(|_| self.out_of_range(start))
    }

    #[cold]
    pub fn out_of_range<T>(&self, start: usize) -> Result<T> {
        fail!(self.reporter.on(self.since(start)), Invalid, "this number is out of range")
    }

    /// Where the string at the cursor ends, unless its line does first.
    fn string_end(&self) -> Option<usize> {
        let mut at = self.at + 1;
        loop {
            at += self.source.get(at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))?;
            match self.byte(at) {
                b'"' => return Some(at + 1),
                b'\\' => at += 2,
                _ => return None,
            }
        }
    }

    /// Takes a string, and gives what is between its quotes as it was written.
    pub fn raw_string(&mut self) -> Result<&'p [u8]> {
        if self.peek() != b'"' {
            return Err(self.expected(&"a string"));
        }
        let Some(end) = self.string_end() else {
            return fail!(self.reporter.on(self.token()), Syntax, "this string has no closing quote");
        };
        let inside = self.source.get(self.at + 1..end - 1).unwrap_or_default();
        self.take(end - self.at);
        Ok(inside)
    }

    /// Takes a string, and resolves its escapes.
    pub fn string(&mut self) -> Result<Name> {
        let (start, mut rest) = (self.at, self.raw_string()?);
        self.scratch.bytes.clear();
        loop {
            let byte;
            (byte, rest) = match rest {
                [] => return self.ir.names.intern(&self.scratch.bytes),
                [b'\\', b'n', rest @ ..] => (Some(b'\n'), rest),
                [b'\\', b't', rest @ ..] => (Some(b'\t'), rest),
                [b'\\', byte @ (b'"' | b'\\'), rest @ ..] => (Some(*byte), rest),
                [b'\\', high, low, rest @ ..] => (hex_byte([*high, *low]), rest),
                [byte, rest @ ..] => (Some(*byte).filter(|&byte| byte != b'\\'), rest),
            };
            let Some(byte) = byte else {
                return fail!(self.reporter.on(self.since(start)), Syntax, "this string has an unknown escape");
            };
            self.scratch.bytes.push(byte)?;
        }
    }

    /// Takes a word, or a string that stands for one.
    pub fn word_or_string(&mut self, what: &str) -> Result<&'p [u8]> {
        match self.peek() {
            b'"' => self.raw_string(),
            first if is(first, IN_WORD) => Ok(self.word()),
            _ => Err(self.expected(&what)),
        }
    }

    /// Takes `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Name> {
        let name = Span { start: self.at as u32 + 1, end: run_end(self.source, self.at + 1, IN_NAME) as u32 };
        match (self.peek(), self.byte(self.at + 1)) {
            (b'@', b'"') => {
                self.move_to(self.at + 1);
                self.string()
            }
            (b'@', _) if name.len() > 0 => {
                self.take(name.len() as usize + 1);
                self.ir.names.intern(self.text(name))
            }
            _ => Err(self.expected(&"a symbol such as `@name`")),
        }
    }

    /// Takes the bracket `open`, items between commas, and the bracket that matches.
    #[cfg_attr(not(small), inline(always))]
    pub fn list(&mut self, open: u8, item: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        self.expect(open)?;
        let close = closing(open);
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(b',') {
                return Err(self.expected(&crate::base::Sentence("`,` or `{}`", &[&[close].as_slice()])));
            }
        }
    }

    /// Steps over one token, or over a bracket with all that it holds.
    pub fn skip(&mut self) -> Result {
        match self.peek() {
            b'"' => self.raw_string().map(drop),
            b'(' | b'[' | b'{' | b'<' => self.skip_brackets(),
            b')' | b']' | b'}' | b'>' | ..=b' ' | 0x7f.. => Err(self.expected(&"more")),
            _ => {
                self.take(self.token().len() as usize);
                Ok(())
            }
        }
    }

    fn skip_brackets(&mut self) -> Result {
        let (opener, open) = (self.token(), self.peek());
        // Only brackets of its own kind count, and `<` and `>` only outside others, where they do not compare.
        let (close, mut depth, mut others) = (closing(open), 0u32, 0u32);
        loop {
            let mut len = 1;
            match (self.peek(), self.byte(self.at + 1)) {
                (b'"', _) => len = self.string_end().map_or(1, |end| end - self.at),
                (b'/', b'/') => len = space(self.rest()),
                (b'-', b'>') => len = 2,
                (byte, _) if byte == open && others == 0 => depth += 1,
                (byte, _) if byte == close && others == 0 => depth -= 1,
                (b'(' | b'[' | b'{', _) if open == b'<' => others += 1,
                (b')' | b']' | b'}', _) if open == b'<' && others > 0 => others -= 1,
                (b')' | b']' | b'}', _) if open == b'<' => break,
                _ if self.at >= self.source.len() => break,
                _ => {}
            }
            if depth == 0 {
                self.take(1);
                return Ok(());
            }
            self.move_to(self.at + len);
        }
        fail!(self.reporter.on(opener), Syntax, "this `{}` is never closed", self.text(opener))
    }

    /// Steps over a `loc(…)`, if one comes next.
    pub fn skip_location(&mut self) -> Result {
        if self.eat_word("loc") { self.skip_bracket(b'(') } else { Ok(()) }
    }

    /// Steps over a bracket of this kind, which must come next.
    pub fn skip_bracket(&mut self, open: u8) -> Result {
        if self.peek() == open { self.skip() } else { Err(self.expected_byte(open)) }
    }

    /// Steps over a bracket of this kind, if one comes next.
    pub fn skip_any(&mut self, open: u8) -> Result {
        if self.peek() == open { self.skip() } else { Ok(()) }
    }
}

fn closing(open: u8) -> u8 {
    open.wrapping_add(if open == b'(' { 1 } else { 2 })
}

#[inline]
fn hex_digit(byte: u8) -> Option<u8> {
    match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'a'..=b'f' | b'A'..=b'F' => Some((byte & 7) + 9),
        _ => None,
    }
}

pub(super) fn hex_byte([high, low]: [u8; 2]) -> Option<u8> {
    Some(hex_digit(high)? << 4 | hex_digit(low)?)
}
