/* Sums and dots whose terms several processes hold. In each *round* all of them add their terms' bits in the same
 * range, and combine those partials. So all see the same totals, and choose the same next range, from the highest bits
 * down until the rest cannot change the rounding. docs/internals/matrix-algorithms.md, "Sums across ranks", has the
 * proof. */
#include <stdlib.h>
#include <string.h>

#include "api/exchange/exchange.h"
#include "api/linalg/reduce.h"
#include "api/linalg/steps.h"
#include "core/backend.h"
#include "core/parallel.h"
#include "core/thread.h"
#include "host/scaled.h"
#include "ir/transfer.h"

/* Entries go through the rounds together, in batches whose partials take at most this much. */
enum { BATCH_BYTES = 8 << 20 };

/* An entry's total so far. fpi_split_scaled explains the head and the tail. */
struct tally {
    mpz_t integers[2];
    struct scaled head, tail;
    bool is_split; /* the head is final, and further bits go to the tail */
    uint32_t kinds;
};

struct summation {
    struct reduction reduction;
    const struct peers *peers;
    fpa_prec_t prec;
    size_t limbs;  /* of a partial's sum */
    int term_bits; /* an entry has under 2^term_bits terms in all */

    /* The current batch starts at entry `first`. The first `pending` ranges are those of its undecided entries. */
    size_t first, pending;
    struct tally *tallies;
    struct bit_range *ranges;
    uint64_t *partials;
};

void fpi_merge_partials(uint64_t *into, const uint64_t *others, size_t count, size_t words)
{
    for (size_t i = 0; i < count; i++) fpi_merge_partial(into + i * words, others + i * words, words - PARTIAL_SUM);
}

static fpa_status_t add_own_terms(const struct summation *s, size_t limbs)
{
    memset(s->partials, 0, (s->pending + 1) * (PARTIAL_SUM + limbs) * sizeof *s->partials);
    if (fpi_term_count(&s->reduction) == 0) return FPA_OK;
    return fpi_backend->add_partials(&s->reduction, &(struct partials){s->ranges, s->pending, limbs, s->partials});
}

/* Moves a range down to the bits not yet added, which position `rest` bounds in each term. The new range is as wide as
 * a partial, with room above `rest` for the carries of all terms and for a sign. */
static void move_under(const struct summation *s, struct bit_range *range, int64_t rest)
{
    range->ceiling = range->base;
    range->base = rest + s->term_bits + 1 - 64 * (int64_t)s->limbs;
}

/* Finds each entry's first range, and the count of terms. */
static fpa_status_t survey(struct summation *s)
{
    for (size_t i = 0; i < s->pending; i++)
        s->ranges[i] = (struct bit_range){s->first + i, 2 * POSITION_BIAS, 2 * POSITION_BIAS};
    FPI_TRY(add_own_terms(s, 0));

    /* The count of terms is sent as the PARTIAL_REST of one more partial, so combining gives its maximum. */
    uint64_t *terms = s->partials + s->pending * PARTIAL_SUM;
    terms[PARTIAL_REST] = fpi_term_count(&s->reduction);
    FPI_TRY(s->peers->combine(s->peers->context, s->partials, s->pending + 1, PARTIAL_SUM));
    s->term_bits = 64 - __builtin_clzll(terms[PARTIAL_REST] | 1) + 32 - __builtin_clz((unsigned)s->peers->count);
    for (size_t i = 0; i < s->pending; i++) {
        const int64_t top = (int64_t)s->partials[i * PARTIAL_SUM + PARTIAL_REST];
        move_under(s, &s->ranges[i], top ? top : POSITION_BIAS);
    }
    return FPA_OK;
}

/* Whether x is not zero, and 2^left, the bound on the bits not yet added, is at most 2^(x's exponent - margin). */
static bool is_clear(const struct scaled *x, int64_t left, int64_t margin)
{
    return mpz_sgn(x->integer) != 0 && left <= fpi_scaled_exponent(x) - margin;
}

/* Adds a combined partial to the tally, and returns whether the entry is decided. If it is not, the tally is close
 * enough to the next range for fpi_add_scaled to align them by a shift. */
static bool take_partial(const struct summation *s, struct tally *tally, int64_t base, uint64_t *partial,
                         mpz_ptr scratch)
{
    tally->kinds |= (uint32_t)partial[PARTIAL_KINDS];
    if (tally->kinds >= term_bit(KIND_INF, 0)) return true;

    mpz_t sum;
    mp_limb_t *limbs = partial + PARTIAL_SUM;
    const mp_size_t size = (mp_size_t)s->limbs;
    const bool negative = limbs[size - 1] >> 63;
    if (negative) mpn_neg(limbs, limbs, size);
    fpi_add_scaled(tally->is_split ? &tally->tail : &tally->head, mpz_roinit_n(sum, limbs, negative ? -size : size),
                   base - POSITION_BIAS, scratch);
    if (partial[PARTIAL_REST] == 0) return true;

    const int64_t left = (int64_t)partial[PARTIAL_REST] - POSITION_BIAS + s->term_bits;
    if (!tally->is_split && is_clear(&tally->head, left, s->prec + 3)) {
        fpi_split_scaled(&tally->head, &tally->tail, s->prec);
        tally->is_split = true;
    }
    return tally->is_split && is_clear(&tally->tail, left, 1);
}

