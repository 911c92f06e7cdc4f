#!/usr/bin/env bash
# Which GPUs become devices, and what the user is told of the others.
set -u
# shellcheck source=test/cards/machine.sh
source "$(dirname "$0")/machine.sh"
put_toolkit 13 loader

runs 0 MOCK_CARDS=T4,RTX4090+display,B200 "$user" info add=64 device=1 add=64 device=2 add=64
has stdout '^card 0: Mock T4, sm_75, 40 processors'
has stdout '1590 MHz, 320 GB/s; for each SM, 64 KiB shared and 2 FP64 lanes$'
has stdout '2520 MHz, 1008 GB/s; for each SM, 100 KiB shared and 2 FP64 lanes; a watchdog$'
for device in 0 1 2; do has_lines log 1 "^launch device=$device "; done
is_empty stderr

for unusable in GTX1080 V100 T4+prohibited; do
    runs 0 FPA_BACKEND=auto MOCK_CARDS=$unusable,A100 "$user" info
    has stdout '^card 0: Mock A100.*in use'
    has stdout "^left out: CUDA device 0 \(Mock ${unusable%+*}\): "
    is_empty stderr
    runs 0 MOCK_CARDS=$unusable,A100 "$user" device=0 add=64
    has log '^launch device=1 '
done

runs 1 MOCK_CARDS=A100,V100 "$user" device=1 add=64
has stderr '^fpa_set_device: .*has 1 devices; it leaves out CUDA device 1 \(Mock V100\): NVRTC 13.0 no longer compiles'
has stdout '^2 add: ok'

# explains PATTERN VARIABLE=VALUE...
explains() {
    runs 0 FPA_BACKEND=auto "${@:2}" "$user" info add=64
    has stdout '^back end: cpu$'
    has stderr "^fpa: running on the CPU, since there is no usable GPU: .*$1"
    has_lines stderr 1
    runs 1 "${@:2}" "$user" add=64
    has stderr "^fpa_init: FPA_BACKEND=cuda is unusable: .*$1"
    has_lines stderr 1
}

explains 'sm_61, and the kernels need sm_70' MOCK_CARDS=GTX1080
explains 'no longer compiles for sm_70; install that of CUDA 12' MOCK_CARDS=V100
explains 'for CUDA 12.2, cannot run the code of NVRTC 13.0' MOCK_DRIVER=12020
explains 'supports only CUDA 11.4' MOCK_DRIVER=11040
explains 'reboot' MOCK_INIT=803
rm "$scratch"/loader/*
explains 'no libnvrtc'
# An older driver runs a newer compiler's cubins, but not its PTX.
put_toolkit 12 loader
explains 'for CUDA 12.2, cannot run the code of NVRTC 12.9' MOCK_DRIVER=12020 MOCK_CARDS=Future

# Nothing is said without a GPU, nor to a user who asks for the CPU.
for setting in MOCK_CARDS= MOCK_INIT=34 MOCK_DRIVER=0 FPA_BACKEND=cpu; do
    runs 0 FPA_BACKEND=auto MOCK_CARDS=GTX1080 $setting "$user" info
    has stdout '^back end: cpu$'
    is_empty stderr
done

finish
