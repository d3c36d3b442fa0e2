//! How each instruction is written in the `spirv` dialect.

use super::syntax::{Piece::*, Syntax, syntax};
use crate::spv::Library;
use spirv::{BuiltIn, CooperativeMatrixLayout, GlslStd450Op, GroupOperation, Op, OpenclStd100Op};
use spirv::{CooperativeMatrixOperands, MemoryAccess, MemorySemantics};

/// Opcodes or enumerants, each with its name in the dialect.
pub(super) struct Names(&'static [(u32, &'static str)]);

impl Names {
    pub fn iter(&self) -> impl Iterator<Item = (u32, &'static str)> {
        self.0.iter().copied()
    }

    pub fn of(&self, code: u32) -> Option<&'static str> {
        self.iter().find(|&(own, _)| own == code).map(|(_, name)| name)
    }
}

/// [`Names`] for variants of an enum, or for the `bits` of a mask. Each has its own name, unless it is given another.
macro_rules! names {
    (@ $variant:ident) => { stringify!($variant) };
    (@ $variant:ident $name:literal) => { $name };
    (bits $mask:ty: $($bit:ident = $name:literal)*) => {
        Names(&[$((<$mask>::$bit.bits(), $name)),*])
    };
    ($enum:ty: $($variant:ident $(= $name:literal)?)*) => {
        Names(&[$((<$enum>::$variant as u32, names!(@ $variant $($name)?))),*])
    };
}

macro_rules! forms {
    ($enum:ident: $($syntax:expr => [$($names:tt)*],)*) => { &[$(($syntax, names!($enum: $($names)*))),*] };
}

/// Each syntax, with the instructions that have it.
type Forms = &'static [(Syntax, Names)];

