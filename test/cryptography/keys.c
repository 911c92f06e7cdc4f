#include "keys.h"

#include "harness/random.h"

static void draw_prime(mpz_ptr p, long bits)
{
    do {
        random_uniform(p, bits);
        mpz_setbit(p, bits - 1);
        mpz_nextprime(p, p);
    } while (!fits_in(p, bits) || mpz_fdiv_ui(p, PUBLIC_EXPONENT) == 1);
}

/* Either prime may be the larger, and by far. */
static void draw_key(mpz_t **values, size_t i, long bits)
{
    draw_prime(values[P][i], i == 1 ? bits / 2 : bits);
    draw_prime(values[Q][i], i == 2 ? bits / 2 : bits);
    mpz_mul(values[N][i], values[P][i], values[Q][i]);
    mpz_invert(values[QINV][i], values[Q][i], values[P][i]);
    mpz_t e;
    mpz_init_set_ui(e, PUBLIC_EXPONENT);
    mpz_sub_ui(values[DP][i], values[P][i], 1);
    mpz_sub_ui(values[DQ][i], values[Q][i], 1);
    mpz_lcm(values[D][i], values[DP][i], values[DQ][i]);
    static const enum part exponents[] = {D, DP, DQ};
    for (size_t n = 0; n < LENGTH(exponents); n++) mpz_invert(values[exponents[n]][i], e, values[exponents[n]][i]);
    mpz_clear(e);
}

/* Among them are 0, 1, n - 1, multiples of each prime, and messages that are the same modulo both. */
static void draw_message(mpz_t **values, size_t i, long bits)
{
    mpz_ptr message = values[MESSAGE][i];
    const size_t kind = random_below(8);
    random_uniform(message, kind == 0 ? bits / 4 : 2 * bits);
    if (kind == 1) mpz_set_si(message, random_between(-1, 1));
    if (kind == 2 || kind == 3) mpz_mul(message, message, values[kind == 2 ? P : Q][i]);
    if (i == 0) random_uniform(message, 2 * bits);
    mpz_mod(message, message, values[N][i]);
    mpz_powm_ui(values[CIPHER][i], message, PUBLIC_EXPONENT, values[N][i]);
}

void init_keys(struct keys *keys, size_t count, long bits, bool one_key)
{
    *keys = (struct keys){.count = count, .key_count = one_key ? 1 : count, .prime_bits = bits};
    const size_t distinct = one_key ? 1 : DISTINCT_KEYS;
    for (int part = 0; part < PARTS; part++) keys->values[part] = new_integers(count);
    for (size_t i = 0; i < count; i++) {
        if (i < distinct) draw_key(keys->values, i, bits);
        for (int part = N; part < PARTS; part++) mpz_set(keys->values[part][i], keys->values[part][i % distinct]);
        draw_message(keys->values, i, bits);
    }
    for (int part = 0; part < PARTS; part++)
        upload_integers(keys->arrays[part], keys->values[part], part < N ? count : keys->key_count,
                        part < P ? 2 * bits : bits);
    CALL(mpa_init(keys->e, 1, 17));
    CALL(mpa_set_ui(keys->e, &(uint64_t){PUBLIC_EXPONENT}));
    CALL(mpa_mod_init(keys->n, keys->arrays[N]));
    CALL(mpa_mod_init(keys->p, keys->arrays[P]));
    CALL(mpa_mod_init(keys->q, keys->arrays[Q]));
}

void clear_keys(struct keys *keys)
{
    for (int part = 0; part < PARTS; part++) {
        free_integers(keys->values[part], keys->count);
        mpa_clear(keys->arrays[part]);
    }
    mpa_clear(keys->e);
    mpa_mod_clear(keys->n);
    mpa_mod_clear(keys->p);
    mpa_mod_clear(keys->q);
}

fpa_status_t decrypt(mpa_ptr r, mpa_srcptr c, const struct keys *keys)
{
    return mpa_powm_crt(r, c, keys->arrays[DP], keys->arrays[DQ], keys->arrays[QINV], keys->p, keys->q);
}

void expect_part(mpa_srcptr x, const struct keys *keys, enum part part, const char *what)
{
    const long bits = keys->prime_bits;
    const unsigned flags = take_flags();
    const unsigned expected = EXPECT_INTEGERS(
        x, keys->values[part], what, {"p", keys->values[P], keys->key_count, bits},
        {"q", keys->values[Q], keys->key_count, bits}, {"c", keys->values[CIPHER], keys->count, 2 * bits});
    EXPECT(flags == expected, "%s raised the flags %#x and not %#x", what, flags, expected);
}
