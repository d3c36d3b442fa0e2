# Builds the Rust library with cargo, and seals it into `sealed_object`.

if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT ANDROID)
  message(FATAL_ERROR "This CMake project needs an ELF toolchain, such as Linux's or Android's. Elsewhere, link the "
                      "archive from `cargo rustc --release -p spvlower-ffi --crate-type staticlib`.")
endif()

set(SPVLOWER_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
if(SPVLOWER_FAST)
  set(profile release)
elseif(SPVLOWER_SMALL)
  set(profile small)
else()
  set(profile library)
endif()
set(cargo_feature_flags "")
if(SPVLOWER_SMALL)
  set(cargo_feature_flags --no-default-features)
endif()

file(GLOB_RECURSE rust_sources CONFIGURE_DEPENDS core/src/*.rs ffi/src/*.rs)
set(archive "${SPVLOWER_CARGO_TARGET_DIR}/${rust_target}/${profile}/libspvlower.a")
# Not every generator reruns a command that changed, so the options are in the name.
string(MAKE_C_IDENTIFIER "${profile}_${SPVLOWER_SMALL}_${SPVLOWER_UNWIND_TABLES}_${rust_target}" variant)
set(sealed_object "${PROJECT_BINARY_DIR}/spvlower_${variant}.o")
add_custom_command(
  OUTPUT "${sealed_object}"
  COMMAND "${CMAKE_COMMAND}" -E chdir "${PROJECT_SOURCE_DIR}"
          "${CMAKE_COMMAND}" -E env --unset=CARGO_BUILD_TARGET --unset=MAKEFLAGS ${cargo_environment}
          "${SPVLOWER_CARGO}" rustc --locked --package spvlower-ffi --crate-type staticlib --profile ${profile}
          --target-dir "${SPVLOWER_CARGO_TARGET_DIR}" ${cargo_feature_flags} ${cargo_target_flags}
  COMMAND "${CMAKE_COMMAND}" -DARCHIVE=${archive} -DHEADER=${PROJECT_SOURCE_DIR}/include/spvlower.h
          -DOUTPUT=${sealed_object} -DUNWIND_TABLES=${SPVLOWER_UNWIND_TABLES}
          -DAR=${CMAKE_AR} -DLINKER=${CMAKE_LINKER} -DOBJCOPY=${CMAKE_OBJCOPY} -P ${CMAKE_CURRENT_LIST_DIR}/Seal.cmake
  DEPENDS ${rust_sources} Cargo.toml Cargo.lock core/Cargo.toml core/build.rs ffi/Cargo.toml ffi/cmake/Seal.cmake
  COMMENT "Building and sealing spvlower"
  VERBATIM USES_TERMINAL)
set_source_files_properties("${sealed_object}" PROPERTIES EXTERNAL_OBJECT TRUE GENERATED TRUE)
# Both libraries wait for this target, or a parallel build would run the command twice at once.
add_custom_target(spvlower_sealed DEPENDS "${sealed_object}")
