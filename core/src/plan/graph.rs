//! A program with known shapes, as a list of steps that each make tensors from earlier ones.
//!
//! No tensor changes once it is made. A write to a memref or a slice makes a new tensor from a *base*, and `storage`
//! later lets the two share memory where nothing can tell.

use super::nest::Nest;
use super::shape::{Layout, LayoutData, Shape};
use super::signature::Element;
use super::term::{Operator, TensorId, Term, Terms, Walk};
use crate::base::{Arena, Heap, Interner, Limits, List, Pool, Reporter, Result, Span, fail, handle};
use crate::ir::{AttrData, Elements, Ir, OpId, Space, Type};
use crate::target::Target;
use spirv::StorageClass;

handle!(StepId);

/// The workgroups that every device can launch along an axis.
pub(super) const MOST_GROUPS: u32 = 65_535;

/// About so many invocations keep a device busy.
pub(super) const ENOUGH_INVOCATIONS: i64 = 1 << 13;

pub(super) fn is_workgroup_memory(space: Space) -> bool {
    matches!(space, Space::GpuWorkgroup | Space::Number(3) | Space::Class(StorageClass::Workgroup))
}

/// Whether memory belongs to a workgroup or to an invocation, and lies in no buffer.
pub(super) fn is_local(space: Space) -> bool {
    is_workgroup_memory(space)
        || matches!(
            space,
            Space::GpuPrivate | Space::Number(5 | 6) | Space::Class(StorageClass::Function | StorageClass::Private)
        )
}

/// What every pass may ask about the source and the target.
pub(crate) struct Setting<'a> {
    pub ir: &'a Ir,
    /// The bytes that `ir` was read from.
    pub source: &'a [u8],
    pub target: &'a Target,
    pub index_bits: u32,
    /// For a type: the bits that each of its scalars takes in a buffer, and how many scalars it has.
    pub measure: &'a dyn Fn(Type) -> Result<(u32, u32)>,
    pub limits: &'a Limits,
    pub reporter: &'a Reporter,
    pub heap: Heap,
}

impl Setting<'_> {
    pub fn element(&self, ty: Type) -> Result<Element> {
        (self.measure)(ty).map(|(stored_bits, lanes)| Element::new(self.ir, ty, self.index_bits, stored_bits, lanes))
    }

    /// Whether a value of this type can be an element of a buffer.
    pub fn can_store(&self, ty: Type) -> bool {
        ty.scalar().is_some() || self.ir.is_vector(ty) || self.ir.is_complex(ty)
    }

    /// The storage buffers that one kernel may bind.
    pub fn most_bindings(&self) -> u32 {
        const ENOUGH: u32 = 32;
        match self.target.limits.storage_buffers {
            0 => ENOUGH,
            stated => stated.min(ENOUGH),
        }
    }

    /// The words of push constants that one kernel may have.
    pub fn most_push_constants(&self) -> u32 {
        const GUARANTEED: u32 = 128;
        Some(self.target.limits.push_constant_bytes).filter(|&stated| stated > 0).unwrap_or(GUARANTEED) / 4
    }

    /// The bytes that one binding may have. Kernels count them in 32 bits, with a sign.
    pub fn most_bytes(&self) -> u64 {
        const ADDRESSABLE: u32 = i32::MAX as u32 & !3;
        match self.target.limits.buffer_range {
            0 => ADDRESSABLE.into(),
            stated => stated.min(ADDRESSABLE).into(),
        }
    }
}

/// A constant of the source, with its shaped type.
#[derive(Clone, Copy, Default)]
pub(super) struct Literal {
    pub data: AttrData,
    pub ty: Type,
    pub interleave: Interleave,
}

/// How a constant is reordered in its buffer: the elements of so many rows alternate. With 0 rows, nothing moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Interleave {
    pub rows: u32,
    /// The elements of a row.
    pub stride: u32,
}

impl Interleave {
    pub fn block(self) -> u64 {
        u64::from(self.rows) * u64::from(self.stride)
    }
}

impl Literal {
    pub fn new(data: AttrData, ty: Type) -> Self {
        Self { data, ty, interleave: Interleave::default() }
    }
}

/// Where the elements of a tensor come from.
#[derive(Clone, Copy, Default)]
pub(super) enum Source {
    #[default]
    Undefined,
    Argument(u32),
    Constant(Literal),
    /// A `memref.global` that the program changes. It starts with this value, and lasts from run to run.
    State(Option<Literal>),
    Step(StepId),
}

