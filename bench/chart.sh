#!/usr/bin/env bash
# Draws the rates in a CSV file of fpa-bench as an SVG chart, on stdout.
set -euo pipefail

if (($# != 1)) || [[ $1 == -* ]]; then
    echo "Usage: chart.sh CSV >SVG, after 'fpa-bench rates --csv CSV'" >&2
    exit 2
fi
LC_ALL=C awk -F, -f "$(dirname "$0")/chart.awk" <"$1"
