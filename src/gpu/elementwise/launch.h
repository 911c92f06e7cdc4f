/* A list of one operation, each element in a group of lanes. This thread's device must be current. */
#ifndef FPA_GPU_ELEMENTWISE_LAUNCH_H
#define FPA_GPU_ELEMENTWISE_LAUNCH_H

#include "gpu/jit/kernel.h"

fpa_status_t fpi_launch_groups(const struct op_list *list, struct index_range range);

/* For the tuner: builds the two kernels of a long array's quotients or roots on the tensor cores. */
fpa_status_t fpi_build_seeded(const struct recipe *recipe);

#endif
