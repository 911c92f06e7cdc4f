#include "harness/real/numbers.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#include "harness/random.h"
#include "harness/suite.h"
#include "harness/values.h"

// clang-format off
static const unsigned long naturals[] = {
    0, 1, 2, 3, 10, 1UL << 31, (1UL << 32) - 1, 1UL << 32, (1UL << 32) + 1, LONG_MAX, 1UL << 63, (1UL << 63) + 1,
    ULONG_MAX};
static const long integers[] = {
    0, 1, -1, -2, 3, INT_MIN, 1 - (1L << 32), 1L << 32, -1 - (1L << 32), LONG_MAX, LONG_MIN + 1, LONG_MIN};
static const double doubles[] = {
    0.0, -0.0, NAN, INFINITY, -INFINITY, 1, -1, 0.5, -0.1, 0x1p32 - 1, 0x1p32 + 1, DBL_MAX, -DBL_MIN, DBL_TRUE_MIN,
    -3 * DBL_TRUE_MIN, DBL_MIN - DBL_TRUE_MIN};
static const long shifts[] = {
    0, 1, -1, DEFAULT_EMAX, DEFAULT_EMIN, DEFAULT_EMIN - 1, 2 * DEFAULT_EMAX, 2 * DEFAULT_EMAX + 1, 2 * DEFAULT_EMIN,
    2 * DEFAULT_EMIN - 1, INT_MIN, 1L << 31, 1L << 32, -(1L << 32), LONG_MAX, LONG_MIN + 1, LONG_MIN};
// clang-format on

static const size_t notable_counts[] = {LENGTH(naturals), LENGTH(integers), LENGTH(doubles), LENGTH(shifts)};

fpa_prec_t number_prec(enum number_type type)
{
    if (type == A_DOUBLE) return DBL_MANT_DIG;
    return type == A_NATURAL ? 64 : 63;
}

bool set_notable_number(mpfr_ptr v, enum number_type type, size_t n)
{
    if (n >= notable_counts[type]) return false;
    if (type == A_NATURAL)
        mpfr_set_ui(v, naturals[n], MPFR_RNDN);
    else if (type == A_DOUBLE)
        mpfr_set_d(v, doubles[n], MPFR_RNDN);
    else
        mpfr_set_si(v, type == A_SHIFT ? shifts[n] : integers[n], MPFR_RNDN);
    return true;
}

void set_random_number(mpfr_ptr v, enum number_type type)
{
    if (random_below(5) == 0) {
        set_notable_number(v, type, random_below(notable_counts[type]));
        return;
    }
    const long most_bits = type == A_SHIFT ? 31 : number_prec(type);
    mpz_t z;
    mpz_init(z);
    random_pattern(z, random_coin() ? most_bits : random_boundary(most_bits));
    if (type != A_NATURAL && random_coin()) mpz_neg(z, z);
    mpfr_set_z(v, z, MPFR_RNDN);
    mpz_clear(z);
    if (type != A_DOUBLE) return;
    const long exponents[] = {random_between(-64, 64), random_between(-1073, 1024), random_between(-1073, -1020)};
    mpfr_set_exp(v, exponents[random_below(LENGTH(exponents))]);
    mpfr_set_d(v, mpfr_get_d(v, MPFR_RNDZ), MPFR_RNDN);
}
