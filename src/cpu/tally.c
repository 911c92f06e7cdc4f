#include "cpu/tally.h"

#include <stdlib.h>

#include "host/value.h"

/* Sums may grow by COUNT_BITS. One is short if it is at most SHORT_BITS longer than twice the result. */
enum { COUNT_BITS = 64, SHORT_BITS = 4096 };

bool fpi_open_tally(struct tally *tally, long lowest, long highest, fpa_prec_t prec)
{
    const long bits = highest - lowest + COUNT_BITS;
    *tally = (struct tally){.base = lowest - 64, .count = bits / 32 + 6};
    if (bits <= SHORT_BITS + 2 * prec) {
        mpfr_init2(tally->number, bits);
        mpfr_set_zero(tally->number, 1);
        return true;
    }
    size_t words[TALLY_LEVELS], all = 0;
    for (int level = 0; level < TALLY_LEVELS; level++)
        all += words[level] = ((size_t)tally->count >> 6 * (level + 1)) + 1;
    uint64_t *memory = calloc(all + (size_t)tally->count / 2 + 1, sizeof *memory);
    if (!memory) return false;
    for (int level = 0; level < TALLY_LEVELS; memory += words[level++]) tally->used[level] = memory;
    tally->digits = (int32_t *)memory;
    mpfr_init2(tally->number, (prec / 64 + 3) * 64);
    return true;
}

void fpi_close_tally(struct tally *tally)
{
    free(tally->used[0]);
    mpfr_clear(tally->number);
}

static void set_digit(struct tally *tally, long i, int32_t digit)
{
    tally->digits[i] = digit;
    bool is_used = digit != 0;
    for (int level = 0; level < TALLY_LEVELS; level++, i /= 64) {
        uint64_t *word = &tally->used[level][i / 64];
        const bool was_used = *word != 0;
        *word = (*word & ~((uint64_t)1 << i % 64)) | (uint64_t)is_used << i % 64;
        is_used = *word != 0;
        if (is_used == was_used) return;
    }
}

/* The highest bit under `end` that is set in a level's bitmap, or -1. */
static long used_under(const struct tally *tally, int level, long end)
{
    if (end <= 0) return -1;
    const uint64_t word = tally->used[level][(end - 1) / 64] << (63 - (end - 1) % 64);
    if (word) return end - 1 - __builtin_clzll(word);
    const long lower = level + 1 < TALLY_LEVELS ? used_under(tally, level + 1, (end - 1) / 64) : -1;
    return lower < 0 ? -1 : 64 * lower + 63 - __builtin_clzll(tally->used[level][lower]);
}

void fpi_add_to_tally(struct tally *tally, mpfr_srcptr x)
{
    if (!tally->digits) {
        mpfr_add(tally->number, tally->number, x, MPFR_RNDN);
        return;
    }
    const long words = 2 * (long)fpi_limbs(mpfr_get_prec(x));
    const long bottom = mpfr_get_exp(x) - 32 * words - tally->base;
    __int128 carry = 0;
    for (long k = 0, i = bottom / 32; k < words || carry != 0; k++, i++) {
        if (k < words)
            carry += (__int128)((x->_mpfr_d[k / 2] >> 32 * (k % 2) & UINT32_MAX) << bottom % 32) * MPFR_SIGN(x);
        carry += tally->digits[i];
        set_digit(tally, i, (int32_t)(uint32_t)carry);
        carry = (carry - tally->digits[i]) >> 32;
    }
}

/* The leading digits, and under them a unit with the sign of all the rest. */
mpfr_srcptr fpi_read_tally(struct tally *tally)
{
    if (!tally->digits) return tally->number;
    const long top = used_under(tally, 0, tally->count);
    mpfr_set_zero(tally->number, 1);
    if (top < 0) return tally->number;

    mp_limb_t limbs[2 * FPA_PREC_MAX / 64 + 4];
    const long words = mpfr_get_prec(tally->number) / 32, first = top + 1 - words;
    const long rest = used_under(tally, 0, first + 1);
    const int sign = tally->digits[top] < 0 ? -1 : 1;
    mpn_zero(limbs, words / 2);
    int64_t carry = rest < 0 ? 0 : tally->digits[rest] < 0 ? -sign : sign;
    for (long k = 0; k < words; k++, carry >>= 32) {
        if (k > 0 && first + k >= 0) carry += sign * (int64_t)tally->digits[first + k];
        limbs[k / 2] |= (mp_limb_t)(uint32_t)carry << 32 * (k % 2);
    }
    mpz_t z;
    mpfr_set_z_2exp(tally->number, mpz_roinit_n(z, limbs, sign * words / 2), tally->base + 32 * first, MPFR_RNDN);
    return tally->number;
}
