#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME eigen.sh FPA-EIGEN
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
eigen=$1
matrix=$scratch/matrix

# gives EIGENVALUE OPTION...
gives() {
    exits 0 "$eigen" "${@:2}"
    [[ $(<"$scratch/stdout") == "$1" ]] || complain "stdout is not $1"
}

both_give() {
    gives "$@" --method inverse
    gives "$@" --method secant
}

# fails PATTERN OPTION...
fails() {
    exits 1 "$eigen" "${@:2}"
    has stderr "^fpa-eigen: .*$1"
    is_empty stdout
}

# lacks_bits BITS EIGENVALUE OPTION...: it refuses that precision, and its advice is good.
lacks_bits() {
    fails "precision of $1 is too few bits .* --prec [0-9]+ would likely do" "${@:3}" --prec "$1"
    gives "${@:2}" --prec "$(sed -n 's/.*--prec \([0-9]*\) would.*/\1/p' "$scratch/stderr")"
}

rows() {
    printf '%s\n' "$@" >"$matrix"
}

# table ORDER EXPRESSION, where the expression is awk's, in i and j from 0.
table() {
    awk -v n="$1" "BEGIN { for (i = 0; i < n; i++) for (j = 0; j < n; j++)
        printf \"%s%s\", ($2), j < n - 1 ? \" \" : \"\\n\" }" >"$matrix"
}

# rejects PATTERN ROW...
rejects() {
    rows "${@:2}"
    fails "$1" --matrix "$matrix"
}

# ---- Every back end ----

# The values for beta = 1/2, 1 and 7/4 were computed with MPFR and with Arb, each at two precisions.
gives 6.448251143140924001741176389627944853180e-27 --beta 1.75 --order 50 --digits 40
both_give 5.079723007012940910127267073818190001753e-6 --beta 1 --order 20 --digits 40 --prec 384
has stderr "order 20, on the $FPA_BACKEND back end"
has stderr 'the secant method has converged'

# 2 - 2 cos(pi / 6) = 2 - sqrt(3).
table 5 'i == j ? 2 : (i - j) ^ 2 == 1 ? -1 : 0'
gives 2.679491924311227064725536584941276330572e-1 --matrix "$matrix" --digits 40 --prec 384

[[ $FPA_BACKEND != emulator ]] || finish

# ---- Hankel matrices ----

# A card compiles its kernels for each precision, so there all of these have the same.
shared=()
[[ $FPA_BACKEND != cuda ]] || shared=(--prec 1344)
both_give 5.440639287856532530977205494654678136647e-1 --beta 1/2 --order 20 --digits 40 "${shared[@]}"
both_give 2.739730482242113608877888745583508649622e-1 --beta 0.5 --order 100 --digits 40 "${shared[@]}"
both_give 5.079723007012940910127267073818190001753e-6 --beta 1 --order 20 --digits 40 "${shared[@]}"
both_give 2.107885975887945614183576477466208728684e-15 --beta 3/3 --order 100 --digits 40 "${shared[@]}"
gives 6.448251143140924001741176389627944853180e-27 --beta 7/4 --order 50 --digits 40 --method secant
both_give 1.697582481794973883623398210071466735086e-45 --beta 7/4 --order 100 --digits 40 "${shared[@]}"
if [[ $FPA_BACKEND == cuda ]]; then
    both_give 5.521539816740489077164986164761568662664e-28 --beta 1 --order 300 --digits 40 "${shared[@]}"
    both_give 1.484359254755394823395315273351659047072e-102 --beta 7/4 --order 300 --digits 40 "${shared[@]}"
fi

# The rest is the host's logic.
[[ $FPA_BACKEND == cpu ]] || finish

# The predicted precision is enough, and no factorisation is wasted.
gives 1.6975824817949738836e-45 --beta 7/4 --order 100
has stderr 'confirmed at [0-9]+ bits, after 2 factorisations'
(($(grep -c 'made the matrix' "$scratch/stderr") == 1)) || complain "the matrix was made more than once"
gives 1.6975824817949738836e-45 --beta 7/4 --order 100 --method secant
has stderr 'after 7 factorisations'

lacks_bits 300 1.6975824817949738836e-45 --beta 7/4 --order 100

# sqrt(pi) / 2; and (3 - sqrt(5)) / 2, from the rows 1 1 and 1 2.
both_give 8.862269254527580136490837416705725913988e-1 --beta 2 --order 1 --digits 40
both_give 3.819660112501051517954131656343618822797e-1 --beta 1 --order 2 --digits 40

