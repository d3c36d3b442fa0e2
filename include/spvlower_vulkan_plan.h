// Puts plans on the application's VkDevice, and records or runs them. Part of spvlower_vulkan.h.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_VULKAN_PLAN_H
#define SPVLOWER_VULKAN_PLAN_H

#include "spvlower_vulkan_buffer.h"

// The application's own buffers for a plan's inputs and outputs, in their order. For an entry that is past the count,
// or whose buffer is null, the plan has a buffer of its own in host-visible memory.
//
// A range is the bytes that are available, or VK_WHOLE_SIZE. A memref argument is both an input and an output, and may
// be given in either list.
typedef struct spvl_vk_plan_buffers {
  const VkDescriptorBufferInfo *inputs;
  uint32_t input_count;
  const VkDescriptorBufferInfo *outputs;
  uint32_t output_count;
} spvl_vk_plan_buffers;

typedef struct spvl_vk_plan_info {
  // Only spvl_vk_create_plan uses these two, to write the weights.
  spvl_context *context;
  const spvl_program *program;
  // It must outlive the spvl_vk_plan.
  const spvl_plan *plan;
  // A compute queue. spvl_vk_create_plan and spvl_vk_run_plan submit to it, so no other thread may use it meanwhile.
  VkQueue queue;
  uint32_t queue_family;
  // May be null.
  const spvl_vk_plan_buffers *buffers;
} spvl_vk_plan_info;

typedef struct spvl_vk_plan_buffer_ {
  spvl_buffer_kind kind;
  VkDeviceSize bytes;
  spvl_vk_buffer_ own;
  // Where it is now, and where the application wants it next.
  VkDescriptorBufferInfo bound, given;
} spvl_vk_plan_buffer_;

// A plan's pipelines, buffers and descriptor sets. It may be moved. One thread at a time may use it, and its runs must
// not overlap, since they share scratch memory.
typedef struct spvl_vk_plan {
  // Why the last call that failed did so, on one line. It is never null after spvl_vk_create_plan.
  const char *error;
  // The number of the assertion that the last spvl_vk_check_plan found to have failed, or 0.
  uint32_t assertion;
  spvl_vk_device device_;
  const spvl_plan *plan_;
  spvl_plan_info counts_;
  spvl_vk_plan_buffer_ *buffers_;
  spvl_vk_pipeline *pipelines_;
  VkDescriptorSet *sets_;
  VkDescriptorPool descriptors_;
  spvl_vk_submitter_ submitter_;
  // Whether the submitter's command buffer holds a run with the present buffers.
  VkBool32 is_recorded_;
} spvl_vk_plan;

static inline VkResult spvl_vk_refuse_(spvl_vk_plan *plan, const char *reason) {
  if (plan) plan->error = reason;
  return VK_ERROR_INITIALIZATION_FAILED;
}

static inline VkResult spvl_vk_explain_(spvl_vk_plan *plan, VkResult result, const char *step) {
  if (result) plan->error = result == VK_ERROR_DEVICE_LOST ? "the device was lost" : step;
  return result;
}

#define SPVL_VK_EACH_BUFFER_(item, plan) \
  for (spvl_vk_plan_buffer_ *item = (plan)->buffers_; item != (plan)->buffers_ + (plan)->counts_.buffer_count; ++item)

// ---- Inputs and outputs -------------------------------------------------------------------------------------------

typedef spvl_status (*spvl_vk_get_port_)(const spvl_signature *, uint32_t, spvl_port *);

// Null if there is no such input or output.
static inline spvl_vk_plan_buffer_ *spvl_vk_port_(const spvl_vk_plan *plan, spvl_vk_get_port_ get, uint32_t index) {
  spvl_port port = SPVL_INIT(spvl_port);
  if (!plan || get(spvl_plan_signature(plan->plan_), index, &port)) return NULL;
  return port.buffer < plan->counts_.buffer_count ? &plan->buffers_[port.buffer] : NULL;
}

static inline spvl_vk_memory_use_ spvl_vk_use_of_(spvl_buffer_kind kind) {
  if (kind == SPVL_BUFFER_WEIGHTS || kind == SPVL_BUFFER_SCRATCH) return SPVL_VK_DEVICE_ONLY_;
  return kind == SPVL_BUFFER_INPUT ? SPVL_VK_MAPPED_ON_DEVICE_ : SPVL_VK_MAPPED_ON_HOST_;
}

