// Lowers a kernel with no heap at all, and reports how much of the buffer that took.
#include "axpy.mlir.h"
#include "check.h"

int main(void) {
  static unsigned char buffer[32 * 1024];
  spvl_memory memory = SPVL_INIT(spvl_memory);
  memory.buffer = buffer;
  memory.buffer_size = sizeof buffer;
  spvl_context *context;
  check(NULL, spvl_context_create(&memory, &context));

  spvl_module *module;
  check(context, spvl_compile(context, spvl_str(axpy_mlir), spvl_str("axpy.mlir"), NULL, &module));
  const int is_spirv = spvl_module_words(module)[0] == 0x07230203;

  spvl_memory_use use = SPVL_INIT(spvl_memory_use);
  check(NULL, spvl_context_get_memory_use(context, &use));
  printf("%zu words, in %u bytes of the buffer\n", spvl_module_word_count(module), (unsigned)use.buffer_bytes);
  spvl_context_destroy(context);
  return is_spirv ? 0 : 1;
}
