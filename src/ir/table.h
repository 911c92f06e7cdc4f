/* The table of operations. The opcodes, the planner's attributes, each back end's dispatch and the plain public calls
 * are all made from it. A row whose host routine, device function or declaration is missing fails the build.
 *
 * To use it, define the macro of each kind of row that you need, and include this file. The other rows go to OPERATION,
 * if you define that. All these macros are undefined afterwards.
 *
 * A row is KIND(OPCODE, name, results, sources, ..., file, family, other members of ir/op.h's struct operation).
 * `name` is its device function, in `file` under src/kernels. `results` and `sources` have a letter for each operand:
 *
 *   f  a float. A source may also be a machine number, which is converted exactly.
 *   c  a float result that is an integer by nature, such as an exponent. It is rounded to nearest, and never marked.
 *   s  the same as f, but the operation can tell a marked zero from a zero
 *   g  the same as f, for an operation with no rule of its own for infinitesimals. Under FPA_OPT_INFINITESIMAL it
 *      gets 1/inf as the least number of that sign.
 *   z  an integer. A source may also be a 64-bit natural number.
 *   Z  the same, but it may be twice as wide as the kernel's layout
 *   m  a modulus
 *   w  a 64-bit word that is no number
 *   t  a float of an array that is reached by index. The first three sources are the index, and words for the array's
 *      count and stride.
 *   n  a machine number, as a result
 *   i  an inverse, which only kernels hold
 *   a  any array
 *
 * The kinds, with the columns that stand for the dots above:
 *
 * FLOAT           call: PLAINk makes fpa_name(r, k sources, rnd), and TESTk makes it without rnd. TURNS makes
 *                 fpa_name(r, x, u, rnd), and OWN makes none.
 *                 host: its routine, in one of the forms of host/evaluate.c. The forms MPFR... serve for any function
 *                 of MPFR's with that signature.
 * FUNCTION        An elementary or special function of one float, so the row has no letters. The host calls mpfr_name.
 *                 right, left: its limits at zero from those sides (enum limit of host/function.c).
 * HOST_FUNCTION   The same, without a kernel, so the row ends there.
 * OTHER_FUNCTION  Any other such function. It has the columns of FLOAT.
 * HOST_OTHER      The same, without a kernel.
 * COMPLEX         Its operands are the parts of complex numbers, and its mode is an mpc_rnd_t if it has two results.
 *                 host: its routine, in one of the forms of host/complex.c, which a build without MPC lacks.
 * HOST_COMPLEX    The same, without a kernel.
 * INTEGER         host: its routine, in one of the forms of cpu/integer/integer.c.
 *                 huge: its routine in gpu/huge/operations.c.
 * SECRET          The same, with a routine of cpu/integer/secret.c. `huge` is NULL if it is never given huge integers.
 * OTHER           No more columns. The host never runs it as an operation. */

#ifndef OPERATION
#define OPERATION(...)
#endif
#ifndef FLOAT
#define FLOAT(code, name, results, sources, call, host, ...) OPERATION(code, name, results, sources, __VA_ARGS__)
#endif
#ifndef FUNCTION
#define FUNCTION(code, name, right, left, ...) OPERATION(code, name, "f", "f", __VA_ARGS__)
#endif
#ifndef HOST_FUNCTION
#define HOST_FUNCTION(...) FUNCTION(__VA_ARGS__, NULL, FAMILY_PRODUCT, .route = ON_HOST)
#endif
#ifndef OTHER_FUNCTION
#define OTHER_FUNCTION(code, name, results, sources, call, host, ...)                                                  \
    OPERATION(code, name, results, sources, __VA_ARGS__)
#endif
#ifndef HOST_OTHER
#define HOST_OTHER(...) OTHER_FUNCTION(__VA_ARGS__, NULL, FAMILY_PRODUCT, .route = ON_HOST)
#endif
#ifndef COMPLEX
#define COMPLEX(code, name, results, sources, host, ...)                                                               \
    OPERATION(code, name, results, sources, __VA_ARGS__, .has_parts = true)
#endif
#ifndef HOST_COMPLEX
#define HOST_COMPLEX(...) COMPLEX(__VA_ARGS__, NULL, FAMILY_PRODUCT, .route = ON_HOST)
#endif
#ifndef INTEGER
#define INTEGER(code, name, results, sources, host, huge, ...)                                                         \
    OPERATION(code, name, results, sources, __VA_ARGS__, .integral = true)
#endif
#ifndef SECRET
#define SECRET(code, name, results, sources, host, huge, ...)                                                          \
    OPERATION(code, name, results, sources, __VA_ARGS__, .integral = true, .secret = true)
#endif
#ifndef OTHER
#define OTHER OPERATION
#endif

