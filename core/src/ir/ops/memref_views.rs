//! The operations of the `memref` dialect that give another view of the same memory, or ask about a view.

use super::attributes::*;
use super::macros::operations;
use crate::base::{PerDimension, Result};
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;
use crate::ir::{DYNAMIC, MemRef, Type, Value, all_compatible, compatible, element_count, plus, times};

operations! {
    Dim = "memref.dim" {
        operands: [source: AnyMemRef, index: Index],
        results: [result: Index],
        format: "attr-dict $source `,` $index `:` type($source)",
        verify: verify_dim,
    }

    Rank = "memref.rank" {
        operands: [memref: AnyMemRef],
        results: [result: Index],
        format: "$memref attr-dict `:` type($memref)",
    }

    SubView = "memref.subview" {
        operands: [
            source: AnyMemRef,
            offsets: Variadic(Index, DynamicEntriesOf(static_offsets)),
            sizes: Variadic(Index, DynamicEntriesOf(static_sizes)),
            strides: Variadic(Index, DynamicEntriesOf(static_strides)),
        ],
        results: [result: AnyMemRef],
        attributes: [static_offsets: DenseI64ArrayAttr, static_sizes: DenseI64ArrayAttr, static_strides: DenseI64ArrayAttr],
        traits: [ViewLike],
        format: "$source custom<DynamicIndexList>($offsets, $static_offsets)
                 custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                 attr-dict `:` type($source) `to` type($result)",
        verify: verify_subview,
    }

    ReinterpretCast = "memref.reinterpret_cast" {
        operands: [
            source: AnyMemRef,
            offsets: Variadic(Index, DynamicEntriesOf(static_offsets)),
            sizes: Variadic(Index, DynamicEntriesOf(static_sizes)),
            strides: Variadic(Index, DynamicEntriesOf(static_strides)),
        ],
        results: [result: AnyMemRef],
        attributes: [static_offsets: DenseI64ArrayAttr, static_sizes: DenseI64ArrayAttr, static_strides: DenseI64ArrayAttr],
        traits: [ViewLike],
        format: "$source `to` `offset` `:` custom<DynamicIndexList>($offsets, $static_offsets)
                 `,` `sizes` `:` custom<DynamicIndexList>($sizes, $static_sizes)
                 `,` `strides` `:` custom<DynamicIndexList>($strides, $static_strides)
                 attr-dict `:` type($source) `to` type($result)",
        verify: verify_reinterpret_cast,
    }

    MemRefCast = "memref.cast" {
        operands: [source: AnyMemRef],
        results: [dest: AnyMemRef],
        traits: [ViewLike],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: verify_cast,
    }

    MemorySpaceCast = "memref.memory_space_cast" {
        operands: [source: AnyMemRef],
        results: [dest: AnyMemRef],
        traits: [ViewLike],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: verify_memory_space_cast,
    }

    View = "memref.view" {
        operands: [source: AnyMemRef, byte_shift: Index, sizes: Variadic(Index, DynamicSizesOf(result))],
        results: [result: AnyMemRef],
        traits: [ViewLike],
        format: "$source `[` $byte_shift `]` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
        verify: verify_view,
    }

    CollapseShape = "memref.collapse_shape" {
        operands: [src: AnyMemRef],
        results: [result: AnyMemRef],
        attributes: [reassociation: ReassociationAttr],
        traits: [ViewLike],
        format: "$src $reassociation attr-dict `:` type($src) `into` type($result)",
        verify: verify_collapse_shape,
    }

    ExpandShape = "memref.expand_shape" {
        operands: [src: AnyMemRef, output_shape: Variadic(Index, DynamicEntriesOf(static_output_shape))],
        results: [result: AnyMemRef],
        attributes: [reassociation: ReassociationAttr, static_output_shape: DenseI64ArrayAttr],
        traits: [ViewLike],
        format: "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)
                 attr-dict `:` type($src) `into` type($result)",
        normalize: normalize_expand_shape,
        verify: verify_expand_shape,
    }

    MemRefTranspose = "memref.transpose" {
        operands: [input: AnyMemRef],
        results: [result: AnyMemRef],
        attributes: [permutation: AffineMapAttr],
        traits: [ViewLike],
        format: "$input custom<BareMap>($permutation) attr-dict `:` type($input) `to` type($result)",
        verify: verify_transpose,
    }

    ExtractStridedMetadata = "memref.extract_strided_metadata" {
        operands: [source: AnyMemRef],
        results: [
            base_buffer: AnyMemRef,
            offset: Index,
            sizes: Variadic(Index, RankOf(source)),
            strides: Variadic(Index, RankOf(source)),
        ],
        traits: [ViewLike],
        format: "$source `:` type($source) `->` type($base_buffer) `,` type($offset)
                 (`,` custom<SizesAndStrides>($sizes)^)? attr-dict",
        verify: verify_extract_strided_metadata,
    }

    AssumeAlignment = "memref.assume_alignment" {
        operands: [memref: AnyMemRef],
        results: [result: SameAs(memref)],
        attributes: [alignment: I32Attr],
        traits: [ViewLike],
        format: "$memref `,` $alignment attr-dict `:` type($memref)",
        normalize: normalize_assume_alignment,
        verify: verify_assume_alignment,
    }

    DistinctObjects = "memref.distinct_objects" {
        operands: [operands: Variadic(AnyMemRef)],
        results: [results: Variadic(SameAs(operands))],
        traits: [ViewLike],
        format: "$operands attr-dict `:` type($operands)",
        verify: verify_distinct_objects,
    }
}

