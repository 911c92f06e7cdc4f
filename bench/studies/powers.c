#include "powers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

#include "../fail.h"

enum { MODULUS_KINDS = 12, BASE_KINDS = 8, EXPONENT_ROUNDS = 2, SAMPLE_BITS = 52 };
_Static_assert(HARD_POWERS == MODULUS_KINDS * BASE_KINDS * EXPONENT_ROUNDS, "every modulus meets every base");

static void get_number(mpz_t x, const struct powers *powers, const uint32_t *array, size_t i)
{
    mpz_import(x, powers->words, -1, sizeof *array, 0, 0, array + i * powers->words);
}

static void set_number(const struct powers *powers, uint32_t *array, size_t i, const mpz_t x)
{
    memset(array + i * powers->words, 0, powers->words * sizeof *array);
    mpz_export(array + i * powers->words, NULL, -1, sizeof *array, 0, 0, x);
}

/* SplitMix64. */
static uint32_t random_word(uint64_t *state)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return (uint32_t)(x >> 32);
}

static uint32_t *random_numbers(const struct powers *powers, int bits, bool top_bit, uint64_t *state)
{
    uint32_t *array = allocate(powers->count * powers->words, sizeof *array);
    for (size_t i = 0; i < powers->count; i++) {
        uint32_t *number = array + i * powers->words;
        for (int k = 0; k < bits / 32; k++) number[k] = random_word(state);
        number[bits / 32 - 1] = number[bits / 32 - 1] >> 1 | (uint32_t)top_bit << 31;
    }
    return array;
}

/* 2^power + offset. */
static void set_near_power(mpz_t x, mp_bitcnt_t power, long offset)
{
    mpz_set_ui(x, 0);
    mpz_setbit(x, power);
    (offset < 0 ? mpz_sub_ui : mpz_add_ui)(x, x, (unsigned long)labs(offset));
}

/* Every 52-bit sample is 2^51 - 1, and then `offset` is added. With 1, balancing the samples carries all the way up,
 * and leaves each at -2^51. */
static void set_extreme_samples(mpz_t x, mp_bitcnt_t bits, unsigned long offset)
{
    set_near_power(x, bits, -1);
    for (mp_bitcnt_t bit = SAMPLE_BITS - 1; bit < bits; bit += SAMPLE_BITS) mpz_clrbit(x, bit);
    mpz_add_ui(x, x, offset);
}

/* Each of these starts from a random number, which the last kind keeps. */
static void make_hard_modulus(mpz_t m, size_t kind, mp_bitcnt_t bits, gmp_randstate_t random)
{
    const long c = 1 + 2 * (long)gmp_urandomm_ui(random, 500);
    if (kind < 2) set_near_power(m, bits, kind == 0 ? -1 : -c);
    if (kind == 2 || kind == 3) set_near_power(m, bits - 1, kind == 2 ? 1 : c);
    if (kind == 4 || kind == 5) mpz_set_ui(m, kind == 4 ? 1 : 3);
    if (kind == 6 || kind == 7) mpz_urandomb(m, random, 2 + gmp_urandomm_ui(random, kind == 6 ? 64 : bits - 2));
    if (kind == 8 || kind == 9) set_extreme_samples(m, bits, kind == 8 ? 0 : 2);
    if (kind == 10) mpz_rrandomb(m, random, bits);
    mpz_setbit(m, 0);
}

static void make_hard_base(mpz_t a, size_t kind, mp_bitcnt_t bits, const mpz_t m)
{
    if (kind < 2) mpz_set_ui(a, kind);
    if (kind == 2 || kind == 3) mpz_sub_ui(a, m, kind == 2);
    if (kind == 4) set_near_power(a, bits, -1);
    if (kind == 5 || kind == 6) set_extreme_samples(a, bits - 1, kind == 6);
}

