#!/bin/sh
# Writes a C file that holds the kernel files as strings, each with its digest.
# A file is named as it is included, with its folder: real/add.cuh.
#   usage: embed.sh OUTPUT FILE...
set -eu
output=$1
shift

{
    echo '#include "gpu/driver/files.h"'
    echo 'const struct kernel_file fpi_kernel_files[] = {'
    for file in "$@"; do
        folder=${file%/*}
        printf '{"%s/%s", (const char[]){\n' "${folder##*/}" "${file##*/}"
        od -An -v -tx1 "$file" | sed "s/ \(..\)/'\\\\x\1',/g"
        echo "0}, \"$(sha256sum <"$file" | cut -c1-32)\"},"
    done
    echo '};'
    echo "const int fpi_kernel_file_count = $#;"
    echo "_Static_assert($# <= MOST_KERNEL_FILES, \"too many kernel files\");"
} >"$output"
