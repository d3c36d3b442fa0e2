//! Stacks the layers, and lowers a module's functions with them.

use super::control::{ControlPools, ControlSettings, Walker};
use super::gpu::{Gpu, GpuPools, Subgroups};
use super::interface::{Interface, InterfacePools, Kernels, Names, check_subgroup_size, check_workgroup_size};
use super::memory::{Memory, MemoryPools, MemorySettings, Survey};
use super::scalar::Arithmetic;
use super::values::{ValueMap, ValuePools, expansion_error};
use crate::base::{Error, Failed, Heap, Limits, OrInternal, Reporter, Result, pools};
use crate::convert::Converter;
use crate::ir::{FunctionId, Ir, Type, TypeData};
use crate::options::{FastMath, NarrowFloats, Options, TypeRules};
use crate::reflect::Module;
use crate::spv::{self, Emitter, Environment, Exhausted, Ty, WriterScratch};
use crate::target::{Capability, Target};
use core::cell::RefCell;
use spirv::StorageClass;

pools! {
    struct LayerPools {
        values: ValuePools,
        memory: MemoryPools,
        gpu: GpuPools,
        control: ControlPools,
    }
}

/// The lowering's working memory. After a lowering, it holds the SPIR-V module.
pub(crate) struct Scratch {
    pub emitter: Emitter,
    layers: LayerPools,
    survey: RefCell<Survey>,
    interface: InterfacePools,
    names: Names,
    writer: WriterScratch,
    wide_addresses: bool,
    vulkan_memory_model: bool,
    preserve_special_floats: bool,
}

/// The choices for one function.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub workgroup_size: Option<[u32; 3]>,
    /// What is known about the subgroups before the first attempt.
    pub subgroups: Subgroups,
    /// Where tables of constants lie.
    pub table_class: StorageClass,
    /// Whether a selection or loop on a constant is replaced by the code that runs.
    pub folds_branches: bool,
    /// Whether the interface can take one more buffer, for assertions.
    pub can_add_binding: bool,
}

/// A module that functions are being lowered into.
pub(crate) struct ModuleLowering<'a> {
    pub values: ValueMap<'a>,
    pools: &'a LayerPools,
    survey: &'a RefCell<Survey>,
    options: &'a Options<'a>,
    vulkan_memory_model: bool,
}

impl ModuleLowering<'_> {
    /// Analyses a function's accesses, and calls `attempt` with fresh layers. It does so again if the walk finds too
    /// late what size its subgroups have, or that a loop holds an assertion.
    pub fn function(&self, id: FunctionId, settings: Settings, attempt: &mut dyn FnMut(&Walker) -> Result) -> Result {
        let Settings { workgroup_size, mut subgroups, table_class, folds_branches, can_add_binding } = settings;
        let (values, is_alone) = (&self.values, workgroup_size == Some([1; 3]));
        let Options { asserts, assertions_before, dynamic_shared_memory, .. } = *self.options;
        let memory_settings = MemorySettings {
            vulkan_memory_model: self.vulkan_memory_model,
            is_alone,
            table_class,
            dynamic_shared_bytes: dynamic_shared_memory.or(values.ir.functions.at(id).dynamic_shared_memory),
        };
        let mut control =
            ControlSettings { folds_branches, can_add_binding, asserts, assertions_before, asserts_in_loops: false };
        let mut survey = self.survey.try_borrow_mut().ok().or_internal(values.reporter)?;
        values.locate(values.ir.functions.at(id).span)?;
        survey.compute(values, id, self.options, folds_branches)?;
        loop {
            values.locate(values.ir.functions.at(id).span)?;
            values.ids.clear();
            let memory = Memory::new(values, &self.pools.memory, &survey, memory_settings);
            let gpu = Gpu::new(&memory, &self.pools.gpu, workgroup_size, subgroups);
            let walker = Walker::new(&gpu, &self.pools.control, id, self.options.bound, control);
            attempt(&walker)?;
            if !walker.is_stale() {
                return Ok(());
            }
            subgroups = gpu.subgroups.get();
            control.asserts_in_loops |= walker.assertions.is_in_loop.get();
        }
    }
}

impl Scratch {
    pub fn new(heap: Heap) -> Self {
        Self {
            emitter: Emitter::new(spv::Module::new(heap)),
            layers: LayerPools::new(heap),
            survey: RefCell::new(Survey::new(heap)),
            interface: InterfacePools::new(heap),
            names: Names::new(heap),
            writer: WriterScratch::new(heap),
            wide_addresses: false,
            vulkan_memory_model: false,
            preserve_special_floats: false,
        }
    }

    pub fn is_broken(&self) -> bool {
        self.emitter.is_broken()
            || self.layers.is_broken()
            || self.survey.try_borrow().map_or(true, |survey| survey.is_broken())
            || self.interface.is_broken()
            || self.names.is_broken()
            || self.writer.is_broken()
    }

