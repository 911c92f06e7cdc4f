/* Conversions between arrays and mpfr_t, and from text. */
#include <stdlib.h>

#include "harness/real/import.h"
#include "harness/real/oracle.h"
#include "harness/real/plan.h"

enum { COUNT = 200 };
static const fpa_prec_t precs[] = {1, 2, 53, 64, 65, 127, 128, 129, 256, 1100, FPA_PREC_MAX};

static size_t rounds(void)
{
    return by_effort(LENGTH(precs), LENGTH(precs) * MODES);
}

/* The counts of precisions and of modes are coprime. */
static fpa_prec_t prec_of(size_t round)
{
    return precs[round % LENGTH(precs)];
}

static fpa_rm_t mode_of(size_t round)
{
    return modes[round % MODES];
}

/* Sets x to a special value, or to one that is hard to round to `prec` bits within [emin, emax]. */
static void set_hard(mpfr_ptr x, fpa_prec_t prec, mpfr_exp_t emin, mpfr_exp_t emax)
{
    const long exponents[] = {emin - 2, emin - 1, emin - 1, emin, emax, emax, emax + 1, 2 * emin, 2 * emax, 0, 0, 1};
    mpz_t z;
    mpz_init(z);
    random_breakpoint(z, prec);
    mpz_mul_2exp(z, z, random_boundary(larger(mpfr_get_prec(x) - prec - 1, 1)));
    nudge(z);
    if (random_below(4) == 0) random_pattern(z, mpfr_get_prec(x));
    set_significand(x, z, exponents[random_below(LENGTH(exponents))]);
    mpz_clear(z);
    switch (random_below(30)) {
    case 0: mpfr_set_nan(x); break;
    case 1: mpfr_set_inf(x, 1); break;
    case 2: mpfr_set_zero(x, 1); break;
    case 3: set_tiny(x, 1); break;
    default: break;
    }
    if (random_coin()) mpfr_neg(x, x, MPFR_RNDN);
}

static void bring_into_default_range(mpfr_ptr x)
{
    if (mpfr_regular_p(x)) mpfr_set_exp(x, larger(DEFAULT_EMIN, smaller(mpfr_get_exp(x), DEFAULT_EMAX)));
}

/* Each has a precision of its own, which may be past the library's limit. */
static mpfr_t *values_to_import(size_t count, fpa_prec_t prec)
{
    mpfr_t *values = new_values(count, 1);
    for (size_t i = 0; i < count; i++) {
        mpfr_set_prec(values[i], random_below(4) ? random_prec(2 * prec + 130) : prec);
        set_hard(values[i], prec, DEFAULT_EMIN, DEFAULT_EMAX);
    }
    return values;
}

START_TEST(mpfr_values_come_in)
{
    for (size_t round = 0; round < rounds(); round++) {
        const fpa_rm_t mode = mode_of(round);
        mpfr_t *values = values_to_import(COUNT, prec_of(round));
        struct import import;

        /* A caller whose range is wider than the library's. Lone values show their own flags. */
        begin_import(&import, COUNT, prec_of(round), mode, random_options());
        CALL_IN_RANGE(fpa_set_mpfr(import.array, values, mode));
        end_import(&import, values, "fpa_set_mpfr");
        for (size_t i = 0; i < 3; i++) {
            begin_import(&import, 1, prec_of(round), mode, random_options());
            CALL_IN_RANGE(fpa_set_at(import.array, 0, values[i], mode));
            end_import(&import, values + i, "fpa_set_at");
        }

        mpfr_t copies[5];
        for (size_t i = 0; i < LENGTH(copies); i++) *copies[i] = *values[3];
        begin_import(&import, random_below(LENGTH(copies) + 1), prec_of(round), mode, random_options());
        CALL_IN_RANGE(fpa_fill_mpfr(import.array, values[3], mode));
        end_import(&import, copies, "fpa_fill_mpfr");

        /* A caller with the default range, who then changes one element. */
        for (size_t i = 0; i < COUNT; i++) bring_into_default_range(values[i]);
        const size_t changed = random_below(COUNT - 1);
        begin_import(&import, COUNT, prec_of(round), mode, 0);
        mpfr_set_ui(values[changed], 1, MPFR_RNDN);
        CALL(fpa_set_mpfr(import.array, values, mode));
        CALL(fpa_set_at(import.array, changed, values[COUNT - 1], mode));
        mpfr_set_prec(values[changed], mpfr_get_prec(values[COUNT - 1]));
        mpfr_set(values[changed], values[COUNT - 1], MPFR_RNDN);
        end_import(&import, values, "fpa_set_mpfr and fpa_set_at");
        free_values(values, COUNT);
    }
}
END_TEST

