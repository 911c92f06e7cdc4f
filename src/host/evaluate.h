/* One operation on one element, by MPFR. All of it needs MPFR's widest exponent range, which fpi_parallel sets. */
#ifndef FPA_HOST_EVALUATE_H
#define FPA_HOST_EVALUATE_H

#include "host/value.h"
#include "ir/op.h"

struct evaluation {
    struct integer_scratch *scratch; /* for operations on integers */
    unsigned options;
    unsigned flags;       /* raised so far */
    uint64_t index, pass; /* the element's index, and the iteration of the innermost recorded loop */
};

/* An operation for fpi_round. It writes r's number, rounded in `mode`, and returns MPFR's ternary value. For a special
 * result it may set r's kind and sign instead. If it ignores a tiny operand, it sets r->ternary to the direction of
 * that error. */
typedef int (*fpi_rounded)(struct value *r, const void *arguments, mpfr_rnd_t mode);

/* The precision of the number that fpi_round gives to `compute`. */
static inline fpa_prec_t fpi_computed_prec(const struct value *r, fpa_rm_t mode)
{
    return mpfr_get_prec(r->number) + (mode == FPA_RNDNA);
}

/* Sets r to the result of `compute` in any mode, ties-away included, and applies fpa's exponent range. This is the
 * host's one rounding routine. */
void fpi_round(struct evaluation *e, struct value *r, fpi_rounded compute, const void *arguments, fpa_rm_t mode);

/* The second half of fpi_round: applies the range to a result with MPFR's `ternary` value, and raises its flags. */
void fpi_conclude(struct evaluation *e, struct value *r, int ternary, fpa_rm_t mode);

/* The same as fpi_round, for a `compute` that raises MPFR's divide-by-zero flag at a pole. */
void fpi_round_function(struct evaluation *e, struct value *r, fpi_rounded compute, const void *arguments,
                        fpa_rm_t mode);

/* Evaluates an operation on floats. r must be bound to limbs, and may be one of the sources. A result that is a machine
 * number is left in r->bits. */
void fpi_evaluate(struct evaluation *e, enum opcode code, struct value *r, const struct value *const *sources,
                  fpa_rm_t mode);

/* The same for one with two results. */
void fpi_evaluate_pair(struct evaluation *e, enum opcode code, struct value *r, struct value *second,
                       const struct value *const *sources, fpa_rm_t mode);

/* The same for one on complex numbers, which has one result or two. */
void fpi_evaluate_complex(struct evaluation *e, enum opcode code, struct value *r, struct value *second,
                          const struct value *const *sources, fpa_rm_t mode);

/* The same for any operation, with the rule for marked zeros applied. `second` takes the second result, if there is
 * one. */
void fpi_apply(struct evaluation *e, enum opcode code, struct value *r, struct value *second,
               const struct value *const *given, fpa_rm_t mode);

/* The MPFR function that is the whole of an operation when its sources are regular, if there is one. */
struct twin {
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};
struct twin fpi_twin(enum opcode code);

#endif
