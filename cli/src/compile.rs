//! `spvlower compile`.

use crate::failure::{Failure, Result};
use crate::files::{self, Input};
use crate::limits::LimitFlags;
use crate::options::{LoweringFlags, choice};
use spvlower_core::{Context, Options};
use std::borrow::Cow;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The MLIR file, or - for standard input
    input: PathBuf,

    /// Where the module goes, or - for standard output
    #[arg(short, long, value_name = "OUT.spv")]
    output: PathBuf,

    /// Also write the kernels' interfaces, and what they need from the device
    #[arg(long, value_name = "OUT.json")]
    reflect: Option<PathBuf>,

    /// The binary, or the same module as text in MLIR's spirv dialect
    #[arg(long, value_name = "FORM", default_value = "spv")]
    #[arg(value_parser = choice(&[("spv", Emit::Binary), ("mlir", Emit::Dialect)]))]
    emit: Emit,

    #[command(flatten)]
    lowering: LoweringFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy)]
enum Emit {
    Binary,
    Dialect,
}

pub fn run(arguments: &Arguments) -> Result {
    if arguments.reflect.as_ref().is_some_and(|reflect| files::collide(reflect, &arguments.output)) {
        return Err(Failure::usage("-o and --reflect name the same output"));
    }
    let mut context = Context::default();
    let flags = &arguments.lowering;
    let target = flags.types.target(&mut context).map_err(|_| Failure::flag("--target", context.diagnostic()))?;
    arguments.limits.apply(&mut context.limits);
    let input = files::read(&arguments.input, &context.limits)?;
    flags.with_options(target.as_ref(), |options| lower(&mut context, &input, options, arguments))
}

/// Lowers the input and writes the outputs.
fn lower(context: &mut Context, input: &Input, options: &Options, arguments: &Arguments) -> Result {
    let lowered = match arguments.emit {
        Emit::Binary => context.compile(&input.bytes, options).map(|module| (little_endian(module.words()), module)),
        Emit::Dialect => {
            context.compile_to_mlir(&input.bytes, options).map(|(text, module)| (text.as_bytes().into(), module))
        }
    };
    let Ok((bytes, module)) = lowered else {
        return Err(Failure::refused(&input.name, context.diagnostic()));
    };
    let mut outputs = vec![(arguments.output.as_path(), &*bytes)];
    let mut json = Vec::new();
    if let Some(path) = &arguments.reflect {
        module.write_json(&mut |piece| json.extend_from_slice(piece));
        outputs.push((path, &json));
    }
    files::write(&outputs)
}

/// The file is the same on every host.
fn little_endian(words: &[u32]) -> Cow<'_, [u8]> {
    match cfg!(target_endian = "little") {
        true => Cow::Borrowed(bytemuck::cast_slice(words)),
        false => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
    }
}
