/* The tables of abi/functions.h, made with MPFR once for each device and working width. */
#ifndef FPA_GPU_ELEMENTWISE_FUNCTION_TABLES_H
#define FPA_GPU_ELEMENTWISE_FUNCTION_TABLES_H

#include <stdbool.h>

#include "core/status.h"

/* `width` is in 32-bit words. With `special` they serve the special functions too. This thread's device is current. The
 * tables last as long as the process. */
fpa_status_t fpi_function_tables(int width, bool special, const uint32_t **tables);

#endif
