/* Reading the rest of a stream into memory. */
#ifndef FPA_IO_STREAM_H
#define FPA_IO_STREAM_H

#include "core/status.h"

/* Gives the text without its byte-order mark, and with a null byte after its `size` bytes. UTF-16 and UTF-32 become
 * UTF-8, and other bytes stay as they are. The caller frees it, after a failure too. */
fpa_status_t fpi_read_stream(char **text, size_t *size, FILE *f);

#endif
