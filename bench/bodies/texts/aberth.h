/* A sweep of Aberth's iteration, after MPSolve: p and p' by complex Horner at full precision, and the sum of
 * 1 / (z_i - z_j) at 53 bits. A root is done when |p| is under the bound on its rounding error. */
#include <mpfr.h>

static void complex_mul(mpfr_t re, mpfr_t im, mpfr_t ar, mpfr_t ai, mpfr_t br, mpfr_t bi, mpfr_t t)
{
    mpfr_fmms(t, ar, br, ai, bi, MPFR_RNDN);
    mpfr_fmma(im, ar, bi, ai, br, MPFR_RNDN);
    mpfr_set(re, t, MPFR_RNDN);
}

/* z has n real parts and then n imaginary ones, and w gets the new roots. The coefficients are cr + i ci, and ca has
 * their moduli. */
static void aberth(long i, mpfr_t *w, char *done, mpfr_t *z, mpfr_t *cr, mpfr_t *ci, mpfr_t *ca, long n,
                   mpfr_prec_t prec)
{
    if (done[i]) return;
    mpfr_t wide[8], narrow[9];
    for (long k = 0; k < 8; k++) mpfr_init2(wide[k], prec);
    for (long k = 0; k < 9; k++) mpfr_init2(narrow[k], 53);
    mpfr_ptr pr = wide[0], pi = wide[1], dr = wide[2], di = wide[3];
    mpfr_ptr t = wide[4], ur = wide[5], ui = wide[6], m = wide[7];
    mpfr_ptr sr = narrow[0], si = narrow[1], er = narrow[2], ei = narrow[3], q = narrow[4];
    mpfr_ptr az = narrow[5], ap = narrow[6], term_r = narrow[7], term_i = narrow[8];

    mpfr_ptr x = z[i], y = z[n + i];
    mpfr_fmma(az, x, x, y, y, MPFR_RNDN);
    mpfr_sqrt(az, az, MPFR_RNDN);
    for (long k = 0; k < 4; k++) mpfr_set_zero(wide[k], 1);
    mpfr_set_zero(ap, 1);
    for (long k = n; k >= 0; k--) {
        complex_mul(dr, di, dr, di, x, y, t);
        mpfr_add(dr, dr, pr, MPFR_RNDN);
        mpfr_add(di, di, pi, MPFR_RNDN);
        complex_mul(pr, pi, pr, pi, x, y, t);
        mpfr_add(pr, pr, cr[k], MPFR_RNDN);
        mpfr_add(pi, pi, ci[k], MPFR_RNDN);
        mpfr_mul(ap, ap, az, MPFR_RNDN);
        mpfr_add(ap, ap, ca[k], MPFR_RNDN);
    }
    mpfr_mul_ui(ap, ap, (unsigned long)n, MPFR_RNDN);
    mpfr_mul_2si(ap, ap, 2 - prec, MPFR_RNDN);
    mpfr_sqr(ap, ap, MPFR_RNDN);
    mpfr_fmma(q, pr, pr, pi, pi, MPFR_RNDN);
    done[i] = (char)mpfr_lessequal_p(q, ap);

    if (!done[i]) {
        mpfr_set_zero(sr, 1);
        mpfr_set_zero(si, 1);
        for (long j = 0; j < n; j++) {
            if (j == i) continue;
            mpfr_sub(er, x, z[j], MPFR_RNDN);
            mpfr_sub(ei, z[n + j], y, MPFR_RNDN);
            mpfr_fmma(q, er, er, ei, ei, MPFR_RNDN);
            mpfr_div(term_r, er, q, MPFR_RNDN);
            mpfr_div(term_i, ei, q, MPFR_RNDN);
            mpfr_add(sr, sr, term_r, MPFR_RNDN);
            mpfr_add(si, si, term_i, MPFR_RNDN);
        }
        /* w = z - p / (p' - p s) */
        complex_mul(ur, ui, pr, pi, sr, si, t);
        mpfr_sub(dr, dr, ur, MPFR_RNDN);
        mpfr_sub(di, di, ui, MPFR_RNDN);
        mpfr_fmma(m, dr, dr, di, di, MPFR_RNDN);
        mpfr_fmma(ur, pr, dr, pi, di, MPFR_RNDN);
        mpfr_fmms(ui, pi, dr, pr, di, MPFR_RNDN);
        mpfr_div(ur, ur, m, MPFR_RNDN);
        mpfr_div(ui, ui, m, MPFR_RNDN);
        mpfr_sub(w[i], x, ur, MPFR_RNDN);
        mpfr_sub(w[n + i], y, ui, MPFR_RNDN);
    }

    for (long k = 0; k < 8; k++) mpfr_clear(wide[k]);
    for (long k = 0; k < 9; k++) mpfr_clear(narrow[k]);
}
