#include "harness/integer/families_modular.h"

#include "harness/integer/integers.h"
#include "harness/random.h"
#include "harness/values.h"

const char sm2_prime[] = "fffffffeffffffffffffffffffffffffffffffff00000000ffffffffffffffff";
const char p256_prime[] = "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff";
const char secp256k1_prime[] = "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f";
const char p384_prime[] =
    "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffff";

static void set_power(mpz_ptr z, long exponent)
{
    mpz_set_ui(z, 0);
    mpz_setbit(z, larger(exponent, 0));
}

static void add_small(mpz_ptr z, long n)
{
    if (n < 0) mpz_sub_ui(z, z, -n);
    if (n > 0) mpz_add_ui(z, z, n);
}

static long length_of(mpz_srcptr z)
{
    return (long)mpz_sizeinbase(z, 2);
}

static long word_bits(void)
{
    return random_coin() ? 32 : 64;
}

static void random_odd(mpz_ptr z, long bits)
{
    random_full_integer(z, larger(bits, 1));
    mpz_setbit(z, 0);
}

void scale_modulo(mpz_ptr z, long scale, mpz_srcptr m)
{
    mpz_t factor;
    mpz_init(factor);
    set_power(factor, scale < 0 ? -scale : scale);
    if (scale < 0) (void)mpz_invert(factor, factor, m);
    mpz_mul(z, z, factor);
    mpz_mod(z, z, m);
    mpz_clear(factor);
}

/* ---- Moduli. One that does not fit, or has the wrong parity, is drawn again. ---- */

static void any_pattern(struct modulus *m, long bits)
{
    random_full_integer(m->value, bits);
}

static void uniform_modulus(struct modulus *m, long bits)
{
    random_uniform(m->value, bits);
    mpz_setbit(m->value, bits - 1);
}

/* A sum or a Montgomery product overflows the width only if the modulus is near it. */
static void under_the_width(struct modulus *m, long bits)
{
    set_power(m->value, bits);
    mpz_sub_ui(m->value, m->value, random_coin() ? 2 * random_below(4) + 1 : 1 + random_below(600));
}

static void near_half_or_quarter(struct modulus *m, long bits)
{
    set_power(m->value, bits - random_between(1, 2));
    add_small(m->value, 2 * random_between(-5, 4) + 1);
}

static void top_word_of_one(struct modulus *m, long bits)
{
    const long word = word_bits(), top = (bits - 1) / word * word;
    random_integer(m->value, larger(top, 1));
    mpz_setbit(m->value, top);
}

static void far_shorter(struct modulus *m, long bits)
{
    random_full_integer(m->value, random_boundary(random_coin() ? bits : smaller(bits, 66)));
}

/* Montgomery's factor is then -1 or 1. */
static void extreme_low_word(struct modulus *m, long bits)
{
    const long word = word_bits();
    random_full_integer(m->value, larger(bits - word, 1));
    mpz_mul_2exp(m->value, m->value, word);
    add_small(m->value, random_sign());
}

static void mersenne_prime(struct modulus *m, long bits)
{
    static const long exponents[] = {2,   3,    5,    7,    13,   17,   19,   31,   61,   89,    107,   127,   521,
                                     607, 1279, 2203, 2281, 3217, 4253, 4423, 9689, 9941, 11213, 19937, 21701, 23209};
    long last = 0;
    while (last + 1 < (long)LENGTH(exponents) && exponents[last + 1] <= bits) last++;
    set_ones(m->value, exponents[random_between(larger(last - 2, 0), last)]);
}

static void curve_prime(struct modulus *m, long bits)
{
    static const char *const primes[] = {
        "fffffffffffffffffffffffffffffffeffffffffffffffff",                 /* P-192 */
        "ffffffffffffffffffffffffffffffff000000000000000000000001",         /* P-224 */
        "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed", /* 2^255 - 19 */
        sm2_prime,
        p256_prime,
        secp256k1_prime,
        p384_prime};
    mpz_set_str(m->value, bits < 192 ? "ffffffff00000001" : primes[random_below(LENGTH(primes))], 16);
}

