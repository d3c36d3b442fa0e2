//! The operations of the `bufferization` and `memref` dialects that only a whole program may have.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;
use crate::ir::{Type, TypeData, dynamic_count};

operations! {
    ToTensor = "bufferization.to_tensor" {
        operands: [buffer: AnyMemRef],
        results: [result: AnyTensor],
        attributes: [restrict: UnitAttr, writable: UnitAttr],
        effects: [Reads(buffer)],
        traits: [Host],
        format: "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)",
        infer: infer_to_tensor,
        verify: verify_to_tensor,
    }

    AllocTensor = "bufferization.alloc_tensor" {
        operands: [dynamic_sizes: Variadic(Index), copy: Optional(SameAs(result)), size_hint: Optional(Index)],
        results: [result: AnyTensor],
        attributes: [memory_space: DroppedAttr],
        traits: [Host],
        format: "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `=` $size_hint^)? attr-dict `:` type($result)",
        verify: verify_alloc_tensor,
    }

    DeallocTensor = "bufferization.dealloc_tensor" {
        operands: [tensor: AnyTensor],
        traits: [Host],
        format: "$tensor attr-dict `:` type($tensor)",
    }

    /// With a tensor as its destination, it gives the source. With a memref, it writes the source there.
    Materialize = "bufferization.materialize_in_destination" {
        operands: [source: AnyTensor, dest: MemRefOrTensor],
        results: [result: Optional(SameAs(dest))],
        attributes: [restrict: UnitAttr, writable: UnitAttr],
        effects: [Writes(dest)],
        traits: [Host],
        format: "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest
                 attr-dict `:` functional-type(operands, results)",
        verify: verify_materialize,
    }

    BufferClone = "bufferization.clone" {
        operands: [input: AnyMemRef],
        results: [output: AnyMemRef],
        effects: [Reads(input), Allocates(output)],
        traits: [Host],
        format: "$input attr-dict `:` type($input) `to` type($output)",
        verify: verify_clone,
    }

    /// Frees each memref whose condition holds, unless it is retained. The results say which retained ones are owned.
    BufferDealloc = "bufferization.dealloc" {
        operands: [memrefs: Variadic(AnyMemRef), conditions: Variadic(I1), retained: Variadic(AnyMemRef)],
        results: [updated_conditions: Variadic(I1)],
        effects: [Unknown],
        traits: [Host],
        format: "(`(` $memrefs^ `:` type($memrefs) `)` `if` `(` $conditions `)`)?
                 (`retain` `(` $retained^ `:` type($retained) `)`)? attr-dict",
        infer: infer_dealloc,
        verify: verify_dealloc,
    }

    MemRefReshape = "memref.reshape" {
        operands: [source: AnyMemRef, shape: AnyMemRef],
        results: [result: AnyMemRef],
        effects: [Reads(shape)],
        traits: [ViewLike, Host],
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        verify: verify_reshape,
    }

    Realloc = "memref.realloc" {
        operands: [source: AnyMemRef, dynamic_result_size: Optional(Index)],
        results: [result: AnyMemRef],
        attributes: [alignment: Optional<I64Attr>],
        effects: [Reads(source), Frees(source), Allocates(result)],
        traits: [Host],
        format: "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type($result)",
        verify: verify_realloc,
    }
}

/// Older files write only the buffer's type.
fn infer_to_tensor(op: &mut Completion) -> Result {
    let buffer = op.ir.type_of(ToTensor::of(op.ir, &op.op).buffer());
    let tensor = op.ir.memref(buffer).map(|memref| TypeData::Tensor { shape: memref.shape, element: memref.element });
    let ty = tensor.map_or(Ok(buffer), |tensor| op.ir.intern_type(tensor))?;
    op.add_result(ty)
}

fn verify_to_tensor(check: &Checker, op: ToTensor) -> Result {
    check.has_elements_of(op.result(), op.buffer())
}

fn verify_alloc_tensor(check: &Checker, op: AllocTensor) -> Result {
    let needed = if op.copy().is_some() { 0 } else { dynamic_count(check.shape(op.result())) };
    check.counts("dynamic size", op.dynamic_sizes().len(), needed)
}

fn verify_materialize(check: &Checker, op: Materialize) -> Result {
    check.counts("result", op.result().into_iter().len(), check.ir.is_tensor(check.type_of(op.dest())).into())?;
    check.has_element_type(op.dest(), check.element(op.source()))?;
    check.may_have_shape(op.dest(), check.shape(op.source()))
}

fn verify_clone(check: &Checker, op: BufferClone) -> Result {
    check.can_copy(op.input(), op.output())
}

fn infer_dealloc(op: &mut Completion) -> Result {
    (0..BufferDealloc::of(op.ir, &op.op).retained().len()).try_for_each(|_| op.add_result(Type::I1))
}

fn verify_dealloc(check: &Checker, op: BufferDealloc) -> Result {
    check.counts("condition", op.conditions().len(), op.memrefs().len())?;
    check.counts("result", op.updated_conditions().count as usize, op.retained().len())
}

fn verify_reshape(check: &Checker, op: MemRefReshape) -> Result {
    check.are_contiguous_in_one_space(op.source(), op.result())?;
    check.can_reshape(op.source(), op.shape(), op.result())
}

fn verify_realloc(check: &Checker, op: Realloc) -> Result {
    check.are_contiguous_in_one_space(op.source(), op.result())?;
    check.has_element_type(op.result(), check.element(op.source()))?;
    let are_flat = check.shape(op.source()).len() == 1 && check.shape(op.result()).len() == 1;
    check.require(are_flat, "needs memrefs of one dimension")?;
    check.counts("dynamic size", op.dynamic_result_size().into_iter().len(), dynamic_count(check.shape(op.result())))
}
