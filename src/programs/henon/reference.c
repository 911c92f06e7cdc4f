#include "reference.h"

#include <omp.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "common/progress.h"
#include "common/team.h"

static bool identical(mpfr_srcptr a, mpfr_srcptr b)
{
    if (mpfr_nan_p(a) || mpfr_nan_p(b)) return mpfr_nan_p(a) && mpfr_nan_p(b);
    return mpfr_equal_p(a, b) && mpfr_signbit(a) == mpfr_signbit(b);
}

/* An orbit at a time, so that its numbers stay in the cache: the fastest way to use MPFR. */
static void compare_orbits(mpfr_t *last_x, mpfr_t *last_y, size_t count, const struct parameters *parameters,
                           uint64_t steps, struct verdict *verdict)
{
    size_t different = 0, first = count;
    size_t done = 0;
    const int threads = count < (size_t)omp_get_max_threads() ? (int)count : omp_get_max_threads();
    double start = 0, seconds = 0;
#pragma omp parallel num_threads(threads) reduction(+ : different) reduction(min : first)
    {
        mpfr_t x, y, t;
        mpfr_inits2(mpfr_get_prec(parameters->a), x, y, t, (mpfr_ptr)NULL);
        /* The clock starts once the whole team is there. */
#pragma omp barrier
#pragma omp single
        start = omp_get_wtime();
#pragma omp for schedule(guided)
        for (size_t k = 0; k < count; k++) {
            mpfr_sub_d(x, parameters->x0, (double)own_row(k) * orbit_spacing, MPFR_RNDN);
            mpfr_set(y, parameters->y0, MPFR_RNDN);
            for (uint64_t step = 0; step < steps; step++) {
                mpfr_sqr(t, x, MPFR_RNDN);
                mpfr_mul(t, parameters->a, t, MPFR_RNDN);
                mpfr_sub(t, y, t, MPFR_RNDN);
                mpfr_mul(y, parameters->b, x, MPFR_RNDN);
                mpfr_add_ui(x, t, 1, MPFR_RNDN);
            }
            if (!identical(x, last_x[k]) || !identical(y, last_y[k])) {
                different++;
                if (k < first) first = k;
            }
            /* The first thread's share stands for all, so that the threads share no counter. */
            if (omp_get_thread_num() == 0)
                show_progress("MPFR", (double)++done * omp_get_num_threads() / (double)count);
        }
        if (omp_get_thread_num() == 0) seconds = omp_get_wtime() - start;
        mpfr_clears(x, y, t, (mpfr_ptr)NULL);
    }
    end_progress();
    *verdict = (struct verdict){different, different ? own_row(first) : INT64_MAX, seconds, threads};
}

struct verdict verify_orbits(const struct orbits *orbits, const struct parameters *parameters, uint64_t steps)
{
    mpfr_t *x = download(orbits->x), *y = download(orbits->y);
    struct verdict own = {.first_different = INT64_MAX};
    if (fpa_count(orbits->x) > 0) compare_orbits(x, y, fpa_count(orbits->x), parameters, steps, &own);
    free(x);
    free(y);
    struct verdict verdict;
    verdict.different = (size_t)team_number((int64_t)own.different, TOTAL);
    verdict.first_different = (size_t)team_number((int64_t)own.first_different, LEAST);
    verdict.seconds = (double)team_number((int64_t)(own.seconds * 1e9), MOST) / 1e9;
    verdict.threads = (int)team_number(own.threads, TOTAL);
    return verdict;
}
