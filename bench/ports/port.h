/* Whole programs as a user ports them from MPFR to array calls and recordings. Like ported code they check only their
 * read-backs, which any earlier refusal reaches. */
#ifndef BENCH_PORT_H
#define BENCH_PORT_H

#include <stdlib.h>

#include "bodies/program.h"

struct port {
    const char *name;
    const struct program *original; /* makes the inputs */
    struct sizes small, full;       /* if not given, the original's */

    /* With its allocations and transfers. Null means the original's loop by FPA_PARALLEL_FOR. */
    void (*by_fpa)(struct run *run);

    /* On all cores. Null means the original's loop by OpenMP. */
    void (*by_mpfr)(struct run *run);

    /* If the port's dots are exact and by_mpfr's are not: the MPFR loop that has the port's bits. */
    void (*by_exact_dots)(struct run *run);
};

extern const struct port fft_port, lorenz_port, one_orbit_port, quadrature_port, quadrature_by_levels_port,
    erf_quadrature_port, stencil_port, sparse_port, julia_port, aberth_port, exp_check_port, sin_check_port;

enum { PORTS = 16 };
extern const struct port *const ports[PORTS];

/* ---- For the ports ---- */

struct host_array *array_named(struct run *run, const char *name);

/* Handles, which last until clear_handles. */
fpa_ptr new_array(long count, fpa_prec_t bits);
fpa_ptr new_matrix(long rows, long cols, fpa_prec_t bits);
fpa_ptr new_copy(mpfr_t *numbers, long count);
fpa_ptr new_temp(fpa_prec_t bits);
fpa_ptr new_view(fpa_ptr x, long first, long count, long stride);
fpa_ptr new_view2(fpa_ptr x, long first, long rows, long row_stride, long cols, long col_stride);
fpa_loop_ptr begin_recording(void);
void clear_handles(void);

/* Zeros on the host, which one free() ends. */
mpfr_t *new_numbers(long count, fpa_prec_t bits);

/* r = their exact sum, rounded once. */
void sum_numbers(mpfr_ptr r, mpfr_t *terms, long count);

#endif