/// Without an output shape, the result's type gives it.
pub(super) fn normalize_expand_shape(op: &mut Completion) -> Result {
    match op.result_type() {
        Some(result) if op.ints_of("static_output_shape")?.is_empty() => {
            op.ints.extend(op.ir.shape(result))?;
            op.set_ints("static_output_shape")
        }
        _ => Ok(()),
    }
}

/// The result may be left out.
fn normalize_assume_alignment(op: &mut Completion) -> Result {
    let memref = op.ir.type_of(AssumeAlignment::of(op.ir, &op.op).memref());
    if op.result_type().is_none() { op.add_result(memref) } else { Ok(()) }
}

/// What a memref's type says about where its elements are.
struct Geometry<'ir> {
    sizes: &'ir [i64],
    strides: PerDimension<i64>,
    offset: i64,
}

/// The geometry of a view's source and of its result, which must have the same elements in the same memory space.
fn geometries<'ir>(check: &Checker<'ir>, source: Value, result: Value) -> Result<[Geometry<'ir>; 2]> {
    let (source, result) = (check.memref(source)?, check.memref(result)?);
    check.require(source.element == result.element, "cannot change the element type")?;
    check.require(source.space == result.space, "cannot change the memory space")?;
    let geometry = |memref: &MemRef| {
        let (strides, offset) = check.ir.strides(memref);
        Geometry { sizes: check.ir.ints.list(memref.shape), strides, offset }
    };
    Ok([geometry(source), geometry(result)])
}

fn result_fits(check: &Checker, fits: bool) -> Result {
    let expected = "the sizes and layout that follow from its operands";
    if fits { Ok(()) } else { Err(check.mismatch(check.op.first_result, &expected)) }
}

pub(super) fn check_not_negative(check: &Checker, entries: &[i64]) -> Result {
    let fits = entries.iter().all(|&entry| entry >= 0 || entry == DYNAMIC);
    check.require(fits, "cannot have a negative size or offset")
}

fn verify_dim(check: &Checker, op: Dim) -> Result {
    check.require(!check.shape(op.source()).is_empty(), "needs a memref that has a dimension")
}

fn verify_subview(check: &Checker, op: SubView) -> Result {
    let [from, to] = &geometries(check, op.source(), op.result())?;
    let (offsets, sizes, steps) = (op.static_offsets(), op.static_sizes(), op.static_strides());
    check_not_negative(check, sizes).and_then(|()| check_not_negative(check, offsets))?;
    check.counts("offset", offsets.len(), from.sizes.len())?;
    check.counts("size", sizes.len(), from.sizes.len())?;
    check.counts("stride", steps.len(), from.sizes.len())?;
    let offset =
        offsets.iter().zip(&from.strides).fold(from.offset, |sum, (&at, &stride)| plus(sum, times(at, stride)));
    let mut kept = to.sizes.iter().zip(&to.strides).peekable();
    let drops_only_units = sizes.iter().zip(steps.iter().zip(&from.strides)).all(|(&size, (&step, &stride))| {
        let matches = |&(&to_size, &to_stride): &(&i64, &i64)| {
            to_size == size && (size == 1 || compatible(to_stride, times(step, stride)))
        };
        kept.next_if(matches).is_some() || size == 1
    });
    result_fits(check, drops_only_units && kept.next().is_none() && compatible(offset, to.offset))
}

fn verify_reinterpret_cast(check: &Checker, op: ReinterpretCast) -> Result {
    let [_, to] = &geometries(check, op.source(), op.result())?;
    check_not_negative(check, op.static_sizes()).and_then(|()| check_not_negative(check, op.static_offsets()))?;
    let fits = all_compatible(op.static_offsets(), &[to.offset])
        && all_compatible(op.static_sizes(), to.sizes)
        && all_compatible(op.static_strides(), &to.strides);
    result_fits(check, fits)
}

