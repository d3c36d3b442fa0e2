//! The operations of the `tensor` dialect that make tensors, or ask about them.

use super::attributes::*;
use super::macros::operations;
use crate::base::{PerDimension, Result};
use crate::ir::verify::Checker;
use crate::ir::{DYNAMIC, Value, compatible, element_count, plus};

operations! {
    TensorEmpty = "tensor.empty" {
        operands: [dynamic_sizes: Variadic(Index, DynamicSizesOf(result))],
        results: [result: AnyTensor],
        traits: [Host],
        format: "`(` $dynamic_sizes `)` attr-dict `:` type($result)",
    }

    TensorSplat = "tensor.splat" {
        operands: [input: ElementOf(aggregate), dynamic_sizes: Variadic(Index, DynamicSizesOf(aggregate))],
        results: [aggregate: AnyTensor],
        traits: [Host],
        format: "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($aggregate)",
    }

    TensorFromElements = "tensor.from_elements" {
        operands: [elements: Variadic(ElementOf(result))],
        results: [result: AnyTensor],
        traits: [Host],
        format: "$elements attr-dict `:` type($result)",
        verify: verify_from_elements,
    }

    Generate = "tensor.generate" {
        operands: [dynamic_extents: Variadic(Index, DynamicSizesOf(result))],
        results: [result: AnyTensor],
        regions: [
            body: Region::new(Explicit, OpKind::TensorYield).arguments(&[IndicesOf(result)]).yields(&[ElementsOf(result)]),
        ],
        traits: [Host],
        format: "$dynamic_extents $body attr-dict `:` type($result)",
    }

    /// The body gives the element at an index of the result that is outside the source.
    Pad = "tensor.pad" {
        operands: [
            source: AnyTensor,
            low: Variadic(Index, DynamicEntriesOf(static_low)),
            high: Variadic(Index, DynamicEntriesOf(static_high)),
        ],
        results: [result: AnyTensor],
        attributes: [static_low: DenseI64ArrayAttr, static_high: DenseI64ArrayAttr, nofold: UnitAttr],
        regions: [
            body: Region::new(Explicit, OpKind::TensorYield).arguments(&[IndicesOf(source)]).yields(&[ElementsOf(source)]),
        ],
        traits: [Host],
        format: "$source (`nofold` $nofold^)? `low` custom<DynamicIndexList>($low, $static_low)
                 `high` custom<DynamicIndexList>($high, $static_high) $body attr-dict `:` type($source) `to` type($result)",
        verify: verify_pad,
    }

    TensorYield = "tensor.yield" {
        operands: [value: Any],
        traits: [Terminator, Host],
        format: "$value attr-dict `:` type($value)",
    }

    TensorInsert = "tensor.insert" {
        operands: [scalar: ElementOf(dest), dest: AnyTensor, indices: Variadic(Index, RankOf(dest))],
        results: [result: SameAs(dest)],
        traits: [Host],
        format: "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
    }

    Concat = "tensor.concat" {
        operands: [inputs: Variadic(AnyTensor)],
        results: [result: AnyTensor],
        attributes: [dim: I64Attr],
        traits: [Host],
        format: "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
        verify: verify_concat,
    }

    /// The last dimension of `indices` holds a coordinate for each of the `gather_dims`.
    TensorGather = "tensor.gather" {
        operands: [source: AnyTensor, indices: AnyTensor],
        results: [result: AnyTensor],
        attributes: [gather_dims: DenseI64ArrayAttr, unique: UnitAttr],
        traits: [Host],
        format: "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)?
                 attr-dict `:` functional-type(operands, results)",
        verify: verify_gather,
    }

    TensorScatter = "tensor.scatter" {
        operands: [source: AnyTensor, dest: AnyTensor, indices: AnyTensor],
        results: [result: SameAs(dest)],
        attributes: [scatter_dims: DenseI64ArrayAttr, unique: UnitAttr],
        traits: [Host],
        format: "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)?
                 attr-dict `:` functional-type(operands, results)",
        verify: verify_scatter,
    }

    TensorDim = "tensor.dim" {
        operands: [source: AnyTensor, index: Index],
        results: [result: Index],
        traits: [Host],
        format: "attr-dict $source `,` $index `:` type($source)",
        verify: verify_dim,
    }

    TensorRank = "tensor.rank" {
        operands: [tensor: AnyTensor],
        results: [result: Index],
        traits: [Host],
        format: "$tensor attr-dict `:` type($tensor)",
    }
}

