#include "functions/kepler.h"

#include "harness/fail.h"

/* Enough to double one right bit until all are. */
static int kepler_steps(fpa_prec_t bits)
{
    int steps = 1;
    while (1L << steps < bits) steps++;
    return steps;
}

fpa_status_t solve_kepler(fpa_ptr x, fpa_srcptr m, fpa_srcptr e, fpa_rm_t rnd)
{
    const fpa_prec_t bits = fpa_get_prec(x);
    fpa_t s, c;
    require(fpa_init_temp(s, bits));
    require(fpa_init_temp(c, bits));

    fpa_loop_t loop;
    require(fpa_loop_begin(loop));
    require(fpa_set(x, m, rnd));
    require(fpa_repeat_begin((uint64_t)kepler_steps(bits)));
    require(fpa_sin_cos(s, c, x, rnd));
    require(fpa_mul(s, e, s, rnd));
    require(fpa_add(s, s, m, rnd));
    require(fpa_sub(s, s, x, rnd));
    require(fpa_mul(c, e, c, rnd));
    require(fpa_ui_sub(c, 1, c, rnd));
    require(fpa_div(s, s, c, rnd));
    require(fpa_add(x, x, s, rnd));
    require(fpa_repeat_end());
    require(fpa_loop_end(loop));

    const fpa_status_t status = fpa_loop_run(loop, 1);
    fpa_loop_clear(loop);
    fpa_clear(s);
    fpa_clear(c);
    return status;
}

int solve_kepler_by_mpfr(mpfr_ptr x, mpfr_srcptr m, mpfr_srcptr e, mpfr_rnd_t rnd)
{
    const fpa_prec_t bits = mpfr_get_prec(x);
    mpfr_t s, c;
    mpfr_inits2(bits, s, c, (mpfr_ptr)NULL);
    int ternary = mpfr_set(x, m, rnd);
    for (int left = kepler_steps(bits); left > 0; left--) {
        mpfr_sin_cos(s, c, x, rnd);
        mpfr_mul(s, e, s, rnd);
        mpfr_add(s, s, m, rnd);
        mpfr_sub(s, s, x, rnd);
        mpfr_mul(c, e, c, rnd);
        mpfr_ui_sub(c, 1, c, rnd);
        mpfr_div(s, s, c, rnd);
        ternary = mpfr_add(x, x, s, rnd);
    }
    mpfr_clears(s, c, (mpfr_ptr)NULL);
    return ternary;
}
