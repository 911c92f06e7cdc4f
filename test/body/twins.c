#include "body/twins.h"

#include <stdlib.h>
#include <string.h>

struct twins make_twins(size_t count, mpfr_prec_t prec)
{
    const struct twins twins = {count, allocate(count, sizeof(mpfr_t)), allocate(count, sizeof(mpfr_t))};
    FOR(i, count)
    {
        mpfr_inits2(prec, twins.got[i], twins.want[i], (mpfr_ptr)0);
        mpfr_set_ui(twins.want[i], i + 1, N);
        mpfr_div_ui(twins.want[i], twins.want[i], 7, N);
        match_twin(&twins, i);
    }
    return twins;
}

void match_twin(const struct twins *twins, size_t i)
{
    mpfr_set_prec(twins->got[i], mpfr_get_prec(twins->want[i]));
    mpfr_set(twins->got[i], twins->want[i], N);
}

bool are_identical(mpfr_srcptr a, mpfr_srcptr b)
{
    if (mpfr_get_prec(a) != mpfr_get_prec(b)) return false;
    if (a->_mpfr_exp != b->_mpfr_exp || mpfr_nan_p(a)) return a->_mpfr_exp == b->_mpfr_exp;

    /* MPFR's comparisons cannot take the invalid numbers that its version 4.2.0 can make. */
    const size_t bytes = mpfr_regular_p(a) ? mpfr_custom_get_size(mpfr_get_prec(a)) : 0;
    return mpfr_signbit(a) == mpfr_signbit(b) && memcmp(a->_mpfr_d, b->_mpfr_d, bytes) == 0;
}

void expect_twins(struct twins twins, const char *name, const char *file, int line)
{
    FOR(i, twins.count)
    {
        if (!are_identical(twins.got[i], twins.want[i]))
            fail_at(file, line, "%s[%zu] is %Ra in %ld bits, and should be %Ra in %ld", name, i, twins.got[i],
                    mpfr_get_prec(twins.got[i]), twins.want[i], mpfr_get_prec(twins.want[i]));
        note_comparison();
        mpfr_clears(twins.got[i], twins.want[i], (mpfr_ptr)0);
    }
    free(twins.got);
    free(twins.want);
}
