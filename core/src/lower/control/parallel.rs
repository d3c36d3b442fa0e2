//! `scf.forall` and `scf.parallel` that are mapped to blocks or threads. Each dimension is a loop that starts at the
//! invocation's id and steps by the number of ids, so any number of them shares the iterations.

use super::frame::{Frame, Shared, State};
use super::walker::Walker;
use crate::base::{OrInternal, Result, fail};
use crate::ir::ops::{self, Axis, CmpIPredicate, Effect, Level, Mapping, OpView};
use crate::ir::{Op, OpKind, dynamic_count};
use crate::lower::dispatch::{Next, lowers};
use crate::lower::gpu::Reason;
use crate::lower::scalar::Num;
use crate::spv::{Loop, Val};

lowers!(Walker: Forall | Parallel => Walker::share_out);

/// Axes of the grid, a bit each: x, y and z of the blocks, then of the threads.
type Axes = u8;

const BLOCKS: Axes = 0b000_111;
const THREADS: Axes = 0b111_000;

/// The axes of a mapping's level, and those among them that it takes.
fn axes_of(mapping: Mapping) -> (Axes, Axes) {
    let Mapping::To(level, axis) = mapping else { return (0, 0) };
    let all = if level == Level::Block { BLOCKS } else { THREADS };
    (all, if let Axis::Along(dimension) = axis { all & 0b001_001 << dimension as u8 } else { all })
}

/// One dimension of a loop, whose iterations are counted from 0.
#[derive(Clone, Copy)]
struct Extent<'a> {
    lower: Num<'a>,
    step: Num<'a>,
    trips: Num<'a>,
}

impl<'a> Walker<'a> {
    fn share_out(&self, op: impl OpView<'a>) -> Result<Next> {
        self.begin_shared_loops(op.operation())
    }

    fn begin_shared_loops(&self, op: &'a Op) -> Result<Next> {
        let outer = self.pools.frames.iter().filter_map(|frame| frame.state.shared());
        let outer = outer.fold(0, |all, shared| all | shared.taken);
        let levels = self.ir.mappings(op).fold(0, |all, mapping| all | axes_of(mapping).0);
        self.check_can_share(op, levels, outer)?;
        let body = self.ir.region(op, 0).or_internal(self.reporter)?;
        let rank = self.ir.blocks.at(body).arguments.count;
        if rank == 0 {
            return Err(self.refuse_host_operation(op));
        }
        let has_barriers = levels & THREADS != 0 && outer & THREADS == 0;
        if has_barriers {
            self.gpu.doubt_barriers(Reason::SharedLoop);
            if self.b.is_in_loop() || self.memory.roots().any(|root| root.usage.read || root.usage.written) {
                self.gpu.full_barrier()?;
            }
        }

        // Along an axis that no loop shares out, only the first id works. The others would repeat its iterations.
        let within = self.nested_in(op)?.iter().chain([op]).flat_map(|inner| self.ir.mappings(inner));
        let idle = levels & !within.fold(outer, |all, mapping| all | axes_of(mapping).1);
        let works = self.flat_id(idle)?.0.compare_by(CmpIPredicate::Eq, self.values.small_index(0));
        let (mut taken, mut is_outermost) = (outer | idle, true);
        let mut begin = |digits: &[u32], mapping: Mapping| {
            // An axis cannot be shared out twice, so the second loop that asks for it is sequential.
            let axes = Some(axes_of(mapping).1).filter(|wanted| wanted & taken == 0).unwrap_or(0);
            taken |= axes;
            let (repeat, is_outermost) =
                (self.begin_shared(op, digits, axes, works)?, core::mem::take(&mut is_outermost));
            self.push_frame(op, State::Shared(Shared { repeat, taken, is_outermost, has_barriers }))
        };
        let dimensions = || (0..rank).zip(self.ir.mappings(op).chain(core::iter::repeat(Mapping::Sequential)));
        // The dimensions of a linear mapping are the digits of one count.
        for level in [Level::Block, Level::Thread] {
            let mut digits = heapless::Vec::<u32, { Axis::NAMES.len() }>::new();
            for wanted in (0..Axis::NAMES.len() as u8).map(|digit| Mapping::To(level, Axis::Linear(digit))) {
                let mut found = dimensions().filter(|&(_, mapping)| mapping == wanted);
                if found.try_for_each(|(dimension, _)| digits.push(dimension)).is_err() {
                    return fail!(self.reporter, Invalid, "a linear mapping names a dimension twice");
                }
            }
            if !digits.is_empty() {
                begin(&digits, Mapping::To(level, Axis::Linear(0)))?;
            }
        }
        let mut others = dimensions().filter(|(_, mapping)| !matches!(mapping, Mapping::To(_, Axis::Linear(_))));
        others.try_for_each(|(dimension, mapping)| begin(&[dimension], mapping))?;
        self.enter(body)
    }

