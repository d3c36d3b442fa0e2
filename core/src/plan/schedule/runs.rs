//! Turns the loads and the stores of neighbouring elements into accesses of up to 128 bits.

use super::state::Scheduler;
use crate::base::{List, OrInternal, Pool, Result};
use crate::ir::Type;
use crate::plan::nest::Nest;
use crate::plan::term::{Depends, Node, Operator, Term, Walk};

impl Scheduler<'_, '_> {
    /// How far into a run of this length an access lies, if that is the same for all invocations and turns.
    fn place_in_run(&self, access: Term, length: i64) -> Option<i64> {
        let mut addends = self.terms.addends(self.terms.operand(access, 1));
        let is_multiple = |(term, coefficient): (Term, i64)| {
            coefficient.wrapping_mul(self.sizes.factor_of(self.terms, term)).checked_rem(length) == Some(0)
        };
        addends.constant.checked_rem_euclid(length).filter(|_| length > 1 && addends.all(is_multiple))
    }

    /// Each store after the loops has runs of its own. One that several share would stay in registers for long.
    pub(super) fn join_runs(&mut self, nest: &mut Nest, other: &mut Walk) -> Result {
        let (stores, start) = (self.store_runs(core::mem::take(&mut nest.values))?, self.terms.start_list());
        for n in 0..stores.len {
            let mut store = Nest { values: stores.slice(n, 1), ..Nest::default() };
            self.load_runs(&mut store, other)?;
            self.terms.push_all(store.values)?;
        }
        let values = self.terms.finish_list(start)?;
        self.load_runs(nest, other)?;
        nest.values = values;
        Ok(())
    }

    /// Replaces the loads that together read all of an aligned run.
    fn load_runs(&mut self, nest: &mut Nest, other: &mut Walk) -> Result {
        nest.visit(self.terms, other, Depends::MEMORY)?;
        let mut runs = Pool::new(self.setting.heap);
        for &load in other.order.iter() {
            let memory = self.terms.operand(load, 0);
            if !self.terms.is_load(load) || !matches!(self.terms.operator(memory), Operator::Parameter(_)) {
                continue;
            }
            let (ty, address) = (self.terms.ty(load), self.terms.operand(load, 1));
            let length = self.setting.element(ty)?.run_length();
            let Some(place) = self.place_in_run(load, length) else { continue };
            let mut is_whole = true;
            for lane in 0..length {
                let address = self.terms.scale(address, 1, lane - place)?;
                is_whole &= other.has_seen(self.terms.term(Operator::Load, ty, &[memory, address])?);
            }
            if is_whole {
                runs.push((load, place, length))?;
            }
        }
        // Both walks take the terms in the same order.
        let mut runs = &*runs;
        nest.rewrite(self.terms, self.walk, Depends::MEMORY, &mut |terms, old, copy| {
            let Some(&(_, place, length)) = runs.first().filter(|run| run.0 == old) else { return Ok(copy) };
            runs.split_off_first();
            let (ty, first) = (terms.ty(copy), terms.scale(terms.operand(copy, 1), 1, -place)?);
            let run = terms.term(Operator::LoadRun(length as u32), ty, &[terms.operand(copy, 0), first])?;
            terms.term(Operator::Result(place as u32), ty, &[run])
        })
    }

    /// Joins the stores that follow each other and together write all of an aligned run, or else of a word.
    pub(super) fn store_runs(&mut self, stores: List<Term>) -> Result<List<Term>> {
        let (start, mut done) = (self.terms.start_list(), 0);
        while done < stores.len {
            let first = self.terms.item(stores, done);
            let &[memory, address, condition] =
                self.terms.operands(first).first_chunk().or_internal(self.terms.reporter)?;
            let (element, mut length) = (self.setting.element(self.terms.ty(memory))?, 1);
            for &wanted in &[element.per_word().into(), element.run_length()] {
                let mut is_whole = self.place_in_run(first, wanted) == Some(0);
                for lane in 1..wanted {
                    let place = [memory, self.terms.scale(address, 1, lane)?, condition];
                    let next = self.terms.lists.list(stores).get(done as usize + lane as usize);
                    is_whole &= next.is_some_and(|&next| self.terms.operands(next).first_chunk() == Some(&place));
                }
                length = if is_whole { wanted as u32 } else { length };
            }
            let terms = &mut *self.terms;
            let operands = terms.pending.extend(&[memory, address, condition])?.start;
            (done..done + length).try_for_each(|n| terms.push(terms.operand(terms.item(stores, n), 3)))?;
            let operands = terms.finish_list(operands)?;
            let store = terms.intern(Node { operator: Operator::Store, ty: Type::NONE, operands })?;
            terms.push(store)?;
            done += length;
        }
        self.terms.finish_list(start)
    }
}
