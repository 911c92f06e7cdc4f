#include "cpu/blas.h"

#include <dlfcn.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/backend.h"
#include "core/limits.h"
#include "cpu/cost.h"

static const char *const names[] = {"libopenblas.so.0", "libopenblas64.so.0", "libmkl_rt.so.3",
                                    "libmkl_rt.so.2",   "libblis.so.4",       "libblas.so.3"};

/* OpenBLAS maps 128 MiB for each thread, and retries for ever if that fails. This leaves room for a stack too. */
static const size_t THREAD_BYTES = (size_t)160 << 20;

/* Any OpenBLAS has buffers for this many callers besides its own threads. */
enum { FEWEST_BUFFERS = 25, MOST_CALLERS = 1024 };

/* Fortran passes integers by address, so on a little-endian host these suit a BLAS with integers of either width. The
 * last two are the lengths of the strings. */
typedef void dgemm(const char *, const char *, const int64_t *m, const int64_t *n, const int64_t *k,
                   const double *alpha, const double *a, const int64_t *lda, const double *b, const int64_t *ldb,
                   const double *beta, double *c, const int64_t *ldc, size_t, size_t);

static struct blas {
    dgemm *multiply;
    int (*get_threads)(void); /* these two are for the whole process */
    void (*set_threads)(long);
    int (*set_own_threads)(int); /* for the calling thread; it returns the setting before */
    bool is_known;
    struct blas_speed speed;
} blas;

static atomic_bool is_open, is_abandoned;
static sem_t entry; /* counts the callers that may still enter */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_looked;
static int users, saved_threads;

/* ---- Use ---- */

const struct blas_speed *fpi_blas_speed(void)
{
    /* An unknown BLAS may wait for threads that a fork has left behind. */
    return is_open && !is_abandoned && (blas.is_known || !fpi_forked()) ? &blas.speed : NULL;
}

void fpi_assume_blas_speed(double nanoseconds)
{
    blas.speed.nanoseconds = nanoseconds;
}

static void add_user(void)
{
    if (users++ > 0 || !blas.set_threads) return;
    saved_threads = blas.get_threads();
    blas.set_threads(1);
}

static void remove_user(void)
{
    if (--users == 0 && blas.set_threads) blas.set_threads(saved_threads);
}

bool fpi_begin_blas(size_t callers)
{
    if (!fpi_blas_speed() || fpi_address_space_left() / THREAD_BYTES < callers) return false;
    pthread_mutex_lock(&lock);
    add_user();
    pthread_mutex_unlock(&lock);
    return true;
}

void fpi_end_blas(void)
{
    pthread_mutex_lock(&lock);
    remove_user();
    pthread_mutex_unlock(&lock);
}

/* Row-major matrices are the transposes of Fortran's, so the factors change places. */
void fpi_blas_multiply(double *c, const double *a, const double *b, size_t m, size_t k, size_t n, bool adds)
{
    const int64_t rows = (int64_t)m, inner = (int64_t)k, cols = (int64_t)n;
    const int openmp_threads = omp_get_max_threads(), own_threads = blas.set_own_threads ? blas.set_own_threads(1) : 0;
    omp_set_num_threads(1);
    while (sem_wait(&entry) != 0) continue;
    blas.multiply("N", "N", &cols, &rows, &inner, &(double){1}, b, &cols, a, &inner, &(double){adds}, c, &cols, 1, 1);
    sem_post(&entry);
    omp_set_num_threads(openmp_threads);
    if (blas.set_own_threads) blas.set_own_threads(own_threads);
}

/* ---- Opening ---- */

