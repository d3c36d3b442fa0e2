//! The target of a physical device.

use super::features::{CAPABILITIES, FLOAT_CONTROLS, SIZE_CONTROL};
use super::gpu::Gpu;
use ash::vk::{self, ShaderFloatControlsIndependence as Independence, SubgroupFeatureFlags as Operations};
use spvlower_core::{Capability, Target, Version};

const SUBGROUP_OPERATIONS: [(Operations, Capability); 7] = [
    (Operations::BASIC, Capability::GroupNonUniform),
    (Operations::VOTE, Capability::GroupNonUniformVote),
    (Operations::ARITHMETIC, Capability::GroupNonUniformArithmetic),
    (Operations::BALLOT, Capability::GroupNonUniformBallot),
    (Operations::SHUFFLE, Capability::GroupNonUniformShuffle),
    (Operations::SHUFFLE_RELATIVE, Capability::GroupNonUniformShuffleRelative),
    (Operations::CLUSTERED, Capability::GroupNonUniformClustered),
];

/// What a device can do with the subgroups of compute shaders. All is 0 on Vulkan 1.0.
pub(super) struct Subgroups {
    operations: Operations,
    /// A pipeline that requires no size has this one before SPIR-V 1.6, and from then on any in `sizes`.
    pub usual_size: u32,
    pub sizes: [u32; 2],
    /// The most subgroups in one workgroup of a pipeline that requires a size.
    pub per_workgroup: u32,
    pub can_require_size: bool,
}

impl Gpu {
    /// All that the device has.
    pub fn target(&self) -> Target {
        let minor = [0, 3, 5, 6][self.version as usize];
        let mut target = Target::new(Version::new(1, minor).unwrap_or_default());
        target.set_driver(self.driver().driver_id.as_raw() as u32, self.properties.driver_version);
        self.groups().filter_map(|group| group.spirv).for_each(|extension| target.add_extension(extension));
        for &(capability, features) in CAPABILITIES {
            if features.iter().all(|feature| self.features.contains(feature)) && self.trusts(capability) {
                target.add_capability(capability);
            }
        }
        let subgroups = self.subgroups();
        for (operation, capability) in SUBGROUP_OPERATIONS {
            if subgroups.operations.contains(operation) {
                target.add_capability(capability);
            }
        }
        [target.limits.min_subgroup_size, target.limits.max_subgroup_size] = subgroups.sizes;
        self.add_float_controls(&mut target);
        self.add_limits(&mut target);
        target
    }

    /// Whether a capability works where it is offered. ncnn avoids 16-bit storage on Mali before Vulkan 1.0.82, and
    /// `f16` arithmetic on an Adreno that lacks 16-bit storage.
    fn trusts(&self, capability: Capability) -> bool {
        use Capability::*;
        const ARM: u32 = 0x13B5;
        const QUALCOMM: u32 = 0x5143;
        match (self.properties.vendor_id, capability) {
            (ARM, StorageBuffer16BitAccess | UniformAndStorageBuffer16BitAccess | StoragePushConstant16) => {
                self.properties.api_version >= vk::make_api_version(0, 1, 0, 82)
            }
            (QUALCOMM, Float16) => self.features.contains("storageBuffer16BitAccess"),
            _ => true,
        }
    }

    pub(super) fn subgroups(&self) -> Subgroups {
        let basic: vk::PhysicalDeviceSubgroupProperties = self.properties_of(None);
        let control: vk::PhysicalDeviceSubgroupSizeControlProperties = self.properties_of(Some(SIZE_CONTROL));
        let compute = vk::ShaderStageFlags::COMPUTE;
        let stated = |size| if size == 0 { basic.subgroup_size } else { size };
        Subgroups {
            operations: match basic.supported_stages.contains(compute) {
                true => basic.supported_operations,
                false => Operations::empty(),
            },
            usual_size: basic.subgroup_size,
            sizes: [control.min_subgroup_size, control.max_subgroup_size].map(stated),
            per_workgroup: control.max_compute_workgroup_subgroups,
            can_require_size: self.features.contains("subgroupSizeControl")
                && control.required_subgroup_size_stages.contains(compute),
        }
    }

    fn add_float_controls(&self, target: &mut Target) {
        let floats: vk::PhysicalDeviceFloatControlsProperties = self.properties_of(Some(FLOAT_CONTROLS));
        // Modules ask for these modes only at 16 bits, so the device must let that width differ from 32.
        for (capability, supported, independence) in [
            (Capability::RoundingModeRTE, floats.shader_rounding_mode_rte_float16, floats.rounding_mode_independence),
            (Capability::DenormPreserve, floats.shader_denorm_preserve_float16, floats.denorm_behavior_independence),
        ] {
            if supported != vk::FALSE && independence != Independence::NONE {
                target.add_capability(capability);
                target.limits.f16_modes_tied_to_f64 |= independence != Independence::ALL;
            }
        }
        // A module asks to preserve NaN at every width that it computes with.
        let holds = |preserves: vk::Bool32, feature| preserves != vk::FALSE || !self.features.contains(feature);
        if floats.shader_signed_zero_inf_nan_preserve_float32 != vk::FALSE
            && holds(floats.shader_signed_zero_inf_nan_preserve_float16, "shaderFloat16")
            && holds(floats.shader_signed_zero_inf_nan_preserve_float64, "shaderFloat64")
        {
            target.add_capability(Capability::SignedZeroInfNanPreserve);
        }
    }

    fn add_limits(&self, target: &mut Target) {
        let (device, limits) = (&self.properties.limits, &mut target.limits);
        limits.workgroup_memory = device.max_compute_shared_memory_size;
        limits.workgroup_invocations = device.max_compute_work_group_invocations;
        limits.workgroup_size = device.max_compute_work_group_size;
        limits.push_constant_bytes = device.max_push_constants_size;
        limits.storage_buffers = device.max_per_stage_descriptor_storage_buffers;
        limits.buffer_range = device.max_storage_buffer_range;
        limits.uniform_buffers = device.max_per_stage_descriptor_uniform_buffers;
        limits.uniform_buffer_range = device.max_uniform_buffer_range;
        limits.descriptor_sets = device.max_bound_descriptor_sets;
        limits.no_workgroup_int64_atomics = !self.features.contains("shaderSharedInt64Atomics");
    }
}
