/* Hard cases of a * b and of a^2. */
#include "harness/real/families.h"

static void full_columns(struct draw *draw)
{
    for (int i = 0; i < source_count(draw->operation); i++) {
        random_near_power(draw->x, source_prec(draw, i));
        set_source(draw, i, draw->x);
    }
}

static size_t lane_pair_count(const struct draw *draw)
{
    return (size_t)(draw->lanes * draw->lanes);
}

/* Adds a lane of ones under the leading bit. */
static void set_full_lane(struct draw *draw, mpz_ptr z, long lane)
{
    set_ones(draw->z, draw->lane_bits);
    mpz_mul_2exp(draw->z, draw->z, lane * draw->lane_bits);
    mpz_ior(z, z, draw->z);
    mpz_setbit(z, draw->lanes * draw->lane_bits - 1);
}

/* A square gets both lanes in its one source. */
static void lane_pairs(struct draw *draw)
{
    const bool square = source_count(draw->operation) == 1;
    mpz_set_ui(draw->x, 0);
    mpz_set_ui(draw->y, 0);
    set_full_lane(draw, draw->x, (long)draw->variant % draw->lanes);
    set_full_lane(draw, square ? draw->x : draw->y, (long)draw->variant / draw->lanes);
    set_significand(draw->sources[0], draw->x, 0);
    if (!square) set_significand(draw->sources[1], draw->y, 0);
}

/* b = t/a modulo 2^k, so the product ends in t: 1, a half, a half +- 1 or all ones. No truncated product can round it.
 */
static void chosen_low_half(struct draw *draw)
{
    const long bits = smaller(draw->prec, narrowest_source(draw));
    const long low = larger(bits - random_coin(), 1);
    random_uniform(draw->x, bits);
    mpz_setbit(draw->x, bits - 1);
    mpz_setbit(draw->x, 0);
    mpz_set_ui(draw->z, 0);
    mpz_setbit(draw->z, low);
    mpz_invert(draw->y, draw->x, draw->z);
    if (random_coin()) mpz_fdiv_q_2exp(draw->z, draw->z, 1);
    nudge(draw->z);
    mpz_mul(draw->y, draw->y, draw->z);
    mpz_fdiv_r_2exp(draw->y, draw->y, low);
    mpz_setbit(draw->y, bits - 1);
    set_source(draw, 0, draw->x);
    set_source(draw, 1, draw->y);
}

/* The bits of a product of the first and the last factor that lie under the working width, or else under p. */
static long bits_under_head(const struct draw *draw, long last_factor_bits)
{
    const long product_bits = source_prec(draw, 0) + last_factor_bits;
    const long low = product_bits - (random_below(4) ? draw->lanes * draw->lane_bits : draw->prec);
    return larger(smaller(low, last_factor_bits), 1);
}

/* The same with any t that starts with a doubtful guard. Dense factors make a truncated product lose the most. */
void chosen_guard(struct draw *draw)
{
    const long bits = source_prec(draw, 1);
    const long low = bits_under_head(draw, bits);
    (random_coin() ? random_uniform : random_pattern)(draw->x, source_prec(draw, 0));
    mpz_setbit(draw->x, source_prec(draw, 0) - 1);
    mpz_setbit(draw->x, 0);
    set_significand(draw->sources[0], draw->x, 0);
    mpz_set_ui(draw->z, 0);
    mpz_setbit(draw->z, low);
    mpz_invert(draw->x, draw->x, draw->z);
    for (int attempt = 0; attempt < 4; attempt++) {
        random_guard(draw->y, low);
        mpz_mul(draw->y, draw->y, draw->x);
        mpz_fdiv_r_2exp(draw->y, draw->y, low);
        if (low < bits || mpz_tstbit(draw->y, bits - 1)) break;
    }
    mpz_setbit(draw->y, bits - 1);
    set_significand(draw->sources[1], draw->y, 0);
}

