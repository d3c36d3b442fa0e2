//! Gives each invocation a tile of parallel points, for two reasons: the points of a contraction share their loads in
//! registers, and an invocation that writes whole words needs no atomics.

use super::state::Scheduler;
use super::team::Team;
use super::tile::Tile;
use crate::base::{List, PerDimension, Pool, Result};
use crate::ir::{FloatKind, OpKind, Scalar, Type};
use crate::plan::graph::{Launch, MOST_GROUPS, Nest, divide_up, product};
use crate::plan::term::{Depends, Operator, Term, Terms, Walk, greatest_common_divisor};

const WORKGROUP_SIZE: u32 = 64;

/// What each invocation does. Loop 0 is its number, and the serial loops follow.
#[derive(Clone, Copy, Default)]
pub(in crate::plan) struct Kernel {
    pub launch: Launch,
    /// How many of the launch's invocations have work, unless all do.
    pub invocations: Option<Term>,
    /// Its `values` are the stores that come after the loops. In place of `targets`, it has the accumulators' values
    /// after each unrolled turn, in an order that keeps few loads live.
    pub nest: Nest,
    /// Where each serial loop ends.
    pub ends: List<Term>,
    /// The first turn and the step of the one serial loop, if a team shares it.
    pub share: Option<(Term, i64)>,
    /// The nest before it was scheduled. It names every parameter, even one that has since folded away.
    pub bound: Nest,
    /// Its arguments: a memref for each binding, then the offsets of shared ones, sizes and the round, each an `i32`.
    pub bindings: u32,
    pub scalars: u32,
}

/// Where an invocation's tile lies along one parallel loop.
#[derive(Clone, Copy, Default)]
struct Side {
    first: Term,
    /// The last tile is moved back so that it lies inside the loop, which keeps the edge out of the serial loops. This
    /// is how far, and the most that it can be. The points that it then has twice are stored only once.
    overlap: Term,
    most_overlap: i64,
    /// `first` and `overlap` are multiples of this.
    unit: i64,
}

impl Scheduler<'_, '_> {
    pub fn schedule(&mut self, nest: Nest, other: &mut Walk) -> Result<Kernel> {
        if let Some(launch) = nest.launch {
            return Ok(Kernel { launch, nest, ..Kernel::default() });
        }
        let has_folds = nest.depends(self.terms).meets(Depends::FOLDS);
        let (nest, tile, has_team) = self.normalize(nest, has_folds)?;
        let sizes = self.terms.ints.list(nest.parallel).iter();
        let tiles = sizes.zip(&tile.sides).fold(1i64, |all, (&size, &side)| all.saturating_mul(divide_up(size, side)));
        let workgroup = self.workgroup_size(&nest)?;
        let mut team = Team { lanes: 1, stride: 1, workgroup, ..Team::default() };
        if has_team {
            team = self.choose_team(&nest, tiles, workgroup)?;
        }
        let is_variable = self.terms.ints.list(nest.parallel).iter().any(|&size| self.sizes.is_variable(size));
        let size = if team.lanes > 1 || is_variable { team.workgroup } else { workgroup.min(tiles) };
        let (launch, launched) = spread(tiles * team.lanes, size);

        let invocation = self.terms.index(0, if team.lanes > 1 { launched } else { tiles })?;
        let mut number = team.locate(self.terms, invocation)?;
        let nest = self.sizes.make_variable(self.terms, self.walk, nest)?;
        let (mut count, mut exists) = (self.tile_count(&nest, &tile)?, self.terms.boolean(true)?);
        if team.lanes > 1 {
            // Every invocation must reach the barriers, so those without work repeat the last tile, and store nothing.
            (exists, number) = (self.terms.less(number, count)?, self.terms.limit(number, count)?);
            count = self.terms.number(launched)?;
        }
        let sides = self.locate_tile(&nest, &tile, number)?;
        let mut unrolled = self.unroll(&nest, &tile, &sides, &team, exists)?;
        if has_folds {
            self.walk.start();
            let start = self.terms.pending.count();
            for n in 0..unrolled.effects.len {
                let store = self.schedule_folds(self.terms.item(unrolled.effects, n), &team, other)?;
                self.terms.pending.push(store)?;
            }
            unrolled.effects = self.terms.finish_list(start).and_then(|stores| self.store_runs(stores))?;
        }
        Ok(Kernel {
            launch,
            invocations: Some(count).filter(|&count| self.terms.integer(count) != Some(launched)),
            nest: self.with_runs(unrolled, other)?,
            ends: self.ends(&nest, tile.turns)?,
            share: (team.lanes > 1).then_some((team.lane, team.lanes)),
            ..Kernel::default()
        })
    }

