# shellcheck shell=bash
# A mock machine in the scratch folder, for a script whose first argument is this area's build folder.

# shellcheck source=test/programs/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../programs/expect.sh"
built=$(realpath "$1")
scratch=$(realpath "$scratch")
# shellcheck disable=SC2034
user=$built/cards_user

unset CUDA_HOME CUDA_PATH VIRTUAL_ENV CONDA_PREFIX PYTHONPATH XDG_DATA_HOME
unset FPA_TUNING_DIR FPA_LANES FPA_METHOD FPA_MATMUL
export LD_LIBRARY_PATH=$built${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} HOME=$scratch/home
export MOCK_ROOT=$scratch MOCK_LOG=$scratch/log MOCK_CARDS=A100
export FPA_BACKEND=cuda FPA_CACHE_SIZE=0

# put_toolkit MAJOR FOLDER: the mock NVRTC and cuBLASLt of that version.
put_toolkit() {
    mkdir -p "$scratch/$2"
    cp "$built/libmock_nvrtc_$1.so" "$scratch/$2/libnvrtc.so.$1"
    cp "$built/libmock_cublas.so" "$scratch/$2/libcublasLt.so.$1"
}

# runs STATUS [VARIABLE=VALUE...] COMMAND..., with an empty log.
runs() {
    : >"$MOCK_LOG"
    exits "$1" env "${@:2}"
}

# has_lines STREAM COUNT [PATTERN]
has_lines() {
    local count
    count=$(grep -cE -- "${3:-}" "$scratch/$1")
    ((count == $2)) || complain "$1 has $count lines that match '${3:-}', and not $2"
}
