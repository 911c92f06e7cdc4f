/* The hybrid back end's calls that need kernels. */
#ifndef FPA_HYBRID_TASKS_H
#define FPA_HYBRID_TASKS_H

#include "core/backend.h"

fpa_status_t fpi_hybrid_run(const struct op_list *list, uint64_t passes);
fpa_status_t fpi_hybrid_reduce(const struct reduction *reduction);
fpa_status_t fpi_hybrid_matmul(const struct matmul *product);
fpa_status_t fpi_hybrid_add_partials(const struct reduction *reduction, const struct partials *partials);
fpa_status_t fpi_hybrid_swap_rows(const struct row_swaps *swaps);
fpa_status_t fpi_hybrid_sweep(const struct line_sweep *sweep);
fpa_status_t fpi_hybrid_butterflies(const struct butterflies *pass);
fpa_status_t fpi_hybrid_locate(const struct locating *locating);
fpa_status_t fpi_hybrid_run_leaf(const struct leaf *leaf);

#endif