// clang-format off
/* Moves an element and its ternary value between equal precisions, and raises nothing. */
FLOAT(COPY, copy, "f", "s", OWN, EXACT(copy), "real/set.cuh", FAMILY_LINEAR)
FLOAT(SET, set, "f", "f", OWN, UNARY(set, mpfr_set), "real/set.cuh", FAMILY_LINEAR, .by_table = true)
FLOAT(NEG, neg, "f", "f", OWN, UNARY(negate, mpfr_neg), "real/set.cuh", FAMILY_LINEAR, .by_table = true)
FLOAT(ABS, abs, "f", "f", PLAIN1, UNARY(absolute, mpfr_abs), "real/set.cuh", FAMILY_LINEAR, .by_table = true)
FLOAT(ADD, add, "f", "ff", PLAIN2, BINARY(add, mpfr_add),
      "real/add.cuh", FAMILY_LINEAR, .by_table = true, .code.sums = 1)
FLOAT(SUB, sub, "f", "ff", PLAIN2, BINARY(subtract, mpfr_sub),
      "real/add.cuh", FAMILY_LINEAR, .by_table = true, .code.sums = 1)
FLOAT(MUL, mul, "f", "ff", PLAIN2, BINARY(multiply, mpfr_mul), "real/mul.cuh", FAMILY_PRODUCT, .by_table = true)
FLOAT(SQR, sqr, "f", "f", PLAIN1, UNARY(square, mpfr_sqr),
      "real/mul.cuh", FAMILY_PRODUCT, .by_table = true, .traits = SQUARES)
FLOAT(DIV, div, "f", "ff", PLAIN2, BINARY(divide, fpi_div), "real/div.cuh", FAMILY_QUOTIENT, .by_table = true)
FLOAT(SQRT, sqrt, "f", "f", PLAIN1, UNARY(square_root, fpi_sqrt), "real/sqrt.cuh", FAMILY_ROOT, .by_table = true)
FLOAT(FMA, fma, "f", "fff", PLAIN3, ROUNDED(multiply_add), "real/fma.cuh", FAMILY_FUSED, .by_table = true)
FLOAT(FMS, fms, "f", "fff", PLAIN3, ROUNDED(multiply_subtract), "real/fma.cuh", FAMILY_FUSED, .by_table = true)
FLOAT(FMMA, fmma, "f", "ffff", PLAIN4, ROUNDED(add_products), "real/fma.cuh", FAMILY_FUSED, .by_table = true)
FLOAT(FMMS, fmms, "f", "ffff", PLAIN4, ROUNDED(subtract_products), "real/fma.cuh", FAMILY_FUSED, .by_table = true)
FLOAT(REC_SQRT, rec_sqrt, "f", "f", PLAIN1, ROUNDED(reciprocal_root),
      "real/rec_sqrt.cuh", FAMILY_QUOTIENT, .guard_bits = 40, .code = {.quotients = 1, .sums = 1})
/* By a number of at most 64 bits. */
FLOAT(MUL_SHORT, mul_short, "f", "ff", OWN, BINARY(multiply, mpfr_mul),
      "real/short.cuh", FAMILY_LINEAR, .by_table = true)
/* The same. The word is the reciprocal of that number's significand. */
FLOAT(DIV_SHORT, div_short, "f", "ffw", OWN, BINARY(divide, mpfr_div),
      "real/short.cuh", FAMILY_LINEAR, .by_table = true, .traits = FEW_LANES, .code.sums = 1)
/* The same, for an array of such numbers, whose reciprocals the kernel computes. */
FLOAT(DIV_NARROW, div_narrow, "f", "ff", OWN, BINARY(divide, fpi_div),
      "real/short.cuh", FAMILY_LINEAR, .by_table = true, .traits = FEW_LANES, .code.sums = 2)