/* A range whose entry is decided gets a base of 0. */
static unsigned take_partials(void *context, size_t first, size_t end)
{
    const struct summation *s = context;
    mpz_t scratch;
    mpz_init(scratch);
    for (size_t i = first; i < end; i++) {
        struct bit_range *range = &s->ranges[i];
        uint64_t *partial = s->partials + i * (PARTIAL_SUM + s->limbs);
        if (take_partial(s, &s->tallies[range->entry - s->first], range->base, partial, scratch))
            range->base = 0;
        else
            move_under(s, range, (int64_t)partial[PARTIAL_REST]);
    }
    mpz_clear(scratch);
    return 0;
}

static fpa_status_t go_round(struct summation *s)
{
    FPI_TRY(add_own_terms(s, s->limbs));
    FPI_TRY(s->peers->combine(s->peers->context, s->partials, s->pending, PARTIAL_SUM + s->limbs));
    fpi_parallel(s->pending, 200 + 4 * (double)s->limbs, take_partials, s);
    size_t kept = 0;
    for (size_t i = 0; i < s->pending; i++)
        if (s->ranges[i].base != 0) s->ranges[kept++] = s->ranges[i];
    s->pending = kept;
    return FPA_OK;
}

static unsigned store_tallies(void *context, size_t first, size_t end, const struct place *host)
{
    const struct summation *s = context;
    struct evaluation e = {.options = s->reduction.options};
    for (size_t i = first; i < end; i++) {
        struct tally *tally = &s->tallies[i];
        if (tally->is_split) fpi_join_scaled(&tally->head, &tally->tail);
        fpi_store_sum(&e, host, (ptrdiff_t)(i - first), s->prec,
                      (struct sum_outcome){tally->kinds, tally->head.integer, tally->head.scale}, s->reduction.mode);
    }
    return e.flags;
}

/* Computes the entries of `piece`, the part of the result that starts at s->first. */
static fpa_status_t sum_batch(struct summation *s, const struct fpa_array *piece)
{
    s->pending = fpi_count(piece);
    for (struct tally *tally = s->tallies; tally < s->tallies + fpi_count(piece); tally++) {
        *tally = (struct tally){.head = {tally->integers[0], 0}, .tail = {tally->integers[1], 0}};
        mpz_inits(tally->integers[0], tally->integers[1], NULL);
    }
    fpa_status_t status = survey(s);
    while (status == FPA_OK && s->pending > 0) status = go_round(s);
    if (status == FPA_OK) status = fpi_upload(piece, store_tallies, s);
    for (size_t i = 0; i < fpi_count(piece); i++)
        mpz_clears(s->tallies[i].integers[0], s->tallies[i].integers[1], NULL);
    return status;
}

static fpa_status_t sum_batches(struct summation *s)
{
    const struct fpa_array *r = &s->reduction.result;
    const size_t partial_bytes = (PARTIAL_SUM + s->limbs) * sizeof *s->partials;
    const size_t batch = fpi_count(r) < BATCH_BYTES / partial_bytes ? fpi_count(r) : BATCH_BYTES / partial_bytes;
    s->tallies = malloc(batch * sizeof *s->tallies);
    s->ranges = malloc(batch * sizeof *s->ranges);
    s->partials = malloc((batch + 1) * partial_bytes);
    fpa_status_t status =
        s->tallies && s->ranges && s->partials ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    while (status == FPA_OK && s->first < fpi_count(r)) {
        const struct fpa_array piece = fpi_array_piece(r, s->first, batch);
        status = sum_batch(s, &piece);
        s->first += fpi_count(&piece);
    }
    free(s->tallies);
    free(s->ranges);
    free(s->partials);
    return status;
}

static enum reduction_kind kind_of(const struct sum_call *call)
{
    return call->dot ? REDUCE_DOT : REDUCE_SUM;
}

fpa_status_t fpi_check_sum(const struct sum_call *call)
{
    return fpi_take_reduction(&(struct operands){0}, kind_of(call), call->r, call->a, call->b, call->mode);
}

fpa_status_t fpi_sum_parts(const struct sum_call *call, const struct peers *peers)
{
    struct operands x;
    FPI_TRY(fpi_take_reduction(&x, kind_of(call), call->r, call->a, call->b, call->mode));
    if (fpi_count(&x.r) == 0) return FPA_OK;
    FPI_TRY(fpi_begin_apart(&x.r, call->r->array, &x.a, &x.b, false));
    fpi_array_touch(&x.a);
    fpi_array_touch(&x.b);

    size_t widest = x.r.storage->value_size;
    if (x.a.storage->value_size > widest) widest = x.a.storage->value_size;
    if (x.b.storage->value_size > widest) widest = x.b.storage->value_size;
    struct summation s = {.reduction = fpi_reduction_along(kind_of(call), x, call->mode),
                          .peers = peers,
                          .prec = x.r.storage->prec,
                          .limbs = widest / sizeof(mp_limb_t) + fpi_window_margin(call->dot)};
    s.reduction.options = fpi_thread.options;
    FPI_TRY(fpi_end_apart(&x.r, call->r->array, sum_batches(&s)));
    return fpi_confine(call->r->array, call->mode);
}
