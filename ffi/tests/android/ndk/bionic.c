// The calls of Rust's standard library for Android in which bionic differs from glibc.
#include <errno.h>
#include <stddef.h>
#include <string.h>

void *__real_dlopen(const char *name, int flags);
int __real_pthread_create(void *thread, const void *attributes, void *(*start)(void *), void *argument);
int __xpg_strerror_r(int error, char *text, size_t size);

int *__errno(void) { return &errno; }

int __wrap_strerror_r(int error, char *text, size_t size) { return __xpg_strerror_r(error, text, size); }

// Android's loader has no version in its name. Debian's lavapipe also needs the math library among the global symbols.
void *__wrap_dlopen(const char *name, int flags) {
  enum { NOW_AND_GLOBAL = 0x102 };
  __real_dlopen("libm.so.6", NOW_AND_GLOBAL);
  return __real_dlopen(name && !strcmp(name, "libvulkan.so") ? "libvulkan.so.1" : name, flags);
}

// glibc's attributes are larger than bionic's, so threads get the default ones.
int __wrap_pthread_attr_init(void) { return 0; }
int __wrap_pthread_attr_setstacksize(void) { return 0; }
int __wrap_pthread_attr_destroy(void) { return 0; }

int __wrap_pthread_create(void *thread, const void *attributes, void *(*start)(void *), void *argument) {
  (void)attributes;
  return __real_pthread_create(thread, NULL, start, argument);
}
