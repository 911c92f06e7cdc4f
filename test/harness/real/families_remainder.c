/* Dividends and divisors of remainders, and numbers at the ends of the integer types. */
#include "harness/real/families.h"

/* A multiple of half the divisor, or beside one. The quotient may pass 64 bits. */
static void near_multiple(struct draw *draw)
{
    random_pattern(draw->y, random_between(1, larger(1, source_prec(draw, 1) / 2)));
    random_pattern(draw->x, random_between(1, random_coin() ? 4 : larger(1, source_prec(draw, 0) / 2)));
    mpz_mul(draw->x, draw->x, draw->y);
    mpz_mul_2exp(draw->y, draw->y, 1);
    set_source(draw, 0, draw->x);
    set_source(draw, 1, draw->y);
    if (random_below(3) == 0) (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(draw->sources[0]);
}

static void any_gap(struct draw *draw)
{
    const long width = draw->lanes * draw->lane_bits;
    const long gaps[] = {
        0, 63, width, 2 * width, random_between(0, 3 * width), 1L << random_below(31), 2 * DEFAULT_EMAX};
    const long gap = smaller(gaps[random_below(LENGTH(gaps))] + random_between(-2, 2), 2 * DEFAULT_EMAX);
    const long low = gap > DEFAULT_EMAX / 2 || random_below(4) == 0 ? DEFAULT_EMIN : random_between(-99, 99);
    random_significand(draw->sources[0], low + gap);
    random_significand(draw->sources[1], low);
}

const struct input_family remainder_families[] = {{"near a multiple of the divisor", near_multiple, 0, NULL},
                                                  {"exponents any distance apart", any_gap, 0, NULL},
                                                  {0}};

static void end_of_type(struct draw *draw)
{
    static const long bits[] = {0, 15, 16, 31, 32, 63, 64};
    mpfr_set_si_2exp(draw->sources[0], 1, bits[random_below(LENGTH(bits))], MPFR_RNDN);
    mpfr_add_d(draw->sources[0], draw->sources[0], (double)random_between(-6, 6) / 4, random_direction());
}

const struct input_family type_families[] = {{"at the end of an integer type", end_of_type, 0, NULL}, {0}};
