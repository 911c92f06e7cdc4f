#!/usr/bin/env bash
# Usage: FPA_BACKEND=NAME bench.sh FPA-BENCH, with fpa-tune beside it
set -u
# shellcheck source=test/programs/expect.sh
source "$(dirname "$0")/expect.sh"
bench=$1
tune=$(dirname "$bench")/fpa-tune

exits 0 "$bench" rates calls transfers --quick --bits 256 --count 70 --ops add,div,sqrt --modes N,NA \
    --data random,gaps,exact,scalar --csv "$scratch/csv"
has stdout '^Bandwidth: [0-9.]+ GB/s'
has stdout '^ +256 sqrt +NA +70 +[0-9.]+ '
has stdout '^fpa_get_mpfr +[0-9.]+ GB/s$'
has csv '^section,backend,operation,'
has csv "^rates,$FPA_BACKEND,div,exact,NA,256,,70,.*,ok$"
has csv "^warm_call,$FPA_BACKEND,add,"
[[ $FPA_BACKEND == cpu ]] || has csv "^first_call_cached,$FPA_BACKEND,add,"
[[ $(awk -F, '{ print NF }' "$scratch/csv" | sort -u | wc -l) == 1 ]] || complain "the CSV rows differ in length"

exits 0 "$bench" rates loops break-even --quick --bits 128 --count 4 --ops mul_ui,div_ui --lanes 0,1 \
    --csv "$scratch/csv"
has csv "^rates,$FPA_BACKEND,mul_ui,.*,ok$"
has csv "^rates,$FPA_BACKEND,div_ui,.*,ok$"
has csv "^loops,$FPA_BACKEND,henon_recorded,,,128,1,.*,ok$"
has csv "^loops,$FPA_BACKEND,henon_plain,,,128,,.*,ok$"
has csv "^break_even,$FPA_BACKEND,henon_1000,all_threads,,128,,4,.*,ok$"
has stdout '^ +128 mul with transfers +(1|2|4|>4) +(1|2|4|>4) '

exits 0 "$bench" axes --quick --count 600 --csv "$scratch/csv"
for row in 'add '{plain,cube,broadcast} sum matmul; do has csv "^axes,$FPA_BACKEND,$row.*,512,.*,ok$"; done

exits 0 "$bench" lines --quick --count 100 --csv "$scratch/csv"
for row in cumsum 'cumsum of' prod norm2 sort take gather put; do has csv "^lines,$FPA_BACKEND,$row.*,128,.*,ok$"; done
exits 0 "$bench" complex --quick --count 100 --csv "$scratch/csv"
if ! grep -q 'without MPC' "$scratch/stdout"; then
    for row in mul div exp log matmul fft; do has csv "^complex,$FPA_BACKEND,$row,.*,ok$"; done
fi
exits 0 "$bench" growth --quick --count 4100 --csv "$scratch/csv"
for row in {fpa_add_ui,fpa_sum,mpa_add_ui},,,128,,{4097,4100}; do has csv "^growth,$FPA_BACKEND,$row,.*,ok$"; done
[[ $FPA_BACKEND == cpu ]] || has stdout '^ +4100 mpa_add_ui( +[0-9.]+){2} +16\.0'

exits 0 "$bench" loop-compiles --bits 128 --count 4
if [[ $FPA_BACKEND == cpu ]]; then
    has stdout 'compiles nothing'
else
    has stdout '^ +128( +[0-9.]+){3}$'
fi

if [[ $FPA_BACKEND == cpu ]]; then
    exits 0 "$bench" workload --count 20
    has stdout '^ +8192 sqrt +20 '
fi

# Each operation costs the emulator a compile, so there it is one of each kind.
integer_ops=(add divrem mont_chain sm2_chain mulmod_chain powm)
[[ $FPA_BACKEND == emulator ]] ||
    integer_ops+=(sub divrem_ui mul sqrtrem invert mulmod p256_chain powm_65537 powm_sec powm_crt)
    integer_ops+=(ec_sm2 ec_p256 ec_secp256k1)
exits 0 "$bench" integers --quick --bits 256 --count 5 --csv "$scratch/csv" \
    --integer-ops "$(IFS=, && echo "${integer_ops[*]}")"
for op in "${integer_ops[@]}"; do has csv "^integers,$FPA_BACKEND,$op,,,256,.*,ok$"; done
has stdout '^ +256 add +5( +[0-9.]+){2} +-( +[0-9.]+){2}$'
has stdout '^sm2_chain is [0-9.]+ times as fast'

exits 0 "$bench" huge --quick --bits 65K --count 3 --csv "$scratch/csv" \
    --tables products,batches,unequal,sums,carries,linear,division,powers,transfers
