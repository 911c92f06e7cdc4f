#!/bin/sh
# Writes a C file that does not compile if a row of ir/table.h has no device function in the kernel files.
#   usage: check_rows.sh OUTPUT FILE...
set -eu
output=$1
shift

{
    # A macro for each function that stands directly in a namespace, and then a use of one for each row.
    awk '/^namespace / { space = $2; sub(/.*::/, "", space) }
         /^FPA_DEVICE / && match($0, /[a-z_0-9]+\(/) {
             print "#define device_function_" space "_" substr($0, RSTART, RLENGTH - 1) " 1"
         }' "$@"
    cat <<'END'
#define DEFINED(space, name) _Static_assert(device_function_##space##_##name, "");
#define FLOAT(code, name, ...) DEFINED(real, name)
#define FUNCTION FLOAT
#define OTHER_FUNCTION FLOAT
#define HOST_FUNCTION(...)
#define HOST_OTHER(...)
#define COMPLEX FLOAT
#define HOST_COMPLEX(...)
#define INTEGER(code, name, ...) DEFINED(integer, name)
#define SECRET INTEGER
#include "ir/table.h"
END
} >"$output"
