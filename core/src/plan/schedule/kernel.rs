//! Gives each invocation a tile of parallel points, for two reasons: the points of a contraction share their loads in
//! registers, and an invocation that writes whole words needs no atomics.

use super::state::Scheduler;
use super::team::Team;
use super::tile::Tile;
use crate::base::{List, PerDimension, Pool, Result};
use crate::ir::{FloatKind, OpKind, Scalar, Type};
use crate::plan::graph::MOST_GROUPS;
use crate::plan::nest::{Launch, Nest};
use crate::plan::shape::divide_up;
use crate::plan::term::{Depends, Node, Operator, Term, Terms, Walk, greatest_common_divisor};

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
    /// Works out the launch and the loops of a kernel whose `bound` nest is given.
    pub fn schedule(&mut self, kernel: &mut Kernel, other: &mut Walk) -> Result {
        kernel.nest = kernel.bound;
        let nest = &mut kernel.nest;
        if let Some(launch) = nest.launch {
            kernel.launch = launch;
            return Ok(());
        }
        let has_folds = nest.depends(self.terms).meets(Depends::FOLDS);
        let (tile, has_team) = self.normalize(nest, has_folds)?;
        let along = |n| divide_up(self.terms.int(nest.parallel, n), self.terms.int(tile.sides, n));
        let tiles = (0..tile.sides.len).map(along).fold(1, i64::saturating_mul);
        let workgroup = self.workgroup_size(nest)?;
        let mut team = Team { lanes: 1, stride: 1, workgroup, ..Team::default() };
        if has_team {
            team = self.choose_team(nest, tiles, workgroup)?;
        }
        let is_variable = self.terms.ints.list(nest.parallel).iter().any(|&size| self.sizes.is_variable(size));
        let size = if team.lanes > 1 || is_variable { team.workgroup } else { workgroup.min(tiles) };
        let (launch, launched) = spread(tiles * team.lanes, size);

        let invocation = self.terms.index(0, if team.lanes > 1 { launched } else { tiles })?;
        let mut number = team.locate(self.terms, invocation)?;
        self.sizes.make_variable(self.terms, self.walk, nest)?;
        let (mut count, mut exists) = (self.tile_count(nest, tile)?, self.terms.boolean(true)?);
        if team.lanes > 1 {
            // Every invocation must reach the barriers, so those without work repeat the last tile, and store nothing.
            (exists, number) = (self.terms.less(number, count)?, self.terms.limit(number, count)?);
            count = self.terms.number(launched)?;
        }
        let mut sides = PerDimension::new();
        self.locate_tile(nest, tile, number, &mut sides)?;
        self.unroll(nest, tile, &sides, &team, exists)?;
        if has_folds {
            self.walk.start();
            let start = self.terms.start_list();
            for n in 0..nest.effects.len {
                let store = self.schedule_folds(self.terms.item(nest.effects, n), &team, other)?;
                self.terms.push(store)?;
            }
            nest.effects = self.terms.finish_list(start).and_then(|stores| self.store_runs(stores))?;
        }
        self.join_runs(nest, other)?;
        kernel.ends = self.ends(nest, tile.turns)?;
        kernel.launch = launch;
        kernel.invocations = Some(count).filter(|&count| self.terms.integer(count) != Some(launched));
        kernel.share = (team.lanes > 1).then_some((team.lane, team.lanes));
        Ok(())
    }

    /// Puts stores in place of a nest's values. Gives its tile, and whether a team may share its one serial loop.
    fn normalize(&mut self, nest: &mut Nest, has_folds: bool) -> Result<(Tile, bool)> {
        // An effect must happen once, so it cannot be part of a tile.
        let mut word = 1;
        for &value in self.terms.lists.list(nest.values).iter().filter(|_| nest.effects.len == 0) {
            word = word.max(self.setting.element(self.terms.ty(value))?.per_word().into());
        }
        self.add_stores(nest)?;
        if has_folds {
            self.order_by_rows(nest)?;
            self.collapse(nest)?;
            let turns = self.unrolled_turns(nest, nest.turns(self.terms), word)?;
            return Ok((Tile { turns, ..self.choose_tile(nest, 1, true)? }, true));
        }
        self.collapse(nest)?;
        let has_team = nest.suits_a_team(self.terms) && self.wants_team(nest)?;
        if self.sizes.known_factor(self.terms.innermost(nest.parallel)).checked_rem(word) != Some(0) {
            self.order_by_words(nest, word)?;
        }
        if has_team {
            self.join_serial_loops(nest)?;
        }
        Ok((self.choose_tile(nest, word, has_team)?, has_team))
    }

    fn workgroup_size(&mut self, nest: &Nest) -> Result<i64> {
        nest.visit(self.terms, self.walk, Depends::EXCERPTS)?;
        let mut excerpts = self.walk.order.iter().filter_map(|&term| self.terms.excerpt(term));
        let (wanted, limits) =
            (if excerpts.any(|it| it.needs_own_workgroup) { 1 } else { WORKGROUP_SIZE }, &self.setting.target.limits);
        let unless_zero = |limit| if limit == 0 { wanted } else { limit };
        Ok(wanted.min(unless_zero(limits.workgroup_invocations)).min(unless_zero(limits.workgroup_size[0])).into())
    }

    /// How many tiles lie along a loop.
    fn tiles_along(&mut self, size: i64, side: i64) -> Result<Term> {
        let size = self.sizes.term(self.terms, size)?;
        let rounded_up = self.terms.scale(size, 1, side - 1)?;
        self.terms.divide(rounded_up, side).map(|parts| parts.0)
    }

    fn tile_count(&mut self, nest: &Nest, tile: Tile) -> Result<Term> {
        let mut count = self.terms.number(1)?;
        for n in 0..tile.sides.len {
            let along = self.tiles_along(self.terms.int(nest.parallel, n), self.terms.int(tile.sides, n))?;
            count = self.terms.binary(OpKind::MulI, count, along)?;
        }
        Ok(count)
    }

    /// Finds where the tile with this number lies, from the last loop to the first. Tiles are in row-major order.
    fn locate_tile(&mut self, nest: &Nest, tile: Tile, mut number: Term, sides: &mut PerDimension<Side>) -> Result {
        for n in (0..tile.sides.len).rev() {
            let (size, side) = (self.terms.int(nest.parallel, n), self.terms.int(tile.sides, n));
            let (count, end) = (self.tiles_along(size, side)?, self.sizes.term(self.terms, size)?);
            let (terms, is_variable) = (&mut *self.terms, self.sizes.is_variable(size));
            let block;
            (number, block) = match terms.integer(count) {
                Some(count) if n == 0 => (number, terms.clamp(number, count)?),
                None if n == 0 => (number, number),
                _ => terms.divide_by(number, count)?,
            };
            // A loop over whole words is a multiple of its tile, whatever its size.
            let is_by_words = nest.parallel.len == 1 && size.checked_rem(side) == Some(0);
            let unit = if is_by_words { side } else { greatest_common_divisor(self.sizes.known_factor(size), side) };
            let wanted = terms.scale(block, side, 0)?;
            let mut first = wanted;
            if unit != side {
                let starts = terms.scale(end, 1, unit - side).and_then(|room| terms.divide(room, unit))?.0;
                first = terms.divide(wanted, unit).and_then(|(units, _)| terms.limit(units, starts))?;
                first = terms.scale(first, unit, 0)?;
            }
            let most_overlap = if is_variable { side - unit } else { divide_up(size, side) * side - size };
            let overlap = terms.scale_and_add(first, -1, wanted)?;
            terms.append(sides, Side { first, overlap, most_overlap, unit })?;
        }
        Ok(())
    }

    /// The variables of the loops at a point of a tile, in one of the unrolled turns, and whether the point is stored.
    fn point(&mut self, nest: &Nest, tile: Tile, sides: &[Side], number: i64, turn: i64) -> Result<(List<Term>, Term)> {
        let terms = &mut *self.terms;
        let (number, mut is_own) = (terms.number(number)?, terms.boolean(true)?);
        let (offsets, start) = (terms.delinearize(number, tile.sides)?, terms.start_list());
        for (n, side) in sides.iter().rev().enumerate() {
            let offset = terms.integer(terms.item(offsets, n as u32)).unwrap_or(0);
            let index = terms.scale(side.first, 1, offset)?;
            terms.push(index)?;
            if offset < side.most_overlap {
                let is_new = terms.below(side.overlap, offset - offset.checked_rem(side.unit).unwrap_or(0) + 1)?;
                is_own = terms.binary(OpKind::AndI, is_own, is_new)?;
            }
        }
        for number in 1..nest.serial.len + 1 {
            let size = terms.int(nest.serial, number - 1);
            let (turns, turn) = if number == nest.serial.len { (tile.turns, turn) } else { (1, 0) };
            let index =
                terms.index(number, divide_up(size, turns)).and_then(|index| terms.scale(index, turns, turn))?;
            terms.push(index)?;
        }
        Ok((terms.finish_point(start)?, is_own))
    }

    /// Appends some terms of a nest to `out`, at a point whose accumulators have the values in `carried`.
    fn copy(&mut self, list: List<Term>, indices: List<Term>, carried: List<Term>, out: &mut Pool<Term>) -> Result {
        let copies = self.walk.substitute_list(self.terms, list, indices, carried)?;
        out.extend(self.terms.lists.list(copies)).map(drop)
    }

    /// Copies a nest's terms for each point and turn of a tile. Interning makes the copies share their loads.
    fn unroll(&mut self, nest: &mut Nest, tile: Tile, sides: &[Side], team: &Team, exists: Term) -> Result {
        let new = || Pool::new(self.setting.heap);
        let (mut initial, mut history, mut effects, mut stores) = (new(), new(), new(), new());
        let (points, each, start) = (self.terms.product(tile.sides) as u32, nest.next.len, self.terms.start_list());
        for n in 0..each {
            let next = fuse_multiply_add(self.terms, self.terms.item(nest.next, n))?;
            self.terms.push(next)?;
        }
        let (all, next) = (points * each, self.terms.finish_list(start)?);
        for point in 0..points {
            let (indices, is_own) = self.point(nest, tile, sides, point.into(), 0)?;
            let (firsts, terms) =
                (self.walk.substitute_list(self.terms, nest.initial, indices, List::default())?, &mut *self.terms);
            for n in 0..each {
                let (own, first, next) = (point * each + n, terms.item(firsts, n), terms.item(nest.next, n));
                let total = terms.term(Operator::Total(own), terms.ty(first), &[])?;
                initial.push(team.start(terms, next, first)?)?;
                let total = team.total(terms, next, first, total)?;
                terms.push(total)?;
                history.push(terms.term(Operator::Accumulator(own), terms.ty(first), &[])?)?;
            }
            let (totals, first_store, leads) = (terms.finish_list(start)?, stores.count(), terms.below(team.lane, 1)?);
            self.copy(nest.values, indices, totals, &mut stores)?;
            for &condition in &[exists, leads, is_own] {
                self.guard(&mut stores, first_store, condition)?;
            }
        }
        for turn in 0..tile.turns {
            for point in 0..points {
                let (indices, _) = self.point(nest, tile, sides, point.into(), turn)?;
                let carried = self.terms.lists.intern(history.list(List::new(history.count() - all, each)))?;
                self.copy(next, indices, carried, &mut history)?;
                self.copy(nest.effects, indices, carried, &mut effects)?;
            }
        }
        if team.lanes > 1 {
            self.guard(&mut effects, 0, exists)?;
        }
        // The stores to one tensor come together, so that they can be joined.
        for n in 0..nest.values.len {
            (0..points).try_for_each(|point| self.terms.push(stores.at(point * nest.values.len + n)))?;
        }
        nest.values = self.terms.finish_list(start)?;
        let lists = &mut self.terms.lists;
        (nest.initial, nest.effects, nest.targets) =
            (lists.intern(&initial)?, lists.intern(&effects)?, lists.intern(&history)?);
        nest.next = lists.intern(history.list(history.since(history.count() - all)))?;
        Ok(())
    }

    /// Adds a condition to the stores from `start` on.
    fn guard(&mut self, stores: &mut [Term], start: u32, condition: Term) -> Result {
        for store in stores.iter_mut().skip(start as usize) {
            let node = self.terms.node(*store);
            let both = self.terms.binary(OpKind::AndI, self.terms.item(node.operands, 2), condition)?;
            let operands = self.terms.with_item(node.operands, 2, both)?;
            *store = self.terms.intern(Node { operands, ..node })?;
        }
        Ok(())
    }

    /// Where each serial loop ends, if each turn of the innermost takes so many. The last round may have fewer turns.
    fn ends(&mut self, nest: &Nest, turns: i64) -> Result<List<Term>> {
        let (terms, sizes) = (&mut *self.terms, &mut *self.sizes);
        let start = terms.start_list();
        for number in 1..nest.serial.len + 1 {
            let size = terms.int(nest.serial, number - 1);
            let mut end = sizes.term(terms, size)?;
            if let Some(all) = nest.all_turns {
                let round = terms.term(Operator::Round { count: nest.rounds(terms) }, Type::INDEX, &[])?;
                end = terms.scale(round, -size, all).and_then(|left| terms.binary(OpKind::MinUI, left, end))?;
            } else if number == nest.serial.len {
                end = terms.divide(end, turns)?.0;
            }
            terms.push(end)?;
        }
        terms.finish_list(start)
    }
}

/// A contraction's multiply and add become one instruction.
fn fuse_multiply_add(terms: &mut Terms, next: Term) -> Result<Term> {
    let is_f32 = terms.ty(next) == const { Type::of(Scalar::Float(FloatKind::F32)) };
    let (Some(OpKind::AddF), true, &[left, right]) = (terms.kind(next), is_f32, terms.operands(next)) else {
        return Ok(next);
    };
    let is_contraction = |&(sum, product): &(Term, Term)| {
        matches!(terms.operator(sum), Operator::Accumulator(_)) && terms.kind(product) == Some(OpKind::MulF)
    };
    match [(left, right), (right, left)].iter().copied().find(is_contraction) {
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
