# A stand-in for Xcode: clang, lld and an SDK of stubs. It can show that a program links, but the program cannot run.
# The command line sets CMAKE_SYSTEM_NAME and CMAKE_OSX_ARCHITECTURES.
set(CMAKE_C_COMPILER clang)
if(CMAKE_SYSTEM_NAME STREQUAL "iOS")
  set(CMAKE_C_COMPILER_TARGET arm64-apple-ios14)
else()
  set(CMAKE_C_COMPILER_TARGET arm64-apple-macos11)
endif()
set(CMAKE_OSX_SYSROOT "$ENV{APPLE_SDK}" CACHE PATH "")
set(CMAKE_MACOSX_BUNDLE OFF)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
foreach(kind EXE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -mlinker-version=600")
endforeach()
# Unlike Apple's ar, LLVM's cannot make a universal archive.
set(CMAKE_C_CREATE_STATIC_LIBRARY "llvm-libtool-darwin -static -o <TARGET> <OBJECTS>")
