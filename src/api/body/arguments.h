/* Checks the arguments of FPA_PARALLEL_FOR, and finds what keeps a run from the GPU. */
#ifndef FPA_API_BODY_ARGUMENTS_H
#define FPA_API_BODY_ARGUMENTS_H

#include <fpa/parallel_calls.h>

#include "ir/body.h"

/* Fills the run's arguments. A failure is an error on every back end. */
fpa_status_t fpi_take_arguments(struct body_run *run, const struct fpa_argument_ *given, int count);

/* Fails, with the cause, if a kernel might not give the native loop's results. */
fpa_status_t fpi_check_for_kernel(const struct body_run *run, const struct fpa_text_ *text,
                                  const struct fpa_argument_ *given);

/* One of the two arrays is written, and they have an element in common. */
bool fpi_conflict(const struct body_argument *a, const struct body_argument *b);

#endif
