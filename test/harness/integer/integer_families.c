/* Operands that reach long carries, corrections of digits, and the very edge of a result's width. */
#include "harness/integer/integer_operations.h"
#include "harness/random.h"
#include "harness/values.h"

static long length_of(mpz_srcptr z)
{
    return mpz_sgn(z) ? (long)mpz_sizeinbase(z, 2) : 0;
}

static void add_small(mpz_ptr z, long low, long high)
{
    const long amount = random_between(low, high);
    (amount < 0 ? mpz_sub_ui : mpz_add_ui)(z, z, (unsigned long)(amount < 0 ? -amount : amount));
}

/* 2^k - 1, 2^k or 2^k + 1, for k under `bits` or at it. */
static void near_power(mpz_ptr z, long bits)
{
    const long k = random_boundary(larger(bits, 1));
    set_ones(z, k);
    if (k < bits) add_small(z, 0, 2);
}

/* A result that only just fits in `width` bits, that only just does not, or that has a single bit past them. It has at
 * most `most` bits where that is more than the width. */
static void edge_of_result(mpz_ptr z, long width, long most)
{
    if (most > width && random_coin()) {
        random_integer(z, width);
        mpz_setbit(z, random_coin() ? random_between(width, most - 1) : larger(width, random_boundary(most) - 1));
    } else {
        set_ones(z, width);
        add_small(z, -1, 2);
    }
}

/* Where both results are wanted, the first. */
static long result_width(const struct integer_shape *shape)
{
    return shape->results[0] ? shape->results[0] : shape->results[1];
}

/* ---- Second sources ---- */

void draw_operand(mpz_ptr b, const struct integer_shape *shape)
{
    const long bits = shape->sources[1];
    if (random_below(8) == 0)
        near_power(b, bits);
    else
        random_integer(b, random_below(4) ? bits : random_boundary(smaller(bits, result_width(shape))));
}

/* Any length, with the edges of a reciprocal: 2^k, its neighbours, ones over zeros, and half a word over ones. */
void draw_divisor(mpz_ptr b, const struct integer_shape *shape)
{
    const long bits = shape->sources[1];
    const long lengths[] = {bits, bits, random_between(1, bits), random_boundary(bits),
                            random_boundary(smaller(bits, 66))};
    const long length = lengths[random_below(LENGTH(lengths))];
    const size_t kind = random_below(24);
    if (kind == 0) {
        mpz_set_ui(b, random_coin());
    } else if (kind < 4) {
        near_power(b, length);
    } else if (kind < 6) {
        const long ones = random_boundary(length);
        set_ones(b, ones);
        mpz_mul_2exp(b, b, length - ones);
    } else if (kind < 8) {
        set_ones(b, larger(0, length - random_unit()));
        mpz_setbit(b, length - 1);
    } else {
        random_full_integer(b, length);
    }
}

/* Up to the widths and just past them; or a small distance under a far higher bit, which must not be dropped. */
void draw_shift(mpz_ptr b, const struct integer_shape *shape)
{
    const long a = shape->sources[0], r = result_width(shape), bits = shape->sources[1];
    const long distances[] = {random_between(0, 33),        random_boundary(a),
                              random_boundary(r),           random_between(0, a),
                              random_between(a - 1, a + 1), random_between(r - 1, r + 1),
                              larger(a, r) - smaller(a, r), random_boundary(2 * larger(a, r))};
    mpz_set_si(b, distances[random_below(LENGTH(distances))]);
    const size_t kind = random_below(16);
    if (kind < 2) mpz_setbit(b, kind ? random_boundary(bits) - 1 : smaller(bits - 1, 31 + random_between(0, 1)));
    if (kind == 2) set_ones(b, random_boundary(bits));
}

/* ---- Copies, sums and differences ---- */

static void patterns(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    random_integer(a, shape->sources[0]);
}

static void powers(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    near_power(a, shape->sources[0]);
}

static void copy_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    edge_of_result(a, result_width(shape), shape->sources[0]);
}

/* Complements a's bits from `low` up to `high`. */
static void flip_range(mpz_ptr a, long low, long high)
{
    mpz_t mask;
    mpz_init(mask);
    set_ones(mask, high - low);
    mpz_mul_2exp(mask, mask, low);
    mpz_xor(a, a, mask);
    mpz_clear(mask);
}