static void *wait_at(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* OpenBLAS starts a thread for each core as it is loaded, and ends the process if the system refuses one. */
static bool has_room_for_threads(void)
{
    const size_t cores = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    if (fpi_address_space_left() / THREAD_BYTES < 2 * (cores + 1)) return false;
    pthread_t *threads = calloc(cores, sizeof *threads);
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    size_t started = 0;
    pthread_mutex_lock(&gate);
    while (threads && started < cores && pthread_create(&threads[started], NULL, wait_at, &gate) == 0) started++;
    pthread_mutex_unlock(&gate);
    for (size_t i = 0; i < started; i++) pthread_join(threads[i], NULL);
    free(threads);
    return started == cores;
}

/* Builds with 64-bit integers may add a suffix to every name. */
static bool find(void *function, void *library, const char *name)
{
    char suffixed[64];
    (void)snprintf(suffixed, sizeof suffixed, "%s64_", name);
    void *address = dlsym(library, name);
    if (!address) address = dlsym(library, suffixed);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* A build without threads may have no locks, and one on OpenMP follows the caller's setting. */
static size_t adopt_openblas(void *library, int (*get_parallel)(void))
{
    enum { SEQUENTIAL, ON_PTHREADS };
    if (get_parallel() == SEQUENTIAL) return 1;
    if (get_parallel() == ON_PTHREADS && find(&blas.get_threads, library, "openblas_get_num_threads"))
        find(&blas.set_threads, library, "openblas_set_num_threads");
    const char *(*get_config)(void) = NULL;
    const char *limit = find(&get_config, library, "openblas_get_config") ? strstr(get_config(), "MAX_THREADS=") : NULL;
    const size_t most = limit ? strtoul(strchr(limit, '=') + 1, NULL, 10) : 0;
    return most > FEWEST_BUFFERS ? most : FEWEST_BUFFERS;
}

/* An unknown BLAS may have threads of its own or no locks, so it gets one caller at a time. */
static bool adopt(void *library)
{
    blas = (struct blas){.is_known = true, .speed.callers = MOST_CALLERS};
    int (*get_parallel)(void) = NULL;
    if (find(&get_parallel, library, "openblas_get_parallel"))
        blas.speed.callers = adopt_openblas(library, get_parallel);
    else if (find(&blas.get_threads, library, "bli_thread_get_num_threads"))
        find(&blas.set_threads, library, "bli_thread_set_num_threads");
    else if (!find(&blas.set_own_threads, library, "MKL_Set_Num_Threads_Local"))
        blas = (struct blas){.speed.callers = 1};
    return find(&blas.multiply, library, "dgemm_") && sem_init(&entry, 0, (unsigned)blas.speed.callers) == 0;
}

static double thread_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Times a product beside some of GMP's, so that the choice between them does not depend on the host's speed. Returns
 * whether the product is right. */
static bool measure(void)
{
    enum { ORDER = 96, CELLS = ORDER * ORDER, LIMBS = 16, PRODUCTS = 500, TURNS = 3 };
    double *a = malloc(2 * CELLS * sizeof *a), blas_seconds = INFINITY, gmp_seconds = INFINITY;
    if (!a) return false;
    double *c = a + CELLS;
    for (int i = 0; i < CELLS; i++) a[i] = (1 << 22) - 1 - i % ORDER;
    mp_limb_t factors[2 * LIMBS], product[2 * LIMBS];
    memset(factors, 0x55, sizeof factors);
    add_user();
    for (int turn = 0; turn < TURNS; turn++) {
        const double start = thread_seconds();
        fpi_blas_multiply(c, a, a, ORDER, ORDER, ORDER, false);
        const double middle = thread_seconds();
        for (int i = 0; i < PRODUCTS; i++) mpn_mul_n(product, factors, factors + LIMBS, LIMBS);
        gmp_seconds = fmin(gmp_seconds, (thread_seconds() - middle) / PRODUCTS);
        blas_seconds = fmin(blas_seconds, (middle - start) / (CELLS * ORDER));
    }
    remove_user();
    /* A clock that is too coarse for this gives no speed, and the BLAS is then used only if it is forced. */
    const bool is_timed = blas_seconds > 0 && gmp_seconds > 0;
    blas.speed.nanoseconds = is_timed ? fpi_product_nanoseconds(LIMBS, LIMBS) * blas_seconds / gmp_seconds : INFINITY;
    bool is_right = true;
    for (int i = 0; i < CELLS; i++) is_right &= c[i] == (a[0] + a[ORDER - 1]) * ORDER / 2 * a[i];
    free(a);
    return is_right;
}

/* A library stays loaded even if it is of no use, since it may have started threads. */
static bool try_library(const char *name)
{
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    return library && adopt(library) && measure();
}

/* In a forked child. If another thread was in the BLAS, its locks may be held for ever. */
static void abandon_if_in_use(void)
{
    if (pthread_mutex_trylock(&lock) != 0 || users > 0)
        is_abandoned = true;
    else
        pthread_mutex_unlock(&lock);
}

static void watch_forks(void)
{
    is_abandoned = pthread_atfork(NULL, NULL, abandon_if_in_use) != 0;
}

static bool look(void)
{
    const char *name = secure_getenv("FPA_BLAS");
    if ((name && strcmp(name, "none") == 0) || !has_room_for_threads()) return false;
    if (name && *name) return try_library(name);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (try_library(names[i])) return true;
    return false;
}

void fpi_open_blas(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (is_open || is_abandoned) return;
    pthread_mutex_lock(&lock);
    if (!has_looked) is_open = look();
    has_looked = true;
    pthread_mutex_unlock(&lock);
}
