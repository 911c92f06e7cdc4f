/* fpa_get_str and fpa_set_str, against exact rational arithmetic. */
#include <stdlib.h>
#include <string.h>

#include "api/io/format.h"
#include "harness/real/import.h"
#include "harness/real/plan.h"
#include "harness/refusal.h"

enum { COUNT = 40 };
static const fpa_prec_t precs[] = {1, 2, 5, 24, 53, 64, 65, 128, 129, 256, 1100};

static fpa_prec_t some_prec(void)
{
    return precs[random_below(LENGTH(precs))];
}

/* q *= base^power */
static void scale_by(mpq_ptr q, int base, long power)
{
    mpz_t factor;
    mpz_init(factor);
    mpz_ui_pow_ui(factor, base, labs(power));
    mpz_ptr part = power < 0 ? mpq_denref(q) : mpq_numref(q);
    mpz_mul(part, part, factor);
    mpq_canonicalize(q);
    mpz_clear(factor);
}

static size_t ties_printed, carries_printed;

/* Whether a magnitude of m and a fraction, which `against_half` compares with 1/2, goes up. */
static bool rounds_up(mpz_srcptr m, int against_half, int sign, fpa_rm_t mode)
{
    if (mode == FPA_RNDN) return against_half > 0 || (against_half == 0 && mpz_odd_p(m));
    if (mode == FPA_RNDNA) return against_half >= 0;
    return mode == FPA_RNDA || mode == (sign > 0 ? FPA_RNDU : FPA_RNDD);
}

/* What a regular x must print as. It adds to *flags. */
static char *predict_text(mpfr_srcptr x, int base, long digits, fpa_rm_t mode, unsigned *flags)
{
    mpq_t q;
    mpz_t m, rest, limit;
    mpq_init(q);
    mpz_inits(m, rest, limit, NULL);
    mpz_ui_pow_ui(limit, base, digits);
    mpfr_get_q(q, x);
    mpq_abs(q, q);

    /* From an exponent that is too high, down to the first that gives enough digits. */
    mpz_setbit(m, labs(mpfr_get_exp(x)));
    long exponent = sign_of(mpfr_get_exp(x)) * (long)mpz_sizeinbase(m, base) + 3;
    scale_by(q, base, digits - 1 - exponent);
    for (;; exponent--) {
        mpz_fdiv_qr(m, rest, mpq_numref(q), mpq_denref(q));
        mpz_mul_ui(m, m, base);
        if (mpz_cmp(m, limit) >= 0) break;
        scale_by(q, base, 1);
    }
    mpz_divexact_ui(m, m, base);
    mpz_mul_2exp(rest, rest, 1);
    ties_printed += mpz_cmp(rest, mpq_denref(q)) == 0;
    if (mpz_sgn(rest)) *flags |= FPA_FLAG_INEXACT;
    if (mpz_sgn(rest) && rounds_up(m, mpz_cmp(rest, mpq_denref(q)), sign_bit(x), mode)) mpz_add_ui(m, m, 1);
    if (mpz_cmp(m, limit) == 0) {
        mpz_divexact_ui(m, m, base);
        exponent++;
        carries_printed++;
    }

    char *figures = mpz_get_str(NULL, base, m);
    char *text = allocate(digits + 32, 1);
    (void)snprintf(text, digits + 32, "%s%c%s%s%c%ld", sign_bit(x) < 0 ? "-" : "", figures[0], digits > 1 ? "." : "",
                   figures + 1, base > 10 ? '@' : 'e', exponent);
    free(figures);
    mpz_clears(m, rest, limit, NULL);
    mpq_clear(q);
    return text;
}

static void check_printing(mpfr_t *values, size_t count, int base, long digits)
{
    fpa_t x;
    upload(x, values, count, mpfr_get_prec(values[0]));
    char **texts = allocate(count, sizeof *texts);
    for (int mode = 0; mode < MODES; mode++) {
        take_flags();
        CALL(fpa_get_str(texts, base, digits, x, modes[mode]));
        unsigned flags = 0;
        for (size_t i = 0; i < count; i++) {
            char *expected = predict_text(values[i], base, digits, modes[mode], &flags);
            EXPECT(strcmp(texts[i], expected) == 0, "%Ra in base %d, %s\n  expected %s\n  got      %s", values[i], base,
                   mode_name(modes[mode]), expected, texts[i]);
            free(expected);
        }
        EXPECT(take_flags() == flags, "%Ra and others to %ld digits in base %d: expected flags %#x", values[0], digits,
               base, flags);
        fpa_free_str(texts, count);
        EXPECT(!texts[0] && !texts[count - 1], "freed strings are not null");
    }
    free(texts);
    fpa_clear(x);
}

