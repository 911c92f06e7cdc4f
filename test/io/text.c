/* fpa_write_text and fpa_init_read_text. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>

#include "support/random.h"
#include "support/refusal.h"
#include "support/values.h"

#define MINUS "\xe2\x88\x92"

static FILE *stream_of(const void *bytes, size_t size)
{
    FILE *f = tmpfile();
    EXPECT(f && fwrite(bytes, 1, size, f) == size, "no temporary file");
    rewind(f);
    return f;
}

static void read_bytes(fpa_ptr r, const void *bytes, size_t size, fpa_prec_t prec, fpa_rm_t mode)
{
    FILE *f = stream_of(bytes, size);
    const fpa_status_t status = fpa_init_read_text(r, f, prec, mode);
    EXPECT(status == FPA_OK, "%.200s\n%s", (const char *)bytes, fpa_last_error());
    (void)fclose(f);
}

static char *text_of(fpa_srcptr x, size_t digits, fpa_rm_t mode)
{
    char *text = NULL;
    size_t size = 0;
    FILE *f = open_memstream(&text, &size);
    CALL(fpa_write_text(f, x, digits, mode));
    (void)fclose(f);
    return text;
}

static void expect_text(fpa_srcptr x, size_t digits, fpa_rm_t mode, const char *expected)
{
    char *text = text_of(x, digits, mode);
    ck_assert_str_eq(text, expected);
    free(text);
}

static void expect_table(const void *bytes, size_t size, size_t rows, size_t cols, const double *values)
{
    fpa_t x;
    read_bytes(x, bytes, size, 53, FPA_RNDN);
    EXPECT(fpa_rows(x) == rows && fpa_cols(x) == cols, "%s\nread as %zu x %zu", (const char *)bytes, fpa_rows(x),
           fpa_cols(x));
    mpfr_t *got = read_stored(x);
    for (size_t i = 0; i < rows * cols; i++)
        EXPECT(isnan(values[i]) ? mpfr_nan_p(got[i]) : !mpfr_nan_p(got[i]) && mpfr_cmp_d(got[i], values[i]) == 0,
               "%s\nelement %zu read as %Rg", (const char *)bytes, i, got[i]);
    free_values(got, rows * cols);
    fpa_clear(x);
}

#define EXPECT_TABLE(text, rows, cols, ...) expect_table(text, strlen(text), rows, cols, (double[]){__VA_ARGS__})

static const double sample[] = {1.5, -2, 300, 0.25, 5, -6000};

START_TEST(one_table_is_read_in_many_spellings)
{
    static const char *const texts[] = {
        "1.5 -2 300\n0.25 5 -6000\n",
        "   1.5   -2    300  \n  0.25    5  -6000",
        "1.5\t-2\t300\r\n0.25\t5\t-6000\r\n",
        "1.5 -2\t300\r0.25\t5 -6000\r",
        "1.5,-2,300\r\r\n0.25,5,-6000\r\r\n\x1a",
        "1.5, -2, 300,\n.25,\t+5., -6e3,,\n",
        "1.5;-2;300;\n;;;\n\n0.25;5;-6000;\n",
        "1,5;-2;3,0E+02\n0,25;5;-6000,0\n",
        "1,5\t-2\t300\t\n,25\t5\t-6000\t\n",
        "1,5 -2 300\n0,25 5 -6000\n",
        "| 1.5 | -2 | 300 |\n| 0.25 | 5 | -6000 |\n",
        ",1.5,-2,300\n,0.25,5,-6000\n",
        "\"1.5\",\"-2\",\" 300 \"\n'0.25',\"5\",-6000\n",
        "\"1,5\",-2,300\n\"0,25\",5,-6000\n",
        u8"\ufeff# a comment; with \"marks, and 1 2 3\n\n1.5 -2 300 # more\n  # more\n0.25 5 -6000\n#\n",
        u8"\ufeffx,y,z\n1.5,-2,300\n0.25,5,-6000\n",
        "x1 x2 x_3\n1.5 -2 300\n0.25 5 -6000\n",
        "\"a;b\",\"Run \"\"1\"\", #2\",Temp 3\n1.5,-2,300\n0.25,5,-6000\n",
        "time (s)\tL\xe4nge 1\t\xce\xb1\n1.5\t-2\t300\n0.25\t5\t-6000\n",
        "sep=;\r\n;y;z\r\n1,5;-2;300\r\n0,25;5;-6000\r\n",
        "0.15D+01 -2d0 3Q2\n25E-2 5e0 -0.6D+004\n",
        "0x1.8p0 -0X2 0x12c\n0x1P-2 0x.Ap3 -6000\n",
        u8"1.5\u00a0;\u22122;300\n\ufeff25e\u22122;005;\u20136000\n",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) expect_table(texts[i], strlen(texts[i]), 2, 3, sample);
}
END_TEST

START_TEST(wide_text_is_read)
{
    static const char16_t utf16[] = u"\ufeffx\t\U0001d466\tz\r\n1,5\t\u22122\t300\r\n0,25\t5\t-6000\r\n";
    static const char32_t utf32[] = U"\ufeffx\t\U0001d466\tz\r\n1,5\t\u22122\t300\r\n0,25\t5\t-6000\r\n";
    for (size_t width = 2; width <= 4; width += 2) {
        const char *little = width == 2 ? (const char *)utf16 : (const char *)utf32;
        const size_t size = (width == 2 ? sizeof utf16 : sizeof utf32) - width;
        char big[sizeof utf32];
        for (size_t i = 0; i < size; i++) big[i] = little[i ^ (width - 1)];
        for (size_t skipped = 0; skipped <= width; skipped += width) {
            expect_table(little + skipped, size - skipped, 2, 3, sample);
            expect_table(big + skipped, size - skipped, 2, 3, sample);
        }
    }
}
END_TEST

START_TEST(shapes_and_commas_follow_the_evidence)
{
    EXPECT_TABLE("", 1, 0, 0);
    EXPECT_TABLE("# nothing\n\n", 1, 0, 0);
    EXPECT_TABLE("7", 1, 1, 7);
    EXPECT_TABLE("1\n2\n3\n", 1, 3, 1, 2, 3);
    EXPECT_TABLE("1,2,3\n", 1, 3, 1, 2, 3);
    EXPECT_TABLE("value\n1\n2,\n", 1, 2, 1, 2);
    EXPECT_TABLE("x,y\n1,5\n2,5\n", 2, 2, 1, 5, 2, 5);
    EXPECT_TABLE("1,5\n2,-5\n", 2, 2, 1, 5, 2, -5);
    EXPECT_TABLE("1,5\n2,5.5\n", 2, 2, 1, 5, 2, 5.5);
    EXPECT_TABLE("1, 5\n", 1, 2, 1, 5);
    EXPECT_TABLE("sep=,\n1,5\n2,5\n", 2, 2, 1, 5, 2, 5);
    EXPECT_TABLE("sep=;\n1,5\n2,5\n", 1, 2, 1.5, 2.5);
    EXPECT_TABLE("1,5;\n2,5;\n", 1, 2, 1.5, 2.5);
    EXPECT_TABLE("1,125;2,250\n", 1, 2, 1.125, 2.25);
    EXPECT_TABLE("1,125\t0,250\n", 1, 2, 1.125, 0.25);
    EXPECT_TABLE("sep=,\n100,200,300\n", 1, 3, 100, 200, 300);
    EXPECT_TABLE("sep= \n1 234.5\n", 1, 2, 1, 234.5);
    EXPECT_TABLE("x,y\n1,234.5\n", 1, 2, 1, 234.5);
    EXPECT_TABLE("1,234.5\n2,34.5\n", 2, 2, 1, 234.5, 2, 34.5);
    EXPECT_TABLE("1 234\n0 345\n", 2, 2, 1, 234, 0, 345);
    EXPECT_TABLE("n;T\n1;273,25\n2;293,25\n", 2, 2, 1, 273.25, 2, 293.25);
    EXPECT_TABLE("n\tT\n1\t273,25\n2\t293,25\n", 2, 2, 1, 273.25, 2, 293.25);
    EXPECT_TABLE("1;023\n2;100\n", 2, 2, 1, 23, 2, 100);
    EXPECT_TABLE("1\t023\n2\t100\n", 2, 2, 1, 23, 2, 100);
    EXPECT_TABLE("1|023\n2|100\n", 2, 2, 1, 23, 2, 100);
    EXPECT_TABLE("sep=,\n1,5, 2,5\n", 1, 4, 1, 5, 2, 5);
    EXPECT_TABLE("1,5, 2\n3, 4, 5\n", 2, 3, 1, 5, 2, 3, 4, 5);
    EXPECT_TABLE("1.5,2, 3\n", 1, 3, 1.5, 2, 3);
    EXPECT_TABLE("Length in mm\n1\n2\n", 1, 2, 1, 2);
    EXPECT_TABLE("\"time (s)\" x \n1 2\n", 1, 2, 1, 2);
    EXPECT_TABLE("x y\n1\t2\n", 1, 2, 1, 2);
    EXPECT_TABLE("nan(0x1)\n-NaN()\n@nan@(a_1)\n2\n", 1, 4, NAN, NAN, NAN, 2);
    EXPECT_TABLE("NaN\n-nan(ind)\nINF\n-Infinity\n+iNf\n\xe2\x88\x9e\n", 1, 6, NAN, NAN, INFINITY, -INFINITY, INFINITY,
                 INFINITY);
}
END_TEST

static void expect_refusal(const char *text, size_t size, int line, int column, const char *words)
{
    fpa_t x;
    memset(x, 0xff, sizeof x);
    FILE *f = stream_of(text, size);
    take_flags();
    REFUSED_AS("fpa_init_read_text", fpa_init_read_text(x, f, 2, FPA_RNDN), FPA_EPARSE, words);
    char place[64];
    (void)snprintf(place, sizeof place, "line %d, column %d:", line, column);
    EXPECT(strstr(fpa_last_error(), place), "%.200s\nexpected %s got %s", text, place, fpa_last_error());
    EXPECT(!x->array && take_flags() == 0, "%.200s\nleft an array or flags", text);
    (void)fclose(f);
}

START_TEST(doubtful_text_is_refused_with_its_place)
{
    static const struct {
        const char *text;
        int line, column;
        const char *words;
    } cases[] = {
        {"1 2 3\r\n\r\n# c\r\n4 5\r\n", 4, 4, "2 3 values"},
        {"1 2\r3 4 5\r", 2, 5, "more 2"},
        {"1\n2 3\n", 2, 3, "more 1"},
        {"1.5,,3\n", 1, 5, "empty nan"},
        {"1\t\t3\n\t5\t6\n", 1, 3, "empty"},
        {"1\t2\t\n\t5\t6\n", 2, 1, "empty"},
        {";2;3\n4;5;\n", 1, 1, "empty"},
        {"1\n\"\"\n2\n", 2, 1, "empty"},
        {"a,b,c\n1.5,2,\n", 1, 1, "header 3 2"},
        {"a,b\n1,1.5,2\n", 1, 1, "header 2 3"},
        {"1,5\n2,5\n", 1, 1, "ambiguous decimal comma"},
        {"Length, mm\n1,5\n", 2, 1, "ambiguous"},
        {"Length\n1,5\n", 1, 1, "header decimal"},
        {"1,234\t5,678\n", 1, 2, "ambiguous thousands"},
        {"\"1,234\",5\n", 1, 3, "ambiguous thousands"},
        {"1,050.25\n2,345.50\n", 1, 1, "ambiguous thousands"},
        {"1 234,5\n2 345,5\n", 1, 1, "ambiguous thousands"},
        {"1,234.56\n12,345.67", 1, 1, "ambiguous thousands sep=,"},
        {"1,234,567\n-2,345,678", 1, 1, "ambiguous thousands sep=,"},
        {"1,234\n2,345", 1, 1, "ambiguous thousands sep=, decimal"},
        {"Price\n1 234.56\n2 345.10", 2, 1, "ambiguous thousands space"},
        {"Price USD\n1 234.56\n2 345.10", 2, 1, "ambiguous thousands"},
        {"Price,USD\n1 234.56\n2 345.10", 2, 1, "ambiguous thousands"},
        {"Price, USD\n1,234.56\n2,345.10", 2, 1, "ambiguous thousands"},
        {"Price,\n1,234.56\n2,345.10", 2, 1, "ambiguous thousands"},
        {"1,5, 2,5\n3,5, 4,5", 1, 1, "ambiguous blank semicolons"},
        {"1,5 , 2\n3,\t-4,5", 1, 1, "ambiguous blank"},
        {"1,234.56, 2,345,678", 1, 1, "ambiguous blank"},
        {"x y z\n1 2", 1, 1, "header 3 2 quotes"},
        {"x y z\n1\t2", 1, 1, "header 3 2"},
        {"x \n1 2", 1, 1, "header 1 2"},
        {"1 234,5\t2\n", 1, 2, "thousands"},
        {"1.234,5;2\n", 1, 6, "thousands"},
        {"1.234;2\n3;4,5\n", 2, 4, "comma point"},
        {"1;2\n3,5\t4\n", 2, 4, "separator"},
        {"1.5,\"2\n", 1, 5, "quote"},
        {"1\n#N/A\n3\n", 2, 1, "number"},
        {"1 #DIV/0!\n", 1, 3, "number"},
        {"1\n1.#INF\n", 2, 3, "number"},
        {"0.1 " MINUS "2 3x\n", 1, 9, "3x"},
        {"1\n1e\n", 2, 3, "1e"},
        {"1\n1.0+100\n", 2, 4, "number"},
        {"1\n0x\n", 2, 3, "0x"},
        {"1\n50%\n", 2, 3, "number"},
        {"x y\n", 1, 1, "header"},
        {"title\nx y\n1 2\n", 2, 1, "header"},
        {"1 2\nx y\n", 2, 1, "x"},
        {"x 1.5\n1 2\n", 1, 1, "x header"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_refusal(cases[i].text, strlen(cases[i].text), cases[i].line, cases[i].column, cases[i].words);
    expect_refusal("12\n3\0\n", 6, 2, 2, "null");
    expect_refusal("\xff\xfe\x31\0\x32", 5, 1, 2, "number");
}
END_TEST

START_TEST(a_mistyped_first_row_is_no_header)
{
    // clang-format off
    static const char *const rows[] = {"l.5", "O.25", "l0", "x1.5", "about1.5", "$5", "e-5", "x1e5", "--1", "?", "NA",
        "N/A", "null", "nna", "imf", "Infinty", "nan(0x1", "sNaN12", "nanq(0x1)",
        u8"\u20ac5", u8"\uff11\uff15", u8"\u0661\u0665", u8"\u00ef\u00bb\u00bf15"};
    // clang-format on
    for (size_t i = 0; i < LENGTH(rows); i++) {
        char text[64];
        const int size = snprintf(text, sizeof text, "%s\n2\n", rows[i]);
        expect_refusal(text, size, 1, *rows[i] == '-' ? 2 : 1, "number header");
    }
}
END_TEST

/* At this size, work that is quadratic in the text would take hours. */
START_TEST(long_lines_and_fields_are_read)
{
    enum { SIZE = 2000000 };
    static const struct {
        const char *unit, *end;
        size_t count;
    } cases[] = {{"1 ", "", SIZE / 2}, {"1\r", "", SIZE / 2}, {" ", "1", 1}, {"0", "1", 1}, {"\n", "1", 1}};
    char *text = allocate(SIZE + 2, 1);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const size_t period = strlen(cases[i].unit);
        for (size_t j = 0; j < SIZE; j++) text[j] = cases[i].unit[j % period];
        text[SIZE] = *cases[i].end;
        fpa_t x;
        read_bytes(x, text, strlen(text), 10, FPA_RNDN);
        ck_assert_uint_eq(fpa_count(x), cases[i].count);
        fpa_clear(x);
    }
    memset(text, '"', SIZE);
    expect_refusal(text, SIZE + 1, 1, 1, "quote");
    free(text);
}
END_TEST

