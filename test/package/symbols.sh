#!/usr/bin/env bash
# A shared library exports exactly what some headers declare with FPA_API or FPI_SHARED.
# Usage: symbols.sh LIBRARY [GREP_OPTION] HEADER_OR_FOLDER...
set -euo pipefail
library=$1
shift

declared() {
    grep -rhoP --include='*.h' '^(FPA_API|FPI_SHARED) [^(]*?\K\w+(?=\()' "$@" | LC_ALL=C sort -u
}

# Sanitizers and some linkers add symbols of their own, with reserved names.
nm -D --defined-only "$library" | awk '$3 !~ /^_/ { print $3 }' | LC_ALL=C sort | diff -u <(declared "$@") -

# A thread that ends calls into the library, so a dlclose must not unmap it.
readelf --dynamic "$library" | grep NODELETE >/dev/null
