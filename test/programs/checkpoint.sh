#!/usr/bin/env bash
# --checkpoint in one process. Usage: FPA_BACKEND=NAME checkpoint.sh FPA-HENON FPA-EIGEN [with-png]
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
# shellcheck source=test/programs/results.sh
source "$(dirname "$0")/results.sh"
henon=$1 eigen=$2 has_png=${3:-}
data=$(dirname "$0")/../data

on() {
    "${@:2}"
}

# opens NAME COMMAND...: a checkpoint of that format, by default 1, which the CPU back end made, resumes to the same results.
opens() {
    remember "${@:2}"
    cp "$data/version-${format:-1}-$1.checkpoint" "$checkpoint"
    resumes 0 "${@:2}"
}

# converts NAME STOPS COMMAND...: a checkpoint of format 1 continues in format 2, with a stop after every step. The number
# of stops shows that none of its work is done again.
converts() {
    remember "${@:3}"
    cp "$data/version-1-$1.checkpoint" "$checkpoint"
    for ((stop = 0; stop < $2; stop++)); do exits 3 "${@:3}" --checkpoint "$checkpoint" --stop-after 0; done
    [[ $(head -n 1 "$checkpoint") == 'fpa checkpoint 2' ]] || complain 'it is not saved in format 2'
    resumes 0 "${@:3}" --stop-after 0
}

# ---- Every back end ----

orbit=("$henon" orbit --orbits 7 --show 7 --steps 30)
hankel=("$eigen" --beta 1 --order 20 --prec 384)
stops_and_resumes 0 "${orbit[@]}"
opens orbit "${orbit[@]}"
opens eigen "${hankel[@]}"
format=2 opens eigen "${hankel[@]}"
opens sink "$henon" sink --a 0.2:1.8 --count 5 --steps 300 --max-period 8 --details
opens lyapunov "$henon" lyapunov --orbits 5 --steps 100 --settle 20

# The rest is the host's logic.
[[ $FPA_BACKEND == cpu ]] || finish

# ---- A stop after every step ----

converts eigen 4 "${hankel[@]}"
stops_and_resumes 0 "$eigen" --beta 7/4 --order 70
stops_and_resumes 0 "$eigen" --beta 1 --order 40 --method secant
printf '1 1e-25\n1e-25 1\n' >"$scratch/matrix"
stops_and_resumes 0 "$eigen" --matrix "$scratch/matrix" --digits 40
stops_and_resumes 0 "$henon" lyapunov --orbits 3 --steps 100 --settle 20
# In three slices.
stops_and_resumes 0 "$henon" sink --a 0.1:0.7 --count 40000 --steps 50 --max-period 2 --digits 6
has stdout 'period 2'
if [[ $has_png ]]; then
    plot=("$henon" plot --kind orbits --overview --width '2,2.5' --orbits 20 --settle 12 --steps 9 --columns 40 --rows 32)
    stops_and_resumes 0 "${plot[@]}" --output "$scratch/picture"
    opens plot "${plot[@]}" --output "$scratch/picture"
    # The two formats hold these orbits at different precisions.
    far=("$henon" plot --kind orbits --a 0 --b 0.9999999999 --x0 1e10 --y0 9999999999 --x 1e10 --y 9999999999
        --width 5e-10 --height 5e-10 --orbits 3 --settle 0 --steps 9 --columns 32 --rows 32 --output "$scratch/picture")
    opens far "${far[@]}"
    format=2 opens far "${far[@]}"
    converts far 7 "${far[@]}"
    stops_and_resumes 0 "$henon" plot --kind bifurcation --orbits 40 --steps 6 --settle 0 --columns 40 --rows 32 --output "$scratch/picture"
fi

# ---- Signals ----

# survives COMMAND...
survives() {
    remember "$@"
    interrupt TERM 3 "$@"
    has stderr "stopped; the same command resumes from $checkpoint"
    resumes 0 "$@"
    interrupt KILL 137 "$@"
    resumes 0 "$@"
    [[ -z $(find "$scratch" -name '.fpa-*') ]] || complain 'a temporary file is left'
}
survives "$henon" orbit --orbits 2000 --steps 6000
survives "$eigen" --beta 7/4 --order 250
survives "$henon" lyapunov --orbits 20 --steps 200000

