// Makes Vulkan pipelines from modules. Part of spvlower_vulkan.h.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_VULKAN_PIPELINE_H
#define SPVLOWER_VULKAN_PIPELINE_H

#include "spvlower_vulkan_target.h"

// ---- Devices ------------------------------------------------------------------------------------------------------

// A logical device, and the way to make pipelines on it. Zero it, set the first two fields and any of the next two, and
// call spvl_vk_describe_device.
typedef struct spvl_vk_device {
  PFN_vkGetDeviceProcAddr get_device_proc_addr;
  VkDevice device;
  VkPipelineCache cache;
  const VkAllocationCallbacks *allocator;
  // Whether a compute pipeline can require a subgroup size.
  VkBool32 subgroup_size_control;
  VkBool32 has_matrices_;
  spvl_vk_gpu gpu_;
  spvl_vk_subgroups_ subgroups_;
} spvl_vk_device;

// Whether `info` enables subgroupSizeControl. A device may still lack it for compute shaders, which
// spvl_vk_describe_device takes into account.
static inline VkBool32 spvl_vk_controls_subgroup_size(const VkDeviceCreateInfo *info) {
  return info && spvl_vk_has_feature_(info, "subgroupSizeControl");
}

// Records what a VkDevice that is created from `info` can do with subgroups and cooperative matrices.
static inline spvl_status spvl_vk_describe_device(spvl_vk_device *device, const spvl_vk_gpu *gpu,
                                                  const VkDeviceCreateInfo *info) {
  VkPhysicalDeviceProperties properties;
  if (!device || !info || !spvl_vk_properties_(gpu, &properties)) return SPVL_ERROR_MISUSE;
  device->gpu_ = *gpu;
  device->subgroups_ = spvl_vk_read_subgroups_(gpu, properties.apiVersion, info);
  device->subgroup_size_control = device->subgroups_.can_require_size;
  device->has_matrices_ = spvl_vk_has_feature_(info, "cooperativeMatrix") != 0;
  return SPVL_OK;
}

// ---- Create-infos -------------------------------------------------------------------------------------------------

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

