//! From an operation's name, current or older, to its row in the table.

use super::lexer::roll;
use crate::ir::OpKind::{self, *};

const SLOTS: usize = 1024;

const fn slot(hash: u32) -> usize {
    (hash.wrapping_mul(0x9e37_79b9) >> 22) as usize
}

/// A hash table with linear probing.
#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static BY_HASH: [Option<OpKind>; SLOTS] = {
    let (mut table, mut row) = ([None; SLOTS], 0);
    while row < OpKind::ALL.len() {
        let (name, mut hash, mut at) = (OpKind::NAMES[row].as_bytes(), 0, 0);
        while at < name.len() {
            (hash, at) = (roll(hash, name[at]), at + 1);
        }
        at = slot(hash);
        while table[at].is_some() {
            at = (at + 1) % SLOTS;
        }
        table[at] = Some(OpKind::ALL[row]);
        row += 1;
    }
    table
};

/// The operation called `dialect` and `name` together, whose hash is given.
#[inline]
pub(super) fn current(dialect: &[u8], name: &[u8], hash: u32) -> Option<OpKind> {
    let mut probes = (slot(hash)..slot(hash) + SLOTS).map_while(|at| *BY_HASH.get(at % SLOTS)?);
    probes.find(|kind| kind.name().as_bytes().strip_prefix(dialect) == Some(name))
}

/// The dialects that took over the standard dialect's operations, most under the same names.
const HEIRS: [&str; 6] = ["", "func.", "arith.", "math.", "memref.", "cf."];

/// Operations that were renamed, with their format if that was different.
const RENAMED: &[(&str, OpKind, &str)] = &[
    ("vector.splat", Broadcast, "% {} : R"),
    ("vector.extractelement", Extract, "% [ <% : 1> ] {} : 0 E"),
    ("vector.insertelement", Insert, "% , % [ <% : 2> ] {} : 1 +"),
    ("splat", Broadcast, "% {} : R"),
    ("arith.maxf", MaximumF, ""),
    ("arith.minf", MinimumF, ""),
    ("maxf", MaximumF, ""),
    ("minf", MinimumF, ""),
    ("math.abs", AbsF, ""),
    ("ceilf", Ceil, ""),
    ("floorf", Floor, ""),
    ("fmaf", Fma, ""),
    ("and", AndI, ""),
    ("or", OrI, ""),
    ("xor", XOrI, ""),
    ("divi_signed", DivSI, ""),
    ("divi_unsigned", DivUI, ""),
    ("remi_signed", RemSI, ""),
    ("remi_unsigned", RemUI, ""),
    ("ceildivi_signed", CeilDivSI, ""),
    ("floordivi_signed", FloorDivSI, ""),
    ("shift_left", ShLI, ""),
    ("shift_right_signed", ShRSI, ""),
    ("shift_right_unsigned", ShRUI, ""),
    ("zexti", ExtUI, ""),
    ("sexti", ExtSI, ""),
    ("fpext", ExtF, ""),
    ("fptrunc", TruncF, ""),
    ("arith.addui_carry", AddUIExtended, ""),
    ("memref_cast", MemRefCast, ""),
    ("memref_reinterpret_cast", ReinterpretCast, ""),
    ("get_global_memref", GetGlobal, ""),
    ("extract_element", TensorExtract, ""),
];

/// The operation with any name, such as `return` or `std.zexti`, and its format unless that is the current one.
pub(super) fn any(name: &[u8]) -> Option<(OpKind, &'static str)> {
    let name = name.strip_prefix(b"std.").unwrap_or(name);
    let inherited = HEIRS
        .iter()
        .find_map(|heir| current(heir.as_bytes(), name, heir.as_bytes().iter().chain(name).copied().fold(0, roll)));
    let renamed = || RENAMED.iter().find(|(old, ..)| old.as_bytes() == name).map(|&(_, kind, format)| (kind, format));
    inherited.map(|kind| (kind, "")).or_else(renamed)
}
