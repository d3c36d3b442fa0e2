//! Recognises reductions that may be regrouped: those by one associative and commutative operation.

use super::nest::Nest;
use super::term::{Depends, Node, Operator, Term, Terms};
use crate::base::Result;
use crate::ir::{OpKind, Scalar};

/// What `next` combines the accumulator of this number with, if that is by an associative and commutative operation.
fn contribution(terms: &Terms, next: Term, number: u32) -> Option<Term> {
    use OpKind::*;
    let kind = terms.kind(next)?;
    let is_on_integers = matches!(kind, AddI | MulI | AndI | OrI | XOrI | MinSI | MaxSI | MinUI | MaxUI);
    let is_on_floats = matches!(kind, AddF | MulF | MinimumF | MaximumF | MinNumF | MaxNumF | ComplexAdd | ComplexMul);
    let &[left, right] = terms.operands(next) else { return None };
    let is_carried = |term| matches!(terms.operator(term), Operator::Accumulator(own) if own == number);
    let other = if is_carried(left) { right } else { Some(left).filter(|_| is_carried(right))? };
    Some(other).filter(|&other| (is_on_integers || is_on_floats) && !terms.depends(other).meets(Depends::ACCUMULATORS))
}

impl Nest {
    pub fn contribution(&self, terms: &Terms, number: u32) -> Option<Term> {
        contribution(terms, terms.item(self.next, number), number)
    }

    pub fn is_regroupable(&self, terms: &Terms) -> bool {
        self.effects.len == 0 && self.next.len > 0 && (0..self.next.len).all(|n| self.contribution(terms, n).is_some())
    }

    /// Whether the invocations of a team can share its turns. They exchange their totals through workgroup memory.
    pub fn suits_a_team(&self, terms: &Terms) -> bool {
        const MOST_TOTALS: u32 = 4;
        self.is_regroupable(terms)
            && self.next.len <= MOST_TOTALS
            && !self.depends(terms).meets(Depends::EXCERPTS)
            && terms.lists.list(self.next).iter().all(|&next| terms.ty(next).storage_bits() >= 16)
    }
}

impl Terms<'_> {
    /// Applies the operation of `next` to two other values.
    pub fn combine(&mut self, next: Term, left: Term, right: Term) -> Result<Term> {
        let operands = self.lists.intern(&[left, right])?;
        self.make(Node { operands, ..self.node(next) })
    }

    /// A value for a part of a reduction to start from, which leaves the total as it is. Where an operation ignores
    /// repeated values, that is the `initial` value of the whole.
    pub fn neutral(&mut self, next: Term, initial: Term) -> Result<Term> {
        let ty = self.ty(next);
        match (self.kind(next), ty.scalar()) {
            (Some(OpKind::AddF), Some(Scalar::Float(format))) => self.constant(ty, format.encode(-0.0)),
            (Some(OpKind::MulF), Some(Scalar::Float(format))) => self.constant(ty, format.encode(1.0)),
            (Some(OpKind::AddI | OpKind::XOrI), _) => self.constant(ty, 0),
            (Some(OpKind::MulI), _) => self.constant(ty, 1),
            _ => Ok(initial),
        }
    }
}
