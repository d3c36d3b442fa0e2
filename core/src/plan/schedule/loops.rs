//! Brings a nest's loops into the form that tiles are chosen for.

use super::state::Scheduler;
use crate::base::{List, PerDimension, Result};
use crate::ir::Type;
use crate::plan::nest::Nest;
use crate::plan::shape::divide_up;
use crate::plan::term::{Depends, Operator};

impl Scheduler<'_, '_> {
    /// Puts stores in place of a nest's values, so that its loops can change without moving an element.
    pub(super) fn add_stores(&mut self, nest: &mut Nest) -> Result {
        let terms = &mut *self.terms;
        let (address, always, start) = (nest.point_number(terms)?, terms.boolean(true)?, terms.start_list());
        for n in 0..nest.values.len {
            let operands = [terms.item(nest.targets, n), address, always, terms.item(nest.values, n)];
            let store = terms.term(Operator::Store, Type::NONE, &operands)?;
            terms.push(store)?;
        }
        (nest.values, nest.targets) = (terms.finish_list(start)?, List::default());
        Ok(())
    }

    /// Joins and reorders loops. Loop N becomes a part of loop `new_loop(N)`, and the first so many are `parallel`.
    fn join(&mut self, nest: &mut Nest, parallel: u32, new_loop: &dyn Fn(u32) -> u32) -> Result {
        let terms = &mut *self.terms;
        let old = terms.join_shapes(nest.parallel, nest.serial)?;
        let count = (0..old.len).map(|n| new_loop(n) + 1).fold(parallel, u32::max);
        let (mut sizes, mut indices) = (PerDimension::new(), terms.indices(old)?);
        for number in 0..count {
            let (parts, mut shape) = (|| (0..old.len).filter(|&n| new_loop(n) == number), PerDimension::new());
            parts().try_for_each(|n| terms.append(&mut shape, terms.int(old, n)))?;
            let (shape, mut position) = (terms.ints.intern(&shape)?, 0);
            let index = terms.index(number, terms.product(shape))?;
            let point = terms.delinearize(index, shape)?;
            for n in parts() {
                (indices, position) = (terms.with_item(indices, n, terms.item(point, position))?, position + 1);
            }
            terms.append(&mut sizes, terms.product(shape))?;
        }
        let (parallel, serial) = sizes.split_at_checked(parallel as usize).unwrap_or_default();
        (nest.parallel, nest.serial) = (terms.ints.intern(parallel)?, terms.ints.intern(serial)?);
        nest.instantiate(terms, self.walk, indices)
    }

    /// Joins neighbouring loops wherever that adds no division. A longer loop has more tiles that suit it.
    pub(super) fn collapse(&mut self, nest: &mut Nest) -> Result {
        for inner in (1..nest.parallel.len + nest.serial.len).rev() {
            let rank = nest.parallel.len;
            let (loops, position) = if inner < rank { (nest.parallel, inner) } else { (nest.serial, inner - rank) };
            let is_variable = |n| self.sizes.is_variable(self.terms.int(loops, n));
            if position == 0 || is_variable(position - 1) || is_variable(position) {
                continue;
            }
            let mut joined = *nest;
            self.join(&mut joined, rank - u32::from(inner < rank), &|n| n - u32::from(n >= inner))?;
            if self.divisions(&joined)? <= self.divisions(nest)? {
                *nest = joined;
            }
        }
        Ok(())
    }

    fn divisions(&mut self, nest: &Nest) -> Result<usize> {
        nest.visit(self.terms, self.walk, Depends::LOOPS)?;
        Ok(self.walk.order.iter().filter(|&&term| matches!(self.terms.operator(term), Operator::Quotient(_))).count())
    }

    pub(super) fn join_serial_loops(&mut self, nest: &mut Nest) -> Result {
        let rank = nest.parallel.len;
        self.join(nest, rank, &|n| n.min(rank))
    }

    /// For a nest with folds: keeps the loops that they depend on parallel, and stores each row in a serial loop.
    pub(super) fn order_by_rows(&mut self, nest: &mut Nest) -> Result {
        let rows = nest.rows(self.terms, self.walk)?;
        let rows_before = |end| (0..end).filter(|&n| rows.meets(Depends::on_loop(n))).count() as u32;
        let rank = rows_before(nest.parallel.len);
        nest.effects = core::mem::take(&mut nest.values);
        self.join(nest, rank, &|n| if rows.meets(Depends::on_loop(n)) { rows_before(n) } else { rank })
    }

    /// Makes one parallel loop over whole words. A buffer is padded, so its last word may be filled.
    pub(super) fn order_by_words(&mut self, nest: &mut Nest, word: i64) -> Result {
        let rank = nest.parallel.len;
        self.join(nest, 1, &|n| (n + 1).saturating_sub(rank))?;
        let terms = &mut *self.terms;
        let (points, start) = (nest.points(terms), terms.start_list());
        let size = divide_up(points, word) * word;
        let address = terms.index(0, size)?;
        let inside = terms.clamp(address, points).and_then(|inside| terms.list_of(inside))?;
        nest.instantiate(terms, self.walk, inside)?;
        for n in 0..nest.values.len {
            let old = terms.item(nest.values, n);
            let (memory, value) = (terms.operand(old, 0), terms.operand(old, 3));
            let together = self.setting.element(terms.ty(value))?.per_word().into();
            let (own_word, _) = terms.divide(address, together)?;
            let exists = terms.below(own_word, divide_up(points, together))?;
            let store = terms.term(Operator::Store, Type::NONE, &[memory, address, exists, value])?;
            terms.push(store)?;
        }
        (nest.parallel, nest.values) = (terms.shape_of(size)?, terms.finish_list(start)?);
        Ok(())
    }
}
