//! Positions among the names of a record.

/// The position of a name among an operation's operands or results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Operand(u8),
    Result(u8),
}

/// The position of a name among an operation's attributes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct AttrSlot(pub u8);

impl AttrSlot {
    /// The number of the kind that an operation was written as, if the builder has made another of it.
    pub const ORIGIN: Self = Self(u8::MAX - 2);
    /// `operandSegmentSizes`, which every operation has for which `Record::has_segments` holds.
    pub const SEGMENTS: Self = Self(u8::MAX - 1);
    /// The blocks that a branch goes to, which are kept as an attribute since few operations have any.
    pub const SUCCESSORS: Self = Self(u8::MAX);
}

/// The position of a name among an operation's successors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SuccessorSlot(pub u8);
