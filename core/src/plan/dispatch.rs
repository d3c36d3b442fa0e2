//! Makes the dispatches of each task: it lowers each distinct kernel once, and puts barriers where accesses conflict.

use super::bind::Bindings;
use super::graph::Graph;
use super::kernel::{self, write_kernel};
use super::nest::Nest;
use super::options::PlanOptions;
use super::place::Place;
use super::product::{AssertionRow, BufferKind, BufferRange, DispatchRow, Plan, PlanBuffer, SourceOp};
use super::schedule::{Kernel, Scheduler};
use super::sizes::Sizes;
use super::storage::{Assignment, Task};
use super::term::Terms;
use crate::base::{Index, Interner, Lease, List, Pool, Result, handle};
use crate::ir::{Builder, Ir, OpKind, builder};
use crate::options::{Entry, Options, Scalars, TypeRules};
use crate::reflect::Module;

handle!(NestId);

/// Where each kernel is built, as a program of its own, and what lowers that.
pub(crate) struct Lowering<'l, 'm> {
    pub ir: &'l mut Ir,
    pub state: &'l mut builder::State,
    pub lower: &'l mut dyn FnMut(&Ir, &Options, &mut Module<'m>) -> Result,
}

/// What a nest has become.
#[derive(Clone, Copy, Default)]
struct Lowered {
    module: u32,
    groups: [u32; 3],
    has_assertions: bool,
    /// The push constants that give its variable sizes.
    sizes: List<u32>,
}

pub(super) struct Dispatcher<'d, 'a, 'm> {
    graph: &'d mut Graph<'a>,
    plan: &'d mut Plan<'m>,
    lease: &'d Lease<'m>,
    lowering: Lowering<'a, 'm>,
    options: &'d PlanOptions<'d>,
    bindings: Bindings,
    sizes: Sizes,
    size_values: Pool<u32>,
    /// The terms of one kernel. A tile has many, so they are not kept.
    terms: Terms<'a>,

    kernels: kernel::Scratch,
    nests: Interner<NestId, Nest>,
    lowered: Pool<Lowered>,
    /// Modules by their words.
    modules: Index,
    assertion_buffer: Option<u32>,
    /// What the dispatches since the last barrier have bound.
    unordered: Pool<BufferRange>,
}

impl<'d, 'a, 'm> Dispatcher<'d, 'a, 'm> {
    pub fn new(
        graph: &'d mut Graph<'a>,
        plan: &'d mut Plan<'m>,
        sizes: Sizes,
        lease: &'d Lease<'m>,
        lowering: Lowering<'a, 'm>,
        options: &'d PlanOptions<'d>,
    ) -> Self {
        let heap = lease.heap();
        let terms = Terms::new(heap, graph.setting.reporter);
        Self {
            graph,
            plan,
            lease,
            lowering,
            options,
            bindings: Bindings::new(heap),
            sizes,
            size_values: Pool::new(heap),
            terms,

            kernels: kernel::Scratch::new(heap),
            nests: Interner::new(heap),
            lowered: Pool::new(heap),
            modules: Index::new(heap),
            assertion_buffer: None,
            unordered: Pool::new(heap),
        }
    }

    pub fn run(&mut self, assignment: &Assignment, places: &Pool<Option<Place>>) -> Result {
        for &is_setup in &[true, false] {
            self.unordered.clear();
            assignment
                .tasks
                .iter()
                .filter(|task| task.is_setup == is_setup)
                .try_for_each(|task| self.task(assignment, places, task))?;
        }
        if self.kernels.is_broken() || self.bindings.is_broken() {
            return Err(self.graph.setting.reporter.internal("a lookup failed"));
        }
        self.plan.rows.mlir.finish()
    }

    fn task(&mut self, assignment: &Assignment, places: &Pool<Option<Place>>, task: &Task) -> Result {
        let (mut step, ir) = (self.graph.steps.at(task.step), self.graph.setting.ir);
        self.graph.work_on(&step);
        let nest = &mut step.nest;
        self.bindings.bind(self.graph, assignment, places, &self.sizes, task, nest)?;
        let id = self.nests.intern(*nest)?;
        if id.0 == self.lowered.count() {
            let lowered = self.lower_nest(nest)?;
            self.lowered.push(lowered)?;
        }
        let (Lowered { module, groups, has_assertions, sizes }, rows) = (self.lowered.at(id.0), &mut self.plan.rows);
        if has_assertions {
            let (binding, buffer) =
                (self.bindings.ranges.count(), *self.assertion_buffer.get_or_insert(rows.buffers.count()));
            if buffer == rows.buffers.count() {
                rows.buffers.push(PlanBuffer { kind: BufferKind::Assertions, bytes: 4 })?;
            }
            self.bindings.ranges.push(BufferRange { binding, buffer, offset: 0, bytes: 4, written: true })?;
        }
        let (bindings, start) = (rows.bindings.extend(&self.bindings.ranges)?, rows.sources.count());
        for &op in self.graph.origins.list(step.origins) {
            rows.sources.push(SourceOp {
                name: ir.op_name(ir.op(op)),
                span: ir.spans.at(op),
                ..SourceOp::default()
            })?;
        }
        let sources = rows.sources.since(start);
        for round in 0..nest.rounds(&self.graph.terms) {
            let (barrier, rows) = (self.needs_barrier()?, &mut self.plan.rows);
            let start = rows.push_constants.extend(&self.bindings.push_constants)?.start;
            rows.push_constants.extend(self.size_values.list(sizes))?;
            nest.all_turns.map_or(Ok(()), |_| rows.push_constants.push(round as u32))?;
            let row = DispatchRow {
                module,
                bindings,
                push_constants: rows.push_constants.since(start),
                groups,
                barrier,
                sources,
            };
            if task.is_setup { rows.setup.push(row) } else { rows.dispatches.push(row) }?;
        }
        Ok(())
    }

