// spvlower_vulkan.h against a pretend phone, which also shows that it links nothing of Vulkan's.
#define VK_NO_PROTOTYPES
#include <spvlower_vulkan.h>

#include "test.h"

static uint32_t device_version;

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
  (void)device;
  *properties = (VkPhysicalDeviceProperties){.apiVersion = device_version, .limits.maxPushConstantsSize = 256};
}

static VKAPI_ATTR void VKAPI_CALL get_properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties) {
  (void)device;
  for (VkBaseOutStructure *next = properties->pNext; next; next = next->pNext) {
    if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
      VkPhysicalDeviceSubgroupProperties *subgroups = (void *)next;
      subgroups->subgroupSize = 64;
      subgroups->supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
      subgroups->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    } else if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
      VkPhysicalDeviceSubgroupSizeControlProperties *control = (void *)next;
      control->minSubgroupSize = 32;
      control->maxSubgroupSize = 128;
      control->requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
    } else if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES) {
      ((VkPhysicalDeviceFloatControlsProperties *)(void *)next)->shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
    }
  }
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures *features) {
  (void)device;
  *features = (VkPhysicalDeviceFeatures){.shaderInt16 = VK_TRUE, .robustBufferAccess = VK_TRUE};
}

// Bytes in buffers, but no arithmetic on them.
static VKAPI_ATTR void VKAPI_CALL get_features2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features) {
  get_features(device, &features->features);
  for (VkBaseOutStructure *next = features->pNext; next; next = next->pNext)
    if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES)
      ((VkPhysicalDevice8BitStorageFeatures *)(void *)next)->storageBuffer8BitAccess = VK_TRUE;
}

static VKAPI_ATTR VkResult VKAPI_CALL get_extensions(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                                     VkExtensionProperties *extensions) {
  static const VkExtensionProperties offered[] = {{"VK_KHR_swapchain", 1}, {"VK_KHR_8bit_storage", 1}};
  (void)device, (void)layer;
  if (extensions) memcpy(extensions, offered, sizeof offered);
  *count = 2;
  return VK_SUCCESS;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_proc_addr(VkInstance instance, const char *name) {
  (void)instance;
  return !strcmp(name, "vkGetPhysicalDeviceProperties")          ? (PFN_vkVoidFunction)get_properties
         : !strcmp(name, "vkGetPhysicalDeviceProperties2")       ? (PFN_vkVoidFunction)get_properties2
         : !strcmp(name, "vkGetPhysicalDeviceFeatures")          ? (PFN_vkVoidFunction)get_features
         : !strcmp(name, "vkGetPhysicalDeviceFeatures2")         ? (PFN_vkVoidFunction)get_features2
         : !strcmp(name, "vkEnumerateDeviceExtensionProperties") ? (PFN_vkVoidFunction)get_extensions
                                                                 : NULL;
}

static spvl_vk_gpu phone(uint32_t instance_version, uint32_t driver_version) {
  device_version = driver_version;
  return (spvl_vk_gpu){get_proc_addr, (VkInstance)&device_version, instance_version, (VkPhysicalDevice)&device_version};
}

// Whether the target has this SPIR-V version, exactly these capabilities, and these subgroup sizes.
static int matches(const spvl_target *target, const char *expected) {
  char text[512];
  spvl_target_info info = SPVL_INIT(spvl_target_info);
  spvl_device_limits limits = SPVL_INIT(spvl_device_limits);
  spvl_feature feature = SPVL_INIT(spvl_feature);
  OK(spvl_target_get_info(target, &info));
  OK(spvl_target_get_limits(target, &limits));
  char *end = text + sprintf(text, "1.%u", (unsigned)info.spirv_minor);
  for (uint32_t i = 0; !spvl_target_get_feature(target, i, &feature); ++i)
    if (feature.kind == SPVL_FEATURE_CAPABILITY) end += sprintf(end, " %s", feature.name.data);
  sprintf(end, " %u-%u", (unsigned)limits.min_subgroup_size, (unsigned)limits.max_subgroup_size);
  if (strcmp(text, expected)) fprintf(stderr, "the target is: %s\n", text);
  return !strcmp(text, expected) && limits.push_constant_bytes == 256;
}

static void supported_features(spvl_context *context) {
  spvl_target *target;
  spvl_vk_gpu gpu = phone(0, VK_API_VERSION_1_3);
  OK(spvl_vk_target_from_gpu(context, &gpu, &target));
  EXPECT(matches(target, "1.0 Shader Int16 0-0"));
  gpu = phone(VK_API_VERSION_1_3, VK_API_VERSION_1_1 + 128);
  OK(spvl_vk_target_from_gpu(context, &gpu, &target));
  EXPECT(matches(target, "1.3 Shader Int16 GroupNonUniform GroupNonUniformShuffle StorageBuffer8BitAccess 64-64"));

  const spvl_module *module = compile(context, &(spvl_options){.size = sizeof(spvl_options), .target = target});
  spvl_vk_features old = {0}, new = {0};
  VkDeviceCreateInfo info = {0};
  OK(spvl_vk_add_module_features(&old, module, VK_API_VERSION_1_1));
  OK(spvl_vk_add_module_features(&new, module, VK_API_VERSION_1_2));
  EXPECT(old.extension_count == 1 && !strcmp(old.extensions[0], "VK_KHR_8bit_storage") && !new.extension_count);
  spvl_vk_enable_features(&old, &info);
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  EXPECT(matches(target, "1.3 Shader GroupNonUniform GroupNonUniformShuffle StorageBuffer8BitAccess 64-64"));
  MISUSE(spvl_vk_target_from_gpu(context, NULL, &target));
}

static void enabled_features(spvl_context *context) {
  VkPhysicalDeviceVulkan13Features v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          .subgroupSizeControl = VK_TRUE};
  VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                          .pNext = &v13,
                                          .shaderBufferInt64Atomics = VK_TRUE};
  const VkPhysicalDeviceFeatures2 core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12, {.shaderInt64 = VK_TRUE}};
  const VkDeviceCreateInfo info = {.pNext = &core};
  const spvl_vk_gpu gpu = phone(VK_API_VERSION_1_3, VK_API_VERSION_1_3);
  spvl_target *target;
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  EXPECT(matches(target, "1.6 Shader Int64 GroupNonUniform GroupNonUniformShuffle SignedZeroInfNanPreserve 32-128"));
  // This phone does not preserve NaN in halves.
  v12.shaderFloat16 = v12.shaderSharedInt64Atomics = VK_TRUE;
  v13.subgroupSizeControl = VK_FALSE;
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  EXPECT(matches(target, "1.6 Shader Float16 Int64 Int64Atomics GroupNonUniform GroupNonUniformShuffle 64-64"));
}