/* 2^n - 2^(n - 64) - 1 + 2^64 (floor(2^(n - 130) pi) + offset), the form of the MODP groups. */
static void diffie_hellman_prime(struct modulus *m, long bits)
{
    static const struct {
        long bits;
        unsigned long offset;
    } groups[] = {{768, 149686},   {1024, 129093}, {1536, 741804}, {2048, 124476},
                  {3072, 1690314}, {4096, 240904}, {6144, 929484}, {8192, 4743158}};
    size_t last = 0;
    while (last + 1 < LENGTH(groups) && groups[last + 1].bits <= bits) last++;
    const long n = groups[last].bits;
    mpfr_t pi;
    mpfr_init2(pi, n);
    mpfr_const_pi(pi, MPFR_RNDZ);
    mpfr_mul_2si(pi, pi, n - 130, MPFR_RNDZ);
    mpfr_get_z(m->value, pi, MPFR_RNDZ);
    mpfr_clear(pi);
    mpz_add_ui(m->value, m->value, groups[last].offset);
    mpz_mul_2exp(m->value, m->value, 64);
    for (long bit = n - 64; bit < n; bit++) mpz_setbit(m->value, bit);
    mpz_sub_ui(m->value, m->value, 1);
}

static void one_to_three(struct modulus *m, long bits)
{
    mpz_set_ui(m->value, random_between(1, bits > 1 ? 3 : 1));
}

static void power_of_two(struct modulus *m, long bits)
{
    set_power(m->value, random_boundary(bits) - 1);
}

static void odd_times_power_of_two(struct modulus *m, long bits)
{
    const long zeros = random_boundary(bits) % bits;
    random_odd(m->partner, bits - zeros);
    mpz_mul_2exp(m->value, m->partner, zeros);
}

static void multiple_of_partner(struct modulus *m, long bits)
{
    random_odd(m->value, bits - length_of(m->partner) + random_coin());
    mpz_mul(m->value, m->value, m->partner);
}

static void product(struct modulus *m, long bits)
{
    random_odd(m->partner, random_coin() ? bits / 2 : random_boundary(bits));
    multiple_of_partner(m, bits);
}

static void square(struct modulus *m, long bits)
{
    random_full_integer(m->partner, (bits + random_coin()) / 2 + (bits == 1));
    mpz_mul(m->value, m->partner, m->partner);
}

/* A greatest common divisor of B^k + 1 passes for 1 in its low word. */
static void planted_factor(struct modulus *m, long bits)
{
    const long word = word_bits();
    set_power(m->partner, word * random_between(1, (bits - 2) / word));
    mpz_add_ui(m->partner, m->partner, 1);
    if (random_below(3) == 0) mpz_set_ui(m->partner, random_between(2, 3));
    multiple_of_partner(m, bits);
}

static void fibonacci(struct modulus *m, long bits)
{
    /* F(n) has about 0.6942 n - 1 bits. */
    mpz_fib2_ui(m->value, m->partner, larger(bits * 14404 / 10000 + 2 - random_between(0, 4), 2));
}

/* Euclid's algorithm, backwards. Its quotients are ones with one that is huge, or are all near a word's limit. */
static void chosen_quotients(struct modulus *m, long bits)
{
    const long word = random_coin() ? 0 : word_bits() - random_between(0, 2);
    long huge_at = random_between(0, bits);
    mpz_t quotient;
    mpz_init(quotient);
    mpz_set_ui(m->value, 1);
    mpz_set_ui(m->partner, 0);
    while (length_of(m->value) <= bits) {
        set_power(quotient, word);
        if (word) add_small(quotient, random_between(-2, 2));
        if (!word && length_of(m->value) > huge_at) {
            random_full_integer(quotient, random_boundary(larger(bits - length_of(m->value), 1)));
            huge_at = bits;
        }
        mpz_addmul(m->partner, m->value, quotient);
        mpz_swap(m->value, m->partner);
    }
    /* The last step went past the width. */
    mpz_submul(m->value, m->partner, quotient);
    mpz_swap(m->value, m->partner);
    mpz_clear(quotient);
}

