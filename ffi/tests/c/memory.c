// Memory is the caller's: every failure of it is a status, nothing leaks, and a warm context allocates nothing.
#include "test.h"

typedef struct Counter {
  int calls, live, fail_at;
} Counter;

static void *count_allocate(void *user_data, size_t size, size_t alignment) {
  Counter *counter = (Counter *)user_data;
  EXPECT(size > 0 && alignment <= 16);
  if (++counter->calls == counter->fail_at) return NULL;
  ++counter->live;
  return spvl_heap_memory().allocate(NULL, size, alignment);
}

static void count_free(void *user_data, void *block) {
  --((Counter *)user_data)->live;
  spvl_heap_memory().deallocate(NULL, block);
}

static spvl_status counted_context(Counter *counter, spvl_context **context) {
  const spvl_memory memory = {
      .size = sizeof memory, .user_data = counter, .allocate = count_allocate, .deallocate = count_free};
  return spvl_context_create(&memory, context);
}

// Makes handles of several kinds, and leaves them all to the context.
typedef spvl_status Work(spvl_context *context, const spvl_module **result);

static spvl_status lower_kernel(spvl_context *context, const spvl_module **result) {
  spvl_module *module = NULL;
  spvl_options options = SPVL_INIT(spvl_options);
  spvl_target *target;
  spvl_layout *layout;
  spvl_program *program;
  spvl_status status = spvl_target_parse(context, spvl_str("android-2021"), &target);
  options.target = target;
  if (!status) status = spvl_convert_type(context, spvl_str("memref<?xi1>"), &options, &layout);
  if (!status) status = spvl_parse(context, spvl_str(kernel), NO_NAME, &program);
  if (!status) status = spvl_lower(context, program, &options, &module);
  *result = module;
  return status;
}

static spvl_status plan_program(spvl_context *context, const spvl_module **result) {
  spvl_program *program;
  spvl_signature *signature;
  spvl_plan *plan = NULL;
  spvl_status status = plan_lookup(context, &program, &plan);
  if (!status) status = spvl_signature_create(context, program, NULL, &signature);
  *result = spvl_plan_module(plan, 0);
  return status;
}

static void each_allocation_can_fail(Work *work, const spvl_module *expected) {
  for (int nth = 1, failed = 1; failed; ++nth) {
    Counter counter = {0, 0, nth};
    spvl_context *context;
    const spvl_module *module;
    spvl_status status = counted_context(&counter, &context);
    if (!status) status = work(context, &module);
    failed = counter.calls >= nth;
    EXPECT(status == (failed ? SPVL_ERROR_OUT_OF_MEMORY : SPVL_OK) && (failed || nth > 10));
    if (context) {
      EXPECT(!failed || strstr(spvl_context_diagnostic_text(context).data, "out of memory"));
      counter.fail_at = 0;
      OK(work(context, &module));
      EXPECT(same_words(module, expected));
    }
    spvl_context_destroy(context);
    EXPECT(counter.live == 0);
  }
}

static spvl_status work_in_buffer(Work *work, size_t size, const spvl_module *expected, spvl_memory_use *use) {
  // From the heap, so that a sanitizer sees an overrun; at an odd address, because any will do.
  char *block = (char *)spvl_heap_memory().allocate(NULL, size + 1, 16);
  const spvl_memory memory = {.size = sizeof memory, .buffer = block + 1, .buffer_size = size};
  spvl_context *context;
  const spvl_module *module;
  spvl_status status = spvl_context_create(&memory, &context);
  if (!status) status = work(context, &module);
  if (!status) {
    EXPECT(same_words(module, expected));
    OK(spvl_context_get_memory_use(context, use));
  }
  spvl_context_destroy(context);
  spvl_heap_memory().deallocate(NULL, block);
  return status;
}

static void buffers_of_every_size(Work *work, const spvl_module *expected) {
  spvl_memory_use use = SPVL_INIT(spvl_memory_use), ignored = SPVL_INIT(spvl_memory_use);
  OK(work_in_buffer(work, 1 << 22, expected, &use));
  EXPECT(0 < use.live_bytes && use.live_bytes <= use.peak_bytes && use.peak_bytes <= use.buffer_bytes);
  OK(work_in_buffer(work, (size_t)use.buffer_bytes, expected, &ignored));
  for (size_t size = 0; size < use.peak_bytes; size += 97 + size / 256)
    EXPECT(work_in_buffer(work, size, expected, &ignored) == SPVL_ERROR_OUT_OF_MEMORY);
}

static void a_warm_context_allocates_nothing(void) {
  Counter counter = {0, 0, 0};
  spvl_context *context;
  OK(counted_context(&counter, &context));
  spvl_module_destroy(compile(context, NULL));
  counter.calls = 0;
  for (int round = 0; round < 3; ++round) spvl_module_destroy(compile(context, NULL));
  EXPECT(counter.calls == 0);
  OK(spvl_context_release_memory(context));
  EXPECT(counter.live == 1);
  spvl_context_destroy(context);
}

int main(void) {
  spvl_context *context = heap_context();
  Work *const works[] = {lower_kernel, plan_program};
  for (size_t i = 0; i < sizeof works / sizeof *works; ++i) {
    const spvl_module *expected;
    OK(works[i](context, &expected));
    each_allocation_can_fail(works[i], expected);
    buffers_of_every_size(works[i], expected);
  }
  a_warm_context_allocates_nothing();
  spvl_context_destroy(context);
  return 0;
}
