/* Montgomery products and powers. Most methods leave a result under R rather than under m, so it is compared modulo m.
 */
#include "draw.h"

enum { PUBLIC_EXPONENT = 65537 };

/* Hard factors may be over the modulus, as those of a chain are. */
static void draw_factors(mpz_t *v, const struct setting *setting, uint64_t i)
{
    draw_modulus(v[INPUT_MODULUS], setting->bits, setting->hard, seed_of(i, INPUT_MODULUS));
    draw_number(v[INPUT_X], setting->bits, setting->hard, seed_of(i, INPUT_X));
    draw_number(v[INPUT_Y], setting->bits, setting->hard, seed_of(i, INPUT_Y));
    draw_exponent(v[INPUT_EXPONENT], setting, seed_of(i, INPUT_EXPONENT));
}

static bool chain_is_right(mpz_srcptr result, mpz_t *v, const struct setting *setting, enum input factor)
{
    mpz_ptr x = v[INPUT_X], over_radix = v[INPUT_R_SQUARED];
    mpz_invert(over_radix, setting->radix, v[INPUT_MODULUS]);
    for (uint32_t pass = 0; pass < setting->passes; pass++) {
        mpz_mul(x, x, v[factor]);
        mpz_mul(x, x, over_radix);
        mpz_mod(x, x, v[INPUT_MODULUS]);
    }
    return mpz_congruent_p(result, x, v[INPUT_MODULUS]);
}

static bool products_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    return chain_is_right(result, v, setting, INPUT_Y);
}

static bool squares_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    return chain_is_right(result, v, setting, INPUT_X);
}

static bool power_is_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    (void)setting;
    mpz_powm(v[INPUT_X], v[INPUT_X], v[INPUT_EXPONENT], v[INPUT_MODULUS]);
    return mpz_congruent_p(result, v[INPUT_X], v[INPUT_MODULUS]);
}

/* Runs of elements take the two primes of one key in turn. Hard runs have an exponent each, and any moduli. */
static void draw_decryption(mpz_t *v, const struct setting *setting, uint64_t i)
{
    const uint64_t run = i / KEY_RUN;
    draw_factors(v, setting, i);
    draw_exponent(v[INPUT_EXPONENT], setting, run);
    if (setting->hard) return;

    mpz_ptr p = v[INPUT_MODULUS], d = v[INPUT_EXPONENT];
    draw_modulus(p, setting->bits, false, seed_of(run % 2, INPUT_MODULUS));
    mpz_set_ui(v[INPUT_Y], PUBLIC_EXPONENT);
    do {
        mpz_nextprime(p, p);
        mpz_sub_ui(d, p, 1);
    } while (!mpz_invert(d, v[INPUT_Y], d));
    mpz_tdiv_r_2exp(d, d, (mp_bitcnt_t)setting->exponent_bits);
    mpz_mod(v[INPUT_X], v[INPUT_X], p);
}

static double product_cost(double n)
{
    return 2 * n * n + n;
}

static double square_cost(double n)
{
    return (n * n + n) / 2 + n * n + n;
}

/* A square for each bit, and a product for every fifth. */
static double power_cost(double n)
{
    return 32 * n * (square_cost(n) + product_cost(n) / 5);
}

static double decryption_cost(double n)
{
    return 2 * power_cost(n);
}

const struct workload montgomery_products = {draw_factors, products_are_right, 1, 512, 2, .products = product_cost};
const struct workload montgomery_squares = {draw_factors, squares_are_right, 1, 512, 2, .products = square_cost};
const struct workload powers = {draw_factors, power_is_right, 1, 0, 2, .products = power_cost};
const struct workload decryptions = {draw_decryption, power_is_right, 0.5, 0, 1, .products = decryption_cost};
