//! Fusion: a load from a tensor becomes the term that computes that element.
//!
//! An elementwise producer goes into its consumers, and a reduction into the elementwise step that alone reads it. If
//! that step reads each total for a whole row, as a softmax does, the reduction becomes a fold in its terms. The
//! operations stay as they are, so no value changes.

use super::graph::{Graph, Setting, Source, Step, StepId, Tensor};
use super::liveness::{Uses, remove_dead_steps};
use super::nest::Nest;
use super::shape::divide_up;
use super::term::{Depends, Operator, TensorId, Term, Terms, Walk};
use crate::base::{Arena, List, MAX_RANK, Pool, Result};
use crate::ir::{OpId, OpKind};

/// The most terms that fusion gives one step. This also keeps the pass linear.
const MOST_TERMS: u32 = 384;
/// The most tensors that fusion gives one step. Each may need a push constant.
const MOST_TENSORS: usize = 16;
const MOST_ORIGINS: usize = 16;

/// The most folds of one step, and the most turns of each. An invocation may have to take them all.
const MOST_FOLDS: u32 = 6;
const LONGEST_ROW: i64 = 1 << 13;

/// What a round of fusion takes in. Reductions wait until the chains after them are whole.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Elementwise,
    Reductions,
    Rows,
}

type Tensors = heapless::Vec<TensorId, MOST_TENSORS>;

/// What it takes to compute one element of a step.
#[derive(Default)]
struct Summary {
    terms: u32,
    loads: u32,
    folds: u32,
    /// Roughly, its instructions on loaded values.
    cost: u32,
    /// The width of the elements of the largest tensor that it reads.
    source_bits: u32,
    /// The tensors that it reads, or none if they are too many.
    tensors: Tensors,
    reads_too_many: bool,
}

pub(super) fn fuse(graph: &mut Graph) -> Result {
    let mut outer = Walk::new(graph.setting.heap);
    // A round can leave a tensor with one use where it had several.
    for number in 0..3 + MOST_FOLDS {
        let round = match number {
            0 | 1 => Round::Elementwise,
            2 => Round::Reductions,
            _ => Round::Rows,
        };
        let mut has_changed = false;
        let uses = remove_dead_steps(graph)?;
        let mut sizes = Pool::new(graph.setting.heap);
        sizes.resize(graph.steps.len(), 0)?;
        for position in 0..graph.order.count() {
            let Graph { setting, terms, tensors, steps, origins, walk, inner_walk: inner, order, .. } = graph;
            let (id, step) = (order.at(position), steps.at(order.at(position)));
            let is_simple = step.nest.is_elementwise() && !step.nest.depends(terms).meets(Depends::EXCERPTS);

            let own_origins = origins.list(step.origins).iter().copied().take(MOST_ORIGINS);
            let mut consumer = Consumer {
                setting,
                tensors,
                steps,
                all_origins: origins,
                uses: &uses,
                sizes: &sizes,
                nest: &step.nest,
                own: Summary::default(),
                origins: heapless::Vec::new(),
                takes_reduction: round == Round::Reductions && step.nest.is_elementwise(),
                rows: Some(step.nest.rows(terms, inner)?).filter(|_| round == Round::Rows && is_simple),
                reduction: None,
                substitution: walk,
                inner,
            };
            consumer.own.fill(&step.nest, terms, tensors, consumer.inner)?;
            own_origins.for_each(|op| consumer.add_origin(op));
            let mut nest = step.nest;
            let wanted = if round != Round::Rows || is_simple { Depends::MEMORY } else { Depends::default() };
            nest.rewrite(terms, &mut outer, wanted, &mut |terms, old, copy| consumer.replace(terms, old, copy))?;
            if let Some(reduction) = consumer.reduction {
                (nest.serial, nest.initial, nest.next) = reduction;
            }
            let fused_origins = consumer.origins;
            if nest != step.nest {
                let origins = origins.extend(&fused_origins)?;
                steps.edit(id, |step| (step.nest, step.origins) = (nest, origins));
                has_changed = true;
            }
            nest.visit(terms, inner, Depends::ANYTHING)?;
            sizes.set(id.0, inner.order.count());
        }
        if round == Round::Rows && !has_changed {
            break;
        }
    }
    Ok(())
}

impl Summary {
    /// Fills an empty summary.
    fn fill(&mut self, nest: &Nest, terms: &Terms, tensors: &Arena<TensorId, Tensor>, walk: &mut Walk) -> Result {
        nest.visit(terms, walk, Depends::ANYTHING)?;
        self.terms = walk.order.count();
        let mut largest = 0;
        for &term in walk.order.iter() {
            self.cost = self.cost.saturating_add(cost(terms, term));
            self.loads += u32::from(terms.is_load(term));
            self.folds += u32::from(matches!(terms.operator(term), Operator::Fold { .. }));
            let Some(id) = terms.tensor_of(term) else { continue };
            self.reads_too_many |= !insert(&mut self.tensors, id);
            let Tensor { count, element, .. } = tensors.at(id);
            if count > largest {
                (largest, self.source_bits) = (count, element.storage_bits());
            }
        }
        if self.reads_too_many {
            self.tensors.clear();
        }
        Ok(())
    }
}

