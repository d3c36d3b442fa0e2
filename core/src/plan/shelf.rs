//! A list of things that own memory, which a pool cannot hold.

use crate::base::{Failed, Heap, Result};
use hashbrown::HashTable;

/// Items by their number. A hash table is the one container of such items that needs no global allocator.
pub(super) struct Shelf<T>(HashTable<(u32, T), Heap>);

/// The table takes its bucket from the low bits and its tag from the high ones, so both must vary.
fn hash(number: u32) -> u64 {
    u64::from(number) | u64::from(number).reverse_bits()
}

impl<T> Shelf<T> {
    pub fn new(heap: Heap) -> Self {
        Self(HashTable::new_in(heap))
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    /// Adds an item, and gives its number.
    pub fn push(&mut self, item: T) -> Result<u32> {
        let number = self.count();
        // A loop, so that the optimiser sees that the insertion never takes its own, aborting, way to grow.
        while self.0.capacity() == self.0.len() {
            self.0.try_reserve(1, |entry| hash(entry.0)).map_err(|_| Failed)?;
        }
        self.0.insert_unique(hash(number), (number, item), |entry| hash(entry.0));
        Ok(number)
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        self.0.find(hash(number), |entry| entry.0 == number).map(|entry| &entry.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.count()).filter_map(|number| self.get(number))
    }
}
