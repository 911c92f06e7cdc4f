/* The array length from which the library beats MPFR, found by doubling it. */
#include <math.h>
#include <omp.h>

#include "gpu/runtime/hooks.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/trial.h"
#include "loop/henon.h"

enum { STEPS = 1000, SAMPLES = 3 };

/* A rival is beaten for good after losing at this many lengths in a row. */
enum { DECISIVE_WINS = 3 };

/* Longer arrays than this get the same kernels. */
enum { SETTLED_OCTAVE = 15 };

enum { LONGEST_PRODUCT = 1 << 20, LONGEST_PRODUCT_BYTES = 32 << 20, LONGEST_LOOP = 1 << 12, LONGEST_OFF_CARD = 64 };

enum rival { ONE_THREAD, ALL_THREADS, RIVALS };
static const char *const rival_names[RIVALS] = {"one_thread", "all_threads"};

/* The operands at one length: those of the product, or else the orbits. */
struct subject {
    struct data data;
    struct trial trial;
    struct orbits *orbits;
};

static void multiply(const void *context)
{
    const struct job job = library_job(&((const struct subject *)context)->trial);
    job.run(job.context);
}

static void multiply_and_wait(const void *context)
{
    multiply(context);
    require(fpa_sync());
}

static void multiply_with_transfers(const void *context)
{
    struct data *data = ((const struct subject *)context)->trial.data;
    require(fpa_set_mpfr(data->sources[FIRST].array, data->sources[FIRST].pool, FPA_RNDN));
    require(fpa_set_mpfr(data->sources[SECOND].array, data->sources[SECOND].pool, FPA_RNDN));
    multiply(context);
    require(fpa_get_mpfr(data->result.pool, data->result.array, FPA_RNDN));
}

static void multiply_on_one_thread(const void *context)
{
    const struct data *data = &((const struct subject *)context)->data;
    mpfr_t *r = data->result.pool, *a = data->sources[FIRST].pool, *b = data->sources[SECOND].pool;
    for (size_t i = 0; i < data->count; i++) mpfr_mul(r[i], a[i], b[i], MPFR_RNDN);
}

static void multiply_on_all_threads(const void *context)
{
    const struct job job = mpfr_job(&((const struct subject *)context)->trial);
    job.run(job.context);
}

static void iterate(const void *context)
{
    run_recorded(((const struct subject *)context)->orbits, STEPS);
    require(fpa_sync());
}

static void iterate_on_one_thread(const void *context)
{
    fpa_srcptr x = ((const struct subject *)context)->orbits->x;
    run_mpfr_orbits(fpa_get_prec(x), fpa_count(x), STEPS, false);
}

static void iterate_on_all_threads(const void *context)
{
    fpa_srcptr x = ((const struct subject *)context)->orbits->x;
    run_mpfr_orbits(fpa_get_prec(x), fpa_count(x), STEPS, true);
}

static const struct contest {
    const char *title, *name;
    bool is_loop;
    void (*library)(const void *subject);
    void (*rivals[RIVALS])(const void *subject);
} contests[] = {
    {"mul, queued", "mul_queued", false, multiply, {multiply_on_one_thread, multiply_on_all_threads}},
    {"mul and a wait", "mul_waited", false, multiply_and_wait, {multiply_on_one_thread, multiply_on_all_threads}},
    {"mul with transfers",
     "mul_transferred",
     false,
     multiply_with_transfers,
     {multiply_on_one_thread, multiply_on_all_threads}},
    {"Henon, 1000 steps", "henon_1000", true, iterate, {iterate_on_one_thread, iterate_on_all_threads}},
};

static size_t longest(const struct options *options, bool is_loop, fpa_prec_t bits)
{
    if (options->count) return options->count;
    if (is_loop) return on_card() ? LONGEST_LOOP : LONGEST_OFF_CARD;
    const size_t fitting = (on_card() ? LONGEST_PRODUCT_BYTES : operand_bytes(options) / 4) / significand_bytes(bits);
    return fitting < 1 ? 1 : fitting < LONGEST_PRODUCT ? fitting : LONGEST_PRODUCT;
}

/* The median of batches that take 2 ms or one run. A first run, not counted, wakes threads and touches pages. */
static double time_run(void (*run)(const void *), const struct subject *subject)
{
    const struct job job = {.run = run, .context = subject};
    time_batch(&job, 1);
    int runs = 1;
    double samples[SAMPLES] = {time_batch(&job, runs)};
    while (samples[0] * runs < 2e-3) {
        runs *= 4;
        samples[0] = time_batch(&job, runs);
    }
    for (int i = 1; i < SAMPLES; i++) samples[i] = time_batch(&job, runs);
    return median(samples, SAMPLES);
}

struct standing {
    int wins;     /* of the library, in a row */
    size_t first; /* the length of the first of them */
};

