// Prints a digest of all that the library makes of each file, for comparing one host's build with another's.
#include "test.h"

static void absorb(void *hash, const char *data, size_t size) {
  while (size--) *(uint64_t *)hash = (*(uint64_t *)hash ^ (unsigned char)*data++) * 0x100000001b3u;
}

static void digest(spvl_context *context, const char *path, spvl_string source, const char *target_text,
                   uint32_t variant) {
  const spvl_options variants[] = {{.size = sizeof(spvl_options), .all_entries = 1},
                                   {.size = sizeof(spvl_options),
                                    .all_entries = 1,
                                    .index_bits = 64,
                                    .bool_bits = 1,
                                    .fastmath = SPVL_FASTMATH_FAST}};
  spvl_options options = variants[variant];
  spvl_target *target;
  spvl_module *module;
  spvl_cache_key key;
  uint64_t hash = 0;
  OK(spvl_target_parse(context, spvl_str(target_text), &target));
  options.target = target;
  OK(spvl_get_cache_key(context, source, &options, &key));
  absorb(&hash, (const char *)key.bytes, sizeof key.bytes);
  const spvl_status status = spvl_compile(context, source, spvl_str(path), &options, &module);
  if (status) {
    absorb(&hash, spvl_context_diagnostic_text(context).data, spvl_context_diagnostic_text(context).size);
  } else {
    absorb(&hash, (const char *)spvl_module_words(module), 4 * spvl_module_word_count(module));
    OK(spvl_module_write_json(module, absorb, &hash));
  }
  printf("%s %.14s %u: status %u, %016llx\n", path, target_text, (unsigned)variant, (unsigned)status,
         (unsigned long long)hash);
  spvl_module_destroy(module);
  spvl_target_destroy(target);
}

int main(int count, char **paths) {
  static const char *const targets[] = {
      "android-2021", "android-2022", "android-16", "opencl2.0",
      "#spirv.target_env<#spirv.vce<v1.5, [Shader, Int8, Int16, Int64Atomics, Float16, Float64, "
      "StorageBuffer8BitAccess, "
      "StorageBuffer16BitAccess, GroupNonUniformArithmetic, GroupNonUniformShuffle], []>, #spirv.resource_limits<>>"};
  static char text[1 << 22];
  spvl_context *context = heap_context();
  for (int i = 1; i < count; ++i) {
    FILE *file = fopen(paths[i], "rb");
    EXPECT(file);
    const spvl_string source = {text, fread(text, 1, sizeof text, file)};
    EXPECT(feof(file) && !fclose(file));
    for (uint32_t run = 0; run < 2 * sizeof targets / sizeof *targets; ++run)
      digest(context, paths[i], source, targets[run / 2], run % 2);
  }
  spvl_context_destroy(context);
  return 0;
}
