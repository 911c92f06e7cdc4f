/* Hard cases of a + b. */
#include "harness/real/families.h"

enum label { KILL, GENERATE, PROPAGATE, LABELS };
enum { MOST_LABELLED = 8 };

/* Up to MOST_LABELLED parts, every labelling. Past that, every run that propagates, with and without a carry in. */
static size_t map_count(long parts)
{
    size_t count = 1;
    if (parts > MOST_LABELLED) return (size_t)(2 * parts * parts);
    for (long i = 0; i < parts; i++) count *= LABELS;
    return count;
}

/* Part 0 is the lowest. */
static enum label label_of(size_t map, long parts, long part)
{
    if (parts <= MOST_LABELLED) {
        for (long i = 0; i < part; i++) map /= LABELS;
        return (enum label)(map % LABELS);
    }
    const long one_end = (long)(map / 2) % parts;
    const long other_end = (long)(map / 2) / parts;
    const long start = smaller(one_end, other_end);
    if (part >= start && part <= larger(one_end, other_end)) return PROPAGATE;
    return (part == start - 1 ? map % 2 : random_coin()) ? GENERATE : KILL;
}

/* Complementary parts propagate a carry. Setting a bit in both makes them generate, and clearing it, kill. For a
 * borrow the same holds with b complemented. Parts are counted from the top, so the lowest may be cut short. */
static void build_carry_map(struct draw *draw, long unit, long parts, size_t map, bool borrow)
{
    const long bits = unit * parts;
    random_pattern(draw->x, bits);
    set_ones(draw->z, bits);
    mpz_xor(draw->y, draw->x, draw->z);
    for (long part = 0; part < parts; part++) {
        const enum label label = label_of(map, parts, part);
        if (label == PROPAGATE) continue;
        const long bit = part * unit + random_boundary(unit - 1) - 1;
        (label == GENERATE ? mpz_setbit : mpz_clrbit)(draw->x, bit);
        (label == GENERATE ? mpz_setbit : mpz_clrbit)(draw->y, bit);
    }
    if (borrow) mpz_sub(draw->y, draw->y, draw->z);
    mpfr_set_z(draw->sources[0], draw->x, MPFR_RNDZ);
    mpfr_set_z(draw->sources[1], draw->y, MPFR_RNDZ);
}

static size_t lane_map_count(const struct draw *draw)
{
    return 2 * map_count(draw->lanes);
}

static void lane_carries(struct draw *draw)
{
    build_carry_map(draw, draw->lane_bits, draw->lanes, draw->variant / 2, draw->variant % 2);
}

static void word_carries(struct draw *draw)
{
    const long unit = random_coin() ? 32 : 64;
    const long parts = (narrowest_source(draw) + unit - 1) / unit;
    const size_t map = random_below(map_count(parts));
    build_carry_map(draw, unit, parts, map, random_coin());
}

static void set_second(struct draw *draw, mpfr_exp_t exponent)
{
    (random_coin() ? random_edge : random_pattern)(draw->y, source_prec(draw, 1));
    if (random_coin()) mpz_neg(draw->y, draw->y);
    set_significand(draw->sources[1], draw->y, exponent);
}

static void exponent_gaps(struct draw *draw)
{
    const long group_bits = draw->lanes * draw->lane_bits;
    const long gaps[] = {0,
                         draw->prec,
                         source_prec(draw, 0),
                         group_bits,
                         group_bits + 32,
                         group_bits + 64,
                         2 * draw->prec,
                         random_boundary(group_bits),
                         random_boundary(group_bits),
                         1L << 19};
    const long gap = gaps[random_below(LENGTH(gaps))];
    random_significand(draw->sources[0], 0);
    set_second(draw, random_between(-3, 2) - gap);
}

static size_t cancellation_count(const struct draw *draw)
{
    return (size_t)narrowest_source(draw) + 1;
}

/* The difference has exactly `variant` bits. */
static void cancellation(struct draw *draw)
{
    random_pattern(draw->x, narrowest_source(draw));
    mpz_set_ui(draw->y, 0);
    if (draw->variant > 0) random_pattern(draw->y, (long)draw->variant);
    mpz_sub(draw->y, draw->y, draw->x);
    set_source(draw, 0, draw->x);
    set_source(draw, 1, draw->y);
}