const CORE: Forms = forms! { Op:
    syntax![Head " " ValuesFrom(0) Attributes " : " Type(0)] => [
        IAdd ISub IMul UDiv SDiv UMod SRem SMod SNegate FAdd FSub FMul FDiv FRem FMod FNegate
        BitwiseAnd BitwiseOr BitwiseXor Not BitCount BitReverse
        LogicalAnd LogicalOr LogicalNot LogicalEqual LogicalNotEqual IEqual INotEqual
        ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual
        FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual
        FUnordEqual FUnordNotEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual
        IsNan IsInf IsFinite Ordered Unordered
    ],
    syntax![Head " " Value(0) Attributes " : " Type(0) " to " ResultType] => [
        Bitcast UConvert SConvert FConvert ConvertFToU ConvertFToS ConvertUToF ConvertSToF
        ConvertPtrToU ConvertUToPtr PtrCastToGeneric GenericCastToPtr
    ],
    syntax![Head " " ValuesFrom(0) " : " TypesFrom(0)] => [
        ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic BitFieldSExtract BitFieldUExtract
    ],
    syntax![Head " " ValuesFrom(0) " : " Type(0) ", " TypesFrom(2)] => [BitFieldInsert],
    syntax![Head " " ValuesFrom(0) " : " Type(0) ", " ResultType] => [Select],
    syntax![Head " " ValuesFrom(0) " : " ResultType] => [IAddCarry ISubBorrow UMulExtended SMulExtended],
    syntax![Head " " ValuesFrom(0) " : (" TypesFrom(0) ") -> " ResultType] => [
        CompositeConstruct ConstantComposite = "CompositeConstruct" VectorTimesScalar
    ],
    syntax![Head " " Value(0) "[" LiteralsFrom(1) "] : " Type(0)] => [CompositeExtract],
    syntax![Head " " Value(0) ", " Value(1) "[" LiteralsFrom(2) "] : " Type(0) " into " Type(1)] => [CompositeInsert],
    syntax![Head " " Value(0) "[" Value(1) "] : " TypesFrom(0)] => [VectorExtractDynamic],
    syntax![Head " " Value(1) ", " Value(0) "[" Value(2) "] : " Type(0) ", " Type(2)] => [VectorInsertDynamic],
    syntax![Head " [" LiteralsFrom(2) "] " Value(0) ", " Value(1) " : " Type(0) ", " Type(1) " -> " ResultType] => [
        VectorShuffle
    ],
    syntax![
        Head " " Value(0) ", " Value(1) IfOperand(2) ", <PackedVectorFormat4x8Bit>" Always Attributes " : " Type(0)
        " -> " ResultType
    ] => [Dot SDot UDot SUDot],
    syntax![Head " : " ResultType] => [Undef],
    syntax![Head " " Value(0) "[" ValuesFrom(1) "] : " TypesFrom(0) " -> " ResultType] => [
        AccessChain InBoundsAccessChain = "AccessChain"
    ],
    syntax![
        Head " " Value(0) "[" Value(1) IfOperand(2) " " ValuesFrom(2) Always "] : " TypesFrom(0) " -> " ResultType
    ] => [PtrAccessChain InBoundsPtrAccessChain],
    syntax![
        Head " \"" Class(0) "\" " Value(0)
        IfOperand(1) " [\"" Access(1) "\"" IfOperand(2) ", " Number(2) IfOperand(1) "]" Always " : " ResultType
    ] => [Load],
    syntax![
        Head " \"" Class(0) "\" " Value(0) ", " Value(1)
        IfOperand(2) " [\"" Access(2) "\"" IfOperand(3) ", " Number(3) IfOperand(2) "]" Always " : " Type(1)
    ] => [Store],
    syntax![
        Head " <" Scope(1) "> <" Semantics(2) "> " Value(0) IfOperand(3) ", " Value(3) Always " : " Type(0)
    ] => [
        AtomicExchange AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub
        AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor AtomicFAddEXT = "EXT.AtomicFAdd"
    ],
    syntax![
        Head " <" Scope(1) "> <" Semantics(2) "> <" Semantics(3) "> " Value(0) ", " ValuesFrom(4) " : " Type(0)
    ] => [AtomicCompareExchange],
    // The dialect has no atomic load or store, so these read and write by way of an update.
    syntax![
        Temporary(b'z') " = spirv.Constant 0 : " ResultType NewLine
        Head " <" Scope(1) "> <" Semantics(2) "> " Value(0) ", " Temporary(b'z') " : " Type(0)
    ] => [AtomicLoad = "AtomicOr"],
    syntax![Temporary(b'u') " = " Head " <" Scope(1) "> <" Semantics(2) "> " Value(0) ", " Value(3) " : " Type(0)] => [
        AtomicStore = "AtomicExchange"
    ],
    syntax![Head " <" Scope(0) ">, <" Scope(1) ">, <" Semantics(2) ">"] => [ControlBarrier],
    syntax![Head " <" Scope(0) ">, <" Semantics(1) ">"] => [MemoryBarrier],
    syntax![Head " <" Scope(0) "> <" Group(1) "> " Value(2) " : " ResultType] => [
        GroupIAdd GroupFAdd GroupFMin GroupUMin GroupSMin GroupFMax GroupUMax GroupSMax
    ],
    syntax![
        Head " <" Scope(0) "> <" Group(1) "> " Value(2) IfOperand(3) " cluster_size(" Value(3) ")" Always " : "
        TypesFrom(2) " -> " ResultType
    ] => [
        GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul
        GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin
        GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax
        GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor
        GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor
    ],
    syntax![Head " <" Scope(0) "> " ValuesFrom(1) " : " TypesFrom(1)] => [
        GroupBroadcast GroupNonUniformBroadcast
        GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown
    ],
    syntax![Head " <" Scope(0) ">" IfOperand(1) " " Value(1) Always " : " ResultType] => [
        GroupNonUniformElect GroupNonUniformAll GroupNonUniformAny GroupNonUniformBallot
    ],
    syntax![
        Head " <" Scope(0) "> " Value(1) ", " Value(2) IfOperand(3) ", cluster_size(" Value(3) ")" Always " : "
        TypesFrom(1) " -> " ResultType
    ] => [GroupNonUniformRotateKHR],
    syntax![
        Head " " Value(0) ", " Value(2) ", <" Layout(1) ">" IfOperand(3) ", <" Access(3) ">"
        IfOperand(4) ", " Number(4) Always " : " Type(0) ", " Type(2) " -> " ResultType
    ] => [CooperativeMatrixLoadKHR = "KHR.CooperativeMatrixLoad"],
    syntax![
        Head " " Value(0) ", " Value(1) ", " Value(3) ", <" Layout(2) ">" IfOperand(4) ", <" Access(4) ">"
        IfOperand(5) ", " Number(5) Always " : " Type(0) ", " Type(1) ", " Type(3)
    ] => [CooperativeMatrixStoreKHR = "KHR.CooperativeMatrixStore"],
    syntax![
        Head " " Value(0) ", " Value(1) ", " Value(2) IfOperand(3) ", <" MatrixOperands(3) ">" Always " : " Type(0)
        ", " Type(1) " -> " ResultType
    ] => [CooperativeMatrixMulAddKHR = "KHR.CooperativeMatrixMulAdd"],
    syntax![Head " " ValuesFrom(0) " : " TypesFrom(0)] => [MatrixTimesScalar],
    syntax![Head " " Value(0) " : " Type(0)] => [Image],
    // MLIR's verifier rejects a fetch with a level of detail. Ours is always 0, which is the default.
    syntax![Head " " Value(0) ", " Value(1) " : " Type(0) ", " Type(1) " -> " ResultType] => [ImageFetch ImageRead],
    syntax![Head " " ValuesFrom(0) " : " TypesFrom(0)] => [ImageWrite],
};