/* Whatever the reader makes of noise, it makes the same of what it then writes. */
START_TEST(noise_is_refused_or_read_consistently)
{
    static const char *const pieces[] = {"1",  "23", "456", "0",  ".",   ",", ";", " ", "\t",       "\n",  "\n",  "\r",
                                         "\"", "#",  "e",   "0x", "nan", "x", "-", "|", u8"\ufeff", MINUS, "\xe2"};
    size_t accepted = 0;
    for (int round = 0; round < 5000; round++) {
        char text[64] = "1";
        char *end = text + random_coin();
        for (size_t n = 1 + random_below(9); n > 0; n--) end = stpcpy(end, pieces[random_below(LENGTH(pieces))]);
        fpa_t x, again;
        FILE *f = fmemopen(text, end - text, "r");
        const fpa_status_t status = fpa_init_read_text(x, f, 20, FPA_RNDN);
        (void)fclose(f);
        EXPECT(status == FPA_OK || (status == FPA_EPARSE && !x->array), "%s\n%s", text, fpa_last_error());
        if (status != FPA_OK) continue;
        accepted++;
        char *written = text_of(x, 0, FPA_RNDN);
        read_bytes(again, written, strlen(written), 20, FPA_RNDN);
        expect_text(again, 0, FPA_RNDN, written);
        free(written);
        fpa_clear(again);
        fpa_clear(x);
    }
    ck_assert_uint_gt(accepted, 500);
}
END_TEST

