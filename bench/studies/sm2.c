/* Products of 256 bits, alone and modulo the SM2 prime, and multiples of points on that curve. */
#include "draw.h"
#include "integer/curves.h"

static void draw_factors(mpz_t *v, const struct setting *setting, uint64_t i)
{
    set_curve_prime(v[INPUT_MODULUS], "SM2");
    draw_number(v[INPUT_X], CURVE_BITS, setting->hard, seed_of(i, INPUT_X));
    draw_number(v[INPUT_Y], CURVE_BITS, setting->hard, seed_of(i, INPUT_Y));
}

static bool chain_is_right(mpz_srcptr result, mpz_t *v, uint32_t passes, enum input factor, bool reduces)
{
    mpz_ptr x = v[INPUT_X], high = v[INPUT_EXPONENT];
    for (uint32_t pass = 0; pass < passes; pass++) {
        mpz_mul(x, x, v[factor]);
        if (reduces) mpz_mod(x, x, v[INPUT_MODULUS]);
        mpz_tdiv_q_2exp(high, x, CURVE_BITS);
        mpz_tdiv_r_2exp(x, x, CURVE_BITS);
        mpz_xor(x, x, high);
    }
    return mpz_cmp(result, x) == 0;
}

static bool products_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    return chain_is_right(result, v, setting->passes, INPUT_Y, false);
}

static bool squares_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    return chain_is_right(result, v, setting->passes, INPUT_X, false);
}

static bool reduced_products_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    return chain_is_right(result, v, setting->passes, INPUT_Y, true);
}

static bool reduced_squares_are_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    return chain_is_right(result, v, setting->passes, INPUT_X, true);
}

/* The sources of curves.h, of which the scalar and the point are the element's. */
struct curve_sources {
    mpz_t source[MOST_INTEGER_SOURCES];
};

static void exchange_point(struct curve_sources *c, mpz_t *v)
{
    mpz_swap(c->source[SCALAR_FACTOR], v[INPUT_EXPONENT]);
    mpz_swap(c->source[POINT_X], v[INPUT_X]);
    mpz_swap(c->source[POINT_Y], v[INPUT_Y]);
}

static void open_curve(struct curve_sources *c)
{
    for (int k = 0; k < MOST_INTEGER_SOURCES; k++) mpz_init(c->source[k]);
}

static void close_curve(struct curve_sources *c)
{
    for (int k = 0; k < MOST_INTEGER_SOURCES; k++) mpz_clear(c->source[k]);
}

/* A scalar is neither 0 nor near the curve's order, which gmp_ec_mul does not allow. */
static void draw_multiple(mpz_t *v, const struct setting *setting, uint64_t i)
{
    draw_factors(v, setting, i);
    mpz_clrbit(v[INPUT_X], CURVE_BITS - 1);
    draw_exponent(v[INPUT_EXPONENT], setting, seed_of(i, INPUT_EXPONENT));
    if (setting->hard) mpz_clrbit(v[INPUT_EXPONENT], CURVE_BITS - 1);
    mpz_setbit(v[INPUT_EXPONENT], i % 2);

    struct curve_sources c;
    open_curve(&c);
    exchange_point(&c, v);
    move_onto_curve(c.source, "SM2");
    exchange_point(&c, v);
    close_curve(&c);
}

static bool multiple_is_right(mpz_srcptr result, mpz_t *v, const struct setting *setting)
{
    (void)setting;
    struct curve_sources c;
    open_curve(&c);
    move_onto_curve(c.source, "SM2"); /* for its parameters */
    exchange_point(&c, v);
    struct integer_registers r;
    integer_registers_init(&r);
    gmp_ec_mul(&r, c.source);
    mpz_mul_2exp(r.results[1], r.results[1], CURVE_BITS);
    mpz_add(r.results[0], r.results[0], r.results[1]);
    const bool right = mpz_cmp(result, r.results[0]) == 0;
    integer_registers_clear(&r);
    close_curve(&c);
    return right;
}

static double product_cost(double n)
{
    return n * n;
}

static double square_cost(double n)
{
    return (n * n + n) / 2;
}

/* A doubling for each bit, of four products and six squares; and for every fourth an addition, of twelve and four. */
static double multiple_cost(double n)
{
    return 32 * n * (7 * product_cost(n) + 7 * square_cost(n));
}

const struct workload products_alone = {draw_factors, products_are_right, 1, 512, 2, .products = product_cost};
const struct workload squares_alone = {draw_factors, squares_are_right, 1, 512, 2, .products = square_cost};
const struct workload sm2_products = {draw_factors, reduced_products_are_right, 1, 512, 2, .products = product_cost};
const struct workload sm2_squares = {draw_factors, reduced_squares_are_right, 1, 512, 2, .products = square_cost};
const struct workload sm2_multiples = {draw_multiple, multiple_is_right, 1, 0, 2, .products = multiple_cost};