    /// Refuses a loop that cannot be shared, or whose order with the code around it cannot be kept.
    fn check_can_share(&self, op: &'a Op, levels: Axes, outer: Axes) -> Result {
        let is_in_subgroups = |mapping| matches!(mapping, Mapping::To(Level::Warp | Level::Lane, _));
        let parent = self.pools.frames.last().filter(|frame| frame.state.shared().is_some());
        let starts_blocks = levels & BLOCKS != 0 && outer & BLOCKS == 0;
        let is_repeated = self.b.is_in_loop() && parent.is_none();
        let cause = if levels | outer == 0 {
            return Err(self.refuse_host_operation(op));
        } else if op.result_count > 0 {
            "`{}` has results, which its invocations cannot hand to one another\n\
             store them in a memref, with `memref.atomic_rmw` for a reduction"
        } else if self.ir.mappings(op).any(is_in_subgroups) {
            "`{}` is mapped to warps or lanes\nmap it to `#gpu.thread`s"
        } else if levels & outer != 0 && !self.is_only_writer(op, parent)? {
            "this `{}` lies in a loop that the same blocks or threads share, so they cannot wait for it\n\
             nest the two directly, with no other store in the outer one"
        } else if starts_blocks && (is_repeated || self.has_shared_blocks.replace(true)) {
            "the blocks share a loop more than once, and they cannot wait for one another in between\n\
             make a kernel of each `{}`"
        } else {
            return Ok(());
        };
        fail!(self.reporter, Unsupported, cause, op.kind.name())
    }

    /// Whether a loop lies directly in a shared one, in which nothing else writes memory.
    fn is_only_writer(&self, op: &'a Op, parent: Option<Frame>) -> Result<bool> {
        let Some(parent) = parent else { return Ok(false) };
        let writes = |effect: &Effect| matches!(effect, Effect::Writes(_) | Effect::Unknown);
        let writers = |ops: &[Op]| ops.iter().filter(|op| op.kind.effects().iter().any(writes)).count();
        Ok(writers(self.nested_in(self.ir.op(parent.op))?) == writers(self.nested_in(op)?))
    }

