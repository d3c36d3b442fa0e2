//! The operations of the `gpu` dialect that run on the device.

use super::attributes::*;
use super::macros::{enumeration, operations};
use super::vector::CombiningKind;
use crate::base::{OrInternal, Result};
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;
use crate::ir::{AttrData, DYNAMIC, Ir, OpKind, Space, Type, TypeData, Value};
use spirv::CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};
use spirv::StorageClass::Workgroup;

operations! {
    ThreadId = "gpu.thread_id", BlockId = "gpu.block_id", BlockDim = "gpu.block_dim", GridDim = "gpu.grid_dim",
    GlobalId = "gpu.global_id" {
        results: [result: Index],
        attributes: [dimension: Dimension, upper_bound: Optional<IndexAttr>],
        format: "$dimension (`upper_bound` $upper_bound^)? attr-dict",
    }

    LaneId = "gpu.lane_id" {
        results: [result: Index],
        attributes: [upper_bound: Optional<IndexAttr>],
        format: "(`upper_bound` $upper_bound^)? attr-dict",
    }

    SubgroupId = "gpu.subgroup_id", NumSubgroups = "gpu.num_subgroups", SubgroupSize = "gpu.subgroup_size" {
        results: [result: Index],
        attributes: [upper_bound: Optional<IndexAttr>],
        format: "(`upper_bound` $upper_bound^)? attr-dict `:` type($result)",
    }

    DynamicSharedMemory = "gpu.dynamic_shared_memory" {
        results: [memref: AnyMemRef],
        format: "attr-dict `:` type($memref)",
        verify: verify_dynamic_shared_memory,
    }

    /// It orders all memory, whichever spaces a `memfence` lists.
    Barrier = "gpu.barrier" {
        effects: [Convergent, Unknown],
        format: "(`memfence` custom<Ignored>())? attr-dict",
    }

    GpuShuffle = "gpu.shuffle" {
        operands: [value: ScalarLike, offset: I32, width: I32],
        results: [shuffle_result: SameAs(value), valid: I1],
        attributes: [mode: ShuffleMode],
        effects: [Convergent],
        format: "$mode $value `,` $offset `,` $width attr-dict `:` type($value)",
        verify: verify_shuffle,
    }

    /// Its offset and width are attributes, or in older files two operands.
    Rotate = "gpu.rotate" {
        operands: [value: ScalarLike, offset_and_width: Variadic(I32)],
        results: [rotate_result: SameAs(value), valid: I1],
        attributes: [offset: Optional<I32Attr>, width: Optional<I32Attr>],
        effects: [Convergent],
        format: "$value `,` $offset `,` $width attr-dict `:` type($value)",
        normalize: normalize_rotate,
        verify: verify_rotate,
    }

    SubgroupBroadcast = "gpu.subgroup_broadcast" {
        operands: [src: ScalarLike, lane: Optional(I32)],
        results: [result: SameAs(src)],
        attributes: [broadcast_type: BroadcastType],
        effects: [Convergent],
        format: "$src `,` $broadcast_type ($lane^)? attr-dict `:` type($src)",
        verify: verify_subgroup_broadcast,
    }

    SubgroupReduce = "gpu.subgroup_reduce" {
        operands: [value: ScalarLike],
        results: [result: SameAs(value)],
        attributes: [
            op: AllReduceOperation,
            uniform: UnitAttr,
            cluster_size: Optional<I32Attr>,
            cluster_stride: DefaultValued<I32Attr, 1>,
        ],
        effects: [Convergent],
        format: "$op $value (`uniform` $uniform^)?
                 (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)?
                 attr-dict `:` functional-type(operands, results)",
        verify: verify_subgroup_reduce,
    }

    /// It has either an `op` or a body.
    AllReduce = "gpu.all_reduce" {
        operands: [value: AnyScalar],
        results: [result: SameAs(value)],
        attributes: [op: Optional<AllReduceOperation>, uniform: UnitAttr],
        regions: [
            body: Region::new(Explicit, OpKind::GpuYield).arguments(&[Of(value), Of(value)]).yields(&[Of(value)]).optional(),
        ],
        effects: [Convergent],
        format: "($op^)? $value (`uniform` $uniform^)? $body attr-dict `:` functional-type(operands, results)",
        verify: verify_all_reduce,
    }

    Printf = "gpu.printf" {
        operands: [args: Variadic(AnyScalar)],
        attributes: [format: StrAttr],
        effects: [Unknown],
        format: "$format attr-dict custom<PrintfArguments>($args)",
    }

    GpuYield = "gpu.yield", GpuReturn = "gpu.return" {
        operands: [operands: Variadic(Any)],
        traits: [Terminator],
        format: "attr-dict ($operands^ `:` type($operands))?",
    }

    MatrixLoad = "gpu.subgroup_mma_load_matrix" {
        operands: [src_memref: AnyMemRef, indices: Variadic(Index, RankOf(src_memref))],
        results: [res: MmaMatrix],
        attributes: [lead_dimension as "leadDimension": IndexAttr, transpose: UnitAttr],
        effects: [Convergent, Reads(src_memref)],
        format: "$src_memref `[` $indices `]` attr-dict `:` type($src_memref) `->` type($res)",
    }

    MatrixStore = "gpu.subgroup_mma_store_matrix" {
        operands: [src: MmaMatrix, dst_memref: AnyMemRef, indices: Variadic(Index, RankOf(dst_memref))],
        attributes: [lead_dimension as "leadDimension": IndexAttr, transpose: UnitAttr],
        effects: [Convergent, Writes(dst_memref)],
        format: "$src `,` $dst_memref `[` $indices `]` attr-dict `:` type($src) `,` type($dst_memref)",
    }

    MatrixCompute = "gpu.subgroup_mma_compute" {
        operands: [op_a: MmaMatrix, op_b: MmaMatrix, op_c: SameAs(res)],
        results: [res: MmaMatrix],
        attributes: [a_transpose: UnitAttr, b_transpose: UnitAttr],
        effects: [Convergent],
        format: "$op_a `,` $op_b `,` $op_c attr-dict `:` type($op_a) `,` type($op_b) `->` type($res)",
        verify: verify_matrix_compute,
    }

    MatrixConstant = "gpu.subgroup_mma_constant_matrix" {
        operands: [value: ElementOf(res)],
        results: [res: MmaMatrix],
        format: "$value attr-dict `:` type($res)",
    }

    MatrixElementwise = "gpu.subgroup_mma_elementwise" {
        operands: [args: Variadic(MmaMatrix)],
        results: [res: MmaMatrix],
        attributes: [op_type as "opType": MmaElementwiseOp],
        format: "$op_type $args attr-dict `:` functional-type(operands, results)",
        verify: verify_matrix_elementwise,
    }

    MatrixExtract = "gpu.subgroup_mma_extract_thread_local" {
        operands: [matrix: MmaMatrix, indices: Variadic(Index)],
        results: [res: ElementOf(matrix)],
        format: "$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($res)",
    }

    MatrixInsert = "gpu.subgroup_mma_insert_thread_local" {
        operands: [value: ElementOf(matrix), matrix: MmaMatrix, indices: Variadic(Index)],
        results: [res: SameAs(matrix)],
        format: "$value `,` $matrix `[` $indices `]` attr-dict `:` type($value) `,` type($matrix) `->` type($res)",
    }
}