// Notes one list of the application's buffers. It returns what is wrong with them, or null.
static inline const char *spvl_vk_take_buffers_(spvl_vk_plan *plan, spvl_vk_get_port_ get,
                                                const VkDescriptorBufferInfo *list, uint32_t count) {
  VkPhysicalDeviceProperties properties;
  if (!spvl_vk_properties_(&plan->device_.gpu_, &properties) || (count && !list)) return "a list of buffers is null";
  for (uint32_t i = 0; i < count; ++i) {
    spvl_vk_plan_buffer_ *buffer = spvl_vk_port_(plan, get, i);
    if (!buffer) return "there are more buffers than the plan has inputs or outputs";
    if (!list[i].buffer || !buffer->bytes) continue;
    if (list[i].range < buffer->bytes) return "a buffer is too short; sizes are padded to four bytes";
    if (list[i].offset % properties.limits.minStorageBufferOffsetAlignment)
      return "a buffer's offset is not a multiple of minStorageBufferOffsetAlignment";
    if (buffer->given.buffer && (buffer->given.buffer != list[i].buffer || buffer->given.offset != list[i].offset))
      return "a memref argument is given one buffer as an input and another as an output";
    buffer->given = list[i];
  }
  return NULL;
}

// It cannot see two VkBuffers that share memory.
static inline const char *spvl_vk_find_overlap_(const spvl_vk_plan *plan) {
  SPVL_VK_EACH_BUFFER_ (written, plan) {
    if (!written->given.buffer || written->kind == SPVL_BUFFER_INPUT) continue;
    SPVL_VK_EACH_BUFFER_ (other, plan)
      if (other != written && other->given.buffer == written->given.buffer &&
          other->given.offset < written->given.offset + written->bytes &&
          written->given.offset < other->given.offset + other->bytes)
        return "an output overlaps another input or output";
  }
  return NULL;
}

static inline void spvl_vk_write_sets_(const spvl_vk_plan *plan) {
  const PFN_vkUpdateDescriptorSets update = SPVL_VK_DEVICE_FUNCTION_(&plan->device_, vkUpdateDescriptorSets);
  spvl_dispatch dispatch = SPVL_INIT(spvl_dispatch);
  spvl_binding binding = SPVL_INIT(spvl_binding);
  spvl_buffer_range range = SPVL_INIT(spvl_buffer_range);
  VkDescriptorBufferInfo part;
  SPVL_VK_INFO_(VkWriteDescriptorSet, write, WRITE_DESCRIPTOR_SET);
  write.descriptorCount = 1;
  write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  write.pBufferInfo = &part;
  for (uint32_t index = 0; !spvl_plan_get_dispatch(plan->plan_, index, &dispatch); ++index) {
    const spvl_module *module = spvl_plan_module(plan->plan_, dispatch.module);
    for (uint32_t i = 0; !spvl_module_get_binding(module, 0, i, &binding); ++i) {
      if (spvl_plan_get_range(plan->plan_, index, binding.binding, &range)) continue;
      part = plan->buffers_[range.buffer].bound;
      part.offset += range.offset;
      part.range = range.bytes;
      write.dstSet = plan->sets_[index];
      write.dstBinding = binding.binding;
      update(plan->device_.device, 1, &write, 0, NULL);
    }
  }
}

