//! `spvlower run`.

use crate::arrays::Codec;
use crate::failure::{Failure, Result};
use crate::files;
use crate::planning::{PlanFlags, Planned, Request, spell_port, spell_ports};
use crate::progress::Meter;
use crate::report::{self, Times};
use cpu_time::ProcessTime;
use spvlower_cli::vulkan::{self, Gpu, Runner};
use spvlower_core::{BufferKind, Context, Plan, Port};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const TARGET_HELP: &str = "Use only what this preset or `#spirv.target_env<…>` has [default: all that the device has]";

#[derive(clap::Args)]
#[command(mut_arg("target", |flag| flag.help(TARGET_HELP)))]
pub struct Arguments {
    /// Where the next output goes: the results, then each memref argument [default: print their first values]
    #[arg(short, long = "output", value_name = "F.npy")]
    outputs: Vec<PathBuf>,

    /// The Vulkan device, counted from 0 [default: the first GPU, else the first device]
    #[arg(long, value_name = "N")]
    device: Option<usize>,

    /// Run so many times on the same inputs, and keep the times of the quickest
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,

    /// Write the times and sizes as JSON
    #[arg(long, value_name = "F.json")]
    stats: Option<PathBuf>,

    /// Print the time of each dispatch, with the operations that it came from
    #[arg(long)]
    profile: bool,

    #[command(flatten)]
    planning: PlanFlags,
}

/// What the device gave back.
struct Outcome {
    outputs: Vec<Vec<u8>>,
    times: Times,
    /// The time of each dispatch, if it was asked for.
    profile: Vec<Duration>,
}

pub fn run(arguments: &Arguments) -> Result {
    let planning = &arguments.planning;
    arguments.check_paths()?;
    let (mut context, named) = planning.context()?;
    let arrays = planning.read_arrays()?;
    let gpu = Gpu::open(arguments.device).map_err(|error| match error {
        vulkan::Error::NoSuchDevice(_) => Failure::usage(error),
        _ => Failure::at("spvlower run", error),
    })?;
    let target = named.unwrap_or_else(|| gpu.target());

    let started = ProcessTime::now();
    let source = files::read(&planning.program, &context.limits)?;
    let request = Request { target: Some(&target), arrays, needs_every_array: true, keep_mlir: false };
    let planned = planning.plan(&mut context, &source, request)?;
    let (plan, times) = (&planned.plan, Times::after_planning(started.elapsed() - planned.converting));
    arguments.check_output_count(plan)?;
    let outcome = execute(arguments, &gpu, &mut context, &planned, times).map_err(|error| match error {
        vulkan::Error::Weights(_) => Failure::refused(&source.name, context.diagnostic()),
        vulkan::Error::Assertion(number) => failed_assertion(plan, number, &source.name),
        vulkan::Error::Lacks { .. } if named.is_some() => Failure::at(
            &source.name,
            format!("{error}\nhelp: without --target, the plan uses only what the device has"),
        ),
        _ => Failure::at(&source.name, error),
    })?;
    write(arguments, plan, &outcome, &source.name)
}

impl Arguments {
    fn has_standard_output(&self) -> bool {
        self.outputs.iter().chain(&self.stats).any(|path| path.as_os_str() == "-")
    }

    fn check_paths(&self) -> Result {
        let paths: Vec<_> = self.outputs.iter().chain(&self.stats).collect();
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].iter().any(|earlier| files::collide(earlier, path)) {
                return Err(Failure::usage(format!("two outputs would both go to {}", files::name(path))));
            }
        }
        match self.profile && self.has_standard_output() {
            true => Err(Failure::usage("--profile needs standard output to itself")),
            false => Ok(()),
        }
    }

    fn check_output_count(&self, plan: &Plan) -> Result {
        let (signature, given) = (plan.signature(), self.outputs.len());
        if given == 0 || given == signature.outputs().len() {
            return Ok(());
        }
        Err(Failure::usage(format!(
            "@{} needs an --output for each of {}, but got {given}\n\
             help: the outputs are the results, then each memref argument; /dev/null drops one",
            signature.name().escape_debug(),
            spell_ports(signature.outputs(), "output"),
        )))
    }
}

