//! The selections and loops of `scf` and `affine`.

use super::{Frame, State};
use crate::base::{List, Result};
use crate::convert::Shape;
use crate::ir::{BlockId, Key, Layer, Op, OpId, OpKind, Recipe, Value, Values};
use crate::lower::scalar::Num;
use crate::lower::state::{Lowering, Predicate};
use crate::lower::vector::Lanes;
use crate::lower::walk::Next;
use crate::spv::{Branch, Id, Loop, Val};

/// The induction variable of a counted loop.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    value: List<Id>,
    step: List<Id>,
    /// The upper bound, if the last step has to be cut short at it.
    stop: Option<List<Id>>,
}

/// How a counted loop knows that it is done: it runs while `predicate` holds between its counter and `end`.
#[derive(Clone, Copy)]
struct Counting<'a> {
    predicate: Predicate,
    end: Num<'a>,
    saturates: bool,
}

/// The most that an integer can be, if it is known not to be negative.
fn greatest(value: Num) -> Option<u64> {
    if let Some(constant) = value.signed_constant() {
        return u64::try_from(constant).ok();
    }
    let (ty, known) = (value.low().ty(), value.low().known());
    (value.repr().bits() == ty.bits() && known.leading_zeros > 0).then(|| known.possible(ty))
}

/// Tells the emitter what the bounds say about a counter in the loop's body, so that its alignment and sign are known.
fn bound_counter(counter: Num, predicate: Predicate, [lower, upper, step]: [Num; 3]) {
    let ty = counter.low().ty();
    if counter.repr().bits() != ty.bits() || ty.bits() == 1 {
        return;
    }
    let (from, to, by) = (lower.low().known(), upper.low().known(), step.low().known());
    let leading_zeros = match predicate {
        Predicate::Less if from.leading_zeros == 0 => 0,
        Predicate::Less => to.leading_zeros.max(1),
        _ => to.leading_zeros,
    };
    counter.low().assume_zeros(leading_zeros, from.trailing_zeros.min(by.trailing_zeros));
}

/// An `scf.while` that is being walked.
#[derive(Clone, Copy)]
pub(super) struct While {
    repeat: Loop,
    carried: List<Id>,
    rotated: Option<Rotated>,
}

/// A loop whose results have to be carried: its header tests a flag, and its second region is a selection.
#[derive(Clone, Copy)]
struct Rotated {
    again: Id,
    results: List<Id>,
    branch: Branch,
}

impl<'a> Lowering<'a> {
    /// The value of a condition, if it is known and may be acted on.
    pub(super) fn decided(&self, condition: Val) -> Option<bool> {
        condition.constant().filter(|_| !self.standalone).map(|truth| truth != 0)
    }

    pub(super) fn begin_if(&mut self, id: OpId, op: &Op) -> Result<Next> {
        let condition = match op.kind {
            OpKind::AffineIf => self.fold_map(self.ir.map(op, Key::Map), self.ir.operands(op), OpKind::AndI)?,
            _ => self.num(self.operand(op, 0))?,
        };
        match self.decided(condition.low()).map(|truth| self.ir.region(op, (!truth).into())) {
            Some(Some(taken)) => self.descend(id, State::Inline, taken, List::default()),
            Some(None) => Ok(Next::Op(op.end)),
            None => self.descend(id, State::Then(self.b.begin_if(condition.low())), op.blocks, List::default()),
        }
    }

    pub(super) fn begin_else(&mut self, id: OpId, op: &Op, branch: Branch, first_arm: List<Id>) -> Result<Next> {
        self.b.begin_else(branch);
        let Some(second_arm) = self.ir.region(op, 1) else {
            self.b.end_if(branch);
            return Ok(Next::Op(op.end));
        };
        self.descend(id, State::Else { branch, first_arm }, second_arm, List::default())
    }

