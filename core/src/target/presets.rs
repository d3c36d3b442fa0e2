//! Named targets: what Vulkan and OpenCL require of every device, and Khronos's Android profiles.

use super::{Capability, Capability::*, DeviceLimits, Extension, Target, Version};
use crate::base::without_nul;

struct Preset {
    name: &'static str,
    version: u8,
    capabilities: &'static [&'static [Capability]],
    extensions: &'static [Extension],
    limits: &'static DeviceLimits,
}

const UNSTATED: DeviceLimits = DeviceLimits {
    workgroup_memory: 0,
    workgroup_invocations: 0,
    workgroup_size: [0; 3],
    push_constant_bytes: 0,
    storage_buffers: 0,
    buffer_range: 0,
    min_subgroup_size: 0,
    max_subgroup_size: 0,
    uniform_buffers: 0,
    uniform_buffer_range: 0,
    descriptor_sets: 0,
    sampled_images: 0,
    storage_images: 0,
    no_workgroup_int64_atomics: false,
    f16_modes_tied_to_f64: false,
};

/// OpenCL's full profile promises local memory, but no useful workgroup size.
const OPENCL_LIMITS: DeviceLimits = DeviceLimits { workgroup_memory: 32 << 10, ..UNSTATED };

/// No preset states a subgroup size: Vulkan promises only one invocation.
const VULKAN_LIMITS: DeviceLimits = DeviceLimits {
    workgroup_memory: 16 << 10,
    workgroup_invocations: 128,
    workgroup_size: [128, 128, 64],
    push_constant_bytes: 128,
    storage_buffers: 4,
    buffer_range: 128 << 20,
    uniform_buffers: 12,
    uniform_buffer_range: 16 << 10,
    descriptor_sets: 4,
    sampled_images: 16,
    storage_images: 4,
    ..UNSTATED
};
const RAISED_LIMITS: DeviceLimits = DeviceLimits {
    workgroup_invocations: 256,
    workgroup_size: [256, 256, 64],
    uniform_buffers: 15,
    uniform_buffer_range: 64 << 10,
    ..VULKAN_LIMITS
};
const VULKAN_1_4_LIMITS: DeviceLimits = DeviceLimits { push_constant_bytes: 256, descriptor_sets: 7, ..RAISED_LIMITS };
const ANDROID_2025_LIMITS: DeviceLimits =
    DeviceLimits { storage_buffers: 35, uniform_buffers: 36, sampled_images: 32, storage_images: 8, ..RAISED_LIMITS };
const ANDROID_15_LIMITS: DeviceLimits =
    DeviceLimits { storage_buffers: 12, uniform_buffers: 13, sampled_images: 128, ..VULKAN_LIMITS };
const ANDROID_16_LIMITS: DeviceLimits = DeviceLimits { storage_buffers: 12, sampled_images: 128, ..RAISED_LIMITS };
const ANDROID_17_LIMITS: DeviceLimits = DeviceLimits {
    storage_buffers: 35,
    uniform_buffers: 36,
    sampled_images: 32,
    storage_images: 8,
    no_workgroup_int64_atomics: true,
    ..VULKAN_1_4_LIMITS
};

const VULKAN_1_0: &[Capability] = &[Shader];
const VULKAN_1_1: &[Capability] = &[Shader, GroupNonUniform];
const VULKAN_1_3: &[Capability] = &[
    Shader,
    GroupNonUniform,
    VulkanMemoryModel,
    PhysicalStorageBufferAddresses,
    DotProduct,
    DotProductInputAll,
    DotProductInput4x8BitPacked,
];
const NARROW_TYPES: &[Capability] = &[Int8, Int16, StorageBuffer8BitAccess, StorageBuffer16BitAccess];
const ANDROID_15: &[Capability] = &[
    Float16,
    StorageImageExtendedFormats,
    GroupNonUniformVote,
    GroupNonUniformArithmetic,
    GroupNonUniformBallot,
    GroupNonUniformShuffle,
    GroupNonUniformShuffleRelative,
];
const VULKAN_1_4: &[Capability] = &[GroupNonUniformRotateKHR, SignedZeroInfNanPreserve, StorageImageExtendedFormats];
/// This profile builds on Vulkan 1.4 and `android-2025`, and not on `android-15`, whose subgroup operations it omits.
const ANDROID_17: &[Capability] = &[Float16, Int64Atomics, UniformAndStorageBuffer16BitAccess, StorageInputOutput16];
const OPENCL: &[Capability] = &[Kernel, Addresses, Int8, Int16, Int64, Float16Buffer, Vector16];
const ROTATE: &[Extension] = &[Extension::SubgroupRotate];

const FALLBACK: Preset = preset("vulkan1.0\0", 0, &[VULKAN_1_0], &[], &VULKAN_LIMITS);

#[rustfmt::skip]
const PRESETS: &[Preset] = &[
    FALLBACK,
    preset("vulkan1.1\0",    3, &[VULKAN_1_1], &[], &VULKAN_LIMITS),
    preset("vulkan1.2\0",    5, &[VULKAN_1_1], &[], &VULKAN_LIMITS),
    preset("vulkan1.3\0",    6, &[VULKAN_1_3], &[], &VULKAN_LIMITS),
    preset("vulkan1.4\0",    6, &[VULKAN_1_3, NARROW_TYPES, VULKAN_1_4], ROTATE, &VULKAN_1_4_LIMITS),
    preset("opencl1.2\0",    0, &[OPENCL], &[], &OPENCL_LIMITS),
    preset("opencl2.0\0",    0, &[OPENCL, &[GenericPointer, Groups]], &[], &OPENCL_LIMITS),
    preset("android-2021\0", 0, &[VULKAN_1_0], &[Extension::StorageBufferStorageClass], &VULKAN_LIMITS),
    preset("android-2022\0", 3, &[VULKAN_1_1, &[Int16]], &[], &VULKAN_LIMITS),
    preset("android-2025\0", 3, &[VULKAN_1_1, &[Int16, StorageImageExtendedFormats]], &[], &ANDROID_2025_LIMITS),
    preset("android-15\0",   6, &[VULKAN_1_3, NARROW_TYPES, ANDROID_15], &[], &ANDROID_15_LIMITS),
    preset("android-16\0",   6, &[VULKAN_1_3, NARROW_TYPES, ANDROID_15, VULKAN_1_4], ROTATE, &ANDROID_16_LIMITS),
    preset("android-17\0",   6, &[VULKAN_1_3, NARROW_TYPES, VULKAN_1_4, ANDROID_17], ROTATE, &ANDROID_17_LIMITS),
];

const fn preset(
    name: &'static str,
    version: u8,
    capabilities: &'static [&'static [Capability]],
    extensions: &'static [Extension],
    limits: &'static DeviceLimits,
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
        PRESETS.iter().find(|preset| preset.name == name).map(Self::of_preset)
    }

    fn of_preset(preset: &Preset) -> Self {
        let mut target = Self::new(Version(preset.version));
        preset.capabilities.iter().copied().flatten().for_each(|&capability| target.add_capability(capability));
        preset.extensions.iter().for_each(|&extension| target.add_extension(extension));
        (target.preset, target.limits) = (Some(preset.name), *preset.limits);
        target
    }

    /// The target of a file that names none.
    pub(crate) fn fallback() -> Self {
        Self::of_preset(&FALLBACK)
    }
}
