// What Microsoft's msvcrt.lib adds to the imports of the C runtime, and Wine's libraries lack.

// Every object that uses floating point names this.
int _fltused;

int _DllMainCRTStartup(void *library, unsigned long reason, void *reserved) {
  (void)library, (void)reason, (void)reserved;
  return 1;
}

// Rust's panics are C++ exceptions, whose descriptions point to the table of `type_info`. Nothing calls through it.
const void *const type_info_table __asm__("??_7type_info@@6B@") = 0;

// The directory of thread-local storage, which Rust's `std` uses. The linker sorts the variables between these two.
__attribute__((section(".tls"))) char tls_start = 0;
__attribute__((section(".tls$ZZZ"))) char tls_end = 0;
unsigned long _tls_index;
const void *const _tls_used[5] = {&tls_start, &tls_end, &_tls_index};
