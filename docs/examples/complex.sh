#!/usr/bin/env bash
# Runs the two complex examples on small sizes. Usage: complex.sh ROOTS SPECTRAL
set -euo pipefail

# The roots of the series up to z^n add up to -n, and their reciprocals to -1.
"$1" 24 | tee /dev/stderr | awk '!/^#/ { n++; sum += $1; inverse += $1 / ($1 * $1 + $2 * $2) }
    END { exit !(n == 24 && (sum + 24) ^ 2 < 1e-20 && (inverse + 1) ^ 2 < 1e-20) }'

# Each doubling more than squares the error.
"$2" 40 | tee /dev/stderr | awk '{ bad += !($NF < (NR == 1 ? 1e-2 : before * before)); before = $NF } END { exit bad || NR != 3 }'