/// `NMin` or `NMax`, which the dialect lacks, from `FMin` or `FMax`.
const WITHOUT_NAN: Syntax = syntax![
    Temporary(b'a') " = spirv.IsNan " Value(2) " : " ResultType NewLine
    Temporary(b'b') " = spirv.IsNan " Value(3) " : " ResultType NewLine
    Temporary(b'x') " = spirv.Select " Temporary(b'a') ", " Value(3) ", " Value(2) " : " BoolType ", " ResultType
    NewLine
    Temporary(b'y') " = spirv.Select " Temporary(b'b') ", " Value(2) ", " Value(3) " : " BoolType ", " ResultType
    NewLine
    Head " " Temporary(b'x') ", " Temporary(b'y') " : " ResultType
];

const GLSL: Forms = forms! { GlslStd450Op:
    syntax![Head " " ValuesFrom(2) Attributes " : " ResultType] => [
        FAbs SAbs FSign SSign Floor Ceil Fract Round RoundEven Sqrt InverseSqrt Exp Exp2 Log Log2 Pow Fma
        Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh
        FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FindILsb FindSMsb FindUMsb
    ],
    syntax![Head " " Value(2) " : " Type(2) " -> " ResultType] => [
        PackHalf2x16 UnpackHalf2x16 PackSnorm4x8 UnpackSnorm4x8 FrexpStruct
    ],
    syntax![Head " " Value(2) " : " Type(2) ", " Value(3) " : " Type(3) " -> " ResultType] => [Ldexp],
    WITHOUT_NAN => [NMin = "FMin" NMax = "FMax"],
    syntax![
        Temporary(b'a') " = spirv.GL.FAbs " Value(2) " : " ResultType NewLine
        Temporary(b'n') " = spirv.FOrdLessThan " Value(2) ", " Temporary(b'a') " : " ResultType NewLine
        Temporary(b'c') " = spirv.GL.Ceil " Value(2) " : " ResultType NewLine
        Temporary(b'f') " = spirv.GL.Floor " Value(2) " : " ResultType NewLine
        ResultName " = spirv.Select " Temporary(b'n') ", " Temporary(b'c') ", " Temporary(b'f') " : " BoolType ", "
        ResultType
    ] => [Trunc],
};

