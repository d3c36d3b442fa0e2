//! Starts an evaluation with the program's arguments, and ends it with what must be in which buffer.

use super::control::Machine;
use super::state::{Allocation, AllocationId, Evaluator, Item, Obstacle};
use crate::base::{Arena, PerDimension, Pool, Result, fail};
use crate::ir::{Function, GlobalId, Literal, Magnitude, Value, compatible};
use crate::options::Bound;
use crate::plan::graph::{Graph, Launch, Outcome, Setting, Source, dense_strides};
use crate::plan::options::PlanOptions;
use crate::plan::signature::Ports;
use crate::plan::term::{TensorId, Term};

/// The graph of a program whose inputs have the shapes in `ports`. It gives the outputs theirs.
///
/// Tensor N of the graph is argument N.
pub(in crate::plan) fn evaluate<'a>(
    setting: Setting<'a>,
    function: &Function,
    options: &PlanOptions,
    ports: &mut Ports,
) -> Result<Graph<'a>> {
    const STEPS_PER_OPERATION: u64 = 256;
    let Setting { ir, heap, reporter, limits, .. } = setting;
    let (mut changed_globals, mut fixed) = (Pool::new(heap), Pool::new(heap));
    fixed.resize(ports.inputs.len(), false)?;
    let mut fuel = u64::from(limits.expansion) + STEPS_PER_OPERATION * ir.ops.len() as u64;
    // A global is a constant until it turns out to be written. Then all starts again.
    loop {
        let mut graph = Graph::new(setting);
        let mut evaluator = Evaluator {
            graph: &mut graph,
            ir,
            reporter,
            scope: function.scope,
            items: Pool::new(heap),
            allocations: Arena::new(heap),
            globals: Pool::new(heap),
            changed_globals: &changed_globals,
            inputs: options.inputs,
            fixed: &mut fixed,
            known: Pool::new(heap),
            obstacle: Obstacle::Argument(0),
            guard: None,
            loop_indices: PerDimension::new(),
            assertions: Pool::new(heap),
            marks: Pool::new(heap),
            excerpts: 0,
            batches: 0,
            shared: Pool::new(heap),
            fuel,
        };
        evaluator.program(function, options, ports)?;
        let newly_changed = evaluator.newly_changed_globals()?;
        fuel = evaluator.fuel;
        if newly_changed.is_empty() {
            ports.inputs.iter_mut().zip(fixed.iter()).for_each(|(port, &is_fixed)| port.is_fixed |= is_fixed);
            return Ok(graph);
        }
        changed_globals.extend(&newly_changed)?;
    }
}

impl Evaluator<'_, '_> {
    fn program(&mut self, function: &Function, options: &PlanOptions, ports: &mut Ports) -> Result {
        self.items.resize(self.ir.values.len(), Item::Nothing)?;
        self.marks.resize(self.ir.values.len(), [0; 2])?;
        self.globals.resize(self.ir.globals.len(), None)?;
        self.reporter.at.set(function.span);
        for (position, argument) in (0..ports.inputs.count()).zip(self.ir.blocks.at(function.body).arguments.iter()) {
            let shape = self.graph.terms.collect(ports.sizes.list(ports.inputs.at(position).shape).iter().copied())?;
            let bound = options.compile.bound.iter().rfind(|bind| bind.argument == position).map(|bind| bind.value);
            self.argument(position, argument, &shape, bound)?;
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
                Item::Scalar(term) => self.graph.generate(&PerDimension::new(), term)?,
                _ => self.view(value)?,
            };
            let (tensor, shape) = (self.graph.dense(view)?, ports.sizes.extend(&self.graph.shape(view.layout))?);
            ports.outputs.edit(position, |port| port.shape = shape);
            self.finish(tensor, None, &mut is_taken)?;
        }
        let globals = (0..self.globals.count()).filter_map(|global| self.globals.at(global));
        let mut lasting = Pool::new(self.graph.setting.heap);
        (0..memref_arguments).map(AllocationId).chain(globals).try_for_each(|allocation| lasting.push(allocation))?;
        for &allocation in lasting.iter() {
            let Allocation { first, current, .. } = self.allocations.at(allocation);
            if first != current && self.lasts(first) {
                self.finish(current, Some(first), &mut is_taken)?;
            }
        }
        Ok(())
    }

    fn argument(&mut self, position: u32, value: Value, shape: &PerDimension<i64>, bound: Option<Bound>) -> Result {
        let ty = self.ir.type_of(value);
        let element = if self.is_shaped(value) { self.ir.element(ty) } else { ty };
        let view = self.graph.fresh(element, shape, Source::Argument(position))?;
        if let Some(memref) = self.ir.memref(ty) {
            let ((strides, offset), dense) = (self.ir.strides(memref), dense_strides(shape));
            let mut dimensions = strides.iter().zip(dense).zip(shape);
            if memref.layout.is_some()
                && !(compatible(offset, 0)
                    && dimensions.all(|((&stride, dense), &size)| size <= 1 || compatible(stride, dense)))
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
            None => self.graph.read(view, &[])?,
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
        self.run_kernel(kernel, launch)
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

    fn newly_changed_globals(&self) -> Result<Pool<GlobalId>> {
        let mut changed = Pool::new(self.graph.setting.heap);
        for (global, allocation) in (0..u32::MAX).map(GlobalId).zip(self.globals.iter()) {
            let allocation = allocation.map(|allocation| self.allocations.at(allocation));
            if allocation.is_some_and(|it| it.first != it.current && !self.lasts(it.first)) {
                changed.push(global)?;
            }
        }
        Ok(changed)
    }
}
