#include "harness/integer/huge_integers.h"

#include <stdlib.h>

#include "abi/random.h"

void set_near_power(mpz_ptr z, long exponent, long offset)
{
    mpz_set_ui(z, 0);
    mpz_setbit(z, exponent);
    (offset < 0 ? mpz_sub_ui : mpz_add_ui)(z, z, labs(offset));
}

void predict_urandom(mpz_ptr z, uint64_t seed, size_t element, long bits)
{
    const long count = (bits + 63) / 64;
    mp_limb_t *limbs = mpz_limbs_write(z, count);
    for (long i = 0; i < count; i++) limbs[i] = random_word(seed, element, i);
    mpz_limbs_finish(z, count);
    mpz_fdiv_r_2exp(z, z, bits);
}

void expect_same_huge(mpz_srcptr got, mpz_srcptr expected, const char *what, size_t element)
{
    note_comparison();
    if (mpz_cmp(got, expected) == 0) return;
    mpz_t wrong;
    mpz_init(wrong);
    mpz_xor(wrong, got, expected);
    const mp_bitcnt_t first = mpz_scan1(wrong, 0);
    const mp_size_t limb = (mp_size_t)(first / 64);
    fail_at(__FILE__, __LINE__,
            "%s: element %zu has %lu wrong bits, from bit %lu to bit %zu\n"
            "     got %zu bits, with %016lx in limb %ld\nexpected %zu bits, with %016lx there",
            what, element, mpz_popcount(wrong), first, mpz_sizeinbase(wrong, 2) - 1, mpz_sizeinbase(got, 2),
            mpz_getlimbn(got, limb), limb, mpz_sizeinbase(expected, 2), mpz_getlimbn(expected, limb));
}

unsigned expect_huge(mpa_srcptr x, mpz_t *expected, const char *what)
{
    const size_t count = mpa_count(x);
    const long bits = (long)mpa_bits(x);
    mpz_t *got = download_integers(x);
    mpz_t reduced;
    mpz_init(reduced);
    unsigned flags = 0;
    for (size_t n = 0; n < count; n++) {
        const bool fits = fits_in(expected[n], bits);
        if (!fits) {
            flags = FPA_FLAG_OVERFLOW;
            mpz_fdiv_r_2exp(reduced, expected[n], bits);
        }
        expect_same_huge(got[n], fits ? expected[n] : reduced, what, n);
    }
    mpz_clear(reduced);
    free_integers(got, count);
    return flags;
}