/* Equal words pass a borrow on. Here all do, but for up to three words or lanes that start or stop one. */
static void borrow_map(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    const long bits = shape->sources[0], unit = random_unit();
    mpz_set(a, b);
    for (long n = random_between(0, 3); n > 0; n--) {
        const long low = random_coin() ? unit * random_between(0, (bits - 1) / unit) : 0;
        const long bit = random_coin() ? low : random_between(low, low + unit - 1);
        flip_range(a, bit, random_coin() ? bit + 1 : low + unit);
    }
}

/* Complementary words pass a carry on. */
static void carry_map(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    borrow_map(a, b, shape);
    flip_range(a, 0, random_coin() ? shape->sources[0] : random_boundary(shape->sources[0]));
}

/* Each word or lane starts a carry, passes it on or stops it, whatever its neighbours do. */
static void mixed_map(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    const long unit = random_unit();
    mpz_set(a, b);
    if (random_coin()) flip_range(a, 0, shape->sources[0]);
    for (long low = 0; low < shape->sources[0]; low += unit)
        if (random_coin()) mpz_combit(a, random_between(low, low + unit - 1));
}

static void sum_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    edge_of_result(a, result_width(shape), shape->sources[0]);
    mpz_sub(a, a, b);
}

static void difference_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    edge_of_result(a, result_width(shape), shape->sources[0]);
    mpz_add(a, a, b);
}

static void difference_near_zero(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)shape;
    mpz_set(a, b);
    add_small(a, -1, 1);
}

/* A borrow that runs from b's words through all the zeros above them. */
static void far_borrow(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    difference_near_zero(a, b, shape);
    mpz_setbit(a, random_boundary(shape->sources[0]) - 1);
}

const integer_family copy_cases[] = {patterns, powers, copy_at_edge, NULL};
const integer_family sum_cases[] = {patterns, powers, carry_map, carry_map, mixed_map, sum_at_edge, NULL};
const integer_family difference_cases[] = {
    patterns, powers, borrow_map, borrow_map, far_borrow, mixed_map, difference_at_edge, difference_near_zero, NULL};

/* ---- Products and shifts ---- */

static void all_ones(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    set_ones(a, shape->sources[0]);
    set_ones(b, shape->sources[1]);
}

/* One full word or lane, and zeros around it. */
static void set_one_unit(mpz_ptr z, long bits)
{
    const long unit = random_unit(), low = unit * random_between(0, (bits - 1) / unit);
    mpz_set_ui(z, 0);
    flip_range(z, low, low + unit);
}

static void single_units(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    set_one_unit(a, shape->sources[0]);
    set_one_unit(b, shape->sources[1]);
}

/* The product is next to the edge on either side, so its top is a long run of ones or of zeros. */
static void product_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    edge_of_result(a, smaller(result_width(shape), larger(1, shape->sources[0] + length_of(b) - 1)), 0);
    if (mpz_sgn(b)) mpz_fdiv_q(a, a, b);
    add_small(a, 0, 1);
}

/* The product's low half is a pattern. */
static void chosen_low_half(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    mpz_t inverse;
    mpz_init(inverse);
    mpz_setbit(inverse, shape->sources[0]);
    random_integer(a, shape->sources[0]);
    if (mpz_invert(inverse, b, inverse)) mpz_mul(a, a, inverse);
    mpz_clear(inverse);
}

static void square_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    edge_of_result(a, random_coin() ? result_width(shape) : random_boundary(2 * shape->sources[0]), 0);
    mpz_sqrt(a, a);
    add_small(a, 0, 1);
}

static long short_distance(mpz_srcptr n)
{
    return mpz_cmp_ui(n, GROUP_BITS_MAX) > 0 ? 0 : mpz_get_si(n);
}

static void left_shift_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    edge_of_result(a, larger(1, result_width(shape) - short_distance(b)), shape->sources[0]);
}

static void right_shift_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    edge_of_result(a, result_width(shape) + short_distance(b), shape->sources[0]);
}

const integer_family product_cases[] = {patterns,        patterns,        powers,          all_ones, single_units,
                                        product_at_edge, product_at_edge, chosen_low_half, NULL};
