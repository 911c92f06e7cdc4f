/* Running sums, products, norms and sorting on the host. Each thread takes whole lines. */
#include <math.h>
#include <stdlib.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cost.h"
#include "cpu/cpu.h"
#include "cpu/tally.h"
#include "host/evaluate.h"

/* Beside the flags that the lines raise. */
enum { OUT_OF_MEMORY = 1 << 30 };

struct line {
    const struct line_sweep *sweep;
    struct evaluation e;
    struct place r, x; /* from the line's start, with its stride as col_step */
    size_t length;
    uint32_t terms, negative; /* so far: the set of term_bit, and the product's sign */
};

static struct value element(const struct line *line, size_t t)
{
    struct value x;
    fpi_value_load(&x, &line->x, (ptrdiff_t)t * line->x.col_step, FORMAT_REAL, line->sweep->x.storage->prec);
    return x;
}

static void note_kind(struct line *line, const struct value *x)
{
    line->terms |= term_bit(x->kind, fpi_negative(x));
    line->negative ^= fpi_negative(x);
}

struct outcome {
    const struct line *line;
    mpfr_srcptr number; /* rounds as the regular elements' sum, product or sum of squares does */
};

static int round_outcome(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct outcome *outcome = arguments;
    const struct line *line = outcome->line;
    const enum sweep_kind kind = line->sweep->kind;
    const uint32_t terms = terms_of_result((int)kind, line->terms, line->negative, line->e.options);
    const bool zero = kind == PRODUCT_OF_LINE ? terms >= term_bit(KIND_ZERO, 0) : mpfr_zero_p(outcome->number);
    const struct special_sum judged = judge_terms(terms, zero, mode, line->e.options);
    if (judged.kind != KIND_REGULAR) {
        fpi_value_set_special(r, judged.kind, judged.negative);
        return 0;
    }
    r->ternary = judged.ternary;
    return kind == NORM_OF_LINE ? mpfr_sqrt(r->number, outcome->number, mode)
                                : mpfr_set(r->number, outcome->number, mode);
}

static void store(struct line *line, size_t t, mpfr_srcptr number)
{
    const fpa_prec_t prec = line->sweep->r.storage->prec;
    const ptrdiff_t at = (ptrdiff_t)t * line->r.col_step;
    struct value r;
    fpi_value_bind(&r, fpi_limbs_at(&line->r, at, prec), prec);
    fpi_round(&line->e, &r, round_outcome, &(struct outcome){line, number}, line->sweep->mode);
    fpi_value_store(&r, &line->r, at, FORMAT_REAL);
}

/* A running sum, or a norm. */
static bool add_up(struct line *line)
{
    const long power = line->sweep->kind == NORM_OF_LINE ? 2 : 1, prec = line->sweep->x.storage->prec;
    long lowest = EXPONENT_MAX, highest = EXPONENT_MIN;
    for (size_t t = 0; t < line->length; t++) {
        const long exponent = (int32_t)line->x.headers[(ptrdiff_t)t * line->x.col_step] >> 1;
        if (exponent != EXPONENT_SPECIAL && exponent < lowest) lowest = exponent;
        if (exponent > highest) highest = exponent;
    }
    struct tally tally;
    if (!fpi_open_tally(&tally, power * ((lowest < highest ? lowest : highest) - prec), power * highest,
                        power * (line->sweep->r.storage->prec + 1)))
        return false;
    mp_limb_t limbs[2 * FPA_PREC_MAX / 64];
    struct value square;
    fpi_value_bind(&square, limbs, 2 * prec);
    for (size_t t = 0; t < line->length; t++) {
        const struct value x = element(line, t);
        note_kind(line, &x);
        if (x.kind == KIND_REGULAR && power == 2) mpfr_sqr(square.number, x.number, MPFR_RNDN);
        if (x.kind == KIND_REGULAR) fpi_add_to_tally(&tally, power == 2 ? square.number : x.number);
        if (power == 1) store(line, t, fpi_read_tally(&tally));
    }
    if (power == 2) store(line, 0, fpi_read_tally(&tally));
    fpi_close_tally(&tally);
    return true;
}

