/* A quick comparison with MPFR, for a GPU or a compiler that the test suite has never run on. */
#ifndef FPA_INFO_CHECK_H
#define FPA_INFO_CHECK_H

#include <stdbool.h>

/* Prints the verdict on stdout, and the first difference of each operation on stderr. */
bool check_against_mpfr(void);

#endif
