/* The families that suit every operation, and what all families share. */
#include "harness/real/families.h"

const struct input_family *nth_family(const struct operation *operation, size_t n)
{
    for (int list = 0; list < MAX_FAMILY_LISTS && operation->families[list]; list++)
        for (const struct input_family *family = operation->families[list]; family->name; family++)
            if (n-- == 0) return family;
    return NULL;
}

long source_prec(const struct draw *draw, int source)
{
    return mpfr_get_prec(draw->sources[source]);
}

long narrowest_source(const struct draw *draw)
{
    long bits = source_prec(draw, 0);
    for (int i = 1; i < source_count(draw->operation); i++) bits = smaller(bits, source_prec(draw, i));
    return bits;
}

void set_source(const struct draw *draw, int source, mpz_srcptr z)
{
    mpfr_set_z(draw->sources[source], z, random_direction());
}

void nudge(mpz_ptr z)
{
    mpz_add_ui(z, z, random_below(3));
    mpz_sub_ui(z, z, 1);
}

void random_near_power(mpz_ptr z, long bits)
{
    const long length = random_boundary(bits);
    if (random_coin()) {
        set_ones(z, length);
    } else {
        mpz_set_ui(z, 1);
        mpz_setbit(z, length - 1);
    }
}

void random_breakpoint(mpz_ptr z, fpa_prec_t prec)
{
    (random_below(3) ? random_pattern : random_edge)(z, prec);
    mpz_mul_2exp(z, z, 1);
    mpz_add_ui(z, z, random_coin());
}

void set_near_breakpoint(mpfr_ptr x, long bits, mpfr_exp_t exponent)
{
    mpz_t z;
    mpz_init(z);
    random_breakpoint(z, bits);
    mpz_mul_2exp(z, z, random_boundary(larger(mpfr_get_prec(x) - bits - 1, 1)));
    nudge(z);
    if (random_coin()) mpz_neg(z, z);
    set_significand(x, z, exponent);
    mpz_clear(z);
}

/* Newton's step y (3 - r y^2) / 2 takes 1/sqrt(r) from k right bits to 2k - 2, and r = 1 mod 8 gives it 3 at y = 1. */
void modular_root(mpz_ptr root, mpz_srcptr r, long bits, long modulus_bits)
{
    mpz_t factor;
    mpz_init(factor);
    mpz_set_ui(root, 1);
    for (long right = 3; right < modulus_bits;) {
        right = 2 * right - 2;
        mpz_mul(factor, root, root);
        mpz_mul(factor, factor, r);
        mpz_ui_sub(factor, 3, factor);
        mpz_fdiv_q_2exp(factor, factor, 1);
        mpz_mul(root, root, factor);
        mpz_fdiv_r_2exp(root, root, right);
    }
    mpz_mul(root, root, r);
    if (random_coin()) mpz_neg(root, root);
    mpz_fdiv_r_2exp(root, root, bits);
    mpz_clear(factor);
}

long random_modular_root(mpz_ptr root, long bits, long modulus_bits)
{
    const long r = 8 * random_between(-64, 64) + 1;
    mpz_t square;
    mpz_init_set_si(square, r);
    modular_root(root, square, bits, modulus_bits);
    mpz_clear(square);
    return r;
}

void random_guard(mpz_ptr z, long bits)
{
    const long zeros = random_coin() ? random_between(29, 32) : random_between(8, 31);
    const long reach = random_coin() ? 4 : 64;
    const uint32_t guard = (uint32_t)((random_word() << zeros) + (uint64_t)random_between(-reach, reach));
    mpz_t rest;
    mpz_init(rest);
    random_pattern(rest, bits + 1);
    mpz_clrbit(rest, bits);
    mpz_set_ui(z, guard);
    mpz_mul_2exp(z, z, bits);
    mpz_add(z, z, rest);
    mpz_fdiv_q_2exp(z, z, 32);
    mpz_clear(rest);
}

static void maybe_negate(const struct draw *draw, int source)
{
    if (source > 0 && random_coin()) mpfr_neg(draw->sources[source], draw->sources[source], MPFR_RNDN);
}

static void patterns(struct draw *draw)
{
    for (int i = 0; i < source_count(draw->operation); i++) {
        random_significand(draw->sources[i], random_coin() ? random_between(-2, 2) : random_boundary(draw->prec));
        maybe_negate(draw, i);
    }
}

/* Six-bit operands, with each bit stretched into a word or a lane. */
static void stretched_bits(struct draw *draw)
{
    const long unit = random_unit();
    for (int i = 0; i < source_count(draw->operation); i++) {
        set_ones(draw->y, unit);
        mpz_set(draw->x, draw->y);
        for (int bit = 1; bit < 6; bit++) {
            mpz_mul_2exp(draw->x, draw->x, unit);
            if (random_coin()) mpz_add(draw->x, draw->x, draw->y);
        }
        set_significand(draw->sources[i], draw->x, unit * random_between(0, 7));
        maybe_negate(draw, i);
    }
}

