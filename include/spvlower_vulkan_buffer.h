// Buffers and submissions for plans. Private to spvlower_vulkan.h.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_VULKAN_BUFFER_H
#define SPVLOWER_VULKAN_BUFFER_H

#include "spvlower_vulkan_pipeline.h"

// Declares a Vulkan struct with its sType, and all else 0.
#define SPVL_VK_INFO_(type, name, structure) \
  type name;                                 \
  memset(&name, 0, sizeof name);             \
  name.sType = VK_STRUCTURE_TYPE_##structure

// ---- Buffers ------------------------------------------------------------------------------------------------------

// Mapped memory is quick for shaders to read if it is on the device, and for the host to read if the host caches it.
typedef enum spvl_vk_memory_use_ {
  SPVL_VK_DEVICE_ONLY_,
  SPVL_VK_MAPPED_ON_DEVICE_,
  SPVL_VK_MAPPED_ON_HOST_
} spvl_vk_memory_use_;

// A buffer with memory of its own. Unless only the device accesses it, it is mapped and starts zeroed.
typedef struct spvl_vk_buffer_ {
  VkBuffer buffer;
  VkDeviceMemory memory;
  void *mapped;
} spvl_vk_buffer_;

// Tries each type of memory that has all of `flags`, until one has room.
static inline VkResult spvl_vk_allocate_memory_(const spvl_vk_device *device, const VkMemoryRequirements *needs,
                                                VkMemoryPropertyFlags flags, VkDeviceMemory *memory) {
  VkPhysicalDeviceMemoryProperties offered;
  SPVL_VK_FUNCTION_(&device->gpu_, vkGetPhysicalDeviceMemoryProperties)(device->gpu_.physical_device, &offered);
  SPVL_VK_INFO_(VkMemoryAllocateInfo, info, MEMORY_ALLOCATE_INFO);
  info.allocationSize = needs->size;
  for (; info.memoryTypeIndex < offered.memoryTypeCount; ++info.memoryTypeIndex) {
    const VkMemoryType type = offered.memoryTypes[info.memoryTypeIndex];
    if (!(needs->memoryTypeBits >> info.memoryTypeIndex & 1) || (type.propertyFlags & flags) != flags) continue;
    // These types of AMD's need a feature, and are uncached.
    if (type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD) continue;
    if (needs->size > offered.memoryHeaps[type.heapIndex].size) continue;
    VkDeviceMemory made;
    const VkResult result = SPVL_VK_CALL_(device, vkAllocateMemory, &info, device->allocator, &made);
    if (!result) *memory = made;
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) return result;
  }
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static inline void spvl_vk_destroy_buffer_(const spvl_vk_device *device, spvl_vk_buffer_ *buffer) {
  SPVL_VK_CALL_(device, vkDestroyBuffer, buffer->buffer, device->allocator);
  SPVL_VK_CALL_(device, vkFreeMemory, buffer->memory, device->allocator);
  memset(buffer, 0, sizeof *buffer);
}

// Makes the buffer, or nothing.
static inline VkResult spvl_vk_create_buffer_(const spvl_vk_device *device, VkDeviceSize size, spvl_vk_memory_use_ use,
                                              spvl_vk_buffer_ *buffer) {
  const VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags required = use == SPVL_VK_DEVICE_ONLY_ ? 0 : mappable;
  const VkMemoryPropertyFlags preferred =
      use == SPVL_VK_MAPPED_ON_HOST_ ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  SPVL_VK_INFO_(VkBufferCreateInfo, info, BUFFER_CREATE_INFO);
  info.size = size;
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  memset(buffer, 0, sizeof *buffer);
  VkBuffer made;
  VkResult result = SPVL_VK_CALL_(device, vkCreateBuffer, &info, device->allocator, &made);
  if (result) return result;
  buffer->buffer = made;

  VkMemoryRequirements needs;
  SPVL_VK_CALL_(device, vkGetBufferMemoryRequirements, made, &needs);
  result = spvl_vk_allocate_memory_(device, &needs, required | preferred, &buffer->memory);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    result = spvl_vk_allocate_memory_(device, &needs, required, &buffer->memory);
  if (!result) result = SPVL_VK_CALL_(device, vkBindBufferMemory, made, buffer->memory, 0);
  if (!result && required) result = SPVL_VK_CALL_(device, vkMapMemory, buffer->memory, 0, size, 0, &buffer->mapped);
  if (result) spvl_vk_destroy_buffer_(device, buffer);
  if (buffer->mapped) memset(buffer->mapped, 0, (size_t)size);
  return result;
}

