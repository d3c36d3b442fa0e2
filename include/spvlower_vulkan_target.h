// Reads targets from Vulkan devices. Part of spvlower_vulkan.h.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_VULKAN_TARGET_H
#define SPVLOWER_VULKAN_TARGET_H

#include "spvlower_vulkan_features.h"

// What a VkDevice can do with the subgroups of compute shaders. All is 0 on Vulkan 1.0.
typedef struct spvl_vk_subgroups_ {
  VkSubgroupFeatureFlags operations;
  // A pipeline that requires no size has `usual_size` before SPIR-V 1.6, and from then on any between the other two.
  uint32_t usual_size, min_size, max_size;
  // The most subgroups in one workgroup of a pipeline that requires a size.
  uint32_t per_workgroup;
  VkBool32 can_require_size, can_require_full;
} spvl_vk_subgroups_;

static inline spvl_vk_subgroups_ spvl_vk_read_subgroups_(const spvl_vk_gpu *gpu, uint32_t version,
                                                         const VkDeviceCreateInfo *info) {
  spvl_vk_subgroups_ found;
  VkPhysicalDeviceSubgroupProperties basic;
  VkPhysicalDeviceSubgroupSizeControlProperties control;
  memset(&found, 0, sizeof found);
  memset(&basic, 0, sizeof basic);
  memset(&control, 0, sizeof control);
  if (version < VK_API_VERSION_1_1) return found;
  basic.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
  control.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES;
  if (version >= VK_API_VERSION_1_3 || spvl_vk_has_extension_(info, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
    basic.pNext = &control;
  spvl_vk_more_properties_(gpu, version, &basic);

  if (basic.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) found.operations = basic.supportedOperations;
  found.usual_size = basic.subgroupSize;
  found.min_size = control.minSubgroupSize ? control.minSubgroupSize : basic.subgroupSize;
  found.max_size = control.maxSubgroupSize ? control.maxSubgroupSize : basic.subgroupSize;
  found.per_workgroup = control.maxComputeWorkgroupSubgroups;
  found.can_require_size = spvl_vk_has_feature_(info, "subgroupSizeControl") &&
                           (control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT);
  found.can_require_full = spvl_vk_has_feature_(info, "computeFullSubgroups") != 0;
  return found;
}

// The stated sizes cover every pipeline, since a module's version is not known before it is lowered.
static inline void spvl_vk_add_subgroups_(spvl_target *target, spvl_vk_subgroups_ subgroups,
                                          spvl_device_limits *limits) {
  // Vulkan's bits, from basic to clustered, are in the order of SPIR-V's capabilities.
  uint32_t capability = SPVL_VK_GroupNonUniform_;
  for (uint32_t bit = VK_SUBGROUP_FEATURE_BASIC_BIT; bit <= VK_SUBGROUP_FEATURE_CLUSTERED_BIT; bit <<= 1, ++capability)
    if (subgroups.operations & bit) spvl_target_add_capability(target, capability);
  limits->min_subgroup_size = subgroups.min_size;
  limits->max_subgroup_size = subgroups.max_size;
}

// Modules ask for a rounding or subnormal mode only at 16 bits, so the device must let that width differ from 32.
static inline void spvl_vk_add_f16_mode_(spvl_target *target, uint32_t capability, VkBool32 is_supported,
                                         VkShaderFloatControlsIndependence independence, spvl_device_limits *limits) {
  if (!is_supported || independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE) return;
  spvl_target_add_capability(target, capability);
  if (independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL) limits->f16_modes_tied_to_f64 = 1;
}

static inline void spvl_vk_add_float_controls_(spvl_target *target, const spvl_vk_gpu *gpu, uint32_t version,
                                               const VkDeviceCreateInfo *info, spvl_device_limits *limits) {
  VkPhysicalDeviceFloatControlsProperties floats;
  memset(&floats, 0, sizeof floats);
  floats.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
  spvl_vk_more_properties_(gpu, version, &floats);
  spvl_vk_add_f16_mode_(target, SPVL_VK_RoundingModeRTE_, floats.shaderRoundingModeRTEFloat16,
                        floats.roundingModeIndependence, limits);
  spvl_vk_add_f16_mode_(target, SPVL_VK_DenormPreserve_, floats.shaderDenormPreserveFloat16,
                        floats.denormBehaviorIndependence, limits);
  // A module asks to preserve NaN at every width that it computes with, so the device must offer all that are enabled.
  if (floats.shaderSignedZeroInfNanPreserveFloat32 &&
      (floats.shaderSignedZeroInfNanPreserveFloat16 || !spvl_vk_has_feature_(info, "shaderFloat16")) &&
      (floats.shaderSignedZeroInfNanPreserveFloat64 || !spvl_vk_has_feature_(info, "shaderFloat64")))
    spvl_target_add_capability(target, SPVL_VK_SignedZeroInfNanPreserve_);
}

// The driver's VkDriverId, or 0 if the device cannot be asked for it.
static inline uint32_t spvl_vk_driver_id_(const spvl_vk_gpu *gpu, uint32_t version, const VkDeviceCreateInfo *info) {
  VkPhysicalDeviceDriverProperties driver;
  memset(&driver, 0, sizeof driver);
  driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
  if (version >= VK_API_VERSION_1_2 || spvl_vk_has_extension_(info, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
    spvl_vk_more_properties_(gpu, version, &driver);
  return (uint32_t)driver.driverID;
}

// Whether a capability works where it is offered. ncnn avoids 16-bit storage on Mali before Vulkan 1.0.82, and f16
// arithmetic on an Adreno that lacks 16-bit storage.
static inline int spvl_vk_trusts_(const VkPhysicalDeviceProperties *properties, const VkDeviceCreateInfo *info,
                                  uint32_t capability) {
  const uint32_t arm = 0x13B5, qualcomm = 0x5143;
  if (capability >= SPVL_VK_StorageBuffer16BitAccess_ && capability <= SPVL_VK_StoragePushConstant16_)
    return properties->vendorID != arm || properties->apiVersion >= VK_MAKE_API_VERSION(0, 1, 0, 82);
  return capability != SPVL_VK_Float16_ || properties->vendorID != qualcomm ||
         spvl_vk_has_feature_(info, "storageBuffer16BitAccess");
}

// Makes the target of a VkDevice that is created from `info`: only what the application enabled. Its modules work
// around only this driver's faults, so they must not be run on another.
static inline spvl_status spvl_vk_target_from_create_info(spvl_context *context, const spvl_vk_gpu *gpu,
                                                          const VkDeviceCreateInfo *info, spvl_target **target) {
  VkPhysicalDeviceProperties properties;
  if (target) *target = NULL;
  if (!info || !spvl_vk_properties_(gpu, &properties)) return SPVL_ERROR_MISUSE;
  const uint32_t version = properties.apiVersion, minor = VK_API_VERSION_MINOR(version);
  const spvl_status status = spvl_target_create(context, 1,
                                                minor == 0   ? 0
                                                : minor == 1 ? 3
                                                : minor == 2 ? 5
                                                             : 6,
                                                target);
  if (status) return status;

  spvl_device_limits limits = SPVL_INIT(spvl_device_limits);
  spvl_target_set_driver(*target, spvl_vk_driver_id_(gpu, version, info), properties.driverVersion);
  spvl_target_add_capability(*target, SPVL_VK_Shader_);
  SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_) {
    int granted = feature->capability != SPVL_VK_NO_CAPABILITY_ &&
                  spvl_vk_trusts_(&properties, info, feature->capability);
    SPVL_VK_EACH_ (spvl_vk_feature_, other, spvl_vk_feature_table_)
      if (granted && other->capability == feature->capability) granted = spvl_vk_enabled_(info, other);
    if (granted) spvl_target_add_capability(*target, feature->capability);
  }
  SPVL_VK_EACH_ (spvl_vk_extension_, extension, spvl_vk_extension_table_) {
    if (version < extension->core_version && !spvl_vk_has_extension_(info, extension->name)) continue;
    if (extension->spirv_name) spvl_target_add_extension(*target, spvl_str(extension->spirv_name));
    if (!strcmp(extension->name, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME))
      spvl_vk_add_float_controls_(*target, gpu, version, info, &limits);
  }

  limits.workgroup_memory_bytes = properties.limits.maxComputeSharedMemorySize;
  limits.workgroup_invocations = properties.limits.maxComputeWorkGroupInvocations;
  memcpy(limits.workgroup_size, properties.limits.maxComputeWorkGroupSize, sizeof limits.workgroup_size);
  limits.push_constant_bytes = properties.limits.maxPushConstantsSize;
  limits.storage_buffers = properties.limits.maxPerStageDescriptorStorageBuffers;
  limits.buffer_range = properties.limits.maxStorageBufferRange;
  limits.uniform_buffers = properties.limits.maxPerStageDescriptorUniformBuffers;
  limits.uniform_buffer_range = properties.limits.maxUniformBufferRange;
  limits.descriptor_sets = properties.limits.maxBoundDescriptorSets;
  limits.sampled_images = properties.limits.maxPerStageDescriptorSampledImages;
  if (properties.limits.maxPerStageDescriptorSamplers < limits.sampled_images)
    limits.sampled_images = properties.limits.maxPerStageDescriptorSamplers;
  limits.storage_images = properties.limits.maxPerStageDescriptorStorageImages;
  limits.no_workgroup_int64_atomics = !spvl_vk_has_feature_(info, "shaderSharedInt64Atomics");
  spvl_vk_add_subgroups_(*target, spvl_vk_read_subgroups_(gpu, version, info), &limits);
  return spvl_target_set_limits(*target, &limits);
}

// Makes the target of all that a physical device supports. Its modules run only on a VkDevice that enables what they
// need: see spvl_vk_add_supported_features and spvl_vk_add_module_features.
static inline spvl_status spvl_vk_target_from_gpu(spvl_context *context, const spvl_vk_gpu *gpu, spvl_target **target) {
  spvl_vk_features features;
  VkDeviceCreateInfo info;
  memset(&features, 0, sizeof features);
  memset(&info, 0, sizeof info);
  if (target) *target = NULL;
  spvl_status status = spvl_vk_add_supported_features(&features, gpu);
  if (!status) status = spvl_vk_enable_features(&features, &info);
  return status ? status : spvl_vk_target_from_create_info(context, gpu, &info, target);
}

#endif  // SPVLOWER_VULKAN_TARGET_H
