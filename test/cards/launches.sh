#!/usr/bin/env bash
# Every kind of kernel fits each GPU.
set -u
# shellcheck source=test/cards/machine.sh
source "$(dirname "$0")/machine.sh"
put_toolkit 12 toolkit/lib

for card in V100 T4 A100 RTX4090 H100 B200 RTX5090; do
    runs 0 CUDA_HOME="$scratch/toolkit" MOCK_CARDS=$card "$built/cards_workload"
    is_empty stderr
    for kernel in real/div function/ modular/ huge/ body/ reduce/{sum,group_dots,from_residues,leaf}; do
        has log "[=+]$kernel"
    done
done

finish
