// Joins spvlower to Vulkan: targets from devices, and create-info structs from reflection.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// It is header-only C99 and C++, and calls Vulkan only through the function pointers that it is given, so it works with
// volk and links nothing. It needs the headers of Vulkan 1.3 or later, and runs on devices from 1.0 on.
// Its structs are compiled into the application, so they have no `size`. Names that end in `_` are private.
#ifndef SPVLOWER_VULKAN_H
#define SPVLOWER_VULKAN_H

#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#include "spvlower.h"
#include "spvlower_vulkan_tables.h"

// ---- Memory -------------------------------------------------------------------------------------------------------

static inline void *spvl_vk_allocate_(void *user_data, size_t size, size_t alignment) {
  const VkAllocationCallbacks *vk = (const VkAllocationCallbacks *)user_data;
  return vk->pfnAllocation(vk->pUserData, size, alignment, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
}

static inline void *spvl_vk_reallocate_(void *user_data, void *original, size_t size, size_t alignment) {
  const VkAllocationCallbacks *vk = (const VkAllocationCallbacks *)user_data;
  return vk->pfnReallocation(vk->pUserData, original, size, alignment, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
}

static inline void spvl_vk_free_(void *user_data, void *memory) {
  const VkAllocationCallbacks *vk = (const VkAllocationCallbacks *)user_data;
  vk->pfnFree(vk->pUserData, memory);
}

// Memory from Vulkan's callbacks, which must outlive the context. As in Vulkan, null means the system's heap.
static inline spvl_memory spvl_vk_memory(const VkAllocationCallbacks *callbacks) {
  spvl_memory memory = spvl_heap_memory();
  if (callbacks) {
    memory.user_data = (void *)(uintptr_t)callbacks;
    memory.allocate = spvl_vk_allocate_;
    memory.reallocate = spvl_vk_reallocate_;
    memory.deallocate = spvl_vk_free_;
  }
  return memory;
}

// ---- Features -----------------------------------------------------------------------------------------------------

// A physical device, and the way to ask about it.
typedef struct spvl_vk_gpu {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;
  VkInstance instance;
  // The instance's VkApplicationInfo::apiVersion. 0 means 1.0.
  uint32_t api_version;
  VkPhysicalDevice physical_device;
} spvl_vk_gpu;

// Room for any one VkPhysicalDevice*Features of an extension in the tables.
typedef struct spvl_vk_block_ {
  VkStructureType type;
  const void *next;
  VkBool32 flags[16];
} spvl_vk_block_;

// A choice of device features and extensions. It starts zeroed, and the functions below add to it.
typedef struct spvl_vk_features {
  VkPhysicalDeviceFeatures core;
  spvl_vk_block_ blocks_[SPVL_VK_MAX_EXTENSIONS_];
  const char *extensions[SPVL_VK_MAX_EXTENSIONS_];
  uint32_t extension_count;
} spvl_vk_features;

#define SPVL_VK_FUNCTION_(gpu, name) ((PFN_##name)(gpu)->get_instance_proc_addr((gpu)->instance, #name))
#define SPVL_VK_EACH_(type, item, table) \
  for (const type *item = table; item != table + sizeof table / sizeof *table; ++item)

static inline int spvl_vk_listed_(const char *const *names, uint32_t count, const char *name) {
  for (uint32_t i = 0; i < count; ++i)
    if (!strcmp(names[i], name)) return 1;
  return 0;
}

static inline void spvl_vk_add_extension_(spvl_vk_features *features, const char *name) {
  if (!spvl_vk_listed_(features->extensions, features->extension_count, name))
    features->extensions[features->extension_count++] = name;
}

static inline void spvl_vk_add_feature_(spvl_vk_features *features, const spvl_vk_feature_ *feature) {
  const VkBool32 on = VK_TRUE;
  if (feature->type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
    memcpy((char *)&features->core + feature->offset, &on, sizeof on);
    return;
  }
  spvl_vk_block_ *block = features->blocks_;
  while (block->type && block->type != feature->type) ++block;
  block->type = feature->type;
  memcpy((char *)block + feature->offset, &on, sizeof on);
}

static inline VkBool32 spvl_vk_flag_(const void *features, size_t offset) {
  VkBool32 flag = VK_FALSE;
  if (features) memcpy(&flag, (const char *)features + offset, sizeof flag);
  return flag;
}

static inline const void *spvl_vk_find_(const void *chain, VkStructureType type) {
  for (VkBaseInStructure head; chain; chain = head.pNext) {
    memcpy(&head, chain, sizeof head);
    if (head.sType == type) break;
  }
  return chain;
}

// Whether a feature is on, in its own struct or in the VkPhysicalDeviceVulkan1*Features that also has it.
static inline int spvl_vk_enabled_(const VkDeviceCreateInfo *info, const spvl_vk_feature_ *feature) {
  const void *own = spvl_vk_find_(info->pNext, feature->type);
  if (feature->type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
    return spvl_vk_flag_(info->pEnabledFeatures, feature->offset) ||
           spvl_vk_flag_(own, offsetof(VkPhysicalDeviceFeatures2, features) + feature->offset);
  return spvl_vk_flag_(own, feature->offset) ||
         spvl_vk_flag_(spvl_vk_find_(info->pNext, feature->bundle_type), feature->bundle_offset);
}

// Gets the device's properties, with the version that the application may use as `apiVersion`.
static inline int spvl_vk_properties_(const spvl_vk_gpu *gpu, VkPhysicalDeviceProperties *properties) {
  if (!gpu || !gpu->get_instance_proc_addr || !gpu->instance || !gpu->physical_device) return 0;
  SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceProperties)(gpu->physical_device, properties);
  if (gpu->api_version < properties->apiVersion) properties->apiVersion = gpu->api_version;
  return 1;
}

// Fills one struct of properties. On Vulkan 1.0 without VK_KHR_get_physical_device_properties2, it stays zeroed.
static inline void spvl_vk_more_properties_(const spvl_vk_gpu *gpu, uint32_t version, void *more) {
  PFN_vkGetPhysicalDeviceProperties2 get = version >= VK_API_VERSION_1_1
                                               ? SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceProperties2)
                                               : SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceProperties2KHR);
  VkPhysicalDeviceProperties2 head;
  head.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
  head.pNext = more;
  if (get) get(gpu->physical_device, &head);
}

