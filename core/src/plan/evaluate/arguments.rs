//! Starts an evaluation with the program's arguments, and ends it with what must be in which buffer.

use super::control::Machine;
use super::state::{Allocation, AllocationId, Evaluator, Item, Obstacle};
use crate::base::{Arena, List, Pool, Result, fail};
use crate::ir::{Function, GlobalId, Literal, Magnitude, Value, compatible};
use crate::options::Bound;
use crate::plan::graph::{Graph, Outcome, Setting, Source};
use crate::plan::nest::Launch;
use crate::plan::options::PlanOptions;
use crate::plan::shape::Shape;
use crate::plan::signature::Ports;
use crate::plan::term::{TensorId, Term};

/// Fills an empty graph with a program whose inputs have the shapes in `ports`. It gives the outputs theirs.
///
/// Tensor N of the graph is argument N.
pub(in crate::plan) fn evaluate(
    graph: &mut Graph,
    function: &Function,
    options: &PlanOptions,
    ports: &mut Ports,
) -> Result {
    const STEPS_PER_OPERATION: u64 = 256;
    let setting @ &Setting { ir, heap, reporter, limits, .. } = graph.setting;
    let (mut changed_globals, mut fixed) = (Pool::new(heap), Pool::new(heap));
    fixed.resize(ports.inputs.len(), false)?;
    let mut fuel = u64::from(limits.expansion) + STEPS_PER_OPERATION * ir.ops.len() as u64;
    // A global is a constant until it turns out to be written. Then all starts again.
    loop {
        let mut evaluator = Evaluator {
            graph,
            ir,
            reporter,
            scope: function.scope,
            items: Pool::new(heap),
            allocations: Arena::new(heap),
            globals: Pool::new(heap),
            changed_globals: &mut changed_globals,
            inputs: options.inputs,
            fixed: &mut fixed,
            known: Pool::new(heap),
            obstacle: Obstacle::Argument(0),
            guard: None,
            loop_indices: List::default(),
            assertions: Pool::new(heap),
            marks: Pool::new(heap),
            excerpts: 0,
            batches: 0,
            shared: Pool::new(heap),
            fuel,
        };
        evaluator.program(function, options, ports)?;
        let starts_again = evaluator.note_changed_globals()?;
        fuel = evaluator.fuel;
        if !starts_again {
            ports.inputs.iter_mut().zip(fixed.iter()).for_each(|(port, &is_fixed)| port.is_fixed |= is_fixed);
            return Ok(());
        }
        *graph = Graph::new(setting);
    }
}

impl Evaluator<'_, '_> {
    fn program(&mut self, function: &Function, options: &PlanOptions, ports: &mut Ports) -> Result {
        self.items.resize(self.ir.values.len(), Item::Nothing)?;
        self.marks.resize(self.ir.values.len(), [0; 2])?;
        self.globals.resize(self.ir.globals.len(), None)?;
        self.reporter.at.set(function.span);
        for (position, argument) in (0..ports.inputs.count()).zip(self.ir.blocks.at(function.body).arguments.iter()) {
            let shape = self.graph.terms.ints.intern(ports.sizes.list(ports.inputs.at(position).shape))?;
            let bound = options.compile.bound.iter().rfind(|bind| bind.argument == position).map(|bind| bind.value);
            self.argument(position, argument, shape, bound)?;
        }
        let memref_arguments = self.allocations.next().0;
        let returned = match options.groups {
            Some(groups) => self.single_kernel(function, groups, options).map(|()| &[][..])?,
            None => Machine::run(self, function)?,
        };

        self.settle_assertions()?;
        let mut is_taken = Pool::new(self.graph.setting.heap);
        for (position, &value) in (0..u32::MAX).zip(returned) {
            let view = match self.item(value) {
                Item::Scalar(term) => self.graph.generate(Shape::default(), term)?,
                _ => self.view(value)?,
            };
            let (tensor, shape) = (self.graph.dense(view)?, ports.sizes.extend(self.graph.sizes(view.layout))?);
            ports.outputs.edit(position, |port| port.shape = shape);
            self.finish(tensor, None, &mut is_taken)?;
        }
        (0..memref_arguments).try_for_each(|id| self.finish_allocation(AllocationId(id), &mut is_taken))?;
        for global in 0..self.globals.count() {
            self.globals.at(global).map_or(Ok(()), |id| self.finish_allocation(id, &mut is_taken))?;
        }
        Ok(())
    }

    /// Lists the new contents of an argument or a global as an outcome.
    fn finish_allocation(&mut self, id: AllocationId, is_taken: &mut Pool<bool>) -> Result {
        let Allocation { first, current, .. } = self.allocations.at(id);
        if first != current && self.lasts(first) { self.finish(current, Some(first), is_taken) } else { Ok(()) }
    }

