/* Dispatches an operation to the kernels for groups of lanes, or to those for huge integers. */
#ifndef FPA_GPU_HUGE_OPERATIONS_H
#define FPA_GPU_HUGE_OPERATIONS_H

#include "gpu/runtime/device.h"

bool fpi_needs_huge(const struct op_list *list, const struct op *op);

/* Runs a list of one operation on either kind of kernel. This thread's device must be current. */
fpa_status_t fpi_launch(const struct op_list *list, struct index_range range);

#endif
