//! Sets of the variants of a small enum.

use super::{Persist, Reader, Writer};
use bitvec::{array::BitArray, order::Lsb0};
use core::fmt::{self, Debug};
use core::marker::PhantomData;

/// An enum of fewer than [`EnumSet::CAPACITY`] variants, which are numbered from 0.
pub(crate) trait Enumerated: Copy + 'static {
    const VARIANTS: &'static [Self];

    fn ordinal(self) -> usize;
}

/// A set with one bit for each variant.
#[derive(Clone, Copy)]
pub(crate) struct EnumSet<T> {
    bits: BitArray<[u32; 2], Lsb0>,
    variants: PhantomData<T>,
}

impl<T: Enumerated> EnumSet<T> {
    const CAPACITY: usize = 64;

    pub const EMPTY: Self = {
        assert!(T::VARIANTS.len() < Self::CAPACITY);
        Self { bits: BitArray::ZERO, variants: PhantomData }
    };

    pub fn contains(&self, variant: T) -> bool {
        self.bits.get(variant.ordinal()).is_some_and(|bit| *bit)
    }

    pub fn insert(&mut self, variant: T) {
        if let Some(bit) = self.bits.get_mut(variant.ordinal()) {
            bit.commit(true);
        }
    }

    /// The members, in the order of the enum.
    pub fn iter(self) -> impl Iterator<Item = T> {
        let [low, high] = self.bits.data;
        let mut rest = u64::from(high) << 32 | u64::from(low);
        core::iter::from_fn(move || {
            let first = T::VARIANTS.get(rest.trailing_zeros() as usize)?;
            rest &= rest.wrapping_sub(1);
            Some(*first)
        })
    }
}

impl<T> Persist<'_> for EnumSet<T> {
    fn save(&self, out: &mut Writer) {
        self.bits.data.save(out);
    }

    fn load(input: &mut Reader) -> Self {
        Self { bits: BitArray::new(Persist::load(input)), variants: PhantomData }
    }
}

impl<T> PartialEq for EnumSet<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bits.data == other.bits.data
    }
}

impl<T> Eq for EnumSet<T> {}

impl<T: Enumerated> Default for EnumSet<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Enumerated + Debug> Debug for EnumSet<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_set().entries(self.iter()).finish()
    }
}
