//! Vulkan's features and extensions by name, and the SPIR-V capabilities that they give.

use ash::vk::{self, StructureType as Type};
use spvlower_core::{Capability, Capability::*, Extension};
use std::collections::BTreeSet;
use std::ffi::{CStr, c_void};

/// A device extension, or the part of a later Vulkan that absorbed it.
pub(super) struct Group {
    pub name: &'static CStr,
    /// The minor version of Vulkan that absorbed it.
    pub since: u32,
    pub spirv: Option<Extension>,
    /// Its struct of features, and the members in order, up to the last that spvlower can use.
    pub features: Option<(Type, &'static [&'static str])>,
}

const NEVER: u32 = u32::MAX;
const BFLOAT16_FEATURES: Type = Type::from_raw(1_000_141_000);
const FMA_FEATURES: Type = Type::from_raw(1_000_579_000);

const fn plain(name: &'static CStr, since: u32, spirv: Option<Extension>) -> Group {
    Group { name, since, spirv, features: None }
}

impl Group {
    const fn with(self, ty: Type, members: &'static [&'static str]) -> Self {
        Self { features: Some((ty, members)), ..self }
    }
}

pub(super) const FLOAT_CONTROLS: &CStr = c"VK_KHR_shader_float_controls";
pub(super) const DRIVER_PROPERTIES: &CStr = c"VK_KHR_driver_properties";
pub(super) const SIZE_CONTROL: &CStr = c"VK_EXT_subgroup_size_control";

pub(super) const GROUPS: &[Group] = &[
    plain(c"VK_KHR_storage_buffer_storage_class", 1, Some(Extension::StorageBufferStorageClass)),
    plain(FLOAT_CONTROLS, 2, Some(Extension::FloatControls)),
    plain(DRIVER_PROPERTIES, 2, None),
    plain(c"VK_KHR_shader_non_semantic_info", 3, Some(Extension::NonSemanticInfo)),
    plain(c"VK_KHR_16bit_storage", 1, Some(Extension::Storage16Bit)).with(
        Type::PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
        &["storageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", "storagePushConstant16"],
    ),
    plain(c"VK_KHR_8bit_storage", 2, Some(Extension::Storage8Bit)).with(
        Type::PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES,
        &["storageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", "storagePushConstant8"],
    ),
    plain(c"VK_KHR_shader_float16_int8", 2, None)
        .with(Type::PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, &["shaderFloat16", "shaderInt8"]),
    plain(c"VK_KHR_shader_atomic_int64", 2, None).with(
        Type::PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
        &["shaderBufferInt64Atomics", "shaderSharedInt64Atomics"],
    ),
    plain(c"VK_KHR_vulkan_memory_model", 2, Some(Extension::VulkanMemoryModel)).with(
        Type::PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
        &["vulkanMemoryModel", "vulkanMemoryModelDeviceScope"],
    ),
    plain(c"VK_KHR_buffer_device_address", 2, Some(Extension::PhysicalStorageBuffer))
        .with(Type::PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, &["bufferDeviceAddress"]),
    plain(c"VK_KHR_shader_integer_dot_product", 3, Some(Extension::IntegerDotProduct))
        .with(Type::PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES, &["shaderIntegerDotProduct"]),
    plain(SIZE_CONTROL, 3, None)
        .with(Type::PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES, &["subgroupSizeControl", "computeFullSubgroups"]),
    plain(c"VK_EXT_shader_atomic_float", NEVER, Some(Extension::AtomicFloatAdd)).with(
        Type::PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
        &[
            "shaderBufferFloat32Atomics",
            "shaderBufferFloat32AtomicAdd",
            "shaderBufferFloat64Atomics",
            "shaderBufferFloat64AtomicAdd",
        ],
    ),
    // Vulkan 1.4 absorbed this one, but the instance asks for 1.3.
    plain(c"VK_KHR_shader_subgroup_rotate", NEVER, Some(Extension::SubgroupRotate))
        .with(Type::PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR, &["shaderSubgroupRotate"]),
    plain(c"VK_KHR_cooperative_matrix", NEVER, Some(Extension::CooperativeMatrix))
        .with(Type::PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR, &["cooperativeMatrix"]),
    plain(c"VK_KHR_shader_bfloat16", NEVER, Some(Extension::BFloat16)).with(
        BFLOAT16_FEATURES,
        &["shaderBFloat16Type", "shaderBFloat16DotProduct", "shaderBFloat16CooperativeMatrix"],
    ),
    plain(c"VK_KHR_shader_fma", NEVER, Some(Extension::Fma))
        .with(FMA_FEATURES, &["shaderFmaFloat16", "shaderFmaFloat32"]),
];

