//! Lets several invocations of a workgroup share the turns of a reduction, where its points are too few to fill a device.

use super::state::Scheduler;
use super::tile::{RUN, stride};
use crate::base::{OrInternal, Result};
use crate::ir::ops::{AttrSlot, CombiningKind};
use crate::ir::{AttrData, OpKind, Type};
use crate::plan::graph::ENOUGH_INVOCATIONS;
use crate::plan::nest::Nest;
use crate::plan::shape::divide_up;
use crate::plan::term::{Depends, Operator, Term, Terms, Walk};
use crate::target::Capability;

/// A smaller team is not worth its barrier.
const FEWEST_LANES: i64 = 4;
/// From so many lanes on, a whole workgroup with subgroup operations is quicker than reading each lane's total.
const SUBGROUP_LANES: i64 = 16;

/// The invocations that share each reduction of a tile. Lane N takes turn N, and every `lanes`th after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Team {
    pub lanes: i64,
    /// How far apart its invocations are in the workgroup, and the size of that.
    pub stride: i64,
    pub workgroup: i64,
    pub uses_subgroups: bool,
    /// The invocation's number in its team, and in its workgroup.
    pub lane: Term,
    pub slot: Term,
}

impl Scheduler<'_, '_> {
    /// Whether a reduction has few points, or has rather few and is bound by memory, as a matrix times a vector is.
    pub(super) fn wants_team(&mut self, nest: &Nest) -> Result<bool> {
        let (terms, points) = (&*self.terms, nest.points(self.terms));
        let loops = (0..nest.parallel.len).filter(|&n| terms.int(nest.parallel, n) > 1);
        let loops = loops.fold(Depends::default(), |all, n| all.with(Depends::on_loop(n)));
        self.walk.start();
        self.walk.visit(terms, terms.item(nest.next, 0), Depends::on_loops_from(nest.parallel.len))?;
        let is_streamed =
            self.walk.order.iter().any(|&term| terms.is_load(term) && terms.depends(term).among(loops) == loops);
        let most_points = if is_streamed { ENOUGH_INVOCATIONS } else { ENOUGH_INVOCATIONS / 8 };
        Ok(points < most_points && nest.turns(terms) >= 4 * FEWEST_LANES * FEWEST_LANES)
    }

    /// Each lane reads the totals of all, so the square root of the turns is the size with the least work for one.
    pub(super) fn choose_team(&mut self, nest: &Nest, tiles: i64, workgroup: i64) -> Result<Team> {
        let (terms, rank) = (&*self.terms, nest.parallel.len);
        let log = |number: i64| number.checked_ilog2().unwrap_or(0);
        let filling = log(divide_up(2 * ENOUGH_INVOCATIONS, tiles));
        let (lanes, workgroup) =
            (1 << (log(nest.turns(terms)) / 2).min(filling).min(log(workgroup)), 1 << log(workgroup));
        if lanes < FEWEST_LANES {
            return Ok(Team { lanes: 1, stride: 1, workgroup, ..Team::default() });
        }
        // Neighbouring invocations read neighbouring elements, whether those belong to one point or to several.
        nest.visit(terms, self.walk, Depends::on_loops_from(rank).with(Depends::FOLD_TURN))?;
        let is_across = self.walk.order.iter().any(|&term| {
            terms.is_load(term)
                && rank.checked_sub(1).and_then(|last| stride(terms, terms.operand(term, 1), last)) == Some(1)
        });
        let has_subgroups = self.setting.target.allows(Capability::GroupNonUniformArithmetic);
        let uses_subgroups = has_subgroups && !is_across && lanes >= SUBGROUP_LANES;
        let lanes = if uses_subgroups { workgroup } else { lanes };
        let stride = if is_across { divide_up(workgroup, lanes) } else { 1 };
        Ok(Team { lanes, stride, workgroup, uses_subgroups, ..Team::default() })
    }

