//! Stores each distinct item once, so that equal items have equal handles.

use super::{Arena, Failed, Handle, Heap, List, Pool, Result};
use core::hash::{Hash, Hasher};
use hashbrown::HashTable;

/// Folds one more word into a hash.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 32)
}

struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u64(u64::from_le_bytes(*word)));
        self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
    }

    fn write_u8(&mut self, word: u8) {
        self.write_u64(word.into());
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(crate) fn hash_of<T: Hash + ?Sized>(item: &T) -> u32 {
    let mut mixer = Mixer(0);
    item.hash(&mut mixer);
    mixer.finish() as u32
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    value: u32,
}

/// Finds 32-bit values by hash. The keys stay with the caller, so one table type serves every use.
pub(crate) struct Index(HashTable<Entry, Heap>);

impl Index {
    pub fn new(heap: Heap) -> Self {
        Self(HashTable::new_in(heap))
    }

    /// The table takes its bucket from a hash's low bits and its tag from the top seven.
    fn spread(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    #[cfg_attr(small, inline(never))]
    #[cfg_attr(not(small), inline(always))]
    pub fn find(&self, hash: u32, matches: &dyn Fn(u32) -> bool) -> Option<u32> {
        self.find_inline(hash, matches)
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn find_inline(&self, hash: u32, matches: impl Fn(u32) -> bool) -> Option<u32> {
        self.0.find(Self::spread(hash), |entry| entry.hash == hash && matches(entry.value)).map(|entry| entry.value)
    }

    #[inline(never)]
    pub fn replace(&mut self, hash: u32, old: u32, new: u32) {
        if let Some(entry) = self.0.find_mut(Self::spread(hash), |entry| entry.value == old) {
            entry.value = new;
        }
    }

    #[inline(never)]
    pub fn insert(&mut self, hash: u32, value: u32) -> Result {
        // A loop, so that the optimiser sees that the insertion never takes its own, aborting, way to grow.
        while self.0.capacity() == self.0.len() {
            self.reserve(1)?;
        }
        self.0.insert_unique(Self::spread(hash), Entry { hash, value }, |entry| Self::spread(entry.hash));
        Ok(())
    }

    /// Clears a table whose old entries do no harm, unless that would take far longer than making them did.
    #[inline(never)]
    pub fn tidy(&mut self) {
        if self.0.capacity() / 64 <= self.0.len() {
            self.0.clear();
        }
    }

    pub fn reserve(&mut self, extra: usize) -> Result {
        self.0.try_reserve(extra, |entry| Self::spread(entry.hash)).map_err(|_| Failed)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// An arena without duplicates.
pub(crate) struct Interner<H, T: Copy> {
    items: Arena<H, T>,
    index: Index,
}

impl<H: Handle, T: Copy + Default + Eq + Hash> Interner<H, T> {
    pub fn new(heap: Heap) -> Self {
        Self { items: Arena::new(heap), index: Index::new(heap) }
    }

    pub fn find(&self, item: &T) -> Option<H> {
        self.find_hashed(item, hash_of(item))
    }

    fn find_hashed(&self, item: &T, hash: u32) -> Option<H> {
        self.index.find(hash, &|index| self.items.get(index as usize) == Some(item)).map(H::new)
    }

    pub fn intern(&mut self, item: T) -> Result<H> {
        let hash = hash_of(&item);
        if let Some(found) = self.find_hashed(&item, hash) {
            return Ok(found);
        }
        let handle = self.items.push(item)?;
        self.index.insert(hash, handle.index())?;
        Ok(handle)
    }

    #[inline]
    pub fn at(&self, handle: H) -> T {
        self.items.at(handle)
    }

    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index() as usize)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.index.clear();
    }
}

/// Finds runs of some pool by hash.
struct Runs {
    /// The start and length of each.
    runs: Pool<(u32, u32)>,
    index: Index,
}

impl Runs {
    fn find(&self, hash: u32, matches: &dyn Fn(u32, u32) -> bool) -> Option<(u32, u32)> {
        let run = |number| self.runs.at(number);
        self.index.find(hash, &|number| matches(run(number).0, run(number).1)).map(run)
    }

    fn insert(&mut self, hash: u32, start: u32, len: u32) -> Result {
        self.runs.push((start, len))?;
        self.index.insert(hash, self.runs.count() - 1)
    }
}

/// Lists without duplicates: two of them are equal exactly when their [`List`]s are.
#[repr(C)]
pub(crate) struct ListInterner<T: Copy> {
    items: Pool<T>,
    lists: Runs,
}

impl<T: Copy + Eq + Hash> ListInterner<T> {
    pub fn new(heap: Heap) -> Self {
        Self { items: Pool::new(heap), lists: Runs { runs: Pool::new(heap), index: Index::new(heap) } }
    }

    #[cfg(feature = "printer")]
    pub fn find(&self, items: &[T]) -> Option<List<T>> {
        self.find_hashed(items, hash_of(items))
    }

    fn find_hashed(&self, items: &[T], hash: u32) -> Option<List<T>> {
        if items.is_empty() {
            return Some(List::default());
        }
        let (start, len) = self.lists.find(hash, &|start, len| self.list(List::new(start, len)) == items)?;
        Some(List::new(start, len))
    }

    pub fn intern(&mut self, items: &[T]) -> Result<List<T>> {
        let hash = hash_of(items);
        if let Some(list) = self.find_hashed(items, hash) {
            return Ok(list);
        }
        let list = self.items.extend(items)?;
        self.lists.insert(hash, list.start, list.len).map(|()| list)
    }

    #[inline]
    pub fn list(&self, list: List<T>) -> &[T] {
        self.items.list(list)
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.lists.runs.clear();
        self.lists.index.clear();
    }
}
