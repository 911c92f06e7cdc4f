/* Each refused call returns its status, says what is wrong, and changes nothing. */
#include <limits.h>
#include <mpa.h>
#include <stdlib.h>
#include <string.h>

#include "harness/real/operations.h"
#include "harness/refusal.h"
#include "harness/values.h"

enum { COUNT = 3, PREC = 100, UNWRITTEN = 77 };

/* Good arguments for every call. Each test ends by checking that none has changed. */
static fpa_t good;
static mpfr_t *numbers;
static uint64_t naturals[COUNT];
static int64_t integers[COUNT];
static float floats[COUNT];
static double doubles[COUNT];
static long exponents[COUNT];
static size_t positions[COUNT], found;
static int32_t answers[COUNT];
static int8_t ternary[COUNT];
static const char *const texts[COUNT] = {"0.1", "0.2", "0.3"};

static void begin(void)
{
    numbers = new_values(COUNT, PREC);
    for (int i = 0; i < COUNT; i++) {
        mpfr_set_si(numbers[i], i + 5, MPFR_RNDN);
        doubles[i] = answers[i] = UNWRITTEN;
        ternary[i] = UNWRITTEN;
        floats[i] = UNWRITTEN;
        exponents[i] = integers[i] = UNWRITTEN;
        found = positions[i] = naturals[i] = UNWRITTEN;
    }
    upload(good, numbers, COUNT, PREC);
    CALL(fpa_keep_ternary(good));
}

static void expect_nothing_changed(void)
{
    EXPECT(take_flags() == 0, "a refused call raised a flag");
    for (int i = 0; i < COUNT; i++)
        EXPECT(mpfr_cmp_si(numbers[i], i + 5) == 0 && doubles[i] == UNWRITTEN && answers[i] == UNWRITTEN &&
                   ternary[i] == UNWRITTEN && floats[i] == UNWRITTEN && exponents[i] == UNWRITTEN &&
                   integers[i] == UNWRITTEN && naturals[i] == UNWRITTEN && positions[i] == UNWRITTEN &&
                   found == UNWRITTEN,
               "a refused call wrote to entry %d of a host buffer", i);
    EXPECT(fpa_get_prec(good) == PREC, "a refused call changed a precision");
    expect_values(good, numbers, "after refused calls");
    CALL(fpa_get_ternary(ternary, good));
    for (int i = 0; i < COUNT; i++) EXPECT(ternary[i] == 0, "a refused call wrote a ternary value");
    fpa_clear(good);
    free_values(numbers, COUNT);
}

/* Position 0 is the destination. */
static void refuse_operand(const struct operation *operation, int position, fpa_ptr bad, fpa_rm_t mode,
                           fpa_status_t status, const char *words)
{
    if (operation->one_of_two) return; /* the second result is made from the first */
    fpa_srcptr sources[MAX_SOURCES];
    for (int i = 0; i < MAX_SOURCES; i++) sources[i] = i + 1 == position ? bad : good;
    char name[32];
    (void)snprintf(name, sizeof name, "fpa_%s%s", operation->name, strcmp(operation->name, "neg") == 0 ? "_rnd" : "");
    fpa_ptr r = position == 0 ? bad : good;
    if (number_source(operation) < 0)
        REFUSED_AS(name, call_library(operation, r, sources, mode), status, words);
    else
        REFUSED_AS(name, call_with_number(operation, r, sources[0], numbers[0], mode), status, words);
}

/* The sources that are arrays apart from the destination. */
static int array_count(const struct operation *operation)
{
    return source_count(operation) - (number_source(operation) >= 0 || operation->step.call);
}

static const char *operand_name(const struct operation *operation, int position)
{
    static const char *const names[] = {"r", "a", "b", "c", "d"};
    static const char *const choice_names[] = {"r", "cond", "a", "b"};
    if (strcmp(operation->name, "select") == 0) return choice_names[position];
    return position == array_count(operation) && position < 2 ? "x" : names[position];
}