/// A dense run of elements. Shapes belong to the views of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Tensor {
    pub element: Type,
    pub count: i64,
    pub source: Source,
    /// The tensor that it equals wherever its step does not write.
    pub base: Option<TensorId>,
    /// The first of the bases that it descends from, or itself.
    pub root: TensorId,
    pub span: Span,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub nest: Nest,
    /// The tensors that its effects write, each of which has a base.
    pub updated: List<TensorId>,
    /// Some of the operations that it comes from, in rising order.
    pub origins: List<OpId>,
}

/// A tensor that must be in a certain place when the program ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub tensor: TensorId,
    /// The argument or state whose memory it belongs in. A result has none.
    pub replaces: Option<TensorId>,
}

pub(super) struct Graph<'a> {
    pub setting: &'a Setting<'a>,
    pub terms: Terms<'a>,
    pub tensors: Arena<TensorId, Tensor>,
    pub layouts: Interner<Layout, LayoutData>,
    pub steps: Arena<StepId, Step>,
    /// The steps that run, in order.
    pub order: Pool<StepId>,
    /// The results come first, in their order.
    pub outcomes: Pool<Outcome>,
    pub updated: Pool<TensorId>,
    pub origins: Pool<OpId>,
    /// The origins that a new step gets.
    pub origin: List<OpId>,
    /// For any pass. The second is for a walk inside another.
    pub walk: Walk,
    pub inner_walk: Walk,
}

