//! Operations that take a part out of a vector, or put one in.

use crate::base::Result;
use crate::convert::{Repr, Shape};
use crate::ir::{DYNAMIC, OpKind, Value, ops};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::lower::values::{Indexer, Lanes, ValueMap, coordinate, stride};
use crate::spv::Val;
use spirv::Op as Spv;

lowers! { ValueMap:
    Extract => extract,
    Insert => insert,
    ExtractStridedSlice => extract_slice,
    InsertStridedSlice => insert_slice,
}

/// Which of a vector's equal parts an `extract` or `insert` means.
#[derive(Clone, Copy)]
enum Position<'a> {
    Fixed(u32),
    Computed(Val<'a>),
    Poison,
}

fn position<'a>(values: &ValueMap<'a>, vector: Value, fixed: &[i64], dynamic: &[Value]) -> Result<Position<'a>> {
    let (mut dynamic, mut part) = (dynamic.iter(), values.b.word(0));
    for (&coordinate, &size) in fixed.iter().zip(values.ir.shape_of(vector)) {
        let coordinate = match coordinate {
            DYNAMIC => values.math.cast(OpKind::ExtUI, values.mixed_index(DYNAMIC, &mut dynamic)?, Repr::I32)?.low(),
            fixed => values.b.word(fixed as u32),
        };
        if coordinate.constant().is_some_and(|fixed| fixed >= size as u64) {
            return Ok(Position::Poison);
        }
        part = if size == 1 { part } else { part * size + coordinate };
    }
    Ok(part.constant().map_or(Position::Computed(part), |part| Position::Fixed(part as u32)))
}

/// A lane past the end is poison in MLIR, but undefined behaviour in SPIR-V.
fn within(lane: Val, vector: Lanes) -> Val {
    lane % vector.shape().lanes
}

fn extract<'a>(values: &ValueMap<'a>, op: ops::Extract) -> Result {
    let (source, shape) = (values.lanes(op.source())?, values.shape_of(op.result())?);
    let part = |part: u32| values.pick(source, shape.lanes, &|n| part * shape.lanes + n);
    let made = match position(values, op.source(), op.static_position(), op.dynamic_position())? {
        Position::Poison => values.poison(shape),
        Position::Fixed(fixed) => part(fixed),
        Position::Computed(lane) if shape.lanes == 1 && source.shape().lanes <= 4 => {
            let lane = within(lane, source);
            let take = |word: Val<'a>| values.b.op(Spv::VectorExtractDynamic, word.ty().lane(), &[word, lane]);
            values.one_chunk(values.chunk(source, 0).map(take))
        }
        Position::Computed(wanted) => {
            let mut found = part(0)?;
            for n in 1..source.shape().lanes / values.divisor(shape.lanes)? {
                found = values.blend(values.one_chunk(Num::new(Repr::BOOL, wanted.eq(n)))?, part(n)?, found)?;
            }
            Ok(found)
        }
    };
    values.define_lanes(op.result(), made)
}

fn insert<'a>(values: &ValueMap<'a>, op: ops::Insert) -> Result {
    let (part, whole) = (values.lanes(op.value_to_store())?, values.lanes(op.dest())?);
    let (count, size) = (part.shape().lanes, values.divisor(part.shape().lanes)?);
    let made = match position(values, op.dest(), op.static_position(), op.dynamic_position())? {
        Position::Poison => values.poison(whole.shape()),
        Position::Fixed(fixed) => {
            overwrite(values, whole, [fixed * count, fixed * count + count - 1], &|n| Some(n % size), part)
        }
        Position::Computed(lane) if count == 1 && whole.shape().lanes <= 4 => {
            let (old, new, lane) = (values.chunk(whole, 0), values.chunk(part, 0), within(lane, whole));
            let put = |old: Val<'a>, new| values.b.op(Spv::VectorInsertDynamic, old.ty(), &[old, new, lane]);
            values.one_chunk(Num::by_words(old.repr(), put(old.low(), new.low()), || put(old.high(), new.high())))
        }
        Position::Computed(wanted) => {
            let repeated = values.pick(part, whole.shape().lanes, &|n| n % size)?;
            let mask = values.build_chunks(Shape { repr: Repr::BOOL, ..whole.shape() }, &mut |first, count| {
                let parts = values.math.constant(Repr::I32, count, [0, 1, 2, 3].map(|n| ((first + n) / size).into()));
                Ok(Num::new(Repr::BOOL, parts.low().eq(wanted)))
            })?;
            values.blend(mask, repeated, whole)
        }
    };
    values.define_lanes(op.result(), made)
}

/// The lane at these offsets in a vector of these sizes.
fn slice_start(offsets: &[i64], sizes: &[i64]) -> u32 {
    let lanes =
        offsets.iter().enumerate().map(|(dimension, &offset)| stride(sizes, dimension).wrapping_mul(offset as u32));
    lanes.fold(0, u32::wrapping_add)
}

/// Where the lanes of a slice lie from its start. It runs along the innermost dimensions of the whole.
fn slice_lanes(values: &ValueMap, slice: &[i64], whole: &[i64]) -> Result<Indexer> {
    let mut places = Indexer::default();
    for (dimension, &size) in (whole.len().saturating_sub(slice.len())..).zip(slice) {
        places.push(size, stride(whole, dimension), values.reporter)?;
    }
    Ok(places)
}

fn extract_slice(values: &ValueMap, op: ops::ExtractStridedSlice) -> Result {
    let (from, to) = (values.ir.shape_of(op.source()), values.ir.shape_of(op.result()));
    let (start, places) = (slice_start(op.offsets(), from), slice_lanes(values, to, from)?);
    let made = values.pick(values.lanes(op.source())?, places.count(), &|n| start.wrapping_add(places.at(n)));
    values.define_lanes(op.result(), made)
}

fn insert_slice(values: &ValueMap, op: ops::InsertStridedSlice) -> Result {
    let (part, whole) = (values.lanes(op.value_to_store())?, values.lanes(op.dest())?);
    let (from, to) = (values.ir.shape_of(op.value_to_store()), values.ir.shape_of(op.dest()));
    let (start, leading) = (slice_start(op.offsets(), to), to.len().saturating_sub(from.len()));
    let last = start + slice_lanes(values, from, to)?.at(part.shape().lanes - 1);
    let own_lane = |lane: u32| {
        (leading..).zip(from).try_fold(0, |own, (dimension, &size)| {
            let along = coordinate(to, dimension, lane).checked_sub(coordinate(to, dimension, start));
            Some(own * size as u32 + along.filter(|&along| i64::from(along) < size)?)
        })
    };
    values.define_lanes(op.result(), overwrite(values, whole, [start, last], &own_lane, part))
}

/// `whole`, with the lanes from `first` to `last` taken from `part` where `own_lane` names one.
fn overwrite(
    values: &ValueMap,
    whole: Lanes,
    [first, last]: [u32; 2],
    own_lane: &dyn Fn(u32) -> Option<u32>,
    part: Lanes,
) -> Result<Lanes> {
    let result = Lanes::new(whole.shape(), values.copy_ids(whole.ids())?);
    values.spend(last.saturating_sub(first).into())?;
    for chunk in first / 4..=last / 4 {
        let content = values.join(chunk * 4, whole.shape().lanes.saturating_sub(chunk * 4).min(4), &mut |n| {
            let own = if (first..=last).contains(&n) { own_lane(n) } else { None };
            Ok(own.map_or_else(|| values.lane(whole, n), |own| values.lane(part, own)))
        })?;
        values.set_chunk(result, chunk, content);
    }
    Ok(result)
}
