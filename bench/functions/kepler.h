/* Kepler's equation, x - e sin x = m, by Newton's method from x = m. It converges for e up to a half. */
#ifndef BENCH_KEPLER_H
#define BENCH_KEPLER_H

#include <fpa.h>

/* Records a loop and runs it. x is neither m nor e. */
fpa_status_t solve_kepler(fpa_ptr x, fpa_srcptr m, fpa_srcptr e, fpa_rm_t rnd);

/* The same steps. Returns the last one's ternary value. */
int solve_kepler_by_mpfr(mpfr_ptr x, mpfr_srcptr m, mpfr_srcptr e, mpfr_rnd_t rnd);

#endif
