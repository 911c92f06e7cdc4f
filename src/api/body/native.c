/* Each thread starts with the iterations that OpenMP's static schedule would give it, which keeps its data in its own
 * cache from one loop to the next. It takes them in chunks, and then helps with the others'. */
#include "api/body/native.h"

#include <stdlib.h>
#include <string.h>

/* Chunks in a hand. The iterations that a GPU has left are often few and close together, so they get more.
 * So do those that wait for a kernel, since a thread finishes its chunk before it gives way. */
enum { CHUNKS = 32, SMALL_CHUNKS = 1024, MOST_WAITING_ITERATIONS = 256 };

struct hand {
    _Alignas(64) atomic_size_t next;
    size_t first, end;
};

/* What a share's `state` holds. */
struct progress {
    unsigned flags;   /* the thread's own */
    int hands_left;   /* that may still have iterations, plus one; 0 at first */
    size_t next, end; /* the rest of its chunk */
    struct mpfr_settings own;
};
_Static_assert(sizeof(struct progress) <= sizeof((struct fpa_share_ *)0)->state, "a share has room for it");

struct mpfr_settings fpi_mpfr_settings(void)
{
    return (struct mpfr_settings){mpfr_get_default_prec(), mpfr_get_default_rounding_mode(), mpfr_get_emin(),
                                  mpfr_get_emax()};
}

/* Puts settings and flags in place, and returns the flags that were there. */
static unsigned exchange(const struct mpfr_settings *settings, unsigned flags)
{
    const unsigned raised = mpfr_flags_save();
    mpfr_flags_restore(flags, MPFR_FLAGS_ALL);
    mpfr_set_default_prec(settings->prec);
    mpfr_set_default_rounding_mode(settings->mode);
    mpfr_set_emin(settings->emin);
    mpfr_set_emax(settings->emax);
    return raised;
}

fpa_status_t fpi_begin_deal(struct deal *deal, const struct body_run *run, int most_threads)
{
    const size_t hands = most_threads > 1 ? (size_t)most_threads : 1;
    *deal = (struct deal){run, run->count / hands / (run->states || run->arrival ? SMALL_CHUNKS : CHUNKS) + 1,
                          (int)hands, aligned_alloc(_Alignof(struct hand), hands * sizeof(struct hand)), 0};
    if (!deal->hands) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    if (run->arrival && deal->chunk > MOST_WAITING_ITERATIONS) deal->chunk = MOST_WAITING_ITERATIONS;
    for (size_t k = 0, first = 0; k < hands; first = deal->hands[k++].end)
        deal->hands[k] = (struct hand){first, first, first + run->count / hands + (k < run->count % hands)};
    return FPA_OK;
}

fpa_status_t fpi_note_dealt(const struct deal *deal, struct body_run *run)
{
    bool is_whole = true;
    for (int k = 0; k < deal->hand_count; k++) is_whole &= deal->hands[k].next >= deal->hands[k].end;
    if (is_whole) {
        run->for_host = 0;
        return FPA_OK;
    }
    if (!run->states) {
        run->states = malloc(run->count);
        if (!run->states) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
        memset(run->states, ITERATION_FOR_HOST, run->count);
    }
    for (const struct hand *hand = deal->hands; hand < deal->hands + deal->hand_count; hand++) {
        const size_t end = hand->next < hand->end ? hand->next : hand->end;
        for (size_t i = hand->first; i < end; i++) run->for_host -= run->states[i] == ITERATION_FOR_HOST;
        memset(run->states + hand->first, ITERATION_DONE, end - hand->first);
    }
    return FPA_OK;
}

static bool take_chunk(struct deal *deal, int thread, struct progress *p)
{
    if (deal->run->arrival && *deal->run->arrival) return false;
    for (; p->hands_left > 1; p->hands_left--) {
        struct hand *hand = &deal->hands[(thread + deal->hand_count + 1 - p->hands_left) % deal->hand_count];
        if (atomic_load_explicit(&hand->next, memory_order_relaxed) >= hand->end) continue;
        const size_t first = atomic_fetch_add_explicit(&hand->next, deal->chunk, memory_order_relaxed);
        if (first >= hand->end) continue;
        p->next = first;
        p->end = hand->end - first < deal->chunk ? hand->end : first + deal->chunk;
        return true;
    }
    return false;
}

/* Moves to the next iteration that is to run. */
static bool advance(struct deal *deal, int thread, struct progress *p)
{
    const uint8_t *states = deal->run->states;
    while (p->next < p->end || take_chunk(deal, thread, p)) {
        if (!states) return true;
        const uint8_t *found = memchr(states + p->next, ITERATION_FOR_HOST, p->end - p->next);
        p->next = found ? (size_t)(found - states) : p->end;
        if (found) return true;
    }
    return false;
}

/* A body that neither reads the flags nor changes a setting cannot tell that iterations share them. */
bool fpi_take_share(struct deal *deal, struct fpa_share_ *share)
{
    const struct body_run *run = deal->run;
    const bool one_by_one = run->body->translation.uses_state;
    struct progress p;
    memcpy(&p, share->state, sizeof p);
    const bool is_first = p.hands_left == 0;
    if (is_first) {
        p = (struct progress){.hands_left = deal->hand_count + 1, .own = fpi_mpfr_settings()};
        p.flags = exchange(&run->settings, 0);
    }
    const bool has_more = advance(deal, share->thread, &p);
    const unsigned raised = !has_more                 ? exchange(&p.own, p.flags)
                            : one_by_one && !is_first ? exchange(&run->settings, 0)
                                                      : 0;
    if (raised & ~deal->flags) deal->flags |= raised;

    share->first = p.next;
    share->end = p.next = one_by_one || run->states ? p.next + 1 : p.end;
    memcpy(share->state, &p, sizeof p);
    return has_more;
}
