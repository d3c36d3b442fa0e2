//! The `spvlower` command.

mod compile;
mod failure;
mod files;
mod layout;
mod limits;
mod opt;
mod options;
mod targets;

use clap::Parser;
use std::process::ExitCode;

/// Lowers MLIR kernels to SPIR-V.
///
/// The status is 0 on success, 1 for a refused input and 2 for a wrong command line.
#[derive(Parser)]
#[command(name = "spvlower", version)]
#[allow(clippy::large_enum_variant, reason = "a process has one")]
enum Command {
    /// Lower the kernels in a file to one SPIR-V module
    Compile(compile::Arguments),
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
        Command::Opt(arguments) => opt::run(&arguments),
        Command::Type(arguments) => layout::run(&arguments),
        Command::Targets => targets::run(),
    };
    done.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
