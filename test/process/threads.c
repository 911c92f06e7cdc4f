/* Eight threads make calls of every kind at once, from the process's first, on sources that they share. Each must get
 * what one thread gets afterwards. './run sanitize thread' runs this under ThreadSanitizer. */
#include <pthread.h>
#include <string.h>
#include <zlib.h>

#include "gpu/runtime/hooks.h"
#include "harness/integer/integers.h"

enum { THREADS = 8, ORDER = 6, COUNT = ORDER * ORDER, PREC = 100, BITS = 256, HUGE_BITS = 70000 };

/* Only read. */
static fpa_t x;
static mpa_t a, huge;
static mpa_mod_t modulus;

struct worker {
    pthread_t thread;
    int number;
    fpa_t r;
    mpa_t n, wide;
    uint32_t checksum;
    bool has_failed;
};

static bool run_loop(struct worker *w)
{
    fpa_loop_t loop;
    if (fpa_loop_begin(loop)) return false;
    fpa_fma(w->r, w->r, x, x, FPA_RNDN);
    const bool good = !fpa_loop_end(loop) && !fpa_loop_run(loop, 3);
    fpa_loop_clear(loop);
    return good;
}

/* Through the other device, where there is one. */
static bool copy_round(struct worker *w)
{
    fpa_t far = {{NULL}};
    const bool good = !fpa_set_device(fpa_device_count() > 1) && !fpa_init_matrix(far, ORDER, ORDER, PREC) &&
                      !fpa_set(far, w->r, FPA_RNDN) && !fpa_set_device(0) && !fpa_set(w->r, far, FPA_RNDN);
    fpa_clear(far);
    return good;
}

static void ignore_error(fpa_status_t status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

enum { STEPS = 10 };

static bool take_step(struct worker *w, int step)
{
    size_t pivots[ORDER];
    switch (step) {
    case 0: return !fpa_div(w->r, w->r, x, FPA_RNDN);
    case 1: return !fpa_sin(w->r, w->r, FPA_RNDN);
    case 2: return !fpa_li2(w->r, w->r, FPA_RNDN);
    case 3: return !fpa_addmatmul(w->r, x, w->r, FPA_RNDN);
    case 4: return !fpa_lu(w->r, pivots);
    case 5: return run_loop(w);
    case 6: return !mpa_powm(w->n, w->n, a, modulus);
    case 7: return !mpa_mul(w->wide, w->wide, huge);
    case 8: return copy_round(w);
    default: fpa_set_error_handler(ignore_error, w); return fpa_add(w->r, NULL, x, FPA_RNDN) == FPA_EINVAL;
    }
}

static bool add_strings(struct worker *w, fpa_status_t status, char **strings, size_t count)
{
    if (status != FPA_OK) return false;
    for (size_t i = 0; i < count; i++)
        w->checksum = (uint32_t)crc32_z(w->checksum, (Bytef *)strings[i], strlen(strings[i]));
    fpa_free_str(strings, count);
    return true;
}

/* Pairs of threads start at the same step, and so race for its kernels and tables. */
static void *work(void *context)
{
    struct worker *w = context;
    const uint64_t seed = 10 + (uint64_t)w->number;
    char *strings[COUNT];
    bool good = !fpa_init_matrix(w->r, ORDER, ORDER, PREC) && !fpa_urandom(w->r, seed) && !mpa_init(w->n, 2, BITS) &&
                !mpa_urandom(w->n, seed) && !mpa_init(w->wide, 1, HUGE_BITS) && !mpa_urandom(w->wide, seed);
    for (int i = 0; good && i < STEPS; i++) good = take_step(w, (i + w->number / 2 * 3) % STEPS);
    good = good && add_strings(w, fpa_get_str(strings, 10, 0, w->r, FPA_RNDN), strings, COUNT) &&
           add_strings(w, mpa_get_str(strings, 16, w->n), strings, 2) &&
           add_strings(w, mpa_get_str(strings, 16, w->wide), strings, 1);
    if (!good) (void)fprintf(stderr, "thread %d: %s\n", w->number, fpa_last_error());
    w->has_failed = !good;
    fpa_clear(w->r);
    CLEAR_INTEGERS(w->n, w->wide);
    return NULL;
}

START_TEST(eight_threads_get_what_one_gets)
{
    CALL(fpa_init_matrix(x, ORDER, ORDER, PREC));
    CALL(fpa_urandom(x, 1));
    CALL(mpa_init(a, 2, BITS));
    CALL(mpa_urandom(a, 2));
    CALL(mpa_mod_init(modulus, a));
    CALL(mpa_init(huge, 1, HUGE_BITS));
    CALL(mpa_urandom(huge, 3));
    fpi_force_matmul(MATMUL_MULTIMODULAR);

    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.number = i};
        EXPECT(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0, "no thread");
    }
    for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) {
        struct worker alone = {.number = i};
        work(&alone);
        EXPECT(!workers[i].has_failed && !alone.has_failed && workers[i].checksum == alone.checksum,
               "thread %d has failed, or its results differ", i);
    }
    fpa_clear(x);
    mpa_mod_clear(modulus);
    CLEAR_INTEGERS(a, huge);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, eight_threads_get_what_one_gets);
}
