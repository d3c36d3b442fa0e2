// Misuse that can be detected is a status, and leaves the context usable.
#include "test.h"

static spvl_context *context;

static spvl_status compile_with(const void *options) {
  spvl_module *module = (spvl_module *)&context;
  const spvl_status status = spvl_compile(context, spvl_str(kernel), NO_NAME, (const spvl_options *)options, &module);
  EXPECT((module == NULL) == (status != SPVL_OK));
  spvl_module_destroy(module);
  return status;
}

static void discard(void *user_data, const char *data, size_t size) { (void)user_data, (void)data, (void)size; }

static void null_pointers(void) {
  const spvl_string text = spvl_str(kernel), dangling = {NULL, 1};
  const spvl_memory memory = spvl_heap_memory();
  spvl_context *other;
  spvl_module *module;
  spvl_program *program;
  spvl_target *target;
  spvl_layout *layout;
  spvl_cache_key key = {{0}};
  spvl_push_result pushed = SPVL_INIT(spvl_push_result);
  spvl_feature feature = SPVL_INIT(spvl_feature);
  uint64_t bytes;
  MISUSE(spvl_context_create(NULL, &other));
  MISUSE(spvl_context_create(&memory, NULL));
  MISUSE(spvl_context_set_limits(NULL, NULL));
  MISUSE(spvl_context_release_memory(NULL));
  MISUSE(spvl_context_get_memory_use(context, NULL));
  MISUSE(spvl_context_get_diagnostic(context, NULL));
  MISUSE(spvl_compile(NULL, text, NO_NAME, NULL, &module));
  EXPECT(!module);
  MISUSE(spvl_compile(context, text, NO_NAME, NULL, NULL));
  MISUSE(spvl_compile(context, dangling, NO_NAME, NULL, &module));
  MISUSE(spvl_compile(context, text, dangling, NULL, &module));
  MISUSE(spvl_parse(NULL, text, NO_NAME, &program));
  MISUSE(spvl_parse(context, text, NO_NAME, NULL));
  MISUSE(spvl_parse_in_place(context, dangling, NO_NAME, &program));
  MISUSE(spvl_builder_location(NULL, text, 1, 1));
  MISUSE(spvl_lower(context, NULL, NULL, &module));
  MISUSE(spvl_get_cache_key(NULL, text, NULL, &key));
  MISUSE(spvl_get_cache_key(context, text, NULL, NULL));
  MISUSE(spvl_get_program_cache_key(context, NULL, NULL, &key));
  MISUSE(spvl_module_save(NULL, &key, discard, NULL));
  MISUSE(spvl_module_load(context, &key, NULL, 1, &module));
  MISUSE(spvl_module_load(context, &key, NULL, 0, NULL));
  MISUSE(spvl_kernel_list_create(context, NULL, NULL));
  MISUSE(spvl_kernel_list_get_kernel(NULL, 0, NULL));
  MISUSE(spvl_kernel_list_get_argument(NULL, 0, 0, NULL));
  MISUSE(spvl_target_parse(context, dangling, &target));
  MISUSE(spvl_target_create(context, 1, 0, NULL));
  MISUSE(spvl_target_add_capability(NULL, 1));
  MISUSE(spvl_target_set_driver(NULL, 1, 1));
  MISUSE(spvl_target_add_extension(NULL, spvl_str("SPV_KHR_8bit_storage")));
  MISUSE(spvl_target_set_limits(NULL, NULL));
  MISUSE(spvl_target_get_limits(NULL, NULL));
  MISUSE(spvl_target_get_info(NULL, NULL));
  MISUSE(spvl_target_get_feature(NULL, 0, &feature));
  MISUSE(spvl_convert_type(context, dangling, NULL, &layout));
  MISUSE(spvl_layout_get_info(NULL, NULL));
  MISUSE(spvl_layout_get_feature(NULL, 0, &feature));
  MISUSE(spvl_layout_get_bytes(NULL, NULL, 0, &bytes));
  MISUSE(spvl_module_get_feature(NULL, 0, &feature));
  MISUSE(spvl_module_write_json(NULL, discard, NULL));
  MISUSE(spvl_pack(SPVL_PACKING_BOOL1, NULL, 1, &bytes, sizeof bytes));
  MISUSE(spvl_unpack(SPVL_PACKING_BOOL1, &bytes, sizeof bytes, NULL, 1));
  EXPECT(!spvl_module_words(NULL) && !spvl_module_word_count(NULL) && is(spvl_context_diagnostic_text(NULL), ""));

  module = compile(context, NULL);
  MISUSE(spvl_module_get_info(module, NULL));
  MISUSE(spvl_module_get_entry_point(module, 0, NULL));
  MISUSE(spvl_module_get_binding(module, 0, 0, NULL));
  MISUSE(spvl_module_get_slot(module, 0, 0, NULL));
  MISUSE(spvl_module_write_json(module, NULL, NULL));
  MISUSE(spvl_module_save(module, NULL, discard, NULL));
  MISUSE(spvl_module_save(module, &key, NULL, NULL));
  MISUSE(spvl_module_fill_push_constants(module, 0, NULL, 1, &bytes, sizeof bytes, &pushed));
  MISUSE(spvl_module_fill_push_constants(module, 0, NULL, 0, NULL, sizeof bytes, &pushed));
  MISUSE(spvl_module_fill_push_constants(module, 0, NULL, 0, &bytes, sizeof bytes, NULL));
  spvl_kernel_list_destroy(NULL);
  spvl_module_destroy(NULL);
  spvl_program_destroy(NULL);
  spvl_target_destroy(NULL);
  spvl_layout_destroy(NULL);
  spvl_context_destroy(NULL);
}

