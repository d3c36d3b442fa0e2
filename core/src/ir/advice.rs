//! What to do about code that is not a kernel, or that a kernel cannot hold. No advice leads back to itself.

use super::ops::{Mapping, Trait};
use super::{BlockId, Foreign, Function, Ir, Op, OpId, OpKind};
use crate::base::{Error, Failed, Reporter, Result, Span, fail};

const PROGRAM: &str = "`spvlower run FILE --input X.npy` runs the whole program, \
    and `spvlower plan FILE -o FOLDER` writes its modules and dispatches";

const LAUNCH: &str = "`spvlower run FILE --input X.npy` runs it whole; to lower only its kernels, make them with \
    `mlir-opt FILE --gpu-launch-sink-index-computations --gpu-kernel-outlining -o kernels.mlir`";

const PLAIN_FUNCTION: &str = "mark a `gpu.func` as `kernel`, or name a `func.func` with the option `entry` (--entry); \
    a function that is to run once is a program, for `spvlower run FILE`";

/// Sequential loops would make every invocation repeat all the work, so no pass is named.
const SHARE_ITERATIONS: &str = "write it as an `scf.for` that starts at `gpu.thread_id` and steps by `gpu.block_dim`, \
    or as an `scf.forall` with a `mapping`, so that each invocation takes its own iterations";

const LINALG_TO_LOOPS: &str = "turn it into loops with `mlir-opt --one-shot-bufferize --convert-linalg-to-loops`; \
    every invocation runs them whole, so give each its own operands or launch only one";

const MOVE_OUT: &str = "move it out of the kernel into a `func.func`, and run the file with `spvlower run FILE`";

/// The way out of an operation in a kernel, by the first of these that its name starts with.
const IN_KERNEL: [(&[&str], &str); 9] = [
    (&["scf.parallel", "scf.forall", "affine.parallel"], SHARE_ITERATIONS),
    // Upstream's passes leave these as they are.
    (&["linalg.softmax", "linalg.pack", "linalg.unpack", "linalg.winograd"], MOVE_OUT),
    (&["tensor.gather", "tensor.scatter", "tensor.bitcast", "gpu."], MOVE_OUT),
    (&["bufferization."], "give the kernel memrefs in place of tensors, and load and store their elements"),
    (&["linalg."], LINALG_TO_LOOPS),
    (&["tensor."], "remove it first with `mlir-opt --one-shot-bufferize`"),
    (&["memref.reshape"], "remove it first with `mlir-opt --memref-expand`"),
    (&["memref.realloc"], "remove it first with `mlir-opt --expand-realloc`"),
    (
        &["builtin.unrealized"],
        "`mlir-opt --reconcile-unrealized-casts` removes a cast that another undoes; replace any other with one of `arith`",
    ),
];

/// The way out of the operation with this name. A function that is not `in_kernel` was written to run once.
fn way_out(name: &str, in_kernel: bool) -> Option<&'static str> {
    let row = IN_KERNEL.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start)));
    match name {
        _ if in_kernel || name.starts_with("builtin.") => row.map(|&(_, advice)| advice),
        "gpu.launch" => Some(LAUNCH),
        _ => row.map(|_| PROGRAM),
    }
}

/// The way out of an operation that has no definition.
pub(crate) fn for_unknown(name: &str, in_kernel: bool) -> Option<&'static str> {
    // With the planner, all that it takes is defined, so it is no way out. Nor is it for what `gpu` has besides.
    let is_left_out = !cfg!(feature = "plan") && !name.starts_with("gpu.");
    let foreign = Foreign::of(name.as_bytes()).map(|foreign| foreign.way_out);
    foreign.or_else(|| way_out(name, in_kernel).filter(|_| is_left_out))
}

impl Ir {
    /// Whether a function is device code, and not written to run once.
    pub fn is_device_code(&self, function: &Function) -> bool {
        function.is_gpu || function.is_kernel || self.scopes.at(function.scope).is_gpu
    }

    /// Takes note of an operation that a reader steps over, in case the file has nothing else.
    pub fn note_unread(&mut self, name: &[u8], span: Span) -> Result {
        if !self.foreign.is_empty() {
            return Ok(());
        }
        Foreign::of(name).map_or(Ok(()), |foreign| self.foreign.push((foreign, span)))
    }

