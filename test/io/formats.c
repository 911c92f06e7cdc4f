/* Printing by mpfr_printf's formats, and numbers within other text. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/refusal.h"
#include "harness/small_arrays.h"

#define EXPECT_TEXT(got, expected) EXPECT(strcmp(got, expected) == 0, "it printed \"%s\", for \"%s\"", got, expected)

START_TEST(one_element_prints_as_in_mpfr)
{
    MPFR_DECL_INIT(v, SMALL_PREC);
    mpfr_const_pi(v, MPFR_RNDN);
    mpz_t z;
    mpq_t q;
    mpz_init_set_si(z, -255), mpq_init(q), mpq_set_si(q, 2, 3);
    fpa_t array;
    CALL(fpa_init(array, 1, SMALL_PREC));
    CALL(fpa_const_pi(array, FPA_RNDN));
    char expected[300], got[300];
#define PRINTS(...)                                                                                                    \
    {                                                                                                                  \
        mpfr_srcptr x = v;                                                                                             \
        (void)x;                                                                                                       \
        mpfr_sprintf(expected, __VA_ARGS__);                                                                           \
    }                                                                                                                  \
    {                                                                                                                  \
        fpa_srcptr x = array;                                                                                          \
        (void)x;                                                                                                       \
        EXPECT(fpa_sprintf(got, __VA_ARGS__) == (int)strlen(expected), "the length is wrong: %s", fpa_last_error());   \
    }                                                                                                                  \
    EXPECT_TEXT(got, expected)
    PRINTS("");
    PRINTS("100%% of \303\251 %Re|%Ra|%Rb|%#.3RG", x, x, x, x);
    PRINTS("%+030.20RUf %-12.3RDe|%.*R*f|%*RYg", x, x, 4, MPFR_RNDZ, x, -20, x);
    PRINTS("%d %hhu %5s %c %lx %lld %zu %.2f %Lg %Pd %Rf", -1, 300, "ab", 'c', 255L, -7LL, sizeof v, 0.125, 2.5L,
           (mpfr_prec_t)53, x);
    PRINTS("%Zx %Qd %Nu %.*Rf", z, q, (mp_limb_t[]){0, 1}, (mp_size_t)2, -1, x);
    mpz_clear(z), mpq_clear(q);
    fpa_clear(array);
}
END_TEST

START_TEST(the_format_repeats_for_each_element)
{
    fpa_t row, column, large;
    char text[64], *made = NULL;
    INIT_ARRAY(row, 1, NAN);
    init_counting(column, 2, 1, 5);
    EXPECT(fpa_asprintf(&made, "%s%Rg:%Rg ", "x", column, row) == 24, "%s", fpa_last_error());
    EXPECT_TEXT(made, "x5:1 x5:nan x6:1 x6:nan ");
    free(made);
    EXPECT(fpa_snprintf(text, 4, "%.1Rf,", column) == 8 && fpa_snprintf(NULL, 0, "%Rg", row) == 4, "a length is wrong");
    EXPECT_TEXT(text, "5.0");

    /* It takes several batches, in a caller's narrow exponent range. */
    enum { COUNT = 1200 };
    CALL(fpa_init(large, COUNT, FPA_PREC_MAX));
    CALL(fpa_index(large));
    FILE *f = tmpfile();
    mpfr_set_emax(2);
    EXPECT(fpa_fprintf(f, "%4.0Rf\n", large) == 5 * COUNT && mpfr_get_emax() == 2, "%s", fpa_last_error());
    rewind(f);
    for (long i = 0; i < COUNT; i++)
        EXPECT(fgets(text, sizeof text, f) && strtol(text, NULL, 10) == i, "line %ld is %s", i, text);
    ck_assert(fclose(f) == 0);