// Adds everything that the device supports and spvlower can use. It borrows the extension list's memory from malloc.
static inline spvl_status spvl_vk_add_supported_features(spvl_vk_features *features, const spvl_vk_gpu *gpu) {
  VkPhysicalDeviceProperties properties;
  if (!features || !spvl_vk_properties_(gpu, &properties)) return SPVL_ERROR_MISUSE;
  const uint32_t version = properties.apiVersion;

  PFN_vkEnumerateDeviceExtensionProperties enumerate = SPVL_VK_FUNCTION_(gpu, vkEnumerateDeviceExtensionProperties);
  uint32_t count = 0;
  if (enumerate(gpu->physical_device, NULL, &count, NULL) < 0) return SPVL_ERROR_OUT_OF_MEMORY;
  VkExtensionProperties *offered = (VkExtensionProperties *)calloc(count + 1, sizeof *offered);
  if (!offered || enumerate(gpu->physical_device, NULL, &count, offered) < 0) {
    free(offered);
    return SPVL_ERROR_OUT_OF_MEMORY;
  }

  VkPhysicalDeviceFeatures2 head;
  head.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceFeatures)(gpu->physical_device, &head.features);
  SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_)
    if (feature->type == head.sType && spvl_vk_flag_(&head.features, feature->offset))
      spvl_vk_add_feature_(features, feature);

  PFN_vkGetPhysicalDeviceFeatures2 get = version >= VK_API_VERSION_1_1
                                             ? SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceFeatures2)
                                             : SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceFeatures2KHR);
  SPVL_VK_EACH_ (spvl_vk_extension_, extension, spvl_vk_extension_table_) {
    if (version < extension->core_version) {
      uint32_t i = 0;
      while (i < count && strcmp(offered[i].extensionName, extension->name)) ++i;
      if (i == count || version < extension->least_version || (extension->needs_properties2 && !get)) continue;
      spvl_vk_add_extension_(features, extension->name);
    }
    if (extension->type == SPVL_VK_NO_STRUCT_) continue;
    spvl_vk_block_ block;
    memset(&block, 0, sizeof block);
    block.type = extension->type;
    head.pNext = &block;
    get(gpu->physical_device, &head);
    // The memory model without its device scope would outlaw the atomics of every other module.
    if (block.type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES &&
        !spvl_vk_flag_(&block, offsetof(VkPhysicalDeviceVulkanMemoryModelFeatures, vulkanMemoryModelDeviceScope)))
      continue;
    SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_)
      if (feature->type == block.type && spvl_vk_flag_(&block, feature->offset))
        spvl_vk_add_feature_(features, feature);
  }
  free(offered);
  return SPVL_OK;
}

