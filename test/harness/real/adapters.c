#include "harness/real/adapters.h"

long spare_integer;

fpa_ptr spare_array(fpa_srcptr r, fpa_prec_t prec)
{
    static fpa_t spare;
    fpa_clear(spare);
    CALL_IN_RANGE(fpa_init(spare, fpa_count(r), prec));
    return spare;
}

mpfr_ptr spare_number(fpa_prec_t prec)
{
    static mpfr_t spare;
    if (spare->_mpfr_d) mpfr_clear(spare);
    mpfr_init2(spare, prec);
    return spare;
}

int set_count(mpfr_ptr r, long n)
{
    return mpfr_set_si(r, n, MPFR_RNDN);
}

int with_nan_flag(mpfr_srcptr r, int ternary)
{
    if (mpfr_nan_p(r)) mpfr_set_nanflag();
    return ternary;
}
