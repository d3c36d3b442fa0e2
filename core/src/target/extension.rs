//! The SPIR-V extensions that can change how a kernel is lowered.

use super::Version;
use crate::base::{Enumerated, without_nul};

macro_rules! extensions {
    ($($variant:ident $name:literal $($since:literal)?,)*) => {
        /// A SPIR-V extension that spvlower can use.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Extension {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Extension {
            /// Every extension that this release can use.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in the SPIR-V registry. A NUL follows it in memory.
            pub fn name(self) -> &'static str {
                without_nul(match self {
                    $(Self::$variant => concat!($name, "\0"),)*
                })
            }

            /// The version of SPIR-V that absorbed it.
            pub(crate) fn since(self) -> Version {
                match self {
                    $($(Self::$variant => Version($since),)?)*
                    _ => Version::NEVER,
                }
            }
        }
    };
}

extensions! {
    StorageBufferStorageClass "SPV_KHR_storage_buffer_storage_class" 3,
    Storage16Bit "SPV_KHR_16bit_storage" 3,
    Storage8Bit "SPV_KHR_8bit_storage" 5,
    VariablePointers "SPV_KHR_variable_pointers" 3,
    FloatControls "SPV_KHR_float_controls" 4,
    NoIntegerWrapDecoration "SPV_KHR_no_integer_wrap_decoration" 4,
    VulkanMemoryModel "SPV_KHR_vulkan_memory_model" 5,
    PhysicalStorageBuffer "SPV_KHR_physical_storage_buffer" 5,
    IntegerDotProduct "SPV_KHR_integer_dot_product" 6,
    NonSemanticInfo "SPV_KHR_non_semantic_info" 6,
    SubgroupRotate "SPV_KHR_subgroup_rotate",
    CooperativeMatrix "SPV_KHR_cooperative_matrix",
    BFloat16 "SPV_KHR_bfloat16",
    AtomicFloatAdd "SPV_EXT_shader_atomic_float_add",
    Fma "SPV_KHR_fma",
}

impl Enumerated for Extension {
    const VARIANTS: &[Self] = Self::ALL;

    fn ordinal(self) -> usize {
        self as usize
    }
}

impl Extension {
    /// The lowest version of SPIR-V that it can be used with.
    pub(crate) fn requires(self) -> Version {
        match self {
            Self::VulkanMemoryModel | Self::SubgroupRotate | Self::CooperativeMatrix => Version::V1_3,
            _ => Version::V1_0,
        }
    }

    /// The extension with this name, if spvlower has a use for it.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Self::ALL.iter().copied().find(|extension| extension.name().as_bytes() == name)
    }
}
