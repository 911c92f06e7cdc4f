/* The routines that evaluate one operation on one element. ir/table.h maps the opcodes to them. */
#ifndef FPA_HOST_ROUTINES_H
#define FPA_HOST_ROUTINES_H

#include "host/evaluate.h"

typedef const struct value *const *sources;

/* A routine that does its own rounding, if it needs any, and so does not go through fpi_round. */
typedef void fpi_routine(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode);

typedef void fpi_pair_routine(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode);

/* What fpi_rounded points to. */
typedef int fpi_rounded_routine(struct value *r, const void *arguments, mpfr_rnd_t mode);

/* bessel.c */
int fpi_jn(mpfr_ptr r, long n, mpfr_srcptr x, mpfr_rnd_t mode);
int fpi_yn(mpfr_ptr r, long n, mpfr_srcptr x, mpfr_rnd_t mode);

/* compare.c */
fpi_routine fpi_cpu_cmp, fpi_cpu_cmpabs, fpi_cpu_sgn, fpi_cpu_classify, fpi_cpu_min, fpi_cpu_max, fpi_cpu_select;
fpi_routine fpi_cpu_less, fpi_cpu_lessequal, fpi_cpu_equal, fpi_cpu_unordered, fpi_cpu_lessgreater_p,
    fpi_cpu_total_order_p;

/* confine.c */
fpi_routine fpi_cpu_confine;

/* foreign.c */
fpi_routine fpi_cpu_map, fpi_cpu_reldiff, fpi_cpu_eq, fpi_cpu_can_round;

/* function.c. The first is for the rows FUNCTION of ir/table.h. */
void fpi_unary_function(struct evaluation *e, enum opcode code, struct value *r, const struct value *x, fpa_rm_t mode);
fpi_rounded_routine fpi_cpu_power, fpi_cpu_angle, fpi_cpu_hypotenuse, fpi_cpu_rootn, fpi_cpu_atan2u;
fpi_rounded_routine fpi_cpu_mul_q, fpi_cpu_add_q;
int fpi_powr(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode);

/* indexed.c */
fpi_routine fpi_cpu_take, fpi_cpu_put;

/* pair.c */
fpi_pair_routine fpi_cpu_sin_cos, fpi_cpu_sinh_cosh, fpi_cpu_modf, fpi_cpu_frexp, fpi_cpu_fmodquo, fpi_cpu_remquo;
fpi_pair_routine fpi_cpu_lgamma;

/* predicates.c */
fpi_routine fpi_cpu_is_among, fpi_cpu_integer_p, fpi_cpu_signbit, fpi_cpu_fits, fpi_cpu_min_prec;

/* export.c */
fpi_routine fpi_cpu_get_d, fpi_cpu_get_flt, fpi_cpu_get_si, fpi_cpu_get_ui, fpi_cpu_get_exp;
fpi_routine fpi_cpu_get_fraction, fpi_cpu_get_scale;

/* generate.c */
fpi_routine fpi_cpu_index, fpi_cpu_pass, fpi_cpu_urandom;

/* r = an integer, to nearest. */
void fpi_cpu_set_integer(struct evaluation *e, struct value *r, uint64_t n);
void fpi_cpu_set_signed(struct evaluation *e, struct value *r, int64_t n);

/* neighbour.c */
fpi_routine fpi_cpu_rint, fpi_cpu_rint_then, fpi_cpu_next, fpi_cpu_nexttoward, fpi_cpu_set_exp;

/* mpfr_rint in any mode, ties-away included. A tiny x rounds as +-1/4 does. */
int fpi_round_to_integer(mpfr_ptr r, const struct value *x, fpa_rm_t mode);

#endif
