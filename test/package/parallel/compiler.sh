# Sourced by the scripts beside it, whose arguments are COMPILER c|c++ [FLAG...]. It moves to a scratch folder.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
compiler=$1 language=$2 flags=() libraries=()
for flag in "${@:3}"; do
    case $flag in
    -[lL]*) libraries+=("$flag") ;;
    *) flags+=("$flag") ;;
    esac
done
flags+=(-x "$language" "-std=${language}11" -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
[[ $language == c ]] || flags+=(-Wold-style-cast)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

compile() {
    "$compiler" "${flags[@]}" "$@"
}

fail() {
    echo "$*" >&2
    exit 1
}

# usable FLAG...: prints the flags if a program links with them. Clang's OpenMP and LTO are separate packages.
usable() {
    if compile "$@" -o probe - "${libraries[@]}" <<<'int main(void) { return 0; }' &>/dev/null; then
        printf '%s\n' "$@"
    else
        echo "skipping $*, which $compiler lacks" >&2
    fi
}

mapfile -t openmp < <(usable -fopenmp)
mapfile -t native < <(usable -march=native)
mapfile -t lto < <(usable -flto)