    /// A switch is one selection after another, so that it nests no deeper than one does. The default comes last.
    pub(super) fn next_case(
        &mut self,
        id: OpId,
        op: &Op,
        first: u32,
        earlier: List<Id>,
        matched: Val<'a>,
    ) -> Result<Next> {
        let (selector, cases) = (self.num(self.operand(op, 0))?, self.ir.ints(op, Key::Cases));
        for case in first..=cases.len() as u32 {
            let (region, condition) = match cases.get(case as usize) {
                Some(&value) if !self.fits_index(value) => continue,
                Some(&value) => (case + 1, self.equals(selector, value) & !matched),
                None => (0, !matched),
            };
            if self.decided(condition) == Some(false) {
                continue;
            }
            self.spend((region / 16).into())?;
            let state = match self.decided(condition) {
                Some(_) => State::Inline,
                None => {
                    let matched = (matched | condition).id;
                    State::Case { branch: self.b.begin_if(condition), case, earlier, matched }
                }
            };
            return self.descend(id, state, self.ir.region(op, region).unwrap_or_default(), List::default());
        }
        self.finish(op, earlier)
    }

    pub(super) fn equals(&self, selector: Num<'a>, value: i64) -> Val<'a> {
        self.compare(Predicate::Equal, selector, self.integer(selector.repr(), value))
    }

    pub(super) fn begin_counted(&mut self, id: OpId, op: &Op) -> Result<Next> {
        let ([lower, upper, step], initial) = self.bounds(op)?;
        let predicate = if self.ir.attribute(op, Key::Unsigned).is_some() { Predicate::Below } else { Predicate::Less };
        let initial = self.flatten(initial)?;
        let body = self.ir.blocks.at(op.blocks).arguments;
        let first = self.single(lower)?.ids;
        let runs_from = |this: &Self, start| this.decided(this.compare(predicate, start, upper));
        let (state, counter, carried) = match runs_from(self, lower) {
            Some(false) => return self.finish(op, initial),
            Some(true) if runs_from(self, self.compute(OpKind::AddI, &[lower, step])?) == Some(false) => {
                (State::Inline, first, initial)
            }
            _ => {
                let counting = self.counting(predicate, [lower, upper, step])?;
                let repeat = self.b.begin_loop();
                let (counter, carried) = (self.carry(first)?, self.carry(initial)?);
                let count = self.chunk(Lanes { shape: Shape { repr: lower.repr(), lanes: 1 }, ids: counter }, 0);
                self.b.loop_while(repeat, self.compare(counting.predicate, count, counting.end));
                bound_counter(count, predicate, [lower, upper, step]);
                let step = self.single(step)?.ids;
                let stop = if counting.saturates { Some(self.single(upper)?.ids) } else { None };
                (State::Counted { repeat, counter: Counter { value: counter, step, stop }, carried }, counter, carried)
            }
        };
        self.push_frame(Frame { op: id, state })?;
        self.bind(body.first, counter);
        self.bind_all(Values { first: body.nth(1), count: body.count.saturating_sub(1) }, carried)?;
        self.enter(op.blocks)
    }

    /// A loop's lower bound, upper bound and step, and the first values of its variables.
    fn bounds(&mut self, op: &Op) -> Result<([Num<'a>; 3], &'a [Value])> {
        if op.kind == OpKind::For {
            let [lower, upper, step] = [0, 1, 2].map(|n| self.num(self.operand(op, n)));
            return Ok(([lower?, upper?, step?], self.operands_from(op, 3)));
        }
        let [lower, upper] = [Key::Map, Key::UpperBound].map(|key| self.ir.map(op, key));
        let [skip_lower, skip_upper] = [lower, upper].map(|map| map.dimensions as usize + map.symbols as usize);
        let bounds = [
            self.fold_map(lower, self.ir.operands(op), OpKind::MaxSI)?,
            self.fold_map(upper, self.operands_from(op, skip_lower), OpKind::MinSI)?,
            self.index_constant(self.ir.number(op, Key::Step).unwrap_or(1) as i64)?,
        ];
        Ok((bounds, self.operands_from(op, skip_lower + skip_upper)))
    }

    /// Chooses the cheapest way to count on which the last step cannot wrap round and start the loop again.
    fn counting(&self, predicate: Predicate, [lower, upper, step]: [Num<'a>; 3]) -> Result<Counting<'a>> {
        let plain = Counting { predicate, end: upper, saturates: false };
        let is_signed = matches!(predicate, Predicate::Less);
        let most = u64::MAX.unbounded_shr(64 - upper.repr().bits() + u32::from(is_signed));
        let overshoot = greatest(upper).zip(greatest(step)).map(|(upper, step)| upper + step.saturating_sub(1));
        if greatest(step) == Some(1) || overshoot.is_some_and(|overshoot| overshoot <= most) {
            return Ok(plain);
        } else if !is_signed || greatest(lower).is_none() || self.standalone {
            return Ok(Counting { saturates: true, ..plain });
        }
        // The counter is never negative, so its sign bit is free to take the last carry.
        let zero = self.integer(upper.repr(), 0);
        let end = if greatest(upper).is_some() { upper } else { self.compute(OpKind::MaxSI, &[upper, zero])? };
        Ok(Counting { predicate: Predicate::Below, end, saturates: false })
    }

    pub(super) fn advance(&mut self, op: &Op, Counter { value, step, stop }: Counter) -> Result {
        let shape = self.shape(self.ir.type_of(self.ir.blocks.at(op.blocks).arguments.first))?;
        let [count, mut step] = [value, step].map(|ids| self.chunk(Lanes { shape, ids }, 0));
        if let Some(ids) = stop {
            let left = self.compute(OpKind::SubI, &[self.chunk(Lanes { shape, ids }, 0), count])?;
            step = self.compute(OpKind::MinUI, &[step, left])?;
        }
        let next = self.single(self.compute(OpKind::AddI, &[count, step])?)?;
        self.set_next(value, next.ids)
    }

    pub(super) fn begin_while(&mut self, id: OpId, op: &Op) -> Result<Next> {
        let initial = self.flatten(self.ir.operands(op))?;
        let repeat = self.b.begin_loop();
        let mut state = While { repeat, carried: self.carry(initial)?, rotated: None };
        if self.forwards_computed(op.blocks) || op.result_count > 0 && self.reads_memory(op.blocks)? {
            let start = self.pools.ids.count();
            op.results().iter().try_for_each(|result| self.undefined(self.ir.type_of(result)).map(drop))?;
            let (results, again) = (self.carry(self.pools.ids.since(start))?, self.b.carry(self.b.boolean(true)));
            self.b.loop_while(repeat, again);
            state.rotated = Some(Rotated { again: again.id, results, branch: Branch::default() });
        }
        self.descend(id, State::Before(state), op.blocks, state.carried)
    }

    /// Whether a loop's test passes on a value other than its own arguments. Mesa 22 can compute that again, from the
    /// next turn's arguments, for an invocation that has left the loop.
    fn forwards_computed(&self, block: BlockId) -> bool {
        let block = self.ir.blocks.at(block);
        let Values { first, count } = block.arguments;
        let forwarded = self.ir.operands(self.ir.op(block.terminator));
        forwarded.iter().skip(1).any(|value| value.0.wrapping_sub(first.0) >= count)
    }

    /// Whether a block may compute something other than a function of its arguments.
    fn reads_memory(&mut self, block: BlockId) -> Result<bool> {
        let block = self.ir.blocks.at(block);
        let ops = self.ir.ops.get(block.first_op.0 as usize..block.terminator.0 as usize).unwrap_or_default();
        self.spend(ops.len() as u64 / 8)?;
        Ok(ops.iter().any(|op| match op.kind.row().recipe {
            Recipe::Layer(layer) => {
                op.kind == OpKind::TensorExtract
                    || !matches!(layer, Layer::Constant | Layer::Affine | Layer::View | Layer::Lanes | Layer::Reduce)
            }
            _ => false,
        }))
    }

    pub(super) fn loop_condition(&mut self, condition: &Op) -> Result<Next> {
        let results = self.flatten(self.operands_from(condition, 1))?;
        let Some(Frame { op: id, state: State::Before(mut state) }) = self.pools.frames.pop() else {
            return Ok(Next::Done(results));
        };
        let again = self.num(self.operand(condition, 0))?.low();
        match &mut state.rotated {
            Some(rotated) => {
                self.b.set_next(rotated.again, again.id);
                rotated.branch = self.b.begin_if(again);
            }
            None => self.b.loop_while(state.repeat, again),
        }
        let after = self.ir.region(self.ir.op(id), 1).unwrap_or_default();
        self.descend(id, State::After(state, results), after, results)
    }

    pub(super) fn end_while(
        &mut self,
        While { repeat, carried, rotated }: While,
        next: List<Id>,
        results: List<Id>,
    ) -> Result<List<Id>> {
        let Some(rotated) = rotated else { return self.end_loop(repeat, carried, next, results) };
        self.b.end_if_without_else(rotated.branch);
        let next = self.merge(rotated.branch, next, List::default())?;
        self.end_loop(repeat, carried, next, List::default())?;
        self.carry_out(repeat, rotated.results, results)
    }
}