/// Says whether there is room.
fn insert(tensors: &mut Tensors, tensor: TensorId) -> bool {
    tensors.contains(&tensor) || tensors.push(tensor).is_ok()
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
    nest: &'c Nest,
    own: Summary,
    origins: heapless::Vec<OpId, MOST_ORIGINS>,
    takes_reduction: bool,
    /// If it takes in folds: the loops that those which it has depend on.
    rows: Option<Depends>,
    /// The serial loops that it has taken over, with their initial and next values.
    reduction: Option<(List<i64>, List<Term>, List<Term>)>,
    substitution: &'c mut Walk,
    inner: &'c mut Walk,
}

impl Consumer<'_, '_> {
    fn replace(&mut self, terms: &mut Terms, old: Term, load: Term) -> Result<Term> {
        let Some(id) = terms.tensor_of(old).filter(|_| terms.is_load(old)) else { return Ok(load) };
        let (tensor, address) = (self.tensors.at(id), terms.operand(load, 1));
        let Source::Step(step) = tensor.source else {
            return Ok(self.setting.fold_load(terms, &tensor, address)?.unwrap_or(load));
        };
        let Step { nest: mut producer, origins, .. } = self.steps.at(step);
        let is_candidate = tensor.base.is_none() && producer.effects.len == 0 && producer.values.len == 1;
        let takes_loops = self.takes_reduction || self.rows.is_some();
        if !is_candidate || self.sizes.at(step.0) > MOST_TERMS || producer.serial.len > 0 && !takes_loops {
            return Ok(load);
        }
        let mut summary = Summary::default();
        summary.fill(&producer, terms, self.tensors, self.inner)?;
        let point = terms.delinearize(address, producer.parallel)?;
        let (mut rows, folds) = (self.rows, self.own.folds + summary.folds + u32::from(producer.serial.len > 0));
        let pays = if self.rows.is_some() {
            rows = self.rows_with(terms, id, &producer, &summary, point)?;
            rows.is_some() && folds <= MOST_FOLDS
        } else {
            self.pays(terms, id, &producer, &summary, address, point)
        };
        if !pays || !self.make_room(id, &summary) {
            return Ok(load);
        }
        (self.rows, self.own.folds) = (rows, if rows.is_some() { folds } else { 0 });
        if summary.loads > 0 || summary.cost > 0 {
            self.all_origins.list(origins).iter().for_each(|&op| self.add_origin(op));
        }
        if producer.serial.len == 0 {
            return self.substitution.instantiate(terms, terms.item(producer.values, 0), point);
        } else if self.rows.is_some() {
            return self.fold(terms, &producer, point);
        }
        let turn = terms.indices_from(self.nest.parallel.len, producer.serial)?;
        let indices = terms.join_points(point, turn)?;
        producer.instantiate(terms, self.substitution, indices)?;
        (self.reduction, self.takes_reduction) = (Some((producer.serial, producer.initial, producer.next)), false);
        Ok(terms.item(producer.values, 0))
    }

    /// The value of a reduction at one of its points.
    fn fold(&mut self, terms: &mut Terms, reduction: &Nest, point: List<Term>) -> Result<Term> {
        let mut at = |terms: &mut Terms, list: List<Term>, indices, total| {
            let total = terms.list_of(total)?;
            self.substitution.start();
            self.substitution.substitute(terms, terms.item(list, 0), indices, total)
        };
        let initial = at(terms, reduction.initial, point, Term::NONE)?;
        let fold = terms.begin_fold(reduction.turns(terms), initial)?;
        let indices = reduction.variables(terms, point, fold.turn)?;
        let next = at(terms, reduction.next, indices, fold.total)?;
        let total = terms.end_fold(&fold, next)?;
        at(terms, reduction.values, point, total)
    }

