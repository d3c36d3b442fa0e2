//! The selections of `scf` and `affine`.

use super::frame::State;
use super::walker::Walker;
use crate::base::{List, Result};
use crate::ir::ops::{self, CmpIPredicate, OpView};
use crate::ir::{Op, OpKind};
use crate::lower::affine;
use crate::lower::dispatch::{Next, lowers};
use crate::lower::scalar::Num;
use crate::spv::{Branch, Id, Val};

lowers! { Walker:
    If => Walker::scf_if,
    AffineIf => Walker::affine_if,
    IndexSwitch => Walker::index_switch,
}

impl<'a> Walker<'a> {
    fn scf_if(&self, op: ops::If) -> Result<Next> {
        self.begin_if(op.operation(), self.values.word(op.condition())?)
    }

    fn affine_if(&self, op: ops::AffineIf) -> Result<Next> {
        self.begin_if(op.operation(), affine::fold(self.values, op.condition(), op.operands(), OpKind::AndI)?.low())
    }

    /// The operation's first region runs if the condition holds, and else its second, if it has one.
    fn begin_if(&self, op: &Op, condition: Val) -> Result<Next> {
        match self.folded(condition).map(|truth| self.ir.region(op, (!truth).into())) {
            Some(None) => Ok(Next::Following),
            Some(taken) => self.descend(op, State::Inline, taken, List::default()),
            None => self.descend(op, State::Then(self.b.begin_if(condition)), self.ir.region(op, 0), List::default()),
        }
    }

    pub(super) fn begin_else(&self, op: &Op, branch: Branch, first_arm: List<Id>) -> Result<Next> {
        self.b.begin_else(branch);
        let second_arm = self.ir.region(op, 1);
        if second_arm.is_none() {
            self.b.end_if(branch);
            return Ok(Next::Op(op.end));
        }
        self.descend(op, State::Else { branch, first_arm }, second_arm, List::default())
    }

    fn index_switch(&self, op: ops::IndexSwitch) -> Result<Next> {
        self.next_case(op, 0, List::default(), self.b.boolean(false))
    }

    /// A switch is one selection after another, so that it nests no deeper than one does. The default comes last.
    pub(super) fn next_case(
        &self,
        op: ops::IndexSwitch,
        first: u32,
        earlier: List<Id>,
        matched: Val<'a>,
    ) -> Result<Next> {
        let selector = self.values.num(op.arg())?;
        for case in first..=op.cases().len() as u32 {
            let (region, condition) = match op.cases().get(case as usize) {
                Some(&value) if !self.values.fits_index(value) => continue,
                Some(&value) => (case + 1, self.equals(selector, value) & !matched),
                None => (0, !matched),
            };
            let state = match self.folded(condition) {
                Some(false) => continue,
                Some(true) => State::Inline,
                None => {
                    let matched = (matched | condition).id;
                    State::Case { branch: self.b.begin_if(condition), case, earlier, matched }
                }
            };
            self.values.spend((region / 16).into())?;
            return self.descend(op.operation(), state, self.ir.region(op.operation(), region), List::default());
        }
        self.finish(op.operation(), earlier)
    }

    pub(super) fn equals(&self, selector: Num<'a>, value: i64) -> Val<'a> {
        selector.compare_by(CmpIPredicate::Eq, self.values.math.integer(selector.repr(), value))
    }
}