#define FAILS(call, status, words) REFUSED_AS(#call, (call) == -1 ? (status) : FPA_OK, status, words)
    FAILS(fpa_sprintf(text, "a%Rd", row), FPA_EINVAL, "character 2");
    EXPECT_TEXT(text, "");
    FAILS(fpa_sprintf(text, "%n", text), FPA_EINVAL, "character 1");
    FAILS(fpa_sprintf(text, "%1$d", 1), FPA_EINVAL, "character 1");
    FAILS(fpa_sprintf(text, "abc%"), FPA_EINVAL, "character 4");
    FAILS(fpa_sprintf(text, "%.99999999999Rf", row), FPA_ELIMIT, "precision 1000000");
    FAILS(fpa_sprintf(text, "%99999999999Rf", row), FPA_ELIMIT, "width 1000000");
    FAILS(fpa_sprintf(text, "%*d", -2000000, 1), FPA_ELIMIT, "width 1000000");
    FAILS(fpa_sprintf(text, "%R*f", FPA_RNDNA, row), FPA_EINVAL, "mode");
    FAILS(fpa_sprintf(text, "%Rf", NULL), FPA_EINVAL, "null");
    FAILS(fpa_printf("%Rf%Rf", row, large), FPA_ESHAPE, "1200");
    f = fopen("/dev/full", "w");
    REQUIRE(f && setvbuf(f, NULL, _IONBF, 0) == 0, "cannot open /dev/full");
    FAILS(fpa_fprintf(f, "%Rf", row), FPA_EIO, "space");
    REFUSED(fpa_out_str(f, 10, 0, row, FPA_RNDN), FPA_EIO, "space");
    (void)fclose(f);
    CLEAR(row, column, large);
}
END_TEST

START_TEST(words_go_out_and_come_back)
{
    fpa_t x, r;
    char rest[16];
    INIT_ARRAY(x, 0.1, -INFINITY, -0.0);
    INIT_ARRAY(r, 1, 2, 3);
    FILE *f = tmpfile();
    REQUIRE(f && fputs("\357\273\277", f) >= 0, "cannot write");
    CALL(fpa_out_str(f, 7, 0, x, FPA_RNDN));
    ck_assert(fputs("\r\nrest\n1 2x 3 4", f) >= 0);
    rewind(f);
    CALL(fpa_inp_str(r, f, 7, FPA_RNDN));
    EXPECT_ARRAY(r, 0.1, -INFINITY, -0.0);
    ck_assert(fscanf(f, "%15s", rest) == 1);
    EXPECT_TEXT(rest, "rest");
    REFUSED(fpa_inp_str(r, f, 10, FPA_RNDN), FPA_EPARSE, "word[1]");
    REFUSED(fpa_inp_str(r, f, 10, FPA_RNDN), FPA_EPARSE, "ends word[1]");
    EXPECT_ARRAY(r, 0.1, -INFINITY, -0.0);
    ck_assert(fclose(f) == 0);

    static char padded[] = "\357\273\277  4 5 6 7 8 9.\0\0";
    f = fmemopen(padded, sizeof padded, "r");
    CALL(fpa_inp_str(r, f, 10, FPA_RNDN));
    REFUSED(fpa_inp_str(r, f, 10, FPA_RNDN), FPA_EPARSE, "word[2] null");
    EXPECT_ARRAY(r, 4, 5, 6);
    ck_assert(fclose(f) == 0);

    const char *const texts[] = {" 0x1.8p1, 7", "none", "-2.5e1/3"}, *ends[3];
    CALL(fpa_strtofr(r, texts, ends, 0, FPA_RNDN));
    EXPECT_ARRAY(r, 3, 0, -25);
    ck_assert(ends[0] == texts[0] + 8 && ends[1] == texts[1] && ends[2] == texts[2] + 6);
    CLEAR(x, r);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_element_prints_as_in_mpfr);
    tcase_add_test(tests, the_format_repeats_for_each_element);
    tcase_add_test(tests, words_go_out_and_come_back);
}
