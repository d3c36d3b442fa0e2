# A stand-in for the NDK's toolchain file, for scripts/build-android on a machine without one. It is enough for this
# library, which includes no header and imports six functions; it cannot build an application.

set(CMAKE_SYSTEM_NAME Linux)
set(ANDROID TRUE)
set(ANDROID_PLATFORM_LEVEL 24)
set(clang_target_arm64-v8a aarch64-linux-android24)
set(clang_target_armeabi-v7a armv7a-linux-androideabi24)
set(clang_target_x86_64 x86_64-linux-android24)

set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET ${clang_target_${ANDROID_ABI}})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ANDROID_ABI)
find_program(CMAKE_LINKER ld.lld REQUIRED)
find_program(CMAKE_OBJCOPY llvm-objcopy REQUIRED)

# The shared library links against a stub with bionic's soname.
set(stub "${CMAKE_BINARY_DIR}/bionic/libc.so")
set(link_flags -nostdlib -fuse-ld=lld)
if(NOT EXISTS "${stub}")
  file(WRITE "${stub}.c" "")
  foreach(name abort memcmp memcpy memmove memset)
    file(APPEND "${stub}.c" "void ${name}(void) {}\n")
  endforeach()
  execute_process(COMMAND clang --target=${CMAKE_C_COMPILER_TARGET} ${link_flags} -shared -ffreestanding
                          -Wl,-soname,libc.so "${stub}.c" -o "${stub}")
endif()
list(JOIN link_flags " " CMAKE_SHARED_LINKER_FLAGS_INIT)
set(CMAKE_C_STANDARD_LIBRARIES "\"${stub}\"" CACHE STRING "")
