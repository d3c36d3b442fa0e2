//! Counts the uses of each tensor, and removes the steps that have none.

use super::graph::Graph;
use super::nest::Nest;
use super::term::{Depends, Operator, TensorId, Term, Terms};
use crate::base::{List, Pool, Result};

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    /// How many distinct loads read it, over all steps.
    pub loads: u32,
    /// It must be in memory: it is an outcome or a base, or an excerpt reaches it.
    pub is_stored: bool,
    /// Where the last step that uses it was in the order, counted from 1. An outcome is used after all steps.
    pub last: u32,
    /// More than one step uses it.
    pub is_shared: bool,
}

impl Uses {
    fn is_live(self) -> bool {
        self.last > 0
    }
}

/// The uses of each tensor.
pub(super) fn remove_dead_steps(graph: &mut Graph) -> Result<Pool<Uses>> {
    let mut uses = Pool::new(graph.setting.heap);
    uses.resize(graph.tensors.len(), Uses::default())?;
    graph.outcomes.iter().for_each(|outcome| {
        uses.set(outcome.tensor.0, Uses { loads: 0, is_stored: true, last: u32::MAX, is_shared: true })
    });
    let mut live = Pool::new(graph.setting.heap);
    while let Some(id) = graph.order.pop() {
        let (mut step, position) = (graph.steps.at(id), graph.order.count() + 1);
        if !step.nest.has_assertions(&graph.terms) && !graph.outputs(&step).any(|output| uses.at(output.0).is_live()) {
            continue;
        }
        remove_dead_values(&mut graph.terms, &mut step.nest, &uses)?;
        remove_dead_accumulators(graph, &mut step.nest)?;
        graph.set_nest(id, &step.nest);
        live.push(id)?;

        let mut note = |tensor: TensorId, is_load: bool| {
            uses.edit(tensor.0, |it| {
                *it = Uses {
                    loads: it.loads + u32::from(is_load),
                    is_stored: it.is_stored || !is_load,
                    last: it.last.max(position),
                    is_shared: it.last > position,
                }
            });
        };
        step.nest.visit(&graph.terms, &mut graph.walk, Depends::MEMORY)?;
        for (term, tensor) in graph.walk.order.iter().filter_map(|&term| Some((term, graph.terms.tensor_of(term)?))) {
            note(tensor, graph.terms.is_load(term));
        }
        graph
            .updated
            .list(step.updated)
            .iter()
            .filter_map(|&tensor| graph.tensors.at(tensor).base)
            .for_each(|base| note(base, false));
    }
    live.iter().rev().try_for_each(|&id| graph.order.push(id)).map(|()| uses)
}

fn remove_dead_values(terms: &mut Terms, nest: &mut Nest, uses: &Pool<Uses>) -> Result {
    let targets = nest.targets;
    let is_live = |terms: &Terms, n| terms.tensor(terms.item(targets, n)).is_some_and(|it| uses.at(it.0).is_live());
    if nest.all_turns.is_none() {
        for list in &mut [&mut nest.values, &mut nest.targets] {
            let start = terms.start_list();
            for n in 0..list.len {
                if is_live(terms, n) {
                    terms.push(terms.item(**list, n))?;
                }
            }
            **list = terms.finish_list(start)?;
        }
    }
    Ok(())
}

/// Frameworks compute a maximum together with its position, and then ignore that.
fn remove_dead_accumulators(graph: &mut Graph, nest: &mut Nest) -> Result {
    if nest.next.len < 2 || nest.effects.len > 0 {
        return Ok(());
    }
    let (terms, walk, mut kept, mut done) = (&mut graph.terms, &mut graph.walk, Pool::new(graph.setting.heap), 0);
    walk.start();
    walk.visit_all(terms, nest.values, Depends::ACCUMULATORS)?;
    while let Some(&term) = walk.order.get(done) {
        if let Operator::Accumulator(n) | Operator::Total(n) = terms.operator(term)
            && !kept.contains(&n)
        {
            kept.push(n)?;
            walk.visit(terms, terms.item(nest.next, n), Depends::ACCUMULATORS)?;
        }
        done += 1;
    }
    if kept.is_empty() || kept.count() == nest.next.len {
        return Ok(());
    }
    let mut keep = |list: List<Term>| {
        let start = terms.start_list();
        kept.iter().try_for_each(|&n| terms.push(terms.item(list, n)))?;
        terms.finish_list(start)
    };
    (nest.initial, nest.next) = (keep(nest.initial)?, keep(nest.next)?);
    let renumber = |n| kept.iter().take_while(|&&other| other != n).count() as u32;
    nest.rewrite(terms, walk, Depends::ACCUMULATORS, &mut |terms, old, copy| {
        let operator = match terms.operator(old) {
            Operator::Accumulator(n) => Operator::Accumulator(renumber(n)),
            Operator::Total(n) => Operator::Total(renumber(n)),
            _ => return Ok(copy),
        };
        terms.term(operator, terms.ty(old), &[])
    })
}
