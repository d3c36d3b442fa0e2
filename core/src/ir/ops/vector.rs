//! The operations of the `vector` dialect that work on values.

use super::attributes::*;
use super::macros::{enumeration, operations};
use crate::base::{MAX_RANK, OrInternal, PerDimension, Result, collect_dimensions};
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;
use crate::ir::{AffineStep, AttrData, DYNAMIC, OpKind, Type, Value, element_count};

operations! {
    VectorFma = "vector.fma" {
        operands: [lhs: FloatLike, rhs: SameAs(lhs), acc: SameAs(lhs)],
        results: [result: SameAs(lhs)],
        traits: [Elementwise],
        format: "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
    }

    Broadcast = "vector.broadcast" {
        operands: [source: Any],
        results: [vector: AnyVector],
        format: "$source attr-dict `:` type($source) `to` type($vector)",
        verify: verify_broadcast,
    }

    Extract = "vector.extract" {
        operands: [source: AnyVector, dynamic_position: Variadic(IntegerOrIndex, DynamicEntriesOf(static_position))],
        results: [result: Any],
        attributes: [static_position: DenseI64ArrayAttr],
        format: "$source custom<DynamicIndexList>($dynamic_position, $static_position)
                 attr-dict `:` type($result) `from` type($source)",
        infer: infer_extract,
        normalize: normalize_extract,
        verify: verify_extract,
    }

    Insert = "vector.insert" {
        operands: [
            value_to_store: Any,
            dest: AnyVector,
            dynamic_position: Variadic(IntegerOrIndex, DynamicEntriesOf(static_position)),
        ],
        results: [result: SameAs(dest)],
        attributes: [static_position: DenseI64ArrayAttr],
        format: "$value_to_store `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position)
                 attr-dict `:` type($value_to_store) `into` type($dest)",
        normalize: normalize_insert,
        verify: verify_insert,
    }

    ExtractStridedSlice = "vector.extract_strided_slice" {
        operands: [source: AnyVector],
        results: [result: VectorOfElementsOf(source)],
        attributes: [offsets: I64ArrayAttr, sizes: I64ArrayAttr, strides: I64ArrayAttr],
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify_extract_slice,
    }

    InsertStridedSlice = "vector.insert_strided_slice" {
        operands: [value_to_store: VectorOfElementsOf(dest), dest: AnyVector],
        results: [result: SameAs(dest)],
        attributes: [offsets: I64ArrayAttr, strides: I64ArrayAttr],
        format: "$value_to_store `,` $dest attr-dict `:` type($value_to_store) `into` type($dest)",
        verify: verify_insert_slice,
    }

    FromElements = "vector.from_elements" {
        operands: [elements: Variadic(ElementOf(dest))],
        results: [dest: AnyVector],
        format: "$elements attr-dict `:` type($dest)",
        verify: verify_from_elements,
    }

    ToElements = "vector.to_elements" {
        operands: [source: AnyVector],
        results: [elements: Variadic(ElementOf(source))],
        format: "$source attr-dict `:` type($source)",
        infer: infer_to_elements,
        verify: verify_to_elements,
    }

    Shuffle = "vector.shuffle" {
        operands: [v1: AnyVector, v2: VectorOfElementsOf(v1)],
        results: [vector: VectorOfElementsOf(v1)],
        attributes: [mask: DenseI64ArrayAttr],
        format: "$v1 `,` $v2 $mask attr-dict `:` type($v1) `,` type($v2)",
        infer: infer_shuffle,
        verify: verify_shuffle,
    }

    Interleave = "vector.interleave" {
        operands: [lhs: AnyVector, rhs: SameAs(lhs)],
        results: [result: VectorOfElementsOf(lhs)],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
        verify: verify_interleave,
    }

    Deinterleave = "vector.deinterleave" {
        operands: [source: AnyVector],
        results: [res1: VectorOfElementsOf(source), res2: SameAs(res1)],
        format: "$source attr-dict `:` type($source) `->` type($res1)",
        verify: verify_deinterleave,
    }

    Transpose = "vector.transpose" {
        operands: [vector: AnyVector],
        results: [result: VectorOfElementsOf(vector)],
        attributes: [permutation: DenseI64ArrayAttr],
        format: "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
        verify: verify_transpose,
    }

    ShapeCast = "vector.shape_cast" {
        operands: [source: AnyVector],
        results: [result: VectorOfElementsOf(source)],
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify_shape_cast,
    }

    VectorBitcast = "vector.bitcast" {
        operands: [source: AnyVector],
        results: [result: AnyVector],
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify_bitcast,
    }

    Step = "vector.step" {
        results: [result: AnyVector],
        format: "attr-dict `:` type($result)",
        verify: verify_step,
    }

    ConstantMask = "vector.constant_mask" {
        results: [result: AnyMask],
        attributes: [mask_dim_sizes: DenseI64ArrayAttr],
        format: "$mask_dim_sizes attr-dict `:` type($result)",
        verify: verify_constant_mask,
    }

    CreateMask = "vector.create_mask" {
        operands: [operands: Variadic(Index)],
        results: [result: AnyMask],
        format: "$operands attr-dict `:` type($result)",
        verify: verify_create_mask,
    }

    Reduction = "vector.reduction" {
        operands: [vector: AnyVector, acc: Optional(ElementOf(vector))],
        results: [dest: ElementOf(vector)],
        attributes: [kind: CombiningKind, fastmath: FastMathAttr],
        format: "$kind `,` $vector (`,` $acc^)? (`fastmath` $fastmath^)? attr-dict `:` type($vector) `into` type($dest)",
        verify: verify_reduction,
    }

    MultiReduction = "vector.multi_reduction" {
        operands: [source: AnyVector, acc: SameAs(dest)],
        results: [dest: Any],
        attributes: [kind: CombiningKind, reduction_dims: DenseI64ArrayAttr],
        format: "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
        verify: verify_multi_reduction,
    }

    Scan = "vector.scan" {
        operands: [source: AnyVector, initial_value: VectorOfElementsOf(source)],
        results: [dest: SameAs(source), accumulated_value: SameAs(initial_value)],
        attributes: [kind: CombiningKind, reduction_dim: I64Attr, inclusive: DefaultValued<BoolAttr, 0>],
        format: "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
        verify: verify_scan,
    }

    OuterProduct = "vector.outerproduct" {
        operands: [lhs: AnyVector, rhs: Any, acc: Optional(SameAs(result))],
        results: [result: VectorOfElementsOf(lhs)],
        attributes: [kind: DefaultValued<CombiningKind, 0>],
        format: "$lhs `,` $rhs (`,` $acc^)? attr-dict `:` type($lhs) `,` type($rhs)",
        infer: infer_outer_product,
        verify: verify_outer_product,
    }

    Contract = "vector.contract" {
        operands: [lhs: AnyVector, rhs: AnyVector, acc: Any],
        results: [result: SameAs(acc)],
        attributes: [
            indexing_maps: AffineMapArrayAttr,
            iterator_types: EnumArrayAttr<VectorIteratorType>,
            kind: DefaultValued<CombiningKind, 0>,
        ],
        format: "custom<ContractionTraits>() $lhs `,` $rhs `,` $acc attr-dict
                 `:` type($lhs) `,` type($rhs) `into` type($acc)",
        verify: verify_contract,
    }
}

