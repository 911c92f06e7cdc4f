/* The table of operations. The opcodes, the planner's attributes, each back end's dispatch and the plain public calls
 * are all made from it, so a row that names a missing routine fails the build.
 *
 * Define the macro of each kind of row that you need, and include this file. The other rows go to OPERATION, if you
 * define that. All these macros are undefined afterwards.
 *
 * Every row begins with its opcode, without OP_, and the name of its device function. It ends with that function's file
 * in src/kernels, its count of sources, its family, and any other members of struct operation. In between come:
 *
 * FLOAT           call: PLAIN makes fpa_NAME(r, sources, rnd), and TEST makes it without rnd. OWN makes none.
 *                 host: its routine, in one of the forms of host/evaluate.c.
 * FUNCTION        An elementary or special function of one source. The host calls mpfr_NAME, and the call is PLAIN.
 *                 right, left: its limits at zero from those sides (enum limit of host/function.c).
 * OTHER_FUNCTION  host: its routine in host/function.c.
 * INTEGER         host: its routine, in one of the forms of cpu/integer.c.
 *                 huge: its routine in gpu/huge/operations.c.
 * SECRET          The same, with a routine of cpu/secret.c. `huge` is NULL if it is never given huge integers.
 * OTHER           Nothing. The host never runs it as an operation. */

#ifndef OPERATION
#define OPERATION(...)
#endif
#ifndef FLOAT
#define FLOAT(code, name, call, host, ...) OPERATION(code, name, __VA_ARGS__)
#endif
#ifndef FUNCTION
#define FUNCTION(code, name, right, left, file, ...) OPERATION(code, name, file, 1, __VA_ARGS__)
#endif
#ifndef OTHER_FUNCTION
#define OTHER_FUNCTION(code, name, host, ...) OPERATION(code, name, __VA_ARGS__)
#endif
#ifndef INTEGER
#define INTEGER(code, name, host, huge, ...) OPERATION(code, name, __VA_ARGS__)
#endif
#ifndef SECRET
#define SECRET(code, name, host, huge, ...) OPERATION(code, name, __VA_ARGS__, .secret = true)
#endif
#ifndef OTHER
#define OTHER(code, name, ...) OPERATION(code, name, __VA_ARGS__)
#endif

// clang-format off
/* Moves an element and its ternary value between equal precisions, and raises nothing. */
FLOAT(COPY, copy, OWN, EXACT(copy), "real/set.cuh", 1, FAMILY_LINEAR, .sees_marks = 1)
FLOAT(SET, set, OWN, UNARY(set, mpfr_set), "real/set.cuh", 1, FAMILY_LINEAR, .by_table = true)
FLOAT(NEG, neg, OWN, UNARY(negate, mpfr_neg), "real/set.cuh", 1, FAMILY_LINEAR, .by_table = true)
FLOAT(ABS, abs, PLAIN, UNARY(absolute, mpfr_abs), "real/set.cuh", 1, FAMILY_LINEAR, .by_table = true)
FLOAT(ADD, add, PLAIN, BINARY(add, mpfr_add), "real/add.cuh", 2, FAMILY_LINEAR, .by_table = true)
FLOAT(SUB, sub, PLAIN, BINARY(subtract, mpfr_sub), "real/add.cuh", 2, FAMILY_LINEAR, .by_table = true)
FLOAT(MUL, mul, PLAIN, BINARY(multiply, mpfr_mul), "real/mul.cuh", 2, FAMILY_PRODUCT, .by_table = true)
FLOAT(SQR, sqr, PLAIN, UNARY(square, mpfr_sqr), "real/mul.cuh", 1, FAMILY_PRODUCT, .by_table = true)
FLOAT(DIV, div, PLAIN, BINARY(divide, fpi_div), "real/div.cuh", 2, FAMILY_QUOTIENT, .by_table = true)
FLOAT(SQRT, sqrt, PLAIN, UNARY(square_root, fpi_sqrt), "real/sqrt.cuh", 1, FAMILY_ROOT, .by_table = true)
FLOAT(FMA, fma, PLAIN, ROUNDED(multiply_add), "real/fma.cuh", 3, FAMILY_FUSED, .by_table = true)
FLOAT(FMS, fms, PLAIN, ROUNDED(multiply_subtract), "real/fma.cuh", 3, FAMILY_FUSED, .by_table = true)
FLOAT(FMMA, fmma, PLAIN, ROUNDED(add_products), "real/fma.cuh", 4, FAMILY_FUSED, .by_table = true)
FLOAT(FMMS, fmms, PLAIN, ROUNDED(subtract_products), "real/fma.cuh", 4, FAMILY_FUSED, .by_table = true)
FLOAT(REC_SQRT, rec_sqrt, PLAIN, ROUNDED(reciprocal_root), "real/rec_sqrt.cuh", 1, FAMILY_QUOTIENT, .guard_bits = 40)
/* By a number of at most 64 bits. */
FLOAT(MUL_SHORT, mul_short, OWN, BINARY(multiply, mpfr_mul), "real/short.cuh", 2, FAMILY_LINEAR, .by_table = true)
/* The same, and then a word: the reciprocal of its significand. */
FLOAT(DIV_SHORT, div_short, OWN, BINARY(divide, mpfr_div), "real/short.cuh", 3, FAMILY_LINEAR, .by_table = true)
/* By 2 to the power of a word, which is signed and at most 2^32 in size. */
FLOAT(SCALE, scale, OWN, ROUNDED(scale), "real/set.cuh", 2, FAMILY_LINEAR, .by_table = true)
FLOAT(MIN, min, PLAIN, EXACT(fpi_cpu_min), "real/compare.cuh", 2, FAMILY_LINEAR)
FLOAT(MAX, max, PLAIN, EXACT(fpi_cpu_max), "real/compare.cuh", 2, FAMILY_LINEAR)
FLOAT(COPYSIGN, copysign, PLAIN, ROUNDED(copy_sign), "real/set.cuh", 2, FAMILY_LINEAR)
FLOAT(SELECT, select, OWN, EXACT(fpi_cpu_select),
      "real/set.cuh", 3, FAMILY_LINEAR, .sees_marks = 6, .drops_marks = true)
