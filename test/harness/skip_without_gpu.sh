#!/usr/bin/env bash
# Runs a test that has its own main function, or skips it as the others are skipped.
# Usage: skip_without_gpu.sh FIRST_CALL COMMAND [ARGUMENT...]
set -euo pipefail

if [[ ${FPA_BACKEND:-} == cuda && ${FPA_TEST_REQUIRE_CUDA:-0} == 0 && $("$1") == *'back end none' ]]; then
    echo 'skipped: there is no usable GPU'
    exit 77
fi
exec "${@:2}"
