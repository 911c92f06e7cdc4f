/* Elementary and special functions of one element.
 * docs/reference/functions.md says what they make of tiny arguments. */
#ifndef FPA_HOST_FUNCTION_H
#define FPA_HOST_FUNCTION_H

#include "host/evaluate.h"

static inline bool fpi_is_function(enum opcode code)
{
    return fpi_operations[code].route != ON_DEVICE;
}

/* As fpi_evaluate. `second` is the second result of a paired operation, and may be a source too. */
void fpi_evaluate_function(struct evaluation *e, enum opcode code, struct value *r, struct value *second,
                           const struct value *const *sources, fpa_rm_t mode);

#endif