const OPENCL: Forms = forms! { OpenclStd100Op:
    syntax![Head " " ValuesFrom(2) " : " ResultType] => [
        fabs floor ceil round rint sqrt rsqrt exp log pow erf fma mix
        sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
        fmin fmax s_abs s_min s_max u_min u_max
    ],
    syntax![Head " " Value(2) IfOperand(3) " " ValuesFrom(3) Always " : " TypesFrom(2) " -> " ResultType] => [
        printf
    ],
    syntax![ResultName " = spirv.FRem " ValuesFrom(2) " : " ResultType] => [fmod],
    syntax![
        Temporary(b'p') " = spirv.UMulExtended " ValuesFrom(2) " : " PairType NewLine
        ResultName " = spirv.CompositeExtract " Temporary(b'p') "[1 : i32] : " PairType
    ] => [u_mul_hi],
    syntax![
        Temporary(b'p') " = spirv.SMulExtended " ValuesFrom(2) " : " PairType NewLine
        ResultName " = spirv.CompositeExtract " Temporary(b'p') "[1 : i32] : " PairType
    ] => [s_mul_hi],
};

/// The functions that OpenCL has and the dialect lacks.
pub(super) const OPENCL_ONLY: Names = names!(OpenclStd100Op: cbrt clz erfc exp2 expm1 log10 log1p log2 trunc);

pub(super) struct Form {
    pub syntax: &'static Syntax,
    /// `GL.`, `CL.` or nothing.
    pub prefix: &'static str,
    pub name: &'static str,
}

/// The form of an instruction, if the dialect has one.
pub(super) fn form(op: Op, operands: &[u32]) -> Option<Form> {
    let (forms, prefix, code) = match (op, operands) {
        (Op::ExtInst, &[library, code, ..]) if library == Library::Glsl as u32 => (GLSL, "GL.", code),
        (Op::ExtInst, &[library, code, ..]) if library == Library::OpenCl as u32 => (OPENCL, "CL.", code),
        _ => (CORE, "", op as u32),
    };
    forms.iter().find_map(|(syntax, names)| Some(Form { syntax, prefix, name: names.of(code)? }))
}

pub(super) const BUILTINS: Names = names!(BuiltIn:
    NumWorkgroups WorkgroupSize WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex GlobalSize
    SubgroupSize NumSubgroups SubgroupId SubgroupLocalInvocationId
);

pub(super) const SCOPES: Names = names!(spirv::Scope: CrossDevice Device Workgroup Subgroup Invocation QueueFamily);

pub(super) const GROUP_OPERATIONS: Names = names!(GroupOperation: Reduce InclusiveScan ExclusiveScan ClusteredReduce);

pub(super) const LAYOUTS: Names =
    names!(CooperativeMatrixLayout: RowMajorKHR = "RowMajor" ColumnMajorKHR = "ColumnMajor");

pub(super) const SEMANTICS: Names = names!(bits MemorySemantics:
    ACQUIRE = "Acquire" RELEASE = "Release" ACQUIRE_RELEASE = "AcquireRelease"
    SEQUENTIALLY_CONSISTENT = "SequentiallyConsistent" UNIFORM_MEMORY = "UniformMemory"
    SUBGROUP_MEMORY = "SubgroupMemory" WORKGROUP_MEMORY = "WorkgroupMemory"
    CROSS_WORKGROUP_MEMORY = "CrossWorkgroupMemory" ATOMIC_COUNTER_MEMORY = "AtomicCounterMemory"
    IMAGE_MEMORY = "ImageMemory" OUTPUT_MEMORY = "OutputMemory" MAKE_AVAILABLE = "MakeAvailable"
    MAKE_VISIBLE = "MakeVisible" VOLATILE = "Volatile"
);

pub(super) const ACCESSES: Names = names!(bits MemoryAccess:
    VOLATILE = "Volatile" ALIGNED = "Aligned" NONTEMPORAL = "Nontemporal"
    MAKE_POINTER_AVAILABLE = "MakePointerAvailable" MAKE_POINTER_VISIBLE = "MakePointerVisible"
    NON_PRIVATE_POINTER = "NonPrivatePointer"
);

pub(super) const MATRIX_OPERANDS: Names = names!(bits CooperativeMatrixOperands:
    MATRIX_A_SIGNED_COMPONENTS_KHR = "ASigned" MATRIX_B_SIGNED_COMPONENTS_KHR = "BSigned"
    MATRIX_C_SIGNED_COMPONENTS_KHR = "CSigned" MATRIX_RESULT_SIGNED_COMPONENTS_KHR = "ResultSigned"
    SATURATING_ACCUMULATION_KHR = "AccSat"
);
