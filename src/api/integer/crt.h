/* What the tests may ask of mpa_powm_crt. */
#ifndef FPA_API_INTEGER_CRT_H
#define FPA_API_INTEGER_CRT_H

#include <stddef.h>

/* Limits its pieces to `most` elements. 0 restores the limit by size in bytes. */
void fpi_limit_crt_pieces(size_t most);

#endif
