//! Chooses the points and the turns that an invocation takes together, by counting their loads and registers.

use super::state::Scheduler;
use crate::base::{Pool, Result};
use crate::plan::nest::Nest;
use crate::plan::shape::{Shape, divide_up};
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

#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// Along each parallel loop.
    pub sides: Shape,
    /// How many turns of the innermost serial loop are unrolled.
    pub turns: i64,
}

/// A tile that is longer than one point along at most two loops.
#[derive(Clone, Copy)]
struct Candidate {
    /// If they are one loop, the second side counts.
    loops: [u32; 2],
    sides: [i64; 2],
    turns: i64,
}

impl Candidate {
    fn side(&self, number: u32) -> i64 {
        let ([outer, inner], [outer_side, inner_side]) = (self.loops, self.sides);
        if number == inner {
            inner_side
        } else if number == outer {
            outer_side
        } else {
            1
        }
    }

    /// Its points, in a nest with so many parallel loops.
    fn points(&self, rank: u32) -> i64 {
        (0..rank).map(|n| self.side(n)).product()
    }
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
    let is_loop = |term| terms.loop_of(term).is_some_and(|(own, _)| own == number);
    for (addend, outer) in terms.addends(address) {
        let stride = match terms.operator(addend) {
            Operator::Clamp(_) | Operator::Remainder(_) => terms
                .addends(terms.operand(addend, 0))
                .find(|inner| is_loop(inner.0))
                .and_then(|inner| inner.1.checked_mul(outer)),
            _ => is_loop(addend).then_some(outer),
        };
        if stride.is_some() {
            return stride;
        }
    }
    None
}

impl Scheduler<'_, '_> {
    /// The last side is a multiple of `word`. A team's tile is small, since its invocations exchange all their totals.
    pub(super) fn choose_tile(&mut self, nest: &Nest, word: i64, is_for_team: bool) -> Result<Tile> {
        let mut side = word;
        let is_plain = nest.effects.len == 0 && !nest.depends(self.terms).meets(Depends::EXCERPTS);
        if is_plain && nest.next.len == 0 {
            let run = self.unrolled_turns(nest, self.terms.innermost(nest.parallel), word)?;
            side = if nest.points(self.terms) >= run * LEAST_INVOCATIONS { run.max(word) } else { word };
        }
        let last = nest.parallel.len.saturating_sub(1);
        let mut best = Candidate { loops: [last; 2], sides: [side; 2], turns: 1 };
        if is_plain && nest.next.len > 0 {
            self.search(nest, word, is_for_team, &mut best)?;
        }
        let mut sides = self.terms.sizes(nest.parallel);
        sides.iter_mut().enumerate().for_each(|(n, side)| *side = best.side(n as u32));
        Ok(Tile { sides: self.terms.ints.intern(&sides)?, turns: best.turns })
    }

