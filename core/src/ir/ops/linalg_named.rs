//! The named structured operations of `linalg`. Each is a row of data: its maps and its body.
//!
//! Only drafts have these kinds. The builder makes a `linalg.generic` of each, which remembers its name.

use super::attributes::*;
use super::linalg_rows::{Body, ElementFn, Maps, Row, TypeFn};
use super::macros::operations;
use super::record::{Ending, RegionDef};
use crate::base::{OrInternal, Result};
use crate::ir::OpKind;
use crate::ir::builder::Completion;

const BODY: RegionDef = RegionDef::new(Ending::Explicit, OpKind::LinalgYield);

/// Defines groups of operations: each with the record that they share, and then their rows.
macro_rules! named_operations {
    ($($record:tt [$($kind:ident = $name:literal: $maps:expr, $body:expr;)+])*) => {
        operations! { $($($kind = $name),+ $record)* }

        impl OpKind {
            /// The row of a named structured operation.
            pub fn named_row(self) -> Option<Row> {
                use {Body::*, ElementFn as F, Maps::*};
                match self {
                    $($(Self::$kind => Some(Row { maps: $maps, body: $body }),)+)*
                    _ => None,
                }
            }
        }
    };
}

named_operations! {
    {
        operands: [inputs: Variadic(Any), outputs: Variadic(Any)],
        results: [results: Variadic(Any)],
        regions: [body: BODY],
        traits: [Host],
        format: "attr-dict custom<InsAndOuts>($inputs, $outputs)
                 attr-dict (`->` custom<ResultTypes>($results)^)? custom<NamedBody>()",
        normalize: generalize,
    } [
        Fill = "linalg.fill": Pointwise, Convert;
        FillRng = "linalg.fill_rng_2d": Pointwise, Random;
        LinalgExp = "linalg.exp": Pointwise, Apply(F::Exp);
        LinalgLog = "linalg.log": Pointwise, Apply(F::Log);
        LinalgAbs = "linalg.abs": Pointwise, Apply(F::Abs);
        LinalgCeil = "linalg.ceil": Pointwise, Apply(F::Ceil);
        LinalgFloor = "linalg.floor": Pointwise, Apply(F::Floor);
        LinalgNegf = "linalg.negf": Pointwise, Apply(F::NegF);
        LinalgReciprocal = "linalg.reciprocal": Pointwise, Apply(F::Reciprocal);
        LinalgRound = "linalg.round": Pointwise, Apply(F::Round);
        LinalgSqrt = "linalg.sqrt": Pointwise, Apply(F::Sqrt);
        LinalgRsqrt = "linalg.rsqrt": Pointwise, Apply(F::Rsqrt);
        LinalgSquare = "linalg.square": Pointwise, Apply(F::Square);
        LinalgTanh = "linalg.tanh": Pointwise, Apply(F::Tanh);
        LinalgErf = "linalg.erf": Pointwise, Apply(F::Erf);
        LinalgAdd = "linalg.add": Pointwise, Apply(F::Add);
        LinalgSub = "linalg.sub": Pointwise, Apply(F::Sub);
        LinalgMul = "linalg.mul": Pointwise, Apply(F::Mul);
        LinalgDiv = "linalg.div": Pointwise, Apply(F::Div);
        LinalgDivUnsigned = "linalg.div_unsigned": Pointwise, Apply(F::DivUnsigned);
        LinalgMax = "linalg.max": Pointwise, Apply(F::MaxSigned);
        LinalgMin = "linalg.min": Pointwise, Apply(F::MinSigned);
        LinalgPowf = "linalg.powf": Pointwise, Apply(F::PowF);
        LinalgSelect = "linalg.select": Pointwise, Apply(F::Select);
        Dot = "linalg.dot": Einsum("k: k, k,"), MultiplyAdd;
        Matvec = "linalg.matvec": Einsum("mk: mk, k, m"), MultiplyAdd;
        Vecmat = "linalg.vecmat": Einsum("nk: k, kn, n"), MultiplyAdd;
        BatchMatvec = "linalg.batch_matvec": Einsum("bmk: bmk, bk, bm"), MultiplyAdd;
        BatchVecmat = "linalg.batch_vecmat": Einsum("bnk: bk, bkn, bn"), MultiplyAdd;
        Mmt4d = "linalg.mmt4d": Einsum("MNKmnk: MKmk, NKnk, MNmn"), MultiplyAdd;
        BatchMmt4d = "linalg.batch_mmt4d": Einsum("bMNKmnk: bMKmk, bNKnk, bMNmn"), MultiplyAdd;
        QuantizedMatmul = "linalg.quantized_matmul": Einsum("mnk: mk, kn, mn"), Quantized;
        QuantizedBatchMatmul = "linalg.quantized_batch_matmul": Einsum("bmnk: bmk, bkn, bmn"), Quantized;
        Conv1d = "linalg.conv_1d": Einsum("wW: w+W, W, w"), MultiplyAdd;
        Conv2d = "linalg.conv_2d": Einsum("hwHW: h+H w+W, HW, hw"), MultiplyAdd;
        Conv3d = "linalg.conv_3d": Einsum("dhwDHW: d+D h+H w+W, DHW, dhw"), MultiplyAdd;
    ]

    {
        operands: [inputs: Variadic(Any), outputs: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [cast: DefaultValued<TypeFn, 0>],
        regions: [body: BODY],
        traits: [Host],
        format: "attr-dict custom<InsAndOuts>($inputs, $outputs)
                 attr-dict (`->` custom<ResultTypes>($results)^)? custom<NamedBody>()",
        normalize: generalize,
    } [
        LinalgCopy = "linalg.copy": Pointwise, Convert;
        MatmulTransposeA = "linalg.matmul_transpose_a": Einsum("mnk: km, kn, mn"), MultiplyAdd;
        MatmulTransposeB = "linalg.matmul_transpose_b": Einsum("mnk: mk, nk, mn"), MultiplyAdd;
        BatchMatmulTransposeA = "linalg.batch_matmul_transpose_a": Einsum("bmnk: bkm, bkn, bmn"), MultiplyAdd;
        BatchMatmulTransposeB = "linalg.batch_matmul_transpose_b": Einsum("bmnk: bmk, bnk, bmn"), MultiplyAdd;
    ]

    {
        operands: [inputs: Variadic(Any), outputs: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [indexing_maps: Optional<AffineMapArrayAttr>, cast: DefaultValued<TypeFn, 0>],
        regions: [body: BODY],
        traits: [Host],
        format: "(`indexing_maps` `=` $indexing_maps^)? attr-dict custom<InsAndOuts>($inputs, $outputs)
                 attr-dict (`->` custom<ResultTypes>($results)^)? custom<NamedBody>()",
        normalize: generalize,
    } [
        Matmul = "linalg.matmul": Einsum("mnk: mk, kn, mn"), MultiplyAdd;
        BatchMatmul = "linalg.batch_matmul": Einsum("bmnk: bmk, bkn, bmn"), MultiplyAdd;
        BatchReduceMatmul = "linalg.batch_reduce_matmul": Einsum("bmnk: bmk, bkn, mn"), MultiplyAdd;
        LinalgContract = "linalg.contract": Given, MultiplyAdd;
    ]

    {
        operands: [inputs: Variadic(Any), outputs: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [kind: ElementFn, indexing_maps: Optional<AffineMapArrayAttr>],
        regions: [body: BODY],
        traits: [Host],
        format: "(`kind` `=`)? $kind (`indexing_maps` `=` $indexing_maps^)?
                 attr-dict custom<InsAndOuts>($inputs, $outputs)
                 attr-dict (`->` custom<ResultTypes>($results)^)? custom<NamedBody>()",
        normalize: generalize,
    } [
        LinalgElementwise = "linalg.elementwise": Pointwise, ApplyKind;
    ]

    {
        operands: [inputs: Variadic(Any), outputs: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [strides: Optional<I64ElementsAttr>, dilations: Optional<I64ElementsAttr>],
        regions: [body: BODY],
        traits: [Host],
        format: "attr-dict custom<InsAndOuts>($inputs, $outputs)
                 attr-dict (`->` custom<ResultTypes>($results)^)? custom<NamedBody>()",
        normalize: generalize,
    } [
        Conv1dNwcWcf = "linalg.conv_1d_nwc_wcf": Einsum("nwfWc: n w+W c, Wcf, nwf"), MultiplyAdd;
        Conv1dNcwFcw = "linalg.conv_1d_ncw_fcw": Einsum("nfwcW: nc w+W, fcW, nfw"), MultiplyAdd;
        Conv2dNhwcHwcf = "linalg.conv_2d_nhwc_hwcf": Einsum("nhwfHWc: n h+H w+W c, HWcf, nhwf"), MultiplyAdd;
        Conv2dNhwcHwcfQ = "linalg.conv_2d_nhwc_hwcf_q": Einsum("nhwfHWc: n h+H w+W c, HWcf, nhwf"), Quantized;
        Conv2dNhwcFhwc = "linalg.conv_2d_nhwc_fhwc": Einsum("nhwfHWc: n h+H w+W c, fHWc, nhwf"), MultiplyAdd;
        Conv2dNhwcFhwcQ = "linalg.conv_2d_nhwc_fhwc_q": Einsum("nhwfHWc: n h+H w+W c, fHWc, nhwf"), Quantized;
        Conv2dNchwFchw = "linalg.conv_2d_nchw_fchw": Einsum("nfhwcHW: nc h+H w+W, fcHW, nfhw"), MultiplyAdd;
        Conv2dNchwFchwQ = "linalg.conv_2d_nchw_fchw_q": Einsum("nfhwcHW: nc h+H w+W, fcHW, nfhw"), Quantized;
        Conv2dNgchwFgchw = "linalg.conv_2d_ngchw_fgchw": Einsum("ngfhwcHW: ngc h+H w+W, fgcHW, ngfhw"), MultiplyAdd;
        Conv2dNgchwGfchw = "linalg.conv_2d_ngchw_gfchw": Einsum("ngfhwcHW: ngc h+H w+W, gfcHW, ngfhw"), MultiplyAdd;
        Conv2dNgchwGfchwQ = "linalg.conv_2d_ngchw_gfchw_q": Einsum("ngfhwcHW: ngc h+H w+W, gfcHW, ngfhw"), Quantized;
        Conv2dNhwgcGfhwc = "linalg.conv_2d_nhwgc_gfhwc": Einsum("nhwgfHWc: n h+H w+W gc, gfHWc, nhwgf"), MultiplyAdd;
        Conv2dNhwgcGfhwcQ = "linalg.conv_2d_nhwgc_gfhwc_q": Einsum("nhwgfHWc: n h+H w+W gc, gfHWc, nhwgf"), Quantized;
        Conv3dNdhwcDhwcf = "linalg.conv_3d_ndhwc_dhwcf": Einsum("ndhwfDHWc: n d+D h+H w+W c, DHWcf, ndhwf"), MultiplyAdd;
        Conv3dNdhwcDhwcfQ = "linalg.conv_3d_ndhwc_dhwcf_q": Einsum("ndhwfDHWc: n d+D h+H w+W c, DHWcf, ndhwf"), Quantized;
        Conv3dNcdhwFcdhw = "linalg.conv_3d_ncdhw_fcdhw": Einsum("nfdhwcDHW: nc d+D h+H w+W, fcDHW, nfdhw"), MultiplyAdd;
        Depthwise1dNwcWc = "linalg.depthwise_conv_1d_nwc_wc": Einsum("nwcW: n w+W c, Wc, nwc"), MultiplyAdd;
        Depthwise1dNcwCw = "linalg.depthwise_conv_1d_ncw_cw": Einsum("nwcW: nc w+W, cW, ncw"), MultiplyAdd;
        Depthwise1dNwcWcm = "linalg.depthwise_conv_1d_nwc_wcm": Einsum("nwcmW: n w+W c, Wcm, nwcm"), MultiplyAdd;
        Depthwise2dNhwcHwc = "linalg.depthwise_conv_2d_nhwc_hwc": Einsum("nhwcHW: n h+H w+W c, HWc, nhwc"), MultiplyAdd;
        Depthwise2dNhwcHwcQ = "linalg.depthwise_conv_2d_nhwc_hwc_q": Einsum("nhwcHW: n h+H w+W c, HWc, nhwc"), Quantized;
        Depthwise2dNchwChw = "linalg.depthwise_conv_2d_nchw_chw": Einsum("nhwcHW: nc h+H w+W, cHW, nchw"), MultiplyAdd;
        Depthwise2dNhwcHwcm = "linalg.depthwise_conv_2d_nhwc_hwcm": Einsum("nhwcmHW: n h+H w+W c, HWcm, nhwcm"), MultiplyAdd;
        Depthwise2dNhwcHwcmQ = "linalg.depthwise_conv_2d_nhwc_hwcm_q": Einsum("nhwcmHW: n h+H w+W c, HWcm, nhwcm"), Quantized;
        Depthwise3dNdhwcDhwc = "linalg.depthwise_conv_3d_ndhwc_dhwc": Einsum("ndhwDHWc: n d+D h+H w+W c, DHWc, ndhwc"), MultiplyAdd;
        Depthwise3dNcdhwCdhw = "linalg.depthwise_conv_3d_ncdhw_cdhw": Einsum("ndhwDHWc: nc d+D h+H w+W, cDHW, ncdhw"), MultiplyAdd;
        Depthwise3dNdhwcDhwcm = "linalg.depthwise_conv_3d_ndhwc_dhwcm": Einsum("ndhwmDHWc: n d+D h+H w+W c, DHWcm, ndhwcm"), MultiplyAdd;
        PoolNwcSum = "linalg.pooling_nwc_sum": Einsum("nwcW: n w+W c, W, nwc"), Pool(F::Add);
        PoolNwcMax = "linalg.pooling_nwc_max": Einsum("nwcW: n w+W c, W, nwc"), Pool(F::MaxSigned);
        PoolNwcMin = "linalg.pooling_nwc_min": Einsum("nwcW: n w+W c, W, nwc"), Pool(F::MinSigned);
        PoolNwcMaxUnsigned = "linalg.pooling_nwc_max_unsigned": Einsum("nwcW: n w+W c, W, nwc"), Pool(F::MaxUnsigned);
        PoolNwcMinUnsigned = "linalg.pooling_nwc_min_unsigned": Einsum("nwcW: n w+W c, W, nwc"), Pool(F::MinUnsigned);
        PoolNcwSum = "linalg.pooling_ncw_sum": Einsum("ncwW: nc w+W, W, ncw"), Pool(F::Add);
        PoolNcwMax = "linalg.pooling_ncw_max": Einsum("ncwW: nc w+W, W, ncw"), Pool(F::MaxSigned);
        PoolNhwcSum = "linalg.pooling_nhwc_sum": Einsum("nhwcHW: n h+H w+W c, HW, nhwc"), Pool(F::Add);
        PoolNhwcMax = "linalg.pooling_nhwc_max": Einsum("nhwcHW: n h+H w+W c, HW, nhwc"), Pool(F::MaxSigned);
        PoolNhwcMin = "linalg.pooling_nhwc_min": Einsum("nhwcHW: n h+H w+W c, HW, nhwc"), Pool(F::MinSigned);
        PoolNhwcMaxUnsigned = "linalg.pooling_nhwc_max_unsigned": Einsum("nhwcHW: n h+H w+W c, HW, nhwc"), Pool(F::MaxUnsigned);
        PoolNhwcMinUnsigned = "linalg.pooling_nhwc_min_unsigned": Einsum("nhwcHW: n h+H w+W c, HW, nhwc"), Pool(F::MinUnsigned);
        PoolNchwSum = "linalg.pooling_nchw_sum": Einsum("nchwHW: nc h+H w+W, HW, nchw"), Pool(F::Add);
        PoolNchwMax = "linalg.pooling_nchw_max": Einsum("nchwHW: nc h+H w+W, HW, nchw"), Pool(F::MaxSigned);
        PoolNdhwcSum = "linalg.pooling_ndhwc_sum": Einsum("ndhwcDHW: n d+D h+H w+W c, DHW, ndhwc"), Pool(F::Add);
        PoolNdhwcMax = "linalg.pooling_ndhwc_max": Einsum("ndhwcDHW: n d+D h+H w+W c, DHW, ndhwc"), Pool(F::MaxSigned);
        PoolNdhwcMin = "linalg.pooling_ndhwc_min": Einsum("ndhwcDHW: n d+D h+H w+W c, DHW, ndhwc"), Pool(F::MinSigned);
    ]

    {
        operands: [operands: Variadic(Any)],
        results: [results: Variadic(Any)],
        regions: [body: BODY],
        traits: [Host],
        format: "custom<Payload>() custom<InsAndOuts>($operands, $operands) attr-dict custom<PayloadOrRegion>()",
        infer: infer_results,
        normalize: generalize,
    } [
        LinalgMap = "linalg.map": Pointwise, Written;
    ]

    {
        operands: [operands: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [dimensions: DenseI64ArrayAttr],
        regions: [body: BODY],
        traits: [Host],
        format: "custom<Payload>() custom<InsAndOuts>($operands, $operands) `dimensions` `=` $dimensions
                 attr-dict custom<PayloadOrRegion>()",
        infer: infer_results,
        normalize: generalize,
    } [
        LinalgReduce = "linalg.reduce": Reduce, Written;
    ]

    {
        operands: [operands: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [permutation: DenseI64ArrayAttr],
        regions: [body: BODY],
        traits: [Host],
        format: "custom<InsAndOuts>($operands, $operands) `permutation` `=` $permutation attr-dict custom<NamedBody>()",
        infer: infer_results,
        normalize: generalize,
    } [
        LinalgTranspose = "linalg.transpose": Transpose, Pass;
    ]

    {
        operands: [operands: Variadic(Any)],
        results: [results: Variadic(Any)],
        attributes: [dimensions: DenseI64ArrayAttr],
        regions: [body: BODY],
        traits: [Host],
        format: "custom<InsAndOuts>($operands, $operands) `dimensions` `=` $dimensions attr-dict custom<NamedBody>()",
        infer: infer_results,
        normalize: generalize,
    } [
        LinalgBroadcast = "linalg.broadcast": Broadcast, Pass;
    ]
}

fn generalize(op: &mut Completion) -> Result {
    op.op.kind.named_row().or_internal(op.reporter)?.generalize(op)
}

/// Each output that is a tensor gives a result.
fn infer_results(op: &mut Completion) -> Result {
    let (row, operands) = (op.op.kind.named_row().or_internal(op.reporter)?, op.op.operands.range());
    operands.clone().skip(operands.len().saturating_sub(row.output_count(operands.len()))).try_for_each(|n| {
        let ty = op.ir.type_of(op.ir.operands.at(n as u32));
        if op.ir.is_tensor(ty) { op.add_result(ty) } else { Ok(()) }
    })
}
