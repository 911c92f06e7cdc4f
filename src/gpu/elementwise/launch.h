/* A list of one operation, each element in a group of lanes. This thread's device must be current. */
#ifndef FPA_GPU_ELEMENTWISE_LAUNCH_H
#define FPA_GPU_ELEMENTWISE_LAUNCH_H

#include "gpu/jit/kernel.h"

fpa_status_t fpi_launch_groups(const struct op_list *list, struct index_range range);

/* For the tuner: builds the kernels that a call on floats with this recipe launches for a long array. */
fpa_status_t fpi_build_for_long_arrays(const struct recipe *recipe);

#endif
