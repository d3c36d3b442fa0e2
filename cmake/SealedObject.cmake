# Builds the Rust library, and links it into `sealed_object`: one object file that defines only the header's functions.
#
# Rust's own archive also defines weak `sqrt`, `floor`, `fma` and others, which would replace the application's, and
# symbols that clash with a second Rust library.

if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT ANDROID)
  message(FATAL_ERROR "This CMake project needs an ELF toolchain, such as Linux's or Android's. Elsewhere, link the "
                      "archive from `cargo rustc --release -p spvlower-ffi --crate-type staticlib`.")
endif()

set(SPVLOWER_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
if(SPVLOWER_SMALL)
  set(profile small)
  set(cargo_feature_flags --no-default-features)
else()
  set(profile release)
  set(cargo_feature_flags "")
endif()

set(unused_sections .llvmbc .llvmcmd .group .comment)
if(NOT SPVLOWER_UNWIND_TABLES)
  list(APPEND unused_sections .eh_frame .ARM.exidx* .ARM.extab*)
endif()
list(TRANSFORM unused_sections PREPEND --remove-section=)

set(header "${PROJECT_SOURCE_DIR}/include/spvlower.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" declarations REGEX "^[a-z].*spvl_[a-z0-9_]+\\(")
list(FILTER declarations EXCLUDE REGEX "^(static|typedef) ")
string(REGEX MATCHALL "spvl_[a-z0-9_]+\\(" roots "${declarations}")
list(TRANSFORM roots REPLACE "^(.*)\\($" "--undefined=\\1")

file(GLOB_RECURSE rust_sources CONFIGURE_DEPENDS core/src/*.rs ffi/src/*.rs)
set(archive "${SPVLOWER_CARGO_TARGET_DIR}/${rust_target}/${profile}/libspvlower.a")
set(sealed_object "${PROJECT_BINARY_DIR}/spvlower.o")
add_custom_command(
  OUTPUT "${sealed_object}"
  COMMAND "${CMAKE_COMMAND}" -E env --unset=CARGO_BUILD_TARGET --unset=MAKEFLAGS ${cargo_environment}
          "${SPVLOWER_CARGO}" rustc --locked --package spvlower-ffi --crate-type staticlib --profile ${profile}
          --target-dir "${SPVLOWER_CARGO_TARGET_DIR}" ${cargo_feature_flags} ${cargo_target_flags}
  COMMAND "${CMAKE_LINKER}" -r --gc-sections ${roots} "${archive}" -o "${sealed_object}.open"
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=spvl_* --strip-debug ${unused_sections}
          "${sealed_object}.open" "${sealed_object}"
  DEPENDS ${rust_sources} Cargo.toml Cargo.lock core/Cargo.toml core/build.rs ffi/Cargo.toml
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building and sealing spvlower"
  VERBATIM USES_TERMINAL)
set_source_files_properties("${sealed_object}" PROPERTIES EXTERNAL_OBJECT TRUE GENERATED TRUE)
# Both libraries wait for this target, or a parallel build would run the command twice at once.
add_custom_target(spvlower_sealed DEPENDS "${sealed_object}")
