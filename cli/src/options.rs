//! The flags that stand for `Options`. The conformance crate compiles this file too, to read its tests' flags.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spvlower_core::{
    Asserts, Bind, BoolBits, Bound, Context, DYNAMIC, Doubles, Entry, Error, FastMath, IndexBits, NarrowFloats,
    Options, Scalars, Target, TypeRules,
};

/// Parses one of a few words.
pub fn choice<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word)).try_map(|given| {
        choices.iter().find(|(word, _)| *word == given).map(|&(_, value)| value).ok_or("no such choice")
    })
}

/// What decides how a type is converted.
#[derive(clap::Args)]
pub struct TypeFlags {
    /// A preset (see `spvlower targets`) or a `#spirv.target_env<…>` [default: the file's, else vulkan1.0]
    #[arg(long, value_name = "T")]
    target: Option<String>,

    /// Bits that an i1 takes in memory
    #[arg(long, value_name = "BITS", default_value = "8")]
    #[arg(value_parser = choice(&[("8", BoolBits::Eight), ("1", BoolBits::One)]))]
    bool_bits: BoolBits,

    /// The width of index
    #[arg(long, value_name = "BITS", default_value = "32")]
    #[arg(value_parser = choice(&[("32", IndexBits::ThirtyTwo), ("64", IndexBits::SixtyFour)]))]
    index_bits: IndexBits,

    /// With `mlir`, convert types exactly as MLIR does, and refuse what it refuses
    #[arg(long, value_name = "RULES", default_value = "default")]
    #[arg(value_parser = choice(&[("default", TypeRules::Default), ("mlir", TypeRules::Mlir)]))]
    type_rules: TypeRules,

    /// Refuse types narrower than 32 bits that the target lacks
    #[arg(long)]
    no_narrow_emulation: bool,
}

impl TypeFlags {
    pub fn target(&self, context: &mut Context) -> Result<Option<Target>, Error> {
        self.target.as_deref().map(|text| context.target(text)).transpose()
    }

    pub fn options<'a>(&self, target: Option<&'a Target>) -> Options<'a> {
        let mut options = Options::default();
        options.target = target;
        options.bool_bits = self.bool_bits;
        options.index_bits = self.index_bits;
        options.type_rules = self.type_rules;
        options.no_narrow_emulation = self.no_narrow_emulation;
        options
    }
}

/// What decides how a kernel is lowered.
#[derive(clap::Args)]
pub struct LoweringFlags {
    /// One kernel, as `kernel` or `module::kernel` [default: all of them]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,

    /// Override the workgroup size in the file
    #[arg(long, value_name = "X,Y,Z", value_parser = axes)]
    workgroup_size: Option<[u32; 3]>,

    /// Fix argument N's dynamic sizes (N=?x8), offset (N.offset=4), strides (N.strides=?,1) or value (N=42); may be repeated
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

    /// With `narrow`, f64 is computed in f32 where the target lacks Float64
    #[arg(long, value_name = "MODE", default_value = "exact")]
    #[arg(value_parser = choice(&[("exact", Doubles::Exact), ("narrow", Doubles::Narrow)]))]
    f64: Doubles,

    /// Whether a failed `cf.assert` is reported in a buffer of one word, or assertions are left out
    #[arg(long, value_name = "MODE", default_value = "report")]
    #[arg(value_parser = choice(&[("report", Asserts::Report), ("drop", Asserts::Drop)]))]
    asserts: Asserts,

    /// The size of `gpu.dynamic_shared_memory` [default: what the kernel's launches give]
    #[arg(long, value_name = "BYTES")]
    dynamic_shared_memory: Option<u32>,

    /// Add the source's names and lines, for tools like RenderDoc
    #[arg(long)]
    debug_info: bool,

    #[command(flatten)]
    pub types: TypeFlags,
}

impl LoweringFlags {
    /// Calls `action` with the options that the flags stand for.
    pub fn with_options<T>(&self, target: Option<&Target>, action: impl FnOnce(&Options) -> T) -> T {
        let bound: Vec<_> = self.bind.iter().map(|(argument, value)| Bind::new(*argument, value.borrow())).collect();
        let may_alias = self.may_alias.concat();
        let mut options = self.types.options(target);
        options.entry = self.entry.as_deref().map_or(Entry::All, Entry::Named);
        options.workgroup_size = self.workgroup_size;
        options.bound = &bound;
        options.scalars = self.scalars;
        options.no_alias = self.no_alias;
        options.subgroup_size = self.subgroup_size;
        options.may_alias = &may_alias;
        options.fastmath = self.fastmath.iter().fold(FastMath::NONE, |all, &flag| all | flag);
        options.narrow_floats = self.narrow_floats;
        options.f64 = self.f64;
        options.asserts = self.asserts;
        options.dynamic_shared_memory = self.dynamic_shared_memory;
        options.debug_info = self.debug_info;
        action(&options)
    }
}

/// A [`Bound`] that owns its shape or strides.
#[derive(Clone)]
enum Value {
    Shape(Vec<i64>),
    Strides(Vec<i64>),
    Scalar(Bound<'static>),
}

impl Value {
    fn borrow(&self) -> Bound<'_> {
        match self {
            Self::Shape(sizes) => Bound::Shape(sizes),
            Self::Strides(strides) => Bound::Strides(strides),
            Self::Scalar(value) => *value,
        }
    }
}

type Parsed<T> = Result<T, String>;

fn bind(text: &str) -> Parsed<(u32, Value)> {
    let (argument, value) = text.split_once('=').ok_or("expected N=VALUE, such as 0=?x8 or 2=42")?;
    let (argument, part) = argument.split_once('.').map_or((argument, None), |(n, part)| (n, Some(part.trim())));
    let argument = argument.trim().parse().map_err(|_| "expected an argument's position before the `=`")?;
    let value = match value.trim() {
        offset if part == Some("offset") => Value::Scalar(Bound::Offset(layout_part(offset)?)),
        strides if part == Some("strides") => {
            Value::Strides(strides.trim_matches(['[', ']']).split([',', 'x']).map(layout_part).collect::<Parsed<_>>()?)
        }
        _ if part.is_some() => return Err("expected N.offset or N.strides before the `=`".into()),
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

fn layout_part(text: &str) -> Parsed<i64> {
    match text.trim() {
        "?" => Ok(DYNAMIC),
        text => text.parse().map_err(|_| "an offset or a stride is a whole number or `?`".into()),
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

/// Parses a count for each of the three axes. Those that are left out are 1.
pub fn axes(text: &str) -> Parsed<[u32; 3]> {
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
