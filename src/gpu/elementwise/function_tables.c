#include "gpu/elementwise/function_tables.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "gpu/elementwise/entries.h"
#include "gpu/jit/work.h"

/* ---- Constants ---- */

/* x has three times the working width, and is used up. */
static void put_parts(const struct tables *t, int entry, mpfr_ptr x)
{
    mpfr_t part;
    mpfr_init2(part, t->bits - PART_ROOM);
    for (int k = 0; k < 2; k++) {
        mpfr_set(part, x, MPFR_RNDZ);
        put_float(t, entry + k, part);
        mpfr_sub(x, x, part, MPFR_RNDZ);
    }
    put_float(t, entry + 2, x);
    mpfr_clear(part);
}

static void put_with_reciprocal(const struct tables *t, int entry, int reciprocal, mpfr_srcptr x, mpfr_ptr room)
{
    put_float(t, entry, x);
    mpfr_ui_div(room, 1, x, MPFR_RNDN);
    put_float(t, reciprocal, room);
}

/* Those of (1 - e)^(-thirds / 3). */
static void put_binomials(const struct tables *t, int entry, int thirds, mpfr_ptr room)
{
    mpfr_set_ui(room, 1, MPFR_RNDN);
    for (int j = 0; j < FIRST_TABLE - CUBE_ROOT_TERMS; j++) {
        mpfr_mul_si(room, room, 3 * j + thirds, MPFR_RNDN);
        mpfr_div_si(room, room, 3 * j + 3, MPFR_RNDN);
        put_float(t, entry + j, room);
    }
}

static void make_constants(const struct tables *t)
{
    mpfr_t wide, x, room;
    mpfr_init2(wide, 3 * t->bits);
    mpfr_inits2(t->bits + EXTRA_BITS, x, room, NULL);
    mpfr_const_log2(wide, MPFR_RNDN);
    put_with_reciprocal(t, LOG_2, LOG2_E, wide, room);
    put_parts(t, LOG_2_PARTS, wide);
    mpfr_const_pi(wide, MPFR_RNDN);
    mpfr_div_2ui(wide, wide, 1, MPFR_RNDN);
    put_with_reciprocal(t, HALF_PI, TWO_OVER_PI, wide, room);
    put_parts(t, HALF_PI_PARTS, wide);
    mpfr_log_ui(x, 10, MPFR_RNDN);
    put_with_reciprocal(t, LOG_10, LOG10_E, x, room);
    put_binomials(t, INVERSE_CUBE_ROOT_TERMS, 1, x);
    put_binomials(t, CUBE_ROOT_TERMS, 2, x);
    mpfr_clears(wide, x, room, NULL);
}

static void make_inverse_turn(const struct tables *t)
{
    const long bits = 32L * INVERSE_TURN_LIMBS(t->width);
    mpfr_t x;
    mpz_t fraction;
    mpfr_init2(x, bits + EXTRA_BITS);
    mpz_init(fraction);
    mpfr_const_pi(x, MPFR_RNDN);
    mpfr_ui_div(x, 1, x, MPFR_RNDN);
    mpfr_mul_2si(x, x, bits - 1, MPFR_RNDN);
    mpfr_get_z(fraction, x, MPFR_RNDZ);
    put_words(t->words + extra_of(t, DIRECTORY)[INVERSE_TURN], fraction);
    mpz_clear(fraction);
    mpfr_clear(x);
}

/* ---- Levels ---- */

static void make_exponentials(const struct tables *t, int level)
{
    mpfr_t step, x;
    mpfr_inits2(t->bits + EXTRA_BITS, step, x, NULL);
    mpfr_set_ui_2exp(step, 1, -LEVEL_BITS * (level + 1L), MPFR_RNDN);
    mpfr_exp(step, step, MPFR_RNDN);
    mpfr_set_ui(x, 1, MPFR_RNDN);
    for (int digit = 0; digit < LEVEL_ENTRIES; digit++) {
        if (level == 0 && digit == LEVEL_ENTRIES / 2) mpfr_ui_div(x, 1, x, MPFR_RNDN);
        put_float(t, TABLE_ENTRY(t->levels, EXP_TABLE, level, digit), x);
        mpfr_mul(x, x, step, MPFR_RNDN);
    }
    mpfr_clears(step, x, NULL);
}