static void check_layout_and_rounding(void)
{
    const char *text = "0,1;-0;nan\n-inf;-1/inf;2,5\n";
    fpa_t x, view;
    take_flags();
    read_bytes(x, text, strlen(text), 4, FPA_RNDD);
    ck_assert_uint_eq(take_flags(), FPA_FLAG_INEXACT | FPA_FLAG_NAN | FPA_FLAG_UNDERFLOW);
    expect_text(x, 4, FPA_RNDN, "9.375e-2 -0 nan\n-inf -1/inf 2.500e0\n");
    CALL(fpa_init_transpose(view, x));
    expect_text(view, 1, FPA_RNDNA, "9e-2 -inf\n-0 -1/inf\nnan 3e0\n");
    fpa_clear(view);
    CALL(fpa_init_block(view, x, 0, 2, 2, 1));
    expect_text(view, 1, FPA_RNDN, "nan\n2e0\n");
    fpa_clear(view);
    CALL(fpa_init_view(view, x, 5, 2, -5));
    expect_text(view, 0, FPA_RNDU, "2.50e0\n9.38e-2\n");
    fpa_clear(view);
    fpa_clear(x);
}

/* The second half needs one of these locales, which have a decimal comma. */
START_TEST(tables_are_written_alike_in_any_locale)
{
    check_layout_and_rounding();
    if (!setlocale(LC_ALL, "tr_TR.UTF-8") && !setlocale(LC_ALL, "de_DE.UTF-8")) return;
    check_layout_and_rounding();
    EXPECT_TABLE("INF 1.5", 1, 2, INFINITY, 1.5);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    (void)setlocale(LC_ALL, "C");
}
END_TEST