    /// Gives the nest with stores for its values, its tile, and whether a team may share its one serial loop.
    fn normalize(&mut self, nest: Nest, has_folds: bool) -> Result<(Nest, Tile, bool)> {
        // An effect must happen once, so it cannot be part of a tile.
        let mut word = 1;
        for &value in self.terms.lists.list(nest.values).iter().filter(|_| nest.effects.len == 0) {
            word = word.max(self.setting.element(self.terms.ty(value))?.per_word().into());
        }
        let mut nest = self.with_stores(nest)?;
        if has_folds {
            nest = self.by_rows(nest).and_then(|nest| self.collapse(nest))?;
            let turns = self.unrolled_turns(&nest, nest.turns(self.terms), word)?;
            return Ok((nest, Tile { turns, ..self.choose_tile(&nest, 1, true)? }, true));
        }
        nest = self.collapse(nest)?;
        let has_team = nest.suits_a_team(self.terms) && self.wants_team(&nest)?;
        let last = self.terms.ints.list(nest.parallel).last().copied().unwrap_or(1);
        if self.sizes.known_factor(last).checked_rem(word) != Some(0) {
            nest = self.by_words(nest, word)?;
        }
        if has_team {
            nest = self.with_one_serial_loop(nest)?;
        }
        Ok((nest, self.choose_tile(&nest, word, has_team)?, has_team))
    }

    fn workgroup_size(&mut self, nest: &Nest) -> Result<i64> {
        nest.visit(self.terms, self.walk, Depends::EXCERPTS)?;
        let mut excerpts = self.walk.order.iter().filter_map(|&term| self.terms.excerpt(term));
        let (wanted, limits) =
            (if excerpts.any(|it| it.needs_own_workgroup) { 1 } else { WORKGROUP_SIZE }, self.setting.target.limits);
        let stated = [limits.workgroup_invocations, limits.workgroup_size[0]].into_iter().filter(|&limit| limit > 0);
        Ok(stated.fold(wanted, u32::min).into())
    }

    /// How many tiles lie along a loop.
    fn tiles_along(&mut self, size: i64, side: i64) -> Result<Term> {
        let size = self.sizes.term(self.terms, size)?;
        let rounded_up = self.terms.scale(size, 1, side - 1)?;
        self.terms.divide(rounded_up, side).map(|parts| parts.0)
    }

    fn tile_count(&mut self, nest: &Nest, tile: &Tile) -> Result<Term> {
        let mut count = self.terms.number(1)?;
        for (size, &side) in self.terms.sizes(nest.parallel).into_iter().zip(&tile.sides) {
            count = self.tiles_along(size, side).and_then(|along| self.terms.binary(OpKind::MulI, count, along))?;
        }
        Ok(count)
    }

