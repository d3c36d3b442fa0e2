// Asks how a buffer of halves is stored on an old phone and on a new one. The SPIR-V differs; the bytes do not.
#include "check.h"

static uint64_t describe(spvl_context *context, const char *preset) {
  spvl_target *target;
  check(context, spvl_target_parse(context, spvl_str(preset), &target));
  spvl_options options = SPVL_INIT(spvl_options);
  options.target = target;

  spvl_layout *layout;
  spvl_layout_info info = SPVL_INIT(spvl_layout_info);
  const uint64_t shape[] = {3, 5};
  uint64_t bytes;
  check(context, spvl_convert_type(context, spvl_str("memref<?x?xf16>"), &options, &layout));
  check(NULL, spvl_layout_get_info(layout, &info));
  check(NULL, spvl_layout_get_bytes(layout, shape, 2, &bytes));

  printf("%s: %s\n  %u to a word of %u bytes; 3x5 takes %u bytes\n", preset, info.spirv_type.data,
         (unsigned)info.elements_per_word, (unsigned)info.word_bytes, (unsigned)bytes);
  for (uint32_t i = 0; i < info.feature_count; ++i) {
    spvl_feature feature = SPVL_INIT(spvl_feature);
    check(NULL, spvl_layout_get_feature(layout, i, &feature));
    printf("  needs %s\n", feature.name.data);
  }
  return bytes;
}

int main(void) {
  const spvl_memory memory = spvl_heap_memory();
  spvl_context *context;
  check(NULL, spvl_context_create(&memory, &context));
  const uint64_t old_phone = describe(context, "android-2021"), new_phone = describe(context, "android-16");
  // This also destroys the targets and layouts.
  spvl_context_destroy(context);
  return old_phone == 32 && new_phone == 32 ? 0 : 1;
}
