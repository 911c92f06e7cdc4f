/* fpa_write_text, fpa_init_read_text and fpa_read_text. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>

#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/values.h"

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

static void expect_elements(fpa_srcptr x, const char *text, const double *values)
{
    mpfr_t *got = read_stored(x);
    for (size_t i = 0; i < fpa_count(x); i++)
        EXPECT(isnan(values[i]) ? mpfr_nan_p(got[i]) : !mpfr_nan_p(got[i]) && mpfr_cmp_d(got[i], values[i]) == 0,
               "%s\nelement %zu read as %Rg", text, i, got[i]);
    free_values(got, fpa_count(x));
}

static void expect_in_shape(const void *bytes, size_t size, size_t rows, size_t cols, const double *values)
{
    fpa_t x;
    CALL(fpa_init_matrix(x, rows, cols, 53));
    FILE *f = stream_of(bytes, size);
    EXPECT(fpa_read_text(x, f, FPA_RNDN) == FPA_OK, "%s\n%s", (const char *)bytes, fpa_last_error());
    (void)fclose(f);
    expect_elements(x, bytes, values);
    fpa_clear(x);
}

/* What a table gives alone, it also gives to an array of that shape. */
static void expect_table(const void *bytes, size_t size, size_t rows, size_t cols, const double *values)
{
    fpa_t x;
    read_bytes(x, bytes, size, 53, FPA_RNDN);
    EXPECT(fpa_rows(x) == rows && fpa_cols(x) == cols, "%s\nread as %zu x %zu", (const char *)bytes, fpa_rows(x),
           fpa_cols(x));
    expect_elements(x, bytes, values);
    fpa_clear(x);
    expect_in_shape(bytes, size, rows, cols, values);
}

