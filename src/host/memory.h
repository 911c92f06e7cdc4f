/* The host's memory. A system that overcommits grants too much and then kills the process, and GMP aborts when it is
 * refused, so large needs are compared with what is left beforehand. */
#ifndef FPA_HOST_MEMORY_H
#define FPA_HOST_MEMORY_H

#include "core/status.h"

/* The bytes that this process can still allocate, or SIZE_MAX if `wanted` is too small to be worth checking. */
size_t fpi_host_bytes_left(size_t wanted);

/* Memory for free(), aligned to 64 bytes. Most pages of a large block are resident when it returns. */
fpa_status_t fpi_host_allocate(void **address, size_t bytes);

#endif