// Adds what a module needs on a device that is used at `api_version`. SPVL_ERROR_UNSUPPORTED if that version is too
// old for it, or if the Vulkan headers are.
static inline spvl_status spvl_vk_add_module_features(spvl_vk_features *features, const spvl_module *module,
                                                      uint32_t api_version) {
  spvl_module_info info = SPVL_INIT(spvl_module_info);
  if (!features || spvl_module_get_info(module, &info)) return SPVL_ERROR_MISUSE;
  if (!info.vulkan_version || (api_version ? api_version : VK_API_VERSION_1_0) < info.vulkan_version)
    return SPVL_ERROR_UNSUPPORTED;
  for (uint32_t i = 0; i < info.feature_count; ++i) {
    spvl_feature need = SPVL_INIT(spvl_feature);
    int known = 0;
    spvl_module_get_feature(module, i, &need);
    if (need.kind != SPVL_FEATURE_VULKAN_FEATURE && need.kind != SPVL_FEATURE_VULKAN_EXTENSION) continue;
    SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_) {
      if (strcmp(feature->name, need.name.data)) continue;
      spvl_vk_add_feature_(features, feature);
      known = 1;
    }
    SPVL_VK_EACH_ (spvl_vk_extension_, extension, spvl_vk_extension_table_) {
      if (strcmp(extension->name, need.name.data)) continue;
      if (api_version < extension->core_version) spvl_vk_add_extension_(features, extension->name);
      known = 1;
    }
    if (!known) return SPVL_ERROR_UNSUPPORTED;
  }
  return SPVL_OK;
}

// Makes `info` ask for exactly these features and extensions, in front of its `pNext` chain. It then points into them.
static inline void spvl_vk_enable_features(spvl_vk_features *features, VkDeviceCreateInfo *info) {
  info->pEnabledFeatures = &features->core;
  info->enabledExtensionCount = features->extension_count;
  info->ppEnabledExtensionNames = features->extensions;
  for (spvl_vk_block_ *block = features->blocks_; block->type; ++block) {
    block->next = info->pNext;
    info->pNext = block;
  }
}

// ---- Targets ------------------------------------------------------------------------------------------------------

static inline int spvl_vk_has_feature_(const VkDeviceCreateInfo *info, const char *name) {
  SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_)
    if (!strcmp(feature->name, name)) return spvl_vk_enabled_(info, feature);
  return 0;
}

// Whether `info` enables subgroupSizeControl: what spvl_vk_device and spvl_vk_fill_pipeline_info ask.
static inline VkBool32 spvl_vk_controls_subgroup_size(const VkDeviceCreateInfo *info) {
  return info && spvl_vk_has_feature_(info, "subgroupSizeControl");
}

