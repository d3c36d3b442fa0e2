//! Ranges of a pool.

use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ops::Range;

/// A run of consecutive items in a pool of `T`.
#[derive(Clone, Copy)]
pub(crate) struct List<T> {
    pub start: u32,
    pub len: u32,
    items: PhantomData<T>,
}

impl<T> List<T> {
    pub const fn new(start: u32, len: u32) -> Self {
        Self { start, len, items: PhantomData }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..(self.start as usize).wrapping_add(self.len as usize)
    }

    /// At most `len` items, starting `skip` items in.
    pub fn slice(&self, skip: u32, len: u32) -> Self {
        let skip = skip.min(self.len);
        Self::new(self.start.wrapping_add(skip), len.min(self.len - skip))
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.start, self.len) == (other.start, other.len)
    }
}

impl<T> Eq for List<T> {}

impl<T> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(u64::from(self.start) << 32 | u64::from(self.len));
    }
}
