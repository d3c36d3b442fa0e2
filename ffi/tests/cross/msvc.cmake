# A stand-in for Visual Studio: LLVM's versions of its tools, with Wine's headers and import libraries for the C runtime.
# MSVC_LIBRARIES names a folder that holds those libraries under Microsoft's names.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl)
set(CMAKE_C_COMPILER_TARGET x86_64-pc-windows-msvc)
set(CMAKE_C_FLAGS_INIT "/imsvc/usr/include/wine/wine/msvcrt /imsvc/usr/include/wine/wine/windows /D_UCRT /GS-")
set(CMAKE_C_STANDARD_LIBRARIES kernel32.lib CACHE STRING "")
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
foreach(kind EXE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "/MANIFEST:NO \"/LIBPATH:$ENV{MSVC_LIBRARIES}\"")
endforeach()
