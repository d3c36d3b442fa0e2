//! The induction variables of counted loops.

use super::analyzer::Analyzer;
use super::range::Range;
use crate::base::Result;
use crate::ir::{Op, OpKind, Values, ops};

/// The values that a counter takes in its loop's body.
fn counter(lower: &Range, upper: &Range, step: &Range, is_signed: bool) -> Range {
    let (first, mut last) = (lower.ends(is_signed).0, upper.ends(is_signed).1 - 1);
    if let (Some(_), Some(step @ 1..), Ok(span)) =
        (lower.as_constant(), step.as_constant(), u64::try_from(last - first))
    {
        last -= i128::from(span.checked_rem(step as u64).unwrap_or(0));
    }
    Range::full(lower.bits).within_as(is_signed, (first, last))
}

impl Analyzer<'_> {
    /// Defines those of a body's arguments that are induction variables, if the operation is a counted loop.
    pub(super) fn define_counters(&mut self, op: &Op, arguments: Values) -> Result {
        match op.kind {
            OpKind::For => self.scf_for(ops::For::of(self.ir, op), arguments),
            OpKind::AffineFor => self.affine_for(ops::AffineFor::of(self.ir, op), arguments),
            OpKind::Forall => self.forall(ops::Forall::of(self.ir, op), arguments),
            OpKind::Parallel => self.parallel(ops::Parallel::of(self.ir, op), arguments),
            _ => Ok(()),
        }
    }

    fn scf_for(&mut self, op: ops::For, arguments: Values) -> Result {
        let of = |bound| self.range(bound);
        let (Some(lower), Some(upper), Some(step)) = (&of(op.lower_bound()), &of(op.upper_bound()), &of(op.step()))
        else {
            return Ok(());
        };
        self.define(arguments.first, &[counter(lower, upper, step, !op.unsigned_cmp())])
    }

    fn affine_for(&mut self, op: ops::AffineFor, arguments: Values) -> Result {
        let lower = self.fold(op.lower_bound_map(), op.lower_bound_operands(), OpKind::MaxSI)?;
        let upper = self.fold(op.upper_bound_map(), op.upper_bound_operands(), OpKind::MinSI)?;
        self.define(arguments.first, &[counter(&lower, &upper, &self.stated(op.step()), true)])
    }

    fn forall(&mut self, op: ops::Forall, arguments: Values) -> Result {
        let (mut lowers, mut uppers, mut steps) =
            (op.dynamic_lower_bound().iter(), op.dynamic_upper_bound().iter(), op.dynamic_step().iter());
        let bounds = op.static_lower_bound().iter().zip(op.static_upper_bound()).zip(op.static_step());
        arguments.iter().zip(bounds).try_for_each(|(argument, ((&lower, &upper), &step))| {
            let (lower, upper) = (self.mixed(lower, &mut lowers), self.mixed(upper, &mut uppers));
            self.define(argument, &[counter(&lower, &upper, &self.mixed(step, &mut steps), true)])
        })
    }

    fn parallel(&mut self, op: ops::Parallel, arguments: Values) -> Result {
        let bounds = op.lower_bound().iter().zip(op.upper_bound()).zip(op.step());
        arguments.iter().zip(bounds).try_for_each(|(argument, ((&lower, &upper), &step))| {
            self.define(argument, &[counter(&self.index(lower), &self.index(upper), &self.index(step), true)])
        })
    }
}