for row in products,{mul,sqr} unequal,mul,by_{64,65536} sums,{add,sub,xor} carries,add,1000_words \
    carries,{add,sub},whole_{with,no}_carry linear,{divrem_ui,cmp,mul_2exp,mul_ui} \
    division,{divrem,sqrtrem,mulmod} powers,powm transfers,{set,get}_mpz; do
    has csv "^huge_${row/,/,$FPA_BACKEND,},+66560,,1,.*,ok$"
done
has csv "^huge_batches,$FPA_BACKEND,mul,,,66560,,3,.*,ok$"
has stdout '^ +65K( +[0-9.]+){7}$'
exits 0 "$bench" huge --quick --bits 2^17 --tables products,sweep --no-mpfr --csv "$scratch/csv"
has stdout '^ +2\^17( +[0-9.]+ +- +-){2} +[0-9.]+$'
has stdout '^ +2\^17( +[0-9.]+ +[0-9K^]+){2} +[0-9.]+$'
[[ $(grep -c '^huge_sweep,.*,ok$' "$scratch/csv") == 17 ]] || complain "the sweep has not 17 sizes"

exits 0 "$bench" matrices --quick --bits 128 --count 51 --order 18 --csv "$scratch/csv"
for row in sums,sum,{whole,rows,columns,cancelling} sums,reduce_max,whole dots,{dot,fpa_mul,mpa_mul}',' \
    products,matmul,order_18 shapes,{vector,integers,graded,gaussian},order_18 \
    factors,{lu,lu_solve,solve_n,cholesky,ldl},order_18; do
    has csv "^matrix_${row/,/,$FPA_BACKEND,},,128,.*,ok$"
done
has stdout '^ +128 +51( +[0-9.]+){8}$'
# FLINT adds columns, or else a line says that it is absent.
flint_rates='' flint_dashes='' with_flint=false
if ! grep -q '^FLINT is not timed' "$scratch/stdout"; then
    flint_rates='( +[0-9.]+){2}' flint_dashes='( +-){4}' with_flint=true
    has stdout '^FLINT 3.* not correctly rounded'
    for row in matmul vector integers graded gaussian lu lu_solve solve_n; do
        has stdout "^ +128 +18 +$row .*$flint_rates +18 +(arb_mat|nfloat)$"
        has csv "^matrix_[a-z]+,$FPA_BACKEND,$row,.*(,[0-9.e+-]+){2},18,,ok$"
    done
fi
has stdout "^ +128 +18 +cholesky( +[0-9.]+){4}$flint_dashes$"
if [[ $FPA_BACKEND == cpu ]]; then # arrays that are longer than their pools, and the smaller orders
    exits 0 "$bench" matrices --quick --bits 200 --count 1100000 --order 70 --tables sums,dots,shapes --no-mpfr
    has stdout '^ +200 +64 +matmul( +[0-9.]+){2} +- +-$'
    if $with_flint; then # an order that FLINT has no time for, and a precision past nfloat's
        exits 0 "$bench" matrices --quick --bits 64 --order 130 --tables products --flint-seconds 0
        has stdout "^ +64 +130 +matmul .*$flint_rates +32 +(arb_mat|nfloat)$"
        exits 0 "$bench" matrices --quick --bits 64 --order 130 --tables products --flint-seconds 1000
        has stdout "^ +64 +130 +matmul .*$flint_rates +130 +(arb_mat|nfloat)$"
        exits 0 "$bench" matrices --quick --bits 5000 --order 5 --tables factors
        has stdout "^ +5000 +5 +lu .*$flint_rates +5 +arb_mat$"
    fi
    exits 0 "$bench" matrices --quick --order 9 --tables shapes,factors --no-mpfr # each table's own precisions
    for row in {256,1024}' +9 +'{gaussian,solve_n}; do has stdout "^ +$row +[0-9.]+ "; done
fi

functions=(exp li2 kepler)
[[ $FPA_BACKEND != cpu ]] ||
    functions+=(exp2 exp10 expm1 log log2 log10 log1p pow pow_ui pow_si sin cos sin_cos tan asin acos atan atan2 sinh cosh
        sinh_cosh tanh asinh acosh atanh cbrt hypot
        exp2m1 exp10m1 log2p1 log10p1 compound_si rootn_ui powr sec csc cot sech csch coth sinpi cospi tanpi sinu asinpi
        acospi atanpi atanu atan2pi fmod erf erfc gamma lngamma digamma j0 j1 jn y0 y1 agm)
exits 0 "$bench" functions --tables speeds --quick --bits 128 --count 5 --csv "$scratch/csv" \
    --functions "$(IFS=, && echo "${functions[*]}")"
for name in "${functions[@]}"; do has csv "^functions,$FPA_BACKEND,$name,,,128,,5,.*,ok$"; done
has stdout "^ +128 exp +5( +[0-9.]+){3} +0$flint_rates$"
if $with_flint; then
    for name in "${functions[@]}"; do
        [[ ! $name =~ ^(exp|log|pow|sin_cos|atan2|gamma|agm)$ ]] || has csv "^functions,$FPA_BACKEND,$name,.*(,[0-9.e+-]+){2},,,ok$"
    done
