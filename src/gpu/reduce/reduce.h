/* Reductions and matrix products on this thread's device, which must be current. */
#ifndef FPA_GPU_REDUCE_REDUCE_H
#define FPA_GPU_REDUCE_REDUCE_H

#include "gpu/runtime/device.h"
#include "ir/reduction.h"

/* FPA_MATMUL. A bad value is FPA_EINVAL. */
fpa_status_t fpi_read_matmul_setting(void);

/* A back end's reduce, add_partials and swap_rows. */
fpa_status_t fpi_launch_reduction(const struct reduction *reduction);
fpa_status_t fpi_launch_matmul(const struct matmul *product);
fpa_status_t fpi_launch_partials(const struct reduction *reduction, const struct partials *partials);
fpa_status_t fpi_launch_swaps(const struct row_swaps *swaps);

#endif
