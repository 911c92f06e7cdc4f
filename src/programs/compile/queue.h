/* The orders of fpa-compile, and the processes that compile them. */
#ifndef FPA_PROGRAMS_COMPILE_QUEUE_H
#define FPA_PROGRAMS_COMPILE_QUEUE_H

#include "gpu/driver/driver.h"

/* Compiles up to `slots` kernels at once. Returns when the program has ended, and the cache has what it had ordered. */
void serve(int socket, const struct driver *driver, long slots);

#endif
