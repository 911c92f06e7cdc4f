/* The operations on huge integers that take linear time. */
#include <string.h>

#include "gpu/huge/arithmetic.h"

/* ---- Launches ---- */

/* The blocks that an SM should hold, for the launch bounds, which limit registers. */
enum { RESIDENT_BLOCKS = 2 };

/* A kernel's parameter that covers r. If r raises flags, it covers at least `reach` quads, to see whether nonzero bits
 * are lost above r. */
static struct sweep sweep_over(const struct work *work, struct number r, struct number a, struct number b,
                               uint64_t reach)
{
    const uint64_t tiles = divide_up(r.flags ? most(quads(r), reach) : quads(r), TILE_QUADS);
    return (struct sweep){.r = r, .a = a, .b = b, .count = count_of(work, r), .tiles = (uint32_t)most(tiles, 1)};
}

static void run_blocks(struct work *work, const char *file, const char *call, const struct sweep *sweep,
                       uint64_t blocks, size_t warp_words)
{
    const size_t shared = sizeof(uint32_t) * HUGE_WARPS * warp_words;
    fpi_run_grid(work,
                 (struct grid){file, "sweep", HUGE_THREADS, RESIDENT_BLOCKS, shared, blocks, .threads = HUGE_THREADS},
                 call, sweep);
}

static void run_bits(struct work *work, const char *call, const struct sweep *sweep)
{
    run_blocks(work, "huge/bits.cuh", call, sweep, sweep->count * sweep->tiles, 0);
}

/* a itself, or a copy of it if r is the same memory, for kernels that cannot work in place. */
static struct number apart_from(struct work *work, struct number r, struct number a)
{
    return a.words == r.words ? fpi_huge_copy_of(work, a, 128 * quads(a)) : a;
}

/* ---- Bits ---- */

void fpi_huge_logic(struct work *work, struct number r, struct number a, char symbol, struct number b)
{
    const struct sweep sweep = sweep_over(work, r, a, b, (symbol == '&' ? least : most)(quads(a), quads(b)));
    char call[48];
    (void)snprintf(call, sizeof call, "huge::logic<'%c'>", symbol);
    run_bits(work, call, &sweep);
}

void fpi_huge_copy(struct work *work, struct number r, struct number a)
{
    fpi_huge_logic(work, r, a, '|', constant(0));
}

struct number fpi_huge_copy_of(struct work *work, struct number a, uint64_t bits)
{
    const struct number copy = fpi_new_number(work, bits, varies(a));
    fpi_huge_copy(work, copy, a);
    return copy;
}

void fpi_huge_shift_by(struct work *work, struct number r, struct number a, struct number count, struct distance by)
{
    const int held = work->held;
    struct sweep sweep = sweep_over(work, r, apart_from(work, r, a), count, quads(a));
    sweep.distance = by;
    run_bits(work, "huge::shift", &sweep);
    fpi_release_to(work, held);
}

void fpi_huge_shift(struct work *work, struct number r, struct number a, int64_t left)
{
    fpi_huge_shift_by(work, r, a, constant(0), (struct distance){.base = left});
}

void fpi_huge_look_up(struct work *work, struct number r, struct number first, struct number index, uint64_t position,
                      int bits)
{
    struct sweep sweep = sweep_over(work, r, first, index, quads(first));
    sweep.digit.position = position;
    sweep.digit.bits = (uint32_t)bits;
    run_bits(work, "huge::look_up", &sweep);
}

void fpi_huge_urandom(struct work *work, struct number r, uint64_t seed, uint64_t first_element)
{
    r.flags = NULL;
    struct sweep sweep = sweep_over(work, r, constant(0), constant(0), 0);
    sweep.random.seed = seed;
    sweep.random.first_element = first_element;
    run_bits(work, "huge::urandom", &sweep);
}

/* ---- Searches ---- */

/* Runs a kernel that searches a and b for a bit, and returns its result, a 64-bit key that starts as `start`. */
static struct number search(struct work *work, const char *call, struct number a, struct number b, uint64_t start)
{
    const struct number key = fpi_new_number(work, 64, varies(a) || varies(b));
    fpi_huge_copy(work, key, constant(start));
    struct sweep sweep = sweep_over(work, key, a, b, 0);
    sweep.tiles = (uint32_t)divide_up(most(quads(a), quads(b)), TILE_QUADS);
    run_bits(work, call, &sweep);
    return key;
}

struct number fpi_huge_compare(struct work *work, struct number a, struct number b)
{
    return search(work, "huge::search<true>", a, b, 0);
}

struct number fpi_huge_length(struct work *work, struct number a)
{
    return fpi_huge_compare(work, a, constant(0));
}

struct number fpi_huge_lowest(struct work *work, struct number a)
{
    return search(work, "huge::search<false>", a, constant(0), ~a.bits);
}

static void take_lengths(void *context, size_t first, size_t count, const struct place *host)
{
    (void)first;
    struct lengths *lengths = context;
    for (size_t i = 0; i < count; i++) {
        const uint64_t length = ((const uint64_t *)host->values)[2 * i] / 2;
        if (length > 0) *lengths = (struct lengths){least(lengths->shortest, length), most(lengths->longest, length)};
    }
}

struct lengths fpi_huge_read_lengths(struct work *work, struct number keys)
{
    struct lengths lengths = {UINT64_MAX, 1};
    fpi_read_number(work, keys, take_lengths, &lengths);
    return (struct lengths){least(lengths.shortest, lengths.longest), lengths.longest};
}

