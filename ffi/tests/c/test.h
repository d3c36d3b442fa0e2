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

// Gathers a row of a table of weights for each id, and gives each row plus `bias`, and each row's sum.
static const char lookup[] =
    "func.func @lookup(%ids: tensor<?xi32>, %bias: f32) -> (tensor<?x2xf32>, tensor<?xf32>) {\n"
    "  %table = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c3 = arith.constant 3 : i32\n"
    "  %n = tensor.dim %ids, %c0 : tensor<?xi32>\n"
    "  %rows = tensor.generate %n {\n"
    "  ^bb0(%i: index, %j: index):\n"
    "    %id = tensor.extract %ids[%i] : tensor<?xi32>\n"
    "    %known = arith.cmpi ult, %id, %c3 : i32\n"
    "    cf.assert %known, \"unknown id\"\n"
    "    %row = arith.index_cast %id : i32 to index\n"
    "    %entry = tensor.extract %table[%row, %j] : tensor<3x2xf32>\n"
    "    %biased = arith.addf %entry, %bias : f32\n"
    "    tensor.yield %biased : f32\n"
    "  } : tensor<?x2xf32>\n"
    "  %zero = arith.constant 0.0 : f32\n"
    "  %zeros = tensor.splat %zero[%n] : tensor<?xf32>\n"
    "  %sums = linalg.reduce { arith.addf } ins(%rows : tensor<?x2xf32>)\n"
    "                                       outs(%zeros : tensor<?xf32>) dimensions = [1]\n"
    "  return %rows, %sums : tensor<?x2xf32>, tensor<?xf32>\n"
    "}\n";

// Plans `lookup` for four ids on an old phone.
static inline spvl_status plan_lookup(spvl_context *context, spvl_program **program, spvl_plan **plan) {
  static const int64_t four = 4;
  const spvl_input ids = {&four, 1, NULL, 0};
  spvl_options compile = SPVL_INIT(spvl_options);
  spvl_plan_options options = SPVL_INIT(spvl_plan_options);
  spvl_target *target;
  spvl_status status = spvl_target_parse(context, spvl_str("android-2021"), &target);
  compile.target = target;
  options.compile = &compile;
  options.inputs = &ids;
  options.input_count = 1;
  if (!status) status = spvl_parse(context, spvl_str(lookup), spvl_str("lookup.mlir"), program);
  return status ? status : spvl_plan_create(context, *program, &options, plan);
}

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