static void make_hard_exponent(mpz_t e, size_t kind, mp_bitcnt_t bits)
{
    if (kind < 3) mpz_set_ui(e, kind);
    if (kind == 3) set_near_power(e, bits, -1);
    if (kind == 4) set_near_power(e, bits - 1, 0);
}

static void put_hard_cases(struct powers *powers, int exponent_bits)
{
    gmp_randstate_t random;
    gmp_randinit_default(random);
    mpz_t a, e, m;
    mpz_inits(a, e, m, NULL);
    for (size_t i = 0; i < HARD_POWERS && i < powers->count; i++) {
        get_number(a, powers, powers->bases, i);
        get_number(e, powers, powers->exponents, i);
        get_number(m, powers, powers->moduli, i);
        make_hard_modulus(m, i % MODULUS_KINDS, (mp_bitcnt_t)powers->bits, random);
        make_hard_base(a, i / MODULUS_KINDS % BASE_KINDS, (mp_bitcnt_t)powers->bits, m);
        if (i >= HARD_POWERS / EXPONENT_ROUNDS) make_hard_exponent(e, i % 5, (mp_bitcnt_t)exponent_bits);
        set_number(powers, powers->bases, i, a);
        set_number(powers, powers->exponents, i, e);
        set_number(powers, powers->moduli, i, m);
    }
    mpz_clears(a, e, m, NULL);
    gmp_randclear(random);
}

struct powers make_powers(int bits, int exponent_bits, size_t count)
{
    struct powers powers = {.bits = bits, .words = (size_t)bits / 32, .count = count};
    uint64_t state = (uint64_t)bits;
    powers.bases = random_numbers(&powers, bits, false, &state);
    powers.exponents = random_numbers(&powers, exponent_bits, true, &state);
    powers.moduli = random_numbers(&powers, bits, true, &state);
    powers.expected = allocate(count * powers.words, sizeof *powers.expected);
    for (size_t i = 0; i < count; i++) powers.moduli[i * powers.words] |= 1;
    put_hard_cases(&powers, exponent_bits);
    return powers;
}

void free_powers(struct powers *powers)
{
    free(powers->bases);
    free(powers->exponents);
    free(powers->moduli);
    free(powers->expected);
}

void expect_from_gmp(struct powers *powers, size_t others)
{
    const size_t rest = powers->count > HARD_POWERS ? powers->count - HARD_POWERS : 0;
    if (others > rest) others = rest;
#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < powers->count - rest + others; k++) {
        const size_t i = k < HARD_POWERS ? k : HARD_POWERS + (k - HARD_POWERS) * rest / others;
        mpz_t a, e, m;
        mpz_inits(a, e, m, NULL);
        get_number(a, powers, powers->bases, i);
        get_number(e, powers, powers->exponents, i);
        get_number(m, powers, powers->moduli, i);
        mpz_powm(a, a, e, m);
        set_number(powers, powers->expected, i, a);
        mpz_clears(a, e, m, NULL);
    }
}

static void print_number(const char *name, const struct powers *powers, const uint32_t *array, size_t i)
{
    mpz_t x;
    mpz_init(x);
    get_number(x, powers, array, i);
    gmp_fprintf(stderr, "  %-8s %Zx\n", name, x);
    mpz_clear(x);
}

bool results_are_expected(const struct powers *powers, const uint32_t *results, size_t count, const char *method)
{
    for (size_t i = 0; i < count; i++) {
        const size_t at = i * powers->words;
        if (memcmp(results + at, powers->expected + at, powers->words * sizeof *results) == 0) continue;
        fprintf(stderr, "%s, %d bits: element %zu is wrong\n", method, powers->bits, i);
        print_number("base", powers, powers->bases, i);
        print_number("exponent", powers, powers->exponents, i);
        print_number("modulus", powers, powers->moduli, i);
        print_number("expected", powers, powers->expected, i);
        print_number("got", powers, results, i);
        return false;
    }
    return true;
}