struct exponent_range {
    mpfr_exp_t emin, emax;
};

static void use_range(struct exponent_range range)
{
    mpfr_set_emin(range.emin);
    mpfr_set_emax(range.emax);
}

/* Returns the flags that this export must have raised. */
static unsigned check_export(mpfr_srcptr got, mpfr_srcptr stored, fpa_rm_t mode, struct exponent_range range)
{
    mpfr_t rounded;
    mpfr_init2(rounded, mpfr_get_prec(got));
    struct outcome expected = {.value = rounded, .mode = mode};
    predict_export(&expected, stored, range.emin, range.emax);
    EXPECT(same_value(got, rounded), "export of %Ra to %ld bits in [%ld, %ld], %s\n  expected %Ra\n  got      %Ra",
           stored, mpfr_get_prec(got), range.emin, range.emax, mode_name(mode), rounded, got);
    mpfr_clear(rounded);
    return expected.flags;
}

static void try_export(fpa_prec_t prec, fpa_rm_t mode, struct exponent_range range)
{
    mpfr_t *stored = new_values(COUNT, prec);
    mpfr_t *got = new_values(COUNT, 1);
    for (size_t i = 0; i < COUNT; i++) {
        mpfr_set_prec(got[i], random_below(4) ? random_prec(prec + 70) : prec);
        set_hard(stored[i], mpfr_get_prec(got[i]), larger(range.emin, DEFAULT_EMIN), smaller(range.emax, DEFAULT_EMAX));
        if (!is_tiny(stored[i])) bring_into_default_range(stored[i]);
    }
    fpa_t x;
    upload(x, stored, COUNT, prec);
    CALL(fpa_clear_flags());

    use_range(range);
    CALL_IN_RANGE(fpa_get_mpfr(got, x, mode));
    use_widest_range();
    unsigned flags = 0;
    for (size_t i = 0; i < COUNT; i++) flags |= check_export(got[i], stored[i], mode, range);
    expect_raised(flags, "fpa_get_mpfr");

    for (size_t i = random_below(20); i < COUNT; i += 20) {
        mpfr_set_ui(got[i], 1, MPFR_RNDN);
        use_range(range);
        CALL_IN_RANGE(fpa_get_at(got[i], x, i, mode));
        use_widest_range();
        expect_raised(check_export(got[i], stored[i], mode, range), "fpa_get_at");
    }
    fpa_clear(x);
    free_values(got, COUNT);
    free_values(stored, COUNT);
}

START_TEST(mpfr_values_go_out)
{
    const struct exponent_range ranges[] = {{DEFAULT_EMIN, DEFAULT_EMAX}, {-1073, 1024}, {-(1L << 50), 1L << 50}};
    for (size_t round = 0; round < rounds(); round++)
        for (size_t i = 0; i < LENGTH(ranges); i++) try_export(prec_of(round), mode_of(round), ranges[i]);
}
END_TEST

static void try_texts(const char *const *texts, size_t count, int base, fpa_prec_t prec, fpa_rm_t mode)
{
    mpfr_t *exact = new_values(count, prec + 2);
    for (size_t i = 0; i < count; i++) read_to_odd(exact[i], texts[i], base);
    struct import import;
    begin_import(&import, count, prec, mode, random_options());
    CALL(fpa_set_str(import.array, texts, base, mode));
    end_import(&import, exact, "fpa_set_str");

    const size_t one = random_below(count);
    mpfr_t copies[3];
    for (size_t i = 0; i < LENGTH(copies); i++) *copies[i] = *exact[one];
    begin_import(&import, random_below(LENGTH(copies) + 1), prec, mode, random_options());
    CALL(fpa_fill_str(import.array, texts[one], base, mode));
    end_import(&import, copies, "fpa_fill_str");
    free_values(exact, count);
}