else
    has stdout '^FLINT is not timed'
fi
if [[ $FPA_BACKEND == cpu ]]; then
    exits 0 "$bench" functions --quick --bits 64 --count 140000 --functions hypot --no-mpfr # longer than its pools
    has stdout '^ +64 hypot +140000 +[0-9.]+ +- +- +0$'
    has stdout 'compiles nothing for a function'
else
    has stdout "^ +128 li2 +5( +[0-9.]+){3} +5"
    exits 0 "$bench" functions --tables first-calls --functions exp --bits 128 --count 4
    has stdout '^ +128 +[0-9.]+$'
fi

exits 0 "$bench" bodies --quick --bits 128 --count 40 --bodies julia,henon-in-place --csv "$scratch/csv"
has stdout "^Whole programs by FPA_PARALLEL_FOR, on the $FPA_BACKEND back end"
has stdout '^julia +128 host +fpa +[-0-9.]+( +[0-9.]+){3} +0$'
has stdout '^ +128 henon-in-place +40 +[0-9]+ +fpa( +[0-9.]+){3}$'
has csv "^bodies,$FPA_BACKEND,julia,host,,128,,1,.*,ok$"
has csv "^bodies_henon,$FPA_BACKEND,henon-in-place,,,128,,40,.*,ok$"
if [[ $FPA_BACKEND == cpu ]]; then
    exits 0 "$bench" first-runs --quick --csv "$scratch/csv"
    [[ $(grep -cE '^(first|warm)_run,cpu,[^,]*,,.*,ok$' "$scratch/csv") == 32 ]] || complain "some ports are missing"
    exits 0 "$bench" first-runs --quick --ports fft,one-orbit,tanh-sinh,cg-sparse --bits 70,600 --halve 1
    has stdout '^cg-sparse +600 '
fi
exits 0 "$bench" bodies --quick --tables launches --csv "$scratch/csv"
has csv "^bodies_launch,$FPA_BACKEND,resident-fma,resident,,256,,32,.*,ok$"
if [[ $FPA_BACKEND == cpu ]]; then
    exits 0 "$bench" bodies --quick --tables programs,native --no-mpfr --csv "$scratch/csv"
    has stdout '^fft +256 resident +fpa +[-0-9.]+ +[0-9.]+ +- +- +0$'
    has csv '^bodies_native,cpu,lorenz,host,,256,,37,.*,ok$'
fi

if [[ $FPA_BACKEND == cpu ]]; then
    exits 1 "$tune"
    has stderr 'nothing to tune'
else
    cp "$(dirname "$0")/../../src/gpu/jit/tuned.h" "$scratch/table"
    exits 0 "$tune" --families whole_product,division,gcd,modular,barrett,power --bits 256 --output "$scratch/table"
    for family in whole_product division gcd modular barrett power; do
        has stdout "^1 $family +256:.* \*1x8[ETF]=[0-9]"
    done
    has stdout '^2 power +256: .*1x8Tb[0-9]+=[0-9]'
    has table 'did not measure are from'
    has table '^    \{128, 1, METHOD_EXACT, .*/\* [0-9]+ \*/$'
    [[ $(grep -c '^    {65536, ' "$scratch/table") == "$(grep -c '^static const' "$scratch/table")" ]] ||
        complain "a table does not reach the widest numbers"
fi
refuses "no family 'powm'" "$tune" --families powm

exits 0 "$bench" --help
has stdout '^  --lanes '
refuses "no section 'rate'" "$bench" rate
refuses "no operation 'pow'" "$bench" --ops add,pow
refuses "no operation 'sqrt'" "$bench" integers --integer-ops sqrt
refuses "--bits: '65537'" "$bench" --bits 65537
refuses "--bits: '2\^34'" "$bench" huge --bits 2^20,2^34
refuses "--bits: '2\^20'" "$bench" huge rates --bits 2^20
refuses "no table 'sum'" "$bench" huge --tables sum
refuses "no table 'sweep'" "$bench" matrices --tables sweep
refuses "no table 'sums'" "$bench" functions --tables sums
refuses "no function 'sqrt'" "$bench" functions --functions exp,sqrt
refuses "no port 'cg'" "$bench" first-runs --ports cg
refuses "no body 'fma'" "$bench" bodies --bodies julia,fma
refuses "--order: '0'" "$bench" matrices --order 0
refuses 'not a power of two' "$bench" --lanes 3
refuses '--count needs a value' "$bench" --count
echo 'old results' >"$scratch/csv"
exits 1 env FPA_BACKEND=abacus "$bench" rates --csv "$scratch/csv"
has csv '^old results$'
exits 1 "$bench" --csv "$scratch/absent/csv"
has stderr 'cannot write'

finish
