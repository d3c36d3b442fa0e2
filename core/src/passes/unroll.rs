//! Unrolls loops whose trips are known.
//!
//! Drivers unroll short loops too, but by then each access has its width, and a narrow store is an atomic loop. So a loop
//! is unrolled here only if its trips access neighbouring elements of a buffer, which can then be merged, or if it
//! asks to be. A request that is not met here is passed on to the driver.

use super::counted::{COUNTED_LOOPS, CountedLoop, Trips};
use super::subject::Subject;
use crate::analysis::WIDEST_BITS;
use crate::base::{OrInternal, Pool, Result, pools};
use crate::ir::ops::Effect;
use crate::ir::ops::attributes::Unroll;
use crate::ir::rewrite::{Action, Rewriter};
use crate::ir::{Ir, Op, OpId, OpKind, Space, Type, TypesOf, Value, element_count};
use crate::options::BoolBits;
use spirv::StorageClass;

/// The most trips of a loop that is unrolled in full.
const MOST_TRIPS: u32 = 16;
/// The greatest [`size`] of a loop after it is unrolled.
const MOST_SIZE: u32 = 256;
const MOST_SIZE_ON_REQUEST: u32 = 2048;
/// The narrowest access that needs no atomics on any device.
const WORD_BITS: u32 = 32;

#[derive(Clone, Copy, Default)]
struct Unrolling {
    op: OpId,
    trips: Trips,
    /// How many copies of the body are made. It divides the trips, and the loop stays if it is less.
    factor: u32,
    /// How much that adds to the function's size.
    growth: u32,
    /// While it is rewritten: the copy that is being made, and the counter of the loop that stays.
    copy: u32,
    counter: Value,
}

pools! {
    pub(super) struct UnrollPools {
        /// From the last loop to the first.
        chosen: Pool<Unrolling>,
        /// Those that are being rewritten, from the outermost.
        open: Pool<Unrolling>,
        values: Pool<Value>,
    }
}

pub(super) fn unroll_loops(subject: &mut Subject, pools: &mut UnrollPools) -> Result {
    if !subject.has_any(COUNTED_LOOPS) {
        return Ok(());
    }
    pools.clear();
    // All loops together may add a fraction of the expansion limit, which leaves the lowering the rest.
    let (ir, mut room) = (subject.ir(), subject.setting.limits.expansion / 128);
    for op in ir.body_of(&subject.function()).iter().rev() {
        let unrolling =
            CountedLoop::of(ir, op).and_then(|counted| choose(subject, ir.id_of(op), &counted, &pools.chosen));
        if let Some(unrolling) = unrolling.filter(|unrolling| unrolling.growth <= room) {
            room -= unrolling.growth;
            pools.chosen.push(unrolling)?;
        }
    }
    if pools.chosen.is_empty() { Ok(()) } else { subject.rewrite(&mut |rewriter, op| pools.visit(rewriter, op)) }
}

/// Decides on a loop, after all `later` ones.
fn choose(subject: &Subject, id: OpId, counted: &CountedLoop, later: &[Unrolling]) -> Option<Unrolling> {
    let ir = subject.ir();
    let nested = ir.nested_in(id);
    let hint = counted.hint(ir);
    let most_size = if hint.is_some() { MOST_SIZE_ON_REQUEST } else { MOST_SIZE };
    let trips = counted.trips(subject).filter(|trips| trips.count > 1 && nested.len() < most_size as usize)?;
    let factor = match hint {
        Some(Unroll(count)) if count >= trips.count => trips.count,
        Some(Unroll(count)) => {
            (2..=count.min(most_size)).rfind(|&factor| trips.count.checked_rem(factor) == Some(0))?
        }
        None => nested.iter().fold(None, |most, op| most.max(factor_for(subject, op, counted, trips.count)))?,
    };
    let inner = later.iter().rev().take_while(|later| later.op < counted.op.end).map(|inner| Some(inner.growth));
    let body = nested.iter().map(|op| size(ir, op)).chain(inner).sum::<Option<u32>>()?;
    let (growth, copy, counter) = (body.checked_mul(factor - 1)?, 0, Value::NONE);
    (growth <= most_size.saturating_sub(body)).then_some(Unrolling { op: id, trips, factor, growth, copy, counter })
}

/// How many copies of a loop's body would let one of its operations be merged with its neighbours.
fn factor_for(subject: &Subject, op: &Op, counted: &CountedLoop, trips: u32) -> Option<u32> {
    if trips <= MOST_TRIPS {
        return (stepping_bits(subject, op, counted)? < WIDEST_BITS).then_some(trips);
    }
    let is_store = matches!(op.kind, OpKind::Store | OpKind::AffineStore | OpKind::VectorStore);
    let per_word = WORD_BITS.checked_div(is_store.then(|| stepping_bits(subject, op, counted))??)?;
    (per_word > 1 && trips.is_multiple_of(per_word)).then_some(per_word)
}