endless=("${orbit[@]}" --steps 99999999999)
for signal in INT HUP PIPE USR2 XCPU; do interrupt $signal 3 "${endless[@]}"; done

# hold COMMAND...: starts a run that saves after every step, and waits for its first save.
hold() {
    rm -f "$checkpoint"
    "$@" --checkpoint "$checkpoint" --save-every 0 >/dev/null 2>"$scratch/holder" &
    holder=$!
    until [[ -e $checkpoint ]] || ! kill -0 $holder; do sleep 0.01; done
}

# Under nohup it goes on, and so saves again and again.
hold nohup "${endless[@]}"
kill -HUP $holder
for _ in 1 2 3; do
    rm -f "$checkpoint"
    until [[ -e $checkpoint ]] || ! kill -0 $holder; do sleep 0.01; done
done
exits 0 kill $holder
wait $holder

# ---- Refusals, which leave the file as it is ----

# rejects PATTERN COMMAND...
rejects() {
    cp "$checkpoint" "$scratch/before"
    exits 1 "${@:2}" --checkpoint "$checkpoint"
    has stderr "$1"
    is_empty stdout
    cmp -s "$checkpoint" "$scratch/before" || complain 'the file has changed'
}

cp "$data/version-1-orbit.checkpoint" "$checkpoint"
rejects "other parameters: it has '--steps 30' where this run has '--steps 31'" "${orbit[@]}" --steps 31
for option in --a=1.3 --b=0.2 --x0=0.1 --y0=0.1 --prec=255 --orbits=8; do
    rejects "other parameters: .* this run has '${option/=/ }'" "${orbit[@]}" $option
done
rejects "it has 'fpa-henon orbit' where this run has 'fpa-henon sink'" "$henon" sink
rejects 'other parameters' "${hankel[@]}"
exits 0 "${orbit[@]}" --checkpoint "$checkpoint" --show 1 --digits 5 --verify
has stdout '^every bit agrees'

rm "$checkpoint"
exits 3 "$eigen" --matrix "$scratch/matrix" --checkpoint "$checkpoint" --stop-after 0
rejects 'other parameters' "$eigen" --matrix "$scratch/matrix" --method secant
rejects 'other parameters' "$eigen" --matrix <(sed s/25/24/ "$scratch/matrix")
exits 0 "$eigen" --matrix - --checkpoint "$checkpoint" <"$scratch/matrix"

head -c -1 "$data/version-1-orbit.checkpoint" >"$checkpoint"
rejects 'damaged or cut short' "${orbit[@]}"
sed 's/--steps 30/--steps 31/' "$data/version-1-orbit.checkpoint" >"$checkpoint"
rejects 'damaged or cut short' "${orbit[@]}" --steps 31
sed '1s/1/3/' "$data/version-1-orbit.checkpoint" >"$checkpoint"
rejects 'a later release' "${orbit[@]}"

# Arrays that do not fit the parameters are refused, also under a right checksum. gzip's trailer starts with the CRC-32.
rm "$checkpoint"
exits 3 "${orbit[@]}" --checkpoint "$checkpoint" --stop-after 0
head -c -4 "$checkpoint" >"$scratch/state"
for option in --prec=255 --orbits=6; do
    sed "s/^${option%=*} .*/${option/=/ }/" "$scratch/state" >"$scratch/changed"
    cat "$scratch/changed" <(gzip -c "$scratch/changed" | tail -c 8 | head -c 4) >"$checkpoint"
    rejects 'does not hold the state of this run' "${orbit[@]}" $option
done

for text in '' 'three years of results'; do
    printf %s "$text" >"$checkpoint"
    rejects 'is not a checkpoint' "${orbit[@]}"
done

