# Sets how each platform links `spvlower_shared`: stripped, and exporting only the header's functions.

include(CheckCSourceCompiles)
include(CheckLinkerFlag)

# The ABI only grows, so the soname never changes. Android and Windows put no version in the name.
if(NOT ANDROID AND NOT WIN32)
  set_target_properties(spvlower_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()

if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/Exports.cmake)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/spvlower.h)
  list(JOIN exports "\n" export_lines)
  file(CONFIGURE OUTPUT spvlower.def CONTENT "EXPORTS\n${export_lines}\n")
  target_sources(spvlower_shared PRIVATE "${PROJECT_BINARY_DIR}/spvlower.def")
  set_target_properties(spvlower_shared PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS OFF)
endif()

if(platform STREQUAL "apple")
  target_link_options(spvlower_shared PRIVATE LINKER:-dead_strip,-S,-x)
elseif(platform STREQUAL "msvc")
  # spvlower.lib is the static library.
  set_target_properties(spvlower_shared PROPERTIES IMPORT_SUFFIX .dll.lib)
  target_link_options(spvlower_shared PRIVATE LINKER:/OPT:REF,/INCREMENTAL:NO)
elseif(platform STREQUAL "mingw")
  target_link_options(spvlower_shared PRIVATE -s -static-libgcc LINKER:--gc-sections)
else()
  # There are no constructors to run, and the start files would add imports.
  target_link_options(spvlower_shared PRIVATE -nostartfiles -s LINKER:--gc-sections,--no-undefined,-z,noexecstack)
endif()

if(ANDROID)
  target_link_options(spvlower_shared PRIVATE LINKER:-z,max-page-size=16384)
  if(ANDROID_PLATFORM_LEVEL GREATER_EQUAL 23)
    target_link_options(spvlower_shared PRIVATE LINKER:--pack-dyn-relocs=android)
  endif()
elseif(platform STREQUAL "elf")
  # An older loader would skip packed relocations without a word.
  check_c_source_compiles("#include <features.h>\nint main(void) { return sizeof(char[__GLIBC_PREREQ(2, 36) ? 1 : -1]); }"
                          SPVLOWER_LOADER_HAS_RELR)
  check_linker_flag(C LINKER:--fatal-warnings,-z,pack-relative-relocs SPVLOWER_LINKER_HAS_RELR)
  if(SPVLOWER_LOADER_HAS_RELR AND SPVLOWER_LINKER_HAS_RELR)
    target_link_options(spvlower_shared PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
endif()