#define EXPECT_IN_SHAPE(text, rows, cols, ...) expect_in_shape(text, strlen(text), rows, cols, (double[]){__VA_ARGS__})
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
        "1.5,-2,300;\n0.25,5,-6000;\n",
        "1.5 -2 300 ;\n0.25 5 -6000\n",
        ",a,b,c\n0,1.5,-2,300\n1,0.25,5,-6000\n",
        ",0,1,2\n0,1.5,-2,300\n1,0.25,5,-6000\n",
        "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1,5;-2;300\n\"2\";0,25;5;-6000\n",
        "\ta\tb\tc\n0\t1.5\t-2\t300\n1\t0.25\t5\t-6000\n",
        "% a comment, 1 2\n%another\n  % 7 8 9\n%%\n%---\n1.5 -2 300\n0.25 5 -6000\n",
        "x,y,z;\n1.5,-2,300;\n0.25,5,-6000;\n",
        "x y z ;\n1.5 -2 300 ;\n0.25 5 -6000 ;\n",
        "x y z\n% units\n1.5 -2 300\n0.25 5 -6000\n",
        "Run 12 of v1.5\nx y z\n1.5 -2 300\n0.25 5 -6000\n",
        "\"Results, 2024\",,\nRate,1000,\n,,\nx,y,z\n1.5,-2,300\n0.25,5,-6000\n",
        "3/2 -2/1 600/2\n1/4 5 -6000\n",
        "1.5 E0 -2. 3.000 E2\n2.5 E-1 5 -6.0 E+3\n",
        "1.5 E0,-2.,3.000 E2\n2.5 E-1,5,-6.0 E+3\n",
        "1.5`30\t-2.`\t3.`20.5*^2\n2.5``12*^-1\t5`7\t-6*^3\n",
        "1.\\\n5 -2 3\\\r\n0\\\r\n0\r\n# C:\\1\\\n.25 5 -60\\\n00\n",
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
    EXPECT_TABLE("x;\n1,5;\n2,5;\n", 1, 2, 1.5, 2.5);
    EXPECT_TABLE("x\n1,5;\n2,5;\n", 1, 2, 1.5, 2.5);
    EXPECT_TABLE("1,5;\n2;\n", 1, 2, 1.5, 2);
    EXPECT_TABLE("Run 1;\n1,5;\n2,5;\n", 1, 2, 1.5, 2.5);
    EXPECT_TABLE("NaN,1;\n1,3;\n", 2, 2, NAN, 1, 1, 3);
    EXPECT_TABLE("Inf,NaN;\n2,1;\n1,3;\n", 3, 2, INFINITY, NAN, 2, 1, 1, 3);
    EXPECT_TABLE(",5;\n,25;\n", 1, 2, 0.5, 0.25);
    EXPECT_TABLE("2,-1;\n-1,3;\n", 2, 2, 2, -1, -1, 3);
    EXPECT_TABLE("400 100 100\n100 400 100\n100 100 400\n", 3, 3, 400, 100, 100, 100, 400, 100, 100, 100, 400);
    EXPECT_TABLE("400 100\n-100 400\n", 2, 2, 400, 100, -100, 400);
    EXPECT_TABLE("1 1/2\n1/2 1/4\n", 2, 2, 1, 0.5, 0.5, 0.25);
    EXPECT_TABLE("1.0000000000000000-100 -0.25+101\n", 1, 2, 1e-100, -0.25e101);
    EXPECT_TABLE(",a,b\n0,2.0,-1.0\n1,-1.0,3.0\n", 2, 2, 2, -1, -1, 3);
    EXPECT_TABLE(",a\n0.0,5\n1.0,7\n", 1, 2, 5, 7);
    EXPECT_TABLE(",a\n0.0,5\n1.0625,7\n", 2, 2, 0, 5, 1.0625, 7);
    EXPECT_TABLE(",a\n1,5\n2,7\n", 1, 2, 5, 7);
    EXPECT_TABLE(",a\n0,5\n2,7\n", 2, 2, 0, 5, 2, 7);
    EXPECT_TABLE(",a\n2,5\n3,7\n", 2, 2, 2, 5, 3, 7);
    EXPECT_TABLE("n,a\n0,5\n1,7\n", 2, 2, 0, 5, 1, 7);
    EXPECT_TABLE(",0,1\n,5,7\n", 2, 2, 0, 1, 5, 7);
    EXPECT_TABLE(",a,b\n,0,5\n,1,7\n", 2, 2, 0, 5, 1, 7);
    EXPECT_TABLE("%err,x\n1,5\n", 1, 2, 1, 5);
    EXPECT_TABLE("% err,x\n% more\n1,5\n", 1, 2, 1, 5);
    EXPECT_TABLE("Results of the run\nvalue\n1\n2\n", 1, 2, 1, 2);
    EXPECT_TABLE("% My results\nvalue\n1\n2\n", 1, 2, 1, 2);
    EXPECT_TABLE("Results\n\"\"\nx y\n1 2\n", 1, 2, 1, 2);
    EXPECT_TABLE("ind1,ind2\n1,5\n", 1, 2, 1, 5);
    EXPECT_TABLE(u8"#TODO\n1\n#####\n#\u0434\u0430\n#why?\n#2024/01/02\n2\n#END\n", 1, 2, 1, 2);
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
    EXPECT(fpa_init_read_text(x, f, 2, FPA_RNDN) != FPA_OK, "%.200s\nwas read", text);
    rewind(f);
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
        {"a,b,c\n1.5,2,\n", 1, 5, "c column empty"},
        {"a,b,c\n,1.5,2\n,2.5,3\n", 1, 1, "a column empty"},
        {"\tb\tc\n\t\t2\n", 1, 2, "b column empty"},
        {",0,1\n0,2,3\n5,6,7\n", 1, 1, "empty"},
        {"a,b\n1,1.5,2\n", 1, 1, "header 2 3"},
        {"1,5\n2,5\n", 1, 1, "ambiguous decimal comma"},
        {"2,1;\n1,3;\n", 1, 1, "ambiguous decimal comma"},
        {"2,100;\n1,300\n", 1, 1, "ambiguous"},
        {"% x,y,z\n1,5\n", 2, 1, "ambiguous"},
        {"Length, mm\n1,5\n", 2, 1, "ambiguous"},
        {"Length\n1,5\n", 1, 1, "header decimal"},
        {"1,234\t5,678\n", 1, 2, "ambiguous thousands"},
        {"\"1,234\",5\n", 1, 3, "ambiguous thousands"},
        {"1,050.25\n2,345.50\n", 1, 1, "ambiguous thousands"},
        {"1.050,25\n345,50\n", 1, 1, "ambiguous thousands"},
        {"1.050,25;\n2.345,50;\n", 1, 1, "ambiguous thousands"},
        {"1 234,5\n2 345,5\n", 1, 1, "ambiguous thousands"},
        {"1 234 567\n2 345 678\n", 1, 1, "ambiguous thousands"},
        {"100 000 000\n200 000 000\n", 1, 1, "ambiguous thousands"},
        {"123 456\n234 567\n345 678\n", 1, 1, "ambiguous thousands"},
        {"1 1/2\n2 3/4\n", 1, 1, "ambiguous space"},
        {"1,234.56\n12,345.67", 1, 1, "ambiguous thousands sep=,"},
        {"1,234,567\n-2,345,678", 1, 1, "ambiguous thousands sep=,"},
        {"1,234\n2,345", 1, 1, "ambiguous thousands sep=, decimal"},
        {"Price\n1 234.56\n2 345.10", 1, 1, "header 1 2"},
        {"Price USD\n1 234.56\n2 345.10", 2, 1, "ambiguous thousands"},
        {"Price, USD\n1,234.56\n2,345.10", 2, 1, "ambiguous thousands"},
        {"Price,\n1,234.56\n2,345.10", 2, 1, "ambiguous thousands"},
        {"1,5, 2,5\n3,5, 4,5", 1, 1, "ambiguous decimal"},
        {"1,5 , 2\n3,\t-4,5", 1, 1, "ambiguous decimal"},
        {"1,234.56, 2,345,678", 1, 1, "ambiguous thousands"},
        {"x y z\n1 2", 1, 1, "header 3 2 quotes"},
        {"x y z\n1\t2", 1, 1, "header 3 2"},
        {"x \n1 2", 1, 1, "header 1 2"},
        {"1 234,5\t2\n", 1, 2, "number"},
        {"1 1/2\t2\n", 1, 2, "number"},
        {"1.234,5;2\n", 1, 6, "number"},
        {"1.234;2\n3;4,5\n", 2, 4, "comma point"},
        {"1;2\n3,5\t4\n", 2, 4, "number"},
        {"1.5,\"2\n", 1, 5, "number"},
        {"1\n#N/A\n3\n", 2, 1, "number"},
        {"1 #DIV/0!\n", 1, 3, "number"},
        {"1\n1.#INF\n", 2, 3, "number"},
        {"0.1 " MINUS "2 3x\n", 1, 9, "3x"},
        {"1\n1e\n", 2, 3, "1e"},
        {"2024-01\n", 1, 5, "number"},
        {"1\n2024-001\n", 2, 5, "number"},
        {"1\n1.0-10\n", 2, 4, "number"},
        {"1\n1.0-1000\n", 2, 4, "number"},
        {"1\n1/0\n", 2, 3, "1/0"},
        {"1\n1.5/2\n", 2, 4, "number"},
        {"1\n01/12\n", 2, 3, "number"},
        {"1\n1/2/2024\n", 2, 4, "number"},
        {"1\n1`000\n", 2, 2, "number"},
        {"12\\\n34\n56\\\n", 3, 3, "number"},
        {"12\\\n 34\n", 1, 3, "number"},
        {"1\n%50\n", 2, 1, "number"},
        {"1\n%inf\n", 2, 1, "number"},
        {"50 %\n", 1, 4, "number"},
        {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 0.5\n", 1, 1, "Matrix Market"},
        {"# fpa shape: 3 x 1\n4\n40\n", 1, 1, "shape 3 2"},
        {"# fpa shape: 3 x 1\n", 1, 1, "shape 3 0"},
        {"1\n0x\n", 2, 3, "0x"},
        {"1\n50%\n", 2, 3, "number"},
        {"x y\n", 1, 1, "header"},
        {"value\nerror\n1\n", 2, 1, "error header title"},
        {"Time (s)\nerror\n1.5\n2.5\n", 2, 1, "error row title"},
        {"Results\n\nvalue\n1\n2\n", 3, 1, "value row title"},
        {"x,y\nN.D.,N.D.\nN.D.,N.D.\n1.5,2.5\n", 3, 1, "N.D. row title"},
        {"x,y\nerror,3.5\nbad,bad\n1.5,2.5\n", 3, 1, "bad row title"},
        {"error,3.5\nx,y\n1.5,2.5\n", 2, 1, "row title"},
        {"x y\nbad\tbad\n1\t2\n", 2, 1, "bad row title"},
        {",a,b\nbad,bad,bad\n0,1.5,2\n", 2, 1, "bad row title"},
        {"%err,x\nbad,bad\n1.5,2\n", 2, 1, "bad row title"},
        {"%eps,1.5\n2,3.5\n", 1, 1, "%eps row"},
        {"x\n%eps\n1.5\n", 2, 1, "%eps row"},
        {"1.5\n%i\n2\n", 2, 1, "%i number comment"},
        {"1.5\n%gamma\n2\n", 2, 1, "%gamma number comment"},
        {"1.5\n% 2\n3\n", 2, 1, "number comment"},
        {"a,b;\n2,1;\n1,3;\n", 2, 1, "ambiguous"},
        {"2,10;\n1,01;\n", 1, 1, "ambiguous"},
        {"error,1;\n1,3;\n", 1, 1, "number"},
        {"error 1;\n1 3;\n", 2, 2, "number"},
        {"a,b\n1.5,2\n########,3\n4,5\n", 3, 1, "######## number nan"},
        {"a b\n1.5 2\n ######## 3\n4 5\n", 3, 1, "######## number nan"},
        {"###\t###\n1.5\t2\n", 1, 1, "### number nan"},
        {"a;b\n#Fehler;3\n4;5\n", 2, 1, "#Fehler number nan"},
        {",1.5,2\n,#FOUT,#FOUT\n", 2, 1, "#FOUT number nan"},
        {"x y\nNA foo\n1 2\n", 2, 1, "NA"},
        {"x y\nfoo 1\n1 2\n", 2, 1, "foo"},
        {"1 2\nx y\n3 4\n", 2, 1, "x"},
        {"1 2\nx y\n", 2, 1, "x"},
        {"x 1.5\n1 2\n", 1, 1, "x header"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_refusal(cases[i].text, strlen(cases[i].text), cases[i].line, cases[i].column, cases[i].words);
    expect_refusal("12\n3\0\n", 6, 2, 2, "null");
    expect_refusal("\xff\xfe\x31\0\x32", 5, 1, 2, "UTF-16LE");
    expect_refusal("\xfe\xff\0\x31\0\n\xd8\0\0\x32", 10, 2, 1, "UTF-16BE");
}
END_TEST

START_TEST(a_spreadsheets_error_is_no_comment)
{
    // clang-format off
    static const char *const errors[] = {"#DIV/0!", u8"#\u00a1DIV/0!", "#\241DIV/0!", u8"#\u00bfNOMBRE?", "#WERT!", "#NV",
        "#DELING.DOOR.0!", u8"#\u0414\u0415\u041b/0!", u8"#\u041d/\u0414", "#\315/\304", "#I/T", "#N/D", "#YOK", "#Num!",
        u8"#HI\u00c1NYZIK", u8"#NEN\u00cd_K_DISPOZICI", u8"#D\u011aLEN\u00cd_NULOU!", "#GETTING_DATA", "#n/a",
        "#BRAK", "#NOM ?", u8"#VALEUR\u00a0!", "#Error", u8"#\u0394/\u03a5", "#\304\305\313/0!"};
    // clang-format on
    for (size_t i = 0; i < LENGTH(errors); i++) {
        char text[64];
        expect_refusal(text, snprintf(text, sizeof text, "1.5\n%s\n2.5\n", errors[i]), 2, 1, "number");
        expect_refusal(text, snprintf(text, sizeof text, "%s;1\n2;3\n", errors[i]), 1, 1, "number");
        expect_refusal(text, snprintf(text, sizeof text, "1\t%s\n", errors[i]), 1, 3, "number");
    }
}
END_TEST

START_TEST(ordinary_comments_are_skipped)
{
    // clang-format off
    static const char *const comments[] = {"#U/V", "#I/O", u8"#\u6570\u636e!", u8"#\u0434\u0430?", "#Error bars", "#x,y",
        "#X,Y", "#7,8", "#-7 8", "##7,8", "#NaN,8", "#NA,8", "#run,2", "#Run 2", "# Run,2", "### 2", "########",
        "#### 1 of 2", "#Size,2,2"};
    // clang-format on
    for (size_t i = 0; i < LENGTH(comments); i++) {
        for (const char *separator = ", \t"; *separator; separator++) {
            char text[128];
            (void)snprintf(text, sizeof text, "%s\n1.5%c2\n%s\n3%c4 %s\n", comments[i], *separator, comments[i],
                           *separator, comments[i]);
            EXPECT_TABLE(text, 2, 2, 1.5, 2, 3, 4);
        }
    }
    EXPECT_TABLE("#Rate,1000\n1.5,2\n", 1, 2, 1.5, 2);
}
END_TEST

START_TEST(names_that_resemble_values_are_headers)
{
    // clang-format off
    static const char *const names[] = {"info", "nanoseconds", "und", "L_inf", "inf-norm", "nan_count", "\"max inf\"",
        u8"inf\u00e9rieur", u8"\u6e29\u5ea6", u8"\u03bb1", u8"\u064a\u0648\u0645", u8"\u0938\u092e\u092f",
        u8"\u0e04\u0e48\u0e32", "\xe0\xe1\xe2"};
    // clang-format on
    for (size_t i = 0; i < LENGTH(names); i++) {
        char text[64];
        (void)snprintf(text, sizeof text, "%s\n1.5\n2.5\n", names[i]);
        EXPECT_TABLE(text, 1, 2, 1.5, 2.5);
    }
}
END_TEST

START_TEST(a_mistyped_first_row_is_no_header)
{
    // clang-format off
    static const char *const rows[] = {"l.5", "O.25", "l0", "x1.5", "about1.5", "$5", "e-5", "x1e5", "--1", "?", "NA",
        "N/A", "null", "nan(0x1", "sNaN12", "nanq(0x1)", "l.5 E-7", u8"\u20ac5", u8"\uff11\uff15",
        u8"\u00ef\u00bb\u00bf15", "Indeterminate", "ComplexInfinity", "DirectedInfinity[I]", "Overflow[]", "oo", "zoo",
        "Missing[\"NotAvailable\"]", "undefined", "Float(undefined)", "minf", "%nan", "Inf32", "<NA>", "Err:502",
        u8"\u0661\u0662\u0663", u8"\u0661\u066b\u0665", u8"\u06f1\u06f2", u8"\u0967\u0968\u0969", u8"\u09e7", u8"\u0e51\u0e52",
        ".nan", ".inf", "NaN%", "mpf('nan')", "mpf('-inf')", "np.nan", "+inf.0", "+nan.0", "UnsignedInfinity",
        "NaN+NaN*I", "Inf-Inf*I", "\\[Infinity]", "RD_NAN"};
    // clang-format on
    for (size_t i = 0; i < LENGTH(rows); i++) {
        char text[64];
        const int size = snprintf(text, sizeof text, "%s\n2\n", rows[i]);
        const int column = 1 + (int)strspn(rows[i], "+.") + (*rows[i] == '-');
        expect_refusal(text, size, 1, column, *rows[i] == '%' ? "number comment" : "number header");
    }
}
END_TEST

START_TEST(a_known_shape_settles_what_is_open)
{
    EXPECT_IN_SHAPE("2,1\n1,3\n", 2, 2, 2, 1, 1, 3);
    EXPECT_IN_SHAPE("2,1\n1,3\n", 1, 2, 2.1, 1.3);
    EXPECT_IN_SHAPE("2,1;\n1,3;\n", 2, 2, 2, 1, 1, 3);
    EXPECT_IN_SHAPE("2,1;\n1,3;\n", 2, 1, 2.1, 1.3);
    EXPECT_IN_SHAPE("2,1\n", 1, 2, 2, 1);
    EXPECT_IN_SHAPE("2,1\n", 1, 1, 2.1);
    EXPECT_IN_SHAPE("Length, mm\n2\n1,5\n", 1, 2, 2, 1.5);
    EXPECT_IN_SHAPE("1,234.5\n2,345.5\n", 2, 2, 1, 234.5, 2, 345.5);
    EXPECT_IN_SHAPE("4 100\n100 400\n", 2, 2, 4, 100, 100, 400);
    EXPECT_IN_SHAPE("1,5, 2,5\n", 1, 4, 1, 5, 2, 5);
    EXPECT_IN_SHAPE("a,b;\n2,1;\n1,3;\n", 2, 2, 2, 1, 1, 3);
    EXPECT_IN_SHAPE("2,10;\n1,01;\n", 2, 2, 2, 10, 1, 1);
    EXPECT_IN_SHAPE("1,5;\n2,0625;\n", 1, 2, 1.5, 2.0625);
    EXPECT_IN_SHAPE("1 2 3\n", 3, 1, 1, 2, 3);
    EXPECT_IN_SHAPE("1\n2\n3\n", 3, 1, 1, 2, 3);
}
END_TEST

START_TEST(text_that_does_not_fit_leaves_the_array_whole)
{
    static const struct {
        const char *text;
        size_t rows, cols;
        fpa_status_t status;
        const char *words;
    } cases[] = {
        {"0.1 2 3\n4 5 6\n", 3, 2, FPA_ESHAPE, "table 2 3 r"},
        {"0.1 2 3\n4 5 6\n", 1, 6, FPA_ESHAPE, "table 2 3 r 6"},
        {"1\n2\n3\n4\n", 2, 2, FPA_ESHAPE, "4 2"},
        {"1\n2\n3\n", 1, 2, FPA_ESHAPE, "3 2"},
        {"Pi\n2\n", 1, 2, FPA_ESHAPE, "1 2"},
        {"", 1, 2, FPA_ESHAPE, "0 2"},
        {"2,1\n1,3\n", 2, 3, FPA_ESHAPE, "2 3"},
        {"x,y\n2,1\n1,3\n", 1, 2, FPA_ESHAPE, "2"},
        {"sep=,\n2,1\n1,3\n", 1, 2, FPA_ESHAPE, "2"},
        {",a,b\n0,2,3\n1,4,5\n", 2, 3, FPA_ESHAPE, "2 3"},
        {"1,234\n2,345\n", 1, 2, FPA_EPARSE, "ambiguous thousands"},
        {"1,234.5\n2,345.5\n", 1, 2, FPA_EPARSE, "ambiguous thousands"},
        {"Time (s)\nerror\n1.5\n2.5\n", 1, 2, FPA_EPARSE, "line 2 error"},
        {"0.1 2\n3 x\n", 2, 2, FPA_EPARSE, "line 2 x"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        fpa_t x;
        CALL(fpa_init_matrix(x, cases[i].rows, cases[i].cols, 53));
        CALL(fpa_fill_ui(x, 7, FPA_RNDN));
        FILE *f = stream_of(cases[i].text, strlen(cases[i].text));
        take_flags();
        REFUSED(fpa_read_text(x, f, FPA_RNDN), cases[i].status, cases[i].words);
        ck_assert_uint_eq(take_flags(), 0);
        expect_elements(x, cases[i].text, (double[]){7, 7, 7, 7, 7, 7});
        (void)fclose(f);
        fpa_clear(x);
    }
}
END_TEST

START_TEST(text_is_read_into_views)
{
    fpa_t x, block, view;
    CALL(fpa_init_matrix(x, 2, 3, 53));
    CALL(fpa_fill_ui(x, 7, FPA_RNDN));
    CALL(fpa_init_block(block, x, 0, 1, 2, 2));
    CALL(fpa_init_transpose(view, block));
    FILE *f = stream_of("1,2\n3,4\n", 8);
    CALL(fpa_read_text(view, f, FPA_RNDN));
    expect_elements(x, "a transposed block", (double[]){7, 1, 3, 7, 2, 4});
    fpa_clear(view);

    rewind(f);
    CALL(fpa_init_view(view, x, 0, 2, 0));
    REFUSED(fpa_read_text(view, f, FPA_RNDN), FPA_ESHAPE, "r repeats");
    REFUSED(fpa_read_text(block, NULL, FPA_RNDN), FPA_EINVAL, "f null");
    REFUSED(fpa_read_text(block, f, (fpa_rm_t)9), FPA_EINVAL, "rnd");
    fpa_clear(view);
    REFUSED(fpa_read_text(view, f, FPA_RNDN), FPA_EINVAL, "r empty");
    ck_assert(ftell(f) == 0);
    (void)fclose(f);
    fpa_clear(block);
    fpa_clear(x);
}
END_TEST

/* Each is a numerator, a denominator, and that value in another program's spelling. 5/2 and 7/2 are ties at 2 bits. */
START_TEST(other_spellings_are_rounded_once)
{
    static const char *const cases[][3] = {
        {"1", "3", "1/3"},
        {"-22", "7", "-44/14"},
        {"5", "2", "5/2"},
        {"7", "2", "7/2"},
        {"0", "1", "0/5"},
        {"5.0000000000000000000000001e25", "2e25", "50000000000000000000000001/20000000000000000000000000"},
        {"15", "1e8", "1.5 E-7"},
        {"15", "1e8", "1.5`30*^-7"},
        {"1", "1e100", "1.0000000000000000-100"},
        {"-123456789", "1e9", "-.1234\\\n5678\\\n9"}};
    static const fpa_prec_t precs[] = {2, 53, 200};
    MPFR_DECL_INIT(numerator, 400);
    MPFR_DECL_INIT(denominator, 400);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        mpfr_set_str(numerator, cases[i][0], 10, MPFR_RNDN);
        mpfr_set_str(denominator, cases[i][1], 10, MPFR_RNDN);
        for (size_t j = 0; j < LENGTH(precs); j++) {
            for (fpa_rm_t mode = FPA_RNDNA; mode <= FPA_RNDA; mode++) {
                mpfr_t *expected = new_values(1, precs[j]);
                const bool is_tie = j == 0 && strcmp(cases[i][1], "2") == 0;
                const mpfr_rnd_t same = mode != FPA_RNDNA ? (mpfr_rnd_t)mode : is_tie ? MPFR_RNDA : MPFR_RNDN;
                const int ternary = mpfr_div(*expected, numerator, denominator, same);
                fpa_t x;
                take_flags();
                read_bytes(x, cases[i][2], strlen(cases[i][2]), precs[j], mode);
                ck_assert_uint_eq(take_flags(), ternary ? FPA_FLAG_INEXACT : 0);
                expect_values(x, expected, cases[i][2]);
                fpa_clear(x);
                free_values(expected, 1);
            }
        }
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
    } cases[] = {{"1 ", "", SIZE / 2}, {"1\r", "", SIZE / 2}, {" ", "1", 1},     {"0", "1", 1},
                 {"\n", "1", 1},       {"00\\\n", "1", 1},    {"#a,\n", "1", 1}, {"%\n", "1", 1}};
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
    expect_refusal(text, SIZE + 1, 1, 1, "number");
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
    CALL(fpa_set_options(FPA_OPT_INFINITESIMAL));
    take_flags();
    read_bytes(x, text, strlen(text), 4, FPA_RNDD);
    ck_assert_uint_eq(take_flags(), FPA_FLAG_INEXACT | FPA_FLAG_NAN | FPA_FLAG_UNDERFLOW);
    expect_text(x, 4, FPA_RNDN, "9.375e-2 -0 nan\n-inf -1/inf 2.500e0\n");
    CALL(fpa_init_transpose(view, x));
    CALL(fpa_set_options(0));
    expect_text(view, 1, FPA_RNDNA, "9e-2 -inf\n-0 -0\nnan 3e0\n");
    fpa_clear(view);
    CALL(fpa_init_block(view, x, 0, 2, 2, 1));
    expect_text(view, 1, FPA_RNDN, "# fpa shape: 2 x 1\nnan\n2e0\n");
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
    static const size_t shapes[][3] = {{1, 0, 0}, {0, 3, 0},   {3, 0, 0},  {0, 0, 0},       {2, 1, 0},
                                       {1, 1, 0}, {1, 300, 0}, {17, 2, 0}, {2, 600, 30000}, {200, 3, 30000}};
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

START_TEST(a_column_that_was_written_divides_rows)
{
    fpa_t a, sums, back;
    read_bytes(a, "1 3\n10 30\n", 10, 53, FPA_RNDN);
    CALL(fpa_init_matrix(sums, 2, 1, 53));
    CALL(fpa_sum(sums, a, FPA_RNDN));
    char *text = text_of(sums, 0, FPA_RNDN);
    read_bytes(back, text, strlen(text), 53, FPA_RNDN);
    CALL(fpa_div(a, a, back, FPA_RNDN));
    expect_elements(a, text, (double[]){0.25, 0.75, 0.25, 0.75});

    char twice[256];
    (void)snprintf(twice, sizeof twice, "sum\n%s%s", text, text);
    EXPECT_TABLE(twice, 4, 1, 4, 40, 4, 40);
    free(text);
    fpa_clear(back);
    fpa_clear(sums);
    fpa_clear(a);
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
    FILE *full = fopen("/dev/full", "we");
    REFUSED(fpa_write_text(full, x, 0, FPA_RNDN), FPA_EIO, "write f space");
    ck_assert(ferror(full));
    (void)fclose(full);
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
    tcase_add_test(tests, text_is_read_into_views);

    /* Text is taken apart on the host, whichever back end gets the numbers. */
    if (on_gpu()) return;
    tcase_add_test(tests, wide_text_is_read);
    tcase_add_test(tests, shapes_and_commas_follow_the_evidence);
    tcase_add_test(tests, doubtful_text_is_refused_with_its_place);
    tcase_add_test(tests, a_mistyped_first_row_is_no_header);
    tcase_add_test(tests, a_spreadsheets_error_is_no_comment);
    tcase_add_test(tests, ordinary_comments_are_skipped);
    tcase_add_test(tests, names_that_resemble_values_are_headers);
    tcase_add_test(tests, a_known_shape_settles_what_is_open);
    tcase_add_test(tests, text_that_does_not_fit_leaves_the_array_whole);
    tcase_add_test(tests, other_spellings_are_rounded_once);
    tcase_add_test(tests, a_column_that_was_written_divides_rows);
    tcase_add_test(tests, long_lines_and_fields_are_read);
    tcase_add_test(tests, noise_is_refused_or_read_consistently);
    tcase_add_test(tests, bad_calls_and_streams_are_refused);
}