    /// Tries the tiles along every pair of loops of a contraction, and keeps the cheapest that fits.
    fn search(&mut self, nest: &Nest, word: i64, is_for_team: bool, best: &mut Candidate) -> Result {
        let (body, mut least, rank) = (self.body(nest)?, i64::MAX, nest.parallel.len);
        if body.len() > MOST_TERMS {
            return Ok(());
        }
        let innermost = self.terms.innermost(nest.serial);
        let divides =
            |turns| nest.all_turns.is_none() && self.sizes.known_factor(innermost).checked_rem(turns) == Some(0);
        let is_whole = |turns| turns == innermost && !is_for_team;
        let longest_run = body.iter().filter_map(|work| work.runs).fold(RUN, |longest, runs| longest.max(runs.1));
        let most_points = if is_for_team { RUN.max(word) } else { i64::MAX };
        for inner in (0..rank.max(1)).rev() {
            for outer in (0..inner.max(1)).rev() {
                for number in 0..LONGEST_SIDE * LONGEST_SIDE {
                    let sides = [number / LONGEST_SIDE + 1, number % LONGEST_SIDE + 1];
                    let mut tile = Candidate { loops: [outer, inner], sides, turns: 1 };
                    let last = rank.checked_sub(1).map_or(1, |last| tile.side(last));
                    if last.checked_rem(word) != Some(0) || tile.points(rank) > most_points {
                        continue;
                    }
                    for turns in 1..LONGEST_SIDE + 1 {
                        tile.turns = turns;
                        if (turns == 1 || divides(turns) && (turns == RUN || turns == longest_run || is_whole(turns)))
                            && let Some(cost) = self.cost(nest, &body, &tile)
                            && cost < least
                        {
                            (least, *best) = (cost, tile);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// How many turns of a loop over elements to take together, so that they are loaded and stored as runs.
    pub(super) fn unrolled_turns(&mut self, nest: &Nest, size: i64, word: i64) -> Result<i64> {
        nest.visit(self.terms, self.walk, Depends::MEMORY)?;
        let run = if self.walk.order.len() <= MOST_TERMS { RUN.max(word) } else { word };
        let divides = |run| self.sizes.known_factor(size).checked_rem(run) == Some(0);
        Ok(if divides(run) {
            run
        } else if divides(word) {
            word
        } else {
            1
        })
    }

    fn body(&mut self, nest: &Nest) -> Result<Pool<Work>> {
        let (terms, rank, mut body) = (&*self.terms, nest.parallel.len, Pool::new(self.setting.heap));
        let (wanted, innermost) =
            (Depends::on_loops_from(rank).with(Depends::ACCUMULATORS), rank + nest.serial.len - 1);
        self.walk.start();
        self.walk.visit_all(terms, nest.next, wanted)?;
        for &term in self.walk.order.iter() {
            let mut work = Work { depends: terms.depends(term), ..Work::default() };
            if terms.is_load(term) {
                let (address, element) = (terms.operand(term, 1), self.setting.element(terms.ty(term))?);
                let (addends, run) = (terms.addends(address), element.run_length());
                let is_aligned = |number| self.sizes.known_factor(number).checked_rem(run) == Some(0);
                let (constant, mut unaligned, mut last) = (addends.constant, 0, (Term::NONE, 0));
                for addend in addends {
                    work.is_padded |= matches!(terms.operator(addend.0), Operator::Clamp(_));
                    if !is_aligned(addend.1) {
                        (unaligned, last) = (unaligned + 1, addend);
                    }
                }
                if let (1, (only, 1), true) = (unaligned, last, is_aligned(constant)) {
                    let is_plain = matches!(terms.operator(only), Operator::Index { .. } | Operator::Remainder(_));
                    work.runs = terms.depends(only).last_loop().filter(|_| is_plain).map(|number| (number, run));
                }
                work.window = stride(terms, address, innermost).and_then(|step| {
                    let ratio =
                        |n| stride(terms, address, n).filter(|it| it.checked_rem(step) == Some(0))?.checked_div(step);
                    (0..rank).find_map(|n| Some((n, ratio(n).filter(|ratio| (1..LONGEST_SIDE).contains(ratio))?)))
                });
                work.is_sequential = stride(terms, address, innermost) == Some(1);

                work.bits = i64::from(element.stored_bits * element.lanes);
            }
            if matches!(terms.operator(term), Operator::Load | Operator::Apply { .. }) {
                body.push(work)?;
            }
        }
        self.walk.start();
        self.walk.visit_all(terms, nest.values, Depends::MEMORY)?;
        for &load in self.walk.order.iter().filter(|&&term| terms.is_load(term)) {
            body.push(Work { depends: terms.depends(load), is_in_epilogue: true, ..Work::default() })?;
        }
        Ok(body)
    }

    /// The work of all invocations in one turn, unless the tile does not suit the loops or needs too many registers.
    fn cost(&self, nest: &Nest, body: &[Work], tile: &Candidate) -> Option<i64> {
        let (terms, points, mut all_points) = (&*self.terms, tile.points(nest.parallel.len), 1i64);
        // Each loop has a variable or a position, and each edge an overlap.
        let mut registers = i64::from(nest.parallel.len + nest.serial.len);
        for n in 0..nest.parallel.len {
            let (size, side) = (terms.int(nest.parallel, n), tile.side(n));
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
        let extent = |n: u32| {
            if n < nest.parallel.len {
                tile.side(n)
            } else if n == innermost {
                tile.turns
            } else {
                1
            }
        };
        let (mut cost, mut in_loop, mut in_epilogue) = (TURN_COST, if is_short { SHORT_LOOP_REGISTERS } else { 0 }, 0);
        for work in body {
            let varies = |&n: &u32| work.depends.meets(Depends::on_loop(n).with(Depends::ACCUMULATORS));
            let mut copies: i64 = (0..innermost + 1).filter(varies).map(extent).product();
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
