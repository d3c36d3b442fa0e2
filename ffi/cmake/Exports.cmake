# Sets `exports` to the names of the functions that spvlower.h declares.

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../include/spvlower.h" declarations REGEX "^[a-z].*spvl_[a-z0-9_]+\\(")
list(FILTER declarations EXCLUDE REGEX "^(static|typedef) ")
string(REGEX MATCHALL "spvl_[a-z0-9_]+\\(" exports "${declarations}")
list(TRANSFORM exports REPLACE "\\($" "")
