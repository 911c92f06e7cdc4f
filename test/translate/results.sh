#!/usr/bin/env bash
# Each body of c.txt and cpp.txt is translated three times: from the file, from the file with the compiler's standard
# names, and after the compiler has expanded its macros. Each translation runs against a mock of Run, and must give the
# bits that the body gives when it is compiled as it is.
#   usage: results.sh PRINT_TRANSLATIONS PROJECT_FOLDER
set -euo pipefail

print=$1
root=$2
here=$root/test/translate
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
command -v c++ >/dev/null || exit 77
read -ra mpfr <<<"$(pkg-config --cflags --libs mpfr)"
options=(-w -ffp-contract=off -DMPFR_USE_NO_MACRO -I "$here" -I "$work")

# prepare LANGUAGE TEXT SIGNEDNESS_OF_CHAR [OPTION...]
prepare() {
    local language=$1 text=$here/$2 char=$3 bodies body
    shift 3
    local compile=(cc -x "$language" "-f$char-char" "${options[@]}" "${mpfr[@]}" "$@")
    mapfile -t bodies < <(sed -n 's/^static void \([a-z_]*\)(\(const \)\?size_t &\?i, .*/\1/p' "$text")
    printf '#include "native.h"\nTEXT_STARTS\n#include "%s"\n' "$text" >"$work/whole"
    "${compile[@]}" -E -P "$work/whole" | sed '1,/^TEXT_STARTS/d' >"$work/expanded"
    "$print" "$language" file "$char" "$text" "${bodies[@]}" >>"$work/translations.h"
    printf '#include "native.h"\n#include <fpa/parallel_names.h>\nint main(void) { puts(FPA_STANDARD_NAMES_); }\n' |
        "${compile[@]}" -I "$root/include" - -o "$work/names"
    NAMES=$("$work/names") "$print" "$language" named "$char" "$text" "${bodies[@]}" >>"$work/translations.h"
    "$print" "$language" expanded "$char" "$work/expanded" "${bodies[@]}" >>"$work/translations.h"

    for body in "${bodies[@]}"; do
        echo "NATIVE($body)" >>"$work/whole"
        echo "extern \"C\" Native native_$body;" >>"$work/natives.h"
    done
    "${compile[@]}" -DTEXT_STARTS= -O1 -c "$work/whole" -o "$work/$language.o"
}

prepare c c.txt unsigned
prepare c++ cpp.txt signed -std=c++17
c++ -std=c++17 "${options[@]}" -D__CUDA_ARCH__=900 -I "$root/test/emulator" -I "$root/test" -I "$root/src/kernels" \
    -I "$root/src" "$here/mock_run.cpp" "$work"/*.o "${mpfr[@]}" -o "$work/run"
"$work/run"
