//! A vector of plain data whose every growth can fail.

use super::Heap;
use crate::base::{Failed, List, Result, stop_in_tests};
use allocator_api2::alloc::Layout;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;
use core::sync::atomic::{AtomicU32, Ordering};

/// The untyped part of a pool, so that the code that grows and frees exists once.
struct Block {
    start: NonNull<u8>,
    len: u32,
    /// The capacity above [`Block::BROKEN`]. A context has hundreds of pools, and a field for that flag would make each a
    /// quarter larger. It is atomic because contexts on several threads may read one program.
    state: AtomicU32,
    heap: Heap,
}

impl Block {
    /// Most of a context's many pools stay short, and a fixed buffer may be small.
    const LEAST_BYTES: usize = 32;
    /// Of every block, whatever its items.
    const ALIGNMENT: usize = 8;
    /// The pool has been given a bad index.
    const BROKEN: u32 = 1;

    fn capacity(&self) -> u32 {
        self.state.load(Ordering::Relaxed) >> 1
    }

    fn layout(item_size: usize, count: usize) -> Option<Layout> {
        Layout::from_size_align(item_size.checked_mul(count)?, Self::ALIGNMENT).ok()
    }

    #[cold]
    fn grow(&mut self, item_size: usize, extra: usize) -> Result {
        let needed = (self.len as usize).checked_add(extra).ok_or(Failed)?;
        let least = Self::LEAST_BYTES.checked_div(item_size).unwrap_or(0);
        let capacity = needed.max((self.capacity() as usize).saturating_mul(2).min(i32::MAX as usize)).max(least);
        let (Ok(count), Some(new), Some(old)) = (
            i32::try_from(capacity),
            Self::layout(item_size, capacity),
            Self::layout(item_size, self.capacity() as usize),
        ) else {
            return Err(Failed);
        };
        let block = match self.capacity() {
            0 => self.heap.0.allocate(new),
            // SAFETY: `start` came from this heap with the layout `old`, which is smaller than `new`.
            _ => unsafe { self.heap.0.grow(self.start, old, new) },
        };
        self.start = block.map_err(|_| Failed)?.cast();
        *self.state.get_mut() = *self.state.get_mut() & Self::BROKEN | (count as u32) << 1;
        Ok(())
    }

    /// Lengthens the block by `count` items, which the caller must write, and points at the first of them.
    #[inline(always)]
    fn claim(&mut self, item_size: usize, count: usize) -> Result<NonNull<u8>> {
        if count > (self.capacity() - self.len) as usize {
            self.grow(item_size, count)?;
        }
        // SAFETY: `len` items fit in the block.
        let first = unsafe { self.start.add(self.len as usize * item_size) };
        self.len += count as u32;
        Ok(first)
    }

    /// Gives the block `len` items, and says where the new ones are and how many. The caller must write those.
    fn set_len(&mut self, item_size: usize, len: usize) -> Result<(NonNull<u8>, usize)> {
        let extra = len.saturating_sub(self.len as usize);
        let room = self.claim(item_size, extra)?;
        self.len = len as u32;
        Ok((room, extra))
    }

    /// Appends `count` items.
    ///
    /// # Safety
    /// `items` points at so many items of this block's type, which lie outside the block.
    unsafe fn append(&mut self, item_size: usize, items: *const u8, count: usize) -> Result {
        let room = self.claim(item_size, count)?;
        // SAFETY: it is room for the items, which the caller promises.
        unsafe { room.as_ptr().copy_from_nonoverlapping(items, item_size * count) };
        Ok(())
    }

    #[cold]
    #[cfg_attr(debug_assertions, track_caller)]
    fn mark_broken(&self) {
        self.state.store(self.state.load(Ordering::Relaxed) | Self::BROKEN, Ordering::Relaxed);
        stop_in_tests("an index lies outside its pool");
    }

    fn free(&mut self, item_size: usize) {
        if let (1.., Some(layout)) = (self.capacity(), Self::layout(item_size, self.capacity() as usize)) {
            // SAFETY: `start` came from this heap with this layout, and the pool is not used again.
            unsafe { self.heap.0.deallocate(self.start, layout) }
        }
    }
}

/// A growable array in the caller's memory. It keeps its capacity when cleared, so reuse allocates nothing.
///
/// `at`, `set`, `edit` and `list` are for indices that must be valid. A bad one is a bug: it stops tests, and in a
/// release it marks the pool as broken, which makes the whole call fail. Use `get` where an item may be missing.
pub(crate) struct Pool<T: Copy> {
    block: Block,
    items: PhantomData<T>,
}