static void (*const modulus_families[])(struct modulus *m, long bits) = {
    any_pattern,
    uniform_modulus,
    under_the_width,
    near_half_or_quarter,
    top_word_of_one,
    far_shorter,
    extreme_low_word,
    mersenne_prime,
    curve_prime,
    diffie_hellman_prime,
    one_to_three,
    power_of_two,
    odd_times_power_of_two,
    product,
    square,
    planted_factor,
    fibonacci,
    chosen_quotients,
};

void draw_modulus(struct modulus *m, long bits, enum wanted_parity parity)
{
    do {
        const size_t n = random_below(LENGTH(modulus_families));
        mpz_set_ui(m->partner, 1);
        modulus_families[n](m, bits);
    } while (mpz_sgn(m->value) <= 0 || !fits_in(m->value, bits) || parity == (mpz_odd_p(m->value) ? EVEN : ODD));
}

/* ---- Exponents ---- */

void draw_exponent(mpz_ptr e, long bits)
{
    const long length = random_coin() ? bits - random_between(0, smaller(bits - 1, 7)) : random_between(1, bits);
    const size_t kind = random_below(8);
    random_uniform(e, length);
    mpz_setbit(e, length - 1);
    if (kind == 0) mpz_set_ui(e, random_below(4));
    if (kind == 1) random_full_integer(e, length);
    if (kind == 2 || kind == 3) {
        set_power(e, length - 1);
        add_small(e, random_between(-1, 1));
    }
    if (kind == 4) {
        const long first = 32 * random_between(0, (length - 1) / 32), end = first + 32 * random_between(1, 3);
        for (long bit = first; bit < smaller(end, length - 1); bit++) mpz_clrbit(e, bit);
    }
    mpz_fdiv_r_2exp(e, e, bits);
}

/* ---- Single operands ---- */

/* The R of the calls, or the one that fills the lanes, which an engine may use inside. */
static long either_radix(const struct modular_draw *draw)
{
    return random_coin() ? draw->radix_bits : draw->lanes * draw->lane_bits;
}

static void uniform_residue(mpz_ptr z, const struct modular_draw *draw)
{
    random_uniform(z, length_of(draw->m->value) + 8);
    mpz_mod(z, z, draw->m->value);
}

static void special_residue(mpz_ptr z, const struct modular_draw *draw)
{
    mpz_srcptr m = draw->m->value;
    const size_t kind = random_below(4);
    mpz_set_si(z, kind == 0 ? random_between(-2, 2) : random_sign());
    if (kind == 1) {
        mpz_add(z, z, m);
        mpz_fdiv_q_2exp(z, z, 1);
    }
    if (kind == 2) scale_modulo(z, either_radix(draw), m);
    if (kind == 3 && mpz_odd_p(m)) scale_modulo(z, -either_radix(draw), m);
    mpz_mod(z, z, m);
}

/* The modulus, all ones, or a multiple of the modulus that may fill the width; or one of their neighbours. */
static void unreduced(mpz_ptr z, long bits, const struct modular_draw *draw)
{
    const size_t kind = random_below(4);
    if (kind == 0) mpz_mul_ui(z, draw->m->value, random_coin() ? 1 : random_between(2, 4));
    if (kind == 1 || kind == 2) set_ones(z, bits);
    if (kind == 3) random_integer(z, bits);
    if (kind >= 2) {
        mpz_fdiv_q(z, z, draw->m->value);
        mpz_mul(z, z, draw->m->value);
    }
    if (kind != 1) add_small(z, random_between(-1, 1));
}

