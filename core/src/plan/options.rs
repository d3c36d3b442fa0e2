//! What a caller tells the planner.

use crate::options::Options;

/// How to plan. Start from `PlanOptions::default()` and set fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlanOptions<'a> {
    /// The target, the entry, and how kernels are lowered.
    ///
    /// Without a named entry, the program is the only public `func.func`, else `main`. `bound` gives an argument's
    /// shape, or makes a scalar a constant. `workgroup_size` applies to a single kernel. The planner lays out each
    /// kernel's interface itself, so it ignores `scalars`, `no_alias`, `may_alias` and `type_rules`.
    pub compile: Options<'a>,
    /// What is known about the arguments, in their order. Those past the end of the list are unknown.
    pub inputs: &'a [Input<'a>],
    /// Makes the entry a single kernel, which is dispatched once with so many workgroups.
    pub groups: Option<[u32; 3]>,
    /// Keeps the kernels as MLIR text, for [`Plan::mlir`](crate::Plan::mlir). It needs the feature `printer`.
    pub keep_mlir: bool,
    /// Stores large `f32` weights and inner tensors as `f16`, which halves their memory and its traffic.
    ///
    /// Each is rounded to nearest, and to ±65,504 if it lies beyond. Inputs, outputs and arithmetic stay `f32`.
    pub f16_tensors: bool,
}

/// What is known about one argument of a program.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Input<'a> {
    /// Its sizes, which are needed if its type has a `?`. A scalar has none.
    pub shape: Option<&'a [i64]>,
    /// Its bytes, as they will be in its buffer.
    ///
    /// The planner reads them only if a shape, a launch or a host branch depends on them, and then says so in
    /// [`Port::is_fixed`](crate::Port::is_fixed). If it needs bytes that are not given, planning fails.
    pub values: Option<&'a [u8]>,
}

impl<'a> Input<'a> {
    /// An argument of this shape, whose bytes the planner may read if they are given.
    pub fn new(shape: &'a [i64], values: Option<&'a [u8]>) -> Self {
        Self { shape: Some(shape), values }
    }
}
