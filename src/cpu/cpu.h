/* The CPU back end: MPFR on the stored limbs, with OpenMP. */
#ifndef FPA_CPU_CPU_H
#define FPA_CPU_CPU_H

#include "core/backend.h"

extern const struct backend fpi_cpu_backend;

fpa_status_t fpi_cpu_run(const struct op_list *list);
fpa_status_t fpi_cpu_run_loop(const struct op_list *list, uint64_t passes);

/* Where the element of that row, column and row-major index is. */
static inline ptrdiff_t fpi_position(const struct place *place, size_t row, size_t col, size_t index)
{
    return place->positions ? place->positions[index]
                            : (ptrdiff_t)row * place->row_step + (ptrdiff_t)col * place->col_step;
}

#endif
