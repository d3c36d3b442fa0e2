//! Places in memory.

use super::sum::Sum;
use crate::convert::Repr;
use crate::spv::{Id, Val};

/// A position in a root.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub root: u32,
    pub repr: Repr,
    /// The bits of one scalar, and the scalars of one element.
    pub bits: u32,
    pub element_lanes: u32,
    /// In scalars.
    pub position: Sum<'a>,
    /// The bytes past the position, unless there are sure to be none.
    pub skew: Option<Val<'a>>,
    /// Whether several scalars may move together, which makes the position's remainder worth knowing.
    pub(super) packed: bool,
    /// In an image, x, y and z, where they are known without dividing the position.
    pub(super) coordinates: Option<[Id; 3]>,
}

impl<'a> Place<'a> {
    /// Moves on by `index` times `stride` elements.
    pub fn step(&mut self, index: Val<'a>, stride: Val<'a>) {
        self.position = self.position.step(index, stride, self.element_lanes, self.packed.then_some(self.bits));
        self.coordinates = None;
    }

    /// The place that is `index` times `stride` elements further on.
    pub fn stepped(mut self, index: Val<'a>, stride: Val<'a>) -> Self {
        self.step(index, stride);
        self
    }

    /// The position of a later scalar.
    pub fn position_of(&self, scalar: u32) -> Sum<'a> {
        self.position.plus(scalar.into())
    }

    /// The place that is so many scalars further on.
    pub fn skip(&self, scalars: u32) -> Self {
        Self { position: self.position_of(scalars), coordinates: None, ..*self }
    }

    /// Takes the program's word that the address is a multiple of `bytes`.
    pub fn assume_alignment(&mut self, bytes: u64) {
        let zeros = (bytes.trailing_zeros() + 3).saturating_sub(self.bits.trailing_zeros()).min(8);
        self.skew = self.skew.filter(|_| bytes < u64::from(self.bits / 8));
        if self.packed {
            self.position = self.position.promise(zeros);
        }
    }

    /// The same place, as one that holds bytes.
    pub fn in_bytes(&self, byte: Repr) -> Self {
        let whole = self.position.times(self.bits / 8);
        let position = self.skew.map_or(whole, |skew| whole.add(skew, 1));
        Self {
            root: self.root,
            repr: byte,
            bits: 8,
            element_lanes: 1,
            position,
            skew: None,
            packed: true,
            coordinates: None,
        }
    }
}