static inline void spvl_vk_add_subgroups_(spvl_target *target, const spvl_vk_gpu *gpu, uint32_t version,
                                          const VkDeviceCreateInfo *info, spvl_device_limits *limits) {
  VkPhysicalDeviceSubgroupProperties subgroups;
  VkPhysicalDeviceSubgroupSizeControlProperties control;
  memset(&subgroups, 0, sizeof subgroups);
  memset(&control, 0, sizeof control);
  subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
  control.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES;
  if (spvl_vk_controls_subgroup_size(info)) subgroups.pNext = &control;
  spvl_vk_more_properties_(gpu, version, &subgroups);

  // Vulkan's bits, from basic to clustered, are in the order of SPIR-V's capabilities.
  uint32_t capability = SPVL_VK_GroupNonUniform_;
  for (uint32_t bit = VK_SUBGROUP_FEATURE_BASIC_BIT; bit <= VK_SUBGROUP_FEATURE_CLUSTERED_BIT; bit <<= 1, ++capability)
    if (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT && subgroups.supportedOperations & bit)
      spvl_target_add_capability(target, capability);
  const int can_choose = (control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
  limits->min_subgroup_size = can_choose ? control.minSubgroupSize : subgroups.subgroupSize;
  limits->max_subgroup_size = can_choose ? control.maxSubgroupSize : subgroups.subgroupSize;
}

// A module asks to preserve NaN at every width that it computes with, so the device must offer all that are enabled.
static inline void spvl_vk_add_nan_preservation_(spvl_target *target, const spvl_vk_gpu *gpu, uint32_t version,
                                                 const VkDeviceCreateInfo *info) {
  VkPhysicalDeviceFloatControlsProperties floats;
  memset(&floats, 0, sizeof floats);
  floats.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
  spvl_vk_more_properties_(gpu, version, &floats);
  if (floats.shaderSignedZeroInfNanPreserveFloat32 &&
      (floats.shaderSignedZeroInfNanPreserveFloat16 || !spvl_vk_has_feature_(info, "shaderFloat16")) &&
      (floats.shaderSignedZeroInfNanPreserveFloat64 || !spvl_vk_has_feature_(info, "shaderFloat64")))
    spvl_target_add_capability(target, SPVL_VK_SignedZeroInfNanPreserve_);
}

// Makes the target of a VkDevice that is created from `info`: only what the application enabled.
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

  spvl_target_add_capability(*target, SPVL_VK_Shader_);
  SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_) {
    int granted = feature->capability != SPVL_VK_NO_CAPABILITY_;
    SPVL_VK_EACH_ (spvl_vk_feature_, other, spvl_vk_feature_table_)
      if (granted && other->capability == feature->capability) granted = spvl_vk_enabled_(info, other);
    if (granted) spvl_target_add_capability(*target, feature->capability);
  }
  SPVL_VK_EACH_ (spvl_vk_extension_, extension, spvl_vk_extension_table_) {
    if (version < extension->core_version &&
        !spvl_vk_listed_(info->ppEnabledExtensionNames, info->enabledExtensionCount, extension->name))
      continue;
    if (extension->spirv_name) spvl_target_add_extension(*target, spvl_str(extension->spirv_name));
    if (!strcmp(extension->name, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME))
      spvl_vk_add_nan_preservation_(*target, gpu, version, info);
  }

  spvl_device_limits limits = SPVL_INIT(spvl_device_limits);
  limits.workgroup_memory_bytes = properties.limits.maxComputeSharedMemorySize;
  limits.workgroup_invocations = properties.limits.maxComputeWorkGroupInvocations;
  memcpy(limits.workgroup_size, properties.limits.maxComputeWorkGroupSize, sizeof limits.workgroup_size);
  limits.push_constant_bytes = properties.limits.maxPushConstantsSize;
  limits.storage_buffers = properties.limits.maxPerStageDescriptorStorageBuffers;
  limits.buffer_range = properties.limits.maxStorageBufferRange;
  if (version >= VK_API_VERSION_1_1) spvl_vk_add_subgroups_(*target, gpu, version, info, &limits);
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
  const spvl_status status = spvl_vk_add_supported_features(&features, gpu);
  spvl_vk_enable_features(&features, &info);
  return status ? status : spvl_vk_target_from_create_info(context, gpu, &info, target);
}

