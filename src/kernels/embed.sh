#!/bin/sh
# Writes a C file that holds the kernel files as strings, and their digest.
# A file is named as it is included, with its folder: real/add.cuh.
#   usage: embed.sh OUTPUT FILE...
set -eu
output=$1
shift

{
    echo '#include "gpu/driver/driver.h"'
    echo 'const struct kernel_file fpi_kernel_files[] = {'
    for file in "$@"; do
        folder=${file%/*}
        printf '{"%s/%s", (const char[]){\n' "${folder##*/}" "${file##*/}"
        od -An -v -tx1 "$file" | sed "s/ \(..\)/'\\\\x\1',/g"
        echo '0}},'
    done
    echo '};'
    echo "const int fpi_kernel_file_count = $#;"
} >"$output.part"
echo "const char fpi_kernel_digest[] = \"$(sha256sum <"$output.part" | cut -c1-64)\";" | cat "$output.part" - >"$output"
rm "$output.part"