    /// Where the tile with this number lies. Tiles are in row-major order.
    fn locate_tile(&mut self, nest: &Nest, tile: &Tile, mut number: Term) -> Result<PerDimension<Side>> {
        let sizes = self.terms.sizes(nest.parallel);
        let mut sides = self.terms.collect(sizes.iter().map(|_| Side::default()))?;
        for (n, (slot, (&size, &side))) in sides.iter_mut().zip(sizes.iter().zip(&tile.sides)).enumerate().rev() {
            let (count, end) = (self.tiles_along(size, side)?, self.sizes.term(self.terms, size)?);
            let (terms, is_variable) = (&mut *self.terms, self.sizes.is_variable(size));
            let block;
            (number, block) = match terms.integer(count) {
                Some(count) if n == 0 => (number, terms.clamp(number, count)?),
                None if n == 0 => (number, number),
                _ => terms.divide_by(number, count)?,
            };
            // A loop over whole words is a multiple of its tile, whatever its size.
            let is_by_words = sizes.len() == 1 && size.checked_rem(side) == Some(0);
            let unit = if is_by_words { side } else { greatest_common_divisor(self.sizes.known_factor(size), side) };
            let wanted = terms.scale(block, side, 0)?;
            let mut first = wanted;
            if unit != side {
                let starts = terms.scale(end, 1, unit - side).and_then(|room| terms.divide(room, unit))?.0;
                first = terms.divide(wanted, unit).and_then(|(units, _)| terms.limit(units, starts))?;
                first = terms.scale(first, unit, 0)?;
            }
            let most_overlap = if is_variable { side - unit } else { divide_up(size, side) * side - size };
            *slot = Side { first, overlap: terms.scale_and_add(first, -1, wanted)?, most_overlap, unit };
        }
        Ok(sides)
    }

    /// The variables of the loops at a point of a tile, in one of the unrolled turns, and whether the point is stored.
    fn point(
        &mut self,
        nest: &Nest,
        tile: &Tile,
        sides: &[Side],
        number: i64,
        turn: i64,
    ) -> Result<(PerDimension<Term>, Term)> {
        let terms = &mut *self.terms;
        let (number, mut is_own) = (terms.number(number)?, terms.boolean(true)?);
        let mut indices = terms.delinearize(number, &tile.sides)?;
        for (index, side) in indices.iter_mut().zip(sides) {
            let offset = terms.integer(*index).unwrap_or(0);
            *index = terms.scale(side.first, 1, offset)?;
            if offset < side.most_overlap {
                let is_new = terms.below(side.overlap, offset - offset.checked_rem(side.unit).unwrap_or(0) + 1)?;
                is_own = terms.binary(OpKind::AndI, is_own, is_new)?;
            }
        }
        for (number, size) in (1..u32::MAX).zip(terms.sizes(nest.serial)) {
            let (turns, turn) = if number == nest.serial.len { (tile.turns, turn) } else { (1, 0) };
            let index =
                terms.index(number, divide_up(size, turns)).and_then(|index| terms.scale(index, turns, turn))?;
            terms.append(&mut indices, index)?;
        }
        Ok((indices, is_own))
    }

    /// Appends some terms of a nest to `out`, at a point whose accumulators have the values in `carried`.
    fn copy(&mut self, list: List<Term>, indices: &[Term], carried: &[Term], out: &mut Pool<Term>) -> Result {
        self.walk.start();
        (0..list.len).try_for_each(|n| {
            let own = &mut |_: &mut Terms, same, n| Ok(carried.get(n as usize).copied().unwrap_or(same));
            out.push(self.walk.substitute(self.terms, self.terms.item(list, n), indices, own)?)
        })
    }

    /// Copies a nest's terms for each point and turn of a tile. Interning makes the copies share their loads.
    fn unroll(&mut self, nest: &Nest, tile: &Tile, sides: &[Side], team: &Team, exists: Term) -> Result<Nest> {
        let [mut initial, mut history, mut effects, mut totals, mut stores] =
            core::array::from_fn(|_| Pool::new(self.setting.heap));
        let (points, each) = (product(&tile.sides), nest.next.len);
        let (all, next) = (points as u32 * each, self.terms.map_list(nest.next, &mut fuse_multiply_add)?);
        for point in 0..points {
            let (indices, is_own) = self.point(nest, tile, sides, point, 0)?;
            self.copy(nest.initial, &indices, &[], &mut initial)?;
            totals.clear();
            for (n, own) in (0..each).zip(point as u32 * each..all) {
                let (terms, first) = (&mut *self.terms, initial.at(own));
                let (next, total) = (terms.item(nest.next, n), terms.term(Operator::Total(own), terms.ty(first), &[])?);
                initial.set(own, team.start(terms, next, first)?);
                totals.push(team.total(terms, next, first, total)?)?;
                history.push(terms.term(Operator::Accumulator(own), terms.ty(first), &[])?)?;
            }
            let (start, leads) = (stores.count(), self.terms.below(team.lane, 1)?);
            self.copy(nest.values, &indices, &totals, &mut stores)?;
            for condition in [exists, leads, is_own] {
                self.guard(&mut stores, start, condition)?;
            }
        }
        for (turn, point) in (0..tile.turns).flat_map(|turn| (0..points).map(move |point| (turn, point))) {
            let (indices, _) = self.point(nest, tile, sides, point, turn)?;
            totals.copy_from(
                history
                    .get(history.len() - all as usize..)
                    .and_then(|last| last.get(..each as usize))
                    .unwrap_or_default(),
            )?;
            self.copy(next, &indices, &totals, &mut history)?;
            self.copy(nest.effects, &indices, &totals, &mut effects)?;
        }
        if team.lanes > 1 {
            self.guard(&mut effects, 0, exists)?;
        }
        // The stores to one tensor come together, so that they can be joined.
        totals.clear();
        for n in 0..nest.values.len {
            (0..points as u32).try_for_each(|point| totals.push(stores.at(point * nest.values.len + n)))?;
        }
        let lists = &mut self.terms.lists;
        Ok(Nest {
            initial: lists.intern(&initial)?,
            next: lists.intern(history.list(history.since(history.count() - all)))?,
            effects: lists.intern(&effects)?,
            values: lists.intern(&totals)?,
            targets: lists.intern(&history)?,
            ..*nest
        })
    }

