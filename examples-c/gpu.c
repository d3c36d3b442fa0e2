#include "gpu.h"

#include <stdio.h>

enum { MAX_BUFFERS = 8, MAX_QUEUE_FAMILIES = 16 };

void gpu_check(VkResult result) {
  if (result >= VK_SUCCESS) return;
  fprintf(stderr, "Vulkan failed with VkResult %d\n", (int)result);
  exit(1);
}

static void check_status(spvl_status status) { gpu_check(status ? VK_ERROR_INITIALIZATION_FAILED : VK_SUCCESS); }

static uint32_t compute_family(VkPhysicalDevice device) {
  VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
  uint32_t count = MAX_QUEUE_FAMILIES, family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
  while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++family;
  gpu_check(family < count ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT);
  return family;
}

void gpu_open(Gpu *gpu, const spvl_vk_features *features) {
  static const float priority = 1;
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                         .pApplicationInfo = &application};
  uint32_t count = 1;
  *gpu = (Gpu){.physical = {.get_instance_proc_addr = vkGetInstanceProcAddr, .api_version = application.apiVersion}};
  gpu_check(vkCreateInstance(&instance, NULL, &gpu->physical.instance));
  gpu_check(vkEnumeratePhysicalDevices(gpu->physical.instance, &count, &gpu->physical.physical_device));

  if (features)
    gpu->features = *features;
  else
    check_status(spvl_vk_add_supported_features(&gpu->features, &gpu->physical));
  check_status(spvl_vk_add_required_extensions(&gpu->features, &gpu->physical));
  gpu->queue_family = compute_family(gpu->physical.physical_device);
  gpu->queue_info = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                              .queueFamilyIndex = gpu->queue_family,
                                              .queueCount = 1,
                                              .pQueuePriorities = &priority};
  gpu->create_info = (VkDeviceCreateInfo){
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &gpu->queue_info};
  check_status(spvl_vk_enable_features(&gpu->features, &gpu->create_info));
  gpu_check(vkCreateDevice(gpu->physical.physical_device, &gpu->create_info, NULL, &gpu->device.device));
  gpu->device.get_device_proc_addr = vkGetDeviceProcAddr;
  check_status(spvl_vk_describe_device(&gpu->device, &gpu->physical, &gpu->create_info));

  const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, gpu->queue_family};
  gpu_check(vkCreateCommandPool(gpu->device.device, &pool, NULL, &gpu->command_pool));
  vkGetDeviceQueue(gpu->device.device, gpu->queue_family, 0, &gpu->queue);
}

void gpu_close(Gpu *gpu) {
  vkDestroyCommandPool(gpu->device.device, gpu->command_pool, NULL);
  vkDestroyDevice(gpu->device.device, NULL);
  vkDestroyInstance(gpu->physical.instance, NULL);
}

MappedBuffer gpu_create_buffer(Gpu *gpu, size_t size) {
  const VkDevice device = gpu->device.device;
  const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // Kernels may access the last bytes as a whole word.
  const VkBufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = (size + 3) / 4 * 4,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  MappedBuffer made;
  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties offered;
  gpu_check(vkCreateBuffer(device, &create, NULL, &made.buffer));
  vkGetBufferMemoryRequirements(device, made.buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(gpu->physical.physical_device, &offered);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & visible) != visible) ++type;
  const VkMemoryAllocateInfo allocate = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
  gpu_check(vkAllocateMemory(device, &allocate, NULL, &made.memory));
  gpu_check(vkBindBufferMemory(device, made.buffer, made.memory, 0));
  gpu_check(vkMapMemory(device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
  memset(made.mapped, 0, (size_t)create.size);
  return made;
}

void gpu_destroy_buffer(Gpu *gpu, const MappedBuffer *buffer) {
  vkDestroyBuffer(gpu->device.device, buffer->buffer, NULL);
  vkFreeMemory(gpu->device.device, buffer->memory, NULL);
}

VkCommandBuffer gpu_begin(Gpu *gpu) {
  const VkCommandBufferAllocateInfo allocate = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, gpu->command_pool,
                                                VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands;
  gpu_check(vkAllocateCommandBuffers(gpu->device.device, &allocate, &commands));
  gpu_check(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

void gpu_finish(Gpu *gpu, VkCommandBuffer commands) {
  const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_HOST_READ_BIT};
  const VkSubmitInfo submit = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                       NULL, 0, NULL);
  gpu_check(vkEndCommandBuffer(commands));
  gpu_check(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
  gpu_check(vkQueueWaitIdle(gpu->queue));
  vkFreeCommandBuffers(gpu->device.device, gpu->command_pool, 1, &commands);
}

void gpu_dispatch(Gpu *gpu, VkCommandBuffer commands, const spvl_vk_pipeline *pipeline, VkDescriptorSet set,
                  uint32_t groups, const void *push_constants, uint32_t push_constant_bytes) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0, 1, &set, 0, NULL);
  if (push_constant_bytes)
    vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_constant_bytes, push_constants);
  vkCmdDispatch(commands, groups, 1, 1);
  gpu_finish(gpu, commands);
}

void gpu_run(Gpu *gpu, const spvl_vk_pipeline *pipeline, uint32_t groups, const HostBuffer *buffers,
             uint32_t buffer_count, const void *push_constants, uint32_t push_constant_bytes) {
  const VkDevice device = gpu->device.device;
  const VkDescriptorPoolSize room = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_BUFFERS};
  const VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 1, &room};
  VkDescriptorPool pool;
  gpu_check(buffer_count <= MAX_BUFFERS ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS);
  gpu_check(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
  const VkDescriptorSetAllocateInfo allocate = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1,
                                                pipeline->set_layouts};
  VkDescriptorSet set;
  gpu_check(vkAllocateDescriptorSets(device, &allocate, &set));

  MappedBuffer copies[MAX_BUFFERS];
  for (uint32_t i = 0; i < buffer_count; ++i) {
    copies[i] = gpu_create_buffer(gpu, buffers[i].size);
    memcpy(copies[i].mapped, buffers[i].data, buffers[i].size);
    const VkDescriptorBufferInfo whole = {copies[i].buffer, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = buffers[i].binding,
                                        .descriptorCount = 1,
                                        .descriptorType = room.type,
                                        .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
  gpu_dispatch(gpu, gpu_begin(gpu), pipeline, set, groups, push_constants, push_constant_bytes);
  for (uint32_t i = 0; i < buffer_count; ++i) {
    memcpy(buffers[i].data, copies[i].mapped, buffers[i].size);
    gpu_destroy_buffer(gpu, &copies[i]);
  }
  vkDestroyDescriptorPool(device, pool, NULL);
}