START_TEST(text_comes_in)
{
    // clang-format off
    static const char *const decimal[] = {
        "0", "-0", "+1", "0.1", "-1.4", ".5", "5.", "2.5", "3.5", "-0.375", "  7", "1e3", "1E-3", "12@2", "125e-3",
        "9007199254740993", "9007199254740993.0000000000000000000001", "18446744073709551615.5", "0e99999999999",
        "nan", "NaN", "@NaN@", "inf", "-Infinity", "@Inf@", "1e323228496", "3e323228496", "-1e9999999999",
        "2.4e-323228497", "1.2e-323228497", "1.1e-323228497", "-1e-9999999999", "1e99999999999999999999",
        "1e-99999999999999999999"};
    static const char *const prefixed[] = {
        "0x1.8p3", "-0XAp-2", "0b1.01", "0b11p+4", "10", "1e2", "0x1.00000000000008p0", "0x1p-1073741824",
        "0x1p-1073741825", "-0x1.00000000000000000001p-1073741825", "0x1.fffffffffffff8p1073741822"};
    // clang-format on
    static const char *const any_base[] = {"1", "-10.01", "0.1", "11@-3", "@inf@", "@nan@"};
    static const char *const base_62[] = {"zZ.9", "-Az@2", "inf", "nan"};
    for (size_t round = 0; round < rounds(); round++) {
        const fpa_prec_t prec = smaller(prec_of(round), 3322);
        try_texts(decimal, LENGTH(decimal), 10, prec, mode_of(round));
        try_texts(prefixed, LENGTH(prefixed), 0, prec, mode_of(round));
        try_texts(any_base, LENGTH(any_base), 2 + (int)(round % 61), prec, mode_of(round));
        try_texts(base_62, LENGTH(base_62), 62, prec, mode_of(round));
    }
}
END_TEST

/* Written in full, a breakpoint is exact or a tie. One more digit far behind it decides. */
START_TEST(breakpoints_come_in_as_text)
{
    enum { TEXTS = 24 };
    mpz_t z;
    mpz_init(z);
    for (size_t round = 0; round < rounds(); round++) {
        char *texts[TEXTS];
        for (size_t i = 0; i < TEXTS; i++) {
            const long places = random_between(0, 70);
            const long zeros = random_between(0, 40);
            random_breakpoint(z, prec_of(round));
            for (long j = 0; j < places; j++) mpz_mul_ui(z, z, 5);
            for (long j = 0; j < zeros; j++) mpz_mul_ui(z, z, 10);
            nudge(z);
            const size_t size = mpz_sizeinbase(z, 10) + 16;
            texts[i] = allocate(size, 1);
            gmp_snprintf(texts[i], size, "%s%Zde-%ld", random_coin() ? "-" : "", z, places + zeros);
        }
        try_texts((const char *const *)texts, TEXTS, 10, prec_of(round), mode_of(round));
        for (size_t i = 0; i < TEXTS; i++) free(texts[i]);
    }
    mpz_clear(z);
}
END_TEST

/* In every mode "1/inf" is a marked zero, which is exact; or else an infinitesimal, as from an underflow toward zero.
 */
START_TEST(tiny_comes_in_as_text)
{
    static const char *const texts[] = {"1/inf", "-1/inf"};
    mpfr_t *tiny = new_values(2, 1);
    set_tiny(tiny[0], 1);
    set_tiny(tiny[1], -1);
    for (int mode = 0; mode < MODES; mode++) {
        struct import import;
        begin_import(&import, 2, 100, FPA_RNDZ, FPA_OPT_INFINITESIMAL);
        CALL(fpa_set_str(import.array, texts, 10, modes[mode]));
        end_import(&import, tiny, "fpa_set_str");

        begin_import(&import, 1, 100, FPA_RNDZ, FPA_OPT_INFINITESIMAL);
        CALL(fpa_fill_str(import.array, texts[mode % 2], 10, modes[mode]));
        end_import(&import, tiny + mode % 2, "fpa_fill_str");

        for (int marks = 0; marks < 2; marks++) {
            int32_t classes[2];
            begin_import(&import, 2, 100, modes[mode], marks ? 0 : FPA_OPT_MPFR_UNDERFLOW);
            CALL(fpa_set_str(import.array, texts, 10, modes[mode]));
            expect_raised(0, "reading a marked zero");
            CALL(fpa_classify(classes, import.array));
            EXPECT(classes[0] == FPA_CLASS_POS_ZERO + marks && classes[1] == FPA_CLASS_NEG_ZERO - marks,
                   "the classes are %d and %d", classes[0], classes[1]);
            fpa_clear(import.array);
        }
    }
    free_values(tiny, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    if (in_shard(0)) tcase_add_test(tests, mpfr_values_come_in);
    if (in_shard(1)) tcase_add_test(tests, mpfr_values_go_out);
    if (in_shard(2)) tcase_add_test(tests, text_comes_in);
    if (in_shard(3)) tcase_add_test(tests, breakpoints_come_in_as_text);
    if (in_shard(3)) tcase_add_test(tests, tiny_comes_in_as_text);
}
