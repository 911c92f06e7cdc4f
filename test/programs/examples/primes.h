/* The function that docs/reference/integers.md defines. */
#ifndef TEST_PRIMES_H
#define TEST_PRIMES_H

#include <mpa.h>

fpa_status_t miller_rabin(uint64_t *verdicts, mpz_t *numbers, size_t count, uint64_t bits, const uint64_t *bases,
                          size_t base_count);

#endif