    /// What the module was lowered for, given its target.
    pub fn environment<'t>(&self, target: &'t Target) -> Environment<'t> {
        let Self { wide_addresses, vulkan_memory_model, preserve_special_floats, .. } = *self;
        Environment { target, wide_addresses, vulkan_memory_model, preserve_special_floats }
    }

    /// Lowers kernels, and writes them and their reflection to `module`.
    pub fn lower_kernels(
        &mut self,
        kernels: &Kernels,
        types: Converter,
        options: &Options,
        limits: &Limits,
        module: &mut Module,
    ) -> Result {
        module.clear();
        // The elements of a cooperative matrix are never emulated.
        let is_free = types.rules == TypeRules::Default && types.emulate_narrow && !types.target.is_opencl();
        let widens_bytes =
            is_free && !(types.target.allows(Capability::CooperativeMatrixKHR) && has_matrices(types.ir));
        let types =
            Converter { double_without_float64: types.double_without_float64.or(Some(Ty::F64)), widens_bytes, ..types };
        let lowered = self.start_module(types, options, limits, &mut |lowering, pools, names| {
            kernels.find_namesakes(names)?;
            lowering.values.b.reserve(kernels.operations());
            kernels.iter().try_for_each(|(id, function)| {
                let name = kernels.name_entry_point(function, names, &mut module.reflection)?;
                let workgroup_size = options.workgroup_size.or(function.workgroup_size);
                let promised = options.subgroup_size.or(function.subgroup_size);
                check_workgroup_size(&lowering.values, types.ir.name(function.name), workgroup_size)?;
                promised.map_or(Ok(()), |size| check_subgroup_size(&lowering.values, size))?;
                let settings = Settings {
                    workgroup_size,
                    subgroups: Subgroups { promised, ..Subgroups::default() },
                    table_class: if types.target.is_opencl() {
                        StorageClass::UniformConstant
                    } else {
                        StorageClass::Private
                    },
                    folds_branches: true,
                    can_add_binding: !types.target.is_opencl(),
                };
                lowering.function(id, settings, &mut |walker| {
                    Interface::new(walker, options, function, pools, &mut module.reflection).lower_kernel(name)
                })
            })?;
            lowering.values.check_doubles_folded()
        });
        lowered.and_then(|()| self.write(types, module)).inspect_err(|_| module.clear())
    }

    /// Starts an empty module, and lets `work` lower functions into it with an interface of its own.
    #[cfg(feature = "printer")]
    pub fn lower_functions(
        &mut self,
        types: Converter,
        limits: &Limits,
        work: &mut dyn FnMut(&ModuleLowering) -> Result,
    ) -> Result {
        self.start_module(types, &Options::default(), limits, &mut |lowering, _, _| work(lowering))
    }

    fn start_module(
        &mut self,
        types: Converter,
        options: &Options,
        limits: &Limits,
        work: &mut dyn FnMut(&ModuleLowering, &mut InterfacePools, &mut Names) -> Result,
    ) -> Result {
        const STEPS_PER_OPERATION: u64 = 64;
        let Converter { ir, target, reporter, .. } = types;
        let fuel = u64::from(limits.expansion) + STEPS_PER_OPERATION * (ir.ops.len() + ir.values.len()) as u64;
        self.vulkan_memory_model =
            target.allows(Capability::CooperativeMatrixKHR) && !target.is_opencl() && has_matrices(ir);
        self.wide_addresses = types.index_bits == 64;
        self.preserve_special_floats = !options.fastmath.contains(FastMath::NNAN | FastMath::NINF | FastMath::NSZ);
        if self.wide_addresses && target.is_opencl() {
            types.require_capability("a 64-bit address", Capability::Int64)?;
        }
        self.emitter.reset(target);
        self.emitter.budget.set(fuel.min(u32::MAX.into()) as u32);
        // The other layers clear their pools for each function.
        self.layers.values.clear();
        self.layers.control.clear();

        let relaxed = options.narrow_floats == NarrowFloats::Relaxed;
        let math = Arithmetic { b: &self.emitter, reporter, fastmath: options.fastmath, relaxed };
        let mut values = ValueMap::new(types, math, limits, fuel, &self.layers.values)?;
        values.debug_info = options.debug_info;
        let lowering = ModuleLowering {
            values,
            pools: &self.layers,
            survey: &self.survey,
            options,
            vulkan_memory_model: self.vulkan_memory_model,
        };
        let done = work(&lowering, &mut self.interface, &mut self.names);
        // Whatever was refused after the emitter gave up may only be a consequence.
        self.emitter.failure().map_or(done, |exhausted| Err(explain(exhausted, reporter, limits)))
    }

    fn write(&mut self, types: Converter, module: &mut Module) -> Result {
        let environment = self.environment(types.target);
        module.limits = types.target.limits;
        (module.version, module.features) =
            spv::write_binary(self.emitter.module(), environment, types.reporter, &mut self.writer, &mut module.words)?;
        Ok(())
    }
}

fn has_matrices(ir: &Ir) -> bool {
    (0..ir.types.len() as u32).any(|ty| matches!(ir.ty(Type(ty)), TypeData::Matrix { .. }))
}

/// Says what the emitter ran out of.
#[cold]
fn explain(exhausted: Exhausted, reporter: &Reporter, limits: &Limits) -> Failed {
    let (template, bound) = match exhausted {
        Exhausted::Memory => return reporter.out_of_memory(),
        Exhausted::Budget => return expansion_error(reporter, limits),
        Exhausted::Operands => ("an instruction passes SPIR-V's bound of {} operands", spv::Inst::MAX_OPERANDS),
        Exhausted::Nesting => (
            "control flow passes SPIR-V's bound of {} nested levels, and what follows an early exit nests inside it\n\
             combine the conditions of several exits into one",
            spv::MAX_NESTING,
        ),
    };
    reporter.fail(Error::Limit, template, &[&bound])
}

/// Lowers the kernels of `ir` that `options` ask for, into `module`.
///
/// Its spans refer to `source`, and to the `loc`s of the `program` that was read from that. The planner's kernels are
/// the only ones that are not that program itself.
pub(crate) fn lower(
    ir: &Ir,
    (program, source): (&Ir, &[u8]),
    options: &Options,
    limits: &Limits,
    reporter: &Reporter,
    scratch: &mut Scratch,
    module: &mut Module,
) -> Result {
    module.clear();
    let kernels = Kernels::new(ir, options.entry, None, reporter)?;
    let target = kernels.target(options)?;
    let types = Converter { source, program, ..Converter::new(ir, &target, options, reporter) };
    scratch.lower_kernels(&kernels, types, options, limits, module)
}