/* Plays one length against the rivals that are not beaten yet. Returns whether the library's results are right. */
static bool play(const struct contest *contest, fpa_prec_t bits, size_t count, struct standing standings[RIVALS],
                 double *seconds)
{
    struct orbits orbits;
    struct subject subject = {.orbits = &orbits};
    if (contest->is_loop) {
        orbits_init(&orbits, bits, count);
        orbits_start(&orbits);
        orbits_record(&orbits);
    } else {
        data_init(&subject.data, RANDOM, bits, count, count);
        subject.trial = make_trial(operation_named("mul"), &roundings[0], &subject.data);
    }
    *seconds = time_run(contest->library, &subject);
    const bool right = contest->is_loop ? orbits_are_right(&orbits) : sample_is_right(&subject.trial);

    double rival_seconds = INFINITY;
    for (int rival = 0; rival < RIVALS; rival++) {
        struct standing *standing = &standings[rival];
        if (standing->wins == DECISIVE_WINS) continue;
        /* Waking threads for a short array is slower than using one, and to beat that would be no win. */
        rival_seconds = fmin(rival_seconds, time_run(contest->rivals[rival], &subject));
        standing->wins = *seconds < rival_seconds ? standing->wins + 1 : 0;
        if (standing->wins == 1) standing->first = count;
        csv_write(&(struct record){
            .section = "break_even",
            .operation = contest->name,
            .data = rival_names[rival],
            .bits = bits,
            .count = count,
            .seconds = *seconds,
            .mpfr = (double)count / rival_seconds,
            .check = right ? "ok" : "WRONG",
        });
    }
    if (contest->is_loop)
        orbits_clear(&orbits);
    else
        data_clear(&subject.data);
    return right;
}

static bool run_row(const struct options *options, const struct contest *contest, fpa_prec_t bits)
{
    struct standing standings[RIVALS] = {0};
    double single = 0, seconds = 0;
    bool right = play(contest, bits, 1, standings, &single);
    size_t count = 1;
    while (2 * count <= longest(options, contest->is_loop, bits) &&
           (standings[ONE_THREAD].wins < DECISIVE_WINS || standings[ALL_THREADS].wins < DECISIVE_WINS)) {
        count *= 2;
        right &= play(contest, bits, count, standings, &seconds);
    }

    printf("%6ld %-18s", bits, contest->title);
    for (int rival = 0; rival < RIVALS; rival++) {
        const bool beaten = standings[rival].wins > 0;
        char length[32];
        snprintf(length, sizeof length, "%s%zu", beaten ? "" : ">", beaten ? standings[rival].first : count);
        printf(" %11s", length);
    }
    printf(" %14.1f%s\n", 1e6 * single, right ? "" : "  WRONG");
    return right;
}

/* Short arrays get kernels of their own. This compiles them on all cores. */
static void precompile_lengths(const struct options *options)
{
    enum { PRODUCT, START, LOOP, PARTS };
    const struct list *bits = &options->bits[BREAK_EVEN];
    if (!fpi_gpu_driver()) return;
#pragma omp parallel for collapse(3) schedule(dynamic)
    for (int octave = 0; octave <= SETTLED_OCTAVE; octave++) {
        for (int i = 0; i < bits->length; i++) {
            for (int part = 0; part < PARTS; part++) {
                const size_t count = (size_t)1 << octave;
                if (count > longest(options, part != PRODUCT, bits->item[i])) continue;
                struct orbits orbits;
                orbits_init(&orbits, bits->item[i], count);
                if (part == PRODUCT) {
                    require(fpa_mul(orbits.t, orbits.x, orbits.y, FPA_RNDN));
                } else if (part == START) {
                    orbits_start(&orbits);
                } else {
                    orbits_record(&orbits);
                    run_recorded(&orbits, 1);
                }
                orbits_clear(&orbits);
            }
        }
    }
    require(fpa_sync());
}

bool run_break_even(const struct options *options)
{
    precompile_lengths(options);
    printf(
        "\nBreak-even: the least power of two from which arrays of that length beat MPFR\n%6s %-18s %11s %3d threads "
        "%14s\n",
        "bits", "work", "1 thread", omp_get_max_threads(), "us at length 1");
    bool right = true;
    for (int i = 0; i < options->bits[BREAK_EVEN].length; i++)
        for (size_t k = 0; k < sizeof contests / sizeof *contests; k++)
            right &= run_row(options, &contests[k], options->bits[BREAK_EVEN].item[i]);
    puts("\nThe data is on the device, except that transfers are two fpa_set_mpfr and one fpa_get_mpfr. Queued calls\n"
         "  follow each other without a wait. The loop is recorded and compiled already, and each run is waited for.\n"
         "At lengths where one thread is faster than all, its time stands for both.\n"
         "The search ends after three wins in a row. >N: MPFR won at N, the longest that was tried.");
    return right;
}
