/* mpa_powm_crt with a qinv that is not 1 / q mod p. One result s from it would give q away, as gcd(s^e - c, n). */
#include "gpu/runtime/hooks.h"
#include "harness/refusal.h"
#include "keys.h"

enum { COUNT = 70, BITS = 128, FIRST_BAD = 37, OTHER_BAD = 68 };
#define FIRST_BAD_WORDS "qinv 37"

enum fault { OTHER_CONVENTION, ZERO, ONE_BIT, FAULTS };

static void start(struct keys *keys, int lanes, bool one_key)
{
    force_lanes(lanes);
    force_method(BY_EXACT);
    init_keys(keys, COUNT, BITS, one_key);
}

static void spoil(mpa_ptr qinv, size_t at, const struct keys *keys, size_t i, enum fault fault)
{
    mpz_t wrong;
    mpz_init(wrong);
    if (fault == OTHER_CONVENTION) mpz_invert(wrong, keys->values[P][i], keys->values[Q][i]);
    if (fault == ONE_BIT) {
        mpz_set(wrong, keys->values[QINV][i]);
        mpz_combit(wrong, BITS - 1);
    }
    CALL(mpa_set_at(qinv, at, wrong));
    mpz_clear(wrong);
}

static void spoil_two(mpa_ptr qinv, size_t first, const struct keys *keys, enum fault fault)
{
    spoil(qinv, first + FIRST_BAD, keys, FIRST_BAD, fault);
    spoil(qinv, first + OTHER_BAD, keys, OTHER_BAD, fault);
}

START_TEST(a_plain_call_is_refused)
{
    for (int one_key = 0; one_key < 2; one_key++) {
        struct keys keys;
        start(&keys, 1, one_key);
        if (one_key) spoil(keys.arrays[QINV], 0, &keys, 0, (enum fault)_i);
        if (!one_key) spoil_two(keys.arrays[QINV], 0, &keys, (enum fault)_i);
        mpa_ptr c = keys.arrays[CIPHER];
        REFUSED_AS("mpa_powm_crt", decrypt(c, c, &keys), FPA_EDOMAIN, one_key ? "qinv 0" : FIRST_BAD_WORDS);
        expect_part(c, &keys, CIPHER, "a refused mpa_powm_crt");
        clear_keys(&keys);
    }
}
END_TEST

/* One qinv and one p beside a q for each element, and then equal primes. */
START_TEST(any_part_of_the_key_may_be_the_wrong_one)
{
    struct keys keys;
    start(&keys, 1, true);
    mpa_ptr c = keys.arrays[CIPHER];
    mpz_add_ui(keys.values[Q][FIRST_BAD], keys.values[Q][FIRST_BAD], 2);
    mpa_mod_clear(keys.q);
    mpa_clear(keys.arrays[Q]);
    upload_integers(keys.arrays[Q], keys.values[Q], COUNT, BITS);
    CALL(mpa_mod_init(keys.q, keys.arrays[Q]));
    REFUSED_AS("mpa_powm_crt", decrypt(c, c, &keys), FPA_EDOMAIN, FIRST_BAD_WORDS);
    REFUSED(mpa_powm_crt(c, c, keys.arrays[DP], keys.arrays[DP], keys.arrays[QINV], keys.p, keys.p), FPA_EDOMAIN, "0");
    expect_part(c, &keys, CIPHER, "a refused mpa_powm_crt");
    clear_keys(&keys);
}
END_TEST

START_TEST(a_fixed_key_is_checked_before_each_run)
{
    struct keys keys;
    start(&keys, 1, false);
    mpa_ptr c = keys.arrays[CIPHER], qinv = keys.arrays[QINV];
    fpa_loop_t loop;
    spoil_two(qinv, 0, &keys, ZERO);
    CALL(fpa_loop_begin(loop));
    CALL(decrypt(c, c, &keys));
    CALL(fpa_loop_end(loop));
    for (int fault = 0; fault < FAULTS; fault++) {
        spoil_two(qinv, 0, &keys, (enum fault)fault);
        REFUSED(fpa_loop_run(loop, 1), FPA_EDOMAIN, FIRST_BAD_WORDS);
        expect_part(c, &keys, CIPHER, "a refused run");
        CALL(mpa_set_mpz(qinv, keys.values[QINV]));
        CALL(fpa_loop_run(loop, 1));
        expect_part(c, &keys, MESSAGE, "a run with the key put right");
        CALL(mpa_set_mpz(c, keys.values[CIPHER]));
    }
    fpa_loop_clear(loop);
    clear_keys(&keys);
}
END_TEST