// Gives the plan other inputs and outputs, or with null its own. No run may be pending, and command buffers that hold
// one must be recorded again. After a failure the old ones stay.
//
// VK_ERROR_INITIALIZATION_FAILED if a buffer is too short or misaligned, or if an output overlaps another input or
// output within one VkBuffer.
static inline VkResult spvl_vk_bind_plan(spvl_vk_plan *plan, const spvl_vk_plan_buffers *buffers) {
  if (!plan || !plan->plan_) return spvl_vk_refuse_(plan, "the plan was not created");
  SPVL_VK_EACH_BUFFER_ (buffer, plan) memset(&buffer->given, 0, sizeof buffer->given);
  if (buffers) {
    const char *fault = spvl_vk_take_buffers_(plan, spvl_signature_get_input, buffers->inputs, buffers->input_count);
    if (!fault) fault = spvl_vk_take_buffers_(plan, spvl_signature_get_output, buffers->outputs, buffers->output_count);
    if (!fault) fault = spvl_vk_find_overlap_(plan);
    if (fault) return spvl_vk_refuse_(plan, fault);
  }
  SPVL_VK_EACH_BUFFER_ (buffer, plan) {
    if (buffer->given.buffer || !buffer->bytes) continue;
    if (!buffer->own.buffer) {
      const spvl_vk_memory_use_ use = spvl_vk_use_of_(buffer->kind);
      const VkResult result = spvl_vk_create_buffer_(&plan->device_, buffer->bytes, use, &buffer->own);
      if (result) return spvl_vk_explain_(plan, result, "a buffer could not be made");
    }
    buffer->given.buffer = buffer->own.buffer;
  }
  SPVL_VK_EACH_BUFFER_ (buffer, plan) buffer->bound = buffer->given;
  plan->is_recorded_ = VK_FALSE;
  spvl_vk_write_sets_(plan);
  return VK_SUCCESS;
}

// Finds the plan's own memory for a copy of `size` bytes, which is null if that is 0.
static inline VkResult spvl_vk_find_mapped_(spvl_vk_plan *plan, spvl_vk_get_port_ get, uint32_t index, const void *data,
                                            size_t size, void **mapped) {
  const spvl_vk_plan_buffer_ *buffer = spvl_vk_port_(plan, get, index);
  *mapped = NULL;
  if (!buffer) return spvl_vk_refuse_(plan, "there is no such input or output");
  if (size > buffer->bytes || buffer->bytes - size >= 4 || (size && !data))
    return spvl_vk_refuse_(plan, "the data does not have the size of the input or output");
  if (buffer->bound.buffer != buffer->own.buffer) return spvl_vk_refuse_(plan, "the buffer is the application's own");
  *mapped = buffer->own.mapped;
  return VK_SUCCESS;
}

// Copies all of an input into the plan's own buffer, while no run is pending. `size` may leave out the padding.
static inline VkResult spvl_vk_write_input(spvl_vk_plan *plan, uint32_t input, const void *data, size_t size) {
  void *mapped;
  const VkResult result = spvl_vk_find_mapped_(plan, spvl_signature_get_input, input, data, size, &mapped);
  if (mapped) memcpy(mapped, data, size);
  return result;
}

// Copies all of an output out of the plan's own buffer, once a run has finished. `size` may leave out the padding.
static inline VkResult spvl_vk_read_output(spvl_vk_plan *plan, uint32_t output, void *data, size_t size) {
  void *mapped;
  const VkResult result = spvl_vk_find_mapped_(plan, spvl_signature_get_output, output, data, size, &mapped);
  if (mapped) memcpy(data, mapped, size);
  return result;
}

// ---- Running ------------------------------------------------------------------------------------------------------

static inline void spvl_vk_record_dispatches_(const spvl_vk_plan *plan, VkCommandBuffer commands, uint32_t first,
                                              uint32_t end) {
  const spvl_vk_device *device = &plan->device_;
  const PFN_vkCmdBindPipeline bind_pipeline = SPVL_VK_DEVICE_FUNCTION_(device, vkCmdBindPipeline);
  const PFN_vkCmdBindDescriptorSets bind_sets = SPVL_VK_DEVICE_FUNCTION_(device, vkCmdBindDescriptorSets);
  const PFN_vkCmdPushConstants push = SPVL_VK_DEVICE_FUNCTION_(device, vkCmdPushConstants);
  const PFN_vkCmdDispatch launch = SPVL_VK_DEVICE_FUNCTION_(device, vkCmdDispatch);
  const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkPipelineStageFlags work = compute | VK_PIPELINE_STAGE_TRANSFER_BIT;
  spvl_dispatch dispatch = SPVL_INIT(spvl_dispatch);
  spvl_vk_barrier_(device, commands, work, compute);
  for (uint32_t i = first; i < end && !spvl_plan_get_dispatch(plan->plan_, i, &dispatch); ++i) {
    const spvl_vk_pipeline *kernel = &plan->pipelines_[dispatch.module];
    if (dispatch.barrier && i != first) spvl_vk_barrier_(device, commands, compute, compute);
    bind_pipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    if (kernel->set_count)
      bind_sets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout, 0, 1, &plan->sets_[i], 0, NULL);
    if (dispatch.push_constant_bytes)
      push(commands, kernel->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, dispatch.push_constant_bytes,
           dispatch.push_constants);
    launch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
  }
  spvl_vk_barrier_(device, commands, compute, work | VK_PIPELINE_STAGE_HOST_BIT);
}

