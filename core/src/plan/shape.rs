//! Sizes and strides.

use super::term::Term;
use crate::base::{Handle, List};
use core::num::NonZeroU32;

/// Sizes, among the integers of a table of terms. Equal shapes are the same list.
pub(super) type Shape = List<i64>;

/// Where the elements of a shaped value lie in a tensor.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct LayoutData {
    /// It may be known only on the device, but it always keeps the view inside its tensor.
    pub offset: Term,
    pub shape: Shape,
    pub strides: List<i64>,
}

/// A graph's handle of a [`LayoutData`]. It is never 0, so that a view or a failure comes back in two registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layout(NonZeroU32);

impl Handle for Layout {
    fn new(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }

    fn index(self) -> u32 {
        self.0.get() - 1
    }
}

/// A quotient of positive numbers, rounded up.
pub(super) fn divide_up(dividend: i64, divisor: i64) -> i64 {
    (dividend as u64).div_ceil((divisor as u64).max(1)) as i64
}