/* Each result is the message, or 0 as it was before. */
static void expect_no_faulty_result(mpa_srcptr r, const struct keys *keys)
{
    mpz_t *got = download_integers(r);
    for (size_t i = 0; i < mpa_count(r); i++)
        EXPECT(mpz_sgn(got[i]) == 0 || mpz_cmp(got[i], keys->values[MESSAGE][i % COUNT]) == 0,
               "result %zu is faulty: %#Zx", i, got[i]);
    free_integers(got, mpa_count(r));
}

/* A GPU runs the last of these call by call. */
enum manner { SLID, COMPUTED, COMPUTED_IN_GROUPS, BESIDE_A_FUNCTION, MANNERS };

/* Each pass has a row of coefficients and one of results. Only the middle row is spoilt, and later passes must not hide
 * it, though each is a launch of its own. */
START_TEST(a_changing_key_is_checked_where_it_is_used)
{
    enum { PASSES = 3 };
    struct keys keys;
    start(&keys, _i == COMPUTED_IN_GROUPS ? 2 : 1, false);
    fpi_gpu_limit_passes(1);
    mpa_t coefficients, results, row, r, computed;
    fpa_t x;
    CALL(mpa_init(coefficients, (size_t)PASSES * COUNT, BITS));
    CALL(mpa_init(results, (size_t)PASSES * COUNT, 2L * BITS));
    for (size_t i = 0; i < (size_t)PASSES * COUNT; i++) CALL(mpa_set_at(coefficients, i, keys.values[QINV][i % COUNT]));
    CALL(mpa_init_view(row, coefficients, 0, COUNT, 1));
    CALL(mpa_init_view(r, results, 0, COUNT, 1));
    CALL(mpa_init_temp(computed, BITS));
    CALL(fpa_init(x, COUNT, 2));

    fpa_loop_t loop;
    CALL(fpa_loop_begin(loop));
    if (_i != SLID) CALL(mpa_set(computed, row));
    if (_i == BESIDE_A_FUNCTION) CALL(fpa_li2(x, x, FPA_RNDN));
    CALL(mpa_powm_crt(r, keys.arrays[CIPHER], keys.arrays[DP], keys.arrays[DQ], _i == SLID ? row : computed, keys.p,
                      keys.q));
    CALL(mpa_advance(row, COUNT));
    CALL(mpa_advance(r, COUNT));
    CALL(fpa_loop_end(loop));

    spoil_two(coefficients, COUNT, &keys, OTHER_CONVENTION);
    REFUSED(fpa_loop_run(loop, PASSES), FPA_EDOMAIN, FIRST_BAD_WORDS);
    expect_no_faulty_result(results, &keys);
    (void)take_flags();
    CALL(fpa_loop_run(loop, 1));
    (void)take_flags();
    expect_part(r, &keys, MESSAGE, "a run that ends before the wrong key");
    fpa_loop_clear(loop);
    fpa_clear(x);
    CLEAR_INTEGERS(coefficients, results, row, r, computed);
    clear_keys(&keys);
}
END_TEST

START_TEST(a_key_that_a_break_skips_is_not_checked)
{
    struct keys keys;
    start(&keys, 1 + _i, false);
    spoil_two(keys.arrays[QINV], 0, &keys, ZERO);
    double skips[COUNT] = {[FIRST_BAD] = 1};
    mpa_t r;
    fpa_t skip;
    fpa_loop_t loop;
    CALL(mpa_init(r, COUNT, 2L * BITS));
    CALL(fpa_init(skip, COUNT, 2));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_break_if(skip));
    CALL(decrypt(r, keys.arrays[CIPHER], &keys));
    CALL(fpa_loop_end(loop));
    CALL(fpa_set_d(skip, skips, FPA_RNDN));
    REFUSED(fpa_loop_run(loop, 1), FPA_EDOMAIN, "qinv 68");
    expect_no_faulty_result(r, &keys);

    skips[OTHER_BAD] = 1;
    CALL(fpa_set_d(skip, skips, FPA_RNDN));
    CALL(fpa_loop_run(loop, 1));
    mpz_set_ui(keys.values[MESSAGE][FIRST_BAD], 0);
    mpz_set_ui(keys.values[MESSAGE][OTHER_BAD], 0);
    expect_part(r, &keys, MESSAGE, "a run that skips the wrong keys");
    fpa_loop_clear(loop);
    fpa_clear(skip);
    mpa_clear(r);
    clear_keys(&keys);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_plain_call_is_refused, 0, FAULTS);
    tcase_add_test(tests, any_part_of_the_key_may_be_the_wrong_one);
    tcase_add_test(tests, a_fixed_key_is_checked_before_each_run);
    tcase_add_loop_test(tests, a_changing_key_is_checked_where_it_is_used, 0, MANNERS);
    tcase_add_loop_test(tests, a_key_that_a_break_skips_is_not_checked, 0, 2);
}
