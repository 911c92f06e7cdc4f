/* FPA_VERIFY: the GPU runs a *trial* on copies of the arrays, the native loop runs on the arrays themselves,
 * and the two are compared. */
#ifndef FPA_API_BODY_VERIFY_H
#define FPA_API_BODY_VERIFY_H

#include "ir/body.h"

bool fpi_verifies(void);

/* The caller frees the trial, which may be null, after a failure too. */
fpa_status_t fpi_make_trial(const struct body_run *run, struct body_run **made);
void fpi_free_trial(struct body_run *trial);

/* Fails with FPA_EDOMAIN, and names the first element that differs. */
fpa_status_t fpi_compare_with_trial(const struct body_run *run, const struct body_run *trial);

#endif
