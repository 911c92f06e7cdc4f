/* Arb's Fourier transform. */
#include <omp.h>

#include "harness/data.h"
#include "harness/fail.h"
#include "harness/timing.h"
#include "peers/flint_trial.h"

/* After mpfr.h, so that the conversions are declared. */
#include <flint/acb.h>
#include <flint/acb_dft.h>

struct flint_outcome time_flint_fft(fpa_srcptr re, fpa_srcptr im, fpa_srcptr expected_re)
{
    const size_t n = fpa_count(re);
    const slong bits = fpa_get_prec(re);
    if (n > 1 << 20) return (struct flint_outcome){0};
    mpfr_t *values = make_numbers(n, bits);
    acb_ptr x = _acb_vec_init((slong)n), y = _acb_vec_init((slong)n);
    for (int part = 0; part < 2; part++) {
        require(fpa_get_mpfr(values, part ? im : re, FPA_RNDN));
        for (size_t i = 0; i < n; i++)
            arf_set_mpfr(arb_midref(part ? acb_imagref(x + i) : acb_realref(x + i)), values[i]);
    }
    flint_set_num_threads(omp_get_max_threads());
    acb_dft_pre_t plan;
    acb_dft_precomp_init(plan, (slong)n, bits);
    const double start = now();
    acb_dft_precomp(y, x, plan, bits);
    const double seconds = now() - start;
    flint_set_num_threads(1);

    /* Its ball holds the exact result, and ours is within the bound of that. */
    require(fpa_get_at(values[0], expected_re, n / 3, FPA_RNDN));
    arb_add_error_2exp_si(acb_realref(y + n / 3), FLINT_SLACK_BITS - bits);
    const bool close = arb_contains_mpfr(acb_realref(y + n / 3), values[0]);
    acb_dft_precomp_clear(plan);
    _acb_vec_clear(x, (slong)n), _acb_vec_clear(y, (slong)n);
    free_numbers(values, n);
    return (struct flint_outcome){close ? 1 / seconds : 0, .wrong = !close};
}
