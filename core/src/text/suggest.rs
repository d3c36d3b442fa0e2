//! The way out of a name that is not known.

use crate::base::{Show, Sink, write};

/// The second line of a refusal, with the line break before it.
#[derive(Default)]
pub(super) enum Help<'a> {
    #[default]
    None,
    Meant(&'a [u8]),
    Pass(&'a [u8]),
    Other(&'static str),
}

impl Show for Help<'_> {
    fn show(&self, out: &mut dyn Sink) {
        match self {
            Self::None => {}
            Self::Meant(name) => write(out, "\ndid you mean `{}`?", &[name]),
            Self::Pass(pass) => write(out, "\nremove it first with `mlir-opt --{}`", &[pass]),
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
    let mut near =
        candidates.filter(|candidate| candidate.len().abs_diff(name.len()) <= 2 && within(most, name, candidate));
    let first = near.next()?;
    Some([first].into_iter().chain(near).find(|candidate| within(1, name, candidate)).unwrap_or(first))
}

/// Operations, by the start of their names, and the upstream pass that turns them into ones that can be lowered.
const PASSES: &str = "\
    linalg. convert-linalg-to-loops tosa. tosa-to-linalg-pipeline \
    tensor. one-shot-bufferize bufferization. one-shot-bufferize \
    scf.parallel convert-scf-to-cf scf.forall scf-forall-to-for affine.parallel lower-affine \
    memref.reshape memref-expand memref.realloc expand-realloc \
    builtin.unrealized reconcile-unrealized-casts unrealized reconcile-unrealized-casts \
    shape. convert-shape-to-std sparse_tensor. sparsification quant. lower-quant-ops";

/// The way out of an operation that is not in the table.
pub(super) fn for_operation(name: &[u8]) -> Help<'static> {
    let pass = super::spelling::look_up(PASSES, &|start| name.starts_with(start));
    let meant = nearest(name, &mut crate::ir::OpKind::ALL.iter().map(|kind| kind.name().as_bytes()));
    match (pass, meant) {
        _ if name.starts_with(b"gpu.launch") => {
            Help::Other("a kernel cannot launch another; `--gpu-kernel-outlining` makes a kernel of a `gpu.launch`")
        }
        (Some(pass), _) => Help::Pass(pass),
        (None, Some(meant)) => Help::Meant(meant),
        (None, None) => Help::None,
    }
}
