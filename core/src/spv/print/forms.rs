//! How each instruction is written in the `spirv` dialect.
//!
//! In a template, `N` is the digit of an operand:
//!
//! | Mark | Stands for | Mark | Stands for |
//! | --- | --- | --- | --- |
//! | `$` | `%result = spirv.Name` | `!` | the result's type |
//! | `%N` | a value | `#N` | its type |
//! | `*N` | the values from N on | `&N` | their types |
//! | `+N` | the literals from N on | `?N` | a pointer's storage class |
//! | `@sN` | an enumerant of the kind `s` in [`enumerant`] | `;` | the attributes |
//! | `'x` | the temporary `x` | `/` | the result |
//! | `~` | bools, as many as the result has lanes | `{N…}` | `…`, if there is an operand N |
//! | `^` | a struct of two results | | |

use crate::spv::Library;
use spirv::{BuiltIn, GlslStd450Op, GroupOperation, Op, OpenclStd100Op, Scope};

/// Numbers with their names. One string holds them all, which spares a relocation for each.
#[derive(Clone, Copy)]
pub(super) struct Names(&'static [u16], &'static str);

impl Names {
    pub fn find(self, code: u32) -> Option<&'static [u8]> {
        let position = self.0.iter().position(|&known| u32::from(known) == code)?;
        self.1.as_bytes().split(|&byte| byte == b' ').nth(position)
    }
}

macro_rules! names {
    ($enum:ident: $($variant:ident $(= $name:literal)?)*) => {
        Names(&[$($enum::$variant as u16),*], concat!($(names!($variant $($name)?), " "),*))
    };
    ($variant:ident) => { stringify!($variant) };
    ($variant:ident $name:literal) => { $name };
}

macro_rules! forms {
    ($enum:ident: $($template:expr => [$($names:tt)*],)*) => { &[$(($template, names!($enum: $($names)*))),*] };
}

type Forms = &'static [(&'static str, Names)];

const CORE: Forms = forms! { Op:
    "$ *0; : #0" => [
        IAdd ISub IMul UDiv SDiv UMod SRem SMod SNegate FAdd FSub FMul FDiv FRem FMod FNegate
        BitwiseAnd BitwiseOr BitwiseXor Not BitCount BitReverse
        LogicalAnd LogicalOr LogicalNot LogicalEqual LogicalNotEqual IEqual INotEqual
        ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual
        FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual
        FUnordEqual FUnordNotEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual
        IsNan IsInf IsFinite Ordered Unordered
    ],
    "$ %0; : #0 to !" => [
        Bitcast UConvert SConvert FConvert ConvertFToU ConvertFToS ConvertUToF ConvertSToF
        ConvertPtrToU ConvertUToPtr PtrCastToGeneric GenericCastToPtr
    ],
    "$ *0 : &0" => [ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic BitFieldSExtract BitFieldUExtract],
    "$ *0 : #0, &2" => [BitFieldInsert],
    "$ *0 : #0, !" => [Select],
    "$ *0 : !" => [IAddCarry ISubBorrow UMulExtended SMulExtended],
    "$ *0 : (&0) -> !" => [CompositeConstruct ConstantComposite = "CompositeConstruct" VectorTimesScalar],
    "$ %0[+1] : #0" => [CompositeExtract],
    "$ %0, %1[+2] : #0 into #1" => [CompositeInsert],
    "$ %0[%1] : &0" => [VectorExtractDynamic],
    "$ %1, %0[%2] : #0, #2" => [VectorInsertDynamic],
    "$ [+2] %0, %1 : #0, #1 -> !" => [VectorShuffle],
    "$ %0, %1{2, <PackedVectorFormat4x8Bit>}; : #0 -> !" => [Dot SDot UDot SUDot],
    "$ : !" => [Undef],
    "$ %0[*1] : &0 -> !" => [AccessChain InBoundsAccessChain = "AccessChain"],
    "$ %0[%1{2 *2}] : &0 -> !" => [PtrAccessChain InBoundsPtrAccessChain],
    "$ \"?0\" %0{1 [\"@a1\"{2, @n2}]} : !" => [Load],
    "$ \"?0\" %0, %1{2 [\"@a2\"{3, @n3}]} : #1" => [Store],
    "$ <@s1> <@m2> %0{3, %3} : #0" => [
        AtomicExchange AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub
        AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor AtomicFAddEXT = "EXT.AtomicFAdd"
    ],
    "$ <@s1> <@m2> <@m3> %0, *4 : #0" => [AtomicCompareExchange],
    // The dialect has no atomic load or store, so these read and write by way of an update.
    "'z = spirv.Constant 0 : !\n$ <@s1> <@m2> %0, 'z : #0" => [AtomicLoad = "AtomicOr"],
    "'u = $ <@s1> <@m2> %0, %3 : #0" => [AtomicStore = "AtomicExchange"],
    "$ <@s0>, <@s1>, <@m2>" => [ControlBarrier],
    "$ <@s0>, <@m1>" => [MemoryBarrier],
    "$ <@s0> <@g1> %2 : !" => [GroupIAdd GroupFAdd GroupFMin GroupUMin GroupSMin GroupFMax GroupUMax GroupSMax],
    "$ <@s0> <@g1> %2{3 cluster_size(%3)} : &2 -> !" => [
        GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul
        GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin
        GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax
        GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor
        GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor
    ],
    "$ <@s0> *1 : &1" => [
        GroupBroadcast GroupNonUniformBroadcast
        GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown
    ],
    "$ <@s0>{1 %1} : !" => [GroupNonUniformElect GroupNonUniformAll GroupNonUniformAny GroupNonUniformBallot],
    "$ <@s0> %1, %2{3, cluster_size(%3)} : &1 -> !" => [GroupNonUniformRotateKHR],
    "$ %0, %2, <@l1>{3, <@a3>}{4, @n4} : #0, #2 -> !" => [CooperativeMatrixLoadKHR = "KHR.CooperativeMatrixLoad"],
    "$ %0, %1, %3, <@l2>{4, <@a4>}{5, @n5} : #0, #1, #3" => [CooperativeMatrixStoreKHR = "KHR.CooperativeMatrixStore"],
    "$ %0, %1, %2{3, <@o3>} : #0, #1 -> !" => [CooperativeMatrixMulAddKHR = "KHR.CooperativeMatrixMulAdd"],
    "$ *0 : &0" => [MatrixTimesScalar],
};