static void refuse_conversions(fpa_ptr x, fpa_rm_t mode, const char *as_result, const char *as_source)
{
    REFUSED(fpa_set_d(x, doubles, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_set_mpfr(x, numbers, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_set_at(x, 0, numbers[1], mode), FPA_EINVAL, as_result);
    REFUSED(fpa_set_str(x, texts, 10, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_fill_str(x, "0.1", 10, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_fill_ui(x, 1, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_fill_si(x, 1, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_fill_d(x, 1, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_fill_mpfr(x, numbers[0], mode), FPA_EINVAL, as_result);
    REFUSED(fpa_set_d_device(x, doubles, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_const_pi(x, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_const_log2(x, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_const_euler(x, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_const_catalan(x, mode), FPA_EINVAL, as_result);
    REFUSED(fpa_prec_round(x, 1, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_d(doubles, x, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_d_device(doubles, x, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_d_2exp(doubles, exponents, x, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_flt(floats, x, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_si(integers, x, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_ui(naturals, x, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_mpfr(numbers, x, mode), FPA_EINVAL, as_source);
    REFUSED(fpa_get_at(numbers[1], x, 0, mode), FPA_EINVAL, as_source);
}

/* fpa_set alone takes an array of another device. */
static void refuse_handle(fpa_ptr bad, bool is_elsewhere)
{
    const struct operation *operation = NULL;
    for (size_t n = 0; (operation = nth_operation(n)); n++)
        for (int position = 0; position <= array_count(operation); position++)
            if (!is_elsewhere || strcmp(operation->name, "set") != 0)
                refuse_operand(operation, position, bad, FPA_RNDN, FPA_EINVAL, operand_name(operation, position));
    refuse_conversions(bad, FPA_RNDN, "r", "x");
    REFUSED(fpa_neg(bad, good), FPA_EINVAL, "r");
    REFUSED(fpa_neg(good, bad), FPA_EINVAL, "x");
    REFUSED(fpa_set_ui(bad, naturals), FPA_EINVAL, "r");
    REFUSED(fpa_set_si(bad, integers), FPA_EINVAL, "r");
    REFUSED(fpa_set_float(bad, floats), FPA_EINVAL, "r");
    REFUSED(fpa_set_double(bad, doubles), FPA_EINVAL, "r");
    REFUSED(fpa_sgn(answers, bad), FPA_EINVAL, "x");
    REFUSED(fpa_classify(answers, bad), FPA_EINVAL, "x");
    REFUSED(fpa_cmp(answers, bad, good), FPA_EINVAL, "a");
    REFUSED(fpa_cmp(answers, good, bad), FPA_EINVAL, "b");
    REFUSED(fpa_cmpabs(answers, bad, good), FPA_EINVAL, "a");
    REFUSED(fpa_cmpabs(answers, good, bad), FPA_EINVAL, "b");
    REFUSED(fpa_cmp_ui(answers, bad, 1), FPA_EINVAL, "x");
    REFUSED(fpa_cmp_si(answers, bad, 1), FPA_EINVAL, "x");
    REFUSED(fpa_cmp_d(answers, bad, 1), FPA_EINVAL, "x");
    REFUSED(fpa_get_exp(exponents, bad), FPA_EINVAL, "x");
    REFUSED(fpa_count_nonzero(&found, bad), FPA_EINVAL, "x");
    REFUSED(fpa_find(positions, COUNT, &found, bad), FPA_EINVAL, "x");
    REFUSED(fpa_set_nan(bad), FPA_EINVAL, "r");
    REFUSED(fpa_set_inf(bad, 1), FPA_EINVAL, "r");
    REFUSED(fpa_set_zero(bad, 1), FPA_EINVAL, "r");
    REFUSED(fpa_index(bad), FPA_EINVAL, "r");
    REFUSED(fpa_urandom(bad, 1), FPA_EINVAL, "r");
    REFUSED(fpa_set_prec(bad, 1), FPA_EINVAL, "x");
    REFUSED(fpa_keep_ternary(bad), FPA_EINVAL, "x");
    REFUSED(fpa_get_ternary(ternary, bad), FPA_EINVAL, "x");
}

static void refuse_missing_handle(fpa_ptr bad)
{
    refuse_handle(bad, false);
    REFUSED_AS("fpa_count", fpa_count(bad) == 0 ? FPA_EINVAL : FPA_OK, FPA_EINVAL, "x");
    REFUSED_AS("fpa_get_prec", fpa_get_prec(bad) == 0 ? FPA_EINVAL : FPA_OK, FPA_EINVAL, "x");
    fpa_clear(bad);
}

START_TEST(null_and_empty_handles)
{
    begin();
    refuse_missing_handle(NULL);
    REFUSED(fpa_init(NULL, 1, PREC), FPA_EINVAL, "r");
    fpa_t cleared;
    CALL(fpa_init(cleared, COUNT, PREC));
    fpa_clear(cleared);
    refuse_missing_handle(cleared);
    expect_nothing_changed();
}
END_TEST

/* C compilers may only warn of it. */
START_TEST(integers_in_place_of_floats)
{
    begin();
    mpa_t n;
    CALL(mpa_init(n, COUNT, PREC));
    fpa_ptr bad = (fpa_ptr)n;
    fpa_t view;
    char *strings[COUNT];
    refuse_handle(bad, false);
    REFUSED(fpa_add(good, good, bad, FPA_RNDN), FPA_EINVAL, "b holds integers must floats");
    REFUSED(fpa_swap(good, bad), FPA_EINVAL, "b integers");
    REFUSED(fpa_init_view(view, bad, 0, 1, 1), FPA_EINVAL, "x integers");
    REFUSED(fpa_init_block(view, bad, 0, 0, 1, 1), FPA_EINVAL, "x integers");
    REFUSED(fpa_init_transpose(view, bad), FPA_EINVAL, "x integers");
    REFUSED(fpa_sum(good, bad, FPA_RNDN), FPA_EINVAL, "x integers");
    REFUSED(fpa_matmul(good, good, bad, FPA_RNDN), FPA_EINVAL, "b integers");
    REFUSED(fpa_lu(bad, positions), FPA_EINVAL, "a integers");
    REFUSED(fpa_save("never-written.fpa", bad), FPA_EINVAL, "x integers");
    REFUSED(fpa_write_text(stdout, bad, 0, FPA_RNDN), FPA_EINVAL, "x integers");
    REFUSED(fpa_get_str(strings, 10, 0, bad, FPA_RNDN), FPA_EINVAL, "x integers");
    mpa_clear(n);
    expect_nothing_changed();
}
END_TEST

/* Whatever the handle held before, it is then empty. */
static void refuse_init(size_t count, fpa_prec_t prec, fpa_status_t status, const char *words)
{
    fpa_t x;
    memset(x, 0xff, sizeof x);
    REFUSED(fpa_init(x, count, prec), status, words);
    REFUSED(fpa_set(good, x, FPA_RNDN), FPA_EINVAL, "x empty");
    fpa_clear(x);
}

START_TEST(sizes_and_shapes)
{
    begin();
    refuse_init(1, 0, FPA_EINVAL, "prec 0 1");
    refuse_init(0, -1, FPA_EINVAL, "prec -1");
    refuse_init(1, LONG_MIN, FPA_EINVAL, "prec");
    refuse_init(1, FPA_PREC_MAX + 1, FPA_ELIMIT, "prec 65537 65536");
    refuse_init(1, (1L << 32) + 53, FPA_ELIMIT, "prec 65536");
    refuse_init(1, LONG_MAX, FPA_ELIMIT, "prec 65536");
    refuse_init(SIZE_MAX, 1, FPA_ELIMIT, "count limit");
    refuse_init(SIZE_MAX / 20 + 1, 128, FPA_ELIMIT, "count limit");
    refuse_init((size_t)1 << 51, FPA_PREC_MAX, FPA_ELIMIT, "count limit");
    refuse_init((size_t)1 << 40, FPA_PREC_MAX, FPA_ENOMEM, "count bytes");

    fpa_t longer, none, scalar;
    CALL(fpa_init(longer, 2 * (size_t)COUNT, PREC));
    CALL(fpa_init(none, 0, PREC));
    CALL(fpa_init(scalar, 1, PREC));
    const struct operation *operation = NULL;
    for (size_t n = 0; (operation = nth_operation(n)); n++) {
        if (array_count(operation) == 0) continue;
        for (int position = 0; position <= array_count(operation); position++) {
            refuse_operand(operation, position, longer, FPA_RNDN, FPA_ESHAPE, operand_name(operation, position));
            refuse_operand(operation, position, none, FPA_RNDN, FPA_ESHAPE, "0 3");
        }
        refuse_operand(operation, 0, scalar, FPA_RNDN, FPA_ESHAPE, "r 1 3");
    }
    REFUSED(fpa_cmp(answers, good, longer), FPA_ESHAPE, "a b 3 6");
    REFUSED(fpa_cmp(answers, none, good), FPA_ESHAPE, "a b 0 3");
    REFUSED(fpa_cmpabs(answers, good, longer), FPA_ESHAPE, "a b 3 6");
    REFUSED(fpa_set_prec(good, 0), FPA_EINVAL, "prec 0 1");
    REFUSED(fpa_set_prec(good, FPA_PREC_MAX + 1), FPA_ELIMIT, "prec 65537 65536");
    REFUSED(fpa_prec_round(good, LONG_MIN, FPA_RNDN), FPA_EINVAL, "prec");
    REFUSED(fpa_prec_round(good, LONG_MAX, FPA_RNDN), FPA_ELIMIT, "prec 65536");
    REFUSED(fpa_set_at(good, COUNT + 1, numbers[1], FPA_RNDN), FPA_ESHAPE, "i 4 3");
    REFUSED(fpa_set_at(good, COUNT, numbers[1], FPA_RNDN), FPA_ESHAPE, "i 3");
    REFUSED(fpa_set_at(none, 0, numbers[1], FPA_RNDN), FPA_ESHAPE, "i 0");
    REFUSED(fpa_get_at(numbers[1], good, COUNT, FPA_RNDN), FPA_ESHAPE, "i 3");
    REFUSED(fpa_get_at(numbers[1], good, (size_t)1 << 32, FPA_RNDN), FPA_ESHAPE, "i 4294967296 3");
    REFUSED(fpa_get_at(numbers[1], good, SIZE_MAX, FPA_RNDN), FPA_ESHAPE, "i 3");
    REFUSED(fpa_get_ternary(ternary, scalar), FPA_EINVAL, "x fpa_keep_ternary");
    fpa_clear(longer);
    fpa_clear(none);
    fpa_clear(scalar);
    expect_nothing_changed();
}
END_TEST

START_TEST(modes_options_and_null_buffers)
{
    begin();
    static const int bad_modes[] = {MPFR_RNDF, -2, 256, INT_MIN};
    for (size_t i = 0; i < LENGTH(bad_modes); i++) {
        char words[32];
        (void)snprintf(words, sizeof words, "rnd %d", bad_modes[i]);
        for (size_t j = 0; nth_operation(j); j++)
            if (takes_mode(nth_operation(j)))
                refuse_operand(nth_operation(j), 0, good, (fpa_rm_t)bad_modes[i], FPA_EINVAL, words);
        refuse_conversions(good, (fpa_rm_t)bad_modes[i], words, words);
    }

    CALL(fpa_set_options(FPA_OPT_DIV0_NAN));
    REFUSED(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW | 1U << 31), FPA_EINVAL, "options");
    REFUSED(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW | FPA_OPT_INFINITESIMAL), FPA_EINVAL, "both FPA_OPT_INFINITESIMAL");
    EXPECT(fpa_get_options() == FPA_OPT_DIV0_NAN, "the options became %u", fpa_get_options());
    REFUSED(fpa_set_device(-1), FPA_EINVAL, "device -1");
    REFUSED(fpa_set_device(fpa_device_count() + !on_gpu()), FPA_EINVAL, "device");

    REFUSED(fpa_get_flags(NULL), FPA_EINVAL, "flags null");
    REFUSED(fpa_write_info(NULL), FPA_EINVAL, "f null");
    REFUSED(fpa_get_ternary(NULL, good), FPA_EINVAL, "out null");
    REFUSED(fpa_sgn(NULL, good), FPA_EINVAL, "out null");
    REFUSED(fpa_cmp(NULL, good, good), FPA_EINVAL, "out null");
    REFUSED(fpa_cmpabs(NULL, good, good), FPA_EINVAL, "out null");
    REFUSED(fpa_cmp_ui(NULL, good, 1), FPA_EINVAL, "out null");
    REFUSED(fpa_cmp_si(NULL, good, 1), FPA_EINVAL, "out null");
    REFUSED(fpa_cmp_d(NULL, good, 1), FPA_EINVAL, "out null");
    REFUSED(fpa_get_exp(NULL, good), FPA_EINVAL, "out null");
    REFUSED(fpa_count_nonzero(NULL, good), FPA_EINVAL, "n null");
    REFUSED(fpa_find(NULL, 1, &found, good), FPA_EINVAL, "index null");
    REFUSED(fpa_find(positions, COUNT, NULL, good), FPA_EINVAL, "found null");
    REFUSED(fpa_get_flt(NULL, good, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_si(NULL, good, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_ui(NULL, good, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_d_2exp(NULL, exponents, good, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_d_2exp(doubles, NULL, good, FPA_RNDN), FPA_EINVAL, "exp null");
    REFUSED(fpa_set_d_device(good, NULL, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_d_device(NULL, good, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_classify(NULL, good), FPA_EINVAL, "out null");
    REFUSED(fpa_set_ui(good, NULL), FPA_EINVAL, "v null");
    REFUSED(fpa_set_si(good, NULL), FPA_EINVAL, "v null");
    REFUSED(fpa_set_float(good, NULL), FPA_EINVAL, "v null");
    REFUSED(fpa_set_double(good, NULL), FPA_EINVAL, "v null");
    REFUSED(fpa_set_d(good, NULL, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_d(NULL, good, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_set_mpfr(good, NULL, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_mpfr(NULL, good, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_set_at(good, 0, NULL, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_get_at(NULL, good, 0, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_set_str(good, NULL, 10, FPA_RNDN), FPA_EINVAL, "v null");
    REFUSED(fpa_fill_str(good, NULL, 10, FPA_RNDN), FPA_EINVAL, "s null");
    REFUSED(fpa_fill_mpfr(good, NULL, FPA_RNDN), FPA_EINVAL, "v null");
    expect_nothing_changed();
}
END_TEST

/* The first bad string is named, though later ones are checked at the same time and good ones come before it. */
static void refuse_late_text(void)
{
    enum { LONG_COUNT = 100000 };
    const char **many = (const char **)allocate(LONG_COUNT, sizeof *many);
    for (size_t i = 0; i < LONG_COUNT; i++) many[i] = i == 49999 || i > 50000 ? "x" : "0.1";
    fpa_t x;
    CALL(fpa_init(x, LONG_COUNT, PREC));
    REFUSED(fpa_set_str(x, many, 10, FPA_RNDN), FPA_EPARSE, "v[49999]");
    EXPECT(take_flags() == 0, "a refused call raised a flag");
    mpfr_t *nans = new_values(LONG_COUNT, 1);
    expect_values(x, nans, "after a refused fpa_set_str");
    CALL(fpa_clear_flags());
    free_values(nans, LONG_COUNT);
    fpa_clear(x);
    free((void *)many);
}

START_TEST(malformed_text)
{
    begin();
    static const char *const malformed[] = {"",    " ",    "-",     ".",     "e5",     "1e",   "1e+",     "1.2.3",
                                            "1,5", "1 x",  "1 2",   "--1",   "0x10",   "12a",  "in",      "infinit",
                                            "1/",  "1/in", "2/inf", "1/nan", "1/inf1", "1\n2", "\xff\xfe"};
    for (size_t i = 0; i < LENGTH(malformed); i++) {
        const char *const mixed[COUNT] = {"0.1", "nan", malformed[i]};
        REFUSED(fpa_set_str(good, mixed, 10, FPA_RNDN), FPA_EPARSE, "v[2]");
        REFUSED(fpa_fill_str(good, malformed[i], 10, FPA_RNDN), FPA_EPARSE, "s");
    }
    REFUSED(fpa_set_str(good, texts, 3, FPA_RNDN), FPA_EPARSE, "v[2] 0.3 base 3");
    const char *const with_null[COUNT] = {"1", NULL, "3"};
    REFUSED(fpa_set_str(good, with_null, 10, FPA_RNDN), FPA_EINVAL, "v[1] null");

    static const int bad_bases[] = {1, 63, -10};
    for (size_t i = 0; i < LENGTH(bad_bases); i++) {
        REFUSED(fpa_set_str(good, texts, bad_bases[i], FPA_RNDN), FPA_EINVAL, "base 62");
        REFUSED(fpa_fill_str(good, "0", bad_bases[i], FPA_RNDN), FPA_EINVAL, "base 62");
    }

    char long_text[5000] = "";
    memset(long_text, '7', sizeof long_text - 1);
    long_text[sizeof long_text - 2] = 'x';
    REFUSED(fpa_fill_str(good, long_text, 10, FPA_RNDN), FPA_EPARSE, "s 4999");
    refuse_late_text();
    expect_nothing_changed();
}
END_TEST

START_TEST(arrays_of_another_device)
{
    begin();
    const int devices = fpa_device_count();
    EXPECT(on_gpu() ? devices >= 1 + (settings.backend == ON_EMULATOR) : devices == 0, "%d devices", devices);
    if (devices > 1) {
        fpa_t elsewhere;
        CALL(fpa_set_device(1));
        upload(elsewhere, numbers, COUNT, PREC);
        CALL(fpa_keep_ternary(elsewhere));
        CALL(fpa_set(elsewhere, elsewhere, FPA_RNDN));
        REFUSED(fpa_abs(elsewhere, good, FPA_RNDN), FPA_EINVAL, "x device 0 1");
        CALL(fpa_set_device(0));
        refuse_handle(elsewhere, true);
        CALL(fpa_set_device(1));
        expect_values(elsewhere, numbers, "on the second device");
        CALL(fpa_set_device(0));
        fpa_clear(elsewhere);
    }
    expect_nothing_changed();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, null_and_empty_handles);
    tcase_add_test(tests, integers_in_place_of_floats);
    tcase_add_test(tests, sizes_and_shapes);
    tcase_add_test(tests, modes_options_and_null_buffers);
    tcase_add_test(tests, malformed_text);
    tcase_add_test(tests, arrays_of_another_device);
}
