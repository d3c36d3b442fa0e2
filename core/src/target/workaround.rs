//! Faults of drivers that the lowering works around.

/// A fault of some drivers. The code that avoids it asks `Target::needs`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)]
pub(crate) enum Workaround {
    /// A value from a loop's header changes for invocations that have left the loop.
    LoopExitValues,
    /// `NumSubgroups` leaves out a last subgroup that is not full.
    SubgroupCount,
    /// The subgroups of a workgroup of several dimensions are not runs of its invocation indices.
    SubgroupNumbering,
    /// A bool in workgroup memory has one size when it is laid out and another when it is accessed.
    WorkgroupBools,
}
