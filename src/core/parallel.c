#include "core/parallel.h"

#include <omp.h>

#include "core/backend.h"

/* About what it costs to wake a team of threads. */
static const double TEAM_NANOSECONDS = 10e3;

static unsigned work_in_widest_range(fpi_work work, void *context, size_t first, size_t end)
{
    const mpfr_flags_t mpfr_flags = mpfr_flags_save();
    const mpfr_exp_t emin = mpfr_get_emin();
    const mpfr_exp_t emax = mpfr_get_emax();
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    const unsigned flags = work(context, first, end);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    mpfr_flags_restore(mpfr_flags, MPFR_FLAGS_ALL);
    return flags;
}

unsigned fpi_parallel(size_t count, double nanoseconds, fpi_work work, void *context)
{
    /* OpenMP's threads do not survive a fork, and an MPFR without thread-local state cannot be shared. */
    if (count < 2 || (double)count * nanoseconds < TEAM_NANOSECONDS || fpi_forked() || !mpfr_buildopt_tls_p())
        return work_in_widest_range(work, context, 0, count);

    unsigned flags = 0;
#pragma omp parallel reduction(| : flags)
    {
        const size_t threads = (size_t)omp_get_num_threads();
        const size_t thread = (size_t)omp_get_thread_num();
        const size_t longer = count % threads; /* this many shares have an element more */
        const size_t first = thread * (count / threads) + (thread < longer ? thread : longer);
        flags |= work_in_widest_range(work, context, first, first + count / threads + (thread < longer));
    }
    return flags;
}
