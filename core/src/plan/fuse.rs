//! Fusion: a load from a tensor becomes the term that computes that element.
//!
//! An elementwise producer goes into its consumers, and a reduction into the elementwise step that alone reads it. The
//! operations stay as they are, so no value changes.

use super::graph::{Graph, Nest, Setting, Source, Step, StepId, Tensor};
use super::liveness::{Uses, remove_dead_steps};
use super::term::{Depends, Operator, TensorId, Term, Terms, Walk};
use crate::base::{Arena, MAX_RANK, Pool, Result};
use crate::ir::{OpId, OpKind};

/// The most terms that fusion gives one step. This also keeps the pass linear.
const MOST_TERMS: u32 = 384;
/// The most tensors that fusion gives one step. Each may need a push constant.
const MOST_TENSORS: usize = 16;
const MOST_ORIGINS: usize = 16;

type Tensors = heapless::Vec<TensorId, MOST_TENSORS>;

/// What it takes to compute one element of a step.
#[derive(Clone, Default)]
struct Summary {
    terms: u32,
    loads: u32,
    /// Roughly, its instructions on loaded values.
    cost: u32,
    /// The width of the elements of the largest tensor that it reads.
    source_bits: u32,
    /// The tensors that it reads, unless they are too many.
    tensors: Option<Tensors>,
}

pub(super) fn fuse(graph: &mut Graph) -> Result {
    let (mut outer, mut inner) = (Walk::new(graph.setting.heap), Walk::new(graph.setting.heap));
    // A round can leave a tensor with one use where it had several. Reductions wait until the chains after them are whole.
    for takes_reductions in [false, false, true] {
        let uses = remove_dead_steps(graph, &mut outer)?;
        let mut sizes = Pool::new(graph.setting.heap);
        sizes.resize(graph.steps.len(), 0)?;
        for position in 0..graph.order.count() {
            let Graph { setting, terms, tensors, steps, origins, walk, order, .. } = graph;
            let (id, step) = (order.at(position), steps.at(order.at(position)));
            let own = summarize(&step.nest, terms, tensors, &mut inner)?;
            let own_origins = origins.list(step.origins).iter().copied().take(MOST_ORIGINS);
            let mut consumer = Consumer {
                setting,
                tensors,
                steps,
                all_origins: origins,
                uses: &uses,
                sizes: &sizes,
                nest: step.nest,
                own,
                origins: heapless::Vec::new(),
                takes_reduction: takes_reductions && step.nest.is_elementwise(),
                reduction: None,
                substitution: walk,
                inner: &mut inner,
            };
            own_origins.for_each(|op| consumer.add_origin(op));
            outer.start();
            let mut nest = step.nest.map(terms, &mut |terms, root| {
                outer.rewrite(terms, root, Depends::MEMORY, &mut |terms, old, copy| consumer.replace(terms, old, copy))
            })?;
            if let Some(Nest { serial, initial, next, .. }) = consumer.reduction {
                nest = Nest { serial, initial, next, ..nest };
            }
            let fused_origins = consumer.origins;
            let origins = if nest == step.nest { step.origins } else { origins.extend(&fused_origins)? };
            steps.edit(id, |old| *old = Step { nest, origins, ..step });
            nest.visit(terms, &mut inner, Depends::ANYTHING)?;
            sizes.set(id.0, inner.order.count());
        }
    }
    Ok(())
}

fn summarize(nest: &Nest, terms: &Terms, tensors: &Arena<TensorId, Tensor>, walk: &mut Walk) -> Result<Summary> {
    nest.visit(terms, walk, Depends::ANYTHING)?;
    let (mut summary, mut largest) =
        (Summary { terms: walk.order.count(), tensors: Some(Tensors::new()), ..Summary::default() }, 0);
    for &term in walk.order.iter() {
        summary.cost = summary.cost.saturating_add(cost(terms, term));
        summary.loads += u32::from(terms.operator(term) == Operator::Load);
        if let Some(id) = terms.tensor_of(term) {
            summary.tensors = summary.tensors.and_then(|all| with(all, id));
            if tensors.at(id).count > largest {
                (largest, summary.source_bits) = (tensors.at(id).count, tensors.at(id).element.storage_bits());
            }
        }
    }
    Ok(summary)
}

