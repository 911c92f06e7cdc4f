/* The widest integers, where indices of bits and of bytes pass 32 bits, and a card that is really full. */
#include "harness/integer/huge_products.h"
#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/values.h"

enum { LEAST_GIB = 60 };

/* Effort 0 takes the same steps at a width that any back end has room for. */
static long factor_bits(void)
{
    return settings.effort ? (long)MPA_BITS_MAX / 2 : 1L << 18;
}

static const struct product_series equal_factors = {0, false};

/* ---- Products ---- */

START_TEST(the_widest_products)
{
    const long bits = factor_bits();
    try_uniform_in_series(equal_factors, bits, 0);
    try_ones_in_series((struct product_series){0, true}, bits);
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    set_ones(a, bits - 1);
    set_near_power(b, bits - 1, 1);
    try_huge_product("(2^n - 1)(2^n + 1)", a, bits, b, bits, 0);
    mpz_clears(a, b, NULL);
    try_uniform_in_series((struct product_series){100003, false}, 2 * bits - 100003, 0);
}
END_TEST

/* Past the widths of huge_product.c: the last of each size of piece, and the first of each count of outer bits. */
START_TEST(the_last_edges_of_the_shape)
{
    const long most = factor_bits();
    const int widest_outer_bits = shape_in_series(equal_factors, most).outer_bits;
    size_t tried = 0;
    for (long bits = next_shape_edge(equal_factors, most / 8, most); bits < most;
         bits = next_shape_edge(equal_factors, bits + 1, most)) {
        const struct product_shape last = shape_in_series(equal_factors, bits);
        const struct product_shape next = shape_in_series(equal_factors, bits + 1);
        const bool at_bound = next.piece_bits < last.piece_bits;
        const bool new_passes = next.outer_bits > last.outer_bits && next.outer_bits < widest_outer_bits;
        if (at_bound) try_ones_in_series(equal_factors, bits);
        if (new_passes) try_uniform_in_series(equal_factors, bits + 1, 0);
        tried += at_bound + new_passes;
    }
    EXPECT(tried > 0, "no edge lies between %ld and %ld bits", most / 8, most);
}
END_TEST

/* ---- Linear calls ---- */

static void expect_small(mpa_srcptr x, uint64_t expected, const char *what)
{
    uint64_t got = 0;
    CALL(mpa_get_ui(&got, x));
    EXPECT(got == expected, "%s is %#lx, and not %#lx", what, got, expected);
}

static void expect_order(mpa_srcptr a, mpa_srcptr b, int32_t expected, const char *what)
{
    int32_t got = 7;
    CALL(mpa_cmp(&got, a, b));
    EXPECT(got == expected, "%s compares as %d, and not as %d", what, got, expected);
}

/* Single bits and runs of ones, whose answers are small. The last of the three elements starts at byte 2^32. */
START_TEST(closed_forms_of_linear_calls)
{
    const uint64_t bits = 2 * (uint64_t)factor_bits();
    const uint64_t places[] = {bits / 4 - 1, bits / 4, bits / 2 + 129, bits - 1};
    mpa_t all, power, ones, r, one, small;
    CALL(mpa_init(all, 3, bits));
    CALL(mpa_init_view(power, all, 0, 1, 1));
    CALL(mpa_init_view(ones, all, 1, 1, 1));
    CALL(mpa_init_view(r, all, 2, 1, 1));
    CALL(mpa_init(small, 1, 64));
    CALL(mpa_init(one, 1, 1));
    CALL(mpa_fill_ui(one, 1));
    for (size_t i = 0; i < LENGTH(places); i++) {
        const uint64_t k = places[i];
        CALL(mpa_mul_2exp(power, one, k));
        CALL(mpa_scan1(small, power));
        expect_small(small, k, "the lowest bit of 2^k");
        CALL(mpa_sub(ones, power, one));
        expect_order(ones, power, -1, "2^k - 1 with 2^k");
        CALL(mpa_div_2exp(small, ones, k - 40));
        expect_small(small, (UINT64_C(1) << 40) - 1, "the top of 2^k - 1");
        CALL(mpa_divrem_ui(NULL, small, ones, (UINT64_C(1) << 61) - 1));
        expect_small(small, (UINT64_C(1) << k % 61) - 1, "2^k - 1 modulo 2^61 - 1");
        CALL(mpa_add(r, ones, one));
        expect_order(r, power, 0, "2^k - 1 + 1 with 2^k");
        CALL(mpa_add_ui(r, r, 1));
        expect_order(r, power, 1, "2^k + 1 with 2^k");
        CALL(mpa_fill_ui(small, k - 5));
        CALL(mpa_shift_right(small, r, small));
        expect_small(small, 32, "the top of 2^k + 1");
        expect_raised(0, "a call whose result fits");
    }
    CALL(mpa_add(r, power, power));
    expect_raised(FPA_FLAG_OVERFLOW, "a carry out of the top");
    CALL(mpa_scan1(small, r));
    expect_small(small, bits, "the lowest bit of 0");
    expect_order(ones, power, -1, "the elements before the result");
    CLEAR_INTEGERS(all, power, ones, r, one, small);
}
END_TEST

