/* The text of kernels. It is only glue: constants, and one call for each operation. No text of a user's enters it. */
#ifndef FPA_GPU_SOURCE_H
#define FPA_GPU_SOURCE_H

#include "gpu/plan.h"

/* All that decides the kernel of a plain call. It has no padding, so its bytes can be compared. */
struct recipe {
    struct plan plan;
    int code;
    int formats[1 + MAX_SOURCES];
};

/* The text is from malloc. */
fpa_status_t fpi_plain_source(const struct recipe *recipe, char **source);

#endif
