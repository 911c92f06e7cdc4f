#!/usr/bin/env bash
# A shard that compares nothing fails, whether or not Check forks.
# Usage: shards.sh PROGRAM, which is built from shards.c
set -euo pipefail
program=$1

# expect EFFORT SHARD STATUS WORDS
expect() {
    local output status=0
    output=$(FPA_TEST_EFFORT=$1 "$program" "$2" 3 2>&1) || status=$?
    [[ $status == "$3" && $output == *"$4"* ]] && return
    echo "with CK_FORK=$CK_FORK and effort $1, shard $2 should exit with $3 and say '$4'; it gave $status: $output" >&2
    exit 1
}

for CK_FORK in yes no; do
    export CK_FORK
    expect 1 0 0 'Checks: 1, Failures: 0'
    expect 1 1 1 'shard 1 of 3 compared nothing'
    expect 1 2 1 'shard 2 of 3 compared nothing'
    expect 0 2 77 'skipped'
done