impl<'a> Graph<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Self {
        let heap = setting.heap;
        Self {
            setting,
            terms: Terms::new(heap, setting.reporter),
            tensors: Arena::new(heap),
            layouts: Interner::new(heap),
            steps: Arena::new(heap),
            order: Pool::new(heap),
            outcomes: Pool::new(heap),
            updated: Pool::new(heap),
            origins: Pool::new(heap),
            origin: List::default(),
            walk: Walk::new(heap),
            inner_walk: Walk::new(heap),
        }
    }

    pub fn is_broken(&self) -> bool {
        self.terms.is_broken()
            || self.tensors.is_broken()
            || self.layouts.is_broken()
            || self.steps.is_broken()
            || self.order.is_broken()
    }

    /// Refuses more elements or turns than an index can count.
    pub fn check_count(&self, count: i64, what: &str) -> Result {
        if count <= i32::MAX.into() {
            return Ok(());
        }
        fail!(self.setting.reporter, Limit, "more than {} {}, which is the limit", i32::MAX as u32, what)
    }

    pub fn add_tensor(&mut self, element: Type, count: i64, source: Source) -> Result<TensorId> {
        self.check_count(count, "elements in a tensor")?;
        let (root, span) = (self.tensors.next(), self.setting.reporter.at.get());
        self.tensors.push(Tensor { element, count, source, base: None, root, span })
    }

    /// A tensor for the next step to write in part, and to list as updated.
    pub fn add_version(&mut self, base: TensorId) -> Result<TensorId> {
        let (base, old) = (Some(base), self.tensors.at(base));
        let tensor = self.tensors.push(Tensor { base, span: self.setting.reporter.at.get(), ..old })?;
        self.updated.push(tensor).map(|()| tensor)
    }

    pub fn memory(&mut self, tensor: TensorId) -> Result<Term> {
        self.terms.term(Operator::Tensor(tensor), self.tensors.at(tensor).element, &[])
    }

    /// One of the tensors that a step makes: those of its values, and then those that it updates.
    pub fn output(&self, step: &Step, n: u32) -> Option<TensorId> {
        match n.checked_sub(step.nest.targets.len) {
            Some(n) => self.updated.list(step.updated).get(n as usize).copied(),
            None => self.terms.tensor(self.terms.item(step.nest.targets, n)),
        }
    }

    pub fn outputs(&self, step: &Step) -> impl Iterator<Item = TensorId> {
        (0..u32::MAX).map_while(move |n| self.output(step, n))
    }

    pub fn set_nest(&mut self, id: StepId, nest: &Nest) {
        self.steps.edit(id, |step| step.nest = *nest);
    }

    /// Makes new steps, and refusals, come from where this step does.
    pub fn work_on(&mut self, step: &Step) {
        self.origin = step.origins;
        let first = self.origins.list(step.origins).last();
        self.setting.reporter.at.set(first.map_or(Span::NONE, |&op| self.setting.ir.spans.at(op)));
    }

    /// Appends a step, and makes a tensor for each of its values. Those tensors are consecutive, and it gives the first.
    pub fn add_step(&mut self, nest: &Nest, updated: List<TensorId>) -> Result<TensorId> {
        let (first, start, points) = (self.tensors.next(), self.terms.start_list(), nest.points(&self.terms));
        self.check_count(points, "points in a parallel loop")?;
        self.check_count(nest.turns(&self.terms), "turns of a loop")?;
        let source = Source::Step(self.steps.next());
        for n in 0..nest.values.len {
            let tensor = self.add_tensor(self.terms.ty(self.terms.item(nest.values, n)), points, source)?;
            let target = self.memory(tensor)?;
            self.terms.push(target)?;
        }
        let nest = Nest { targets: self.terms.finish_list(start)?, ..*nest };
        for &tensor in self.updated.list(updated) {
            self.tensors.edit(tensor, |tensor| tensor.source = source);
        }
        let step = self.steps.push(Step { nest, updated, origins: self.origin })?;
        self.order.push(step).map(|()| first)
    }

    /// A tensor whose elements a term gives, in the variables of loops over a shape.
    pub fn elementwise(&mut self, shape: Shape, value: Term) -> Result<TensorId> {
        if self.terms.is_empty(shape) {
            return self.add_tensor(self.terms.ty(value), 0, Source::Undefined);
        }
        let values = self.terms.list_of(value)?;
        self.add_step(&Nest { parallel: shape, values, ..Nest::default() }, List::default())
    }

    /// The same for one loop.
    pub fn row(&mut self, count: i64, value: Term) -> Result<TensorId> {
        let shape = self.terms.shape_of(count)?;
        self.elementwise(shape, value)
    }

    /// Appends a step that only has effects, at each point of some loops.
    pub fn add_effects(&mut self, parallel: Shape, effects: &[Term], updated: List<TensorId>) -> Result {
        let effects = self.terms.lists.intern(effects)?;
        self.add_step(&Nest { parallel, effects, ..Nest::default() }, updated).map(drop)
    }

    /// Appends a step whose values are the totals of its accumulators, and gives the first of its tensors.
    pub fn add_reduction(
        &mut self,
        parallel: Shape,
        serial: Shape,
        initial: List<Term>,
        next: List<Term>,
    ) -> Result<TensorId> {
        let values = self.totals(initial)?;
        self.add_step(&Nest { parallel, serial, initial, next, values, ..Nest::default() }, List::default())
    }

    /// The same for one accumulator.
    pub fn reduce(&mut self, parallel: Shape, serial: Shape, initial: Term, next: Term) -> Result<TensorId> {
        let (initial, next) = (self.terms.list_of(initial)?, self.terms.list_of(next)?);
        self.add_reduction(parallel, serial, initial, next)
    }

    /// A new tensor with the same elements.
    pub fn copy(&mut self, tensor: TensorId) -> Result<TensorId> {
        let count = self.tensors.at(tensor).count;
        let index = self.terms.index(0, count)?;
        let value = self.load(tensor, index)?;
        self.row(count, value)
    }

    /// The totals of accumulators that start with these values.
    pub fn totals(&mut self, initial: List<Term>) -> Result<List<Term>> {
        let (start, terms) = (self.terms.start_list(), &mut self.terms);
        for n in 0..initial.len {
            let total = terms.term(Operator::Total(n), terms.ty(terms.item(initial, n)), &[])?;
            terms.push(total)?;
        }
        terms.finish_list(start)
    }

    pub fn load(&mut self, tensor: TensorId, address: Term) -> Result<Term> {
        let data = self.tensors.at(tensor);
        if let Some(value) = self.setting.fold_load(&mut self.terms, &data, address)? {
            return Ok(value);
        }
        let memory = self.memory(tensor)?;
        self.terms.term(Operator::Load, data.element, &[memory, address])
    }

    /// The effect of writing one element.
    pub fn store(&mut self, tensor: TensorId, address: Term, value: Term) -> Result<Term> {
        let (memory, always) = (self.memory(tensor)?, self.terms.boolean(true)?);
        self.terms.term(Operator::Store, Type::NONE, &[memory, address, always, value])
    }
}

impl<'a> Setting<'a> {
    /// The scalars of a constant. A refusal is placed at `span`.
    pub(super) fn elements(&self, literal: Literal, span: Span) -> Result<Elements<'a>> {
        Elements::new(self.ir, self.source, literal.data, literal.ty, self.reporter.on(span))
    }

    /// The value of a load that needs no memory.
    pub(super) fn fold_load(&self, terms: &mut Terms, tensor: &Tensor, address: Term) -> Result<Option<Term>> {
        match (tensor.source, terms.integer(address)) {
            (Source::Undefined, _) => terms.undefined(tensor.element).map(Some),
            _ if tensor.count == 0 => terms.undefined(tensor.element).map(Some),
            (Source::Constant(literal), Some(at))
                if tensor.element.scalar().is_some() && (0..tensor.count).contains(&at) =>
            {
                let bits = self.elements(literal, self.reporter.at.get())?.scalar(at as u64, self.reporter)?;
                terms.constant_of_bits(tensor.element, bits).map(Some)
            }
            _ => Ok(None),
        }
    }
}
