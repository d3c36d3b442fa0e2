cmake_minimum_required(VERSION 3.18)
project(kernels LANGUAGES C)

find_package(spvlower REQUIRED CONFIG)

add_library(kernels SHARED kernels.c)
target_compile_options(kernels PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(kernels PRIVATE spvlower::spvlower)
target_link_options(kernels PRIVATE LINKER:-z,max-page-size=16384)
