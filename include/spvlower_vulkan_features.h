// Chooses the features and extensions of a VkDevice. Part of spvlower_vulkan.h.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_VULKAN_FEATURES_H
#define SPVLOWER_VULKAN_FEATURES_H

#include <stdlib.h>
#include <string.h>

#include "spvlower.h"
#include "spvlower_vulkan_tables.h"

#define SPVL_VK_FUNCTION_(gpu, name) ((PFN_##name)(gpu)->get_instance_proc_addr((gpu)->instance, #name))
#define SPVL_VK_COUNT_(table) (sizeof table / sizeof *table)
#define SPVL_VK_EACH_(type, item, table) for (const type *item = table; item != table + SPVL_VK_COUNT_(table); ++item)

// A physical device, and the way to ask about it.
typedef struct spvl_vk_gpu {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;
  VkInstance instance;
  // The instance's VkApplicationInfo::apiVersion. 0 means 1.0.
  uint32_t api_version;
  VkPhysicalDevice physical_device;
} spvl_vk_gpu;

// The most extensions that a device can be created with, the application's own included.
#define SPVL_VK_MAX_EXTENSIONS 512

// A choice of device features and extensions. It starts zeroed, and the functions below add to it.
typedef struct spvl_vk_features {
  VkPhysicalDeviceFeatures core;
  const char *extensions[32];
  uint32_t extension_count;
  // A flag for each row of spvl_vk_feature_table_, and storage for each row of spvl_vk_struct_table_.
  unsigned char chosen_[SPVL_VK_COUNT_(spvl_vk_feature_table_)];
  spvl_vk_block_ blocks_[SPVL_VK_COUNT_(spvl_vk_struct_table_)];
  // The features and extensions above, joined with the application's. The VkDeviceCreateInfo points here.
  VkPhysicalDeviceFeatures all_core_;
  const char *all_extensions_[SPVL_VK_MAX_EXTENSIONS];
} spvl_vk_features;

// ---- Reading features ---------------------------------------------------------------------------------------------

static inline int spvl_vk_listed_(const char *const *names, uint32_t count, const char *name) {
  for (uint32_t i = 0; i < count; ++i)
    if (!strcmp(names[i], name)) return 1;
  return 0;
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

static inline const spvl_vk_feature_ *spvl_vk_feature_named_(const char *name) {
  SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_)
    if (!strcmp(feature->name, name)) return feature;
  return NULL;
}

static inline int spvl_vk_has_feature_(const VkDeviceCreateInfo *info, const char *name) {
  const spvl_vk_feature_ *feature = spvl_vk_feature_named_(name);
  return feature && spvl_vk_enabled_(info, feature);
}

