//! What a module asks of a `VkDevice`, by the Vulkan specification's table of SPIR-V capabilities and extensions.

use super::Module;
use crate::base::without_nul;
use crate::target::{Atomics, Capability, Capability::*, Extension, Version};

/// A Vulkan device extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VulkanExtension {
    /// With a NUL at its end.
    name: &'static str,
    /// The minor version of Vulkan that absorbed it, or [`NEVER`].
    since: u8,
}

impl VulkanExtension {
    /// The name, such as `VK_KHR_8bit_storage`. A NUL follows it in memory.
    pub fn name(self) -> &'static str {
        without_nul(self.name)
    }

    /// The major and minor version of Vulkan from which it need not be enabled.
    pub fn core_since(self) -> Option<(u32, u32)> {
        (self.since != NEVER).then_some((1, self.since.into()))
    }
}

const NEVER: u8 = u8::MAX;

/// The reason to list a feature or an extension.
#[derive(Clone, Copy)]
enum When {
    Declares(Capability),
    Performs(Atomics),
    /// The module has cooperative matrices, and a version that does not give them full subgroups by itself.
    NeedsFullSubgroups,
    /// The module declares the extension, or a capability that it defines.
    Uses(Extension),
}

use When::*;

const FEATURES: &[(&str, When)] = &[
    ("shaderFloat64\0", Declares(Float64)),
    ("shaderInt64\0", Declares(Int64)),
    ("shaderInt16\0", Declares(Int16)),
    ("shaderStorageImageExtendedFormats\0", Declares(StorageImageExtendedFormats)),
    ("shaderFloat16\0", Declares(Float16)),
    ("shaderInt8\0", Declares(Int8)),
    ("storageBuffer16BitAccess\0", Declares(StorageBuffer16BitAccess)),
    ("uniformAndStorageBuffer16BitAccess\0", Declares(UniformAndStorageBuffer16BitAccess)),
    ("storagePushConstant16\0", Declares(StoragePushConstant16)),
    ("storageInputOutput16\0", Declares(StorageInputOutput16)),
    ("storageBuffer8BitAccess\0", Declares(StorageBuffer8BitAccess)),
    ("uniformAndStorageBuffer8BitAccess\0", Declares(UniformAndStorageBuffer8BitAccess)),
    ("storagePushConstant8\0", Declares(StoragePushConstant8)),
    ("shaderBufferInt64Atomics\0", Performs(Atomics::BufferInt64)),
    ("shaderSharedInt64Atomics\0", Performs(Atomics::WorkgroupInt64)),
    ("shaderBufferFloat32Atomics\0", Performs(Atomics::BufferFloat32)),
    ("shaderBufferFloat32AtomicAdd\0", Declares(AtomicFloat32AddEXT)),
    ("shaderBufferFloat64Atomics\0", Performs(Atomics::BufferFloat64)),
    ("shaderBufferFloat64AtomicAdd\0", Declares(AtomicFloat64AddEXT)),
    ("vulkanMemoryModel\0", Declares(VulkanMemoryModel)),
    // The feature above, without this one, would outlaw the atomics of every other module on the device.
    ("vulkanMemoryModelDeviceScope\0", Declares(VulkanMemoryModel)),
    ("bufferDeviceAddress\0", Declares(PhysicalStorageBufferAddresses)),
    ("shaderIntegerDotProduct\0", Uses(Extension::IntegerDotProduct)),
    ("shaderSubgroupRotate\0", Declares(GroupNonUniformRotateKHR)),
    ("cooperativeMatrix\0", Declares(CooperativeMatrixKHR)),
    ("computeFullSubgroups\0", NeedsFullSubgroups),
    ("shaderBFloat16Type\0", Uses(Extension::BFloat16)),
    ("shaderBFloat16DotProduct\0", Declares(BFloat16DotProductKHR)),
    ("shaderBFloat16CooperativeMatrix\0", Declares(BFloat16CooperativeMatrixKHR)),
    ("shaderFmaFloat32\0", Declares(FMAKHR)),
];

