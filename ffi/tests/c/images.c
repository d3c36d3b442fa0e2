// Images and device addresses through spvlower_vulkan.h, on a device with only what the module asks for. One kernel
// writes an image from an address, and another samples it and writes it back transposed.
#include "gpu.h"
#include "test.h"

static const char source[] =
    "!image = memref<2x3xi16, #spirv.storage_class<Image>>\n"
    "!words = memref<?xi32, #spirv.storage_class<PhysicalStorageBuffer>>\n"
    "gpu.module @m {\n"
    "  gpu.func @paint(%image: !image, %words: !words) kernel {\n"
    "    %x = gpu.thread_id x\n"
    "    %y = gpu.thread_id y\n"
    "    %word = affine.load %words[symbol(%y) * 3 + symbol(%x)] : !words\n"
    "    %texel = arith.trunci %word : i32 to i16\n"
    "    memref.store %texel, %image[%y, %x] : !image\n"
    "    gpu.return\n"
    "  }\n"
    "  gpu.func @sample(%image: !image, %words: !words) kernel {\n"
    "    %x = gpu.thread_id x\n"
    "    %y = gpu.thread_id y\n"
    "    %texel = memref.load %image[%y, %x] : !image\n"
    "    %word = arith.extsi %texel : i16 to i32\n"
    "    affine.store %word, %words[symbol(%x) * 2 + symbol(%y)] : !words\n"
    "    gpu.return\n"
    "  }\n"
    "}\n";

enum { PAINT, SAMPLE, KERNELS, WORDS = 6 };

static Gpu gpu;
static VkDevice device;
static spvl_binding bindings[KERNELS];
static VkDeviceMemory memories[2];
static VkBuffer buffer;
static VkImage image;
static VkDescriptorImageInfo bound = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static spvl_module *lower(spvl_context *context) {
  spvl_options options = {.size = sizeof options, .all_entries = 1, .workgroup_size = {3, 2, 1}};
  spvl_target *target;
  gpu_open(&gpu, NULL);
  OK(spvl_vk_target_from_create_info(context, &gpu.physical, &gpu.create_info, &target));
  gpu_close(&gpu);
  options.target = target;
  return compile_source(context, source, &options);
}

static void reflect(const spvl_module *module, uint32_t entry) {
  spvl_slot address = {.size = sizeof address}, size = address;
  spvl_binding *binding = &bindings[entry], none = {.size = sizeof none};
  *binding = none;
  OK(spvl_module_get_binding(module, entry, 0, binding));
  EXPECT(spvl_module_get_binding(module, entry, 1, &none) != SPVL_OK);
  EXPECT(binding->kind == (entry == PAINT ? SPVL_BINDING_STORAGE_IMAGE : SPVL_BINDING_COMBINED_IMAGE_SAMPLER));
  EXPECT(binding->image_format == VK_FORMAT_R16_SINT && binding->image_dimensions == 2 && binding->bytes == 12);
  OK(spvl_module_get_slot(module, entry, 0, &address));
  OK(spvl_module_get_slot(module, entry, 1, &size));
  EXPECT(address.role == SPVL_SLOT_ADDRESS && address.argument == 1 && address.offset == 0 && address.bytes == 8);
  EXPECT(address.read == (entry == PAINT) && address.written == (entry == SAMPLE));
  EXPECT(size.role == SPVL_SLOT_SIZE && size.offset == 8);
}

// Lavapipe has one type of memory, which is coherent with the host.
static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryAllocateFlags flags) {
  const VkMemoryAllocateFlagsInfo more = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL, flags, 0};
  const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &more, needs.size, 0};
  VkDeviceMemory memory;
  gpu_check(vkAllocateMemory(device, &info, NULL, &memory));
  return memory;
}