FLOAT(LESS, less, TEST, EXACT(fpi_cpu_less), "real/compare.cuh", 2, FAMILY_LINEAR, .drops_marks = true)
FLOAT(LESSEQUAL, lessequal, TEST, EXACT(fpi_cpu_lessequal), "real/compare.cuh", 2, FAMILY_LINEAR, .drops_marks = true)
FLOAT(EQUAL, equal, TEST, EXACT(fpi_cpu_equal), "real/compare.cuh", 2, FAMILY_LINEAR, .drops_marks = true)
FLOAT(UNORDERED, unordered, TEST, EXACT(fpi_cpu_unordered), "real/compare.cuh", 2, FAMILY_LINEAR, .drops_marks = true)
FLOAT(RINT, rint, PLAIN, EXACT(fpi_cpu_rint), "real/rint.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
FLOAT(FRAC, frac, PLAIN, ROUNDED(fraction), "real/rint.cuh", 1, FAMILY_LINEAR)
FLOAT(NEXT, next, OWN, EXACT(fpi_cpu_next), "real/set.cuh", 1, FAMILY_LINEAR) /* the mode is up or down */
FLOAT(INDEX, index, OWN, EXACT(fpi_cpu_index), "real/generate.cuh", 0, FAMILY_LINEAR)
FLOAT(PASS, pass, OWN, EXACT(fpi_cpu_pass), "real/generate.cuh", 0, FAMILY_LINEAR)
FLOAT(URANDOM, urandom, OWN, EXACT(fpi_cpu_urandom), "real/generate.cuh", 1, FAMILY_LINEAR)

/* Elementary functions. */
FUNCTION(EXP, exp, FROM_ABOVE, FROM_BELOW, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(EXP2, exp2, FROM_ABOVE, FROM_BELOW, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(EXP10, exp10, FROM_ABOVE, FROM_BELOW, "function/pow.cuh", ELEMENTARY(0))
FUNCTION(EXPM1, expm1, TO_ZERO, TO_ZERO, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(LOG, log, TO_INFINITY, NO_LIMIT, "function/log.cuh", ELEMENTARY(0), .lean = true)
FUNCTION(LOG2, log2, TO_INFINITY, NO_LIMIT, "function/log.cuh", ELEMENTARY(0), .lean = true)
FUNCTION(LOG10, log10, TO_INFINITY, NO_LIMIT, "function/pow.cuh", ELEMENTARY(0))
FUNCTION(LOG1P, log1p, TO_ZERO, TO_ZERO, "function/log.cuh", ELEMENTARY(0), .lean = true)
FUNCTION(SIN, sin, TO_ZERO, TO_ZERO, "function/circular.cuh", ELEMENTARY(0))
FUNCTION(COS, cos, FROM_BELOW, FROM_BELOW, "function/circular.cuh", ELEMENTARY(0))
FUNCTION(TAN, tan, TO_ZERO, TO_ZERO, "function/circular.cuh", ELEMENTARY(0))
FUNCTION(ASIN, asin, TO_ZERO, TO_ZERO, "function/angle.cuh", ELEMENTARY(0))
FUNCTION(ACOS, acos, FROM_BELOW, FROM_ABOVE, "function/angle.cuh", ELEMENTARY(0))
FUNCTION(ATAN, atan, TO_ZERO, TO_ZERO, "function/angle.cuh", ELEMENTARY(0))
FUNCTION(SINH, sinh, TO_ZERO, TO_ZERO, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(COSH, cosh, FROM_ABOVE, FROM_ABOVE, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(TANH, tanh, TO_ZERO, TO_ZERO, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(ASINH, asinh, TO_ZERO, TO_ZERO, "function/log.cuh", ELEMENTARY(0))
FUNCTION(ACOSH, acosh, NO_LIMIT, NO_LIMIT, "function/log.cuh", ELEMENTARY(0))
FUNCTION(ATANH, atanh, TO_ZERO, TO_ZERO, "function/log.cuh", ELEMENTARY(0))
FUNCTION(CBRT, cbrt, TO_ZERO, TO_ZERO, "function/cbrt.cuh", ELEMENTARY(0))
OTHER_FUNCTION(POW, pow, power, "function/pow.cuh", 2, ELEMENTARY(32))
/* To an integer of at most 64 bits. */
OTHER_FUNCTION(POW_SHORT, pow_short, power, "function/algebraic.cuh", 2, ELEMENTARY(0))
OTHER_FUNCTION(ATAN2, atan2, angle, "function/angle.cuh", 2, ELEMENTARY(0))
OTHER_FUNCTION(HYPOT, hypot, hypotenuse, "function/algebraic.cuh", 2, ELEMENTARY(0))
OTHER_FUNCTION(SIN_COS, sin_cos, NULL, "function/circular.cuh", 1, ELEMENTARY(0), .paired = true)
FUNCTION(GAMMA, gamma, TO_INFINITY, TO_INFINITY, NULL, FAMILY_PRODUCT, .route = ON_HOST)
FUNCTION(LNGAMMA, lngamma, TO_INFINITY, NO_LIMIT, NULL, FAMILY_PRODUCT, .route = ON_HOST)
FUNCTION(ZETA, zeta, FROM_BELOW, FROM_ABOVE, NULL, FAMILY_PRODUCT, .route = ON_HOST)
FUNCTION(ERF, erf, TO_ZERO, TO_ZERO, NULL, FAMILY_PRODUCT, .route = ON_HOST)
FUNCTION(ERFC, erfc, FROM_BELOW, FROM_ABOVE, NULL, FAMILY_PRODUCT, .route = ON_HOST)

/* These give machine numbers. */
FLOAT(CMP, cmp, OWN, EXACT(fpi_cpu_cmp), "real/compare.cuh", 2, FAMILY_LINEAR, .drops_marks = true)
FLOAT(CMPABS, cmpabs, OWN, EXACT(fpi_cpu_cmpabs), "real/compare.cuh", 2, FAMILY_LINEAR, .drops_marks = true)
FLOAT(SGN, sgn, OWN, EXACT(fpi_cpu_sgn), "real/compare.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
FLOAT(CLASSIFY, classify, OWN, EXACT(fpi_cpu_classify), "real/compare.cuh", 1, FAMILY_LINEAR, .sees_marks = 1)
FLOAT(GET_D, get_d, OWN, EXACT(fpi_cpu_get_d), "real/export.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_FLT, get_flt, OWN, EXACT(fpi_cpu_get_flt), "real/export.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_SI, get_si, OWN, EXACT(fpi_cpu_get_si), "real/export.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_UI, get_ui, OWN, EXACT(fpi_cpu_get_ui), "real/export.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_EXP, get_exp, OWN, EXACT(fpi_cpu_get_exp), "real/export.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
/* The two results of get_d_2exp. */
FLOAT(GET_FRACTION, get_fraction, OWN, EXACT(fpi_cpu_get_fraction),
      "real/export.cuh", 1, FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_SCALE, get_scale, OWN, EXACT(fpi_cpu_get_scale), "real/export.cuh", 1, FAMILY_LINEAR, .drops_marks = true)

/* The GPU back end's way to divide by a scalar. They are in no list. */
OTHER(INVERT, invert, "real/div.cuh", 1, FAMILY_QUOTIENT, .by_table = true)
OTHER(DIV_BY_INVERSE, div_by_inverse, "real/div.cuh", 3, FAMILY_QUOTIENT, .by_table = true)

/* Integers. Where there are two results, either may have FORMAT_NOTHING. */
INTEGER(INT_SET, set, UNARY(mpz_set), set, "integer/linear.cuh", 1, INTEGRAL(FAMILY_LINEAR, RESULTS))
INTEGER(INT_ADD, add, BINARY(mpz_add), add, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
INTEGER(INT_SUB, sub, BINARY(mpz_sub), subtract, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
INTEGER(INT_MUL, mul, BINARY(mpz_mul), multiply, "integer/mul.cuh", 2, INTEGRAL(FAMILY_WHOLE_PRODUCT, RESULTS))
INTEGER(INT_SQR, sqr, UNARY(square), multiply, "integer/mul.cuh", 1, INTEGRAL(FAMILY_WHOLE_PRODUCT, RESULTS))
/* By a word. */
INTEGER(INT_MUL_SHORT, mul_short, BINARY(mpz_mul), multiply, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
INTEGER(INT_DIVREM, divrem, GENERAL(divide), divide,
        "integer/div.cuh", 2, INTEGRAL(FAMILY_DIVISION, RESULTS | FIRST_SOURCE), .paired = true)
/* By three words: a divisor moved up to 64 bits, its reciprocal, and how far it moved. */
INTEGER(INT_DIVREM_SHORT, divrem_short, GENERAL(divide_short), divide_short,
        "integer/short.cuh", 4, INTEGRAL(FAMILY_LINEAR, RESULTS), .paired = true)
INTEGER(INT_SQRTREM, sqrtrem, GENERAL(root), root, "integer/sqrt.cuh", 1, INTEGRAL(FAMILY_ROOT, ALL), .paired = true)
INTEGER(INT_GCD, gcd, BINARY(mpz_gcd), gcd, "integer/gcd.cuh", 2, INTEGRAL(FAMILY_GCD, RESULTS))
INTEGER(INT_AND, bit_and, BINARY(mpz_and), logic, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
INTEGER(INT_IOR, bit_ior, BINARY(mpz_ior), logic, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
INTEGER(INT_XOR, bit_xor, BINARY(mpz_xor), logic, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
/* By a word. */
INTEGER(INT_SHIFT_LEFT, shift_left, GENERAL(shift_left), shift, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, NONE))
INTEGER(INT_SHIFT_RIGHT, shift_right, BINARY(shift_right), shift,
        "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
/* And a word: what 0 gives. */
INTEGER(INT_SCAN1, scan1, BINARY(scan1), scan1, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, RESULTS))
INTEGER(INT_SELECT, select, READS_FLOAT, select_by_float,
        "integer/linear.cuh", 3, INTEGRAL(FAMILY_LINEAR, RESULTS), .drops_marks = true)
/* Of two words: the seed and the width. */
INTEGER(INT_URANDOM, urandom, GENERAL(random_bits), urandom, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, NONE))
INTEGER(INT_CMP, cmp, ORDER(compare, AS_MACHINE_NUMBER), compare,
        "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, NONE))
INTEGER(INT_LESS, less, ORDER(less, AS_FLOAT), compare, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, NONE))
INTEGER(INT_EQUAL, equal, ORDER(equal, AS_FLOAT), compare, "integer/linear.cuh", 2, INTEGRAL(FAMILY_LINEAR, NONE))
FLOAT(INT_TO_REAL, from_natural, OWN, ROUNDED(from_natural), "integer/convert.cuh", 1, FAMILY_LINEAR)
/* And a word: the mode. */
INTEGER(INT_FROM_REAL, from_real, READS_FLOAT, from_real,
        "integer/convert.cuh", 2, INTEGRAL(FAMILY_LINEAR, NONE), .drops_marks = true)

/* Modular arithmetic. The last source is the modulus. */
INTEGER(MOD, mod, BINARY(mpz_tdiv_r), modular, "modular/modular.cuh", 2, INTEGRAL(FAMILY_DIVISION, ALL))
INTEGER(ADDMOD, addmod, GENERAL(fpi_cpu_addmod), modular, "modular/modular.cuh", 3, INTEGRAL(FAMILY_LINEAR, ALL))
INTEGER(SUBMOD, submod, GENERAL(fpi_cpu_submod), modular, "modular/modular.cuh", 3, INTEGRAL(FAMILY_LINEAR, ALL))
INTEGER(MULMOD, mulmod, GENERAL(fpi_cpu_mulmod), modular, "modular/mul.cuh", 3, INTEGRAL(FAMILY_BARRETT, ALL))
INTEGER(SQRMOD, sqrmod, GENERAL(fpi_cpu_sqrmod), modular, "modular/mul.cuh", 2, INTEGRAL(FAMILY_BARRETT, ALL))
INTEGER(INVERT_MOD, invert, GENERAL(fpi_cpu_invert), modular, "modular/invert.cuh", 2, INTEGRAL(FAMILY_GCD, ALL))
INTEGER(TO_MONT, to_mont, GENERAL(fpi_cpu_to_mont), modular, "modular/montgomery.cuh", 2, INTEGRAL(FAMILY_MODULAR, ALL))
INTEGER(FROM_MONT, from_mont, GENERAL(fpi_cpu_from_mont), modular,
        "modular/montgomery.cuh", 2, INTEGRAL(FAMILY_MODULAR, ALL))
INTEGER(MONT_MUL, mont_mul, GENERAL(fpi_cpu_mont_mul), modular,
        "modular/montgomery.cuh", 3, INTEGRAL(FAMILY_MODULAR, ALL))
INTEGER(MONT_SQR, mont_sqr, GENERAL(fpi_cpu_mont_sqr), modular,
        "modular/montgomery.cuh", 2, INTEGRAL(FAMILY_MODULAR, ALL))
INTEGER(POWM, powm, GENERAL(fpi_cpu_powm), modular,
        "modular/power.cuh", 3, INTEGRAL(FAMILY_POWER, ALL), .table_parts = 1)
/* All elements have one exponent. */
INTEGER(POWM_SHARED, powm_shared, GENERAL(fpi_cpu_powm), modular,
        "modular/power.cuh", 3, INTEGRAL(FAMILY_POWER, ALL), .table_parts = 1)

/* Operations on secrets. */
SECRET(COPY_SECRET, set, copy, NULL, "integer/linear.cuh", 1, INTEGRAL(FAMILY_LINEAR, NONE))
SECRET(INT_PARITY, parity, parity, parity, "secret/modulus.cuh", 1, INTEGRAL(FAMILY_LINEAR, NONE))
/* Makes a modulus, from an integer and a word: the bits of R. */
SECRET(PREPARE, prepare, copy, modular, "secret/modulus.cuh", 2, INTEGRAL(FAMILY_DIVISION, NONE))
/* Of a, e, a word that is e's width, and m. */
SECRET(POWM_SEC, powm_sec, powm_sec, NULL, "secret/power.cuh", 4, INTEGRAL(FAMILY_POWER, ALL), .table_parts = 1)
/* Of qinv, q and p: 1 or 0. */
SECRET(WRONG_COEFFICIENT, wrong_coefficient, wrong_coefficient, NULL,
       "secret/crt.cuh", 3, INTEGRAL(FAMILY_MODULAR, ALL))
/* Of x, y, and those three; a wrong coefficient gives 0, and fails a recorded loop. */
SECRET(RECOMBINE, recombine, recombine, NULL, "secret/crt.cuh", 5, INTEGRAL(FAMILY_MODULAR, RESULTS | THIRD_SOURCE))
/* Of x, y, a, b and p: 1 or 0. */
SECRET(OFF_CURVE, off_curve, fpi_cpu_off_curve, NULL, "secret/curve.cuh", 5, INTEGRAL(FAMILY_MODULAR, ALL))
/* Of k, a word that is its width, x, y, a and p. */
SECRET(EC_MUL, ec_mul, fpi_cpu_ec_mul, NULL,
       "secret/curve.cuh", 6, INTEGRAL(FAMILY_POWER, ALL), .paired = true, .table_parts = 3)

/* The GPU back end's steps between floats and huge integers. They are in no list. */
OTHER(WINDOW_TO_REAL, from_window, "integer/convert.cuh", 4, FAMILY_LINEAR)
OTHER(SPLIT_REAL, split_real,
      "integer/convert.cuh", 2, INTEGRAL(FAMILY_LINEAR, NONE), .paired = true, .drops_marks = true)

/* These steer a recorded loop, and have no result. */
OTHER(REPEAT, repeat, "launch/loop.cuh", 0, FAMILY_LINEAR)
OTHER(END, end, "launch/loop.cuh", 0, FAMILY_LINEAR)
OTHER(BREAK_IF, break_if, "launch/loop.cuh", 1, FAMILY_LINEAR)
OTHER(ADVANCE, advance, "launch/loop.cuh", 1, FAMILY_LINEAR) /* only until the recording ends */
// clang-format on

#undef OPERATION
#undef FLOAT
#undef FUNCTION
#undef OTHER_FUNCTION
#undef INTEGER
#undef SECRET
#undef OTHER
