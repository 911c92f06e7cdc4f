/* Sums and dots. A survey of the exponents places a fixed-point window, in which all the terms are added exactly. */
#include <pthread.h>
#include <string.h>

#include "core/parallel.h"
#include "cpu/terms.h"
#include "host/scaled.h"

/* Terms that are too far apart for this go to fpi_spread_sum. */
enum { WINDOW_LIMBS_MAX = PRODUCT_LIMBS_MAX + 1024 };

struct survey {
    uint32_t terms;    /* a set of term_bit */
    int64_t low, high; /* every regular term is a multiple of 2^low, and under 2^high */
};

static const struct survey NO_TERMS = {0, INT64_MAX, INT64_MIN};

/* Each sign has a total of its own, so that a carry stops soon. */
struct window {
    int64_t low;
    mp_size_t size;
    mp_limb_t totals[2][WINDOW_LIMBS_MAX];
};

/* What the threads that share an entry add their parts to. */
struct gathering {
    const struct entry *entry;
    struct survey *survey;
    struct window *window;
    pthread_mutex_t lock;
};

static inline void merge(struct survey *survey, struct survey part)
{
    survey->terms |= part.terms;
    if (part.low < survey->low) survey->low = part.low;
    if (part.high > survey->high) survey->high = part.high;
}

static inline void note(struct survey *survey, struct term term)
{
    struct survey part = NO_TERMS;
    part.terms = term_bit(term.kind, term.negative);
    if (term.kind == KIND_REGULAR) {
        part.low = term.exponent - 64 * (int64_t)(term.sizes[0] + term.sizes[1]);
        part.high = term.exponent;
    }
    merge(survey, part);
}

static struct survey survey_terms(const struct entry *entry, size_t first, size_t end)
{
    struct survey survey = NO_TERMS;
    if (first == end) return survey;
    struct walk walk = fpi_walk_from(entry, first);
    for (size_t t = first; t < end && !fpi_is_stopped(entry->stop); t++) note(&survey, fpi_next_term(entry, &walk));
    return survey;
}

static unsigned survey_share(void *context, size_t first, size_t end)
{
    struct gathering *all = context;
    const struct survey part = survey_terms(all->entry, first, end);
    pthread_mutex_lock(&all->lock);
    merge(all->survey, part);
    pthread_mutex_unlock(&all->lock);
    return 0;
}

static struct survey survey_entry(const struct entry *entry)
{
    struct survey survey = NO_TERMS;
    if (entry->shared)
        fpi_parallel(entry->count, 2, survey_share,
                     &(struct gathering){entry, &survey, NULL, PTHREAD_MUTEX_INITIALIZER});
    else
        survey = survey_terms(entry, 0, entry->count);
    if (entry->reduction->adds) note(&survey, fpi_old_value(entry));
    return survey;
}

static void open_window(struct window *window, int64_t low, mp_size_t size)
{
    window->low = low;
    window->size = size;
    for (int sign = 0; sign < 2; sign++) memset(window->totals[sign], 0, (size_t)size * sizeof(mp_limb_t));
}

static inline void add_term(struct window *window, struct term term, mp_limb_t *room)
{
    if (term.kind != KIND_REGULAR) return;
    mp_size_t size = 0;
    const mp_limb_t *fraction = fpi_fraction(term, room, &size);
    const uint64_t top = (uint64_t)(term.exponent - window->low);
    mp_limb_t *above = window->totals[term.negative] + top / 64;
    /* A product with a power of two shifts and adds in one pass. */
    mp_limb_t carry = mpn_addmul_1(above - size, fraction, size, (mp_limb_t)1 << top % 64);
    for (; carry; above++) carry = __builtin_add_overflow(*above, carry, above);
}

static void add_terms(struct window *window, const struct entry *entry, size_t first, size_t end)
{
    if (first == end) return;
    mp_limb_t room[PRODUCT_LIMBS_MAX];
    struct walk walk = fpi_walk_from(entry, first);
    for (size_t t = first; t < end && !fpi_is_stopped(entry->stop); t++)
        add_term(window, fpi_next_term(entry, &walk), room);
}

static unsigned add_share(void *context, size_t first, size_t end)
{
    struct gathering *all = context;
    struct window part;
    open_window(&part, all->window->low, all->window->size);
    add_terms(&part, all->entry, first, end);
    pthread_mutex_lock(&all->lock);
    for (int sign = 0; sign < 2; sign++)
        mpn_add_n(all->window->totals[sign], all->window->totals[sign], part.totals[sign], part.size);
    pthread_mutex_unlock(&all->lock);
    return 0;
}

/* Makes `sum` stand for the sum of the regular terms, in units of the open window's lowest bit. */
static void add_entry(mpz_ptr sum, struct window *window, const struct entry *entry)
{
    if (entry->shared)
        fpi_parallel(entry->count, entry->nanoseconds, add_share,
                     &(struct gathering){entry, NULL, window, PTHREAD_MUTEX_INITIALIZER});
    else
        add_terms(window, entry, 0, entry->count);
    if (entry->reduction->adds) add_term(window, fpi_old_value(entry), NULL);

    const bool negative = mpn_cmp(window->totals[0], window->totals[1], window->size) < 0;
    mpn_sub_n(window->totals[0], window->totals[negative], window->totals[!negative], window->size);
    mpz_roinit_n(sum, window->totals[0], negative ? -window->size : window->size);
}

static void store(struct evaluation *e, const struct entry *entry, struct sum_outcome outcome)
{
    const struct fpa_array *result = &entry->reduction->result;
    const struct place place = fpi_array_place(result);
    fpi_store_sum(e, &place, entry->result - result->first, result->storage->prec, outcome, entry->reduction->mode);
}

void fpi_sum_entry(struct evaluation *e, const struct entry *entry)
{
    const struct survey survey = survey_entry(entry);
    if (fpi_is_stopped(entry->stop)) return; /* the survey may have missed terms */
    mpz_t sum;
    if (survey.high < survey.low || judge_terms(survey.terms, false, NEAREST_EVEN, 0).kind != KIND_REGULAR) {
        store(e, entry, (struct sum_outcome){survey.terms, mpz_roinit_n(sum, &(mp_limb_t){0}, 0), 0});
        return;
    }
    const int64_t size = (survey.high - survey.low) / 64 + 2; /* the top limb holds the carries of 2^64 terms */
    if (size <= WINDOW_LIMBS_MAX) {
        struct window window;
        open_window(&window, survey.low, size);
        add_entry(sum, &window, entry);
        store(e, entry, (struct sum_outcome){survey.terms, sum, survey.low});
        return;
    }
    mpz_init(sum);
    const int64_t scale = fpi_spread_sum(sum, entry);
    store(e, entry, (struct sum_outcome){survey.terms, sum, scale});
    mpz_clear(sum);
}
