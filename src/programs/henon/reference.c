#include "reference.h"

#include <omp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "common/progress.h"
#include "common/tasks.h"
#include "common/team.h"

/* The orbits go to the threads in this many batches: enough to share them evenly, and too few to cost time. */
enum { BATCHES = 4096 };

static bool identical(mpfr_srcptr a, mpfr_srcptr b)
{
    if (mpfr_nan_p(a) || mpfr_nan_p(b)) return mpfr_nan_p(a) && mpfr_nan_p(b);
    return mpfr_equal_p(a, b) && mpfr_signbit(a) == mpfr_signbit(b);
}

struct comparison {
    mpfr_t *last_x, *last_y;
    size_t count, batches;
    const struct parameters *parameters;
    uint64_t steps;
    pthread_t main_thread;
    bool *differs; /* for each orbit */
};

/* An orbit at a time, so that its numbers stay in the cache: the fastest way to use MPFR. */
static void compare_batch(void *context, size_t batch)
{
    const struct comparison *c = context;
    const struct parameters *parameters = c->parameters;
    const uint64_t steps = c->steps;
    mpfr_t x, y, t;
    mpfr_inits2(mpfr_get_prec(parameters->a), x, y, t, (mpfr_ptr)NULL);
    for (size_t k = batch * c->count / c->batches; k < (batch + 1) * c->count / c->batches; k++) {
        mpfr_sub_d(x, parameters->x0, (double)own_row(k) * orbit_spacing, MPFR_RNDN);
        mpfr_set(y, parameters->y0, MPFR_RNDN);
        for (uint64_t step = 0; step < steps; step++) {
            mpfr_sqr(t, x, MPFR_RNDN);
            mpfr_mul(t, parameters->a, t, MPFR_RNDN);
            mpfr_sub(t, y, t, MPFR_RNDN);
            mpfr_mul(y, parameters->b, x, MPFR_RNDN);
            mpfr_add_ui(x, t, 1, MPFR_RNDN);
        }
        if (!identical(x, c->last_x[k]) || !identical(y, c->last_y[k])) c->differs[k] = true;
    }
    mpfr_clears(x, y, t, (mpfr_ptr)NULL);
    if (pthread_equal(pthread_self(), c->main_thread)) show_progress("MPFR", (double)batch / (double)c->batches);
}

static void do_nothing(void *context, size_t index)
{
    (void)context, (void)index;
}

static void compare_orbits(mpfr_t *last_x, mpfr_t *last_y, size_t count, const struct parameters *parameters,
                           uint64_t steps, struct verdict *verdict)
{
    const size_t batches = count < BATCHES ? count : BATCHES;
    bool *differs = allocate(count, sizeof *differs);
    struct comparison comparison = {last_x, last_y, count, batches, parameters, steps, pthread_self(), differs};
    run_tasks(batches, do_nothing, NULL); /* so that the threads are there when the clock starts */
    const double start = omp_get_wtime();
    verdict->threads = (int)run_tasks(batches, compare_batch, &comparison);
    verdict->seconds = omp_get_wtime() - start;
    end_progress();
    for (size_t k = 0; k < count; k++)
        if (differs[k] && verdict->different++ == 0) verdict->first_different = own_row(k);
    free(differs);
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
