//! Plans a whole program and runs it, as `spvlower run` does.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use spvlower_cli::vulkan::{Gpu, Runner};
use spvlower_core::{Context, Input, PlanOptions, Target};

use crate::events::print_time;

/// A repeated step reports the quickest of so many runs.
pub const TIMED_RUNS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Off,
    On,
}

/// The bytes of each output, given the shape and the bytes of each input.
pub fn run(
    gpu: &Gpu,
    target: &Target,
    source: &str,
    inputs: &[(&[i64], Vec<u8>)],
    timing: Timing,
) -> Result<Vec<Vec<u8>>> {
    let (mut context, mut options) = (Context::default(), PlanOptions::default());
    let shapes: Vec<_> = inputs.iter().map(|(shape, _)| Input::new(shape, None)).collect();
    (options.compile.target, options.inputs) = (Some(target), &shapes);

    let start = Instant::now();
    let planned = context.parse(source.as_bytes()).and_then(|program| Ok((context.plan(&program, &options)?, program)));
    let (plan, program) = planned.map_err(|_| anyhow!("refused: {}", context.diagnostic().message()))?;
    let planning = start.elapsed();
    let mut weights = |buffer, offset, piece: &mut [u8]| context.write_weights(&plan, &program, buffer, offset, piece);
    let mut runner = Runner::new(gpu, &plan, &mut weights, &mut |_, _, _| {})?;
    let creation = start.elapsed() - planning;

    inputs.iter().enumerate().try_for_each(|(input, (_, bytes))| runner.write_input(input, bytes))?;
    runner.run(&mut |_, _, _| {})?;
    let outputs = (0..plan.signature().outputs().len()).map(|n| runner.read_output(n)).collect::<Result<_, _>>()?;
    if timing == Timing::On {
        let mut least = Duration::MAX;
        for _ in 0..TIMED_RUNS {
            let start = Instant::now();
            runner.run(&mut |_, _, _| {})?;
            least = least.min(start.elapsed());
        }
        print_time("Parse and plan", planning);
        print_time("Create the device and pipelines", creation);
        print_time(format!("Run {} dispatches", plan.dispatches().count()), least);
    }
    Ok(outputs)
}
