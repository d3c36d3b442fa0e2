//! `spvlower compile`.

use crate::failure::{Failure, Result};
use crate::files::{self, Input};
use crate::flags::{LimitFlags, TypeFlags, choice};
use spvlower_core::{Bind, Bound, Context, Entry, Error, FastMath, FixedBuffer, NarrowFloats, Options, Scalars};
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

    /// One kernel, as `kernel` or `module::kernel` [default: all of them]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,

    /// Override the workgroup size in the file
    #[arg(long, value_name = "X,Y,Z", value_parser = workgroup_size)]
    workgroup_size: Option<[u32; 3]>,

    /// Fix argument N's dynamic sizes (N=?x8) or its value (N=42); may be repeated
    #[arg(long, value_name = "N=VALUE", value_parser = bind)]
    bind: Vec<(u32, Value)>,

    /// Where scalar arguments go
    #[arg(long, value_name = "PLACE", default_value = "push")]
    #[arg(value_parser = choice(&[("push", Scalars::Push), ("uniform", Scalars::Uniform), ("buffer", Scalars::Buffer)]))]
    scalars: Scalars,

    /// Promise that no argument that is written overlaps another
    #[arg(long)]
    no_alias: bool,

    /// Except these arguments from --no-alias; may be repeated
    #[arg(long, value_name = "A,B", value_parser = overlapping)]
    may_alias: Vec<Vec<u32>>,

    /// Promise that the pipeline has subgroups of this size
    #[arg(long, value_name = "N")]
    subgroup_size: Option<u32>,

    /// Add these of MLIR's flags to every operation: reassoc, nnan, ninf, nsz, arcp, contract, afn, fast
    #[arg(long, value_name = "FLAGS", value_delimiter = ',', value_parser = fastmath)]
    fastmath: Vec<FastMath>,

    /// With `relaxed`, emulated floats stay f32 and round only at stores and bitcasts
    #[arg(long, value_name = "MODE", default_value = "exact")]
    #[arg(value_parser = choice(&[("exact", NarrowFloats::Exact), ("relaxed", NarrowFloats::Relaxed)]))]
    narrow_floats: NarrowFloats,

    #[command(flatten)]
    types: TypeFlags,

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
    let target = arguments.types.target(&mut context)?;
    arguments.limits.apply(&mut context.limits);

    let bound: Vec<_> = arguments.bind.iter().map(|(argument, value)| Bind::new(*argument, value.borrow())).collect();
    let may_alias = arguments.may_alias.concat();
    let mut options = arguments.types.options(target.as_ref());
    options.entry = arguments.entry.as_deref().map_or(Entry::All, Entry::Named);
    options.workgroup_size = arguments.workgroup_size;
    options.bound = &bound;
    options.scalars = arguments.scalars;
    options.no_alias = arguments.no_alias;
    options.subgroup_size = arguments.subgroup_size;
    options.may_alias = &may_alias;
    options.fastmath = arguments.fastmath.iter().fold(FastMath::NONE, |all, &flag| all | flag);
    options.narrow_floats = arguments.narrow_floats;

    let mut input = files::read(&arguments.input, &context.limits)?;
    // The spare memory is a guess, and the heap takes over where it falls short.
    if let Some(spare) = input.spare.take() {
        let buffer = FixedBuffer::from(spare);
        let mut first = Context::new(&buffer);
        first.limits = context.limits;
        let done = lower(&mut first, &input, &options, arguments);
        if first.diagnostic().error() != Error::OutOfMemory {
            return done;
        }
    }
    lower(&mut context, &input, &options, arguments)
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

/// A [`Bound`] that owns its shape.
#[derive(Clone)]
enum Value {
    Shape(Vec<i64>),
    Scalar(Bound<'static>),
}

impl Value {
    fn borrow(&self) -> Bound<'_> {
        match self {
            Self::Shape(sizes) => Bound::Shape(sizes),
            Self::Scalar(value) => *value,
        }
    }
}

type Parsed<T> = std::result::Result<T, String>;

fn bind(text: &str) -> Parsed<(u32, Value)> {
    let (argument, value) = text.split_once('=').ok_or("expected N=VALUE, such as 0=?x8 or 2=42")?;
    let argument = argument.trim().parse().map_err(|_| "expected an argument's position before the `=`")?;
    let value = match value.trim() {
        "true" => Value::Scalar(Bound::Integer(1)),
        "false" => Value::Scalar(Bound::Integer(0)),
        shape if shape.contains(['x', '?']) => Value::Shape(shape.split('x').map(size).collect::<Parsed<_>>()?),
        value => Value::Scalar(number(value)?),
    };
    Ok((argument, value))
}

fn size(text: &str) -> Parsed<i64> {
    match text {
        "?" => Ok(-1),
        _ => text.parse().ok().filter(|&size| size >= 0).ok_or("each size of a shape is a whole number or `?`".into()),
    }
}

fn number(text: &str) -> Parsed<Bound<'static>> {
    match (text.parse::<i64>(), text.parse::<u64>()) {
        (Ok(integer), _) => Ok(Bound::Integer(integer)),
        (_, Ok(large)) => {
            Err(format!("integers are signed: write {} for an i64, or {large}.0 for a float", large as i64))
        }
        _ => text.parse().map(Bound::Float).map_err(|_| "expected a number, true, false or a shape such as ?x8".into()),
    }
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

fn workgroup_size(text: &str) -> Parsed<[u32; 3]> {
    match numbers(text).filter(|sizes| !sizes.contains(&0)).as_deref() {
        Some(&[x]) => Ok([x, 1, 1]),
        Some(&[x, y]) => Ok([x, y, 1]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected up to three positive numbers, such as 64,1,1".into()),
    }
}

fn overlapping(text: &str) -> Parsed<Vec<u32>> {
    numbers(text)
        .filter(|list| list.len() > 1)
        .ok_or("expected the positions of two or more arguments, such as 0,1".into())
}

fn fastmath(name: &str) -> Parsed<FastMath> {
    FastMath::from_name(name.trim().as_bytes())
        .ok_or("expected none, reassoc, nnan, ninf, nsz, arcp, contract, afn or fast".into())
}
