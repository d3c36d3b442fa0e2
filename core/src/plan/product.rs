//! A finished plan: modules, buffers and a list of dispatches.

use super::graph::Literal;

use super::signature::{Element, Signature};
use crate::base::{Buffer, Diagnostic, Lease, List, Pool, Shelf, Span, pools, utf8};
use crate::reflect::Module;

/// What a buffer of a plan holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferKind {
    /// A tensor or scalar argument, which is never written.
    #[default]
    Input,
    /// A result. It must not overlap any other buffer.
    Output,
    /// A memref argument, which is updated in place. It must not overlap any other buffer.
    InOut,
    /// Constants, which [`Context::write_weights`](crate::Context::write_weights) writes once, before any dispatch.
    /// Set-up dispatches, and a program that changes a `memref.global`, also write here.
    Weights,
    /// Memory for one run. It needs no initial value.
    Scratch,
    /// One word, which the host sets to 0 before the set-up and before a run. After each, it is still 0, or it is the
    /// number of an assertion that failed.
    Assertions,
}

/// A storage buffer that the host provides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanBuffer {
    /// What it holds.
    pub kind: BufferKind,
    /// Its size, which is a multiple of four. It is 0 for an empty tensor, which no dispatch binds.
    pub bytes: u64,
}

/// A part of a buffer that a dispatch binds, as a storage buffer in descriptor set 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferRange {
    /// The binding. Those of a dispatch count from 0, without gaps.
    pub binding: u32,
    /// The position in [`Plan::buffers`].
    pub buffer: u32,
    /// Where the part starts. It is a multiple of 256, which suits every device.
    pub offset: u64,
    /// The size of the part.
    pub bytes: u64,
    /// Whether the dispatch may write it.
    pub written: bool,
}

/// An operation of the source.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct SourceOp {
    /// Its name, such as `linalg.matmul`.
    pub name: &'static str,
    /// Its line, from 1, or 0 if the program is not text.
    pub line: u32,
    /// Its column in bytes, from 1.
    pub column: u32,
    pub(super) span: Span,
}

/// One launch of a kernel.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Dispatch<'a> {
    /// The position in [`Plan::modules`]. Each module has one entry point, called `main`.
    pub module: u32,
    /// Its buffers.
    pub bindings: &'a [BufferRange],
    /// Its push constants, from offset 0.
    pub push_constants: &'a [u32],
    /// Its workgroups along each axis.
    pub groups: [u32; 3],
    /// Whether the reads and writes of all earlier dispatches of its list must be complete, and visible, first.
    pub barrier: bool,
    /// Some of the operations that it computes, in the order of the source.
    pub sources: &'a [SourceOp],
}

/// A `cf.assert` that is checked on the device.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct PlanAssertion<'a> {
    /// Its message. A NUL follows it in memory.
    pub message: &'a str,
    /// Where it is.
    pub source: SourceOp,
}

#[derive(Clone, Copy, Default)]
pub(super) struct DispatchRow {
    pub module: u32,
    pub bindings: List<BufferRange>,
    pub push_constants: List<u32>,
    pub groups: [u32; 3],
    pub barrier: bool,
    pub sources: List<SourceOp>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct AssertionRow {
    pub message: List<u8>,
    /// Its position among the plan's sources.
    pub source: u32,
}

/// A constant of the source, and where it lies in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub buffer: u32,
    pub offset: u64,
    pub bytes: u64,
    pub literal: Literal,
    pub element: Element,
    pub span: Span,
}

pools! {
    pub(super) struct Rows {
        pub buffers: Pool<PlanBuffer>,
        pub setup: Pool<DispatchRow>,
        pub dispatches: Pool<DispatchRow>,
        pub bindings: Pool<BufferRange>,
        pub push_constants: Pool<u32>,
        pub sources: Pool<SourceOp>,
        pub assertions: Pool<AssertionRow>,
        pub messages: Pool<u8>,
        /// In the order of their places.
        pub weights: Pool<Weight>,
        pub mlir: Buffer,
    }
}

