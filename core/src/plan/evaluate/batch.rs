//! Runs all turns of a parallel loop at once, although its body has operations on whole tensors.
//!
//! The body is evaluated once, with a symbol for the turn. Then each of its steps gets one more parallel loop, and each
//! of its tensors a copy for every turn. If that cannot be, as when the turns' shapes differ, the loop is unrolled.

use super::state::{AllocationId, Evaluator, Item, SharedWrite};
use super::tensor::triple;
use crate::base::{List, OrInternal, Pool, Result, fail};
use crate::ir::{Op, Type, Value, ops};
use crate::plan::graph::{Nest, Source, Step, StepId, Tensor};
use crate::plan::term::{Depends, Node, Operator, TensorId, Term, Walk};
use crate::plan::view::View;

/// A parallel loop whose body is being evaluated.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    /// The symbol for the turn, and how many turns there are.
    pub turn: Term,
    count: i64,
    /// What there was before the body.
    steps: u32,
    first_tensor: TensorId,
    allocations: AllocationId,
    /// Where its part of `Evaluator::shared` starts.
    shared: u32,
    pending: u32,
}

impl Evaluator<'_, '_> {
    pub fn begin_batch(&mut self, count: i64) -> Result<Batch> {
        self.batches += 1;
        Ok(Batch {
            turn: self.graph.terms.term(Operator::Turn { batch: self.batches, count }, Type::INDEX, &[])?,
            count,
            steps: self.graph.order.count(),
            first_tensor: self.graph.tensors.next(),
            allocations: self.allocations.next(),
            shared: self.shared.count(),
            pending: self.graph.terms.pending.count(),
        })
    }

    /// Takes note that an allocation gets new contents.
    pub fn note_write(&mut self, allocation: AllocationId, new: TensorId) -> Result {
        let old = self.allocations.at(allocation).current;
        if self.batches == 0 || old == new {
            Ok(())
        } else {
            self.shared.push(SharedWrite { allocation: Some(allocation), old, new })
        }
    }

    /// Forgets all that the body has done.
    pub fn abandon_batch(&mut self, batch: Batch) {
        for write in self.shared.list(self.shared.since(batch.shared)).iter().rev() {
            write
                .allocation
                .into_iter()
                .for_each(|id| self.allocations.edit(id, |allocation| allocation.current = write.old));
        }
        // A global that the body was first to name has lost the step that fills it.
        self.globals.iter_mut().for_each(|global| *global = global.filter(|&id| id < batch.allocations));
        self.allocations
            .iter_mut()
            .flat_map(|allocation| &mut allocation.bytes)
            .for_each(|bytes| bytes.agreed = TensorId::NONE);
        self.batches -= 1;
        self.shared.truncate(batch.shared);
        self.graph.order.truncate(batch.steps);
        self.graph.terms.pending.truncate(batch.pending);
        self.assertions.clear();
    }

    /// A `tensor.parallel_insert_slice` into a result of the loop, which is a whole tensor.
    pub fn insert_from_each_turn(&mut self, insert: &Op, result: Value) -> Result {
        let insert = ops::ParallelInsertSlice::of(self.ir, insert);
        let (old, new) = (self.view(result)?, self.insert_slice(insert.source(), result, triple!(insert))?);
        self.set(result, Item::Tensor(View { tensor: new.tensor, ..old }));
        if old.tensor == new.tensor {
            Ok(())
        } else {
            self.shared.push(SharedWrite { allocation: None, old: old.tensor, new: new.tensor })
        }
    }

    pub fn end_batch(&mut self, batch: Batch) -> Result {
        let heap = self.graph.setting.heap;
        // By the distance from the first tensor: the elements of one turn, if each turn has its own.
        let (mut strides, mut is_shared) = (Pool::<Option<i64>>::new(heap), Pool::new(heap));
        is_shared.resize(self.graph.tensors.len() - batch.first_tensor.0 as usize, false)?;
        for write in self
            .shared
            .list(self.shared.since(batch.shared))
            .iter()
            .filter(|it| it.old != it.new && it.allocation.is_none_or(|id| id < batch.allocations))
        {
            let is_view = write.allocation.is_some_and(|id| self.allocations.at(id).bytes.is_some());
            if self.graph.tensors.at(write.new).base != Some(write.old) || write.new < batch.first_tensor || is_view {
                return self.refuse_batch();
            }
            is_shared.set(write.new.0 - batch.first_tensor.0, true);
        }
        let new_globals =
            self.globals.iter().flatten().filter(|&&id| id >= batch.allocations).map(|&id| self.allocations.at(id));
        if new_globals.into_iter().any(|global| global.first != global.current) {
            return self.refuse_batch();
        }
        let (mut body, mut walk) = (Pool::new(heap), Walk::new(heap));
        body.extend(self.graph.order.list(self.graph.order.since(batch.steps)))?;
        self.graph.order.truncate(batch.steps);
        for &id in body.iter() {
            self.spend(16)?;
            strides.resize(self.graph.tensors.len() - batch.first_tensor.0 as usize, None)?;
            self.batch_step(id, batch, &mut strides, &is_shared, &mut walk)?;
            self.graph.order.push(id)?;
        }
        // A loop around this one sees its results as any other tensors.
        self.shared
            .iter_mut()
            .skip(batch.shared as usize)
            .filter(|write| write.allocation.is_none())
            .for_each(|write| write.old = write.new);
        self.batches -= 1;
        Ok(())
    }