    fn argument(&mut self, position: u32, value: Value, shape: Shape, bound: Option<Bound>) -> Result {
        let ty = self.ir.type_of(value);
        let element = if self.is_shaped(value) { self.ir.element(ty) } else { ty };
        let view = self.graph.fresh(element, shape, Source::Argument(position))?;
        if let Some(memref) = self.ir.memref(ty) {
            let (strides, offset) = self.ir.strides(memref);
            let (sizes, dense) = (self.graph.sizes(view.layout), self.graph.strides(view.layout));
            let mut dimensions = strides.iter().zip(dense).zip(sizes);
            if memref.layout.is_some()
                && !(compatible(offset, 0)
                    && dimensions.all(|((&stride, &dense), &size)| size <= 1 || compatible(stride, dense)))
            {
                let cause = "argument {} is not dense and row-major, as a plan's buffers are\npass the whole memref, and take a `memref.subview` of it";
                return fail!(self.reporter, Unsupported, cause, position);
            }
        }
        if self.is_shaped(value) {
            return self.define(value, view);
        }
        let term = match bound {
            Some(bound) => self.bound_scalar(value, bound)?,
            None => self.graph.read(view, List::default())?,
        };
        self.set_scalar(value, term);
        Ok(())
    }

    fn bound_scalar(&mut self, value: Value, bound: Bound) -> Result<Term> {
        let ty = self.ir.type_of(value);
        let (negative, magnitude) = match bound {
            Bound::Integer(number) if ty.is_float() => (false, Magnitude::Real(number as f64)),
            Bound::Integer(number) => (number < 0, Magnitude::Decimal(number.unsigned_abs())),
            Bound::Float(number) => (false, Magnitude::Real(number)),
            _ => return fail!(self.reporter, Usage, "a scalar argument cannot be bound to a shape"),
        };
        let bits = Literal { negative, magnitude }.bits(ty, self.ir, self.reporter)?;
        self.graph.terms.constant_of_bits(ty, bits)
    }

    fn single_kernel(&mut self, kernel: &Function, groups: [u32; 3], options: &PlanOptions) -> Result {
        let Some(workgroup_size) = options.compile.workgroup_size.or(kernel.workgroup_size) else {
            return fail!(self.reporter, Usage, "this kernel states no workgroup size\ngive one with --workgroup-size");
        };
        if kernel.results.len > 0 {
            return fail!(
                self.reporter,
                Usage,
                "a kernel cannot return values\nleave out --groups, to plan it as a program"
            );
        }
        let abis = self.ir.argument_abis.list(kernel.argument_abis);
        self.spend((abis.len() as u64).pow(2) / 8)?;
        for one in abis {
            if let Some(other) =
                abis.iter().find(|it| it.argument > one.argument && (it.set, it.binding) == (one.set, one.binding))
            {
                let cause = "arguments {} and {} have one binding, and a plan gives each its own buffer\nmake them one argument, or use `spvlower compile`";
                return fail!(self.reporter, Unsupported, cause, one.argument, other.argument);
            }
        }
        let launch =
            Launch { groups, workgroup_size, dynamic_shared_memory: kernel.dynamic_shared_memory, subgroup_size: None };
        self.run_kernel(kernel, &launch)
    }

    /// Lists a tensor as an outcome. It is copied first unless it can be computed right where it belongs.
    fn finish(&mut self, mut tensor: TensorId, replaces: Option<TensorId>, is_taken: &mut Pool<bool>) -> Result {
        is_taken.resize(self.graph.tensors.len(), false)?;
        let data = self.graph.tensors.at(tensor);
        let is_in_other_memory = Some(data.root) != replaces && self.lasts(data.root);
        if !matches!(data.source, Source::Step(_)) || is_in_other_memory || is_taken.at(tensor.0) {
            tensor = self.graph.copy(tensor)?;
        }
        is_taken.resize(self.graph.tensors.len(), false)?;
        is_taken.set(tensor.0, true);
        self.graph.outcomes.push(Outcome { tensor, replaces })
    }

    /// Whether a tensor's memory belongs to the host, or lasts from run to run.
    fn lasts(&self, tensor: TensorId) -> bool {
        matches!(self.graph.tensors.at(tensor).source, Source::Argument(_) | Source::State(_))
    }

    /// Lists the globals that were taken for constants and have been written, and says whether there are any.
    fn note_changed_globals(&mut self) -> Result<bool> {
        let before = self.changed_globals.len();
        for global in 0..self.globals.count() {
            let allocation = self.globals.at(global).map(|allocation| self.allocations.at(allocation));
            if allocation.is_some_and(|it| it.first != it.current && !self.lasts(it.first)) {
                self.changed_globals.push(GlobalId(global))?;
            }
        }
        Ok(self.changed_globals.len() > before)
    }
}
