#!/usr/bin/env bash
# Runs the least effort of the tests that reach the kernels under compute-sanitizer, on all cores.
# Usage: sanitize_card.sh BUILD-DIRECTORY [TOOL...]. The tools are by default memcheck, racecheck and synccheck.
set -euo pipefail

tests=$1/test
shift
(($#)) || set -- memcheck racecheck synccheck
export FPA_BACKEND=cuda FPA_TEST_REQUIRE_CUDA=1 FPA_TEST_EFFORT=0 CK_FORK=no OMP_NUM_THREADS=1
export FPA_CACHE_DIR=${FPA_CACHE_DIR:-$tests/kernel-cache} PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

# Between them, these have every operation and every kernel of huge integers, sums and matrices.
programs=(curves modular function huge_modular huge_division huge_product huge_linear huge_convert matmul matmul_large
    arithmetic derived recordings integer_arithmetic integer_division integer_transfer modular_calls rsa sums sums_long
    sums_extremes factor_exact scalar_divisor modular_loops function_loops view_transfer machine export generated compare
    precision)
if [[ -x $tests/mpi/sums ]]; then
    programs+=(mpi/sums)
else
    echo 'skipped: the kernel of partial sums, since there is no MPI'
fi

# check TESTS TOOL PROGRAM. Tests ask for more memory than there is, so a call that the driver refuses is no finding.
# A race within a warp is only a warning, which the summary counts.
check() {
    local log start=$SECONDS
    if log=$(compute-sanitizer --tool "$2" --error-exitcode 1 --report-api-errors no --print-limit 5 "$1/$3" 2>&1) &&
        grep -qE 'SUMMARY: 0 (errors|hazards)' <<<"$log"; then
        echo "$2 $3: clean, in $((SECONDS - start)) s"
    else
        printf '%s\n%s %s: FAILED\n' "$log" "$2" "$3"
        return 1
    fi
}
export -f check

for program in "${programs[@]}"; do
    for tool; do echo "$tool" "$program"; done
done | xargs -n 2 -P "$(nproc)" bash -c 'check "$@"' check "$tests"
echo "all are clean"