    fn refuse_batch<T>(&self) -> Result<T> {
        fail!(self.reporter, Unsupported, "the turns of this loop cannot run together")
    }

    fn batch_step(
        &mut self,
        id: StepId,
        batch: Batch,
        strides: &mut Pool<Option<i64>>,
        is_shared: &[bool],
        walk: &mut Walk,
    ) -> Result {
        let (step, slot) =
            (self.graph.steps.at(id), |tensor: TensorId| tensor.0.wrapping_sub(batch.first_tensor.0) as usize);
        let stride_of = |strides: &[Option<i64>], tensor| strides.get(slot(tensor)).copied().flatten();
        step.nest.visit(&self.graph.terms, walk, Depends::ANYTHING)?;
        let varies = |&term: &Term| {
            term == batch.turn || self.graph.terms.tensor_of(term).and_then(|it| stride_of(strides, it)).is_some()
        };
        if step.nest.effects.len == 0 && !walk.order.iter().any(varies) {
            return Ok(());
        } else if step.nest.launch.is_some() {
            return self.refuse_batch();
        }

        self.graph.work_on(&step);
        let mut outputs = Pool::new(self.graph.setting.heap);
        self.graph
            .outputs(&step)
            .filter(|&it| is_shared.get(slot(it)) != Some(&true))
            .try_for_each(|it| outputs.push(it))?;
        for &output in outputs.iter() {
            let mut tensor = self.graph.tensors.at(output);
            let (stride, count) = (tensor.count, tensor.count.saturating_mul(batch.count));
            if self.graph.setting.element(tensor.element)?.bytes_for(count as u64) > self.graph.setting.most_bytes() {
                return self.refuse_batch();
            }
            // Each turn updates a copy of its own.
            if let Some(base) = tensor.base {
                let (own, index) = (stride_of(strides, base).is_some(), self.graph.terms.index(1, stride)?);
                let base = match self.graph.tensors.at(base).source {
                    _ if own => base,
                    Source::Undefined => self.graph.add_tensor(tensor.element, count, Source::Undefined)?,
                    _ => self
                        .graph
                        .load(base, index)
                        .and_then(|element| self.graph.elementwise(&[batch.count, stride], element))?,
                };
                (tensor.base, tensor.root) = (Some(base), self.graph.tensors.at(base).root);
            }
            self.graph.tensors.edit(output, |old| *old = Tensor { count, ..tensor });
            *strides.get_mut(slot(output)).or_internal(self.reporter)? = Some(stride);
        }

        let terms = &mut self.graph.terms;
        let (turn, parallel) = (
            terms.index(0, batch.count)?,
            terms.collect([batch.count].into_iter().chain(terms.sizes(step.nest.parallel)))?,
        );
        terms.collect(parallel.iter().chain(terms.ints.list(step.nest.serial)))?;
        walk.start();
        let nest = step.nest.map(terms, &mut |terms, root| {
            walk.rewrite(terms, root, Depends::ANYTHING, &mut |terms, old, copy| match terms.operator(old) {
                _ if old == batch.turn => Ok(turn),
                Operator::Index { number, size } => terms.index(number + 1, size),
                _ => match terms.tensor_of(old).and_then(|tensor| stride_of(strides, tensor)) {
                    // The second operand of a load, a store or a view says where it is.
                    Some(stride) => {
                        let (node, moved, mut positions) =
                            (terms.node(copy), terms.scale_and_add(turn, stride, terms.operand(copy, 1))?, 0..u32::MAX);
                        let operands: List<Term> = terms.map_list(node.operands, &mut |_, it| {
                            Ok(if positions.next() == Some(1) { moved } else { it })
                        })?;
                        terms.intern(Node { operands, ..node })
                    }
                    None => Ok(copy),
                },
            })
        })?;
        let nest = Nest { parallel: terms.ints.intern(&parallel)?, ..nest };
        self.graph.check_count(nest.points(&self.graph.terms), "points in a parallel loop")?;
        self.graph.steps.edit(id, |old| *old = Step { nest, ..step });
        Ok(())
    }
}
