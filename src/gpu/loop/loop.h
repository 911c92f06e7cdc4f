/* Recorded loops on this thread's device, which must be current. */
#ifndef FPA_GPU_LOOP_LOOP_H
#define FPA_GPU_LOOP_LOOP_H

#include "gpu/runtime/device.h"

/* A recorded loop: as one kernel, or where that cannot be, call by call. */
fpa_status_t fpi_launch_loop(const struct op_list *list, uint64_t passes);
fpa_status_t fpi_replay_loop(const struct op_list *list, uint64_t passes);

#endif