/* A number of so many digits, with or without a half after it. Many are at a power of the base, or just under one. */
static void draw_printing_breakpoint(mpq_ptr q, int base, long digits)
{
    mpz_t limit;
    mpz_init(limit);
    mpz_ui_pow_ui(limit, base, digits);
    mpq_set_ui(q, 0, 1);
    mpz_ptr m = mpq_numref(q);
    if (random_coin()) {
        random_uniform(m, 6 * digits + 8);
        mpz_mod(m, m, limit);
    }
    mpz_sub(m, limit, m);
    mpz_mul_2exp(m, m, 1);
    mpz_sub_ui(m, m, random_below(3) > 0);
    mpq_div_2exp(q, q, 1);
    scale_by(q, base, random_coin() ? random_between(-2, 3) : random_between(-300, 300));
    if (random_coin()) mpq_neg(q, q);
    mpz_clear(limit);
}

START_TEST(breakpoints_are_printed_in_every_base)
{
    mpq_t q;
    mpq_init(q);
    for (int base = 2; base <= 62; base++) {
        ties_printed = carries_printed = 0;
        for (size_t round = 0; round < by_effort(2, 6); round++) {
            const long digits = round == 0 ? 1 : random_between(2, round % 2 ? 4 : 60);
            mpfr_t *values = new_values(COUNT, round % 3 == 2 ? some_prec() : 6 * digits + random_between(20, 200));
            for (size_t i = 0; i < COUNT; i++) {
                draw_printing_breakpoint(q, base, digits);
                mpfr_set_q(values[i], q, random_direction());
                if (random_below(4) == 0) (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(values[i]);
            }
            check_printing(values, COUNT, base, digits);
            for (size_t i = 0; i < 3; i++) check_printing(values + i, 1, base, digits);
            free_values(values, COUNT);
        }
        EXPECT(ties_printed && carries_printed, "base %d had no tie, or no carry into a new digit", base);
    }
    mpq_clear(q);
}
END_TEST

START_TEST(small_halves_are_printed_in_every_base)
{
    enum { HALVES = 260 };
    mpfr_t *values = new_values(HALVES, 9);
    for (size_t i = 0; i < HALVES; i++) mpfr_set_ui_2exp(values[i], i + 1, -1, MPFR_RNDN);
    for (int base = 2; base <= 62; base++)
        for (long digits = 1; digits <= 3; digits++) check_printing(values, HALVES, base, digits);
    free_values(values, HALVES);
}
END_TEST

/* Checks the reading of z * base^exponent. */
static void check_reading(mpz_srcptr z, int base, long exponent, fpa_prec_t prec)
{
    mpq_t q;
    mpq_init(q);
    mpq_set_z(q, z);
    scale_by(q, base, exponent);

    /* Rounding to odd keeps all that a rounding to two bits fewer needs. */
    mpfr_t *exact = new_values(1, prec + 2);
    const int ternary = mpfr_set_q(exact[0], q, MPFR_RNDZ);
    if (ternary && mpfr_min_prec(exact[0]) < prec + 2) (ternary < 0 ? mpfr_nextabove : mpfr_nextbelow)(exact[0]);

    char *text = allocate(mpz_sizeinbase(z, base) + 32, 1);
    (void)snprintf(strchr(mpz_get_str(text, base, z), '\0'), 24, "@%ld", exponent);
    struct import import;
    begin_import(&import, 1, prec, random_mode(), 0);
    CALL(fpa_set_str(import.array, (const char *[]){text}, base, import.mode));
    end_import(&import, exact, text);
    free(text);
    free_values(exact, 1);
    mpq_clear(q);
}

START_TEST(breakpoints_are_read_in_every_base)
{
    mpz_t z, factor;
    mpz_inits(z, factor, NULL);
    for (size_t round = 0; round < 61 * by_effort(2, 12); round++) {
        const int base = 2 + (int)(round % 61);
        const fpa_prec_t prec = some_prec();
        const long places = base % 2 ? 0 : random_between(0, 200); /* only an even base can spell a half */
        const long zeros = random_coin() ? random_between(0, 3) : random_between(100, 3000);
        random_breakpoint(z, prec);
        mpz_ui_pow_ui(factor, base, places + zeros);
        mpz_mul(z, z, factor);
        mpz_tdiv_q_2exp(z, z, places);
        mpz_add_ui(z, z, random_below(3));
        mpz_sub_ui(z, z, 1);
        if (random_coin()) mpz_neg(z, z);
        check_reading(z, base, -places - zeros, prec);
    }
    mpz_clears(z, factor, NULL);
}
END_TEST

/* A convergent a/b of 2^i/10^j makes the short decimal a 10^j very near the short binary number b 2^i. */
START_TEST(convergents_are_read_and_printed)
{
    mpz_t n, d, digit, a[2], b[2];
    mpz_inits(n, d, digit, a[0], a[1], b[0], b[1], NULL);
    for (size_t round = 0; round < by_effort(2, 10); round++) {
        const long j = random_between(100, 400);
        const long i = j * 3322 / 1000 + random_between(0, 4);
        mpz_ui_pow_ui(n, 2, i);
        mpz_ui_pow_ui(d, 10, j);
        for (int k = 0; k < 2; k++) {
            mpz_set_ui(a[k], k);
            mpz_set_ui(b[k], 1 - k);
        }
        for (int step = 0; step < 40; step++) {
            mpz_fdiv_qr(digit, n, n, d);
            mpz_swap(n, d);
            mpz_addmul(a[0], digit, a[1]);
            mpz_addmul(b[0], digit, b[1]);
            mpz_swap(a[0], a[1]);
            mpz_swap(b[0], b[1]);
            const long bits = (long)mpz_sizeinbase(b[1], 2);
            if (bits < 8) continue;
            check_reading(a[1], 10, j, bits - random_coin());
            mpfr_t *value = new_values(1, bits);
            mpfr_set_z_2exp(value[0], b[1], i, MPFR_RNDN);
            check_printing(value, 1, 10, (long)mpz_sizeinbase(a[1], 10) - random_coin());
            free_values(value, 1);
        }
    }
    mpz_clears(n, d, digit, a[0], a[1], b[0], b[1], NULL);
}
END_TEST

/* The text must read as multiple * 2^exponent does. */
static void check_spelling(const char *text, int base, long multiple, long exponent)
{
    mpfr_t *exact = new_values(1, 64);
    mpfr_set_si_2exp(exact[0], multiple, exponent, MPFR_RNDN);
    for (int mode = 0; mode < MODES; mode++) {
        struct import import;
        begin_import(&import, 1, 53, modes[mode], 0);
        CALL(fpa_set_str(import.array, &text, base, modes[mode]));
        end_import(&import, exact, text);
    }
    free_values(exact, 1);
}

START_TEST(vast_exponents_and_runs_of_zeros_are_read)
{
    // clang-format off
    static const char *const exponents[] = {
        "2147483647", "2147483648", "2147483649", "4294967296", "999999999999999999", "4611686018427387904",
        "9223372036854775806", "9223372036854775807", "9223372036854775808", "9223372036854775809",
        "18446744073709551617", "99999999999999999999", "000000000000000000000004294967297"};
    // clang-format on
    static const char *const heads[] = {"1", ".01", "-0.00000001", "10000.1", "0.000"};
    static const struct {
        const char *mark;
        int base;
    } marks[] = {{"e", 10}, {"@", 62}, {"@", 3}, {"p", 16}, {"p", 2}, {"@", 32}};
    char text[12000];
    for (size_t i = 0; i < LENGTH(exponents) * LENGTH(heads) * LENGTH(marks); i++) {
        const char *head = heads[i % LENGTH(heads)];
        const long sign = *head == '-' ? -1 : strchr(head, '1') != NULL;
        for (int down = 0; down < 2; down++) {
            (void)snprintf(text, sizeof text, "%s%s%c%s", head, marks[i % LENGTH(marks)].mark, "+-"[down],
                           exponents[i % LENGTH(exponents)]);
            check_spelling(text, marks[i % LENGTH(marks)].base, sign, down ? -(1L << 35) : 1L << 35);
        }
    }
    for (int base = 2; base <= 62; base += 5) {
        (void)snprintf(text, sizeof text, " \t-%05000d.%05000d1@5001", 0, 0);
        check_spelling(text, base, -1, 0);
        (void)snprintf(text, sizeof text, "+11%05000d.%05000d@-%030d", 0, 0, 5000);
        check_spelling(text, base, base + 1, 0);
    }
    check_spelling("-0X.8P+3", 0, -1, 2);
    check_spelling("0b.11", 2, 3, -2);
    check_spelling("0b1", 16, 0xb1, 0);
    check_spelling("010", 0, 10, 0);
}
END_TEST

START_TEST(blanks_may_follow_a_number)
{
    check_spelling("25\n", 10, 25, 0);
    check_spelling(" -0x19p1 \t\r\n", 0, -25, 1);
    check_spelling(".01e-99999999999999999999\n", 10, 1, -(1L << 35));
    check_spelling("1e-00000000000000000000              \n", 10, 1, 0);

    static const char *const lines[] = {"25\n", "nan\r\n", "-inf ", "1/inf\n"};
    static const int32_t expected[] = {FPA_CLASS_POS, FPA_CLASS_NAN, FPA_CLASS_NEG_INF, FPA_CLASS_POS_TINY};
    int32_t classes[LENGTH(lines)];
    fpa_t x;
    CALL(fpa_init(x, LENGTH(lines), 53));
    CALL(fpa_set_str(x, lines, 10, FPA_RNDN));
    CALL(fpa_classify(classes, x));
    ck_assert_mem_eq(classes, expected, sizeof expected);

    /* Blanks are no digits of an exponent, and make a text long enough to be cut. */
    enum { WIDTH = 3 * FPA_PREC_MAX };
    char *padded = allocate(WIDTH + 1, 1);
    (void)snprintf(padded, WIDTH + 1, "%-*s", WIDTH, "1e-1");
    double values[LENGTH(lines)];
    CALL(fpa_fill_str(x, padded, 10, FPA_RNDN));
    CALL(fpa_get_d(values, x, FPA_RNDN));
    ck_assert(values[0] == 0.1);
    REFUSED(fpa_fill_str(x, "25\n26\n", 10, FPA_RNDN), FPA_EPARSE, "character 3");
    REFUSED(fpa_fill_str(x, "\n", 10, FPA_RNDN), FPA_EPARSE, "character 1");
    free(padded);
    fpa_clear(x);
}
END_TEST

static void set_specials_and_extremes(mpfr_t *values)
{
    mpfr_set_nan(values[0]);
    for (int i = 0; i < 2; i++) {
        mpfr_set_inf(values[1 + i], 1 - 2 * i);
        mpfr_set_zero(values[3 + i], 1 - 2 * i);
        set_tiny(values[5 + i], 1 - 2 * i);
        set_largest(values[7 + i], 1 - 2 * i);
        set_smallest(values[9 + i], 1 - 2 * i);
    }
}

START_TEST(enough_digits_read_back)
{
    for (size_t round = 0; round < 61 * by_effort(1, 3); round++) {
        const int base = 2 + (int)(round % 61);
        const fpa_prec_t prec = round == 8 ? FPA_PREC_MAX : some_prec();
        mpfr_t *values = new_values(COUNT, prec);
        for (size_t i = 0; i < COUNT; i++)
            random_significand(values[i], i % 2 ? random_between(-99, 99) : random_between(DEFAULT_EMIN, DEFAULT_EMAX));
        set_specials_and_extremes(values);
        fpa_t x, back;
        char *texts[COUNT];
        upload(x, values, COUNT, prec);
        init_with_ones(back, COUNT, prec);
        CALL(fpa_set_options(FPA_OPT_INFINITESIMAL)); /* under which 1/inf is printed */
        CALL(fpa_get_str(texts, base, 0, x, round % 2 ? FPA_RNDNA : FPA_RNDN));
        CALL(fpa_set_str(back, (const char *const *)texts, base, FPA_RNDN));
        expect_values(back, values, "printed and read");
        fpa_free_str(texts, COUNT);
        fpa_clear(back);
        fpa_clear(x);
        free_values(values, COUNT);
    }
}
END_TEST

/* The count is 1 + the least n with base^n >= 2^prec, or with base^n >= 2^(prec - 1) for a power of two. */
START_TEST(the_sufficient_count_is_right_at_every_precision)
{
    mpz_t power;
    mpz_init(power);
    for (int base = 2; base <= 62; base++) {
        size_t n = 0;
        mpz_set_ui(power, 1);
        for (fpa_prec_t prec = 1; prec <= FPA_PREC_MAX; prec++) {
            for (; (long)mpz_sizeinbase(power, 2) <= prec - !(base & (base - 1)); n++) mpz_mul_ui(power, power, base);
            struct notation notation;
            CALL_IN_RANGE(fpi_choose_notation(&notation, base, 0, prec, FPA_RNDN));
            EXPECT(notation.digits == n + 1, "%ld bits take %zu digits in base %d", prec, n + 1, base);
        }
    }
    mpz_clear(power);
}
END_TEST

START_TEST(special_values_and_the_ends_of_the_range_are_spelled_out)
{
    // clang-format off
    static const char *const decimal[] = {"nan", "inf", "-inf", "0", "-0", "1/inf", "-1/inf", "2.10e323228496",
        "-2.10e323228496", "2.38e-323228497", "-2.38e-323228497", "-1.25e-3"};
    // clang-format on
    enum { TEXTS = LENGTH(decimal) };
    mpfr_t *values = new_values(TEXTS, 53);
    set_specials_and_extremes(values);
    mpfr_set_d(values[TEXTS - 1], -1.25e-3, MPFR_RNDN);
    fpa_t x;
    char *texts[TEXTS];
    upload(x, values, TEXTS, 53);
    CALL(fpa_set_options(FPA_OPT_INFINITESIMAL));
    take_flags();
    CALL(fpa_get_str(texts, 10, 3, x, FPA_RNDN));
    for (size_t i = 0; i < TEXTS; i++) ck_assert_str_eq(texts[i], decimal[i]);
    ck_assert_uint_eq(take_flags(), FPA_FLAG_NAN | FPA_FLAG_INEXACT);
    fpa_free_str(texts, TEXTS);

    CALL(fpa_get_str(texts, 2, 2, x, FPA_RNDN));
    ck_assert_str_eq(texts[10], "-1.0e-1073741824");
    fpa_free_str(texts, TEXTS);
    CALL(fpa_get_str(texts, 36, 1, x, FPA_RNDN));
    ck_assert_str_eq(texts[0], "@nan@");
    ck_assert_str_eq(texts[2], "-@inf@");
    fpa_free_str(texts, TEXTS);
    fpa_clear(x);
    free_values(values, TEXTS);
}
END_TEST

START_TEST(a_refused_call_leaves_the_strings_alone)
{
    char mine = 0;
    char *text = &mine;
    fpa_t x, empty = {{NULL}};
    CALL(fpa_init(x, 1, 53));
    CALL(fpa_fill_str(x, "0.1", 10, FPA_RNDN));
    take_flags();
    REFUSED(fpa_get_str(&text, 0, 0, x, FPA_RNDN), FPA_EINVAL, "base 0 62");
    REFUSED(fpa_get_str(&text, 63, 0, x, FPA_RNDN), FPA_EINVAL, "base 63 62");
    REFUSED(fpa_get_str(&text, 10, FPI_DIGITS_MAX + 1, x, FPA_RNDN), FPA_ELIMIT, "digits 1000000");
    REFUSED(fpa_get_str(&text, 10, 0, x, (fpa_rm_t)9), FPA_EINVAL, "rnd");
    REFUSED(fpa_get_str(&text, 10, 0, empty, FPA_RNDN), FPA_EINVAL, "x empty");
    REFUSED(fpa_get_str(NULL, 10, 0, x, FPA_RNDN), FPA_EINVAL, "out null");
    ck_assert(text == &mine && take_flags() == 0);

    CALL(fpa_get_str(&text, 10, FPI_DIGITS_MAX, x, FPA_RNDN));
    ck_assert(strlen(text) == FPI_DIGITS_MAX + 4 && strncmp(text, "1.0000000000000000555", 21) == 0);
    ck_assert_uint_eq(take_flags(), 0);
    fpa_free_str(&text, 1);
    fpa_free_str(NULL, 1);
    fpa_clear(x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, special_values_and_the_ends_of_the_range_are_spelled_out);
    tcase_add_test(tests, a_refused_call_leaves_the_strings_alone);
    tcase_add_test(tests, enough_digits_read_back);

    /* The digits are made on the host, whichever back end holds them. */
    if (on_gpu()) return;
    tcase_add_test(tests, breakpoints_are_printed_in_every_base);
    tcase_add_test(tests, small_halves_are_printed_in_every_base);
    tcase_add_test(tests, breakpoints_are_read_in_every_base);
    tcase_add_test(tests, convergents_are_read_and_printed);
    tcase_add_test(tests, vast_exponents_and_runs_of_zeros_are_read);
    tcase_add_test(tests, blanks_may_follow_a_number);
    tcase_add_test(tests, the_sufficient_count_is_right_at_every_precision);
}
