#!/usr/bin/env bash
# fpa-tune saves a table that the library reads, and with which its results are right.
# Usage: FPA_BACKEND=emulator saving.sh FPA-TUNE FIRST_CALL
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/../programs/expect.sh"
tune=("$1" --save --stages 1 --families linear)
export FPA_TUNING_DIR=$scratch/new/folder
table=new/folder/tuning-sm_90-2.txt

exits 0 "${tune[@]}" --bits 128
has stdout "^The table is saved in $scratch/$table"
has "$table" '^linear +128 +1 exact +direct +128 +1  # [0-9]'

# A second run reads that table. It replaces the widths that it measures, and keeps the others.
printf '%s\n' 'linear 256 1 exact direct 32 1' 'root 512 2 exact staged 64 1' >>"$scratch/$table"
sed -i 's/^linear  *128 .*/linear 64 1 exact direct 64 1\nlinear 128 4 exact staged 32 2/' "$scratch/$table"
exits 0 "$2"
has stdout '^sum 42,'
is_empty stderr
exits 0 "${tune[@]}" --bits 128
has stdout "^  tuning: $scratch/$table$"
[[ $(awk '$2 > 1 && !/^#/ { printf "%s %s %s, ", $1, $2, $3 }' "$scratch/$table") == \
    'linear 64 1, linear 128 1, linear 256 1, root 512 2, ' ]] || complain "the rows are not merged"
[[ $(ls -A "$FPA_TUNING_DIR") == "${table##*/}" ]] || complain "the folder has other files"

exits 1 env FPA_TUNING_DIR="$scratch/$table/folder" "${tune[@]}"
has stderr 'cannot write .*Not a directory'
is_empty stdout

finish
