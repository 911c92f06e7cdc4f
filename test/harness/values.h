/* The library's values on the host, and their way into and out of arrays.
 *
 * Tiny is held as +-2^(TINY_EXPONENT - 1), far under the default range, so that MPFR orders it as the library must. */
#ifndef FPA_TEST_VALUES_H
#define FPA_TEST_VALUES_H

#include <fpa.h>
#include <stdbool.h>

#define DEFAULT_EMAX ((1L << 30) - 1)
#define DEFAULT_EMIN (-DEFAULT_EMAX)
#define TINY_EXPONENT (-(1L << 40))

enum { MODES = 6 };
extern const fpa_rm_t modes[MODES];
const char *mode_name(fpa_rm_t mode);

long smaller(long a, long b);
long larger(long a, long b);
int sign_of(long n);

/* 2^bits - 1. */
void set_ones(mpz_ptr z, long bits);

/* z, truncated to x's precision and scaled to the exponent. */
void set_significand(mpfr_ptr x, mpz_srcptr z, mpfr_exp_t exponent);

void set_tiny(mpfr_ptr x, int sign);
void set_smallest(mpfr_ptr x, int sign);
void set_largest(mpfr_ptr x, int sign);

bool is_tiny(mpfr_srcptr x);
int sign_bit(mpfr_srcptr x); /* -1 or 1, for zeros too */
int class_of(mpfr_srcptr x); /* an FPA_CLASS_ value */

/* Every set of the options that bear on results, and one of them at random, most often the default. */
enum { OPTION_SETS = 6 };
extern const unsigned option_sets[OPTION_SETS];
unsigned random_options(void);

/* x as a call with those options reads it: a zero of its sign if it is tiny, unless tiny is an infinitesimal. */
mpfr_srcptr as_operand(mpfr_srcptr x, unsigned options);

/* Equal, with the same sign of zero, or both NaN. */
bool same_value(mpfr_srcptr x, mpfr_srcptr y);

mpfr_t *new_values(size_t count, fpa_prec_t prec);
void free_values(mpfr_t *values, size_t count);

/* Makes an array of values that fit its precision. It clears the library's options and may raise flags. */
void upload(fpa_ptr r, mpfr_t *values, size_t count, fpa_prec_t prec);

/* Makes an array in which every bit of every significand is set, so that a store that is left out shows. */
void init_with_ones(fpa_ptr r, size_t count, fpa_prec_t prec);

/* The values of x, for free_values, read from the stored bits. Fails on any that break the stored format. */
mpfr_t *read_stored(fpa_srcptr x);

/* The same, and fails unless fpa_get_mpfr and fpa_classify agree with them. It may raise flags. */
mpfr_t *download(fpa_srcptr x);

/* Fails unless x holds these values. */
void expect_values(fpa_srcptr x, mpfr_t *expected, const char *what);

#endif
