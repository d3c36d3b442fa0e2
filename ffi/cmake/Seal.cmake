# Links Rust's ARCHIVE into OUTPUT, one object file that defines only the functions of HEADER. Run with `cmake -P`.
#
# The archive also defines weak `sqrt`, `floor`, `fma` and others, which would replace the application's, and symbols
# that clash with a second Rust library.

cmake_minimum_required(VERSION 3.18)

function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "Sealing spvlower failed (${status}): ${ARGN}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(STRINGS "${HEADER}" declarations REGEX "^[a-z].*spvl_[a-z0-9_]+\\(")
list(FILTER declarations EXCLUDE REGEX "^(static|typedef) ")
string(REGEX MATCHALL "spvl_[a-z0-9_]+\\(" roots "${declarations}")
list(TRANSFORM roots REPLACE "^(.*)\\($" "--undefined=\\1")

set(unused .llvmbc .llvmcmd .group .comment)
if(NOT UNWIND_TABLES)
  list(APPEND unused .eh_frame .ARM.exidx* .ARM.extab*)
endif()
list(TRANSFORM unused PREPEND --remove-section=)

# lld learns the architecture only from an object file, so the library's own member goes first.
run("${AR}" t "${ARCHIVE}")
string(REGEX MATCH "spvlower-[^\r\n]*\\.o" member "${output}")
run("${AR}" x "${ARCHIVE}" ${member})
run("${LINKER}" -r --gc-sections ${roots} ${member} "${ARCHIVE}" -o "${OUTPUT}.open")
run("${OBJCOPY}" --wildcard --keep-global-symbol=spvl_* --strip-debug ${unused} "${OUTPUT}.open" "${OUTPUT}")
file(REMOVE ${member} "${OUTPUT}.open")