/* The product is just either side of a power of two: 1, or one where the range ends. */
static void normalisation_edge(struct draw *draw)
{
    static const long powers[] = {0, 0, DEFAULT_EMAX, DEFAULT_EMIN - 1, DEFAULT_EMIN - 2};
    const long power = powers[random_below(LENGTH(powers))];
    random_significand(draw->sources[0], power / 2);
    mpfr_ui_div(draw->sources[1], 1, draw->sources[0], random_direction());
    mpfr_mul_2si(draw->sources[1], draw->sources[1], power, MPFR_RNDN);
}

static void set_odd(struct draw *draw, int source, long bits)
{
    random_pattern(draw->x, larger(bits, 1));
    mpz_setbit(draw->x, 0);
    set_source(draw, source, draw->x);
}

static void odd_factors(struct draw *draw)
{
    const long bits = random_boundary(smaller(draw->prec, source_prec(draw, 0)));
    set_odd(draw, 0, bits);
    set_odd(draw, 1, draw->prec + random_between(1, 2) - bits);
}

/* The first and the last midpoint of a binade, 2^p + 1 and 2^(p+1) - 1, split at a small factor if there is one. */
static void factored_midpoint(struct draw *draw)
{
    mpz_set_ui(draw->x, 1);
    mpz_setbit(draw->x, draw->prec);
    if (random_coin()) set_ones(draw->x, draw->prec + 1);
    mpz_primorial_ui(draw->y, random_between(3, 300));
    mpz_gcd(draw->y, draw->y, draw->x);
    mpz_divexact(draw->x, draw->x, draw->y);
    set_source(draw, 0, draw->x);
    set_source(draw, 1, draw->y);
}

const struct input_family product_families[] = {
    {"full columns", full_columns, AIM_LONG_RUN, NULL},
    {"a full lane times a full lane", lane_pairs, AIM_LONG_RUN, lane_pair_count},
    {"chosen low half", chosen_low_half, AIM_NEAR | AIM_TIE, NULL},
    {"chosen guard", chosen_guard, AIM_DROP, NULL},
    {"normalisation edge", normalisation_edge, AIM_RIPPLE | AIM_OVERFLOW | AIM_UNDERFLOW, NULL},
    {"odd factors of p + 1 bits", odd_factors, AIM_TIE, NULL},
    {"factored midpoint", factored_midpoint, AIM_TIE, NULL},
    {0},
};

static void odd_half_length(struct draw *draw)
{
    set_odd(draw, 0, draw->prec / 2 + random_between(0, 1));
}

/* The square is a small number modulo 2^(bits - 1). */
static void chosen_low_half_of_square(struct draw *draw)
{
    const long bits = smaller(draw->prec, source_prec(draw, 0));
    random_modular_root(draw->x, bits, bits + 1);
    mpz_setbit(draw->x, bits - 1);
    if (bits > 2 && random_coin()) mpz_combit(draw->x, bits - 2);
    set_source(draw, 0, draw->x);
}

static void chosen_guard_of_square(struct draw *draw)
{
    const long bits = source_prec(draw, 0);
    const long low = bits_under_head(draw, bits);
    random_guard(draw->y, low);
    mpz_sub_ui(draw->y, draw->y, mpz_fdiv_ui(draw->y, 8));
    mpz_setbit(draw->y, 0);
    modular_root(draw->x, draw->y, low, low + 1);
    mpz_setbit(draw->x, bits - 1);
    set_significand(draw->sources[0], draw->x, 0);
}

const struct input_family square_families[] = {
    {"full columns", full_columns, AIM_LONG_RUN, NULL},
    {"two full lanes", lane_pairs, AIM_LONG_RUN, lane_pair_count},
    {"odd root of p + 1 bits", odd_half_length, AIM_TIE | AIM_EXACT, NULL},
    {"chosen low half", chosen_low_half_of_square, AIM_NEAR, NULL},
    {"chosen guard", chosen_guard_of_square, AIM_DROP, NULL},
    {0},
};
