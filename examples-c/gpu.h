// The Vulkan that the examples share, and that an engine already has: a device, and a dispatch over host memory.
#ifndef GPU_H
#define GPU_H

#include <spvlower_vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Gpu {
  spvl_vk_gpu physical;
  spvl_vk_device device;
  // What the device was created from. It points into this struct.
  VkDeviceCreateInfo create_info;
  spvl_vk_features features;
  VkDeviceQueueCreateInfo queue_info;
  // From gpu_begin to gpu_dispatch.
  VkCommandPool commands;
} Gpu;

typedef struct HostBuffer {
  uint32_t binding;
  void *data;
  size_t size;
} HostBuffer;

// These end the program if Vulkan fails.

// Opens the first GPU, with `features`, or if that is null with all that spvlower can use.
void gpu_open(Gpu *gpu, const spvl_vk_features *features);
void gpu_close(Gpu *gpu);
// Copies the storage buffers in, runs `groups` workgroups, and copies them back.
void gpu_run(Gpu *gpu, const spvl_vk_pipeline *pipeline, uint32_t groups, const HostBuffer *buffers,
             uint32_t buffer_count, const void *push_constants, uint32_t push_constant_bytes);
// Starts a command buffer. gpu_dispatch ends it with `groups` workgroups, submits it and waits.
VkCommandBuffer gpu_begin(Gpu *gpu);
void gpu_dispatch(Gpu *gpu, VkCommandBuffer commands, const spvl_vk_pipeline *pipeline, VkDescriptorSet set,
                  uint32_t groups, const void *push_constants, uint32_t push_constant_bytes);
void gpu_check(VkResult result);

#ifdef __cplusplus
}
#endif

#endif
