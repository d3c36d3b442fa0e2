//! Brings a nest's loops into the form that tiles are chosen for.

use super::state::Scheduler;
use crate::base::{List, PerDimension, Result};
use crate::ir::Type;
use crate::plan::graph::{Nest, divide_up, product};
use crate::plan::term::{Depends, Operator};

impl Scheduler<'_, '_> {
    /// Puts stores in place of a nest's values, so that its loops can change without moving an element.
    pub(super) fn with_stores(&mut self, nest: Nest) -> Result<Nest> {
        let terms = &mut *self.terms;
        let (address, always, start) = (nest.point_number(terms)?, terms.boolean(true)?, terms.pending.count());
        for n in 0..nest.values.len {
            let operands = [terms.item(nest.targets, n), address, always, terms.item(nest.values, n)];
            let store = terms.term(Operator::Store, Type::NONE, &operands)?;
            terms.pending.push(store)?;
        }
        Ok(Nest { values: terms.finish_list(start)?, targets: List::default(), ..nest })
    }

    /// Joins and reorders loops. Loop N becomes a part of loop `new_loop(N)`, and the first so many are `parallel`.
    fn join(&mut self, nest: Nest, parallel: u32, new_loop: &dyn Fn(u32) -> u32) -> Result<Nest> {
        let terms = &mut *self.terms;
        let old = terms.collect(terms.sizes(nest.parallel).into_iter().chain(terms.sizes(nest.serial)))?;
        let count = (0..old.len() as u32).map(|n| new_loop(n) + 1).fold(parallel, u32::max);
        let (mut sizes, mut indices) = (PerDimension::new(), terms.indices(&old)?);
        for number in 0..count {
            let is_part = |n: usize| new_loop(n as u32) == number;
            let parts = terms.collect(old.iter().enumerate().filter(|it| is_part(it.0)).map(|it| *it.1))?;
            let index = terms.index(number, product(&parts))?;
            let slots = indices.iter_mut().enumerate().filter(|it| is_part(it.0));
            slots.zip(terms.delinearize(index, &parts)?).for_each(|((_, slot), part)| *slot = part);
            terms.append(&mut sizes, product(&parts))?;
        }
        let (parallel, serial) = sizes.split_at_checked(parallel as usize).unwrap_or_default();
        let (parallel, serial) = (terms.ints.intern(parallel)?, terms.ints.intern(serial)?);
        Nest { parallel, serial, ..nest }.instantiate(terms, self.walk, &indices)
    }

    /// Joins neighbouring loops wherever that adds no division. A longer loop has more tiles that suit it.
    pub(super) fn collapse(&mut self, mut nest: Nest) -> Result<Nest> {
        for inner in (1..nest.parallel.len + nest.serial.len).rev() {
            let rank = nest.parallel.len;
            let sizes = self.terms.ints.list(nest.parallel).iter().chain(self.terms.ints.list(nest.serial));
            let is_variable = sizes.skip(inner as usize - 1).take(2).any(|&size| self.sizes.is_variable(size));
            if inner == rank || is_variable {
                continue;
            }
            let joined = self.join(nest, rank - u32::from(inner < rank), &|n| n - u32::from(n >= inner))?;
            if self.divisions(&joined)? <= self.divisions(&nest)? {
                nest = joined;
            }
        }
        Ok(nest)
    }

    fn divisions(&mut self, nest: &Nest) -> Result<usize> {
        nest.visit(self.terms, self.walk, Depends::LOOPS)?;
        Ok(self.walk.order.iter().filter(|&&term| matches!(self.terms.operator(term), Operator::Quotient(_))).count())
    }

    pub(super) fn with_one_serial_loop(&mut self, nest: Nest) -> Result<Nest> {
        self.join(nest, nest.parallel.len, &|n| n.min(nest.parallel.len))
    }

    /// For a nest with folds: keeps the loops that they depend on parallel, and stores each row in a serial loop.
    pub(super) fn by_rows(&mut self, nest: Nest) -> Result<Nest> {
        let rows = nest.rows(self.terms, self.walk)?;
        let rows_before = |end| (0..end).filter(|&n| rows.meets(Depends::on_loop(n))).count() as u32;
        let rank = rows_before(nest.parallel.len);
        let nest = Nest { effects: nest.values, values: List::default(), ..nest };
        self.join(nest, rank, &|n| if rows.meets(Depends::on_loop(n)) { rows_before(n) } else { rank })
    }

    /// Makes one parallel loop over whole words. A buffer is padded, so its last word may be filled.
    pub(super) fn by_words(&mut self, nest: Nest, word: i64) -> Result<Nest> {
        let rank = nest.parallel.len;
        let (nest, terms) = (self.join(nest, 1, &|n| (n + 1).saturating_sub(rank))?, &mut *self.terms);
        let (points, start) = (nest.points(terms), terms.pending.count());
        let size = divide_up(points, word) * word;
        let address = terms.index(0, size)?;
        let inside = terms.clamp(address, points)?;
        let nest = nest.instantiate(terms, self.walk, &[inside])?;
        for n in 0..nest.values.len {
            let [memory, value] = [0, 3].map(|operand| terms.operand(terms.item(nest.values, n), operand));
            let together = self.setting.element(terms.ty(value))?.per_word().into();
            let (own_word, _) = terms.divide(address, together)?;
            let exists = terms.below(own_word, divide_up(points, together))?;
            let store = terms.term(Operator::Store, Type::NONE, &[memory, address, exists, value])?;
            terms.pending.push(store)?;
        }
        Ok(Nest { parallel: terms.ints.intern(&[size])?, values: terms.finish_list(start)?, ..nest })
    }
}
