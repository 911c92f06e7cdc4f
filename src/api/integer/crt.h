/* What the tests may ask of mpa_powm_crt. */
#ifndef FPA_API_INTEGER_CRT_H
#define FPA_API_INTEGER_CRT_H

#include <stddef.h>

/* Makes its pieces at most this many elements. 0 leaves that to their size. */
void fpi_limit_crt_pieces(size_t most);

#endif