static void special_values(struct draw *draw)
{
    for (int i = 0; i < source_count(draw->operation); i++) {
        mpfr_ptr x = draw->sources[i];
        switch (random_below(9)) {
        case 0: mpfr_set_nan(x); break;
        case 1: mpfr_set_inf(x, 1); break;
        case 2: mpfr_set_zero(x, 1); break;
        case 3: set_tiny(x, 1); break;
        case 4: set_smallest(x, 1); break;
        case 5: set_largest(x, 1); break;
        case 6: mpfr_set_ui(x, 1, MPFR_RNDN); break;
        default: random_significand(x, random_between(-2, 2));
        }
        maybe_negate(draw, i);
    }
}

/* Sums, differences and doubles of these exponents reach the ends of the range, and those of 32-bit integers. */
static void extreme_exponents(struct draw *draw)
{
    static const long exponents[] = {DEFAULT_EMIN, DEFAULT_EMIN / 2, 0, DEFAULT_EMAX / 2, DEFAULT_EMAX};
    for (int i = 0; i < source_count(draw->operation); i++) {
        const long exponent = exponents[random_below(LENGTH(exponents))];
        random_significand(draw->sources[i], exponent + random_between(-2, 2));
        maybe_negate(draw, i);
    }
}

const struct input_family operand_families[] = {
    {"patterns", patterns, AIM_LONG_RUN, NULL},
    {"stretched bits", stretched_bits, AIM_LONG_RUN, NULL},
    {"special values", special_values, AIM_SPECIAL, NULL},
    {"extreme exponents", extreme_exponents, AIM_EXTREME, NULL},
    {0},
};

/* Solves for the exact result draw->x * 2^shift. */
static void solve(struct draw *draw, long shift)
{
    mpfr_t target;
    mpfr_init2(target, (long)mpz_sizeinbase(draw->x, 2));
    mpfr_set_z_2exp(target, draw->x, shift, MPFR_RNDN);
    draw->operation->solve(draw->sources, target);
    mpfr_clear(target);
}

/* Moves draw->x up or down by a single one far under it, and returns how many bits that appended. */
static long append_tail(struct draw *draw)
{
    const long spare = source_prec(draw, 0) - draw->prec - 1;
    const long length = random_boundary(spare > 0 && random_below(4) ? spare : draw->prec + 64);
    mpz_mul_2exp(draw->x, draw->x, length);
    (random_coin() ? mpz_add_ui : mpz_sub_ui)(draw->x, draw->x, 1);
    return length;
}

static void on_breakpoint(struct draw *draw)
{
    random_breakpoint(draw->x, draw->prec);
    solve(draw, 0);
}

static void beside_breakpoint(struct draw *draw)
{
    random_breakpoint(draw->x, draw->prec);
    solve(draw, -append_tail(draw));
}

/* The head ends in a run of ones, and the round bit is set. */
static void increment_ripple(struct draw *draw)
{
    random_pattern(draw->x, draw->prec + 1);
    set_ones(draw->y, random_boundary(draw->prec) + 1);
    mpz_ior(draw->x, draw->x, draw->y);
    solve(draw, random_coin() ? 0 : -append_tail(draw));
}

/* At or beside 2^power, the p-bit number under it, or the midpoint of the two. */
static void around_power(struct draw *draw, long power)
{
    mpz_set_ui(draw->x, 0);
    mpz_setbit(draw->x, draw->prec + 1);
    mpz_sub_ui(draw->x, draw->x, random_below(3));
    const long tail = random_coin() ? 0 : append_tail(draw);
    solve(draw, power - (draw->prec + 1) - tail);
}

static void overflow_threshold(struct draw *draw)
{
    around_power(draw, DEFAULT_EMAX);
}

/* Around the smallest number, and around its half, where the second rounding depends on the first. */
static void underflow_threshold(struct draw *draw)
{
    around_power(draw, DEFAULT_EMIN - random_between(1, 2));
}

const struct input_family rounding_families[] = {
    {"beside a breakpoint", beside_breakpoint, AIM_NEAR, NULL},
    {"increment ripple", increment_ripple, AIM_RIPPLE, NULL},
    {0},
};
const struct input_family breakpoint_families[] = {{"on a breakpoint", on_breakpoint, AIM_EXACT | AIM_TIE, NULL}, {0}};
const struct input_family overflow_families[] = {{"overflow threshold", overflow_threshold, AIM_OVERFLOW, NULL}, {0}};
const struct input_family underflow_families[] = {{"underflow threshold", underflow_threshold, AIM_UNDERFLOW, NULL},
                                                  {0}};
