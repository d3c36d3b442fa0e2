//! Gives each tensor a storage: updates happen in place where nothing can tell, and outcomes are computed where they
//! belong. Copies are added where that cannot be, or where a kernel would need too many bindings.

use super::graph::{Graph, Literal, Outcome, Source, Step, StepId};
use super::liveness::{Uses, remove_dead_steps};
use super::nest::Nest;
use super::term::{Depends, Operator, TensorId, Term};
use crate::base::{Arena, List, OrInternal, Pool, Result, Span, fail, handle};
use crate::ir::Type;

handle!(StorageId);

/// It is more than any target has bindings and push constants for, and it bounds the searches among them.
const MOST_TENSORS: usize = 128;

/// The buffer that a storage lies in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Home {
    #[default]
    Scratch,
    Weights,
    Argument(u32),
    Result(u32),
}

/// The memory of one tensor, or of several in turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Storage {
    pub home: Home,
    pub element: Type,
    pub bytes: u64,
    /// What the host writes there first.
    pub literal: Option<Literal>,
    pub span: Span,
    pub is_writable: bool,
    /// The positions of the first and the last task that use it.
    pub lifetime: Option<(u32, u32)>,
    /// The storage that has taken its place.
    moved_to: Option<StorageId>,
    /// Its latest access.
    last_access: Option<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    storage: StorageId,
    is_written: bool,
    task: u32,
    /// The access to the same storage before this one.
    previous: Option<u32>,
}

/// A step whose tensors have their storages.
#[derive(Clone, Copy, Default)]
pub(super) struct Task {
    pub step: StepId,
    /// It depends only on weights.
    pub is_setup: bool,
    accesses: List<Access>,
}

pub(super) struct Assignment {
    pub storages: Arena<StorageId, Storage>,
    pub tasks: Pool<Task>,
    of_tensor: Pool<Option<StorageId>>,
    accesses: Pool<Access>,
}

impl Assignment {
    pub fn of(&self, tensor: TensorId) -> Option<StorageId> {
        self.of_tensor.get(tensor.0 as usize).copied().flatten().map(|id| self.current(id))
    }

    fn current(&self, id: StorageId) -> StorageId {
        self.storages.at(id).moved_to.unwrap_or(id)
    }

    /// The storages that a task uses, each with whether it is written. One may come twice.
    pub fn accesses(&self, task: &Task) -> impl Iterator<Item = (StorageId, bool)> + use<'_> {
        self.accesses.list(task.accesses).iter().map(|access| (self.current(access.storage), access.is_written))
    }
}

/// The distinct buffers that a step reaches. `None` is one that a storage would have to itself.
type Homes = heapless::Vec<Option<Home>, MOST_TENSORS>;

fn note_home(homes: &mut Homes, home: Option<Home>) {
    if !homes.contains(&home) {
        // A list that is full is too long for any target already.
        let _ = homes.push(home);
    }
}

struct Assigner<'g, 'a> {
    graph: &'g mut Graph<'a>,
    done: Assignment,
    uses: Pool<Uses>,
}

pub(super) fn assign(graph: &mut Graph) -> Result<Assignment> {
    let heap = graph.setting.heap;

    // The second time, no step is removed, so that the positions of the last uses hold.
    let uses = remove_dead_steps(graph).and_then(|_| remove_dead_steps(graph))?;
    let order = core::mem::replace(&mut graph.order, Pool::new(heap));
    let done = Assignment {
        storages: Arena::new(heap),
        tasks: Pool::new(heap),
        of_tensor: Pool::new(heap),
        accesses: Pool::new(heap),
    };
    let mut assigner = Assigner { graph, done, uses };
    for position in 0..assigner.graph.outcomes.count() {
        if let Some(replaced) = assigner.graph.outcomes.at(position).replaces {
            let storage = assigner.storage(replaced)?;
            assigner.done.storages.edit(storage, |storage| storage.is_writable = true);
        }
    }
    (1..u32::MAX).zip(order.iter()).try_for_each(|(position, &step)| assigner.step(step, position))?;
    (0..assigner.graph.outcomes.count()).try_for_each(|position| assigner.outcome(position))?;
    Ok(assigner.done)
}

