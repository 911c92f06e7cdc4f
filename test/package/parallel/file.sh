#!/usr/bin/env bash
# FPA_SOURCE_FILE embeds the file that #include finds, and never another of its name.
# Usage: file.sh COMPILER c|c++ [FLAG...]
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/compiler.sh"

# unit FOLDER NAME: a source whose function NAME returns the text of the body.c beside it, if that is the one included.
unit() {
    mkdir -p "$1"
    printf '/* "%s" \\ */\n#define NAME "%s"\n' "$2" "$2" >"$1/body.c"
    cat >"$1/unit.c" <<END
#include <fpa_parallel.h>
#include <string.h>
FPA_SOURCE_FILE(text, "body.c")
#include "body.c"
const char *$2(void);
const char *$2(void) { return strcmp(text.file, "body.c") != 0 || strcmp(NAME, "$2") != 0 ? "" : text.text; }
END
}

odd="two, it's 100% {é}; #\$1"
unit one first
unit "$odd/deep" second
mkdir decoys
echo decoy | tee body.c >decoys/body.c
cat >main.c <<'END'
#include <stdio.h>
const char *first(void);
const char *second(void);
int main(void) { printf("%s%s", first(), second()); }
END
cat one/body.c "$odd/deep/body.c" >expected

# embeds ARGUMENT...
embeds() {
    echo "$*"
    compile -I decoys main.c "$@" -o program "${libraries[@]}"
    ./program | cmp - expected
}

embeds one/unit.c "$odd/deep/unit.c"
embeds -O2 -fPIC "${lto[@]}" "$scratch/one/unit.c" "./decoys/../$odd/deep/unit.c"

# Both units are "unit.c" to the compiler.
(cd one && compile -c unit.c -o ../first.o)
(cd "$odd/deep" && compile -c unit.c -o ../../second.o)
embeds -x none first.o second.o

# The text keeps what the program has made of standard names.
cat >names.c <<'END'
#include <fpa_parallel.h>
#include <math.h>
#include <string.h>
#define abs(x) ((x) >= 0 ? (x) : -(x))
#undef M_PI
#define M_PI 3.1
FPA_SOURCE_FILE(text, "body.c")
int main(void)
{
    const char *meanings = strchr(text.names, '\n');
    return !strstr(text.names, "@ abs(_1) @") || !strstr(meanings, "@ ((_1) >= 0 ? (_1) : -(_1)) @") ||
           !strstr(meanings, "@ 3.1 @");
}
END
compile names.c -o program "${libraries[@]}"
./program || fail 'a macro of the program is not kept'

# Here __FILE__ leads to the decoy's folder.
if compile -c "-fmacro-prefix-map=$scratch/one=." "$scratch/one/unit.c" 2>diagnostics; then
    fail 'a unit compiled although __FILE__ does not lead to it'
fi
grep -i 'unit\.c' diagnostics | grep -qiE 'not found|could not find'
