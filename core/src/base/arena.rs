//! Pools with typed indices.

use super::{Handle, Heap, Pool, Result};
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

/// A pool whose items are reached by one type of handle.
pub(crate) struct Arena<H, T: Copy> {
    items: Pool<T>,
    handles: PhantomData<H>,
}

impl<H: Handle, T: Copy + Default> Arena<H, T> {
    pub fn new(heap: Heap) -> Self {
        Self { items: Pool::new(heap), handles: PhantomData }
    }

    /// The handle that the next item gets.
    pub fn next(&self) -> H {
        H::new(self.items.count())
    }

    pub fn push(&mut self, item: T) -> Result<H> {
        let handle = self.next();
        self.items.push(item)?;
        Ok(handle)
    }

    /// The item of a handle that must be valid: see [`Pool::at`].
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn at(&self, handle: H) -> T {
        self.items.at(handle.index())
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn edit(&mut self, handle: H, change: impl FnOnce(&mut T)) {
        self.items.edit(handle.index(), change);
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::new(index as u32), item))
    }

    pub fn reserve(&mut self, extra: usize) -> Result {
        self.items.reserve(extra)
    }

    pub fn copy_from(&mut self, other: &Self) -> Result {
        self.items.copy_from(other)
    }

    /// Forgets `first` and every later item.
    pub fn truncate(&mut self, first: H) {
        self.items.truncate(first.index());
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn is_broken(&self) -> bool {
        self.items.is_broken()
    }
}

impl<H, T: Copy> Deref for Arena<H, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<H, T: Copy> DerefMut for Arena<H, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
