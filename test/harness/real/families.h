/* Families of hard cases. Uniform operands almost never reach a long carry, a tie or a correction step; these do.
 *
 * p is the result's precision. A breakpoint is a p-bit number or the midpoint of two adjacent ones. A family builds
 * its case for any precisions, and rounds operands that do not fit: the case is then valid, only less hard. */
#ifndef FPA_TEST_FAMILIES_H
#define FPA_TEST_FAMILIES_H

#include "harness/random.h"
#include "harness/real/operations.h"
#include "harness/suite.h"
#include "harness/values.h"

/* Properties of a case's exact result. test/harness/harness.c measures them. */
enum aim {
    AIM_EXACT = 1 << 0,      /* it has at most p bits */
    AIM_TIE = 1 << 1,        /* it is a midpoint */
    AIM_NEAR = 1 << 2,       /* it is within 2^-64 ulp of a breakpoint, and not on it */
    AIM_LONG_RUN = 1 << 3,   /* its first p bits hold 64 equal ones in a row, counted in whole words */
    AIM_RIPPLE = 1 << 4,     /* it is inexact, and its first p bits end in 64 ones */
    AIM_GAIN = 1 << 5,       /* its exponent is above every source's */
    AIM_DROP = 1 << 6,       /* its exponent is under the largest source's */
    AIM_CANCEL = 1 << 7,     /* by more than 32 */
    AIM_FAR = 1 << 8,        /* the sources' exponents differ by more than p */
    AIM_OVERFLOW = 1 << 9,   /* it overflows in some modes only */
    AIM_UNDERFLOW = 1 << 10, /* it is under the smallest number, but at least a quarter of it */
    AIM_SPECIAL = 1 << 11,   /* it is not a regular number */
    AIM_EXTREME = 1 << 12,   /* a source's exponent is at an end of the range */
    AIM_LIMB = 1 << 13       /* its last bit ends the limb of 64 bits that holds bit p + 1 */
};

/* What a family is given. It sets the sources, whose precisions are fixed. */
struct draw {
    const struct operation *operation;
    fpa_prec_t prec; /* p */
    mpfr_ptr sources[MAX_SOURCES];
    long lanes, lane_bits;
    size_t variant;
    mpfr_t number; /* the machine number of all cases, if the operation has one */
    mpz_t x, y, z; /* scratch */
};

struct input_family {
    const char *name;
    void (*build)(struct draw *draw);
    unsigned aims; /* each must hold for a fair share of the cases */

    /* For a family that can be enumerated, the number of values that draw->variant takes. */
    size_t (*variants)(const struct draw *draw);
};

/* For any operation. All but the first go through its `solve`. */
extern const struct input_family operand_families[], rounding_families[], breakpoint_families[];
extern const struct input_family overflow_families[], underflow_families[];

extern const struct input_family sum_families[], product_families[], square_families[];
extern const struct input_family quotient_families[], root_families[], fused_families[];
extern const struct input_family inverse_root_families[], two_product_families[], rint_families[];
extern const struct input_family remainder_families[], type_families[];

/* These keep a machine number, and set the other source. */
extern const struct input_family number_families[], fixed_factor_families[], fixed_divisor_families[];

/* The operation's families in turn, and then NULL. */
const struct input_family *nth_family(const struct operation *operation, size_t n);

long source_prec(const struct draw *draw, int source);
long narrowest_source(const struct draw *draw);

/* Sets a source to the integer z, rounded in a random direction. */
void set_source(const struct draw *draw, int source, mpz_srcptr z);

/* Adds -1, 0 or 1. */
void nudge(mpz_ptr z);

/* 2^k + 1 or 2^k - 1 with k near a boundary, of at most `bits` bits where that is possible. */
void random_near_power(mpz_ptr z, long bits);

/* A breakpoint, as an integer of prec + 1 bits. */
void random_breakpoint(mpz_ptr z, fpa_prec_t prec);

/* At or beside a breakpoint of `bits` bits, as far as x's precision allows, and of either sign. */
void set_near_breakpoint(mpfr_ptr x, long bits, mpfr_exp_t exponent);

/* A fraction of `bits` bits whose top word, a kernel's guard, is within a truncated product's error of a round number.
 */
void random_guard(mpz_ptr z, long bits);

/* Sets two factors in [1/2, 1) whose product has such a guard. */
void chosen_guard(struct draw *draw);

/* Sets the addend of a * b + c so that the sum is the target, or as near to it as the addend's precision allows. */
void set_addend_for(const mpfr_ptr *sources, mpfr_srcptr target);

/* Keeps the divisor, which is regular, and sets a regular dividend whose quotient is on or beside a breakpoint. */
void set_hard_dividend(struct draw *draw);

/* Sets root to a square root, under 2^bits, of r = 1 mod 8 modulo 2^modulus_bits. */
void modular_root(mpz_ptr root, mpz_srcptr r, long bits, long modulus_bits);

/* Sets root to a square root, under 2^bits, of a small r modulo 2^modulus_bits, and returns r. */
long random_modular_root(mpz_ptr root, long bits, long modulus_bits);

#endif
