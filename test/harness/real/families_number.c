/* Hard cases for a machine number that is given, and may be any value of its type. */
#include "harness/real/families.h"

static mpfr_ptr array_source(const struct draw *draw)
{
    return draw->sources[1 - number_source(draw->operation)];
}

/* Sums cancel, and quotients are beside 1. */
static void beside_number(struct draw *draw)
{
    mpfr_ptr x = array_source(draw);
    mpfr_setsign(x, draw->number, random_coin(), random_direction());
    if (mpfr_regular_p(x) && random_below(3)) (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(x);
}

/* One of the two only breaks the other's tie, or overlaps its last words. */
static void far_from_number(struct draw *draw)
{
    const long gap = draw->prec + (random_coin() ? random_between(-3, 67) : random_boundary(draw->prec + 130));
    const long exponent = mpfr_regular_p(draw->number) ? mpfr_get_exp(draw->number) : 0;
    set_near_breakpoint(array_source(draw), draw->prec, exponent + (random_coin() ? gap : -gap));
}

const struct input_family number_families[] = {
    {"beside the number", beside_number, AIM_EXACT, NULL},
    {"far from the number", far_from_number, AIM_FAR, NULL},
    {0},
};

/* Sets z to the number's odd part, or to 1 if it has none. */
static void set_odd_part(mpz_ptr z, const struct draw *draw)
{
    mpz_set_ui(z, 1);
    if (!mpfr_regular_p(draw->number)) return;
    mpfr_get_z_2exp(z, draw->number);
    mpz_abs(z, z);
    mpz_fdiv_q_2exp(z, z, mpz_scan1(z, 0));
}

/* The product is the multiple of v at or next to a pattern, so carries run through whole lanes. */
static void product_is_pattern(struct draw *draw)
{
    set_odd_part(draw->y, draw);
    random_pattern(draw->x,
                   random_coin() ? draw->prec + 1 : source_prec(draw, 0) + (long)mpz_sizeinbase(draw->y, 2) - 1);
    (random_coin() ? mpz_cdiv_q : mpz_fdiv_q)(draw->x, draw->x, draw->y);
    if (random_coin()) mpz_setbit(draw->x, 0);
    set_source(draw, 0, draw->x);
}

const struct input_family fixed_factor_families[] = {{"the product is a pattern", product_is_pattern, AIM_TIE, NULL},
                                                     {0}};

static void hard_dividend(struct draw *draw)
{
    if (!mpfr_regular_p(draw->number)) mpfr_set_ui(draw->sources[1], 1, MPFR_RNDN);
    set_hard_dividend(draw);
}

/* The remainder that each word or lane hands to the next is 0, 1, d - 1 or d/2. */
static void chosen_remainders(struct draw *draw)
{
    set_odd_part(draw->y, draw);
    const long unit = larger(random_unit(), 64);
    mpz_set_ui(draw->x, 0);
    mpz_t part;
    mpz_init(part);
    for (long bits = 0; bits < source_prec(draw, 0); bits += unit) {
        const uint64_t d = mpz_get_ui(draw->y);
        const uint64_t remainders[] = {0, 1, d - 1, d / 2};
        random_pattern(part, unit);
        mpz_mul_2exp(draw->x, draw->x, unit);
        mpz_add(draw->x, draw->x, part);
        mpz_sub_ui(part, draw->x, remainders[random_below(LENGTH(remainders))]);
        mpz_sub_ui(draw->x, draw->x, mpz_fdiv_ui(part, d));
    }
    mpz_clear(part);
    set_source(draw, 0, draw->x);
}

const struct input_family fixed_divisor_families[] = {
    {"hard for its divisor", hard_dividend, AIM_EXACT | AIM_TIE | AIM_NEAR, NULL},
    {"chosen remainders", chosen_remainders, AIM_LONG_RUN, NULL},
    {0},
};
