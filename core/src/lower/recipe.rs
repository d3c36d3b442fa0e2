//! How each operation is lowered.

use crate::ir::OpKind;
use spirv::{GlslStd450Op as Gl, Op as Spv, OpenclStd100Op as Cl};

/// What an instruction needs in the bits above a narrow integer's width.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extend {
    Any,
    Zero,
    Sign,
}

/// How an operation is lowered.
#[derive(Clone, Copy)]
pub(crate) enum Recipe {
    /// One integer instruction on extended operands.
    Integer(Spv, Extend),
    /// One integer instruction of the target's library, on extended operands.
    IntegerLibrary(Gl, Cl, Extend),
    /// One float instruction.
    Real(Spv),
    /// One float instruction of the target's library.
    RealLibrary(Gl, Cl),
    /// As another operation.
    Like(OpKind),
    /// Elementwise, by code in the scalar layer.
    Expand,
    /// Not elementwise: by the layer that deals with its kind of operation.
    Layer(Layer),
}

/// The parts of the lowering that take operations which are not elementwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    Constant,
    Control,
    Affine,
    View,
    Memory,
    Transfer,
    Lanes,
    Reduce,
    Gpu,
    Matrix,
    /// No part takes these: they run on the host.
    Host,
}

impl OpKind {
    pub fn recipe(self) -> Recipe {
        use self::Extend::{Sign, Zero};
        use self::Layer as L;
        use OpKind::*;
        use Recipe::*;
        match self {
            AddI => Integer(Spv::IAdd, Extend::Any),
            SubI => Integer(Spv::ISub, Extend::Any),
            MulI => Integer(Spv::IMul, Extend::Any),
            AndI => Integer(Spv::BitwiseAnd, Extend::Any),
            OrI => Integer(Spv::BitwiseOr, Extend::Any),
            XOrI => Integer(Spv::BitwiseXor, Extend::Any),
            DivUI => Integer(Spv::UDiv, Zero),
            DivSI => Integer(Spv::SDiv, Sign),
            RemUI => Integer(Spv::UMod, Zero),
            ShLI => Integer(Spv::ShiftLeftLogical, Extend::Any),
            ShRUI => Integer(Spv::ShiftRightLogical, Zero),
            ShRSI => Integer(Spv::ShiftRightArithmetic, Sign),
            MinUI => IntegerLibrary(Gl::UMin, Cl::u_min, Zero),
            MaxUI => IntegerLibrary(Gl::UMax, Cl::u_max, Zero),
            MinSI => IntegerLibrary(Gl::SMin, Cl::s_min, Sign),
            MaxSI => IntegerLibrary(Gl::SMax, Cl::s_max, Sign),
            AbsI => IntegerLibrary(Gl::SAbs, Cl::s_abs, Sign),
            AddF => Real(Spv::FAdd),
            SubF => Real(Spv::FSub),
            MulF => Real(Spv::FMul),
            DivF => Real(Spv::FDiv),
            NegF => Real(Spv::FNegate),
            AbsF => RealLibrary(Gl::FAbs, Cl::fabs),
            Floor => RealLibrary(Gl::Floor, Cl::floor),
            Ceil => RealLibrary(Gl::Ceil, Cl::ceil),
            Sqrt => RealLibrary(Gl::Sqrt, Cl::sqrt),
            Rsqrt => RealLibrary(Gl::InverseSqrt, Cl::rsqrt),
            Fma => RealLibrary(Gl::Fma, Cl::fma),
            Exp => RealLibrary(Gl::Exp, Cl::exp),
            Exp2 => RealLibrary(Gl::Exp2, Cl::exp2),
            Log => RealLibrary(Gl::Log, Cl::log),
            Log2 => RealLibrary(Gl::Log2, Cl::log2),
            Sin => RealLibrary(Gl::Sin, Cl::sin),
            Cos => RealLibrary(Gl::Cos, Cl::cos),
            Tan => RealLibrary(Gl::Tan, Cl::tan),
            Asin => RealLibrary(Gl::Asin, Cl::asin),
            Acos => RealLibrary(Gl::Acos, Cl::acos),
            Atan => RealLibrary(Gl::Atan, Cl::atan),
            Sinh => RealLibrary(Gl::Sinh, Cl::sinh),
            Cosh => RealLibrary(Gl::Cosh, Cl::cosh),
            Asinh => RealLibrary(Gl::Asinh, Cl::asinh),
            Acosh => RealLibrary(Gl::Acosh, Cl::acosh),
            Atanh => RealLibrary(Gl::Atanh, Cl::atanh),
            IndexCast | IndexCastS => Like(ExtSI),
            IndexCastUI | IndexCastU => Like(ExtUI),
            IndexAdd => Like(AddI),
            IndexSub => Like(SubI),
            IndexMul => Like(MulI),
            IndexAnd => Like(AndI),
            IndexOr => Like(OrI),
            IndexXOr => Like(XOrI),
            IndexDivS => Like(DivSI),
            IndexDivU => Like(DivUI),
            IndexRemS => Like(RemSI),
            IndexRemU => Like(RemUI),
            IndexCeilDivS => Like(CeilDivSI),
            IndexCeilDivU => Like(CeilDivUI),
            IndexFloorDivS => Like(FloorDivSI),
            IndexMinS => Like(MinSI),
            IndexMinU => Like(MinUI),
            IndexMaxS => Like(MaxSI),
            IndexMaxU => Like(MaxUI),
            IndexShl => Like(ShLI),
            IndexShrS => Like(ShRSI),
            IndexShrU => Like(ShRUI),
            IndexCmp => Like(CmpI),
            VectorFma => Like(Fma),
            RemSI | CeilDivUI | CeilDivSI | FloorDivSI | AddUIExtended | MulUIExtended | MulSIExtended | RemF
            | MinimumF | MaximumF | MinNumF | MaxNumF | CmpI | CmpF | ExtUI | ExtSI | TruncI | ExtF | TruncF
            | UIToFP | SIToFP | FPToUI | FPToSI | Bitcast | ScalingExtF | ScalingTruncF | Ctlz | Cttz | CtPop
            | IPowI | FPowI | Round | RoundEven | Trunc | Tanh | ExpM1 | Log10 | Log1p | Cbrt | Erf | Erfc | Atan2
            | PowF | CopySign | SinCos | ClampF | IsNan | IsInf | IsFinite | IsNormal | ComplexCreate | ComplexRe
            | ComplexIm | ComplexAbs | ComplexAngle | ComplexNeg | ComplexConj | ComplexSign | ComplexExp
            | ComplexExpm1 | ComplexLog | ComplexLog1p | ComplexSqrt | ComplexRsqrt | ComplexSin | ComplexCos
            | ComplexTan | ComplexTanh | ComplexAdd | ComplexSub | ComplexMul | ComplexDiv | ComplexPow
            | ComplexAtan2 | ComplexPowI | ComplexEq | ComplexNeq => Expand,
            Poison | Constant | IndexConstant | IndexBool | IndexSizeOf | ComplexConstant => Layer(L::Constant),
            Unreachable | Call | Return | Branch | CondBranch | Switch | If | For | While | Condition | IndexSwitch
            | ExecuteRegion | Yield | AffineFor | AffineIf | AffineYield | GenericAtomicRmw | AtomicYield
            | AllocaScope | AllocaScopeReturn | Mask | VectorYield | AllReduce | GpuYield | GpuReturn => {
                Layer(L::Control)
            }
            Select | ComplexBitcast | TensorExtract | Broadcast | Extract | Insert | ExtractSlice | InsertSlice
            | FromElements | ToElements | Shuffle | Interleave | Deinterleave | Transpose | ShapeCast
            | VectorBitcast | Step | ConstantMask | CreateMask => Layer(L::Lanes),
            AffineApply | AffineMin | AffineMax | Linearize | Delinearize => Layer(L::Affine),
            AffineLoad | AffineStore | AffineVectorLoad | AffineVectorStore | AffinePrefetch | Alloc | Alloca
            | Dealloc | GetGlobal | Load | Store | AtomicRmw | Copy | Prefetch | VectorLoad | VectorStore => {
                Layer(L::Memory)
            }
            Dim
            | Rank
            | SubView
            | MemRefCast
            | ReinterpretCast
            | View
            | CollapseShape
            | ExpandShape
            | MemRefTranspose
            | ExtractStridedMetadata
            | AssumeAlignment
            | MemorySpaceCast
            | DistinctObjects
            | TypeCast => Layer(L::View),
            Reduction | MultiReduction | Scan | OuterProduct | Contract => Layer(L::Reduce),
            MaskedLoad | MaskedStore | Gather | Scatter | ExpandLoad | CompressStore | TransferRead | TransferWrite => {
                Layer(L::Transfer)
            }
            ThreadId | BlockId | BlockDim | GridDim | GlobalId | LaneId | SubgroupId | NumSubgroups | SubgroupSize
            | Barrier | GpuShuffle | Rotate | SubgroupBroadcast | SubgroupReduce | Printf => Layer(L::Gpu),
            MatrixLoad | MatrixStore | MatrixCompute | MatrixConstant | MatrixElementwise | MatrixExtract
            | MatrixInsert => Layer(L::Matrix),
            LaunchFunc | Launch | GpuTerminator | GpuWait | GpuAlloc | GpuDealloc | GpuMemcpy | GpuMemset
            | HostRegister | HostUnregister | SetDefaultDevice => Layer(L::Host),
        }
    }
}