fn verify_from_elements(check: &Checker, op: TensorFromElements) -> Result {
    let count = usize::try_from(element_count(check.shape(op.result())));
    let count = count.map_err(|_| check.mismatch(op.result(), &"a static shape"))?;
    check.counts("operand", op.elements().len(), count)
}

fn verify_pad(check: &Checker, op: Pad) -> Result {
    let shape = check.shape(op.source());
    check.has_element_type(op.result(), check.element(op.source()))?;
    check.counts("low padding", op.static_low().len(), shape.len())?;
    check.counts("high padding", op.static_high().len(), shape.len())?;
    let paddings = op.static_low().iter().zip(op.static_high());
    let padded = shape.iter().zip(paddings).map(|(&size, (&low, &high))| plus(size, plus(low, high)));
    check.may_have_shape(op.result(), &check.sizes(padded)?)
}

fn verify_concat(check: &Checker, op: Concat) -> Result {
    check.require(!op.inputs().is_empty(), "needs an operand")?;
    let axis = check.dimension(op.dim(), check.shape(op.result()).len())?;
    // What is known of each size but the joined one, from the result and the inputs so far.
    let mut known: PerDimension<i64> = check.sizes(check.shape(op.result()).iter().copied())?;
    let mut total = 0;
    known.iter_mut().skip(axis).take(1).for_each(|size| *size = DYNAMIC);
    for &input in op.inputs() {
        check.has_element_type(input, check.element(op.result()))?;
        check.may_have_shape(input, &known)?;
        for (n, (known, &size)) in known.iter_mut().zip(check.shape(input)).enumerate() {
            if n == axis { total = plus(total, size) } else { *known = size.max(*known) }
        }
    }
    match check.shape(op.result()).get(axis) {
        Some(&size) if !compatible(size, total) => {
            Err(check.fail("joins {} elements along dimension {}, but its result has {}", &[&total, &axis, &size]))
        }
        _ => Ok(()),
    }
}

fn verify_gather(check: &Checker, op: TensorGather) -> Result {
    check_slices_at(check, op.result(), op.source(), op.indices(), op.gather_dims())
}

fn verify_scatter(check: &Checker, op: TensorScatter) -> Result {
    check.require(op.unique(), "needs `unique`, since it does not say which of two writes to an element stays")?;
    check_slices_at(check, op.source(), op.dest(), op.indices(), op.scatter_dims())
}

/// Checks that `slices` has a slice of `whole` for each row of `indices`. The `dimensions` have size 1, or are left out.
fn check_slices_at(check: &Checker, slices: Value, whole: Value, indices: Value, dimensions: &[i64]) -> Result {
    check.has_element_type(slices, check.element(whole))?;
    check.holds_integers(indices)?;
    check.are_distinct_dimensions(dimensions, check.shape(whole).len())?;
    // `is_sorted` would link a panic.
    let is_rising = dimensions.is_sorted_by(|a, b| a < b);
    check.require(is_rising && !dimensions.is_empty(), "needs one or more dimensions, in rising order")?;
    let rows = check.shape(indices).split_last().filter(|&(&last, _)| last == dimensions.len() as i64);
    let (_, rows) = rows.ok_or_else(|| check.mismatch(indices, &"rows with an index for each listed dimension"))?;
    let keeps_units = check.shape(slices).len() == rows.len() + check.shape(whole).len();
    let sizes = (0..i64::MAX).zip(check.shape(whole));
    let slice =
        sizes.filter_map(
            |(n, &size)| if dimensions.binary_search(&n).is_ok() { keeps_units.then_some(1) } else { Some(size) },
        );
    check.has_shape(slices, &[rows, &check.sizes(slice)?])
}

fn verify_dim(check: &Checker, op: TensorDim) -> Result {
    check.require(!check.shape(op.source()).is_empty(), "needs a tensor that has a dimension")
}