fn with(mut tensors: Tensors, tensor: TensorId) -> Option<Tensors> {
    (tensors.contains(&tensor) || tensors.push(tensor).is_ok()).then_some(tensors)
}

/// Index arithmetic is free, and so is choosing by position, as padding does.
fn cost(terms: &Terms, term: Term) -> u32 {
    const FUNCTION: u32 = 8;
    let is_loaded = |term| terms.depends(term).meets(Depends::MEMORY);
    match terms.operator(term) {
        Operator::Apply { kind: OpKind::Select, .. } => is_loaded(terms.operand(term, 0)).into(),
        Operator::Apply { kind, .. } if kind.name().starts_with("math.") || kind.name().starts_with("complex.") => {
            FUNCTION
        }
        Operator::Apply { .. } => (is_loaded(term) || terms.ty(term).is_float()).into(),
        Operator::ApplyMany { .. } | Operator::Excerpt(_) => FUNCTION,
        _ => 0,
    }
}

/// A step that producers are being fused into.
struct Consumer<'c, 'a> {
    setting: &'c Setting<'a>,
    tensors: &'c Arena<TensorId, Tensor>,
    steps: &'c Arena<StepId, Step>,
    all_origins: &'c Pool<OpId>,
    uses: &'c Pool<Uses>,
    /// By step: its terms.
    sizes: &'c Pool<u32>,
    nest: Nest,
    own: Summary,
    origins: heapless::Vec<OpId, MOST_ORIGINS>,
    takes_reduction: bool,
    /// The serial loops that it has taken over.
    reduction: Option<Nest>,
    substitution: &'c mut Walk,
    inner: &'c mut Walk,
}

impl Consumer<'_, '_> {
    fn replace(&mut self, terms: &mut Terms, old: Term, load: Term) -> Result<Term> {
        let Some(id) = terms.tensor_of(old).filter(|_| terms.operator(old) == Operator::Load) else { return Ok(load) };
        let (tensor, address) = (self.tensors.at(id), terms.operand(load, 1));
        let Source::Step(step) = tensor.source else {
            return Ok(self.setting.fold_load(terms, tensor, address)?.unwrap_or(load));
        };
        let Step { nest: producer, origins, .. } = self.steps.at(step);
        let is_candidate = tensor.base.is_none() && producer.effects.len == 0 && producer.values.len == 1;
        if !is_candidate || self.sizes.at(step.0) > MOST_TERMS || producer.serial.len > 0 && !self.takes_reduction {
            return Ok(load);
        }
        let summary = summarize(&producer, terms, self.tensors, self.inner)?;
        let point = terms.delinearize(address, &terms.sizes(producer.parallel))?;
        if !self.pays(terms, id, &producer, &summary, address, &point) || !self.make_room(id, &summary) {
            return Ok(load);
        }
        if summary.loads > 0 || summary.cost > 0 {
            self.all_origins.list(origins).iter().for_each(|&op| self.add_origin(op));
        }
        if producer.serial.len == 0 {
            return self.substitution.instantiate(terms, terms.item(producer.values, 0), &point);
        }
        let mut indices = point;
        for (number, size) in (self.nest.parallel.len..u32::MAX).zip(terms.sizes(producer.serial)) {
            let index = terms.index(number, size)?;
            terms.append(&mut indices, index)?;
        }
        self.substitution.start();
        let moved = producer.map(terms, &mut |terms, root| {
            self.substitution.substitute(terms, root, &indices, &mut |_, same, _| Ok(same))
        })?;
        (self.reduction, self.takes_reduction) = (Some(moved), false);
        Ok(terms.item(moved.values, 0))
    }

