//! Affine expressions in a normal form, so that a map gives the same steps before and after MLIR has simplified it.
//!
//! An expression is a sum of addends in a fixed order, and an addend is a coefficient times a run of steps.

use crate::base::{BrokenFlag, List, Pool, Result, pools};
use crate::ir::AffineStep as Step;

/// Marks an input as a symbol, until the number of dimensions is known.
pub(crate) const SYMBOL: u32 = 1 << 31;

/// The constant of a sum has no steps.
#[derive(Clone, Copy, Default)]
struct Addend {
    steps: List<Step>,
    coefficient: i64,
    has_dimension: bool,
}

pools! {
    /// A stack of expressions.
    pub(crate) struct Sums {
        steps: Pool<Step>,
        addends: Pool<Addend>,
        /// Where each expression's addends start.
        starts: Pool<u32>,
        broken: BrokenFlag,
    }
}

const MISSING: &str = "an operator lacks an expression";

impl Sums {
    fn pop_start(&mut self) -> u32 {
        self.broken.require(self.starts.pop(), MISSING)
    }

    fn push(&mut self, addend: Addend) -> Result {
        self.starts.push(self.addends.count())?;
        if addend.coefficient == 0 { Ok(()) } else { self.addends.push(addend) }
    }

    pub fn push_constant(&mut self, coefficient: i64) -> Result {
        self.push(Addend { coefficient, ..Addend::default() })
    }

    pub fn push_input(&mut self, input: u32) -> Result {
        let steps = self.steps.extend(&[Step::Input(input)])?;
        self.push(Addend { steps, coefficient: 1, has_dimension: input < SYMBOL })
    }

    /// Moves the last expression to `out`, in postfix order.
    pub fn pop_into(&mut self, out: &mut Pool<Step>) -> Result {
        let start = self.pop_start();
        let steps = self.spell(self.addends.since(start), &|_| true)?;
        self.addends.truncate(start);
        out.extend(self.steps.list(steps)).map(drop)
    }

    /// Appends the steps of the sum of those `addends` that are `chosen`.
    fn spell(&mut self, addends: List<Addend>, chosen: &dyn Fn(&Addend) -> bool) -> Result<List<Step>> {
        let start = self.steps.count();
        for addend in self.addends.list(addends).iter().filter(|addend| chosen(addend)) {
            let is_first = self.steps.count() == start;
            self.steps.extend_from_within(addend.steps)?;
            if addend.steps.len == 0 {
                self.steps.push(Step::Constant(addend.coefficient))?;
            } else if addend.coefficient != 1 {
                self.steps.extend(&[Step::Constant(addend.coefficient), Step::Mul])?;
            }
            if !is_first {
                self.steps.push(Step::Add)?;
            }
        }
        if self.steps.count() == start {
            self.steps.push(Step::Constant(0))?;
        }
        Ok(self.steps.since(start))
    }

    fn constant(&self, addends: List<Addend>) -> Option<i64> {
        match self.addends.list(addends) {
            [] => Some(0),
            [only] if only.steps.len == 0 => Some(only.coefficient),
            _ => None,
        }
    }

    /// Replaces the last two expressions with their sum, product or quotient. Gives the work done, unless that is not affine.
    pub fn combine(&mut self, step: Step) -> Result<Option<u32>> {
        let (middle, before) = (self.pop_start(), self.steps.count());
        let start = self.broken.require(self.starts.last().copied(), MISSING);
        let (mut left, mut right) = (List::new(start, middle - start), self.addends.since(middle));
        if step == Step::Add {
            return Ok(Some(self.merge(start, middle)));
        }
        let has_dimension = |sum| self.addends.list(sum).iter().any(|addend| addend.has_dimension);
        if step == Step::Mul && (has_dimension(right) || self.constant(left).is_some()) {
            (left, right) = (right, left);
        }
        if has_dimension(right) {
            return Ok(None);
        }
        let (mut result, constant) =
            (Addend { coefficient: 1, has_dimension: has_dimension(left), ..Addend::default() }, self.constant(right));
        // Addends that are multiples of a divisor leave the division.
        let divisor = constant.filter(|&divisor| divisor > 0 && step != Step::Mul);
        let quotient = |addend: &Addend| {
            divisor
                .filter(|&by| addend.coefficient.checked_rem(by) == Some(0))
                .and_then(|by| addend.coefficient.checked_div(by))
        };
        let stays = |addend: &Addend| quotient(addend).is_none();
        let only_constant_stays = self.addends.list(left).iter().all(|addend| addend.steps.len == 0 || !stays(addend));
        match (step, constant, self.addends.list(left)) {
            (Step::Mul, Some(factor), [] | [_]) => {
                // A sum without addends is zero, as the default addend is.
                let only = self.addends.list(left).first().copied().unwrap_or_default();
                result = Addend { coefficient: only.coefficient.wrapping_mul(factor), ..only };
            }
            (Step::Mul, Some(factor), _) => (result.steps, result.coefficient) = (self.spell(left, &|_| true)?, factor),
            (_, Some(by @ 1..), addends) if only_constant_stays => {
                let dividend = addends.last().filter(|last| stays(last)).map_or(0, |last| last.coefficient);
                let (floor, rest) = self
                    .broken
                    .require(dividend.checked_div_euclid(by).zip(dividend.checked_rem_euclid(by)), "a divisor is zero");
                let coefficient =
                    if step == Step::Mod { rest } else { floor + i64::from(step == Step::CeilDiv && rest != 0) };
                result = Addend { coefficient, ..Addend::default() };
            }
            _ => {
                result.has_dimension =
                    self.addends.list(left).iter().any(|addend| addend.has_dimension && stays(addend));
                let first = self.spell(left, &stays)?.start;
                self.spell(right, &|_| true)?;
                self.steps.push(step)?;
                result.steps = self.steps.since(first);
            }
        }
        let mut end = start;
        for index in left.range().filter(|_| step != Step::Mod) {
            let addend = self.addends.at(index as u32);
            if let Some(coefficient) = quotient(&addend) {
                self.addends.set(end, Addend { coefficient, ..addend });
                end += 1;
            }
        }
        self.addends.truncate(end);
        self.addends.push(result)?;
        Ok(Some(self.merge(start, end).saturating_add(left.len).saturating_add(self.steps.count() - before)))
    }

    /// Sorts the addends from `middle` on into those from `start` on, joins like ones, and counts the comparisons.
    fn merge(&mut self, start: u32, middle: u32) -> u32 {
        let (mut end, mut work) = (middle, 0u32);
        for index in middle..self.addends.count() {
            let mut new = self.addends.at(index);
            let mut at = end;
            while at > start && self.order(self.addends.at(at - 1), new).is_ge() {
                (at, work) = (at - 1, work.saturating_add(1 + new.steps.len));
            }
            if at < end && self.order(self.addends.at(at), new).is_eq() {
                new.coefficient = new.coefficient.wrapping_add(self.addends.at(at).coefficient);
                end -= 1;
                (at..end).for_each(|n| self.addends.set(n, self.addends.at(n + 1)));
            }
            if new.coefficient != 0 {
                (at..end).rev().for_each(|n| self.addends.set(n + 1, self.addends.at(n)));
                self.addends.set(at, new);
                end += 1;
            }
        }
        self.addends.truncate(end);
        work
    }

    /// What has a dimension comes first, and the constant last.
    fn order(&self, a: Addend, b: Addend) -> core::cmp::Ordering {
        let key = |addend: Addend| (!addend.has_dimension, addend.steps.len == 0, self.steps.list(addend.steps));
        key(a).cmp(&key(b))
    }
}
