/* Integers in a program that checks no status: each kind of refusal reaches the read-back, and loses no value. */
#include <mpa.h>
#include <string.h>

#include "harness/unchecked.h"

static mpa_t x, y, longer, narrow, empty;

static void init_words(mpa_ptr r, uint64_t bits, const uint64_t *values, size_t count)
{
    CALL(mpa_init(r, count, bits));
    CALL(mpa_set_ui(r, values));
}

static void set_up(void)
{
    init_words(x, 64, (const uint64_t[]){3, 4}, 2);
    init_words(y, 64, (const uint64_t[]){10, 11}, 2);
    init_words(longer, 64, (const uint64_t[]){1, 2, 3}, 3);
    init_words(narrow, 4, (const uint64_t[]){3, 4}, 2);
}

static void tear_down(void)
{
    const mpa_ptr all[] = {x, y, longer, narrow};
    for (size_t i = 0; i < LENGTH(all); i++) mpa_clear(all[i]);
}

/* r is stale because of that call, and then has its values 3 and 4 again. */
static void expect_kept(mpa_ptr r, const char *call)
{
    uint64_t values[2] = {9, 9};
    RETURNS(mpa_get_ui(values, r), FPA_ESTALE);
    EXPECT(values[0] == 0 && values[1] == 0 && strstr(fpa_last_error(), call), "after %s: %s", call, fpa_last_error());
    CALL(mpa_clear_stale(r));
    CALL(mpa_get_ui(values, r));
    EXPECT(values[0] == 3 && values[1] == 4, "%s changed its destination", call);
}

#define MARKS(r, name, status, ...) (RETURNS(name(__VA_ARGS__), status), expect_kept(r, #name ":"))

START_TEST(each_refusal_marks_its_destination)
{
    mpz_t negative[2];
    mpa_mod_t even, none = {{NULL}};
    mpa_curve_t curve;
    fpa_t floats;
    for (int i = 0; i < 2; i++) mpz_init_set_si(negative[i], -1);
    CALL(mpa_mod_init(even, y));
    CALL(mpa_curve_init_named(curve, "P-256"));
    INIT_ARRAY(floats, 1, 2, 3);

    MARKS(x, mpa_add, FPA_ESHAPE, x, y, longer);
    MARKS(x, mpa_set, FPA_EINVAL, x, empty);
    MARKS(x, mpa_divrem, FPA_ESHAPE, NULL, x, y, longer);
    MARKS(x, mpa_divrem_ui, FPA_ESHAPE, x, NULL, longer, 3);
    MARKS(x, mpa_sqrtrem, FPA_ESHAPE, x, NULL, longer);
    MARKS(x, fpa_get_mpa, FPA_ESHAPE, x, floats, FPA_RNDN);
    MARKS(x, mpa_set_mpz, FPA_EDOMAIN, x, negative);
    MARKS(x, mpa_fill_mpz, FPA_EDOMAIN, x, negative[0]);
    MARKS(x, mpa_set_at, FPA_EDOMAIN, x, 0, negative[0]);
    MARKS(x, mpa_set_str, FPA_EPARSE, x, ((const char *const[]){"1", "ff"}), 10);
    MARKS(x, mpa_fill_str, FPA_EPARSE, x, "ff", 10);
    MARKS(x, mpa_import, FPA_EINVAL, x, "ab", 1, 0);
    MARKS(narrow, mpa_set_ui, FPA_EDOMAIN, narrow, ((const uint64_t[]){1, 16}));
    MARKS(narrow, mpa_fill_ui, FPA_EDOMAIN, narrow, 16);
    MARKS(x, mpa_mulmod, FPA_EINVAL, x, y, y, none);
    MARKS(x, mpa_mont_sqr, FPA_EDOMAIN, x, y, even);
    MARKS(x, mpa_powm_sec, FPA_EDOMAIN, x, y, y, even);
    MARKS(x, mpa_powm_crt, FPA_ESHAPE, x, longer, y, y, y, even, even);
    MARKS(x, mpa_ec_mul, FPA_ESHAPE, x, narrow, longer, y, y, curve);
    expect_kept(narrow, "mpa_ec_mul");
    RETURNS(mpa_init_view(x, x, 0, 1, 1), FPA_EINVAL);
    expect_kept(x, "one handle");
    RETURNS(fpa_set_mpa(floats, x, FPA_RNDN), FPA_ESHAPE);
    EXPECT_KEPT(floats, "fpa_set_mpa", 1, 2, 3);

    for (int i = 0; i < 2; i++) mpz_clear(negative[i]);
    mpa_mod_clear(even);
    mpa_curve_clear(curve);
    fpa_clear(floats);
}
END_TEST

START_TEST(read_backs_give_zero_and_readers_pass_the_mark_on)
{
    mpz_t values[2];
    char *texts[2] = {0};
    unsigned char bytes[7];
    int32_t orders[2] = {9, 9};
    mpa_mod_t m;
    RETURNS(mpa_add(y, y, longer), FPA_ESHAPE);
    for (int i = 0; i < 2; i++) mpz_init_set_ui(values[i], 9);
    RETURNS(mpa_get_at(values[0], y, 1), FPA_ESTALE);
    EXPECT(mpz_sgn(values[0]) == 0 && mpz_sgn(values[1]) != 0, "mpa_get_at fills one integer");
    RETURNS(mpa_get_mpz(values, y), FPA_ESTALE);
    RETURNS(mpa_get_str(texts, 16, y), FPA_ESTALE);
    memset(bytes, 1, sizeof bytes);
    RETURNS(mpa_export(bytes, y, 3, 1), FPA_ESTALE);
    RETURNS(mpa_cmp(orders, x, y), FPA_ESTALE);
    EXPECT(mpz_sgn(values[1]) == 0 && strcmp(texts[1], "0") == 0 && memcmp(bytes, "\0\0\0\0\0\0\1", 7) == 0 &&
               orders[1] == 0,
           "a buffer keeps an old value");
    fpa_free_str(texts, 2);
    for (int i = 0; i < 2; i++) mpz_clear(values[i]);

    RETURNS(mpa_mul(x, x, y), FPA_ESTALE);
    expect_kept(x, "mpa_add:");
    RETURNS(mpa_mod_init(m, y), FPA_ESTALE);
    MARKS(x, mpa_powm, FPA_EINVAL, x, x, x, m);
    CALL(mpa_set(y, x));
    CALL(mpa_get_ui((uint64_t[2]){0}, y));
}
END_TEST

void add_tests(TCase *tests)
{
    settings.keeps_default_handler = true;
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_refusal_marks_its_destination);
    tcase_add_test(tests, read_backs_give_zero_and_readers_pass_the_mark_on);
}
