//! Splits long serial loops: among invocations if their order is free, and else among dispatches.

use super::graph::{ENOUGH_INVOCATIONS, Graph, Nest, Source, Step, StepId, divide_up};
use super::term::{Depends, Operator, TensorId, Term, Terms, Walk};
use crate::base::{Limits, List, PerDimension, Pool, Result};
use crate::ir::Type;

/// The most turns that one invocation takes. Some drivers end all its loops after 65,535, and others reset a device that
/// is busy for long.
const MOST_TURNS: i64 = 1 << 14;
/// A reduction with fewer turns, or with more points, is not worth a second dispatch.
const WORTH_SPLITTING: i64 = 1 << 10;
const LEAST_TURNS_OF_PART: i64 = 32;

/// Gives the steps that leave long work to a few invocations, each with its turns.
pub(super) fn split_long_loops(graph: &mut Graph) -> Result<Pool<(StepId, i64)>> {
    let heap = graph.setting.heap;
    let (order, mut slow, mut walk) =
        (core::mem::replace(&mut graph.order, Pool::new(heap)), Pool::new(heap), Walk::new(heap));
    for &id in order.iter() {
        let mut step = graph.steps.at(id);
        graph.work_on(&step);
        step.nest.visit(&graph.terms, &mut walk, Depends::ANYTHING)?;
        let excerpts = walk.order.iter().filter_map(|&term| graph.terms.excerpt(term));
        let per_turn = excerpts.fold(1i64, |all, excerpt| all.saturating_add(excerpt.turns));
        let most_turns = MOST_TURNS.checked_div(per_turn).unwrap_or(1).max(1);
        while let Some(parts) = part_count(&graph.terms, &step.nest, most_turns) {
            step.nest = regroup(graph, step.nest, parts)?;
        }

        let (points, turns) = (step.nest.points(&graph.terms), step.nest.turns(&graph.terms));
        let work = if step.nest.is_regroupable(&graph.terms) { per_turn } else { turns.saturating_mul(per_turn) };
        if step.nest.launch.is_none() && work > MOST_TURNS && (points < WORTH_SPLITTING || per_turn > MOST_TURNS) {
            slow.push((id, work))?;
        }
        if turns > most_turns && !step.nest.is_regroupable(&graph.terms) {
            step.nest = spread_over_rounds(graph, id, step.nest, most_turns)?;
        }
        graph.steps.edit(id, |old| *old = Step { nest: step.nest, ..*old });
        graph.order.push(id)?;
    }
    Ok(slow)
}

/// Into how many parts to split each point's reduction, if into any.
fn part_count(terms: &Terms, nest: &Nest, most_turns: i64) -> Option<i64> {
    let (points, turns) = (nest.points(terms), nest.turns(terms));
    let one_dispatch_takes = if nest.suits_a_team(terms) { most_turns } else { WORTH_SPLITTING - 1 };
    let is_narrow = points < WORTH_SPLITTING && turns > one_dispatch_takes;
    let wanted = if is_narrow { divide_up(ENOUGH_INVOCATIONS, points).min(turns / LEAST_TURNS_OF_PART) } else { 1 };
    let parts = wanted.max(divide_up(turns, most_turns.max(LEAST_TURNS_OF_PART)));
    (parts > 1 && nest.is_regroupable(terms)).then_some(parts)
}

/// The variables of a nest's loops at a parallel point and a turn, which counts through all the serial loops.
fn variables(terms: &mut Terms, nest: &Nest, turn: Term) -> Result<PerDimension<Term>> {
    let (point, inner) =
        (terms.indices(&terms.sizes(nest.parallel))?, terms.delinearize(turn, &terms.sizes(nest.serial))?);
    terms.collect(point.into_iter().chain(inner))
}

/// Applies the operation of an accumulator to it and to another value.
fn combine(terms: &mut Terms, nest: &Nest, number: u32, value: Term) -> Result<(Term, Term)> {
    let next = terms.item(nest.next, number);
    let accumulator = terms.term(Operator::Accumulator(number), terms.ty(next), &[])?;
    Ok((accumulator, terms.combine(next, accumulator, value)?))
}

