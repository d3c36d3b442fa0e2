//! What to do about an operation that a kernel cannot hold.

use crate::base::{Error, Failed, Reporter};
use crate::ir::{Function, Ir, Op};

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
const PASSES: [(&str, &str); 5] = [
    ("tosa.", "remove it first with `mlir-opt --tosa-to-linalg-pipeline`"),
    ("tensor.", "remove it first with `mlir-opt --one-shot-bufferize`"),
    ("memref.reshape", "remove it first with `mlir-opt --memref-expand`"),
    ("memref.realloc", "remove it first with `mlir-opt --expand-realloc`"),
    ("builtin.unrealized", "remove it first with `mlir-opt --reconcile-unrealized-casts`"),
];

/// The way out of the operation with this name. A function that is not `in_kernel` was written to run once.
pub(crate) fn way_out(name: &str, in_kernel: bool) -> Option<&'static str> {
    let starts_with = |start: &str| name.starts_with(start);
    let (is_parallel, is_linalg) = (PARALLEL_LOOPS.into_iter().any(starts_with), starts_with("linalg."));
    if !in_kernel && (is_parallel || is_linalg || starts_with("tensor.") || starts_with("bufferization.")) {
        Some(OUTLINE_KERNELS)
    } else if is_parallel {
        Some(SHARE_ITERATIONS)
    } else if is_linalg {
        Some(LINALG_IN_KERNEL)
    } else {
        PASSES.into_iter().find(|(start, _)| starts_with(start)).map(|(_, advice)| advice)
    }
}

impl Ir {
    /// Whether a function is device code, and not written to run once.
    pub fn is_device_code(&self, function: &Function) -> bool {
        function.is_gpu || function.is_kernel || self.scopes.at(function.scope).is_gpu
    }

    /// Refuses an operation of `function` that has the trait `Host`.
    pub fn refuse_in_kernel(&self, op: &Op, function: &Function, reporter: &Reporter) -> Failed {
        const OUTLINE: &str = "`mlir-opt --gpu-kernel-outlining` makes a kernel of each `gpu.launch`; lower those";
        let name = self.op_name(op);
        let (template, help) = match way_out(name, self.is_device_code(function)) {
            None if name.starts_with("gpu.") => ("`{}` runs on the host, so a kernel cannot hold it\n{}", OUTLINE),
            help => ("the operation `{}` is not supported in a kernel\n{}", help.unwrap_or_default()),
        };
        reporter.fail(Error::Unsupported, template, &[&name, &help])
    }
}