    /// The loops that the folds would depend on with a producer's terms, if it pays to take those in.
    fn rows_with(
        &mut self,
        terms: &Terms,
        id: TensorId,
        producer: &Nest,
        summary: &Summary,
        point: List<Term>,
    ) -> Result<Option<Depends>> {
        /// Work between two reductions is repeated in each fold that reads it.
        const MOST_REPEATED: u32 = 32;
        let (uses, count, points) = (self.uses.at(id.0), self.tensors.at(id).count, self.nest.points(terms));
        let is_reduction = producer.serial.len > 0;
        let suits = if is_reduction {
            uses.loads == 1 && producer.next.len == 1 && producer.suits_a_team(terms)
        } else {
            let is_plain = !producer.depends(terms).meets(Depends::EXCERPTS);
            is_plain && self.own.folds > 0 && count == points && summary.cost <= MOST_REPEATED && uses.loads <= 4
        };
        if !suits || uses.is_stored || uses.is_shared {
            return Ok(None);
        } else if !is_reduction && summary.folds == 0 {
            return Ok(self.rows);
        }
        let own = if is_reduction { Depends::LOOPS } else { producer.rows(terms, self.inner)? };
        let selected = |loops: Depends, count| (0..count).filter(move |&n| loops.meets(Depends::on_loop(n)));
        let depends =
            selected(own, point.len).fold(Depends::default(), |all, n| all.with(terms.depends(terms.item(point, n))));
        let rows = depends.among(Depends::LOOPS);
        let points_of = |nest: &Nest, loops| -> i64 {
            selected(loops, nest.parallel.len).map(|n| terms.int(nest.parallel, n)).product()
        };
        let columns = divide_up(points, points_of(self.nest, rows));
        // A longer reduction may be a matrix product, which needs its tile. Narrow elements are stored as whole words.
        let word = self.setting.element(terms.ty(terms.item(self.nest.values, 0)))?.per_word();
        let is_last = !rows.meets(Depends::on_loop(self.nest.parallel.len.saturating_sub(1)));
        let fits = (2..=LONGEST_ROW).contains(&columns)
            && producer.turns(terms) <= LONGEST_ROW.min(2 * columns)
            && (word == 1 || is_last && columns.checked_rem(word.into()) == Some(0));
        let is_once = !depends.meets(Depends::FOLD_TURN.with(Depends::MEMORY))
            && points_of(self.nest, rows) <= points_of(producer, own);
        Ok(Some(rows).filter(|_| fits && is_once && (self.own.folds == 0 || self.rows == Some(rows))))
    }

    /// Whether computing an element here beats storing and loading it.
    fn pays(
        &self,
        terms: &Terms,
        id: TensorId,
        producer: &Nest,
        summary: &Summary,
        address: Term,
        point: List<Term>,
    ) -> bool {
        let (tensor, uses) = (self.tensors.at(id), self.uses.at(id.0));
        let is_in_loop = terms.depends(address).meets(Depends::on_loops_from(self.nest.parallel.len));
        let reads = self.nest.points(terms).saturating_mul(if is_in_loop { self.nest.turns(terms) } else { 1 });
        let (is_repeated, &Summary { cost, loads, .. }) = (reads > tensor.count, summary);
        if producer.serial.len > 0 {
            // Divided indices would hide from the schedule which loads its points share.
            let is_linear = terms
                .lists
                .list(point)
                .iter()
                .all(|&index| terms.addends(index).all(|(term, _)| terms.loop_of(term).is_some()));
            let has_loops =
                (self.nest.parallel.len.max(producer.parallel.len) + producer.serial.len) as usize <= MAX_RANK;
            return uses.loads == 1 && !uses.is_stored && !is_repeated && is_linear && has_loops;
        }
        // Quantised weights are cheaper to decode at each use than to read in their wide form.
        let widens = summary.source_bits <= 8 && tensor.element.storage_bits() >= 16;
        match (loads, cost) {
            (0, 0..=2) => true,
            _ if uses.is_stored => false,
            (1, 0) => true,
            (1..=3, 0..=6) if widens => true,
            // One operation more for each point is cheaper than a dispatch.
            (2, 1) if uses.loads == 1 && !is_in_loop && is_repeated => true,
            _ if is_repeated => false,
            // A step takes in one reduction, so a second one keeps its own epilogue.
            _ if uses.loads == 1 => {
                !(self.is_epilogue(tensor.count, summary) && self.is_epilogue(tensor.count, &self.own))
            }
            _ => uses.loads <= 3 && loads <= 2 && cost <= 2 && !self.is_epilogue(producer.points(terms), summary),
        }
    }

    /// Whether a producer will itself take in a reduction, which would be stored if the producer were copied.
    fn is_epilogue(&self, points: i64, producer: &Summary) -> bool {
        producer.tensors.iter().any(|&id| {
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
        let (own, mut all) = (&self.own.tensors, Tensors::new());
        if self.own.reads_too_many
            || producer.reads_too_many
            || !own.iter().all(|&tensor| tensor == replaced || insert(&mut all, tensor))
            || !producer.tensors.iter().all(|&tensor| insert(&mut all, tensor))
        {
            return false;
        }
        // A view adds about as many terms as it takes away.
        let terms =
            self.own.terms.saturating_add(if producer.cost == 0 && producer.loads <= 1 { 0 } else { producer.terms });
        let fits = terms <= MOST_TERMS && self.bindings(&all) <= self.bindings(own).max(self.setting.most_bindings());
        if fits {
            (self.own.tensors, self.own.terms) = (all, terms);
        }
        fits
    }

    /// Each argument takes a binding. Weights can share one, and so can scratch memory. One more is for the output.
    fn bindings(&self, tensors: &Tensors) -> u32 {
        let (mut arguments, mut has_weights, mut has_scratch) = (0, false, false);
        for &tensor in tensors {
            match self.tensors.at(tensor).source {
                Source::Argument(_) => arguments += 1,
                Source::Constant(_) | Source::State(_) => has_weights = true,
                Source::Step(_) => has_scratch = true,
                Source::Undefined => {}
            }
        }
        arguments + u32::from(has_weights) + u32::from(has_scratch) + 1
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
