cmake_minimum_required(VERSION 3.18)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(spvlower VERSION ${version} DESCRIPTION "Lowers MLIR kernels to SPIR-V on the device" LANGUAGES C)

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(SPVLOWER_MIN_SIZE "Optimise for size, and keep every feature" OFF)
option(SPVLOWER_SMALL "Optimise for size, and leave out the planner, the printer and the bytecode reader" OFF)
option(SPVLOWER_FAST "Optimise for speed, whatever the size" OFF)
set(SPVLOWER_UNWIND_TABLES "" CACHE STRING
    "Whether to keep the tables that debuggers and profilers walk the stack with. Empty means ON, but OFF for size")
option(SPVLOWER_INSTALL "Install the libraries, headers and package files" ${is_top_level})

if(APPLE)
  set(platform apple)
elseif(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
  set(platform msvc)
elseif(MINGW)
  set(platform mingw)
elseif(ANDROID OR CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(platform elf)
else()
  message(FATAL_ERROR "spvlower needs a toolchain for ELF, macOS, iOS or Windows.")
endif()

include(ffi/cmake/RustTarget.cmake)
include(ffi/cmake/SealedObject.cmake)

set(sources "${sealed_object}")
# Xcode links no target that has nothing to compile, and MSVC's linker learns of the C runtime from a compiled file.
if(XCODE OR platform STREQUAL "msvc")
  file(CONFIGURE OUTPUT empty.c CONTENT "typedef int spvlower_is_written_in_rust;\n")
  list(APPEND sources "${PROJECT_BINARY_DIR}/empty.c")
endif()
add_library(spvlower_static STATIC ${sources})
add_library(spvlower_shared SHARED ${sources})
foreach(kind static shared)
  add_library(spvlower::${kind} ALIAS spvlower_${kind})
  add_dependencies(spvlower_${kind} spvlower_sealed)
  set_target_properties(spvlower_${kind} PROPERTIES OUTPUT_NAME spvlower EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(spvlower_${kind} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

include(ffi/cmake/SharedLibrary.cmake)

add_library(spvlower INTERFACE)
add_library(spvlower::spvlower ALIAS spvlower)
if(BUILD_SHARED_LIBS)
  target_link_libraries(spvlower INTERFACE spvlower_shared)
else()
  target_link_libraries(spvlower INTERFACE spvlower_static)
endif()

if(SPVLOWER_INSTALL)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spvlower)
  install(TARGETS spvlower spvlower_static spvlower_shared EXPORT spvlower)
  install(EXPORT spvlower NAMESPACE spvlower:: FILE spvlowerConfig.cmake DESTINATION ${package_dir})
  write_basic_package_version_file(spvlowerConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/spvlowerConfigVersion.cmake DESTINATION ${package_dir})
  install(DIRECTORY include/ TYPE INCLUDE)
  install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/spvlower)

  # Relative to the file itself, so that `--install --prefix` and a moved package both work.
  file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(ffi/cmake/spvlower.pc.in spvlower.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/spvlower.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
