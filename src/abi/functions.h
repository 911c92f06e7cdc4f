/* The layout of the tables of the elementary functions at one working width. gpu/elementwise/function_tables.c fills
 * them with MPFR, and function/tables.cuh reads them, so this is both C and CUDA C++. See
 * docs/internals/function-algorithms.md, "Cores".
 *
 * The tables are one array of entries of equal size: one for each enum series, then the constants, then the values
 * of exp, cos and sin, and then the series' blocks. What follows is found through the entry DIRECTORY. */
#ifndef FPA_ABI_FUNCTIONS_H
#define FPA_ABI_FUNCTIONS_H

#include "abi/dialect.h"

FPA_BEGIN_NAMESPACE

/* Argument reduction takes this many digits of LEVEL_BITS off an argument. Each digit, or *level*, has its own
 * table. */
#define FUNCTION_LEVELS(bits) ((bits) <= 256 ? 2 : (bits) <= 2048 ? 4 : 6)
enum { LEVEL_BITS = 8, LEVEL_ENTRIES = 1 << LEVEL_BITS };

/* An entry is a number of `width` limbs, truncated and padded to whole quads, and then this many *extra* words. For
 * a float the number is its significand, and the first two extra words are its exponent and its kind. No float is
 * negative. */
enum { ENTRY_EXTRA_WORDS = 16 };
#define ENTRY_WORDS(width) (((width) + 3) / 4 * 4 + ENTRY_EXTRA_WORDS)

/* The Taylor series. Each is the sum of c(j) u^j with c(0) = 1, and equals f(z) / z. u is z for expm1 and log1p, and
 * z^2 for sin and atan. The tables hold |c(j)|, and the kernel supplies the signs.
 *
 * A series is evaluated in blocks of m terms, where m is even. Its own entry has three extra words: m, the count of
 * blocks, and the index of the first block's entry.
 *
 * A block's extra words are m integers of 64 bits, in the ratios of its coefficients, of which the first has 61
 * bits. Its number is a fraction: half the factor that converts a sum over those integers to the scale of the block
 * before. For the first block, that scale is 1/16 of the series. */
enum series { EXPM1_SERIES, LOG1P_SERIES, SIN_SERIES, ATAN_SERIES, SERIES };
enum { MOST_BLOCK_TERMS = ENTRY_EXTRA_WORDS / 2, COEFFICIENT_BITS = 61 };

/* The entries of constants. For argument reduction, log 2 and pi / 2 are also split into three parts that add up to
 * them. The first two parts end in PART_ROOM zero bits, so their products by a 64-bit integer are exact. */
enum constant {
    LOG_2 = SERIES,
    HALF_PI,
    LOG_10,
    LOG2_E,
    LOG10_E,
    TWO_OVER_PI,
    DIRECTORY,
    LOG_2_PARTS,
    HALF_PI_PARTS = LOG_2_PARTS + 3,
    INVERSE_CUBE_ROOT_TERMS = HALF_PI_PARTS + 3,   /* the coefficients of e to e^4 in (1 - e)^(-1/3) */
    CUBE_ROOT_TERMS = INVERSE_CUBE_ROOT_TERMS + 4, /* and in (1 - e)^(-2/3) */
    FIRST_TABLE = CUBE_ROOT_TERMS + 4
};
enum { PART_ROOM = 64 };

/* TABLE_ENTRY is the entry of exp, cos or sin at digit / 2^(LEVEL_BITS (level + 1)). For exp, the digit of level 0
 * is signed, in two's complement. */
enum table { EXP_TABLE, COS_TABLE, SIN_TABLE, TABLES };
#define TABLE_ENTRY(levels, table, level, digit)                                                                       \
    (FIRST_TABLE + ((table) * (levels) + (level)) * LEVEL_ENTRIES + (digit))

/* The extra words of DIRECTORY. INVERSE_TURN is an offset in words, and each FIRST_ an entry. Those from FIRST_SPECIAL
 * on are only in the tables for special functions. */
enum directory_word {
    INVERSE_TURN,
    FIRST_SPECIAL,
    FIRST_STIRLING,
    FIRST_DIGAMMA,
    STIRLING_COUNT,
    FIRST_WEIGHT,
    NODE_COUNT
};

/* Kernels reduce the arguments of circular functions up to this exponent. At INVERSE_TURN is the fraction 1 / (2 pi),
 * in INVERSE_TURN_LIMBS from the lowest, and then `width` zeros. */
enum { CIRCULAR_EXPONENT_MAX = 16385 };
#define INVERSE_TURN_LIMBS(width) ((CIRCULAR_EXPONENT_MAX + 31) / 32 + (width))

/* ---- Special functions: docs/internals/special-functions.md ---- */

/* The widest working width at which kernels compute them. */
enum { SPECIAL_BITS_MAX = 20480 };

/* The entries from FIRST_SPECIAL. */
enum special_constant { EULER, TWO_OVER_ROOT_PI, HALF_LOG_TWO_PI, ROOT_OF_DENSITY, SPECIAL_CONSTANTS };

/* Stirling's series is summed from this argument up. Its coefficients are |B(2 k)| / (2 k (2 k - 1)), and for digamma
 * |B(2 k)| / (2 k), for k from 1 to STIRLING_COUNT. */
#define STIRLING_START(bits) ((bits) / 4)

/* The M of erfc's trapezoidal rule, over bits log(2) / pi^2. The weights are exp(-n^2 / M), for n from 1 to
 * NODE_COUNT. */
#define NODE_DENSITY(bits) ((bits)*9 / 128 + 1)

FPA_END_NAMESPACE

#endif