// ---- Submissions --------------------------------------------------------------------------------------------------

// A command buffer for work that is waited for.
typedef struct spvl_vk_submitter_ {
  VkQueue queue;
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkFence fence;
} spvl_vk_submitter_;

static inline void spvl_vk_destroy_submitter_(const spvl_vk_device *device, spvl_vk_submitter_ *submitter) {
  SPVL_VK_CALL_(device, vkDestroyFence, submitter->fence, device->allocator);
  SPVL_VK_CALL_(device, vkDestroyCommandPool, submitter->pool, device->allocator);
}

// The struct starts zeroed. After a failure it holds what was made so far.
static inline VkResult spvl_vk_create_submitter_(const spvl_vk_device *device, VkQueue queue, uint32_t family,
                                                 spvl_vk_submitter_ *submitter) {
  SPVL_VK_INFO_(VkCommandPoolCreateInfo, pool_info, COMMAND_POOL_CREATE_INFO);
  SPVL_VK_INFO_(VkCommandBufferAllocateInfo, commands_info, COMMAND_BUFFER_ALLOCATE_INFO);
  SPVL_VK_INFO_(VkFenceCreateInfo, fence_info, FENCE_CREATE_INFO);
  VkFence fence;
  submitter->queue = queue;
  pool_info.queueFamilyIndex = family;
  commands_info.commandBufferCount = 1;
  VkResult result =
      SPVL_VK_CALL_(device, vkCreateCommandPool, &pool_info, device->allocator, &commands_info.commandPool);
  if (result) return result;
  submitter->pool = commands_info.commandPool;
  result = SPVL_VK_CALL_(device, vkAllocateCommandBuffers, &commands_info, &submitter->commands);
  if (!result) result = SPVL_VK_CALL_(device, vkCreateFence, &fence_info, device->allocator, &fence);
  if (!result) submitter->fence = fence;
  return result;
}

static inline VkResult spvl_vk_begin_(const spvl_vk_device *device, const spvl_vk_submitter_ *submitter) {
  SPVL_VK_INFO_(VkCommandBufferBeginInfo, info, COMMAND_BUFFER_BEGIN_INFO);
  const VkResult result = SPVL_VK_CALL_(device, vkResetCommandPool, submitter->pool, 0);
  return result ? result : SPVL_VK_DEVICE_FUNCTION_(device, vkBeginCommandBuffer)(submitter->commands, &info);
}

static inline VkResult spvl_vk_end_(const spvl_vk_device *device, const spvl_vk_submitter_ *submitter) {
  return SPVL_VK_DEVICE_FUNCTION_(device, vkEndCommandBuffer)(submitter->commands);
}

static inline VkResult spvl_vk_submit_and_wait_(const spvl_vk_device *device, const spvl_vk_submitter_ *submitter) {
  SPVL_VK_INFO_(VkSubmitInfo, info, SUBMIT_INFO);
  info.commandBufferCount = 1;
  info.pCommandBuffers = &submitter->commands;
  VkResult result = SPVL_VK_CALL_(device, vkResetFences, 1, &submitter->fence);
  if (!result) result = SPVL_VK_DEVICE_FUNCTION_(device, vkQueueSubmit)(submitter->queue, 1, &info, submitter->fence);
  return result ? result : SPVL_VK_CALL_(device, vkWaitForFences, 1, &submitter->fence, VK_TRUE, UINT64_MAX);
}

// Each set of stages is compute shaders, with or without transfers and the host.
static inline void spvl_vk_barrier_(const spvl_vk_device *device, VkCommandBuffer commands, VkPipelineStageFlags before,
                                    VkPipelineStageFlags after) {
  SPVL_VK_INFO_(VkMemoryBarrier, barrier, MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
  if (before & VK_PIPELINE_STAGE_TRANSFER_BIT) barrier.srcAccessMask |= VK_ACCESS_TRANSFER_WRITE_BIT;
  if (after & VK_PIPELINE_STAGE_TRANSFER_BIT)
    barrier.dstAccessMask |= VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  if (after & VK_PIPELINE_STAGE_HOST_BIT) barrier.dstAccessMask |= VK_ACCESS_HOST_READ_BIT;
  SPVL_VK_DEVICE_FUNCTION_(device, vkCmdPipelineBarrier)(commands, before, after, 0, 1, &barrier, 0, NULL, 0, NULL);
}

#endif  // SPVLOWER_VULKAN_BUFFER_H