static void opposites(struct draw *draw)
{
    draw->variant = 0;
    cancellation(draw);
}

/* 2^e - (2^e - d): the exponents differ by one, yet nearly everything cancels. */
static void cancellation_across_power(struct draw *draw)
{
    const long bits = source_prec(draw, 1);
    mpz_set_ui(draw->x, 0);
    mpz_setbit(draw->x, bits);
    (random_coin() ? random_edge : random_pattern)(draw->y, bits + 1 - random_boundary(bits));
    mpz_sub(draw->y, draw->y, draw->x);
    set_source(draw, 0, draw->x);
    set_source(draw, 1, draw->y);
}

/* 1 less an eighth to a whole of its ulp, or a little more or less. The spacing halves under the result. */
static void under_power(struct draw *draw)
{
    const long length = random_boundary(source_prec(draw, 1)) - 1;
    mpz_set_ui(draw->y, 0);
    mpz_setbit(draw->y, length);
    nudge(draw->y);
    mpz_neg(draw->y, draw->y);
    mpfr_set_ui(draw->sources[0], 1, MPFR_RNDN);
    mpfr_set_z_2exp(draw->sources[1], draw->y, random_between(-2, 1) - draw->prec - length, MPFR_RNDZ);
}

static void tie_broken_from_afar(struct draw *draw)
{
    random_breakpoint(draw->x, draw->prec);
    set_significand(draw->sources[0], draw->x, 0);
    set_second(draw, -larger(source_prec(draw, 0), draw->prec) - random_boundary(2 * draw->prec + 128));
}

/* The tails under the round bit add up to one unit of it, give or take their lowest bit. */
static void complementary_tails(struct draw *draw)
{
    const long bits = source_prec(draw, 0);
    const long tail = bits > draw->prec + 1 ? bits - draw->prec - 1 : random_boundary(bits);
    random_pattern(draw->x, bits);
    mpz_neg(draw->y, draw->x);
    (random_coin() ? mpz_fdiv_r_2exp : mpz_cdiv_r_2exp)(draw->y, draw->y, tail);
    nudge(draw->y);
    set_source(draw, 0, draw->x);
    set_source(draw, 1, draw->y);
}

/* An odd sum that gains a bit, so that its last bit becomes the round bit. */
static void carry_out_then_tie(struct draw *draw)
{
    if (random_coin()) {
        random_pattern(draw->x, draw->prec);
        random_pattern(draw->y, draw->prec);
    } else {
        set_ones(draw->x, draw->prec);
        random_pattern(draw->y, random_boundary(draw->prec));
    }
    mpz_setbit(draw->x, 0);
    mpz_clrbit(draw->y, 0);
    if (random_below(4) == 0) mpz_set(draw->y, draw->x);
    set_source(draw, 0, draw->x);
    set_source(draw, 1, draw->y);
}

const struct input_family sum_families[] = {
    {"carries between lanes", lane_carries, AIM_LONG_RUN | AIM_GAIN | AIM_CANCEL, lane_map_count},
    {"carries between words", word_carries, AIM_LONG_RUN | AIM_GAIN | AIM_CANCEL, NULL},
    {"exponent gaps", exponent_gaps, AIM_FAR | AIM_NEAR, NULL},
    {"cancellation", cancellation, AIM_CANCEL, cancellation_count},
    {"opposites", opposites, AIM_SPECIAL, NULL},
    {"cancellation across a power of two", cancellation_across_power, AIM_CANCEL, NULL},
    {"under a power of two", under_power, AIM_DROP | AIM_TIE | AIM_NEAR, NULL},
    {"tie broken from afar", tie_broken_from_afar, AIM_FAR | AIM_NEAR, NULL},
    {"complementary tails", complementary_tails, AIM_TIE | AIM_NEAR, NULL},
    {"carry out, then tie", carry_out_then_tie, AIM_GAIN | AIM_TIE, NULL},
    {0},
};
