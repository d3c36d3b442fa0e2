// Which Vulkan features and extensions give which SPIR-V capabilities. Private to spvlower_vulkan.h.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_VULKAN_TABLES_H
#define SPVLOWER_VULKAN_TABLES_H

#include <stddef.h>
#include <vulkan/vulkan_core.h>

#ifndef VK_VERSION_1_3
#error "spvlower_vulkan.h needs the headers of Vulkan 1.3 or later"
#endif

// From the SPIR-V specification.
enum {
  SPVL_VK_NO_CAPABILITY_ = 0,
  SPVL_VK_Shader_ = 1,
  SPVL_VK_Float16_ = 9,
  SPVL_VK_Float64_ = 10,
  SPVL_VK_Int64_ = 11,
  SPVL_VK_Int64Atomics_ = 12,
  SPVL_VK_Int16_ = 22,
  SPVL_VK_Int8_ = 39,
  SPVL_VK_StorageImageExtendedFormats_ = 49,
  SPVL_VK_GroupNonUniform_ = 61,
  SPVL_VK_StorageBuffer16BitAccess_ = 4433,
  SPVL_VK_UniformAndStorageBuffer16BitAccess_ = 4434,
  SPVL_VK_StoragePushConstant16_ = 4435,
  SPVL_VK_StorageBuffer8BitAccess_ = 4448,
  SPVL_VK_UniformAndStorageBuffer8BitAccess_ = 4449,
  SPVL_VK_StoragePushConstant8_ = 4450,
  SPVL_VK_DenormPreserve_ = 4464,
  SPVL_VK_SignedZeroInfNanPreserve_ = 4466,
  SPVL_VK_RoundingModeRTE_ = 4467,
  SPVL_VK_BFloat16TypeKHR_ = 5116,
  SPVL_VK_BFloat16DotProductKHR_ = 5117,
  SPVL_VK_BFloat16CooperativeMatrixKHR_ = 5118,
  SPVL_VK_VulkanMemoryModel_ = 5345,
  SPVL_VK_PhysicalStorageBufferAddresses_ = 5347,
  SPVL_VK_DotProductInputAll_ = 6016,
  SPVL_VK_DotProductInput4x8Bit_ = 6017,
  SPVL_VK_DotProductInput4x8BitPacked_ = 6018,
  SPVL_VK_DotProduct_ = 6019,
  SPVL_VK_CooperativeMatrixKHR_ = 6022,
  SPVL_VK_GroupNonUniformRotateKHR_ = 6026,
  SPVL_VK_FMAKHR_ = 6030,
  SPVL_VK_AtomicFloat32AddEXT_ = 6033,
  SPVL_VK_AtomicFloat64AddEXT_ = 6034
};

#define SPVL_VK_NO_STRUCT_ VK_STRUCTURE_TYPE_MAX_ENUM

// Names newer than Vulkan 1.3.204 are given by number, so that headers as old as that can compile this file.
#define SPVL_VK_VULKAN_1_4_FEATURES_ ((VkStructureType)55)
#define SPVL_VK_BFLOAT16_FEATURES_ ((VkStructureType)1000141000)
#define SPVL_VK_ROTATE_FEATURES_ ((VkStructureType)1000416000)
#define SPVL_VK_MATRIX_FEATURES_ ((VkStructureType)1000506000)
#define SPVL_VK_MATRIX_PROPERTIES_ ((VkStructureType)1000506001)
#define SPVL_VK_FMA_FEATURES_ ((VkStructureType)1000579000)

#ifdef VK_KHR_cooperative_matrix
typedef VkCooperativeMatrixPropertiesKHR spvl_vk_matrix_;
#else
typedef struct spvl_vk_matrix_ {
  VkStructureType sType;
  void *pNext;
  uint32_t MSize, NSize, KSize, AType, BType, CType, ResultType, saturatingAccumulation, scope;
} spvl_vk_matrix_;
#endif

// Each VkComponentTypeKHR, by the names that reflection may give it.
typedef struct spvl_vk_component_ {
  const char *name, *signless_name;
  uint32_t type;
} spvl_vk_component_;

static const spvl_vk_component_ spvl_vk_component_table_[] = {
    {"f16", "", 0},     {"f32", "", 1},     {"f64", "", 2},      {"bf16", "", 1000141000},
    {"si8", "i8", 3},   {"si16", "i16", 4}, {"si32", "i32", 5},  {"si64", "i64", 6},
    {"ui8", "i8", 7},   {"ui16", "i16", 8}, {"ui32", "i32", 9},  {"ui64", "i64", 10},
};

// Any one struct of features. The largest is VkPhysicalDeviceFeatures2.
typedef struct spvl_vk_block_ {
  VkStructureType type;
  const void *next;
  VkBool32 flags[sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)];
} spvl_vk_block_;