enumeration! {
    CombiningKind: EnumStorage::Dialect("#vector.kind<") => {
        Add = "add", Mul = "mul", MinUI = "minui", MinSI = "minsi", MinNumF = "minnumf",
        MaxUI = "maxui", MaxSI = "maxsi", MaxNumF = "maxnumf", And = "and", Or = "or", Xor = "xor",
        MinimumF = "minimumf", MaximumF = "maximumf",
    }
}

enumeration! {
    VectorIteratorType: EnumStorage::Dialect("#vector.iterator_type<") => {
        Parallel = "parallel", Reduction = "reduction",
    }
}

impl CombiningKind {
    /// The operation that combines two scalars of this type.
    pub fn combiner(self, element: Type) -> OpKind {
        match self {
            Self::Add if element.is_float() => OpKind::AddF,
            Self::Add => OpKind::AddI,
            Self::Mul if element.is_float() => OpKind::MulF,
            Self::Mul => OpKind::MulI,
            Self::MinUI => OpKind::MinUI,
            Self::MinSI => OpKind::MinSI,
            Self::MinNumF => OpKind::MinNumF,
            Self::MaxUI => OpKind::MaxUI,
            Self::MaxSI => OpKind::MaxSI,
            Self::MaxNumF => OpKind::MaxNumF,
            Self::And => OpKind::AndI,
            Self::Or => OpKind::OrI,
            Self::Xor => OpKind::XOrI,
            Self::MinimumF => OpKind::MinimumF,
            Self::MaximumF => OpKind::MaximumF,
        }
    }

    pub(super) fn check(self, check: &Checker, result: Value) -> Result {
        check.can_combine(self.combiner(check.element(result)), result)
    }
}

