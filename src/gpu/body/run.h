/* Runs a loop body on this thread's device, which is current. */
#ifndef FPA_GPU_BODY_RUN_H
#define FPA_GPU_BODY_RUN_H

#include "ir/body.h"

fpa_status_t fpi_launch_body(struct body_run *run);

#endif
