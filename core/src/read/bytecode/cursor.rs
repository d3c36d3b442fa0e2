//! The primitives of the encoding: bytes, variable-width integers and sections.

use crate::base::{Error, Failed, Reporter, Result};

/// A range of the file's bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub start: usize,
    pub end: usize,
}

impl Extent {
    pub fn len(self) -> usize {
        self.end - self.start
    }
}

/// Reads a part of the file from front to back.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'s> {
    /// What is left of the part.
    rest: &'s [u8],
    /// The offset in the file at which the part ends.
    end: usize,
    reporter: &'s Reporter,
}

impl<'s> Cursor<'s> {
    pub fn new(source: &'s [u8], part: Extent, reporter: &'s Reporter) -> Self {
        Self { rest: source.get(part.start..part.end).unwrap_or(&[]), end: part.end, reporter }
    }

    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn rest(&self) -> &'s [u8] {
        self.rest
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    #[cold]
    pub fn malformed(&self, what: &str) -> Failed {
        let template = "malformed bytecode at byte {}: {}\nthe file is cut off or damaged";
        self.reporter.fail(Error::Syntax, template, &[&self.offset(), &what])
    }

    pub fn require(&self, holds: bool, fault: &str) -> Result {
        if holds { Ok(()) } else { Err(self.malformed(fault)) }
    }

    pub fn bytes(&mut self, count: u64) -> Result<&'s [u8]> {
        let parts = usize::try_from(count).ok().and_then(|count| self.rest.split_at_checked(count));
        let bytes;
        (bytes, self.rest) = parts.ok_or_else(|| self.ends_early())?;
        Ok(bytes)
    }

    /// Steps over bytes, and says where they are.
    pub fn extent(&mut self, count: u64) -> Result<Extent> {
        let start = self.offset();
        self.bytes(count).map(|_| Extent { start, end: self.offset() })
    }

    /// Takes a length and so many bytes.
    pub fn blob(&mut self) -> Result<Extent> {
        self.varint().and_then(|length| self.extent(length))
    }

    pub fn byte(&mut self) -> Result<u8> {
        let &[byte, ref rest @ ..] = self.rest else { return Err(self.ends_early()) };
        self.rest = rest;
        Ok(byte)
    }

    /// Takes an integer. The trailing zeros of its first byte say how many bytes follow.
    pub fn varint(&mut self) -> Result<u64> {
        let &[first, ref rest @ ..] = self.rest else { return Err(self.ends_early()) };
        if first & 1 == 0 {
            return self.long_varint(first);
        }
        self.rest = rest;
        Ok((first >> 1).into())
    }

    fn long_varint(&mut self, first: u8) -> Result<u64> {
        let more = first.trailing_zeros();
        let high = self.bytes(u64::from(more) + 1)?.iter().skip(1).rfold(0, |high, &byte| high << 8 | u64::from(byte));
        Ok(if more == 8 { high } else { high << (7 - more) | u64::from(first) >> (more + 1) })
    }

    /// Takes an integer whose lowest bit is its sign.
    pub fn signed(&mut self) -> Result<i64> {
        self.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// Takes an integer with a flag in its lowest bit.
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.varint().map(|number| (number >> 1, number & 1 == 1))
    }

    /// Takes the length of a list.
    pub fn count(&mut self) -> Result<u32> {
        self.varint().and_then(|count| self.as_count(count))
    }

    /// Checks the length of a list, each of whose items takes at least a byte.
    pub fn as_count(&self, count: u64) -> Result<u32> {
        u32::try_from(count).ok().filter(|&count| count as usize <= self.rest.len()).ok_or_else(|| self.ends_early())
    }

    /// Takes a position in a table of this length.
    pub fn index(&mut self, length: u32) -> Result<u32> {
        // Most of a file is references, and most of those are one byte.
        if let &[first, ref rest @ ..] = self.rest
            && first & 1 == 1
            && u32::from(first >> 1) < length
        {
            self.rest = rest;
            return Ok((first >> 1).into());
        }
        self.varint().and_then(|index| self.as_index(index, length))
    }

    pub fn as_index(&self, index: u64, length: u32) -> Result<u32> {
        self.require(index < length.into(), "a reference leads nowhere").map(|()| index as u32)
    }

    /// Takes a section's header, and gives its number and its length.
    pub fn section(&mut self) -> Result<(u8, u64)> {
        const IS_ALIGNED: u8 = 0x80;
        let (number, length) = (self.byte()?, self.varint()?);
        if number & IS_ALIGNED != 0 {
            let alignment = self.varint()?;
            self.require(alignment.is_power_of_two(), "an alignment is not a power of two")?;
            self.bytes((self.offset() as u64).wrapping_neg() & (alignment - 1))?;
        }
        Ok((number & !IS_ALIGNED, length))
    }

    #[cold]
    fn ends_early(&self) -> Failed {
        self.malformed("a part of it ends too early")
    }
}
