#!/usr/bin/env bash
# Device code compiles after the standard headers and MPFR's, and leaves a user's program its own names.
# Usage: kernel_headers.sh ROOT [FLAG...]
set -euo pipefail
root=$1
shift

program() {
    printf '#include <%s>\n' algorithm cmath complex cstdint cstdio cstdlib unistd.h fpa.h
    (cd "$root/src/kernels" && printf '#include <%s>\n' warp/ptx.cuh ./*/*.cuh | sed 's|\./||')
    echo 'int real, integer, slice, matrix, field, kind, mode, place, line, shape, Real, Layout, Environment;'
}

# The emulator's warp/ptx.cuh comes first.
program | c++ -std=c++17 -x c++ -fsyntax-only -D__CUDA_ARCH__=900 \
    -I "$root/test/emulator" -I "$root/test" -I "$root/src/kernels" -I "$root/src" "$@" -
