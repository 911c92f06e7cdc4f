/* Texts longer than the library gives to MPFR or GMP: they read as the whole text does, within bounded memory. */
#include <stdlib.h>

#include "api/real/numeral.h"
#include "harness/address_space.h"
#include "harness/integer/integers.h"
#include "harness/random.h"
#include "harness/real/import.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

/* The library keeps the first KEPT digits. */
enum { KEPT = 2 * FPA_PREC_MAX, LONG = KEPT + 3000, ABSURD = 40000000 };

/* A head, a run of one character, and a tail. */
static char *with_run(const char *head, char c, size_t length, const char *tail)
{
    char *text = allocate(strlen(head) + length + strlen(tail) + 1, 1);
    stpcpy((char *)memset(stpcpy(text, head), c, length) + length, tail);
    return text;
}

START_TEST(the_scanner_agrees_with_mpfr)
{
    static const char *const pieces[] = {"0", "0", "00", "1", "1", "10", "7", "9", "a", "F", "z", "Z",  ".",  ".", "e",
                                         "E", "p", "P",  "@", "+", "-",  " ", "x", "b", "B", "X", "0x", "0b", ","};
    static const int bases[] = {0, 0, 2, 3, 10, 11, 16, 36, 37, 62};
    MPFR_DECL_INIT(expected, 100);
    MPFR_DECL_INIT(got, 100);
    size_t numbers = 0;
    random_restart(1);
    for (size_t round = 0; round < 200000; round++) {
        char text[32] = "", spelt[sizeof text + NUMERAL_SPARE_BYTES], *end = text;
        for (long n = random_between(1, 7); n > 0; n--) end = stpcpy(end, pieces[random_below(LENGTH(pieces))]);
        const int base = bases[random_below(LENGTH(bases))];
        mpfr_strtofr(expected, text, &end, base, MPFR_RNDN);
        const struct numeral numeral = fpi_scan_numeral(text, base);
        EXPECT(numeral.end == (end == text ? NULL : end), "\"%s\" in base %d ends at %td", text, base, end - text);
        if (!numeral.end) continue;
        fpi_spell_numeral(spelt, &numeral, sizeof text);
        EXPECT(mpfr_set_str(got, spelt, base, MPFR_RNDN) == 0 && same_value(got, expected),
               "\"%s\" in base %d is spelt \"%s\"", text, base, spelt);
        numbers++;
    }
    EXPECT(numbers > 50000, "only %zu texts were numbers", numbers);
}
END_TEST

/* It stands between short texts, and is then freed. */
static void try_text(char *text, int base, fpa_prec_t prec)
{
    const char *const texts[] = {"1", text, "-10"};
    mpfr_t *exact = new_values(LENGTH(texts), prec + 2);
    for (size_t i = 0; i < LENGTH(texts); i++) read_to_odd(exact[i], texts[i], base);
    struct import import;
    begin_import(&import, LENGTH(texts), prec, random_mode(), 0);
    CALL(fpa_set_str(import.array, texts, base, import.mode));
    end_import(&import, exact, "fpa_set_str");
    free_values(exact, LENGTH(texts));
    free(text);
}

/* The digits of a number where a rounding changes, cut off upward or downward after the kept ones. An exponent of a
 * million gives it more digits than that in any base that is no power of two. */
START_TEST(texts_beside_a_breakpoint)
{
    static const int bases[] = {10, 10, 2, 3, 6, 16, 62};
    static const long exponents[] = {0, 1, -70, 30000, -30000, -250000, 1000000, -1000000};
    static const fpa_prec_t precs[] = {1, 53, 1000, FPA_PREC_MAX};
    random_restart(2);
    for (size_t round = 0; round < LENGTH(bases) * LENGTH(exponents); round++) {
        const int base = bases[round % LENGTH(bases)];
        const fpa_prec_t prec = precs[random_below(LENGTH(precs))];
        mpfr_t *breakpoint = new_values(1, prec + random_coin());
        random_significand(*breakpoint, exponents[round % LENGTH(exponents)]);
        mpfr_exp_t exponent = 0;
        char *digits = mpfr_get_str(NULL, &exponent, base, LONG, *breakpoint, MPFR_RNDZ);
        for (int side = -1; side <= 1; side++) {
            mpz_t z;
            mpz_init_set_str(z, digits, base);
            (side < 0 ? mpz_sub_ui : mpz_add_ui)(z, z, side != 0);
            char *text = allocate(LONG + 64, 1);
            mpz_get_str(stpcpy(text, random_coin() ? "-" : " +00"), base, z);
            (void)snprintf(text + strlen(text), 32, ".@%ld", exponent - LONG);
            try_text(text, base, prec);
            mpz_clear(z);
        }
        mpfr_free_str(digits);
        free_values(breakpoint, 1);
    }
}
END_TEST

START_TEST(long_runs_anywhere)
{
    static const struct {
        const char *head;
        char c;
        const char *tail;
    } runs[] = {{"", ' ', "1.5"},    {"-", '0', ""},       {"0.", '0', "1e134073"}, {"1e", '0', "7"},
                {"0e", '9', ""},     {"", '7', ""},        {"1", '0', "1e-134073"}, {"-0x1.", 'f', "p-3"},
                {"0b.", '1', "p70"}, {"0X", '0', ".8P+1"}, {"nan(", 'a', ")"},      {"", '\t', "-inf"}};
    random_restart(3);
    for (size_t i = 0; i < LENGTH(runs); i++) try_text(with_run(runs[i].head, runs[i].c, LONG, runs[i].tail), 0, 64);
}
END_TEST

