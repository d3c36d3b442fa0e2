//! The caller's allocator, as the pools hold it.

use crate::base::Seed;
use allocator_api2::alloc::{AllocError, Allocator, Layout};
use core::marker::PhantomData;
use core::ptr::NonNull;

/// The caller's allocator, without the lifetime that would otherwise be on every type of the compiler.
///
/// Whatever holds a `Heap` must be owned, in the end, by a public type that holds its [`Lease`].
#[derive(Clone, Copy)]
pub(crate) struct Heap(pub(super) &'static dyn Allocator);

impl Heap {
    pub fn seed(self) -> Seed {
        Seed::new(self.0)
    }
}

/// Keeps an allocator borrowed for as long as the pools beside this field live.
#[derive(Clone)]
pub(crate) struct Lease<'m> {
    heap: Heap,
    borrow: PhantomData<&'m dyn Allocator>,
}

impl<'m> Lease<'m> {
    pub fn new(allocator: &'m dyn Allocator) -> Self {
        // SAFETY: only the lifetime changes, and every owner of the heap keeps this lease, which holds the borrow.
        let erased = unsafe { core::mem::transmute::<&'m dyn Allocator, &'static dyn Allocator>(allocator) };
        Self { heap: Heap(erased), borrow: PhantomData }
    }

    pub fn heap(&self) -> Heap {
        self.heap
    }
}

/// Makes the borrow checker require the allocator to be alive while the lease's owner drops its pools.
impl Drop for Lease<'_> {
    fn drop(&mut self) {}
}

// SAFETY: both calls go unchanged to one allocator, which outlives every copy of the heap.
unsafe impl Allocator for Heap {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        self.0.allocate(layout)
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.0.deallocate(block, layout) }
    }
}