    /// Whether computing an element here beats storing and loading it.
    fn pays(
        &self,
        terms: &Terms,
        id: TensorId,
        producer: &Nest,
        summary: &Summary,
        address: Term,
        point: &[Term],
    ) -> bool {
        let (tensor, uses) = (self.tensors.at(id), self.uses.at(id.0));
        let is_in_loop = terms.depends(address).meets(Depends::on_loops_from(self.nest.parallel.len));
        let reads = self.nest.points(terms).saturating_mul(if is_in_loop { self.nest.turns(terms) } else { 1 });
        let (is_repeated, &Summary { cost, loads, .. }) = (reads > tensor.count, summary);
        if producer.serial.len > 0 {
            // Divided indices would hide from the schedule which loads its points share.
            let is_loop = |(term, _)| matches!(terms.operator(term), Operator::Index { .. });
            let is_linear = point.iter().all(|&index| terms.addends(index).0.all(is_loop));
            let has_loops =
                (self.nest.parallel.len.max(producer.parallel.len) + producer.serial.len) as usize <= MAX_RANK;
            return uses.loads == 1 && !uses.is_stored && !is_repeated && is_linear && has_loops;
        }
        // Quantised weights are cheaper to decode at each use than to read in their wide form.
        let widens = summary.source_bits <= 8 && tensor.element.storage_bits() >= 16 && tensor.element.is_float();
        match (loads, cost) {
            (0, 0..=2) => true,
            _ if uses.is_stored => false,
            (1, 0) => true,
            (1..=3, 0..=6) if widens => true,
            _ if is_repeated => false,
            _ if uses.loads == 1 => true,
            _ => uses.loads <= 3 && loads <= 2 && cost <= 2 && !self.is_epilogue(producer.points(terms), summary),
        }
    }

    /// Whether a producer will itself take in a reduction, which would be stored if the producer were copied.
    fn is_epilogue(&self, points: i64, producer: &Summary) -> bool {
        producer.tensors.iter().flatten().any(|&id| {
            let tensor = self.tensors.at(id);
            let is_reduced = matches!(tensor.source, Source::Step(step) if self.steps.at(step).nest.serial.len > 0);
            is_reduced && tensor.count == points && self.uses.at(id.0).loads == 1
        })
    }

    /// Takes in a producer's terms and tensors, unless they would be too many.
    fn make_room(&mut self, replaced: TensorId, producer: &Summary) -> bool {
        if producer.terms <= 2 {
            return true;
        }
        let Some((own, added)) = self.own.tensors.as_ref().zip(producer.tensors.as_ref()) else { return false };
        let kept = own.iter().filter(|&&tensor| tensor != replaced);
        let Some(all) = kept.chain(added).try_fold(Tensors::new(), |all, &tensor| with(all, tensor)) else {
            return false;
        };
        // A view adds about as many terms as it takes away.
        let terms =
            self.own.terms.saturating_add(if producer.cost == 0 && producer.loads <= 1 { 0 } else { producer.terms });
        let fits = terms <= MOST_TERMS && self.bindings(&all) <= self.bindings(own).max(self.setting.most_bindings());
        if fits {
            (self.own.tensors, self.own.terms) = (Some(all), terms);
        }
        fits
    }

    /// Each argument takes a binding. Weights can share one, and so can scratch memory. One more is for the output.
    fn bindings(&self, tensors: &Tensors) -> u32 {
        let sources = || tensors.iter().map(|&tensor| self.tensors.at(tensor).source);
        let arguments = sources().filter(|source| matches!(source, Source::Argument(_))).count() as u32;
        let has_weights = sources().any(|source| matches!(source, Source::Constant(_) | Source::State(_)));
        arguments + u32::from(has_weights) + u32::from(sources().any(|source| matches!(source, Source::Step(_)))) + 1
    }

    fn add_origin(&mut self, op: OpId) {
        if !self.origins.contains(&op) && self.origins.push(op).is_ok() {
            self.origins
                .iter_mut()
                .filter(|other| **other >= op)
                .fold(op, |moved, slot| core::mem::replace(slot, moved));
        }
    }
}
