//! `scf.for` and `affine.for`.

use super::frame::{Counter, State};
use super::walker::Walker;
use crate::analysis::carried_indices;
use crate::base::{OrInternal, Result};
use crate::convert::Repr;
use crate::ir::ops::attributes::Unroll;
use crate::ir::ops::{self, CmpIPredicate, OpView};
use crate::ir::{Op, OpKind, Value, Values};
use crate::lower::affine;
use crate::lower::dispatch::{Next, lowers};
use crate::lower::scalar::Num;

lowers! { Walker:
    For => Walker::scf_for,
    AffineFor => Walker::affine_for,
}

/// The values that a counter takes.
#[derive(Clone, Copy)]
struct Range<'a> {
    lower: Num<'a>,
    upper: Num<'a>,
    step: Num<'a>,
    is_signed: bool,
}

/// How a loop knows that it is done: it runs while `predicate` holds between its counter and `end`.
#[derive(Clone, Copy)]
struct Test<'a> {
    predicate: CmpIPredicate,
    end: Num<'a>,
    /// The last step is cut short at the upper bound.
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

impl Range<'_> {
    fn less_than(&self) -> CmpIPredicate {
        if self.is_signed { CmpIPredicate::Slt } else { CmpIPredicate::Ult }
    }

    /// Tells the emitter what is known about a counter in the loop's body, so that its alignment and sign show.
    fn describe(&self, counter: Num) {
        let ty = counter.low().ty();
        if counter.repr().bits() != ty.bits() || ty.bits() == 1 {
            return;
        }
        let (from, to, by) = (self.lower.low().known(), self.upper.low().known(), self.step.low().known());
        let may_be_negative = self.is_signed && from.leading_zeros == 0;
        let leading_zeros = if may_be_negative { 0 } else { to.leading_zeros.max(self.is_signed.into()) };
        counter.low().assume_zeros(leading_zeros, from.trailing_zeros.min(by.trailing_zeros));
    }
}

impl<'a> Walker<'a> {
    fn scf_for(&self, op: ops::For) -> Result<Next> {
        let (lower, upper) = (self.values.num(op.lower_bound())?, self.values.num(op.upper_bound())?);
        let range = &mut Range { lower, upper, step: self.values.num(op.step())?, is_signed: !op.unsigned_cmp() };
        self.begin_counted(op.operation(), range, op.init_args(), op.unroll())
    }

    fn affine_for(&self, op: ops::AffineFor) -> Result<Next> {
        let lower = affine::fold(self.values, op.lower_bound_map(), op.lower_bound_operands(), OpKind::MaxSI)?;
        let upper = affine::fold(self.values, op.upper_bound_map(), op.upper_bound_operands(), OpKind::MinSI)?;
        let range = &mut Range { lower, upper, step: self.values.index_constant(op.step())?, is_signed: true };
        self.begin_counted(op.operation(), range, op.inits(), op.unroll())
    }