fn verify_cast(check: &Checker, op: MemRefCast) -> Result {
    let [from, to] = &geometries(check, op.source(), op.dest())?;
    // The stride of a dimension of one element is never used.
    let mut dimensions = from.strides.iter().zip(&to.strides).zip(from.sizes.iter().zip(to.sizes));
    let keeps_strides = dimensions.all(|((&a, &b), sizes)| compatible(a, b) || sizes == (&1, &1));
    result_fits(check, all_compatible(from.sizes, to.sizes) && compatible(from.offset, to.offset) && keeps_strides)
}

fn verify_memory_space_cast(check: &Checker, op: MemorySpaceCast) -> Result {
    let (source, dest) = (check.memref(op.source())?, check.memref(op.dest())?);
    check.require(MemRef { space: source.space, ..*dest } == *source, "may change only the memory space")
}

fn verify_view(check: &Checker, op: View) -> Result {
    check.are_contiguous_in_one_space(op.source(), op.result())?;
    let is_bytes = check.shape(op.source()).len() == 1 && check.element(op.source()) == Type::I8;
    check.require(is_bytes, "needs a memref of `i8` with one dimension")
}

fn verify_collapse_shape(check: &Checker, op: CollapseShape) -> Result {
    let [from, to] = &geometries(check, op.src(), op.result())?;
    result_fits(check, collapses(op.reassociation(), from, to))
}

fn verify_expand_shape(check: &Checker, op: ExpandShape) -> Result {
    let [from, to] = &geometries(check, op.src(), op.result())?;
    let (groups, sizes) = (op.reassociation(), op.static_output_shape());
    check_not_negative(check, sizes)?;
    let sizes_fit = all_compatible(sizes, to.sizes) && sizes_collapse(groups, sizes, from.sizes);
    result_fits(check, sizes_fit && collapses(groups, to, from))
}

/// Whether each group of dimensions can be contiguous, with the size and stride of its collapsed dimension.
fn collapses(groups: &[i64], expanded: &Geometry, collapsed: &Geometry) -> bool {
    let mut dimensions = expanded.sizes.iter().zip(&expanded.strides).rev();
    let mut is_contiguous = |(&len, &(mut expected)): (&i64, &i64)| {
        let mut group = dimensions.by_ref().take(len as usize).filter(|&(&size, _)| size != 1);
        group.all(|(&size, &stride)| compatible(stride, core::mem::replace(&mut expected, times(stride, size))))
    };
    sizes_collapse(groups, expanded.sizes, collapsed.sizes)
        && compatible(expanded.offset, collapsed.offset)
        && groups.iter().zip(&collapsed.strides).rev().all(&mut is_contiguous)
}

pub(super) fn sizes_collapse(groups: &[i64], mut expanded: &[i64], collapsed: &[i64]) -> bool {
    if collapsed.is_empty() {
        return groups.is_empty() && expanded.iter().all(|&size| size == 1);
    }
    let fits = groups.iter().zip(collapsed).all(|(&len, &size)| {
        expanded.split_off(..len as usize).is_some_and(|group| len > 0 && compatible(element_count(group), size))
    });
    fits && groups.len() == collapsed.len() && expanded.is_empty()
}

fn verify_transpose(check: &Checker, op: MemRefTranspose) -> Result {
    let [from, to] = &geometries(check, op.input(), op.result())?;
    let order = check.projection(op.permutation(), from.sizes.len(), false)?;
    check.counts("map result", order.len(), from.sizes.len())?;
    let moves_sizes = order.iter().map(|&n| from.sizes.get(n as usize)).eq(to.sizes.iter().map(Some));
    let mut strides = order.iter().filter_map(|&n| from.strides.get(n as usize)).zip(&to.strides);
    result_fits(check, moves_sizes && strides.all(|(&a, &b)| compatible(a, b)) && compatible(from.offset, to.offset))
}

fn verify_extract_strided_metadata(check: &Checker, op: ExtractStridedMetadata) -> Result {
    let [_, base] = &geometries(check, op.source(), op.base_buffer())?;
    result_fits(check, base.sizes.is_empty())
}

fn verify_assume_alignment(check: &Checker, op: AssumeAlignment) -> Result {
    check.is_alignment(Some(op.alignment()))
}

fn verify_distinct_objects(check: &Checker, op: DistinctObjects) -> Result {
    check.require(!op.operands().is_empty(), "needs an operand")
}