/* With 30000 digits, pieces end inside rows and between them. */
START_TEST(written_text_reads_back)
{
    static const size_t shapes[][3] = {{1, 0, 0}, {1, 1, 0}, {1, 300, 0}, {17, 2, 0}, {2, 600, 30000}, {200, 3, 30000}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        const size_t count = shapes[i][0] * shapes[i][1];
        mpfr_t *values = new_values(count, 130);
        for (size_t j = 0; j < count; j++) random_significand(values[j], random_between(-2000, 2000));
        fpa_t x, back;
        CALL(fpa_init_matrix(x, shapes[i][0], shapes[i][1], 130));
        CALL(fpa_set_mpfr(x, values, FPA_RNDN));
        char *text = text_of(x, shapes[i][2], FPA_RNDN);
        read_bytes(back, text, strlen(text), 130, FPA_RNDN);
        ck_assert(fpa_rows(back) == shapes[i][0] && fpa_cols(back) == shapes[i][1]);
        expect_values(back, values, "written and read");
        free(text);
        fpa_clear(back);
        fpa_clear(x);
        free_values(values, count);
    }
}
END_TEST

START_TEST(bad_calls_and_streams_are_refused)
{
    FILE *f = stream_of("0.1", 3);
    fpa_t x;
    REFUSED(fpa_init_read_text(NULL, f, 53, FPA_RNDN), FPA_EINVAL, "r null");
    REFUSED(fpa_init_read_text(x, NULL, 53, FPA_RNDN), FPA_EINVAL, "f null");
    REFUSED(fpa_init_read_text(x, f, FPA_PREC_MAX + 1, FPA_RNDN), FPA_ELIMIT, "prec");
    REFUSED(fpa_init_read_text(x, f, 53, (fpa_rm_t)9), FPA_EINVAL, "rnd");
    ck_assert(!x->array && ftell(f) == 0);
    REFUSED(fpa_write_text(f, x, 0, FPA_RNDN), FPA_EINVAL, "x empty");
    CALL(fpa_init_read_text(x, f, 53, FPA_RNDN));
    REFUSED(fpa_write_text(NULL, x, 0, FPA_RNDN), FPA_EINVAL, "f null");
    REFUSED(fpa_write_text(f, x, SIZE_MAX, FPA_RNDN), FPA_ELIMIT, "digits");
    (void)fclose(f);

    char small[4];
    f = fmemopen(small, sizeof small, "w");
    take_flags();
    REFUSED(fpa_write_text(f, x, 0, FPA_RNDN), FPA_EIO, "write f");
    ck_assert_uint_eq(take_flags(), 0);
    fpa_clear(x);
    REFUSED(fpa_init_read_text(x, f, 53, FPA_RNDN), FPA_EIO, "read f");
    (void)fclose(f);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_table_is_read_in_many_spellings);
    tcase_add_test(tests, tables_are_written_alike_in_any_locale);
    tcase_add_test(tests, written_text_reads_back);

    /* Text is taken apart on the host, whichever back end gets the numbers. */
    if (on_gpu()) return;
    tcase_add_test(tests, wide_text_is_read);
    tcase_add_test(tests, shapes_and_commas_follow_the_evidence);
    tcase_add_test(tests, doubtful_text_is_refused_with_its_place);
    tcase_add_test(tests, a_mistyped_first_row_is_no_header);
    tcase_add_test(tests, long_lines_and_fields_are_read);
    tcase_add_test(tests, noise_is_refused_or_read_consistently);
    tcase_add_test(tests, bad_calls_and_streams_are_refused);
}
