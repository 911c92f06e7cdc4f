/* Matrix products: chooses between dots and the multimodular method, and how many bits of the factors that keeps. */
#include "cpu/matmul.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "cpu/cpu.h"
#include "cpu/multimodular.h"
#include "host/memory.h"

/* The first try keeps this many bits beyond the result's, unless the data has fewer. Each further one doubles them. */
enum { FIRST_GUARD_BITS = 96, MOST_TRIES = 8, FORCED_TRIES = 3, SAMPLES = 32 };

/* A try may take this much memory, or twice what the three matrices do. */
static const size_t LEAST_CAP = (size_t)256 << 20;

/* A try runs only if its estimate is under this part of the time that it saves. */
static const double MARGIN = 0.7;

/* Opening a BLAS takes some milliseconds, so it waits until dots that a good one would beat have taken this long. */
static const uint64_t PATIENCE_NANOSECONDS = 50000000;
static const struct blas_speed GOOD_BLAS = {0.05, SIZE_MAX};

/* ---- Settings ---- */

enum { UNREAD = -1 };
static atomic_int chosen_way = UNREAD;
static atomic_size_t forced_cap;
static _Thread_local unsigned rare_branches;

static int way_of_setting(const char *text)
{
    if (!text || !*text) return MATMUL_BY_COST;
    return strcmp(text, "dots") == 0 ? MATMUL_BY_DOTS : strcmp(text, "residues") == 0 ? MATMUL_MULTIMODULAR : UNREAD;
}

fpa_status_t fpi_check_matmul_setting(void)
{
    const char *text = getenv("FPA_MATMUL");
    if (way_of_setting(text) != UNREAD) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "FPA_MATMUL is \"%.20s\", but must be dots or residues", text);
}

enum matmul_way fpi_matmul_way(void)
{
    if (chosen_way == UNREAD) {
        const int setting = way_of_setting(getenv("FPA_MATMUL"));
        atomic_compare_exchange_strong(&chosen_way, &(int){UNREAD}, setting == UNREAD ? MATMUL_BY_COST : setting);
    }
    return (enum matmul_way)chosen_way;
}

void fpi_force_matmul(enum matmul_way way)
{
    chosen_way = (int)way;
}

void fpi_cpu_limit_matmul_scratch(size_t bytes)
{
    forced_cap = bytes;
}

unsigned fpi_cpu_take_rare_branches(void)
{
    const unsigned taken = rare_branches;
    rare_branches = 0;
    return taken;
}

/* ---- Plans ---- */

/* A job for the first matrix of a batch, with the bits that factors of one size would have. */
static struct multimodular outline(const struct matmul *product)
{
    struct multimodular job = {fpi_dots_of(product),
                               {fpi_rows(&product->c), fpi_cols(&product->c), fpi_cols(&product->a)},
                               .stop = fpi_stop_flag()};
    while (job.extents[INNER] > (size_t)1 << job.term_bits) job.term_bits++;
    for (int side = ROWS; side <= COLS; side++) {
        const struct terms *terms = side == ROWS ? &job.dots.a : &job.dots.b;
        job.sides[side] = (struct side){terms->starts.storage, terms->starts.first,
                                        terms->starts.shape.stride[side == ROWS ? ROW_AXIS : COL_AXIS],
                                        terms->along.stride[COL_AXIS], .bits = (uint64_t)terms->starts.storage->prec};
    }
    return job;
}

static size_t memory_cap(const struct multimodular *job)
{
    const size_t *n = job->extents;
    size_t bytes = n[ROWS] * n[COLS] * job->dots.result.storage->value_size;
    for (int side = ROWS; side <= COLS; side++) /* a view may repeat its elements */
        bytes += fpi_least(n[side] * n[INNER], job->sides[side].storage->count) * job->sides[side].storage->value_size;
    return 2 * bytes > LEAST_CAP ? 2 * bytes : LEAST_CAP;
}

/* Try number `level`, from 0. It keeps all of a factor's bits if that takes at most an eighth more. Returns false if it
 * does not fit the primes or the cap. */
static bool plan_try(struct try *try, const struct multimodular *job, int level, size_t cap)
{
    const uint64_t width = ((uint64_t)job->dots.result.storage->prec + FIRST_GUARD_BITS) << level;
    for (int side = ROWS; side <= COLS; side++) {
        const uint64_t bits = job->sides[side].bits;
        try->widths[side] = bits > width + width / 8 ? width : bits ? bits : 1;
    }
    if (!fpi_plan_primes(try, job->term_bits)) return false;
    for (size_t planes = forced_cap ? forced_cap : cap; fpi_plan_panels(try, job->extents, planes); planes /= 2)
        if (fpi_try_bytes(try) <= cap) return true;
    return false;
}

