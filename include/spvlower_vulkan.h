// Joins spvlower to Vulkan: targets from devices, pipelines from modules, and plans on a device.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// It is header-only C99 and C++, and calls Vulkan only through the function pointers that it is given, so it works with
// volk and links nothing. It needs the headers of Vulkan 1.3 or later, and runs on devices from 1.0 on.
// Its structs are compiled into the application, so they have no `size`. Names that end in `_` are private.
#ifndef SPVLOWER_VULKAN_H
#define SPVLOWER_VULKAN_H

#include "spvlower_vulkan_features.h"
#include "spvlower_vulkan_pipeline.h"
#include "spvlower_vulkan_plan.h"
#include "spvlower_vulkan_target.h"

static inline void *spvl_vk_allocate_(void *user_data, size_t size, size_t alignment) {
  const VkAllocationCallbacks *vk = (const VkAllocationCallbacks *)user_data;
  return vk->pfnAllocation(vk->pUserData, size, alignment, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
}

static inline void *spvl_vk_reallocate_(void *user_data, void *original, size_t size, size_t alignment) {
  const VkAllocationCallbacks *vk = (const VkAllocationCallbacks *)user_data;
  return vk->pfnReallocation(vk->pUserData, original, size, alignment, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
}

static inline void spvl_vk_free_(void *user_data, void *memory) {
  const VkAllocationCallbacks *vk = (const VkAllocationCallbacks *)user_data;
  vk->pfnFree(vk->pUserData, memory);
}

// Memory from Vulkan's callbacks, which must outlive the context. As in Vulkan, null means the system's heap.
static inline spvl_memory spvl_vk_memory(const VkAllocationCallbacks *callbacks) {
  spvl_memory memory = spvl_heap_memory();
  if (callbacks) {
    memory.user_data = (void *)(uintptr_t)callbacks;
    memory.allocate = spvl_vk_allocate_;
    memory.reallocate = spvl_vk_reallocate_;
    memory.deallocate = spvl_vk_free_;
  }
  return memory;
}

#undef SPVL_VK_CALL_
#undef SPVL_VK_COUNT_
#undef SPVL_VK_DEVICE_FUNCTION_
#undef SPVL_VK_EACH_
#undef SPVL_VK_FUNCTION_
#undef SPVL_VK_INFO_

#endif  // SPVLOWER_VULKAN_H
