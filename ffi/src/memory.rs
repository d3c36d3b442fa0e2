//! The two sources of memory that a caller can give.

use crate::arguments::{array_mut, growable};
use crate::status::{Result, misuse};
use allocator_api2::alloc::{AllocError, Allocator, Layout};
use core::ffi::c_void;
use core::ptr::NonNull;
use spvlower_core::FixedBuffer;

/// Returns `size` bytes at a multiple of `alignment`, or null. `size` is never 0; `alignment` is at most 16.
pub type spvl_allocate_fn =
    Option<unsafe extern "C" fn(user_data: *mut c_void, size: usize, alignment: usize) -> *mut c_void>;

/// Returns a larger block with the contents of `original`, which it frees; or null, leaving `original` as it was.
pub type spvl_reallocate_fn = Option<
    unsafe extern "C" fn(user_data: *mut c_void, original: *mut c_void, size: usize, alignment: usize) -> *mut c_void,
>;

/// Frees a block, which is never null.
pub type spvl_free_fn = Option<unsafe extern "C" fn(user_data: *mut c_void, memory: *mut c_void)>;

/// Where a context gets all its memory, its own included. Set either the callbacks or the buffer.
#[repr(C)]
pub struct spvl_memory {
    pub size: u32,
    /// Must be 0.
    pub reserved: u32,
    /// Passed to each callback.
    pub user_data: *mut c_void,
    pub allocate: spvl_allocate_fn,
    /// May be null: a block then grows by allocating, copying and freeing.
    pub reallocate: spvl_reallocate_fn,
    /// Not called `free`, which debugging heaps define as a macro.
    pub deallocate: spvl_free_fn,
    /// Memory of any alignment that belongs to the context until it is destroyed.
    pub buffer: *mut c_void,
    pub buffer_size: usize,
}

growable!(spvl_memory);

pub(crate) struct Callbacks {
    user_data: *mut c_void,
    allocate: unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void,
    reallocate: spvl_reallocate_fn,
    deallocate: unsafe extern "C" fn(*mut c_void, *mut c_void),
}

pub(crate) enum Source {
    Callbacks(Callbacks),
    Buffer(FixedBuffer<'static>),
}

impl Source {
    pub unsafe fn new(memory: &spvl_memory) -> Result<Self> {
        let has_buffer = !memory.buffer.is_null() || memory.buffer_size != 0;
        match (memory.reserved, memory.allocate, memory.reallocate, memory.deallocate, has_buffer) {
            (0, Some(allocate), reallocate, Some(deallocate), false) => {
                Ok(Self::Callbacks(Callbacks { user_data: memory.user_data, allocate, reallocate, deallocate }))
            }
            (0, None, None, None, true) => {
                // SAFETY: the caller lends the buffer for as long as the context lives, and this dies with it.
                Ok(Self::Buffer(FixedBuffer::new(unsafe { array_mut(memory.buffer.cast(), memory.buffer_size) }?)))
            }
            _ => Err(misuse!("spvl_memory needs either callbacks or a buffer")),
        }
    }

    fn allocator(&self) -> &dyn Allocator {
        match self {
            Self::Callbacks(callbacks) => callbacks,
            Self::Buffer(buffer) => buffer,
        }
    }
}

type Block = core::result::Result<NonNull<[u8]>, AllocError>;

fn block(start: *mut c_void, layout: Layout) -> Block {
    Ok(NonNull::slice_from_raw_parts(NonNull::new(start.cast()).ok_or(AllocError)?, layout.size()))
}

// SAFETY: every call goes unchanged to the same allocator.
unsafe impl Allocator for Source {
    fn allocate(&self, layout: Layout) -> Block {
        self.allocator().allocate(layout)
    }

    unsafe fn deallocate(&self, start: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.allocator().deallocate(start, layout) }
    }

    unsafe fn grow(&self, start: NonNull<u8>, old: Layout, new: Layout) -> Block {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.allocator().grow(start, old, new) }
    }
}

// SAFETY: the header asks of the callbacks what this trait asks of an allocator.
unsafe impl Allocator for Callbacks {
    fn allocate(&self, layout: Layout) -> Block {
        // SAFETY: the callbacks take their user data, and only a block that they gave is freed.
        unsafe {
            let start = (self.allocate)(self.user_data, layout.size().max(1), layout.align());
            if start.addr() & (layout.align() - 1) != 0 {
                (self.deallocate)(self.user_data, start);
                return Err(AllocError);
            }
            block(start, layout)
        }
    }

    unsafe fn deallocate(&self, start: NonNull<u8>, _: Layout) {
        // SAFETY: the caller promises that the block came from these callbacks.
        unsafe { (self.deallocate)(self.user_data, start.as_ptr().cast()) }
    }

    unsafe fn grow(&self, start: NonNull<u8>, old: Layout, new: Layout) -> Block {
        // SAFETY: the caller promises a block from these callbacks with the layout `old`, and gives it up on success.
        unsafe {
            if let Some(reallocate) = self.reallocate.filter(|_| old.align() == new.align()) {
                return block(reallocate(self.user_data, start.as_ptr().cast(), new.size().max(1), new.align()), new);
            }
            let larger = self.allocate(new)?;
            larger.cast().copy_from_nonoverlapping(start, old.size());
            self.deallocate(start, old);
            Ok(larger)
        }
    }
}
