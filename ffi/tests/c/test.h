// What the C tests share.
#include <spvlower.h>
#include <stdio.h>
#include <string.h>

#define EXPECT(condition)                                                      \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition); \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
#define OK(call) EXPECT((call) == SPVL_OK)
#define MISUSE(call) EXPECT((call) == SPVL_ERROR_MISUSE)
#define NO_NAME spvl_str(NULL)

static const char kernel[] =
    "gpu.module @m {\n"
    "  gpu.func @scale(%x: memref<?x?xi8>, %y: memref<6xi8>, %by: i8)\n"
    "      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {\n"
    "    %i = gpu.thread_id x\n"
    "    %old = memref.load %x[%i, %i] : memref<?x?xi8>\n"
    "    %new = arith.muli %old, %by : i8\n"
    "    memref.store %new, %y[%i] : memref<6xi8>\n"
    "    gpu.return\n"
    "  }\n"
    "}\n";

// Whether a returned string is this text, with a NUL after it.
static inline int is(spvl_string string, const char *text) {
  return string.size == strlen(text) && !strcmp(string.data, text);
}

static inline int same_words(const spvl_module *first, const spvl_module *second) {
  const size_t count = spvl_module_word_count(first);
  return count && count == spvl_module_word_count(second) &&
         !memcmp(spvl_module_words(first), spvl_module_words(second), count * sizeof(uint32_t));
}

static inline spvl_context *heap_context(void) {
  const spvl_memory memory = spvl_heap_memory();
  spvl_context *context;
  OK(spvl_context_create(&memory, &context));
  return context;
}

static inline spvl_module *compile_source(spvl_context *context, const char *source, const spvl_options *options) {
  spvl_module *module;
  const spvl_status status = spvl_compile(context, spvl_str(source), NO_NAME, options, &module);
  if (status) fputs(spvl_context_diagnostic_text(context).data, stderr);
  OK(status);
  return module;
}

static inline spvl_module *compile(spvl_context *context, const spvl_options *options) {
  return compile_source(context, kernel, options);
}

static inline spvl_module *compile_for(spvl_context *context, const char *source, const char *target_text,
                                       spvl_options options) {
  spvl_target *target;
  OK(spvl_target_parse(context, spvl_str(target_text), &target));
  options.target = target;
  return compile_source(context, source, &options);
}
