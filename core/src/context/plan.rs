//! Plans whole programs. The planner writes kernels, and this gives them to the lowering.

use super::pipeline::Pipeline;
use super::{Context, Program};
use crate::base::{Error, Result, Span, fail};
use crate::convert::Converter;
use crate::ir::builder::State;
use crate::ir::{Function, Ir};
use crate::plan::{self, Lowering, Plan, PlanOptions, Setting, Signature};
use crate::{Module, Options, Target, TypeRules};

impl<'m> Context<'m> {
    /// The inputs and outputs of a program, with the sizes that its types and the options give.
    ///
    /// It needs no shapes, so a host can ask for it in order to prepare the inputs of [`Context::plan`].
    pub fn signature(&mut self, program: &Program, options: &PlanOptions) -> Result<Signature<'m>, Error> {
        let mut signature = Signature::new(&self.lease);
        let done = self.with_setting(program, options, |setting, entry, _| {
            plan::signature(setting, entry, options, &mut signature)
        });
        self.conclude_in(done, program).map(|()| signature)
    }

    /// Turns a program into modules, buffers and dispatches, for one target and one set of shapes.
    ///
    /// ```
    /// use spvlower_core::{Context, Input, PlanOptions};
    ///
    /// let mut context = Context::default();
    /// let program = context.parse(b"func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
    ///   %square = arith.mulf %x, %x : tensor<?xf32>
    ///   %y = math.exp %square : tensor<?xf32>
    ///   return %y : tensor<?xf32>
    /// }")?;
    /// let inputs = [Input::new(&[1000], None)];
    /// let mut options = PlanOptions::default();
    /// options.inputs = &inputs;
    /// let plan = context.plan(&program, &options)?;
    /// assert_eq!(plan.dispatches().len(), 1);
    /// # Ok::<(), spvlower_core::Error>(())
    /// ```
    pub fn plan(&mut self, program: &Program, options: &PlanOptions) -> Result<Plan<'m>, Error> {
        let lease = self.lease.clone();
        let done = self.with_setting(program, options, |setting, entry, (kernel, state, pipeline)| {
            let &Setting { ir, source, limits, reporter, .. } = setting;
            let lower = &mut |kernel: &Ir, options: &Options, module: &mut Module<'m>| {
                pipeline.run(kernel, (ir, source), options, limits, reporter, module)
            };
            plan::plan(setting, entry, options, &lease, Lowering { ir: kernel, state, lower })
        });
        self.conclude_in(done, program).map(|mut plan| {
            plan.program = program.fingerprint();
            plan
        })
    }

    /// Fills `out` with the bytes of a plan's buffer of weights, from `offset` on.
    ///
    /// They come straight from the source of `program`, which must be the one that was planned. So a host can write
    /// them in pieces of any size, into memory that it has mapped.
    pub fn write_weights(
        &mut self,
        plan: &Plan,
        program: &Program,
        buffer: u32,
        offset: u64,
        out: &mut [u8],
    ) -> Result<(), Error> {
        self.check_planned(plan, program)?;
        let done = plan::write_weights(plan, &program.ir, program.source(), (buffer, offset), out, &self.reporter);
        self.conclude_in(done, program)
    }

    /// Refuses any program but the one that a plan was made from.
    pub(super) fn check_planned(&mut self, plan: &Plan, program: &Program) -> Result<(), Error> {
        if plan.program == program.fingerprint() {
            return Ok(());
        }
        let refusal = fail!(self.reporter.on(Span::NONE), Usage, "this is not the program that the plan was made from");
        self.conclude_in(refusal, program)
    }

    /// Finds the entry and the target, and gives them to `work` with the memory for building and lowering kernels.
    fn with_setting<T>(
        &mut self,
        program: &Program,
        options: &PlanOptions,
        work: impl FnOnce(&Setting, &Function, (&mut Ir, &mut State, &mut Pipeline)) -> Result<T>,
    ) -> Result<T> {
        let (ir, Self { limits, ir: kernel, parser, pipeline, reporter, lease, .. }) = (&program.ir, self);
        let entry = plan::find_entry(ir, options, reporter)?;
        // Host code often states no target, while the `gpu.module` of its kernels does.
        let stated = entry
            .target
            .or_else(|| ir.functions.iter().find_map(|function| function.target))
            .map(|it| ir.targets.at(it));
        let target = options.compile.target.copied().or(stated).unwrap_or_else(Target::fallback);
        let types =
            Converter::new(ir, &target, &Options { type_rules: TypeRules::Default, ..options.compile }, reporter);
        let measure = &|ty| types.lanes(ty).map(|(element, lanes)| (types.stored_bits(element), lanes));
        let (source, index_bits, heap) = (program.source(), types.index_bits, lease.heap());
        work(
            &Setting { ir, source, target: &target, index_bits, measure, limits, reporter, heap },
            entry,
            (kernel, &mut parser.builder, pipeline),
        )
    }
}
