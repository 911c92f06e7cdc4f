#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME plot.sh FPA-HENON [PRINT-PNG]. Without the second, fpa-henon was built without libpng.
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
henon=$1
plot=("$henon" plot --columns 101 --rows 101 --output "$scratch/png")

exits 0 "$henon" plot --help
has stdout '^  --width '
refuses "--kind: 'basin'" "${plot[@]}" --kind basin
refuses "--width: '0' is not positive" "${plot[@]}" --width 1,0
refuses '--width is too small' "${plot[@]}" --width 1e-20000
refuses 'at most 8 panels' "${plot[@]}" --width 1,1,1,1,1,1,1,1,1
refuses 'needs --kind bifurcation' "${plot[@]}" --a 1:1.4
refuses 'needs a range' "${plot[@]}" --kind bifurcation --a 1.4
refuses 'try --kind orbits' "${plot[@]}" --a 0.2
refuses 'try --kind orbits' "${plot[@]}" --b 1
refuses 'at least 1e-280; try --kind orbits' "${plot[@]}" --b 1e-400
refuses 'height is outside the range' "${plot[@]}" --kind orbits --b 1e300000000 --width 1e300000000
refuses 'takes the place of --x' "${plot[@]}" --fixed-point --x 1
refuses "--rows: '1'" "${plot[@]}" --rows 1

if (($# == 1)); then
    exits 1 "${plot[@]}"
    has stderr 'needs libpng'
    finish
fi
print_png=$2

# draws NAME OPTION... leaves the picture, as text, in $scratch/NAME.
draws() {
    rm -f "$scratch/png"
    exits 0 "${plot[@]}" "${@:2}"
    has stdout '^wrote '
    is_empty stderr
    "$print_png" "$scratch/png" >"$scratch/$1" || complain "the picture cannot be read"
}

# pixel NAME COLUMN ROW CHARACTER, from 0 at the top left.
pixel() {
    [[ $(sed -n "$(($3 + 1))p" "$scratch/$1" | cut -c "$(($2 + 1))") == "$4" ]] || complain "($2, $3) is not '$4'"
}

# The cycle at a = 0.6 has x = 1.387 and -0.220: rows 0 and 58. At a = 0.3 the fixed point is x = 1: row 14.
draws bifurcation --kind bifurcation --a 0.2:0.7 --orbits 101 --settle 200 --steps 4
pixel bifurcation 80 0 '#'
pixel bifurcation 80 58 '#'
pixel bifurcation 80 30 .
pixel bifurcation 20 14 '#'
pixel bifurcation 20 58 .

few=(--kind orbits --orbits 2 --steps 5 --settle 200 --a 0.3)
draws sink "${few[@]}"
pixel sink 86 14 '#'
pixel sink 14 86 .
exits 1 "${plot[@]}" --x 0 --y 0 --width 1e-30
has stderr 'nothing lands in the window'

# These test the host's logic.
if [[ $FPA_BACKEND == cpu ]]; then
    # With a = 0 and b = 1, x gains 1 in every two steps. So 1e60 + 1 is right of the centre.
    draws far --kind orbits --a 0 --b 1 --x0 1e60 --y0 1e60 --x 1e60 --y 1e60 --width 4 --orbits 1 --settle 0 --steps 1
    pixel far 75 50 '#'

    # The overview's ring does not depend on the scale of y.
    for b in 1e-30 1e-400; do draws "ring-$b" "${few[@]}" --b $b --overview --fixed-point --width 1; done
    cmp -s "$scratch"/ring-* || complain 'the overviews differ'

    # A picture is replaced whole or not at all, through a link, and keeps its mode.
    mkdir "$scratch/album"
    ln -s album/old "$scratch/link"
    echo 'an old picture' >"$scratch/album/old"
    chmod 640 "$scratch/album/old"
    large=("${plot[@]}" --kind orbits --columns 400 --rows 400 --steps 20 --settle 20 --output "$scratch/link")
    exits 1 on_full_disk 1 "${large[@]}"
    has stderr 'cannot write .*link: File too large'
    [[ $(<"$scratch/album/old") == 'an old picture' ]] || complain 'the old picture is lost'
    exits 0 "${large[@]}"
    "$print_png" "$scratch/album/old" >/dev/null || complain 'the picture cannot be read'
    [[ $(ls -A "$scratch/album") == old && $(stat -c %a "$scratch/album/old") == 640 ]] ||
        complain 'the mode or the folder is wrong'

    # A pipe is written, and so is a name of the greatest length.
    exits 0 "${large[@]}" --output >(cat >"$scratch/piped")
    wait $!
    cmp -s "$scratch/piped" "$scratch/album/old" || complain 'the pipe got another picture'
    exits 0 "${plot[@]}" "${few[@]}" --output "$scratch/$(printf %0255d 0)"

    # A picture that cannot be written is refused before the work, which here has no end.
    endless=(timeout 20 "${plot[@]}" "${few[@]}" --settle 99999999999999)
    for refusal in 'absent/png:No such file' 'album:Is a directory' 'link/png:Not a directory' \
        "$(printf %0256d 0):too long"; do
        exits 1 "${endless[@]}" --output "$scratch/${refusal%:*}"
        has stderr "cannot write .*${refusal#*:}"
    done
    exits 1 "${endless[@]}" --output ''
    has stderr 'No such file'
    on_full_disk 0 "${endless[@]}" 2>&1 | grep -q 'File too large' || complain 'a full disk is not refused first'
    refuses 'name one file' "${endless[@]}" --checkpoint "$scratch/album/new" --output "$scratch/./album/new"
fi

# The manifold has too many points for the emulator.
[[ $FPA_BACKEND == emulator ]] && finish

# Two independent ways to draw one window, which holds folds, must ink nearly the same pixels.
window=(--x 1.2 --y 0 --width 0.2 --height 0.1)
draws manifold "${window[@]}"
draws points "${window[@]}" --kind orbits --orbits 500 --settle 100
inked=$(tr -cd '#' <"$scratch/points" | wc -c)
different=$(cmp -l "$scratch/manifold" "$scratch/points" | wc -l)
((inked > 500 && inked < 5000 && different * 20 < inked)) || complain "$different of $inked inked pixels differ"

# The fixed point is on the attractor's outer edge, which has the slope -0.52 here, and which nothing lies above.
draws deep --fixed-point --width 1e-100
pixel deep 50 50 '#'
pixel deep 0 24 '#'
pixel deep 100 76 '#'
pixel deep 50 47 .
pixel deep 100 73 .
[[ $(head -n 22 "$scratch/deep") != *'#'* ]] || complain "there is ink outside the attractor"

# After 200 steps an orbit is nearer to the attractor than 1e-100.
exits 0 "$henon" orbit --steps 200 --prec 512 --digits 70
read -r _ _ _ _ x _ _ y <"$scratch/stdout"
draws panels --x "${x%,}" --y "$y" --width 1e-60,1e-5 --columns 204 --rows 274 --overview
pixel panels 50 223 '#'
pixel panels 153 223 '#'
pixel panels 102 85 .

finish
