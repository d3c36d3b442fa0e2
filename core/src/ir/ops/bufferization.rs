//! The one operation of the `bufferization` dialect that kernels use, to read a constant as a memref.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::verify::Checker;

operations! {
    ToBuffer = "bufferization.to_buffer" {
        operands: [tensor: AnyTensor],
        results: [buffer: AnyMemRef],
        attributes: [read_only: UnitAttr],
        format: "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
        verify: verify_to_buffer,
    }
}

fn verify_to_buffer(check: &Checker, op: ToBuffer) -> Result {
    check.has_elements_of(op.buffer(), op.tensor())
}
