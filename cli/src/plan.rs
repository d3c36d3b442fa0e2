//! `spvlower plan`.

use crate::failure::{Failure, Result};
use crate::files;
use crate::options::choice;
use crate::planning::{PlanFlags, Planned, Request};
use spvlower_core::{BufferKind, Context};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for plan.json, the modules and the weights; with --emit mlir or dot, a file [default: -]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// The plan's files, its kernels as MLIR, or a drawing of its dispatches and buffers for Graphviz
    #[arg(long, value_name = "FORM", default_value = "files")]
    #[arg(value_parser = choice(&[("files", Emit::Files), ("mlir", Emit::Mlir), ("dot", Emit::Dot)]))]
    emit: Emit,

    #[command(flatten)]
    planning: PlanFlags,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Emit {
    Files,
    Mlir,
    Dot,
}

pub fn run(arguments: &Arguments) -> Result {
    let Arguments { output, emit, planning } = arguments;
    let output = output.as_deref().unwrap_or(Path::new("-"));
    if *emit == Emit::Files && output.as_os_str() == "-" {
        return Err(Failure::usage("a plan is several files, so -o must name a folder"));
    }
    let (mut context, target) = planning.context()?;
    let (arrays, keep_mlir) = (planning.read_arrays()?, *emit == Emit::Mlir);
    let source = files::read(&planning.program, &context.limits)?;
    let request = Request { target: target.as_ref(), arrays, needs_every_array: false, keep_mlir };
    let planned = planning.plan(&mut context, &source, request)?;
    match emit {
        Emit::Mlir => files::write(&[(output, planned.plan.mlir().as_bytes())]),
        Emit::Dot => files::write(&[(output, &collect(|out| planned.plan.write_dot(out)))]),
        Emit::Files => match contents(&mut context, &planned) {
            Ok(contents) => write_folder(output, &contents),
            Err(_) => Err(Failure::refused(&source.name, context.diagnostic())),
        },
    }
}

fn collect(write: impl FnOnce(&mut dyn FnMut(&[u8]))) -> Vec<u8> {
    let mut text = Vec::new();
    write(&mut |piece| text.extend_from_slice(piece));
    text
}

/// Each file's name and bytes. `plan.json` is last, so that it never names a file that is not there yet.
fn contents(
    context: &mut Context,
    Planned { program, plan, .. }: &Planned,
) -> std::result::Result<Vec<(String, Vec<u8>)>, spvlower_core::Error> {
    let mut contents = Vec::new();
    for (number, module) in plan.modules().enumerate() {
        let bytes = module.words().iter().flat_map(|word| word.to_le_bytes()).collect();
        contents.push((format!("kernel_{number}.spv"), bytes));
    }
    for (number, buffer) in (0..).zip(plan.buffers()).filter(|(_, buffer)| buffer.kind == BufferKind::Weights) {
        let mut bytes = vec![0; buffer.bytes as usize];
        context.write_weights(plan, program, number, 0, &mut bytes)?;
        contents.push((format!("weights_{number}.bin"), bytes));
    }
    contents.push(("plan.json".into(), collect(|out| plan.write_json(out))));
    Ok(contents)
}

fn write_folder(folder: &Path, contents: &[(String, Vec<u8>)]) -> Result {
    let missing: Vec<_> = folder.ancestors().take_while(|path| !path.exists()).collect();
    let paths: Vec<_> = contents.iter().map(|(name, _)| folder.join(name)).collect();
    let outputs: Vec<_> = paths.iter().zip(contents).map(|(path, (_, bytes))| (path.as_path(), &bytes[..])).collect();
    let made = fs::create_dir_all(folder).map_err(|error| Failure::io(&files::name(folder), "make the folder", &error));
    let written = made.and_then(|()| files::write(&outputs));
    if written.is_err() {
        // Only an empty folder can be removed this way.
        missing.into_iter().for_each(|path| drop(fs::remove_dir(path)));
    }
    written
}
