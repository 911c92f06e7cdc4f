/* One operation on one element, by MPFR. All of it needs MPFR's widest exponent range, which fpi_parallel sets. */
#ifndef FPA_HOST_EVALUATE_H
#define FPA_HOST_EVALUATE_H

#include "host/value.h"
#include "ir/op.h"

struct evaluation {
    struct integer_scratch *scratch; /* for operations on integers */
    unsigned options;
    unsigned flags;       /* raised so far */
    uint64_t index, pass; /* of the element, and of the innermost loop */
};

/* Writes r's number, rounded in `mode`, and returns MPFR's ternary value. If it sets r's kind to other than regular,
 * that and the sign are the result. */
typedef int (*fpi_rounded)(struct value *r, const void *arguments, mpfr_rnd_t mode);

/* The precision of the number that fpi_round gives to `compute`. */
static inline fpa_prec_t fpi_computed_prec(const struct value *r, fpa_rm_t mode)
{
    return mpfr_get_prec(r->number) + (mode == FPA_RNDNA);
}

/* Makes r from `compute` in any mode, and applies the exponent range. This is the host's one rounding routine. */
void fpi_round(struct evaluation *e, struct value *r, fpi_rounded compute, const void *arguments, fpa_rm_t mode);

/* The second half of fpi_round: applies the range to a result with MPFR's `ternary` value, and raises its flags. */
void fpi_conclude(struct evaluation *e, struct value *r, int ternary, fpa_rm_t mode);

/* r has its limbs, and may be one of the sources. A machine number is left in r->bits. */
void fpi_evaluate(struct evaluation *e, enum opcode code, struct value *r, const struct value *const *sources,
                  fpa_rm_t mode);

/* The same for an operation of any kind, whose sources may be marked zeros. `second` is for a paired one. */
void fpi_apply(struct evaluation *e, enum opcode code, struct value *r, struct value *second,
               const struct value *const *given, fpa_rm_t mode);

/* The MPFR function that is the whole of an operation when its sources are regular, if there is one. */
struct twin {
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};
struct twin fpi_twin(enum opcode code);

#endif
