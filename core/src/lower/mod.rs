//! IR to SPIR-V in one walk. Each legalisation is a layer of calls to the one below, not a pass.

mod affine;
mod constant;
mod control;
mod gpu;
mod index;
mod interface;
mod kernels;
mod memory;
pub(crate) mod recipe;
mod scalar;
mod state;
mod vector;
mod walk;

use crate::base::{Error, Failed, Heap, Limits, List, Pool, Reporter, Result, fail};
use crate::convert::{Converter, Element};
use crate::ir::{FunctionId, Ir, Layer, Recipe};
use crate::options::{FastMath, NarrowFloats, Options};
use crate::reflect::Module;
use crate::spv::{self, Emitter, Environment, Exhausted, WriterScratch};
use crate::target::{Capability, Target};
use kernels::Kernels;
use scalar::Arithmetic;
use state::{Findings, Lowering, Pools};

/// The lowering's working memory. After a lowering, it holds the SPIR-V module.
pub(crate) struct Scratch {
    pub emitter: Emitter,
    pools: Pools,
    spare_values: Pool<List<spv::Id>>,
    writer: WriterScratch,
    wide_addresses: bool,
    vulkan_memory_model: bool,
    preserve_special_floats: bool,
}

impl Scratch {
    pub fn new(heap: Heap) -> Self {
        Self {
            emitter: Emitter::new(spv::Module::new(heap)),
            pools: Pools::new(heap),
            spare_values: Pool::new(heap),
            writer: WriterScratch::new(heap),
            wide_addresses: false,
            vulkan_memory_model: false,
            preserve_special_floats: false,
        }
    }

    pub fn is_broken(&self) -> bool {
        self.emitter.is_broken() || self.pools.is_broken() || self.writer.is_broken()
    }

    /// What the module was lowered for, given its target.
    pub fn environment<'t>(&self, target: &'t Target) -> Environment<'t> {
        let Self { wide_addresses, vulkan_memory_model, preserve_special_floats, .. } = *self;
        Environment { target, wide_addresses, vulkan_memory_model, preserve_special_floats }
    }

    fn write(&mut self, target: &Target, reporter: &Reporter, module: &mut Module) -> Result {
        let environment = self.environment(target);
        module.limits = target.limits;
        (module.version, module.features) =
            spv::write_binary(self.emitter.module(), environment, reporter, &mut self.writer, &mut module.words)?;
        Ok(())
    }

    /// Starts an empty module, and runs `work` on it.
    fn run(
        &mut self,
        types: Converter,
        options: &Options,
        limits: &Limits,
        work: &mut dyn FnMut(&mut Lowering) -> Result,
    ) -> Result {
        const STEPS_PER_OPERATION: u64 = 64;
        let (ir, target) = (types.ir, types.target);
        let fuel = u64::from(limits.expansion) + STEPS_PER_OPERATION * (ir.ops.len() + ir.values.len()) as u64;
        let has_matrices = || ir.ops.iter().any(|op| matches!(op.kind.row().recipe, Recipe::Layer(Layer::Matrix)));
        self.vulkan_memory_model =
            target.allows(Capability::CooperativeMatrixKHR) && !target.is_opencl() && has_matrices();
        self.wide_addresses = types.index_bits == 64;
        self.preserve_special_floats = !options.fastmath.contains(FastMath::NNAN | FastMath::NINF | FastMath::NSZ);
        self.emitter.reset(target);
        self.emitter.budget.set(fuel.min(u32::MAX.into()) as u32);
        // `opt` comes here for each function, so emptying the whole program's values would take quadratic time.
        // Stale ones do no harm: a value is bound before it is read.
        let mut set_aside = |pools: &mut Pools| {
            if types.print_only {
                core::mem::swap(&mut pools.values, &mut self.spare_values);
            }
        };
        set_aside(&mut self.pools);
        self.pools.clear();
        set_aside(&mut self.pools);
        self.pools.values.resize(ir.values.len(), List::default())?;
        let mut lowering = Lowering {
            ir,
            b: &self.emitter,
            types,
            math: Arithmetic {
                b: &self.emitter,
                reporter: types.reporter,
                fastmath: options.fastmath,
                relaxed: options.narrow_floats == NarrowFloats::Relaxed,
            },
            options,
            limits,
            reporter: types.reporter,
            pools: &mut self.pools,
            function: FunctionId::NONE,
            index: types.repr(Element::Int(types.index_bits))?,
            workgroup_size: None,
            standalone: false,
            vulkan_memory_model: self.vulkan_memory_model,
            fuel,
            first_variable: 0,
            mask: None,
            builtins: Default::default(),
            findings: Findings::default(),
            subgroups: Default::default(),
        };
        if self.wide_addresses && target.is_opencl() {
            lowering.need("a 64-bit address", Capability::Int64)?;
        }
        let done = work(&mut lowering);
        // Whatever was refused after the emitter gave up may only be a consequence.
        match self.emitter.failure() {
            None => done,
            Some(Exhausted::Memory) => Err(types.reporter.out_of_memory()),
            Some(Exhausted::Budget) => Err(expansion_error(types.reporter, limits)),
            Some(Exhausted::Operands) => {
                let most = spv::Inst::MAX_OPERANDS;
                fail!(types.reporter, Limit, "an instruction passes SPIR-V's bound of {} operands", most)
            }
            Some(Exhausted::Nesting) => fail!(
                types.reporter,
                Limit,
                "control flow passes SPIR-V's bound of {} nested levels, and what follows an early exit nests inside it\n\
                 combine the conditions of several exits into one",
                spv::MAX_NESTING
            ),
        }
    }
}

/// Lowers the kernels that `options` ask for, into `module`.
pub(crate) fn lower(
    ir: &Ir,
    options: &Options,
    limits: &Limits,
    reporter: &Reporter,
    scratch: &mut Scratch,
    module: &mut Module,
) -> Result {
    module.clear();
    reporter.at.take();
    let kernels = Kernels::new(ir, options, reporter)?;
    let target = kernels.target(options)?;
    let lowered = scratch.run(Converter::new(ir, &target, options, reporter), options, limits, &mut |lowering| {
        kernels.survey(&mut lowering.pools.names)?;
        lowering.b.reserve(kernels.operations().saturating_mul(2));
        kernels.iter().try_for_each(|(id, function)| {
            let name = kernels.admit(function, &mut lowering.pools.names, &mut module.reflection)?;
            (lowering.function, lowering.workgroup_size) = (id, options.workgroup_size.or(function.workgroup_size));
            lowering.kernel(name, &mut module.reflection)
        })
    });
    lowered.and_then(|()| scratch.write(&target, reporter, module)).inspect_err(|_| module.clear())
}

/// Converts one function as it stands, for `opt`. It becomes the only entry point of `scratch`'s module.
#[cfg(feature = "printer")]
pub(crate) fn convert_function(types: Converter, id: FunctionId, limits: &Limits, scratch: &mut Scratch) -> Result {
    let function = types.ir.functions.at(id);
    types.ir.check(function.defect, types.reporter)?;
    scratch.run(types, &Options::default(), limits, &mut |lowering| {
        (lowering.function, lowering.workgroup_size, lowering.standalone) = (id, function.workgroup_size, true);
        lowering.standalone_function()?;
        while lowering.findings.stale {
            lowering.standalone_function()?;
        }
        Ok(())
    })
}

#[cold]
#[inline(never)]
fn expansion_error(reporter: &Reporter, limits: &Limits) -> Failed {
    let template = "the kernel grows past the expansion limit of {} steps\nraise it with --max-expansion";
    reporter.fail(Error::Limit, template, &[&limits.expansion])
}
