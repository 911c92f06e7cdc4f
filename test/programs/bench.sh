#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME bench.sh FPA-BENCH
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
bench=$1

exits 0 "$bench" rates calls transfers --quick --bits 256 --count 70 --ops add,div,sqrt --modes N,NA \
    --data random,gaps,exact,scalar --csv "$scratch/csv"
has stdout '^Bandwidth: [0-9.]+ GB/s'
has stdout '^ +256 sqrt +NA +70 +[0-9.]+ '
has stdout '^fpa_get_mpfr +[0-9.]+ GB/s$'
has csv '^section,backend,operation,'
has csv "^rates,$FPA_BACKEND,div,exact,NA,256,,70,.*,ok$"
has csv "^warm_call,$FPA_BACKEND,add,"
[[ $FPA_BACKEND == cpu ]] || has csv "^first_call_cached,$FPA_BACKEND,add,"
[[ $(awk -F, '{ print NF }' "$scratch/csv" | sort -u | wc -l) == 1 ]] || complain "the CSV rows differ in length"

if [[ $FPA_BACKEND == cpu ]]; then
    exits 0 "$bench" workload --count 20
    has stdout '^ +8192 sqrt +20 '
fi

exits 0 "$bench" --help
has stdout '^  --lanes '
refuses "no section 'rate'" "$bench" rate
refuses "no operation 'pow'" "$bench" --ops add,pow
refuses "--bits: '65537'" "$bench" --bits 65537
refuses 'not a power of two' "$bench" --lanes 3
refuses '--count needs a value' "$bench" --count
exits 1 "$bench" --csv "$scratch/absent/csv"
has stderr 'cannot write'

finish
