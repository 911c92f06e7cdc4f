/* The fpi_maker of each type of number that the host rounds. Its `numbers` are an array of that type. */
#ifndef FPA_API_REAL_MAKERS_H
#define FPA_API_REAL_MAKERS_H

#include "api/fill.h"

typedef int fpi_maker_routine(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode);
fpi_maker_routine fpi_make_z, fpi_make_q, fpi_make_f, fpi_make_ld, fpi_make_float128;

/* For these they are a struct scaled_numbers. */
struct scaled_numbers {
    const void *values;
    const long *exponents;
};
fpi_maker_routine fpi_make_ui_2exp, fpi_make_si_2exp, fpi_make_z_2exp;

/* The fields of IEEE 754's binary128, as the integer whose bytes it has. */
enum {
    BINARY128_FRACTION_BITS = 112,
    BINARY128_TOP_EXPONENT = 0x7fff,
    BINARY128_EMIN = -16493,
    BINARY128_EMAX = 16384
};

/* Makes x an array of one element that holds sign * z exactly. */
fpa_status_t fpi_init_integer(fpa_ptr x, const char *name, mpz_srcptr z, int sign);

/* It is not null, and its denominator is positive. */
fpa_status_t fpi_check_fraction(const char *name, mpq_srcptr q);

#endif