/// The bits that an operation accesses, if it is a plain access to a buffer that moves along a row with the counter.
fn stepping_bits(subject: &Subject, op: &Op, counted: &CountedLoop) -> Option<u32> {
    let ir = subject.ir();
    let (accessed, memref, indices) = match (op.kind, ir.operands(op)) {
        (OpKind::Load | OpKind::AffineLoad | OpKind::VectorLoad, [memref, indices @ ..]) => {
            (op.first_result, *memref, indices)
        }
        (OpKind::Store | OpKind::AffineStore | OpKind::VectorStore, [value, memref, indices @ ..]) => {
            (*value, *memref, indices)
        }
        _ => return None,
    };
    let is_buffer = matches!(
        ir.memref(ir.type_of(memref))?.space,
        Space::Default
            | Space::GpuGlobal
            | Space::Class(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
    );
    if !is_buffer || !follows(ir, *indices.last()?, counted.counter()) {
        return None;
    }
    let (ty, is_byte) = (ir.type_of(accessed), subject.setting.options.bool_bits == BoolBits::Eight);
    let bits = if ir.lane(ty) == Type::I1 && is_byte { 8 } else { ir.element(ty).bits(WORD_BITS).next_power_of_two() };
    bits.checked_mul(element_count(ir.shape(ty)) as u32)
}

/// Whether an index is made from the counter by a few sums and products.
fn follows(ir: &Ir, mut index: Value, counter: Value) -> bool {
    use OpKind::*;
    const MOST_STEPS: usize = 4;
    for _ in 0..MOST_STEPS {
        // Values are numbered in order, so only those after the counter can depend on it.
        if index <= counter {
            break;
        }
        let Some(op) = ir.definition(index) else { break };
        let is_linear = matches!(op.kind, AddI | MulI | IndexAdd | IndexMul | IndexCast | IndexCastUI | AffineApply);
        let mut varying = ir.operands(op).iter().copied().filter(|&operand| ir.constant_of(operand).is_none());
        let next = varying.clone().find(|&operand| operand == counter).or_else(|| varying.by_ref().max());
        let Some(next) = next.filter(|_| is_linear) else { break };
        index = next;
    }
    index == counter
}

/// Roughly how much code an operation becomes, unless it must not be repeated.
fn size(ir: &Ir, op: &Op) -> Option<u32> {
    // A copy of an allocation or an assertion would be another one, and the size of a callee is not known.
    let is_unique = |effect: &Effect| matches!(effect, Effect::Allocates(_) | Effect::Unknown);
    if op.kind.is_branch() || op.kind == OpKind::Assert || op.kind.effects().iter().any(is_unique) {
        return None;
    }
    let lanes = |ty| if ir.is_vector(ty) { element_count(ir.shape(ty)).min(1 << 16) as u32 } else { 1 };
    let widest = |types: TypesOf| types.map(lanes).fold(1, u32::max);
    Some(widest(ir.types_of(op.results())).max(widest(ir.types_of(ir.operands(op)))).div_ceil(4))
}

impl UnrollPools {
    fn visit(&mut self, rewriter: &mut Rewriter, id: OpId) -> Result<Action> {
        let ir = &*rewriter.builder.ir;
        let starting = self.chosen.binary_search_by(|chosen| id.cmp(&chosen.op)).ok().and_then(|n| self.chosen.get(n));
        let ending = self.open.last().filter(|open| ir.op(open.op).end.0 == id.0 + 1);
        let Some(mut unrolling) = starting.or(ending).copied() else { return Ok(Action::Copy) };
        let counted = CountedLoop::of(ir, ir.op(unrolling.op)).or_internal(rewriter.builder.reporter)?;
        let (ty, stays) = (ir.type_of(counted.counter()), unrolling.factor < unrolling.trips.count);

        // What is passed to the next copy of the body, or out of the last.
        self.values.clear();
        self.values.extend(if id == unrolling.op { counted.initial(ir) } else { ir.operands(ir.op(id)) })?;
        rewriter.look_up_all(&mut self.values)?;
        if id != unrolling.op {
            self.open.pop();
            unrolling.copy += 1;
        } else if stays {
            let Unrolling { trips, factor, .. } = unrolling;
            rewriter.start_counting(ty, [trips.first, trips.nth(trips.count), trips.step * i64::from(factor)])?;
            unrolling.counter = rewriter.begin_loop(ty, &mut self.values)?;
        }
        if unrolling.copy == unrolling.factor {
            if stays {
                rewriter.end_last_region(OpKind::Yield, &mut self.values)?;
            }
            return rewriter.map_each(counted.op.results(), &self.values).map(|()| Action::Skip);
        }

        let Unrolling { trips, copy, .. } = unrolling;
        let mut counter = rewriter.constant(ty, trips.nth(copy) - if stays { trips.first } else { 0 })?;
        if stays {
            counter = rewriter.build(OpKind::AddI, &[unrolling.counter, counter], ty)?;
        }
        rewriter.map(counted.counter(), counter)?;
        rewriter.map_each(counted.carried(), &self.values)?;
        self.open.push(unrolling).map(|()| Action::GoTo(counted.body.first_op))
    }
}
