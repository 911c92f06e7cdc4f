#!/usr/bin/env bash
# A folder of src/ includes and links only to itself and to those before it in its list.
# No folder of code has 40 files.
#   usage: layers.sh PROJECT_FOLDER STATIC_LIBRARY
set -euo pipefail

host=(abi core translate ir host cpu/integer cpu gpu/{driver,runtime,jit,elementwise,huge,loop,reduce,body} gpu hybrid
    api api/{linalg,exchange,real,io,integer,complex,body} mpi)
device=(abi warp slice real integer function special complex modular secret launch reduce huge body)

symbols=$(nm --print-file-name --extern-only "$2")
cd "$1/src"

# These two print a line for each use: the file that uses, the file that is used, and how.
includes() {
    grep -r '^#include "' "$@" | sed -E 's/^(kernels\/)?([^:]*):#include "([^"]*)".*/\2 \3 #include/'
}

# Meson names an object after its source, with underscores for slashes. Only the library's own sources count.
links() {
    awk 'NR == FNR { object = $0 ".o"; gsub("/", "_", object); source[object] = $0; next }
        { n = split($1, parts, "[:/]"); file = source[parts[n - 1]] }
        file == "" { next }
        $(NF - 1) == "U" { used[file " " $NF]; next }
        { home[$NF] = file }
        END { for (use in used) { split(use, u, " "); if (u[2] in home) print u[1], home[u[2]], u[2] } }' \
        <(find ./* -name '*.c' | cut -c3-) - <<<"$symbols"
}

check() {
    awk -v order="$*" 'BEGIN { n = split(order, folders, " "); for (i = 1; i <= n; i++) level[folders[i]] = i }
        function level_of(file) {
            sub("/[^/]*$", "", file)
            if (!(file in level)) { print file " is missing from the order of folders"; bad = 1; level[file] = 0 }
            return level[file]
        }
        level_of($1) < level_of($2) { print $1 " uses " $2 ", of a later folder: " $3; bad = 1 }
        END { if (NR == 0) print "found no uses to check"; exit bad || NR == 0 }'
}

status=0
includes --exclude-dir=kernels --exclude-dir=programs | check "${host[@]}" || status=1
links | check "${host[@]}" || status=1
includes kernels abi --include='*.cuh' --include='*.h' | check "${device[@]}" || status=1
find ../{src,test,bench} -type f -not -path '../test/fuzz/*/*' -printf '%h\n' | sort | uniq -c |
    awk '$1 >= 40 { print $2 " has " $1 " files"; bad = 1 } END { exit bad }' || status=1
exit $status
