/* Integers on the host, and their way into and out of arrays. */
#ifndef FPA_TEST_INTEGERS_H
#define FPA_TEST_INTEGERS_H

#include <mpa.h>

#include "harness/suite.h"

/* Zeros, for free_integers. */
mpz_t *new_integers(size_t count);
void free_integers(mpz_t *values, size_t count);

/* A pattern of exactly `bits` bits, at least 1. Its runs and extreme words are mostly counted from the lowest bit. */
void random_full_integer(mpz_ptr z, long bits);

/* Under 2^bits: mostly a full one, and otherwise a shorter one, one with low zeros, or 0 to 3. */
void random_integer(mpz_ptr z, long bits);
mpz_t *random_integers(size_t count, long bits);

/* Makes an array of values that fit its width. */
void upload_integers(mpa_ptr r, mpz_t *values, size_t count, long bits);

/* Makes an array in which every bit is set, so that a store that is left out shows. */
void init_integer_ones(mpa_ptr r, size_t count, long bits);

/* The values of x, for free_integers. */
mpz_t *download_integers(mpa_srcptr x);

/* Whether an array of that width holds z unchanged. */
bool fits_in(mpz_srcptr z, long bits);

/* What fpa_get_mpa gives in that width. Sets z, which is right modulo 2^bits, and returns the flags. */
unsigned predict_get_mpa(mpz_ptr z, mpfr_srcptr x, long bits, fpa_rm_t mode);

/* A source of a call, for failure messages. With a count of 1 it serves every element. */
struct shown {
    const char *name;
    mpz_t *values;
    size_t count;
    long bits;
};

/* Fails unless x holds the expected values modulo 2^bits, and then prints that element of each source. A source without
 * a name ends the list. Returns FPA_FLAG_OVERFLOW if any expected value is negative or too wide, and otherwise 0. */
unsigned expect_integers_at(const char *file, int line, mpa_srcptr x, mpz_t *expected, const char *what,
                            const struct shown *sources);

/* EXPECT_INTEGERS(r, sums, "add", {"a", a, count, bits}, {"b", b, 1, bits}); the sources are optional. */
#define EXPECT_INTEGERS(...) EXPECT_INTEGERS_WITH(__VA_ARGS__, {NULL, NULL, 0, 0})
#define EXPECT_INTEGERS_WITH(x, expected, what, ...)                                                                   \
    expect_integers_at(__FILE__, __LINE__, x, expected, what, (const struct shown[]){__VA_ARGS__})

void clear_integer_arrays(const mpa_ptr *arrays);
#define CLEAR_INTEGERS(...) clear_integer_arrays((const mpa_ptr[]){__VA_ARGS__, NULL})

#endif