fn infer_extract(op: &mut Completion) -> Result {
    let extract = Extract::of(op.ir, &op.op);
    let (source, taken) = (op.ir.type_of(extract.source()), extract.static_position().len());
    let taken = taken.max(extract.dynamic_position().len());
    op.ir.shape(source).iter().skip(taken).try_for_each(|&size| op.ints.push(size))?;
    op.add_vector_result(source)
}

fn infer_to_elements(op: &mut Completion) -> Result {
    let source = op.ir.type_of(ToElements::of(op.ir, &op.op).source());
    let lanes = if op.ir.is_vector(source) { element_count(op.ir.shape(source)) } else { 1 };
    (0..lanes).try_for_each(|_| op.add_result(op.ir.element(source)))
}

fn infer_shuffle(op: &mut Completion) -> Result {
    let shuffle = Shuffle::of(op.ir, &op.op);
    let source = op.ir.type_of(shuffle.v1());
    op.ints.push(shuffle.mask().len() as i64)?;
    op.ir.shape(source).iter().skip(1).try_for_each(|&size| op.ints.push(size))?;
    op.add_vector_result(source)
}

fn infer_outer_product(op: &mut Completion) -> Result {
    let product = OuterProduct::of(op.ir, &op.op);
    let (lhs, rhs) = (op.ir.type_of(product.lhs()), op.ir.type_of(product.rhs()));
    op.ir.shape(lhs).iter().take(1).chain(op.ir.shape(rhs)).try_for_each(|&size| op.ints.push(size))?;
    op.add_vector_result(lhs)
}

fn normalize_extract(op: &mut Completion) -> Result {
    let extract = Extract::of(op.ir, &op.op);
    imply_position(op, extract.static_position().is_empty() && extract.dynamic_position().len() == 1)
}

fn normalize_insert(op: &mut Completion) -> Result {
    let insert = Insert::of(op.ir, &op.op);
    imply_position(op, insert.static_position().is_empty() && insert.dynamic_position().len() == 1)
}

/// A position that is one operand needs no list.
fn imply_position(op: &mut Completion, is_one_operand: bool) -> Result {
    if is_one_operand { op.ints.push(DYNAMIC).and_then(|()| op.set_ints("static_position")) } else { Ok(()) }
}

/// Checks that a value has a shape, less some of its dimensions.
fn check_reduced(check: &Checker, value: Value, shape: &[i64], dropped: &[i64]) -> Result {
    let kept = shape.iter().zip(0..i64::MAX).filter(|(_, n)| !dropped.contains(n)).map(|(&size, _)| size);
    check.has_shape(value, &[&collect_dimensions(kept).or_internal(check.reporter)?])
}

/// Whether `positions` are distinct dimensions of a shape of this rank.
fn are_dimensions(positions: &[i64], rank: usize) -> bool {
    positions.len() == (0..rank as i64).filter(|dimension| positions.contains(dimension)).count()
}

fn verify_broadcast(check: &Checker, op: Broadcast) -> Result {
    check.has_lanes_of(op.source(), op.vector())?;
    let (from, to) = (check.shape(op.source()), check.shape(op.vector()));
    let stretches = from.iter().rev().zip(to.iter().rev()).all(|(&from, &to)| from == to || from == 1);
    check.require(stretches && from.len() <= to.len(), "can only add leading dimensions and stretch those of size 1")
}

fn verify_extract(check: &Checker, op: Extract) -> Result {
    check_part(check, op.result(), op.source(), op.static_position())
}

fn verify_insert(check: &Checker, op: Insert) -> Result {
    check_part(check, op.value_to_store(), op.dest(), op.static_position())
}

/// Checks that `part` is what lies at a position of a vector. The position -1 gives poison.
fn check_part(check: &Checker, part: Value, vector: Value, position: &[i64]) -> Result {
    let shape = check.shape(vector);
    let in_range = position.iter().zip(shape).all(|(&at, &size)| at == DYNAMIC || (-1..size).contains(&at));
    let Some(rest) = shape.get(position.len()..).filter(|_| in_range) else {
        return Err(check.fail("has a position outside `{}`", &[&check.ir.spell(check.type_of(vector))]));
    };
    check.has_lanes_of(part, vector)?;
    if rest.is_empty() && check.shape(part) == [1] { Ok(()) } else { check.has_shape(part, &[rest]) }
}

fn verify_extract_slice(check: &Checker, op: ExtractStridedSlice) -> Result {
    let (whole, sizes) = (check.shape(op.source()), op.sizes());
    check.counts("size", sizes.len(), op.offsets().len())?;
    check.counts("stride", op.strides().len(), op.offsets().len())?;
    check_slice(check, [op.offsets(), sizes, op.strides()], whole)?;
    check.has_shape(op.result(), &[sizes, whole.get(sizes.len()..).unwrap_or_default()])
}

