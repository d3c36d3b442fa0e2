cmake_minimum_required(VERSION 3.18)
project(lines LANGUAGES C)

find_package(spvlower REQUIRED CONFIG)

add_library(lines SHARED model.c)
target_compile_options(lines PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(lines PRIVATE spvlower::spvlower vulkan)
target_link_options(lines PRIVATE LINKER:-z,max-page-size=16384)
