#include "numbers.h"

#include "fail.h"
#include "team.h"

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

mpfr_t *collect_numbers(fpa_srcptr own, size_t count)
{
    fpa_t whole, part;
    require(fpa_init_matrix(whole, is_leader() ? count : 0, 1, fpa_get_prec(own)));
    require(fpa_init_view2(part, own, 0, own_count(count), 1, 1, 0));
    collect_rows(whole, part, 0, false);
    mpfr_t *values = download(whole);
    fpa_clear(whole);
    fpa_clear(part);
    return values;
}
