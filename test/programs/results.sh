# shellcheck shell=bash disable=SC2034,SC2154 # expect.sh sets scratch, and reads last_command
# Compares a demo's runs with one that was alone and uninterrupted. The script defines `on RANKS COMMAND...`.

checkpoint=$scratch/checkpoint

# What it printed, the picture that it drew, and the checksums of fpa-eigen's vectors.
results() {
    cat "$scratch/stdout"
    grep -o 'with checksum [0-9a-f]*' "$scratch/stderr"
    if [[ -e $scratch/picture ]]; then cksum <"$scratch/picture"; fi
    rm -f "$scratch/picture"
}

remember() {
    exits 0 "$@"
    has stdout .
    results >"$scratch/remembered"
}

is_as_remembered() {
    results | diff "$scratch/remembered" - || complain "the results differ from those of one plain run"
}

# resumes RANKS COMMAND...
resumes() {
    exits 0 on "$@" --checkpoint "$checkpoint"
    has stderr 'resuming from'
    is_as_remembered
}

# stops_and_resumes 'RANKS...' COMMAND...: it stops after every step, and each run takes the next number of ranks.
stops_and_resumes() {
    local teams stops=0 status=3
    read -ra teams <<<"$1"
    remember "${@:2}"
    rm -f "$checkpoint"
    last_command="${*:2}, with checkpoints"
    for (( ; status == 3 && stops < 1000; stops++)); do
        on "${teams[stops % ${#teams[@]}]}" "${@:2}" --checkpoint "$checkpoint" --stop-after 0 \
            >"$scratch/stdout" 2>"$scratch/stderr"
        status=$?
    done
    ((status == 0 && stops > 2)) || complain "run $stops ended with status $status"
    is_as_remembered
}

# interrupt SIGNAL STATUS COMMAND...: sends the signal once there is a checkpoint. The status may be `any`.
# With to_child set, it goes to the command's last child.
interrupt() {
    rm -f "$checkpoint"
    last_command="${*:3}, with SIG$1"
    # The first leaves a checkpoint at once. In the second, only a signal that is caught can make one.
    "${@:3}" --checkpoint "$checkpoint" --stop-after 0 &>/dev/null
    local interval=600 before status=0
    [[ $1 != KILL ]] || interval=0
    before=$(cksum <"$checkpoint")
    : >"$scratch/stderr"
    # A shell has its background commands ignore SIGINT.
    env --default-signal "${@:3}" --checkpoint "$checkpoint" --save-every $interval >"$scratch/stdout" 2>"$scratch/stderr" &
    local process=$!
    until grep -q resuming "$scratch/stderr" && [[ $1 != KILL || $(cksum <"$checkpoint") != "$before" ]]; do
        kill -0 $process 2>/dev/null || break
        sleep 0.01
    done
    local target=$process
    [[ -z ${to_child:-} ]] || target=$(awk '{ print $NF }' "/proc/$process/task/$process/children")
    kill "-$1" "$target"
    wait $process 2>/dev/null || status=$?
    [[ $2 == any || $status == "$2" ]] || complain "the exit status is $status, not $2"
    [[ $(cksum <"$checkpoint") != "$before" ]] || complain "nothing was saved"
    is_empty stdout
}
