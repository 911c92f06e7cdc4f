#!/usr/bin/env bash
# The programs go on with fewer threads than they ask for. Usage: FPA_BACKEND=cpu limits.sh FPA-INFO FPA-HENON FPA-EIGEN
# shellcheck disable=SC2317 # exits calls the functions
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
info=$1 henon=$2 eigen=$3

# without_threads COMMAND...: the system refuses every thread, since no address space holds its stack.
without_threads() {
    (ulimit -s $((1 << 40)) && OMP_NUM_THREADS=4 exec "$@")
}

in_little_address_space() {
    (ulimit -v 524288 && OMP_NUM_THREADS=128 exec "$@")
}

in_little_data() {
    (ulimit -d 262144 && OMP_NUM_THREADS=128 exec "$@")
}

for limit in without_threads in_little_address_space in_little_data; do
    exits 0 $limit "$info" --check
    has stdout '^check: passed'
    exits 0 $limit "$henon" orbit --orbits 1000 --verify
    has stdout '^MPFR: .* on [1-4] threads?$'
    has stdout '^every bit agrees'
    exits 0 $limit "$henon" sink --a 0.2:0.6 --count 3 --steps 1000
    has stdout '^a = 0.6: period 2$'
    exits 0 $limit "$eigen" --beta 7/4 --order 100
    has stdout '^1.6975824817949738836e-45$'
done

finish