/* ---- Sums ---- */

static size_t sum_bytes(struct sweep sweep)
{
    return sweep.tiles > 1 ? sweep.count * (sweep.tiles * sizeof *sweep.deferred + CARRY_BYTES(sweep.tiles)) : 0;
}

/* Runs the two kernels of a sum. `terms` names a type of huge/sum.cuh that supplies the terms, and `room` has
 * sum_bytes(sweep) bytes. */
static void add_terms_in(struct work *work, const char *terms, struct sweep sweep, void *room)
{
    sweep.deferred = room;
    if (room) sweep.carries = (uint8_t *)(sweep.deferred + sweep.count * sweep.tiles);
    char call[48];
    (void)snprintf(call, sizeof call, "huge::add_tiles<huge::%s>", terms);
    run_blocks(work, "huge/sum.cuh", call, &sweep, sweep.count * sweep.tiles, 1);
    if (sweep.tiles == 1) return;

    (void)snprintf(call, sizeof call, "huge::finish_tiles<huge::%s>", strcmp(terms, "Difference") == 0 ? terms : "Sum");
    run_blocks(work, "huge/sum.cuh", call, &sweep, sweep.count * divide_up(sweep.tiles, FINISHED_TILES),
               32 / HUGE_WARPS);
}

static void add_terms(struct work *work, const char *terms, struct sweep sweep)
{
    const int held = work->held;
    add_terms_in(work, terms, sweep, sweep.tiles > 1 ? fpi_scratch(work, sum_bytes(sweep)) : NULL);
    fpi_release_to(work, held);
}

void fpi_huge_add(struct work *work, struct number r, struct number a, struct number b)
{
    add_terms(work, "Sum", sweep_over(work, r, a, b, most(quads(a), quads(b))));
}

void fpi_huge_subtract(struct work *work, struct number r, struct number a, struct number b)
{
    add_terms(work, "Difference", sweep_over(work, r, a, b, most(quads(a), quads(b))));
}

void fpi_huge_multiply_short(struct work *work, struct number r, struct number a, struct number b)
{
    const int held = work->held;
    a = apart_from(work, r, a);
    add_terms(work, "Multiple", sweep_over(work, r, a, apart_from(work, r, b), quads(a) + 1));
    fpi_release_to(work, held);
}

size_t fpi_huge_spill_room(const struct work *work, struct number r)
{
    return sum_bytes(sweep_over(work, r, r, r, 0));
}

void fpi_huge_add_spills(struct work *work, struct number r, uint64_t bits, const uint64_t *words, uint64_t count,
                         int spacing, void *room)
{
    struct sweep sweep = sweep_over(work, r, part(r, 0, divide_up(bits, 128)), constant(0), 0);
    sweep.spills.words = words;
    sweep.spills.count = count;
    sweep.spills.spacing = (uint32_t)spacing;
    sweep.spills.reciprocal = UINT64_MAX / sweep.spills.spacing + 1;
    add_terms_in(work, "Spilled", sweep, sweep.tiles > 1 ? room : NULL);
}

/* ---- Short division ---- */

static void run_short(struct work *work, const char *call, const struct sweep *sweep)
{
    run_blocks(work, "huge/short.cuh", call, sweep, divide_up(sweep->count * sweep->tiles, HUGE_WARPS),
               SHORT_STAGE_WORDS);
}

/* Computes the remainder that enters each tile from above, and in sweep->b each element's final remainder. */
static void find_remainders(struct work *work, struct sweep *sweep)
{
    sweep->scan_threads = 32;
    while (sweep->scan_threads < least(sweep->tiles, MOST_SCAN_THREADS)) sweep->scan_threads *= 2;
    while (sweep->scan_threads << sweep->share_bits < sweep->tiles) sweep->share_bits++;
    sweep->b = fpi_new_number(work, 64, true);
    sweep->remainders = fpi_scratch(work, sizeof(uint64_t) * sweep->count * sweep->scan_threads << sweep->share_bits);
    run_short(work, "huge::find_remainders", sweep);
    const size_t shared = sizeof(uint64_t) * MOST_SCAN_THREADS;
    const struct grid grid = {
        "huge/short.cuh", "sweep", MOST_SCAN_THREADS, 1, shared, sweep->count, .threads = sweep->scan_threads};
    fpi_run_grid(work, grid, "huge::scan_remainders", sweep);
}

void fpi_huge_divide_short(struct work *work, struct number q, struct number r, struct number a,
                           const uint64_t *divisor)
{
    const int held = work->held;
    struct sweep sweep = {.r = q, .a = a, .count = work->count, .tiles = (uint32_t)divide_up(quads(a), TILE_QUADS)};
    sweep.divisor.word = divisor[0];
    sweep.divisor.reciprocal = divisor[1];
    sweep.divisor.zeros = (uint32_t)divisor[2];
    if (r.bits > 0 || sweep.tiles > 1) find_remainders(work, &sweep);
    if (q.bits > 0) run_short(work, "huge::divide_tiles", &sweep);
    if (quads(q) > quads(a)) fpi_huge_copy(work, from(q, quads(a)), constant(0));
    if (r.bits > 0) fpi_huge_copy(work, r, sweep.b);
    fpi_release_to(work, held);
}