static bool is_exact(const struct multimodular *job, const struct try *try)
{
    return try->widths[ROWS] >= job->sides[ROWS].bits && try->widths[COLS] >= job->sides[COLS].bits;
}

/* Whether a batch is to be multimodular, to judge by its shapes. If so, this replaces the time of dots. */
static bool prefers_residues(const struct multimodular *job, struct blas_speed speed, struct host_time *time)
{
    struct try try;
    if (!plan_try(&try, job, 0, memory_cap(job))) return false;
    struct host_time own = fpi_try_time(&try, job->extents, speed);
    own.seconds *= (double)fpi_count_from(&job->dots.result.shape, ROW_AXIS + 1);
    if (own.seconds >= MARGIN * time->seconds && fpi_matmul_way() != MATMUL_MULTIMODULAR) return false;
    *time = own;
    return true;
}

/* The same with the host's BLAS, which this opens if it is time to. `runs` says that the product will be computed. */
static bool plan_batch(const struct multimodular *job, bool runs, struct host_time *time)
{
    static _Atomic uint64_t forgone;
    const bool is_forced = fpi_matmul_way() == MATMUL_MULTIMODULAR;
    const struct host_time by_dots = *time = fpi_cpu_reduce_time(&job->dots);
    if (job->extents[INNER] == 0 || fpi_matmul_way() == MATMUL_BY_DOTS) return false;
    if (!is_forced && by_dots.seconds < 1e-9 * LEAST_TRY_NANOSECONDS) return false;
    if (!fpi_blas_speed() && prefers_residues(job, GOOD_BLAS, &(struct host_time){by_dots.seconds, 0})) {
        const uint64_t own = (uint64_t)fmin(1e9 * by_dots.seconds, (double)PATIENCE_NANOSECONDS);
        if (is_forced || (runs ? atomic_fetch_add(&forgone, own) : 0) + own >= PATIENCE_NANOSECONDS) fpi_open_blas();
    }
    const struct blas_speed *speed = fpi_blas_speed();
    return speed && prefers_residues(job, *speed, time);
}

struct host_time fpi_cpu_matmul_time(const struct matmul *product)
{
    const struct multimodular job = outline(product);
    struct host_time time;
    plan_batch(&job, false, &time);
    return time;
}

/* ---- Samples ---- */

/* Some entries, computed as dots before any try that truncates. They show how much cancels. */
struct samples {
    struct multimodular *job;
    size_t count, entries[SAMPLES];
    int64_t ulps[SAMPLES]; /* their exponents; INT64_MIN if the entry is exact, which no error bound can show */
};

static unsigned compute_samples(void *context, size_t first, size_t end)
{
    struct samples *samples = context;
    const struct reduction *dots = &samples->job->dots;
    struct entry entry = fpi_model_entry(dots);
    entry.stop = samples->job->stop;
    unsigned flags = 0;
    for (size_t i = first; i < end; i++) {
        struct evaluation e = {.options = dots->options};
        fpi_place_entry(&entry, samples->entries[i]);
        fpi_sum_entry(&e, &entry);
        samples->ulps[i] = e.flags & INEXACT ? fpi_old_value(&entry).exponent - dots->result.storage->prec : INT64_MIN;
        flags |= e.flags;
    }
    return flags;
}

static void take_samples(struct samples *samples)
{
    struct multimodular *job = samples->job;
    for (uint64_t i = 1; i <= SAMPLES; i++) {
        const size_t entry = (i * 0x9e3779b97f4a7c15 >> 8) % (job->extents[ROWS] * job->extents[COLS]);
        if (job->states[entry] != PENDING) continue;
        job->states[entry] = DONE;
        samples->entries[samples->count++] = entry;
    }
    fpi_thread.flags |= fpi_parallel(samples->count, job->entry_nanoseconds, compute_samples, samples);
}

/* The part of the entries that a try would leave undecided: those whose error is over a sixteenth of an ulp. */
static double hopeless_part(const struct samples *samples, const struct try *try)
{
    const struct multimodular *job = samples->job;
    double hopeless = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const size_t row = samples->entries[i] / job->extents[COLS], col = samples->entries[i] % job->extents[COLS];
        const int64_t error = fpi_error_bits(job, try, row, col);
        hopeless += error >= 0 && fpi_entry_scale(job, try, row, col) + error + 4 > samples->ulps[i];
    }
    return samples->count ? hopeless / (double)samples->count : 0;
}