static inline int spvl_vk_has_extension_(const VkDeviceCreateInfo *info, const char *name) {
  return spvl_vk_listed_(info->ppEnabledExtensionNames, info->enabledExtensionCount, name);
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

// Lists the device's extensions in memory from malloc, with an empty name at the end. Null if memory ran out.
static inline VkExtensionProperties *spvl_vk_offered_extensions_(const spvl_vk_gpu *gpu) {
  PFN_vkEnumerateDeviceExtensionProperties enumerate = SPVL_VK_FUNCTION_(gpu, vkEnumerateDeviceExtensionProperties);
  uint32_t count = 0;
  if (enumerate(gpu->physical_device, NULL, &count, NULL) < 0) return NULL;
  VkExtensionProperties *offered = (VkExtensionProperties *)calloc(count + 1, sizeof *offered);
  if (offered && enumerate(gpu->physical_device, NULL, &count, offered) >= 0) return offered;
  free(offered);
  return NULL;
}

static inline int spvl_vk_is_offered_(const VkExtensionProperties *offered, const char *name) {
  while (*offered->extensionName && strcmp(offered->extensionName, name)) ++offered;
  return *offered->extensionName != 0;
}

// ---- Choosing features --------------------------------------------------------------------------------------------

static inline spvl_status spvl_vk_add_extension_(spvl_vk_features *features, const char *name) {
  if (spvl_vk_listed_(features->extensions, features->extension_count, name)) return SPVL_OK;
  if (features->extension_count >= SPVL_VK_COUNT_(features->extensions)) return SPVL_ERROR_LIMIT;
  features->extensions[features->extension_count++] = name;
  return SPVL_OK;
}

// A flag that is already on is not written, since its struct may be constant.
static inline void spvl_vk_set_flag_(const void *features, size_t offset) {
  const VkBool32 on = VK_TRUE;
  if (!spvl_vk_flag_(features, offset)) memcpy((char *)(uintptr_t)features + offset, &on, sizeof on);
}

static inline void spvl_vk_add_feature_(spvl_vk_features *features, const spvl_vk_feature_ *feature) {
  if (feature->type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
    spvl_vk_set_flag_(&features->core, feature->offset);
  else
    features->chosen_[feature - spvl_vk_feature_table_] = 1;
}

// Adds each feature that is on in a struct of this type. Core features come as a bare VkPhysicalDeviceFeatures.
static inline void spvl_vk_add_flags_(spvl_vk_features *features, VkStructureType type, const void *flags) {
  SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_)
    if (feature->type == type && spvl_vk_flag_(flags, feature->offset)) spvl_vk_add_feature_(features, feature);
}

// Adds VK_KHR_portability_subset if the device offers it, as MoltenVK does: no VkDevice is then valid without it.
// It borrows memory from malloc.
static inline spvl_status spvl_vk_add_required_extensions(spvl_vk_features *features, const spvl_vk_gpu *gpu) {
  static const char subset[] = "VK_KHR_portability_subset";
  VkPhysicalDeviceProperties properties;
  if (!features || !spvl_vk_properties_(gpu, &properties)) return SPVL_ERROR_MISUSE;
  VkExtensionProperties *offered = spvl_vk_offered_extensions_(gpu);
  if (!offered) return SPVL_ERROR_OUT_OF_MEMORY;
  const int is_subset = spvl_vk_is_offered_(offered, subset);
  free(offered);
  return is_subset ? spvl_vk_add_extension_(features, subset) : SPVL_OK;
}

// Adds everything that the device supports and spvlower can use, and the extensions that it requires.
// It borrows memory from malloc.
static inline spvl_status spvl_vk_add_supported_features(spvl_vk_features *features, const spvl_vk_gpu *gpu) {
  VkPhysicalDeviceProperties properties;
  if (!features || !spvl_vk_properties_(gpu, &properties)) return SPVL_ERROR_MISUSE;
  const uint32_t version = properties.apiVersion;
  VkExtensionProperties *offered = spvl_vk_offered_extensions_(gpu);
  if (!offered) return SPVL_ERROR_OUT_OF_MEMORY;

  VkPhysicalDeviceFeatures2 head;
  head.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceFeatures)(gpu->physical_device, &head.features);
  spvl_vk_add_flags_(features, head.sType, &head.features);

  PFN_vkGetPhysicalDeviceFeatures2 get = version >= VK_API_VERSION_1_1
                                             ? SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceFeatures2)
                                             : SPVL_VK_FUNCTION_(gpu, vkGetPhysicalDeviceFeatures2KHR);
  spvl_status status = SPVL_OK;
  SPVL_VK_EACH_ (spvl_vk_extension_, extension, spvl_vk_extension_table_) {
    if (version < extension->core_version) {
      if (version < extension->least_version || (extension->needs_properties2 && !get)) continue;
      if (!spvl_vk_is_offered_(offered, extension->name)) continue;
      if ((status = spvl_vk_add_extension_(features, extension->name))) break;
    }
    if (extension->type == SPVL_VK_NO_STRUCT_) continue;
    spvl_vk_block_ block;
    memset(&block, 0, sizeof block);
    block.type = extension->type;
    head.pNext = &block;
    get(gpu->physical_device, &head);
    // With vulkanMemoryModel on, device-scope atomics are valid only if vulkanMemoryModelDeviceScope is on too.
    if (block.type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES &&
        !spvl_vk_flag_(&block, offsetof(VkPhysicalDeviceVulkanMemoryModelFeatures, vulkanMemoryModelDeviceScope)))
      continue;
    spvl_vk_add_flags_(features, block.type, &block);
  }
  free(offered);
  return status ? status : spvl_vk_add_required_extensions(features, gpu);
}

// Whether a pipeline of the module may have to choose the size of its subgroups, or ask for full ones.
static inline int spvl_vk_constrains_subgroups_(const spvl_module *module, const spvl_module_info *info) {
  spvl_entry_point kernel = SPVL_INIT(spvl_entry_point);
  for (uint32_t entry = 0; !spvl_module_get_entry_point(module, entry, &kernel); ++entry)
    if (kernel.subgroup_size || kernel.matrix_count) return 1;
  return info->min_subgroup_size || info->max_subgroup_size;
}

// Adds what a module needs on a device that is used at `api_version`. SPVL_ERROR_UNSUPPORTED if that version is too
// old for it. From Vulkan 1.3 on, where every device has it, that includes control of the subgroup size.
static inline spvl_status spvl_vk_add_module_features(spvl_vk_features *features, const spvl_module *module,
                                                      uint32_t api_version) {
  spvl_module_info info = SPVL_INIT(spvl_module_info);
  if (!features || spvl_module_get_info(module, &info)) return SPVL_ERROR_MISUSE;
  if (!info.vulkan_version || (api_version ? api_version : VK_API_VERSION_1_0) < info.vulkan_version)
    return SPVL_ERROR_UNSUPPORTED;
  if (api_version >= VK_API_VERSION_1_3 && spvl_vk_constrains_subgroups_(module, &info)) {
    spvl_vk_add_feature_(features, spvl_vk_feature_named_("subgroupSizeControl"));
    spvl_vk_add_feature_(features, spvl_vk_feature_named_("computeFullSubgroups"));
  }
  spvl_feature need = SPVL_INIT(spvl_feature);
  for (uint32_t i = 0; !spvl_module_get_feature(module, i, &need); ++i) {
    spvl_status status = SPVL_OK;
    if (need.kind == SPVL_FEATURE_VULKAN_FEATURE) {
      const spvl_vk_feature_ *feature = spvl_vk_feature_named_(need.name.data);
      if (!feature) return SPVL_ERROR_UNSUPPORTED;
      spvl_vk_add_feature_(features, feature);
    } else if (need.kind == SPVL_FEATURE_VULKAN_EXTENSION) {
      const int is_absorbed = need.vulkan_core_version && api_version >= need.vulkan_core_version;
      if (!is_absorbed) status = spvl_vk_add_extension_(features, need.name.data);
    }
    if (status) return status;
  }
  return SPVL_OK;
}

