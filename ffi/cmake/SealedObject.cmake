# Builds the Rust library with cargo, and seals it into `sealed_object`.

set(SPVLOWER_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
if(SPVLOWER_FAST AND SPVLOWER_MIN_SIZE)
  message(FATAL_ERROR "SPVLOWER_FAST and SPVLOWER_MIN_SIZE exclude each other. Set only one of them.")
elseif(SPVLOWER_FAST)
  set(profile release)
elseif(SPVLOWER_MIN_SIZE OR SPVLOWER_SMALL)
  set(profile small)
else()
  set(profile library)
endif()
set(cargo_feature_flags "")
if(SPVLOWER_SMALL)
  set(cargo_feature_flags --no-default-features)
endif()
set(unwind_tables "${SPVLOWER_UNWIND_TABLES}")
if(unwind_tables STREQUAL "" AND (SPVLOWER_MIN_SIZE OR SPVLOWER_SMALL))
  set(unwind_tables OFF)
elseif(unwind_tables STREQUAL "")
  set(unwind_tables ON)
endif()
# Small x86 code pushes and pops often. Without a frame pointer, each of those takes a row of the unwind tables.
set(cargo_config_flags "")
if(unwind_tables AND profile STREQUAL "small" AND platform STREQUAL "elf"
   AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64|amd64")
  set(cargo_config_flags --config "build.rustflags=['-Cforce-frame-pointers=yes']")
endif()

file(GLOB_RECURSE rust_sources CONFIGURE_DEPENDS core/src/*.rs ffi/src/*.rs)
set(archive_name libspvlower.a)
set(object_extension o)
if(platform STREQUAL "msvc")
  set(archive_name spvlower.lib)
  set(object_extension lib)
endif()
set(cargo
  "${CMAKE_COMMAND}" -E chdir "${PROJECT_SOURCE_DIR}"
  "${CMAKE_COMMAND}" -E env --unset=CARGO_BUILD_TARGET --unset=MAKEFLAGS ${cargo_environment}
  "${SPVLOWER_CARGO}" rustc --locked --package spvlower-ffi --crate-type staticlib --profile ${profile}
  --target-dir "${SPVLOWER_CARGO_TARGET_DIR}" ${cargo_feature_flags} ${cargo_config_flags} ${cargo_std_flags})
set(cargo_commands "")
set(archives "")
foreach(target ${rust_targets})
  list(APPEND cargo_commands COMMAND ${cargo} --target ${target})
  list(APPEND archives "${SPVLOWER_CARGO_TARGET_DIR}/${target}/${profile}/${archive_name}")
endforeach()
if(NOT rust_targets)
  set(cargo_commands COMMAND ${cargo})
  set(archives "${SPVLOWER_CARGO_TARGET_DIR}/${profile}/${archive_name}")
endif()
list(LENGTH archives archive_count)
if(archive_count GREATER 1)
  find_program(SPVLOWER_LIPO NAMES lipo llvm-lipo NO_CMAKE_FIND_ROOT_PATH REQUIRED)
endif()

# Not every generator reruns a command that changed, so the options are in the name.
string(MAKE_C_IDENTIFIER "${profile}_${SPVLOWER_SMALL}_${unwind_tables}_${rust_targets}" variant)
set(sealed_object "${PROJECT_BINARY_DIR}/spvlower_${variant}.${object_extension}")
add_custom_command(
  OUTPUT "${sealed_object}"
  ${cargo_commands}
  COMMAND "${CMAKE_COMMAND}" -DPLATFORM=${platform} "-DARCHIVES=${archives}" -DOUTPUT=${sealed_object}
          -DUNWIND_TABLES=${unwind_tables} -DAR=${CMAKE_AR} -DLINKER=${CMAKE_LINKER}
          -DOBJCOPY=${CMAKE_OBJCOPY} -DLIPO=${SPVLOWER_LIPO} -P ${CMAKE_CURRENT_LIST_DIR}/Seal.cmake
  DEPENDS ${rust_sources} Cargo.toml Cargo.lock core/Cargo.toml core/build.rs ffi/Cargo.toml ffi/cmake/Seal.cmake
          include/spvlower.h
  COMMENT "Building and sealing spvlower"
  VERBATIM USES_TERMINAL)
set_source_files_properties("${sealed_object}" PROPERTIES EXTERNAL_OBJECT TRUE GENERATED TRUE)
# Both libraries wait for this target, or a parallel build would run the command twice at once.
add_custom_target(spvlower_sealed DEPENDS "${sealed_object}")
