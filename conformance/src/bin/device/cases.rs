//! The list of cases, and how each kind is checked.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use spvlower_cli::vulkan::Gpu;
use spvlower_conformance::oracle::{Program, TensorProgram};
use spvlower_conformance::{CLASSES, Class, Kernel, Outcome};
use spvlower_core::{Context, Target};

use crate::events::{Event, print_time};
use crate::models::{MODELS, Model};
use crate::plans::{self, Timing};

/// How many random kernels there are, and how many random whole programs.
const SEEDS: u64 = 100;

pub struct Case<'k> {
    pub name: String,
    subject: Subject<'k>,
    /// `None` stands for the device's own target.
    class: Option<&'static Class>,
}

#[derive(Clone, Copy)]
enum Subject<'k> {
    FileTest(&'k Kernel),
    RandomKernel(u64),
    RandomPlan(u64),
    Model(&'static Model),
    LoweringTime(&'k Kernel),
}

/// A test that runs on all the usual classes, and promises nothing about subgroups, suits any device's own target.
fn suits_any_target(kernel: &Kernel) -> bool {
    CLASSES.iter().all(|usual| kernel.classes.iter().any(|class| class.name == usual.name))
        && !kernel.flags.iter().any(|flag| flag == "--subgroup-size")
}

pub fn list(kernels: &[Kernel]) -> Vec<Case<'_>> {
    let mut cases = Vec::new();
    let mut add = |name: String, subject, class: Option<&'static Class>| {
        cases.push(Case { name: format!("{name}@{}", class.map_or("device", |it| it.name)), subject, class });
    };
    let runnable = || kernels.iter().filter(|kernel| matches!(kernel.outcome, Outcome::Computes(_)));
    // The benchmark comes first, before a phone is hot.
    for kernel in runnable().filter(|kernel| kernel.name.starts_with("programs/") && suits_any_target(kernel)) {
        add(format!("benchmark/{}", kernel.name), Subject::LoweringTime(kernel), None);
    }
    for model in &MODELS {
        add(format!("benchmark/models/{}", model.name), Subject::Model(model), None);
    }
    for kernel in runnable() {
        let classes = kernel.classes.iter().filter(|class| class.is_vulkan()).map(|&class| Some(class));
        for class in classes.chain(suits_any_target(kernel).then_some(None)) {
            add(format!("kernels/{}", kernel.name), Subject::FileTest(kernel), class);
        }
    }
    for (seed, class) in (0..SEEDS).flat_map(|seed| [(seed, Some(&CLASSES[0])), (seed, None)]) {
        add(format!("random/{seed}"), Subject::RandomKernel(seed), class);
        add(format!("plans/{seed}"), Subject::RandomPlan(seed), class);
    }
    cases
}

pub struct Tester<'g> {
    gpu: &'g Gpu,
    target: Target,
    /// The last test and module that passed. The next class often gives the same module.
    passed: (String, Vec<u32>),
}

impl<'g> Tester<'g> {
    pub fn new(gpu: &'g Gpu) -> Self {
        Self { gpu, target: gpu.target(), passed: Default::default() }
    }

    pub fn check(&mut self, case: &Case) -> Result<()> {
        let target = match case.class {
            Some(class) => Context::default().target(&class.target())?,
            None => self.target,
        };
        Event::Input.print(format!("// Target: {}", case.class.map_or("the device's own".into(), Class::target)));
        match case.subject {
            Subject::FileTest(kernel) => self.check_kernel(kernel, &target),
            Subject::RandomKernel(seed) => {
                self.check_kernel(&Program::from_seed(seed).to_kernel(&format!("random/{seed}")), &target)
            }
            Subject::RandomPlan(seed) => self.check_plan(&TensorProgram::from_seed(seed), &target),
            Subject::Model(model) => {
                Event::Input.print(format!("// The arguments are those of `Model::inputs`.\n{}", model.source));
                let inputs = model.inputs();
                let bytes = inputs.iter().map(|values| values.iter().flat_map(|it| it.to_le_bytes()).collect());
                let ports: Vec<_> = model.shapes.iter().copied().zip(bytes).collect();
                model.compare(&inputs, &plans::run(self.gpu, &target, model.source, &ports, Timing::On)?)
            }
            Subject::LoweringTime(kernel) => time_lowering(kernel, &target),
        }
    }

    fn check_kernel(&mut self, kernel: &Kernel, target: &Target) -> Result<()> {
        let Outcome::Computes(dispatch) = &kernel.outcome else { bail!("the test expects no values") };
        Event::Input.print(&kernel.source);
        kernel.compile(&CLASSES[0], Some(target), |module| {
            let run = (kernel.name.clone(), module.words().to_vec());
            if run != self.passed {
                dispatch.compare(&dispatch.run_on_gpu(self.gpu, module)?)?;
                self.passed = run;
            }
            Ok(())
        })
    }

    fn check_plan(&self, program: &TensorProgram, target: &Target) -> Result<()> {
        let inputs = program.inputs();
        for (number, (shape, bytes)) in inputs.iter().enumerate() {
            let bytes: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            Event::Input.print(format!("// Argument {number} has the shape {shape:?} and the bytes {bytes}"));
        }
        Event::Input.print(&program.text);
        program.compare(&plans::run(self.gpu, target, &program.text, &inputs, Timing::Off)?)
    }
}

/// Times text to SPIR-V on a warm context.
fn time_lowering(kernel: &Kernel, target: &Target) -> Result<()> {
    Event::Input.print(&kernel.source);
    kernel.with_options(&CLASSES[0], |options| {
        let (mut context, mut options, mut least) = (Context::default(), *options, Duration::MAX);
        options.target = Some(target);
        for _ in 0..plans::TIMED_RUNS {
            let start = Instant::now();
            context.compile(kernel.source.as_bytes(), &options).context("refused")?;
            least = least.min(start.elapsed());
        }
        print_time("Lower to SPIR-V", least);
        Ok(())
    })
}
