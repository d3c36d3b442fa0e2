//! Stores each distinct item once, so that equal items have equal handles.

use super::{Arena, Failed, Handle, Heap, List, Pool, Result, Seed};
use core::hash::Hash;
use hashbrown::{HashTable, hash_table};

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    value: u32,
}

/// Finds 32-bit values by hash. The keys stay with the caller, so one table type serves every use.
pub(crate) struct Index {
    table: HashTable<Entry, Heap>,
    seed: Seed,
}

impl Index {
    pub fn new(heap: Heap) -> Self {
        Self { table: HashTable::new_in(heap), seed: heap.seed() }
    }

    /// The hash that this table files a key under.
    pub fn hash<K: Hash + ?Sized>(&self, key: &K) -> u32 {
        self.seed.hash(key)
    }

    /// As [`Index::hash`], for a key that is a text.
    pub fn hash_text(&self, text: &[u8]) -> u32 {
        self.seed.hash_text(text)
    }

    /// As [`Index::hash`], for a key that is four words and any further ones.
    pub fn hash_words(&self, first: [u32; 4], rest: &[u32]) -> u32 {
        self.seed.hash_words(first, rest)
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// The table takes its bucket from a hash's low bits and its tag from the top seven.
    fn spread(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    /// The values that are filed under a hash. All who search this way share one copy of the probing.
    pub fn candidates(&self, hash: u32) -> impl Iterator<Item = u32> {
        (0..usize::MAX).map_while(move |n| self.candidate(hash, n))
    }

    /// Each call probes anew, since a hash seldom has a second value.
    fn candidate(&self, hash: u32, n: usize) -> Option<u32> {
        self.table.iter_hash(Self::spread(hash)).filter(|entry| entry.hash == hash).nth(n).map(|entry| entry.value)
    }

    /// The first of the [`Index::candidates`] that matches. It is faster and larger, so it is for the hot path.
    pub fn find(&self, hash: u32, matches: impl Fn(u32) -> bool) -> Option<u32> {
        self.table.find(Self::spread(hash), |entry| entry.hash == hash && matches(entry.value)).map(|entry| entry.value)
    }

    /// The value that `matches`, which the caller may replace. If there is none, `new` is filed.
    pub fn find_or_insert(&mut self, hash: u32, matches: impl Fn(u32) -> bool, new: u32) -> Result<Option<&mut u32>> {
        self.make_room()?;
        let matches = |entry: &Entry| entry.hash == hash && matches(entry.value);
        Ok(match self.table.entry(Self::spread(hash), matches, |entry| Self::spread(entry.hash)) {
            hash_table::Entry::Occupied(found) => Some(&mut found.into_mut().value),
            hash_table::Entry::Vacant(place) => {
                place.insert(Entry { hash, value: new });
                None
            }
        })
    }

    pub fn insert(&mut self, hash: u32, value: u32) -> Result {
        self.find_or_insert(hash, |_| false, value).map(drop)
    }

    /// Takes a value out, if it is filed under this hash.
    pub fn remove(&mut self, hash: u32, value: u32) {
        if let Ok(found) = self.table.find_entry(Self::spread(hash), |entry| entry.value == value) {
            found.remove();
        }
    }

    /// An insertion aborts if it cannot grow the table. The loop shows the optimiser that it never has to.
    #[inline(always)]
    fn make_room(&mut self) -> Result {
        while self.table.capacity() == self.table.len() {
            self.reserve(1)?;
        }
        Ok(())
    }

    #[cold]
    pub fn reserve(&mut self, extra: usize) -> Result {
        self.table.try_reserve(extra, |entry| Self::spread(entry.hash)).map_err(|_| Failed)
    }

    /// The hashes are copied too, and with them the seed.
    pub fn copy_from(&mut self, other: &Self) -> Result {
        self.clear();
        self.seed = other.seed;
        self.reserve(other.table.len())?;
        other.table.iter().try_for_each(|entry| self.insert(entry.hash, entry.value))
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Empties a table whose old entries do no harm, unless they are too few to pay for that.
    pub fn clear_unless_sparse(&mut self) {
        if self.table.len() >= self.table.capacity() / 64 {
            self.table.clear();
        }
    }

    /// It has no lookup that can go wrong. `pools!` asks every field.
    pub fn is_broken(&self) -> bool {
        false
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
        self.find_hashed(item, self.index.hash(item))
    }

    fn find_hashed(&self, item: &T, hash: u32) -> Option<H> {
        self.index.candidates(hash).find(|&index| self.items.get(index as usize) == Some(item)).map(H::new)
    }

    pub fn intern(&mut self, item: T) -> Result<H> {
        let hash = self.index.hash(&item);
        if let Some(found) = self.find_hashed(&item, hash) {
            return Ok(found);
        }
        let handle = self.items.push(item)?;
        self.index.insert(hash, handle.index())?;
        Ok(handle)
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn at(&self, handle: H) -> T {
        self.items.at(handle)
    }

    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index() as usize)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn copy_from(&mut self, other: &Self) -> Result {
        self.items.copy_from(&other.items).and_then(|()| self.index.copy_from(&other.index))
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.index.clear();
    }

    pub fn is_broken(&self) -> bool {
        self.items.is_broken()
    }
}

/// Finds runs of some pool by hash.
struct Runs {
    /// The start and length of each.
    runs: Pool<(u32, u32)>,
    index: Index,
}

impl Runs {
    fn find(&self, hash: u32, matches: impl Fn(u32, u32) -> bool) -> Option<(u32, u32)> {
        self.index.candidates(hash).map(|number| self.runs.at(number)).find(|&(start, len)| matches(start, len))
    }

    fn insert(&mut self, hash: u32, start: u32, len: u32) -> Result {
        self.runs.push((start, len))?;
        self.index.insert(hash, self.runs.count() - 1)
    }
}

/// Lists without duplicates: two of them are equal exactly when their [`List`]s are.
pub(crate) struct ListInterner<T: Copy> {
    items: Pool<T>,
    lists: Runs,
}

impl<T: Copy + Eq + Hash> ListInterner<T> {
    pub fn new(heap: Heap) -> Self {
        Self { items: Pool::new(heap), lists: Runs { runs: Pool::new(heap), index: Index::new(heap) } }
    }

    #[cfg(any(feature = "plan", feature = "printer"))]
    pub fn find(&self, items: &[T]) -> Option<List<T>> {
        self.find_hashed(items, self.lists.index.hash(items))
    }

    fn find_hashed(&self, items: &[T], hash: u32) -> Option<List<T>> {
        if items.is_empty() {
            return Some(List::default());
        }
        let (start, len) = self.lists.find(hash, |start, len| self.list(List::new(start, len)).iter().eq(items))?;
        Some(List::new(start, len))
    }

    pub fn intern(&mut self, items: &[T]) -> Result<List<T>> {
        let hash = self.lists.index.hash(items);
        if let Some(list) = self.find_hashed(items, hash) {
            return Ok(list);
        }
        let list = self.items.extend(items)?;
        self.lists.insert(hash, list.start, list.len).map(|()| list)
    }

    #[cfg(feature = "plan")]
    pub fn holds(&self, list: List<T>) -> bool {
        list.within(&self.items).is_some()
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn list(&self, list: List<T>) -> &[T] {
        self.items.list(list)
    }

    pub fn copy_from(&mut self, other: &Self) -> Result {
        self.items.copy_from(&other.items)?;
        self.lists.runs.copy_from(&other.lists.runs)?;
        self.lists.index.copy_from(&other.lists.index)
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.lists.runs.clear();
        self.lists.index.clear();
    }

    pub fn is_broken(&self) -> bool {
        self.items.is_broken() || self.lists.runs.is_broken()
    }
}
