/* Deals a run's iterations to the program's own threads, and gives each iteration the caller's MPFR settings. */
#ifndef FPA_API_BODY_NATIVE_H
#define FPA_API_BODY_NATIVE_H

#include <fpa/parallel_calls.h>

#include "ir/body.h"

struct deal {
    const struct body_run *run; /* all its iterations if it has no states, and otherwise those for the host */
    size_t chunk;
    int hand_count;
    struct hand *hands;
    atomic_uint flags; /* of the iterations */
};

struct mpfr_settings fpi_mpfr_settings(void);

/* The caller frees `hands`. */
fpa_status_t fpi_begin_deal(struct deal *deal, const struct body_run *run, int most_threads);

/* Takes a round's iterations off the run. A round ends early when the run's kernel arrives. */
fpa_status_t fpi_note_dealt(const struct deal *deal, struct body_run *run);

/* As fpa_parallel_take_. When it returns false, the thread has its own settings and flags back. */
bool fpi_take_share(struct deal *deal, struct fpa_share_ *share);

#endif
