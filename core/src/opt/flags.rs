//! `mlir-opt`'s flags, and what they come to when functions are converted whole.

use crate::base::{Reporter, Result, fail};

const NARROW: &str = "emulate-lt-32-bit-scalar-types";
const FLOATS: &str = "emulate-unsupported-float-types";
const WIDE_INDEX: &str = "use-64bit-index";
const BOOL_BITS: &str = "bool-num-bits";
const CLIENT: &str = "client-api";

const DIALECTS: &str = "func arith math memref vector scf cf index complex tensor ub gpu std";

/// The options of all passes hold for the whole run.
#[derive(Clone, Copy)]
pub(crate) struct Flags {
    pub(super) bodies: bool,
    pub(super) signatures: bool,
    pub(super) gpu_modules: bool,
    pub(super) map_spaces: bool,
    pub(super) opencl_spaces: bool,
    pub(super) lower_abi: bool,
    pub(super) update_vce: bool,
    pub(super) split_input: bool,
    pub(super) emulate_narrow: bool,
    pub(super) emulate_floats: bool,
    pub(super) wide_index: bool,
    pub(super) bool_bits: u32,
}

impl Flags {
    pub const NONE: Self = Self {
        bodies: false,
        signatures: false,
        gpu_modules: false,
        map_spaces: false,
        opencl_spaces: false,
        lower_abi: false,
        update_vce: false,
        split_input: false,
        emulate_narrow: true,
        emulate_floats: true,
        wide_index: false,
        bool_bits: 8,
    };

    /// Adds `-name` or `-name=option=value option=value`, with one dash or two.
    pub fn add(&mut self, flag: &str, reporter: &Reporter) -> Result {
        let ([b'-', b'-', text @ ..] | [b'-', text @ ..]) = flag.as_bytes() else {
            return fail!(reporter, Usage, "expected a flag, found `{}`", flag.as_bytes());
        };
        let (name, options) = split_value(text);
        let dialect = name.strip_prefix(b"convert-").and_then(|rest| rest.strip_suffix(b"-to-spirv"));
        let known: &[&str] = match (name, dialect) {
            (_, Some(dialect)) if DIALECTS.as_bytes().split(|&byte| byte == b' ').any(|known| known == dialect) => {
                self.bodies = true;
                self.gpu_modules |= dialect == b"gpu";
                self.map_spaces |= matches!(dialect, b"gpu" | b"std");
                self.signatures |= matches!(dialect, b"gpu" | b"std" | b"func");
                &[NARROW, FLOATS, WIDE_INDEX, BOOL_BITS]
            }
            (b"map-memref-spirv-storage-class", _) => set(&mut self.map_spaces, &[CLIENT]),
            (b"spirv-lower-abi-attrs", _) => set(&mut self.lower_abi, &[]),
            (b"spirv-update-vce", _) => set(&mut self.update_vce, &[]),
            (b"split-input-file", _) => set(&mut self.split_input, &[]),
            // No casts cancel out, and every dialect is let through.
            (b"reconcile-unrealized-casts" | b"allow-unregistered-dialect", _) => &[],
            _ => {
                return fail!(
                    reporter,
                    Usage,
                    "unknown flag `{}`\n`spvlower opt --help` lists the flags",
                    flag.as_bytes()
                );
            }
        };
        let ([b'{', options @ .., b'}'] | options) = options.unwrap_or_default();
        for option in options.split(u8::is_ascii_whitespace).filter(|option| !option.is_empty()) {
            let (key, value) = split_value(option);
            if !known.iter().any(|known| known.as_bytes() == key) {
                return fail!(reporter, Usage, "`-{}` has no option `{}`", name, key);
            }
            if self.set_option(key, value.unwrap_or(b"true")).is_none() {
                return fail!(reporter, Usage, "`{}` cannot be `{}`", key, value.unwrap_or_default());
            }
        }
        Ok(())
    }

    fn set_option(&mut self, key: &[u8], value: &[u8]) -> Option<()> {
        let truth = match value {
            b"true" | b"True" | b"TRUE" | b"1" => Some(true),
            b"false" | b"False" | b"FALSE" | b"0" => Some(false),
            _ => None,
        };
        match core::str::from_utf8(key).ok()? {
            NARROW => self.emulate_narrow = truth?,
            FLOATS => self.emulate_floats = truth?,
            WIDE_INDEX => self.wide_index = truth?,
            BOOL_BITS => self.bool_bits = core::str::from_utf8(value).ok()?.parse().ok()?,
            _ => self.opencl_spaces = matches!(value, b"opencl" | b"vulkan").then_some(value == b"opencl")?,
        }
        Some(())
    }
}

fn set(flag: &mut bool, options: &'static [&'static str]) -> &'static [&'static str] {
    *flag = true;
    options
}

fn split_value(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    let mut parts = text.splitn(2, |&byte| byte == b'=');
    (parts.next().unwrap_or_default(), parts.next())
}
