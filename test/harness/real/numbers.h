/* Machine numbers as operands. Tests hold them in an mpfr_t of number_prec bits. */
#ifndef FPA_TEST_NUMBERS_H
#define FPA_TEST_NUMBERS_H

#include <fpa.h>
#include <stdbool.h>

/* uint64_t, int64_t, double, and a long that is an exponent. */
enum number_type { A_NATURAL, AN_INTEGER, A_DOUBLE, A_SHIFT };

fpa_prec_t number_prec(enum number_type type);

/* Sets the nth of the type's limits and special values. False after the last. */
bool set_notable_number(mpfr_ptr v, enum number_type type, size_t n);

/* A notable one, or a pattern of any length. */
void set_random_number(mpfr_ptr v, enum number_type type);

#endif
