#!/usr/bin/env bash
# Checks one program of the tutorial against its section: the one that links to its source. The section's C must be
# that source, and its blocks of text must be what the program prints, first to stdout and then to stderr.
# Usage: check.sh EXTRACT PAGE SOURCE PROGRAM
set -euo pipefail

extract=$(realpath "$1")
page=$(realpath "$2")
source=$(realpath "$3")
program=$(realpath "$4")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

awk -v link="(../examples/${source##*/})" '/^## / { inside = 0 } index($0, link) { inside = 1 } inside' "$page" >section
"$extract" section | sed '/^#line /d' | diff -u --label "the code in $page" - "$source"

"$program" >printed 2>errors || {
    cat printed errors
    echo "$program failed"
    exit 1
}
cat errors >>printed
awk '/^```/ { inside = $0 == "```text"; next } inside' section |
    diff -u --label "the output in $page" --label 'the real output' - printed
