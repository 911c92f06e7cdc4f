#!/usr/bin/env bash
# fpa.h compiles alone, and warns of a null buffer. Usage: header.sh LANGUAGE STANDARD COMPILER [FLAG...]
set -euo pipefail

compiler=("${@:3}" -x "$1" "-std=$2" -Wall -Wextra -Wpedantic -Werror -fsyntax-only -)

# compile BUFFER: a program that passes it to fpa_set_ui.
compile() {
    "${compiler[@]}" <<EOF
#include <fpa.h>
#include <fpa.h>
fpa_status_t set(fpa_t x, const uint64_t *v);
fpa_status_t set(fpa_t x, const uint64_t *v) { (void)v; return fpa_set_ui(x, $1); }
EOF
}

compile v
if diagnostics=$(compile 0 2>&1) || [[ $diagnostics != *nonnull* ]]; then
    echo "fpa_set_ui(x, 0) drew no warning of a null argument: $diagnostics" >&2
    exit 1
fi
