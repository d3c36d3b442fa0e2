// spvlower_vulkan.h on lavapipe 26, whose subgroups have 8 lanes. The validation layer judges the calls.
#include "gpu.h"
#include "test.h"

#define KERNEL(arguments, body) \
  "gpu.module @m { gpu.func @k(" arguments ") kernel {\n%i = gpu.thread_id x\n%c0 = arith.constant 0 : index\n" body \
  "gpu.return } }"
#define AT_0 "{spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}"
#define MATRIX(sizes, element, role) "!gpu.mma_matrix<" sizes "x" element ", \"" role "Op\">"
// Multiplies a matrix of twos by itself, and adds the buffer.
#define SQUARE(sizes)                                                                                             \
  KERNEL("%out: memref<32x16xf32>",                                                                               \
         "%two = arith.constant 2.0 : f16\n"                                                                      \
         "%a = gpu.subgroup_mma_constant_matrix %two : " MATRIX(sizes, "f16", "A") "\n"                           \
         "%b = gpu.subgroup_mma_constant_matrix %two : " MATRIX(sizes, "f16", "B") "\n"                           \
         "%c = gpu.subgroup_mma_load_matrix %out[%c0, %c0] {leadDimension = 16 : index}\n"                        \
         "    : memref<32x16xf32> -> " MATRIX(sizes, "f32", "C") "\n"                                             \
         "%d = gpu.subgroup_mma_compute %a, %b, %c\n"                                                             \
         "    : " MATRIX(sizes, "f16", "A") ", " MATRIX(sizes, "f16", "B") " -> " MATRIX(sizes, "f32", "C") "\n"  \
         "gpu.subgroup_mma_store_matrix %d, %out[%c0, %c0] {leadDimension = 16 : index}\n"                        \
         "    : " MATRIX(sizes, "f32", "C") ", memref<32x16xf32>\n")

static const char rotate[] = KERNEL("%out: memref<512xindex>",
                                    "%x = arith.index_cast %i : index to i32\n"
                                    "%next, %valid = gpu.rotate %x, 1, 8 : i32\n"
                                    "%y = arith.index_cast %next : i32 to index\n"
                                    "memref.store %y, %out[%i] : memref<512xindex>\n");

static spvl_context *context;
static Gpu gpu;
static union {
  uint32_t words[512];
  uint64_t longs[256];
  float floats[512];
} out;

// Runs one workgroup on a zeroed `out`, on a device with only the features that the module asks for.
static VkResult run(const spvl_module *module) {
  spvl_vk_features features = {0};
  spvl_vk_pipeline pipeline;
  const HostBuffer buffer = {0, &out, sizeof out};
  Gpu least;
  memset(&out, 0, sizeof out);
  OK(spvl_vk_add_module_features(&features, module, VK_API_VERSION_1_3));
  gpu_open(&least, &features);
  const VkResult result = spvl_vk_create_pipeline(&least.device, module, 0, &pipeline);
  if (!result) gpu_run(&least, &pipeline, 1, &buffer, 1, NULL, 0);
  spvl_vk_destroy_pipeline(&least.device, &pipeline);
  gpu_close(&least);
  return result;
}

// For a target as text, or if that is null for the device's own.
static VkResult lower_and_run(const char *source, const char *target_text, uint32_t invocations, uint32_t promised) {
  spvl_options options = {.size = sizeof options, .workgroup_size = {invocations}, .subgroup_size = promised};
  if (target_text) return run(compile_for(context, source, target_text, options));
  spvl_target *target;
  OK(spvl_vk_target_from_create_info(context, &gpu.physical, &gpu.create_info, &target));
  options.target = target;
  return run(compile_source(context, source, &options));
}

static void an_engines_own_chain(void) {
  static const char *const names[] = {"VK_KHR_push_descriptor"};
  VkPhysicalDeviceVulkan13Features v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceMultiviewFeatures other = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES,
                                             .pNext = &v13};
  VkPhysicalDeviceVulkan12Features v12 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &other, .timelineSemaphore = VK_TRUE};
  const VkPhysicalDeviceFeatures2 core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &core,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &gpu.queue_info,
                             .enabledExtensionCount = 1,
                             .ppEnabledExtensionNames = names};
  spvl_vk_features features = {0};
  OK(spvl_vk_add_supported_features(&features, &gpu.physical));
  OK(spvl_vk_enable_features(&features, &info));

  const VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                              VK_SEMAPHORE_TYPE_TIMELINE, 0};
  const VkSemaphoreCreateInfo semaphore_info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline, 0};
  VkSemaphore semaphore;
  spvl_vk_device device = {.get_device_proc_addr = vkGetDeviceProcAddr};
  gpu_check(vkCreateDevice(gpu.physical.physical_device, &info, NULL, &device.device));
  gpu_check(vkCreateSemaphore(device.device, &semaphore_info, NULL, &semaphore));
  EXPECT(vkGetDeviceProcAddr(device.device, "vkCmdPushDescriptorSetKHR"));

  spvl_target *target;
  spvl_vk_pipeline pipeline;
  OK(spvl_vk_describe_device(&device, &gpu.physical, &info));
  OK(spvl_vk_target_from_create_info(context, &gpu.physical, &info, &target));
  const spvl_options options = {.size = sizeof options, .target = target, .workgroup_size = {8}};
  gpu_check(spvl_vk_create_pipeline(&device, compile_source(context, SQUARE("8x8"), &options), 0, &pipeline));
  spvl_vk_destroy_pipeline(&device, &pipeline);
  vkDestroySemaphore(device.device, semaphore, NULL);
  vkDestroyDevice(device.device, NULL);
}

