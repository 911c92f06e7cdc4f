/* Reading numbers from text. */
#ifndef FPA_API_REAL_PARSE_H
#define FPA_API_REAL_PARSE_H

#include "api/fill.h"

/* Null if `text` is a number with only blanks around it; otherwise where it stops being one. It needs MPFR's widest
 * exponent range, which fpi_parallel sets. */
const char *fpi_find_fault(const char *text, int base);

/* Where the number that `text` starts with ends, or `text` if there is none. It needs that range too. */
const char *fpi_find_end(const char *text, int base);

/* Rounds as many texts into r as `store` takes. Each has no fault, or is a fraction of decimal integers such as "-1/3"
 * whose denominator is not 0. */
fpa_status_t fpi_parse(fpi_store store, const struct fpa_array *r, const char *const *texts, size_t count, int base,
                       fpa_rm_t mode);

/* Reads word number i of a stream, into *word, which starts as null, for the caller to free. A byte-order mark becomes
 * blanks. */
fpa_status_t fpi_next_word(char **word, FILE *f, size_t i);

#endif
