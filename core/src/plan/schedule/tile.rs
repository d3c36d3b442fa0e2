//! Chooses the points and the turns that an invocation takes together, by counting their loads and registers.

use super::state::Scheduler;
use crate::base::{PerDimension, Pool, Result};
use crate::plan::graph::{Nest, divide_up, product};
use crate::plan::term::{Depends, Operator, Term, Terms};

/// The words of the widest access.
pub(super) const RUN: i64 = 4;
const LONGEST_SIDE: i64 = 8;
/// Tiles grow only while so many invocations are left.
const LEAST_INVOCATIONS: i64 = 128;
/// How many arithmetic instructions a load is worth, besides one for each word, and how many a turn of a loop is.
const LOAD_COST: i64 = 3;
const TURN_COST: i64 = 3;
/// The registers that a tile may take. An invocation on a Mali has 64, and its compiler needs the rest for addresses and
/// temporaries. An Adreno has more, but then runs fewer invocations at once.
const REGISTERS: i64 = 52;
/// Compilers unroll nested loops of so few turns whole, and then keep more of their addresses and loads.
const SHORT_LOOPS: i64 = 160;
const SHORT_LOOP_REGISTERS: i64 = 12;
/// The clamped offsets at both ends of a padded row, and whether each is inside.
const PADDING_REGISTERS: i64 = 4;
/// The most terms that are copied for each point and turn.
const MOST_TERMS: usize = 128;

#[derive(Clone, Default)]
pub(super) struct Tile {
    /// Along each parallel loop.
    pub sides: PerDimension<i64>,
    /// How many turns of the innermost serial loop are unrolled.
    pub turns: i64,
}

/// A load or an operation in the innermost loop.
#[derive(Clone, Copy, Default)]
struct Work {
    depends: Depends,
    /// The bits that it loads, or 0.
    bits: i64,
    /// The loop along which it reads aligned runs, and their length.
    runs: Option<(u32, i64)>,
    /// A parallel loop that slides the window which the innermost loop reads, and by how many turns.
    window: Option<(u32, i64)>,
    /// It reads neighbouring elements in neighbouring turns. Drivers join such loads, aligned or not.
    is_sequential: bool,
    is_padded: bool,
    /// It is a load that comes after the loops.
    is_in_epilogue: bool,
}

/// How far an address moves with a loop, if it does so evenly, but for a clamp or for interleaved rows.
pub(super) fn stride(terms: &Terms, address: Term, number: u32) -> Option<i64> {
    let is_loop = |term| matches!(terms.operator(term), Operator::Index { number: own, .. } if own == number);
    terms.addends(address).0.find_map(|(addend, outer)| match terms.operator(addend) {
        Operator::Clamp(_) | Operator::Remainder(_) => {
            terms.addends(terms.operand(addend, 0)).0.find(|inner| is_loop(inner.0))?.1.checked_mul(outer)
        }
        _ => is_loop(addend).then_some(outer),
    })
}

