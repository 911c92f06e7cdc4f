/* One operation on one element's secrets. */
#ifndef FPA_CPU_INTEGER_SECRET_H
#define FPA_CPU_INTEGER_SECRET_H

#include "host/routines.h"

/* As fpi_evaluate_integer. */
typedef void fpi_secret_routine(struct evaluation *e, struct value *r, const struct value *second, sources s);
void fpi_evaluate_secret(struct evaluation *e, enum opcode code, struct value *r, const struct value *second,
                         sources s);

/* Stores x mod 2^width, and raises the flag if that is not x. x may be r's own limbs. */
void fpi_store_secret(struct evaluation *e, const struct value *r, const mp_limb_t *x, size_t size);

/* secret_curve.c */
fpi_secret_routine fpi_cpu_off_curve, fpi_cpu_ec_mul;

#endif
