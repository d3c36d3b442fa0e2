//! Where tokens, spaces and comments end.

use crate::ir::MOST_COPIED;

const IN_WORD: u8 = 1;
/// The name after a `%`, `^`, `#`, `!` or `@` may also hold `-`.
const IN_NAME: u8 = 2;
const MAY_START_TRIVIA: u8 = 4;

#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([MAY_START_TRIVIA; 256], b'!');
    while byte.is_ascii() {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'.' => IN_WORD | IN_NAME,
            b'-' => IN_NAME,
            b'/' => MAY_START_TRIVIA,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn is(byte: u8, class: u8) -> bool {
    CLASSES.get(usize::from(byte)).is_some_and(|classes| classes & class != 0)
}

pub(super) fn is_in_word(byte: u8) -> bool {
    is(byte, IN_WORD)
}

/// Whether a space or a comment can start with this byte.
pub(super) fn may_start_trivia(byte: u8) -> bool {
    is(byte, MAY_START_TRIVIA)
}

/// Where the bytes of a class end, from `start` on.
fn end_of(class: u8, text: &[u8], start: usize) -> usize {
    let (is_outside, mut end) = (|&byte: &u8| !is(byte, class), start);
    // Eight bytes share one test for the end of the text.
    while let Some(bytes) = text.get(end..).and_then(<[u8]>::first_chunk::<8>) {
        match bytes.iter().position(is_outside) {
            Some(length) => return end + length,
            None => end += 8,
        }
    }
    end + text.iter().skip(end).take_while(|byte| !is_outside(byte)).count()
}

/// Where the word ends that starts at an offset. It may be empty.
pub(super) fn word_end(text: &[u8], start: usize) -> usize {
    end_of(IN_WORD, text, start)
}

/// Where the name ends whose sigil is at an offset.
pub(super) fn name_end(text: &[u8], sigil: usize) -> usize {
    end_of(IN_NAME, text, sigil + 1)
}

/// The number whose digits start at an offset and where they end, unless it has more than 64 bits.
pub(super) fn number<const RADIX: u32>(text: &[u8], start: usize) -> Option<(u64, usize)> {
    let (mut value, mut end) = (0u64, start);
    while let Some(digit) = text.get(end).and_then(|&byte| char::from(byte).to_digit(RADIX)) {
        value = value.checked_mul(RADIX.into())?.checked_add(digit.into())?;
        end += 1;
    }
    Some((value, end))
}

/// The length of the string that `text` starts with, with its quotes, unless its line ends first.
pub(super) fn string_length(text: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        length += plain_words(text.get(length..)?);
        length += text.get(length..)?.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))?;
        match text.get(length)? {
            b'"' => return Some(length + 1),
            b'\\' => length += 2,
            _ => return None,
        }
    }
}

/// The length of the eight-byte words that `text` starts with and that hold no quote, backslash or line break.
///
/// Nearly all of a model's text is in strings, so they are searched a word at a time.
fn plain_words(text: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Subtracting one from each byte sets a top bit that was clear only if some byte is zero.
    let zeros = |word: u64| word.wrapping_sub(ONES) & !word & ONES << 7;
    let is_plain = |word: &&[u8; 8]| {
        let holds = |byte: u8| zeros(u64::from_le_bytes(**word) ^ (ONES * u64::from(byte)));
        holds(b'"') | holds(b'\\') | holds(b'\n') == 0
    };
    text.as_chunks().0.iter().take_while(is_plain).count() * 8
}

/// The length of `text` without its long strings that start with `0x`. Counting stops once it is above `most`.
pub(super) fn length_without_constants(mut text: &[u8], most: usize) -> usize {
    let mut counted = 0;
    while !text.is_empty() && counted <= most {
        let length = match text {
            [b'"', ..] => string_length(text).unwrap_or_else(|| line_length(text)),
            _ => text.iter().take(most - counted).position(|&byte| byte == b'"').unwrap_or(most - counted).max(1),
        };
        let (piece, rest) = text.split_at_checked(length).unwrap_or((text, &[]));
        if !piece.starts_with(b"\"0x") || length as u64 <= MOST_COPIED * 2 {
            counted += piece.len();
        }
        text = rest;
    }
    counted
}

/// The length of the token that `text` starts with: a string, a name with its sigil, a word, `->` or one other byte.
pub(crate) fn token_length(text: &[u8]) -> usize {
    match text {
        [] => 0,
        [b'"', ..] => string_length(text).unwrap_or(1),
        [b'%' | b'^' | b'#' | b'!' | b'@', ..] => name_end(text, 0),
        [b'-', b'>', ..] => 2,
        _ => word_end(text, 0).max(1),
    }
}

fn line_length(text: &[u8]) -> usize {
    text.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len())
}

/// The length of the one space or comment that `text` starts with, or 0.
pub(crate) fn trivia_length(text: &[u8]) -> usize {
    match text {
        [b' ' | b'\t'..=b'\r', ..] => 1,
        [b'/', b'/', ..] => line_length(text),
        // A no-break space; the other spaces of Unicode that web pages use; a byte-order mark.
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

pub(super) fn hex_digit(byte: u8) -> Option<u8> {
    match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'a'..=b'f' | b'A'..=b'F' => Some((byte & 7) + 9),
        _ => None,
    }
}

pub(super) fn hex_byte([high, low]: [u8; 2]) -> Option<u8> {
    Some(hex_digit(high)? << 4 | hex_digit(low)?)
}

/// The bracket that matches `(`, `[`, `{` or `<`.
pub(super) fn closing(open: u8) -> u8 {
    match open {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        _ => b'>',
    }
}

/// How many operations to make room for before a text is read.
pub(super) fn expected_operations(text: &[u8]) -> usize {
    /// Few operations are written in less.
    const BYTES_PER_OPERATION: usize = 40;
    /// A longer text is likely to be mostly data, so no room is made for it.
    const LONGEST: usize = 2 << 20;
    if text.len() > LONGEST { 0 } else { text.len() / BYTES_PER_OPERATION }
}
