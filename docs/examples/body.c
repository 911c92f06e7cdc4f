#include <fpa_parallel.h>

// clang-format off
FPA_SOURCE(text,
    enum { COUNT = 1000, PREC = 256 };

    /* Solves Kepler's equation E - e sin E = M by Newton's method, and counts the steps. */
    static void kepler(size_t i, mpfr_t *anomaly, int *steps, mpfr_t *mean, double e)
    {
        mpfr_t s, c;
        mpfr_inits2(PREC, s, c, (mpfr_ptr)NULL);
        mpfr_const_pi(anomaly[i], MPFR_RNDN);
        for (steps[i] = 0; steps[i] < 100; steps[i]++) {
            mpfr_sin_cos(s, c, anomaly[i], MPFR_RNDN);
            mpfr_mul_d(s, s, e, MPFR_RNDN);
            mpfr_sub(s, anomaly[i], s, MPFR_RNDN);
            mpfr_sub(s, s, mean[i], MPFR_RNDN);
            if (mpfr_zero_p(s) || mpfr_get_exp(s) < 8 - PREC) break;
            mpfr_mul_d(c, c, e, MPFR_RNDN);
            mpfr_ui_sub(c, 1, c, MPFR_RNDN);
            mpfr_div(s, s, c, MPFR_RNDN);
            mpfr_sub(anomaly[i], anomaly[i], s, MPFR_RNDN);
        }
        mpfr_clears(s, c, (mpfr_ptr)NULL);
    }
)
// clang-format on

int main(void)
{
    static mpfr_t anomaly[COUNT], mean[COUNT];
    static int steps[COUNT];
    for (int i = 0; i < COUNT; i++) {
        mpfr_inits2(PREC, anomaly[i], mean[i], (mpfr_ptr)NULL);
        mpfr_set_d(mean[i], (i + 1) / 512.0, MPFR_RNDN);
    }

    /* for (size_t i = 0; i < COUNT; i++) kepler(i, anomaly, steps, mean, 0.875); */
    const fpa_status_t status = FPA_PARALLEL_FOR(text, kepler, COUNT, FPA_OUT(anomaly, COUNT), FPA_OUT(steps, COUNT),
                                                 FPA_IN(mean, COUNT), 0.875);

    for (int i = 0; i < COUNT; i += 333)
        mpfr_printf("M = %.4Rf: E = %.40Rf in %d steps\n", mean[i], anomaly[i], steps[i]);
    for (int i = 0; i < COUNT; i++) mpfr_clears(anomaly[i], mean[i], (mpfr_ptr)NULL);
    return status != FPA_OK;
}
