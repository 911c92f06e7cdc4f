/* What operations on secrets need above the back ends: copies that are wiped, and the verdicts of their checks. */
#ifndef FPA_IR_SECRET_H
#define FPA_IR_SECRET_H

#include "ir/op.h"

/* Makes a row of integers or moduli, with undefined values, that is wiped when it is released. */
fpa_status_t fpi_secret_create(struct fpa_array *x, enum format format, fpa_prec_t width, size_t count);

/* Copies a row x, or its one element, to each element of r. Their formats are one, and if r is wider its high quads
 * stay as they are. */
fpa_status_t fpi_secret_copy(struct fpa_array r, struct fpa_array x);

/* Makes such a row as a copy of x. The caller releases it, even after a failure. */
fpa_status_t fpi_secret_clone(struct fpa_array *r, const struct fpa_array *x);

/* As fpi_submit, but a source that overlaps a result is copied in that way. */
fpa_status_t fpi_submit_secret(enum opcode code, const struct operand *operands);

/* Runs an operation that gives a small number for each element, and finds the first element with each number under
 * `kinds`, or SIZE_MAX. The sources are rows that broadcast to `count`. It waits. */
fpa_status_t fpi_find_firsts(size_t *firsts, int kinds, enum opcode code, const struct operand *sources, size_t count);

/* A key is the sources of OP_WRONG_COEFFICIENT, which are those of OP_RECOMBINE from FIRST_OF_KEY on. */
enum { FIRST_OF_KEY = 2, KEY_OPERANDS = 3 };

/* FPA_EDOMAIN, unless the index of the first wrong coefficient is SIZE_MAX. */
fpa_status_t fpi_coefficient_status(size_t first_wrong);

/* Checks the keys of elements first to end - 1 of a shape. It waits. */
fpa_status_t fpi_check_coefficients(const struct operand *key, const struct shape *shape, size_t first, size_t end);

/* Before a run, checks the keys that every element will use as they are now. The back ends check the others. */
fpa_status_t fpi_check_loop_coefficients(const struct op_list *list);

#endif
