//! The keys of the helper functions.

/// The functions that a module has at most one of.
#[derive(Clone, Copy)]
pub(super) enum Helper {
    LongDivision,
    Remainder,
    DoubleRemainder,
    AngleReduction,
}
