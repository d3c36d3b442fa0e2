// Records a plan with the application's own Vulkan code. Only spvlower.h is used on the plan: it is all that is needed.
#include "check.h"
#include "gpu.h"
#include "lines.mlir.h"

enum { MAX_BUFFERS = 16, MAX_DISPATCHES = 16, MAX_BINDINGS = 4 };

typedef struct Kernel {
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;
  VkPipeline pipeline;
} Kernel;

static Gpu gpu;
static const spvl_plan *plan;
static MappedBuffer buffers[MAX_BUFFERS];
static Kernel kernels[MAX_DISPATCHES];
static VkDescriptorPool descriptors;

// Every dispatch of a module has the same number of bindings and of push constants.
static Kernel create_kernel(const spvl_dispatch *dispatch) {
  const VkDevice device = gpu.device.device;
  const spvl_module *module = spvl_plan_module(plan, dispatch->module);
  Kernel kernel;
  VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
  for (uint32_t i = 0; i < dispatch->binding_count; ++i)
    bindings[i] =
        (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = dispatch->binding_count,
                                               .pBindings = bindings};
  gpu_check(vkCreateDescriptorSetLayout(device, &set, NULL, &kernel.set_layout));
  const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, dispatch->push_constant_bytes};
  const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &kernel.set_layout,
                                             .pushConstantRangeCount = push.size ? 1 : 0,
                                             .pPushConstantRanges = &push};
  gpu_check(vkCreatePipelineLayout(device, &layout, NULL, &kernel.layout));

  const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = spvl_module_word_count(module) * sizeof(uint32_t),
                                         .pCode = spvl_module_words(module)};
  VkComputePipelineCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                          .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                    .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                    .pName = "main"},
                                          .layout = kernel.layout};
  gpu_check(vkCreateShaderModule(device, &code, NULL, &pipeline.stage.module));
  gpu_check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline, NULL, &kernel.pipeline));
  vkDestroyShaderModule(device, pipeline.stage.module, NULL);
  return kernel;
}

static VkDescriptorSet create_set(uint32_t dispatch, const Kernel *kernel) {
  const VkDescriptorSetAllocateInfo allocate = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, descriptors, 1,
                                                &kernel->set_layout};
  VkDescriptorSet set;
  gpu_check(vkAllocateDescriptorSets(gpu.device.device, &allocate, &set));
  spvl_buffer_range range = SPVL_INIT(spvl_buffer_range);
  for (uint32_t binding = 0; !spvl_plan_get_range(plan, dispatch, binding, &range); ++binding) {
    const VkDescriptorBufferInfo part = {buffers[range.buffer].buffer, range.offset, range.bytes};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = binding,
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .pBufferInfo = &part};
    vkUpdateDescriptorSets(gpu.device.device, 1, &write, 0, NULL);
  }
  return set;
}

static void record(VkCommandBuffer commands, uint32_t first, uint32_t end) {
  const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  for (uint32_t i = first; i < end; ++i) {
    spvl_dispatch dispatch = SPVL_INIT(spvl_dispatch);
    check(NULL, spvl_plan_get_dispatch(plan, i, &dispatch));
    Kernel *kernel = &kernels[dispatch.module];
    if (!kernel->pipeline) *kernel = create_kernel(&dispatch);
    const VkDescriptorSet set = create_set(i, kernel);
    if (dispatch.barrier || i == first)
      vkCmdPipelineBarrier(commands, compute, compute, 0, 1, &barrier, 0, NULL, 0, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout, 0, 1, &set, 0, NULL);
    if (dispatch.push_constant_bytes)
      vkCmdPushConstants(commands, kernel->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, dispatch.push_constant_bytes,
                         dispatch.push_constants);
    vkCmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
  }
}

static void destroy_all(const spvl_plan_info *info) {
  const VkDevice device = gpu.device.device;
  vkDestroyDescriptorPool(device, descriptors, NULL);
  for (uint32_t i = 0; i < info->module_count; ++i) {
    vkDestroyPipeline(device, kernels[i].pipeline, NULL);
    vkDestroyPipelineLayout(device, kernels[i].layout, NULL);
    vkDestroyDescriptorSetLayout(device, kernels[i].set_layout, NULL);
  }
  for (uint32_t i = 0; i < info->buffer_count; ++i) gpu_destroy_buffer(&gpu, &buffers[i]);
}

int main(void) {
  // This target needs no feature of the device, and has four storage buffers.
  const spvl_memory memory = spvl_heap_memory();
  spvl_options compile = SPVL_INIT(spvl_options);
  const spvl_plan_options options = {.size = sizeof options, .compile = &compile};
  spvl_context *context;
  spvl_target *target;
  spvl_program *program;
  spvl_plan *made;
  check(NULL, spvl_context_create(&memory, &context));
  check(context, spvl_target_parse(context, spvl_str("vulkan1.1"), &target));
  compile.target = target;
  check(context, spvl_parse(context, spvl_str(lines_mlir), spvl_str("lines.mlir"), &program));
  check(context, spvl_plan_create(context, program, &options, &made));
  plan = made;

  spvl_plan_info info = SPVL_INIT(spvl_plan_info);
  spvl_port input = SPVL_INIT(spvl_port), output = SPVL_INIT(spvl_port);
  check(NULL, spvl_plan_get_info(plan, &info));
  check(NULL, spvl_signature_get_input(spvl_plan_signature(plan), 0, &input));
  check(NULL, spvl_signature_get_output(spvl_plan_signature(plan), 0, &output));
  if (info.buffer_count > MAX_BUFFERS || info.dispatch_count > MAX_DISPATCHES) return 1;

  gpu_open(&gpu, NULL);
  spvl_buffer buffer = SPVL_INIT(spvl_buffer);
  for (uint32_t i = 0; !spvl_plan_get_buffer(plan, i, &buffer); ++i) {
    if (buffer.bytes) buffers[i] = gpu_create_buffer(&gpu, (size_t)buffer.bytes);
    if (buffer.kind == SPVL_BUFFER_WEIGHTS)
      check(context, spvl_plan_write_weights(context, plan, program, i, 0, buffers[i].mapped, (size_t)buffer.bytes));
  }
  const VkDescriptorPoolSize room = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_DISPATCHES * MAX_BINDINGS};
  const VkDescriptorPoolCreateInfo pool = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, MAX_DISPATCHES, 1, &room};
  gpu_check(vkCreateDescriptorPool(gpu.device.device, &pool, NULL, &descriptors));

  // A vertical line.
  for (int row = 0; row < 8; ++row) ((float *)buffers[input.buffer].mapped)[row * 8 + 3] = 1;
  const VkCommandBuffer commands = gpu_begin(&gpu);
  record(commands, 0, info.setup_count);
  record(commands, info.setup_count, info.dispatch_count);
  gpu_finish(&gpu, commands);

  const float *chances = (const float *)buffers[output.buffer].mapped;
  printf("%.4f %.4f %.4f %.4f\n", chances[0], chances[1], chances[2], chances[3]);
  const int is_vertical = chances[1] > 0.99f;
  destroy_all(&info);
  gpu_close(&gpu);
  spvl_context_destroy(context);
  return is_vertical ? 0 : 1;
}