impl Assigner<'_, '_> {
    /// The storage of a tensor, which is new if it had none.
    fn storage(&mut self, id: TensorId) -> Result<StorageId> {
        if let Some(storage) = self.done.of(id) {
            return Ok(storage);
        }
        let (tensor, setting) = (self.graph.tensors.at(id), self.graph.setting);
        let bytes = setting.element(tensor.element)?.bytes_for(tensor.count as u64);
        if bytes > setting.most_bytes() {
            let cause = "this tensor takes {} bytes, and a buffer of {} can have {}\nwork on it in parts";
            return fail!(setting.reporter.on(tensor.span), Limit, cause, bytes, setting.target, setting.most_bytes());
        }
        let (home, literal) = match tensor.source {
            // An empty buffer cannot be bound, so a word of scratch memory stands in for it.
            _ if bytes == 0 => (Home::Scratch, None),
            Source::Argument(n) => (Home::Argument(n), None),
            Source::Constant(literal) => (Home::Weights, Some(literal)),
            Source::State(literal) => (Home::Weights, literal),
            Source::Undefined | Source::Step(_) => (Home::Scratch, None),
        };
        let (element, span, is_writable) = (tensor.element, tensor.span, home == Home::Scratch);
        let storage = self.done.storages.push(Storage {
            home,
            element,
            bytes: bytes.max(4),
            literal,
            span,
            is_writable,
            ..Storage::default()
        })?;
        self.put(id, storage).map(|()| storage)
    }

    fn put(&mut self, tensor: TensorId, storage: StorageId) -> Result {
        self.done.of_tensor.resize(self.graph.tensors.len(), None)?;
        self.done.of_tensor.set(tensor.0, Some(storage));
        Ok(())
    }

    fn home(&self, storage: StorageId) -> Home {
        self.done.storages.at(storage).home
    }

    /// The tensors that a step reads or writes, in the order in which its terms name them.
    fn tensors(&mut self, nest: &Nest) -> Result<Pool<TensorId>> {
        nest.visit(&self.graph.terms, &mut self.graph.walk, Depends::MEMORY)?;
        let mut tensors = Pool::new(self.graph.setting.heap);
        for &term in self.graph.walk.order.iter() {
            if let Some(tensor) = self.graph.terms.tensor(term) {
                tensors.push(tensor)?;
            }
        }
        if tensors.len() > MOST_TENSORS {
            return fail!(
                self.graph.setting.reporter,
                Limit,
                "one kernel can reach {} tensors, and this needs more",
                MOST_TENSORS
            );
        }
        Ok(tensors)
    }

    fn step(&mut self, id: StepId, position: u32) -> Result {
        let mut step = self.graph.steps.at(id);
        self.graph.work_on(&step);
        for slot in step.updated.range() {
            let tensor = self.graph.updated.at(slot as u32);
            let base = self.graph.tensors.at(tensor).base.or_internal(self.graph.setting.reporter)?;
            if !matches!(self.graph.tensors.at(base).source, Source::Undefined) {
                let base =
                    if self.may_overwrite(&step, position, tensor, base)? { base } else { self.copy(base, None)? };
                let storage = self.storage(base)?;
                self.put(tensor, storage)?;
            }
        }
        self.stage_arguments(&mut step)?;
        self.graph.set_nest(id, &step.nest);
        self.add_task(id, true)
    }