impl Scheduler<'_, '_> {
    /// The last side is a multiple of `word`. A team's tile is small, since its invocations exchange all their totals.
    pub(super) fn choose_tile(&mut self, nest: &Nest, word: i64, is_for_team: bool) -> Result<Tile> {
        let sizes = self.terms.sizes(nest.parallel);
        let mut best = Tile { sides: self.terms.collect(sizes.iter().map(|_| 1))?, turns: 1 };
        let ones = best.clone();
        best.sides.last_mut().into_iter().for_each(|side| *side = word);
        if nest.effects.len > 0 || nest.depends(self.terms).meets(Depends::EXCERPTS) {
            return Ok(best);
        } else if nest.next.len == 0 {
            let run = self.unrolled_turns(nest, sizes.last().copied().unwrap_or(1), word)?;
            let is_worth = nest.points(self.terms) >= run * LEAST_INVOCATIONS;
            best.sides.last_mut().into_iter().filter(|_| is_worth).for_each(|side| *side = run.max(word));
            return Ok(best);
        }
        let (body, mut least) = (self.body(nest)?, i64::MAX);
        let innermost = self.terms.ints.list(nest.serial).last().copied().unwrap_or(1);
        let divides =
            |turns| nest.all_turns.is_none() && self.sizes.known_factor(innermost).checked_rem(turns) == Some(0);
        let longest_run = body.iter().filter_map(|work| work.runs).fold(RUN, |longest, runs| longest.max(runs.1));
        let most_points = if is_for_team { RUN.max(word) } else { i64::MAX };
        let pairs = (0..sizes.len().max(1)).rev().flat_map(|inner| (0..inner.max(1)).rev().map(move |it| [it, inner]));
        for loops in pairs.filter(|_| body.len() <= MOST_TERMS) {
            for sides in (1..=LONGEST_SIDE).flat_map(|one| (1..=LONGEST_SIDE).map(move |other| [one, other])) {
                let mut tile = ones.clone();
                for (n, side) in loops.into_iter().zip(sides) {
                    tile.sides.get_mut(n).into_iter().for_each(|slot| *slot = side);
                }
                if tile.sides.last().unwrap_or(&1).checked_rem(word) != Some(0) || product(&tile.sides) > most_points {
                    continue;
                }
                let is_whole = |turns| turns == innermost && !is_for_team;
                for turns in (1..=LONGEST_SIDE)
                    .filter(|&n| n == 1 || divides(n) && (n == RUN || n == longest_run || is_whole(n)))
                {
                    tile.turns = turns;
                    if let Some(cost) = self.cost(nest, &body, &tile).filter(|&cost| cost < least) {
                        (least, best) = (cost, tile.clone());
                    }
                }
            }
        }
        Ok(best)
    }

    /// How many turns of a loop over elements to take together, so that they are loaded and stored as runs.
    pub(super) fn unrolled_turns(&mut self, nest: &Nest, size: i64, word: i64) -> Result<i64> {
        nest.visit(self.terms, self.walk, Depends::MEMORY)?;
        let run = if self.walk.order.len() <= MOST_TERMS { RUN.max(word) } else { word };
        Ok([run, word].into_iter().find(|&run| self.sizes.known_factor(size).checked_rem(run) == Some(0)).unwrap_or(1))
    }

    fn body(&mut self, nest: &Nest) -> Result<Pool<Work>> {
        let (terms, rank, mut body) = (&*self.terms, nest.parallel.len, Pool::new(self.setting.heap));
        let (wanted, innermost) =
            (Depends::on_loops_from(rank).with(Depends::ACCUMULATORS), rank + nest.serial.len - 1);
        self.walk.start();
        terms.lists.list(nest.next).iter().try_for_each(|&next| self.walk.visit(terms, next, wanted))?;
        for &term in self.walk.order.iter() {
            let mut work = Work { depends: terms.depends(term), ..Work::default() };
            if terms.operator(term) == Operator::Load {
                let (address, element) = (terms.operand(term, 1), self.setting.element(terms.ty(term))?);
                let ((addends, constant), run) = (terms.addends(address), element.run_length());
                let is_aligned = |number| self.sizes.known_factor(number).checked_rem(run) == Some(0);
                let mut unaligned = addends.filter(|addend| !is_aligned(addend.1));
                if let (Some((only, 1)), None, true) = (unaligned.next(), unaligned.next(), is_aligned(constant)) {
                    let is_plain = matches!(terms.operator(only), Operator::Index { .. } | Operator::Remainder(_));
                    work.runs = terms.depends(only).last_loop().filter(|_| is_plain).map(|number| (number, run));
                }
                work.window = stride(terms, address, innermost).and_then(|step| {
                    let ratio =
                        |n| stride(terms, address, n).filter(|it| it.checked_rem(step) == Some(0))?.checked_div(step);
                    (0..rank).find_map(|n| Some((n, ratio(n).filter(|ratio| (1..LONGEST_SIDE).contains(ratio))?)))
                });
                work.is_sequential = stride(terms, address, innermost) == Some(1);
                work.is_padded = terms.addends(address).0.any(|it| matches!(terms.operator(it.0), Operator::Clamp(_)));
                work.bits = i64::from(element.stored_bits * element.lanes);
            }
            if matches!(terms.operator(term), Operator::Load | Operator::Apply { .. }) {
                body.push(work)?;
            }
        }
        self.walk.start();
        terms.lists.list(nest.values).iter().try_for_each(|&store| self.walk.visit(terms, store, Depends::MEMORY))?;
        for &load in self.walk.order.iter().filter(|&&term| terms.operator(term) == Operator::Load) {
            body.push(Work { depends: terms.depends(load), is_in_epilogue: true, ..Work::default() })?;
        }
        Ok(body)
    }