# These, and those below that have no formula, are from mpmath's eigsy at 200 digits or more.
both_give 3.83698422769265049170865194635e0 --beta 1/3 --order 12 --digits 30
both_give 2.43284161913143991120885396637e18 --beta 1/20 --order 4 --digits 30
both_give 5.96976899491733174044158612672e-6 --beta 1.2345 --order 12 --digits 30
both_give 1.27899178640644376125659327993e-48 --beta 1000 --order 33 --digits 30

# ---- Too few bits: at any precision the digits are right, or there are none ----

lacks_bits 1 6.4483e-27 --beta 7/4 --order 50 --digits 5
lacks_bits 220 6.4482511431409240017e-27 --beta 7/4 --order 50
for method in inverse secant; do
    refusals=0 answers=0
    for ((prec = 2; prec <= 160; prec++)); do
        if "$eigen" --beta 1 --order 20 --prec $prec --method $method &>/dev/null; then
            gives 5.0797230070129409101e-6 --beta 1 --order 20 --prec $prec --method $method
            answers=$((answers + 1))
        else
            fails 'too few' --beta 1 --order 20 --prec $prec --method $method
            refusals=$((refusals + 1))
        fi
    done
    ((answers > 0 && refusals > 0)) || complain "the precisions gave $answers answers and $refusals refusals"
done

# ---- Matrices with known eigenvalues ----

# 2 - 2 cos(pi / 60); and 998 more, where the eigenvalues are too near for unshifted iteration.
table 59 'i == j ? 2 : (i - j) ^ 2 == 1 ? -1 : 0'
both_give 2.74093049085225243101588312113e-3 --matrix "$matrix" --digits 30
table 59 'i == j ? 1000 : (i - j) ^ 2 == 1 ? -1 : 0'
both_give 9.98002740930490852252431015883e2 --matrix "$matrix" --digits 30
has stderr 'too slowly'

# The Hilbert matrix of order 10, times the least common multiple of 1 to 19.
table 10 '232792560 / (i + j + 1)'
both_give 2.54478076087170005103283819274e-5 --matrix "$matrix" --digits 30
lacks_bits 32 2.54478076087170005103283819274e-5 --matrix "$matrix" --digits 30

# B^T B, where B has 1 on its diagonal and -1000 above: small entries, and a loss of about 800 bits.
table 40 'i == j ? (i ? 1000001 : 1) : (i - j) ^ 2 == 1 ? -1000 : 0'
both_give 9.9999800000100000000e-235 --matrix "$matrix"

table 30 'i == j'
both_give 1.0000000000000000000e0 --matrix "$matrix"
has stderr 'the secant method has stalled'

# 3, 3 and 6; the eigenvectors of 3 are orthogonal to (1, 1, 1).
rows '4 1 1' '1 4 1' '1 1 4'
both_give 3.000000000e0 --matrix "$matrix" --digits 10

# 1 - 10^-k and 1 + 10^-k, and 5.
for k in 1 3 10 19 25 39; do
    rows "1 1e-$k 0" "1e-$k 1 0" '0 0 5'
    digits=$(printf "%${k}s" '' | tr ' ' 9)$(printf "%$((40 - k))s" '' | tr ' ' 0)
    both_give "9.${digits:1}e-1" --matrix "$matrix" --digits 40
done
rows '1 1e-25' '1e-25 1'
gives 1.000000000000000000000000000000000000000e0 --matrix <(sed s/25/45/ "$matrix") --digits 40
gives 9.999999999999999999999999000000000000000e-1 --matrix "$matrix" --digits 40
has stderr 'the digits are not confirmed'

rows '1e-3000 1e-1' '1e-1 1e3000'
both_give 9.900e-3001 --matrix "$matrix" --digits 4

# Numerals are exact, past the bits of the first reading too.
rows "1 0.$(printf '9%.0s' {1..200})" "0.$(printf '9%.0s' {1..200}) 1"
gives 1.0000e-200 --matrix "$matrix" --digits 5
gives 1.0000e-200 --matrix - --digits 5 < <(cat "$matrix")

# The matrix is square, which settles what its commas and spaces are: (5 - sqrt(5)) / 2, and 300.
for text in '2,1\n1,3' '2,1;\r\n1,3;' '%% 1 comment\n# 2\n2,1\n\n1,3' 'Run 1\n,a,b\n0,2,1\n1,1,3'; do
    # shellcheck disable=SC2059
    printf "$text\n" >"$matrix"
    gives 1.3819660112501051518e0 --matrix "$matrix"
