/* Reductions and matrix products on this thread's device, which must be current. */
#ifndef FPA_GPU_REDUCE_REDUCE_H
#define FPA_GPU_REDUCE_REDUCE_H

#include "gpu/runtime/device.h"
#include "ir/lines.h"
#include "ir/reduction.h"

/* The GPU's versions of the back end's entry points in core/backend.h. */
fpa_status_t fpi_launch_reduction(const struct reduction *reduction);
fpa_status_t fpi_launch_matmul(const struct matmul *product);
fpa_status_t fpi_launch_partials(const struct reduction *reduction, const struct partials *partials);
fpa_status_t fpi_launch_leaf(const struct leaf *leaf);
fpa_status_t fpi_launch_swaps(const struct row_swaps *swaps);
fpa_status_t fpi_launch_fold(const struct line_sweep *sweep);
fpa_status_t fpi_launch_sort(const struct line_sweep *sweep);
fpa_status_t fpi_launch_butterflies(const struct butterflies *pass);
fpa_status_t fpi_launch_locating(const struct locating *locating);

#endif
