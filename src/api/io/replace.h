/* Replacing a file whole or not at all. */
#ifndef FPA_API_IO_REPLACE_H
#define FPA_API_IO_REPLACE_H

#include "core/status.h"

/* Writes the new contents, by fpi_write_all. */
typedef fpa_status_t (*fpi_contents)(int file, void *context);

/* Writes a temporary file beside the one that `path` leads to, syncs it and renames it. Symbolic links stay, and an
 * old file passes on its mode, and its owner where that is allowed. A failure leaves no trace. */
fpa_status_t fpi_replace_file(const char *path, fpi_contents contents, void *context);

fpa_status_t fpi_write_all(int file, const void *bytes, size_t size);

#endif