// The offset of flag number `n` in such a struct, which is also the size of a struct with `n` flags.
#define SPVL_VK_FLAG_(n) (offsetof(spvl_vk_block_, flags) + (n) * sizeof(VkBool32))

typedef struct spvl_vk_struct_ {
  VkStructureType type;
  size_t size;
} spvl_vk_struct_;

typedef struct spvl_vk_extension_ {
  const char *name;
  const char *spirv_name;
  // The first Vulkan version that meets its dependencies, and the version in which it became core.
  uint32_t least_version, core_version;
  // The sType of its struct of features.
  VkStructureType type;
  int needs_properties2;
} spvl_vk_extension_;

// A target gets a capability if every feature that is listed with it is enabled.
typedef struct spvl_vk_feature_ {
  const char *name;
  size_t offset, bundle_offset;
  // The sType of its own struct, and that of the VkPhysicalDeviceVulkan1*Features that also has it.
  VkStructureType type, bundle_type;
  uint32_t capability;
} spvl_vk_feature_;

#define SPVL_VK_TYPE_(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
#define SPVL_VK_V_(minor) VK_MAKE_API_VERSION(0, 1, minor, 0)
#define SPVL_VK_ROW_(name, spirv, least, core, type) {name, spirv, least ? SPVL_VK_V_(least) : 0, core, SPVL_VK_TYPE_(type), 1}

// clang-format off
static const spvl_vk_extension_ spvl_vk_extension_table_[] = {
  {"VK_KHR_storage_buffer_storage_class", "SPV_KHR_storage_buffer_storage_class", 0, SPVL_VK_V_(1), SPVL_VK_NO_STRUCT_, 0},
  {"VK_KHR_shader_float_controls", "SPV_KHR_float_controls", 0, SPVL_VK_V_(2), SPVL_VK_NO_STRUCT_, 1},
  {"VK_KHR_shader_non_semantic_info", "SPV_KHR_non_semantic_info", 0, SPVL_VK_V_(3), SPVL_VK_NO_STRUCT_, 0},
  SPVL_VK_ROW_("VK_KHR_16bit_storage", "SPV_KHR_16bit_storage", 0, SPVL_VK_V_(1), 16BIT_STORAGE_FEATURES),
  SPVL_VK_ROW_("VK_KHR_8bit_storage", "SPV_KHR_8bit_storage", 0, SPVL_VK_V_(2), 8BIT_STORAGE_FEATURES),
  SPVL_VK_ROW_("VK_KHR_shader_float16_int8", NULL, 0, SPVL_VK_V_(2), SHADER_FLOAT16_INT8_FEATURES),
  SPVL_VK_ROW_("VK_KHR_shader_atomic_int64", NULL, 0, SPVL_VK_V_(2), SHADER_ATOMIC_INT64_FEATURES),
  SPVL_VK_ROW_("VK_KHR_vulkan_memory_model", "SPV_KHR_vulkan_memory_model", 1, SPVL_VK_V_(2), VULKAN_MEMORY_MODEL_FEATURES),
  SPVL_VK_ROW_("VK_KHR_buffer_device_address", "SPV_KHR_physical_storage_buffer", 1, SPVL_VK_V_(2),
               BUFFER_DEVICE_ADDRESS_FEATURES),
  SPVL_VK_ROW_("VK_KHR_shader_integer_dot_product", "SPV_KHR_integer_dot_product", 0, SPVL_VK_V_(3),
               SHADER_INTEGER_DOT_PRODUCT_FEATURES),
  SPVL_VK_ROW_("VK_EXT_subgroup_size_control", NULL, 1, SPVL_VK_V_(3), SUBGROUP_SIZE_CONTROL_FEATURES),
  SPVL_VK_ROW_("VK_EXT_shader_atomic_float", "SPV_EXT_shader_atomic_float_add", 0, UINT32_MAX, SHADER_ATOMIC_FLOAT_FEATURES_EXT),
  {"VK_KHR_shader_subgroup_rotate", "SPV_KHR_subgroup_rotate", SPVL_VK_V_(1), SPVL_VK_V_(4), SPVL_VK_ROTATE_FEATURES_, 1},
  {"VK_KHR_cooperative_matrix", "SPV_KHR_cooperative_matrix", SPVL_VK_V_(1), UINT32_MAX, SPVL_VK_MATRIX_FEATURES_, 1},
  {"VK_KHR_shader_bfloat16", "SPV_KHR_bfloat16", SPVL_VK_V_(1), UINT32_MAX, SPVL_VK_BFLOAT16_FEATURES_, 1},
  {"VK_KHR_shader_fma", "SPV_KHR_fma", SPVL_VK_V_(1), UINT32_MAX, SPVL_VK_FMA_FEATURES_, 1},
};

