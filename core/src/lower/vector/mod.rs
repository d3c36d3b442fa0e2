//! Any value as chunks of at most four lanes. The lanes of a vector of any rank lie flat, in row-major order.

mod bitcast;
mod contract;
mod rearrange;
mod reduce;

use super::scalar::Num;
use super::state::Lowering;
use crate::base::{List, PerDimension, Result};
use crate::convert::Shape;
use crate::ir::Value;
use crate::spv::Id;
use core::num::NonZeroU32;

/// A scalar, complex number or vector: for each chunk in turn, an id for each word.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub shape: Shape,
    pub ids: List<Id>,
}

pub(super) fn width(shape: Shape) -> u32 {
    shape.lanes.div_ceil(4).saturating_mul(shape.repr.words())
}

/// Gives the lane with this number.
pub(super) type LaneSource<'s, 'a> = &'s mut dyn FnMut(&mut Lowering<'a>, u32) -> Result<Num<'a>>;

/// Gives the chunk that starts at this lane and has so many.
pub(super) type ChunkSource<'s, 'a> = &'s mut dyn FnMut(&mut Lowering<'a>, u32, u32) -> Result<Num<'a>>;

impl<'a> Lowering<'a> {
    pub fn lanes(&self, value: Value) -> Result<Lanes> {
        Ok(Lanes { shape: self.shape(self.ir.type_of(value))?, ids: self.ids(value)? })
    }

    pub fn lanes_if(&self, value: Option<Value>) -> Result<Option<Lanes>> {
        value.map(|value| self.lanes(value)).transpose()
    }

    /// A value of one chunk.
    #[cfg_attr(not(small), inline(always))]
    pub fn num(&self, value: Value) -> Result<Num<'a>> {
        let (repr, ids) = (self.shape(self.ir.type_of(value))?.repr, self.ids(value)?);
        Ok(Num::by_words(repr, self.val(ids, 0), || self.val(ids, 1)))
    }

    pub fn chunk(&self, value: Lanes, chunk: u32) -> Num<'a> {
        let repr = value.shape.repr;
        let low = self.val(value.ids, chunk.wrapping_mul(repr.words()));
        Num::by_words(repr, low, || self.val(value.ids, chunk.wrapping_mul(2) | 1))
    }

    pub fn lane(&self, value: Lanes, lane: u32) -> Num<'a> {
        self.chunk(value, lane / 4).map(|word| word.lane(lane % 4))
    }

    /// A value whose chunks are still to be set.
    pub fn blank(&mut self, shape: Shape) -> Result<Lanes> {
        if shape.lanes > 4 {
            self.spend((shape.lanes / 4).into())?;
        }
        Ok(Lanes { shape, ids: self.reserve(width(shape))? })
    }

    pub fn set_chunk(&mut self, value: Lanes, chunk: u32, content: Num) {
        let words = value.shape.repr.words();
        self.set(value.ids, chunk.wrapping_mul(words), content.low());
        if words == 2 {
            self.set(value.ids, chunk.wrapping_mul(2) | 1, content.high());
        }
    }

    /// The value that is this one chunk.
    #[cfg_attr(not(small), inline(always))]
    pub fn single(&mut self, chunk: Num) -> Result<Lanes> {
        Ok(Lanes { shape: Shape { repr: chunk.repr(), lanes: chunk.low().ty().lanes() }, ids: self.ids_of(chunk)? })
    }

    pub fn define(&mut self, value: Value, chunk: Num) -> Result {
        self.ids_of(chunk).map(|ids| self.bind(value, ids))
    }

    #[inline]
    fn ids_of(&mut self, chunk: Num) -> Result<List<Id>> {
        let start = self.pools.ids.extend(&[chunk.low().id, chunk.high().id])?.start;
        self.pools.ids.truncate(start + chunk.repr().words());
        Ok(List::new(start, chunk.repr().words()))
    }

    pub fn build_chunks(&mut self, shape: Shape, chunk: ChunkSource<'_, 'a>) -> Result<Lanes> {
        let value = self.blank(shape)?;
        for n in 0..shape.lanes.div_ceil(4) {
            let content = chunk(self, n * 4, (shape.lanes - n * 4).min(4))?;
            self.set_chunk(value, n, content);
        }
        Ok(value)
    }

    pub fn build(&mut self, shape: Shape, lane: LaneSource<'_, 'a>) -> Result<Lanes> {
        self.build_chunks(shape, &mut |this, first, count| this.join(first, count, lane))
    }

    /// The chunk of `count` lanes from `first` on.
    pub fn join(&mut self, first: u32, count: u32, lane: LaneSource<'_, 'a>) -> Result<Num<'a>> {
        let head = lane(self, first)?;
        let mut parts = [head; 4];
        for (n, part) in (1..count).zip(parts.iter_mut().skip(1)) {
            *part = lane(self, first.wrapping_add(n))?;
        }
        let part = |n: u32| parts.get(n as usize).unwrap_or(&head);
        let low = self.b.vector(count, &mut |n| part(n).low());
        Ok(Num::by_words(head.repr(), low, || self.b.vector(count, &mut |n| part(n).high())))
    }

    /// A value whose lane `n` is lane `pick(n)` of `source`.
    pub fn pick(&mut self, source: Lanes, lanes: u32, pick: &dyn Fn(u32) -> u32) -> Result<Lanes> {
        self.build(Shape { lanes, ..source.shape }, &mut |this, n| Ok(this.lane(source, pick(n))))
    }

    pub fn poison(&mut self, shape: Shape) -> Result<Lanes> {
        self.build_chunks(shape, &mut |this, _, count| {
            Ok(Num::new(shape.repr, this.b.undef(shape.repr.container().with_lanes(count))))
        })
    }

    /// `yes` in the lanes where `mask` holds, else `no`. A mask of one lane decides for all.
    pub fn blend(&mut self, mask: Lanes, yes: Lanes, no: Lanes) -> Result<Lanes> {
        self.build_chunks(yes.shape, &mut |this, first, _| {
            let condition = this.chunk(mask, if mask.shape.lanes == 1 { 0 } else { first / 4 }).low();
            Ok(this.chunk(yes, first / 4).if_else(condition, this.chunk(no, first / 4)))
        })
    }
}

