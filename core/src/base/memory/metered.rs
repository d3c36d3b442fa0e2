//! Counts what another allocator hands out.

use allocator_api2::alloc::{AllocError, Allocator, Layout};
use core::cell::Cell;
use core::ptr::NonNull;

/// An [`Allocator`] that knows how many bytes of another are in use.
pub struct Metered<A> {
    inner: A,
    live: Cell<usize>,
    peak: Cell<usize>,
}

impl<A> Metered<A> {
    /// Starts counting from zero.
    pub fn new(inner: A) -> Self {
        Self { inner, live: Cell::new(0), peak: Cell::new(0) }
    }

    /// The allocator that does the work.
    pub fn inner(&self) -> &A {
        &self.inner
    }

    /// The bytes in use now.
    pub fn live(&self) -> usize {
        self.live.get()
    }

    /// The most bytes that were in use at once.
    pub fn peak(&self) -> usize {
        self.peak.get()
    }

    fn count(&self, freed: usize, taken: usize) {
        self.live.set(self.live().wrapping_sub(freed).wrapping_add(taken));
        self.peak.set(self.peak().max(self.live()));
    }

    /// Reports only the size that was asked for, so that the block is freed with the size that was counted.
    fn granted(&self, block: NonNull<[u8]>, freed: usize, layout: Layout) -> NonNull<[u8]> {
        self.count(freed, layout.size());
        NonNull::slice_from_raw_parts(block.cast(), layout.size())
    }
}

// SAFETY: every call goes unchanged to one allocator.
unsafe impl<A: Allocator> Allocator for Metered<A> {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        Ok(self.granted(self.inner.allocate(layout)?, 0, layout))
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        self.count(layout.size(), 0);
        // SAFETY: the caller's promise is passed on.
        unsafe { self.inner.deallocate(block, layout) }
    }

    unsafe fn grow(&self, block: NonNull<u8>, old: Layout, new: Layout) -> Result<NonNull<[u8]>, AllocError> {
        // SAFETY: the caller's promise is passed on.
        Ok(self.granted(unsafe { self.inner.grow(block, old, new) }?, old.size(), new))
    }
}