// Records one run into a command buffer of the plan's queue family. It changes the bound compute pipeline, descriptor
// set 0 and the push constants. Call spvl_vk_check_plan when it has run.
//
// The run waits for earlier compute shaders and transfers. Later ones wait for it, and the host sees its outputs. Any
// other stage needs a barrier of the application's.
static inline VkResult spvl_vk_record_plan(spvl_vk_plan *plan, VkCommandBuffer commands) {
  if (!plan || !plan->plan_ || !commands) return spvl_vk_refuse_(plan, "there is no plan or no command buffer");
  spvl_vk_record_dispatches_(plan, commands, plan->counts_.setup_count, plan->counts_.dispatch_count);
  return VK_SUCCESS;
}

// Says whether an assertion has failed since the last check, while no run is pending. That is VK_ERROR_UNKNOWN, with
// its message as `error` and its number as `assertion`. The outputs then mean nothing, but the plan can run again.
static inline VkResult spvl_vk_check_plan(spvl_vk_plan *plan) {
  spvl_plan_assertion failed = SPVL_INIT(spvl_plan_assertion);
  if (!plan || !plan->plan_) return spvl_vk_refuse_(plan, "the plan was not created");
  plan->assertion = 0;
  SPVL_VK_EACH_BUFFER_ (buffer, plan) {
    if (buffer->kind != SPVL_BUFFER_ASSERTIONS) continue;
    memcpy(&plan->assertion, buffer->own.mapped, sizeof plan->assertion);
    memset(buffer->own.mapped, 0, sizeof plan->assertion);
  }
  if (!plan->assertion) return VK_SUCCESS;
  const spvl_status is_unknown = spvl_plan_get_assertion(plan->plan_, plan->assertion, &failed);
  plan->error = is_unknown ? "the word for assertions was overwritten" : failed.message.data;
  return VK_ERROR_UNKNOWN;
}

static inline VkResult spvl_vk_record_own_(spvl_vk_plan *plan, uint32_t first, uint32_t end) {
  const VkResult result = spvl_vk_begin_(&plan->device_, &plan->submitter_);
  if (!result) spvl_vk_record_dispatches_(plan, plan->submitter_.commands, first, end);
  return spvl_vk_explain_(plan, result ? result : spvl_vk_end_(&plan->device_, &plan->submitter_), "recording failed");
}

static inline VkResult spvl_vk_run_own_(spvl_vk_plan *plan) {
  const VkResult result = spvl_vk_submit_and_wait_(&plan->device_, &plan->submitter_);
  return result ? spvl_vk_explain_(plan, result, "the dispatches could not be run") : spvl_vk_check_plan(plan);
}

// Submits one run to the plan's queue, waits for it, and does spvl_vk_check_plan.
static inline VkResult spvl_vk_run_plan(spvl_vk_plan *plan) {
  if (!plan || !plan->plan_) return spvl_vk_refuse_(plan, "the plan was not created");
  if (!plan->is_recorded_) {
    const VkResult result = spvl_vk_record_own_(plan, plan->counts_.setup_count, plan->counts_.dispatch_count);
    if (result) return result;
    plan->is_recorded_ = VK_TRUE;
  }
  return spvl_vk_run_own_(plan);
}

// ---- Creating and destroying --------------------------------------------------------------------------------------