// ---- Enabling features --------------------------------------------------------------------------------------------

static inline const spvl_vk_struct_ *spvl_vk_struct_of_(VkStructureType type) {
  SPVL_VK_EACH_ (spvl_vk_struct_, known, spvl_vk_struct_table_)
    if (known->type == type) return known;
  return NULL;
}

// Replaces the structs at the front of the chain with copies, as far as their sizes are known.
static inline void spvl_vk_copy_chain_(spvl_vk_features *features, const void **link) {
  for (VkBaseInStructure head; *link;) {
    memcpy(&head, *link, sizeof head);
    const spvl_vk_struct_ *known = spvl_vk_struct_of_(head.sType);
    if (!known) return;
    spvl_vk_block_ *copy = &features->blocks_[known - spvl_vk_struct_table_];
    *link = memmove(copy, *link, known->size);
    link = &copy->next;
  }
}

// Vulkan forbids pEnabledFeatures beside a VkPhysicalDeviceFeatures2.
static inline void spvl_vk_enable_core_(spvl_vk_features *features, VkDeviceCreateInfo *info) {
  const void *chained = spvl_vk_find_(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  for (size_t offset = 0; offset < sizeof features->core; offset += sizeof(VkBool32)) {
    const VkBool32 on = spvl_vk_flag_(info->pEnabledFeatures, offset) || spvl_vk_flag_(&features->core, offset);
    memcpy((char *)&features->all_core_ + offset, &on, sizeof on);
    if (chained && on) spvl_vk_set_flag_(chained, offsetof(VkPhysicalDeviceFeatures2, features) + offset);
  }
  info->pEnabledFeatures = chained ? NULL : info->pEnabledFeatures ? &features->all_core_ : &features->core;
}

static inline spvl_status spvl_vk_enable_extensions_(spvl_vk_features *features, VkDeviceCreateInfo *info) {
  uint32_t count = info->enabledExtensionCount;
  if (count > SPVL_VK_MAX_EXTENSIONS) return SPVL_ERROR_LIMIT;
  for (uint32_t i = 0; i < count; ++i) features->all_extensions_[i] = info->ppEnabledExtensionNames[i];
  for (uint32_t i = 0; i < features->extension_count; ++i) {
    if (spvl_vk_has_extension_(info, features->extensions[i])) continue;
    if (count == SPVL_VK_MAX_EXTENSIONS) return SPVL_ERROR_LIMIT;
    features->all_extensions_[count++] = features->extensions[i];
  }
  info->enabledExtensionCount = count;
  info->ppEnabledExtensionNames = features->all_extensions_;
  return SPVL_OK;
}

// Vulkan forbids a struct to appear twice, or beside the VkPhysicalDeviceVulkan1*Features that has its features.
static inline void spvl_vk_enable_(spvl_vk_features *features, VkDeviceCreateInfo *info,
                                   const spvl_vk_feature_ *feature) {
  const void *bundle = spvl_vk_find_(info->pNext, feature->bundle_type);
  const void *own = spvl_vk_find_(info->pNext, feature->type);
  if (!bundle && !own) {
    spvl_vk_block_ *block = &features->blocks_[spvl_vk_struct_of_(feature->type) - spvl_vk_struct_table_];
    memset(block, 0, sizeof *block);
    block->type = feature->type;
    block->next = info->pNext;
    own = info->pNext = block;
  }
  spvl_vk_set_flag_(bundle ? bundle : own, bundle ? feature->bundle_offset : feature->offset);
}

// Adds these features and extensions to those that `info` asks for, so call it when `info` is otherwise complete.
// `info` then points into `features`.
//
// A feature goes into the struct of the `pNext` chain that has it, or else into a new one. Structs at the front of the
// chain are copied first. One that follows a struct that this header does not know is changed in place.
// SPVL_ERROR_LIMIT, with `info` as it was, if there would be more than SPVL_VK_MAX_EXTENSIONS.
static inline spvl_status spvl_vk_enable_features(spvl_vk_features *features, VkDeviceCreateInfo *info) {
  if (!features || !info) return SPVL_ERROR_MISUSE;
  if (spvl_vk_enable_extensions_(features, info)) return SPVL_ERROR_LIMIT;
  spvl_vk_copy_chain_(features, &info->pNext);
  spvl_vk_enable_core_(features, info);
  SPVL_VK_EACH_ (spvl_vk_feature_, feature, spvl_vk_feature_table_)
    if (features->chosen_[feature - spvl_vk_feature_table_]) spvl_vk_enable_(features, info, feature);
  return SPVL_OK;
}

#endif  // SPVLOWER_VULKAN_FEATURES_H
