//! The type converter. How a value is computed and how it is stored are separate questions.

mod compute;
mod storage;

pub(crate) use compute::{Element, Repr, Shape};
pub(crate) use storage::Storage;

use crate::base::Reporter;
use crate::ir::Ir;
use crate::options::{BoolBits, IndexBits, Options, TypeRules};
use crate::target::Target;

/// Answers questions about types for one target. A refusal is recorded with its reason.
#[derive(Clone, Copy)]
pub(crate) struct Converter<'c> {
    pub ir: &'c Ir,
    pub target: &'c Target,
    pub reporter: &'c Reporter,
    pub rules: TypeRules,
    pub emulate_narrow: bool,
    pub index_bits: u32,
    /// 1 or 8; under `opt`, 16 or 32 too.
    pub bool_bits: u32,
    /// Whether numbered and `gpu` memory spaces stand for storage classes.
    pub map_spaces: bool,
}

impl<'c> Converter<'c> {
    pub fn new(ir: &'c Ir, target: &'c Target, options: &Options, reporter: &'c Reporter) -> Self {
        Self {
            ir,
            target,
            reporter,
            rules: options.type_rules,
            emulate_narrow: !options.no_narrow_emulation,
            index_bits: if options.index_bits == IndexBits::SixtyFour { 64 } else { 32 },
            bool_bits: if options.bool_bits == BoolBits::One { 1 } else { 8 },
            map_spaces: true,
        }
    }
}
