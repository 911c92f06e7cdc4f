#include <fpa.h>

enum { COUNT = 1000, PREC = 256, STEPS = 100 };

/* The original: iterates the logistic map x = r x (1 - x) for one value of r. */
static void orbit_mpfr(mpfr_t x, const mpfr_t r)
{
    MPFR_DECL_INIT(t, PREC);
    mpfr_set_d(x, 0.5, MPFR_RNDN);
    for (int step = 0; step < STEPS; step++) {
        mpfr_ui_sub(t, 1, x, MPFR_RNDN);
        mpfr_mul(t, t, x, MPFR_RNDN);
        mpfr_mul(x, t, r, MPFR_RNDN);
    }
}

/* The port: the same for all values of r at once. */
static fpa_status_t orbits_fpa(mpfr_t *x_values, mpfr_t *r_values)
{
    fpa_t x, r, t;
    fpa_init(x, COUNT, PREC);
    fpa_init(r, COUNT, PREC);
    fpa_init(t, COUNT, PREC);
    fpa_set_mpfr(r, r_values, FPA_RNDN);

    fpa_fill_d(x, 0.5, FPA_RNDN);
    for (int step = 0; step < STEPS; step++) {
        fpa_ui_sub(t, 1, x, FPA_RNDN);
        fpa_mul(t, t, x, FPA_RNDN);
        fpa_mul(x, t, r, FPA_RNDN);
    }

    const fpa_status_t status = fpa_get_mpfr(x_values, x, FPA_RNDN);
    fpa_clear(x);
    fpa_clear(r);
    fpa_clear(t);
    return status;
}

int main(void)
{
    static mpfr_t x[COUNT], r[COUNT];
    for (int i = 0; i < COUNT; i++) {
        mpfr_inits2(PREC, x[i], r[i], (mpfr_ptr)NULL);
        mpfr_set_si(r[i], 3 * COUNT + i, MPFR_RNDN);
        mpfr_div_si(r[i], r[i], COUNT, MPFR_RNDN); /* 3.000 to 3.999 */
    }
    if (orbits_fpa(x, r) != FPA_OK) return 1;

    int equal = 0;
    MPFR_DECL_INIT(expected, PREC);
    for (int i = 0; i < COUNT; i++) {
        orbit_mpfr(expected, r[i]);
        if (mpfr_equal_p(x[i], expected)) equal++;
    }
    mpfr_printf("r = %.3Rf ends at %.40Rf\n", r[900], x[900]);
    printf("%d of %d results equal MPFR's\n", equal, COUNT);

    for (int i = 0; i < COUNT; i++) mpfr_clears(x[i], r[i], (mpfr_ptr)NULL);
    return equal != COUNT;
}
