#!/usr/bin/env bash
# The demos under mpirun. Usage: FPA_BACKEND=NAME demos.sh FPA-HENON FPA-EIGEN [with-png]
set -u
# shellcheck source=test/mpi/launch.sh
source "$(dirname "$0")/launch.sh"
# shellcheck source=test/programs/results.sh
source "$(dirname "$0")/../programs/results.sh"
henon=$1 eigen=$2 has_png=${3:-}
export OMP_NUM_THREADS=1

# alike COMMAND...: every number of ranks gives what one process gives without MPI.
alike() {
    remember "$@"
    for ranks in 1 2 3; do
        exits 0 on "$ranks" "$@"
        is_as_remembered
    done
}

# once PATTERN: one rank has said it, and not all.
once() {
    (($(grep -cE -- "$1" "$scratch/stderr") == 1)) || complain "stderr does not have '$1' exactly once"
}

# ---- Every back end ----

# Ranks that start together all compile the same kernels, into one cache.
orbit=("$henon" orbit --orbits 7 --show 7 --steps 30)
remember "${orbit[@]}"
FPA_CACHE_DIR=$scratch/empty-cache exits 0 on 3 "${orbit[@]}"
is_as_remembered
FPA_CACHE_DIR=$scratch/empty-cache exits 0 on 2 "${orbit[@]}" --verify
has stdout '^every bit agrees with MPFR'

alike "${orbit[@]}"
alike "$henon" sink --a 0.2:1.8 --count 5 --steps 300 --max-period 8 --details
has stdout '^a = 0.6: period 2'
alike "$henon" lyapunov --orbits 5 --steps 100 --settle 20
hankel=("$eigen" --beta 1 --order 35 --prec 384)
alike "${hankel[@]}"
has stderr "on the $FPA_BACKEND back end, with 3 ranks"
once 'digits are confirmed'

# A checkpoint passes between any numbers of ranks.
stops_and_resumes '3 2' "${orbit[@]}" --steps 4

[[ $FPA_BACKEND != emulator ]] || finish
stops_and_resumes '2 3 0 0' "${hankel[@]}"

# The rest is the host's logic.
[[ $FPA_BACKEND == cpu ]] || finish

# ---- Shares ----

alike "$henon" orbit --orbits 2
alike "$henon" sink --a 1.3 --x0 -0.014 --y0 -0.309
alike "$henon" sink --a 1.4:1.41 --count 2 --steps 10
alike "$henon" sink --a -0.825:0.0049 --count 8300 --prec 65536 --b 0 --x0 1 --steps 0 --max-period 1 --digits 1
has stdout 'period 1' # at a = 0, which for one rank is in the second batch
alike "$henon" lyapunov --orbits 7 --steps 70000
alike "$henon" lyapunov --a 2 --b 0 --x0 -0x0.ffffffffp0 --orbits 3 --steps 100 --settle 100
has stdout '^1 of 3 orbits escaped'
alike "$eigen" --beta 7/4 --order 100 --method secant --digits 40
has stdout '^1.697582481794973883623398210071466735086e-45$'
alike "$eigen" --beta 1 --order 2

# Factorisations that fail, at a shift and for want of bits.
awk 'BEGIN { for (i = 0; i < 40; i++) for (j = 0; j < 40; j++)
    printf "%s%s", i == j ? (i ? 1000001 : 1) : (i - j) ^ 2 == 1 ? -1000 : 0, j < 39 ? " " : "\n" }' >"$scratch/matrix"
alike "$eigen" --matrix "$scratch/matrix"
has stderr 'not all pivots are positive'
exits 0 on 3 "$eigen" --matrix - <"$scratch/matrix"
is_as_remembered

if [[ $has_png ]]; then
    picture=(--columns 90 --rows 64 --output "$scratch/picture")
    alike "$henon" plot --kind bifurcation --steps 200 "${picture[@]}"
    alike "$henon" plot --width 1 "${picture[@]}"
    exits 1 on 2 "$henon" plot --kind orbits --settle 99999999999999 --output "$scratch/absent/picture"
    once 'cannot write .*absent/picture'
    stops_and_resumes '3 2 0' "$henon" plot --kind orbits --overview --orbits 20 --settle 1 --steps 3 "${picture[@]}"
fi
stops_and_resumes '2 3' "$henon" sink --count 5 --b 0 --a 0:2 --x0 0 --steps 3 --details
has stdout '^a = 1: period 2'
stops_and_resumes '3 2 0' "$henon" lyapunov --orbits 5 --steps 4 --settle 2

# ---- Signals ----

long=("$henon" orbit --orbits 2000 --steps 6000 --show 9)
remember "${long[@]}"
interrupt USR1 3 "$MPIRUN" -n 3 "${long[@]}"
once 'stopped; the same command resumes'
resumes 2 "${long[@]}"

# One rank's signal stops all.
to_child=1 interrupt TERM 3 "$MPIRUN" -n 2 "${long[@]}"
resumes 3 "${long[@]}"
to_child=1 interrupt HUP 3 "$MPIRUN" -n 2 "${long[@]}"

# mpirun passes SIGTERM on after its timeout, and its own status is then none of the ranks'.
OMPI_MCA_odls_base_sigkill_timeout=2 interrupt TERM any "$MPIRUN" -n 2 "${long[@]}" --steps 9999999

# ---- Failures: one message, one status, and no rank is left waiting ----

exits 2 on 3 "$henon" orbit --prec 0
once "^fpa-henon: --prec: '0'"
exits 1 on 3 "$eigen" --matrix "$scratch/absent"
once 'cannot read .*absent'
printf '1 2\n2 1\n' >"$scratch/matrix"
exits 1 on 3 "$eigen" --matrix "$scratch/matrix"
once 'negative eigenvalue'
exits 1 on 2 "$henon" orbit --checkpoint "$scratch/absent/file"
once 'cannot write .*absent/file'
exits 1 on 2 "$henon" orbit : -n 1 "$henon" orbit --steps 7
once 'every rank needs the same options as rank 0 \(on rank 2\)'
exits 1 on 1 "$henon" orbit : -n 1 env FPA_BACKEND=abacus "$henon" orbit
once 'on rank 1: FPA_BACKEND=abacus'
is_empty stdout

exits 0 on 2 env FPA_MPI=0 "$henon" orbit --steps 1
(($(grep -c '^orbit 0' "$scratch/stdout") == 2)) || complain 'the ranks did not run alone'

finish
