/* What a checkpoint of fpa-eigen holds: the results of all factorisations and solves so far, each under a key that says
 * what was asked, and the factors at hand. A resumed run starts from the beginning and recalls those results, so the
 * search needs no state of its own. Without --checkpoint nothing is noted. All the ranks make each call. */
#ifndef FPA_EIGEN_JOURNAL_H
#define FPA_EIGEN_JOURNAL_H

#include "factors.h"

/* After checkpoint_start. */
void journal_start(void);
void journal_end(void);

/* x is alike on every rank. Only the leader's key counts. */
void note(const char *key, fpa_ptr x);
bool recall(const char *key, fpa_ptr x);

/* If the checkpoint's factors have this key, whole or not, loads them. It can do so once. */
void recall_factors(const char *key, struct factors *factors);

/* Lists the journal and these factors. */
void keep_journal(struct archive *archive, const char *key, struct factors *factors);

#endif
