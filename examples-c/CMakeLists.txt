# Builds the examples against an installed spvlower:
#   cmake -S examples-c -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
#   ctest --test-dir build/examples
cmake_minimum_required(VERSION 3.18)
project(spvlower_examples LANGUAGES C CXX)

find_package(spvlower REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
enable_testing()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")

# kernels/NAME.mlir or networks/NAME.mlir becomes the string NAME_mlir in NAME.mlir.h.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.mlir networks/*.mlir)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
foreach(kernel ${kernels})
  get_filename_component(name ${kernel} NAME_WE)
  file(READ ${kernel} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${hex})
  file(CONFIGURE OUTPUT ${name}.mlir.h CONTENT "static const char ${name}_mlir[] = {${bytes} 0};\n")
endforeach()
include_directories(${PROJECT_BINARY_DIR})

add_library(gpu STATIC gpu.c)
target_link_libraries(gpu PUBLIC spvlower::spvlower Vulkan::Vulkan)

function(example source label)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE spvlower::spvlower ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${label})
endfunction()

example(quickstart.cpp host)
example(convert_type.c host)
example(fixed_buffer.c host)
example(threads.cpp host Threads::Threads)
example(bool_mask.c gpu gpu)
example(engine.cpp gpu gpu)
example(driver_kernel.c gpu gpu)
example(fuse.cpp gpu gpu)
example(network.cpp gpu gpu)
target_sources(network PRIVATE run_model.cpp)
target_compile_definitions(network PRIVATE NETWORK="${PROJECT_SOURCE_DIR}/networks/lines.mlir")
example(record_plan.c gpu gpu)
example(second_start.cpp gpu gpu)