// No run may be pending. It does nothing to a plan that is zeroed or was not created.
static inline void spvl_vk_destroy_plan(spvl_vk_plan *plan) {
  if (!plan || !plan->plan_) return;
  const spvl_vk_device *device = &plan->device_;
  const char *error = plan->error;
  spvl_vk_destroy_submitter_(device, &plan->submitter_);
  SPVL_VK_CALL_(device, vkDestroyDescriptorPool, plan->descriptors_, device->allocator);
  for (uint32_t i = 0; plan->pipelines_ && i < plan->counts_.module_count; ++i)
    spvl_vk_destroy_pipeline(device, &plan->pipelines_[i]);
  for (uint32_t i = 0; plan->buffers_ && i < plan->counts_.buffer_count; ++i)
    spvl_vk_destroy_buffer_(device, &plan->buffers_[i].own);
  free(plan->sets_);
  free(plan->pipelines_);
  free(plan->buffers_);
  memset(plan, 0, sizeof *plan);
  plan->error = error;
}

static inline VkResult spvl_vk_create_lists_(spvl_vk_plan *plan) {
  spvl_buffer buffer = SPVL_INIT(spvl_buffer);
  plan->buffers_ = (spvl_vk_plan_buffer_ *)calloc(plan->counts_.buffer_count + (size_t)1, sizeof *plan->buffers_);
  plan->pipelines_ = (spvl_vk_pipeline *)calloc(plan->counts_.module_count + (size_t)1, sizeof *plan->pipelines_);
  plan->sets_ = (VkDescriptorSet *)calloc(plan->counts_.dispatch_count + (size_t)1, sizeof *plan->sets_);
  if (!plan->buffers_ || !plan->pipelines_ || !plan->sets_)
    return spvl_vk_explain_(plan, VK_ERROR_OUT_OF_HOST_MEMORY, "out of memory");
  for (uint32_t i = 0; !spvl_plan_get_buffer(plan->plan_, i, &buffer); ++i) {
    plan->buffers_[i].kind = buffer.kind;
    plan->buffers_[i].bytes = buffer.bytes;
  }
  return VK_SUCCESS;
}

static inline VkResult spvl_vk_create_pipelines_(spvl_vk_plan *plan) {
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; !result && i < plan->counts_.module_count; ++i)
    result = spvl_vk_create_pipeline(&plan->device_, spvl_plan_module(plan->plan_, i), 0, &plan->pipelines_[i]);
  return spvl_vk_explain_(plan, result, "a pipeline could not be made");
}

static inline VkResult spvl_vk_create_sets_(spvl_vk_plan *plan) {
  const spvl_vk_device *device = &plan->device_;
  spvl_dispatch dispatch = SPVL_INIT(spvl_dispatch);
  VkDescriptorPoolSize room = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  for (uint32_t i = 0; !spvl_plan_get_dispatch(plan->plan_, i, &dispatch); ++i)
    room.descriptorCount += dispatch.binding_count;
  SPVL_VK_INFO_(VkDescriptorPoolCreateInfo, pool_info, DESCRIPTOR_POOL_CREATE_INFO);
  SPVL_VK_INFO_(VkDescriptorSetAllocateInfo, set_info, DESCRIPTOR_SET_ALLOCATE_INFO);
  pool_info.maxSets = plan->counts_.dispatch_count + 1;
  pool_info.poolSizeCount = 1;
  pool_info.pPoolSizes = &room;
  VkResult result =
      SPVL_VK_CALL_(device, vkCreateDescriptorPool, &pool_info, device->allocator, &set_info.descriptorPool);
  if (!result) plan->descriptors_ = set_info.descriptorPool;
  set_info.descriptorSetCount = 1;
  for (uint32_t i = 0; !result && !spvl_plan_get_dispatch(plan->plan_, i, &dispatch); ++i) {
    const spvl_vk_pipeline *kernel = &plan->pipelines_[dispatch.module];
    set_info.pSetLayouts = kernel->set_layouts;
    if (kernel->set_count) result = SPVL_VK_CALL_(device, vkAllocateDescriptorSets, &set_info, &plan->sets_[i]);
  }
  return spvl_vk_explain_(plan, result, "the descriptor sets could not be made");
}

