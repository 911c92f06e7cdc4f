#!/usr/bin/env bash
# Usage: extract.sh PAGE. Prints the page's blocks of C, with their lines numbered as in the page.
set -eu
awk '/^```/ { inside = $0 == "```c"; if (inside) printf "#line %d \"%s\"\n", NR + 1, FILENAME; next } inside' "$1"
