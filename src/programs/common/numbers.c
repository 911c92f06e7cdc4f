#include "numbers.h"

#include "fail.h"

mpfr_t *allocate_numbers(size_t count, fpa_prec_t prec)
{
    const size_t size = mpfr_custom_get_size(prec);
    mpfr_t *values = allocate(count, sizeof(mpfr_t) + size);
    char *significands = (char *)(values + count);
    for (size_t i = 0; i < count; i++)
        (mpfr_custom_init_set)(values[i], MPFR_NAN_KIND, 0, prec, significands + i * size);
    return values;
}

mpfr_t *download(fpa_srcptr x)
{
    mpfr_t *values = allocate_numbers(fpa_count(x), fpa_get_prec(x));
    require(fpa_get_mpfr(values, x, FPA_RNDN));
    return values;
}
