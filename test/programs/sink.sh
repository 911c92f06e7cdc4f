#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME sink.sh FPA-HENON
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
henon=$1

finds() {
    exits 0 "$henon" sink "${@:2}"
    [[ $(<"$scratch/stdout") == "$1" ]] || complain "the output is not '$1'"
    is_empty stderr
}

finds 'period 7' --a 1.3 --b 0.3 --x0 -0.014 --y0 -0.309
finds 'period 18' --a 1.3999769102 --b 0.3 --x0 1.27128155 --y0 -0.02065813
finds 'period 28' --a 1.4 --b 0.2999999774905 --x0 1.2226790289 --y0 0.0081273079
deep=(--a 1.4 --b 0.29999999999999999999927578971518934110292052859235
    --x0 -0.06909138674867711670509390637541309279482424779875
    --y0 0.27740965803060725762408806844286716405851677087857)
finds 'period 115' "${deep[@]}"
finds 'no sink found' "${deep[@]}" --prec 128
finds 'no sink found' --a 1.4
finds 'no sink found' --a 1.3 --x0 -0.014 --y0 -0.309 --max-period 6
finds 'no sink found' --x0 10

# Rounding keeps these orbits from coming back within 2^-24.
finds 'period 1' --a 0.2 --prec 16
finds 'period 1' --a 0.2 --prec 20
finds 'period 7' --a 1.3 --prec 24
finds 'no sink found' --a 1.4 --prec 24

# x = 1/2 is exactly a fixed point here, and an unstable one.
finds 'no sink found' --a 3 --b 0.5 --x0 0.5 --y0 0.25 --steps 10

# The fixed point doubles at a = 0.3675, and that cycle at 0.9125. Beside those values orbits settle slowly.
finds 'period 1' --a 0.3665
finds 'period 2' --a 0.3685
finds 'period 2' --a 0.9120
finds 'period 4' --a 0.9130

# x = 1 is fixed, with multipliers -0.3 -+ sqrt(0.39).
finds 'period 1, multiplier 0.9245, x = 1, y = 0.3' --a 0.3 --details --digits 30

# The multiplier is 2 a for b = 0, and sqrt |b| for a = 0, however small.
finds 'period 1, multiplier 2e-200, x = 1, y = 0' --a 1e-200 --b 0 --details
finds 'period 1, multiplier 2e-300000000, x = 1, y = 0' --a 1e-300000000 --b 0 --details
finds 'period 1, multiplier 1e-200, x = 1, y = 1e-400' --a 0 --b 1e-400 --details
# That of x = 2/3 is exactly 1.
finds 'no sink found' --a 0.75 --b 0 --x0 0.666666666666666666666

finds $'a = 0.2: period 1\na = 0.6: period 2\na = 1: period 4' --a 0.2:1.8 --count 5 --steps 2000
finds 'no sink found' --a 2:3 --count 3 --steps 100

exits 0 "$henon" sink --help
has stdout '^  --max-period '
refuses "--prec: '15' .* 16 to 65536" "$henon" sink --prec 15
refuses '--count needs a range' "$henon" sink --count 5
refuses "--count: '1'" "$henon" sink --a 1:2 --count 1
refuses 'LO is not under HI' "$henon" sink --a 1.4:1.3
refuses 'HI - LO is at the end of the range' "$henon" sink --a -2e323228496:2e323228496
refuses "--a: ''" "$henon" sink --a 1.3:
refuses "--a: '2:3'" "$henon" sink --a 1:2:3

finish
