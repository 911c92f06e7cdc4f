#include "reference.h"

#include <omp.h>
#include <stdbool.h>
#include <stdlib.h>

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
    const double start = omp_get_wtime();
#pragma omp parallel reduction(+ : different) reduction(min : first)
    {
        mpfr_t x, y, t;
        mpfr_inits2(mpfr_get_prec(parameters->a), x, y, t, (mpfr_ptr)NULL);
#pragma omp for schedule(guided)
        for (size_t k = 0; k < count; k++) {
            mpfr_sub_d(x, parameters->x0, (double)k * orbit_spacing, MPFR_RNDN);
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
        }
        mpfr_clears(x, y, t, (mpfr_ptr)NULL);
    }
    const size_t threads = (size_t)omp_get_max_threads();
    *verdict = (struct verdict){different, first, omp_get_wtime() - start, (int)(count < threads ? count : threads)};
}

fpa_status_t verify_orbits(const struct orbits *orbits, const struct parameters *parameters, uint64_t steps,
                           struct verdict *verdict)
{
    /* One allocation holds the values and then their significands. It can fail politely, where mpfr_init2 aborts. */
    const fpa_prec_t prec = fpa_get_prec(orbits->x);
    const size_t count = fpa_count(orbits->x), size = mpfr_custom_get_size(prec);
    mpfr_t *values = calloc(2 * count, sizeof(mpfr_t) + size);
    if (!values) {
        fprintf(stderr, "fpa-henon: too little memory to verify %zu orbits\n", count);
        return FPA_ENOMEM;
    }
    char *significands = (char *)(values + 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        (mpfr_custom_init_set)(values[i], MPFR_NAN_KIND, 0, prec, significands + i * size);

    fpa_status_t status = fpa_get_mpfr(values, orbits->x, FPA_RNDN);
    if (!status) status = fpa_get_mpfr(values + count, orbits->y, FPA_RNDN);
    if (!status) compare_orbits(values, values + count, count, parameters, steps, verdict);
    free(values);
    return status;
}
