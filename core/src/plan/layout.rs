//! Gives weights the layout that their kernel reads.
//!
//! A tile of a contraction wants one element from each of several rows of a filter at once. So those rows are
//! interleaved, which makes the elements one aligned run. The host does that as it writes the weights.

use super::graph::{Graph, Interleave, Literal, Source};
use super::liveness::remove_dead_steps;
use super::nest::Nest;
use super::sizes::Sizes;
use super::term::{Depends, Operator, Term, Terms};
use crate::base::Result;

pub(super) fn interleave_weights(graph: &mut Graph, sizes: &mut Sizes) -> Result {
    let uses = remove_dead_steps(graph)?;
    let Graph { setting, terms, tensors, steps, order, walk, .. } = graph;
    for &id in order.iter() {
        let nest = steps.at(id).nest;
        if nest.next.len == 0 || nest.effects.len > 0 {
            continue;
        }
        let mut changed = nest;
        changed.rewrite(terms, walk, Depends::MEMORY, &mut |terms, _, load| {
            let Some(id) = terms.tensor_of(load) else { return Ok(load) };
            let (tensor, uses, address) = (tensors.at(id), uses.at(id.0), terms.operand(load, 1));
            let (Source::Constant(literal), 1, false) = (tensor.source, uses.loads, uses.is_stored) else {
                return Ok(load);
            };
            let element = setting.element(tensor.element)?;
            let rows = element.run_length();
            let fits = |stride: &i64| rows > 1 && tensor.count.checked_rem(stride * rows) == Some(0);
            let Some(stride) = row_stride(terms, &nest, address, rows).filter(fits) else { return Ok(load) };
            let interleave = Interleave { rows: rows as u32, stride: stride as u32 };
            tensors.edit(id, |tensor| tensor.source = Source::Constant(Literal { interleave, ..literal }));
            sizes.keep_static(stride * rows)?;
            let (row, column) = terms.divide(address, stride)?;
            let (block, lane) = terms.divide(row, rows)?;
            let address = terms.sum(&[(block, stride * rows), (column, rows), (lane, 1)], 0)?;
            terms.term(Operator::Load, tensor.element, &[terms.operand(load, 0), address])
        })?;
        steps.edit(id, |step| step.nest = changed);
    }
    Ok(())
}

/// How far apart the rows are that neighbouring points read in the serial loops, if other points read the same again.
fn row_stride(terms: &Terms, nest: &Nest, address: Term, rows: i64) -> Option<i64> {
    let (depends, rank) = (terms.depends(address), nest.parallel.len);
    let is_shared = (0..rank).any(|n| terms.int(nest.parallel, n) >= rows && !depends.meets(Depends::on_loop(n)));
    let mut finest = (i64::MAX, 0);
    for (addend, stride) in terms.addends(address) {
        if let Some((number, size)) = terms.loop_of(addend)
            && number < rank
            && (stride, size) < finest
        {
            finest = (stride, size);
        }
    }
    let (stride, size) = finest;
    let is_in_loop = depends.meets(Depends::on_loops_from(rank));
    (is_shared && is_in_loop && (2..=i32::MAX.into()).contains(&stride) && size.checked_rem(rows)? == 0)
        .then_some(stride)
}
