//! What is known about the bits of an integer, so that masks, extensions and alignment tests that change nothing vanish.

use super::Ty;

/// Lower bounds that hold for every lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Known {
    pub leading_zeros: u8,
    /// Bits below the sign bit that are copies of it.
    pub sign_copies: u8,
    pub trailing_zeros: u8,
}

impl Known {
    pub(super) fn new(width: i32, leading_zeros: i32, sign_copies: i32, trailing_zeros: i32) -> Self {
        let bound = |count: i32, most: i32| count.min(most).max(0) as u8;
        Self {
            leading_zeros: bound(leading_zeros, width),
            sign_copies: bound(sign_copies.max(leading_zeros - 1), width - 1),
            trailing_zeros: bound(trailing_zeros, width),
        }
    }

    pub(super) fn counts(self) -> (i32, i32, i32) {
        (self.leading_zeros.into(), self.sign_copies.into(), self.trailing_zeros.into())
    }

    /// What holds for a value that is one or the other.
    pub(super) fn either(self, other: Self) -> Self {
        Self {
            leading_zeros: self.leading_zeros.min(other.leading_zeros),
            sign_copies: self.sign_copies.min(other.sign_copies),
            trailing_zeros: self.trailing_zeros.min(other.trailing_zeros),
        }
    }

    /// The bits that may be set.
    pub fn possible(self, ty: Ty) -> u64 {
        ty.mask().unbounded_shr(self.leading_zeros.into()) & u64::MAX.unbounded_shl(self.trailing_zeros.into())
    }
}
