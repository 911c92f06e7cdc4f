/* RSA keys and messages, on the host and in arrays. */
#ifndef FPA_TEST_KEYS_H
#define FPA_TEST_KEYS_H

#include "harness/integer/integers.h"

enum { PUBLIC_EXPONENT = 65537, DISTINCT_KEYS = 3 };

/* The first four are as wide as n, and the others as the primes. */
enum part { MESSAGE, CIPHER, N, D, P, Q, DP, DQ, QINV, PARTS };

/* Element i has key i % DISTINCT_KEYS, unless one key serves all. */
struct keys {
    size_t count, key_count;
    long prime_bits;
    mpz_t *values[PARTS];
    mpa_t arrays[PARTS], e;
    mpa_mod_t n, p, q;
};

void init_keys(struct keys *keys, size_t count, long prime_bits, bool one_key);
void clear_keys(struct keys *keys);

fpa_status_t decrypt(mpa_ptr r, mpa_srcptr c, const struct keys *keys);

/* Fails unless x holds that part, and the flags are those that its width calls for. */
void expect_part(mpa_srcptr x, const struct keys *keys, enum part part, const char *what);

#endif
