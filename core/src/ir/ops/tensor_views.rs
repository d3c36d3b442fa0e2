//! The operations of the `tensor` dialect that take a part of a tensor, replace one, or give it another shape.

use super::attributes::*;
use super::macros::operations;
use super::memref_views::{check_not_negative, normalize_expand_shape, sizes_collapse};
use crate::base::Result;
use crate::ir::verify::Checker;
use crate::ir::{DYNAMIC, OpId, OpKind, Value, plus, times};

operations! {
    ExtractSlice = "tensor.extract_slice" {
        operands: [
            source: AnyTensor,
            offsets: Variadic(Index, DynamicEntriesOf(static_offsets)),
            sizes: Variadic(Index, DynamicEntriesOf(static_sizes)),
            strides: Variadic(Index, DynamicEntriesOf(static_strides)),
        ],
        results: [result: AnyTensor],
        attributes: [static_offsets: DenseI64ArrayAttr, static_sizes: DenseI64ArrayAttr, static_strides: DenseI64ArrayAttr],
        traits: [Host],
        format: "$source custom<DynamicIndexList>($offsets, $static_offsets)
                 custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                 attr-dict `:` type($source) `to` type($result)",
        verify: verify_extract_slice,
    }

    InsertSlice = "tensor.insert_slice" {
        operands: [
            source: AnyTensor,
            dest: AnyTensor,
            offsets: Variadic(Index, DynamicEntriesOf(static_offsets)),
            sizes: Variadic(Index, DynamicEntriesOf(static_sizes)),
            strides: Variadic(Index, DynamicEntriesOf(static_strides)),
        ],
        results: [result: SameAs(dest)],
        attributes: [static_offsets: DenseI64ArrayAttr, static_sizes: DenseI64ArrayAttr, static_strides: DenseI64ArrayAttr],
        traits: [Host],
        format: "$source `into` $dest custom<DynamicIndexList>($offsets, $static_offsets)
                 custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                 attr-dict `:` type($source) `into` type($dest)",
        verify: verify_insert_slice,
    }

    ParallelInsertSlice = "tensor.parallel_insert_slice" {
        operands: [
            source: AnyTensor,
            dest: AnyTensor,
            offsets: Variadic(Index, DynamicEntriesOf(static_offsets)),
            sizes: Variadic(Index, DynamicEntriesOf(static_sizes)),
            strides: Variadic(Index, DynamicEntriesOf(static_strides)),
        ],
        attributes: [static_offsets: DenseI64ArrayAttr, static_sizes: DenseI64ArrayAttr, static_strides: DenseI64ArrayAttr],
        effects: [Unknown],
        traits: [Host],
        format: "$source `into` $dest custom<DynamicIndexList>($offsets, $static_offsets)
                 custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                 attr-dict `:` type($source) `into` type($dest)",
        verify: verify_parallel_insert_slice,
    }

    TensorCollapseShape = "tensor.collapse_shape" {
        operands: [src: AnyTensor],
        results: [result: AnyTensor],
        attributes: [reassociation: ReassociationAttr],
        traits: [Host],
        format: "$src $reassociation attr-dict `:` type($src) `into` type($result)",
        verify: verify_collapse_shape,
    }

    TensorExpandShape = "tensor.expand_shape" {
        operands: [src: AnyTensor, output_shape: Variadic(Index, DynamicEntriesOf(static_output_shape))],
        results: [result: AnyTensor],
        attributes: [reassociation: ReassociationAttr, static_output_shape: DenseI64ArrayAttr],
        traits: [Host],
        format: "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)
                 attr-dict `:` type($src) `into` type($result)",
        normalize: normalize_expand_shape,
        verify: verify_expand_shape,
    }

    TensorReshape = "tensor.reshape" {
        operands: [source: AnyTensor, shape: AnyTensor],
        results: [result: AnyTensor],
        traits: [Host],
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        verify: verify_reshape,
    }

    TensorCast = "tensor.cast" {
        operands: [source: AnyTensor],
        results: [dest: AnyTensor],
        traits: [Host],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: verify_cast,
    }

    TensorBitcast = "tensor.bitcast" {
        operands: [source: AnyTensor],
        results: [dest: AnyTensor],
        traits: [Host],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: verify_bitcast,
    }
}

