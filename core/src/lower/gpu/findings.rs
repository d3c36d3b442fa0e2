//! What the collectives of a kernel turn out to rely on.

use crate::base::Span;
use crate::spv::{Id, Ty};

/// What the kernel asks of its subgroups. It grows as operations are met, and outlasts an attempt.
#[derive(Clone, Copy, Default)]
pub(crate) struct Subgroups {
    /// The size that the pipeline is promised to have.
    pub promised: Option<u32>,
    /// That size follows from the kernel's widths, and is not the caller's.
    pub is_assumed: bool,
    /// The widest shuffle or rotation, or 0.
    pub width: u32,
    /// The lanes that the widest cluster of a reduction spans, or 0.
    pub span: u32,
    /// Lanes exchange their values through workgroup memory.
    pub in_memory: bool,
    /// Some reduction without `uniform` may be reached by only some lanes.
    pub may_diverge: bool,
}

impl Subgroups {
    /// The size that MLIR assumes, and that of subgroups in workgroup memory where the kernel names none.
    pub const USUAL_SIZE: u32 = 32;
}

/// An instruction that all invocations of the workgroup must reach together.
#[derive(Clone, Copy, Default)]
pub(super) struct Convergent {
    pub instruction: Id,
    pub span: Span,
    pub reason: Reason,
}

#[derive(Clone, Copy, Default)]
pub(in crate::lower) enum Reason {
    /// A barrier of `gpu.all_reduce`.
    #[default]
    WorkgroupReduction,
    /// A barrier of a subgroup that lies in workgroup memory.
    SubgroupInMemory,
    /// A reduction by shuffles that reads every lane.
    Butterfly,
    /// A barrier that an invocation must still reach after it has failed an assertion.
    AfterAssertion,
    /// A barrier in or around a loop that the threads share.
    SharedLoop,
}

/// Workgroup memory for one word of each invocation's value.
#[derive(Clone, Copy, Default)]
pub(super) struct ScratchArray {
    pub element: Ty,
    pub word: u32,
    pub variable: Id,
}

/// A matrix whose rows may not start where Vulkan wants them to.
#[derive(Clone, Copy)]
pub(super) struct Misalignment {
    pub span: Span,
    pub fault: &'static str,
    pub way_out: &'static str,
    /// What the rows must be a multiple of, in bytes and in scalars.
    pub bytes: u32,
    pub scalars: u32,
}

/// The lanes that are reduced together: every `stride`th one of `span` in a row. Both are powers of two.
#[derive(Clone, Copy)]
pub(super) struct Cluster {
    pub span: u32,
    pub stride: u32,
}
