//! The flags that several commands share.

use crate::failure::{Failure, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use spvlower_core::{BoolBits, Context, IndexBits, Limits, Options, Target, TypeRules};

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
    pub fn target(&self, context: &mut Context) -> Result<Option<Target>> {
        let target = self.target.as_deref().map(|text| context.target(text)).transpose();
        target.map_err(|_| Failure::flag("--target", context.diagnostic()))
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

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// How deeply regions, calls, types, attributes and expressions may nest
    #[arg(long, value_name = "N", default_value_t = Limits::default().nesting)]
    max_nesting: u32,

    /// Dimensions of a shape, up to 32
    #[arg(long, value_name = "N", default_value_t = Limits::default().rank)]
    max_rank: u32,

    /// Lanes of one vector
    #[arg(long, value_name = "N", default_value_t = Limits::default().lanes)]
    max_lanes: u32,

    /// Bytes of source text
    #[arg(long, value_name = "N", default_value_t = Limits::default().input_bytes)]
    max_input_bytes: u32,

    /// Steps that unrolling, inlining and splats may add
    #[arg(long, value_name = "N", default_value_t = Limits::default().expansion)]
    max_expansion: u32,
}

impl LimitFlags {
    pub fn apply(&self, limits: &mut Limits) {
        limits.nesting = self.max_nesting;
        limits.rank = self.max_rank;
        limits.lanes = self.max_lanes;
        limits.input_bytes = self.max_input_bytes;
        limits.expansion = self.max_expansion;
    }
}
