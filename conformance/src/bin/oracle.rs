//! Compares random programs with the interpreter, and saves each that fails, shrunk, as a file test.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::Parser;
use spvlower_conformance::oracle::{Program, shrink};
use spvlower_conformance::{CLASSES, Checker, Class};

/// Compares random programs with the interpreter, and saves each that fails, shrunk, as a file test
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
    /// Where failing programs go
    #[arg(long, default_value = "target/oracle")]
    failures: PathBuf,
    /// Print the programs, and check nothing
    #[arg(long)]
    print: bool,
}

fn check(program: &Program, classes: &[&'static Class]) -> Result<(), (&'static Class, String)> {
    let checker = Checker::new(program.to_kernel("random"));
    classes.iter().try_for_each(|&class| {
        let outcome = std::panic::catch_unwind(|| checker.check(class)).unwrap_or_else(|_| Err(anyhow!("panicked")));
        outcome.map_err(|error| (class, format!("{error:#}")))
    })
}

/// `refused`, `invalid` or `wrong`. Shrinking keeps to one.
fn kind(failure: &str) -> Option<&str> {
    failure.split(':').next()
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let seeds = arguments.first..arguments.first + arguments.count;
    if arguments.print {
        seeds.for_each(|seed| println!("{}// -----", Program::from_seed(seed).to_mlir()));
        return Ok(ExitCode::SUCCESS);
    }
    let classes = if arguments.class.is_empty() { CLASSES.iter().collect() } else { arguments.class };
    let (start, mut failures) = (Instant::now(), 0);
    for seed in seeds {
        // If the driver crashes, this is the last word.
        eprint!("seed {seed}\r");
        let program = Program::from_seed(seed);
        let Err((class, mut failure)) = check(&program, &classes) else { continue };
        let small = shrink(program, |candidate| match check(candidate, &[class]) {
            Err((_, other)) if kind(&other) == kind(&failure) => {
                failure = other;
                true
            }
            _ => false,
        });
        let path = arguments.failures.join(format!("seed_{seed}.mlir"));
        fs::create_dir_all(&arguments.failures)?;
        fs::write(&path, small.to_mlir())?;
        println!("{} on {}: {failure}", path.display(), class.name);
        failures += 1;
    }
    println!("{} of {} programs agree, in {:.0?}", arguments.count - failures, arguments.count, start.elapsed());
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
