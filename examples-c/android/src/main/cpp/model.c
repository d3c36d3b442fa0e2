// The native side of com.example.lines.Model: from a model's text to its result, on the phone's GPU.
#include <jni.h>
#include <spvlower_vulkan.h>

// All that one run makes. It starts zeroed, so that `release` can undo any part of it.
typedef struct Session {
  spvl_context *context;
  spvl_target *target;
  spvl_vk_gpu gpu;
  spvl_vk_device device;
  spvl_vk_plan_info info;
  spvl_vk_plan plan;
} Session;

// Each step returns null, or the reason why it failed.

static const char *find_gpu(spvl_vk_gpu *gpu) {
  // Android 7 and 8 have a Vulkan 1.0 loader, which lacks this function and refuses any later version.
  const int is_old = !vkGetInstanceProcAddr(VK_NULL_HANDLE, "vkEnumerateInstanceVersion");
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = is_old ? VK_API_VERSION_1_0 : VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  uint32_t count = 1;
  if (vkCreateInstance(&info, NULL, &instance)) return "there is no Vulkan driver";
  *gpu = (spvl_vk_gpu){vkGetInstanceProcAddr, instance, application.apiVersion, VK_NULL_HANDLE};
  if (vkEnumeratePhysicalDevices(instance, &count, &gpu->physical_device) < 0 || !count) return "there is no GPU";
  return NULL;
}

// Creates a device with every feature that spvlower can use, and reads its target.
static const char *open_device(Session *session) {
  VkQueueFamilyProperties families[16];
  uint32_t count = sizeof families / sizeof *families, family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(session->gpu.physical_device, &count, families);
  while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++family;
  if (family == count) return "the GPU has no compute queue";

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &priority};
  VkDeviceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  spvl_vk_features features = {0};
  VkDevice device;
  if (spvl_vk_add_supported_features(&features, &session->gpu) || spvl_vk_enable_features(&features, &info) ||
      vkCreateDevice(session->gpu.physical_device, &info, NULL, &device))
    return "the Vulkan device cannot be created";
  session->device.device = device;
  session->device.get_device_proc_addr = vkGetDeviceProcAddr;
  session->info.queue_family = family;
  vkGetDeviceQueue(device, family, 0, &session->info.queue);
  if (spvl_vk_describe_device(&session->device, &session->gpu, &info) ||
      spvl_vk_target_from_create_info(session->context, &session->gpu, &info, &session->target))
    return "the Vulkan device cannot be described";
  return NULL;
}

static const char *prepare(Session *session, spvl_string source) {
  spvl_options compile = SPVL_INIT(spvl_options);
  spvl_plan_options options = SPVL_INIT(spvl_plan_options);
  spvl_program *program;
  spvl_plan *plan;
  compile.target = session->target;
  options.compile = &compile;
  if (spvl_parse(session->context, source, spvl_str("model.mlir"), &program) ||
      spvl_plan_create(session->context, program, &options, &plan))
    return spvl_context_diagnostic_text(session->context).data;
  session->info.context = session->context;
  session->info.program = program;
  session->info.plan = plan;
  return spvl_vk_create_plan(&session->device, &session->info, &session->plan) ? session->plan.error : NULL;
}

static const char *run(Session *session, spvl_string source, const float *x, size_t x_count, float *y, size_t y_count) {
  const spvl_memory memory = spvl_heap_memory();
  const char *error;
  if (spvl_context_create(&memory, &session->context)) return "there is no memory for a context";
  if ((error = find_gpu(&session->gpu)) || (error = open_device(session)) || (error = prepare(session, source)))
    return error;
  // An application that runs the model again keeps the session, and repeats only these three calls.
  if (spvl_vk_write_input(&session->plan, 0, x, x_count * sizeof *x) || spvl_vk_run_plan(&session->plan) ||
      spvl_vk_read_output(&session->plan, 0, y, y_count * sizeof *y))
    return session->plan.error;
  return NULL;
}

static void release(Session *session) {
  spvl_vk_destroy_plan(&session->plan);
  // The context takes its target, program and plan with it.
  spvl_context_destroy(session->context);
  if (session->device.device) vkDestroyDevice(session->device.device, NULL);
  if (session->gpu.instance) vkDestroyInstance(session->gpu.instance, NULL);
}

// NewStringUTF takes only JNI's own form of UTF-8, so Java decodes the text.
static jbyteArray to_bytes(JNIEnv *env, const char *text) {
  const jsize size = (jsize)strlen(text);
  const jbyteArray bytes = (*env)->NewByteArray(env, size);
  if (bytes) (*env)->SetByteArrayRegion(env, bytes, 0, size, (const jbyte *)text);
  return bytes;
}

JNIEXPORT jbyteArray JNICALL Java_com_example_lines_Model_tryToRun(JNIEnv *env, jclass type, jbyteArray source,
                                                                   jfloatArray input, jfloatArray output) {
  jbyte *text = (*env)->GetByteArrayElements(env, source, NULL);
  jfloat *x = text ? (*env)->GetFloatArrayElements(env, input, NULL) : NULL;
  jfloat *y = x ? (*env)->GetFloatArrayElements(env, output, NULL) : NULL;
  jbyteArray failure = NULL;
  (void)type;
  // If an array could not be had, an OutOfMemoryError is pending.
  if (y) {
    Session session = {0};
    const char *error = run(&session, (spvl_string){(const char *)text, (size_t)(*env)->GetArrayLength(env, source)}, x,
                            (size_t)(*env)->GetArrayLength(env, input), y, (size_t)(*env)->GetArrayLength(env, output));
    if (error) failure = to_bytes(env, error);
    release(&session);
    (*env)->ReleaseFloatArrayElements(env, output, y, 0);
  }
  if (x) (*env)->ReleaseFloatArrayElements(env, input, x, JNI_ABORT);
  if (text) (*env)->ReleaseByteArrayElements(env, source, text, JNI_ABORT);
  return failure;
}
