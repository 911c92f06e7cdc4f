#!/usr/bin/env bash
# The NVRTC that is installed makes images that each GPU accepts.
set -u
toolkit=("CUDA_HOME=${CUDA_HOME:-}" "CUDA_PATH=${CUDA_PATH:-}")
# shellcheck source=test/cards/machine.sh
source "$(dirname "$0")/machine.sh"
unset MOCK_ROOT

runs 0 "${toolkit[@]}" FPA_BACKEND=auto "$user" device=0
if grep -q 'no libnvrtc' "$scratch/stderr"; then
    echo 'skipped: there is no NVRTC'
    exit 77
fi

runs 0 "${toolkit[@]}" MOCK_DRIVER=14000 MOCK_CARDS=T4,A100,RTX4090,B200,RTX5090,Future \
    "$user" add=64 device=1 add=64 device=2 add=64 device=3 add=64 device=4 add=64 device=5 add=64
for device in 0 1 2; do has log "^launch device=$device kernel=cubin "; done
has log '^launch device=5 kernel=ptx '
has_lines log 6 '^launch'

# That needs the NVRTC of CUDA 12.
runs 0 "${toolkit[@]}" FPA_BACKEND=auto MOCK_CARDS=V100 "$user" device=0
if [[ -s $scratch/stderr ]]; then
    has stderr 'NVRTC 13\.[0-9]+ no longer compiles for sm_70'
else
    runs 0 "${toolkit[@]}" MOCK_CARDS=V100 "$user" add=64
    has log '^launch device=0 kernel=cubin '
fi

finish
