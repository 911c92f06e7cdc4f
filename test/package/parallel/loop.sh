#!/usr/bin/env bash
# The macros of <fpa_parallel.h> compile without a warning and work, against a mock of the library.
# Usage: loop.sh COMPILER c|c++ [FLAG...]
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/compiler.sh"

# passes SOURCE FLAG...
passes() {
    echo "$*"
    compile "$here/$1" "${@:2}" -o program "${libraries[@]}"
    ./program
}

# refuses MESSAGE ARGUMENT [PARAMETER]: a loop with that argument does not compile. By default the body takes any.
refuses() {
    local diagnostics
    if diagnostics=$(compile -fsyntax-only - 2>&1 <<END
#include <fpa_parallel.h>
FPA_SOURCE(text, static void body(size_t i, ${3:-...}) { (void)i; })
int main(void)
{
    static int array[2], *pointer;
    static mpfr_t number;
    static fpa_t floats;
    (void)array, (void)pointer, (void)number, (void)floats;
    FPA_PARALLEL_FOR(text, body, 1, $2);
}
END
    ) || ! grep -q "error.*\($1\)" <<<"$diagnostics"; then
        fail "the argument $2 was not refused with '$1': $diagnostics"
    fi
}

# has_dialect BIT FLAG...
has_dialect() {
    compile "${@:2}" -o program - "${libraries[@]}" <<END
#include <fpa_parallel.h>
FPA_SOURCE(text, )
int main(void) { return !(text.dialect & $1); }
END
    ./program || fail "${*:2} does not set $1"
}

passes loop.c
passes loop.c -O2 -std="${language}17" "${openmp[@]}"
passes calls.c -O2 -include mpfr.h
passes calls.c -DMPFR_USE_NO_MACRO
for header in mpc.h mpreal.h; do
    [[ $header == mpc.h || $language == c++ ]] || continue
    [[ -n $(usable -include "$header") ]] || continue
    passes calls.c -include "$header"
    passes calls.c -include fpa_parallel.h -include "$header"
done
passes doubles.c -O3 -std="gnu${language#c}17" "${native[@]}"
passes doubles.c -O2 -ffp-contract=off "${native[@]}"

for argument in pointer array number floats '"text"' body; do refuses 'FPA_IN, FPA_OUT or FPA_INOUT' "$argument"; done
refuses 'floats is an fpa_t' 'FPA_IN(floats, 1)'
refuses 'number is no fpa_t' 'FPA_READ(number)'
refuses 'double \?\*\|incompatible' 'FPA_IN(array, 2)' 'double *p __attribute__((unused))'

has_dialect FPA_TEXT_LOOSE_DOUBLES_ -ffast-math
has_dialect FPA_TEXT_LOOSE_DOUBLES_ -ffinite-math-only
has_dialect FPA_TEXT_UNSIGNED_CHAR_ -funsigned-char