    /// Refuses a file that lacks what is wanted for the other dialect that it is in, if it is in one.
    pub fn refuse_contents(&self, reporter: &Reporter) -> Option<Failed> {
        let &(Foreign { what, way_out, .. }, span) = self.foreign.first()?;
        Some(reporter.on(span).fail(Error::Unsupported, "the input is {}\n{}", &[what, way_out]))
    }

    /// Refuses a file that has no kernel, and says what it has instead.
    pub fn refuse_lack_of_kernels(&self, reporter: &Reporter) -> Failed {
        let refuse = |span, what: &str, way_out: &str| {
            reporter.on(span).fail(Error::Unsupported, "the input has no kernel: it is {}\n{}", &[&what, &way_out])
        };
        let mut operations = self.functions.iter().flat_map(|function| self.ops_of(function));
        if let Some(&(foreign, span)) = self.foreign.first() {
            refuse(span, foreign.what, foreign.way_out)
        } else if let Some(launch) = operations.find(|&id| self.op(id).kind == OpKind::Launch) {
            refuse(self.spans.at(launch), "host code with a `gpu.launch`", LAUNCH)
        } else if let Some(program) = self.functions.iter().find(|function| self.is_program(function)) {
            refuse(program.span, "a whole program", PROGRAM)
        } else {
            reporter.fail(Error::Unsupported, "the input has no kernel\n{}", &[&PLAIN_FUNCTION])
        }
    }

    /// Whether a function can only be meant to run once, as a whole program.
    fn is_program(&self, function: &Function) -> bool {
        let (inputs, results) = (self.type_lists.list(function.inputs), self.type_lists.list(function.results));
        let has_arrays = inputs.iter().any(|&ty| self.is_tensor(ty)) || results.iter().any(|&ty| self.is_array(ty));
        !self.is_device_code(function) && (has_arrays || self.first_host_operation(function).is_some())
    }

    fn first_host_operation(&self, function: &Function) -> Option<OpId> {
        let is_loop = |id: &OpId| matches!(self.op(*id).kind, OpKind::Forall | OpKind::Parallel);
        // Only the outermost parallel loop has to say how it is shared.
        let unmapped = self.ops_of(function).find(is_loop);
        let unmapped = unmapped.filter(|&id| self.mappings(self.op(id)).all(|mapping| mapping == Mapping::Sequential));
        self.ops_of(function).find(|&id| self.op(id).kind.has(Trait::Host) || Some(id) == unmapped)
    }

    /// Refuses a function that cannot be an entry point, for being a program or for its signature.
    pub fn check_entry_point(&self, function: &Function, reporter: &Reporter) -> Result {
        if !self.is_device_code(function)
            && let Some(id) = self.first_host_operation(function)
        {
            return Err(self.refuse_in_kernel(self.op(id), function, reporter.on(self.spans.at(id))));
        }
        let (results, reporter) = (self.type_lists.list(function.results), reporter.on(function.span));
        let way_out = match results {
            [] if function.body == BlockId::NONE => return fail!(reporter, Unsupported, "a kernel must have a body"),
            [] => return Ok(()),
            _ if !self.is_program(function) => "write its results to a memref",
            _ if results.iter().all(|&ty| self.memref(ty).is_some()) => {
                "`spvlower run FILE --input X.npy` runs it as a whole program; for a kernel of one invocation, make arguments \
                 of its results with `mlir-opt FILE --buffer-results-to-out-params=modify-public-functions`"
            }
            _ => PROGRAM,
        };
        fail!(reporter, Unsupported, "a kernel cannot return values\n{}", way_out)
    }

    /// Refuses an operation of `function` that has the trait `Host`.
    pub fn refuse_in_kernel(&self, op: &Op, function: &Function, reporter: &Reporter) -> Failed {
        let name = self.op_name(op);
        let template = match name.starts_with("gpu.") {
            true => "`{}` runs on the host, so a kernel cannot hold it\n{}",
            false => "the operation `{}` is not supported in a kernel\n{}",
        };
        let help = way_out(name, self.is_device_code(function)).unwrap_or_default();
        reporter.fail(Error::Unsupported, template, &[&name, &help])
    }
}