#define REFUSES(...) MISUSE(compile_with(&(spvl_options){.size = sizeof(spvl_options), __VA_ARGS__}))

static void values_out_of_range(void) {
  static const spvl_bind unknown = {.kind = SPVL_BIND_ADDRESS + 1}, shapeless = {.kind = SPVL_BIND_SHAPE, .rank = 1},
                         many[SPVL_MAX_BINDS + 1];
  REFUSES(.scalars = 3);
  REFUSES(.fastmath = 128);
  REFUSES(.narrow_floats = 2);
  REFUSES(.f64 = 2);
  REFUSES(.asserts = 2);
  REFUSES(.type_rules = 2);
  REFUSES(.bool_bits = 2);
  REFUSES(.index_bits = 16);
  REFUSES(.all_entries = 2);
  REFUSES(.no_narrow_emulation = 2);
  REFUSES(.all_entries = 1, .entry = {"scale", 5});
  REFUSES(.entry = {"\xff", 1});
  REFUSES(.entry = {"scale", SIZE_MAX});
  REFUSES(.may_alias_count = 2);
  REFUSES(.binds = &unknown, .bind_count = 1);
  REFUSES(.binds = &shapeless, .bind_count = 1);
  REFUSES(.binds = many, .bind_count = SPVL_MAX_BINDS + 1);
  EXPECT(strstr(spvl_context_diagnostic_text(context).data, "SPVL_MAX_BINDS"));

  spvl_target *target;
  spvl_module *module = compile(context, NULL);
  spvl_binding binding = SPVL_INIT(spvl_binding);
  spvl_slot slot = SPVL_INIT(spvl_slot);
  spvl_feature feature = SPVL_INIT(spvl_feature);
  unsigned char bytes[8] = {0};
  MISUSE(spvl_module_get_binding(module, 1, 0, &binding));
  MISUSE(spvl_module_get_binding(module, 0, 2, &binding));
  MISUSE(spvl_module_get_slot(module, 0, UINT32_MAX, &slot));
  MISUSE(spvl_module_get_feature(module, UINT32_MAX, &feature));
  MISUSE(spvl_target_create(context, 1, 7, &target));
  OK(spvl_target_create(context, 1, 6, &target));
  MISUSE(spvl_target_add_capability(target, UINT32_MAX));
  MISUSE(spvl_target_add_extension(target, spvl_str("VK_KHR_8bit_storage")));
  MISUSE(spvl_pack(6, bytes, 1, bytes + 4, 4));
  MISUSE(spvl_pack(SPVL_PACKING_U4, bytes, 1, bytes + 4, 3));
  MISUSE(spvl_pack(SPVL_PACKING_U4, bytes, 5, bytes + 4, 4));
  MISUSE(spvl_unpack(SPVL_PACKING_U4, bytes, 1, bytes + 4, 3));
  EXPECT(is(spvl_preset_name(spvl_preset_count()), "") && !spvl_packed_size(6, 1));
  EXPECT(spvl_compile(context, spvl_str("\xff\xfe\x80"), NO_NAME, NULL, &module) == SPVL_ERROR_SYNTAX);
}

