//! From an operation's name, current or older, to its row in the table.

use crate::ir::OpKind;

const SLOTS: usize = 512;

/// Names differ most at their ends.
const fn slot(name: &[u8]) -> usize {
    let end = match (name.last_chunk(), name.last()) {
        (Some(end), _) => u64::from_le_bytes(*end),
        (_, Some(last)) => *last as u64,
        _ => 0,
    };
    (end.wrapping_add(name.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize
}

/// A hash table with linear probing.
#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static BY_HASH: [Option<OpKind>; SLOTS] = {
    let (mut table, mut row) = ([None; SLOTS], 0);
    while row < OpKind::ALL.len() {
        let mut at = slot(OpKind::NAMES[row].as_bytes());
        while table[at].is_some() {
            at = (at + 1) % SLOTS;
        }
        table[at] = Some(OpKind::ALL[row]);
        row += 1;
    }
    table
};

/// The operation with this name.
#[cfg_attr(not(small), inline(always))]
pub(super) fn current(name: &[u8]) -> Option<OpKind> {
    let mut at = slot(name);
    loop {
        let kind = (*BY_HASH.get(at)?)?;
        if kind.is_named(name) {
            return Some(kind);
        }
        at = (at + 1) % SLOTS;
    }
}

/// The dialects that took over the standard dialect's operations, most under the same names.
const HEIRS: &str = "func. arith. math. memref. cf.";

/// Older names of operations, each with the current one after it.
const RENAMED: &str = "\
    vector.splat vector.broadcast splat vector.broadcast \
    vector.extractelement vector.extract vector.insertelement vector.insert extract_element tensor.extract \
    arith.maxf arith.maximumf maxf arith.maximumf arith.minf arith.minimumf minf arith.minimumf \
    math.abs math.absf ceilf math.ceil floorf math.floor fmaf math.fma \
    and arith.andi or arith.ori xor arith.xori arith.addui_carry arith.addui_extended \
    divi_signed arith.divsi divi_unsigned arith.divui remi_signed arith.remsi remi_unsigned arith.remui \
    ceildivi_signed arith.ceildivsi floordivi_signed arith.floordivsi \
    shift_left arith.shli shift_right_signed arith.shrsi shift_right_unsigned arith.shrui \
    zexti arith.extui sexti arith.extsi fpext arith.extf fptrunc arith.truncf \
    memref_cast memref.cast memref_reinterpret_cast memref.reinterpret_cast get_global_memref memref.get_global";

/// The operation with any name, such as `return` or `std.zexti`, and its format unless that is the current one.
pub(super) fn any(name: &[u8]) -> Option<(OpKind, &'static str)> {
    let name = name.strip_prefix(b"std.").unwrap_or(name);
    if let Some(kind) = joined(b"", name).or_else(|| words(HEIRS).find_map(|heir| joined(heir, name))) {
        return Some((kind, ""));
    }
    let kind = joined(b"", look_up(RENAMED, &|older| older == name)?)?;
    let format = match kind {
        OpKind::Broadcast => "% {} : R",
        OpKind::Extract => "% [ <% : 1> ] {} : 0 E",
        OpKind::Insert => "% , % [ <% : 2> ] {} : 1 +",
        _ => "",
    };
    Some((kind, format))
}

fn joined(dialect: &[u8], name: &[u8]) -> Option<OpKind> {
    let mut whole = heapless::Vec::<u8, 64>::new();
    dialect.iter().chain(name).try_for_each(|&byte| whole.push(byte)).ok()?;
    current(&whole)
}

/// The words of a table that is kept as one string, which takes less room than a string for each.
pub(super) fn words(mut table: &str) -> impl Iterator<Item = &[u8]> {
    fn next<'t>(table: &mut &'t str) -> Option<&'t [u8]> {
        let (word, rest) = table.split_at_checked(table.bytes().take_while(|&byte| byte != b' ').count())?;
        *table = rest.get(1..).unwrap_or_default();
        (!word.is_empty()).then_some(word.as_bytes())
    }
    core::iter::from_fn(move || next(&mut table))
}

/// The second word of the first pair in `table` whose first word `matches`.
pub(super) fn look_up(table: &'static str, matches: &dyn Fn(&[u8]) -> bool) -> Option<&'static [u8]> {
    let mut words = words(table);
    loop {
        let (key, value) = (words.next()?, words.next()?);
        if matches(key) {
            return Some(value);
        }
    }
}
