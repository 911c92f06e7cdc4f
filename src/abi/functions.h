/* The tables of the elementary functions at one working width. It is both C and CUDA C++. */
#ifndef FPA_ABI_FUNCTIONS_H
#define FPA_ABI_FUNCTIONS_H

#include "abi/dialect.h"

/* An argument is reduced by this many digits, each with a table of its own. */
#define FUNCTION_LEVELS(bits) ((bits) <= 256 ? 2 : (bits) <= 2048 ? 4 : 6)
enum { LEVEL_BITS = 8, LEVEL_ENTRIES = 1 << LEVEL_BITS };

/* An entry is a number of the working width, cut toward zero, and then from a whole quad on these many words more.
 * For a float those are its exponent and its kind. None is negative. */
enum { ENTRY_EXTRA_WORDS = 16 };
#define ENTRY_WORDS(width) (((width) + 3) / 4 * 4 + ENTRY_EXTRA_WORDS)

/* Each is a sum of c(j) z^j, with c(0) = 1: f(z) / z for the first two, and that in z^2 for the others. Signs are left
 * out.
 *
 * Its entry has three extra words: the even count m of terms in a block, the count of blocks, and the entry of the
 * first. A block's extra words are m integers u(j) of 64 bits in the ratios of its coefficients, with u(0) of 61 bits.
 * Its number is a fraction: half of what takes a sum over those to the scale of the block before, or for the first to
 * 1/16. */
enum series { EXPM1_SERIES, LOG1P_SERIES, SIN_SERIES, ATAN_SERIES, SERIES };
enum { MOST_BLOCK_TERMS = ENTRY_EXTRA_WORDS / 2, COEFFICIENT_BITS = 61 };

/* The entries of floats. A constant's three parts add up to it, and the first two have PART_ROOM low bits of zeros. */
enum constant {
    LOG_2 = SERIES,
    HALF_PI,
    LOG_10,
    LOG2_E,
    LOG10_E,
    LOG_2_PARTS,
    HALF_PI_PARTS = LOG_2_PARTS + 3,
    INVERSE_CUBE_ROOT_TERMS = HALF_PI_PARTS + 3,   /* the coefficients of e to e^4 in (1 - e)^(-1/3) */
    CUBE_ROOT_TERMS = INVERSE_CUBE_ROOT_TERMS + 4, /* and in (1 - e)^(-2/3) */
    FIRST_TABLE = CUBE_ROOT_TERMS + 4
};
enum { PART_ROOM = 64 };

/* Then come the function's values at digit / 2^(LEVEL_BITS (level + 1)), and last the blocks. The top digit of an
 * exponential is signed. */
enum table { EXP_TABLE, COS_TABLE, SIN_TABLE, TABLES };
#define TABLE_ENTRY(levels, table, level, digit)                                                                       \
    (FIRST_TABLE + ((table) * (levels) + (level)) * LEVEL_ENTRIES + (digit))

#endif
