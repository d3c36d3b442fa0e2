//! Plans a whole program, and runs the plan as `spvlower run` does.

use std::sync::LazyLock;

use anyhow::{Context as _, Result, anyhow};
use spvlower_cli::vulkan::{self, Gpu};
use spvlower_core::{Context, Error, Input, Plan, PlanOptions, Program};

use crate::{Class, validate};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).expect("a Vulkan device"));

/// The planner is told only the shapes of the inputs, so it cannot work out an answer itself.
pub(crate) fn plan_program<'m, 's>(
    context: &mut Context<'m>,
    source: &str,
    shapes: impl Iterator<Item = &'s [i64]>,
    class: &Class,
) -> Result<(Plan<'m>, Program<'m>), Error> {
    let inputs: Vec<_> = shapes.map(|shape| Input::new(shape, None)).collect();
    let (target, mut options) = (context.target(&class.target())?, PlanOptions::default());
    (options.compile.target, options.inputs) = (Some(&target), &inputs);
    let program = context.parse(source.as_bytes())?;
    Ok((context.plan(&program, &options)?, program))
}

pub(crate) fn validate_modules(plan: &Plan, class: &Class) -> Result<()> {
    plan.modules().try_for_each(|module| validate(module.words(), class)).context("invalid")
}

/// The plan as an engine has it at its second start. Whatever runs a plan so also tests that nothing of it is lost.
fn reload<'m>(context: &mut Context<'m>, plan: &Plan, program: &Program) -> Result<Plan<'m>> {
    let (key, mut saved) = ([0; 32], Vec::new());
    context.save_plan(plan, program, &key, &mut |piece| saved.extend(piece))?;
    context.load_plan(program, &key, &saved).ok().flatten().context("failed: the saved plan could not be loaded")
}

/// The bytes of each output, given the shape and the bytes of each input.
///
/// A failure's message starts with `refused`, `invalid` or `failed`.
pub fn run_program(source: &str, inputs: &[(&[i64], Vec<u8>)], class: &Class) -> Result<Vec<Vec<u8>>> {
    let mut context = Context::default();
    let planned = plan_program(&mut context, source, inputs.iter().map(|input| input.0), class);
    let (plan, program) = planned.map_err(|_| anyhow!("refused: {}", context.diagnostic().message()))?;
    let plan = reload(&mut context, &plan, &program)?;
    validate_modules(&plan, class)?;
    let buffers: Vec<_> = inputs.iter().map(|(_, bytes)| bytes).collect();
    vulkan::run(&GPU, &mut context, &program, &plan, &buffers).map_err(|error| anyhow!("failed: {error}"))
}