/* A comparison with the modulus is decided by one lane, or by one word. */
static void differing_in_one_lane(mpz_ptr z, const struct modular_draw *draw)
{
    const long unit = draw->lanes > 1 && random_coin() ? draw->lane_bits : 32;
    set_power(z, unit * random_between(0, (length_of(draw->m->value) - 1) / unit));
    if (random_coin()) mpz_neg(z, z);
    mpz_add(z, z, draw->m->value);
}

static void all_ones_lanes(mpz_ptr z, const struct modular_draw *draw)
{
    const long unit = random_coin() ? draw->lane_bits : 32, units = (length_of(draw->m->value) - 1) / unit;
    const long first = random_between(0, units), end = random_between(first + 1, units);
    uniform_residue(z, draw);
    for (long bit = first * unit; bit < end * unit; bit++) mpz_setbit(z, bit);
}

static void any_operand(mpz_ptr z, long bits, const struct modular_draw *draw)
{
    const size_t kind = random_below(6);
    if (kind <= 1) special_residue(z, draw);
    if (kind == 2) unreduced(z, bits, draw);
    if (kind == 3) differing_in_one_lane(z, draw);
    if (kind == 4) random_integer(z, bits);
    if (kind == 5) uniform_residue(z, draw);
}

/* ---- Pairs of operands. What is negative or too wide is cut to its width afterwards. ---- */

static void mixed(const struct modular_draw *draw)
{
    any_operand(draw->a, draw->a_bits, draw);
    any_operand(draw->b, draw->b_bits, draw);
}

static void uniform_residues(const struct modular_draw *draw)
{
    uniform_residue(draw->a, draw);
    uniform_residue(draw->b, draw);
}

static void special_residues(const struct modular_draw *draw)
{
    special_residue(draw->a, draw);
    special_residue(draw->b, draw);
}

static void both_unreduced(const struct modular_draw *draw)
{
    unreduced(draw->a, draw->a_bits, draw);
    unreduced(draw->b, draw->b_bits, draw);
}

static void both_near_the_modulus(const struct modular_draw *draw)
{
    differing_in_one_lane(draw->a, draw);
    differing_in_one_lane(draw->b, draw);
}

/* A result at which the last subtraction begins or ends, or the value before it overflows R. */
static void draw_result(mpz_ptr t, const struct modular_draw *draw)
{
    const size_t kind = random_below(6);
    if (kind <= 1) mpz_set_si(t, random_between(-1, 1));
    if (kind == 2) {
        set_power(t, either_radix(draw));
        mpz_sub_ui(t, t, random_coin());
    }
    if (kind == 3) all_ones_lanes(t, draw);
    if (kind == 4) differing_in_one_lane(t, draw);
    if (kind == 5) {
        random_integer(t, random_boundary(length_of(draw->m->value)));
        if (random_coin()) mpz_neg(t, t);
    }
    mpz_mod(t, t, draw->m->value);
}

/* Sets a to a root of t or of -t modulo a prime of the form 4k + 3. Otherwise a a is just under a multiple of m. */
static void solve_square(mpz_ptr t, const struct modular_draw *draw)
{
    mpz_srcptr m = draw->m->value;
    if (length_of(m) <= 256 && mpz_fdiv_ui(m, 4) == 3 && random_coin()) {
        mpz_cdiv_q_2exp(draw->a, m, 2);
        mpz_powm(draw->a, t, draw->a, m);
        return;
    }
    mpz_mul_ui(draw->a, m, random_between(1, 1000));
    mpz_sqrt(draw->a, draw->a);
    if (random_coin()) mpz_sub(draw->a, m, draw->a);
}

static void solve_product(mpz_srcptr t, const struct modular_draw *draw)
{
    for (int tries = 0; tries < 8 && !mpz_invert(draw->b, draw->a, draw->m->value); tries++)
        uniform_residue(draw->a, draw);
    mpz_mul(draw->b, draw->b, t);
}

