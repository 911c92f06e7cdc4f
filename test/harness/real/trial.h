/* The differential harness: one call of the library on a batch, compared with the oracle. */
#ifndef FPA_TEST_TRIAL_H
#define FPA_TEST_TRIAL_H

#include "harness/real/batch.h"

/* Flags are sticky over a call, so only a call whose elements agree on them shows each element's. */
enum split { WHOLE_BATCH, BY_FLAGS, ONE_BY_ONE };

/* How to make the call. All zero is a plain call that rounds to nearest. Sets have a bit for each source. */
struct trial {
    fpa_rm_t mode;
    unsigned options;
    enum split split;
    unsigned scalars;  /* these sources have one element, that of the batch's first case */
    unsigned shared;   /* these are one array, with the values of the first of them; their precisions must agree */
    unsigned in_place; /* the array of this one source is also the destination; their precisions must agree */
    bool without_ternary;
    size_t copies; /* each case is repeated this often, so that it can have a warp to itself */
    size_t length; /* the cases are tiled up to this many elements */
};

/* Fails on any difference in value, class, sign of zero, ternary value or flags. Returns the rare branches taken.
 * Cases that share a call must have the same machine number. */
unsigned run_trial(const struct batch *batch, struct trial trial);

#endif
