#!/usr/bin/env bash
# fpa-compile beside real processes, which end, fork and are killed while it compiles.
#   usage: helper.sh PROGRAM PROFILER
# shellcheck disable=SC2317 # exits calls the functions
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/../programs/expect.sh"
program=$1
backend=$FPA_BACKEND
export FPA_BACKEND=auto FPA_CACHE_DIR=$scratch/cache

# The emulator's compiler waits while the gate is shut, counts its runs, and fails if it is told to.
if [[ $backend == emulator ]]; then
    export FPA_EMULATOR_AUTO=1 FPA_EMULATOR_CXX=$scratch/cxx TMPDIR=$scratch
    cat >"$FPA_EMULATOR_CXX" <<EOF
#!/bin/sh
if [ "\$1" != --version ]; then
    while [ -e "$scratch/shut" ]; do sleep 0.05; done
    echo >>"$scratch/compiles"
    [ ! -e "$scratch/broken" ] || exit 1
fi
exec c++ "\$@"
EOF
    chmod +x "$FPA_EMULATOR_CXX"
fi

# Helpers are known by the cache in their environment.
await_helpers() {
    local name
    while read -r name; do
        while grep -qsaxzF "FPA_CACHE_DIR=$FPA_CACHE_DIR" "${name%/*}/environ"; do sleep 0.1; done
    done < <(grep -lsx fpa-compile /proc/[0-9]*/comm)
}

through_pipe() {
    "$@" 2>&1 | cat
    return "${PIPESTATUS[0]}"
}

kill_after_its_calls() {
    local line
    coproc sleeper { exec "$program" sleep; }
    read -r line <&"${sleeper[0]}"
    # shellcheck disable=SC2154
    kill -KILL "$sleeper_PID"
    echo "$line"
}

# None of these could end if it waited for the compiler, or if the helper held its output.
touch "$scratch/shut"
exits 0 through_pipe env FPA_LOG=1 "$program" exit
has stdout '^20 on the CPU$'
has stdout "^fpa: \[.* s\] back end $backend: "
has stdout 'the CPU stands in while this compiles: add \(up to 128 bits, 1 lane\)$'
has stdout 'kernels: 0 from the cache, 0 compiled, 2 still to compile; 0.00 s of waiting'
has stdout 'CPU: 2 calls in '
exits 0 "$program" fork
exits 0 kill_after_its_calls
has stdout ' on the CPU$'
rm "$scratch/shut"
await_helpers

exits 0 env FPA_LOG=1 "$program" exit
has stdout '^0 on the CPU$'
has stderr 'kernels: 2 from the cache, 0 compiled'
has stderr 'GPU: 2 launches'
if [[ $backend == emulator ]]; then
    exits 0 wc -l "$scratch/compiles"
    has stdout '^2 '
fi

exits 0 env NVTX_INJECTION64_PATH="$2" "$program" exit
has stdout '^push add \(up to 128 bits, 1 lane\)$'
has stdout '^pop$'

# A cache that was filled elsewhere, and copied.
cp -r "$FPA_CACHE_DIR" "$scratch/system"
exits 0 env FPA_SYSTEM_CACHE="$scratch/system" FPA_CACHE_SIZE=0 "$program" exit
has stdout '^0 on the CPU$'
is_empty stderr

# A program that inherits the helper can wait for all its children.
exits 0 env FPA_CACHE_DIR="$scratch/reaper" timeout 300 "$program" reap
has stdout '^20 on the CPU$'

# Programs that check, time or compile kernels never let the CPU stand in.
FPA_CACHE_DIR=$scratch/demo
exits 0 env FPA_LOG=1 "$FPA_HENON" orbit --prec 64 --orbits 2 --steps 2 --verify
has stderr 'compiled while the call waited, in .* s: loop of '
has stderr 'CPU: 0 calls in '

# A helper that is missing, or that ends at once, leaves the compiles to the program.
FPA_CACHE_DIR=$scratch/second
exits 0 env FPA_LOG=1 FPA_COMPILE_HELPER="$scratch/none" "$program" exit
has stdout '^0 on the CPU$'
has stderr 'calls wait for their kernels: FPA_COMPILE_HELPER is .*/none: No such file'
has stderr 'compiled while the call waited, in .* s: add '
FPA_CACHE_DIR=$scratch/third
touch "$scratch/broken"
exits 0 env FPA_COMPILE_HELPER=/bin/false "$program" exit

if [[ $backend == emulator ]]; then
    exits 0 "$program" exit
    has stdout '^20 on the CPU$'
    await_helpers
    exits 0 find "$FPA_CACHE_DIR" -name '*.kernel*'
    is_empty stdout

    # Without a cache the helper ends with the program, although the gate is shut.
    touch "$scratch/shut"
    exits 0 env FPA_CACHE_SIZE=0 "$program" exit
    await_helpers
fi

finish
