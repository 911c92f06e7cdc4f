/* Hard cases of n / d and of square roots. */
#include "harness/real/families.h"

static void set_both(const struct draw *draw, mpz_srcptr dividend, mpz_srcptr divisor)
{
    set_source(draw, 0, dividend);
    set_source(draw, 1, divisor);
}

/* n = qd + r, for r in {0, 1, d - 1, d/2, d/2 + 1}. Half the time q is short enough for n to fit. */
static void built_backwards(struct draw *draw)
{
    const long divisor_bits = random_boundary(source_prec(draw, 1));
    const long room = larger(source_prec(draw, 0) - divisor_bits, 1);
    random_pattern(draw->y, divisor_bits);
    random_pattern(draw->z, random_coin() ? smaller(room, draw->prec + 1) : draw->prec + random_coin());
    mpz_set_ui(draw->x, 0);
    switch (random_below(5)) {
    case 0: break;
    case 1: mpz_set_ui(draw->x, 1); break;
    case 2: mpz_sub_ui(draw->x, draw->y, 1); break;
    default: mpz_fdiv_q_2exp(draw->x, draw->y, 1); mpz_add_ui(draw->x, draw->x, random_coin());
    }
    mpz_addmul(draw->x, draw->z, draw->y);
    set_both(draw, draw->x, draw->y);
}

/* n = qd - 1, where q ends at a digit of any size: the leading words suggest q, and the truth is q - 1. */
static void estimate_too_large(struct draw *draw)
{
    random_pattern(draw->y, source_prec(draw, 1));
    mpz_setbit(draw->y, 0);
    random_pattern(draw->z, random_coin() ? random_unit() : random_boundary(draw->prec));
    mpz_mul(draw->x, draw->z, draw->y);
    mpz_sub_ui(draw->x, draw->x, 1);
    mpfr_set_z(draw->sources[0], draw->x, MPFR_RNDZ);
    set_source(draw, 1, draw->y);
}

/* The leading words of n are those of d. Half the time d is a word of B/2 and then all ones. */
static void estimate_at_limit(struct draw *draw)
{
    const long bits = source_prec(draw, 1);
    random_pattern(draw->y, bits);
    if (random_coin()) {
        set_ones(draw->y, larger(bits - random_unit(), 0));
        mpz_setbit(draw->y, bits - 1);
    }
    mpz_mul_2exp(draw->x, draw->y, 64);
    random_pattern(draw->z, bits + 65 - random_boundary(bits + 64));
    (random_below(4) ? mpz_sub : mpz_add)(draw->x, draw->x, draw->z);
    set_both(draw, draw->x, draw->y);
}

/* Any leading bits, such as index a table of seeds or fill a word, and then all zeros or all ones. */
static void set_interval_end(struct draw *draw, int source)
{
    const long bits = source_prec(draw, source);
    const long head = smaller(bits, random_coin() ? random_between(1, 12) : random_boundary(64));
    random_pattern(draw->y, head);
    mpz_add_ui(draw->y, draw->y, random_coin());
    mpz_mul_2exp(draw->y, draw->y, bits - head);
    nudge(draw->y);
    set_source(draw, source, draw->y);
}

static void reciprocal_edges(struct draw *draw)
{
    random_significand(draw->sources[0], 0);
    set_interval_end(draw, 1);
}

/* (2^i - 1)/(2^j - 2^k) and the like have long runs and periodic quotients. */
static void ones_over_ones(struct draw *draw)
{
    set_ones(draw->x, random_boundary(source_prec(draw, 0)));
    random_near_power(draw->y, source_prec(draw, 1));
    set_both(draw, draw->x, draw->y);
}