    fn begin_counted(&self, op: &Op, range: &mut Range<'a>, initial: &[Value], hint: Option<Unroll>) -> Result<Next> {
        let (values, body) = (self.values, self.ir.region(op, 0).or_internal(self.reporter)?);
        let (arguments, initial, first) =
            (self.ir.blocks.at(body).arguments, values.flatten(initial)?, values.ids_of(range.lower)?);
        let runs_from = |start: Num<'a>| self.folded(start.compare_by(range.less_than(), range.upper));
        let (state, counter, carried) = match runs_from(range.lower) {
            Some(false) => return self.finish(op, initial),
            Some(true) if runs_from(values.math.on_integers(OpKind::AddI, range.lower, range.step)) == Some(false) => {
                (State::Inline, first, initial)
            }
            _ => {
                let unit = self.count_in_units(op, range)?;
                let (test, first) = (self.exit_test(range), values.ids_of(range.lower)?);
                let repeat = self.begin_loop();
                hint.into_iter().for_each(|hint| self.b.hint_unrolling(repeat, hint != Unroll::NEVER));
                let (value, carried) = (self.carry(first)?, self.carry(initial)?);
                let count = self.scalar_like(arguments.first, value)?;
                self.loop_while(repeat, count.compare_by(test.predicate, test.end), Some(op))?;
                range.describe(count);
                let stop = test.saturates.then(|| values.ids_of(range.upper)).transpose()?;
                let counter = Counter { value, step: values.ids_of(range.step)?, stop };
                let scaled = if unit == 1 { value } else { values.ids_of(count.map(|word| word * unit))? };
                (State::Counted { repeat, counter, carried }, scaled, carried)
            }
        };
        self.push_frame(op, state)?;
        values.bind(arguments.first, counter);
        self.memory.bind_all(Values { first: Value(arguments.first.0 + 1), count: arguments.count - 1 }, carried)?;
        for (argument, first, step) in carried_indices(self.ir, op).filter(|_| matches!(state, State::Counted { .. })) {
            let zeros = values.word(first)?.known().trailing_zeros.min(step.trailing_zeros() as u8);
            values.word(argument)?.assume_zeros(0, zeros);
        }
        self.enter(body)
    }

    /// A range that counts in units of a power of two, and that unit. A loop that steps through memory in vectors then
    /// counts those, and its addresses need no division.
    fn count_in_units(&self, op: &Op, range: &mut Range<'a>) -> Result<u64> {
        use OpKind::*;
        let constants = (range.lower.signed_constant(), range.upper.signed_constant(), range.step.signed_constant());
        let (Some(lower @ 0..), Some(upper @ 1..), Some(step @ 2..)) = constants else { return Ok(1) };
        let moves_vectors = |op: &Op| matches!(op.kind, VectorLoad | VectorStore | TransferRead | TransferWrite);
        let repr = range.lower.repr();
        if repr != Repr::I32 || !self.b.simplifies() || !self.nested_in(op)?.iter().any(moves_vectors) {
            return Ok(1);
        }
        let zeros = (lower | step).trailing_zeros();
        let number = |number| self.values.math.integer(repr, number);
        range.lower = number(lower >> zeros);
        range.upper = number(((upper - 1) >> zeros) + 1);
        range.step = number(step >> zeros);
        Ok(1 << zeros)
    }

    /// Chooses the cheapest way to count in which the last step cannot wrap round and start the loop again.
    fn exit_test(&self, range @ &Range { lower, upper, step, is_signed }: &Range<'a>) -> Test<'a> {
        let plain = Test { predicate: range.less_than(), end: upper, saturates: false };
        let most = u64::MAX.unbounded_shr(64 - upper.repr().bits() + u32::from(is_signed));
        let overshoot = greatest(upper).zip(greatest(step)).map(|(upper, step)| upper + step.saturating_sub(1));
        if greatest(step) == Some(1) || overshoot.is_some_and(|overshoot| overshoot <= most) {
            return plain;
        } else if !is_signed || greatest(lower).is_none() {
            return Test { saturates: true, ..plain };
        }
        // The counter is never negative, so its sign bit is free to take the last carry.
        let (math, is_natural) = (&self.values.math, greatest(upper).is_some());
        let end =
            if is_natural { upper } else { math.on_integers(OpKind::MaxSI, upper, math.integer(upper.repr(), 0)) };
        Test { predicate: CmpIPredicate::Ult, end, saturates: false }
    }

    pub(super) fn advance(&self, op: &Op, Counter { value, step, stop }: Counter) -> Result {
        let (math, body) = (&self.values.math, self.ir.region(op, 0).or_internal(self.reporter)?);
        let number = |ids| self.scalar_like(self.ir.blocks.at(body).arguments.first, ids);
        let (count, mut step) = (number(value)?, number(step)?);
        if let Some(stop) = stop {
            step = math.on_integers(OpKind::MinUI, step, math.on_integers(OpKind::SubI, number(stop)?, count));
        }
        self.set_next(value, self.values.ids_of(math.on_integers(OpKind::AddI, count, step))?)
    }
}
