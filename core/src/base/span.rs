//! Places in the source text.

/// A range of bytes in the source. `Span::NONE` is no place.
///
/// A text has less than 2 GiB. Where there is no text, a span above that stands for one of the program's `loc`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NONE: Self = Self { start: u32::MAX, end: u32::MAX };

    pub const START: Self = Self { start: 0, end: 0 };

    const FIRST_LOC: u32 = 1 << 31;

    pub fn of_loc(number: u32) -> Self {
        let start = number.saturating_add(Self::FIRST_LOC);
        Self { start, end: start }
    }

    pub fn loc_number(self) -> Option<u32> {
        self.start.checked_sub(Self::FIRST_LOC)
    }

    pub fn is_text(self) -> bool {
        self.start < Self::FIRST_LOC
    }

    pub fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::NONE
    }
}
