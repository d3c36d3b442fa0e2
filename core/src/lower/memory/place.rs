//! Places in memory.

use super::sum::Sum;
use crate::convert::Repr;
use crate::spv::{Id, Val};
use spirv::Op;

/// Whether an index is another plus a small constant, which did not make it wrap.
fn is_near_neighbour(index: Val, factor: i64) -> bool {
    const NEAR: u64 = 1 << 24;
    let distance = index.with_constant(Op::IAdd).and_then(|_| index.operand(1).signed_constant());
    distance.is_some_and(|distance| {
        distance.saturating_mul(factor).unsigned_abs() < NEAR
            && (distance >= 0 || index.operand(0).known().leading_zeros > 0)
    })
}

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
    /// Whether several scalars share an array element, which makes the position's remainder worth knowing.
    pub(super) packed: bool,
    /// In an image, x, y and z, where they are known without dividing the position.
    pub(super) coordinates: Option<[Id; 3]>,
}

impl<'a> Place<'a> {
    /// Moves on by `index` times `stride` elements.
    #[inline(always)]
    pub fn step(self, index: Val<'a>, stride: Val<'a>) -> Self {
        Self { position: self.position_after(index, stride), ..self.linear() }
    }

    #[inline(never)]
    fn position_after(&self, index: Val<'a>, stride: Val<'a>) -> Sum<'a> {
        let (index, factor) = match stride.signed_constant() {
            Some(stride) => (index, stride),
            None => index.signed_constant().map_or_else(|| (index * stride, 1), |index| (stride, index)),
        };
        let factor = factor.wrapping_mul(self.element_lanes.into());
        match factor {
            0 => self.position,
            _ if self.packed && is_near_neighbour(index, factor) => {
                self.position.add(index.operand(0), factor).add(index.operand(1), factor)
            }
            _ => self.position.add(index, factor),
        }
    }

    /// The same place, for accesses that may run on past the end of a row.
    pub(super) fn linear(self) -> Self {
        Self { coordinates: None, ..self }
    }

    /// Moves on by so many scalars.
    pub fn skip(self, scalars: u32) -> Self {
        Self { position: self.position.plus(scalars.into()), ..self.linear() }
    }

    /// Takes the program's word that the address is a multiple of `bytes`.
    pub fn aligned_to(self, bytes: u64) -> Self {
        let zeros = (bytes.trailing_zeros() + 3).saturating_sub(self.bits.trailing_zeros()).min(8);
        let skew = self.skew.filter(|_| bytes < u64::from(self.bits / 8));
        Self { position: if self.packed { self.position.promise(zeros) } else { self.position }, skew, ..self }
    }

    /// The same place, as one that holds bytes.
    pub fn in_bytes(self, byte: Repr) -> Self {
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
