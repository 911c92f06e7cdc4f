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

/* What all kernels' texts share: the name of a format, all up to the first statement, and the end of a stream from
 * open_memstream, which may be null. That frees the text if anything failed. */
const char *fpi_format_name(enum format format);
void fpi_write_opening(FILE *f, const struct plan *plan, const char *parameter);
fpa_status_t fpi_close_source(FILE *f, char **text);

#endif
