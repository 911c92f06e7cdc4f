/* Reading and writing a caller's stream, also where signals interrupt system calls. */
#ifndef FPA_API_IO_STREAM_H
#define FPA_API_IO_STREAM_H

#include "core/status.h"

/* Appends to the *size bytes at *bytes, until f ends or there are `limit`. The memory grows only as bytes arrive, and
 * has room for one more. The caller frees it, after a failure too. */
fpa_status_t fpi_read_stream(char **bytes, size_t *size, FILE *f, size_t limit);

/* The first sends on what the caller has written, and must come before the second, which passes by f's buffer. */
fpa_status_t fpi_flush_stream(FILE *f);
fpa_status_t fpi_write_stream(FILE *f, const void *bytes, size_t size);

#endif
