/* The terms of tanh-sinh quadrature on [0, 1], with the nodes, weights and directed roundings of PETSc's
 * PetscDTTanhSinhIntegrateMPFR. */
#include <mpfr.h>

/* y = atan(sqrt(2 + x^2)) / ((1 + x^2) sqrt(2 + x^2)), whose integral is 5 pi^2 / 96. a and b are scratch. */
static void integrand(mpfr_t y, mpfr_t x, mpfr_t a, mpfr_t b)
{
    mpfr_sqr(a, x, MPFR_RNDN);
    mpfr_add_ui(b, a, 2, MPFR_RNDN);
    mpfr_sqrt(b, b, MPFR_RNDN);
    mpfr_atan(y, b, MPFR_RNDN);
    mpfr_add_ui(a, a, 1, MPFR_RNDN);
    mpfr_mul(a, a, b, MPFR_RNDN);
    mpfr_div(y, y, a, MPFR_RNDN);
}

/* The terms of the ith pair of nodes that is new at this level. */
static void node_pair(long i, mpfr_t *terms, mpfr_srcptr half_pi, long level, mpfr_prec_t prec)
{
    mpfr_t s, c, t, w, y, x, e;
    mpfr_inits2(prec, s, c, t, w, y, x, e, (mpfr_ptr)0);
    mpfr_set_si_2exp(t, level == 1 ? i + 1 : 2 * i + 1, -level, MPFR_RNDN);
    mpfr_sinh_cosh(s, c, t, MPFR_RNDN);
    mpfr_mul(s, s, half_pi, MPFR_RNDN);
    mpfr_mul(c, c, half_pi, MPFR_RNDN);

    mpfr_cosh(t, s, MPFR_RNDN);
    mpfr_sqr(e, t, MPFR_RNDN);
    mpfr_div(w, c, e, MPFR_RNDN);
    mpfr_div_2si(w, w, level + 1, MPFR_RNDN);

    mpfr_ui_div(y, 1, t, MPFR_RNDZ);
    mpfr_exp(e, s, MPFR_RNDN);
    mpfr_div(y, y, e, MPFR_RNDZ);

    mpfr_sub_ui(x, y, 1, MPFR_RNDZ);
    mpfr_div_2si(x, x, 1, MPFR_RNDN);
    mpfr_add_d(x, x, .5, MPFR_RNDU);
    integrand(e, x, s, c);
    mpfr_mul(terms[2 * i], w, e, MPFR_RNDN);

    mpfr_ui_sub(x, 1, y, MPFR_RNDZ);
    mpfr_div_2si(x, x, 1, MPFR_RNDN);
    mpfr_add_d(x, x, .5, MPFR_RNDD);
    integrand(e, x, s, c);
    mpfr_mul(terms[2 * i + 1], w, e, MPFR_RNDN);
    mpfr_clears(s, c, t, w, y, x, e, (mpfr_ptr)0);
}
