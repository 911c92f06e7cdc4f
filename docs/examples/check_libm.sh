#!/usr/bin/env bash
# Runs the example on a sample. Any usable C library rounds over nine in ten of those results correctly.
# Usage: check_libm.sh PROGRAM
set -euo pipefail

"$1" 65537 | tee /dev/stderr | awk '$3 == "of" && $4 == 65536 && 10 * $2 < $4 { good++ } END { exit good != 2 }'
