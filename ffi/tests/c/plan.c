// What a plan answers, and that its misuse is a status.
#include "test.h"

static spvl_context *context;
static spvl_program *program;
static spvl_plan *plan;
static spvl_plan_info info = SPVL_INIT(spvl_plan_info);

static void count(void *total, const char *data, size_t size) { (void)data, *(size_t *)total += size; }

static spvl_buffer buffer_at(uint32_t index) {
  spvl_buffer buffer = SPVL_INIT(spvl_buffer);
  OK(spvl_plan_get_buffer(plan, index, &buffer));
  return buffer;
}

static uint32_t first_of_kind(spvl_buffer_kind kind) {
  uint32_t index = 0;
  while (buffer_at(index).kind != kind) ++index;
  return index;
}

static void inputs_and_outputs(void) {
  spvl_signature *unplanned;
  spvl_signature_info about = SPVL_INIT(spvl_signature_info);
  spvl_port port = SPVL_INIT(spvl_port);
  OK(spvl_signature_create(context, program, NULL, &unplanned));
  OK(spvl_signature_get_info(unplanned, &about));
  EXPECT(is(about.name, "lookup") && about.input_count == 2 && about.output_count == 2);
  OK(spvl_signature_get_input(unplanned, 0, &port));
  EXPECT(port.argument == 0 && port.rank == 1 && port.shape[0] == -1 && port.buffer == SPVL_NO_BUFFER);
  EXPECT(is(port.scalar_type, "i32") && port.scalar_kind == SPVL_SCALAR_INTEGER && port.stored_bits == 32);
  spvl_signature_destroy(unplanned);

  OK(spvl_signature_get_input(spvl_plan_signature(plan), 1, &port));
  EXPECT(port.rank == 0 && port.scalar_kind == SPVL_SCALAR_FLOAT && !port.is_fixed);
  EXPECT(buffer_at(port.buffer).kind == SPVL_BUFFER_INPUT && buffer_at(port.buffer).bytes == 4);
  OK(spvl_signature_get_output(spvl_plan_signature(plan), 0, &port));
  EXPECT(port.argument == SPVL_NO_ARGUMENT && port.rank == 2 && port.shape[0] == 4 && port.shape[1] == 2);
  EXPECT(buffer_at(port.buffer).kind == SPVL_BUFFER_OUTPUT && buffer_at(port.buffer).bytes == 32);
}

static void dispatches_stay_within_their_buffers(void) {
  EXPECT(info.dispatch_count > info.setup_count);
  for (uint32_t i = 0; i < info.dispatch_count; ++i) {
    spvl_dispatch dispatch = SPVL_INIT(spvl_dispatch);
    spvl_entry_point entry = SPVL_INIT(spvl_entry_point);
    spvl_buffer_range range = SPVL_INIT(spvl_buffer_range);
    OK(spvl_plan_get_dispatch(plan, i, &dispatch));
    OK(spvl_module_get_entry_point(spvl_plan_module(plan, dispatch.module), 0, &entry));
    EXPECT(dispatch.binding_count <= 4 && dispatch.push_constant_bytes == entry.push_constant_bytes);
    for (uint32_t binding = 0; binding < dispatch.binding_count; ++binding) {
      OK(spvl_plan_get_range(plan, i, binding, &range));
      EXPECT(range.offset % 256 == 0 && range.offset + range.bytes <= buffer_at(range.buffer).bytes);
      EXPECT(!range.written || buffer_at(range.buffer).kind != SPVL_BUFFER_INPUT);
    }
    MISUSE(spvl_plan_get_range(plan, i, dispatch.binding_count, &range));
  }
}

static void assertions_have_their_place(void) {
  spvl_plan_assertion assertion = SPVL_INIT(spvl_plan_assertion);
  OK(spvl_plan_get_assertion(plan, 1, &assertion));
  EXPECT(is(assertion.message, "unknown id") && assertion.line == 10 && assertion.column == 5);
  EXPECT(buffer_at(first_of_kind(SPVL_BUFFER_ASSERTIONS)).bytes == 4);
  MISUSE(spvl_plan_get_assertion(plan, 0, &assertion));
  MISUSE(spvl_plan_get_assertion(plan, info.assertion_count + 1, &assertion));
}

static void weights_come_in_any_pieces(void) {
  const float table[] = {1, 2, 3, 4, 5, 6};
  const uint32_t weights = first_of_kind(SPVL_BUFFER_WEIGHTS);
  unsigned char bytes[sizeof table];
  for (size_t split = 0; split <= sizeof bytes; ++split) {
    memset(bytes, 0xff, sizeof bytes);
    OK(spvl_plan_write_weights(context, plan, program, weights, split, bytes + split, sizeof bytes - split));
    OK(spvl_plan_write_weights(context, plan, program, weights, 0, bytes, split));
    EXPECT(!memcmp(bytes, table, sizeof table));
  }
  const uint64_t end = buffer_at(weights).bytes;
  const spvl_status refused = SPVL_ERROR_INVALID_OPTIONS;
  EXPECT(spvl_plan_write_weights(context, plan, program, weights, end - 1, bytes, 2) == refused);
  EXPECT(spvl_plan_write_weights(context, plan, program, weights, UINT64_MAX, bytes, 2) == refused);
  EXPECT(spvl_plan_write_weights(context, plan, program, first_of_kind(SPVL_BUFFER_INPUT), 0, bytes, 4) == refused);
  EXPECT(spvl_plan_write_weights(context, plan, program, info.buffer_count, 0, bytes, 4) == refused);
  MISUSE(spvl_plan_write_weights(NULL, plan, program, weights, 0, bytes, 4));
  MISUSE(spvl_plan_write_weights(context, NULL, program, weights, 0, bytes, 4));
  MISUSE(spvl_plan_write_weights(context, plan, NULL, weights, 0, bytes, 4));
  MISUSE(spvl_plan_write_weights(context, plan, program, weights, 0, NULL, 4));
}