static void struct_sizes(void) {
  struct {
    spvl_options options;
    uint64_t later;
  } longer = {.options = {.size = sizeof longer}};
  OK(compile_with(&longer));
  longer.later = 1;
  MISUSE(compile_with(&longer));
  const uint32_t wrong[] = {0, 4, offsetof(spvl_options, no_alias) - 1, UINT32_MAX};
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; ++i) MISUSE(compile_with(&(spvl_options){.size = wrong[i]}));

  const spvl_module *module = compile(context, NULL);
  struct {
    spvl_module_info info;
    uint32_t later, beyond;
  } filled = {{.size = sizeof filled - 4}, 7, 7};
  OK(spvl_module_get_info(module, &filled.info));
  EXPECT(filled.info.size == sizeof filled - 4 && filled.info.entry_point_count == 1 && !filled.later &&
         filled.beyond == 7);
  filled.info.size = 8;
  MISUSE(spvl_module_get_info(module, &filled.info));
}

// A program that was built with the first release's header.
static void first_sizes(void) {
  spvl_target *target;
  const spvl_module *module = compile(context, &(spvl_options){.size = offsetof(spvl_options, no_alias)});
  spvl_module_info info = {.size = offsetof(spvl_module_info, min_subgroup_size), .min_subgroup_size = 7};
  spvl_entry_point entry = {.size = offsetof(spvl_entry_point, matrix_count), .matrix_count = 7};
  spvl_device_limits limits = {.size = offsetof(spvl_device_limits, uniform_buffers), .uniform_buffers = 7};
  OK(spvl_module_get_info(module, &info));
  OK(spvl_module_get_entry_point(module, 0, &entry));
  OK(spvl_target_parse(context, spvl_str("vulkan1.0"), &target));
  OK(spvl_target_get_limits(target, &limits));
  EXPECT(info.min_subgroup_size == 7 && entry.matrix_count == 7 && limits.uniform_buffers == 7);
  OK(spvl_target_set_limits(target, &limits));
}

static void target_copies(void) {
  const size_t size = spvl_target_copy_size();
  char *block = malloc(size + 1), *unaligned = block + 1;
  spvl_target *target;
  const spvl_target *copy;
  OK(spvl_target_parse(context, spvl_str("android-15"), &target));
  MISUSE(spvl_target_copy(NULL, unaligned, size, &copy));
  MISUSE(spvl_target_copy(target, NULL, size, &copy));
  MISUSE(spvl_target_copy(target, unaligned, size, NULL));
  MISUSE(spvl_target_copy(target, unaligned, size - 1, &copy));
  EXPECT(!copy);
  OK(spvl_target_copy(target, unaligned, size, &copy));
  const spvl_module *module = compile(context, &(spvl_options){.size = sizeof(spvl_options), .target = target});
  spvl_target_destroy(target);
  EXPECT(same_words(module, compile(context, &(spvl_options){.size = sizeof(spvl_options), .target = copy})));
  MISUSE(spvl_module_get_matrix_shape(module, 0, 0, &(spvl_matrix_shape){.size = sizeof(spvl_matrix_shape)}));
  free(block);
}

