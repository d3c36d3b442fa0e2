//! The one operation of the `tensor` dialect that kernels use, to read constant tables.

use super::macros::operations;

operations! {
    TensorExtract = "tensor.extract" {
        operands: [tensor: MemRefOrTensor, indices: Variadic(Index, RankOf(tensor))],
        results: [result: ElementOf(tensor)],
        format: "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    }
}
