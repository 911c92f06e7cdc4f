/* The functions that docs/guide/porting.md defines. */
#ifndef TEST_PORTING_H
#define TEST_PORTING_H

#include <fpa.h>

void logistic_mpfr(mpfr_t *x, mpfr_t *r, size_t n, uint64_t steps, mpfr_prec_t prec);
fpa_status_t logistic_parallel(mpfr_t *x, mpfr_t *r, size_t n, uint64_t steps, mpfr_prec_t prec);
fpa_status_t logistic_plain(mpfr_t *x_values, mpfr_t *r_values, size_t n, uint64_t steps, fpa_prec_t prec);
fpa_status_t logistic_recorded(mpfr_t *x_values, mpfr_t *r_values, size_t n, uint64_t steps, fpa_prec_t prec);

void collatz_mpfr(uint64_t *counts, const uint64_t *starts, size_t n, uint64_t limit, mpfr_prec_t prec);
fpa_status_t collatz_recorded(uint64_t *counts, const uint64_t *starts, size_t n, uint64_t limit, fpa_prec_t prec);

#endif
