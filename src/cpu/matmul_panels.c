/* One try of the multimodular method, a panel at a time: to residues, their products, and back to integers. Each of
 * the three is a phase of small matrix products of doubles, which the threads share out. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "core/pool.h"
#include "cpu/multimodular.h"
#include "host/memory.h"

/* A product's result has at most TILE rows and columns. A conversion has about CHUNK_WORK multiply-adds at most. Its
 * rows and the planes are no power of two long, which would put them in one set of the cache. */
enum { TILE = 256, CHUNK_WORK = 1 << 26, LEAST_CHUNK = 8, MOST_CHUNK = 200, PADDING = 48 };

struct run;
typedef void task(const struct run *run, size_t number, double *scratch, struct evaluation *e);

struct run {
    struct multimodular *job;
    const struct try *try;
    struct primes tables;
    int32_t *planes[AXES]; /* for each prime, the row-major residues of the panels of a, of b, and last of c */
    size_t plane_sizes[AXES];
    double *scratch; /* each worker's */
    size_t workers;
    size_t first[AXES], extents[AXES]; /* of the panel at hand */

    task *task; /* the phase at hand */
    size_t tasks;
    atomic_size_t next;
    int side;
};

/* ---- Sizes and times ---- */

static size_t plane_size(const size_t panel[AXES], int which)
{
    return PADDING + (which == INNER ? panel[ROWS] * panel[COLS] : panel[which] * panel[INNER]);
}

static size_t plane_bytes(const struct try *try)
{
    return sizeof(int32_t) * try->primes *
           (plane_size(try->panel, ROWS) + plane_size(try->panel, COLS) + plane_size(try->panel, INNER));
}

/* An entry's integer, with its sign. */
static size_t entry_limbs(const struct try *try)
{
    return try->digits[INNER] * (size_t)try->digit_bits[INNER] / 64 + 1;
}

static size_t most_digits(const struct try *try)
{
    const size_t of_factors = try->digits[try->digits[COLS] > try->digits[ROWS]];
    return of_factors > try->digits[INNER] ? of_factors : try->digits[INNER] + 1;
}

/* The doubles that a worker needs. */
static size_t scratch_size(const struct try *try)
{
    const size_t rows = fpi_least(try->panel[ROWS], TILE), cols = fpi_least(try->panel[COLS], TILE);
    const size_t of_tiles = rows * cols + (rows + cols) * fpi_least(try->panel[INNER], RUN);
    const size_t of_chunks = try->chunk * (try->primes + most_digits(try)) + 2 * entry_limbs(try);
    return fpi_parts(of_tiles > of_chunks ? of_tiles : of_chunks, 16) * 16;
}

size_t fpi_try_bytes(const struct try *try)
{
    return fpi_working_cores() * scratch_size(try) * sizeof(double) + fpi_table_bytes(try) + plane_bytes(try);
}

/* Cutting the inner index converts nothing twice, so it is cut first, down to a run. */
bool fpi_plan_panels(struct try *try, const size_t extents[AXES], size_t bytes)
{
    size_t *panel = memcpy(try->panel, extents, sizeof try->panel);
    while (plane_bytes(try) > bytes) {
        int axis = panel[COLS] >= panel[ROWS] ? COLS : ROWS;
        if (panel[INNER] > fpi_least(RUN, panel[axis])) axis = INNER;
        if (panel[axis] == 1) return false;
        panel[axis] = fpi_parts(panel[axis], 2);
    }
    const size_t chunk = CHUNK_WORK / (try->primes * most_digits(try));
    try->chunk = chunk >= MOST_CHUNK ? MOST_CHUNK : (chunk / (2 * LEAST_CHUNK) * 2 + 1) * LEAST_CHUNK;
    return true;
}

struct host_time fpi_try_time(const struct try *try, const size_t extents[AXES], struct blas_speed speed)
{
    double size[AXES], cuts[AXES], tiles[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        size[axis] = (double)extents[axis];
        cuts[axis] = (double)fpi_parts(extents[axis], try->panel[axis]);
        tiles[axis] = cuts[axis] * (double)fpi_parts(try->panel[axis], axis == INNER ? RUN : TILE);
    }
    const double primes = (double)try->primes, entries = size[ROWS] * size[COLS];
    const double entry_digits = (double)try->digits[INNER], chunk = (double)try->chunk;

