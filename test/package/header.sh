#!/usr/bin/env bash
# Each public header compiles alone, and warns of a null buffer. Usage: header.sh LANGUAGE STANDARD COMPILER [FLAG...]
set -euo pipefail

compiler=("${@:3}" -x "$1" "-std=$2" -Wall -Wextra -Wpedantic -Werror -fsyntax-only -)

# compile PREFIX BUFFER: a program that passes it to PREFIX_set_ui.
compile() {
    "${compiler[@]}" <<EOF
#include <$1.h>
#include <$1.h>
fpa_status_t set($1_t x, const uint64_t *v);
fpa_status_t set($1_t x, const uint64_t *v) { (void)v; return $1_set_ui(x, $2); }
EOF
}

for prefix in fpa mpa; do
    compile "$prefix" v
    if diagnostics=$(compile "$prefix" 0 2>&1) || [[ $diagnostics != *nonnull* ]]; then
        echo "${prefix}_set_ui(x, 0) drew no warning of a null argument: $diagnostics" >&2
        exit 1
    fi
done

"${compiler[@]}" <<EOF
#ifdef WITH_MPC
#include <fpc.h>
#include <fpc.h>
#endif
typedef int not_empty;
EOF
