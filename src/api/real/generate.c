/* Values that come from no array: machine numbers, constants, positions and random numbers. */
#include <math.h>

#include "api/call.h"
#include "api/fill.h"

fpa_status_t fpa_fill_ui(fpa_ptr r, uint64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_fill_si(fpa_ptr r, int64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_fill_d(fpa_ptr r, double v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), rnd);
}

fpa_status_t fpa_set_nan(fpa_ptr r)
{
    const double v = NAN;
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), FPA_RNDN);
}

fpa_status_t fpa_set_inf(fpa_ptr r, int sign)
{
    const double v = sign < 0 ? -INFINITY : INFINITY;
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), FPA_RNDN);
}

fpa_status_t fpa_set_zero(fpa_ptr r, int sign)
{
    const double v = sign < 0 ? -0.0 : 0.0;
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), FPA_RNDN);
}

fpa_status_t fpa_index(fpa_ptr r)
{
    return fpi_call(__func__, OP_INDEX, r, NULL, FPA_RNDN);
}

fpa_status_t fpa_urandom(fpa_ptr r, uint64_t seed)
{
    return fpi_call(__func__, OP_URANDOM, r, SOURCES(NUMBER(seed, FORMAT_WORD)), FPA_RNDN);
}

fpa_status_t fpa_urandomb(fpa_ptr r, uint64_t seed)
{
    return fpi_call(__func__, OP_URANDOM, r, SOURCES(NUMBER(seed, FORMAT_WORD)), FPA_RNDN);
}

static fpa_status_t fill(const char *call, fpa_ptr r, fpi_maker make, const void *numbers, fpa_rm_t mode)
{
    fpa_status_t status = fpi_check_result(r, FORMAT_REAL, mode);
    if (status == FPA_OK) status = fpi_store_made(fpi_fill, r->array, make, numbers, mode);
    return fpi_report_write(call, status, r);
}

#define CONSTANT(name)                                                                                                 \
    static int make_##name(mpfr_ptr x, const void *unused, size_t i, mpfr_rnd_t mode)                                  \
    {                                                                                                                  \
        (void)unused, (void)i;                                                                                         \
        return mpfr_const_##name(x, mode);                                                                             \
    }                                                                                                                  \
    fpa_status_t fpa_const_##name(fpa_ptr r, fpa_rm_t rnd)                                                             \
    {                                                                                                                  \
        return fill(__func__, r, make_##name, NULL, rnd);                                                              \
    }
CONSTANT(pi)
CONSTANT(log2)
CONSTANT(euler)
CONSTANT(catalan)

/* mpfr_fac_ui takes n steps, even where the result overflows. */
static int factorial(mpfr_ptr x, unsigned long n, mpfr_rnd_t mode)
{
    MPFR_DECL_INIT(next, 65);
    mpfr_set_ui(next, n, MPFR_RNDN);
    mpfr_add_ui(next, next, 1, MPFR_RNDN);
    return mpfr_gamma(x, next, mode);
}

#define OF_NATURAL(name, function)                                                                                     \
    static int make_##name(mpfr_ptr x, const void *n, size_t i, mpfr_rnd_t mode)                                       \
    {                                                                                                                  \
        (void)i;                                                                                                       \
        return function(x, *(const uint64_t *)n, mode);                                                                \
    }                                                                                                                  \
    fpa_status_t fpa_##name(fpa_ptr r, uint64_t n, fpa_rm_t rnd)                                                       \
    {                                                                                                                  \
        return fill(__func__, r, make_##name, &n, rnd);                                                                \
    }
OF_NATURAL(sqrt_ui, mpfr_sqrt_ui)
OF_NATURAL(log_ui, mpfr_log_ui)
OF_NATURAL(zeta_ui, mpfr_zeta_ui)
OF_NATURAL(fac_ui, factorial)

/* mpfr_ui_pow_ui of MPFR 4.2.0 has the wrong ternary value for some inexact powers. */
static int make_power(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    (void)i;
    const uint64_t *base_and_exponent = numbers;
    MPFR_DECL_INIT(base, 64);
    mpfr_set_ui(base, base_and_exponent[0], MPFR_RNDN);
    return mpfr_pow_ui(x, base, base_and_exponent[1], mode);
}

fpa_status_t fpa_ui_pow_ui(fpa_ptr r, uint64_t m, uint64_t n, fpa_rm_t rnd)
{
    return fill(__func__, r, make_power, (const uint64_t[]){m, n}, rnd);
}