static void chosen_result(const struct modular_draw *draw)
{
    mpz_srcptr m = draw->m->value;
    mpz_t t;
    mpz_init(t);
    draw_result(t, draw);
    /* A power is computed in Montgomery form, where its base then has the chosen value. */
    const bool hidden_form = draw->relation == AS_POWER && mpz_odd_p(m);
    scale_modulo(t, hidden_form ? -either_radix(draw) : -draw->scale, m);
    uniform_residues(draw);
    if (random_below(4) == 0) special_residue(draw->a, draw);
    if (draw->relation == AS_SUM) mpz_sub(draw->b, t, draw->a);
    if (draw->relation == AS_DIFFERENCE) mpz_sub(draw->b, draw->a, t);
    if (draw->relation == AS_PRODUCT) solve_product(t, draw);
    if (draw->relation == AS_SQUARE) solve_square(t, draw);
    if (draw->relation == AS_MULTIPLE || draw->relation == AS_POWER) mpz_set(draw->a, t);
    if (draw->relation == AS_INVERSE && !mpz_invert(draw->a, t, m)) mpz_set(draw->a, t);
    mpz_mod(draw->b, draw->b, m);
    mpz_clear(t);
}

/* With m = u v, the operands u and v leave exactly m before a Montgomery product's subtraction. */
static void partners(const struct modular_draw *draw)
{
    mpz_set(draw->a, draw->m->partner);
    mpz_fdiv_q(draw->b, draw->m->value, mpz_sgn(draw->a) ? draw->a : draw->m->value);
}

static void multiples_of_partners(const struct modular_draw *draw)
{
    uniform_residue(draw->a, draw);
    mpz_mul(draw->a, draw->a, draw->m->partner);
    mpz_mod(draw->a, draw->a, draw->m->value);
    mpz_gcd(draw->b, draw->a, draw->m->value);
    mpz_divexact(draw->b, draw->m->value, draw->b);
}

static void equal_leading_words(const struct modular_draw *draw)
{
    random_integer(draw->b, random_boundary(length_of(draw->m->value)));
    mpz_sub(draw->a, draw->m->value, draw->b);
}

static void powers_of_two(const struct modular_draw *draw)
{
    set_power(draw->a, random_boundary(length_of(draw->m->value)) - 1);
    set_power(draw->b, random_boundary(length_of(draw->m->value)) - 1);
}

static const struct {
    void (*draw)(const struct modular_draw *draw);
    size_t weight;
} operand_families[] = {
    {mixed, 3},          {uniform_residues, 1},      {special_residues, 2},
    {both_unreduced, 1}, {both_near_the_modulus, 1}, {chosen_result, 6},
    {partners, 2},       {multiples_of_partners, 1}, {equal_leading_words, 1},
    {powers_of_two, 1},
};

/* Small exponents give 0^0, an unreduced base to the power 1, and s^k modulo s^2. The modulus gives m^m. */
static void draw_exponent_for(const struct modular_draw *draw)
{
    const size_t kind = random_below(12);
    draw_exponent(draw->b, draw->b_bits);
    if (kind <= 1) mpz_set_ui(draw->b, random_below(4));
    if (kind == 2) mpz_sub_ui(draw->b, draw->m->value, random_below(2));
    if (kind == 2 && random_coin()) mpz_set(draw->a, draw->m->value);
}

void draw_operands(const struct modular_draw *draw)
{
    size_t total = 0, n = 0;
    for (size_t i = 0; i < LENGTH(operand_families); i++) total += operand_families[i].weight;
    for (size_t left = random_below(total); left >= operand_families[n].weight; n++) left -= operand_families[n].weight;
    operand_families[n].draw(draw);
    if (draw->relation == AS_POWER) draw_exponent_for(draw);
    mpz_fdiv_r_2exp(draw->a, draw->a, draw->a_bits);
    mpz_fdiv_r_2exp(draw->b, draw->b, draw->b_bits);
}