// ---- Pipelines ----------------------------------------------------------------------------------------------------

#define SPVL_VK_MAX_SETS 8
#define SPVL_VK_MAX_BINDINGS 64

// The create-infos of one kernel. They point into this struct and into the module, so move neither.
typedef struct spvl_vk_pipeline_info {
  VkShaderModuleCreateInfo shader;
  // There are `layout.setLayoutCount` of these. Create each into `set_layouts`, which `layout` points to.
  VkDescriptorSetLayoutCreateInfo sets[SPVL_VK_MAX_SETS];
  VkDescriptorSetLayout set_layouts[SPVL_VK_MAX_SETS];
  VkPipelineLayoutCreateInfo layout;
  // It lacks only `stage.module` and `layout`.
  VkComputePipelineCreateInfo pipeline;
  VkDescriptorSetLayoutBinding bindings_[SPVL_VK_MAX_BINDINGS];
  VkPushConstantRange push_constants_;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup_size_;
} spvl_vk_pipeline_info;

// Fills the create-infos of the module's kernel number `entry`. With `subgroup_size_control`, a kernel that assumes a
// subgroup size requires it. SPVL_ERROR_LIMIT if it has more sets or bindings than the struct holds.
static inline spvl_status spvl_vk_fill_pipeline_info(spvl_vk_pipeline_info *info, const spvl_module *module,
                                                     uint32_t entry, VkBool32 subgroup_size_control) {
  spvl_module_info about = SPVL_INIT(spvl_module_info);
  spvl_entry_point kernel = SPVL_INIT(spvl_entry_point);
  if (!info || spvl_module_get_info(module, &about) || spvl_module_get_entry_point(module, entry, &kernel))
    return SPVL_ERROR_MISUSE;
  if (!about.vulkan_version) return SPVL_ERROR_UNSUPPORTED;
  if (kernel.binding_count > SPVL_VK_MAX_BINDINGS) return SPVL_ERROR_LIMIT;
  memset(info, 0, sizeof *info);

  info->shader.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO;
  info->shader.codeSize = spvl_module_word_count(module) * sizeof(uint32_t);
  info->shader.pCode = spvl_module_words(module);

  VkDescriptorSetLayoutBinding *next = info->bindings_;
  for (uint32_t set = 0; set < SPVL_VK_MAX_SETS; ++set) {
    info->sets[set].sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO;
    info->sets[set].pBindings = next;
    for (uint32_t i = 0; i < kernel.binding_count; ++i) {
      spvl_binding buffer = SPVL_INIT(spvl_binding);
      spvl_module_get_binding(module, entry, i, &buffer);
      if (buffer.set >= SPVL_VK_MAX_SETS) return SPVL_ERROR_LIMIT;
      if (buffer.set != set) continue;
      next->binding = buffer.binding;
      next->descriptorType = buffer.kind == SPVL_BINDING_UNIFORM_BUFFER ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                                        : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
      next->descriptorCount = 1;
      next->stageFlags = VK_SHADER_STAGE_COMPUTE_BIT;
      ++next;
      ++info->sets[set].bindingCount;
      info->layout.setLayoutCount = set + 1;
    }
  }

  info->push_constants_.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT;
  info->push_constants_.size = kernel.push_constant_bytes;
  info->layout.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO;
  info->layout.pSetLayouts = info->set_layouts;
  info->layout.pushConstantRangeCount = kernel.push_constant_bytes ? 1 : 0;
  info->layout.pPushConstantRanges = &info->push_constants_;

  info->subgroup_size_.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;
  info->subgroup_size_.requiredSubgroupSize = kernel.subgroup_size;
  info->pipeline.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
  info->pipeline.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info->pipeline.stage.pNext = subgroup_size_control && kernel.subgroup_size ? &info->subgroup_size_ : NULL;
  info->pipeline.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info->pipeline.stage.pName = kernel.name.data;
  return SPVL_OK;
}

