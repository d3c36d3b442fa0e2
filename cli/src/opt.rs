//! `spvlower opt`.

use crate::failure::{Failure, Result};
use crate::files;
use crate::limits::LimitFlags;
use spvlower_core::Context;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

const FLAGS: &str = "\
Flags, with one dash or two:
  -convert-D-to-spirv[=OPTIONS]    Convert each function's whole body. D is func, arith, math, memref, vector, scf,
                                   cf, index, complex, tensor, ub, gpu or std; func, gpu and std make it a spirv.func
      emulate-lt-32-bit-scalar-types=BOOL, emulate-unsupported-float-types=BOOL, use-64bit-index=BOOL, bool-num-bits=8
  -map-memref-spirv-storage-class[=client-api=vulkan|opencl]
                                   Read memory spaces as storage classes, as gpu and std do
  -spirv-lower-abi-attrs           Turn the arguments of a gpu.module's kernels into variables, and add entry points
  -spirv-update-vce                Say which version, capabilities and extensions a converted gpu.module requires
  -split-input-file                Convert the parts between `// -----` lines one by one
  -reconcile-unrealized-casts, -allow-unregistered-dialect
                                   Always in effect
  -o FILE                          Where the text goes [default: standard output]";

#[derive(clap::Args)]
#[command(after_help = FLAGS)]
pub struct Arguments {
    /// mlir-opt's flags and the MLIR file [default: standard input], after any limits
    #[arg(value_name = "ARGUMENT", allow_hyphen_values = true)]
    words: Vec<OsString>,

    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(arguments: &Arguments) -> Result {
    let (mut input, mut output, mut flags) = (None, Path::new("-"), Vec::new());
    let mut words = arguments.words.iter();
    while let Some(word) = words.next() {
        match word.to_str().filter(|word| word.len() > 1 && word.starts_with('-')) {
            Some("-o" | "--o") => output = Path::new(words.next().ok_or(Failure::usage("-o needs a file"))?),
            Some(flag) => match flag.split_once('=') {
                Some(("-o" | "--o", path)) => output = Path::new(path),
                _ => flags.push(flag),
            },
            None if input.is_some() => return Err(Failure::usage("there is more than one input file")),
            None => input = Some(Path::new(word)),
        }
    }
    let mut context = Context::default();
    arguments.limits.apply(&mut context.limits);
    // A wrong flag is reported without waiting for the input.
    if context.opt(b"", flags.iter().copied(), &mut |_| {}).is_err() {
        return Err(Failure::flag("spvlower opt", context.diagnostic()));
    }
    let input = files::read(input.unwrap_or(Path::new("-")), &context.limits)?;
    let mut remarks = Vec::new();
    let done = context.opt(&input.bytes, flags, &mut |remark| {
        remark.render_remark(&input.name, &mut |piece| remarks.extend_from_slice(piece));
    });
    let Ok(text) = done else { return Err(Failure::refused(&input.name, context.diagnostic())) };
    // Remarks are advice: a closed standard error does not fail the command.
    let _ = std::io::stderr().write_all(&remarks);
    files::write(&[(output, text)])
}
