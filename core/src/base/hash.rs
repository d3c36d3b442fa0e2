//! Hashing that an input cannot be built against.

use core::hash::{Hash, Hasher};

/// Folds one more word into a hash. Both halves of the product count, so a change to one word cannot be cancelled by a
/// change to the next without knowing the hash so far.
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Chooses one of many hash functions, so that names and constants cannot be picked to collide.
///
/// The library has no source of randomness, so a seed is made of addresses, which the system randomises. Tables are
/// iterated only to copy them, so no output depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Seed(u64);

impl Seed {
    /// A seed from the addresses of `object`, of the stack and of the library.
    pub fn new<T: ?Sized>(object: *const T) -> Self {
        let addresses = [object.addr(), (&raw const object).addr(), "spvlower".as_ptr().addr()];
        Self(addresses.into_iter().fold(0, |seed, address| mix(seed, address as u64)))
    }

    pub fn hash<T: Hash + ?Sized>(self, item: &T) -> u32 {
        let mut mixer = Mixer(self.0);
        item.hash(&mut mixer);
        mixer.finish() as u32
    }

    /// Hashes a text, with one multiplication for each eight bytes.
    pub fn hash_text(self, text: &[u8]) -> u32 {
        mix_bytes(self.0 ^ text.len() as u64, text) as u32
    }

    /// Hashes four words with two multiplications, and any further ones with one each.
    pub fn hash_words(self, [a, b, c, d]: [u32; 4], rest: &[u32]) -> u32 {
        let pair = |low, high| u64::from(high) << 32 | u64::from(low);
        rest.iter().fold(mix(mix(self.0, pair(a, b)), pair(c, d)), |hash, &word| mix(hash, word.into())) as u32
    }
}

/// Fewer than eight bytes as one word, which differs for any two texts of the same length.
fn short_word(bytes: &[u8]) -> u64 {
    let word = |bytes| u64::from(u32::from_le_bytes(bytes));
    match (bytes, bytes) {
        // Four bytes from each end, which overlap.
        (&[a, b, c, d, ..], &[.., w, x, y, z]) => word([w, x, y, z]) << 32 | word([a, b, c, d]),
        (&[a, b, ..], &[.., z]) => word([a, b, z, 0]),
        (&[a], _) => a.into(),
        _ => 0,
    }
}

/// Folds bytes into a hash that their length is already part of.
fn mix_bytes(mut hash: u64, mut bytes: &[u8]) -> u64 {
    while let Some((word, rest)) = bytes.split_first_chunk() {
        (hash, bytes) = (mix(hash, u64::from_le_bytes(*word)), rest);
    }
    mix(hash, short_word(bytes))
}

/// `one == other`, for keys so short that a call to `memcmp` would take longer than the comparison.
pub(crate) fn same_text(mut one: &[u8], mut other: &[u8]) -> bool {
    if one.len() != other.len() {
        return false;
    }
    while let (Some((word, rest)), Some((other_word, other_rest))) =
        (one.split_first_chunk::<8>(), other.split_first_chunk())
    {
        if word != other_word {
            return false;
        }
        (one, other) = (rest, other_rest);
    }
    short_word(one) == short_word(other)
}

struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = mix_bytes(self.0, bytes);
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

#[cfg(test)]
mod tests {
    use super::{Seed, same_text};
    use std::{collections::HashSet, format, vec::Vec};

    #[test]
    fn names_that_collide_under_one_seed_spread_under_another() {
        let bucket = |seed: u64, name: &str| Seed(seed).hash_text(name.as_bytes()) % 256;
        let names = (0..).map(|n| format!("%value{n}"));
        let colliding: Vec<_> = names.filter(|name| bucket(1, name) == 0).take(256).collect();
        let buckets: HashSet<_> = colliding.iter().map(|name| bucket(2, name)).collect();
        assert!(buckets.len() > 128, "{} buckets", buckets.len());
    }

    #[test]
    fn every_byte_of_a_text_counts() {
        let text = b"%a_name_of_some_length.0";
        for length in 1..=text.len() {
            let whole = &text[..length];
            assert!(same_text(whole, whole) && !same_text(whole, &text[..length - 1]));
            for changed in 0..length {
                let mut other = whole.to_vec();
                other[changed] ^= 1;
                assert!(!same_text(whole, &other) && Seed(1).hash_text(whole) != Seed(1).hash_text(&other));
            }
        }
    }

    #[test]
    fn a_seed_depends_on_its_address() {
        let objects = [0u8; 2];
        let [first, second] = objects.each_ref().map(|object| Seed::new(object).hash("name"));
        assert_ne!(first, second);
    }
}
