//! Typed 32-bit references into pools.

use super::{Heap, Pool, Result};
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut, Range};

/// An index that knows which table it belongs to.
pub(crate) trait Handle: Copy {
    fn new(index: u32) -> Self;
    fn index(self) -> u32;
}

/// Declares a [`Handle`] type. Its default value, `NONE`, refers to nothing.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(test, derive(Debug))]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub const NONE: Self = Self(u32::MAX);
        }

        impl Default for $name {
            fn default() -> Self {
                Self::NONE
            }
        }

        impl $crate::base::Handle for $name {
            fn new(index: u32) -> Self {
                Self(index)
            }

            fn index(self) -> u32 {
                self.0
            }
        }
    };
}
pub(crate) use handle;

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

    #[inline]
    pub fn push(&mut self, item: T) -> Result<H> {
        let handle = self.next();
        self.items.push(item)?;
        Ok(handle)
    }

    /// The item, or the default for `NONE`.
    #[inline]
    pub fn at(&self, handle: H) -> T {
        self.items.at(handle.index())
    }

    #[inline]
    pub fn edit(&mut self, handle: H, change: impl FnOnce(&mut T)) {
        if let Some(item) = self.items.get_mut(handle.index() as usize) {
            change(item);
        }
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::new(index as u32), item))
    }

    pub fn reserve(&mut self, extra: usize) -> Result {
        self.items.reserve(extra)
    }

    /// Forgets `first` and every later item.
    pub fn truncate(&mut self, first: H) {
        self.items.truncate(first.index());
    }

    pub fn clear(&mut self) {
        self.items.clear();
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

/// Declares a struct of pools that are all made from one heap and all cleared together.
///
/// They stay in their order, so the busiest can come first, where the code that reaches them is shortest.
macro_rules! pools {
    ($(#[$doc:meta])* $outer:vis struct $name:ident { $($(#[$field_doc:meta])* $visibility:vis $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[repr(C)]
        $outer struct $name { $($(#[$field_doc])* $visibility $field: $ty,)* }

        impl $name {
            #[inline(never)]
            pub fn new(heap: $crate::base::Heap) -> Self {
                Self { $($field: <$ty>::new(heap),)* }
            }

            /// Empties the pools and keeps their memory.
            #[inline(never)]
            pub fn clear(&mut self) {
                $(self.$field.clear();)*
            }
        }
    };
}
pub(crate) use pools;