static inline VkResult spvl_vk_upload_piece_(spvl_vk_plan *plan, const spvl_vk_plan_info *info, uint32_t buffer,
                                             const spvl_vk_buffer_ *staging, VkBufferCopy piece) {
  const spvl_vk_device *device = &plan->device_;
  const spvl_vk_submitter_ *submitter = &plan->submitter_;
  if (spvl_plan_write_weights(info->context, plan->plan_, info->program, buffer, piece.dstOffset, staging->mapped,
                              (size_t)piece.size))
    return spvl_vk_refuse_(plan, "the weights could not be read; the context's diagnostic says why");
  VkResult result = spvl_vk_begin_(device, submitter);
  if (!result) {
    const PFN_vkCmdCopyBuffer copy = SPVL_VK_DEVICE_FUNCTION_(device, vkCmdCopyBuffer);
    copy(submitter->commands, staging->buffer, plan->buffers_[buffer].own.buffer, 1, &piece);
    result = spvl_vk_end_(device, submitter);
  }
  if (!result) result = spvl_vk_submit_and_wait_(device, submitter);
  return spvl_vk_explain_(plan, result, "the weights could not be copied");
}

// The weights go through a small staging buffer, since the host may not be able to map the device's own memory.
static inline VkResult spvl_vk_upload_weights_(spvl_vk_plan *plan, const spvl_vk_plan_info *info) {
  const VkDeviceSize most = (VkDeviceSize)4 << 20;
  VkDeviceSize room = 0;
  SPVL_VK_EACH_BUFFER_ (buffer, plan)
    if (buffer->kind == SPVL_BUFFER_WEIGHTS && buffer->bytes > room) room = buffer->bytes < most ? buffer->bytes : most;
  if (!room) return VK_SUCCESS;
  spvl_vk_buffer_ staging;
  VkResult result = spvl_vk_create_buffer_(&plan->device_, room, SPVL_VK_MAPPED_ON_HOST_, &staging);
  if (result) return spvl_vk_explain_(plan, result, "a buffer could not be made");
  for (uint32_t i = 0; i < plan->counts_.buffer_count; ++i) {
    const VkDeviceSize bytes = plan->buffers_[i].kind == SPVL_BUFFER_WEIGHTS ? plan->buffers_[i].bytes : 0;
    for (VkDeviceSize offset = 0; !result && offset < bytes; offset += room) {
      const VkBufferCopy piece = {0, offset, bytes - offset < room ? bytes - offset : room};
      result = spvl_vk_upload_piece_(plan, info, i, &staging, piece);
    }
  }
  spvl_vk_destroy_buffer_(&plan->device_, &staging);
  return result;
}

// Makes all that a plan needs on a device, or nothing. It uploads the weights and runs the set-up, and waits for both.
// The device must have been through spvl_vk_describe_device, and must have all that the plan's target has. Pipelines
// go through its cache. Lists on the host are in memory from malloc.
static inline VkResult spvl_vk_create_plan(const spvl_vk_device *device, const spvl_vk_plan_info *info,
                                           spvl_vk_plan *plan) {
  if (!plan) return VK_ERROR_INITIALIZATION_FAILED;
  memset(plan, 0, sizeof *plan);
  plan->error = "";
  plan->counts_.size = sizeof plan->counts_;
  if (!device || !device->get_device_proc_addr || !device->device || !device->gpu_.physical_device)
    return spvl_vk_refuse_(plan, "the device has not been described");
  if (!info || !info->context || !info->program || !info->queue || spvl_plan_get_info(info->plan, &plan->counts_))
    return spvl_vk_refuse_(plan, "the context, program, plan or queue is null");
  plan->device_ = *device;
  plan->plan_ = info->plan;
  VkResult result = spvl_vk_create_submitter_(device, info->queue, info->queue_family, &plan->submitter_);
  spvl_vk_explain_(plan, result, "a command buffer could not be made");
  if (!result) result = spvl_vk_create_lists_(plan);
  if (!result) result = spvl_vk_create_pipelines_(plan);
  if (!result) result = spvl_vk_create_sets_(plan);
  if (!result) result = spvl_vk_bind_plan(plan, info->buffers);
  if (!result) result = spvl_vk_upload_weights_(plan, info);
  if (!result) result = spvl_vk_record_own_(plan, 0, plan->counts_.setup_count);
  if (!result) result = spvl_vk_run_own_(plan);
  if (result) spvl_vk_destroy_plan(plan);
  return result;
}

#undef SPVL_VK_EACH_BUFFER_

#endif  // SPVLOWER_VULKAN_PLAN_H
