//! Counts the uses of each tensor, and removes the steps that have none.

use super::graph::{Graph, Nest};
use super::term::{Depends, Operator, TensorId, Walk};
use crate::base::{Pool, Result};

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
pub(super) fn remove_dead_steps(graph: &mut Graph, walk: &mut Walk) -> Result<Pool<Uses>> {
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
        step.nest = without_dead_values(graph, step.nest, &uses)?;
        step.nest = without_dead_accumulators(graph, step.nest, walk)?;
        graph.steps.edit(id, |old| *old = step);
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
        step.nest.visit(&graph.terms, walk, Depends::MEMORY)?;
        for (term, tensor) in walk.order.iter().filter_map(|&term| Some((term, graph.terms.tensor_of(term)?))) {
            note(tensor, graph.terms.operator(term) == Operator::Load);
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

fn without_dead_values(graph: &mut Graph, mut nest: Nest, uses: &Pool<Uses>) -> Result<Nest> {
    let (terms, targets) = (&mut graph.terms, nest.targets);
    for list in [&mut nest.values, &mut nest.targets].into_iter().filter(|_| nest.all_turns.is_none()) {
        let start = terms.pending.count();
        for n in 0..list.len {
            if matches!(terms.operator(terms.item(targets, n)), Operator::Tensor(tensor) if uses.at(tensor.0).is_live())
            {
                terms.pending.push(terms.item(*list, n))?;
            }
        }
        *list = terms.finish_list(start)?;
    }
    Ok(nest)
}

/// Frameworks compute a maximum together with its position, and then ignore that.
fn without_dead_accumulators(graph: &mut Graph, mut nest: Nest, walk: &mut Walk) -> Result<Nest> {
    if nest.next.len < 2 || nest.effects.len > 0 {
        return Ok(nest);
    }
    let (terms, mut kept, mut done) = (&mut graph.terms, Pool::new(graph.setting.heap), 0);
    Nest { values: nest.values, ..Nest::default() }.visit(terms, walk, Depends::ACCUMULATORS)?;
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
        return Ok(nest);
    }
    for list in [&mut nest.initial, &mut nest.next] {
        let start = terms.pending.count();
        kept.iter().try_for_each(|&n| terms.pending.push(terms.item(*list, n)))?;
        *list = terms.finish_list(start)?;
    }
    walk.start();
    nest.map(terms, &mut |terms, root| {
        walk.substitute(terms, root, &[], &mut |terms, old, n| {
            let new = kept.iter().take_while(|&&other| other != n).count() as u32;
            let is_total = terms.operator(old) == Operator::Total(n);
            terms.term(if is_total { Operator::Total(new) } else { Operator::Accumulator(new) }, terms.ty(old), &[])
        })
    })
}