fn verify_extract_slice(check: &Checker, op: ExtractSlice) -> Result {
    check_slice(check, op.result(), op.source(), [op.static_offsets(), op.static_sizes(), op.static_strides()])
}

fn verify_insert_slice(check: &Checker, op: InsertSlice) -> Result {
    check_slice(check, op.source(), op.dest(), [op.static_offsets(), op.static_sizes(), op.static_strides()])
}

fn verify_parallel_insert_slice(check: &Checker, op: ParallelInsertSlice) -> Result {
    let is_shared = check.ir.values.at(op.dest()).definition == OpId::NONE
        && check.owner_of(op.dest()).is_some_and(|owner| owner.kind == OpKind::Forall);
    check.require(is_shared, "needs one of the `shared_outs` of an `scf.forall` as its destination")?;
    check_slice(check, op.source(), op.dest(), [op.static_offsets(), op.static_sizes(), op.static_strides()])
}

/// Checks that `part` has the sizes of a slice of `whole`, less any of 1, and that the slice is within `whole`.
fn check_slice(check: &Checker, part: Value, whole: Value, [offsets, sizes, strides]: [&[i64]; 3]) -> Result {
    check.has_element_type(part, check.element(whole))?;
    check_not_negative(check, sizes).and_then(|()| check_not_negative(check, offsets))?;
    for (what, entries) in [("offset", offsets), ("size", sizes), ("stride", strides)] {
        check.counts(what, entries.len(), check.shape(whole).len())?;
    }
    let mut kept = check.shape(part).iter().peekable();
    if !sizes.iter().all(|size| kept.next_if_eq(&size).is_some() || *size == 1) || kept.next().is_some() {
        check.has_shape(part, &[sizes])?;
    }
    let dimensions = offsets.iter().zip(sizes).zip(strides).zip(check.shape(whole));
    for (n, (((&offset, &size), &stride), &extent)) in dimensions.enumerate() {
        let last = plus(offset, times(plus(size, -1), stride));
        let outside = [offset, last].into_iter().find(|&at| at != DYNAMIC && !(0..extent).contains(&at));
        if let (Some(at), 1.., 0..) = (outside, size, extent) {
            return Err(check.fail("reaches index {} of dimension {}, whose size is {}", &[&at, &n, &extent]));
        }
    }
    Ok(())
}

fn check_groups(check: &Checker, groups: &[i64], expanded: &[i64], collapsed: Value) -> Result {
    let fits = sizes_collapse(groups, expanded, check.shape(collapsed));
    check.require(fits, "needs groups of dimensions whose products are the sizes of the collapsed tensor")
}

fn verify_collapse_shape(check: &Checker, op: TensorCollapseShape) -> Result {
    check.has_element_type(op.result(), check.element(op.src()))?;
    check_groups(check, op.reassociation(), check.shape(op.src()), op.result())
}

fn verify_expand_shape(check: &Checker, op: TensorExpandShape) -> Result {
    let sizes = op.static_output_shape();
    check.has_element_type(op.result(), check.element(op.src()))?;
    check_not_negative(check, sizes)?;
    check.may_have_shape(op.result(), sizes)?;
    check_groups(check, op.reassociation(), sizes, op.src())?;
    check_groups(check, op.reassociation(), check.shape(op.result()), op.src())
}

fn verify_reshape(check: &Checker, op: TensorReshape) -> Result {
    check.can_reshape(op.source(), op.shape(), op.result())
}

fn verify_cast(check: &Checker, op: TensorCast) -> Result {
    check.has_element_type(op.dest(), check.element(op.source()))?;
    check.may_have_shape(op.dest(), check.shape(op.source()))
}

fn verify_bitcast(check: &Checker, op: TensorBitcast) -> Result {
    let [from, to] = [op.source(), op.dest()].map(|value| check.element(value).bits(0));
    check.require(from == to && from > 0, "needs integers or floats of one width")?;
    check.may_have_shape(op.dest(), check.shape(op.source()))
}