/* ---- Tries ---- */

static size_t count_state(const struct multimodular *job, enum entry_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < job->extents[ROWS] * job->extents[COLS]; i++) count += job->states[i] == state;
    return count;
}

/* The level, from `level` on, whose try would save most time on `left` entries of the first `all`, or -1 if none pays.
 */
static int best_level(const struct samples *samples, int level, size_t left, size_t all, size_t cap)
{
    const struct multimodular *job = samples->job;
    const struct blas_speed *speed = fpi_blas_speed();
    struct try try;
    if (fpi_matmul_way() == MATMUL_MULTIMODULAR) return level < FORCED_TRIES ? level : -1;
    int best = -1;
    double most = 0;
    for (; speed && level < MOST_TRIES && plan_try(&try, job, level, cap); level++) {
        const double decided = (double)left - hopeless_part(samples, &try) * (double)all;
        const double gain = MARGIN * fpi_shared_seconds(decided * job->entry_nanoseconds, INFINITY) -
                            fpi_try_time(&try, job->extents, *speed).seconds;
        if (gain > most) best = level;
        most = fmax(most, gain);
    }
    return best;
}

/* Leaves the entries that no try has decided pending. */
static void run_tries(struct multimodular *job, size_t all)
{
    size_t cap = memory_cap(job);
    struct samples samples = {job, .count = 0};
    struct try try;
    if (!plan_try(&try, job, 0, cap)) return;
    cap = fpi_least(cap, fpi_host_bytes_left(2 * fpi_try_bytes(&try)) / 2);
    if (!is_exact(job, &try) && fpi_matmul_way() != MATMUL_MULTIMODULAR) take_samples(&samples);

    all -= samples.count;
    size_t left = all;
    for (int level = 0, tries = 0; left > 0 && !fpi_is_stopped(job->stop);) {
        level = best_level(&samples, level, left, all, cap);
        if (level < 0 || !plan_try(&try, job, level, cap)) return;
        if (!fpi_run_try(job, &try)) {
            cap = fpi_try_bytes(&try) / 2;
            continue;
        }
        const size_t before = left;
        left = count_state(job, PENDING);
        rare_branches |=
            (left < before ? RARE_MULTIMODULAR : 0) | (left ? RARE_FAILED_ENTRY : 0) | (tries++ ? RARE_MORE_PRIMES : 0);
        level++;
    }
}

/* Matrix number `number` of the batch. `memory` has room for its lines, its balance and its states. */
static void multiply_one(struct multimodular job, size_t number, void *memory)
{
    const size_t rows = job.extents[ROWS], cols = job.extents[COLS];
    struct fpa_array *const arrays[] = {&job.dots.a.starts, &job.dots.b.starts, &job.dots.result};
    for (int i = 0; i < AXES; i++) {
        arrays[i]->first = fpi_array_position(arrays[i], number * rows * cols);
        arrays[i]->shape = fpi_axes_under(&arrays[i]->shape, ROW_AXIS + 1);
    }
    for (int side = ROWS; side <= COLS; side++) {
        job.sides[side].first = arrays[side]->first;
        job.sides[side].lines = (struct line *)memory + (side == ROWS ? 0 : rows);
        job.sides[side].bits = 0;
    }
    job.balance = memset(job.sides[COLS].lines + cols, 0, job.extents[INNER] * sizeof *job.balance);
    job.states = (uint8_t *)(job.balance + job.extents[INNER]);

    const size_t pending = fpi_survey_factors(&job);
    if (fpi_is_stopped(job.stop)) return;
    run_tries(&job, pending);
    const size_t rest = rows * cols - count_state(&job, DONE);
    if (rest > 0) fpi_reduce_rest(&job.dots, job.states, rest);
}

fpa_status_t fpi_cpu_matmul(const struct matmul *product)
{
    const struct multimodular job = outline(product);
    const size_t *n = job.extents;
    const size_t bytes = (n[ROWS] + n[COLS]) * sizeof(struct line) + n[INNER] * sizeof *job.balance + n[ROWS] * n[COLS];
    void *memory = NULL;
    if (!plan_batch(&job, true, &(struct host_time){0}) || fpi_host_allocate(&memory, bytes) != FPA_OK)
        return fpi_cpu_reduce(&job.dots);
    const size_t matrices = fpi_count_from(&product->c.shape, ROW_AXIS + 1);
    for (size_t i = 0; i < matrices && !fpi_is_stopped(job.stop); i++) multiply_one(job, i, memory);
    free(memory);
    return FPA_OK;
}