/* By 2 to the power of a word, which is signed and at most 2^32 in size. */
FLOAT(SCALE, scale, "f", "fw", OWN, ROUNDED(scale), "real/set.cuh", FAMILY_LINEAR, .by_table = true)
FLOAT(MIN, min, "f", "ff", PLAIN2, EXACT(fpi_cpu_min), "real/compare.cuh", FAMILY_LINEAR)
FLOAT(MAX, max, "f", "ff", PLAIN2, EXACT(fpi_cpu_max), "real/compare.cuh", FAMILY_LINEAR)
FLOAT(DIM, dim, "f", "gg", PLAIN2, MPFR2(mpfr_dim), "real/compare.cuh", FAMILY_LINEAR, .code.sums = 1)
FLOAT(COPYSIGN, copysign, "f", "ff", PLAIN2, ROUNDED(copy_sign), "real/set.cuh", FAMILY_LINEAR)
FLOAT(SELECT, select, "f", "fss", OWN, EXACT(fpi_cpu_select), "real/set.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(LESS, less, "f", "ff", TEST2, EXACT(fpi_cpu_less), "real/compare.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(LESSEQUAL, lessequal, "f", "ff", TEST2, EXACT(fpi_cpu_lessequal),
      "real/compare.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(EQUAL, equal, "f", "ff", TEST2, EXACT(fpi_cpu_equal), "real/compare.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(UNORDERED, unordered, "f", "ff", TEST2, EXACT(fpi_cpu_unordered),
      "real/compare.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(RINT, rint, "f", "f", PLAIN1, EXACT(fpi_cpu_rint), "real/rint.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(FRAC, frac, "f", "f", PLAIN1, ROUNDED(fraction), "real/rint.cuh", FAMILY_LINEAR)
FLOAT(NEXT, next, "f", "f", OWN, EXACT(fpi_cpu_next), "real/set.cuh", FAMILY_LINEAR) /* the mode is up or down */
/* The word is 1 if the ternary value is to be the direction of the step. */
FLOAT(NEXTTOWARD, nexttoward, "f", "ffw", OWN, EXACT(fpi_cpu_nexttoward), "real/parts.cuh", FAMILY_LINEAR)
/* To an integer in the word's mode, and then to the result's precision. */
FLOAT(RINT_THEN, rint_then, "f", "fw", OWN, EXACT(fpi_cpu_rint_then),
      "real/parts.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(MODF, modf, "ff", "f", OWN, PAIR(fpi_cpu_modf), "real/parts.cuh", FAMILY_LINEAR)
FLOAT(FREXP, frexp, "cf", "g", OWN, PAIR(fpi_cpu_frexp), "real/parts.cuh", FAMILY_LINEAR)
/* The word is the array's range (abi/range.h). */
FLOAT(SET_EXP, set_exp, "f", "sfw", OWN, EXACT(fpi_cpu_set_exp), "real/parts.cuh", FAMILY_LINEAR, .drops_marks = true)
/* Into the range that the word describes (abi/range.h). It reads its source's ternary value. */
FLOAT(CONFINE, confine, "f", "sw", OWN, EXACT(fpi_cpu_confine), "real/confine.cuh", FAMILY_LINEAR)
FLOAT(FMOD, fmod, "f", "gg", PLAIN2, MPFR2(mpfr_fmod), "integer/remainder.cuh", FAMILY_DIVISION, .code.products = 2)
FLOAT(REMAINDER, remainder, "f", "gg", PLAIN2, MPFR2(mpfr_remainder),
      "integer/remainder.cuh", FAMILY_DIVISION, .code.products = 2)
FLOAT(FMODQUO, fmodquo, "fc", "gg", OWN, PAIR(fpi_cpu_fmodquo),
      "integer/remainder.cuh", FAMILY_DIVISION, .code.products = 2)
FLOAT(REMQUO, remquo, "fc", "gg", OWN, PAIR(fpi_cpu_remquo),
      "integer/remainder.cuh", FAMILY_DIVISION, .code.products = 2)
/* The word has a bit for each enum kind. */
FLOAT(IS_AMONG, is_among, "c", "fw", OWN, EXACT(fpi_cpu_is_among), "real/predicates.cuh", FAMILY_LINEAR)
FLOAT(INTEGER_P, integer_p, "c", "f", TEST1, EXACT(fpi_cpu_integer_p), "real/predicates.cuh", FAMILY_LINEAR)
FLOAT(SIGNBIT, signbit, "c", "f", TEST1, EXACT(fpi_cpu_signbit), "real/predicates.cuh", FAMILY_LINEAR)
/* The words are the sizes of the greatest integer and of the least. */
FLOAT(FITS, fits, "c", "fww", OWN, EXACT(fpi_cpu_fits), "real/predicates.cuh", FAMILY_LINEAR)
FLOAT(LESSGREATER_P, lessgreater_p, "c", "ff", TEST2, EXACT(fpi_cpu_lessgreater_p),
      "real/predicates.cuh", FAMILY_LINEAR)
FLOAT(TOTAL_ORDER_P, total_order_p, "c", "ff", TEST2, EXACT(fpi_cpu_total_order_p),
      "real/predicates.cuh", FAMILY_LINEAR)
FLOAT(MIN_PREC, min_prec, "c", "g", TEST1, EXACT(fpi_cpu_min_prec), "real/predicates.cuh", FAMILY_LINEAR)
FLOAT(INDEX, index, "f", "", OWN, EXACT(fpi_cpu_index), "real/generate.cuh", FAMILY_LINEAR)
FLOAT(PASS, pass, "f", "", OWN, EXACT(fpi_cpu_pass), "real/generate.cuh", FAMILY_LINEAR)
FLOAT(URANDOM, urandom, "f", "w", OWN, EXACT(fpi_cpu_urandom), "real/generate.cuh", FAMILY_LINEAR)

/* Elementary functions. */
FUNCTION(EXP, exp, FROM_ABOVE, FROM_BELOW, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(EXP2, exp2, FROM_ABOVE, FROM_BELOW, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(EXP10, exp10, FROM_ABOVE, FROM_BELOW, "function/pow.cuh", ELEMENTARY(0))
FUNCTION(EXPM1, expm1, TO_ZERO, TO_ZERO, "function/exp.cuh", ELEMENTARY(0))
FUNCTION(LOG, log, TO_INFINITY, NO_LIMIT, "function/log.cuh", ELEMENTARY(0), .traits = LEAN)
FUNCTION(LOG2, log2, TO_INFINITY, NO_LIMIT, "function/log.cuh", ELEMENTARY(0), .traits = LEAN)
FUNCTION(LOG10, log10, TO_INFINITY, NO_LIMIT, "function/pow.cuh", ELEMENTARY(0))
FUNCTION(LOG1P, log1p, TO_ZERO, TO_ZERO, "function/log.cuh", ELEMENTARY(0), .traits = LEAN)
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
FUNCTION(CBRT, cbrt, TO_ZERO, TO_ZERO, "function/cbrt.cuh", ELEMENTARY(0), .traits = LONG_SLICES)
FUNCTION(EXP2M1, exp2m1, TO_ZERO, TO_ZERO, "function/near_one.cuh", ELEMENTARY(0))
FUNCTION(EXP10M1, exp10m1, TO_ZERO, TO_ZERO, "function/near_one.cuh", ELEMENTARY(32))
FUNCTION(LOG2P1, log2p1, TO_ZERO, TO_ZERO, "function/near_one.cuh", ELEMENTARY(0))
FUNCTION(LOG10P1, log10p1, TO_ZERO, TO_ZERO, "function/near_one.cuh", ELEMENTARY(0))
FUNCTION(SEC, sec, FROM_ABOVE, FROM_ABOVE, "function/reciprocal.cuh", ELEMENTARY(0))
FUNCTION(CSC, csc, TO_INFINITY, TO_INFINITY, "function/reciprocal.cuh", ELEMENTARY(0))
FUNCTION(COT, cot, TO_INFINITY, TO_INFINITY, "function/reciprocal.cuh", ELEMENTARY(0))
FUNCTION(SECH, sech, FROM_BELOW, FROM_BELOW, "function/reciprocal.cuh", ELEMENTARY(0))
FUNCTION(CSCH, csch, TO_INFINITY, TO_INFINITY, "function/reciprocal.cuh", ELEMENTARY(0))
FUNCTION(COTH, coth, TO_INFINITY, TO_INFINITY, "function/reciprocal.cuh", ELEMENTARY(0))
FUNCTION(SINPI, sinpi, TO_ZERO, TO_ZERO, "function/turns.cuh", ELEMENTARY(0))
FUNCTION(COSPI, cospi, FROM_BELOW, FROM_BELOW, "function/turns.cuh", ELEMENTARY(0))
FUNCTION(TANPI, tanpi, TO_ZERO, TO_ZERO, "function/turns.cuh", ELEMENTARY(0))
FUNCTION(ASINPI, asinpi, TO_ZERO, TO_ZERO, "function/turns.cuh", ELEMENTARY(0))
FUNCTION(ACOSPI, acospi, FROM_BELOW, FROM_ABOVE, "function/turns.cuh", ELEMENTARY(0))
FUNCTION(ATANPI, atanpi, TO_ZERO, TO_ZERO, "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(POW, pow, "f", "ff", OWN, WITH_POLES(fpi_cpu_power), "function/pow.cuh", ELEMENTARY(32))
OTHER_FUNCTION(POWR, powr, "f", "gg", OWN, MPFR2(fpi_powr), "function/pow.cuh", ELEMENTARY(32))
OTHER_FUNCTION(ATAN2, atan2, "f", "ff", OWN, ROUNDED(fpi_cpu_angle), "function/angle.cuh", ELEMENTARY(0))
OTHER_FUNCTION(ATAN2PI, atan2pi, "f", "gg", OWN, MPFR2(mpfr_atan2pi), "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(HYPOT, hypot, "f", "ff", OWN, ROUNDED(fpi_cpu_hypotenuse), "function/algebraic.cuh", ELEMENTARY(0))
OTHER_FUNCTION(SIN_COS, sin_cos, "ff", "f", OWN, PAIR(fpi_cpu_sin_cos), "function/circular.cuh", ELEMENTARY(0))
OTHER_FUNCTION(SINH_COSH, sinh_cosh, "ff", "f", OWN, PAIR(fpi_cpu_sinh_cosh), "function/exp.cuh", ELEMENTARY(0))
/* The last float of these is an integer of at most 64 bits. The word of rootn is 1 if an even root of -0 is -0. */
OTHER_FUNCTION(POW_SHORT, pow_short, "f", "ff", OWN, WITH_POLES(fpi_cpu_power), "function/algebraic.cuh", ELEMENTARY(0))
OTHER_FUNCTION(COMPOUND_SI, compound_si, "f", "gf", OWN, MPFR_SI(mpfr_compound_si),
               "function/near_one.cuh", ELEMENTARY(32))
OTHER_FUNCTION(ROOTN, rootn, "f", "gfw", OWN, WITH_POLES(fpi_cpu_rootn), "function/rootn.cuh", ELEMENTARY(0))
OTHER_FUNCTION(SINU, sinu, "f", "gf", TURNS, MPFR_UI(mpfr_sinu), "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(COSU, cosu, "f", "gf", TURNS, MPFR_UI(mpfr_cosu), "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(TANU, tanu, "f", "gf", TURNS, MPFR_UI(mpfr_tanu), "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(ASINU, asinu, "f", "gf", TURNS, MPFR_UI(mpfr_asinu), "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(ACOSU, acosu, "f", "gf", TURNS, MPFR_UI(mpfr_acosu), "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(ATANU, atanu, "f", "gf", TURNS, MPFR_UI(mpfr_atanu), "function/turns.cuh", ELEMENTARY(0))
OTHER_FUNCTION(ATAN2U, atan2u, "f", "ggf", OWN, ROUNDED(fpi_cpu_atan2u), "function/turns.cuh", ELEMENTARY(0))
/* The last two sources are a fraction's numerator, which is not 0, and its positive denominator. */
OTHER_FUNCTION(MUL_Q, mul_q, "f", "gff", OWN, ROUNDED(fpi_cpu_mul_q), "function/rational.cuh", ELEMENTARY(0))
OTHER_FUNCTION(ADD_Q, add_q, "f", "gff", OWN, ROUNDED(fpi_cpu_add_q), "function/rational.cuh", ELEMENTARY(0))

/* Special functions. The first source of jn and yn is the order, an integer of at most 64 bits. */
FUNCTION(ERF, erf, TO_ZERO, TO_ZERO, "special/erf.cuh", SPECIAL(32))
FUNCTION(ERFC, erfc, FROM_BELOW, FROM_ABOVE, "special/erf.cuh", SPECIAL(32))
FUNCTION(GAMMA, gamma, TO_INFINITY, TO_INFINITY, "special/gamma.cuh", SPECIAL(32))
FUNCTION(LNGAMMA, lngamma, TO_INFINITY, NO_LIMIT, "special/gamma.cuh", SPECIAL(32))
FUNCTION(DIGAMMA, digamma, TO_INFINITY, TO_INFINITY, "special/gamma.cuh", SPECIAL(32))
OTHER_FUNCTION(LGAMMA, lgamma, "fc", "g", OWN, PAIR(fpi_cpu_lgamma), "special/gamma.cuh", SPECIAL(32))
FUNCTION(J0, j0, FROM_BELOW, FROM_BELOW, "special/bessel.cuh", SPECIAL(0), .cancels = true)
FUNCTION(J1, j1, TO_ZERO, TO_ZERO, "special/bessel.cuh", SPECIAL(0), .cancels = true)
OTHER_FUNCTION(JN, jn, "f", "fg", OWN, MPFR_ORDER(fpi_jn), "special/bessel.cuh", SPECIAL(0), .cancels = true)
FUNCTION(Y0, y0, TO_INFINITY, NO_LIMIT, "special/bessel.cuh", SPECIAL(0), .cancels = true)
FUNCTION(Y1, y1, TO_INFINITY, NO_LIMIT, "special/bessel.cuh", SPECIAL(0), .cancels = true)
OTHER_FUNCTION(AGM, agm, "f", "gg", PLAIN2, MPFR2(mpfr_agm), "special/agm.cuh", ELEMENTARY(0))
HOST_FUNCTION(ZETA, zeta, FROM_BELOW, FROM_ABOVE)
HOST_FUNCTION(EINT, eint, TO_INFINITY, TO_INFINITY)
HOST_FUNCTION(LI2, li2, TO_ZERO, TO_ZERO)
HOST_FUNCTION(AI, ai, FROM_BELOW, FROM_ABOVE)
HOST_OTHER(YN, yn, "f", "fg", OWN, MPFR_ORDER(fpi_yn))
HOST_OTHER(BETA, beta, "f", "gg", PLAIN2, MPFR2(mpfr_beta))
HOST_OTHER(GAMMA_INC, gamma_inc, "f", "gg", OWN, MPFR2(mpfr_gamma_inc))

/* What MPFR's code alone defines. The words are the other arguments of its call, or the address of a user's function.
 */
HOST_OTHER(RELDIFF, reldiff, "f", "gg", PLAIN2, EXACT(fpi_cpu_reldiff))
HOST_OTHER(EQ, eq, "c", "ggw", OWN, EXACT(fpi_cpu_eq))
HOST_OTHER(CAN_ROUND, can_round, "c", "gwwww", OWN, EXACT(fpi_cpu_can_round))
HOST_OTHER(MAP_MPFR, map_mpfr, "f", "gw", OWN, EXACT(fpi_cpu_map))

/* These give machine numbers. */
FLOAT(CMP, cmp, "n", "ff", OWN, EXACT(fpi_cpu_cmp), "real/compare.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(CMPABS, cmpabs, "n", "ff", OWN, EXACT(fpi_cpu_cmpabs), "real/compare.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(SGN, sgn, "n", "f", OWN, EXACT(fpi_cpu_sgn), "real/compare.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(CLASSIFY, classify, "n", "s", OWN, EXACT(fpi_cpu_classify), "real/compare.cuh", FAMILY_LINEAR)
FLOAT(GET_D, get_d, "n", "f", OWN, EXACT(fpi_cpu_get_d), "real/export.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_FLT, get_flt, "n", "f", OWN, EXACT(fpi_cpu_get_flt), "real/export.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_SI, get_si, "n", "f", OWN, EXACT(fpi_cpu_get_si), "real/export.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_UI, get_ui, "n", "f", OWN, EXACT(fpi_cpu_get_ui), "real/export.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_EXP, get_exp, "n", "f", OWN, EXACT(fpi_cpu_get_exp), "real/export.cuh", FAMILY_LINEAR, .drops_marks = true)
/* The two results of get_d_2exp. */
FLOAT(GET_FRACTION, get_fraction, "n", "f", OWN, EXACT(fpi_cpu_get_fraction),
      "real/export.cuh", FAMILY_LINEAR, .drops_marks = true)
FLOAT(GET_SCALE, get_scale, "n", "f", OWN, EXACT(fpi_cpu_get_scale),
      "real/export.cuh", FAMILY_LINEAR, .drops_marks = true)

/* The GPU back end's way to divide by a scalar. They are in no list. */
OTHER(INVERT, invert, "i", "f", "real/div.cuh", FAMILY_QUOTIENT, .by_table = true)
OTHER(DIV_BY_INVERSE, div_by_inverse, "f", "ffi", "real/div.cuh", FAMILY_QUOTIENT, .by_table = true)

/* Integers. Where there are two results, either may be unwanted. */
INTEGER(INT_SET, set, "Z", "z", UNARY(mpz_set), set, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_ADD, add, "Z", "zz", BINARY(mpz_add), add, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_SUB, sub, "Z", "zz", BINARY(mpz_sub), subtract, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_MUL, mul, "Z", "zz", BINARY(mpz_mul), multiply, "integer/mul.cuh", FAMILY_WHOLE_PRODUCT)
INTEGER(INT_SQR, sqr, "Z", "z", UNARY(square), multiply, "integer/mul.cuh", FAMILY_WHOLE_PRODUCT)
INTEGER(INT_MUL_SHORT, mul_short, "Z", "zw", BINARY(mpz_mul), multiply, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_DIVREM, divrem, "ZZ", "Zz", GENERAL(divide), divide, "integer/div.cuh", FAMILY_DIVISION)
/* The words are a divisor shifted up to 64 bits, its reciprocal, and that shift. */
INTEGER(INT_DIVREM_SHORT, divrem_short, "ZZ", "zwww", GENERAL(divide_short), divide_short,
        "integer/short.cuh", FAMILY_LINEAR, .traits = FEW_LANES)
INTEGER(INT_SQRTREM, sqrtrem, "ZZ", "Z", GENERAL(root), root,
        "integer/sqrt.cuh", FAMILY_ROOT, .code = {.products = 2, .sums = 1})
INTEGER(INT_GCD, gcd, "Z", "zz", BINARY(mpz_gcd), gcd, "integer/gcd.cuh", FAMILY_GCD)
INTEGER(INT_AND, bit_and, "Z", "zz", BINARY(mpz_and), logic, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_IOR, bit_ior, "Z", "zz", BINARY(mpz_ior), logic, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_XOR, bit_xor, "Z", "zz", BINARY(mpz_xor), logic, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_SHIFT_LEFT, shift_left, "z", "zz", GENERAL(shift_left), shift, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_SHIFT_RIGHT, shift_right, "Z", "zz", BINARY(shift_right), shift, "integer/linear.cuh", FAMILY_LINEAR)
/* The word is what 0 gives. */
INTEGER(INT_SCAN1, scan1, "Z", "zw", BINARY(scan1), scan1, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_SELECT, select, "Z", "fzz", READS_FLOAT, select_by_float,
        "integer/linear.cuh", FAMILY_LINEAR, .drops_marks = true)
/* The words are the seed and the width. */
INTEGER(INT_URANDOM, urandom, "z", "ww", GENERAL(random_bits), urandom, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_CMP, cmp, "n", "zz", ORDER(compare, AS_MACHINE_NUMBER), compare, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_LESS, less, "f", "zz", ORDER(less, AS_FLOAT), compare, "integer/linear.cuh", FAMILY_LINEAR)
INTEGER(INT_EQUAL, equal, "f", "zz", ORDER(equal, AS_FLOAT), compare, "integer/linear.cuh", FAMILY_LINEAR)
FLOAT(INT_TO_REAL, from_natural, "f", "z", OWN, ROUNDED(from_natural), "integer/convert.cuh", FAMILY_LINEAR)
/* Only in recordings. An index outside the array gives NaN. None for `put` is outside, and its value is rounded already. */
FLOAT(TAKE, take, "f", "zwwt", OWN, EXACT(fpi_cpu_take), "integer/indexed.cuh", FAMILY_LINEAR, .by_table = true)
FLOAT(PUT, put, "t", "zwws", OWN, EXACT(fpi_cpu_put), "integer/indexed.cuh", FAMILY_LINEAR)
/* The word is the rounding mode. */
INTEGER(INT_FROM_REAL, from_real, "z", "fw", READS_FLOAT, from_real,
        "integer/convert.cuh", FAMILY_LINEAR, .drops_marks = true)

/* Complex numbers. */
COMPLEX(COMPLEX_MUL, complex_mul, "ff", "gggg", MPC2(mpc_mul),
        "complex/arithmetic.cuh", FAMILY_FUSED, .traits = CROWDED, .code = {.products = 3, .sums = 1})
COMPLEX(COMPLEX_SQR, complex_sqr, "ff", "gg", MPC1(mpc_sqr), "complex/arithmetic.cuh", FAMILY_FUSED, .code.products = 2)
COMPLEX(COMPLEX_FMA, complex_fma, "ff", "gggggg", MPC3(mpc_fma), "complex/arithmetic.cuh", FAMILY_FUSED, .guard_bits = 2)
COMPLEX(COMPLEX_PROJ, complex_proj, "ff", "gg", MPC1(mpc_proj), "complex/arithmetic.cuh", FAMILY_LINEAR)
COMPLEX(NORM, norm, "f", "gg", REAL(norm), "complex/arithmetic.cuh", FAMILY_FUSED, .code.products = 1)
/* |re| + |im| */
COMPLEX(TAXICAB, taxicab, "f", "gg", REAL(taxicab), "complex/arithmetic.cuh", FAMILY_LINEAR, .code.sums = 1)
COMPLEX(COMPLEX_DIV, complex_div, "ff", "gggg", MPC2(mpc_div), "complex/algebraic.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_SQRT, complex_sqrt, "ff", "gg", MPC1(mpc_sqrt), "complex/algebraic.cuh", ELEMENTARY(0))
/* To an integer that is not 0, and is under 2^16 in size. */
COMPLEX(COMPLEX_POW_SHORT, complex_pow_short, "ff", "ggf", MPC_SI(mpc_pow_si), "complex/algebraic.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_POW, complex_pow, "ff", "gggg", MPC2(mpc_pow), "complex/transcendental.cuh", ELEMENTARY(32))
COMPLEX(COMPLEX_EXP, complex_exp, "ff", "gg", MPC1(mpc_exp), "complex/transcendental.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_LOG, complex_log, "ff", "gg", MPC1(logarithm), "complex/transcendental.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_SIN, complex_sin, "ff", "gg", MPC1(mpc_sin), "complex/transcendental.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_COS, complex_cos, "ff", "gg", MPC1(mpc_cos), "complex/transcendental.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_TAN, complex_tan, "ff", "gg", MPC1(tangent), "complex/transcendental.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_SINH, complex_sinh, "ff", "gg", MPC1(mpc_sinh), "complex/transcendental.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_COSH, complex_cosh, "ff", "gg", MPC1(mpc_cosh), "complex/transcendental.cuh", ELEMENTARY(0))
COMPLEX(COMPLEX_TANH, complex_tanh, "ff", "gg", MPC1(hyperbolic_tangent), "complex/transcendental.cuh", ELEMENTARY(0))
HOST_COMPLEX(COMPLEX_LOG10, complex_log10, "ff", "gg", MPC1(decimal_logarithm))
HOST_COMPLEX(COMPLEX_ASIN, complex_asin, "ff", "gg", MPC1(mpc_asin))
HOST_COMPLEX(COMPLEX_ACOS, complex_acos, "ff", "gg", MPC1(mpc_acos))
HOST_COMPLEX(COMPLEX_ATAN, complex_atan, "ff", "gg", MPC1(mpc_atan))
HOST_COMPLEX(COMPLEX_ASINH, complex_asinh, "ff", "gg", MPC1(mpc_asinh))
HOST_COMPLEX(COMPLEX_ACOSH, complex_acosh, "ff", "gg", MPC1(mpc_acosh))
HOST_COMPLEX(COMPLEX_ATANH, complex_atanh, "ff", "gg", MPC1(mpc_atanh))
HOST_COMPLEX(COMPLEX_AGM, complex_agm, "ff", "gggg", MPC2(agm))
HOST_COMPLEX(COMPLEX_CMP_ABS, complex_cmp_abs, "n", "gggg", MPC_ORDER(mpc_cmp_abs))

/* Modular arithmetic. */
INTEGER(MOD, mod, "Z", "Zm", BINARY(mpz_tdiv_r), modular, "modular/modular.cuh", FAMILY_DIVISION)
INTEGER(ADDMOD, addmod, "Z", "ZZm", GENERAL(fpi_cpu_addmod), modular, "modular/modular.cuh", FAMILY_LINEAR)
INTEGER(SUBMOD, submod, "Z", "ZZm", GENERAL(fpi_cpu_submod), modular, "modular/modular.cuh", FAMILY_LINEAR)
INTEGER(MULMOD, mulmod, "Z", "ZZm", GENERAL(fpi_cpu_mulmod), modular, "modular/mul.cuh", FAMILY_BARRETT)
INTEGER(SQRMOD, sqrmod, "Z", "Zm", GENERAL(fpi_cpu_sqrmod), modular, "modular/mul.cuh", FAMILY_BARRETT)
INTEGER(INVERT_MOD, invert, "Z", "Zm", GENERAL(fpi_cpu_invert), modular, "modular/invert.cuh", FAMILY_GCD)
INTEGER(TO_MONT, to_mont, "Z", "Zm", GENERAL(fpi_cpu_to_mont), modular, "modular/montgomery.cuh", FAMILY_MODULAR)
INTEGER(FROM_MONT, from_mont, "Z", "Zm", GENERAL(fpi_cpu_from_mont), modular, "modular/montgomery.cuh", FAMILY_MODULAR)
INTEGER(MONT_MUL, mont_mul, "Z", "ZZm", GENERAL(fpi_cpu_mont_mul), modular, "modular/montgomery.cuh", FAMILY_MODULAR)
INTEGER(MONT_SQR, mont_sqr, "Z", "Zm", GENERAL(fpi_cpu_mont_sqr), modular,
        "modular/montgomery.cuh", FAMILY_MODULAR, .traits = SQUARES)
INTEGER(POWM, powm, "Z", "ZZm", GENERAL(fpi_cpu_powm), modular, "modular/power.cuh", FAMILY_POWER, .table_parts = 1)
/* All elements have one exponent. */
INTEGER(POWM_SHARED, powm_shared, "Z", "ZZm", GENERAL(fpi_cpu_powm), modular,
        "modular/power.cuh", FAMILY_POWER, .table_parts = 1)

/* Operations on secrets. */
SECRET(COPY_SECRET, set, "z", "z", copy, NULL, "integer/linear.cuh", FAMILY_LINEAR)
SECRET(INT_PARITY, parity, "n", "z", parity, parity, "secret/modulus.cuh", FAMILY_LINEAR)
/* Makes a modulus, from an integer and a word: the bits of R. */
SECRET(PREPARE, prepare, "m", "zw", copy, modular, "secret/modulus.cuh", FAMILY_DIVISION)
/* Of a, e, a word that is e's width, and m. */
SECRET(POWM_SEC, powm_sec, "Z", "ZZwm", powm_sec, NULL, "secret/power.cuh", FAMILY_POWER, .table_parts = 1)
/* Of qinv, q and p: 1 or 0. */
SECRET(WRONG_COEFFICIENT, wrong_coefficient, "n", "Zmm", wrong_coefficient, NULL, "secret/crt.cuh", FAMILY_MODULAR)
/* Of x, y, and those three; a wrong coefficient gives 0, and fails a recorded loop. */
SECRET(RECOMBINE, recombine, "Z", "zzZmm", recombine, NULL, "secret/crt.cuh", FAMILY_MODULAR)
/* Of x, y, a, b and p: 1 or 0. */
SECRET(OFF_CURVE, off_curve, "n", "ZZZZm", fpi_cpu_off_curve, NULL, "secret/curve.cuh", FAMILY_MODULAR)
/* Of k, a word that is its width, x, y, a and p. */
SECRET(EC_MUL, ec_mul, "ZZ", "ZwZZZm", fpi_cpu_ec_mul, NULL,
       "secret/curve.cuh", FAMILY_POWER, .table_parts = 3, .traits = CURVE)

/* The GPU back end's steps between floats and huge integers. They are in no list. */
OTHER(WINDOW_TO_REAL, from_window, "f", "zwww", "integer/convert.cuh", FAMILY_LINEAR)
OTHER(SPLIT_REAL, split_real, "zz", "fw", "integer/convert.cuh", FAMILY_LINEAR, .drops_marks = true, .integral = true)

/* The control flow of a recorded loop. */
OTHER(REPEAT, repeat, "", "", "launch/loop.cuh", FAMILY_LINEAR)
OTHER(END, end, "", "", "launch/loop.cuh", FAMILY_LINEAR)
OTHER(BREAK_IF, break_if, "", "f", "launch/loop.cuh", FAMILY_LINEAR)
OTHER(ADVANCE, advance, "", "a", "launch/loop.cuh", FAMILY_LINEAR) /* only until the recording ends */
// clang-format on

#undef OPERATION
#undef FLOAT
#undef FUNCTION
#undef HOST_FUNCTION
#undef OTHER_FUNCTION
#undef HOST_OTHER
#undef COMPLEX
#undef HOST_COMPLEX
#undef INTEGER
#undef SECRET
#undef OTHER
