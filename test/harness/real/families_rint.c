/* Hard cases of rounding to an integer, and of the fraction that is left. */
#include "harness/real/families.h"

/* The point is at any place, often where the result's precision ends. */
static void near_integer_or_half(struct draw *draw)
{
    const long bits =
        random_coin() ? larger(draw->prec + random_between(-2, 2), 1) : random_boundary(source_prec(draw, 0));
    set_near_breakpoint(draw->sources[0], bits, bits);
}

/* Rounding to an integer and then to p bits would go wrong here. */
static void integer_too_long(struct draw *draw)
{
    set_near_breakpoint(draw->sources[0], draw->prec, draw->prec + random_boundary(source_prec(draw, 0) + 2));
}

static void around_one(struct draw *draw)
{
    set_near_breakpoint(draw->sources[0], random_between(1, 2), random_between(-2, 2));
}

/* Any integer, then zeros, then a fraction that is hard to round. */
static void hard_fraction(struct draw *draw)
{
    const long spare = larger(source_prec(draw, 0) - draw->prec - 1, 1);
    const long whole = random_boundary(random_coin() ? spare : source_prec(draw, 0));
    const long zeros = random_boundary(larger(spare - whole, 1)) - 1;
    mpfr_t fraction;
    mpfr_init2(fraction, larger(source_prec(draw, 0) - whole - zeros, 1));
    set_near_breakpoint(fraction, draw->prec, -zeros);
    random_pattern(draw->x, whole);
    mpfr_add_z(draw->sources[0], fraction, draw->x, MPFR_RNDZ);
    mpfr_clear(fraction);
}

const struct input_family rint_families[] = {
    {"near an integer or a half", near_integer_or_half, AIM_EXACT, NULL},
    {"an integer of over p bits", integer_too_long, AIM_EXACT, NULL},
    {"around 1", around_one, AIM_EXACT, NULL},
    {"hard fraction", hard_fraction, AIM_EXACT, NULL},
    {0},
};
