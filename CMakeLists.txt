cmake_minimum_required(VERSION 3.18)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(spvlower VERSION ${version} DESCRIPTION "Lowers MLIR kernels to SPIR-V on the device" LANGUAGES C)

include(CheckCSourceCompiles)
include(CheckLinkerFlag)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(SPVLOWER_SMALL "Optimise for size, and leave out the planner and the printer" OFF)
option(SPVLOWER_FAST "Optimise for speed, whatever the size" OFF)
option(SPVLOWER_UNWIND_TABLES "Keep the tables that debuggers and profilers walk the stack with" ON)
option(SPVLOWER_INSTALL "Install the libraries, headers and package files" ${is_top_level})

include(ffi/cmake/RustTarget.cmake)
include(ffi/cmake/SealedObject.cmake)

add_library(spvlower_static STATIC ${sealed_object})
add_library(spvlower_shared SHARED ${sealed_object})
foreach(kind static shared)
  add_library(spvlower::${kind} ALIAS spvlower_${kind})
  add_dependencies(spvlower_${kind} spvlower_sealed)
  set_target_properties(spvlower_${kind} PROPERTIES OUTPUT_NAME spvlower EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(spvlower_${kind} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

# There are no constructors to run, and the start files would add imports.
target_link_options(spvlower_shared PRIVATE -nostartfiles -s LINKER:--gc-sections,--no-undefined,-z,noexecstack)
if(ANDROID)
  target_link_options(spvlower_shared PRIVATE LINKER:-z,max-page-size=16384)
  if(ANDROID_PLATFORM_LEVEL GREATER_EQUAL 23)
    target_link_options(spvlower_shared PRIVATE LINKER:--pack-dyn-relocs=android)
  endif()
else()
  # The ABI only grows, so the soname never changes.
  set_target_properties(spvlower_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
  # An older loader would skip packed relocations without a word.
  check_c_source_compiles("#include <features.h>\nint main(void) { return sizeof(char[__GLIBC_PREREQ(2, 36) ? 1 : -1]); }"
                          SPVLOWER_LOADER_HAS_RELR)
  check_linker_flag(C LINKER:--fatal-warnings,-z,pack-relative-relocs SPVLOWER_LINKER_HAS_RELR)
  if(SPVLOWER_LOADER_HAS_RELR AND SPVLOWER_LINKER_HAS_RELR)
    target_link_options(spvlower_shared PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
endif()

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
