//! The `fastmath` flags that an operation on floats is lowered under.

use crate::options::FastMath;
use crate::spv::{Emitter, Val};

/// Emits an operation itself, which may be fused if its flags say so. The steps of an expansion never are.
pub(super) fn contracted<'b>(b: &Emitter, fast: FastMath, emit: impl FnOnce() -> Val<'b>) -> Val<'b> {
    b.with_contraction(fast.contains(FastMath::CONTRACT), emit)
}

/// Real functions, under one operation's `fastmath` flags.
#[derive(Clone, Copy)]
pub(super) struct Math<'b> {
    pub b: &'b Emitter,
    pub fast: FastMath,
}

impl Math<'_> {
    pub fn assumes(self, flags: FastMath) -> bool {
        self.fast.contains(flags)
    }

    /// Whether neither operands nor results are NaN or infinite.
    pub fn assumes_finite(self) -> bool {
        self.assumes(FastMath::NNAN | FastMath::NINF)
    }
}
