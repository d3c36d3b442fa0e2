// Stands in front of the Vulkan loader at $REAL_LOADER, and changes how the device behaves:
//   LOSE_AT_SUBMISSION=N   the Nth submission finds the device lost;
//   HANG_AT_SUBMISSION=N   the Nth submission never returns;
//   DISCRETE               there are two types of memory, as on a discrete GPU, and the device's cannot be mapped;
//   SLOW                   each submission takes 200 ms.
#define _DEFAULT_SOURCE
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

static PFN_vkGetDeviceProcAddr real_device_function;
static PFN_vkGetPhysicalDeviceMemoryProperties real_memory;
static PFN_vkGetBufferMemoryRequirements real_requirements;
static PFN_vkAllocateMemory real_allocate;
static PFN_vkMapMemory real_map;
static PFN_vkQueueSubmit real_submit;
static VkDeviceMemory last_host_memory;

static void memory(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *properties) {
  real_memory(gpu, properties);
  properties->memoryTypeCount = 2;
  properties->memoryTypes[0] =
      (VkMemoryType){VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 0};
  properties->memoryTypes[1] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
}

static void requirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
  real_requirements(device, buffer, needs);
  needs->memoryTypeBits = 3;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *callbacks,
                         VkDeviceMemory *made) {
  VkMemoryAllocateInfo real = *info;
  real.memoryTypeIndex = 0;
  const VkResult result = real_allocate(device, &real, callbacks, made);
  if (info->memoryTypeIndex == 0)
    last_host_memory = *made;
  else
    fputs("device-local\n", stderr);
  return result;
}

static VkResult map(VkDevice device, VkDeviceMemory block, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **mapped) {
  return block == last_host_memory ? real_map(device, block, offset, size, flags, mapped) : VK_ERROR_MEMORY_MAP_FAILED;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence) {
  static int submissions;
  const char *lose_at = getenv("LOSE_AT_SUBMISSION"), *hang_at = getenv("HANG_AT_SUBMISSION");
  ++submissions;
  while (hang_at && submissions == atoi(hang_at)) pause();
  if (getenv("SLOW")) usleep(200000);
  return lose_at && submissions >= atoi(lose_at) ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, work, fence);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name);

#define REPLACE(function, mock) \
  if (found && !strcmp(name, #function)) return real_##mock = (PFN_##function)found, (PFN_vkVoidFunction)mock

static PFN_vkVoidFunction replace(const char *name, PFN_vkVoidFunction found) {
  REPLACE(vkGetDeviceProcAddr, device_function);
  REPLACE(vkQueueSubmit, submit);
  if (!getenv("DISCRETE")) return found;
  REPLACE(vkGetPhysicalDeviceMemoryProperties, memory);
  REPLACE(vkGetBufferMemoryRequirements, requirements);
  REPLACE(vkAllocateMemory, allocate);
  REPLACE(vkMapMemory, map);
  return found;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
  return replace(name, real_device_function(device, name));
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
  PFN_vkGetInstanceProcAddr real;
  void *symbol = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW | RTLD_DEEPBIND), "vkGetInstanceProcAddr");
  memcpy(&real, &symbol, sizeof real);
  return replace(name, real(instance, name));
}
