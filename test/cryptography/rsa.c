/* RSA round trips, by mpa_powm and by mpa_powm_crt. */
#include "api/integer/crt.h"
#include "harness/integer/modular_trial.h"
#include "harness/meter.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/refusal.h"
#include "harness/values.h"
#include "keys.h"

/* The width is that of the primes. On the emulator, all but the first need a higher effort. */
static const struct layout layouts[] = {
    {1, 128, BY_EXACT}, {2, 300, BY_EXACT}, {0, 1024, ANY_METHOD}, {4, 1024, BY_TENSOR}};

START_TEST(messages_come_back)
{
    const struct layout layout = layouts[_i];
    start_modular_job(layout, 50);
    const size_t count = settings.backend == ON_EMULATOR && layout.lanes != 1 ? DISTINCT_KEYS : 45;
    for (int one_key = 0; one_key < 2; one_key++) {
        struct keys keys;
        init_keys(&keys, count, layout.width, one_key);
        mpa_t x, y;
        init_integer_ones(x, count, 2 * layout.width);
        init_integer_ones(y, count, 2 * layout.width);
        CALL(mpa_powm(x, keys.arrays[MESSAGE], keys.e, keys.n));
        expect_part(x, &keys, CIPHER, "the public operation");
        CALL(mpa_powm(y, x, keys.arrays[D], keys.n));
        expect_part(y, &keys, MESSAGE, "the private operation");
        CALL(decrypt(x, x, &keys));
        expect_part(x, &keys, MESSAGE, "mpa_powm_crt in place");
        CLEAR_INTEGERS(x, y);
        clear_keys(&keys);
    }
}
END_TEST

START_TEST(results_may_overlap_and_overflow)
{
    enum { COUNT = 70, BITS = 128 };
    start_modular_job(layouts[0], 51);
    struct keys keys;
    init_keys(&keys, COUNT, BITS, false);
    /* The result's first element and step, where the ciphers start at element 1. */
    static const ptrdiff_t results[][2] = {{0, 1}, {2, 1}, {COUNT, -1}, {0, 2}};
    for (size_t n = 0; n < LENGTH(results); n++) {
        mpa_t pool, r, c;
        init_integer_ones(pool, 2 * (size_t)COUNT, 2L * BITS);
        CALL(mpa_init_view(c, pool, 1, COUNT, 1));
        CALL(mpa_init_view(r, pool, (size_t)results[n][0], COUNT, results[n][1]));
        CALL(mpa_set_mpz(c, keys.values[CIPHER]));
        CALL(decrypt(r, c, &keys));
        expect_part(r, &keys, MESSAGE, "mpa_powm_crt on overlapping views");
        CLEAR_INTEGERS(pool, r, c);
    }
    CALL(decrypt(keys.arrays[QINV], keys.arrays[CIPHER], &keys));
    expect_part(keys.arrays[QINV], &keys, MESSAGE, "mpa_powm_crt into qinv, which is too narrow");
    clear_keys(&keys);
}
END_TEST

static void expect_powers(mpa_ptr r, const struct keys *keys, size_t expected)
{
    if (only_on_gpu()) begin_metering(SIZE_MAX);
    CALL(decrypt(r, keys->arrays[CIPHER], keys));
    if (!only_on_gpu()) return;
    end_metering("mpa_powm_crt");
    EXPECT(metered_residencies() == expected, "mpa_powm_crt launched %zu powers", metered_residencies());
}

/* On a GPU a short batch has both powers in one launch, unless its moduli differ in width. */
START_TEST(operands_may_differ_in_width)
{
    enum { COUNT = 9, BITS = 100, WIDER = 120 };
    start_modular_job(layouts[0], 55);
    for (int one_key = 0; one_key < 2; one_key++) {
        struct keys keys;
        init_keys(&keys, COUNT, BITS, one_key);
        mpa_t r;
        init_integer_ones(r, COUNT, 2L * BITS);
        mpa_clear(keys.arrays[DQ]);
        upload_integers(keys.arrays[DQ], keys.values[DQ], keys.key_count, WIDER);
        expect_powers(r, &keys, 1);
        expect_part(r, &keys, MESSAGE, "mpa_powm_crt with a wider dq");
        mpa_mod_clear(keys.q);
        init_moduli(keys.q, keys.values[Q], keys.key_count, WIDER);
        expect_powers(keys.arrays[CIPHER], &keys, 2);
        expect_part(keys.arrays[CIPHER], &keys, MESSAGE, "mpa_powm_crt with a wider q");
        mpa_clear(r);
        clear_keys(&keys);
    }
}
END_TEST