static int32_t *create_buffer(void) {
  const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                   .size = WORDS * sizeof(int32_t),
                                   .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkMemoryRequirements needs;
  static void *words;
  gpu_check(vkCreateBuffer(device, &info, NULL, &buffer));
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  memories[0] = allocate(needs, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
  gpu_check(vkBindBufferMemory(device, buffer, memories[0], 0));
  gpu_check(vkMapMemory(device, memories[0], 0, VK_WHOLE_SIZE, 0, &words));
  return words;
}

static void create_image(void) {
  const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  const spvl_binding no_image = {.size = sizeof no_image};
  VkImageCreateInfo info, sampled;
  VkMemoryRequirements needs;
  MISUSE(spvl_vk_fill_image_info(&info, &no_image));
  OK(spvl_vk_fill_image_info(&info, &bindings[PAINT]));
  OK(spvl_vk_fill_image_info(&sampled, &bindings[SAMPLE]));
  info.usage |= sampled.usage;
  gpu_check(vkCreateImage(device, &info, NULL, &image));
  vkGetImageMemoryRequirements(device, image, &needs);
  memories[1] = allocate(needs, 0);
  gpu_check(vkBindImageMemory(device, image, memories[1], 0));
  const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = image,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = info.format,
                                      .subresourceRange = whole};
  gpu_check(vkCreateImageView(device, &view, NULL, &bound.imageView));
  gpu_check(vkCreateSampler(device, &sampler, NULL, &bound.sampler));
}

static void prepare_image(VkCommandBuffer commands, VkImageLayout old_layout) {
  const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
                                        .oldLayout = old_layout,
                                        .newLayout = bound.imageLayout,
                                        .image = image,
                                        .subresourceRange = whole};
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  vkCmdPipelineBarrier(commands, stage, stage, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void run(const spvl_module *module, uint32_t entry, VkImageLayout old_layout) {
  const VkBufferDeviceAddressInfo of_buffer = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer};
  const struct {
    VkDeviceAddress address;
    uint32_t size;
  } pushed = {vkGetBufferDeviceAddress(device, &of_buffer), WORDS};
  const VkDescriptorPoolSize room = {spvl_vk_descriptor_type(bindings[entry].kind), 1};
  const VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 1, &room};
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .descriptorCount = 1,
                                .descriptorType = room.type,
                                .pImageInfo = &bound};
  spvl_vk_pipeline pipeline;
  VkDescriptorPool pool;
  gpu_check(spvl_vk_create_pipeline(&gpu.device, module, entry, &pipeline));
  gpu_check(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
  const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1,
                                           pipeline.set_layouts};
  gpu_check(vkAllocateDescriptorSets(device, &set, &write.dstSet));
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  const VkCommandBuffer commands = gpu_begin(&gpu);
  prepare_image(commands, old_layout);
  gpu_dispatch(&gpu, commands, &pipeline, write.dstSet, 1, &pushed, 12);
  vkDestroyDescriptorPool(device, pool, NULL);
  spvl_vk_destroy_pipeline(&gpu.device, &pipeline);
}

int main(void) {
  static const int32_t given[WORDS] = {1, -2, 3, 0x18000, 5, 6}, expected[WORDS] = {1, -32768, -2, 5, 3, 6};
  spvl_context *context = heap_context();
  const spvl_module *module = lower(context);
  spvl_vk_features features = {0};
  reflect(module, PAINT);
  reflect(module, SAMPLE);
  OK(spvl_vk_add_module_features(&features, module, VK_API_VERSION_1_3));
  gpu_open(&gpu, &features);
  device = gpu.device.device;

  int32_t *words = memcpy(create_buffer(), given, sizeof given);
  create_image();
  run(module, PAINT, VK_IMAGE_LAYOUT_UNDEFINED);
  run(module, SAMPLE, bound.imageLayout);
  EXPECT(!memcmp(words, expected, sizeof expected));

  vkDestroySampler(device, bound.sampler, NULL);
  vkDestroyImageView(device, bound.imageView, NULL);
  vkDestroyImage(device, image, NULL);
  vkDestroyBuffer(device, buffer, NULL);
  vkFreeMemory(device, memories[0], NULL);
  vkFreeMemory(device, memories[1], NULL);
  gpu_close(&gpu);
  spvl_context_destroy(context);
  return 0;
}
