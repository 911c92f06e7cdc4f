/* A checkpoint of fpa-eigen holds the current factors and a journal: the results of all factorisations and solves so
 * far, each under a key that describes its input. A resumed run starts from the beginning and looks those results up,
 * so the search needs no state of its own. Without --checkpoint nothing is stored. Every call is collective. */
#ifndef FPA_EIGEN_JOURNAL_H
#define FPA_EIGEN_JOURNAL_H

#include "factors.h"

/* After checkpoint_start. */
void journal_start(void);
void journal_end(void);

/* `note` stores x under the key, and `recall` returns whether it has loaded x. x is the same on every rank. Only the
 * leader's key counts. */
void note(const char *key, fpa_ptr x);
bool recall(const char *key, fpa_ptr x);

/* Loads the checkpoint's factors, finished or not, if they have this key. It closes the checkpoint, so only the first
 * call can. */
void recall_factors(const char *key, struct factors *factors);

/* Saves the journal and these factors. */
void keep_journal(struct archive *archive, const char *key, struct factors *factors);

#endif