/// All that it takes to run a program on one target, for one set of shapes.
///
/// Make its [buffers](Plan::buffers), write the weights, and run the [set-up](Plan::setup) once. Each run is then the
/// list of [dispatches](Plan::dispatches), with a barrier before and after it.
pub struct Plan<'m> {
    pub(super) signature: Signature<'m>,
    pub(super) rows: Rows,
    pub(super) modules: Shelf<Module<'m>>,
    pub(super) warnings: Shelf<Diagnostic>,
    /// The fingerprint of its program. Modules may hold any constant, so no other program's weights go with them.
    pub(crate) program: [u8; 32],
}

impl<'m> Plan<'m> {
    pub(super) fn new(lease: &Lease<'m>) -> Self {
        let (heap, signature, program) = (lease.heap(), Signature::new(lease), [0; 32]);
        Self { signature, rows: Rows::new(heap), modules: Shelf::new(heap), warnings: Shelf::new(heap), program }
    }

    /// The inputs and outputs, with their shapes and buffers.
    pub fn signature(&self) -> &Signature<'m> {
        &self.signature
    }

    /// Every buffer. There may be several of weights and of scratch memory, since none is larger than the target's range.
    pub fn buffers(&self) -> &[PlanBuffer] {
        &self.rows.buffers
    }

    /// The distinct kernels.
    pub fn modules(&self) -> impl Iterator<Item = &Module<'m>> {
        self.modules.iter()
    }

    /// The module at a position in [`Plan::modules`].
    pub fn module(&self, position: u32) -> Option<&Module<'m>> {
        self.modules.get(position)
    }

    /// The dispatches that depend only on weights. They run once, after the weights are written.
    pub fn setup(&self) -> impl ExactSizeIterator<Item = Dispatch<'_>> {
        self.rows.setup.iter().map(|row| self.dispatch_of(row))
    }

    /// The dispatch at a position in [`Plan::setup`].
    pub fn setup_dispatch(&self, position: u32) -> Option<Dispatch<'_>> {
        self.rows.setup.get(position as usize).map(|row| self.dispatch_of(row))
    }

    /// The dispatch at a position in [`Plan::dispatches`].
    pub fn dispatch(&self, position: u32) -> Option<Dispatch<'_>> {
        self.rows.dispatches.get(position as usize).map(|row| self.dispatch_of(row))
    }

    /// The dispatches of one run, in order.
    pub fn dispatches(&self) -> impl ExactSizeIterator<Item = Dispatch<'_>> {
        self.rows.dispatches.iter().map(|row| self.dispatch_of(row))
    }

    /// The assertions that a run may report. The first has the number 1.
    pub fn assertions(&self) -> impl ExactSizeIterator<Item = PlanAssertion<'_>> {
        self.rows.assertions.iter().map(|row| PlanAssertion {
            message: utf8(self.rows.messages.list(row.message)),
            source: self.rows.sources.at(row.source),
        })
    }

    /// The assertion that a failed run leaves this number for.
    pub fn assertion(&self, number: u32) -> Option<PlanAssertion<'_>> {
        self.assertions().nth(number.checked_sub(1)? as usize)
    }

    /// The places where long work had to stay on one invocation. See [`Diagnostic::render_warning`].
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.warnings.iter()
    }

    /// The kernels as MLIR text, in the order of the modules, if the options asked for that. A NUL follows it in memory.
    pub fn mlir(&self) -> &str {
        self.rows.mlir.as_str()
    }

    fn dispatch_of(&self, row: &DispatchRow) -> Dispatch<'_> {
        Dispatch {
            module: row.module,
            bindings: self.rows.bindings.list(row.bindings),
            push_constants: self.rows.push_constants.list(row.push_constants),
            groups: row.groups,
            barrier: row.barrier,
            sources: self.rows.sources.list(row.sources),
        }
    }
}