    /* Multiply-adds in the BLAS, and nanoseconds outside it. */
    double inside = primes * entries * (size[INNER] + entry_digits);
    double outside = entries * (300 + 4 * entry_digits + primes * (1 + 1.5 * tiles[INNER])) +
                     500 * primes * tiles[ROWS] * tiles[COLS] * tiles[INNER] + 0.4 * (double)fpi_try_bytes(try);
    outside += primes * entry_digits * ceil(entries / chunk); /* each chunk reads its whole table */
    for (int side = ROWS; side <= COLS; side++) {
        const double elements = size[side] * size[INNER], digits = (double)try->digits[side];
        const double converted = elements * (side == ROWS && cuts[INNER] == 1 ? 1 : cuts[1 - side]);
        inside += converted * primes * digits;
        outside +=
            converted * (20 + 4 * digits + primes * (1.5 + digits / chunk)) + elements * tiles[1 - side] * primes * 0.6;
    }
    const double tables = LEAST_TRY_NANOSECONDS + 1000 * primes + 1.5 * (double)fpi_table_bytes(try);
    const double phases = 4 * cuts[ROWS] * cuts[COLS] * cuts[INNER];
    const double seconds = 1e-9 * (tables + phases * WAKE_NANOSECONDS) + fpi_shared_seconds(outside, primes) +
                           fpi_shared_seconds(inside * speed.nanoseconds, fmin(primes, (double)speed.callers));
    const double largest = fmax(TILE * RUN * TILE, chunk * primes * (double)most_digits(try));
    return (struct host_time){seconds, fmin(seconds, 1e-9 * largest * speed.nanoseconds)};
}

/* ---- The phases ---- */

static void reduce_all(double *x, size_t count, double factor, double p)
{
    const double reciprocal = 1 / p;
    for (size_t i = 0; i < count; i++) x[i] = fpi_centred(x[i] * factor, p, reciprocal);
}

/* The digits of the element's integer, which is truncated toward zero. They all have its sign. */
static void split_element(const struct run *run, size_t line, size_t k, double *digits, size_t stride)
{
    const int side = run->side, bits = run->try->digit_bits[side];
    const struct term x = fpi_factor(run->job, side, line, k);
    const size_t size = x.kind == KIND_REGULAR ? x.sizes[0] : 0;
    const int64_t unit = run->job->sides[side].lines[line].top - (int64_t)run->try->widths[side];
    const double sign = x.negative ? -1 : 1;
    int64_t from = unit - (x.exponent - 64 * (int64_t)size);
    for (size_t i = 0; i < run->try->digits[side]; i++, from += bits)
        digits[i * stride] = sign * (double)(int64_t)fpi_digit_at(x.factors[0], size, from, bits);
}

static void convert(const struct run *run, size_t number, double *scratch, struct evaluation *e)
{
    (void)e;
    const struct try *try = run->try;
    const int side = run->side;
    const size_t first = number * try->chunk, length = run->extents[side == ROWS ? INNER : COLS];
    const size_t count = fpi_least(try->chunk, run->extents[side] * run->extents[INNER] - first);
    double *digits = scratch, *sums = digits + try->digits[side] * count;
    for (size_t i = 0; i < count; i++) {
        const size_t row = (first + i) / length, col = (first + i) % length;
        split_element(run, run->first[side] + (side == ROWS ? row : col),
                      run->first[INNER] + (side == ROWS ? col : row), digits + i, count);
    }
    fpi_blas_multiply(sums, run->tables.powers[side], digits, try->primes, try->digits[side], count, false);
    for (size_t prime = 0; prime < try->primes; prime++, sums += count) {
        const double p = run->tables.primes[prime], reciprocal = 1 / p;
        int32_t *residues = run->planes[side] + prime * run->plane_sizes[side] + first;
        for (size_t i = 0; i < count; i++) residues[i] = (int32_t)fpi_centred(sums[i], p, reciprocal);
    }
}