impl<T: Copy> Pool<T> {
    pub fn new(heap: Heap) -> Self {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= Block::ALIGNMENT) };
        let start = const { NonNull::new(core::ptr::without_provenance_mut(Block::ALIGNMENT)).unwrap() };
        Self { block: Block { start, len: 0, state: AtomicU32::new(0), heap }, items: PhantomData }
    }

    /// The length, which is also the index that the next item gets.
    pub fn count(&self) -> u32 {
        self.block.len
    }

    pub fn reserve(&mut self, extra: usize) -> Result {
        if extra <= (self.block.capacity() - self.block.len) as usize {
            return Ok(());
        }
        self.block.grow(size_of::<T>(), extra)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result {
        // A large item is moved by one shared routine, and not field by field at each place.
        if size_of::<T>() > 32 {
            return self.extend(&[item]).map(drop);
        }
        let slot = self.block.claim(size_of::<T>(), 1)?;
        // SAFETY: the slot is room for one item.
        unsafe { slot.cast().write(item) };
        Ok(())
    }

    /// Appends the items and says where they are.
    pub fn extend(&mut self, items: &[T]) -> Result<List<T>> {
        let added = List::new(self.block.len, items.len() as u32);
        // SAFETY: the items cannot be part of a pool that is borrowed mutably.
        unsafe { self.block.append(size_of::<T>(), items.as_ptr().cast(), items.len()) }.map(|()| added)
    }

    /// Appends one item and a few that follow it, with one test for room.
    pub fn push_with(&mut self, first: T, rest: &[T]) -> Result {
        let room = self.block.claim(size_of::<T>(), 1 + rest.len())?.cast::<T>();
        // SAFETY: it is room for all the items.
        unsafe {
            room.write(first);
            rest.iter().enumerate().for_each(|(n, &item)| room.add(1 + n).write(item));
        }
        Ok(())
    }

    pub fn copy_from(&mut self, items: &[T]) -> Result {
        self.clear();
        self.extend(items).map(drop)
    }

    /// Appends a copy of some of the pool's own items, and says where it is.
    pub fn extend_from_within(&mut self, list: List<T>) -> Result<List<T>> {
        let (start, len) = (self.block.len, self.list(list).len());
        let room = self.block.claim(size_of::<T>(), len)?;
        let items = self.block.start.cast::<T>().as_ptr().wrapping_add(list.start as usize);
        // SAFETY: it is room for the items, which all lie before it. An empty list may start anywhere, and is not read.
        unsafe { room.cast::<T>().as_ptr().copy_from_nonoverlapping(items, len) };
        Ok(self.since(start))
    }

    /// Puts the parts, in their order, before the items that are there.
    pub fn prepend(&mut self, parts: &[&[T]]) -> Result {
        let (kept, added) =
            (self.len(), parts.iter().try_fold(0usize, |sum, part| sum.checked_add(part.len())).ok_or(Failed)?);
        self.block.claim(size_of::<T>(), added)?;
        let mut next = self.block.start.cast::<T>();
        // SAFETY: there is room for all, and no part can lie in a pool that is borrowed mutably.
        unsafe {
            next.copy_to(next.add(added), kept);
            for part in parts {
                next.as_ptr().copy_from_nonoverlapping(part.as_ptr(), part.len());
                next = next.add(part.len());
            }
        }
        Ok(())
    }

    /// Truncates the pool, or pads it with `filler`.
    pub fn resize(&mut self, len: usize, filler: T) -> Result {
        let (room, extra) = self.block.set_len(size_of::<T>(), len)?;
        // SAFETY: it is room for `extra` items.
        (0..extra).for_each(|offset| unsafe { room.cast::<T>().add(offset).write(filler) });
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.block.len -= 1;
        Some(last)
    }

    pub fn truncate(&mut self, len: u32) {
        self.block.len = self.block.len.min(len);
    }

    pub fn clear(&mut self) {
        self.block.len = 0;
    }

    /// The items that were appended since the pool had `start` of them.
    pub fn since(&self, start: u32) -> List<T> {
        List::new(start, self.block.len.saturating_sub(start))
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn list(&self, list: List<T>) -> &[T] {
        match self.get(list.range()) {
            Some(items) => items,
            None => self.out_of_range(),
        }
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn at(&self, index: u32) -> T
    where
        T: Default,
    {
        match self.get(index as usize) {
            Some(item) => *item,
            None => self.out_of_range(),
        }
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set(&mut self, index: u32, item: T) {
        self.edit(index, |slot| *slot = item);
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn edit(&mut self, index: u32, change: impl FnOnce(&mut T)) {
        match self.get_mut(index as usize) {
            Some(item) => change(item),
            None => self.out_of_range(),
        }
    }

    /// Marks the pool as broken, and gives a placeholder.
    #[cfg_attr(debug_assertions, track_caller)]
    fn out_of_range<R: Default>(&self) -> R {
        self.block.mark_broken();
        R::default()
    }

    /// Whether it was ever given a bad index. Clearing does not reset this.
    pub fn is_broken(&self) -> bool {
        self.block.state.load(Ordering::Relaxed) & Block::BROKEN != 0
    }
}

impl<T: Copy> Deref for Pool<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised, and `start` is aligned even when nothing is allocated.
        unsafe { core::slice::from_raw_parts(self.block.start.cast().as_ptr(), self.block.len as usize) }
    }
}

impl<T: Copy> DerefMut for Pool<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the pool is borrowed mutably.
        unsafe { core::slice::from_raw_parts_mut(self.block.start.cast().as_ptr(), self.block.len as usize) }
    }
}

impl<T: Copy> Drop for Pool<T> {
    fn drop(&mut self) {
        self.block.free(size_of::<T>());
    }
}
