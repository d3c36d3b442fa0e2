//! Compares random programs with the interpreter, and saves each that fails, shrunk.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::Parser;
use spvlower_conformance::oracle::{AccessProgram, Program, TensorProgram, shrink};
use spvlower_conformance::{CLASSES, Checker, Class};

/// Compares random programs with the interpreter, and saves each that fails, shrunk
#[derive(Parser)]
struct Arguments {
    /// How many programs to check
    count: u64,
    /// The first program's seed
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// Check this class of device; may be repeated [default: the usual five]
    #[arg(long, value_parser = |name: &str| Class::named(name).ok_or("no such class"))]
    class: Vec<&'static Class>,
    /// Check the plans of whole programs on tensors and memrefs, in place of kernels
    #[arg(long)]
    tensors: bool,
    /// Check kernels of neighbouring loads and stores, on buffers that may overlap
    #[arg(long, conflicts_with = "tensors")]
    accesses: bool,
    /// Where failing programs go
    #[arg(long, default_value = "target/oracle")]
    failures: PathBuf,
    /// Print the programs, and check nothing
    #[arg(long)]
    print: bool,
}

/// What the kinds of random program have in common.
trait Subject: Sized {
    fn from_seed(seed: u64) -> Self;
    fn text(&self) -> String;
    fn checker(&self) -> impl Fn(&Class) -> Result<()>;
    fn shrink(self, still_fails: impl FnMut(&Self) -> bool) -> Self;
}

impl Subject for Program {
    fn from_seed(seed: u64) -> Self {
        Self::from_seed(seed)
    }

    fn text(&self) -> String {
        self.to_mlir()
    }

    fn checker(&self) -> impl Fn(&Class) -> Result<()> {
        let checker = Checker::new(self.to_kernel("random"));
        move |class| checker.check(class)
    }

    fn shrink(self, still_fails: impl FnMut(&Self) -> bool) -> Self {
        shrink(self, still_fails)
    }
}

impl Subject for AccessProgram {
    fn from_seed(seed: u64) -> Self {
        Self::from_seed(seed)
    }

    fn text(&self) -> String {
        self.to_mlir()
    }

    fn checker(&self) -> impl Fn(&Class) -> Result<()> {
        let checker = Checker::new(self.to_kernel("random"));
        move |class| checker.check(class)
    }

    fn shrink(self, still_fails: impl FnMut(&Self) -> bool) -> Self {
        self.shrink(still_fails)
    }
}

impl Subject for TensorProgram {
    fn from_seed(seed: u64) -> Self {
        Self::from_seed(seed)
    }

    fn text(&self) -> String {
        self.text.clone()
    }

    fn checker(&self) -> impl Fn(&Class) -> Result<()> {
        |class| self.check(class)
    }

    fn shrink(self, still_fails: impl FnMut(&Self) -> bool) -> Self {
        self.shrink(still_fails)
    }
}

fn check(program: &impl Subject, classes: &[&'static Class]) -> Result<(), (&'static Class, String)> {
    let checker = program.checker();
    classes.iter().try_for_each(|&class| {
        let outcome = catch_unwind(AssertUnwindSafe(|| checker(class))).unwrap_or_else(|_| Err(anyhow!("panicked")));
        outcome.map_err(|error| (class, format!("{error:#}")))
    })
}

/// `refused`, `invalid`, `failed` or `wrong`. Shrinking keeps to one.
fn kind(failure: &str) -> Option<&str> {
    failure.split(':').next()
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    match arguments {
        Arguments { tensors: true, .. } => compare::<TensorProgram>(arguments),
        Arguments { accesses: true, .. } => compare::<AccessProgram>(arguments),
        _ => compare::<Program>(arguments),
    }
}

fn compare<P: Subject>(arguments: Arguments) -> Result<ExitCode> {
    let seeds = arguments.first..arguments.first + arguments.count;
    if arguments.print {
        seeds.for_each(|seed| println!("{}// -----", P::from_seed(seed).text()));
        return Ok(ExitCode::SUCCESS);
    }
    let classes = if arguments.class.is_empty() { CLASSES.iter().collect() } else { arguments.class };
    let (start, mut failures) = (Instant::now(), 0);
    for seed in seeds {
        // If the driver crashes, this is the last word.
        eprint!("seed {seed}\r");
        let program = P::from_seed(seed);
        let Err((class, mut failure)) = check(&program, &classes) else { continue };
        let small = program.shrink(|candidate| match check(candidate, &[class]) {
            Err((_, other)) if kind(&other) == kind(&failure) => {
                failure = other;
                true
            }
            _ => false,
        });
        let path = arguments.failures.join(format!("seed_{seed}.mlir"));
        fs::create_dir_all(&arguments.failures)?;
        fs::write(&path, small.text())?;
        println!("{} on {}: {failure}", path.display(), class.name);
        failures += 1;
    }
    println!("{} of {} programs agree, in {:.0?}", arguments.count - failures, arguments.count, start.elapsed());
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
