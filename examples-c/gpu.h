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
  VkQueue queue;
  uint32_t queue_family;
  VkCommandPool command_pool;
  // What the device was created from. It points into this struct.
  VkDeviceCreateInfo create_info;
  spvl_vk_features features;
  VkDeviceQueueCreateInfo queue_info;
} Gpu;

typedef struct HostBuffer {
  uint32_t binding;
  void *data;
  size_t size;
} HostBuffer;

typedef struct MappedBuffer {
  VkBuffer buffer;
  VkDeviceMemory memory;
  void *mapped;
} MappedBuffer;

// These end the program if Vulkan fails.

// Opens the first GPU, with `features`, or if that is null with all that spvlower can use.
void gpu_open(Gpu *gpu, const spvl_vk_features *features);
void gpu_close(Gpu *gpu);
// Makes a storage buffer of zeros.
MappedBuffer gpu_create_buffer(Gpu *gpu, size_t size);
void gpu_destroy_buffer(Gpu *gpu, const MappedBuffer *buffer);
// Begins a command buffer. gpu_finish runs it, and waits until the host can see what its shaders wrote.
VkCommandBuffer gpu_begin(Gpu *gpu);
void gpu_finish(Gpu *gpu, VkCommandBuffer commands);
// Copies the storage buffers in, runs `groups` workgroups, and copies them back.
void gpu_run(Gpu *gpu, const spvl_vk_pipeline *pipeline, uint32_t groups, const HostBuffer *buffers,
             uint32_t buffer_count, const void *push_constants, uint32_t push_constant_bytes);
// Records `groups` workgroups, then does gpu_finish.
void gpu_dispatch(Gpu *gpu, VkCommandBuffer commands, const spvl_vk_pipeline *pipeline, VkDescriptorSet set,
                  uint32_t groups, const void *push_constants, uint32_t push_constant_bytes);
void gpu_check(VkResult result);

#ifdef __cplusplus
}
#endif

#endif