#[rustfmt::skip]
const EXTENSIONS: &[(&str, u8, &[When])] = &[
    // Vulkan makes the two extensions for narrow storage depend on this one.
    ("VK_KHR_storage_buffer_storage_class\0", 1,
        &[Uses(Extension::StorageBufferStorageClass), Uses(Extension::Storage16Bit), Uses(Extension::Storage8Bit)]),
    ("VK_KHR_16bit_storage\0",              1,     &[Uses(Extension::Storage16Bit)]),
    ("VK_KHR_variable_pointers\0",          1,     &[Uses(Extension::VariablePointers)]),
    ("VK_KHR_device_group\0",               1,     &[Uses(Extension::PhysicalStorageBuffer)]),
    ("VK_KHR_8bit_storage\0",               2,     &[Uses(Extension::Storage8Bit)]),
    ("VK_KHR_shader_float16_int8\0",        2,     &[Declares(Float16), Declares(Int8)]),
    ("VK_KHR_shader_atomic_int64\0",        2,     &[Declares(Int64Atomics)]),
    ("VK_KHR_shader_float_controls\0",      2,     &[Uses(Extension::FloatControls)]),
    ("VK_KHR_vulkan_memory_model\0",        2,     &[Uses(Extension::VulkanMemoryModel)]),
    ("VK_KHR_buffer_device_address\0",      2,     &[Uses(Extension::PhysicalStorageBuffer)]),
    ("VK_KHR_shader_integer_dot_product\0", 3,     &[Uses(Extension::IntegerDotProduct)]),
    ("VK_KHR_shader_non_semantic_info\0",   3,     &[Uses(Extension::NonSemanticInfo)]),
    ("VK_EXT_subgroup_size_control\0",      3,     &[NeedsFullSubgroups]),
    ("VK_KHR_shader_subgroup_rotate\0",     4,     &[Uses(Extension::SubgroupRotate)]),
    ("VK_KHR_cooperative_matrix\0",         NEVER, &[Uses(Extension::CooperativeMatrix)]),
    ("VK_KHR_shader_bfloat16\0",            NEVER, &[Uses(Extension::BFloat16)]),
    ("VK_KHR_shader_fma\0",                 NEVER, &[Uses(Extension::Fma)]),
    ("VK_EXT_shader_atomic_float\0",        NEVER,
        &[Uses(Extension::AtomicFloatAdd), Performs(Atomics::BufferFloat32), Performs(Atomics::BufferFloat64)]),
];

/// What a `VkDevice` must have been created with to run a module.
#[derive(Clone, Copy)]
pub struct VulkanNeeds<'a>(&'a Module<'a>);

impl<'a> VulkanNeeds<'a> {
    /// The major and minor number of the first version of Vulkan that takes the module.
    pub fn version(self) -> (u32, u32) {
        match self.0.version.minor() {
            0 => (1, 0),
            1..=3 => (1, 1),
            4 | 5 => (1, 2),
            _ => (1, 3),
        }
    }

    /// The members of `VkPhysicalDevice…Features` to enable, such as `shaderInt8`. A NUL follows each in memory.
    pub fn features(self) -> impl Iterator<Item = &'static str> + 'a {
        FEATURES.iter().filter(move |(_, when)| self.holds(*when)).map(|(name, _)| without_nul(name))
    }

    /// The device extensions to enable on [`VulkanNeeds::version`]. Later versions have absorbed some of them.
    pub fn extensions(self) -> impl Iterator<Item = VulkanExtension> + 'a {
        EXTENSIONS.iter().filter_map(move |&(name, since, reasons)| {
            let needed = u32::from(since) > self.version().1 && reasons.iter().any(|&when| self.holds(when));
            needed.then_some(VulkanExtension { name, since })
        })
    }

    fn holds(self, when: When) -> bool {
        let Module { features, version, .. } = self.0;
        match when {
            Declares(capability) => features.has_capability(capability),
            Performs(atomics) => features.has_atomics(atomics),
            NeedsFullSubgroups => features.has_capability(CooperativeMatrixKHR) && *version < Version::V1_6,
            Uses(extension) => {
                features.has_extension(extension) || features.capabilities().any(|it| it.extension() == Some(extension))
            }
        }
    }
}

impl Module<'_> {
    /// What the module needs from Vulkan, unless it is for OpenCL.
    pub fn vulkan(&self) -> Option<VulkanNeeds<'_>> {
        (!self.features.has_capability(Kernel)).then_some(VulkanNeeds(self))
    }
}