    /// Whether the next dispatch writes what one since the last barrier has bound, or binds what one has written.
    fn needs_barrier(&mut self) -> Result<bool> {
        /// A barrier now and then keeps the search short.
        const MOST_UNORDERED: usize = 256;
        let conflict = |a: &BufferRange, b: &BufferRange| {
            (a.written || b.written)
                && a.buffer == b.buffer
                && a.offset < b.offset + b.bytes
                && b.offset < a.offset + a.bytes
        };
        let is_needed = self.unordered.len() > MOST_UNORDERED
            || self.bindings.ranges.iter().any(|new| self.unordered.iter().any(|old| conflict(old, new)));
        if is_needed {
            self.unordered.clear();
        }
        self.unordered.extend(&self.bindings.ranges).map(|_| is_needed)
    }

    fn lower_nest(&mut self, nest: &Nest) -> Result<Lowered> {
        let (Graph { setting, terms: all_terms, walk, inner_walk: other, .. }, rows) =
            (&mut *self.graph, &mut self.plan.rows);
        let terms = &mut self.terms;
        terms.clear();
        terms.swap_lists(all_terms);
        let mut kernel = Kernel { bound: *nest, ..Kernel::default() };
        kernel.bound.transfer(all_terms, terms, walk)?;

        let (offsets, rounds) = (self.bindings.offset_count(), u32::from(nest.all_turns.is_some()));
        let taken = self.bindings.push_constants.count() + rounds;
        self.sizes.begin_kernel(offsets, setting.most_push_constants().saturating_sub(taken));
        Scheduler { setting, terms, walk, sizes: &mut self.sizes }.schedule(&mut kernel, other)?;
        (kernel.bindings, kernel.scalars) =
            (self.bindings.ranges.count(), offsets + self.sizes.values.count() + rounds);
        let builder = Builder::new(self.lowering.ir, self.lowering.state, setting.limits, setting.reporter);
        write_kernel(setting, terms, &kernel, self.plan.modules.count(), &mut self.kernels, [walk, other], builder)?;
        terms.swap_lists(all_terms);
        if terms.is_broken() {
            return Err(setting.reporter.internal("a lookup failed"));
        }
        let options = Options {
            target: Some(setting.target),
            entry: Entry::Only,
            workgroup_size: None,
            bound: &[],
            scalars: Scalars::Push,
            type_rules: TypeRules::Default,
            may_alias: &[],
            subgroup_size: self.options.compile.subgroup_size.filter(|_| nest.launch.is_some()),
            assertions_before: rows.assertions.count(),
            ..self.options.compile
        };
        let mut module = Module::new(self.lease);
        (self.lowering.lower)(self.lowering.ir, &options, &mut module)?;
        for assertion in module.reflection.assertions.iter() {
            let message = rows.messages.extend(module.reflection.names.list(assertion.message))?;
            rows.messages.push(0)?;
            rows.assertions.push(AssertionRow { message, source: rows.sources.count() })?;
            rows.sources.push(SourceOp { name: OpKind::Assert.name(), span: assertion.span, ..SourceOp::default() })?;
        }

        let lowered = Lowered {
            module: 0,
            sizes: self.size_values.extend(&self.sizes.values)?,
            groups: kernel.launch.groups,
            has_assertions: !module.reflection.assertions.is_empty(),
        };
        let (hash, modules) = (self.modules.hash(module.words()), &mut self.plan.modules);
        // An argument that a kernel never uses is in its reflection, but not in its words.
        let interface =
            |it: &Module| it.entry_points().next().map(|entry| (entry.bindings().len(), entry.push_constant_bytes()));
        let is_equal = |other: &Module| other.words() == module.words() && interface(other) == interface(&module);
        if let Some(equal) = self.modules.candidates(hash).find(|&other| modules.get(other).is_some_and(is_equal)) {
            return Ok(Lowered { module: equal, ..lowered });
        }
        #[cfg(feature = "printer")]
        if self.options.keep_mlir {
            let scratch = &mut crate::ir::print::Scratch::new(setting.heap);
            crate::ir::print::program(self.lowering.ir, &[], scratch, setting.reporter, &mut rows.mlir)?;
        }
        self.modules.insert(hash, modules.count())?;
        Ok(Lowered { module: modules.push(module)?, ..lowered })
    }
}
