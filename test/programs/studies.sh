#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME studies.sh FPA-STUDIES
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
studies=$1
names=(two-pass cios sm2 rsa words models division access)

if [[ $FPA_BACKEND == cpu ]]; then
    exits 0 "$studies" --help
    for name in "${names[@]}"; do has stdout "^  $name "; done
    refuses "there is no study 'rows'" "$studies" cios rows
    refuses "there is no option '--slow'" "$studies" --slow
    exits 1 "$studies" cios
    has stderr 'the studies are GPU kernels, and the back end is the CPU'
    is_empty stdout
    finish
fi

exits 0 "$studies" --quick
for name in "${names[@]}"; do has stdout "^$name: "; done
has stdout '^Two N plus Local( +ok){4} *$'
has stdout '^Sampled, 22 bits +ok( +-){3} *$'
is_empty stderr

# spoiled STUDY SED-SCRIPT: the study must notice when the emulator compiles its kernels with that change.
spoiled() {
    cat >"$scratch/c++" <<END
#!/bin/sh
[ -f "\$1" ] && sed -i '$2' "\$1"
exec c++ "\$@"
END
    chmod +x "$scratch/c++"
    exits 1 env FPA_EMULATOR_CXX="$scratch/c++" FPA_CACHE_DIR="$scratch/cache" "$studies" "$1"
    has stderr "some results differ from GMP's"
}

if [[ $FPA_BACKEND == emulator ]]; then
    # Random words need this correction about once in 2^22 products, so only the hard inputs show its loss.
    spoiled words 's/ || twice >= 0 - gap / /'
    has stdout '^32 bits, residue of 2\^32 +WRONG'
    has stdout '^32 bits, reciprocal +ok'
    has stderr '"32 bits, residue of 2\^32" at 128 bits is wrong at element [0-9]+ of [0-9]+, on hard inputs'

    spoiled access 's/(items - 1) \/ threads + 1/items \/ threads/'
    has stdout '^warp stride( +WRONG){2}'
    has stdout '^thread per word( +ok){2}'
else
    exits 0 "$studies" words
    has stdout '^16 bits, native +[0-9.]+ +[0-9]+%'
fi
finish
