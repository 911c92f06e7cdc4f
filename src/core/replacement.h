/* Atomic replacement of a file: the new contents go to a temporary file in its directory, which is renamed over it.
 * A failure is FPA_EIO, and sets errno as well as the cause. */
#ifndef FPA_CORE_REPLACEMENT_H
#define FPA_CORE_REPLACEMENT_H

#include <limits.h>
#include <string.h>

#include "core/status.h"

enum file_kind {
    /* Synced to the disk. An old file passes on its mode, and its owner where that is allowed. */
    USER_FILE,
    /* Private to its owner, and not synced: its reader must detect a file that a crash has truncated. */
    CACHE_FILE,
};

struct replacement {
    const char *target;
    enum file_kind kind;
    int file; /* takes the new contents */

    /* The target's stem, ".part-" and six random characters. A cache file is its own stem. */
    char temporary[PATH_MAX];
};

/* The length of the directory in a path, with its last slash. */
static inline size_t fpi_directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* The stem of a user file: ".fpa-" and the CRC-32 of its name, in its directory. So it is hidden, and short however
 * long the name is. */
FPI_SHARED fpa_status_t fpi_hidden_stem(char stem[PATH_MAX], const char *target);

/* Creates the temporary file. `target` must outlive the replacement, and a symbolic link there is not kept. */
FPI_SHARED fpa_status_t fpi_begin_replacement(struct replacement *replacement, const char *target, enum file_kind kind);

/* Retries after a short write or a signal. */
fpa_status_t fpi_write_all(int file, const void *bytes, size_t size);

/* Closes the temporary file, and renames it if `status`, that of writing it, is FPA_OK. After any failure the temporary
 * file is gone and the target is as it was. Returns the first failure. */
FPI_SHARED fpa_status_t fpi_end_replacement(struct replacement *replacement, fpa_status_t status);

#endif