fn verify_insert_slice(check: &Checker, op: InsertStridedSlice) -> Result {
    let (part, whole) = (check.shape(op.value_to_store()), check.shape(op.dest()));
    check.counts("offset", op.offsets().len(), whole.len())?;
    check.require(part.len() <= whole.len(), "cannot insert a higher rank")?;
    check.counts("stride", op.strides().len(), part.len())?;
    let padding = core::iter::repeat_n(1, whole.len() - part.len());
    let sizes = collect_dimensions(padding.chain(part.iter().copied())).or_internal(check.reporter)?;
    check_slice(check, [op.offsets(), &sizes, op.strides()], whole)
}

fn check_slice(check: &Checker, [offsets, sizes, strides]: [&[i64]; 3], whole: &[i64]) -> Result {
    check.require(strides.iter().all(|&stride| stride == 1), "needs strides of 1")?;
    let mut dimensions = offsets.iter().zip(sizes).zip(whole);
    let is_inside = dimensions.all(|((&at, &size), &whole)| at >= 0 && size > 0 && at <= whole - size);
    let has_dimensions = offsets.len() <= whole.len() && !whole.is_empty();
    check.require(is_inside && has_dimensions, "has a slice that is not inside the vector")
}

fn verify_from_elements(check: &Checker, op: FromElements) -> Result {
    check.counts("operand", op.elements().len(), element_count(check.shape(op.dest())) as usize)
}

fn verify_to_elements(check: &Checker, op: ToElements) -> Result {
    check.counts("result", op.elements().count as usize, element_count(check.shape(op.source())) as usize)
}

fn verify_shuffle(check: &Checker, op: Shuffle) -> Result {
    let rows = |vector| check.shape(vector).split_first().unwrap_or((&1, &[]));
    let ((&first, rest), (&second, other_rest)) = (rows(op.v1()), rows(op.v2()));
    check.require(rest == other_rest, "needs vectors that differ only in their first dimension")?;
    check.require(op.mask().iter().all(|row| (-1..first + second).contains(row)), "has a position out of range")?;
    check.has_shape(op.vector(), &[&[op.mask().len() as i64], rest])
}

fn verify_interleave(check: &Checker, op: Interleave) -> Result {
    check_halves(check, op.lhs(), op.result())
}

fn verify_deinterleave(check: &Checker, op: Deinterleave) -> Result {
    check_halves(check, op.res1(), op.source())
}

fn check_halves(check: &Checker, half: Value, whole: Value) -> Result {
    let (last, rest) = check.shape(half).split_last().unwrap_or((&1, &[]));
    check.has_shape(whole, &[rest, &[last * 2]])
}

fn verify_transpose(check: &Checker, op: Transpose) -> Result {
    let (from, order) = (check.shape(op.vector()), op.permutation());
    let is_permutation = order.len() == from.len() && are_dimensions(order, from.len());
    check.require(is_permutation, "needs a permutation of its dimensions")?;
    let sizes = collect_dimensions(order.iter().filter_map(|&n| from.get(n as usize).copied()));
    check.has_shape(op.result(), &[&sizes.or_internal(check.reporter)?])
}

fn verify_shape_cast(check: &Checker, op: ShapeCast) -> Result {
    let lanes = |vector| element_count(check.shape(vector));
    check.require(lanes(op.source()) == lanes(op.result()), "must keep the number of lanes")
}

fn verify_bitcast(check: &Checker, op: VectorBitcast) -> Result {
    let [from, to] = [op.source(), op.result()].map(|vector| {
        let (lanes, outer) = check.shape(vector).split_last().unwrap_or((&1, &[]));
        (check.shape(vector).len(), outer, lanes * i64::from(check.element(vector).storage_bits()))
    });
    check.require(from == to, "must keep the bits of the last dimension, and the other dimensions")
}

fn verify_step(check: &Checker, op: Step) -> Result {
    let fits = check.shape(op.result()).len() == 1 && check.element(op.result()) == Type::INDEX;
    check.require(fits, "gives one dimension of `index`")
}

fn verify_constant_mask(check: &Checker, op: ConstantMask) -> Result {
    let (sizes, shape) = (op.mask_dim_sizes(), check.shape(op.result()));
    check.counts("size", sizes.len(), shape.len().max(1))?;
    let fits = sizes.iter().zip(shape.iter().chain(&[1])).all(|(size, &most)| (0..=most).contains(size));
    check.require(fits, "has a size out of range")
}

