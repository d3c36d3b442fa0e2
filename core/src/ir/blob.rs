//! Bytes that stay in the source.

use crate::base::{OrInternal, Reporter, Result, Span, fail, handle};

handle!(BlobId);

/// The most bytes of an inline constant that are copied into the IR.
pub(crate) const MOST_COPIED: u64 = 1024;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Binary,
    /// Two digits for each byte.
    Hex,
}

/// Bytes that lie in the source.
#[derive(Clone, Copy, Default)]
pub(crate) struct Blob {
    /// The offset in the source.
    start: u64,
    /// How many bytes it decodes to.
    pub len: u64,
    pub(super) encoding: Encoding,
    /// Whether each byte holds eight `i1`s, lowest bit first.
    pub(super) is_packed: bool,
}

/// The value of each hexadecimal digit, and 255 for any other byte.
#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static DIGITS: [u8; 256] = {
    let (mut digits, mut byte) = ([u8::MAX; 256], 0u8);
    while byte.is_ascii() {
        if let Some(digit) = (byte as char).to_digit(16) {
            digits[byte as usize] = digit as u8;
        }
        byte += 1;
    }
    digits
};

impl Blob {
    pub fn new(start: usize, len: usize, encoding: Encoding) -> Self {
        Self { start: start as u64, len: len as u64, encoding, is_packed: false }
    }

    /// What follows its first `count` bytes.
    pub fn without_first(self, count: u64) -> Self {
        let count = count.min(self.len);
        Self { start: self.offset_of(count), len: self.len - count, ..self }
    }

    /// Where one of its bytes is in the source.
    fn offset_of(self, byte: u64) -> u64 {
        self.start + if self.encoding == Encoding::Hex { byte * 2 } else { byte }
    }

    /// Where it lies in the source.
    #[cfg(feature = "plan")]
    pub fn place(self) -> core::ops::Range<usize> {
        self.start as usize..self.offset_of(self.len) as usize
    }

    /// The part of the source that encodes `count` bytes from `offset` on.
    pub(super) fn encoded(self, source: &[u8], offset: u64, count: u64) -> Option<&[u8]> {
        let end = offset.checked_add(count).filter(|&end| end <= self.len)?;
        let [start, end] = [offset, end].map(|byte| usize::try_from(self.offset_of(byte)).ok());
        source.get(start?..end?)
    }

    /// Fills `out` with its bytes from `offset` on.
    pub fn read(self, source: &[u8], offset: u64, out: &mut [u8], reporter: &Reporter) -> Result {
        let encoded = self.encoded(source, offset, out.len() as u64).or_internal(reporter)?;
        if self.encoding == Encoding::Binary {
            out.iter_mut().zip(encoded).for_each(|(byte, &encoded)| *byte = encoded);
            return Ok(());
        }
        let (digit, mut all) = (|byte: u8| DIGITS.get(usize::from(byte)).copied().unwrap_or(u8::MAX), 0);
        for (byte, &[high, low]) in out.iter_mut().zip(encoded.as_chunks().0) {
            let (high, low) = (digit(high), digit(low));
            (*byte, all) = (high << 4 | low, all | high | low);
        }
        if all != u8::MAX {
            return Ok(());
        }
        let position = encoded.iter().take_while(|byte| byte.is_ascii_hexdigit()).count() as u64;
        let start = (self.offset_of(offset) + position) as u32;
        fail!(reporter.on(Span { start, end: start + 1 }), Syntax, "expected a hexadecimal digit")
    }

    /// Whether it is its first `size` bytes over and over.
    pub(super) fn repeats(self, source: &[u8], size: u64) -> bool {
        let rest = self.len.saturating_sub(size);
        self.encoded(source, 0, rest) == self.encoded(source, size, rest)
    }
}