const integer_family square_cases[] = {patterns, patterns, powers, all_ones, single_units, square_at_edge, NULL};
const integer_family left_shift_cases[] = {patterns, powers, left_shift_at_edge, NULL};
const integer_family right_shift_cases[] = {patterns, patterns, right_shift_at_edge, NULL};

/* ---- Greatest common divisors ---- */

static long shorter_source(const struct integer_shape *shape)
{
    return smaller(shape->sources[0], shape->sources[1]);
}

/* 1, 2, 3, a power of two, one whose low word is 1, or a pattern; of at most `bits` bits. */
static void draw_factor(mpz_ptr factor, long bits)
{
    const size_t kind = random_below(4);
    if (kind == 0) mpz_set_ui(factor, 1);
    if (kind == 1) mpz_set_si(factor, random_between(1, bits > 1 ? 3 : 1));
    if (kind == 2) near_power(factor, bits);
    if (kind == 3) random_full_integer(factor, random_boundary(bits));
}

static void planted_factor(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    mpz_t factor;
    mpz_init(factor);
    draw_factor(factor, shorter_source(shape));
    random_integer(a, larger(1, shape->sources[0] - length_of(factor)));
    random_integer(b, larger(1, shape->sources[1] - length_of(factor)));
    mpz_mul(a, a, factor);
    mpz_mul(b, b, factor);
    mpz_clear(factor);
}

/* Euclid's algorithm backwards. The quotients are all 1, as for Fibonacci numbers, or all near a word's limit; and one
 * may be huge. */
static void chosen_quotients(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    const long bits = shorter_source(shape);
    const long usual = random_coin() ? 1 : random_between(30, 33);
    long huge_at = random_coin() ? random_between(1, bits) : bits + 1;
    mpz_t quotient;
    mpz_init(quotient);
    draw_factor(a, (bits + 3) / 4);
    mpz_set_ui(b, 0);
    for (;;) {
        set_ones(quotient, usual);
        if (usual > 1) add_small(quotient, -1, 2);
        if (length_of(a) >= huge_at) {
            random_full_integer(quotient, random_boundary(larger(1, bits - length_of(a))));
            huge_at = bits + 1;
        }
        mpz_mul(quotient, quotient, a);
        mpz_add(quotient, quotient, b);
        if (length_of(quotient) > bits) break;
        mpz_swap(a, b);
        mpz_swap(a, quotient);
    }
    if (random_coin()) mpz_swap(a, b);
    mpz_clear(quotient);
}

static void equal_leading_words(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    random_full_integer(b, shorter_source(shape));
    random_integer(a, random_boundary(shorter_source(shape)));
    mpz_xor(a, a, b);
}

/* A binary algorithm strips many zeros at once from their difference. */
static void equal_trailing_words(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    random_integer(a, shape->sources[0]);
    mpz_mul_2exp(a, a, random_boundary(shape->sources[0]));
    (random_coin() ? mpz_add : mpz_sub)(a, a, b);
}

static void with_zero(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    copy_at_edge(a, b, shape);
    const size_t which = random_below(5);
    if (which <= 2) mpz_set_ui(a, 0);
    if (which >= 2) mpz_set_ui(b, 0);
}

const integer_family gcd_cases[] = {patterns,
                                    powers,
                                    planted_factor,
                                    planted_factor,
                                    chosen_quotients,
                                    chosen_quotients,
                                    equal_leading_words,
                                    equal_trailing_words,
                                    difference_near_zero,
                                    with_zero,
                                    NULL};

/* ---- Quotients ---- */

/* Any quotient of so many bits gives a dividend that fits. */
static long quotient_room(mpz_srcptr d, const struct integer_shape *shape)
{
    return larger(1, shape->sources[0] - length_of(d));
}

/* Turns a quotient into a dividend whose remainder is 0, 1, d - 1, half of d, or one more. */
static void multiply_back(mpz_ptr q, mpz_srcptr d)
{
    mpz_t remainder;
    mpz_init(remainder);
    const size_t kind = random_below(6);
    if (kind == 2) mpz_set_ui(remainder, 1);
    if (kind == 3) mpz_sub_ui(remainder, d, 1);
    if (kind >= 4) mpz_fdiv_q_2exp(remainder, d, 1);
    if (kind == 5) mpz_add_ui(remainder, remainder, 1);
    mpz_mul(q, q, d);
    mpz_add(q, q, remainder);
    mpz_clear(remainder);
}