static void subgroup_sizes(void) {
  const char *lanes =
      KERNEL("%out: memref<32xindex>", "%lane = gpu.lane_id\nmemref.store %lane, %out[%i] : memref<32xindex>\n");
  const char *for_32 =
      "#spirv.target_env<#spirv.vce<v1.3, [Shader, GroupNonUniformShuffle], []>, "
      "#spirv.resource_limits<subgroup_size = 32>>";
  EXPECT(!lower_and_run(rotate, "android-16", 8, 8) && out.words[0] == 1 && out.words[7] == 0);
  // More subgroups than a pipeline that requires their size can have.
  EXPECT(!lower_and_run(rotate, NULL, 512, 8) && out.words[0] == 1 && out.words[7] == 0);
  EXPECT(lower_and_run(rotate, "android-16", 32, 32) == VK_ERROR_FEATURE_NOT_PRESENT);
  EXPECT(lower_and_run(lanes, for_32, 32, 0) == VK_ERROR_FEATURE_NOT_PRESENT);
}

#define WITH_MATRICES(version)                                                                   \
  "#spirv.target_env<#spirv.vce<" version ", [Shader, Float16, CooperativeMatrixKHR], "          \
  "[SPV_KHR_cooperative_matrix, SPV_KHR_vulkan_memory_model]>, #spirv.resource_limits<>>"

static void matrices(void) {
  EXPECT(!lower_and_run(SQUARE("8x8"), NULL, 8, 0) && out.floats[7 * 16 + 7] == 32 && out.floats[8] == 0);
  EXPECT(!lower_and_run(SQUARE("8x8"), WITH_MATRICES("v1.3"), 8, 0) && out.floats[0] == 32);
  EXPECT(lower_and_run(SQUARE("8x8"), WITH_MATRICES("v1.6"), 4, 0) == VK_ERROR_FEATURE_NOT_PRESENT);
  EXPECT(lower_and_run(SQUARE("16x16"), NULL, 8, 0) == VK_ERROR_FEATURE_NOT_PRESENT);
}

static void two_arguments_at_one_binding(void) {
  const char *source = KERNEL("%words: memref<2xi32> " AT_0 ", %floats: memref<2xf32> " AT_0,
                              "%c1 = arith.constant 1 : index\n"
                              "%five = arith.constant 5 : i32\n"
                              "%half = arith.constant 0.5 : f32\n"
                              "memref.store %five, %words[%c0] : memref<2xi32>\n"
                              "memref.store %half, %floats[%c1] : memref<2xf32>\n");
  EXPECT(!lower_and_run(source, "android-2021", 1, 0) && out.words[0] == 5 && out.floats[1] == 0.5f);
}

static void atomics(void) {
  const char *floats = KERNEL("%out: memref<2xf32>",
                              "%c1 = arith.constant 1 : index\n"
                              "%zero = memref.load %out[%c1] : memref<2xf32>\n"
                              "%one = math.exp2 %zero : f32\n"
                              "%old = memref.atomic_rmw addf %one, %out[%c0] : (f32, memref<2xf32>) -> f32\n");
  const char *longs = KERNEL("%out: memref<1xi64>",
                             "%big = arith.constant 4294967296 : i64\n"
                             "%old = memref.atomic_rmw addi %big, %out[%c0] : (i64, memref<1xi64>) -> i64\n");
  EXPECT(!lower_and_run(floats, NULL, 16, 0) && out.floats[0] == 16);
  EXPECT(!lower_and_run(longs, "android-17", 16, 0) && out.longs[0] == 16ull << 32);
}

// 1 + 3/2048 lies halfway between two halves, of which the upper is even.
static void halves_round_to_even(void) {
  const char *source = KERNEL("%out: memref<2xf16>",
                              "%zero = memref.load %out[%c0] : memref<2xf16>\n"
                              "%wide = arith.extf %zero : f16 to f32\n"
                              "%tie = arith.constant 1.00146484375 : f32\n"
                              "%sum = arith.addf %wide, %tie : f32\n"
                              "%half = arith.truncf %sum : f32 to f16\n"
                              "memref.store %half, %out[%c0] : memref<2xf16>\n");
  EXPECT(!lower_and_run(source, NULL, 1, 0) && out.words[0] == 0x3c02);
}

int main(void) {
  context = heap_context();
  gpu_open(&gpu, NULL);
  an_engines_own_chain();
  subgroup_sizes();
  matrices();
  two_arguments_at_one_binding();
  atomics();
  halves_round_to_even();
  gpu_close(&gpu);
  spvl_context_destroy(context);
  return 0;
}
