//! Named targets: what Vulkan and OpenCL require of every device, and Khronos's Android profiles.

use super::{Capability, Capability::*, DeviceLimits, Extension, Target, Version, without_nul};

struct Preset {
    name: &'static str,
    version: u8,
    capabilities: &'static [&'static [Capability]],
    extensions: &'static [Extension],
    limits: DeviceLimits,
}

const fn vulkan(invocations: u32, storage_buffers: u32, push_constant_bytes: u32) -> DeviceLimits {
    DeviceLimits {
        workgroup_memory: 16 << 10,
        workgroup_invocations: invocations,
        workgroup_size: [invocations, invocations, 64],
        push_constant_bytes,
        storage_buffers,
        buffer_range: 128 << 20,
        min_subgroup_size: 0,
        max_subgroup_size: 0,
    }
}

/// OpenCL's full profile promises local memory, but no useful workgroup size.
const OPENCL_LIMITS: DeviceLimits =
    DeviceLimits { workgroup_memory: 32 << 10, workgroup_size: [0; 3], buffer_range: 0, ..vulkan(0, 0, 0) };

const VULKAN_1_0: &[Capability] = &[Shader];
const VULKAN_1_1: &[Capability] = &[Shader, GroupNonUniform];
const VULKAN_1_3: &[Capability] =
    &[Shader, GroupNonUniform, VulkanMemoryModel, DotProduct, DotProductInputAll, DotProductInput4x8BitPacked];
const NARROW_TYPES: &[Capability] = &[Int8, Int16, StorageBuffer8BitAccess, StorageBuffer16BitAccess];
const ANDROID_15: &[Capability] = &[
    Float16,
    GroupNonUniformVote,
    GroupNonUniformArithmetic,
    GroupNonUniformBallot,
    GroupNonUniformShuffle,
    GroupNonUniformShuffleRelative,
];
const VULKAN_1_4: &[Capability] = &[GroupNonUniformRotateKHR, SignedZeroInfNanPreserve];
const OPENCL: &[Capability] = &[Kernel, Addresses, Int8, Int16, Int64, Float16Buffer, Vector16];
const ROTATE: &[Extension] = &[Extension::SubgroupRotate];

#[rustfmt::skip]
const PRESETS: &[Preset] = &[
    preset("vulkan1.0\0",    0, &[VULKAN_1_0], &[], vulkan(128, 4, 128)),
    preset("vulkan1.1\0",    3, &[VULKAN_1_1], &[], vulkan(128, 4, 128)),
    preset("vulkan1.2\0",    5, &[VULKAN_1_1], &[], vulkan(128, 4, 128)),
    preset("vulkan1.3\0",    6, &[VULKAN_1_3], &[], vulkan(128, 4, 128)),
    preset("vulkan1.4\0",    6, &[VULKAN_1_3, NARROW_TYPES, VULKAN_1_4], ROTATE, vulkan(256, 4, 256)),
    preset("opencl1.2\0",    0, &[OPENCL], &[], OPENCL_LIMITS),
    preset("opencl2.0\0",    0, &[OPENCL, &[GenericPointer, Groups]], &[], OPENCL_LIMITS),
    preset("android-2021\0", 0, &[VULKAN_1_0], &[Extension::StorageBufferStorageClass], vulkan(128, 4, 128)),
    preset("android-2022\0", 3, &[VULKAN_1_1, &[Int16]], &[], vulkan(128, 4, 128)),
    preset("android-2025\0", 3, &[VULKAN_1_1, &[Int16]], &[], vulkan(256, 35, 128)),
    preset("android-15\0",   6, &[VULKAN_1_3, NARROW_TYPES, ANDROID_15], &[], vulkan(128, 12, 128)),
    preset("android-16\0",   6, &[VULKAN_1_3, NARROW_TYPES, ANDROID_15, VULKAN_1_4], ROTATE, vulkan(256, 12, 128)),
];

const fn preset(
    name: &'static str,
    version: u8,
    capabilities: &'static [&'static [Capability]],
    extensions: &'static [Extension],
    limits: DeviceLimits,
) -> Preset {
    Preset { name: without_nul(name), version, capabilities, extensions, limits }
}

impl Target {
    /// The names that [`Target::preset`] takes. A NUL follows each in memory.
    pub fn preset_names() -> impl Iterator<Item = &'static str> + Clone {
        PRESETS.iter().map(|preset| preset.name)
    }

    /// The preset with this name, such as `vulkan1.1` or `android-2022`.
    pub fn preset(name: &str) -> Option<Self> {
        let preset = PRESETS.iter().find(|preset| preset.name == name)?;
        let mut target = Self::new(Version(preset.version));
        preset.capabilities.iter().copied().flatten().for_each(|&capability| target.add_capability(capability));
        preset.extensions.iter().for_each(|&extension| target.add_extension(extension));
        Some(Self { preset: Some(preset.name), limits: preset.limits, ..target })
    }

    /// The target of a file that names none.
    pub(crate) fn fallback() -> Self {
        Self::preset("vulkan1.0").unwrap_or_default()
    }
}