enumeration! {
    Dimension: EnumStorage::Dialect("#gpu<dim ") => {
        X = "x", Y = "y", Z = "z",
    }
}

enumeration! {
    ShuffleMode: EnumStorage::Dialect("#gpu<shuffle_mode ") => {
        Xor = "xor", Down = "down", Up = "up", Idx = "idx",
    }
}

enumeration! {
    BroadcastType: EnumStorage::Dialect("#gpu<broadcast ") => {
        FirstActiveLane = "first_active_lane", SpecificLane = "specific_lane",
    }
}

enumeration! {
    MmaElementwiseOp: EnumStorage::Dialect("#gpu<mma_element_wise ") => {
        AddF = "addf", MulF = "mulf", SubF = "subf", MaxF = "maxf", MinF = "minf", DivF = "divf",
        AddI = "addi", MulI = "muli", SubI = "subi", DivS = "divs", DivU = "divu",
        NegateF = "negatef", NegateS = "negates", ExtF = "extf",
    }
}

/// The cases of [`CombiningKind`], in an attribute of this dialect.
pub(crate) struct AllReduceOperation;

impl AttrType for AllReduceOperation {
    type Value<'ir> = CombiningKind;
    const KIND: AttrKind =
        AttrKind::Enum(&EnumDef { storage: EnumStorage::Dialect("#gpu<all_reduce_op "), ..CombiningKind::DEF });

    fn decode(ir: &Ir, data: Option<AttrData>) -> Option<CombiningKind> {
        CombiningKind::decode(ir, data)
    }
}

impl MmaElementwiseOp {
    /// The operation on each element. `negates` is `SubI` with one operand.
    pub fn scalar_op(self) -> OpKind {
        match self {
            Self::AddF => OpKind::AddF,
            Self::MulF => OpKind::MulF,
            Self::SubF => OpKind::SubF,
            Self::MaxF => OpKind::MaximumF,
            Self::MinF => OpKind::MinimumF,
            Self::DivF => OpKind::DivF,
            Self::AddI => OpKind::AddI,
            Self::MulI => OpKind::MulI,
            Self::SubI | Self::NegateS => OpKind::SubI,
            Self::DivS => OpKind::DivSI,
            Self::DivU => OpKind::DivUI,
            Self::NegateF => OpKind::NegF,
            Self::ExtF => OpKind::ExtF,
        }
    }
}

