//! The op table: one row for each operation, which the parser, the verifier, the lowering and the manual all read.

use spirv::{GlslStd450Op as Gl, Op as Spv, OpenclStd100Op as Cl};

/// How an operation is written and typed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// So many operands and one result, all of one type: `%a, %b : T`.
    Same(u8),
    /// As `Same`, on `index` and without the type.
    Bare(u8),
    /// So many operands of one type, and an `i1` for each lane.
    Test(u8),
    /// So many operands and two results, all of one type.
    Pair(u8),
    /// `predicate, %a, %b : T`.
    Compare,
    /// `%a : T to U`, with the same shape and this domain for `U`.
    Cast(Domain),
    /// A complex operand, and a result of its element type.
    Part,
    /// A gpu id along an axis.
    Axis,
    /// A form of its own.
    Custom,
}

/// The elements that an operation's operands may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Domain {
    /// Signless integers and `index`.
    Int,
    Index,
    Float,
    Complex,
    Any,
}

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
}

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub form: Form,
    pub domain: Domain,
    pub recipe: Recipe,
}

macro_rules! table {
    ($($(#[$attribute:meta])* $kind:ident $name:literal $form:expr, $domain:ident, $recipe:expr;)*) => {
        /// An operation that can be lowered.
        #[derive(Clone, Copy, Default, PartialEq, Eq)]
        pub(crate) enum OpKind {
            $($(#[$attribute])* $kind,)*
        }

        impl OpKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];
            /// For tables that are made at compile time.
            pub const NAMES: &[&str] = &[$($name),*];
        }

        /// Every name, one after another, which takes far less room than a reference to each.
        const ALL_NAMES: &str = concat!($($name),*);

        static ROWS: [Row; OpKind::ALL.len()] = {
            use {Domain::*, self::Extend::{Sign, Zero}, Form::*, OpKind::*, Recipe::*, self::Layer as L};
            [$(Row { form: $form, domain: $domain, recipe: $recipe }),*]
        };
    };
}

/// Where each name starts in [`ALL_NAMES`], and where the last one ends.
#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static NAME_STARTS: [u16; OpKind::ALL.len() + 1] = {
    let (mut starts, mut row) = ([0; OpKind::ALL.len() + 1], 0);
    while row < OpKind::ALL.len() {
        starts[row + 1] = starts[row] + OpKind::NAMES[row].len() as u16;
        row += 1;
    }
    starts
};
impl OpKind {
    #[inline]
    pub fn row(self) -> &'static Row {
        let [first, ..] = &ROWS;
        ROWS.get(self as usize).unwrap_or(first)
    }

    pub fn name(self) -> &'static str {
        ALL_NAMES.get(self.name_range()).unwrap_or_default()
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn is_named(self, name: &[u8]) -> bool {
        ALL_NAMES.as_bytes().get(self.name_range()).is_some_and(|own| crate::base::same_bytes(own, name))
    }

    #[inline]
    fn name_range(self) -> core::ops::Range<usize> {
        let start = |row: usize| NAME_STARTS.get(row).map_or(0, |&start| usize::from(start));
        start(self as usize)..start(self as usize + 1)
    }
}

