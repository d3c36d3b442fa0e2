//! Places in the source text.

/// A range of bytes in the source. `Span::NONE` is no place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NONE: Self = Self { start: u32::MAX, end: u32::MAX };

    pub const START: Self = Self { start: 0, end: 0 };

    pub fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::NONE
    }
}
