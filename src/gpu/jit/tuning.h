/* The tuning tables that `fpa-tune --save` writes, and that the library reads as it starts. docs/guide/install.md has
 * their format. A table changes the speed of kernels, and no bit of their results. */
#ifndef FPA_GPU_JIT_TUNING_H
#define FPA_GPU_JIT_TUNING_H

#include <limits.h>

#include "gpu/jit/plan.h"

enum { TUNING_FORMAT = 1, MOST_TUNED_ROWS = 256 };

/* Only the rows that were measured. They go as in fpi_tuned_tables, but end at a row of 0 bits, and a row serves only
 * the widths above the built-in row before it. */
struct tuning {
    char path[PATH_MAX];
    struct choice rows[FAMILIES][MOST_TUNED_ROWS + 1];
};

/* The file of this user's table for such a GPU, whether or not it exists. */
fpa_status_t fpi_own_tuning_path(const struct card *card, char path[PATH_MAX]);

/* Reads the user's table for such a GPU, or else the installation's. `*tuning` is from malloc, or null if there is
 * none. A table that is damaged, or is for another GPU, fails with a cause that names its file and line. */
fpa_status_t fpi_read_tuning(const struct card *card, struct tuning **tuning);

#endif
