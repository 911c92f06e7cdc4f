/* From the arguments of a sum, a dot or an extreme to the reduction that a back end takes. */
#ifndef FPA_API_LINALG_REDUCE_H
#define FPA_API_LINALG_REDUCE_H

#include "ir/reduction.h"

/* A reduction's result, and its sources in one shape. Without a second source, b is a. */
struct operands {
    struct fpa_array r, a, b;
};

/* Checks a public call's arguments. Only a dot has b. */
fpa_status_t fpi_take_reduction(struct operands *x, enum reduction_kind kind, fpa_srcptr r, fpa_srcptr a, fpa_srcptr b,
                                fpa_rm_t mode);

/* Reduces over the axes where r's extent is 1. Entries keep their row-major order. Terms keep theirs for FIND_MAX_ABS,
 * and otherwise go forward through a's storage, by the shortest strides first. */
struct reduction fpi_reduction_along(enum reduction_kind kind, struct operands x, fpa_rm_t mode);

#endif