static void make_points(const struct tables *t, int level)
{
    mpfr_t step_x, step_y, x, y, next;
    mpfr_inits2(t->bits + EXTRA_BITS, step_x, step_y, x, y, next, NULL);
    mpfr_set_ui_2exp(x, 1, -LEVEL_BITS * (level + 1L), MPFR_RNDN);
    mpfr_sin_cos(step_y, step_x, x, MPFR_RNDN);
    mpfr_set_ui(x, 1, MPFR_RNDN);
    mpfr_set_zero(y, 1);
    for (int digit = 0; digit < LEVEL_ENTRIES; digit++) {
        put_float(t, TABLE_ENTRY(t->levels, COS_TABLE, level, digit), x);
        put_float(t, TABLE_ENTRY(t->levels, SIN_TABLE, level, digit), y);
        mpfr_fmms(next, x, step_x, y, step_y, MPFR_RNDN);
        mpfr_fmma(y, y, step_x, x, step_y, MPFR_RNDN);
        mpfr_swap(x, next);
    }
    mpfr_clears(step_x, step_y, x, y, next, NULL);
}

/* ---- Series ---- */

/* c(j + 1) / c(j) */
struct ratio {
    unsigned long above, below;
};

static struct ratio ratio_after(enum series series, unsigned long j)
{
    const struct ratio ratios[SERIES] = {[EXPM1_SERIES] = {1, j + 2},
                                         [LOG1P_SERIES] = {j + 1, j + 2},
                                         [SIN_SERIES] = {1, (2 * j + 2) * (2 * j + 3)},
                                         [ATAN_SERIES] = {2 * j + 1, 2 * j + 3}};
    return ratios[series];
}

/* The integers of the block from term `first`, or false if they are too long. u[terms] gets the next coefficient at
 * their scale. */
static bool find_block(mpq_t *u, enum series series, int first, int terms)
{
    mpz_t scale;
    mpz_init_set_ui(scale, 1);
    mpq_set_ui(u[0], 1, 1);
    for (int j = 0; j < terms; j++) {
        const struct ratio ratio = ratio_after(series, (unsigned long)first + (unsigned long)j);
        mpq_set_ui(u[j + 1], ratio.above, ratio.below);
        mpq_canonicalize(u[j + 1]);
        mpq_mul(u[j + 1], u[j + 1], u[j]);
        mpz_lcm(scale, scale, mpq_denref(u[j]));
    }
    const size_t length = mpz_sizeinbase(scale, 2);
    if (length < COEFFICIENT_BITS) mpz_mul_2exp(scale, scale, COEFFICIENT_BITS - length);
    for (int j = 0; j <= terms; j++) {
        mpz_mul(mpq_numref(u[j]), mpq_numref(u[j]), scale);
        mpq_canonicalize(u[j]);
    }
    mpz_clear(scale);
    return length <= COEFFICIENT_BITS;
}

/* What is left out is under 2^-bits. */
static int count_terms(const struct tables *t, enum series series)
{
    const int gain = t->levels * LEVEL_BITS * (series >= SIN_SERIES ? 2 : 1);
    int terms = 0;
    for (double bits = 0; bits < (double)t->bits + 1; terms++) {
        const struct ratio ratio = ratio_after(series, (unsigned long)terms);
        bits += gain + log2((double)ratio.below / (double)ratio.above);
    }
    return terms;
}

/* Takes the blocks that need the fewest long products, of those that fit. Two terms always do. */
static void plan_series(struct tables *t, enum series series, mpq_t *u)
{
    const int all = count_terms(t, series);
    t->series[series].terms = 2;
    t->series[series].blocks = (all + 1) / 2;
    for (int terms = 4; terms <= MOST_BLOCK_TERMS; terms += 2) {
        const int blocks = (all + terms - 1) / terms;
        bool better = terms + 2 * blocks < t->series[series].terms + 2 * t->series[series].blocks;
        for (int block = blocks; better && block-- > 0;) better = find_block(u, series, block * terms, terms);
        if (!better) continue;
        t->series[series].terms = terms;
        t->series[series].blocks = blocks;
    }
}

static void make_series(const struct tables *t, enum series series, mpq_t *u)
{
    const int terms = t->series[series].terms;
    const int first = t->series[series].first;
    uint32_t *own = extra_of(t, (int)series);
    own[0] = (uint32_t)terms;
    own[1] = (uint32_t)t->series[series].blocks;
    own[2] = (uint32_t)first;

    mpq_t wanted; /* this block's first coefficient, at the scale of the one before */
    mpz_t fraction;
    mpq_init(wanted);
    mpz_init(fraction);
    mpq_set_ui(wanted, 1UL << (64 - 4), 1);
    for (int block = 0; block < t->series[series].blocks; block++) {
        find_block(u, series, block * terms, terms);
        for (int j = 0; j < terms; j++) put_words(extra_of(t, first + block) + 2 * (ptrdiff_t)j, mpq_numref(u[j]));
        mpq_div(wanted, wanted, u[0]);
        mpz_mul_2exp(fraction, mpq_numref(wanted), (mp_bitcnt_t)t->bits - 1);
        mpz_tdiv_q(fraction, fraction, mpq_denref(wanted));
        put_words(entry_of(t, first + block), fraction);
        mpq_set(wanted, u[terms]);
    }
    mpq_clear(wanted);
    mpz_clear(fraction);
}

