/* One operation on one element's integers, by GMP. */
#ifndef FPA_CPU_INTEGER_INTEGER_H
#define FPA_CPU_INTEGER_INTEGER_H

#include "host/evaluate.h"

/* A worker's numbers. They grow to what its operations need, so that elements allocate nothing. */
struct integer_scratch {
    mpz_t result, second;
    mpz_t work[2];
    size_t first_wrong; /* the least index that has had a wrong coefficient, or SIZE_MAX */
};

void fpi_init_scratch(struct integer_scratch *scratch);
void fpi_clear_scratch(struct integer_scratch *scratch);

/* As fpi_evaluate, for an integral operation. `second` matters only if it has two results. */
void fpi_evaluate_integer(struct evaluation *e, enum opcode code, struct value *r, const struct value *second,
                          const struct value *const *s);

/* Leaves the exact results in the scratch. Words and moduli come as integers, and `width` is the last source's. */
struct integer_sources {
    mpz_t value[MAX_SOURCES];
    fpa_prec_t width, result_width;
};
typedef void fpi_integer_routine(struct evaluation *e, const struct integer_sources *s);

/* modular.c */
fpi_integer_routine fpi_cpu_addmod, fpi_cpu_submod, fpi_cpu_mulmod, fpi_cpu_sqrmod, fpi_cpu_invert, fpi_cpu_powm;
fpi_integer_routine fpi_cpu_to_mont, fpi_cpu_from_mont, fpi_cpu_mont_mul, fpi_cpu_mont_sqr;

#endif
