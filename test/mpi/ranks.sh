#!/usr/bin/env bash
# Runs a test program on each number of ranks. Usage: FPA_BACKEND=NAME ranks.sh GIB-NEEDED PROGRAM RANKS...
set -u
# shellcheck source=test/mpi/launch.sh
source "$(dirname "$0")/launch.sh"

if (($(awk '/^MemAvailable:/ { print int($2 / 1048576) }' /proc/meminfo) < $1)); then
    echo "skipped: it needs $1 GiB of memory"
    exit 77
fi

for ranks in "${@:3}"; do
    # With two ranks fpa_mpi_init must keep the setting, and otherwise it shares out the cores.
    if ((ranks == 2)); then export OMP_NUM_THREADS=2; else unset OMP_NUM_THREADS; fi
    exits 0 on "$ranks" "$2"
done
finish