/// A device has a capability if it has every feature that is listed with it.
pub(super) const CAPABILITIES: &[(Capability, &[&str])] = &[
    (Shader, &[]),
    (Float64, &["shaderFloat64"]),
    (Int64, &["shaderInt64"]),
    (Int16, &["shaderInt16"]),
    (Float16, &["shaderFloat16"]),
    (Int8, &["shaderInt8"]),
    (StorageBuffer16BitAccess, &["storageBuffer16BitAccess"]),
    (UniformAndStorageBuffer16BitAccess, &["uniformAndStorageBuffer16BitAccess"]),
    (StoragePushConstant16, &["storagePushConstant16"]),
    (StorageBuffer8BitAccess, &["storageBuffer8BitAccess"]),
    (UniformAndStorageBuffer8BitAccess, &["uniformAndStorageBuffer8BitAccess"]),
    (StoragePushConstant8, &["storagePushConstant8"]),
    (Int64Atomics, &["shaderInt64", "shaderBufferInt64Atomics"]),
    (VulkanMemoryModel, &["vulkanMemoryModel", "vulkanMemoryModelDeviceScope"]),
    (PhysicalStorageBufferAddresses, &["bufferDeviceAddress"]),
    (StorageImageExtendedFormats, &["shaderStorageImageExtendedFormats"]),
    (DotProduct, &["shaderIntegerDotProduct"]),
    (DotProductInputAll, &["shaderIntegerDotProduct"]),
    (DotProductInput4x8BitPacked, &["shaderIntegerDotProduct"]),
    (DotProductInput4x8Bit, &["shaderIntegerDotProduct", "shaderInt8"]),
    (AtomicFloat32AddEXT, &["shaderBufferFloat32Atomics", "shaderBufferFloat32AtomicAdd"]),
    (AtomicFloat64AddEXT, &["shaderBufferFloat64Atomics", "shaderBufferFloat64AtomicAdd"]),
    (GroupNonUniformRotateKHR, &["shaderSubgroupRotate"]),
    (CooperativeMatrixKHR, &["cooperativeMatrix", "vulkanMemoryModel", "vulkanMemoryModelDeviceScope"]),
    (BFloat16TypeKHR, &["shaderBFloat16Type"]),
    (BFloat16DotProductKHR, &["shaderBFloat16DotProduct"]),
    (BFloat16CooperativeMatrixKHR, &["shaderBFloat16CooperativeMatrix"]),
    (FMAKHR, &["shaderFmaFloat32"]),
];

/// Names of members of Vulkan's structs of features.
pub(super) type Features = BTreeSet<&'static str>;

/// The members of `VkPhysicalDeviceFeatures` that spvlower can use.
pub(super) fn core_members(core: &mut vk::PhysicalDeviceFeatures) -> [(&'static str, &mut vk::Bool32); 4] {
    [
        ("shaderFloat64", &mut core.shader_float64),
        ("shaderInt64", &mut core.shader_int64),
        ("shaderInt16", &mut core.shader_int16),
        ("shaderStorageImageExtendedFormats", &mut core.shader_storage_image_extended_formats),
    ]
}

/// Any struct of features in [`GROUPS`]: each is a header and then flags. The longest has 12.
#[repr(C)]
pub(super) struct Block {
    ty: Type,
    pub next: *mut c_void,
    pub flags: [vk::Bool32; 16],
}

impl Block {
    pub fn new(ty: Type) -> Self {
        Self { ty, next: std::ptr::null_mut(), flags: Default::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = include_str!("../../../include/spvlower_vulkan_tables.h");

    /// The words of each row of one of the header's tables.
    fn rows(table: &str) -> Vec<Vec<&'static str>> {
        let body = HEADER.split_once(&format!("{table}[] = {{")).unwrap().1.split_once("\n};").unwrap().0;
        let words = |row: &'static str| row.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        body.split("),\n").flat_map(|rows| rows.split("},\n")).map(words).collect()
    }

    /// A plan binds only storage buffers, so the runner has no use for images or device addresses.
    #[test]
    fn capabilities_need_the_same_features_as_in_the_c_header() {
        let mut theirs = BTreeSet::new();
        for row in rows("spvl_vk_feature_table_") {
            let feature = *row.iter().find(|word| word.starts_with(char::is_lowercase)).unwrap();
            let capability = row.iter().rfind(|word| !word.is_empty()).unwrap();
            theirs.insert((capability.trim_start_matches("SPVL_VK_").trim_end_matches('_'), feature));
        }
        theirs.retain(|&(capability, _)| capability != "NO_CAPABILITY");
        let ours = CAPABILITIES.iter().flat_map(|(it, features)| features.iter().map(|&feature| (it.name(), feature)));
        assert_eq!(ours.collect::<BTreeSet<_>>(), theirs);
    }

    #[test]
    fn extensions_give_the_same_spirv_extensions_as_in_the_c_header() {
        let rows = rows("spvl_vk_extension_table_");
        for group in GROUPS.iter().filter(|group| group.name != DRIVER_PROPERTIES) {
            let row = rows.iter().find(|row| row.contains(&group.name.to_str().unwrap())).unwrap();
            let theirs = row.iter().find(|word| word.starts_with("SPV_")).copied();
            assert_eq!(group.spirv.map(Extension::name), theirs, "{:?}", group.name);
        }
    }
}