fn verify_create_mask(check: &Checker, op: CreateMask) -> Result {
    check.counts("operand", op.operands().len(), check.shape(op.result()).len().max(1))
}

fn verify_reduction(check: &Checker, op: Reduction) -> Result {
    let is_flat = check.shape(op.vector()).len() <= 1;
    check.require(is_flat, "needs a vector of one dimension\nuse `vector.multi_reduction`")?;
    op.kind().check(check, op.dest())
}

fn verify_multi_reduction(check: &Checker, op: MultiReduction) -> Result {
    let (shape, reduced) = (check.shape(op.source()), op.reduction_dims());
    check.require(are_dimensions(reduced, shape.len()), "needs distinct dimensions of its source")?;
    check.has_lanes_of(op.dest(), op.source())?;
    check_reduced(check, op.dest(), shape, reduced)?;
    op.kind().check(check, op.dest())
}

fn verify_scan(check: &Checker, op: Scan) -> Result {
    let (shape, reduced) = (check.shape(op.source()), [op.reduction_dim()]);
    check.require(are_dimensions(&reduced, shape.len()), "needs a dimension of its source")?;
    check_reduced(check, op.initial_value(), shape, &reduced)?;
    op.kind().check(check, op.dest())
}

fn verify_outer_product(check: &Checker, op: OuterProduct) -> Result {
    check.has_lanes_of(op.rhs(), op.lhs())?;
    let (rows, columns) = (check.shape(op.lhs()), check.shape(op.rhs()));
    let are_flat = rows.len() == 1 && columns.len() == usize::from(check.ir.is_vector(check.type_of(op.rhs())));
    check.require(are_flat, "needs vectors of one dimension")?;
    check.has_shape(op.result(), &[rows, columns])?;
    op.kind().check(check, op.result())
}

fn verify_contract(check: &Checker, op: Contract) -> Result {
    let loops = op.loop_sizes(check)?;
    let [lhs, rhs, acc] = [op.lhs(), op.rhs(), op.acc()].map(|operand| check.element(operand));
    let fits = lhs == rhs && lhs.is_float() == acc.is_float();
    check.require(fits, "needs factors of one type, and a sum of their kind")?;

    let result_map = op.indexing_maps().last().and_then(|&map| check.ir.attr(map).map()).or_internal(check.reporter)?;
    let kept = check.ir.affine_steps.list(result_map.steps);
    let iterator = |n: usize| match kept.contains(&AffineStep::Input(n as u32)) {
        true => VectorIteratorType::Parallel as i64,
        false => VectorIteratorType::Reduction as i64,
    };
    let stated = op.iterator_types();
    check.require(
        stated.len() == loops.len() && stated.iter().enumerate().all(|(n, &stated)| stated == iterator(n)),
        "needs `iterator_types` that say `reduction` for the dimensions that the result lacks, and only those",
    )?;
    op.kind().check(check, op.result())
}

impl Contract<'_> {
    /// Checks the indexing maps against the operands, and gives the size of each loop.
    pub(super) fn loop_sizes(self, check: &Checker) -> Result<PerDimension<i64>> {
        check.counts("indexing map", self.indexing_maps().len(), 3)?;
        let (mut sizes, mut rank) = ([None; MAX_RANK], None);
        for (n, (&map, &operand)) in self.indexing_maps().iter().zip(self.ir.operands(self.op)).enumerate() {
            let (AttrData::Map(map), ty) = (check.ir.attr(map), check.type_of(operand)) else {
                return Err(check.reporter.internal("an indexing map is no map"));
            };
            let order = check.projection(map, *rank.get_or_insert(MAX_RANK.min(map.dimensions as usize)), false)?;
            check.require(check.ir.is_vector(ty) || ty.scalar().is_some(), "contracts vectors")?;
            check.counts("map result", order.len(), check.shape(operand).len())?;
            for (&dimension, &size) in order.iter().zip(check.shape(operand)) {
                let known = sizes.get_mut(dimension as usize).or_internal(check.reporter)?;
                let is_factor = n < 2;
                let agrees = known.replace(size).map_or(is_factor, |known| known == size);
                check.require(agrees, "needs one size for each dimension")?;
            }
        }
        let mut loops = PerDimension::new();
        let mut used = sizes.iter().take(rank.or_internal(check.reporter)?);
        let are_used = used.all(|size| size.is_some_and(|size| loops.push(size).is_ok()));
        check.require(are_used, "has a dimension that no operand uses").map(|()| loops)
    }
}