/* With m = -r/d modulo 2^k and r = +-1, n = (md + r)/2^k makes n/d as near to m/2^k as it can be without being it. */
static void closest_to_breakpoint(struct draw *draw)
{
    const long bits = smaller(draw->prec, narrowest_source(draw));
    const long modulus_bits = bits + random_coin();
    random_uniform(draw->y, bits);
    mpz_setbit(draw->y, bits - 1);
    mpz_setbit(draw->y, 0);
    mpz_set_ui(draw->z, 0);
    mpz_setbit(draw->z, modulus_bits);
    mpz_invert(draw->x, draw->y, draw->z);
    /* Of the two values of m, one has full length. */
    const bool negate = !mpz_tstbit(draw->x, modulus_bits - 1);
    if (negate) mpz_sub(draw->x, draw->z, draw->x);
    mpz_mul(draw->x, draw->x, draw->y);
    (negate ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(draw->x, draw->x, modulus_bits);
    set_both(draw, draw->x, draw->y);
}

/* The quotient fills whole limbs of 64 bits, and is a unit of the last from a breakpoint. The divisor is as long as the
 * dividend has room for. */
static void limb_beside_breakpoint(struct draw *draw)
{
    const long bits = (draw->prec / 64 + 1) * 64;
    random_pattern(draw->z, draw->prec + 1);
    mpz_mul_2exp(draw->z, draw->z, bits - draw->prec - 1);
    (random_coin() ? mpz_sub_ui : mpz_add_ui)(draw->z, draw->z, 1);
    random_pattern(draw->y, smaller(source_prec(draw, 1), larger(source_prec(draw, 0) - bits, 1)));
    mpz_mul(draw->x, draw->z, draw->y);
    set_both(draw, draw->x, draw->y);
}

static void small_multiple(struct draw *draw)
{
    random_pattern(draw->y, random_boundary(narrowest_source(draw)));
    mpz_mul_ui(draw->x, draw->y, random_between(1, 5));
    set_both(draw, draw->x, draw->y);
}

/* With n = r / 2^k modulo the odd d, the quotient's bits after the first k are those of r / d. */
static void set_dividend_by_remainder(struct draw *draw, mpz_srcptr d)
{
    const long bits = (long)mpz_sizeinbase(d, 2);
    mpz_set_ui(draw->z, 0);
    mpz_setbit(draw->z, draw->prec + random_between(-1, 1));
    mpz_invert(draw->z, draw->z, d);
    if (random_coin()) {
        mpz_set_si(draw->x, random_between(-3, 3));
    } else {
        random_guard(draw->x, bits);
        mpz_mul(draw->x, draw->x, d);
        mpz_fdiv_q_2exp(draw->x, draw->x, bits);
    }
    mpz_mul(draw->x, draw->x, draw->z);
    mpz_mod(draw->x, draw->x, d);
    /* The quotient should be in [1/2, 2). Negating n mirrors the remainder. */
    mpz_sub(draw->z, d, draw->x);
    if (mpz_cmp(draw->x, draw->z) >= 0) return;
    mpz_add(draw->x, draw->x, d);
    if ((long)mpz_sizeinbase(draw->x, 2) > source_prec(draw, 0) || random_coin()) mpz_set(draw->x, draw->z);
}

void set_hard_dividend(struct draw *draw)
{
    mpfr_get_z_2exp(draw->y, draw->sources[1]);
    mpz_abs(draw->y, draw->y);
    mpz_fdiv_q_2exp(draw->y, draw->y, mpz_scan1(draw->y, 0));
    const long room = larger(source_prec(draw, 0) - (long)mpz_sizeinbase(draw->y, 2), 1);
    if (mpz_cmp_ui(draw->y, 1) > 0 && random_coin()) {
        set_dividend_by_remainder(draw, draw->y);
    } else {
        if (random_coin())
            random_breakpoint(draw->x, draw->prec);
        else
            random_pattern(draw->x, random_boundary(room + 1));
        mpz_mul(draw->x, draw->x, draw->y);
    }
    set_source(draw, 0, draw->x);
    if (random_below(4) == 0) (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(draw->sources[0]);
}

static void hard_for_its_divisor(struct draw *draw)
{
    random_significand(draw->sources[1], 0);
    set_hard_dividend(draw);
}

const struct input_family quotient_families[] = {
    {"built backwards", built_backwards, AIM_EXACT | AIM_NEAR | AIM_LONG_RUN, NULL},
    {"estimate one too large", estimate_too_large, AIM_RIPPLE, NULL},
    {"estimate at its limit", estimate_at_limit, AIM_LONG_RUN, NULL},
    {"reciprocal edges", reciprocal_edges, AIM_LONG_RUN, NULL},
    {"ones over ones", ones_over_ones, AIM_LONG_RUN, NULL},
    {"closest to a breakpoint", closest_to_breakpoint, AIM_NEAR, NULL},
    {"hard for its divisor", hard_for_its_divisor, AIM_EXACT | AIM_NEAR, NULL},
    {"a limb's unit beside a breakpoint", limb_beside_breakpoint, AIM_LIMB, NULL},
    {"small multiple", small_multiple, AIM_EXACT, NULL},
    {0},
};

/* s^2 and s^2 +- 1, for s of p or p + 1 bits, or short enough for its square to fit. */
static void near_square(struct draw *draw)
{
    const long fitting = larger(source_prec(draw, 0) / 2, 1);
    random_pattern(draw->y, random_coin() ? draw->prec + random_coin() : random_boundary(fitting));
    mpz_mul(draw->x, draw->y, draw->y);
    if (random_coin()) mpz_mul_2exp(draw->x, draw->x, 2 * random_boundary(fitting));
    nudge(draw->x);
    set_source(draw, 0, draw->x);
}

/* m^2 - r for a small r, where m has p + 1 bits and the low half of the difference is zero. */
static void root_closest_to_breakpoint(struct draw *draw)
{
    const long bits = smaller(draw->prec, source_prec(draw, 0)) + random_coin();
    for (int attempt = 0; attempt < 4; attempt++) {
        const long r = random_modular_root(draw->y, bits, bits + 2);
        mpz_set_si(draw->x, -r);
        mpz_addmul(draw->x, draw->y, draw->y);
        if (mpfr_set_z(draw->sources[0], draw->x, MPFR_RNDN) == 0 && mpz_tstbit(draw->y, bits - 1)) return;
    }
}

/* The same for an r that leaves the root a few units of a guard word from m. */
static void root_with_doubtful_guard(struct draw *draw)
{
    const long bits = smaller(draw->prec, source_prec(draw, 0)) + random_coin();
    for (int attempt = 0; attempt < 4; attempt++) {
        random_uniform(draw->z, larger(bits - random_between(30, 36), 1));
        mpz_mul_si(draw->z, draw->z, random_coin() ? 8 : -8);
        mpz_add_ui(draw->z, draw->z, 1);
        modular_root(draw->y, draw->z, bits, bits + 2);
        mpz_mul(draw->x, draw->y, draw->y);
        mpz_sub(draw->x, draw->x, draw->z);
        if (mpfr_set_z(draw->sources[0], draw->x, MPFR_RNDN) == 0 && mpz_tstbit(draw->y, bits - 1)) return;
    }
}

static void either_parity(struct draw *draw)
{
    random_pattern(draw->x, source_prec(draw, 0));
    mpz_setbit(draw->x, 0);
    set_significand(draw->sources[0], draw->x, random_between(-2, 1));
}

static void beside_power(struct draw *draw)
{
    mpfr_set_ui(draw->sources[0], 1U << random_below(3), MPFR_RNDN);
    const bool up = random_coin();
    for (long steps = random_between(0, 3); steps > 0; steps--)
        (up ? mpfr_nextabove : mpfr_nextbelow)(draw->sources[0]);
}

static void root_seed_edges(struct draw *draw)
{
    set_interval_end(draw, 0);
    mpfr_mul_2si(draw->sources[0], draw->sources[0], random_coin(), MPFR_RNDN);
}

const struct input_family root_families[] = {
    {"near a square", near_square, AIM_EXACT | AIM_NEAR | AIM_RIPPLE, NULL},
    {"closest to a breakpoint", root_closest_to_breakpoint, AIM_NEAR, NULL},
    {"doubtful guard", root_with_doubtful_guard, AIM_DROP, NULL},
    {"either parity", either_parity, AIM_LONG_RUN, NULL},
    {"beside 1, 2 or 4", beside_power, AIM_RIPPLE | AIM_NEAR, NULL},
    {"seed edges", root_seed_edges, AIM_LONG_RUN, NULL},
    {0},
};

/* The result is exact at an even power alone, and its neighbours' results are beside breakpoints. */
static void beside_power_of_four(struct draw *draw)
{
    mpz_set_ui(draw->x, 0);
    mpz_setbit(draw->x, 2 * random_boundary(source_prec(draw, 0) / 2 + 1) - random_below(4) / 3);
    nudge(draw->x);
    set_source(draw, 0, draw->x);
}

/* The source is 1/b^2, rounded, for a breakpoint b. The wider it is than the result, the nearer that comes to b. */
static void inverse_square_of_breakpoint(struct draw *draw)
{
    mpfr_t target;
    mpfr_init2(target, draw->prec + 1);
    random_breakpoint(draw->x, random_coin() ? draw->prec : random_boundary(draw->prec));
    set_significand(target, draw->x, 0);
    draw->operation->solve(draw->sources, target);
    mpfr_clear(target);
}

/* For b = 1 + e, 1/b^2 is 1 - 2e + 3e^2 - ..., with long gaps between the terms. A source that ends in a gap gives a
 * result that is far nearer to b than the source's last bit. */
static void inverse_square_with_gaps(struct draw *draw)
{
    mpfr_t target;
    mpfr_init2(target, draw->prec + 1);
    const long place = smaller(source_prec(draw, 0) / random_between(1, 4), draw->prec) - random_between(0, 3);
    const long odd = 2 * random_between(-4, 3) + 1;
    mpfr_set_si_2exp(target, odd, -larger(place, 4), MPFR_RNDN);
    mpfr_add_ui(target, target, 1, MPFR_RNDN);
    draw->operation->solve(draw->sources, target);
    mpfr_clear(target);
}

const struct input_family inverse_root_families[] = {
    {"inverse square with gaps", inverse_square_with_gaps, AIM_NEAR, NULL},
    {"beside a power of 4", beside_power_of_four, AIM_EXACT | AIM_NEAR, NULL},
    {"inverse square of a breakpoint", inverse_square_of_breakpoint, AIM_NEAR, NULL},
    {"either parity", either_parity, AIM_LONG_RUN, NULL},
    {"beside 1, 2 or 4", beside_power, AIM_EXACT | AIM_NEAR, NULL},
    {"seed edges", root_seed_edges, AIM_LONG_RUN, NULL},
    {0},
};
