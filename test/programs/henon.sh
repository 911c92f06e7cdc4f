#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME henon.sh FPA-HENON [FAULT-LIBRARY]
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
henon=$1

# By hand: (0, 0), (1, 0), (-0.4, 0.3), (1.076, -0.12).
exits 0 "$henon" orbit --a 1.4 --b 0.3 --x0 0 --y0 0 --steps 3 --prec 256 --digits 6
has stdout '^orbit 0: x =  1\.07600e\+00, y = -1\.20000e-01$'
is_empty stderr

# The period-7 sink at a = 1.3 brings the orbit back after 7 more steps.
if [[ $FPA_BACKEND != emulator ]]; then
    sink=("$henon" orbit --a=1.3 --x0 -0.014 --y0 -0.309 --digits 20)
    exits 0 "${sink[@]}" --steps 7000
    point=$(sed 's/[.+]/\\&/g' "$scratch/stdout")
    exits 0 "${sink[@]}" --steps 7007
    has stdout "^$point\$"
fi

# Orbit k starts k/2^32 under x0.
exits 0 "$henon" orbit --x0 0x1p-31 --y0 2 --steps 0 --orbits 4 --show 3 --digits 5
has stdout '^orbit 0: x =  4\.6566e-10, y =  2\.0000e\+00$'
has stdout '^orbit 1: x =  2\.3283e-10,'
has stdout '^orbit 2: x =  0\.0000e\+00,'
has stdout '^and 1 more'

# After 500 steps a difference in any bit of any step would have grown to the leading digit.
exits 0 "$henon" orbit --steps 500 --prec 256 --orbits 37 --verify
has stdout "^fpa: .* steps a second on the $FPA_BACKEND back end$"
has stdout '^MPFR: .* steps a second'
has stdout '^every bit agrees'
is_empty stderr

# One orbit gets one thread, and only a run that is long enough gets a ratio.
exits 0 "$henon" orbit --steps 10 --verify
has stdout '^MPFR: .* on 1 thread$'
has stdout '^too short a run'
if [[ $FPA_BACKEND == cpu ]]; then
    exits 0 "$henon" orbit --steps 3000000 --verify
    has stdout '^speed-up: [0-9]'
fi

# Orbits that overflow, and that underflow.
exits 0 "$henon" orbit --x0 10 --steps 50 --orbits 3 --verify
has stdout '^orbit 0: x = -inf'
has stdout '^every bit agrees'
exits 0 "$henon" orbit --x0 1e-200000000 --b 1e-200000000 --steps 1 --verify
has stdout '^every bit agrees'

if (($# > 1)); then
    exits 1 env LD_PRELOAD="$2" "$henon" orbit --steps 20 --orbits 3 --verify
    has stdout '^MISMATCH: [1-3] of 3 orbits'
fi

exits 0 "$henon" --help
has stdout '^  orbit '
exits 0 "$henon" orbit --help
has stdout '^  --verify '

refuses 'command is missing' "$henon"
refuses "no command 'spin'" "$henon" spin
refuses "no option '--step'" "$henon" orbit --step 3
refuses "no option '--check=file'" "$henon" orbit --check=file
refuses "no option '3'" "$henon" orbit --verify 3
refuses "no option '--steps'" "$henon" --steps 3 orbit
exits 0 "$henon" orbit --steps=7 -h
has stdout '--steps N .*default: 100'
refuses '--steps needs a value' "$henon" orbit --steps
refuses '--verify takes no value' "$henon" orbit --verify=no
refuses "--steps: '-1'" "$henon" orbit --steps -1
refuses "--steps: '1e3'" "$henon" orbit --steps 1e3
refuses "--steps: '99999999999999999999'" "$henon" orbit --steps 99999999999999999999
refuses "--prec: '0' .* 1 to 65536" "$henon" orbit --prec 0
refuses "--prec: '65537'" "$henon" orbit --prec 65537
refuses "--orbits: '0'" "$henon" orbit --orbits 0
refuses "--digits: '0'" "$henon" orbit --digits 0
refuses "--a: '1,4'" "$henon" orbit --a 1,4
refuses "--b: ''" "$henon" orbit --b ''
refuses "--x0: 'nan'" "$henon" orbit --x0 nan

exits 1 env FPA_BACKEND=abacus "$henon" orbit
has stderr 'abacus'
is_empty stdout

finish
