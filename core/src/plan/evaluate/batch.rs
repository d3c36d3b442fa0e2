//! Runs all turns of a parallel loop at once, although its body has operations on whole tensors.
//!
//! The body is evaluated once, with a symbol for the turn. Then each of its steps gets one more parallel loop, and each
//! of its tensors a copy for every turn. If that cannot be, as when the turns' shapes differ, the loop is unrolled.

use super::state::{AllocationId, Evaluator, Item, SharedWrite};

use crate::base::{OrInternal, Pool, Result, fail};
use crate::ir::{Op, Type, Value, ops};
use crate::plan::graph::{Source, StepId};
use crate::plan::term::{Depends, Node, Operator, TensorId, Term};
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
            pending: self.graph.terms.start_list(),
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
        for bytes in self.allocations.iter_mut().filter_map(|allocation| allocation.bytes.as_mut()) {
            bytes.agreed = TensorId::NONE;
        }
        self.batches -= 1;
        self.shared.truncate(batch.shared);
        self.graph.order.truncate(batch.steps);
        self.graph.terms.pending.truncate(batch.pending);
        self.assertions.clear();
    }

    /// A `tensor.parallel_insert_slice` into a result of the loop, which is a whole tensor.
    pub fn insert_from_each_turn(&mut self, insert: &Op, result: Value) -> Result {
        let insert = ops::ParallelInsertSlice::of(self.ir, insert);
        let (old, new) = (self.view(result)?, self.insert_slice(insert.source(), result, insert.op)?);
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
        for id in self.globals.iter().filter_map(|&id| id.filter(|&id| id >= batch.allocations)) {
            if self.allocations.at(id).first != self.allocations.at(id).current {
                return self.refuse_batch();
            }
        }
        let mut body = Pool::new(heap);
        body.extend(self.graph.order.list(self.graph.order.since(batch.steps)))?;
        self.graph.order.truncate(batch.steps);
        for &id in body.iter() {
            self.spend(16)?;
            strides.resize(self.graph.tensors.len() - batch.first_tensor.0 as usize, None)?;
            self.batch_step(id, &batch, &mut strides, &is_shared)?;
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

    fn refuse_batch(&self) -> Result {
        fail!(self.reporter, Unsupported, "the turns of this loop cannot run together")
    }

    fn batch_step(&mut self, id: StepId, batch: &Batch, strides: &mut Pool<Option<i64>>, is_shared: &[bool]) -> Result {
        let (mut step, slot) =
            (self.graph.steps.at(id), |tensor: TensorId| tensor.0.wrapping_sub(batch.first_tensor.0) as usize);
        let stride_of = |strides: &[Option<i64>], tensor| strides.get(slot(tensor)).copied().flatten();
        step.nest.visit(&self.graph.terms, &mut self.graph.walk, Depends::ANYTHING)?;
        let varies = |&term: &Term| {
            term == batch.turn || self.graph.terms.tensor_of(term).and_then(|it| stride_of(strides, it)).is_some()
        };
        if step.nest.effects.len == 0 && !self.graph.walk.order.iter().any(varies) {
            return Ok(());
        } else if step.nest.launch.is_some() {
            return self.refuse_batch();
        }

        self.graph.work_on(&step);
        for n in 0..step.nest.targets.len + step.updated.len {
            let output = self.graph.output(&step, n).or_internal(self.reporter)?;
            if is_shared.get(slot(output)) == Some(&true) {
                continue;
            }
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
                    _ => {
                        let element = self.graph.load(base, index)?;
                        let shape = self.graph.terms.ints.intern(&[batch.count, stride])?;
                        self.graph.elementwise(shape, element)?
                    }
                };
                (tensor.base, tensor.root) = (Some(base), self.graph.tensors.at(base).root);
            }
            self.graph.tensors.edit(output, |old| (old.count, old.base, old.root) = (count, tensor.base, tensor.root));
            *strides.get_mut(slot(output)).or_internal(self.reporter)? = Some(stride);
        }

        let (terms, nest) = (&mut self.graph.terms, &mut step.nest);
        let (turn, turns) = (terms.index(0, batch.count)?, terms.shape_of(batch.count)?);
        nest.parallel = terms.join_shapes(turns, nest.parallel)?;
        terms.check_rank(nest.parallel.len + nest.serial.len)?;
        nest.rewrite(terms, &mut self.graph.walk, Depends::ANYTHING, &mut |terms, old, copy| {
            if old == batch.turn {
                return Ok(turn);
            } else if let Some((number, size)) = terms.loop_of(old) {
                return terms.index(number + 1, size);
            }
            let Some(stride) = terms.tensor_of(old).and_then(|tensor| stride_of(strides, tensor)) else {
                return Ok(copy);
            };
            // The second operand of a load, a store or a view says where it is.
            let (node, moved) = (terms.node(copy), terms.scale_and_add(turn, stride, terms.operand(copy, 1))?);
            let operands = terms.with_item(node.operands, 1, moved)?;
            terms.intern(Node { operands, ..node })
        })?;
        self.graph.check_count(nest.points(&self.graph.terms), "points in a parallel loop")?;
        self.graph.set_nest(id, nest);
        Ok(())
    }
}
