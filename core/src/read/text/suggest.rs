//! The way out of a name that is not known.

use crate::base::{Show, Sink, write};

/// The second line of a refusal, with the line break before it.
pub(super) enum Help<'a> {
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

/// Sequential loops would make every invocation repeat all the work, so no pass is named.
const SHARE_ITERATIONS: &str = "write it as an `scf.for` that starts at `gpu.thread_id` and steps by `gpu.block_dim`, \
    so that each invocation takes its own iterations";

const OUTLINE_KERNELS: &str = "make kernels of it with `mlir-opt --one-shot-bufferize=bufferize-function-boundaries \
    --convert-linalg-to-parallel-loops --lower-affine --scf-forall-to-parallel --gpu-map-parallel-loops \
    --convert-parallel-loops-to-gpu --gpu-launch-sink-index-computations --gpu-kernel-outlining`, \
    then lower and launch those";

const LINALG_IN_KERNEL: &str = "turn it into loops with `mlir-opt --one-shot-bufferize --convert-linalg-to-loops`; \
    every invocation runs them whole, so give each its own operands or launch only one";

const PARALLEL_LOOPS: [&str; 3] = ["scf.parallel", "scf.forall", "affine.parallel"];

/// Operations, by the start of their names, and the upstream pass that turns them into ones that can be lowered.
const PASSES: [(&str, &str); 6] = [
    ("tosa.", "tosa-to-linalg-pipeline"),
    ("tensor.", "one-shot-bufferize"),
    ("memref.reshape", "memref-expand"),
    ("memref.realloc", "expand-realloc"),
    ("builtin.unrealized", "reconcile-unrealized-casts"),
    ("unrealized", "reconcile-unrealized-casts"),
];

/// The way out of an operation that has no definition. A function that is not `in_kernel` was written to run once.
pub(super) fn for_operation(name: &[u8], in_kernel: bool) -> Help<'static> {
    let starts_with = |start: &str| name.starts_with(start.as_bytes());
    let (is_parallel, is_linalg) = (PARALLEL_LOOPS.into_iter().any(starts_with), starts_with("linalg."));
    if !in_kernel && (is_parallel || is_linalg || starts_with("tensor.") || starts_with("bufferization.")) {
        Help::Other(OUTLINE_KERNELS)
    } else if is_parallel {
        Help::Other(SHARE_ITERATIONS)
    } else if is_linalg {
        Help::Other(LINALG_IN_KERNEL)
    } else if let Some((_, pass)) = PASSES.into_iter().find(|(start, _)| starts_with(start)) {
        Help::Pass(pass.as_bytes())
    } else {
        nearest(name, &mut crate::ir::OpKind::ALL.iter().map(|kind| kind.name().as_bytes()))
            .map_or(Help::None, Help::Meant)
    }
}