static spvl_status plan_with(spvl_plan_options options, spvl_input input) {
  spvl_plan *made = plan;
  options.inputs = options.input_count ? options.inputs : &input;
  options.input_count = 1;
  const spvl_status status = spvl_plan_create(context, program, &options, &made);
  EXPECT((made == NULL) == (status != SPVL_OK));
  spvl_plan_destroy(made);
  return status;
}

static void wrong_options(void) {
  const int64_t shape[] = {4, 2};
  const spvl_input ids = {shape, 1, NULL, 0};
  const uint32_t size = sizeof(spvl_plan_options);
  OK(plan_with((spvl_plan_options){.size = size}, ids));
  MISUSE(plan_with((spvl_plan_options){.size = 0}, ids));
  MISUSE(plan_with((spvl_plan_options){.size = size, .keep_mlir = 2}, ids));
  MISUSE(plan_with((spvl_plan_options){.size = size, .reserved = 1}, ids));
  OK(plan_with((spvl_plan_options){.size = size, .f16_tensors = 1}, ids));
  MISUSE(plan_with((spvl_plan_options){.size = size, .f16_tensors = 2}, ids));
  MISUSE(plan_with((spvl_plan_options){.size = size, .reserved_too = 1}, ids));
  MISUSE(plan_with((spvl_plan_options){.size = size, .input_count = 1}, ids));
  MISUSE(plan_with((spvl_plan_options){.size = size}, (spvl_input){NULL, 1, NULL, 0}));
  MISUSE(plan_with((spvl_plan_options){.size = size}, (spvl_input){shape, 1, NULL, 16}));
  EXPECT(plan_with((spvl_plan_options){.size = size}, (spvl_input){shape, 2, NULL, 0}) == SPVL_ERROR_INVALID_OPTIONS);
  EXPECT(plan_with((spvl_plan_options){.size = size}, (spvl_input){NULL, 0, NULL, 0}) == SPVL_ERROR_INVALID_OPTIONS);
  EXPECT(strstr(spvl_context_diagnostic_text(context).data, "lookup.mlir:1:"));
}

static void null_pointers_and_wrong_indices(void) {
  spvl_plan *made;
  spvl_signature *signature;
  spvl_port port = SPVL_INIT(spvl_port);
  spvl_buffer buffer = SPVL_INIT(spvl_buffer);
  spvl_dispatch dispatch = SPVL_INIT(spvl_dispatch);
  spvl_buffer_range range = SPVL_INIT(spvl_buffer_range);
  size_t total = 0;
  MISUSE(spvl_plan_create(NULL, program, NULL, &made));
  MISUSE(spvl_plan_create(context, NULL, NULL, &made));
  MISUSE(spvl_plan_create(context, program, NULL, NULL));
  MISUSE(spvl_signature_create(context, NULL, NULL, &signature));
  EXPECT(!made && !signature);
  MISUSE(spvl_signature_get_info(NULL, NULL));
  MISUSE(spvl_signature_get_input(NULL, 0, &port));
  MISUSE(spvl_signature_get_input(spvl_plan_signature(plan), 2, &port));
  MISUSE(spvl_signature_get_output(spvl_plan_signature(plan), 2, &port));
  MISUSE(spvl_signature_get_output(spvl_plan_signature(plan), 0, NULL));
  MISUSE(spvl_plan_get_info(NULL, &info));
  MISUSE(spvl_plan_get_info(plan, NULL));
  MISUSE(spvl_plan_get_buffer(plan, info.buffer_count, &buffer));
  MISUSE(spvl_plan_get_dispatch(plan, info.dispatch_count, &dispatch));
  MISUSE(spvl_plan_get_range(plan, info.dispatch_count, 0, &range));
  MISUSE(spvl_plan_write_label(plan, info.dispatch_count, count, &total));
  MISUSE(spvl_plan_write_json(NULL, count, &total));
  MISUSE(spvl_plan_write_dot(plan, NULL, NULL));
  EXPECT(!spvl_plan_signature(NULL) && !spvl_plan_module(NULL, 0) && !spvl_plan_module(plan, info.module_count));
  OK(spvl_plan_write_mlir(plan, count, &total));
  OK(spvl_plan_write_warnings(plan, count, &total));
  EXPECT(total == 0);
  spvl_plan_destroy(NULL);
  spvl_signature_destroy(NULL);
}

int main(void) {
  context = heap_context();
  OK(plan_lookup(context, &program, &plan));
  OK(spvl_plan_get_info(plan, &info));
  inputs_and_outputs();
  dispatches_stay_within_their_buffers();
  assertions_have_their_place();
  weights_come_in_any_pieces();
  wrong_options();
  null_pointers_and_wrong_indices();
  spvl_context_destroy(context);
  return 0;
}
