/* Each calling thread has a pool of its own, which it starts with its first job and stops when it ends. */
#include "core/pool.h"

#include <limits.h>
#include <linux/futex.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/thread.h"
#include "core/worker.h"

enum { CACHE_LINE = 64 };

/* A thread polls about as long as OpenMP's do before it sleeps, since waking it can take 0.1 ms. */
static const double POLL_SECONDS = 3e-3;

/* A yield that takes this long has run another thread, so the core is contended, and the worker does not poll for the
 * next CROWDED_SECONDS. */
static const double SLOW_YIELD_SECONDS = 200e-6, CROWDED_SECONDS = 0.1;

/* A counter that threads wait on, by futex. */
struct event {
    _Alignas(CACHE_LINE) atomic_uint count;
    atomic_uint sleepers;
};

struct worker {
    _Alignas(CACHE_LINE) atomic_bool has_offer; /* its share is unclaimed; whoever clears this runs it */
    atomic_bool must_end;
    struct pool *pool;
    pthread_t thread;
    double crowded_until;
};

struct pool {
    struct event begun, finished; /* count the jobs */
    struct event recalled;        /* counts the changes of `active` */

    /* The job, which a worker reads only while it holds a share. */
    _Alignas(CACHE_LINE) fpi_share run;
    void *context;
    size_t shares;
    atomic_size_t unfinished; /* of the shares after the first */

    _Alignas(CACHE_LINE) size_t wanted, size; /* threads, with the caller */
    atomic_size_t active;                     /* the threads from here on are spared, and sleep through jobs */
    size_t cores;                             /* to poll on: none under OMP_WAIT_POLICY=passive */
    struct worker workers[];                  /* by share, so the first is unused */
};

static _Thread_local struct pool *own_pool;
static _Thread_local bool is_in_share;
static atomic_size_t worker_count; /* of all the pools */

static pthread_key_t pool_key;
static bool can_have_pools;

/* ---- Waiting ---- */

