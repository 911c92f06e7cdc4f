#!/bin/sh
# Writes a C file that holds the kernel files as strings, and their digest.
#   usage: embed.sh OUTPUT FILE...
set -eu
output=$1
shift

{
    echo '#include "gpu/driver.h"'
    echo 'const struct kernel_file fpi_kernel_files[] = {'
    for file in "$@"; do
        printf '{"%s", (const char[]){\n' "${file##*/}"
        od -An -v -tx1 "$file" | sed "s/ \(..\)/'\\\\x\1',/g"
        echo '0}},'
    done
    echo '};'
    echo "const int fpi_kernel_file_count = $#;"
} >"$output.part"
echo "const char fpi_kernel_digest[] = \"$(sha256sum <"$output.part" | cut -c1-64)\";" | cat "$output.part" - >"$output"
rm "$output.part"
