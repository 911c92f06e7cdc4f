#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME lyapunov.sh FPA-HENON
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
henon=$1

# estimates VALUE TOLERANCE OPTION...
estimates() {
    exits 0 "$henon" lyapunov "${@:3}"
    awk -v value="$1" -v tolerance="$2" '/^largest exponent: -?[0-9]/ { near = ($3 - value) ^ 2 < tolerance ^ 2 }
        END { exit !near }' "$scratch/stdout" || complain "the exponent is not within $2 of $1"
    is_empty stderr
}

if [[ $FPA_BACKEND == emulator ]]; then
    estimates 0.41922 0.01 --orbits 16 --steps 1000 --settle 100
else
    estimates 0.41922 0.0003
    has stdout ' \+- 0\.000[01]'
    # The tangent is normalised on the way.
    estimates -0.0785025 0.000001 --a 0.3 --orbits 1 --steps 140000
fi

# At the stable fixed point x = 1 it is log(0.3 + sqrt(0.39)).
estimates -0.0785025 0.000001 --a 0.3 --orbits 2 --steps 100 --settle 300

# For a = 0 it is log |b| / 2, and for b = 0 and a small a it is log 2a. Such tangents soon pass the range of exponents.
if [[ $FPA_BACKEND != emulator ]]; then
    estimates -23025.8509299 0.000001 --a 0 --b 1e-20000 --orbits 2 --steps 70000
    estimates -46051.0087127 0.000001 --a 1e-20000 --b 0 --orbits 2 --steps 70000
fi
estimates -345387763.9491 0.001 --a 0 --b 1e-300000000 --orbits 2 --steps 10 --settle 10
refuses "--b: '1e-400000000' is outside the range" "$henon" lyapunov --a 0 --b 1e-400000000

# An orbit escapes by where it is going, and not by the range of doubles.
estimates -0.3465736 0.000001 --a 0 --b 0.5 --x0 1e400 --orbits 2 --steps 10 --settle 0
exits 1 "$henon" lyapunov --x0 10 --orbits 2 --steps 4 --settle 0
has stderr 'every orbit escapes'

# The cycle 0, 1 of x' = 1 - x^2 passes through the critical point.
exits 0 "$henon" lyapunov --a 1 --b 0 --orbits 1 --steps 10 --settle 10
has stdout '^largest exponent: -inf$'

# x' = 1 - 2 x^2 keeps [-1, 1], and only that.
exits 0 "$henon" lyapunov --a 2 --b 0 --x0 -0x0.ffffffffp0 --orbits 3 --steps 100 --settle 100
has stdout '^1 of 3 orbits escaped'
exits 1 "$henon" lyapunov --x0 10 --orbits 2 --steps 100 --settle 10
has stderr 'every orbit escapes'
is_empty stdout

exits 0 "$henon" lyapunov --help
has stdout '^  --settle '
refuses "--steps: '0'" "$henon" lyapunov --steps 0

finish