/// Adds a step that reduces each of so many parts, and gives the nest that reduces their totals.
///
/// Part N takes turn N and every `parts`th after it, so neighbours read neighbouring elements. It starts from its first
/// contribution, and so needs no identity.
fn regroup(graph: &mut Graph, nest: Nest, parts: i64) -> Result<Nest> {
    let (terms, walk, rank) = (&mut graph.terms, &mut graph.walk, nest.parallel.len);
    let turns = nest.turns(terms);
    let later_turns = divide_up(turns, parts) - 1;
    let (part, index) = (terms.index(rank, parts)?, terms.index(rank + 1, later_turns)?);
    let turn = terms.sum(&[(part, 1), (index, parts)], parts)?;
    let (exists, turn) = (terms.below(turn, turns)?, terms.clamp(turn, turns)?);
    let (first, later) = (variables(terms, &nest, part)?, variables(terms, &nest, turn)?);
    let each = |terms: &mut Terms, make: &mut dyn FnMut(&mut Terms, u32, Term) -> Result<Term>| {
        let mut numbers = 0..u32::MAX;
        terms.map_list(nest.next, &mut |terms, next| {
            let number = numbers.next().unwrap_or(u32::MAX);
            make(terms, number, nest.contribution(terms, number).unwrap_or(next))
        })
    };
    let initial = each(terms, &mut |terms, _, value| walk.instantiate(terms, value, &first))?;
    let next = each(terms, &mut |terms, number, value| {
        let value = walk.instantiate(terms, value, &later)?;
        let (unchanged, combined) = combine(terms, &nest, number, value)?;
        terms.select(exists, combined, unchanged)
    })?;
    let parallel = terms.collect(terms.sizes(nest.parallel).into_iter().chain([parts]))?;
    let (parallel, serial) = (terms.ints.intern(&parallel)?, terms.ints.intern(&[later_turns])?);
    let values = graph.totals(initial)?;
    let totals =
        graph.add_step(Nest { parallel, serial, initial, next, values, ..Nest::default() }, List::default())?;

    let point = nest.point_number(&mut graph.terms)?;
    let (address, start) = (graph.terms.scale_and_add(point, parts, part)?, graph.terms.pending.count());
    for number in 0..nest.next.len {
        let total = graph.load(TensorId(totals.0 + number), address)?;
        let (_, combined) = combine(&mut graph.terms, &nest, number, total)?;
        graph.terms.pending.push(combined)?;
    }
    Ok(Nest { next: graph.terms.finish_list(start)?, serial: graph.terms.ints.intern(&[parts])?, ..nest })
}

/// Makes each dispatch take `share` turns, and leave its accumulators in memory for the next.
fn spread_over_rounds(graph: &mut Graph, id: StepId, nest: Nest, share: i64) -> Result<Nest> {
    let (terms, walk) = (&mut graph.terms, &mut graph.walk);
    let (points, turns) = (nest.points(terms), nest.turns(terms));
    let count = divide_up(turns, share);
    Limits::enforce(
        terms.reporter,
        "dispatches for one loop",
        count as u64,
        "expansion",
        graph.setting.limits.expansion,
    )?;
    let (round, index) =
        (terms.term(Operator::Round { count }, Type::INDEX, &[])?, terms.index(nest.parallel.len, share)?);
    let turn = terms.scale_and_add(round, share, index)?;
    let indices = variables(terms, &nest, turn)?;
    let mut spread = nest.instantiate(terms, walk, &indices)?;
    (spread.serial, spread.all_turns) = (terms.ints.intern(&[share])?, Some(turns));

    let (is_first, point, first_carry) = (terms.below(round, 1)?, nest.point_number(terms)?, graph.tensors.next());
    let start = graph.terms.pending.count();
    for number in 0..nest.initial.len {
        let first = graph.terms.item(spread.initial, number);
        let carry = graph.add_tensor(graph.terms.ty(first), points, Source::Step(id))?;
        let carried = graph.load(carry, point)?;
        let initial = graph.terms.select(is_first, first, carried)?;
        graph.terms.pending.push(initial)?;
    }
    spread.initial = graph.terms.finish_list(start)?;
    graph.terms.pending.extend(graph.terms.lists.list(spread.targets))?;
    for carry in (first_carry.0..graph.tensors.next().0).map(TensorId) {
        let memory = graph.memory(carry)?;
        graph.terms.pending.push(memory)?;
    }
    spread.targets = graph.terms.finish_list(start)?;
    let totals = graph.totals(spread.initial)?;
    [spread.values, totals]
        .into_iter()
        .try_for_each(|list| graph.terms.pending.extend(graph.terms.lists.list(list)).map(drop))?;
    Ok(Nest { values: graph.terms.finish_list(start)?, ..spread })
}
