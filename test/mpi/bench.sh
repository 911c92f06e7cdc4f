#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME bench.sh FPA-BENCH-MPI
set -u
# shellcheck source=test/mpi/launch.sh
source "$(dirname "$0")/launch.sh"

exits 0 on 3 "$1" --quick
has stdout "^3 ranks on the $FPA_BACKEND back end"
has stdout '^fpa_mpi_allgather +[0-9.]+ GB/s'
has stdout '^fpa_mpi_dot +[0-9.]+ M terms/s'
refuses "no option '--slow'" "$1" --slow
finish