    /// The work of all invocations in one turn, unless the tile does not suit the loops or needs too many registers.
    fn cost(&self, nest: &Nest, body: &[Work], tile: &Tile) -> Option<i64> {
        let (terms, points, mut all_points) = (&*self.terms, product(&tile.sides), 1i64);
        // Each loop has a variable or a position, and each edge an overlap.
        let mut registers = i64::from(nest.parallel.len + nest.serial.len);
        for (&size, &side) in terms.ints.list(nest.parallel).iter().zip(&tile.sides) {
            let (is_variable, has_edge) =
                (self.sizes.is_variable(size), self.sizes.known_factor(size).checked_rem(side)? != 0);
            // Tiles overlap at an edge, and one must not read the accumulators that another leaves for the next round.
            if side > size || has_edge && nest.all_turns.is_some() || is_variable && side.count_ones() > 1 {
                return None;
            }
            registers += i64::from(has_edge);
            all_points = all_points.saturating_mul(if is_variable { size } else { divide_up(size, side) * side });
        }
        for ty in terms.lists.list(nest.next).iter().map(|&next| terms.ty(next)) {
            // A narrow float is rounded after each operation, which takes temporaries.
            let is_rounded = ty.is_float() && ty.storage_bits() < 32;
            registers +=
                points * if is_rounded { 3 * tile.turns } else { ty.storage_bits().div_ceil(32).max(1).into() };
        }
        let is_short = nest.turns(terms) <= SHORT_LOOPS && nest.serial.len > 1;
        let (innermost, sizes) = (nest.parallel.len + nest.serial.len - 1, terms.ints.list(nest.parallel));
        let extent =
            |n: u32| tile.sides.get(n as usize).copied().unwrap_or(if n == innermost { tile.turns } else { 1 });
        let (mut cost, mut in_loop, mut in_epilogue) = (TURN_COST, if is_short { SHORT_LOOP_REGISTERS } else { 0 }, 0);
        for work in body {
            let varies = |&n: &u32| work.depends.meets(Depends::on_loop(n).with(Depends::ACCUMULATORS));
            let mut copies: i64 = (0..=innermost).filter(varies).map(extent).product();
            if work.is_in_epilogue {
                // Mali's compiler loads a vector there in overlapping parts.
                let is_vector = copies >= RUN && varies(&nest.parallel.len.saturating_sub(1));
                in_epilogue += if is_vector { 2 * RUN - 1 } else { copies.min(RUN) };
                continue;
            }
            let window = work.window.filter(|&(_, step)| step < tile.turns);
            if let Some((n, step)) = window {
                copies = copies.checked_div(extent(n) * tile.turns)? * ((extent(n) - 1) * step + tile.turns);
            }
            if work.bits == 0 {
                cost += copies;
                continue;
            }
            let is_aligned = |&(n, run): &(u32, i64)| {
                let factor = sizes.get(n as usize).map_or(run, |&size| self.sizes.known_factor(size));
                extent(n).checked_rem(run) == Some(0) && factor.checked_rem(run) == Some(0)
            };
            let run = work.runs.filter(is_aligned).map_or(1, |runs| runs.1);
            let loads = divide_up(copies, run);
            let words = loads * divide_up(run * work.bits, 32);
            cost += loads * LOAD_COST + words;

            // The turns whose loads are live at once. Compilers load a turn ahead.
            let is_for_all = is_short || window.is_some() || work.is_sequential || !varies(&innermost);
            let turns = if is_for_all { tile.turns } else { tile.turns.min(2) };
            let unpacked = if work.bits < 32 { divide_up(copies * tile.turns.min(2), tile.turns) } else { 0 };
            in_loop += divide_up(words * turns, tile.turns) + unpacked + i64::from(work.is_padded) * PADDING_REGISTERS;
        }
        let each = (cost << 16).checked_div(points * tile.turns)?;
        (registers + in_loop.max(in_epilogue) <= REGISTERS)
            .then(|| each.saturating_mul(all_points.max(LEAST_INVOCATIONS * points)))
    }
}
