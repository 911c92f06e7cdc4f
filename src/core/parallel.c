#include "core/parallel.h"

#include <pthread.h>
#include <stdbool.h>

#include "core/pool.h"

/* MPFR caches constants and integers for each thread, which leak unless freed before it exits. The caller may not know
 * that fpa used MPFR on its threads, and cannot reach the pool's, so a destructor of this key frees them. */
static pthread_key_t cache_key;
static bool have_cache_key;

static void free_caches(void *unused)
{
    (void)unused;
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

static void make_cache_key(void)
{
    have_cache_key = pthread_key_create(&cache_key, free_caches) == 0;
}

static void free_caches_when_thread_ends(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_cache_key);
    if (have_cache_key && mpfr_buildopt_tls_p()) pthread_setspecific(cache_key, &cache_key);
}

static unsigned work_in_widest_range(fpi_work work, void *context, size_t first, size_t end)
{
    free_caches_when_thread_ends();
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

struct job {
    fpi_work work;
    void *context;
    size_t count;
    atomic_uint flags;
};

static void run_share(void *context, size_t share, size_t shares)
{
    struct job *job = context;
    const size_t each = job->count / shares;
    const size_t longer = job->count % shares; /* this many shares have an element more */
    const size_t first = share * each + (share < longer ? share : longer);
    const unsigned flags = work_in_widest_range(job->work, job->context, first, first + each + (share < longer));
    if (flags & ~job->flags) job->flags |= flags;
}

unsigned fpi_parallel(size_t count, double nanoseconds, fpi_work work, void *context)
{
    if (count < 2 || (double)count * nanoseconds < WAKE_NANOSECONDS)
        return work_in_widest_range(work, context, 0, count);
    struct job job = {work, context, count, 0};
    fpi_run_shares(count, run_share, &job);
    return job.flags;
}