static void announce(struct event *event)
{
    event->count++;
    if (event->sleepers) syscall(SYS_futex, &event->count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static void relax(void)
{
#if defined __x86_64__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
}

/* Sleeps until the count differs from `seen`, and returns it. */
static unsigned sleep_on(struct event *event, unsigned seen)
{
    while (event->count == seen) {
        event->sleepers++;
        syscall(SYS_futex, &event->count, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
        event->sleepers--;
    }
    return event->count;
}

/* Polling takes a core from a thread with work, so it needs more cores than workers. */
static bool may_poll(const struct pool *pool)
{
    return worker_count < pool->cores;
}

static void await_end(struct pool *pool, unsigned seen)
{
    if (pool->finished.count == seen && may_poll(pool))
        for (const double end = omp_get_wtime() + POLL_SECONDS; pool->finished.count == seen && omp_get_wtime() < end;)
            relax();
    sleep_on(&pool->finished, seen);
}

/* Waits for the next job, by polling and then by sleeping. The program's own OpenMP threads poll on the same cores
 * between their regions. A worker that polls beside one must wait for the end of that thread's time slice, but one that
 * is woken from sleep gets the core at once. */
static unsigned await_job(struct worker *worker, unsigned seen)
{
    struct pool *pool = worker->pool;
    for (unsigned recalls = pool->recalled.count;
         (size_t)(worker - pool->workers) >= pool->active && !worker->must_end;)
        recalls = sleep_on(&pool->recalled, recalls);
    const double start = omp_get_wtime();
    for (double now = start;
         pool->begun.count == seen && may_poll(pool) && now > worker->crowded_until && now < start + POLL_SECONDS;) {
        const double before = now;
        sched_yield();
        now = omp_get_wtime();
        if (now - before > SLOW_YIELD_SECONDS) worker->crowded_until = now + CROWDED_SECONDS;
    }
    return sleep_on(&pool->begun, seen);
}

/* ---- Jobs ---- */

static void take_offer(struct worker *worker)
{
    struct pool *pool = worker->pool;
    if (!worker->has_offer || !atomic_exchange(&worker->has_offer, false)) return;
    pool->run(pool->context, (size_t)(worker - pool->workers), pool->shares);
    if (--pool->unfinished == 0) announce(&pool->finished);
}

static void *serve(void *context)
{
    struct worker *worker = context;
    struct pool *pool = worker->pool;
    is_in_share = true;
    for (unsigned seen = pool->begun.count; !worker->must_end; seen = await_job(worker, seen)) take_offer(worker);
    return NULL;
}

static void run_job(struct pool *pool, size_t shares, fpi_share run, void *context)
{
    const unsigned finished = pool->finished.count;
    pool->run = run;
    pool->context = context;
    pool->shares = shares;
    atomic_store_explicit(&pool->unfinished, shares - 1, memory_order_relaxed);
    for (size_t i = 1; i < shares; i++) atomic_store_explicit(&pool->workers[i].has_offer, true, memory_order_release);
    announce(&pool->begun);

    is_in_share = true;
    run(context, 0, shares);
    for (size_t i = shares - 1; i > 0 && pool->finished.count == finished; i--) take_offer(&pool->workers[i]);
    is_in_share = false;
    await_end(pool, finished);
}

/* ---- Starting and stopping ---- */

static void shrink(struct pool *pool, size_t size)
{
    for (size_t i = size; i < pool->size; i++) pool->workers[i].must_end = true;
    announce(&pool->begun);
    announce(&pool->recalled);
    for (; pool->size > size; worker_count--) pthread_join(pool->workers[--pool->size].thread, NULL);
}

static void stop_own_pool(void *unused)
{
    (void)unused;
    if (own_pool) shrink(own_pool, 1);
    free(own_pool);
    own_pool = NULL;
}

/* In a forked child, which has none of the workers. */
static void forget_workers(void)
{
    worker_count = 0;
    if (own_pool) own_pool->size = own_pool->wanted = 1;
}

static void watch_threads_and_forks(void)
{
    can_have_pools =
        pthread_key_create(&pool_key, stop_own_pool) == 0 && pthread_atfork(NULL, NULL, forget_workers) == 0;
}

static struct pool *start_pool(size_t wanted)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_threads_and_forks);
    if (!can_have_pools || pthread_setspecific(pool_key, &pool_key) != 0) return NULL;
    const size_t affordable = fpi_affordable_workers(), others = worker_count;
    const size_t room = 1 + (affordable > others ? affordable - others : 0), size = wanted < room ? wanted : room;
    struct pool *pool = aligned_alloc(CACHE_LINE, sizeof *pool + size * sizeof *pool->workers);
    if (!pool) return NULL;

    const char *policy = getenv("OMP_WAIT_POLICY");
    const bool polls = !policy || strcasecmp(policy, "passive") != 0;
    *pool =
        (struct pool){.wanted = wanted, .size = 1, .active = size, .cores = polls ? (size_t)omp_get_num_procs() : 0};
    for (; pool->size < size; pool->size++, worker_count++) {
        struct worker *worker = &pool->workers[pool->size];
        *worker = (struct worker){.pool = pool};
        if (!fpi_start_worker(&worker->thread, pool->size, size, serve, worker)) break;
    }
    /* At the system's limit on threads, stop half of them: the program and the GPU's driver need threads too. */
    if (pool->size < size) shrink(pool, (pool->size + 1) / 2);
    return pool;
}

/* As many threads as an OpenMP parallel region would have here, or 1 if MPFR was built without thread-local state. */
static size_t wanted_threads(void)
{
    if (is_in_share || omp_get_active_level() >= omp_get_max_active_levels() || !mpfr_buildopt_tls_p()) return 1;
    const int threads = omp_get_max_threads(), limit = omp_get_thread_limit();
    return (size_t)(threads < limit ? threads : limit);
}

static size_t less_spared(size_t threads)
{
    const size_t spared = fpi_thread.spared_threads > 0 ? (size_t)fpi_thread.spared_threads : 0;
    return threads - (spared < threads / 2 ? spared : threads / 2);
}

size_t fpi_working_cores(void)
{
    static atomic_size_t cores; /* counting them takes a system call */
    if (!cores) cores = (size_t)omp_get_num_procs();
    const size_t wanted = wanted_threads();
    const size_t threads = less_spared(own_pool && own_pool->wanted == wanted ? own_pool->size : wanted);
    return threads < cores ? threads : cores;
}

size_t fpi_run_shares(size_t most, fpi_share run, void *context)
{
    const size_t wanted = most > 1 ? wanted_threads() : 1;
    if (wanted > 1 && (!own_pool || own_pool->wanted != wanted)) {
        stop_own_pool(NULL);
        own_pool = start_pool(wanted);
    }
    const size_t threads = wanted > 1 && own_pool ? less_spared(own_pool->size) : 1;
    if (wanted > 1 && own_pool && own_pool->active != threads) {
        own_pool->active = threads;
        announce(&own_pool->recalled);
    }
    if (threads == 1) {
        run(context, 0, 1);
        return 1;
    }
    const size_t shares = most < threads ? most : threads;
    run_job(own_pool, shares, run, context);
    return shares;
}