    /// Whether a step may write a tensor over its base.
    fn may_overwrite(&mut self, step: &Step, position: u32, tensor: TensorId, base: TensorId) -> Result<bool> {
        let storage = self.storage(base)?;
        let has_sibling =
            self.graph.outputs(step).any(|other| other != tensor && self.graph.tensors.at(other).base == Some(base));
        if self.uses.at(base.0).last != position || !self.done.storages.at(storage).is_writable || has_sibling {
            return Ok(false);
        }
        let terms = &self.graph.terms;
        let written = terms.store_to(tensor, step.nest.effects).map(|store| terms.operand(store, 1));
        self.reads_only_at(&step.nest, storage, written)
    }

    /// Whether each point of a nest reads a storage only at the address that it then writes, if at all.
    fn reads_only_at(&mut self, nest: &Nest, storage: StorageId, written: Option<Term>) -> Result<bool> {
        let terms = &self.graph.terms;
        nest.visit(terms, &mut self.graph.walk, Depends::MEMORY)?;
        let reads = |&&term: &&Term| terms.tensor_of(term).is_some_and(|tensor| self.done.of(tensor) == Some(storage));
        let is_own = |&read: &Term| terms.is_load(read) && Some(terms.operand(read, 1)) == written;
        Ok(self.graph.walk.order.iter().filter(reads).all(|read| nest.serial.len == 0 && is_own(read)))
    }

    /// Adds a task that copies a tensor, into new scratch memory unless a storage is given.
    fn copy(&mut self, tensor: TensorId, into: Option<StorageId>) -> Result<TensorId> {
        let copy = self.graph.copy(tensor)?;
        into.map_or(Ok(()), |storage| self.put(copy, storage))?;
        self.graph.order.pop().map_or(Ok(()), |step| self.add_task(step, false)).map(|()| copy)
    }

    /// Copies arguments to scratch memory, where they can share a binding, until a step has bindings enough.
    fn stage_arguments(&mut self, step: &mut Step) -> Result {
        let (tensors, nest) = (self.tensors(&step.nest)?, &mut step.nest);
        // The arguments that are only read go first, since those need no copy back.
        for &takes_written in &[false, true] {
            for &tensor in tensors.iter().rev() {
                let (storage, is_written) =
                    (self.storage(tensor)?, self.graph.updated.list(step.updated).contains(&tensor));
                if !matches!(self.home(storage), Home::Argument(_)) || is_written != takes_written {
                    continue;
                }
                let mut homes = Homes::new();
                for &tensor in self.tensors(nest)?.iter() {
                    let storage = self.storage(tensor)?;
                    note_home(&mut homes, Some(self.home(storage)));
                }
                if self.has_bindings_for(nest, &homes) {
                    return Ok(());
                }
                // A tensor that the step writes is about to move, so its old elements are read through its base.
                let base = self.graph.tensors.at(tensor).base.filter(|_| is_written);
                let copy = self.copy(base.unwrap_or(tensor), None)?;
                if is_written {
                    let storage = self.storage(copy)?;
                    self.put(tensor, storage)?;
                    continue;
                }
                let (old, new) = (self.graph.memory(tensor)?, self.graph.memory(copy)?);
                nest.rewrite(&mut self.graph.terms, &mut self.graph.walk, Depends::MEMORY, &mut |_, term, same| {
                    Ok(if term == old { new } else { same })
                })?;
            }
        }
        Ok(())
    }

    /// Whether a nest has bindings enough if all that lies in one buffer shares one.
    fn has_bindings_for(&self, nest: &Nest, homes: &Homes) -> bool {
        homes.len() as u32 + u32::from(nest.has_assertions(&self.graph.terms)) <= self.graph.setting.most_bindings()
    }

