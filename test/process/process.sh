#!/usr/bin/env bash
# What only a new process shows: the choice of back end, the default error handler and the disk cache.
# Usage: process.sh FIRST_CALL. With FPA_BACKEND=emulator or cuda it checks the cache, and otherwise the choice.
set -euo pipefail

program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export FPA_CACHE_DIR=$scratch/cache

# expect STDOUT STDERR [VARIABLE=VALUE...]. The first two are patterns, and stderr has at most one line.
expect() {
    local out err
    out=$(env "${@:3}" "$program" 2>"$scratch/stderr")
    err=$(<"$scratch/stderr")
    # shellcheck disable=SC2053
    [[ $out == $1 && $err == $2 && $(wc -l <"$scratch/stderr") == $((${#err} > 0)) ]] && return
    printf 'with %s\nexpected stdout: %s\ngot: %s\nexpected stderr: %s\ngot: %s\n' "${*:3}" "$1" "$out" "$2" "$err" >&2
    exit 1
}

check_choice() {
    local refused='status 5, back end none' no_card=CUDA_VISIBLE_DEVICES=
    expect 'sum 42, back end cpu, compiled 0, read 0' '' FPA_BACKEND=cpu
    expect 'sum 42, back end cpu*' '' FPA_BACKEND=auto "$no_card"
    expect 'sum 42, back end cpu*' '' -u FPA_BACKEND "$no_card"
    expect "$refused" 'fpa_init: FPA_BACKEND=cuda is unusable: ?*' FPA_BACKEND=cuda "$no_card"
    expect "$refused" 'fpa_init: FPA_BACKEND=opencl *auto*cuda*cpu*emulator*' FPA_BACKEND=opencl
    expect "$refused" 'fpa_init: FPA_BACKEND=*' FPA_BACKEND=$'two\nlines'
}

check_cache() {
    local sum="sum 42, back end $FPA_BACKEND"
    expect "$sum, compiled 1, read 0" ''
    expect "$sum, compiled 0, read 1" ''
    expect "$sum, compiled 1, read 0" '' FPA_LANES=32
    expect 'status 5, back end none' 'fpa_init: *FPA_LANES*' FPA_LANES=3

    # Eight race for an empty cache, and leave one sound file.
    rm -r "$FPA_CACHE_DIR"
    local racers=() racer files
    for racer in {1..8}; do
        "$program" >"$scratch/racer-$racer" 2>&1 &
        racers+=($!)
    done
    for racer in "${racers[@]}"; do wait "$racer"; done
    [[ $(cat "$scratch"/racer-* | grep -c "^$sum, ") == 8 ]]
    mapfile -t files < <(find "$FPA_CACHE_DIR" -type f)
    ((${#files[@]} == 1))
    expect "$sum, compiled 0, read 1" ''

    # A corrupt file is replaced.
    printf corrupt | dd of="${files[0]}" bs=1 seek=2000 conv=notrunc status=none
    expect "$sum, compiled 1, read 0" ''
    expect "$sum, compiled 0, read 1" ''

    # A cache that is read-only is still read, and one that cannot be made costs a compile.
    chmod -R a-w "$FPA_CACHE_DIR"
    expect "$sum, compiled 0, read 1" ''
    expect "$sum, compiled 1, read 0" '' FPA_LANES=32
    chmod -R u+w "$FPA_CACHE_DIR"
    expect "$sum, compiled 1, read 0" '' FPA_CACHE_DIR=/dev/full/cache
}

unset FPA_LANES
case ${FPA_BACKEND:-} in
emulator | cuda) check_cache ;;
*) check_choice ;;
esac
