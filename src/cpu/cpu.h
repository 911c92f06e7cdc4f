/* The CPU back end: MPFR on the stored limbs, on the pool of threads. */
#ifndef FPA_CPU_CPU_H
#define FPA_CPU_CPU_H

#include <omp.h>

#include "core/backend.h"
#include "ir/lines.h"
#include "ir/op.h"
#include "ir/reduction.h"

extern const struct backend fpi_cpu_backend;

/* These need only that the operands are in host memory, whichever back end the process has. They refuse, before they
 * write anything, work for which the host has too little memory. */
fpa_status_t fpi_cpu_run(const struct op_list *list, uint64_t passes);

/* Some elements of a loop, from a pass on. An operand with `positions` has one for each of these, in order. */
struct selection {
    size_t count;
    const uint64_t *indices; /* row-major, in the list's shape; null for all */
    uint64_t first_pass, end_pass;
};
fpa_status_t fpi_cpu_run_selection(const struct op_list *list, const struct selection *selection);

/* These fail only for want of memory. */
fpa_status_t fpi_cpu_sweep(const struct line_sweep *sweep);
fpa_status_t fpi_cpu_butterflies(const struct butterflies *pass);
fpa_status_t fpi_cpu_locate(const struct locating *locating);

/* These cannot fail. */
fpa_status_t fpi_cpu_reduce(const struct reduction *reduction);
fpa_status_t fpi_cpu_matmul(const struct matmul *product);
fpa_status_t fpi_cpu_add_partials(const struct reduction *reduction, const struct partials *partials);
fpa_status_t fpi_cpu_swap_rows(const struct row_swaps *swaps);

/* Estimates for a call by this thread, from shapes and precisions alone. */
struct host_time {
    double seconds;  /* the wall time if no loop breaks, within a factor of about three */
    double unbroken; /* the seconds of the longest step that fpi_thread.stop cannot interrupt */
};
struct host_time fpi_cpu_run_time(const struct op_list *list, uint64_t passes);
struct host_time fpi_cpu_reduce_time(const struct reduction *reduction);
struct host_time fpi_cpu_sweep_time(const struct line_sweep *sweep);
struct host_time fpi_cpu_butterflies_time(const struct butterflies *pass);
/* The first that is asked of a large product opens the BLAS, which takes some milliseconds. */
struct host_time fpi_cpu_matmul_time(const struct matmul *product);

/* The most threads that `count` elements can use. */
static inline size_t fpi_most_workers(size_t count)
{
    return count < (size_t)omp_get_max_threads() ? count : (size_t)omp_get_max_threads();
}

/* Where in its place an operand's element at a row-major index of the list is. `selected` is its number among those
 * that run. */
static inline ptrdiff_t fpi_position(const struct op_list *list, const struct operand *operand, size_t index,
                                     size_t selected)
{
    if (operand->positions) return operand->positions[selected];
    return fpi_offset(&list->shape, &operand->array.shape, index);
}

#endif
