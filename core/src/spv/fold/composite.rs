//! Sees through vectors that are taken apart and put together, so that moving lanes costs at most one instruction.

use crate::spv::{Emitter, Flags, Id, Ty, Val};
use spirv::Op;

/// How far a lane is followed back through shuffles and insertions.
const MAX_LOOKBACK: usize = 4;

pub(super) fn extract(vector: Val, lane: u32) -> Option<Val> {
    let (b, ty) = (vector.b, vector.ty());
    if ty.lanes() == 1 {
        return None;
    }
    let (mut source, mut at) = (vector, lane);
    for _ in 0..MAX_LOOKBACK {
        if source.is(Op::CompositeConstruct) || source.is(Op::ConstantComposite) {
            return Some(source.operand(at as usize));
        } else if source.is(Op::Undef) {
            return Some(b.undef(ty.lane()));
        } else if source.is(Op::CompositeInsert) && source.operand(2).id.0 == at {
            return Some(source.operand(0));
        } else if source.is(Op::CompositeInsert) {
            source = source.operand(1);
        } else if source.is(Op::VectorShuffle) {
            let picked = source.operand(2 + at as usize).id.0;
            (source, at) = match picked.checked_sub(source.operand(0).lanes()) {
                Some(in_second) => (source.operand(1), in_second),
                None => (source.operand(0), picked),
            };
        } else {
            break;
        }
    }
    Some(b.share(Op::CompositeExtract, ty.lane(), &[source.id.0, at]))
}

/// A vector of two to four scalars.
pub(crate) fn construct<'b>(b: &'b Emitter, ty: Ty, lanes: &[u32]) -> Val<'b> {
    if lanes.iter().all(|&lane| b.val(Id(lane)).has(Flags::CONSTANT)) {
        return b.composite(ty, lanes);
    }
    if lanes.iter().all(|&lane| b.val(Id(lane)).is(Op::Undef)) {
        return b.undef(ty);
    }
    let rearranged = shuffle(b, ty, lanes).or_else(|| insert(b, ty, lanes));
    rearranged.unwrap_or_else(|| b.share(Op::CompositeConstruct, ty, lanes))
}

/// The vector and the lane that a scalar was extracted from.
fn origin(b: &Emitter, scalar: u32) -> Option<(Val<'_>, u32)> {
    let scalar = b.val(Id(scalar));
    (scalar.is(Op::CompositeExtract) && scalar.operand(0).lanes() > 1)
        .then(|| (scalar.operand(0), scalar.operand(1).id.0))
}

/// Lanes from at most two vectors.
fn shuffle<'b>(b: &'b Emitter, ty: Ty, lanes: &[u32]) -> Option<Val<'b>> {
    let (first, _) = origin(b, *lanes.first()?)?;
    let mut second = first;
    let mut picks = [0; 4];
    for (pick, &lane) in picks.iter_mut().zip(lanes) {
        let (source, at) = origin(b, lane)?;
        if second.id == first.id {
            second = source;
        }
        *pick = match source.id {
            id if id == first.id => at,
            id if id == second.id => at + first.lanes(),
            _ => return None,
        };
    }
    if first.ty() == ty && picks.iter().take(lanes.len()).copied().eq(0..ty.lanes()) {
        return Some(first);
    }
    let [p, q, r, s] = picks;
    Some(b.share(Op::VectorShuffle, ty, [first.id.0, second.id.0, p, q, r, s].get(..2 + lanes.len())?))
}

/// A vector with one lane replaced.
fn insert<'b>(b: &'b Emitter, ty: Ty, lanes: &[u32]) -> Option<Val<'b>> {
    let in_place = |(n, &lane): (u32, &u32)| origin(b, lane).filter(|&(source, at)| at == n && source.ty() == ty);
    let (base, _) = (0..).zip(lanes).find_map(in_place)?;
    let mut others = (0..).zip(lanes).filter(|&lane| in_place(lane).is_none_or(|(source, _)| source.id != base.id));
    match (others.next(), others.next()) {
        (Some((n, &lane)), None) => Some(b.share(Op::CompositeInsert, ty, &[lane, base.id.0, n])),
        _ => None,
    }
}