static void pipeline_info(spvl_context *context) {
  const spvl_module *module =
      compile(context, &(spvl_options){.size = sizeof(spvl_options), .scalars = SPVL_SCALARS_UNIFORM});
  spvl_vk_pipeline_info info;
  MISUSE(spvl_vk_fill_pipeline_info(&info, module, 1, VK_FALSE));
  OK(spvl_vk_fill_pipeline_info(&info, module, 0, VK_TRUE));
  const VkDescriptorSetLayoutBinding *block = &info.sets[0].pBindings[2];
  EXPECT(info.layout.setLayoutCount == 1 && info.sets[0].bindingCount == 3 && !info.layout.pushConstantRangeCount);
  EXPECT(block->binding == 3 && block->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
  EXPECT(!strcmp(info.pipeline.stage.pName, "scale") && !info.pipeline.stage.pNext);
  EXPECT(info.shader.codeSize == 4 * spvl_module_word_count(module));
}

// Each number in the header's table is a capability that the library knows.
static void capability_numbers(spvl_context *context) {
  for (size_t row = 0; row < sizeof spvl_vk_feature_table_ / sizeof *spvl_vk_feature_table_; ++row) {
    spvl_target *target;
    spvl_target_info info = SPVL_INIT(spvl_target_info);
    OK(spvl_target_create(context, 1, 6, &target));
    OK(spvl_target_add_capability(target, spvl_vk_feature_table_[row].capability));
    OK(spvl_target_get_info(target, &info));
    EXPECT(info.feature_count || spvl_vk_feature_table_[row].capability == SPVL_VK_NO_CAPABILITY_);
  }
  EXPECT(sizeof spvl_vk_extension_table_ / sizeof *spvl_vk_extension_table_ < SPVL_VK_MAX_EXTENSIONS_);
}

int main(void) {
  spvl_context *context = heap_context();
  supported_features(context);
  enabled_features(context);
  pipeline_info(context);
  capability_numbers(context);
  spvl_context_destroy(context);
  return 0;
}
