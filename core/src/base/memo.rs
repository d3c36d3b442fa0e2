//! The latest answers to a question that is asked again and again.

use super::{Result, hash_of};
use core::cell::Cell;
use core::hash::Hash;

const SLOTS: usize = 16;

/// Remembers some results of a function. Each key has one slot, and takes it from any other.
///
/// Built for size, it remembers nothing.
pub(crate) struct Memo<K, V>([Cell<Option<(K, V)>>; if cfg!(small) { 0 } else { SLOTS }]);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Memo<K, V> {
    /// What `compute` gives, which must depend on `key` alone. A failure is not remembered.
    #[inline(always)]
    pub fn get(&self, key: K, compute: impl FnOnce() -> Result<V>) -> Result<V> {
        if cfg!(small) {
            return compute();
        }
        let Some(slot) = self.0.get(hash_of(&key) as usize % SLOTS) else { return compute() };
        match slot.get() {
            Some((known, value)) if known == key => Ok(value),
            _ => compute().inspect(|&value| slot.set(Some((key, value)))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Memo;
    use crate::base::Failed;

    #[test]
    fn a_key_gets_its_own_answer() {
        let memo = Memo::default();
        for key in (0..100u32).chain(0..100) {
            assert_eq!(memo.get(key, || Ok(key * 3)), Ok(key * 3));
            assert_eq!(memo.get(key, || Err(Failed)).is_ok(), !cfg!(small));
        }
        assert_eq!(memo.get(100, || Err(Failed)), Err(Failed));
        assert_eq!(memo.get(100, || Ok(1)), Ok(1));
    }
}
