/* An orbit of the Hénon map, by the five calls that bench/loop/henon.c records. */
#include <mpfr.h>

static void henon_in_place(size_t i, mpfr_t *x, mpfr_t *y, mpfr_t *a, mpfr_t *b, long steps)
{
    mpfr_t t;
    mpfr_init2(t, mpfr_get_prec(x[i]));
    for (long k = 0; k < steps; k++) {
        mpfr_sqr(t, x[i], MPFR_RNDN);
        mpfr_mul(t, a[0], t, MPFR_RNDN);
        mpfr_sub(t, y[i], t, MPFR_RNDN);
        mpfr_mul(y[i], b[0], x[i], MPFR_RNDN);
        mpfr_add_ui(x[i], t, 1, MPFR_RNDN);
    }
    mpfr_clear(t);
}

static void henon_on_locals(size_t i, mpfr_t *xs, mpfr_t *ys, mpfr_t *a, mpfr_t *b, long steps)
{
    mpfr_t x, y, t;
    mpfr_inits2(mpfr_get_prec(xs[i]), x, y, t, (mpfr_ptr)0);
    mpfr_set(x, xs[i], MPFR_RNDN);
    mpfr_set(y, ys[i], MPFR_RNDN);
    for (long k = 0; k < steps; k++) {
        mpfr_sqr(t, x, MPFR_RNDN);
        mpfr_mul(t, a[0], t, MPFR_RNDN);
        mpfr_sub(t, y, t, MPFR_RNDN);
        mpfr_mul(y, b[0], x, MPFR_RNDN);
        mpfr_add_ui(x, t, 1, MPFR_RNDN);
    }
    mpfr_set(xs[i], x, MPFR_RNDN);
    mpfr_set(ys[i], y, MPFR_RNDN);
    mpfr_clears(x, y, t, (mpfr_ptr)0);
}
