// spvlower_vulkan.h against a pretend phone, which also shows that it links nothing of Vulkan's.
#define VK_NO_PROTOTYPES
#include <spvlower_vulkan.h>

#include "test.h"

static uint32_t device_version;
static VkShaderStageFlags sized_stages = VK_SHADER_STAGE_COMPUTE_BIT;
static VkPhysicalDeviceFloatControlsProperties float_controls;
static uint32_t offered_count = 2;
static uint32_t driver_id, driver_release, vendor_id;

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
  (void)device;
  *properties = (VkPhysicalDeviceProperties){.apiVersion = device_version,
                                             .driverVersion = driver_release,
                                             .vendorID = vendor_id,
                                             .limits.maxPushConstantsSize = 256};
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
      control->maxComputeWorkgroupSubgroups = 4;
      control->requiredSubgroupSizeStages = sized_stages;
    } else if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES) {
      float_controls.sType = next->sType;
      float_controls.shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
      *(VkPhysicalDeviceFloatControlsProperties *)(void *)next = float_controls;
    } else if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) {
      ((VkPhysicalDeviceDriverProperties *)(void *)next)->driverID = (VkDriverId)driver_id;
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
  static const VkExtensionProperties offered[] = {
      {"VK_KHR_swapchain", 1}, {"VK_KHR_8bit_storage", 1}, {"VK_KHR_portability_subset", 1}};
  (void)device, (void)layer;
  if (extensions) memcpy(extensions, offered, offered_count * sizeof *offered);
  *count = offered_count;
  return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL get_matrices(VkPhysicalDevice device, uint32_t *count, spvl_vk_matrix_ *shapes) {
  (void)device;
  if (shapes) shapes[0] = (spvl_vk_matrix_){shapes->sType, NULL, 8, 8, 8, 0, 0, 1, 1, VK_FALSE, 3};
  *count = 1;
  return VK_SUCCESS;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_proc_addr(VkInstance instance, const char *name) {
  (void)instance;
  if (!strcmp(name, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR")) return (PFN_vkVoidFunction)get_matrices;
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

static spvl_device_limits limits_of(const spvl_target *target) {
  spvl_device_limits limits = SPVL_INIT(spvl_device_limits);
  OK(spvl_target_get_limits(target, &limits));
  return limits;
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
  OK(spvl_vk_enable_features(&old, &info));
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
  EXPECT(matches(target, "1.6 Shader Int64 Int64Atomics GroupNonUniform GroupNonUniformShuffle "
                         "SignedZeroInfNanPreserve 32-128"));
  EXPECT(limits_of(target).no_workgroup_int64_atomics);
  // This phone does not preserve NaN in halves.
  v12.shaderFloat16 = v12.shaderSharedInt64Atomics = VK_TRUE;
  v13.subgroupSizeControl = VK_FALSE;
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  EXPECT(matches(target, "1.6 Shader Float16 Int64 Int64Atomics GroupNonUniform GroupNonUniformShuffle 32-128"));
  EXPECT(!limits_of(target).no_workgroup_int64_atomics);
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
}

// The structs that the header knows by number are those of the Vulkan headers, where these have them.
static void numbered_structs(void) {
#ifdef VK_KHR_shader_bfloat16
#define SAME(number, type, name, last)                               \
  EXPECT(number == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type &&       \
         spvl_vk_struct_of_(number)->size == offsetof(VkPhysicalDevice##name, last) + sizeof(VkBool32))
  SAME(SPVL_VK_VULKAN_1_4_FEATURES_, VULKAN_1_4_FEATURES, Vulkan14Features, pushDescriptor);
  SAME(SPVL_VK_ROTATE_FEATURES_, SHADER_SUBGROUP_ROTATE_FEATURES, ShaderSubgroupRotateFeatures,
       shaderSubgroupRotateClustered);
  SAME(SPVL_VK_MATRIX_FEATURES_, COOPERATIVE_MATRIX_FEATURES_KHR, CooperativeMatrixFeaturesKHR,
       cooperativeMatrixRobustBufferAccess);
  SAME(SPVL_VK_BFLOAT16_FEATURES_, SHADER_BFLOAT16_FEATURES_KHR, ShaderBfloat16FeaturesKHR,
       shaderBFloat16CooperativeMatrix);
#ifdef VK_KHR_shader_fma
  SAME(SPVL_VK_FMA_FEATURES_, SHADER_FMA_FEATURES_KHR, ShaderFmaFeaturesKHR, shaderFmaFloat64);
#endif
  EXPECT(spvl_vk_feature_named_("shaderSubgroupRotate")->bundle_offset ==
         offsetof(VkPhysicalDeviceVulkan14Features, shaderSubgroupRotate));
#endif
  for (size_t row = 0; row < sizeof spvl_vk_feature_table_ / sizeof *spvl_vk_feature_table_; ++row)
    EXPECT(spvl_vk_struct_of_(spvl_vk_feature_table_[row].type)->size <= sizeof(spvl_vk_block_));
}

static void f16_modes(spvl_context *context) {
  const spvl_vk_gpu gpu = phone(VK_API_VERSION_1_2, VK_API_VERSION_1_2);
  const VkDeviceCreateInfo info = {0};
  spvl_target *target;
  float_controls.shaderRoundingModeRTEFloat16 = float_controls.shaderDenormPreserveFloat16 = VK_TRUE;
  float_controls.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  float_controls.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  EXPECT(matches(target, "1.5 Shader GroupNonUniform GroupNonUniformShuffle SignedZeroInfNanPreserve "
                         "RoundingModeRTE 64-64"));
  EXPECT(!limits_of(target).f16_modes_tied_to_f64);
  float_controls.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY;
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  EXPECT(matches(target, "1.5 Shader GroupNonUniform GroupNonUniformShuffle SignedZeroInfNanPreserve "
                         "DenormPreserve RoundingModeRTE 64-64"));
  EXPECT(limits_of(target).f16_modes_tied_to_f64);
}

// Mesa 22 gets this comparison wrong, and the way round it makes the module longer.
static size_t words_of_a_comparison(spvl_context *context, uint32_t version, const char *extension, uint32_t id,
                                    uint32_t major) {
  static const char source[] =
      "gpu.module @m { gpu.func @main(%x: i32, %out: memref<i1>) kernel {\n"
      "  %wide = arith.extsi %x : i32 to i64\n"
      "  %bound = arith.constant -5 : i64\n"
      "  %less = arith.cmpi slt, %wide, %bound : i64\n"
      "  memref.store %less, %out[] : memref<i1>\n"
      "  gpu.return\n"
      "} }";
  const VkPhysicalDeviceFeatures features = {.shaderInt64 = VK_TRUE};
  const VkDeviceCreateInfo info = {
      .enabledExtensionCount = extension != NULL, .ppEnabledExtensionNames = &extension, .pEnabledFeatures = &features};
  const spvl_vk_gpu gpu = phone(version, version);
  spvl_target *target;
  spvl_module *module;
  driver_id = id, driver_release = VK_MAKE_API_VERSION(0, major, 1, 0);
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  const spvl_options options = {.size = sizeof options, .target = target, .workgroup_size = {1}};
  OK(spvl_compile(context, spvl_str(source), spvl_str(""), &options, &module));
  return spvl_module_word_count(module);
}

static void workarounds_follow_the_driver(spvl_context *context) {
  const uint32_t v11 = VK_API_VERSION_1_1, v12 = VK_API_VERSION_1_2;
  const uint32_t mesa = VK_DRIVER_ID_MESA_TURNIP, arm = VK_DRIVER_ID_ARM_PROPRIETARY;
  const size_t careful = words_of_a_comparison(context, v12, NULL, 0, 26);
  EXPECT(words_of_a_comparison(context, v12, NULL, mesa, 22) == careful);
  EXPECT(words_of_a_comparison(context, v12, NULL, mesa, 26) < careful);
  EXPECT(words_of_a_comparison(context, v12, NULL, arm, 22) < careful);
  // Before Vulkan 1.2, only an extension names the driver.
  const size_t unnamed = words_of_a_comparison(context, v11, NULL, 0, 22);
  EXPECT(words_of_a_comparison(context, v11, NULL, arm, 22) == unnamed);
  EXPECT(words_of_a_comparison(context, v11, "VK_KHR_driver_properties", arm, 22) < unnamed);
}

// Whether a vendor's device of Vulkan 1.0, with f16 arithmetic and perhaps 16-bit storage, gives this target.
static int halves_give(spvl_context *context, uint32_t vendor, uint32_t patch, VkBool32 stores, const char *expected) {
  VkPhysicalDevice16BitStorageFeatures storage = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
                                                  .storageBuffer16BitAccess = stores};
  const VkPhysicalDeviceShaderFloat16Int8Features arithmetic = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, &storage, VK_TRUE, VK_FALSE};
  const VkDeviceCreateInfo info = {.pNext = &arithmetic};
  const spvl_vk_gpu gpu = phone(VK_API_VERSION_1_1, VK_MAKE_API_VERSION(0, 1, 0, patch));
  spvl_target *target;
  vendor_id = vendor;
  OK(spvl_vk_target_from_create_info(context, &gpu, &info, &target));
  vendor_id = 0;
  return matches(target, expected);
}

static void old_drivers_are_not_trusted_with_halves(spvl_context *context) {
  const uint32_t arm = 0x13B5, qualcomm = 0x5143;
  EXPECT(halves_give(context, arm, 82, VK_TRUE, "1.0 Shader Float16 StorageBuffer16BitAccess 0-0"));
  EXPECT(halves_give(context, arm, 81, VK_TRUE, "1.0 Shader Float16 0-0"));
  EXPECT(halves_give(context, qualcomm, 81, VK_TRUE, "1.0 Shader Float16 StorageBuffer16BitAccess 0-0"));
  EXPECT(halves_give(context, qualcomm, 81, VK_FALSE, "1.0 Shader 0-0"));
}

static size_t chain_length(const void *chain) {
  size_t length = 0;
  for (VkBaseInStructure head; chain; chain = head.pNext, ++length) memcpy(&head, chain, sizeof head);
  return length;
}

static void the_applications_features_stay(void) {
  // Constant, so that a write to them would fault.
  static const VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                       .timelineSemaphore = VK_TRUE};
  static const VkPhysicalDeviceFeatures2 core = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, (void *)&v12, {.samplerAnisotropy = VK_TRUE}};
  static const char *names[SPVL_VK_MAX_EXTENSIONS] = {"VK_KHR_swapchain", "VK_KHR_8bit_storage"};
  const spvl_vk_gpu gpu = phone(VK_API_VERSION_1_1, VK_API_VERSION_1_1);
  spvl_vk_features features = {0};
  offered_count = 3;
  OK(spvl_vk_add_supported_features(&features, &gpu));

  VkDeviceCreateInfo info = {.pNext = &core, .enabledExtensionCount = 2, .ppEnabledExtensionNames = names};
  for (int call = 0; call < 2; ++call) {
    OK(spvl_vk_enable_features(&features, &info));
    EXPECT(info.enabledExtensionCount == 3 && spvl_vk_has_extension_(&info, "VK_KHR_swapchain"));
    EXPECT(spvl_vk_has_extension_(&info, "VK_KHR_portability_subset") && !info.pEnabledFeatures);
    VkPhysicalDeviceFeatures2 first;
    VkPhysicalDeviceVulkan12Features second;
    memcpy(&first, info.pNext, sizeof first);
    memcpy(&second, first.pNext, sizeof second);
    EXPECT(first.features.samplerAnisotropy && first.features.shaderInt16 && !first.features.robustBufferAccess);
    EXPECT(second.timelineSemaphore && second.storageBuffer8BitAccess && !second.pNext);
  }

  // The same choice serves another device, which gets nothing of the first one's.
  VkPhysicalDevice8BitStorageFeatures bytes = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
  const VkPhysicalDeviceMultiviewFeatures other = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES,
                                                   .pNext = &bytes};
  const VkPhysicalDeviceFeatures plain = {.wideLines = VK_TRUE};
  info = (VkDeviceCreateInfo){.pNext = &other, .pEnabledFeatures = &plain};
  OK(spvl_vk_enable_features(&features, &info));
  EXPECT(info.enabledExtensionCount == 2 && chain_length(info.pNext) == 2 && bytes.storageBuffer8BitAccess);
  EXPECT(info.pEnabledFeatures->wideLines && info.pEnabledFeatures->shaderInt16);
  EXPECT(!info.pEnabledFeatures->samplerAnisotropy);

  for (size_t i = 0; i < SPVL_VK_MAX_EXTENSIONS; ++i) names[i] = "VK_KHR_swapchain";
  info = (VkDeviceCreateInfo){.enabledExtensionCount = SPVL_VK_MAX_EXTENSIONS, .ppEnabledExtensionNames = names};
  EXPECT(spvl_vk_enable_features(&features, &info) == SPVL_ERROR_LIMIT && info.ppEnabledExtensionNames == names);
}

enum { REFUSED = -1, FULL = 1 };

// The subgroup size that the pipeline of a kernel requires, plus FULL if it requires full subgroups.
static int fit(spvl_context *context, const spvl_vk_device *device, const char *source, const char *target_text,
               uint32_t invocations, uint32_t promised) {
  spvl_options options = {.size = sizeof options, .workgroup_size = {invocations}, .subgroup_size = promised};
  spvl_vk_pipeline_info info;
  const spvl_module *module = compile_for(context, source, target_text, options);
  OK(spvl_vk_fill_pipeline_info(&info, module, 0, device->subgroup_size_control));
  const spvl_status status = spvl_vk_fit_pipeline_info(&info, module, 0, device);
  EXPECT(status == SPVL_OK || status == SPVL_ERROR_UNSUPPORTED);
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required = info.pipeline.stage.pNext;
  return status ? REFUSED : (required ? (int)required->requiredSubgroupSize : 0) + (info.pipeline.stage.flags != 0);
}

#define TARGET(version, limits)                                                                        \
  "#spirv.target_env<#spirv.vce<" version ", [Shader, GroupNonUniform, CooperativeMatrixKHR], "        \
  "[SPV_KHR_cooperative_matrix]>, #spirv.resource_limits<" limits ">>"
#define MATRIX(type)                                                                                   \
  "gpu.module @m { gpu.func @k(%out: memref<16x16xf32>) kernel {\n"                                    \
  "  %c0 = arith.constant 0 : index\n  %one = arith.constant 1.0 : f32\n"                              \
  "  %m = gpu.subgroup_mma_constant_matrix %one : !gpu.mma_matrix<" type ", \"COp\">\n"                \
  "  gpu.subgroup_mma_store_matrix %m, %out[%c0, %c0] {leadDimension = 16 : index}\n"                  \
  "      : !gpu.mma_matrix<" type ", \"COp\">, memref<16x16xf32>\n  gpu.return } }"

// The phone has subgroups of 32 to 128, usually 64, and at most 4 of a required size in a workgroup.
static void subgroups(spvl_context *context) {
  static const char lanes[] =
      "gpu.module @m { gpu.func @k(%out: memref<index>) kernel {\n"
      "  %lane = gpu.lane_id\n  memref.store %lane, %out[] : memref<index>\n  gpu.return } }";
  const char *any = TARGET("v1.5", ""), *latest = TARGET("v1.6", ""), *of_32 = TARGET("v1.5", "subgroup_size = 32");
  const spvl_vk_gpu gpu = phone(VK_API_VERSION_1_3, VK_API_VERSION_1_3);
  spvl_vk_features features = {0};
  VkDeviceCreateInfo info = {0}, bare = {0};
  const spvl_options options = {.size = sizeof options, .workgroup_size = {64}};
  OK(spvl_vk_add_module_features(&features, compile_for(context, MATRIX("8x8xf32"), any, options), gpu.api_version));
  OK(spvl_vk_enable_features(&features, &info));

  spvl_vk_device device = {0};
  EXPECT(fit(context, &device, lanes, any, 64, 0) == 0 && fit(context, &device, lanes, of_32, 64, 32) == 0);
  EXPECT(fit(context, &device, lanes, any, 64, 32) == REFUSED);
  EXPECT(fit(context, &device, MATRIX("8x8xf32"), latest, 128, 0) == REFUSED);

  OK(spvl_vk_describe_device(&device, &gpu, &info));
  EXPECT(fit(context, &device, lanes, any, 64, 0) == 0 && fit(context, &device, lanes, of_32, 64, 0) == 32 + FULL);
  EXPECT(fit(context, &device, lanes, any, 128, 32) == 32 + FULL && fit(context, &device, lanes, any, 48, 32) == 32);
  EXPECT(fit(context, &device, lanes, any, 64, 16) == REFUSED);
  EXPECT(fit(context, &device, lanes, any, 256, 256) == REFUSED);
  EXPECT(fit(context, &device, lanes, any, 256, 32) == REFUSED && fit(context, &device, lanes, any, 512, 64) == FULL);
  EXPECT(fit(context, &device, MATRIX("8x8xf32"), any, 64, 0) == FULL);
  EXPECT(fit(context, &device, MATRIX("8x8xf32"), latest, 64, 0) == 64 + FULL);
  EXPECT(fit(context, &device, MATRIX("8x8xf32"), any, 96, 0) == 32 + FULL);
  EXPECT(fit(context, &device, MATRIX("8x8xf32"), any, 16, 0) == REFUSED);
  EXPECT(fit(context, &device, MATRIX("16x8xf32"), any, 64, 0) == REFUSED);

  sized_stages = VK_SHADER_STAGE_FRAGMENT_BIT;
  OK(spvl_vk_describe_device(&device, &gpu, &info));
  EXPECT(fit(context, &device, lanes, any, 64, 32) == REFUSED && fit(context, &device, lanes, any, 64, 64) == FULL);
  EXPECT(fit(context, &device, MATRIX("8x8xf32"), latest, 128, 64) == REFUSED);

  OK(spvl_vk_describe_device(&device, &gpu, &bare));
  EXPECT(fit(context, &device, lanes, any, 64, 64) == 0 && fit(context, &device, lanes, of_32, 64, 0) == REFUSED);
  EXPECT(fit(context, &device, MATRIX("8x8xf32"), latest, 128, 0) == REFUSED);
}

int main(void) {
  spvl_context *context = heap_context();
  supported_features(context);
  enabled_features(context);
  pipeline_info(context);
  capability_numbers(context);
  numbered_structs();
  f16_modes(context);
  workarounds_follow_the_driver(context);
  old_drivers_are_not_trusted_with_halves(context);
  the_applications_features_stay();
  subgroups(context);
  spvl_context_destroy(context);
  return 0;
}
