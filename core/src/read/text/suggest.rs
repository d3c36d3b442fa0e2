//! The way out of a name that is not known.

use crate::base::{Show, Sink, utf8, write};
use crate::ir::{OpKind, advice};

/// The second line of a refusal, with the line break before it.
pub(super) enum Help<'a> {
    None,
    Meant(&'a [u8]),
    Other(&'static str),
}

impl Show for Help<'_> {
    fn show(&self, out: &mut dyn Sink) {
        match self {
            Self::None => {}
            Self::Meant(name) => write(out, "\ndid you mean `{}`?", &[name]),
            Self::Other(help) => write(out, "\n{}", &[help]),
        }
    }
}

/// Whether so many insertions, deletions, replacements or swaps of neighbours turn `a` into `b`.
pub(super) fn within(edits: u32, mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if x != y {
            let swapped = match (a_rest, b_rest) {
                ([p, a @ ..], [q, b @ ..]) if (p, q) == (y, x) => (a, b),
                _ => (a_rest, b_rest),
            };
            // The depth of this recursion is at most `edits`.
            return edits > 0
                && [(a_rest, b), (a, b_rest), swapped, (a_rest, b_rest)].iter().any(|(a, b)| within(edits - 1, a, b));
        }
        (a, b) = (a_rest, b_rest);
    }
    a.len() + b.len() <= edits as usize
}

/// The candidate that `name` is most likely a misspelling of.
pub(super) fn nearest<'a>(name: &[u8], candidates: &mut dyn Iterator<Item = &'a [u8]>) -> Option<&'a [u8]> {
    let most = match name.len() {
        3..6 => 1,
        6..64 => 2,
        _ => return None,
    };
    let mut first_near = None;
    for candidate in candidates.filter(|candidate| candidate.len().abs_diff(name.len()) <= 2) {
        if within(1, name, candidate) {
            return Some(candidate);
        } else if first_near.is_none() && within(most, name, candidate) {
            first_near = Some(candidate);
        }
    }
    first_near
}

/// The way out of an operation that has no definition. A function that is not `in_kernel` was written to run once.
pub(super) fn for_operation(name: &[u8], in_kernel: bool) -> Help<'static> {
    let meant = || nearest(name, &mut OpKind::ALL.iter().map(|kind| kind.name().as_bytes())).map(Help::Meant);
    advice::for_unknown(utf8(name), in_kernel).map(Help::Other).or_else(meant).unwrap_or(Help::None)
}