fn execute(
    arguments: &Arguments,
    gpu: &Gpu,
    context: &mut Context,
    Planned { program, plan, arguments: inputs, .. }: &Planned,
    mut times: Times,
) -> std::result::Result<Outcome, vulkan::Error> {
    let mut meter = Meter::new();
    let mut weights = |buffer, offset, piece: &mut [u8]| {
        let started = ProcessTime::now();
        let written = context.write_weights(plan, program, buffer, offset, piece);
        times.planning += started.elapsed();
        written
    };
    let mut runner = Runner::new(gpu, plan, &mut weights, &mut |stage, done, total| meter.show(stage, done, total))?;

    let is_overwritten =
        |port: &Port| port.buffer.is_some_and(|it| plan.buffers()[it as usize].kind == BufferKind::InOut);
    let write_inputs = |runner: &mut Runner, is_first: bool| {
        (plan.signature().inputs().zip(inputs).enumerate()).try_for_each(|(number, (port, given))| match given {
            Some(argument) if is_first || is_overwritten(&port) => runner.write_input(number, &argument.bytes),
            _ => Ok(()),
        })
    };
    let (mut outputs, mut profile) = (Vec::new(), Vec::<Duration>::new());
    for round in 1..=arguments.repeat {
        meter.round = (round, arguments.repeat);
        let progress = &mut |stage, done, total| meter.show(stage, done, total);
        write_inputs(&mut runner, round == 1)?;
        let (wall, processor) = (Instant::now(), ProcessTime::now());
        runner.run(progress)?;
        times.record_run(wall.elapsed(), processor.elapsed());
        // A program that changes a global gives other outputs in later runs.
        if round == 1 {
            let count = plan.signature().outputs().len();
            outputs = (0..count).map(|output| runner.read_output(output)).collect::<std::result::Result<_, _>>()?;
        }
        if arguments.profile {
            write_inputs(&mut runner, false)?;
            let mut latest = runner.profile(progress)?;
            latest.iter_mut().zip(&profile).for_each(|(latest, &least)| *latest = least.min(*latest));
            profile = latest;
        }
    }
    Ok(Outcome { outputs, times, profile })
}

fn failed_assertion(plan: &Plan, number: u32, file: &str) -> Failure {
    let Some(assertion) = plan.assertion(number) else {
        return Failure::at(file, "the word for assertions was overwritten; look for a store out of bounds");
    };
    let place = match assertion.source.line {
        0 => file.into(),
        line => format!("{file}:{line}:{}", assertion.source.column),
    };
    Failure::at(&place, format!("assertion failed: {}", assertion.message.replace(char::is_control, " ")))
}

fn write(arguments: &Arguments, plan: &Plan, outcome: &Outcome, file: &str) -> Result {
    let (mut printed, mut arrays) = (String::new(), Vec::new());
    for (number, (port, bytes)) in plan.signature().outputs().zip(&outcome.outputs).enumerate() {
        let failure = |cause: &str| Failure::at(file, format!("output {number} cannot be written: {cause}"));
        let shape: Vec<_> = port.shape.iter().map(|&size| size as u64).collect();
        let codec = Codec::new(port.element).map_err(|cause| failure(&cause))?;
        let array = codec.load(&shape, bytes).ok_or_else(|| failure("its buffer is too short"))?;
        match arguments.outputs.is_empty() {
            true => printed += &format!("output {number}: {} = {}\n", spell_port(&port), array.preview()),
            false => arrays.push(array.to_npy().map_err(|error| failure(&error.to_string()))?),
        }
    }
    if arguments.profile {
        printed += &report::profile(plan, &outcome.profile);
    }
    let stats = report::stats(plan, &outcome.times);
    let mut outputs: Vec<_> =
        arguments.outputs.iter().zip(&arrays).map(|(path, it)| (path.as_path(), &it[..])).collect();
    outputs.extend((!arguments.has_standard_output()).then_some((Path::new("-"), printed.as_bytes())));
    outputs.extend(arguments.stats.as_deref().map(|path| (path, stats.as_bytes())));
    files::write(&outputs)
}