static void expect_read_as(char *text, double expected)
{
    fpa_t x;
    CALL(fpa_init(x, 1, SMALL_PREC));
    leave_memory(30);
    CALL(fpa_fill_str(x, text, 10, FPA_RNDZ));
    leave_memory(RLIM_INFINITY);
    EXPECT_ARRAY(x, expected);
    fpa_clear(x);
    free(text);
}

/* There is too little memory for one more copy of the text, and GMP would abort. */
START_TEST(absurd_texts_under_a_memory_cap)
{
    fpa_t x;
    INIT_ARRAY(x, 5);
    expect_read_as(with_run("3.", '0', ABSURD, "1"), 3);
    expect_read_as(with_run("", '0', ABSURD, "25e-1"), 2.5);
    expect_read_as(with_run("0e", '9', ABSURD, ""), 0);

    char *malformed = with_run("0.", '9', ABSURD, "x"), *word = with_run("n", 'o', ABSURD, "");
    char *half = with_run("0.", '1', ABSURD / 10, "");
    leave_memory(30);
    REFUSED(fpa_fill_str(x, malformed, 10, FPA_RNDN), FPA_EPARSE, "character 40000003");
    REFUSED(fpa_fill_str(x, word, 10, FPA_RNDN), FPA_EPARSE, "character 1");
    REFUSED(fpa_fill_str(x, half, 3, FPA_RNDN), FPA_ENOMEM, "4000000 digits bytes");
    leave_memory(RLIM_INFINITY);
    EXPECT_ARRAY(x, 5);
    fpa_clear(x);
    free(malformed);
    free(word);
    free(half);
}
END_TEST

/* The reader's own copies fit, and MPFR's work on every digit would not. */
START_TEST(an_absurd_table_under_a_memory_cap)
{
    char *text = with_run("1.5 0.", '9', ABSURD, "\n");
    FILE *f = fmemopen(text, strlen(text), "r");
    fpa_t x;
    CALL(fpa_sync()); /* which starts the back end */
    leave_memory(220);
    CALL(fpa_init_read_text(x, f, 2, FPA_RNDZ));
    leave_memory(RLIM_INFINITY);
    EXPECT_ARRAY(x, 1.5, 0.75);
    fpa_clear(x);

    /* A fraction cannot be cut. */
    text[5] = '/';
    text[4] = '1';
    rewind(f);
    leave_memory(220);
    REFUSED(fpa_init_read_text(x, f, 2, FPA_RNDZ), FPA_ENOMEM, "fraction digits bytes");
    leave_memory(RLIM_INFINITY);
    (void)fclose(f);
    free(text);
}
END_TEST

/* GMP takes blanks anywhere after the first digit. */
START_TEST(long_integers_are_gmps)
{
    static const char *const heads[] = {"", " 000", "0x0", "0B", "-"};
    mpz_t *expected = new_integers(1);
    random_restart(4);
    for (size_t round = 0; round < 2000; round++) {
        const int base = random_coin() ? 0 : (int)random_between(2, 62);
        const long bits = random_between(1, random_coin() ? 200 : 70000);
        const size_t head = random_below(LENGTH(heads));
        random_pattern(*expected, bits);
        if (random_below(8) == 0) mpz_set_ui(*expected, 0);
        char *digits = allocate(bits + 8, 1);
        mpz_get_str(stpcpy(digits, heads[head]), base ? base : ((int[]){10, 8, 16, 2, 10})[head], *expected);
        char *text = with_run(digits, ' ', 5000, "");
        if (random_below(4) == 0) text[random_below(strlen(text))] = " 01z-"[random_below(5)];
        const bool is_number = mpz_set_str(*expected, text, base) == 0;
        const bool fits = is_number && fits_in(*expected, bits);
        mpa_t x;
        CALL(mpa_init(x, 1, bits));
        if (fits) {
            CALL(mpa_fill_str(x, text, base));
            EXPECT_INTEGERS(x, expected, "a long text");
        } else {
            REFUSED(mpa_fill_str(x, text, base), is_number ? FPA_EDOMAIN : FPA_EPARSE, "s");
        }
        mpa_clear(x);
        free(digits);
        free(text);
    }
    free_integers(expected, 1);
}
END_TEST

START_TEST(absurd_integers_under_a_memory_cap)
{
    char *texts[] = {with_run("7", ' ', ABSURD, "1"), with_run("", '0', ABSURD, "5"), with_run("", '1', ABSURD, "x")};
    uint64_t words[2];
    mpa_t x;
    CALL(mpa_init(x, 2, 64));
    leave_memory(30);
    CALL(mpa_set_str(x, (const char *const *)texts, 10));
    REFUSED(mpa_fill_str(x, texts[2], 10), FPA_EPARSE, "s");
    leave_memory(RLIM_INFINITY);
    CALL(mpa_get_ui(words, x));
    EXPECT(words[0] == 71 && words[1] == 5, "the texts gave %lu and %lu", words[0], words[1]);
    mpa_clear(x);
    for (size_t i = 0; i < LENGTH(texts); i++) free(texts[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_scanner_agrees_with_mpfr);
    tcase_add_test(tests, texts_beside_a_breakpoint);
    tcase_add_test(tests, long_runs_anywhere);
    tcase_add_test(tests, absurd_texts_under_a_memory_cap);
    tcase_add_test(tests, an_absurd_table_under_a_memory_cap);
    tcase_add_test(tests, long_integers_are_gmps);
    tcase_add_test(tests, absurd_integers_under_a_memory_cap);
}
