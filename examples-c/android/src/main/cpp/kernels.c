// The native side of com.example.kernels.Kernels.
#include <jni.h>
#include <spvlower.h>

static void throw_new(JNIEnv *env, const char *class_name, const char *message) {
  const jclass type = (*env)->FindClass(env, class_name);
  if (type) (*env)->ThrowNew(env, type, message);
}

static jintArray lower(JNIEnv *env, spvl_context *context, spvl_string source, spvl_string preset) {
  spvl_options options = SPVL_INIT(spvl_options);
  spvl_target *target;
  spvl_module *module;
  spvl_status status = spvl_target_parse(context, preset, &target);
  options.target = target;
  if (!status) status = spvl_compile(context, source, spvl_str(""), &options, &module);
  if (status) {
    const char *type =
        status == SPVL_ERROR_OUT_OF_MEMORY ? "java/lang/OutOfMemoryError" : "java/lang/IllegalArgumentException";
    throw_new(env, type, spvl_context_diagnostic_text(context).data);
    return NULL;
  }
  const jsize count = (jsize)spvl_module_word_count(module);
  const jintArray words = (*env)->NewIntArray(env, count);
  if (words) (*env)->SetIntArrayRegion(env, words, 0, count, (const jint *)spvl_module_words(module));
  return words;
}

JNIEXPORT jintArray JNICALL Java_com_example_kernels_Kernels_lowerUtf8(JNIEnv *env, jclass type, jbyteArray source,
                                                                       jstring target) {
  const spvl_memory memory = spvl_heap_memory();
  spvl_context *context;
  (void)type;
  if (spvl_context_create(&memory, &context)) {
    throw_new(env, "java/lang/OutOfMemoryError", "no memory for a spvlower context");
    return NULL;
  }
  const size_t size = (size_t)(*env)->GetArrayLength(env, source);
  jbyte *text = (*env)->GetByteArrayElements(env, source, NULL);
  const char *preset = text ? (*env)->GetStringUTFChars(env, target, NULL) : NULL;
  const jintArray words =
      preset ? lower(env, context, (spvl_string){(const char *)text, size}, spvl_str(preset)) : NULL;
  if (preset) (*env)->ReleaseStringUTFChars(env, target, preset);
  if (text) (*env)->ReleaseByteArrayElements(env, source, text, JNI_ABORT);
  spvl_context_destroy(context);
  return words;
}
