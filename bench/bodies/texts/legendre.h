/* The nodes and weights of Gauss-Legendre quadrature, in the manner of the set-up of QUADGS in Bailey's MPFUN-MPFR:
 * Newton's method from a cosine, with the precision doubled whenever the root has settled. */
#include <mpfr.h>

enum { FIRST_PREC = 64, SLACK_BITS = 24, MOST_NEWTON_STEPS = 100 };

/* p = P_n(x) and slope = P_n'(x), by the three-term recurrence, at the precision of x. */
static void legendre(mpfr_t p, mpfr_t slope, const mpfr_t x, unsigned long n)
{
    mpfr_t previous, t;
    mpfr_inits2(mpfr_get_prec(x), previous, t, (mpfr_ptr)0);
    mpfr_set_prec(p, mpfr_get_prec(x));
    mpfr_set_prec(slope, mpfr_get_prec(x));
    mpfr_set_ui(p, 1, MPFR_RNDN);
    mpfr_set_ui(previous, 0, MPFR_RNDN);
    for (unsigned long j = 1; j <= n; j++) {
        mpfr_mul(t, x, p, MPFR_RNDN);
        mpfr_mul_ui(t, t, 2 * j - 1, MPFR_RNDN);
        mpfr_mul_ui(previous, previous, j - 1, MPFR_RNDN);
        mpfr_sub(t, t, previous, MPFR_RNDN);
        mpfr_swap(previous, p);
        mpfr_div_ui(p, t, j, MPFR_RNDN);
    }
    mpfr_fms(slope, x, p, previous, MPFR_RNDN);
    mpfr_mul_ui(slope, slope, n, MPFR_RNDN);
    mpfr_sqr(t, x, MPFR_RNDN);
    mpfr_sub_ui(t, t, 1, MPFR_RNDN);
    mpfr_div(slope, slope, t, MPFR_RNDN);
    mpfr_clears(previous, t, (mpfr_ptr)0);
}

/* The ith largest root of P_n, and its weight. `steps` gets the count of Newton steps. */
static void legendre_node(unsigned long i, mpfr_t nodes[], mpfr_t weights[], int steps[], unsigned long n)
{
    const mpfr_prec_t goal = mpfr_get_prec(nodes[i]);
    mpfr_prec_t prec = FIRST_PREC;
    mpfr_t x, p, slope;
    mpfr_inits2(prec, x, p, slope, (mpfr_ptr)0);
    mpfr_const_pi(x, MPFR_RNDN);
    mpfr_mul_d(x, x, ((double)i + 0.75) / ((double)n + 0.5), MPFR_RNDN);
    mpfr_cos(x, x, MPFR_RNDN);

    steps[i] = 0;
    do {
        legendre(p, slope, x, n);
        mpfr_div(p, p, slope, MPFR_RNDN);
        mpfr_sub(x, x, p, MPFR_RNDN);
        if (!mpfr_zero_p(p) && mpfr_get_exp(p) > SLACK_BITS - prec) continue;
        if (prec == goal) break;
        prec = 2 * prec < goal ? 2 * prec : goal;
        mpfr_prec_round(x, prec, MPFR_RNDN);
    } while (++steps[i] < MOST_NEWTON_STEPS);

    /* 2 / ((1 - x^2) P_n'(x)^2) */
    mpfr_set(nodes[i], x, MPFR_RNDN);
    mpfr_sqr(p, x, MPFR_RNDN);
    mpfr_ui_sub(p, 1, p, MPFR_RNDN);
    mpfr_sqr(slope, slope, MPFR_RNDN);
    mpfr_mul(p, p, slope, MPFR_RNDN);
    mpfr_ui_div(weights[i], 2, p, MPFR_RNDN);
    mpfr_clears(x, p, slope, (mpfr_ptr)0);
}
