/* Reading one number from text. Both functions need MPFR's widest exponent range, which fpi_parallel sets. */
#ifndef FPA_FPA_PARSE_H
#define FPA_FPA_PARSE_H

#include "cpu/evaluate.h"

/* Null if all of `text` is a number; otherwise where it stops being one. */
const char *fpi_find_fault(const char *text, int base);

/* `text` has no fault. */
void fpi_parse(struct evaluation *e, struct value *r, const char *text, int base, fpa_rm_t mode);

#endif
