#!/usr/bin/env bash
# Runs the tour of the kernels under compute-sanitizer.
# Usage: sanitize_card.sh BUILD-DIRECTORY [TOOL...]. The tools are by default memcheck, racecheck and synccheck.
set -euo pipefail

tour=$1/test/tour
export FPA_BACKEND=cuda FPA_TEST_REQUIRE_CUDA=1 CK_FORK=no OMP_NUM_THREADS=1
export FPA_CACHE_DIR=${FPA_CACHE_DIR:-$1/test/kernel-cache} PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
shift
(($#)) || set -- memcheck racecheck synccheck

# Processes take turns on the card, so more of them would only wait for each other's launches.
shards=4

# check TOOL SHARD. A race within a warp is only a warning, which the summary counts.
check() {
    local log start=$SECONDS
    if log=$(compute-sanitizer --tool "$1" --error-exitcode 1 --print-limit 5 "$tour" "$2" "$shards" 2>&1) &&
        grep -qE 'SUMMARY: 0 (errors|hazards)' <<<"$log"; then
        echo "$1, shard $2: clean, in $((SECONDS - start)) s"
    else
        printf '%s\n%s, shard %s: FAILED\n' "$log" "$1" "$2"
        return 1
    fi
}

status=0
for tool; do
    processes=()
    for ((shard = 0; shard < shards; shard++)); do
        check "$tool" "$shard" &
        processes+=($!)
    done
    for process in "${processes[@]}"; do wait "$process" || status=1; done
done
exit $status
