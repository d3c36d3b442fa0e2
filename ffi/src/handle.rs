//! Handles that a context owns. They are in a list, so that destroying the context destroys them.

use crate::context::spvl_context;
use crate::diagnostic::{Failure, Result, SPVL_ERROR_OUT_OF_MEMORY};
use allocator_api2::alloc::{Allocator, Layout};
use core::cell::Cell;
use core::ptr::{NonNull, null_mut};

/// What lies just before each handle's value. Its size suits any value's alignment.
#[repr(C, align(8))]
struct Link {
    context: NonNull<spvl_context>,
    previous: *mut Link,
    next: *mut Link,
    layout: Layout,
    drop_value: unsafe fn(*mut Link),
}

#[repr(C)]
struct Node<T> {
    link: Link,
    value: T,
}

#[derive(Default)]
pub(crate) struct Handles {
    first: Cell<*mut Link>,
    /// The node of a handle that was dissolved, for the next of its size: a warm context allocates nothing.
    spare: Cell<Option<(NonNull<u8>, Layout)>>,
}

pub(crate) const OUT_OF_MEMORY: &Failure = &Failure::Other(SPVL_ERROR_OUT_OF_MEMORY, "out of memory");

unsafe fn link_of<T>(handle: NonNull<T>) -> *mut Link {
    // SAFETY: the caller promises a handle, which is the value of a node.
    unsafe { handle.cast::<Link>().sub(1).as_ptr() }
}

/// The context that owns a live handle.
pub(crate) unsafe fn owner<'a, T>(handle: NonNull<T>) -> &'a spvl_context {
    // SAFETY: a handle never outlives its context.
    unsafe { (*link_of(handle)).context.as_ref() }
}

/// Destroys a handle, unless it is null or this is a callback of a call that may be using it.
pub(crate) unsafe fn destroy<T>(handle: *mut T) {
    let Some(handle) = NonNull::new(handle) else { return };
    // SAFETY: the caller promises a live handle, and gives it up.
    unsafe {
        let context = owner(handle);
        context.call(|_| {
            context.free(link_of(handle));
            Ok(())
        });
    }
}

impl spvl_context {
    /// Makes a handle of a value.
    pub(crate) fn adopt<T>(&self, value: T) -> Result<*mut T> {
        const { assert!(core::mem::offset_of!(Node<T>, value) == size_of::<Link>()) };
        // SAFETY: it is called only on the link of a `Node<T>` whose value is live.
        let drop_value = |link: *mut Link| unsafe { link.add(1).cast::<T>().drop_in_place() };
        let link = self.insert(Layout::new::<Node<T>>(), drop_value)?;
        // SAFETY: the node has room for the value after its link.
        unsafe {
            let handle = link.add(1).cast::<T>();
            handle.write(value);
            Ok(handle)
        }
    }

    /// Ends one of this context's handles, and returns its value.
    pub(crate) unsafe fn dissolve<T>(&self, handle: NonNull<T>) -> T {
        self.free_spare();
        // SAFETY: the caller promises a live handle, and gives it up, so the value is not dropped twice.
        unsafe {
            self.handles.spare.set(self.remove(link_of(handle)));
            handle.read()
        }
    }

    pub(crate) fn free_spare(&self) {
        if let Some((node, layout)) = self.handles.spare.take() {
            // SAFETY: the node came from this allocator with this layout, and is in no list.
            unsafe { self.memory.deallocate(node, layout) }
        }
    }

    /// Destroys every handle. The caller promises that none is used again.
    pub(crate) unsafe fn free_handles(&self) {
        while !self.handles.first.get().is_null() {
            // SAFETY: the list holds only live nodes.
            unsafe { self.free(self.handles.first.get()) };
        }
        self.free_spare();
    }

    fn insert(&self, layout: Layout, drop_value: unsafe fn(*mut Link)) -> Result<*mut Link> {
        let link: *mut Link = match self.handles.spare.get() {
            Some((node, spare)) if spare == layout => {
                self.handles.spare.set(None);
                node.cast().as_ptr()
            }
            _ => self.memory.allocate(layout).map_err(|_| OUT_OF_MEMORY)?.cast().as_ptr(),
        };
        let next = self.handles.first.replace(link);
        // SAFETY: the new node starts with room for a link, and the list holds only live nodes.
        unsafe {
            link.write(Link { context: self.into(), previous: null_mut(), next, layout, drop_value });
            if let Some(next) = next.as_mut() {
                next.previous = link;
            }
        }
        Ok(link)
    }

    unsafe fn remove(&self, link: *mut Link) -> Option<(NonNull<u8>, Layout)> {
        // SAFETY: the caller promises a node of this list, whose neighbours are live too.
        unsafe {
            let Link { previous, next, layout, .. } = *link;
            match previous.as_mut() {
                Some(previous) => previous.next = next,
                None => self.handles.first.set(next),
            }
            if let Some(next) = next.as_mut() {
                next.previous = previous;
            }
            Some((NonNull::new(link)?.cast(), layout))
        }
    }

    unsafe fn free(&self, link: *mut Link) {
        // SAFETY: the caller promises a node of this list, and gives it up.
        unsafe {
            ((*link).drop_value)(link);
            if let Some((node, layout)) = self.remove(link) {
                self.memory.deallocate(node, layout);
            }
        }
    }
}
