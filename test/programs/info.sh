#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME info.sh FPA-INFO [FAULT-LIBRARY]
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
info=$1

exits 0 "$info"
has stdout "^back end: $FPA_BACKEND$"
is_empty stderr

exits 0 "$info" --check
has stdout '^check: passed'
is_empty stderr

if (($# > 1)); then
    exits 1 env LD_PRELOAD="$2" "$info" --check
    has stdout '^check: FAILED'
    has stderr 'mul at 53 bits, RNDN, element [0-9]+ of [0-9]+ differs'
fi

export FPA_CACHE_DIR=$scratch/cache
exits 0 "$info" --warm 64 --warm=100
if [[ $FPA_BACKEND == cpu ]]; then
    has stdout '^warm: nothing to do for 100 bits'
else
    has stdout '^warm: the kernels for 64 bits are compiled'
    exits 0 "$FPA_FIRST_CALL"
    has stdout 'compiled 0, read 1$'
    exits 1 env FPA_CACHE_SIZE=0 "$info" --warm 64
    has stderr 'cannot save kernels.*FPA_CACHE_SIZE is 0'
    exits 1 env FPA_CACHE_DIR="$scratch/stdout/cache" "$info" --warm 64
    has stderr 'cannot save kernels.*Not a directory'
fi
for bits in 0 65537 1e3 ''; do refuses "--warm: '$bits' is not a whole number from 1 to 65536" "$info" --warm "$bits"; done
refuses '--warm needs a value' "$info" --warm

exits 1 env FPA_BACKEND=abacus "$info"
has stderr 'abacus'
exits 1 env FPA_BACKEND=abacus "$info" --check

exits 0 "$info" --help
has stdout '^  --check '
exits 0 "$info" --version
has stdout '^fpa [0-9]+\.[0-9]+\.[0-9]+$'
refuses "no option '--chek'" "$info" --chek
for word in --che -x -xh - -- check; do refuses "^fpa-info: there is no option '$word'$" "$info" --check $word; done
refuses '--check takes no value' "$info" --check=1
exits 0 "$info" -h
has stdout '^Usage: fpa-info'

finish
