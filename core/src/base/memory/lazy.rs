//! Working memory that most callers never need, and so should not pay for.

use super::Heap;
use crate::base::{Failed, Result};
use allocator_api2::alloc::{Allocator, Layout};
use core::ptr::NonNull;

/// A value in a block of its own, which is allocated when it is first used.
pub(crate) struct Lazy<T> {
    block: Option<NonNull<T>>,
    heap: Heap,
}

impl<T> Lazy<T> {
    pub fn new(heap: Heap) -> Self {
        Self { block: None, heap }
    }

    pub fn get(&self) -> Option<&T> {
        // SAFETY: `get_or_make` wrote a value there, which only this owns.
        self.block.map(|block| unsafe { block.as_ref() })
    }

    pub fn get_or_make(&mut self, make: fn(Heap) -> T) -> Result<&mut T> {
        let mut block = match self.block {
            Some(block) => block,
            None => {
                let block = self.heap.allocate(Layout::new::<T>()).map_err(|_| Failed)?.cast();
                // SAFETY: the block is new, and has the layout of a `T`.
                unsafe { block.write(make(self.heap)) };
                *self.block.insert(block)
            }
        };
        // SAFETY: as in `get`, and this is borrowed mutably.
        Ok(unsafe { block.as_mut() })
    }
}

impl<T> Drop for Lazy<T> {
    fn drop(&mut self) {
        let Some(block) = self.block else { return };
        // SAFETY: the block holds a value and came from this heap with this layout, and neither is used again.
        unsafe {
            block.drop_in_place();
            self.heap.deallocate(block.cast(), Layout::new::<T>());
        }
    }
}