static void unpack(double *tile, const int32_t *plane, size_t stride, size_t rows, size_t cols)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++) tile[row * cols + col] = plane[row * stride + col];
}

/* One tile for one prime. After the last panel of the inner index, it divides the sums by M / p. */
static void multiply(const struct run *run, size_t number, double *scratch, struct evaluation *e)
{
    (void)e;
    const size_t width = run->extents[COLS], inner = run->extents[INNER];
    const size_t across = fpi_parts(width, TILE), tiles = across * fpi_parts(run->extents[ROWS], TILE);
    const size_t prime = number / tiles, top = number % tiles / across * TILE, left = number % across * TILE;
    const size_t rows = fpi_least(TILE, run->extents[ROWS] - top), cols = fpi_least(TILE, width - left);
    const int32_t *a = run->planes[ROWS] + prime * run->plane_sizes[ROWS] + top * inner;
    const int32_t *b = run->planes[COLS] + prime * run->plane_sizes[COLS] + left;
    int32_t *c = run->planes[INNER] + prime * run->plane_sizes[INNER] + top * width + left;
    const double p = run->tables.primes[prime];

    double *sums = scratch, *a_tile = sums + rows * cols;
    if (run->first[INNER] > 0) unpack(sums, c, width, rows, cols);
    for (size_t k = 0; k < inner; k += RUN) {
        if (fpi_is_stopped(run->job->stop)) return;
        const size_t length = fpi_least(RUN, inner - k);
        double *b_tile = a_tile + rows * length;
        unpack(a_tile, a + k, inner, rows, length);
        unpack(b_tile, b + k * width, width, length, cols);
        fpi_blas_multiply(sums, a_tile, b_tile, rows, length, cols, run->first[INNER] + k > 0);
        reduce_all(sums, rows * cols, 1, p);
    }
    if (run->first[INNER] + inner == run->job->extents[INNER])
        reduce_all(sums, rows * cols, run->tables.inverses[prime], p);
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++) c[row * width + col] = (int32_t)sums[row * cols + col];
}

/* Subtracts the multiple of M that the last sum gives, and propagates the carries. */
static void join_digits(const struct run *run, mp_limb_t *limbs, const double *sums, size_t stride)
{
    const size_t digits = run->try->digits[INNER];
    const int bits = run->try->digit_bits[INNER];
    const double multiple = round(sums[digits * stride]);
    int64_t carry = 0;
    uint64_t limb = 0;
    int filled = 0;
    for (size_t i = 0; i < digits; i++) {
        carry += (int64_t)(sums[i * stride] - multiple * run->tables.product[i]);
        const uint64_t digit = (uint64_t)carry & (((uint64_t)1 << bits) - 1);
        carry >>= bits;
        limb |= digit << filled;
        filled += bits;
        if (filled < 64) continue;
        *limbs++ = limb;
        filled -= 64;
        limb = digit >> (bits - filled);
    }
    *limbs = limb | (uint64_t)carry << filled;
}

static uint8_t *state_of(const struct run *run, size_t row, size_t col)
{
    return &run->job->states[row * run->job->extents[COLS] + col];
}

static void rebuild(const struct run *run, size_t number, double *scratch, struct evaluation *e)
{
    const struct try *try = run->try;
    const size_t width = run->extents[COLS], first = number * try->chunk;
    const size_t count = fpi_least(try->chunk, run->extents[ROWS] * width - first);
    double *residues = scratch, *sums = residues + try->primes * count;
    mp_limb_t *limbs = (mp_limb_t *)(sums + (try->digits[INNER] + 1) * count);
    bool has_sums = false;
    for (size_t i = 0; i < count; i++) {
        const size_t row = run->first[ROWS] + (first + i) / width, col = run->first[COLS] + (first + i) % width;
        uint8_t *state = state_of(run, row, col);
        if (*state != PENDING) continue;
        if (!has_sums) {
            unpack(residues, run->planes[INNER] + first, run->plane_sizes[INNER], try->primes, count);
            fpi_blas_multiply(sums, run->tables.cofactors, residues, try->digits[INNER] + 1, try->primes, count, false);
            has_sums = true;
        }
        join_digits(run, limbs, sums + i, count);
        *state = (uint8_t)fpi_round_entry(e, run->job, try, row, col, limbs, entry_limbs(try));
    }
}

