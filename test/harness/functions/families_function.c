/* Arguments for the elementary functions. Each family serves every function, so most also stray outside its domain. */
#include <string.h>

#include "harness/functions/functions.h"

static const struct function *function_of(const struct draw *draw)
{
    return (const struct function *)draw->operation;
}

static bool is_named(const struct draw *draw, const char *name)
{
    return strcmp(draw->operation->name, name) == 0;
}

static mpfr_ptr varied_source(const struct draw *draw)
{
    return draw->sources[function_of(draw)->varied];
}

static bool has_two_arrays(const struct draw *draw)
{
    return draw->operation->binary.call != NULL;
}

static long widest(const struct draw *draw)
{
    return larger(draw->prec, larger(source_prec(draw, 0), has_two_arrays(draw) ? source_prec(draw, 1) : 0));
}

static void set_uniform(struct draw *draw, mpfr_ptr x, long exponent)
{
    random_uniform(draw->x, mpfr_get_prec(x));
    mpz_setbit(draw->x, mpfr_get_prec(x) - 1);
    set_significand(x, draw->x, exponent);
}

static void maybe_negate(mpfr_ptr x)
{
    if (random_below(3) == 0) mpfr_neg(x, x, MPFR_RNDN);
}

/* Stays, or goes one ulp either way. */
static void maybe_step(mpfr_ptr x)
{
    if (mpfr_regular_p(x) && random_coin()) (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(x);
}

static void set_half_pi_times(mpfr_ptr x, mpz_srcptr k, mpfr_rnd_t mode)
{
    mpfr_t pi;
    mpfr_init2(pi, mpfr_get_prec(x) + 64);
    mpfr_const_pi(pi, MPFR_RNDN);
    mpfr_mul_z(x, pi, k, mode);
    mpfr_div_2ui(x, x, 1, mode);
    mpfr_clear(pi);
}

/* ---- Ordinary arguments ---- */

static void set_half_integer(struct draw *draw, mpfr_ptr x)
{
    (void)draw;
    mpfr_set_si_2exp(x, random_coin() ? random_between(0, 8) : random_between(0, 64), -random_between(0, 1), MPFR_RNDN);
}

static void set_special(struct draw *draw, mpfr_ptr x)
{
    (void)draw;
    switch (random_below(4)) {
    case 0: mpfr_set_nan(x); break;
    case 1: mpfr_set_inf(x, 1); break;
    case 2: mpfr_set_zero(x, 1); break;
    default: mpfr_set_ui(x, 1, MPFR_RNDN);
    }
}

static void set_quarter_turns(struct draw *draw, mpfr_ptr x)
{
    mpz_set_si(draw->x, random_between(1, random_coin() ? 8 : 1000000));
    set_half_pi_times(x, draw->x, MPFR_RNDN);
}

static void set_power_of_ten(struct draw *draw, mpfr_ptr x)
{
    mpfr_set_si(x, 10, MPFR_RNDN);
    mpfr_pow_si(x, x, random_between(-8, function_of(draw)->periodic ? 12 : 30), MPFR_RNDN);
}

static void set_cube(struct draw *draw, mpfr_ptr x)
{
    (void)draw;
    const long root = random_between(1, 1000);
    mpfr_set_si_2exp(x, root * root * root, -3 * random_between(0, 10), MPFR_RNDN);
}

static void set_random(struct draw *draw, mpfr_ptr x)
{
    set_uniform(draw, x, random_coin() ? random_between(-2, 3) : random_between(-20, 20));
}

/* An argument that is shorter than the result, and only fairly small, is hard: exp(2^-k) has a run of k zeros. */
static void set_small(struct draw *draw, mpfr_ptr x)
{
    const long far = 4 * widest(draw) + 1000;
    const long nearest = mpfr_get_prec(x) >= larger(draw->prec, 32) && random_coin() ? 0 : far;
    set_uniform(draw, x, -random_between(nearest, nearest && random_coin() ? -DEFAULT_EMIN : far / 2));
}

static void set_large(struct draw *draw, mpfr_ptr x)
{
    const long most = random_coin() ? 70 : DEFAULT_EMAX;
    set_uniform(draw, x, random_between(8, function_of(draw)->periodic ? FAR_EXPONENT - 1 : most));
}

typedef void setter(struct draw *draw, mpfr_ptr x);

static void set_both(struct draw *draw, setter *set, setter *set_other)
{
    const int first = has_two_arrays(draw) && random_coin();
    set(draw, draw->sources[first]);
    maybe_negate(draw->sources[first]);
    keep_affordable(function_of(draw), draw->sources[first]);
    if (!has_two_arrays(draw)) return;
    set_other(draw, draw->sources[1 - first]);
    maybe_negate(draw->sources[1 - first]);
}

static void set_with_partner(struct draw *draw, setter *set)
{
    setter *const partners[] = {set, set_half_integer, set_random};
    set_both(draw, set, partners[random_below(LENGTH(partners))]);
}

static void half_integers(struct draw *draw)
{
    set_both(draw, set_half_integer, set_half_integer);
}

static void special_values(struct draw *draw)
{
    set_with_partner(draw, set_special);
}

/* Never two of them: 3 pi and 4 pi can round to an exact triangle whose squares are too long for a kernel. */
static void quarter_turns(struct draw *draw)
{
    set_both(draw, set_quarter_turns, random_coin() ? set_half_integer : set_random);
}

static void powers_of_ten(struct draw *draw)
{
    set_with_partner(draw, set_power_of_ten);
}

static void cubes(struct draw *draw)
{
    set_with_partner(draw, set_cube);
}

static void random_numbers(struct draw *draw)
{
    set_both(draw, set_random, set_random);
}

static void small_numbers(struct draw *draw)
{
    set_with_partner(draw, set_small);
}

static void large_numbers(struct draw *draw)
{
    set_with_partner(draw, set_large);
}

const struct input_family ordinary_arguments[] = {
    {"small integers and halves", half_integers, 0, NULL},
    {"special values", special_values, 0, NULL},
    {"multiples of pi/2", quarter_turns, 0, NULL},
    {"powers of ten", powers_of_ten, 0, NULL},
    {"cubes", cubes, 0, NULL},
    {"random numbers", random_numbers, 0, NULL},
    {"small numbers", small_numbers, 0, NULL},
    {"large numbers", large_numbers, 0, NULL},
    {0},
};

/* ---- Inverse images ---- */

/* Leaves the sources as they are if the result has no regular image. */
static void invert(struct draw *draw, mpfr_srcptr result)
{
    const struct function *function = function_of(draw);
    mpfr_ptr x = varied_source(draw);
    if (!mpfr_regular_p(result) || (function->inverse && mpfr_get_exp(result) > 64 && mpfr_get_exp(x) > 64)) return;
    mpfr_t before;
    mpfr_init2(before, mpfr_get_prec(x));
    mpfr_set(before, x, MPFR_RNDN);
    if (function->inverse)
        function->inverse(x, result, random_direction());
    else if (function->invert)
        function->invert(draw->sources, result);
    else
        solve_nearby(draw, result);
    if (!mpfr_regular_p(x)) mpfr_set(x, before, MPFR_RNDN);
    mpfr_clear(before);
}

/* Moves the varied source to the image of the breakpoint that is nearest to its result. */
static void move_to_breakpoint(struct draw *draw)
{
    for (int k = 0; k < source_count(draw->operation); k++) keep_affordable(function_of(draw), draw->sources[k]);
    mpfr_t result;
    mpfr_init2(result, draw->prec + 1);
    call_reference(draw->operation, result, (const mpfr_srcptr *)draw->sources, MPFR_RNDN);
    invert(draw, result);
    mpfr_clear(result);
}

static void set_other_source(struct draw *draw)
{
    if (has_two_arrays(draw)) set_uniform(draw, draw->sources[1 - function_of(draw)->varied], random_between(0, 2));
}

/* 1 +- 2^-bits, or as much of a random number of that size. */
static void set_near_one(struct draw *draw, mpfr_ptr x, long bits)
{
    set_uniform(draw, x, 1 - bits);
    if (random_coin()) mpfr_set_ui_2exp(x, 1, -bits, MPFR_RNDN);
    if (random_coin()) mpfr_neg(x, x, MPFR_RNDN);
    mpfr_add_ui(x, x, 1, random_direction());
}

static void inverse_image(struct draw *draw)
{
    random_numbers(draw);
    if (random_below(4) == 0) set_near_one(draw, draw->sources[0], random_between(1, 64));
    move_to_breakpoint(draw);
}

/* A multiple of 3 of a few bits, so that a sixth of its cube is short too. */
static void set_short(mpfr_ptr x, long exponent)
{
    mpfr_set_si(x, 3 * random_between(1, 15), MPFR_RNDN);
    mpfr_set_exp(x, exponent);
    maybe_negate(x);
}

static void set_image_of_short(struct draw *draw, long exponent)
{
    MPFR_DECL_INIT(result, 8);
    set_short(result, exponent);
    mpfr_set(varied_source(draw), result, MPFR_RNDN);
    invert(draw, result);
}

/* The result's run ends about `extra` bits past the argument's precision. */
static void set_long_run(struct draw *draw, long extra)
{
    mpfr_ptr x = varied_source(draw);
    const long end = mpfr_get_prec(x) + extra;
    set_other_source(draw);
    switch (function_of(draw)->long_runs) {
    case NO_LONG_RUNS: set_uniform(draw, x, 1L << extra % 30); break;
    case FLAT_AT_ZERO:
        set_uniform(draw, x, -extra);
        maybe_negate(x);
        break;
    case LEVEL_AT_ZERO: set_uniform(draw, x, -extra / 2); break;
    case LEVEL_AT_HALF_PI:
        /* There the argument's own rounding is not scaled down. */
        set_uniform(draw, x, -extra);
        mpfr_acos(x, x, MPFR_RNDN);
        break;
    case FLAT_FAR_OUT: set_uniform(draw, x, extra); break;
    case SATURATING:
        set_uniform(draw, x, 0);
        mpfr_add_d(x, x,
                   (double)extra * (strchr(draw->operation->name, 'h') ? -0.35
                                    : is_named(draw, "exp10m1")        ? -0.3
                                                                       : -0.7),
                   MPFR_RNDN);
        break;
    case SERIES_AT_ZERO: set_image_of_short(draw, -end / 2); return;
    case ODD_SERIES: set_image_of_short(draw, -end / 4); return;
    case SERIES_AT_ONE:
        set_short(x, -end / 2);
        mpfr_add_ui(x, x, 1, MPFR_RNDN);
        return;
    }
    move_to_breakpoint(draw);
}

static size_t run_lengths(const struct draw *draw)
{
    (void)draw;
    return POWER_GUARD + 24;
}

static void each_run_length(struct draw *draw)
{
    set_long_run(draw, 1 + (long)draw->variant);
}

const struct input_family long_run_arguments[] = {{"each run length", each_run_length, 0, run_lengths}, {0}};

static void any_run_length(struct draw *draw)
{
    set_long_run(draw, random_between(1, widest(draw)));
}

/* ---- Exact results ---- */

/* An odd number whose `power` has about p + 1 bits, or any fewer. */
static void set_root(struct draw *draw, mpz_ptr root, long bits, long power)
{
    const long most = larger(1, smaller(bits, (draw->prec + power) / power));
    random_pattern(root, random_coin() ? most : random_between(1, most));
    mpz_setbit(root, 0);
}

/* (s^(2^j))^(i/2^j), or s^n for the machine number. */
static void exact_power(struct draw *draw)
{
    const long j = has_two_arrays(draw) ? random_between(0, 4) : 0;
    long i = random_between(1, 9);
    if (has_two_arrays(draw))
        mpfr_set_si_2exp(draw->sources[1], random_below(4) ? i : -i, -j, MPFR_RNDN);
    else
        i = larger(1, smaller(mpfr_get_si(draw->number, MPFR_RNDN), draw->prec));
    set_root(draw, draw->x, source_prec(draw, 0) >> j, i);
    if (random_below(4) == 0) mpz_set_ui(draw->x, 1);
    mpz_pow_ui(draw->x, draw->x, 1UL << j);
    mpfr_set_z_2exp(draw->sources[0], draw->x, random_between(-40, 40) * (1L << j), MPFR_RNDN);
}

/* m^2 - n^2 and 2mn. */
static void pythagorean_pair(struct draw *draw)
{
    set_root(draw, draw->x, narrowest_source(draw) / 2, 2);
    set_root(draw, draw->y, narrowest_source(draw) / 2, 2);
    mpz_sub_ui(draw->y, draw->y, 1);
    mpz_mul(draw->z, draw->x, draw->y);
    const long shift = random_between(-500, 500);
    mpfr_set_z_2exp(draw->sources[0], draw->z, shift + 1, MPFR_RNDN);
    mpz_mul(draw->z, draw->x, draw->x);
    mpz_submul(draw->z, draw->y, draw->y);
    mpfr_set_z_2exp(draw->sources[1], draw->z, shift, MPFR_RNDN);
}

static void exact_result(struct draw *draw)
{
    mpfr_ptr x = draw->sources[0];
    /* 10^k has about 2.32 k significant bits. */
    const long tens = (is_named(draw, "exp10") ? draw->prec + 1 : source_prec(draw, 0)) * 4307 / 10000;
    const long k = random_coin() ? larger(0, tens + random_between(-1, 1)) : random_between(0, tens);
    if (function_of(draw)->power) {
        exact_power(draw);
    } else if (has_two_arrays(draw)) {
        pythagorean_pair(draw);
    } else if (is_named(draw, "cbrt")) {
        set_root(draw, draw->x, source_prec(draw, 0) / 3, 1);
        mpz_pow_ui(draw->x, draw->x, 3);
        mpfr_set_z_2exp(x, draw->x, 3 * random_between(-1000, 1000), MPFR_RNDN);
    } else if (is_named(draw, "log10")) {
        mpfr_ui_pow_ui(x, 10, (unsigned long)k, MPFR_RNDN);
    } else if (is_named(draw, "log2")) {
        mpfr_set_ui_2exp(x, 1, random_between(-DEFAULT_EMAX, DEFAULT_EMAX - 1) >> random_below(30), MPFR_RNDN);
    } else {
        mpfr_set_si(x, k, MPFR_RNDN);
    }
    maybe_step(x);
    maybe_negate(x);
}

/* ---- Tiny arguments, zeros and poles ---- */

static long tiny_exponent(const struct draw *draw)
{
    const long p = random_coin() ? draw->prec : widest(draw) + random_between(0, 1) * FUNCTION_GUARD;
    const long sizes[] = {p / 3, p / 2, p, 2 * p, random_between(1, 2 * p), -DEFAULT_EMIN};
    return random_between(-3, 3) - sizes[random_below(LENGTH(sizes))];
}

static void set_tiny_argument(struct draw *draw, mpfr_ptr x)
{
    mpfr_set_ui_2exp(x, 1, tiny_exponent(draw), MPFR_RNDN);
    maybe_step(x);
    if (random_coin()) set_near_breakpoint(x, draw->prec, tiny_exponent(draw));
}

static void set_beside_one(struct draw *draw, mpfr_ptr x)
{
    const long prec = mpfr_get_prec(x);
    set_near_one(draw, x, random_coin() ? prec - random_between(0, 2) : random_between(1, prec));
}

/* ---- Argument reduction ---- */

/* Sets x to m 2^e, where m fills x and k to at most `bits` bits, and m / k is a convergent of the constant over 2^e. */
static void set_worst_multiple(struct draw *draw, mpfr_ptr x, mpfr_ptr constant, long bits)
{
    const long scale = mpfr_get_prec(x) - bits;
    mpfr_mul_2si(constant, constant, scale, MPFR_RNDN);
    mpz_set_ui(draw->x, 1);
    mpz_set_ui(draw->y, 0);
    while (mpfr_regular_p(constant)) {
        mpfr_get_z(draw->z, constant, MPFR_RNDD);
        mpfr_sub_z(constant, constant, draw->z, MPFR_RNDN);
        mpfr_ui_div(constant, 1, constant, MPFR_RNDN);
        mpz_addmul(draw->y, draw->x, draw->z);
        if ((long)mpz_sizeinbase(draw->y, 2) > mpfr_get_prec(x)) break;
        mpz_swap(draw->x, draw->y);
    }
    mpfr_set_z_2exp(x, draw->x, -scale, MPFR_RNDN);
}

/* Halves of the constant too, where the nearest multiple changes. */
static void set_multiple(struct draw *draw, mpfr_ptr x)
{
    const bool turns = function_of(draw)->periodic;
    const long bits = random_between(1, random_coin() ? 4 : turns ? FAR_EXPONENT + 3 : 31);
    mpfr_t constant;
    mpfr_init2(constant, mpfr_get_prec(x) + 256);
    (turns ? mpfr_const_pi : mpfr_const_log2)(constant, MPFR_RNDN);
    mpfr_div_2si(constant, constant, turns + random_between(0, 1), MPFR_RNDN);
    if (random_coin()) {
        set_worst_multiple(draw, x, constant, bits);
    } else {
        random_pattern(draw->x, bits);
        mpfr_mul_z(x, constant, draw->x, random_direction());
    }
    maybe_step(x);
    mpfr_clear(constant);
}

/* Digits of 8 bits at their limits, with no rest, half a unit, or a little more or less. */
static void set_table_edge(struct draw *draw, mpfr_ptr x)
{
    static const unsigned long digits[] = {0, 0, 0, 1, 0x7f, 0x80, 0xff};
    const long count = random_between(1, 6);
    unsigned long edge = 0;
    for (long i = 0; i < count; i++)
        edge = edge << 8 | (random_below(4) ? digits[random_below(LENGTH(digits))] : random_below(256));
    if (random_below(3) == 0) edge = random_below(3);
    set_uniform(draw, x, -8 * count - (random_coin() ? random_between(1, 8) : random_between(1, mpfr_get_prec(x))));
    if (random_coin()) mpfr_set_zero(x, 1);
    maybe_negate(x);
    mpfr_add_d(x, x, (double)(2 * edge + random_coin()) / (double)(2UL << 8 * count), random_direction());
    maybe_step(x);
}

/* A table may be indexed by the argument, by its distance from 1 or by the result. */
static void table_edge(struct draw *draw)
{
    set_with_partner(draw, set_table_edge);
    mpfr_ptr x = draw->sources[0];
    if (random_below(3) == 0) mpfr_add_ui(x, x, 1, MPFR_RNDN);
    if (random_below(3)) return;
    mpfr_t result;
    mpfr_init2(result, widest(draw));
    set_table_edge(draw, result);
    invert(draw, result);
    mpfr_clear(result);
}

/* ---- Saturation ---- */

static void range_threshold(struct draw *draw)
{
    static const long powers[] = {DEFAULT_EMAX, DEFAULT_EMAX, DEFAULT_EMIN - 1, DEFAULT_EMIN - 2};
    const long power = powers[random_below(LENGTH(powers))];
    mpfr_t result;
    mpfr_init2(result, draw->prec + 1);
    mpfr_set_ui_2exp(result, 1, power, MPFR_RNDN);
    for (size_t steps = random_below(3); steps > 0; steps--) mpfr_nextbelow(result);
    set_other_source(draw);
    set_uniform(draw, varied_source(draw), 0);
    if (is_named(draw, "hypot")) random_significand(draw->sources[0], power);
    /* The inverse of a bounded function has no such image, and MPFR would take pi to 2^30 bits to find that out. */
    const bool bounded = draw->operation->name[0] == 'a' && power > 0;
    if (!bounded) invert(draw, result);
    maybe_step(varied_source(draw));
    mpfr_clear(result);
}

/* Where tanh and expm1 come within an ulp of 1 in size, and where machine integers end. */
static void set_saturating(struct draw *draw, mpfr_ptr x)
{
    static const long exponents[] = {29, 30, 31, 32, FAR_EXPONENT - 1, 63, 64, 1000, DEFAULT_EMAX - 1};
    if (random_coin()) {
        mpfr_const_log2(x, MPFR_RNDN);
        const long bits = (random_coin() ? draw->prec : widest(draw) + FUNCTION_GUARD) + random_between(-2, 4);
        mpfr_mul_d(x, x, (double)bits * (random_coin() ? -1 : 0.5), MPFR_RNDN);
    } else {
        mpfr_set_ui_2exp(x, 1, exponents[random_below(LENGTH(exponents))], MPFR_RNDN);
    }
    maybe_step(x);
}

/* ---- Two arguments ---- */

/* (1 +- 2^-k)^(2^k), and a base of either sign with an exponent whose lowest bit is worth 1/2, 1, 2 or 4. */
static void large_exponent(struct draw *draw)
{
    const long k = random_between(1, has_two_arrays(draw) ? source_prec(draw, 0) : 70);
    set_near_one(draw, draw->sources[0], k);
    if (random_coin()) mpfr_neg(draw->sources[0], draw->sources[0], MPFR_RNDN);
    if (!has_two_arrays(draw)) return;
    random_pattern(draw->x, larger(1, smaller(k + random_between(-2, 32), source_prec(draw, 1))));
    mpz_setbit(draw->x, 0);
    mpfr_set_z_2exp(draw->sources[1], draw->x, random_between(-1, 2), MPFR_RNDN);
    if (random_below(3) == 0) mpfr_set_ui_2exp(draw->sources[1], 1, k, MPFR_RNDN);
    maybe_negate(draw->sources[1]);
}

static void set_pattern(struct draw *draw, mpfr_ptr x)
{
    const long exponents[] = {0, 1, 1, tiny_exponent(draw), -tiny_exponent(draw), random_between(-60, 60)};
    random_significand(x, exponents[random_below(LENGTH(exponents))]);
}

static void set_infinitesimal(struct draw *draw, mpfr_ptr x)
{
    (void)draw;
    set_tiny(x, 1);
}

static void tiny_argument(struct draw *draw)
{
    set_with_partner(draw, set_tiny_argument);
}

static void beside_one(struct draw *draw)
{
    set_with_partner(draw, set_beside_one);
}

static void multiple(struct draw *draw)
{
    set_with_partner(draw, set_multiple);
}

static void saturating(struct draw *draw)
{
    set_with_partner(draw, set_saturating);
}

static void patterns(struct draw *draw)
{
    set_with_partner(draw, set_pattern);
}

static void infinitesimal(struct draw *draw)
{
    set_both(draw, set_infinitesimal, random_coin() ? set_random : set_half_integer);
}

const struct input_family hard_arguments[] = {
    {"inverse image", inverse_image, 0, NULL},
    {"any run length", any_run_length, 0, NULL},
    {"exact result", exact_result, 0, NULL},
    {"tiny argument", tiny_argument, 0, NULL},
    {"beside 1", beside_one, 0, NULL},
    {"multiple of a constant", multiple, 0, NULL},
    {"table edge", table_edge, 0, NULL},
    {"range threshold", range_threshold, 0, NULL},
    {"saturating", saturating, 0, NULL},
    {"large exponent", large_exponent, 0, NULL},
    {"patterns and extreme ratios", patterns, 0, NULL},
    {"near a zero or a pole", zero_or_pole, 0, NULL},
    {"near a change of method", change_of_method, 0, NULL},
    {"rational result", rational_result, 0, NULL},
    {"huge argument", huge_argument, 0, NULL},
    {"1/inf", infinitesimal, 0, NULL},
    {0},
};