    /// Adds a condition to the stores from `start` on.
    fn guard(&mut self, stores: &mut [Term], start: u32, condition: Term) -> Result {
        for store in stores.iter_mut().skip(start as usize) {
            let [memory, address, own, value] = [0, 1, 2, 3].map(|n| self.terms.operand(*store, n));
            let both = self.terms.binary(OpKind::AndI, own, condition)?;
            *store = self.terms.term(Operator::Store, Type::NONE, &[memory, address, both, value])?;
        }
        Ok(())
    }

    /// Where each serial loop ends, if each turn of the innermost takes so many. The last round may have fewer turns.
    fn ends(&mut self, nest: &Nest, turns: i64) -> Result<List<Term>> {
        let (terms, sizes) = (&mut *self.terms, &mut *self.sizes);
        let start = terms.pending.count();
        for (number, size) in (1..u32::MAX).zip(terms.sizes(nest.serial)) {
            let mut end = sizes.term(terms, size)?;
            if let Some(all) = nest.all_turns {
                let round = terms.term(Operator::Round { count: nest.rounds(terms) }, Type::INDEX, &[])?;
                end = terms.scale(round, -size, all).and_then(|left| terms.binary(OpKind::MinUI, left, end))?;
            } else if number == nest.serial.len {
                end = terms.divide(end, turns)?.0;
            }
            terms.pending.push(end)?;
        }
        terms.finish_list(start)
    }
}

/// A contraction's multiply and add become one instruction.
fn fuse_multiply_add(terms: &mut Terms, next: Term) -> Result<Term> {
    let is_f32 = terms.ty(next).scalar() == Some(Scalar::Float(FloatKind::F32));
    let (Some(OpKind::AddF), true, &[left, right]) = (terms.kind(next), is_f32, terms.operands(next)) else {
        return Ok(next);
    };
    let is_contraction = |&(sum, product): &(Term, Term)| {
        matches!(terms.operator(sum), Operator::Accumulator(_)) && terms.kind(product) == Some(OpKind::MulF)
    };
    match [(left, right), (right, left)].into_iter().find(is_contraction) {
        Some((sum, product)) => {
            terms.apply(OpKind::Fma, terms.ty(next), &[terms.operand(product, 0), terms.operand(product, 1), sum])
        }
        None => Ok(next),
    }
}

/// Workgroups for so many invocations, along a second axis too if one cannot hold them, and how many they have.
fn spread(invocations: i64, size: i64) -> (Launch, i64) {
    let groups = divide_up(invocations, size);
    let rows = divide_up(groups, MOST_GROUPS.into());
    let columns = divide_up(groups, rows);
    let launch =
        Launch { groups: [columns as u32, rows as u32, 1], workgroup_size: [size as u32, 1, 1], ..Launch::default() };
    (launch, columns * rows * size)
}
