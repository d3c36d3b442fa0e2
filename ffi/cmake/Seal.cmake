# Turns Rust's ARCHIVES, one for each architecture, into OUTPUT, from which both libraries are made. Run with `cmake -P`.
#
# An archive has one member with all of spvlower, and Rust's compiler builtins in the others. The builtins are also in
# every other Rust library. On ELF they include weak `sqrt`, `floor` and `fma`, which would replace the application's.

cmake_minimum_required(VERSION 3.18)

function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "Sealing spvlower failed (${status}): ${ARGN}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(extract_own_member archive object)
  run("${AR}" t "${archive}")
  string(REGEX MATCH "spvlower-[^\r\n]*\\.o" member "${output}")
  run("${AR}" x "${archive}" ${member})
  file(RENAME ${member} "${object}")
endfunction()

# Links in the builtins that spvlower calls, and makes every symbol local but the header's functions.
function(seal_elf)
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Exports.cmake)
  list(TRANSFORM exports PREPEND --undefined=)
  set(unused .llvmbc .llvmcmd .group .comment)
  if(NOT UNWIND_TABLES)
    list(APPEND unused .eh_frame .ARM.exidx* .ARM.extab*)
  endif()
  list(TRANSFORM unused PREPEND --remove-section=)

  # lld learns the architecture only from an object file, so the library's own member goes first.
  extract_own_member("${ARCHIVES}" "${OUTPUT}.own")
  run("${LINKER}" -r --gc-sections ${exports} "${OUTPUT}.own" "${ARCHIVES}" -o "${OUTPUT}.open")
  run("${OBJCOPY}" --wildcard --keep-global-symbol=spvl_* --strip-debug ${unused} "${OUTPUT}.open" "${OUTPUT}")
  file(REMOVE "${OUTPUT}.own" "${OUTPUT}.open")
endfunction()

function(join_architectures)
  foreach(archive ${ARCHIVES})
    list(LENGTH slices number)
    extract_own_member("${archive}" "${OUTPUT}.${number}")
    list(APPEND slices "${OUTPUT}.${number}")
  endforeach()
  run("${LIPO}" -create ${slices} -output "${OUTPUT}")
  file(REMOVE ${slices})
endfunction()

list(LENGTH ARCHIVES count)
if(PLATFORM STREQUAL "elf")
  seal_elf()
elseif(PLATFORM STREQUAL "msvc")
  # MSVC has no 128-bit division, so the builtins stay. Its linker takes only the members that it needs.
  run("${CMAKE_COMMAND}" -E copy "${ARCHIVES}" "${OUTPUT}")
elseif(count EQUAL 1)
  # Apple's and MinGW's toolchains have the same builtins, for C's `__int128`.
  extract_own_member("${ARCHIVES}" "${OUTPUT}")
else()
  join_architectures()
endif()
# An extracted or copied file may keep an old time, and would then be made again by every build.
file(TOUCH "${OUTPUT}")
