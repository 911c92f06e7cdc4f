#include "draw.h"

#include "harness/data.h"

uint64_t seed_of(uint64_t i, enum input input)
{
    return scramble(i * INPUTS + input + 1);
}

uint32_t word_of(mpz_srcptr x, int k)
{
    return (uint32_t)(mpz_getlimbn(x, 32 * k / GMP_NUMB_BITS) >> 32 * k % GMP_NUMB_BITS);
}

void put_word(mpz_ptr x, int k, uint32_t word)
{
    mpz_t moved;
    mpz_init_set_ui(moved, word);
    mpz_mul_2exp(moved, moved, 32 * (mp_bitcnt_t)k);
    mpz_add(x, x, moved);
    mpz_clear(moved);
}

enum pattern { ZERO, ONE, TOP_ALONE, ALL_ONES, ALSO_ALL_ONES, NEARLY_ALL_ONES, EDGE_WORDS, ALSO_EDGE_WORDS, PATTERNS };

static uint32_t hard_word(enum pattern pattern, uint64_t random)
{
    static const uint32_t edges[] = {0, UINT32_MAX, UINT32_MAX, 1, 0xffff, 0xffff0000, 0x80000000, 0x7fffffff};
    if (pattern <= TOP_ALONE) return 0;
    if (pattern < NEARLY_ALL_ONES || (pattern == NEARLY_ALL_ONES && random % 4 != 0)) return UINT32_MAX;
    return pattern == NEARLY_ALL_ONES ? (uint32_t)(random >> 32) : edges[random % (sizeof edges / sizeof *edges)];
}

void draw_number(mpz_ptr x, int bits, bool hard, uint64_t seed)
{
    const enum pattern pattern = (enum pattern)(seed % PATTERNS);
    mpz_set_ui(x, 0);
    for (int k = 0; 32 * k < bits; k++) {
        const uint64_t random = scramble(seed + (uint64_t)k);
        put_word(x, k, hard ? hard_word(pattern, random) : (uint32_t)random);
    }
    mpz_tdiv_r_2exp(x, x, (mp_bitcnt_t)bits);
    if (hard && pattern == ONE) mpz_setbit(x, 0);
    if (hard && pattern == TOP_ALONE) mpz_setbit(x, (mp_bitcnt_t)bits - 1);
}

void draw_modulus(mpz_ptr m, int bits, bool hard, uint64_t seed)
{
    draw_number(m, bits, hard, seed);
    if (!hard) mpz_setbit(m, (mp_bitcnt_t)bits - 1);
    mpz_setbit(m, 0);
    if (mpz_cmp_ui(m, 1) == 0) mpz_set_ui(m, 3);
}

void draw_exponent(mpz_ptr e, const struct setting *setting, uint64_t seed)
{
    draw_number(e, setting->exponent_bits, setting->hard, seed);
    if (!setting->hard) mpz_setbit(e, (mp_bitcnt_t)setting->exponent_bits - 1);
}