/// Walks the positions of a shape in row-major order, and says where each lies in some other flat value.
#[derive(Clone, Default)]
pub(super) struct Indexer {
    /// A size and a stride for each dimension.
    dimensions: PerDimension<(u32, u32)>,
}

impl Indexer {
    pub fn push(&mut self, size: i64, stride: u32) {
        // The verifier bounds ranks and lanes.
        let _ = self.dimensions.push((size as u32, stride));
    }

    pub fn count(&self) -> u32 {
        self.dimensions.iter().fold(1, |count, &(size, _)| count.saturating_mul(size))
    }

    /// Where the position with this number lies.
    pub fn at(&self, mut position: u32) -> u32 {
        self.dimensions.iter().rev().fold(0, |sum: u32, &(size, stride)| {
            let coordinate = position.checked_rem(size).unwrap_or_default();
            position = position.checked_div(size).unwrap_or_default();
            sum.wrapping_add(coordinate.wrapping_mul(stride))
        })
    }
}

/// A count of lanes to divide by. The verifier lets no empty vector through.
pub(super) fn divisor(lanes: u32) -> NonZeroU32 {
    NonZeroU32::new(lanes).unwrap_or(NonZeroU32::MIN)
}

/// The lanes between neighbours along one dimension of a vector.
pub(super) fn stride(sizes: &[i64], dimension: usize) -> u32 {
    sizes.iter().skip(dimension).skip(1).fold(1, |stride, &size| stride.wrapping_mul(size as u32))
}

/// Where a lane lies along one dimension of a vector.
pub(super) fn coordinate(sizes: &[i64], dimension: usize, lane: u32) -> u32 {
    let size = sizes.get(dimension).map_or(1, |&size| size as u32);
    lane.checked_div(stride(sizes, dimension)).and_then(|row| row.checked_rem(size)).unwrap_or_default()
}
