//! What a condition says about the values that it compares.

use super::analyzer::Analyzer;
use super::arithmetic::Relation;
use super::range::Range;
use crate::base::Result;
use crate::ir::ops::{self, CmpIPredicate, IndexCmpPredicate};
use crate::ir::{Op, OpKind, Value};

/// How many parts of one condition are looked at, which keeps the analysis linear.
const MOST_PARTS: usize = 8;

impl Analyzer<'_> {
    /// What an operation tests, if it compares integers.
    pub(super) fn relation(&self, op: &Op) -> Option<Relation> {
        use {CmpIPredicate as Arith, IndexCmpPredicate as Index};
        Some(Relation::of(match op.kind {
            OpKind::CmpI => ops::CmpI::of(self.ir, op).predicate(),
            OpKind::IndexCmp => match ops::IndexCmp::of(self.ir, op).pred() {
                Index::Eq => Arith::Eq,
                Index::Ne => Arith::Ne,
                Index::Slt => Arith::Slt,
                Index::Sle => Arith::Sle,
                Index::Sgt => Arith::Sgt,
                Index::Sge => Arith::Sge,
                Index::Ult => Arith::Ult,
                Index::Ule => Arith::Ule,
                Index::Ugt => Arith::Ugt,
                Index::Uge => Arith::Uge,
            },
            _ => return None,
        }))
    }

    /// Whether an `i1` can have this value.
    pub(super) fn can_be(&self, condition: Value, truth: bool) -> bool {
        self.range(condition).and_then(|range| range.as_constant()).is_none_or(|known| (known != 0) == truth)
    }

    /// Narrows values to what they can be where a condition has this value, until [`Analyzer::forget_since`].
    pub(super) fn assume(&mut self, condition: Value, truth: bool) -> Result {
        let (mut parts, mut next) = (heapless::Vec::<Value, MOST_PARTS>::new(), Some(condition));
        for _ in 0..MOST_PARTS {
            let Some(part) = next.take().or_else(|| parts.pop()) else { break };
            let Some(op) = self.ir.definition(part) else { continue };
            let &[left, right] = self.ir.operands(op) else { continue };
            if op.kind == if truth { OpKind::AndI } else { OpKind::OrI } {
                next = parts.push(right).ok().map(|()| left);
            } else if let (Some(relation), Some(a), Some(b)) =
                (self.relation(op), &self.range(left), &self.range(right))
                && !self.is_too_wide(left)
                && !self.is_too_wide(right)
            {
                let relation = if truth { relation } else { relation.negated() };
                self.narrow(left, relation.narrow(a, b))?;
                self.narrow(right, relation.swapped().narrow(b, a))?;
            }
        }
        Ok(())
    }

    fn narrow(&mut self, value: Value, range: Range) -> Result {
        self.table.narrowed.push((self.slot(value), self.known(value)))?;
        self.define(value, &[range])
    }

    /// Undoes all but the first `count` narrowings.
    pub(super) fn forget_since(&mut self, count: u32) {
        while self.table.narrowed.count() > count
            && let Some((slot, known)) = self.table.narrowed.pop()
        {
            self.set_known(slot, known);
        }
    }

    /// Calls `action` under an assumption, unless the condition cannot have that value.
    pub(super) fn when(&mut self, condition: Value, truth: bool, action: &dyn Fn(&mut Self) -> Result) -> Result {
        let narrowed = self.table.narrowed.count();
        if self.can_be(condition, truth) {
            self.assume(condition, truth)?;
            action(self)?;
            self.forget_since(narrowed);
        }
        Ok(())
    }
}
