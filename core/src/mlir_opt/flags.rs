//! `mlir-opt`'s flags, and what they come to when functions are converted whole.

use crate::base::{Reporter, Result, fail};

/// A set of effects. The options of all passes hold for the whole run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flags(u16);

pub(super) const BODIES: u16 = 1;
pub(super) const SIGNATURES: u16 = 1 << 1;
pub(super) const GPU_MODULES: u16 = 1 << 2;
pub(super) const MAP_SPACES: u16 = 1 << 3;
pub(super) const LOWER_ABI: u16 = 1 << 4;
pub(super) const UPDATE_VCE: u16 = 1 << 5;
pub(super) const SPLIT_INPUT: u16 = 1 << 6;
pub(super) const REFUSE_NARROW: u16 = 1 << 7;
pub(super) const REFUSE_FLOATS: u16 = 1 << 8;
pub(super) const REFUSE_BOOLS: u16 = 1 << 9;
pub(super) const WIDE_INDEX: u16 = 1 << 10;
pub(super) const OPENCL_SPACES: u16 = 1 << 11;

const DIALECTS: [(&str, u16); 4] = [
    ("arith math memref vector scf cf index complex tensor ub", BODIES),
    ("func", BODIES | SIGNATURES),
    ("std", BODIES | SIGNATURES | MAP_SPACES),
    ("gpu", BODIES | SIGNATURES | MAP_SPACES | GPU_MODULES),
];

const OTHERS: [(&str, u16); 5] = [
    ("map-memref-spirv-storage-class", MAP_SPACES),
    ("spirv-lower-abi-attrs", LOWER_ABI),
    ("spirv-update-vce", UPDATE_VCE),
    ("split-input-file", SPLIT_INPUT),
    // No casts cancel out, and every dialect is let through.
    ("reconcile-unrealized-casts allow-unregistered-dialect", 0),
];

/// An option without a value is true.
const TRUE: &str = "true True TRUE 1 ";
const FALSE: &str = "false False FALSE 0";

/// Each option's name, whether the convert passes take it, its effect, and the values that turn that on and off.
const OPTIONS: [(&str, bool, u16, &str, &str); 5] = [
    ("emulate-lt-32-bit-scalar-types", true, REFUSE_NARROW, FALSE, TRUE),
    ("emulate-unsupported-float-types", true, REFUSE_FLOATS, FALSE, TRUE),
    ("use-64bit-index", true, WIDE_INDEX, TRUE, FALSE),
    ("bool-num-bits", true, REFUSE_BOOLS, "1 2 4 16 32 64", "8"),
    ("client-api", false, OPENCL_SPACES, "opencl", "vulkan"),
];

impl Flags {
    pub(super) fn has(self, effect: u16) -> bool {
        self.0 & effect != 0
    }

    /// Adds `-name` or `-name=option=value option=value`, with one dash or two.
    pub fn add(&mut self, flag: &[u8], reporter: &Reporter) -> Result {
        let ([b'-', b'-', text @ ..] | [b'-', text @ ..]) = flag else {
            return fail!(reporter, Usage, "expected a flag, found `{}`", flag);
        };
        let (name, options) = split_value(text);
        let dialect = name.strip_prefix(b"convert-").and_then(|rest| rest.strip_suffix(b"-to-spirv"));
        let table: &[_] = if dialect.is_some() { &DIALECTS } else { &OTHERS };
        let Some(&(_, effects)) = table.iter().find(|(names, _)| lists(names, dialect.unwrap_or(name))) else {
            return fail!(reporter, Usage, "unknown flag `{}`\n`spvlower opt --help` lists the flags", flag);
        };
        self.0 |= effects;
        let ([b'{', options @ .., b'}'] | options) = options;
        for option in options.split(u8::is_ascii_whitespace).filter(|option| !option.is_empty()) {
            let (key, value) = split_value(option);
            let applies = |of_converts| if of_converts { dialect.is_some() } else { effects == MAP_SPACES };
            match OPTIONS.iter().find(|option| lists(option.0, key) && applies(option.1)) {
                Some(&(.., effect, on, _)) if lists(on, value) => self.0 |= effect,
                Some(&(.., effect, _, off)) if lists(off, value) => self.0 &= !effect,
                Some(_) => return fail!(reporter, Usage, "`{}` cannot be `{}`", key, value),
                None => return fail!(reporter, Usage, "`-{}` has no option `{}`", name, key),
            }
        }
        Ok(())
    }
}

fn lists(words: &str, word: &[u8]) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word)
}

fn split_value(text: &[u8]) -> (&[u8], &[u8]) {
    let length = text.iter().take_while(|&&byte| byte != b'=').count();
    (text.get(..length).unwrap_or_default(), text.get(length + 1..).unwrap_or_default())
}