static void built_backwards(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    random_integer(a, quotient_room(b, shape));
    multiply_back(a, b);
}

static void quotient_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    const long room = quotient_room(b, shape);
    edge_of_result(a, smaller(room, result_width(shape)), room);
    multiply_back(a, b);
}

static void remainder_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    mpz_t quotient;
    mpz_init(quotient);
    random_integer(quotient, smaller(quotient_room(b, shape), result_width(shape)));
    edge_of_result(a, larger(1, smaller(length_of(b) - 1, shape->results[1])), length_of(b) - 1);
    mpz_addmul(a, quotient, b);
    mpz_clear(quotient);
}

/* a = a 2^k, with zeros, ones or a pattern below, where k is mostly a whole count of digits. */
static void move_up(mpz_ptr a, long bits)
{
    const long room = bits - length_of(a);
    if (room <= 0) return;
    const long k = random_coin() ? random_between(0, room / 32) * 32 : random_boundary(room);
    const size_t kind = random_below(3);
    mpz_t low;
    mpz_init(low);
    if (kind == 1) set_ones(low, k);
    if (kind == 2 && k > 0) random_integer(low, k);
    mpz_mul_2exp(a, a, k);
    mpz_add(a, a, low);
    mpz_clear(low);
}

/* At some digit the partial remainder is q d - 1, where the leading words suggest q; or q d, where a low estimate is
 * short and the next digit carries. */
static void misleading_digit(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    random_full_integer(a, smaller(quotient_room(b, shape), random_coin() ? 32 : random_unit()));
    mpz_mul(a, a, b);
    add_small(a, -1, 0);
    move_up(a, shape->sources[0]);
}

/* The partial remainder's top words are the divisor's. */
static void largest_digit(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    mpz_sub_ui(a, b, mpz_sgn(b));
    if (random_coin()) mpz_fdiv_q_2exp(a, b, larger(0, length_of(b) - 32 * random_between(1, 3)));
    move_up(a, shape->sources[0]);
}

static void ones_over_ones(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    set_ones(a, random_boundary(shape->sources[0]));
    const long j = random_boundary(shape->sources[1]);
    set_ones(b, j);
    if (random_coin()) flip_range(b, 0, random_boundary(j) - 1);
}

static void any_length(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    random_uniform(a, random_between(1, shape->sources[0]));
}

const integer_family dividend_cases[] = {patterns,         any_length,        built_backwards,      built_backwards,
                                         quotient_at_edge, remainder_at_edge, misleading_digit,     misleading_digit,
                                         largest_digit,    ones_over_ones,    difference_near_zero, NULL};

/* ---- Roots ---- */

/* Turns s into s^2, a neighbour of that, s^2 + s, or s^2 + 2s, which has the largest remainder. */
static void square_back(mpz_ptr s)
{
    mpz_t factor;
    mpz_init_set(factor, s);
    const size_t kind = random_below(6);
    if (kind >= 4) mpz_add_ui(factor, factor, kind - 3);
    mpz_mul(s, s, factor);
    if (kind == 2 || kind == 3) add_small(s, -1, 1);
    mpz_clear(factor);
}

static void near_square(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    random_integer(a, larger(1, shape->sources[0] / 2));
    square_back(a);
}

/* Only the top is near a square, so the root has a long run where an algorithm that halves it joins the parts. */
static void leading_square(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    random_full_integer(a, random_boundary(larger(1, shape->sources[0] / 2)));
    square_back(a);
    move_up(a, shape->sources[0]);
}

static void root_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    (void)b;
    const long room = (shape->sources[0] + 1) / 2;
    edge_of_result(a, smaller(room, result_width(shape)), room);
    square_back(a);
}

static void root_remainder_at_edge(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape)
{
    const long room = larger(1, shape->sources[0] / 2);
    random_full_integer(b, smaller(room, result_width(shape)));
    edge_of_result(a, larger(1, smaller(length_of(b), shape->results[1])), length_of(b));
    mpz_addmul(a, b, b);
}

const integer_family radicand_cases[] = {patterns,
                                         any_length,
                                         powers,
                                         near_square,
                                         near_square,
                                         near_square,
                                         leading_square,
                                         root_at_edge,
                                         root_remainder_at_edge,
                                         NULL};