START_TEST(linear_calls_agree_with_gmp)
{
    const long bits = factor_bits() + 77, distance = factor_bits() / 2 + 37;
    const uint64_t divisor = UINT64_C(10000000000000000000);
    mpz_t *z = new_integers(2);
    mpa_t a, b, r, remainder;
    const mpa_ptr sources[] = {a, b};
    for (size_t i = 0; i < LENGTH(sources); i++) {
        CALL(mpa_init(sources[i], 1, (uint64_t)bits));
        CALL(mpa_urandom(sources[i], settings.seed + i));
        predict_urandom(z[i], settings.seed + i, 0, bits);
    }
    CALL(mpa_init(r, 1, (uint64_t)(bits + 1 + distance)));
    CALL(mpa_init(remainder, 1, 64));

    CALL(mpa_add(r, a, b));
    CALL(mpa_mul_2exp(r, r, (uint64_t)distance));
    CALL(mpa_sub(r, r, b));
    mpz_add(z[0], z[0], z[1]);
    mpz_mul_2exp(z[0], z[0], distance);
    mpz_sub(z[0], z[0], z[1]);
    expect_huge(r, z, "(a + b) 2^k - b");

    CALL(mpa_divrem_ui(r, remainder, r, divisor));
    expect_small(remainder, mpz_fdiv_q_ui(z[0], z[0], divisor), "the remainder");
    CALL(mpa_mul_ui(r, r, divisor - 2));
    CALL(mpa_xor(r, r, b));
    CALL(mpa_div_2exp(r, r, 37));
    mpz_mul_ui(z[0], z[0], divisor - 2);
    mpz_xor(z[0], z[0], z[1]);
    mpz_fdiv_q_2exp(z[0], z[0], 37);
    expect_huge(r, z, "a quotient, multiplied and shifted");
    expect_raised(0, "a call whose result fits");
    CLEAR_INTEGERS(a, b, r, remainder);
    free_integers(z, 2);
}
END_TEST

/* ---- A full card ---- */

START_TEST(a_product_on_a_full_card_is_refused_and_then_served)
{
    enum { MOST_BALLAST = 1024 };
    static mpa_t ballast[MOST_BALLAST];
    const uint64_t bits = (uint64_t)factor_bits();
    mpa_t a, r, copy, small;
    CALL(mpa_init(a, 1, bits));
    CALL(mpa_init(r, 1, 2 * bits));
    CALL(mpa_init(small, 1, 64));
    CALL(mpa_urandom(a, 1));
    CALL(mpa_urandom(r, 2));
    size_t held = 0;
    while (held < MOST_BALLAST && mpa_init(ballast[held], 1, MPA_BITS_MAX) == FPA_OK) held++;
    EXPECT(held > 0 && held < MOST_BALLAST, "the card took %zu of the widest integers", held);
    mpa_clear(ballast[--held]); /* room for kernels, but not for the transforms */
    REFUSED(mpa_sqr(r, a), FPA_ENOMEM, "needs bytes");
    while (held > 0) mpa_clear(ballast[--held]);

    const mpa_srcptr operands[] = {a, r};
    for (size_t i = 0; i < LENGTH(operands); i++) {
        CALL(mpa_init(copy, 1, mpa_bits(operands[i])));
        CALL(mpa_urandom(copy, 1 + i));
        expect_order(operands[i], copy, 0, "an operand of a refused square");
        mpa_clear(copy);
    }
    const uint64_t prime = UINT64_MAX - 58;
    uint64_t residue = 0;
    CALL(mpa_sqr(r, a));
    CALL(mpa_divrem_ui(NULL, small, a, prime));
    CALL(mpa_get_ui(&residue, small));
    CALL(mpa_divrem_ui(NULL, small, r, prime));
    expect_small(small, (uint64_t)((__uint128_t)residue * residue % prime), "the residue of the square");
    CLEAR_INTEGERS(a, r, small);
}
END_TEST

/* Of three shards, the first fills the card. The others take up to 25 GB each, and may run together. */
void add_tests(TCase *tests)
{
    if (settings.effort > 0 && (settings.backend != ON_CUDA || card_gib() < LEAST_GIB))
        skip_program("the widest integers need a card of 64 GB");
    if (in_shard(0)) tcase_add_test(tests, closed_forms_of_linear_calls);
    if (in_shard(0) && settings.effort > 0) tcase_add_test(tests, a_product_on_a_full_card_is_refused_and_then_served);
    if (in_shard(1)) tcase_add_test(tests, linear_calls_agree_with_gmp);
    if (in_shard(1)) tcase_add_test(tests, the_last_edges_of_the_shape);
    if (in_shard(2)) tcase_add_test(tests, the_widest_products);
}
