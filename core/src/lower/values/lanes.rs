//! Any number as chunks of at most four lanes. The lanes of a vector of any rank lie flat, in row-major order.

use super::map::ValueMap;
use crate::base::{List, Result};
use crate::convert::{Repr, Shape};
use crate::ir::Value;
use crate::lower::scalar::Num;
use crate::spv::Id;

/// A scalar, complex number or vector: for each chunk in turn, an id for each word.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    repr: Repr,
    /// Where the ids start in the low half, and the number of lanes in the high one. Two fields fit in registers.
    extent: u64,
}

impl Lanes {
    pub fn new(shape: Shape, ids: List<Id>) -> Self {
        Self { repr: shape.repr, extent: u64::from(shape.lanes) << 32 | u64::from(ids.start) }
    }

    pub fn shape(self) -> Shape {
        Shape { repr: self.repr, lanes: (self.extent >> 32) as u32 }
    }

    pub fn ids(self) -> List<Id> {
        List::new(self.extent as u32, self.shape().width())
    }
}

/// Gives the lane with this number.
type LaneSource<'s, 'a> = &'s mut dyn FnMut(u32) -> Result<Num<'a>>;

/// Gives the chunk that starts at this lane and has so many.
type ChunkSource<'s, 'a> = &'s mut dyn FnMut(u32, u32) -> Result<Num<'a>>;

impl<'a> ValueMap<'a> {
    pub fn lanes(&self, value: Value) -> Result<Lanes> {
        Ok(Lanes::new(self.shape_of(value)?, self.ids(value)?))
    }

    pub fn optional_lanes(&self, value: Option<Value>) -> Result<Option<Lanes>> {
        value.map(|value| self.lanes(value)).transpose()
    }

    /// A value of one chunk.
    pub fn num(&self, value: Value) -> Result<Num<'a>> {
        Ok(self.chunk(self.lanes(value)?, 0))
    }

    pub fn chunk(&self, value: Lanes, chunk: u32) -> Num<'a> {
        let repr = value.shape().repr;
        let low = self.val(value.ids(), chunk.wrapping_mul(repr.words()));
        Num::by_words(repr, low, || self.val(value.ids(), chunk.wrapping_mul(2) | 1))
    }

    pub fn lane(&self, value: Lanes, lane: u32) -> Num<'a> {
        self.chunk(value, lane / 4).lane(lane % 4)
    }

    /// A value whose chunks are still to be set.
    pub fn uninitialized(&self, shape: Shape) -> Result<Lanes> {
        if shape.lanes > 4 {
            self.spend((shape.lanes / 4).into())?;
        }
        Ok(Lanes::new(shape, self.reserve(shape.width())?))
    }

    pub fn set_chunk(&self, value: Lanes, chunk: u32, content: Num) {
        let words = value.shape().repr.words();
        self.set(value.ids(), chunk.wrapping_mul(words), content.low());
        if words == 2 {
            self.set(value.ids(), chunk.wrapping_mul(2) | 1, content.high());
        }
    }

    /// The value that is this one chunk.
    pub fn one_chunk(&self, chunk: Num) -> Result<Lanes> {
        Ok(Lanes::new(Shape { repr: chunk.repr(), lanes: chunk.low().lanes() }, self.ids_of(chunk)?))
    }

    pub fn ids_of(&self, chunk: Num) -> Result<List<Id>> {
        if chunk.repr().is_pair() {
            self.ids.extend(&[chunk.low().id, chunk.high().id])
        } else {
            self.run_of(chunk.low())
        }
    }

    /// Binds a value of one chunk.
    #[inline]
    pub fn define(&self, value: Value, chunk: Num) -> Result {
        self.define_words(value, chunk.low().id, chunk.repr().is_pair().then_some(chunk.high().id))
    }

    fn define_words(&self, value: Value, low: Id, high: Option<Id>) -> Result {
        self.bind(value, List::new(self.ids.count(), 1 + u32::from(high.is_some())));
        self.ids.push(low)?;
        high.map_or(Ok(()), |high| self.ids.push(high))
    }

    /// Binds a value to what has just been made for it.
    pub fn define_lanes(&self, value: Value, made: Result<Lanes>) -> Result {
        made.map(|lanes| self.bind(value, lanes.ids()))
    }

    pub fn build_chunks(&self, shape: Shape, chunk: ChunkSource<'_, 'a>) -> Result<Lanes> {
        let value = self.uninitialized(shape)?;
        for n in 0..shape.lanes.div_ceil(4) {
            self.set_chunk(value, n, chunk(n * 4, (shape.lanes - n * 4).min(4))?);
        }
        Ok(value)
    }

    /// A value of this shape whose chunks are `change` of those of `source`.
    pub fn map_chunks(
        &self,
        source: Lanes,
        shape: Shape,
        change: &dyn Fn(Num<'a>) -> Result<Num<'a>>,
    ) -> Result<Lanes> {
        self.build_chunks(shape, &mut |first, _| change(self.chunk(source, first / 4)))
    }

    pub fn build(&self, shape: Shape, lane: LaneSource<'_, 'a>) -> Result<Lanes> {
        self.build_chunks(shape, &mut |first, count| self.join(first, count, lane))
    }

    /// The chunk of `count` lanes from `first` on.
    pub fn join(&self, first: u32, count: u32, lane: LaneSource<'_, 'a>) -> Result<Num<'a>> {
        let head = lane(first)?;
        if count == 1 {
            return Ok(head);
        }
        let mut parts = [head; 4];
        for (n, part) in (1..count).zip(parts.iter_mut().skip(1)) {
            *part = lane(first.wrapping_add(n))?;
        }
        let part = |n: u32| parts.get(n as usize).unwrap_or(&head);
        let low = self.b.vector(count, &mut |n| part(n).low());
        Ok(Num::by_words(head.repr(), low, || self.b.vector(count, &mut |n| part(n).high())))
    }

    /// A value whose lane `n` is lane `pick(n)` of `source`.
    pub fn pick(&self, source: Lanes, lanes: u32, pick: &dyn Fn(u32) -> u32) -> Result<Lanes> {
        self.build(Shape { lanes, ..source.shape() }, &mut |n| Ok(self.lane(source, pick(n))))
    }

    pub fn poison(&self, shape: Shape) -> Result<Lanes> {
        let undefined = |count| Num::new(shape.repr, self.b.undef(shape.repr.container().with_lanes(count)));
        self.build_chunks(shape, &mut |_, count| Ok(undefined(count)))
    }

    /// `yes` in the lanes where `mask` holds, else `no`. A mask of one lane decides for all.
    pub fn blend(&self, mask: Lanes, yes: Lanes, no: Lanes) -> Result<Lanes> {
        self.build_chunks(yes.shape(), &mut |first, _| {
            let condition = self.chunk(mask, if mask.shape().lanes == 1 { 0 } else { first / 4 }).low();
            Ok(self.chunk(yes, first / 4).if_else(condition, self.chunk(no, first / 4)))
        })
    }
}
