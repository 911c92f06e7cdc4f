/* An ensemble of Lorenz orbits by Taylor series, with the arithmetic of ODE-Playground's tsm(). */
#include <mpfr.h>

/* Coordinate c of orbit i is at c n + i. The parameters are sigma, rho, beta and the step. */
static void lorenz(long i, mpfr_t *end, mpfr_t *start, mpfr_t *parameters, long n, long order, long steps,
                   mpfr_prec_t prec)
{
    mpfr_t series[3 * (order + 1)], t[3];
    mpfr_t *x = series, *y = x + order + 1, *z = y + order + 1;
    for (long k = 0; k < 3 * (order + 1); k++) mpfr_init2(series[k], prec);
    for (long k = 0; k < 3; k++) mpfr_init2(t[k], prec);

    for (long c = 0; c < 3; c++) mpfr_set(series[c * (order + 1)], start[c * n + i], MPFR_RNDN);
    for (long step = 0; step < steps; step++) {
        for (long k = 0; k < order; k++) {
            mpfr_set_zero(t[0], 1);
            mpfr_set_zero(t[1], 1);
            for (long j = 0; j < k + 1; j++) {
                mpfr_fma(t[0], x[j], z[k - j], t[0], MPFR_RNDN);
                mpfr_fma(t[1], x[j], y[k - j], t[1], MPFR_RNDN);
            }
            mpfr_fmms(t[2], parameters[0], y[k], parameters[0], x[k], MPFR_RNDN);
            mpfr_div_si(x[k + 1], t[2], k + 1, MPFR_RNDN);
            mpfr_fms(t[2], x[k], parameters[1], t[0], MPFR_RNDN);
            mpfr_sub(t[2], t[2], y[k], MPFR_RNDN);
            mpfr_div_si(y[k + 1], t[2], k + 1, MPFR_RNDN);
            mpfr_fms(t[2], parameters[2], z[k], t[1], MPFR_RNDN);
            mpfr_neg(t[2], t[2], MPFR_RNDN);
            mpfr_div_si(z[k + 1], t[2], k + 1, MPFR_RNDN);
        }
        for (long c = 0; c < 3; c++) {
            mpfr_t *u = series + c * (order + 1);
            mpfr_set_zero(t[0], 1);
            for (long k = order; k >= 0; k--) mpfr_fma(t[0], t[0], parameters[3], u[k], MPFR_RNDN);
            mpfr_set(u[0], t[0], MPFR_RNDN);
        }
    }
    for (long c = 0; c < 3; c++) mpfr_set(end[c * n + i], series[c * (order + 1)], MPFR_RNDN);

    for (long k = 0; k < 3 * (order + 1); k++) mpfr_clear(series[k]);
    for (long k = 0; k < 3; k++) mpfr_clear(t[k]);
}