exits 1 "${orbit[@]}" --checkpoint "$scratch"
has stderr 'Is a directory'
exits 1 "${orbit[@]}" --checkpoint /dev/null
has stderr 'is not a checkpoint'
exits 1 "${orbit[@]}" --checkpoint "$scratch/absent/file"
has stderr 'cannot write .*absent/file.*No such file'
refuses '--save-every needs --checkpoint' "${orbit[@]}" --save-every 1
refuses "--stop-after: '1h'" "${orbit[@]}" --checkpoint "$checkpoint" --stop-after 1h
refuses '--checkpoint is for --kind orbits' "$henon" plot --checkpoint "$checkpoint"

# ---- The file ----

# Links are followed before the file exists, and its mode stays.
mkdir "$scratch/elsewhere"
ln -s elsewhere/real "$scratch/link"
exits 3 "${orbit[@]}" --checkpoint "$scratch/link" --stop-after 0
chmod 600 "$scratch/elsewhere/real"
exits 3 "${orbit[@]}" --checkpoint "$scratch/link" --stop-after 0
[[ -L $scratch/link && $(stat -c %a "$scratch/elsewhere/"*) == 600 ]] || complain 'the link, the mode or the folder is wrong'

# Other files are left alone, by a run that is refused and by one that saves.
mkdir "$scratch/project"
for name in Pipfile Pipfile.lock Pipfile.saving; do echo "$name" >"$scratch/project/$name"; done
exits 1 "${orbit[@]}" --checkpoint "$scratch/project/Pipfile"
rm "$scratch/project/Pipfile"
exits 3 "${orbit[@]}" --checkpoint "$scratch/project/Pipfile" --stop-after 0
[[ $(cat "$scratch"/project/Pipfile.*) == $'Pipfile.lock\nPipfile.saving' ]] || complain 'another file has changed'
[[ $(find "$scratch/project" -type f | wc -l) == 3 ]] || complain 'a hidden file is left'

# One run has it at a time.
hold "${endless[@]}"
exits 1 "${endless[@]}" --checkpoint "$checkpoint" --stop-after 0
has stderr 'is in use by another run'

# What a killed run has left goes, and what belongs to another checkpoint stays.
kill -KILL $holder
wait $holder 2>/dev/null
lock=("$scratch"/.fpa-*.lock)
touch "${lock[0]%.lock}.part-1" "$scratch/.fpa-00000000.part-1"
exits 3 "${endless[@]}" --checkpoint "$checkpoint" --stop-after 0
[[ $(find "$scratch" -name '.fpa-*') == "$scratch/.fpa-00000000.part-1" ]] || complain 'the wrong files are left'

# A file that takes its place during a run, as another run's can where there are no locks, is not overwritten.
: >"$scratch/stderr"
"${endless[@]}" --checkpoint "$checkpoint" 2>"$scratch/stderr" &
holder=$!
until grep -q resuming "$scratch/stderr" || ! kill -0 $holder; do sleep 0.01; done
cp "$data/version-1-sink.checkpoint" "$checkpoint"
kill $holder
wait $holder
has stderr "is no longer this run's checkpoint"
cmp -s "$data/version-1-sink.checkpoint" "$checkpoint" || complain 'the other file is lost'

# Results that would go nowhere are refused first.
rm "$checkpoint"
# shellcheck disable=SC2016 # the inner shell expands it
exits 1 bash -c 'exec "$@" >&-' - "${orbit[@]}" --checkpoint "$checkpoint"
has stderr 'stdout is not open'

# A signal that comes while the table is read is not lost.
rm -f "$checkpoint"
mkfifo "$scratch/pipe"
"$eigen" --matrix "$scratch/pipe" --checkpoint "$checkpoint" &>/dev/null &
reader=$!
{ kill -USR1 $reader && cat "$scratch/matrix"; } >"$scratch/pipe"
exits 3 wait $reader

# A save that fails leaves the last one.
cp "$data/version-1-eigen.checkpoint" "$checkpoint"
rejects 'cannot write .*File too large' on_full_disk 4 "${hankel[@]}" --save-every 0

finish