static void memory_descriptions(void) {
  char buffer[64];
  spvl_context *other;
  spvl_memory memory = spvl_heap_memory();
  memory.buffer = buffer;
  memory.buffer_size = sizeof buffer;
  MISUSE(spvl_context_create(&memory, &other));
  memory = spvl_heap_memory();
  memory.deallocate = NULL;
  MISUSE(spvl_context_create(&memory, &other));
  MISUSE(spvl_context_create(&(spvl_memory){.size = sizeof memory, .buffer_size = 1 << 20}, &other));
}

static void builder_calls(void) {
  const spvl_string none = spvl_str(NULL), name = spvl_str("k");
  const spvl_value strangers[] = {12345, SPVL_NO_VALUE};
  spvl_builder *builder;
  spvl_program *program;
  spvl_type index;
  spvl_value value;
  MISUSE(spvl_builder_create(NULL, &builder));
  MISUSE(spvl_builder_type(NULL, name, &index));
  MISUSE(spvl_builder_finish(NULL, &program));
  OK(spvl_builder_create(context, &builder));
  MISUSE(spvl_builder_type(builder, spvl_str("\xff"), &index));
  OK(spvl_builder_type(builder, spvl_str("index"), &index));
  EXPECT(spvl_builder_integer(builder, index, 1, &value) && value == SPVL_NO_VALUE);
  EXPECT(spvl_builder_region(builder, NULL, 0, NULL) && spvl_builder_kernel(builder, name, strangers, 2, none, NULL));
  MISUSE(spvl_builder_kernel(builder, name, NULL, 1, none, NULL));
  OK(spvl_builder_kernel(builder, name, &index, 1, none, NULL));
  EXPECT(spvl_builder_kernel(builder, name, NULL, 0, none, NULL) && spvl_builder_float(builder, strangers[0], 1, NULL));
  EXPECT(spvl_builder_operation(builder, spvl_str("arith.addi"), strangers, 2, &index, 1, none, NULL));
  OK(spvl_builder_operation(builder, spvl_str("gpu.return"), NULL, 0, NULL, 0, none, NULL));
  OK(spvl_builder_end(builder, NULL, 0));
  MISUSE(spvl_builder_finish(builder, NULL));
  OK(spvl_builder_finish(builder, &program));
  MISUSE(spvl_builder_finish(builder, &program));
  MISUSE(spvl_builder_end(builder, NULL, 0));
  spvl_builder_destroy(builder);
  spvl_builder_destroy(NULL);
}

static spvl_context *reentered;
static int reentries;

static void *allocate_and_reenter(void *user_data, size_t size, size_t alignment) {
  if (reentered) {
    spvl_target *target;
    MISUSE(spvl_target_create(reentered, 1, 0, &target));
    spvl_context_destroy(reentered);
    ++reentries;
  }
  return spvl_heap_memory().allocate(user_data, size, alignment);
}

static void calls_from_callbacks(void) {
  spvl_memory memory = spvl_heap_memory();
  memory.allocate = allocate_and_reenter;
  spvl_context *other;
  OK(spvl_context_create(&memory, &other));
  reentered = other;
  EXPECT(same_words(compile(other, NULL), compile(context, NULL)) && reentries);
  spvl_context_destroy(other);
}

int main(void) {
  context = heap_context();
  const spvl_module *before = compile(context, NULL);
  null_pointers();
  values_out_of_range();
  struct_sizes();
  first_sizes();
  target_copies();
  memory_descriptions();
  builder_calls();
  calls_from_callbacks();
  EXPECT(same_words(before, compile(context, NULL)));
  spvl_context_destroy(context);
  return 0;
}
