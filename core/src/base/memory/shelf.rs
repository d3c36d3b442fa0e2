//! A list of things that own memory, which a pool cannot hold.

use super::{Heap, Pool};
use crate::base::{Failed, Result};
use allocator_api2::alloc::{Allocator, Layout};
use core::ptr::NonNull;

/// Items by their number, each in a block of its own.
pub(crate) struct Shelf<T> {
    blocks: Pool<NonNull<T>>,
    heap: Heap,
}

impl<T> Shelf<T> {
    pub fn new(heap: Heap) -> Self {
        Self { blocks: Pool::new(heap), heap }
    }

    pub fn count(&self) -> u32 {
        self.blocks.count()
    }

    /// Adds an item, and gives its number.
    pub fn push(&mut self, item: T) -> Result<u32> {
        // With room for its address, the block cannot be lost.
        self.blocks.reserve(1)?;
        let (number, block) = (self.count(), self.heap.allocate(Layout::new::<T>()).map_err(|_| Failed)?.cast());
        // SAFETY: the block is new, and has the layout of a `T`.
        unsafe { block.write(item) };
        self.blocks.push(block).map(|()| number)
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        // SAFETY: `push` wrote a value to each block, which only this owns.
        self.blocks.get(number as usize).map(|block| unsafe { block.as_ref() })
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        // SAFETY: as in `get`.
        self.blocks.iter().map(|block| unsafe { block.as_ref() })
    }
}

impl<T> Drop for Shelf<T> {
    fn drop(&mut self) {
        for block in self.blocks.iter() {
            // SAFETY: the block holds a value and came from this heap with this layout, and neither is used again.
            unsafe {
                block.drop_in_place();
                self.heap.deallocate(block.cast(), Layout::new::<T>());
            }
        }
    }
}