    /// Unrolls each fold of a term, and shares its turns among a team.
    pub(super) fn schedule_folds(&mut self, root: Term, team: &Team, inner: &mut Walk) -> Result<Term> {
        let sizes = &mut *self.sizes;
        self.walk.rewrite(self.terms, root, Depends::FOLDS, &mut |terms, _, fold| {
            let (Operator::Fold { .. }, &[_, end, initial, next]) = (terms.operator(fold), terms.operands(fold)) else {
                return Ok(fold);
            };
            let size = terms.integer(end).or_internal(terms.reporter)?;
            let turns = if sizes.known_factor(size) % RUN == 0 { RUN } else { 1 };
            let turn = terms.term(Operator::FoldTurn { size: divide_up(size, turns) }, Type::INDEX, &[])?;
            let mut total = terms.term(Operator::FoldTotal, terms.ty(fold), &[])?;
            for offset in 0..turns {
                let (index, before) = (terms.scale(turn, turns, offset)?, total);
                inner.start();
                total = inner.rewrite(terms, next, Depends::FOLD_TURN, &mut |terms, old, copy| {
                    Ok(match terms.operator(old) {
                        Operator::FoldTurn { .. } => index,
                        Operator::FoldTotal => before,
                        _ => copy,
                    })
                })?;
            }
            let end = sizes.term(terms, size).and_then(|size| terms.divide(size, turns))?.0;
            let first = team.start(terms, next, initial)?;
            let own =
                terms.term(Operator::Fold { step: team.lanes }, terms.ty(fold), &[team.lane, end, first, total])?;
            team.total(terms, next, initial, own)
        })
    }
}

impl Team {
    /// Finds an invocation's place in its team, and gives the number of the team.
    pub fn locate(&mut self, terms: &mut Terms, invocation: Term) -> Result<Term> {
        let (rest, low) = terms.divide(invocation, self.stride)?;
        let (high, lane) = terms.divide(rest, self.lanes)?;
        (self.lane, self.slot) = (lane, terms.divide(invocation, self.workgroup)?.1);
        terms.scale_and_add(high, self.stride, low)
    }

    /// What a lane's accumulator starts from.
    pub fn start(&self, terms: &mut Terms, next: Term, initial: Term) -> Result<Term> {
        if self.lanes > 1 { terms.neutral(next, initial) } else { Ok(initial) }
    }

    /// Combines the initial value and each lane's `own` total by the operation of `next`. All lanes get the same bits.
    pub fn total(&self, terms: &mut Terms, next: Term, initial: Term, own: Term) -> Result<Term> {
        let ty = terms.ty(own);
        if self.lanes == 1 {
            return Ok(own);
        }
        let kinds = {
            use CombiningKind::*;
            [Add, Mul, MinUI, MinSI, MinNumF, MaxUI, MaxSI, MaxNumF, And, Or, Xor, MinimumF, MaximumF]
        };
        let kind = kinds.iter().find(|kind| Some(kind.combiner(ty)) == terms.kind(next));
        if let Some(&kind) = kind.filter(|_| self.uses_subgroups && ty.storage_bits() <= 32) {
            let attributes = [(AttrSlot(0), AttrData::Number(kind as u64)), (AttrSlot(1), AttrData::Unit)];
            let operator =
                Operator::Apply { kind: OpKind::AllReduce, attributes: terms.attributes.intern(&attributes)? };
            let all = terms.term(operator, ty, &[own])?;
            return terms.combine(next, initial, all);
        }
        let shared = terms.term(Operator::Shared { count: self.workgroup }, ty, &[own, self.slot])?;
        let fold = terms.begin_fold(self.lanes, initial)?;
        let slot = terms.sum(&[(self.slot, 1), (self.lane, -self.stride), (fold.turn, self.stride)], 0)?;
        let part = terms.term(Operator::Load, ty, &[shared, slot])?;
        let next = terms.combine(next, fold.total, part)?;
        terms.end_fold(&fold, next)
    }
}
