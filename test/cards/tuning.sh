#!/usr/bin/env bash
# The library follows a saved tuning table, and passes over a bad one.
set -u
# shellcheck source=test/cards/machine.sh
source "$(dirname "$0")/machine.sh"
put_toolkit 13 loader

folder=$HOME/.local/share/fpa
table=$folder/tuning-sm_80-108.txt
heading='fpa-tuning 1 sm_80 108'
row='linear 256 2 exact direct 64 4'
tuned='blocks=3125 threads=64 ' built_in='blocks=782 threads=128 '
mkdir -p "$folder"

printf '%s\n' '# a comment' "$heading" '' "$row  # 1234" >"$table"
runs 0 MOCK_CARDS=A100,T4,A100 "$user" info add=256 add=129 add=128 add=257 device=1 add=256 device=2 add=256
has_lines stdout 2 "^  tuning: $table$"
has_lines stdout 1 '^  tuning: built in$'
has_lines log 2 "device=0 .*$tuned"
has_lines log 2 "device=0 .*$built_in"
has log "device=1 .*$built_in"
has log "device=2 .*$tuned"
is_empty stderr

runs 0 FPA_TUNING_DIR="$scratch/none" "$user" add=256
has log "$built_in"
runs 0 HOME=/nowhere FPA_TUNING_DIR="$folder" "$user" add=256
has log "$tuned"
runs 0 HOME=/nowhere XDG_DATA_HOME="$HOME/.local/share" "$user" add=256
has log "$tuned"

# As an editor on Windows may leave it.
printf '\xef\xbb\xbf%s\r\n%s' "$heading" "${row// /$'\t'}" >"$table"
runs 0 "$user" add=256
has log "$tuned"

is_passed_over() {
    runs 0 MOCK_CARDS=A100,A100 "$user" info add=256
    has stderr "^fpa: a tuning table is passed over: $table, line $1"
    has_lines stderr 1
    has stdout "^  tuning: built in, in place of $table"
    has log "$built_in"
}

# passes_over PATTERN LINE...
passes_over() {
    printf '%s\n' "${@:2}" >"$table"
    is_passed_over "$1"
}

passes_over '2: it is empty'
passes_over '1: a table must start with' "$row"
passes_over '1: its format is "2"' 'fpa-tuning 2 and more' "$row"
passes_over '1: the heading must end' 'fpa-tuning 1 sm_80' "$row"
passes_over '1: it is for sm_89 with 128 SMs, and the card is sm_80 with 108' 'fpa-tuning 1 sm_89 128' "$row"
passes_over '3: a row must have' "$heading" "$row" 'linear 512 2 exact dir'
passes_over '2: a row must have' "$heading" "$row 1 2"
passes_over '2: there is no family "lineal"' "$heading" "${row/linear/lineal}"
passes_over '2: bits is "65537"' "$heading" "${row/256/65537}"
passes_over '2: bits is "256.0"' "$heading" "${row/256/256.0}"
passes_over '2: lanes is "3"' "$heading" "${row/ 2 / 3 }"
passes_over '2: there is no method "fast"' "$heading" "${row/exact/fast}"
passes_over '2: there is no access "yes"' "$heading" "${row/direct/yes}"
passes_over '2: threads is "16"' "$heading" "${row/64/16}"
passes_over '2: blocks is "0"' "$heading" "${row% 4} 0"
passes_over '2: an SM does not hold 9 blocks of 256' "$heading" "${row% 64 4} 256 9"
passes_over '2: samples are only for powers' "$heading" "${row/exact/samples}"
passes_over '3: .*rising bits' "$heading" "$row" "${row/256/128}"
passes_over '4: .*at most two for one width' "$heading" "$row" "$row" "$row"
passes_over '258: a family has over 256 rows' "$heading" "$(seq -f 'linear %g 1 exact direct 64 1' 300)"
passes_over '2: the line is too long' "$heading" "$(printf '%2000s' "$row")"
rm "$table" && mkdir "$table"
is_passed_over '1: Is a directory'

finish
