/* The routines that evaluate one operation on one element. ir/table.h maps the opcodes to them. */
#ifndef FPA_HOST_ROUTINES_H
#define FPA_HOST_ROUTINES_H

#include "host/evaluate.h"

typedef const struct value *const *sources;

/* A routine that does its own rounding, if it needs any, and so does not go through fpi_round. */
typedef void fpi_routine(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode);

/* compare.c */
fpi_routine fpi_cpu_cmp, fpi_cpu_cmpabs, fpi_cpu_sgn, fpi_cpu_classify, fpi_cpu_min, fpi_cpu_max, fpi_cpu_select;
fpi_routine fpi_cpu_less, fpi_cpu_lessequal, fpi_cpu_equal, fpi_cpu_unordered;

/* export.c */
fpi_routine fpi_cpu_get_d, fpi_cpu_get_flt, fpi_cpu_get_si, fpi_cpu_get_ui, fpi_cpu_get_exp;
fpi_routine fpi_cpu_get_fraction, fpi_cpu_get_scale;

/* generate.c */
fpi_routine fpi_cpu_index, fpi_cpu_pass, fpi_cpu_urandom;

/* r = an integer, to nearest. */
void fpi_cpu_set_integer(struct evaluation *e, struct value *r, uint64_t n);

/* neighbour.c */
fpi_routine fpi_cpu_rint, fpi_cpu_next;

/* mpfr_rint in any mode, ties-away included. A tiny x rounds as +-1/4 does. */
int fpi_round_to_integer(mpfr_ptr r, const struct value *x, fpa_rm_t mode);

#endif
