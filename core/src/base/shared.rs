//! A pool that several layers change through shared references.

use super::{BrokenFlag, Failed, Heap, List, Pool, Result};
use core::cell::{Ref, RefCell, RefMut};

const CONFLICT: &str = "a shared pool is changed while it is borrowed";

/// A [`Pool`] whose methods all take `&self`. Items are copied out, so only [`SharedPool::borrow`] holds a borrow.
///
/// A change during such a borrow is a bug, and marks the pool as broken, as a bad index does.
pub(crate) struct SharedPool<T: Copy> {
    pool: RefCell<Pool<T>>,
    broken: BrokenFlag,
}

impl<T: Copy> SharedPool<T> {
    pub fn new(heap: Heap) -> Self {
        Self { pool: RefCell::new(Pool::new(heap)), broken: BrokenFlag::default() }
    }

    #[cfg_attr(debug_assertions, track_caller)]
    fn checked<B>(&self, borrow: Option<B>) -> Result<B> {
        if borrow.is_none() {
            self.broken.raise(CONFLICT);
        }
        borrow.ok_or(Failed)
    }

    #[cfg_attr(debug_assertions, track_caller)]
    fn read(&self) -> Result<Ref<'_, Pool<T>>> {
        self.checked(self.pool.try_borrow().ok())
    }

    #[cfg_attr(debug_assertions, track_caller)]
    fn write(&self) -> Result<RefMut<'_, Pool<T>>> {
        self.checked(self.pool.try_borrow_mut().ok())
    }

    /// All the items. The pool must not be changed while the result lives.
    pub fn borrow(&self) -> Result<Ref<'_, [T]>> {
        Ok(Ref::map(self.read()?, |pool| &**pool))
    }

    pub fn count(&self) -> u32 {
        self.read().map_or(0, |pool| pool.count())
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    pub fn is_broken(&self) -> bool {
        self.broken.is_broken() | self.pool.try_borrow().map_or(true, |pool| pool.is_broken())
    }

    /// An item that may be missing.
    pub fn get(&self, index: u32) -> Option<T> {
        self.read().ok()?.get(index as usize).copied()
    }

    pub fn last(&self) -> Option<T> {
        self.read().ok()?.last().copied()
    }

    /// An item that must be there.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn at(&self, index: u32) -> T
    where
        T: Default,
    {
        match self.pool.try_borrow() {
            Ok(pool) => pool.at(index),
            Err(_) => self.broken.require(None, CONFLICT),
        }
    }

    /// Copies of the items that are there now. The pool may grow meanwhile.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone
    where
        T: Default,
    {
        self.items(self.since(0))
    }

    /// Copies of the items of a list. The pool may grow meanwhile.
    pub fn items(&self, list: List<T>) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone
    where
        T: Default,
    {
        (list.start..list.start.saturating_add(list.len)).map(|index| self.at(index))
    }

    /// The items that were appended since the pool had `start` of them.
    pub fn since(&self, start: u32) -> List<T> {
        List::new(start, self.count().saturating_sub(start))
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set(&self, index: u32, item: T) {
        self.edit(index, |slot| *slot = item);
    }

    /// Changes an item that must be there. `change` must not use the pool.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn edit(&self, index: u32, change: impl FnOnce(&mut T)) {
        if let Ok(mut pool) = self.write() {
            pool.edit(index, change);
        }
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn push(&self, item: T) -> Result {
        self.write()?.push(item)
    }

    pub fn pop(&self) -> Option<T> {
        self.write().ok()?.pop()
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn extend(&self, items: &[T]) -> Result<List<T>> {
        self.write()?.extend(items)
    }

    pub fn extend_from_within(&self, list: List<T>) -> Result<List<T>> {
        self.write()?.extend_from_within(list)
    }

    pub fn resize(&self, len: usize, filler: T) -> Result {
        self.write()?.resize(len, filler)
    }

    pub fn truncate(&self, len: u32) {
        if let Ok(mut pool) = self.write() {
            pool.truncate(len);
        }
    }

    pub fn clear(&self) {
        self.truncate(0);
    }
}