    fn extent(&self, op: &'a Op, dimension: u32) -> Result<Extent<'a>> {
        let math = &self.values.math;
        let bound = |part| self.loop_bound(op, part, dimension as usize);
        let (lower, upper, step) = (bound(0)?, bound(1)?, bound(2)?);
        let distance = math.on_integers(OpKind::SubI, math.on_integers(OpKind::MaxSI, upper, lower), lower);
        Ok(Extent { lower, step, trips: math.on_integers(OpKind::CeilDivUI, distance, step) })
    }

    /// A dimension's lower bound, upper bound or step, which are parts 0, 1 and 2.
    fn loop_bound(&self, op: &'a Op, part: usize, dimension: usize) -> Result<Num<'a>> {
        if op.kind == OpKind::Parallel {
            let op = ops::Parallel::of(self.ir, op);
            let operands = match part {
                0 => op.lower_bound(),
                1 => op.upper_bound(),
                _ => op.step(),
            };
            return self.values.num(*operands.get(dimension).or_internal(self.reporter)?);
        }
        let op = ops::Forall::of(self.ir, op);
        let (entries, operands) = match part {
            0 => (op.static_lower_bound(), op.dynamic_lower_bound()),
            1 => (op.static_upper_bound(), op.dynamic_upper_bound()),
            _ => (op.static_step(), op.dynamic_step()),
        };
        self.values.spend(dimension as u64 / 8)?;
        let (&entry, earlier) = entries.get(..=dimension).and_then(<[i64]>::split_last).or_internal(self.reporter)?;
        self.values.mixed_index(entry, &mut operands.get(dynamic_count(earlier)..).or_internal(self.reporter)?.iter())
    }

    /// The invocation's number among those that differ along these axes, and how many of them there are.
    fn flat_id(&self, axes: Axes) -> Result<(Num<'a>, Num<'a>)> {
        let (math, mut flat, mut total) = (&self.values.math, self.values.small_index(0), self.values.small_index(1));
        for bit in (0..6).filter(|bit| axes >> bit & 1 != 0) {
            let (id, count) =
                if bit < 3 { (OpKind::BlockId, OpKind::GridDim) } else { (OpKind::ThreadId, OpKind::BlockDim) };
            let (id, count) = (self.gpu.along_axis(id, bit % 3)?, self.gpu.along_axis(count, bit % 3)?);
            flat = math.on_integers(OpKind::AddI, flat, math.on_integers(OpKind::MulI, id, total));
            total = math.on_integers(OpKind::MulI, total, count);
        }
        Ok((flat, total))
    }

    /// Starts one loop that counts through these dimensions, the first fastest, and binds their induction variables.
    fn begin_shared(&self, op: &'a Op, digits: &[u32], axes: Axes, works: Val<'a>) -> Result<Loop> {
        let (values, (first, stride)) = (self.values, self.flat_id(axes)?);
        let compute = |kind, x, y| values.math.on_integers(kind, x, y);
        let mut total = values.small_index(1);
        for &digit in digits {
            total = compute(OpKind::MulI, total, self.extent(op, digit)?.trips);
        }
        let inductions = self.ir.blocks.at(self.ir.region(op, 0).or_internal(self.reporter)?).arguments;
        let (first, repeat) = (values.ids_of(first)?, self.begin_loop());
        let counter = self.carry(first)?;
        let mut rest = self.scalar_like(inductions.first, counter)?;
        self.loop_while(repeat, works & rest.compare_by(CmpIPredicate::Ult, total), Some(op))?;
        self.set_next(counter, values.ids_of(compute(OpKind::AddI, rest, stride))?)?;
        for (later, &dimension) in (0..digits.len()).rev().zip(digits) {
            let (extent, mut digit) = (self.extent(op, dimension)?, rest);
            if later > 0 {
                digit = compute(OpKind::RemUI, rest, extent.trips);
                rest = compute(OpKind::DivUI, rest, extent.trips);
            }
            let distance = compute(OpKind::MulI, digit, extent.step);
            values.define(inductions.nth(dimension), compute(OpKind::AddI, extent.lower, distance))?;
        }
        Ok(repeat)
    }

    /// Ends all the loops of an operation, of which `shared` is the innermost.
    pub(super) fn end_shared(&self, op: &Op, mut shared: Shared) -> Result {
        self.b.end_loop(shared.repeat);
        while !shared.is_outermost {
            shared = self.pools.frames.pop().and_then(|frame| frame.state.shared()).or_internal(self.reporter)?;
            self.b.end_loop(shared.repeat);
        }
        let is_last = self.pools.frames.is_empty() && self.ir.op(op.end).kind == OpKind::Return;
        if shared.has_barriers && !is_last { self.gpu.full_barrier() } else { Ok(()) }
    }
}
