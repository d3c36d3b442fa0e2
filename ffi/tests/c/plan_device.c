// Runs plans through spvlower_vulkan.h. The validation layer watches it, and reports any object that is leaked.
#include "gpu.h"
#include "test.h"

#define VK(call) EXPECT((call) == VK_SUCCESS)
#define REFUSED(call, reason) EXPECT((call) == VK_ERROR_INITIALIZATION_FAILED && strstr(ready.error, reason))

static Gpu gpu;
static spvl_context *context;
static spvl_vk_plan ready;

static const int32_t ids[4] = {2, 0, 1, 2};
static const float bias = 10, rows[8] = {15, 16, 11, 12, 13, 14, 15, 16}, sums[4] = {31, 23, 27, 31};

static spvl_vk_plan_info info_of(const spvl_program *program, const spvl_plan *plan) {
  return (spvl_vk_plan_info){context, program, plan, gpu.queue, gpu.queue_family, NULL};
}

static void create_from(const char *source) {
  spvl_program *program;
  spvl_plan *plan;
  OK(spvl_parse(context, spvl_str(source), NO_NAME, &program));
  OK(spvl_plan_create(context, program, NULL, &plan));
  const spvl_vk_plan_info info = info_of(program, plan);
  VK(spvl_vk_create_plan(&gpu.device, &info, &ready));
  spvl_program_destroy(program);
}

static void runs_in_its_own_buffers(void) {
  float got[4];
  VK(spvl_vk_write_input(&ready, 0, ids, sizeof ids));
  VK(spvl_vk_write_input(&ready, 1, &bias, sizeof bias));
  VK(spvl_vk_run_plan(&ready));
  VK(spvl_vk_read_output(&ready, 1, got, sizeof got));
  EXPECT(!memcmp(got, sums, sizeof sums));
  REFUSED(spvl_vk_write_input(&ready, 2, ids, sizeof ids), "no such");
  REFUSED(spvl_vk_write_input(&ready, 0, ids, sizeof ids - 4), "size");
  REFUSED(spvl_vk_read_output(&ready, 1, NULL, sizeof got), "size");
}

static void an_assertion_fails_one_run(void) {
  const int32_t unknown[4] = {0, 1, 1 << 30, 2};
  VK(spvl_vk_write_input(&ready, 0, unknown, sizeof unknown));
  EXPECT(spvl_vk_run_plan(&ready) == VK_ERROR_UNKNOWN && ready.assertion && !strcmp(ready.error, "unknown id"));
  runs_in_its_own_buffers();
  EXPECT(!ready.assertion);
}

// The bias stays in the plan's own buffer.
static VkResult bind(VkBuffer buffer, VkDeviceSize ids_at, VkDeviceSize rows_at, VkDeviceSize sums_at,
                     VkDeviceSize range) {
  const VkDescriptorBufferInfo inputs[] = {{buffer, ids_at, range}};
  const VkDescriptorBufferInfo outputs[] = {{buffer, rows_at, range}, {buffer, sums_at, range}};
  const spvl_vk_plan_buffers buffers = {inputs, 1, outputs, 2};
  return spvl_vk_bind_plan(&ready, &buffers);
}

static void records_with_the_application_s_buffers(void) {
  const MappedBuffer own = gpu_create_buffer(&gpu, 1024);
  char *bytes = (char *)own.mapped;
  memcpy(bytes + 256, ids, sizeof ids);
  VK(bind(own.buffer, 256, 512, 0, VK_WHOLE_SIZE));
  REFUSED(bind(own.buffer, 256, 256, 0, 32), "overlaps");
  REFUSED(bind(own.buffer, 256, 0, 0, 32), "overlaps");
  REFUSED(bind(own.buffer, 256, 512, 0, 28), "too short");
  REFUSED(bind(own.buffer, 258, 512, 0, 32), "multiple");
  REFUSED(spvl_vk_bind_plan(&ready, &(spvl_vk_plan_buffers){NULL, 1, NULL, 0}), "null");
  REFUSED(spvl_vk_write_input(&ready, 0, ids, sizeof ids), "application's own");

  // The refusals have changed nothing, and two runs may follow each other.
  const VkCommandBuffer commands = gpu_begin(&gpu);
  VK(spvl_vk_record_plan(&ready, commands));
  VK(spvl_vk_record_plan(&ready, commands));
  gpu_finish(&gpu, commands);
  VK(spvl_vk_check_plan(&ready));
  EXPECT(!memcmp(bytes + 512, rows, sizeof rows) && !memcmp(bytes, sums, sizeof sums));
  VK(spvl_vk_bind_plan(&ready, NULL));
  gpu_destroy_buffer(&gpu, &own);
  runs_in_its_own_buffers();
}

