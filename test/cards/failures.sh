#!/usr/bin/env bash
# A fault in a kernel, and a cuBLASLt that loads but does not work.
set -u
# shellcheck source=test/cards/machine.sh
source "$(dirname "$0")/machine.sh"
put_toolkit 13 loader

lost='every array on this device is lost, and only a new process can use it again$'
for error in 700 719; do
    runs 1 MOCK_FAULT=$error "$user" add=64 add=64
    has stderr "^fpa_sync: .* $error\); $lost"
    has stderr "^fpa_init: .* $error\); $lost"
done
runs 1 MOCK_FAULT=702 "$user" add=64
has stderr "watchdog ended a kernel; $lost"
runs 1 MOCK_FAULT=1 "$user" add=64
has_lines stderr 0 lost

products=(matmul=512 matmul=512 info)
dots='kernel=reduce/(sum|tensor_dots|group_dots).cuh'

runs 0 "$user" "${products[@]}"
has_lines log 1 '^cublas start'
has_lines log 1 '^cublas small'
has_lines log 2 '^cublas large'
has_lines log 0 "$dots"
is_empty stderr

for fault in start:'not initialised' product:'not supported' wrong:'a trial product is wrong'; do
    runs 0 MOCK_CUBLAS="${fault%:*}" "$user" "${products[@]}"
    has_lines log 1 '^cublas start'
    has_lines log 0 '^cublas large'
    has_lines log 2 "$dots"
    has stdout "^large matrix products: by dots: cuBLASLt cannot multiply: ${fault#*:}$"
    has stderr "^fpa: cuBLASLt cannot multiply \(${fault#*:}\)"
    has_lines stderr 1
done

runs 0 MOCK_CUBLAS=product "$user" info
has stdout '^large matrix products: by dots'

# A lack of memory may pass, so the next product tries again.
runs 0 MOCK_CUBLAS=memory "$user" "${products[@]}"
has_lines log 1 "$dots"
has_lines log 1 '^cublas large'
is_empty stderr

# Dots finish a product that fails after the trial, and the next does not ask again.
runs 0 MOCK_CUBLAS=large "$user" "${products[@]}"
has_lines stderr 1
has_lines log 1 '^cublas large'
has_lines log 2 "$dots"

finish
