#!/usr/bin/env bash
# Times both demos on each number of ranks, with mpirun's start, and then libfpa-mpi's calls on the last.
# Usage: scaling.sh BUILD-DIRECTORY [RANKS...]. By default: the CPU back end, a thread a rank, and 1 and 8 ranks.
set -euo pipefail
export LC_ALL=C FPA_BACKEND=${FPA_BACKEND:-cpu} OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}

build=$1
shift
(($#)) || set -- 1 8
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# scale 'COMMAND' RANKS...
scale() {
    local ranks start output first_output first_seconds seconds command
    read -ra command <<<"$1"
    echo "$1"
    for ranks in "${@:2}"; do
        start=$EPOCHREALTIME
        output=$(mpirun -n "$ranks" "$build/src/programs/${command[0]}" "${command[@]:1}" 2>"$log") || {
            cat "$log" >&2
            exit 1
        }
        seconds=$(awk "BEGIN { print $EPOCHREALTIME - $start }")
        if [[ $output != "${first_output=$output}" ]]; then
            echo "scaling: $ranks ranks print other results than $2" >&2
            exit 1
        fi
        awk "BEGIN { printf \"%5d ranks %8.2f s %6.2f times as fast as $2\n\", $ranks, $seconds,
                     ${first_seconds=$seconds} / $seconds }"
    done
}

echo "FPA_BACKEND=$FPA_BACKEND OMP_NUM_THREADS=$OMP_NUM_THREADS, $(nproc --all) processors"
scale 'fpa-henon orbit --orbits 100000 --steps 1000' "$@"
scale 'fpa-henon sink --a 1:1.4 --count 8000' "$@"
scale 'fpa-eigen --beta 7/4 --order 500' "$@"
mpirun -n "${!#}" "$build/bench/fpa-bench-mpi"
