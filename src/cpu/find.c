/* Finding an entry's greatest term, its least, or that of the greatest size. */
#include <pthread.h>

#include "core/parallel.h"
#include "cpu/terms.h"

struct candidate {
    struct term term;
    int standing; /* the higher wins; it leaves open only the order of regular numbers of one sign */
    size_t number;
};

struct contest {
    const struct entry *entry;
    struct candidate best;
    size_t tiny; /* the number of such a term, or SIZE_MAX */
    pthread_mutex_t lock;
};

static inline struct candidate next_candidate(const struct entry *entry, struct walk *walk, size_t number)
{
    const enum reduction_kind kind = entry->reduction->kind;
    struct term term = fpi_next_term(entry, walk);
    /* Each search becomes one for the greatest. */
    term.negative = kind == FIND_MAX_ABS ? 0 : term.negative ^ (kind == FIND_MIN);
    const bool beats_all = kind == FIND_MAX_ABS && term.kind == KIND_NAN;
    const int standing = class_of(kind_as_operand(term.kind, entry->reduction->options), term.negative);
    return (struct candidate){term, beats_all ? FPA_CLASS_POS_INF + 1 : standing, number};
}

static inline bool beats(const struct candidate *a, const struct candidate *b)
{
    if (a->standing != b->standing) return a->standing > b->standing;
    int larger = 0;
    if (a->term.kind == KIND_REGULAR) {
        larger = (a->term.exponent > b->term.exponent) - (a->term.exponent < b->term.exponent);
        if (larger == 0) larger = mpn_cmp(a->term.factors[0], b->term.factors[0], (mp_size_t)a->term.sizes[0]);
    }
    return larger == 0 ? a->number < b->number : (larger < 0) == a->term.negative;
}

static unsigned search_share(void *context, size_t first, size_t end)
{
    struct contest *contest = context;
    if (first == end) return 0;
    struct walk walk = fpi_walk_from(contest->entry, first);
    struct candidate best = {.standing = -1};
    size_t tiny = SIZE_MAX;
    for (size_t t = first; t < end; t++) {
        const struct candidate candidate = next_candidate(contest->entry, &walk, t);
        if (beats(&candidate, &best)) best = candidate;
        if (candidate.term.kind == KIND_TINY) tiny = t;
        if (fpi_is_stopped(contest->entry->stop)) break;
    }
    pthread_mutex_lock(&contest->lock);
    if (beats(&best, &contest->best)) contest->best = best;
    if (tiny != SIZE_MAX) contest->tiny = tiny;
    pthread_mutex_unlock(&contest->lock);
    return 0;
}

void fpi_find_entry(const struct entry *entry)
{
    const struct reduction *reduction = entry->reduction;
    struct contest contest = {entry, {.standing = -1}, SIZE_MAX, PTHREAD_MUTEX_INITIALIZER};
    if (entry->shared)
        fpi_parallel(entry->count, entry->nanoseconds, search_share, &contest);
    else
        search_share(&contest, 0, entry->count);

    const size_t number = contest.best.number;
    ((int64_t *)reduction->result.storage->values)[entry->result] =
        reduction->kind == FIND_MAX_ABS ? (int64_t)number : fpi_walk_from(entry, number).a - reduction->a.starts.first;
    if (reduction->tinies)
        reduction->tinies[entry->result] =
            fpi_walk_from(entry, contest.tiny != SIZE_MAX ? contest.tiny : number).a - reduction->a.starts.first;
}