/// `NMin` or `NMax`, which the dialect lacks, from `FMin` or `FMax`.
const WITHOUT_NAN: &str = "'a = spirv.IsNan %2 : !\n'b = spirv.IsNan %3 : !\n'x = spirv.Select 'a, %3, %2 : ~, !\n\
    'y = spirv.Select 'b, %2, %3 : ~, !\n$ 'x, 'y : !";

const GLSL: Forms = forms! { GlslStd450Op:
    "$ *2; : !" => [
        FAbs SAbs FSign SSign Floor Ceil Fract Round RoundEven Sqrt InverseSqrt Exp Exp2 Log Log2 Pow Fma
        Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh
        FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FindILsb FindSMsb FindUMsb
    ],
    "$ %2 : #2 -> !" => [PackHalf2x16 UnpackHalf2x16 PackSnorm4x8 UnpackSnorm4x8 FrexpStruct],
    "$ %2 : #2, %3 : #3 -> !" => [Ldexp],
    WITHOUT_NAN => [NMin = "FMin" NMax = "FMax"],
    "'a = spirv.GL.FAbs %2 : !\n'n = spirv.FOrdLessThan %2, 'a : !\n'c = spirv.GL.Ceil %2 : !\n\
     'f = spirv.GL.Floor %2 : !\n/ = spirv.Select 'n, 'c, 'f : ~, !" => [Trunc],
};

const OPENCL: Forms = forms! { OpenclStd100Op:
    "$ *2 : !" => [
        fabs floor ceil round rint sqrt rsqrt exp log pow erf fma mix
        sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
        fmin fmax s_abs s_min s_max u_min u_max
    ],
    "$ %2{3 *3} : &2 -> !" => [printf],
    "/ = spirv.FRem *2 : !" => [fmod],
    "'p = spirv.UMulExtended *2 : ^\n/ = spirv.CompositeExtract 'p[1 : i32] : ^" => [u_mul_hi],
    "'p = spirv.SMulExtended *2 : ^\n/ = spirv.CompositeExtract 'p[1 : i32] : ^" => [s_mul_hi],
};

/// The functions that OpenCL has and the dialect lacks.
pub(super) const OPENCL_ONLY: Names = names!(OpenclStd100Op: cbrt clz erfc exp2 expm1 log10 log1p log2 trunc);

pub(super) struct Form {
    pub template: &'static str,
    /// `GL.`, `CL.` or nothing.
    pub prefix: &'static str,
    pub name: &'static [u8],
}

/// The form of an instruction, if the dialect has one.
pub(super) fn form(op: Op, operands: &[u32]) -> Option<Form> {
    let (forms, prefix, code) = match (op, operands) {
        (Op::ExtInst, &[library, code, ..]) if library == Library::Glsl as u32 => (GLSL, "GL.", code),
        (Op::ExtInst, &[library, code, ..]) if library == Library::OpenCl as u32 => (OPENCL, "CL.", code),
        _ => (CORE, "", op as u32),
    };
    forms.iter().find_map(|&(template, names)| Some(Form { template, prefix, name: names.find(code)? }))
}

pub(super) const BUILTINS: Names = names!(BuiltIn:
    NumWorkgroups WorkgroupSize WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex GlobalSize
    SubgroupSize NumSubgroups SubgroupId SubgroupLocalInvocationId
);

pub(super) enum Enumerant {
    Choice(Names),
    /// The name of each bit, from the lowest.
    Bits(&'static str),
    Number,
}

pub(super) fn enumerant(kind: u8) -> Enumerant {
    use spirv::CooperativeMatrixLayout as Layout;
    match kind {
        b's' => Enumerant::Choice(names!(Scope: CrossDevice Device Workgroup Subgroup Invocation QueueFamily)),
        b'g' => Enumerant::Choice(names!(GroupOperation: Reduce InclusiveScan ExclusiveScan ClusteredReduce)),
        b'l' => Enumerant::Choice(names!(Layout: RowMajorKHR = "RowMajor" ColumnMajorKHR = "ColumnMajor")),
        b'm' => Enumerant::Bits(
            "- Acquire Release AcquireRelease SequentiallyConsistent - UniformMemory SubgroupMemory WorkgroupMemory \
             CrossWorkgroupMemory AtomicCounterMemory ImageMemory OutputMemory MakeAvailable MakeVisible Volatile",
        ),
        b'a' => {
            Enumerant::Bits("Volatile Aligned Nontemporal MakePointerAvailable MakePointerVisible NonPrivatePointer")
        }
        b'o' => Enumerant::Bits("ASigned BSigned CSigned ResultSigned AccSat"),
        _ => Enumerant::Number,
    }
}