static void a_memref_is_one_buffer(void) {
  create_from(
      "func.func @main(%x: memref<3xi8>) {\n"
      "  linalg.add ins(%x, %x : memref<3xi8>, memref<3xi8>) outs(%x : memref<3xi8>)\n"
      "  return\n"
      "}\n");
  int8_t x[3] = {1, -2, 3};
  VK(spvl_vk_write_input(&ready, 0, x, sizeof x));
  VK(spvl_vk_run_plan(&ready));
  VK(spvl_vk_run_plan(&ready));
  VK(spvl_vk_read_output(&ready, 0, x, sizeof x));
  EXPECT(x[0] == 4 && x[1] == -8 && x[2] == 12);

  const MappedBuffer own = gpu_create_buffer(&gpu, 512);
  const VkDescriptorBufferInfo first = {own.buffer, 0, 4}, second = {own.buffer, 256, 4};
  REFUSED(spvl_vk_bind_plan(&ready, &(spvl_vk_plan_buffers){&first, 1, &second, 1}), "memref");
  VK(spvl_vk_bind_plan(&ready, &(spvl_vk_plan_buffers){&first, 1, &first, 1}));
  spvl_vk_destroy_plan(&ready);
  gpu_destroy_buffer(&gpu, &own);
}

// Each of the table's bytes is its position modulo 251, and there are more than fit in the staging buffer.
static void large_weights_arrive_whole(void) {
  enum { BYTES = 5000000 };
  static char source[2 * BYTES + 512];
  static unsigned char got[BYTES];
  char *end =
      source + sprintf(source, "func.func @main() -> tensor<%dxi8> {\n  %%t = arith.constant dense<\"0x", BYTES);
  for (int i = 0; i < BYTES; ++i) *end++ = "0123456789abcdef"[i % 251 / 16], *end++ = "0123456789abcdef"[i % 251 % 16];
  sprintf(end, "\"> : tensor<%dxi8>\n  return %%t : tensor<%dxi8>\n}\n", BYTES, BYTES);
  create_from(source);
  VK(spvl_vk_run_plan(&ready));
  VK(spvl_vk_read_output(&ready, 0, got, sizeof got));
  for (int i = 0; i < BYTES; ++i) EXPECT(got[i] == i % 251);
  spvl_vk_destroy_plan(&ready);
}

static int calls_until_loss;

static VKAPI_ATTR VkResult VKAPI_CALL lose_device(void) { return VK_ERROR_DEVICE_LOST; }

// One of the calls that can fail does so. A wait never does, since the real device would still be busy.
static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL unreliable(VkDevice device, const char *name) {
  static const char *const verbs[] = {"vkCreate", "vkAllocate", "vkBind",  "vkMap",
                                      "vkBegin",  "vkEnd", "vkReset", "vkQueue"};
  for (size_t i = 0; i < sizeof verbs / sizeof *verbs; ++i)
    if (!strncmp(name, verbs[i], strlen(verbs[i])) && --calls_until_loss == 0) return (PFN_vkVoidFunction)lose_device;
  return vkGetDeviceProcAddr(device, name);
}

static void each_call_can_fail(const spvl_vk_plan_info *info) {
  spvl_vk_device device = gpu.device;
  device.get_device_proc_addr = unreliable;
  for (int nth = 1, failed = 1; failed; ++nth) {
    calls_until_loss = nth;
    VkResult result = spvl_vk_create_plan(&device, info, &ready);
    if (!result) result = spvl_vk_run_plan(&ready);
    failed = calls_until_loss <= 0;
    EXPECT(result == (failed ? VK_ERROR_DEVICE_LOST : VK_SUCCESS) && (failed || nth > 30));
    spvl_vk_destroy_plan(&ready);
    EXPECT(!strcmp(ready.error, failed ? "the device was lost" : ""));
  }
}

static void misuse(spvl_vk_plan_info info) {
  const spvl_vk_device undescribed = {.get_device_proc_addr = vkGetDeviceProcAddr, .device = gpu.device.device};
  REFUSED(spvl_vk_create_plan(&undescribed, &info, &ready), "described");
  info.plan = NULL;
  REFUSED(spvl_vk_create_plan(&gpu.device, &info, &ready), "null");
  REFUSED(spvl_vk_run_plan(&ready), "not created");
  REFUSED(spvl_vk_record_plan(&ready, NULL), "no plan");
  REFUSED(spvl_vk_write_input(&ready, 0, ids, sizeof ids), "no such");
  EXPECT(spvl_vk_create_plan(&gpu.device, &info, NULL) && spvl_vk_check_plan(NULL) && spvl_vk_bind_plan(NULL, NULL));
  spvl_vk_destroy_plan(NULL);
}

int main(void) {
  spvl_program *program;
  spvl_plan *plan;
  const VkPipelineCacheCreateInfo cache = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  gpu_open(&gpu, NULL);
  VK(vkCreatePipelineCache(gpu.device.device, &cache, NULL, &gpu.device.cache));
  context = heap_context();
  OK(plan_lookup(context, &program, &plan));
  const spvl_vk_plan_info info = info_of(program, plan);
  VK(spvl_vk_create_plan(&gpu.device, &info, &ready));
  runs_in_its_own_buffers();
  an_assertion_fails_one_run();
  records_with_the_application_s_buffers();
  spvl_vk_destroy_plan(&ready);
  a_memref_is_one_buffer();
  large_weights_arrive_whole();
  each_call_can_fail(&info);
  misuse(info);
  spvl_context_destroy(context);
  vkDestroyPipelineCache(gpu.device.device, gpu.device.cache, NULL);
  gpu_close(&gpu);
  return 0;
}
