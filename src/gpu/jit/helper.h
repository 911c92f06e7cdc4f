/* Starting fpa-compile, the process that compiles kernels while the program goes on. */
#ifndef FPA_GPU_JIT_HELPER_H
#define FPA_GPU_JIT_HELPER_H

#include <limits.h>

#include "core/status.h"

fpa_status_t fpi_find_helper(char path[PATH_MAX]);

/* How many kernels it compiles at once. */
int fpi_helper_slots(void);

/* Gives the socket on which it takes orders (message.h). It is no child of this process, which therefore never has to
 * wait for it. */
fpa_status_t fpi_start_helper(int *socket);

#endif
