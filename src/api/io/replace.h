/* Replacing the file that a user's path leads to. */
#ifndef FPA_API_IO_REPLACE_H
#define FPA_API_IO_REPLACE_H

#include "core/replacement.h"

/* Follows the path's symbolic links, also to a file that does not exist yet. It refuses anything but a regular file
 * that could be opened for writing. */
FPI_SHARED fpa_status_t fpi_find_target(char target[PATH_MAX], const char *path);

/* Writes the new contents, by fpi_write_all. */
typedef fpa_status_t (*fpi_contents)(int file, void *context);

/* Atomically replaces the file that `path` leads to, as a USER_FILE. Symbolic links on the way are kept. */
fpa_status_t fpi_replace_file(const char *path, fpi_contents contents, void *context);

#endif