#define SPVL_VK_STRUCT_(name, type) {SPVL_VK_TYPE_(type), sizeof(VkPhysicalDevice##name)}

// Every struct that the table of features names.
static const spvl_vk_struct_ spvl_vk_struct_table_[] = {
  SPVL_VK_STRUCT_(Features2, FEATURES_2),
  SPVL_VK_STRUCT_(Vulkan11Features, VULKAN_1_1_FEATURES),
  SPVL_VK_STRUCT_(Vulkan12Features, VULKAN_1_2_FEATURES),
  SPVL_VK_STRUCT_(Vulkan13Features, VULKAN_1_3_FEATURES),
  {SPVL_VK_VULKAN_1_4_FEATURES_, SPVL_VK_FLAG_(21)},
  SPVL_VK_STRUCT_(16BitStorageFeatures, 16BIT_STORAGE_FEATURES),
  SPVL_VK_STRUCT_(8BitStorageFeatures, 8BIT_STORAGE_FEATURES),
  SPVL_VK_STRUCT_(ShaderFloat16Int8Features, SHADER_FLOAT16_INT8_FEATURES),
  SPVL_VK_STRUCT_(ShaderAtomicInt64Features, SHADER_ATOMIC_INT64_FEATURES),
  SPVL_VK_STRUCT_(VulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES),
  SPVL_VK_STRUCT_(BufferDeviceAddressFeatures, BUFFER_DEVICE_ADDRESS_FEATURES),
  SPVL_VK_STRUCT_(ShaderIntegerDotProductFeatures, SHADER_INTEGER_DOT_PRODUCT_FEATURES),
  SPVL_VK_STRUCT_(SubgroupSizeControlFeatures, SUBGROUP_SIZE_CONTROL_FEATURES),
  SPVL_VK_STRUCT_(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT),
  {SPVL_VK_ROTATE_FEATURES_, SPVL_VK_FLAG_(2)},
  {SPVL_VK_MATRIX_FEATURES_, SPVL_VK_FLAG_(2)},
  {SPVL_VK_BFLOAT16_FEATURES_, SPVL_VK_FLAG_(3)},
  {SPVL_VK_FMA_FEATURES_, SPVL_VK_FLAG_(3)},
};

