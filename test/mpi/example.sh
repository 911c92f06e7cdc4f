#!/usr/bin/env bash
# The program of docs/guide/clusters.md. Usage: FPA_BACKEND=NAME example.sh PROGRAM
set -u
# shellcheck source=test/mpi/launch.sh
source "$(dirname "$0")/launch.sh"

# The sum of 1/k^2 up to 10000, from exact fractions.
for ranks in 1 3; do
    exits 0 on $ranks "$1"
    has stdout '^1.644834071848059769806081833310310903538e0$'
done
finish
