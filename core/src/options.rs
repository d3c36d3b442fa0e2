//! The choices that a caller makes for one lowering.

use crate::base::utf8;
use crate::target::Target;

/// How to lower. Start from `Options::default()` and set fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The device. Without one: the nearest `spirv.target_env` in the source, else `vulkan1.0`.
    pub target: Option<&'a Target>,
    /// Which kernels to lower.
    pub entry: Entry<'a>,
    /// Overrides the workgroup size in the source.
    pub workgroup_size: Option<[u32; 3]>,
    /// Arguments whose sizes, layouts or values are fixed now and not at dispatch.
    pub bound: &'a [Bind<'a>],
    /// Where scalar arguments and dynamic sizes go.
    pub scalars: Scalars,
    /// Promises that no argument that is written overlaps another. By default they may, as in MLIR.
    pub no_alias: bool,
    /// The arguments that are excepted from `no_alias`: these may overlap one another.
    pub may_alias: &'a [u32],
    /// Promises that the pipeline has subgroups of this size, a power of two. Reflection repeats it.
    pub subgroup_size: Option<u32>,
    /// Added to the flags of every operation in the source.
    pub fastmath: FastMath,
    /// How faithfully floats are emulated.
    pub narrow_floats: NarrowFloats,
    /// What becomes of `f64` where the target lacks Float64.
    pub f64: Doubles,
    /// What becomes of `cf.assert`.
    pub asserts: Asserts,
    /// The bytes of `gpu.dynamic_shared_memory`. Overrides the size that the kernel's launches give.
    pub dynamic_shared_memory: Option<u32>,
    /// Adds the source's names and lines to the module, for debuggers.
    pub debug_info: bool,
    /// The storage of `i1` in memory.
    pub bool_bits: BoolBits,
    /// The width of `index`.
    pub index_bits: IndexBits,
    /// Whose rules convert types.
    pub type_rules: TypeRules,
    /// Refuses types narrower than 32 bits that the target lacks, like upstream's `emulate-lt-32-bit-scalar-types=false`.
    pub no_narrow_emulation: bool,
    /// The numbers that earlier kernels of a plan have given to their assertions.
    pub(crate) assertions_before: u32,
}

/// The kernels to lower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry<'a> {
    /// Every kernel. Names that collide become `module::kernel`.
    #[default]
    All,
    /// The only kernel. It is an error if there are several.
    Only,
    /// The function called `kernel` or `module::kernel`.
    Named(&'a str),
}

/// A size, stride or offset that is not known until dispatch: MLIR's `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// What an argument is given: in [`Options::bound`] as if the source had said so, or for one dispatch in
/// [`EntryPoint::fill_push_constants`](crate::EntryPoint::fill_push_constants).
///
/// A memref may have one each for its shape, its offset and its strides.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bind<'a> {
    /// The argument's position, from 0.
    pub argument: u32,
    /// What it is fixed to.
    pub value: Bound<'a>,
}

impl<'a> Bind<'a> {
    /// Fixes the argument at this position.
    pub fn new(argument: u32, value: Bound<'a>) -> Self {
        Self { argument, value }
    }
}

/// What an argument is fixed to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bound<'a> {
    /// Every size of a memref. A negative one stays as the source has it.
    Shape(&'a [i64]),
    /// The value of any scalar, or the size of a memref of rank 1.
    Integer(i64),
    /// The value of a float, which is rounded to its type.
    Float(f64),
    /// The offset of a memref, in elements.
    Offset(i64),
    /// Every stride of a memref whose type has a layout, in elements. [`DYNAMIC`] stays as the source has it.
    Strides(&'a [i64]),
    /// The `VkDeviceAddress` of a memref. It can only be pushed.
    Address(u64),
}

impl Bound<'_> {
    /// Whether both give the same part of an argument.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let part = |bound: &Self| match bound {
            Self::Shape(_) | Self::Integer(_) | Self::Float(_) => 0,
            Self::Offset(_) => 1,
            Self::Strides(_) => 2,
            Self::Address(_) => 3,
        };
        part(self) == part(other)
    }
}

/// Where scalar arguments and dynamic sizes go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scalars {
    /// In push constants.
    #[default]
    Push,
    /// In one uniform buffer, at the binding after the last argument's.
    Uniform,
    /// Scalar N in a storage buffer at binding N; dynamic sizes in push constants.
    Buffer,
}

/// How faithfully floats that the target lacks are emulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NarrowFloats {
    /// They are rounded after each operation.
    #[default]
    Exact,
    /// They stay `f32`, and are rounded only at stores and bitcasts.
    Relaxed,
}

/// What becomes of `f64` where the target lacks Float64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubles {
    /// It is an error, unless it folds to a constant.
    #[default]
    Exact,
    /// It is computed in `f32`. Buffers and scalar arguments keep their 8 bytes.
    Narrow,
}

/// What becomes of `cf.assert`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Asserts {
    /// An invocation that fails stores the assertion's number in a buffer of one word, and accesses no more memory.
    #[default]
    Report,
    /// They are left out, which promises that they hold.
    Drop,
}

/// The storage of `i1` in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoolBits {
    /// A byte that is written as 0 or 1, and is true unless it is 0.
    #[default]
    Eight,
    /// A bit. Each byte fills from its lowest.
    One,
}

/// The width of `index`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum IndexBits {
    /// 32 bits.
    #[default]
    ThirtyTwo,
    /// 64 bits.
    SixtyFour,
}

impl IndexBits {
    pub(crate) fn width(self) -> u32 {
        match self {
            Self::ThirtyTwo => 32,
            Self::SixtyFour => 64,
        }
    }
}

/// Whose rules convert types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeRules {
    /// MLIR's answer where that is sound, and emulation where MLIR refuses.
    #[default]
    Default,
    /// Exactly MLIR's answer.
    Mlir,
}

/// MLIR's `fastmath` flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FastMath(u8);

impl FastMath {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// `reassoc`: operations may be regrouped.
    pub const REASSOC: Self = Self(1);
    /// `nnan`: no value is a NaN.
    pub const NNAN: Self = Self(2);
    /// `ninf`: no value is infinite.
    pub const NINF: Self = Self(4);
    /// `nsz`: the sign of zero does not matter.
    pub const NSZ: Self = Self(8);
    /// `arcp`: a division may multiply by the reciprocal.
    pub const ARCP: Self = Self(16);
    /// `contract`: operations may be fused.
    pub const CONTRACT: Self = Self(32);
    /// `afn`: functions may be approximate.
    pub const AFN: Self = Self(64);
    /// `fast`: every flag.
    pub const FAST: Self = Self(127);

    /// The flag with MLIR's name, such as `nnan`, `fast` or `none`.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Some(match utf8(name) {
            "none" => Self::NONE,
            "reassoc" => Self::REASSOC,
            "nnan" => Self::NNAN,
            "ninf" => Self::NINF,
            "nsz" => Self::NSZ,
            "arcp" => Self::ARCP,
            "contract" => Self::CONTRACT,
            "afn" => Self::AFN,
            "fast" => Self::FAST,
            _ => return None,
        })
    }

    /// The flags with these bits, which are MLIR's, unless one is unknown.
    pub fn from_bits(bits: u32) -> Option<Self> {
        (bits <= Self::FAST.bits()).then_some(Self(bits as u8))
    }

    /// The flags as MLIR numbers them.
    pub fn bits(self) -> u32 {
        self.0.into()
    }

    /// Whether all of `flags` are set.
    pub fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

impl core::ops::BitOr for FastMath {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
