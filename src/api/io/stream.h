/* Reading and writing a caller's stream, also where signals interrupt system calls. */
#ifndef FPA_API_IO_STREAM_H
#define FPA_API_IO_STREAM_H

#include "core/status.h"

/* Appends to the *size bytes at *bytes, until f ends or there are `limit`. The memory grows only as bytes arrive, and
 * has room for one more. The caller frees it, after a failure too. */
fpa_status_t fpi_read_stream(char **bytes, size_t *size, FILE *f, size_t limit);

/* Flushes what the caller has written to f. Call it before the first fpi_write_stream. */
fpa_status_t fpi_flush_stream(FILE *f);
/* Writes to f's descriptor, bypassing its buffer, and retries after signals. */
fpa_status_t fpi_write_stream(FILE *f, const void *bytes, size_t size);

#endif
