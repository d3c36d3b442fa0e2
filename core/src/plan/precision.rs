//! Stores a program's large inner tensors and weights as `f16` in place of `f32`, which halves its memory traffic.
//!
//! Inputs, outputs and arithmetic stay as they are. So do small tensors, such as the sums of a normalisation, which
//! gain nothing and overflow first.

use super::graph::{Graph, Source};
use super::liveness::remove_dead_steps;
use super::nest::Nest;
use super::sizes::Sizes;
use super::term::{Depends, Operator, TensorId, Term, Terms, Walk};
use super::weights::F16_MOST;
use crate::base::Result;
use crate::ir::ops::CmpFPredicate;
use crate::ir::{FloatKind, OpKind, Scalar, Type};

const FEWEST_ELEMENTS: i64 = 1 << 10;
const WIDE: Type = Type::of(Scalar::Float(FloatKind::F32));
const NARROW: Type = Type::of(Scalar::Float(FloatKind::F16));

pub(super) fn store_as_f16(graph: &mut Graph, sizes: &Sizes) -> Result {
    let uses = remove_dead_steps(graph)?;
    let Graph { terms, tensors, steps, order, walk, .. } = graph;
    for (id, uses) in (0..u32::MAX).map(TensorId).zip(uses.iter()) {
        let tensor = tensors.at(id);
        let suits = match tensor.source {
            Source::Constant(_) => true,
            Source::Step(step) => {
                tensor.base.is_none() && writes_whole_words(&steps.at(step).nest, terms, sizes, walk)?
            }
            _ => false,
        };
        if suits && tensor.element == WIDE && tensor.count >= FEWEST_ELEMENTS && !uses.is_stored {
            tensors.edit(id, |tensor| tensor.element = NARROW);
        }
    }
    for &id in order.iter() {
        let mut nest = steps.at(id).nest;
        nest.rewrite(terms, walk, Depends::MEMORY, &mut |terms, _, term| match terms.operator(term) {
            Operator::Tensor(tensor) => terms.term(Operator::Tensor(tensor), tensors.at(tensor).element, &[]),
            Operator::Load if terms.ty(terms.operand(term, 0)) != terms.ty(term) => {
                let load = terms.term(Operator::Load, NARROW, &[terms.operand(term, 0), terms.operand(term, 1)])?;
                terms.apply(OpKind::ExtF, WIDE, &[load])
            }
            _ => Ok(term),
        })?;
        let start = terms.start_list();
        for n in 0..nest.values.len {
            let (target, value) = (terms.item(nest.targets, n), terms.item(nest.values, n));
            let value = if terms.ty(target) == terms.ty(value) { value } else { narrow(terms, value)? };
            terms.push(value)?;
        }
        nest.values = terms.finish_list(start)?;
        steps.edit(id, |step| step.nest = nest);
    }
    Ok(())
}

/// Whether a step can write pairs of elements and keep its tile or its rows.
fn writes_whole_words(nest: &Nest, terms: &Terms, sizes: &Sizes, walk: &mut Walk) -> Result<bool> {
    let last = terms.innermost(nest.parallel);
    let is_row = nest.rows(terms, walk)?.meets(Depends::on_loop(nest.parallel.len.saturating_sub(1)));
    Ok(nest.effects.len == 0 && sizes.known_factor(last) % 2 == 0 && !is_row)
}

/// Saturates, since an infinity in place of a mask's large negative number would turn a softmax into NaN.
fn narrow(terms: &mut Terms, mut value: Term) -> Result<Term> {
    for &(predicate, bound) in &[(CmpFPredicate::Ogt, F16_MOST), (CmpFPredicate::Olt, -F16_MOST)] {
        let bound = terms.constant(WIDE, bound.to_bits().into())?;
        let is_beyond = terms.apply_with(OpKind::CmpF, predicate as u8, Type::I1, &[value, bound])?;
        value = terms.select(is_beyond, bound, value)?;
    }
    terms.apply(OpKind::TruncF, NARROW, &[value])
}
