#!/usr/bin/env bash
# The shared library exports exactly the committed list. Usage: symbols.sh LIBRARY LIST
set -euo pipefail

# Sanitizers and some linkers add symbols of their own, with reserved names.
nm -D --defined-only "$1" | awk '$3 !~ /^_/ { print $3 }' | LC_ALL=C sort | diff -u "$2" -

# A thread that ends calls into the library, so a dlclose must not unmap it.
readelf --dynamic "$1" | grep NODELETE >/dev/null