#define SPVL_VK_CORE_(name, capability) \
  {#name, offsetof(VkPhysicalDeviceFeatures, name), 0, SPVL_VK_TYPE_(FEATURES_2), SPVL_VK_NO_STRUCT_, SPVL_VK_##capability##_}
#define SPVL_VK_OWN_(own, type, name, capability) \
  {#name, offsetof(VkPhysicalDevice##own, name), 0, SPVL_VK_TYPE_(type), SPVL_VK_NO_STRUCT_, SPVL_VK_##capability##_}
#define SPVL_VK_BOTH_(own, type, minor, name, capability)                                                        \
  {#name, offsetof(VkPhysicalDevice##own##Features, name), offsetof(VkPhysicalDeviceVulkan1##minor##Features, name), \
   SPVL_VK_TYPE_(type##_FEATURES), SPVL_VK_TYPE_(VULKAN_1_##minor##_FEATURES), SPVL_VK_##capability##_}
#define SPVL_VK_NEWER_(type, flag, name, capability) \
  {#name, SPVL_VK_FLAG_(flag), 0, SPVL_VK_##type##_FEATURES_, SPVL_VK_NO_STRUCT_, SPVL_VK_##capability##_}

static const spvl_vk_feature_ spvl_vk_feature_table_[] = {
  SPVL_VK_CORE_(shaderFloat64, Float64),
  SPVL_VK_CORE_(shaderInt64, Int64),
  SPVL_VK_CORE_(shaderInt16, Int16),
  SPVL_VK_CORE_(shaderStorageImageExtendedFormats, StorageImageExtendedFormats),
  SPVL_VK_BOTH_(16BitStorage, 16BIT_STORAGE, 1, storageBuffer16BitAccess, StorageBuffer16BitAccess),
  SPVL_VK_BOTH_(16BitStorage, 16BIT_STORAGE, 1, uniformAndStorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess),
  SPVL_VK_BOTH_(16BitStorage, 16BIT_STORAGE, 1, storagePushConstant16, StoragePushConstant16),
  SPVL_VK_BOTH_(8BitStorage, 8BIT_STORAGE, 2, storageBuffer8BitAccess, StorageBuffer8BitAccess),
  SPVL_VK_BOTH_(8BitStorage, 8BIT_STORAGE, 2, uniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess),
  SPVL_VK_BOTH_(8BitStorage, 8BIT_STORAGE, 2, storagePushConstant8, StoragePushConstant8),
  SPVL_VK_BOTH_(ShaderFloat16Int8, SHADER_FLOAT16_INT8, 2, shaderFloat16, Float16),
  SPVL_VK_BOTH_(ShaderFloat16Int8, SHADER_FLOAT16_INT8, 2, shaderInt8, Int8),
  SPVL_VK_CORE_(shaderInt64, Int64Atomics),
  SPVL_VK_BOTH_(ShaderAtomicInt64, SHADER_ATOMIC_INT64, 2, shaderBufferInt64Atomics, Int64Atomics),
  SPVL_VK_BOTH_(ShaderAtomicInt64, SHADER_ATOMIC_INT64, 2, shaderSharedInt64Atomics, NO_CAPABILITY),
  SPVL_VK_BOTH_(VulkanMemoryModel, VULKAN_MEMORY_MODEL, 2, vulkanMemoryModel, VulkanMemoryModel),
  SPVL_VK_BOTH_(VulkanMemoryModel, VULKAN_MEMORY_MODEL, 2, vulkanMemoryModelDeviceScope, VulkanMemoryModel),
  SPVL_VK_BOTH_(BufferDeviceAddress, BUFFER_DEVICE_ADDRESS, 2, bufferDeviceAddress, PhysicalStorageBufferAddresses),
  SPVL_VK_BOTH_(ShaderIntegerDotProduct, SHADER_INTEGER_DOT_PRODUCT, 3, shaderIntegerDotProduct, DotProduct),
  SPVL_VK_BOTH_(ShaderIntegerDotProduct, SHADER_INTEGER_DOT_PRODUCT, 3, shaderIntegerDotProduct, DotProductInputAll),
  SPVL_VK_BOTH_(ShaderIntegerDotProduct, SHADER_INTEGER_DOT_PRODUCT, 3, shaderIntegerDotProduct, DotProductInput4x8BitPacked),
  SPVL_VK_BOTH_(ShaderIntegerDotProduct, SHADER_INTEGER_DOT_PRODUCT, 3, shaderIntegerDotProduct, DotProductInput4x8Bit),
  SPVL_VK_BOTH_(ShaderFloat16Int8, SHADER_FLOAT16_INT8, 2, shaderInt8, DotProductInput4x8Bit),
  SPVL_VK_BOTH_(SubgroupSizeControl, SUBGROUP_SIZE_CONTROL, 3, subgroupSizeControl, NO_CAPABILITY),
  SPVL_VK_BOTH_(SubgroupSizeControl, SUBGROUP_SIZE_CONTROL, 3, computeFullSubgroups, NO_CAPABILITY),
  SPVL_VK_OWN_(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT, shaderBufferFloat32AtomicAdd, AtomicFloat32AddEXT),
  SPVL_VK_OWN_(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT, shaderBufferFloat32Atomics, AtomicFloat32AddEXT),
  SPVL_VK_OWN_(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT, shaderBufferFloat64AtomicAdd, AtomicFloat64AddEXT),
  SPVL_VK_OWN_(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT, shaderBufferFloat64Atomics, AtomicFloat64AddEXT),
  {"shaderSubgroupRotate", SPVL_VK_FLAG_(0), SPVL_VK_FLAG_(1), SPVL_VK_ROTATE_FEATURES_, SPVL_VK_VULKAN_1_4_FEATURES_,
   SPVL_VK_GroupNonUniformRotateKHR_},
  SPVL_VK_NEWER_(MATRIX, 0, cooperativeMatrix, CooperativeMatrixKHR),
  SPVL_VK_BOTH_(VulkanMemoryModel, VULKAN_MEMORY_MODEL, 2, vulkanMemoryModel, CooperativeMatrixKHR),
  SPVL_VK_BOTH_(VulkanMemoryModel, VULKAN_MEMORY_MODEL, 2, vulkanMemoryModelDeviceScope, CooperativeMatrixKHR),
  SPVL_VK_NEWER_(BFLOAT16, 0, shaderBFloat16Type, BFloat16TypeKHR),
  SPVL_VK_NEWER_(BFLOAT16, 1, shaderBFloat16DotProduct, BFloat16DotProductKHR),
  SPVL_VK_NEWER_(BFLOAT16, 2, shaderBFloat16CooperativeMatrix, BFloat16CooperativeMatrixKHR),
  SPVL_VK_NEWER_(FMA, 1, shaderFmaFloat32, FMAKHR),
};
// clang-format on

#undef SPVL_VK_NEWER_
#undef SPVL_VK_STRUCT_
#undef SPVL_VK_BOTH_
#undef SPVL_VK_OWN_
#undef SPVL_VK_CORE_
#undef SPVL_VK_ROW_
#undef SPVL_VK_V_
#undef SPVL_VK_TYPE_

#endif  // SPVLOWER_VULKAN_TABLES_H