    fn add_task(&mut self, id: StepId, may_be_setup: bool) -> Result {
        let (step, task, start) = (self.graph.steps.at(id), self.done.tasks.count(), self.done.accesses.count());
        let is_assertion = |&effect: &Term| matches!(self.graph.terms.operator(effect), Operator::Assert(_));
        let mut is_setup = may_be_setup && self.graph.terms.lists.list(step.nest.effects).iter().all(is_assertion);
        for &tensor in self.tensors(&step.nest)?.iter() {
            let (id, is_written) = (self.storage(tensor)?, self.graph.outputs(&step).any(|output| output == tensor));
            let storage = self.done.storages.at(id);
            is_setup &= match is_written {
                true => self.uses.get(tensor.0 as usize).is_some_and(|uses| uses.last != u32::MAX),
                false => {
                    storage.home == Home::Weights
                        && !storage.is_writable
                        && !matches!(self.graph.tensors.at(tensor).source, Source::State(_))
                }
            };
            let (lifetime, last_access) =
                (Some((storage.lifetime.map_or(task, |it| it.0), task)), Some(self.done.accesses.count()));
            self.done.accesses.push(Access { storage: id, is_written, task, previous: storage.last_access })?;
            self.done.storages.edit(id, |storage| (storage.lifetime, storage.last_access) = (lifetime, last_access));
        }
        let accesses = self.done.accesses.since(start);
        is_setup &= self.done.accesses.list(accesses).iter().any(|access| !access.is_written);
        for access in self.done.accesses.list(accesses).iter().filter(|_| is_setup) {
            self.done
                .storages
                .edit(access.storage, |storage| (storage.home, storage.is_writable) = (Home::Weights, false));
        }
        self.done.tasks.push(Task { step: id, is_setup, accesses })
    }

    /// Moves an outcome's storage to where the outcome belongs, or else copies it there at the end.
    fn outcome(&mut self, position: u32) -> Result {
        let Outcome { tensor, replaces } = self.graph.outcomes.at(position);
        if self.graph.tensors.at(tensor).count == 0 {
            return Ok(());
        }
        let own = self.storage(tensor)?;
        let storage = self.done.storages.at(own);
        let destination = match replaces {
            Some(replaced) => self.storage(replaced)?,
            None => self.done.storages.push(Storage {
                home: Home::Result(position),
                lifetime: None,
                last_access: None,
                ..storage
            })?,
        };
        if own == destination {
            return Ok(());
        }
        let (first, _) = storage.lifetime.or_internal(self.graph.setting.reporter)?;
        let step = self.graph.steps.at(self.done.tasks.at(first).step);
        self.graph.work_on(&step);
        if self.is_free_from(destination, first)? && self.can_be_apart(own) {
            self.done.storages.edit(own, |storage| (storage.moved_to, storage.lifetime) = (Some(destination), None));
            self.done.storages.edit(destination, |it| it.lifetime = it.lifetime.or(storage.lifetime));
            return Ok(());
        }
        self.copy(tensor, Some(destination)).map(drop)
    }

    /// Whether a task, and all after it, may write a storage.
    fn is_free_from(&mut self, storage: StorageId, task: u32) -> Result<bool> {
        let last = self.done.storages.at(storage).lifetime.map(|lifetime| lifetime.1);
        if last != Some(task) {
            return Ok(last < Some(task));
        }
        let (nest, terms) = (self.graph.steps.at(self.done.tasks.at(task).step).nest, &mut self.graph.terms);
        let written = nest.point_number(terms)?;
        Ok(nest.is_elementwise() && self.reads_only_at(&nest, storage, Some(written))?)
    }

    /// Whether every task that uses some scratch memory has a binding to spare for it.
    fn can_be_apart(&self, storage: StorageId) -> bool {
        let mut next = self.done.storages.at(storage).last_access;
        while let Some(access) = next.map(|access| self.done.accesses.at(access)) {
            let (task, mut homes) = (self.done.tasks.at(access.task), Homes::new());
            for (other, _) in self.done.accesses(&task) {
                note_home(&mut homes, (other != storage).then(|| self.home(other)));
            }
            if !self.has_bindings_for(&self.graph.steps.at(task.step).nest, &homes) {
                return false;
            }
            next = access.previous;
        }
        true
    }
}