/// The second result may be left out.
fn normalize_rotate(op: &mut Completion) -> Result {
    if op.op.result_count == 1 { op.add_result(Type::I1) } else { Ok(()) }
}

fn check_not_tensor(check: &Checker, value: Value) -> Result {
    check.require(!matches!(check.ir.ty(check.type_of(value)), TypeData::Tensor { .. }), "cannot take a tensor")
}

fn is_lane_count(number: i64) -> bool {
    i32::try_from(number).is_ok_and(|number| number > 0 && number.count_ones() == 1)
}

fn verify_dynamic_shared_memory(check: &Checker, op: DynamicSharedMemory) -> Result {
    let memref = check.memref(op.memref())?;
    let is_shared = matches!(memref.space, Space::GpuWorkgroup | Space::Number(3) | Space::Class(Workgroup));
    if is_shared && memref.element == Type::I8 && memref.layout.is_none() && check.shape(op.memref()) == [DYNAMIC] {
        return Ok(());
    }
    Err(check.mismatch(op.memref(), &"`memref<?xi8, #gpu.address_space<workgroup>>`"))
}

fn verify_shuffle(check: &Checker, op: GpuShuffle) -> Result {
    check_not_tensor(check, op.value())
}

fn verify_rotate(check: &Checker, op: Rotate) -> Result {
    check_not_tensor(check, op.value())?;
    match (op.offset_and_width(), op.offset(), op.width()) {
        ([_, _], None, None) => Ok(()),
        ([], Some(offset), Some(width)) if is_lane_count(width) && (0..width).contains(&offset) => Ok(()),
        ([_, _], ..) => check.require(false, "has its offset twice"),
        _ => check.require(false, "needs a width that is a power of two, and an offset below it"),
    }
}

fn verify_subgroup_broadcast(check: &Checker, op: SubgroupBroadcast) -> Result {
    check_not_tensor(check, op.src())?;
    let needs_lane = op.broadcast_type() == BroadcastType::SpecificLane;
    check.require(op.lane().is_some() == needs_lane, "takes a lane exactly when it is `specific_lane`")
}

fn verify_subgroup_reduce(check: &Checker, op: SubgroupReduce) -> Result {
    check_not_tensor(check, op.value())?;
    let stride = op.cluster_stride();
    let fits = op.cluster_size().map_or(stride == 1, |size| is_lane_count(size) && is_lane_count(stride));
    check.require(fits, "needs a cluster whose size and stride are powers of two")?;
    op.op().check(check, op.result())
}

fn verify_all_reduce(check: &Checker, op: AllReduce) -> Result {
    check.require(op.op().is_some() != op.body().is_some(), "needs either a kind of reduction or a body")?;
    op.op().map_or(Ok(()), |kind| kind.check(check, op.result()))
}

/// The role, rows and columns of a matrix.
fn matrix_shape(check: &Checker, matrix: Value) -> Option<(spirv::CooperativeMatrixUse, u32, u32)> {
    match check.ir.ty(check.type_of(matrix)) {
        TypeData::Matrix { rows, columns, role, .. } => Some((role, rows, columns)),
        _ => None,
    }
}

fn verify_matrix_compute(check: &Checker, op: MatrixCompute) -> Result {
    let fits = matches!(
        [op.op_a(), op.op_b(), op.op_c()].map(|matrix| matrix_shape(check, matrix)),
        [Some((MatrixAKHR, m, k)), Some((MatrixBKHR, b_rows, n)), Some((MatrixAccumulatorKHR, c_rows, c_columns))]
            if (k, m, n) == (b_rows, c_rows, c_columns)
    );
    check.require(fits, "needs an `AOp` of M x K, a `BOp` of K x N and a `COp` of M x N")
}

fn verify_matrix_elementwise(check: &Checker, op: MatrixElementwise) -> Result {
    use MmaElementwiseOp::{ExtF, NegateF, NegateS};
    check.can_combine(op.op_type().scalar_op(), op.res())?;
    check.counts("operand", op.args().len(), if matches!(op.op_type(), NegateF | NegateS | ExtF) { 1 } else { 2 })?;
    let fits = if op.op_type() == ExtF {
        let source = *op.args().first().or_internal(check.reporter)?;
        let (from, to) = (check.element(source), check.element(op.res()));
        let widens = from.is_float() && from.storage_bits() < to.storage_bits();
        widens && matrix_shape(check, source) == matrix_shape(check, op.res())
    } else {
        check.ir.types_of(op.args()).all(|ty| ty == check.type_of(op.res()))
    };
    check.require(fits, "needs matrices of one type")
}