done
gives 1.3819660112501051518e0 --matrix <(printf '2,1\n1,3\n' | iconv -t UTF-16)
rows '400 100 100' '100 400 100' '100 100 400'
gives 3.000e2 --matrix "$matrix" --digits 4
gives 3.000e2 --matrix <(tr ' ' , <"$matrix") --digits 4

# Fractions are exact too. This is the Hilbert matrix, whose eigenvalue is that of the integers above over 232792560.
table 10 '"1/" (i + j + 1)'
gives 1.0931538193796657638e-13 --matrix "$matrix"

# ---- Rounding ----

for entry in 7=7.00e0 0.1=1.00e-1 1.23499=1.23e0 1.23501=1.24e0 9.9949=9.99e0 9.9951=1.00e1 0.99951=1.00e0 \
    0.99949=9.99e-1 1.235=1.235e0 9.995=9.995e0; do
    rows "${entry%=*}"
    both_give "${entry#*=}" --matrix "$matrix" --digits 3
done
rows '3.5 1' '1 3.5'
both_give 2.5e0 --matrix "$matrix" --digits 1
has stderr 'at a tie'
rows '3.50001 1' '1 3.50001'
both_give 3e0 --matrix "$matrix" --digits 1
rows '3.49999 1' '1 3.49999'
both_give 2e0 --matrix "$matrix" --digits 1

# ---- Refusals ----

rejects 'not square: it has 2 rows and 3 columns' '1 2 3' '4 5 6'
rejects 'as a square matrix: .*the table is 3 x 2' 2,1 1,3 4,5
rejects 'not square: its 4 numbers' 2 0 0 2
rejects 'not symmetric: the entry in row 2, column 3 is less than that in row 3, column 2' '9 1 1' '1 9 1' '1 2 9'
rows '2 1' "1.$(printf '0%.0s' {1..100})1 2"
fails 'not symmetric' --matrix "$matrix" --digits 120
rejects 'row 1, column 2 is NaN' '1 nan' 'nan 1'
rejects 'row 2, column 2 is infinite' '1 0' '0 inf'
rejects 'row 1, column 1 is too small' '1e-999999999999'
rejects 'leaves the range of exponents' '1e-300000000'
rejects 'row 2, column 2 is not positive' '1 0' '0 0'
rejects 'not positive definite: it has a negative eigenvalue' '1 2' '2 1'
rejects 'not positive definite: it has a negative eigenvalue' '1 1' "1 0.$(printf '9%.0s' {1..200})"
fails 'not positive definite' --matrix "$matrix" --prec 64
rejects 'not positive definite: it is singular' '1 -1 0' '-1 2 -1' '0 -1 1'
rejects 'singular, or so nearly singular that the limit' '0.1 0.1' '0.1 0.1'
rejects 'has no numbers' '# nothing'
fails 'has no numbers' --matrix /dev/null
rejects 'cannot read .* as a matrix: .*line 2' '1 0' '0 l'
fails 'cannot read .*absent: No such file' --matrix "$scratch/absent"
fails 'cannot read .*: Is a directory' --matrix "$scratch"

fails 'need about [0-9]+ bits, and the limit is 65536' --beta 7/4 --order 20000
fails 'need about [0-9]+ bits, and the limit is 65536' --beta 7/4 --order 30 --digits 19700
fails 'cannot make a matrix of order 1000000' --beta 7/4 --order 1000000 --prec 65536
fails 'moments are too large' --beta 1/1000000 --order 100

refuses 'give both --beta and --order' "$eigen"
refuses 'give both --beta and --order' "$eigen" --order 5
refuses '--matrix goes with neither' "$eigen" --matrix "$matrix" --order 5
for beta in 0 -1 1/0 0/3 1/ /2 . 1,75 1.5/2 1e3 ''; do
    refuses "--beta: '$beta' is not a positive number" "$eigen" --beta "$beta" --order 5
done
refuses '--beta: as a fraction' "$eigen" --beta 0.3333333333333333 --order 5
refuses "--order: '0'" "$eigen" --beta 1 --order 0
refuses "--digits: '0'" "$eigen" --beta 1 --order 5 --digits 0
refuses "--prec: '65537'" "$eigen" --beta 1 --order 5 --prec 65537
refuses "--method: 'jacobi'" "$eigen" --beta 1 --order 5 --method jacobi
refuses "Try 'fpa-eigen --help'" "$eigen" --size 5

exits 0 "$eigen" --help
has stdout '^  --method '
exits 0 "$eigen" --version
has stdout '^fpa [0-9]'
exits 1 env FPA_BACKEND=abacus "$eigen" --beta 1 --order 5
has stderr abacus
is_empty stdout

finish
