/* Reading the rest of a stream into memory. */
#ifndef FPA_IO_STREAM_H
#define FPA_IO_STREAM_H

#include "core/status.h"

/* Makes a null *text into a string without a byte-order mark. UTF-16 and UTF-32 become UTF-8, and other bytes stay as
 * they are. The caller frees it, after a failure too. */
fpa_status_t fpi_read_stream(char **text, FILE *f);

#endif
