// A mask of one bit for each element, from the host's bools to the GPU and back.
#include <stdbool.h>

#include "check.h"
#include "gpu.h"
#include "narrow_mask.mlir.h"

enum { COUNT = 100 };

int main(void) {
  const spvl_memory memory = spvl_heap_memory();
  spvl_context *context;
  spvl_target *target;
  spvl_module *module;
  spvl_options options = SPVL_INIT(spvl_options);
  check(NULL, spvl_context_create(&memory, &context));
  check(context, spvl_target_parse(context, spvl_str("android-2022"), &target));
  options.target = target;
  options.bool_bits = 1;
  check(context, spvl_compile(context, spvl_str(narrow_mask_mlir), spvl_str("narrow_mask.mlir"), &options, &module));

  // The device gets only the features that the module needs.
  spvl_vk_features features = {0};
  spvl_vk_pipeline pipeline;
  Gpu gpu;
  check(NULL, spvl_vk_add_module_features(&features, module, VK_API_VERSION_1_1));
  gpu_open(&gpu, &features);
  gpu_check(spvl_vk_create_pipeline(&gpu.device, module, 0, &pipeline));
  spvl_context_destroy(context);

  bool flags[COUNT];
  float scores[COUNT];
  uint32_t bits[(COUNT + 31) / 32];
  for (int i = 0; i < COUNT; ++i) {
    flags[i] = i % 3 != 0;
    scores[i] = (float)(i % 10);
  }
  check(NULL, spvl_pack(SPVL_PACKING_BOOL1, flags, COUNT, bits, sizeof bits));

  // The dynamic sizes come first, then the scalars.
  const struct {
    int32_t flag_count, score_count;
    float threshold;
  } push = {COUNT, COUNT, 4};
  const HostBuffer buffers[] = {{0, bits, sizeof bits}, {1, scores, sizeof scores}};
  gpu_run(&gpu, &pipeline, (COUNT + 63) / 64, buffers, 2, &push, sizeof push);
  check(NULL, spvl_unpack(SPVL_PACKING_BOOL1, bits, sizeof bits, flags, COUNT));

  int wrong = 0;
  for (int i = 0; i < COUNT; ++i) {
    const bool stays = i % 3 != 0 && i % 10 >= 4;
    wrong += flags[i] != stays || scores[i] != (float)(stays ? i % 10 : 0);
    putchar(flags[i] ? '0' + (int)scores[i] : '.');
  }
  printf("\n%d of %d are wrong\n", wrong, COUNT);
  spvl_vk_destroy_pipeline(&gpu.device, &pipeline);
  gpu_close(&gpu);
  return wrong != 0;
}