/* ---- Panels ---- */

static unsigned take_tasks(void *context, size_t worker, size_t end)
{
    struct run *run = context;
    struct evaluation e = {.options = run->job->dots.options};
    if (worker == end) return 0;
    double *scratch = run->scratch + worker * scratch_size(run->try);
    for (size_t number = 0; (number = run->next++) < run->tasks && !fpi_is_stopped(run->job->stop);)
        run->task(run, number, scratch, &e);
    return e.flags;
}

static void run_phase(struct run *run, task *phase, size_t tasks)
{
    run->task = phase;
    run->tasks = tasks;
    run->next = 0;
    fpi_thread.flags |= fpi_parallel(fpi_least(run->workers, tasks), WAKE_NANOSECONDS, take_tasks, run);
}

static void convert_side(struct run *run, int side)
{
    run->side = side;
    run_phase(run, convert, fpi_parts(run->extents[side] * run->extents[INNER], run->try->chunk));
}

/* Makes the panel start at `first` on an axis. Returns false past the last, or once the product is stopped. */
static bool move_panel(struct run *run, int axis, size_t first)
{
    if (first >= run->job->extents[axis] || fpi_is_stopped(run->job->stop)) return false;
    run->first[axis] = first;
    run->extents[axis] = fpi_least(run->try->panel[axis], run->job->extents[axis] - first);
    return true;
}

static bool has_pending(const struct run *run)
{
    for (size_t row = 0; row < run->extents[ROWS]; row++)
        if (memchr(state_of(run, run->first[ROWS] + row, run->first[COLS]), PENDING, run->extents[COLS])) return true;
    return false;
}

/* The residues of a serve the whole row of panels, unless the inner index is cut. */
static void run_row_of_panels(struct run *run)
{
    const size_t *panel = run->try->panel;
    bool has_a = false;
    for (size_t col = 0; move_panel(run, COLS, col); col += panel[COLS]) {
        if (!has_pending(run)) continue;
        for (size_t k = 0; move_panel(run, INNER, k); k += panel[INNER]) {
            if (!has_a) convert_side(run, ROWS);
            has_a = panel[INNER] == run->job->extents[INNER];
            convert_side(run, COLS);
            run_phase(run, multiply,
                      run->try->primes * fpi_parts(run->extents[ROWS], TILE) * fpi_parts(run->extents[COLS], TILE));
        }
        run_phase(run, rebuild, fpi_parts(run->extents[ROWS] * run->extents[COLS], run->try->chunk));
    }
}

bool fpi_run_try(struct multimodular *job, const struct try *try)
{
    struct run run = {job, try, .workers = fpi_working_cores()};
    void *memory = NULL;
    if (fpi_host_allocate(&memory, fpi_try_bytes(try)) != FPA_OK) return false;
    if (!fpi_begin_blas(run.workers)) { /* second, so that its buffers have room beside the scratch */
        free(memory);
        return false;
    }
    run.scratch = memory;
    char *tables = (char *)(run.scratch + run.workers * scratch_size(try));
    run.tables = fpi_make_primes(try, tables, job->stop);
    int32_t *planes = (int32_t *)(tables + fpi_table_bytes(try));
    for (int which = 0; which < AXES; planes += try->primes * run.plane_sizes[which++]) {
        run.planes[which] = planes;
        run.plane_sizes[which] = plane_size(try->panel, which);
    }
    for (size_t row = 0; move_panel(&run, ROWS, row); row += try->panel[ROWS]) run_row_of_panels(&run);
    fpi_end_blas();
    free(memory);
    return true;
}
