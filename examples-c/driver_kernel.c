// A driver's built-in kernel, lowered with the application's VkAllocationCallbacks for a target that the driver
// describes itself.
#define _POSIX_C_SOURCE 200112L
#include <malloc.h>

#include "check.h"
#include "fill_bytes.mlir.h"
#include "gpu.h"

// The application's side: callbacks that count their blocks.

static VKAPI_ATTR void *VKAPI_CALL on_allocate(void *live, size_t size, size_t alignment,
                                               VkSystemAllocationScope scope) {
  void *block;
  (void)scope;
  if (posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size)) return NULL;
  ++*(int *)live;
  return block;
}

static VKAPI_ATTR void VKAPI_CALL on_free(void *live, void *block) {
  *(int *)live -= block != NULL;
  free(block);
}

static VKAPI_ATTR void *VKAPI_CALL on_reallocate(void *live, void *original, size_t size, size_t alignment,
                                                 VkSystemAllocationScope scope) {
  void *block = on_allocate(live, size, alignment, scope);
  if (!block || !original) return block;
  const size_t kept = malloc_usable_size(original);
  memcpy(block, original, kept < size ? kept : size);
  on_free(live, original);
  return block;
}

// The driver's side. Its hardware has no byte stores, so spvlower makes them from atomics on words.
static spvl_vk_pipeline create_fill_pipeline(const spvl_vk_device *device, const VkAllocationCallbacks *callbacks) {
  enum { SpvCapabilityShader = 1 };
  const spvl_memory memory = spvl_vk_memory(callbacks);
  spvl_context *context;
  spvl_target *target;
  spvl_device_limits limits = SPVL_INIT(spvl_device_limits);
  limits.workgroup_invocations = 128;
  limits.push_constant_bytes = 128;
  check(NULL, spvl_context_create(&memory, &context));
  check(context, spvl_target_create(context, 1, 0, &target));
  check(NULL, spvl_target_add_capability(target, SpvCapabilityShader));
  check(NULL, spvl_target_set_limits(target, &limits));

  spvl_options options = SPVL_INIT(spvl_options);
  spvl_module *module;
  spvl_vk_pipeline pipeline;
  options.target = target;
  check(context, spvl_compile(context, spvl_str(fill_bytes_mlir), spvl_str("fill_bytes.mlir"), &options, &module));
  gpu_check(spvl_vk_create_pipeline(device, module, 0, &pipeline));
  spvl_context_destroy(context);
  return pipeline;
}

int main(void) {
  int live = 0;
  const VkAllocationCallbacks callbacks = {&live, on_allocate, on_reallocate, on_free, NULL, NULL};
  Gpu gpu;
  gpu_open(&gpu, NULL);
  spvl_vk_pipeline pipeline = create_fill_pipeline(&gpu.device, &callbacks);

  char text[] = "abcdefghijklmno";
  const uint32_t push[] = {sizeof text, 3, 7, '-'};
  const HostBuffer buffer = {0, text, sizeof text};
  gpu_run(&gpu, &pipeline, 1, &buffer, 1, push, sizeof push);
  printf("%s, with %d blocks left allocated\n", text, live);
  spvl_vk_destroy_pipeline(&gpu.device, &pipeline);
  gpu_close(&gpu);
  return live != 0 || strcmp(text, "abc-------klmno") != 0;
}
