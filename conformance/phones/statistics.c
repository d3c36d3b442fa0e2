// Has one Vulkan driver compile compute modules, and prints what it says about the machine code. Nothing is run.
//
//   statistics DRIVER.so
//
// Each line of the input is a job: `FILE ENTRY_POINT COUNT`, then that many of `SET BINDING DESCRIPTOR_TYPE`. The
// output for each is the driver's own messages, a `NAME=NUMBER` line for each statistic, and `done RESULT`.
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { MOST_SETS = 4, MOST_BINDINGS = 64, MOST_STATISTICS = 64, PUSH_CONSTANT_BYTES = 128, MOST_SECONDS = 600 };

#define FUNCTIONS(EACH)                                                                                        \
  EACH(EnumeratePhysicalDevices) EACH(GetPhysicalDeviceFeatures2) EACH(CreateDevice) EACH(CreateShaderModule)  \
  EACH(CreateDescriptorSetLayout) EACH(CreatePipelineLayout) EACH(CreateComputePipelines) EACH(DestroyPipeline) \
  EACH(GetPipelineExecutableStatisticsKHR)
#define DECLARE(name) static PFN_vk##name vk##name;
FUNCTIONS(DECLARE)

static VkDevice device;
static VkBool32 has_statistics;

static void require(int holds, const char *what) {
  if (holds) return;
  printf("statistics: cannot %s\n", what);
  exit(1);
}

// The driver is opened without the loader, which would need a manifest.
static VkPhysicalDevice load_driver(const char *path) {
  void *driver = dlopen(path, RTLD_NOW);
  require(driver != NULL, "load the driver");
  PFN_vkGetInstanceProcAddr find;
  *(void **)&find = dlsym(driver, "vk_icdGetInstanceProcAddr");
  require(find != NULL, "find the driver's entry point");

  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  require(((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance) == VK_SUCCESS, "start Vulkan");
#define LOAD(name) vk##name = (PFN_vk##name)find(instance, "vk" #name);
  FUNCTIONS(LOAD)

  VkPhysicalDevice gpu;
  uint32_t count = 1;
  require(vkEnumeratePhysicalDevices(instance, &count, &gpu) >= 0 && count == 1, "find a device");
  return gpu;
}

// Every feature is on, except the checks of bounds, which would add code.
static void create_device(VkPhysicalDevice gpu) {
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  VkPhysicalDeviceVulkan11Features v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                          .pNext = &executables};
  VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v11};
  VkPhysicalDeviceVulkan13Features v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = &v12};
  VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v13};
  vkGetPhysicalDeviceFeatures2(gpu, &all);
  all.features.robustBufferAccess = v13.robustImageAccess = VK_FALSE;
  has_statistics = executables.pipelineExecutableInfo;

  const float priority = 1;
  const char *const extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  const VkDeviceQueueCreateInfo queue = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &all,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = has_statistics,
                                   .ppEnabledExtensionNames = &extension};
  require(vkCreateDevice(gpu, &info, NULL, &device) == VK_SUCCESS, "create a device");
}

static VkShaderModule read_module(const char *path) {
  FILE *file = fopen(path, "rb");
  require(file && !fseek(file, 0, SEEK_END), "open a module");
  const size_t size = (size_t)ftell(file);
  uint32_t *words = malloc(size);
  rewind(file);
  require(words && fread(words, 1, size, file) == size && !fclose(file), "read a module");
  const VkShaderModuleCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = words};
  VkShaderModule module;
  require(vkCreateShaderModule(device, &info, NULL, &module) == VK_SUCCESS, "create a module");
  free(words);
  return module;
}

// Reads the rest of a job.
static VkPipelineLayout read_layout(unsigned count) {
  VkDescriptorSetLayoutBinding bindings[MOST_SETS][MOST_BINDINGS];
  uint32_t counts[MOST_SETS] = {0}, set_count = 0;
  for (unsigned set, binding, type; count > 0; --count) {
    require(scanf("%u %u %u", &set, &binding, &type) == 3 && set < MOST_SETS && counts[set] < MOST_BINDINGS,
            "read a binding");
    bindings[set][counts[set]++] =
        (VkDescriptorSetLayoutBinding){binding, (VkDescriptorType)type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    if (set >= set_count) set_count = set + 1;
  }
  VkDescriptorSetLayout sets[MOST_SETS];
  for (uint32_t set = 0; set < set_count; ++set) {
    const VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = counts[set],
                                                  .pBindings = bindings[set]};
    require(vkCreateDescriptorSetLayout(device, &info, NULL, &sets[set]) == VK_SUCCESS, "lay out a set");
  }
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES};
  const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, set_count, sets, 1, &range};
  VkPipelineLayout layout;
  require(vkCreatePipelineLayout(device, &info, NULL, &layout) == VK_SUCCESS, "lay out a pipeline");
  return layout;
}

static void print_statistics(VkPipeline pipeline) {
  VkPipelineExecutableStatisticKHR all[MOST_STATISTICS];
  uint32_t count = MOST_STATISTICS;
  for (uint32_t n = 0; n < count; ++n)
    all[n] = (VkPipelineExecutableStatisticKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
  const VkPipelineExecutableInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  require(vkGetPipelineExecutableStatisticsKHR(device, &info, &count, all) >= 0, "get the statistics");
  for (uint32_t n = 0; n < count; ++n)
    if (all[n].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
      printf("%s=%llu\n", all[n].name, (unsigned long long)all[n].value.u64);
}

int main(int argc, char **argv) {
  // The driver's messages must stay in order with ours.
  require(argc == 2 && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0 && !setvbuf(stdout, NULL, _IONBF, 0), "start");
  create_device(load_driver(argv[1]));
  char path[256], entry_point[256];
  for (unsigned count; scanf("%255s %255s %u", path, entry_point, &count) == 3;) {
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = has_statistics ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                  read_module(path), entry_point, NULL},
        .layout = read_layout(count)};
    VkPipeline pipeline = VK_NULL_HANDLE;
    // A compiler that never ends is stopped.
    alarm(MOST_SECONDS);
    const VkResult result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    if (result == VK_SUCCESS && has_statistics) print_statistics(pipeline);
    printf("done %d\n", (int)result);
    vkDestroyPipeline(device, pipeline, NULL);
  }
  return 0;
}
