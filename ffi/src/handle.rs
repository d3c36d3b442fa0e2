//! Handles that a context owns. They are in a list, so that destroying the context destroys them.

use crate::status::{OUT_OF_MEMORY, Result};
use allocator_api2::alloc::{Allocator, Layout};
use core::cell::Cell;
use core::ptr::{NonNull, null_mut};

/// What lies just before each handle's value. Its size suits any value's alignment.
#[repr(C, align(8))]
struct Link {
    owner: NonNull<()>,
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
    /// The node of the last handle that `take` ended. The next of its size reuses it, so a warm context allocates nothing.
    spare: Cell<Option<(NonNull<u8>, Layout)>>,
}

unsafe fn link_of<T>(handle: NonNull<T>) -> *mut Link {
    // SAFETY: the caller promises a handle, which is the value of a node.
    unsafe { handle.cast::<Link>().sub(1).as_ptr() }
}

/// What `Handles::adopt` was told owns a live handle.
pub(crate) unsafe fn owner<T>(handle: NonNull<T>) -> NonNull<()> {
    // SAFETY: the caller promises a live handle, so its link is live too.
    unsafe { (*link_of(handle)).owner }
}

/// Every call is given the same allocator as `memory`.
impl Handles {
    /// Makes a handle of a value.
    pub(crate) fn adopt<T>(&self, value: T, owner: NonNull<()>, memory: &dyn Allocator) -> Result<*mut T> {
        const { assert!(core::mem::offset_of!(Node<T>, value) == size_of::<Link>()) };
        // SAFETY: it is called only on the link of a `Node<T>` whose value is live.
        let drop_value = |link: *mut Link| unsafe { link.add(1).cast::<T>().drop_in_place() };
        let link = self.insert(Layout::new::<Node<T>>(), drop_value, owner, memory)?;
        // SAFETY: the node has room for the value after its link.
        unsafe {
            let handle = link.add(1).cast::<T>();
            handle.write(value);
            Ok(handle)
        }
    }

    /// Ends one of these handles, and returns its value.
    pub(crate) unsafe fn take<T>(&self, handle: NonNull<T>, memory: &dyn Allocator) -> T {
        self.free_spare(memory);
        // SAFETY: the caller promises a live handle, and gives it up, so the value is not dropped twice.
        unsafe {
            self.spare.set(self.remove(link_of(handle)));
            handle.read()
        }
    }

    pub(crate) fn free_spare(&self, memory: &dyn Allocator) {
        if let Some((node, layout)) = self.spare.take() {
            // SAFETY: the node came from this allocator with this layout, and is in no list.
            unsafe { memory.deallocate(node, layout) }
        }
    }

    /// Ends one of these handles, and drops its value.
    pub(crate) unsafe fn destroy<T>(&self, handle: NonNull<T>, memory: &dyn Allocator) {
        // SAFETY: the caller promises a live handle, and gives it up.
        unsafe { self.free(link_of(handle), memory) }
    }

    /// Destroys every handle. The caller promises that none is used again.
    pub(crate) unsafe fn destroy_all(&self, memory: &dyn Allocator) {
        while !self.first.get().is_null() {
            // SAFETY: the list holds only live nodes.
            unsafe { self.free(self.first.get(), memory) };
        }
        self.free_spare(memory);
    }

    fn insert(
        &self,
        layout: Layout,
        drop_value: unsafe fn(*mut Link),
        owner: NonNull<()>,
        memory: &dyn Allocator,
    ) -> Result<*mut Link> {
        let link: *mut Link = match self.spare.get() {
            Some((node, spare)) if spare == layout => {
                self.spare.set(None);
                node.cast().as_ptr()
            }
            _ => memory.allocate(layout).map_err(|_| OUT_OF_MEMORY)?.cast().as_ptr(),
        };
        let next = self.first.replace(link);
        // SAFETY: the new node starts with room for a link, and the list holds only live nodes.
        unsafe {
            link.write(Link { owner, previous: null_mut(), next, layout, drop_value });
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
                None => self.first.set(next),
            }
            if let Some(next) = next.as_mut() {
                next.previous = previous;
            }
            Some((NonNull::new(link)?.cast(), layout))
        }
    }

    unsafe fn free(&self, link: *mut Link, memory: &dyn Allocator) {
        // SAFETY: the caller promises a node of this list, and gives it up.
        unsafe {
            ((*link).drop_value)(link);
            if let Some((node, layout)) = self.remove(link) {
                memory.deallocate(node, layout);
            }
        }
    }
}
