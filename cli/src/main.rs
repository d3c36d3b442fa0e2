//! The `spvlower` command.

mod arrays;
mod compile;
mod failure;
mod files;
mod layout;
mod limits;
mod opt;
mod options;
mod plan;
mod planning;
mod progress;
mod report;
mod run;
mod targets;

use clap::Parser;
use std::process::ExitCode;

/// Lowers MLIR kernels to SPIR-V, and plans and runs whole programs.
///
/// The status is 0 on success, 1 for a refused input and 2 for a wrong command line.
#[derive(Parser)]
#[command(name = "spvlower", version)]
#[allow(clippy::large_enum_variant, reason = "a process has one")]
enum Command {
    /// Lower the kernels in a file to one SPIR-V module
    Compile(compile::Arguments),
    /// Plan a whole program for a target: its modules, buffers and dispatches
    Plan(plan::Arguments),
    /// Plan a whole program for a Vulkan device, and run it
    Run(run::Arguments),
    /// Convert functions to the spirv dialect and print the file, as mlir-opt does
    Opt(opt::Arguments),
    /// Print the SPIR-V type and memory layout of an MLIR type, or why there is none
    Type(layout::Arguments),
    /// List the presets that --target takes
    Targets,
}

fn main() -> ExitCode {
    let done = match Command::parse() {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Plan(arguments) => plan::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Opt(arguments) => opt::run(&arguments),
        Command::Type(arguments) => layout::run(&arguments),
        Command::Targets => targets::run(),
    };
    done.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