// A logical device, and the way to make pipelines on it. All but the first two fields may be 0.
typedef struct spvl_vk_device {
  PFN_vkGetDeviceProcAddr get_device_proc_addr;
  VkDevice device;
  VkPipelineCache cache;
  const VkAllocationCallbacks *allocator;
  VkBool32 subgroup_size_control;
} spvl_vk_device;

// What it takes to dispatch one kernel. It does not depend on the module.
typedef struct spvl_vk_pipeline {
  VkPipeline pipeline;
  VkPipelineLayout layout;
  VkDescriptorSetLayout set_layouts[SPVL_VK_MAX_SETS];
  uint32_t set_count;
} spvl_vk_pipeline;

#define SPVL_VK_CALL_(on, name, ...) \
  ((PFN_##name)(on)->get_device_proc_addr((on)->device, #name))((on)->device, __VA_ARGS__)

static inline void spvl_vk_destroy_pipeline(const spvl_vk_device *device, spvl_vk_pipeline *pipeline) {
  SPVL_VK_CALL_(device, vkDestroyPipeline, pipeline->pipeline, device->allocator);
  SPVL_VK_CALL_(device, vkDestroyPipelineLayout, pipeline->layout, device->allocator);
  for (uint32_t set = 0; set < pipeline->set_count; ++set)
    SPVL_VK_CALL_(device, vkDestroyDescriptorSetLayout, pipeline->set_layouts[set], device->allocator);
  memset(pipeline, 0, sizeof *pipeline);
}

// Creates the pipeline of the module's kernel number `entry`, or nothing. What spvl_vk_fill_pipeline_info refuses is
// VK_ERROR_INITIALIZATION_FAILED.
static inline VkResult spvl_vk_create_pipeline(const spvl_vk_device *device, const spvl_module *module, uint32_t entry,
                                               spvl_vk_pipeline *pipeline) {
  spvl_vk_pipeline_info info;
  if (pipeline) memset(pipeline, 0, sizeof *pipeline);
  if (!pipeline || !device || !device->get_device_proc_addr || !device->device ||
      spvl_vk_fill_pipeline_info(&info, module, entry, device->subgroup_size_control))
    return VK_ERROR_INITIALIZATION_FAILED;

  // A failed call leaves its output undefined, so a handle is kept only once it exists.
  const VkAllocationCallbacks *allocator = device->allocator;
  VkShaderModule shader;
  VkResult result = SPVL_VK_CALL_(device, vkCreateShaderModule, &info.shader, allocator, &shader);
  if (result) return result;
  for (uint32_t set = 0; !result && set < info.layout.setLayoutCount; ++set) {
    result = SPVL_VK_CALL_(device, vkCreateDescriptorSetLayout, &info.sets[set], allocator, &info.set_layouts[set]);
    if (!result) pipeline->set_layouts[pipeline->set_count++] = info.set_layouts[set];
  }
  if (!result) result = SPVL_VK_CALL_(device, vkCreatePipelineLayout, &info.layout, allocator, &info.pipeline.layout);
  if (!result) {
    pipeline->layout = info.pipeline.layout;
    info.pipeline.stage.module = shader;
    result = SPVL_VK_CALL_(device, vkCreateComputePipelines, device->cache, 1, &info.pipeline, allocator,
                           &pipeline->pipeline);
  }
  SPVL_VK_CALL_(device, vkDestroyShaderModule, shader, allocator);
  if (result) spvl_vk_destroy_pipeline(device, pipeline);
  return result;
}

#undef SPVL_VK_CALL_
#undef SPVL_VK_EACH_
#undef SPVL_VK_FUNCTION_

#endif  // SPVLOWER_VULKAN_H