/* ---- The whole ---- */

/* Returns 1 if the host is out of memory. */
static unsigned make_floats(void *context, size_t first, size_t end)
{
    const struct tables *t = context;
    const int first_special = (int)extra_of(t, DIRECTORY)[FIRST_SPECIAL];
    for (int task = (int)first; task < (int)end; task++) {
        if (task < 2 * t->levels)
            (task % 2 ? make_points : make_exponentials)(t, task / 2);
        else if (task < 2 * t->levels + 2)
            (task % 2 ? make_inverse_turn : make_constants)(t);
        else if (!fpi_make_special_entries(t, first_special))
            return 1;
    }
    return 0;
}

/* Returns the count of words, which are from malloc, or 0 if the host is out of memory. */
static size_t make_on_host(struct tables *t, bool special)
{
    mpq_t u[MOST_BLOCK_TERMS + 1];
    for (int j = 0; j <= MOST_BLOCK_TERMS; j++) mpq_init(u[j]);
    int entries = TABLE_ENTRY(t->levels, TABLES, 0, 0);
    for (enum series series = 0; series < SERIES; series++) {
        plan_series(t, series, u);
        t->series[series].first = entries;
        entries += t->series[series].blocks;
    }
    const int inverse_turn = (entries + (special ? fpi_count_special_entries(t->bits) : 0)) * ENTRY_WORDS(t->width);
    const size_t words = (size_t)inverse_turn + (size_t)(INVERSE_TURN_LIMBS(t->width) + t->width);
    t->words = calloc(words, sizeof *t->words);
    for (enum series series = 0; t->words && series < SERIES; series++) make_series(t, series, u);
    for (int j = 0; j <= MOST_BLOCK_TERMS; j++) mpq_clear(u[j]);
    if (!t->words) return 0;

    extra_of(t, DIRECTORY)[INVERSE_TURN] = (uint32_t)inverse_turn;
    extra_of(t, DIRECTORY)[FIRST_SPECIAL] = (uint32_t)entries;
    if (!fpi_parallel(2 * (size_t)t->levels + 2 + special, 1e3 * t->width, make_floats, t)) return words;
    free(t->words);
    return 0;
}

struct kept {
    struct kept *next;
    int device, width;
    bool special;
    void *words;
};

/* It waits, since any stream may use them next. */
static fpa_status_t make(struct kept *kept)
{
    struct tables t = {.width = kept->width, .levels = FUNCTION_LEVELS(32 * kept->width), .bits = 32L * kept->width};
    const size_t words = make_on_host(&t, kept->special);
    if (words == 0) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    struct work work = {.status = fpi_driver->allocate(&kept->words, words * sizeof *t.words, fpi_thread.stream)};
    fpi_send(&work, kept->words, t.words, words);
    STEP(&work, fpi_driver->wait_stream(fpi_thread.stream));
    if (work.status != FPA_OK && kept->words) fpi_driver->release(kept->words, fpi_thread.stream);
    free(t.words);
    return work.status;
}

static struct kept *find(struct kept *kept, int width, bool special)
{
    while (kept && (kept->device != fpi_thread.device || kept->width != width || kept->special < special))
        kept = kept->next;
    return kept;
}

static fpa_status_t add(struct kept *_Atomic *list, int width, bool special)
{
    struct kept *kept = malloc(sizeof *kept);
    if (!kept) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    *kept = (struct kept){*list, fpi_thread.device, width, special, NULL};
    const fpa_status_t status = make(kept);
    if (status == FPA_OK)
        *list = kept;
    else
        free(kept);
    return status;
}

fpa_status_t fpi_function_tables(int width, bool special, const uint32_t **tables)
{
    static struct kept *_Atomic list;
    static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;
    special &= 32 * width <= SPECIAL_BITS_MAX;
    if (!find(list, width, special)) {
        pthread_mutex_lock(&making);
        const fpa_status_t status = find(list, width, special) ? FPA_OK : add(&list, width, special);
        pthread_mutex_unlock(&making);
        FPI_TRY(status);
    }
    *tables = find(list, width, special)->words;
    return FPA_OK;
}