/* The formula holds for any odd moduli without a common factor. The coefficient need not be reduced. */
START_TEST(any_operands_follow_the_formula)
{
    enum { COUNT = 200, BITS = 128 };
    start_modular_job(layouts[0], 52);
    const struct modular_shape shape = {
        .count = COUNT, .r_bits = BITS, .a_bits = 2L * BITS, .b_bits = BITS, .m_bits = BITS};
    struct modular_batch x = draw_modular_batch(POWM, layouts[0], ALL_ODD, shape);
    struct modular_batch y = draw_modular_batch(POWM, layouts[0], ALL_ODD, shape);
    mpz_t *factors = random_integers(COUNT, BITS);
    mpz_t inverse;
    mpz_init(inverse);
    for (size_t i = 0; i < COUNT; i++) {
        mpz_ptr expected = x.expected[i];
        while (!mpz_invert(inverse, y.m[i], x.m[i])) mpz_sub_ui(y.m[i], y.m[i], 2);
        mpz_mul(factors[i], factors[i], x.m[i]);
        mpz_add(factors[i], factors[i], inverse);
        mpz_powm(y.expected[i], x.a[i], y.b[i], y.m[i]);
        mpz_sub(expected, expected, y.expected[i]);
        mpz_mul(expected, expected, factors[i]);
        mpz_mod(expected, expected, x.m[i]);
        mpz_mul(expected, expected, y.m[i]);
        mpz_add(expected, expected, y.expected[i]);
    }
    mpz_clear(inverse);
    mpa_t r, c, dp, dq, qinv;
    mpa_mod_t p, q;
    init_integer_ones(r, COUNT, 2L * BITS);
    upload_integers(c, x.a, COUNT, 2L * BITS);
    upload_integers(dp, x.b, COUNT, BITS);
    upload_integers(dq, y.b, COUNT, BITS);
    upload_integers(qinv, factors, COUNT, 2L * BITS);
    init_moduli(p, x.m, COUNT, BITS);
    init_moduli(q, y.m, COUNT, BITS);
    CALL(mpa_powm_crt(r, c, dp, dq, qinv, p, q));
    EXPECT_INTEGERS(r, x.expected, "mpa_powm_crt", {"c", x.a, COUNT, 2L * BITS}, {"dp", x.b, COUNT, BITS},
                    {"dq", y.b, COUNT, BITS}, {"qinv", factors, COUNT, 2L * BITS}, {"p", x.m, COUNT, BITS},
                    {"q", y.m, COUNT, BITS});
    EXPECT(take_flags() == 0, "mpa_powm_crt raised a flag");
    mpa_mod_clear(p);
    mpa_mod_clear(q);
    CLEAR_INTEGERS(r, c, dp, dq, qinv);
    free_integers(factors, COUNT);
    free_modular_batch(&x);
    free_modular_batch(&y);
}
END_TEST

/* Moduli of two widths keep a short batch in pieces. Each result lands on the next element's cipher. */
START_TEST(pieces_do_not_reach_later_sources)
{
    enum { COUNT = 50, BITS = 100 };
    start_modular_job(layouts[0], 57);
    fpi_limit_crt_pieces(16);
    struct keys keys;
    init_keys(&keys, COUNT, BITS, false);
    mpa_mod_clear(keys.p);
    init_moduli(keys.p, keys.values[P], COUNT, BITS + 1);
    mpa_t pool, r, c;
    init_integer_ones(pool, COUNT + 1, 2L * BITS);
    CALL(mpa_init_view(c, pool, 0, COUNT, 1));
    CALL(mpa_init_view(r, pool, 1, COUNT, 1));
    CALL(mpa_set_mpz(c, keys.values[CIPHER]));
    CALL(decrypt(r, c, &keys));
    expect_part(r, &keys, MESSAGE, "mpa_powm_crt in pieces");
    fpi_limit_crt_pieces(0);
    CLEAR_INTEGERS(pool, r, c);
    clear_keys(&keys);
}
END_TEST

