//! The operations of the `vector` dialect that read and write memory, and `vector.mask`.

use super::attributes::*;
use super::macros::operations;
use super::vector::{Contract, MultiReduction, OuterProduct, Reduction};
use crate::base::{OrInternal, PerDimension, Result, collect_dimensions};
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;
use crate::ir::{AffineMap, AffineStep, AttrData, OpKind, Type, TypeData, Value, dynamic_count};

operations! {
    TypeCast = "vector.type_cast" {
        operands: [memref: AnyMemRef],
        results: [result: AnyMemRef],
        traits: [ViewLike],
        format: "$memref attr-dict `:` type($memref) `to` type($result)",
        verify: verify_type_cast,
    }

    VectorLoad = "vector.load" {
        operands: [base: AnyMemRef, indices: Variadic(Index, RankOf(base))],
        results: [result: AnyVector],
        attributes: [nontemporal: Optional<BoolAttr>, alignment: Optional<I64Attr>],
        effects: [Reads(base)],
        format: "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
        verify: verify_load,
    }

    VectorStore = "vector.store" {
        operands: [value_to_store: AnyVector, base: AnyMemRef, indices: Variadic(Index, RankOf(base))],
        attributes: [nontemporal: Optional<BoolAttr>, alignment: Optional<I64Attr>],
        effects: [Writes(base)],
        format: "$value_to_store `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value_to_store)",
        verify: verify_store,
    }

    MaskedLoad = "vector.maskedload", ExpandLoad = "vector.expandload" {
        operands: [
            base: AnyMemRef,
            indices: Variadic(Index, RankOf(base)),
            mask: BoolLike(pass_thru),
            pass_thru: AnyVector,
        ],
        results: [result: SameAs(pass_thru)],
        attributes: [alignment: Optional<I64Attr>],
        effects: [Reads(base)],
        format: "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
                 `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        verify: verify_masked_load,
    }

    MaskedStore = "vector.maskedstore", CompressStore = "vector.compressstore" {
        operands: [
            base: AnyMemRef,
            indices: Variadic(Index, RankOf(base)),
            mask: BoolLike(value_to_store),
            value_to_store: AnyVector,
        ],
        attributes: [alignment: Optional<I64Attr>],
        effects: [Writes(base)],
        format: "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict
                 `:` type($base) `,` type($mask) `,` type($value_to_store)",
        verify: verify_masked_store,
    }

    Gather = "vector.gather" {
        operands: [
            base: MemRefOrTensor,
            offsets: Variadic(Index, RankOf(base)),
            indices: IntegerVector,
            mask: BoolLike(pass_thru),
            pass_thru: VectorOfElementsOf(base),
        ],
        results: [result: SameAs(pass_thru)],
        attributes: [alignment: Optional<I64Attr>],
        effects: [Reads(base)],
        format: "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
                 `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        verify: verify_gather,
    }

    Scatter = "vector.scatter" {
        operands: [
            base: AnyMemRef,
            offsets: Variadic(Index, RankOf(base)),
            indices: IntegerVector,
            mask: BoolLike(value_to_store),
            value_to_store: VectorOfElementsOf(base),
        ],
        results: [result: Optional(Any)],
        attributes: [alignment: Optional<I64Attr>],
        effects: [Writes(base)],
        format: "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict
                 `:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) (`->` type($result)^)?",
        verify: verify_scatter,
    }

    TransferRead = "vector.transfer_read" {
        operands: [
            base: MemRefOrTensor,
            indices: Variadic(Index, RankOf(base)),
            padding: ElementOf(base),
            mask: Optional(AnyMask),
        ],
        results: [vector: AnyVector],
        attributes: [permutation_map: Derived<AffineMapAttr>, in_bounds: BoolArrayAttr],
        effects: [Reads(base)],
        format: "$base `[` $indices `]` `,` $padding (`,` $mask^)? attr-dict `:` type($base) `,` type($vector)",
        normalize: normalize_transfer_read,
        verify: verify_transfer_read,
    }

    /// On a tensor, it gives the changed tensor.
    TransferWrite = "vector.transfer_write" {
        operands: [
            value_to_store: AnyVector,
            base: MemRefOrTensor,
            indices: Variadic(Index, RankOf(base)),
            mask: Optional(AnyMask),
        ],
        results: [result: Optional(SameAs(base))],
        attributes: [permutation_map: Derived<AffineMapAttr>, in_bounds: BoolArrayAttr],
        effects: [Writes(base)],
        format: "$value_to_store `,` $base `[` $indices `]` (`,` $mask^)? attr-dict
                 `:` type($value_to_store) `,` type($base)",
        infer: infer_transfer_write,
        normalize: normalize_transfer_write,
        verify: verify_transfer_write,
    }

    Mask = "vector.mask" {
        operands: [mask: AnyMask, passthru: Optional(Any)],
        results: [results: Variadic(Any)],
        regions: [body: Region::new(ImplicitWithResults, OpKind::VectorYield).yields(&[Of(results)])],
        format: "$mask (`,` $passthru^)? $body attr-dict `:` type($mask) (`->` custom<ResultTypes>($results)^)?",
        verify: verify_mask,
    }

    VectorYield = "vector.yield" {
        operands: [operands: Variadic(Any)],
        traits: [Terminator],
        format: "attr-dict ($operands^ `:` type($operands))?",
    }
}

fn infer_transfer_write(op: &mut Completion) -> Result {
    let base = op.ir.type_of(TransferWrite::of(op.ir, &op.op).base());
    if matches!(op.ir.ty(base), TypeData::Tensor { .. }) { op.add_result(base) } else { Ok(()) }
}

fn normalize_transfer_read(op: &mut Completion) -> Result {
    let read = TransferRead::of(op.ir, &op.op);
    let (base, has_flags) = (op.ir.type_of(read.base()), !read.in_bounds().is_empty());
    op.result_type().map_or(Ok(()), |vector| normalize_transfer(op, base, vector, has_flags))
}

fn normalize_transfer_write(op: &mut Completion) -> Result {
    let write = TransferWrite::of(op.ir, &op.op);
    let (base, vector) = (op.ir.type_of(write.base()), op.ir.type_of(write.value_to_store()));
    normalize_transfer(op, base, vector, !write.in_bounds().is_empty())
}

/// By default a transfer runs along the innermost dimensions, and may be out of bounds in each.
fn normalize_transfer(op: &mut Completion, base: Type, vector: Type, has_flags: bool) -> Result {
    let [rank, lanes, inner] = [base, vector, op.ir.element(base)].map(|ty| op.ir.shape(ty).len() as u32);
    let outer = lanes.saturating_sub(inner);
    if !has_flags {
        op.ints.resize(outer as usize, 0)?;
        op.set_ints("in_bounds")?;
    }
    if op.lacks("permutation_map")? {
        let innermost = (rank.saturating_sub(outer)..rank).map(AffineStep::Input);
        let steps = collect_dimensions(innermost).or_internal(op.reporter)?;
        let map = op.ir.simple_map(rank, 0, &steps)?;
        op.set("permutation_map", AttrData::Map(map))?;
    }
    Ok(())
}

fn verify_type_cast(check: &Checker, op: TypeCast) -> Result {
    check.are_contiguous_in_one_space(op.memref(), op.result())?;
    let sizes = |memref| check.shape(memref).iter().chain(check.ir.shape(check.element(memref)));
    let scalar = |memref| check.ir.lane(check.element(memref));
    let fits = dynamic_count(check.shape(op.memref())) == 0
        && sizes(op.memref()).eq(sizes(op.result()))
        && scalar(op.memref()) == scalar(op.result());
    check.require(fits, "must keep a static shape and its scalars")
}

fn verify_load(check: &Checker, op: VectorLoad) -> Result {
    check_plain_access(check, op.result(), op.base(), op.alignment())
}

fn verify_store(check: &Checker, op: VectorStore) -> Result {
    check_plain_access(check, op.value_to_store(), op.base(), op.alignment())
}

/// The vector is one element of the memref, or a slice of its scalars.
fn check_plain_access(check: &Checker, vector: Value, base: Value, alignment: Option<i64>) -> Result {
    check.is_alignment(alignment)?;
    if check.element(base) == check.type_of(vector) { Ok(()) } else { check.is_slice_of(vector, base) }
}

fn verify_masked_load(check: &Checker, op: MaskedLoad) -> Result {
    check.is_alignment(op.alignment())?;
    check.is_slice_of(op.result(), op.base())
}

fn verify_masked_store(check: &Checker, op: MaskedStore) -> Result {
    check.is_alignment(op.alignment())?;
    check.is_slice_of(op.value_to_store(), op.base())
}

fn verify_gather(check: &Checker, op: Gather) -> Result {
    check.is_alignment(op.alignment())?;
    check.has_shape_of(op.indices(), op.result())
}

fn verify_scatter(check: &Checker, op: Scatter) -> Result {
    check.counts("result", op.result().iter().count(), 0)?;
    check.is_alignment(op.alignment())?;
    check.has_shape_of(op.indices(), op.value_to_store())
}

/// What a read and a write have in common.
struct Transfer<'ir> {
    base: Value,
    vector: Value,
    mask: Option<Value>,
    map: AffineMap,
    in_bounds: &'ir [i64],
    may_broadcast: bool,
}

impl<'ir> Transfer<'ir> {
    fn of_read(op: TransferRead<'ir>) -> Self {
        let (map, in_bounds) = (op.permutation_map(), op.in_bounds());
        Self { base: op.base(), vector: op.vector(), mask: op.mask(), map, in_bounds, may_broadcast: true }
    }

    fn of_write(op: TransferWrite<'ir>) -> Self {
        let (map, in_bounds) = (op.permutation_map(), op.in_bounds());
        Self { base: op.base(), vector: op.value_to_store(), mask: op.mask(), map, in_bounds, may_broadcast: false }
    }

    /// Checks the transfer, and gives the shape that a mask for it has.
    fn check(&self, check: &Checker) -> Result<PerDimension<i64>> {
        let (rank, stored) = (check.shape(self.base).len(), check.element(self.base));
        let outer = check.shape(self.vector).strip_suffix(check.ir.shape(stored));
        let Some(outer) = outer.filter(|_| check.ir.lane(stored) == check.element(self.vector)) else {
            return Err(check.fail("needs a vector made of the memref's elements", &[]));
        };
        let order = check.projection(self.map, rank, self.may_broadcast)?;
        check.counts("map result", order.len(), outer.len())?;
        check.counts("`in_bounds` flag", self.in_bounds.len(), outer.len())?;

        // A mask follows the memref's dimensions, and has at least one.
        let size_along = |dimension| order.iter().zip(outer).find(|(n, _)| **n == dimension).map(|(_, &size)| size);
        let sizes = (0..rank as i64).filter_map(size_along);
        let one_lane = sizes.clone().next().is_none().then_some(1);
        let shape = collect_dimensions(sizes.chain(one_lane)).or_internal(check.reporter)?;
        if let Some(mask) = self.mask {
            check.require(stored.scalar().is_some(), "cannot mask a memref of vectors")?;
            check.has_shape(mask, &[&shape])?;
        }
        Ok(shape)
    }
}

fn verify_transfer_read(check: &Checker, op: TransferRead) -> Result {
    Transfer::of_read(op).check(check).map(drop)
}

fn verify_transfer_write(check: &Checker, op: TransferWrite) -> Result {
    let is_tensor = check.ir.memref(check.type_of(op.base())).is_none();
    check.counts("result", op.result().iter().count(), is_tensor.into())?;
    Transfer::of_write(op).check(check).map(drop)
}

fn verify_mask(check: &Checker, op: Mask) -> Result {
    let ir = check.ir;
    let body = ir.blocks.at(op.body().or_internal(check.reporter)?);
    if body.first_op == body.terminator {
        let Some(passthru) = op.passthru() else { return Ok(()) };
        check.agree("result", &mut ir.types_of(op.results()), &mut [check.type_of(passthru)].into_iter())?;
        check.require(ir.is_vector(check.type_of(passthru)), "needs a vector as its passthru")?;
        return check.has_shape_of(op.mask(), passthru);
    }

    let (inner, yielded) = (check.at(body.first_op), ir.operands(ir.op(body.terminator)));
    let masked = inner.op;
    let is_alone = masked.end == body.terminator && !masked.kind.has_regions();
    let is_yielded = masked.results().iter().eq(yielded.iter().copied());
    check.require(is_alone && is_yielded, "must hold one operation, and yield its results")?;
    inner.operation()?;
    if let Some(passthru) = op.passthru() {
        let is_load = matches!(masked.kind, OpKind::Gather | OpKind::TransferRead);
        check.require(is_load, "cannot have a passthru for this operation")?;
        check.has_type(passthru, check.type_of(masked.first_result))?;
    }

    let of_transfer = |transfer: Transfer| {
        check.require(transfer.mask.is_none(), "cannot mask a transfer that has a mask")?;
        transfer.check(&inner)
    };
    let shape = match masked.kind {
        OpKind::Contract => Contract::of(ir, masked).loop_sizes(&inner)?,
        OpKind::TransferRead => of_transfer(Transfer::of_read(TransferRead::of(ir, masked)))?,
        OpKind::TransferWrite => of_transfer(Transfer::of_write(TransferWrite::of(ir, masked)))?,
        OpKind::Reduction => return check.has_shape_of(op.mask(), Reduction::of(ir, masked).vector()),
        OpKind::MultiReduction => return check.has_shape_of(op.mask(), MultiReduction::of(ir, masked).source()),
        OpKind::OuterProduct => return check.has_shape_of(op.mask(), OuterProduct::of(ir, masked).result()),
        OpKind::Gather => return check.has_shape_of(op.mask(), Gather::of(ir, masked).result()),
        _ => return check.require(false, "cannot mask this operation"),
    };
    check.has_shape(op.mask(), &[&shape])
}
