//! Splits long serial loops: among invocations if their order is free, and else among dispatches.

use super::graph::{ENOUGH_INVOCATIONS, Graph, Source, StepId};
use super::nest::Nest;
use super::shape::divide_up;
use super::term::{Depends, Operator, TensorId, Term, Terms};
use crate::base::{Limits, List, Pool, Result};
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
    let (order, mut slow) = (core::mem::replace(&mut graph.order, Pool::new(heap)), Pool::new(heap));
    for &id in order.iter() {
        let mut step = graph.steps.at(id);
        graph.work_on(&step);
        step.nest.visit(&graph.terms, &mut graph.walk, Depends::ANYTHING)?;
        let excerpts = graph.walk.order.iter().filter_map(|&term| graph.terms.excerpt(term));
        let per_turn = excerpts.fold(1i64, |all, excerpt| all.saturating_add(excerpt.turns));
        let most_turns = MOST_TURNS.checked_div(per_turn).unwrap_or(1).max(1);
        while let Some(parts) = part_count(&graph.terms, &step.nest, most_turns) {
            regroup(graph, &mut step.nest, parts)?;
        }

        let (points, turns) = (step.nest.points(&graph.terms), step.nest.turns(&graph.terms));
        let work = if step.nest.is_regroupable(&graph.terms) { per_turn } else { turns.saturating_mul(per_turn) };
        if step.nest.launch.is_none() && work > MOST_TURNS && (points < WORTH_SPLITTING || per_turn > MOST_TURNS) {
            slow.push((id, work))?;
        }
        if turns > most_turns && !step.nest.is_regroupable(&graph.terms) {
            spread_over_rounds(graph, id, &mut step.nest, most_turns)?;
        }
        graph.set_nest(id, &step.nest);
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
fn variables(terms: &mut Terms, nest: &Nest, turn: Term) -> Result<List<Term>> {
    let point = terms.indices(nest.parallel)?;
    nest.variables(terms, point, turn)
}

/// Applies the operation of an accumulator to it and to another value.
fn combine(terms: &mut Terms, nest: &Nest, number: u32, value: Term) -> Result<(Term, Term)> {
    let next = terms.item(nest.next, number);
    let accumulator = terms.term(Operator::Accumulator(number), terms.ty(next), &[])?;
    Ok((accumulator, terms.combine(next, accumulator, value)?))
}

/// Adds a step that reduces each of so many parts, and leaves the nest to reduce their totals.
///
/// Part N takes turn N and every `parts`th after it, so neighbours read neighbouring elements. It starts from its first
/// contribution, and so needs no identity.
fn regroup(graph: &mut Graph, nest: &mut Nest, parts: i64) -> Result {
    let (terms, walk, rank) = (&mut graph.terms, &mut graph.walk, nest.parallel.len);
    let turns = nest.turns(terms);
    let later_turns = divide_up(turns, parts) - 1;
    let (part, index) = (terms.index(rank, parts)?, terms.index(rank + 1, later_turns)?);
    let turn = terms.sum(&[(part, 1), (index, parts)], parts)?;
    let (exists, turn) = (terms.below(turn, turns)?, terms.clamp(turn, turns)?);
    let (first, later) = (variables(terms, nest, part)?, variables(terms, nest, turn)?);
    let (start, contribution) =
        (terms.start_list(), |terms: &Terms, n| nest.contribution(terms, n).unwrap_or(terms.item(nest.next, n)));
    for number in 0..nest.next.len {
        let value = walk.instantiate(terms, contribution(terms, number), first)?;
        terms.push(value)?;
    }
    let initial = terms.finish_list(start)?;
    for number in 0..nest.next.len {
        let value = walk.instantiate(terms, contribution(terms, number), later)?;
        let (unchanged, combined) = combine(terms, nest, number, value)?;
        let next = terms.select(exists, combined, unchanged)?;
        terms.push(next)?;
    }
    let (next, all_parts) = (terms.finish_list(start)?, terms.shape_of(parts)?);
    let (parallel, serial) = (terms.join_shapes(nest.parallel, all_parts)?, terms.shape_of(later_turns)?);
    let totals = graph.add_reduction(parallel, serial, initial, next)?;

    let point = nest.point_number(&mut graph.terms)?;
    let address = graph.terms.scale_and_add(point, parts, part)?;
    for number in 0..nest.next.len {
        let total = graph.load(TensorId(totals.0 + number), address)?;
        let (_, combined) = combine(&mut graph.terms, nest, number, total)?;
        graph.terms.push(combined)?;
    }
    (nest.next, nest.serial) = (graph.terms.finish_list(start)?, all_parts);
    Ok(())
}

/// Makes each dispatch take `share` turns, and leave its accumulators in memory for the next.
fn spread_over_rounds(graph: &mut Graph, id: StepId, nest: &mut Nest, share: i64) -> Result {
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
    let indices = variables(terms, nest, turn)?;
    nest.instantiate(terms, walk, indices)?;
    (nest.serial, nest.all_turns) = (terms.shape_of(share)?, Some(turns));

    let (is_first, point, first_carry) = (terms.below(round, 1)?, nest.point_number(terms)?, graph.tensors.next());
    let start = graph.terms.start_list();
    for number in 0..nest.initial.len {
        let first = graph.terms.item(nest.initial, number);
        let carry = graph.add_tensor(graph.terms.ty(first), points, Source::Step(id))?;
        let carried = graph.load(carry, point)?;
        let initial = graph.terms.select(is_first, first, carried)?;
        graph.terms.push(initial)?;
    }
    nest.initial = graph.terms.finish_list(start)?;
    graph.terms.push_all(nest.targets)?;
    for carry in (first_carry.0..graph.tensors.next().0).map(TensorId) {
        let memory = graph.memory(carry)?;
        graph.terms.push(memory)?;
    }
    nest.targets = graph.terms.finish_list(start)?;
    let totals = graph.totals(nest.initial)?;
    graph.terms.push_all(nest.values)?;
    graph.terms.push_all(totals)?;
    nest.values = graph.terms.finish_list(start)?;
    Ok(())
}
