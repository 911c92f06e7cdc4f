/* Work with single words: their products, and divisions by them. */
#include "draw.h"
#include "harness/data.h"

/* ---- The multiplier's limit ---- */

static void draw_sums(mpz_t *v, const struct setting *setting, uint64_t i)
{
    draw_number(v[INPUT_X], setting->bits, setting->hard, seed_of(i, INPUT_X));
    draw_number(v[INPUT_Y], setting->bits, setting->hard, seed_of(i, INPUT_Y));
}

static bool sums_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    uint64_t sum[LIMIT_SUMS];
    uint32_t factor[LIMIT_SUMS];
    for (int k = 0; k < LIMIT_SUMS; k++) {
        sum[k] = (uint64_t)word_of(v[INPUT_X], 2 * k + 1) << 32 | word_of(v[INPUT_X], 2 * k);
        factor[k] = word_of(v[INPUT_Y], 2 * k);
    }
    for (uint32_t round = 0; round < setting->passes * LIMIT_ROUNDS; round++)
        for (int k = 0; k < LIMIT_SUMS; k++) sum[k] += (sum[(k + 1) % LIMIT_SUMS] & UINT32_MAX) * factor[k];
    mpz_import(v[INPUT_X], LIMIT_SUMS, -1, sizeof *sum, 0, 0, sum);
    return mpz_cmp(result, v[INPUT_X]) == 0;
}

static double one_product(double limbs)
{
    (void)limbs;
    return 1;
}

const struct workload limb_products = {draw_sums, sums_are_right,         LIMIT_ROUNDS *LIMIT_SUMS, 512,
                                       2,         .products = one_product};

/* ---- Products modulo a word ---- */

static void draw_residues(mpz_t *v, const struct setting *setting, uint64_t i, uint32_t d)
{
    put_word(v[INPUT_MODULUS], 0, d);
    for (enum input input = INPUT_X; input <= INPUT_Y; input++) {
        for (int k = 0; k < WORD_CHAINS; k++) {
            const uint64_t random = scramble(seed_of(i, input) + (uint64_t)k);
            const uint32_t edges[] = {0, 1, d - 1, d - 2, d / 2, d / 2 + 1, d - 1 - (uint32_t)(random >> 56), 2};
            put_word(v[input], k,
                     setting->hard ? edges[random % (sizeof edges / sizeof *edges)] : (uint32_t)(random % d));
        }
    }
}

/* Odd, and less than 2^11 under 2^bits. The first elements have the extremes. */
static uint32_t under_power(int bits, uint64_t i)
{
    const uint32_t gap = i < 16 ? (uint32_t)(i % 2) * 2046 : (uint32_t)(seed_of(i, INPUT_MODULUS) % 2048);
    return (uint32_t)((1ULL << bits) - (gap | 1));
}

static void draw_near_radix(mpz_t *v, const struct setting *setting, uint64_t i)
{
    draw_residues(v, setting, i, under_power(32, i));
}

/* Odd neighbours p and q have no common factor, and p is -2 modulo q, so its inverse is q / 2, rounded down. */
static void draw_two_factors(mpz_t *v, const struct setting *setting, uint64_t i)
{
    const uint32_t q = under_power(16, i), p = q - 2;
    draw_residues(v, setting, i, p * q);
    put_word(v[INPUT_MODULUS], 1, p);
    put_word(v[INPUT_MODULUS], 2, q);
    put_word(v[INPUT_MODULUS], 3, q / 2);
}

static void draw_16(mpz_t *v, const struct setting *setting, uint64_t i)
{
    draw_residues(v, setting, i, under_power(16, i));
}

static void draw_12(mpz_t *v, const struct setting *setting, uint64_t i)
{
    draw_residues(v, setting, i, under_power(12, i));
}

static bool residues_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    const uint32_t d = word_of(v[INPUT_MODULUS], 0);
    mpz_ptr x = v[INPUT_EXPONENT], y = v[INPUT_R_SQUARED];
    for (int k = 0; k < WORD_CHAINS; k++) {
        mpz_set_ui(x, word_of(v[INPUT_X], k));
        mpz_set_ui(y, word_of(v[INPUT_Y], k));
        for (uint32_t step = 0; step < 2 * setting->passes; step++) {
            mpz_mul(x, x, y);
            mpz_mod_ui(x, x, d);
            mpz_swap(x, y);
        }
        if (mpz_cmp_ui(x, word_of(result, k)) != 0 || mpz_cmp_ui(y, word_of(result, WORD_CHAINS + k)) != 0)
            return false;
    }
    return true;
}

#define WORD_PRODUCTS(draw)                                                                                            \
    {                                                                                                                  \
        draw, residues_are_right, 2 * WORD_CHAINS, 1024, 2, .products = one_product                                    \
    }

const struct workload words_near_radix = WORD_PRODUCTS(draw_near_radix);
const struct workload words_of_two_factors = WORD_PRODUCTS(draw_two_factors);
const struct workload words_16 = WORD_PRODUCTS(draw_16);
const struct workload words_12 = WORD_PRODUCTS(draw_12);

/* ---- Short divisions ---- */

static void draw_divisions(mpz_t *v, const struct setting *setting, uint64_t i)
{
    static const uint32_t edges[] = {1, 2, 3, 360, 32768, 32769, 65534, 65535};
    draw_number(v[INPUT_X], setting->bits, setting->hard, seed_of(i, INPUT_X));
    for (int k = 0; k < DIVISIONS; k++) {
        const uint64_t random = scramble(seed_of(i, INPUT_Y) + (uint64_t)k);
        put_word(v[INPUT_Y], k,
                 setting->hard ? edges[random % (sizeof edges / sizeof *edges)] : (uint32_t)(random % 65535 + 1));
    }
}

static void draw_by_360(mpz_t *v, const struct setting *setting, uint64_t i)
{
    draw_number(v[INPUT_X], setting->bits, setting->hard, seed_of(i, INPUT_X));
    for (int k = 0; k < DIVISIONS; k++) put_word(v[INPUT_Y], k, 360);
}

static bool divisions_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    mpz_ptr x = v[INPUT_X];
    uint32_t remainders[DIVISIONS];
    for (int k = 0; k < DIVISIONS; k++) remainders[k] = (uint32_t)mpz_tdiv_q_ui(x, x, word_of(v[INPUT_Y], k));
    for (int k = 0; k < DIVISIONS; k++) put_word(x, setting->bits / 32 + k, remainders[k]);
    return mpz_cmp(result, x) == 0;
}

/* What a division would move if it were a call of its own. */
static double division_bytes(double limbs)
{
    return 8 * limbs;
}

const struct workload short_divisions = {draw_divisions,         divisions_are_right, DIVISIONS, 0, 32,
                                         .bytes = division_bytes};
const struct workload divisions_by_360 = {draw_by_360, divisions_are_right, DIVISIONS, 0, 32, .bytes = division_bytes};