/* Ziv's loop. Each product is truncated, and the exponent is kept apart. */
static void multiply(struct line *line)
{
    const fpa_prec_t prec = line->sweep->r.storage->prec;
    const long error_bits = 66 - __builtin_clzl(line->length), far = 1L << 40;
    mpfr_t product;
    mpfr_init2(product, 1);
    __int128 exponent = 0;
    bool is_exact = false;
    for (fpa_prec_t working = prec + 128;; working *= 2) {
        mpfr_set_prec(product, working);
        mpfr_set_ui(product, 1, MPFR_RNDN);
        exponent = line->negative = 0;
        is_exact = true;
        for (size_t t = 0; t < line->length; t++) {
            const struct value x = element(line, t);
            note_kind(line, &x);
            if (x.kind != KIND_REGULAR) continue;
            is_exact &= mpfr_mul(product, product, x.number, MPFR_RNDZ) == 0;
            exponent += mpfr_get_exp(product);
            mpfr_set_exp(product, 0);
        }
        if (is_exact || line->terms >= term_bit(KIND_ZERO, 0) ||
            mpfr_can_round(product, working - error_bits, MPFR_RNDZ, MPFR_RNDZ, prec + 1))
            break;
    }
    if (!is_exact) (MPFR_SIGN(product) < 0 ? mpfr_nextbelow : mpfr_nextabove)(product);
    mpfr_mul_2si(product, product, exponent > far ? far : exponent < -far ? -far : (long)exponent, MPFR_RNDN);
    store(line, 0, product);
    mpfr_clear(product);
}

static int compare_items(const void *first, const void *second, void *line)
{
    const struct sort_item *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    if (is_key_of_regular(a->key)) {
        const struct value x = element(line, a->number), y = element(line, b->number);
        const int order = mpfr_cmp(x.number, y.number);
        if (order != 0) return order;
    }
    return (a->number > b->number) - (a->number < b->number);
}

/* `origin` is the position of the line's start in x's storage. */
static bool sort(struct line *line, ptrdiff_t origin)
{
    struct sort_item *items = malloc(line->length * sizeof *items);
    if (!items) return false;
    for (size_t t = 0; t < line->length; t++) {
        const ptrdiff_t at = (ptrdiff_t)t * line->x.col_step;
        const uint32_t top = (uint32_t)(*fpi_limbs_at(&line->x, at, 1) >> 32);
        items[t] = (struct sort_item){sort_key(line->x.headers[at], top, line->e.options), t};
    }
    qsort_r(items, line->length, sizeof *items, compare_items, line);
    for (size_t t = 0; t < line->length; t++) {
        const int64_t number = (int64_t)items[t].number;
        ((int64_t *)line->r.values)[(ptrdiff_t)t * line->r.col_step] =
            line->sweep->kind == SORTED_NUMBERS ? number : origin + number * line->x.col_step;
    }
    free(items);
    return true;
}

static unsigned sweep_lines(void *context, size_t first, size_t end)
{
    const struct line_sweep *sweep = context;
    unsigned flags = 0;
    for (size_t i = first; i < end && !(flags & OUT_OF_MEMORY); i++) {
        const struct fpa_array r = fpi_line_of(&sweep->r, i), x = fpi_line_of(&sweep->x, i);
        struct line line = {sweep,
                            {.options = sweep->options},
                            fpi_array_place(&r),
                            fpi_array_place(&x),
                            .length = fpi_cols(&sweep->x)};
        if (sweep->kind == PRODUCT_OF_LINE)
            multiply(&line);
        else if (!(sweep->kind >= SORTED_NUMBERS ? sort(&line, x.first) : add_up(&line)))
            flags |= OUT_OF_MEMORY;
        flags |= line.e.flags;
    }
    return flags;
}

static double line_nanoseconds(const struct line_sweep *sweep)
{
    const double length = (double)fpi_cols(&sweep->x), limbs = (double)fpi_limbs(sweep->x.storage->prec);
    return 200 + length * (sweep->kind >= SORTED_NUMBERS ? 8 * log2(1 + length)
                           : sweep->kind == RUNNING_SUM  ? 80 + 6 * limbs
                                                         : 60 + fpi_product_nanoseconds(limbs + 2, limbs));
}

fpa_status_t fpi_cpu_sweep(const struct line_sweep *sweep)
{
    const unsigned flags =
        fpi_parallel(fpi_count_from(&sweep->x.shape, ROW_AXIS), line_nanoseconds(sweep), sweep_lines, (void *)sweep);
    if (flags & OUT_OF_MEMORY) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpi_thread.flags |= flags;
    return FPA_OK;
}

struct host_time fpi_cpu_sweep_time(const struct line_sweep *sweep)
{
    const size_t lines = fpi_count_from(&sweep->x.shape, ROW_AXIS);
    const double seconds = 1e-9 * line_nanoseconds(sweep) * (double)lines / (double)fpi_most_workers(lines);
    return (struct host_time){seconds, seconds};
}