START_TEST(a_round_trip_can_be_recorded)
{
    enum { COUNT = 37 };
    const struct layout layout = layouts[_i];
    start_modular_job(layout, 53);
    struct keys keys;
    init_keys(&keys, settings.backend == ON_EMULATOR && _i ? DISTINCT_KEYS : COUNT, layout.width, _i % 2);
    mpa_t x, message;
    fpa_loop_t loop;
    upload_integers(x, keys.values[CIPHER], keys.count, 2 * layout.width);
    init_integer_ones(message, keys.count, 2 * layout.width);
    CALL(fpa_loop_begin(loop));
    CALL(decrypt(message, x, &keys));
    CALL(mpa_powm(x, message, keys.e, keys.n));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 2));
    expect_part(message, &keys, MESSAGE, "mpa_powm_crt in a loop");
    expect_part(x, &keys, CIPHER, "the public operation in a loop");
    fpa_loop_clear(loop);
    CLEAR_INTEGERS(x, message);
    clear_keys(&keys);
}
END_TEST

START_TEST(a_refusal_changes_nothing)
{
    start_modular_job(layouts[0], 54);
    struct keys keys, fewer;
    init_keys(&keys, 5, 128, false);
    init_keys(&fewer, 4, 128, false);
    mpa_t empty = {{NULL}};
    mpa_mod_t no_modulus = {{NULL}};
    mpa_ptr r = keys.arrays[MESSAGE], c = keys.arrays[CIPHER], dp = keys.arrays[DP], dq = keys.arrays[DQ];
    mpa_ptr qinv = keys.arrays[QINV], four = fewer.arrays[DP];
    REFUSED(mpa_powm_crt(NULL, c, dp, dq, qinv, keys.p, keys.q), FPA_EINVAL, "r");
    REFUSED(mpa_powm_crt(r, empty, dp, dq, qinv, keys.p, keys.q), FPA_EINVAL, "c");
    REFUSED(mpa_powm_crt(r, c, empty, dq, qinv, keys.p, keys.q), FPA_EINVAL, "dp");
    REFUSED(mpa_powm_crt(r, c, dp, NULL, qinv, keys.p, keys.q), FPA_EINVAL, "dq");
    REFUSED(mpa_powm_crt(r, c, dp, dq, empty, keys.p, keys.q), FPA_EINVAL, "qinv");
    REFUSED(mpa_powm_crt(r, c, dp, dq, qinv, NULL, keys.q), FPA_EINVAL, "p");
    REFUSED(mpa_powm_crt(r, c, dp, dq, qinv, keys.p, no_modulus), FPA_EINVAL, "q");
    REFUSED(mpa_powm_crt(r, four, dp, dq, qinv, keys.p, keys.q), FPA_ESHAPE, "4 5");
    REFUSED(mpa_powm_crt(r, c, dp, four, qinv, keys.p, keys.q), FPA_ESHAPE, "4 5");
    REFUSED(mpa_powm_crt(r, c, dp, dq, four, keys.p, keys.q), FPA_ESHAPE, "4 5");
    REFUSED(mpa_powm_crt(r, c, dp, dq, qinv, keys.p, fewer.q), FPA_ESHAPE, "4 5");
    expect_part(r, &keys, MESSAGE, "a refused mpa_powm_crt");
    clear_keys(&keys);
    clear_keys(&fewer);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool all = settings.effort >= (settings.backend == ON_EMULATOR ? 2U : 1U);
    for (int n = 0; n < (all ? (int)LENGTH(layouts) : 1); n++) {
        if (!in_shard((size_t)n)) continue;
        tcase_add_loop_test(tests, messages_come_back, n, n + 1);
        if (n < 2) tcase_add_loop_test(tests, a_round_trip_can_be_recorded, n, n + 1);
    }
    if (!in_shard(settings.shards - 1)) return;
    tcase_add_test(tests, results_may_overlap_and_overflow);
    tcase_add_test(tests, operands_may_differ_in_width);
    tcase_add_test(tests, any_operands_follow_the_formula);
    tcase_add_test(tests, pieces_do_not_reach_later_sources);
    tcase_add_test(tests, a_refusal_changes_nothing);
}