// The type of the descriptor to write for a binding of this kind.
static inline VkDescriptorType spvl_vk_descriptor_type(spvl_binding_kind kind) {
  switch (kind) {
    case SPVL_BINDING_UNIFORM_BUFFER: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case SPVL_BINDING_COMBINED_IMAGE_SAMPLER: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case SPVL_BINDING_STORAGE_IMAGE: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

// Fills the create-info of an image that can be bound to `binding`, with optimal tiling. Set the parts of its extent
// that are 0, and add the usage that filling and reading it takes.
static inline spvl_status spvl_vk_fill_image_info(VkImageCreateInfo *info, const spvl_binding *binding) {
  if (!info || !binding || !binding->image_dimensions) return SPVL_ERROR_MISUSE;
  memset(info, 0, sizeof *info);
  info->sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
  info->imageType = (VkImageType)(VK_IMAGE_TYPE_1D + binding->image_dimensions - 1);
  info->format = (VkFormat)binding->image_format;
  info->extent.width = binding->image_extent[0];
  info->extent.height = binding->image_extent[1];
  info->extent.depth = binding->image_extent[2];
  info->mipLevels = info->arrayLayers = 1;
  info->samples = VK_SAMPLE_COUNT_1_BIT;
  info->usage = binding->kind == SPVL_BINDING_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
  return SPVL_OK;
}

static inline int spvl_vk_has_binding_(const VkDescriptorSetLayoutCreateInfo *set, uint32_t binding) {
  for (uint32_t i = 0; i < set->bindingCount; ++i)
    if (set->pBindings[i].binding == binding) return 1;
  return 0;
}

// Fills the create-infos of the module's kernel number `entry`. With `subgroup_size_control`, a kernel that
// relies on a subgroup size requires it. It knows no device, so follow it with spvl_vk_fit_pipeline_info.
// SPVL_ERROR_LIMIT if the kernel has more sets or bindings than the struct holds.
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
      // Several arguments may be views of one buffer.
      if (buffer.set != set || spvl_vk_has_binding_(&info->sets[set], buffer.binding)) continue;
      next->binding = buffer.binding;
      next->descriptorType = spvl_vk_descriptor_type(buffer.kind);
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
  if (kernel.matrix_count && about.spirv_minor < 6)
    info->pipeline.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  info->pipeline.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info->pipeline.stage.pName = kernel.name.data;
  return SPVL_OK;
}

// ---- Fitting a kernel to a device ---------------------------------------------------------------------------------

// The name is empty if the kernel does not use this operand of the product, and then any type matches.
static inline int spvl_vk_is_component_(spvl_string name, uint32_t type) {
  SPVL_VK_EACH_ (spvl_vk_component_, known, spvl_vk_component_table_)
    if (known->type == type && (!strcmp(name.data, known->name) || !strcmp(name.data, known->signless_name))) return 1;
  return !name.size;
}

static inline int spvl_vk_is_shape_(const spvl_matrix_shape *wanted, const spvl_vk_matrix_ *offered) {
  const uint32_t subgroup_scope = 3;
  const int is_sum = spvl_vk_is_component_(wanted->c, (uint32_t)offered->CType);
  const int is_result = spvl_vk_is_component_(wanted->c, (uint32_t)offered->ResultType);
  const int is_product = wanted->m && wanted->n && wanted->k;
  return (uint32_t)offered->scope == subgroup_scope && (!wanted->m || wanted->m == offered->MSize) &&
         (!wanted->n || wanted->n == offered->NSize) && (!wanted->k || wanted->k == offered->KSize) &&
         spvl_vk_is_component_(wanted->a, (uint32_t)offered->AType) &&
         spvl_vk_is_component_(wanted->b, (uint32_t)offered->BType) &&
         (is_product ? is_sum && is_result && !offered->saturatingAccumulation : is_sum || is_result);
}

static inline spvl_status spvl_vk_check_matrices_(const spvl_vk_device *device, const spvl_module *module,
                                                  uint32_t entry) {
  typedef VkResult(VKAPI_PTR * List)(VkPhysicalDevice, uint32_t *, spvl_vk_matrix_ *);
  const spvl_vk_gpu *gpu = &device->gpu_;
  if (!device->has_matrices_) return SPVL_ERROR_UNSUPPORTED;
  const List list =
      (List)gpu->get_instance_proc_addr(gpu->instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
  uint32_t count = 0;
  if (!list) return SPVL_ERROR_UNSUPPORTED;
  if (list(gpu->physical_device, &count, NULL) < 0) return SPVL_ERROR_OUT_OF_MEMORY;
  spvl_vk_matrix_ *offered = (spvl_vk_matrix_ *)calloc(count + 1, sizeof *offered);
  if (!offered) return SPVL_ERROR_OUT_OF_MEMORY;
  for (uint32_t i = 0; i < count; ++i) offered[i].sType = SPVL_VK_MATRIX_PROPERTIES_;
  spvl_status status = list(gpu->physical_device, &count, offered) < 0 ? SPVL_ERROR_OUT_OF_MEMORY : SPVL_OK;

  spvl_matrix_shape wanted = SPVL_INIT(spvl_matrix_shape);
  for (uint32_t shape = 0; !status && !spvl_module_get_matrix_shape(module, entry, shape, &wanted); ++shape) {
    uint32_t i = 0;
    while (i < count && !spvl_vk_is_shape_(&wanted, &offered[i])) ++i;
    if (i == count) status = SPVL_ERROR_UNSUPPORTED;
  }
  free(offered);
  return status;
}

// Whether the kernel is right with subgroups of any size from `least` to `most`.
static inline int spvl_vk_suits_(const spvl_module_info *module, const spvl_entry_point *kernel, uint32_t least,
                                 uint32_t most) {
  if (!least || (kernel->matrix_count && kernel->workgroup_size[0] % most)) return 0;
  if (kernel->subgroup_size) return least == kernel->subgroup_size && most == kernel->subgroup_size;
  return least >= module->min_subgroup_size && (!module->max_subgroup_size || most <= module->max_subgroup_size);
}

// The greatest size that suits the kernel and that its pipeline can require, or 0.
static inline uint32_t spvl_vk_size_to_require_(const spvl_vk_subgroups_ *device, const spvl_module_info *module,
                                                const spvl_entry_point *kernel) {
  const uint64_t invocations =
      (uint64_t)kernel->workgroup_size[0] * kernel->workgroup_size[1] * kernel->workgroup_size[2];
  if (!device->can_require_size || device->min_size == device->max_size) return 0;
  for (uint32_t size = device->max_size; size && size >= device->min_size; size /= 2)
    if (spvl_vk_suits_(module, kernel, size, size) && invocations <= (uint64_t)size * device->per_workgroup)
      return size;
  return 0;
}

static inline spvl_status spvl_vk_fit_subgroups_(spvl_vk_pipeline_info *info, const spvl_vk_subgroups_ *device,
                                                 const spvl_module_info *module, const spvl_entry_point *kernel) {
  const int can_vary = module->spirv_minor >= 6;
  const uint32_t least = can_vary ? device->min_size : device->usual_size;
  const uint32_t most = can_vary ? device->max_size : device->usual_size;
  const int suits = spvl_vk_suits_(module, kernel, least, most);
  // Some drivers run fewer lanes than the usual size, so an exact size is required wherever it can be.
  const uint32_t required = suits && !kernel->subgroup_size ? 0 : spvl_vk_size_to_require_(device, module, kernel);
  if (!suits && !required) return SPVL_ERROR_UNSUPPORTED;

  const int is_full = device->can_require_full && kernel->workgroup_size[0] % (required ? required : most) == 0;
  if (kernel->matrix_count && !is_full && !can_vary) return SPVL_ERROR_UNSUPPORTED;
  if (is_full) info->pipeline.stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  info->subgroup_size_.requiredSubgroupSize = required;
  info->pipeline.stage.pNext = required ? &info->subgroup_size_ : NULL;
  return SPVL_OK;
}

// Makes create-infos that were just filled ask for the subgroups that the kernel needs on this device.
// SPVL_ERROR_UNSUPPORTED if the device cannot give them, or lacks one of the kernel's cooperative matrices. For those
// it borrows memory from malloc.
//
// Without spvl_vk_describe_device, it assumes the subgroup sizes of the module's target, and no matrices.
static inline spvl_status spvl_vk_fit_pipeline_info(spvl_vk_pipeline_info *info, const spvl_module *module,
                                                    uint32_t entry, const spvl_vk_device *device) {
  spvl_module_info about = SPVL_INIT(spvl_module_info);
  spvl_entry_point kernel = SPVL_INIT(spvl_entry_point);
  if (!info || !device || spvl_module_get_info(module, &about) || spvl_module_get_entry_point(module, entry, &kernel))
    return SPVL_ERROR_MISUSE;
  if (!kernel.subgroup_size && !kernel.matrix_count && !about.min_subgroup_size && !about.max_subgroup_size)
    return SPVL_OK;
  if (!device->gpu_.physical_device) {
    const int is_fixed =
        about.min_subgroup_size == kernel.subgroup_size && about.max_subgroup_size == kernel.subgroup_size;
    info->pipeline.stage.pNext = NULL;
    return kernel.matrix_count || (kernel.subgroup_size && !is_fixed) ? SPVL_ERROR_UNSUPPORTED : SPVL_OK;
  }
  const spvl_status status = spvl_vk_fit_subgroups_(info, &device->subgroups_, &about, &kernel);
  return status || !kernel.matrix_count ? status : spvl_vk_check_matrices_(device, module, entry);
}

// ---- Pipelines ----------------------------------------------------------------------------------------------------

// What it takes to dispatch one kernel. It does not depend on the module.
typedef struct spvl_vk_pipeline {
  VkPipeline pipeline;
  VkPipelineLayout layout;
  VkDescriptorSetLayout set_layouts[SPVL_VK_MAX_SETS];
  uint32_t set_count;
} spvl_vk_pipeline;

#define SPVL_VK_DEVICE_FUNCTION_(on, name) ((PFN_##name)(on)->get_device_proc_addr((on)->device, #name))
#define SPVL_VK_CALL_(on, name, ...) SPVL_VK_DEVICE_FUNCTION_(on, name)((on)->device, __VA_ARGS__)

static inline void spvl_vk_destroy_pipeline(const spvl_vk_device *device, spvl_vk_pipeline *pipeline) {
  SPVL_VK_CALL_(device, vkDestroyPipeline, pipeline->pipeline, device->allocator);
  SPVL_VK_CALL_(device, vkDestroyPipelineLayout, pipeline->layout, device->allocator);
  for (uint32_t set = 0; set < pipeline->set_count; ++set)
    SPVL_VK_CALL_(device, vkDestroyDescriptorSetLayout, pipeline->set_layouts[set], device->allocator);
  memset(pipeline, 0, sizeof *pipeline);
}

// Creates the pipeline of the module's kernel number `entry`, or nothing. What spvl_vk_fill_pipeline_info refuses is
// VK_ERROR_INITIALIZATION_FAILED, and what spvl_vk_fit_pipeline_info refuses is VK_ERROR_FEATURE_NOT_PRESENT.
static inline VkResult spvl_vk_create_pipeline(const spvl_vk_device *device, const spvl_module *module, uint32_t entry,
                                               spvl_vk_pipeline *pipeline) {
  spvl_vk_pipeline_info info;
  if (pipeline) memset(pipeline, 0, sizeof *pipeline);
  if (!pipeline || !device || !device->get_device_proc_addr || !device->device ||
      spvl_vk_fill_pipeline_info(&info, module, entry, device->subgroup_size_control))
    return VK_ERROR_INITIALIZATION_FAILED;
  const spvl_status misfit = spvl_vk_fit_pipeline_info(&info, module, entry, device);
  if (misfit) return misfit == SPVL_ERROR_OUT_OF_MEMORY ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_FEATURE_NOT_PRESENT;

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

#endif  // SPVLOWER_VULKAN_PIPELINE_H
