//! The SPIR-V capabilities that can change how a kernel is lowered, with what each implies and needs.

use super::{Extension, Version};
use crate::base::{Enumerated, utf8, without_nul};

macro_rules! capabilities {
    ($($name:ident $(implies $implied:ident)? $(since $since:literal)? $(from $extension:ident)?,)*) => {
        /// A SPIR-V capability that spvlower can use.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Capability {
            $(#[doc = concat!("`", stringify!($name), "`")] $name,)*
        }

        impl Capability {
            /// Every capability that this release can use.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The name in the SPIR-V specification. A NUL follows it in memory.
            pub fn name(self) -> &'static str {
                without_nul(match self {
                    $(Self::$name => concat!(stringify!($name), "\0"),)*
                })
            }

            /// The number in the SPIR-V specification.
            pub fn code(self) -> u32 {
                match self {
                    $(Self::$name => spirv::Capability::$name as u32,)*
                }
            }

            /// The extension that defines it, if it did not start in the core specification.
            pub fn extension(self) -> Option<Extension> {
                match self {
                    $($(Self::$name => Some(Extension::$extension),)?)*
                    _ => None,
                }
            }

            fn implies(self) -> Option<Self> {
                match self {
                    $($(Self::$name => Some(Self::$implied),)?)*
                    _ => None,
                }
            }

            /// The version that a capability of the core specification came with.
            pub(crate) fn since(self) -> Version {
                match self {
                    $($(Self::$name => Version($since),)?)*
                    _ => Version::V1_0,
                }
            }
        }
    };
}

capabilities! {
    Shader,
    Addresses,
    Kernel,
    Vector16 implies Kernel,
    Float16Buffer implies Kernel,
    Float16,
    Float64,
    Int64,
    Int64Atomics implies Int64,
    Groups,
    Int16,
    GenericPointer implies Addresses,
    Int8,
    GroupNonUniform since 3,
    GroupNonUniformVote implies GroupNonUniform since 3,
    GroupNonUniformArithmetic implies GroupNonUniform since 3,
    GroupNonUniformBallot implies GroupNonUniform since 3,
    GroupNonUniformShuffle implies GroupNonUniform since 3,
    GroupNonUniformShuffleRelative implies GroupNonUniform since 3,
    GroupNonUniformClustered implies GroupNonUniform since 3,
    GroupNonUniformRotateKHR implies GroupNonUniform from SubgroupRotate,
    StorageBuffer16BitAccess from Storage16Bit,
    UniformAndStorageBuffer16BitAccess implies StorageBuffer16BitAccess from Storage16Bit,
    StoragePushConstant16 from Storage16Bit,
    StorageInputOutput16 from Storage16Bit,
    StorageBuffer8BitAccess from Storage8Bit,
    UniformAndStorageBuffer8BitAccess implies StorageBuffer8BitAccess from Storage8Bit,
    StoragePushConstant8 from Storage8Bit,
    SignedZeroInfNanPreserve from FloatControls,
    BFloat16TypeKHR from BFloat16,
    BFloat16DotProductKHR implies BFloat16TypeKHR from BFloat16,
    BFloat16CooperativeMatrixKHR implies BFloat16TypeKHR from BFloat16,
    VulkanMemoryModel from VulkanMemoryModel,
    PhysicalStorageBufferAddresses implies Shader from PhysicalStorageBuffer,
    DotProductInputAll from IntegerDotProduct,
    DotProductInput4x8Bit implies Int8 from IntegerDotProduct,
    DotProductInput4x8BitPacked from IntegerDotProduct,
    DotProduct from IntegerDotProduct,
    CooperativeMatrixKHR implies VulkanMemoryModel from CooperativeMatrix,
    AtomicFloat32AddEXT from AtomicFloatAdd,
    AtomicFloat64AddEXT from AtomicFloatAdd,
    DenormPreserve from FloatControls,
    RoundingModeRTE from FloatControls,
    Sampled1D,
    Image1D,
    StorageImageExtendedFormats implies Shader,
    FMAKHR from Fma,
}

impl Enumerated for Capability {
    const VARIANTS: &[Self] = Self::ALL;

    fn ordinal(self) -> usize {
        self as usize
    }
}

impl Capability {
    /// The capability itself, then those that it implies.
    pub(crate) fn and_implied(self) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), |capability| capability.implies())
    }

    /// The capability with this name or an older one, if spvlower has a use for it.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        match utf8(name) {
            "StorageUniform16" => Some(Self::UniformAndStorageBuffer16BitAccess),
            "StorageUniformBufferBlock16" => Some(Self::StorageBuffer16BitAccess),
            name => {
                let find = |name| Self::ALL.iter().copied().find(|capability| capability.name() == name);
                find(name).or_else(|| find(name.strip_suffix("KHR")?))
            }
        }
    }

    /// The capability with this number, if spvlower has a use for it.
    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|capability| capability.code() == code)
    }
}