table! {
    #[default]
    Poison                 "ub.poison"                  Custom,      Any,     Layer(L::Constant);
    Unreachable            "ub.unreachable"             Custom,      Any,     Layer(L::Control);

    Constant               "arith.constant"             Custom,      Any,     Layer(L::Constant);
    AddI                   "arith.addi"                 Same(2),     Int,     Integer(Spv::IAdd, Extend::Any);
    SubI                   "arith.subi"                 Same(2),     Int,     Integer(Spv::ISub, Extend::Any);
    MulI                   "arith.muli"                 Same(2),     Int,     Integer(Spv::IMul, Extend::Any);
    AndI                   "arith.andi"                 Same(2),     Int,     Integer(Spv::BitwiseAnd, Extend::Any);
    OrI                    "arith.ori"                  Same(2),     Int,     Integer(Spv::BitwiseOr, Extend::Any);
    XOrI                   "arith.xori"                 Same(2),     Int,     Integer(Spv::BitwiseXor, Extend::Any);
    DivUI                  "arith.divui"                Same(2),     Int,     Integer(Spv::UDiv, Zero);
    DivSI                  "arith.divsi"                Same(2),     Int,     Integer(Spv::SDiv, Sign);
    RemUI                  "arith.remui"                Same(2),     Int,     Integer(Spv::UMod, Zero);
    ShLI                   "arith.shli"                 Same(2),     Int,     Integer(Spv::ShiftLeftLogical, Extend::Any);
    ShRUI                  "arith.shrui"                Same(2),     Int,     Integer(Spv::ShiftRightLogical, Zero);
    ShRSI                  "arith.shrsi"                Same(2),     Int,     Integer(Spv::ShiftRightArithmetic, Sign);
    MinUI                  "arith.minui"                Same(2),     Int,     IntegerLibrary(Gl::UMin, Cl::u_min, Zero);
    MaxUI                  "arith.maxui"                Same(2),     Int,     IntegerLibrary(Gl::UMax, Cl::u_max, Zero);
    MinSI                  "arith.minsi"                Same(2),     Int,     IntegerLibrary(Gl::SMin, Cl::s_min, Sign);
    MaxSI                  "arith.maxsi"                Same(2),     Int,     IntegerLibrary(Gl::SMax, Cl::s_max, Sign);
    RemSI                  "arith.remsi"                Same(2),     Int,     Expand;
    CeilDivUI              "arith.ceildivui"            Same(2),     Int,     Expand;
    CeilDivSI              "arith.ceildivsi"            Same(2),     Int,     Expand;
    FloorDivSI             "arith.floordivsi"           Same(2),     Int,     Expand;
    AddUIExtended          "arith.addui_extended"       Custom,      Int,     Expand;
    MulUIExtended          "arith.mului_extended"       Pair(2),     Int,     Expand;
    MulSIExtended          "arith.mulsi_extended"       Pair(2),     Int,     Expand;
    AddF                   "arith.addf"                 Same(2),     Float,   Real(Spv::FAdd);
    SubF                   "arith.subf"                 Same(2),     Float,   Real(Spv::FSub);
    MulF                   "arith.mulf"                 Same(2),     Float,   Real(Spv::FMul);
    DivF                   "arith.divf"                 Same(2),     Float,   Real(Spv::FDiv);
    NegF                   "arith.negf"                 Same(1),     Float,   Real(Spv::FNegate);
    RemF                   "arith.remf"                 Same(2),     Float,   Expand;
    MinimumF               "arith.minimumf"             Same(2),     Float,   Expand;
    MaximumF               "arith.maximumf"             Same(2),     Float,   Expand;
    MinNumF                "arith.minnumf"              Same(2),     Float,   Expand;
    MaxNumF                "arith.maxnumf"              Same(2),     Float,   Expand;
    CmpI                   "arith.cmpi"                 Compare,     Int,     Expand;
    CmpF                   "arith.cmpf"                 Compare,     Float,   Expand;
    Select                 "arith.select"               Custom,      Any,     Layer(L::Lanes);
    ExtUI                  "arith.extui"                Cast(Int),   Int,     Expand;
    ExtSI                  "arith.extsi"                Cast(Int),   Int,     Expand;
    TruncI                 "arith.trunci"               Cast(Int),   Int,     Expand;
    ExtF                   "arith.extf"                 Cast(Float), Float,   Expand;
    TruncF                 "arith.truncf"               Cast(Float), Float,   Expand;
    UIToFP                 "arith.uitofp"               Cast(Float), Int,     Expand;
    SIToFP                 "arith.sitofp"               Cast(Float), Int,     Expand;
    FPToUI                 "arith.fptoui"               Cast(Int),   Float,   Expand;
    FPToSI                 "arith.fptosi"               Cast(Int),   Float,   Expand;
    Bitcast                "arith.bitcast"              Cast(Any),   Any,     Expand;
    IndexCast              "arith.index_cast"           Cast(Int),   Int,     Like(ExtSI);
    IndexCastUI            "arith.index_castui"         Cast(Int),   Int,     Like(ExtUI);
    ScalingExtF            "arith.scaling_extf"         Custom,      Float,   Expand;
    ScalingTruncF          "arith.scaling_truncf"       Custom,      Float,   Expand;

    AbsI                   "math.absi"                  Same(1),     Int,     IntegerLibrary(Gl::SAbs, Cl::s_abs, Sign);
    Ctlz                   "math.ctlz"                  Same(1),     Int,     Expand;
    Cttz                   "math.cttz"                  Same(1),     Int,     Expand;
    CtPop                  "math.ctpop"                 Same(1),     Int,     Expand;
    IPowI                  "math.ipowi"                 Same(2),     Int,     Expand;
    FPowI                  "math.fpowi"                 Custom,      Float,   Expand;
    AbsF                   "math.absf"                  Same(1),     Float,   RealLibrary(Gl::FAbs, Cl::fabs);
    Floor                  "math.floor"                 Same(1),     Float,   RealLibrary(Gl::Floor, Cl::floor);
    Ceil                   "math.ceil"                  Same(1),     Float,   RealLibrary(Gl::Ceil, Cl::ceil);
    Sqrt                   "math.sqrt"                  Same(1),     Float,   RealLibrary(Gl::Sqrt, Cl::sqrt);
    Rsqrt                  "math.rsqrt"                 Same(1),     Float,   RealLibrary(Gl::InverseSqrt, Cl::rsqrt);
    Fma                    "math.fma"                   Same(3),     Float,   RealLibrary(Gl::Fma, Cl::fma);
    Exp                    "math.exp"                   Same(1),     Float,   RealLibrary(Gl::Exp, Cl::exp);
    Exp2                   "math.exp2"                  Same(1),     Float,   RealLibrary(Gl::Exp2, Cl::exp2);
    Log                    "math.log"                   Same(1),     Float,   RealLibrary(Gl::Log, Cl::log);
    Log2                   "math.log2"                  Same(1),     Float,   RealLibrary(Gl::Log2, Cl::log2);
    Sin                    "math.sin"                   Same(1),     Float,   RealLibrary(Gl::Sin, Cl::sin);
    Cos                    "math.cos"                   Same(1),     Float,   RealLibrary(Gl::Cos, Cl::cos);
    Tan                    "math.tan"                   Same(1),     Float,   RealLibrary(Gl::Tan, Cl::tan);
    Asin                   "math.asin"                  Same(1),     Float,   RealLibrary(Gl::Asin, Cl::asin);
    Acos                   "math.acos"                  Same(1),     Float,   RealLibrary(Gl::Acos, Cl::acos);
    Atan                   "math.atan"                  Same(1),     Float,   RealLibrary(Gl::Atan, Cl::atan);
    Sinh                   "math.sinh"                  Same(1),     Float,   RealLibrary(Gl::Sinh, Cl::sinh);
    Cosh                   "math.cosh"                  Same(1),     Float,   RealLibrary(Gl::Cosh, Cl::cosh);
    Asinh                  "math.asinh"                 Same(1),     Float,   RealLibrary(Gl::Asinh, Cl::asinh);
    Acosh                  "math.acosh"                 Same(1),     Float,   RealLibrary(Gl::Acosh, Cl::acosh);
    Atanh                  "math.atanh"                 Same(1),     Float,   RealLibrary(Gl::Atanh, Cl::atanh);
    Round                  "math.round"                 Same(1),     Float,   Expand;
    RoundEven              "math.roundeven"             Same(1),     Float,   Expand;
    Trunc                  "math.trunc"                 Same(1),     Float,   Expand;
    Tanh                   "math.tanh"                  Same(1),     Float,   Expand;
    ExpM1                  "math.expm1"                 Same(1),     Float,   Expand;
    Log10                  "math.log10"                 Same(1),     Float,   Expand;
    Log1p                  "math.log1p"                 Same(1),     Float,   Expand;
    Cbrt                   "math.cbrt"                  Same(1),     Float,   Expand;
    Erf                    "math.erf"                   Same(1),     Float,   Expand;
    Erfc                   "math.erfc"                  Same(1),     Float,   Expand;
    Atan2                  "math.atan2"                 Same(2),     Float,   Expand;
    PowF                   "math.powf"                  Same(2),     Float,   Expand;
    CopySign               "math.copysign"              Same(2),     Float,   Expand;
    SinCos                 "math.sincos"                Pair(1),     Float,   Expand;
    ClampF                 "math.clampf"                Custom,      Float,   Expand;
    IsNan                  "math.isnan"                 Test(1),     Float,   Expand;
    IsInf                  "math.isinf"                 Test(1),     Float,   Expand;
    IsFinite               "math.isfinite"              Test(1),     Float,   Expand;
    IsNormal               "math.isnormal"              Test(1),     Float,   Expand;

    IndexConstant          "index.constant"             Custom,      Any,     Layer(L::Constant);
    IndexBool              "index.bool.constant"        Custom,      Any,     Layer(L::Constant);
    IndexSizeOf            "index.sizeof"               Custom,      Any,     Layer(L::Constant);
    IndexAdd               "index.add"                  Bare(2),     Index,   Like(AddI);
    IndexSub               "index.sub"                  Bare(2),     Index,   Like(SubI);
    IndexMul               "index.mul"                  Bare(2),     Index,   Like(MulI);
    IndexAnd               "index.and"                  Bare(2),     Index,   Like(AndI);
    IndexOr                "index.or"                   Bare(2),     Index,   Like(OrI);
    IndexXOr               "index.xor"                  Bare(2),     Index,   Like(XOrI);
    IndexDivS              "index.divs"                 Bare(2),     Index,   Like(DivSI);
    IndexDivU              "index.divu"                 Bare(2),     Index,   Like(DivUI);
    IndexRemS              "index.rems"                 Bare(2),     Index,   Like(RemSI);
    IndexRemU              "index.remu"                 Bare(2),     Index,   Like(RemUI);
    IndexCeilDivS          "index.ceildivs"             Bare(2),     Index,   Like(CeilDivSI);
    IndexCeilDivU          "index.ceildivu"             Bare(2),     Index,   Like(CeilDivUI);
    IndexFloorDivS         "index.floordivs"            Bare(2),     Index,   Like(FloorDivSI);
    IndexMinS              "index.mins"                 Bare(2),     Index,   Like(MinSI);
    IndexMinU              "index.minu"                 Bare(2),     Index,   Like(MinUI);
    IndexMaxS              "index.maxs"                 Bare(2),     Index,   Like(MaxSI);
    IndexMaxU              "index.maxu"                 Bare(2),     Index,   Like(MaxUI);
    IndexShl               "index.shl"                  Bare(2),     Index,   Like(ShLI);
    IndexShrS              "index.shrs"                 Bare(2),     Index,   Like(ShRSI);
    IndexShrU              "index.shru"                 Bare(2),     Index,   Like(ShRUI);
    IndexCmp               "index.cmp"                  Custom,      Index,   Like(CmpI);
    IndexCastS             "index.casts"                Cast(Int),   Int,     Like(ExtSI);
    IndexCastU             "index.castu"                Cast(Int),   Int,     Like(ExtUI);

    ComplexConstant        "complex.constant"           Custom,      Any,     Layer(L::Constant);
    ComplexCreate          "complex.create"             Custom,      Any,     Expand;
    ComplexBitcast         "complex.bitcast"            Custom,      Any,     Layer(L::Lanes);
    ComplexRe              "complex.re"                 Part,        Complex, Expand;
    ComplexIm              "complex.im"                 Part,        Complex, Expand;
    ComplexAbs             "complex.abs"                Part,        Complex, Expand;
    ComplexAngle           "complex.angle"              Part,        Complex, Expand;
    ComplexNeg             "complex.neg"                Same(1),     Complex, Expand;
    ComplexConj            "complex.conj"               Same(1),     Complex, Expand;
    ComplexSign            "complex.sign"               Same(1),     Complex, Expand;
    ComplexExp             "complex.exp"                Same(1),     Complex, Expand;
    ComplexExpm1           "complex.expm1"              Same(1),     Complex, Expand;
    ComplexLog             "complex.log"                Same(1),     Complex, Expand;
    ComplexLog1p           "complex.log1p"              Same(1),     Complex, Expand;
    ComplexSqrt            "complex.sqrt"               Same(1),     Complex, Expand;
    ComplexRsqrt           "complex.rsqrt"              Same(1),     Complex, Expand;
    ComplexSin             "complex.sin"                Same(1),     Complex, Expand;
    ComplexCos             "complex.cos"                Same(1),     Complex, Expand;
    ComplexTan             "complex.tan"                Same(1),     Complex, Expand;
    ComplexTanh            "complex.tanh"               Same(1),     Complex, Expand;
    ComplexAdd             "complex.add"                Same(2),     Complex, Expand;
    ComplexSub             "complex.sub"                Same(2),     Complex, Expand;
    ComplexMul             "complex.mul"                Same(2),     Complex, Expand;
    ComplexDiv             "complex.div"                Same(2),     Complex, Expand;
    ComplexPow             "complex.pow"                Same(2),     Complex, Expand;
    ComplexAtan2           "complex.atan2"              Same(2),     Complex, Expand;
    ComplexPowI            "complex.powi"               Custom,      Complex, Expand;
    ComplexEq              "complex.eq"                 Test(2),     Complex, Expand;
    ComplexNeq             "complex.neq"                Test(2),     Complex, Expand;

    Call                   "func.call"                  Custom,      Any,     Layer(L::Control);
    Return                 "func.return"                Custom,      Any,     Layer(L::Control);
    Branch                 "cf.br"                      Custom,      Any,     Layer(L::Control);
    CondBranch             "cf.cond_br"                 Custom,      Any,     Layer(L::Control);
    Switch                 "cf.switch"                  Custom,      Any,     Layer(L::Control);
    If                     "scf.if"                     Custom,      Any,     Layer(L::Control);
    For                    "scf.for"                    Custom,      Any,     Layer(L::Control);
    While                  "scf.while"                  Custom,      Any,     Layer(L::Control);
    Condition              "scf.condition"              Custom,      Any,     Layer(L::Control);
    IndexSwitch            "scf.index_switch"           Custom,      Any,     Layer(L::Control);
    ExecuteRegion          "scf.execute_region"         Custom,      Any,     Layer(L::Control);
    Yield                  "scf.yield"                  Custom,      Any,     Layer(L::Control);

    AffineFor              "affine.for"                 Custom,      Any,     Layer(L::Control);
    AffineIf               "affine.if"                  Custom,      Any,     Layer(L::Control);
    AffineYield            "affine.yield"               Custom,      Any,     Layer(L::Control);
    AffineApply            "affine.apply"               Custom,      Any,     Layer(L::Affine);
    AffineMin              "affine.min"                 Custom,      Any,     Layer(L::Affine);
    AffineMax              "affine.max"                 Custom,      Any,     Layer(L::Affine);
    Linearize              "affine.linearize_index"     Custom,      Any,     Layer(L::Affine);
    Delinearize            "affine.delinearize_index"   Custom,      Any,     Layer(L::Affine);
    AffineLoad             "affine.load"                Custom,      Any,     Layer(L::Memory);
    AffineStore            "affine.store"               Custom,      Any,     Layer(L::Memory);
    AffineVectorLoad       "affine.vector_load"         Custom,      Any,     Layer(L::Memory);
    AffineVectorStore      "affine.vector_store"        Custom,      Any,     Layer(L::Memory);
    AffinePrefetch         "affine.prefetch"            Custom,      Any,     Layer(L::Memory);

    Alloc                  "memref.alloc"               Custom,      Any,     Layer(L::Memory);
    Alloca                 "memref.alloca"              Custom,      Any,     Layer(L::Memory);
    Dealloc                "memref.dealloc"             Custom,      Any,     Layer(L::Memory);
    GetGlobal              "memref.get_global"          Custom,      Any,     Layer(L::Memory);
    Load                   "memref.load"                Custom,      Any,     Layer(L::Memory);
    Store                  "memref.store"               Custom,      Any,     Layer(L::Memory);
    AtomicRmw              "memref.atomic_rmw"          Custom,      Any,     Layer(L::Memory);
    Copy                   "memref.copy"                Custom,      Any,     Layer(L::Memory);
    Prefetch               "memref.prefetch"            Custom,      Any,     Layer(L::Memory);
    GenericAtomicRmw       "memref.generic_atomic_rmw"  Custom,      Any,     Layer(L::Control);
    AtomicYield            "memref.atomic_yield"        Custom,      Any,     Layer(L::Control);
    AllocaScope            "memref.alloca_scope"        Custom,      Any,     Layer(L::Control);
    AllocaScopeReturn      "memref.alloca_scope.return" Custom,      Any,     Layer(L::Control);
    Dim                    "memref.dim"                 Custom,      Any,     Layer(L::View);
    Rank                   "memref.rank"                Custom,      Any,     Layer(L::View);
    SubView                "memref.subview"             Custom,      Any,     Layer(L::View);
    MemRefCast             "memref.cast"                Custom,      Any,     Layer(L::View);
    ReinterpretCast        "memref.reinterpret_cast"    Custom,      Any,     Layer(L::View);
    View                   "memref.view"                Custom,      Any,     Layer(L::View);
    CollapseShape          "memref.collapse_shape"      Custom,      Any,     Layer(L::View);
    ExpandShape            "memref.expand_shape"        Custom,      Any,     Layer(L::View);
    MemRefTranspose        "memref.transpose"           Custom,      Any,     Layer(L::View);
    ExtractStridedMetadata "memref.extract_strided_metadata" Custom,      Any,     Layer(L::View);
    AssumeAlignment        "memref.assume_alignment"    Custom,      Any,     Layer(L::View);
    MemorySpaceCast        "memref.memory_space_cast"   Custom,      Any,     Layer(L::View);
    DistinctObjects        "memref.distinct_objects"    Custom,      Any,     Layer(L::View);
    TensorExtract          "tensor.extract"             Custom,      Any,     Layer(L::Lanes);

    VectorFma              "vector.fma"                 Same(3),     Float,   Like(Fma);
    Broadcast              "vector.broadcast"           Custom,      Any,     Layer(L::Lanes);
    Extract                "vector.extract"             Custom,      Any,     Layer(L::Lanes);
    Insert                 "vector.insert"              Custom,      Any,     Layer(L::Lanes);
    ExtractSlice           "vector.extract_strided_slice" Custom,      Any,     Layer(L::Lanes);
    InsertSlice            "vector.insert_strided_slice" Custom,      Any,     Layer(L::Lanes);
    FromElements           "vector.from_elements"       Custom,      Any,     Layer(L::Lanes);
    ToElements             "vector.to_elements"         Custom,      Any,     Layer(L::Lanes);
    Shuffle                "vector.shuffle"             Custom,      Any,     Layer(L::Lanes);
    Interleave             "vector.interleave"          Custom,      Any,     Layer(L::Lanes);
    Deinterleave           "vector.deinterleave"        Custom,      Any,     Layer(L::Lanes);
    Transpose              "vector.transpose"           Custom,      Any,     Layer(L::Lanes);
    ShapeCast              "vector.shape_cast"          Custom,      Any,     Layer(L::Lanes);
    VectorBitcast          "vector.bitcast"             Custom,      Any,     Layer(L::Lanes);
    Step                   "vector.step"                Custom,      Any,     Layer(L::Lanes);
    ConstantMask           "vector.constant_mask"       Custom,      Any,     Layer(L::Lanes);
    CreateMask             "vector.create_mask"         Custom,      Any,     Layer(L::Lanes);
    Reduction              "vector.reduction"           Custom,      Any,     Layer(L::Reduce);
    MultiReduction         "vector.multi_reduction"     Custom,      Any,     Layer(L::Reduce);
    Scan                   "vector.scan"                Custom,      Any,     Layer(L::Reduce);
    OuterProduct           "vector.outerproduct"        Custom,      Any,     Layer(L::Reduce);
    Contract               "vector.contract"            Custom,      Any,     Layer(L::Reduce);
    Mask                   "vector.mask"                Custom,      Any,     Layer(L::Control);
    VectorYield            "vector.yield"               Custom,      Any,     Layer(L::Control);
    TypeCast               "vector.type_cast"           Custom,      Any,     Layer(L::View);
    VectorLoad             "vector.load"                Custom,      Any,     Layer(L::Memory);
    VectorStore            "vector.store"               Custom,      Any,     Layer(L::Memory);
    MaskedLoad             "vector.maskedload"          Custom,      Any,     Layer(L::Transfer);
    MaskedStore            "vector.maskedstore"         Custom,      Any,     Layer(L::Transfer);
    Gather                 "vector.gather"              Custom,      Any,     Layer(L::Transfer);
    Scatter                "vector.scatter"             Custom,      Any,     Layer(L::Transfer);
    ExpandLoad             "vector.expandload"          Custom,      Any,     Layer(L::Transfer);
    CompressStore          "vector.compressstore"       Custom,      Any,     Layer(L::Transfer);
    TransferRead           "vector.transfer_read"       Custom,      Any,     Layer(L::Transfer);
    TransferWrite          "vector.transfer_write"      Custom,      Any,     Layer(L::Transfer);

    ThreadId               "gpu.thread_id"              Axis,        Any,     Layer(L::Gpu);
    BlockId                "gpu.block_id"               Axis,        Any,     Layer(L::Gpu);
    BlockDim               "gpu.block_dim"              Axis,        Any,     Layer(L::Gpu);
    GridDim                "gpu.grid_dim"               Axis,        Any,     Layer(L::Gpu);
    GlobalId               "gpu.global_id"              Axis,        Any,     Layer(L::Gpu);
    LaneId                 "gpu.lane_id"                Custom,      Any,     Layer(L::Gpu);
    SubgroupId             "gpu.subgroup_id"            Custom,      Any,     Layer(L::Gpu);
    NumSubgroups           "gpu.num_subgroups"          Custom,      Any,     Layer(L::Gpu);
    SubgroupSize           "gpu.subgroup_size"          Custom,      Any,     Layer(L::Gpu);
    Barrier                "gpu.barrier"                Custom,      Any,     Layer(L::Gpu);
    GpuShuffle             "gpu.shuffle"                Custom,      Any,     Layer(L::Gpu);
    Rotate                 "gpu.rotate"                 Custom,      Any,     Layer(L::Gpu);
    SubgroupBroadcast      "gpu.subgroup_broadcast"     Custom,      Any,     Layer(L::Gpu);
    SubgroupReduce         "gpu.subgroup_reduce"        Custom,      Any,     Layer(L::Gpu);
    Printf                 "gpu.printf"                 Custom,      Any,     Layer(L::Gpu);
    AllReduce              "gpu.all_reduce"             Custom,      Any,     Layer(L::Control);
    GpuYield               "gpu.yield"                  Custom,      Any,     Layer(L::Control);
    GpuReturn              "gpu.return"                 Custom,      Any,     Layer(L::Control);
    MatrixLoad             "gpu.subgroup_mma_load_matrix" Custom,      Any,     Layer(L::Matrix);
    MatrixStore            "gpu.subgroup_mma_store_matrix" Custom,      Any,     Layer(L::Matrix);
    MatrixCompute          "gpu.subgroup_mma_compute"   Custom,      Any,     Layer(L::Matrix);
    MatrixConstant         "gpu.subgroup_mma_constant_matrix" Custom,      Any,     Layer(L::Matrix);
    MatrixElementwise      "gpu.subgroup_mma_elementwise" Custom,      Any,     Layer(L::Matrix);
    MatrixExtract          "gpu.subgroup_mma_extract_thread_local" Custom,      Any,     Layer(L::Matrix);
    MatrixInsert           "gpu.subgroup_mma_insert_thread_local" Custom,      Any,     Layer(L::Matrix);
}
