#!/usr/bin/env bash
# Where NVRTC and cuBLASLt are found, and which of several is taken.
set -u
# shellcheck source=test/cards/machine.sh
source "$(dirname "$0")/machine.sh"

# takes FOLDER MAJOR [VARIABLE=VALUE...]
takes() {
    runs 0 "${@:3}" "$user" info add=64
    grep -qxF "compiler: $scratch/$1/libnvrtc.so.$2" "$scratch/stdout" || complain "the compiler is not that of $1"
    has stdout '^large matrix products: by residues$'
    is_empty stderr
}

# finds_alone FOLDER MAJOR [VARIABLE=VALUE...]
finds_alone() {
    put_toolkit "$2" "$1"
    takes "$@"
    rm -r "${scratch:?}/$1"
}

runs 1 "$user" add=64
has stderr 'no libnvrtc.so.12 or .13 was found; install NVRTC'

packages=lib/python3.11/site-packages/nvidia
finds_alone loader 12
finds_alone nvidia/lib64 13 CUDA_HOME="$scratch/nvidia"
finds_alone 'odd [1] */lib' 13 CUDA_PATH="$scratch/odd [1] *"
finds_alone debian/lib/x86_64-linux-gnu 12 CUDA_HOME="$scratch/debian"
finds_alone conda/lib 12 CONDA_PREFIX="$scratch/conda"
finds_alone conda/targets/x86_64-linux/lib 12 CONDA_PREFIX="$scratch/conda"
finds_alone "conda/$packages/cu13/lib" 13 CONDA_PREFIX="$scratch/conda"
finds_alone "venv/$packages/cuda_nvrtc/lib" 12 VIRTUAL_ENV="$scratch/venv"
finds_alone "venv/$packages/cu13/lib" 13 PATH="$PATH::$scratch/venv/bin"
finds_alone target/nvidia/cu13/lib 13 PYTHONPATH="/nowhere:$scratch/target"
finds_alone "home/.local/$packages/cu13/lib" 13
finds_alone "home/.pyenv/versions/3.11.7/$packages/cu13/lib" 13

# A folder on PATH where anyone may write is no toolkit.
put_toolkit 13 open/lib
chmod a+w "$scratch/open"
runs 1 PATH="$PATH:$scratch/open/bin" "$user" add=64

# A file that is no NVRTC is passed over.
put_toolkit 13 new/lib
put_toolkit 12 old/lib
mkdir -p "$scratch/bad/lib"
echo text >"$scratch/bad/lib/libnvrtc.so.13"
cp "$built/libmock_cublas.so" "$scratch/bad/lib/libnvrtc.so.12"
takes old/lib 12 CUDA_HOME="$scratch/bad" CUDA_PATH="$scratch/old"

# The first that suits the driver and the most cards is taken.
both=(CUDA_HOME="$scratch/new" CONDA_PREFIX="$scratch/old")
takes new/lib 13 "${both[@]}"
takes old/lib 12 "${both[@]}" MOCK_CARDS=V100
takes old/lib 12 "${both[@]}" MOCK_CARDS=RTX5090,V100
takes new/lib 13 "${both[@]}" MOCK_CARDS=GTX1080,T4
takes old/lib 12 "${both[@]}" MOCK_DRIVER=12020
takes new/lib 13 "${both[@]}" MOCK_DRIVER=14000 MOCK_CARDS=Future

# cuBLAS 13 has nothing for a V100.
rm "$scratch/old/lib/libcublasLt.so.12"
runs 0 "${both[@]}" MOCK_CARDS=V100 "$user" info
has stdout '^large matrix products: by dots: no libcublasLt.so.12 was found'

# A copy that the process has loaded comes first, unless it cannot serve the card.
put_toolkit 12 other/lib
runs 0 "${both[@]}" "$user" load="$scratch/other/lib/libnvrtc.so.12" info
has stdout '^compiler: .*/other/lib/libnvrtc.so.12$'
runs 0 "${both[@]}" MOCK_CARDS=V100 "$user" load="$scratch/new/lib/libnvrtc.so.13" info
has stdout '^compiler: .*/old/lib/libnvrtc.so.12$'
runs 0 CUDA_HOME="$scratch/old" "$user" load="$scratch/new/lib/libcublasLt.so.13" info
has stdout '^large matrix products: by residues$'

# A process that only compiles takes the compiler that it is given, and no driver.
runs 0 "${both[@]}" "$user" compile="$scratch/other/lib/libnvrtc.so.12"
has stdout '^compiler: .*/other/lib/libnvrtc.so.12$'
has stdout '^driver loaded: no$'
runs 1 "$user" compile="$scratch/bad/lib/libnvrtc.so.12"
has stderr 'is not NVRTC'

finish
