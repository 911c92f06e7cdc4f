/* Imports, exports, fills and ternary values through a view, and gather and scatter. */
#include <math.h>
#include <stdlib.h>

#include "harness/device_memory.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

enum { COUNT = 4 };

/* x counts from 0 to 8, and v is its elements 7, 4, 5 and 2. */
static fpa_t x, v;
static const int shown[COUNT] = {7, 4, 5, 2};

static void make_view(void)
{
    init_counting(x, 3, 3, 0);
    CALL(fpa_init_view2(v, x, 7, 2, -2, 2, -3));
}

#define WRITES(call, a, b, c, d) (make_view(), CALL(call), EXPECT_ARRAY(x, 0, 1, d, 3, b, c, 6, a, 8), CLEAR(x, v))

START_TEST(imports_write_through_a_view)
{
    const double reals[COUNT] = {11, 12, 13, 14};
    mpfr_t *numbers = new_values(COUNT, 20);
    for (int i = 0; i < COUNT; i++) mpfr_set_d(numbers[i], reals[i], MPFR_RNDN);
    WRITES(fpa_set_ui(v, (const uint64_t[]){11, 12, 13, 14}), 11, 12, 13, 14);
    WRITES(fpa_set_si(v, (const int64_t[]){11, -12, 13, 14}), 11, -12, 13, 14);
    WRITES(fpa_set_float(v, (const float[]){11, 12, 13, 14}), 11, 12, 13, 14);
    WRITES(fpa_set_double(v, reals), 11, 12, 13, 14);
    WRITES(fpa_set_d(v, reals, FPA_RNDN), 11, 12, 13, 14);
    WRITES(fpa_set_mpfr(v, numbers, FPA_RNDN), 11, 12, 13, 14);
    WRITES(fpa_set_str(v, (const char *const[]){"11", "12", "nan", "14"}, 10, FPA_RNDN), 11, 12, NAN, 14);
    WRITES(fpa_set_at(v, 2, numbers[0], FPA_RNDN), 7, 4, 11, 2);

    fpa_t source;
    double *device = new_device_doubles(COUNT);
    init_counting(source, 1, COUNT, 11);
    CALL(fpa_get_d_device(device, source, FPA_RNDN));
    WRITES(fpa_set_d_device(v, device, FPA_RNDN), 11, 12, 13, 14);
    free_on_device(device);
    fpa_clear(source);
    free_values(numbers, COUNT);
}
END_TEST

START_TEST(fills_write_through_a_view)
{
    mpfr_t number;
    mpfr_init_set_si(number, 11, MPFR_RNDN);
    WRITES(fpa_fill_ui(v, 11, FPA_RNDN), 11, 11, 11, 11);
    WRITES(fpa_fill_si(v, -1, FPA_RNDN), -1, -1, -1, -1);
    WRITES(fpa_fill_d(v, 0.5, FPA_RNDN), 0.5, 0.5, 0.5, 0.5);
    WRITES(fpa_fill_str(v, "11", 16, FPA_RNDN), 17, 17, 17, 17);
    WRITES(fpa_fill_mpfr(v, number, FPA_RNDN), 11, 11, 11, 11);
    WRITES(fpa_set_nan(v), NAN, NAN, NAN, NAN);
    WRITES(fpa_set_inf(v, 1), INFINITY, INFINITY, INFINITY, INFINITY);
    WRITES(fpa_set_zero(v, 1), 0, 0, 0, 0);
    WRITES(fpa_index(v), 0, 1, 2, 3);
    mpfr_clear(number);

    /* Random numbers go by the position in the view. */
    fpa_t plain;
    make_view();
    CALL(fpa_init(plain, COUNT, SMALL_PREC));
    CALL(fpa_urandom(plain, 5));
    CALL(fpa_urandom(v, 5));
    mpfr_t *values = read_stored(plain);
    expect_values(v, values, "random numbers in a view");
    for (int i = 0; i < COUNT; i++) {
        mpfr_set_prec(values[i], SMALL_PREC);
        mpfr_const_pi(values[i], MPFR_RNDU);
    }
    CALL(fpa_const_pi(v, FPA_RNDU));
    expect_values(v, values, "pi in a view");
    free_values(values, COUNT);
    CLEAR(x, v, plain);
}
END_TEST

#define READS(call, holds)                                                                                             \
    do {                                                                                                               \
        CALL(call);                                                                                                    \
        for (int i = 0; i < COUNT; i++) EXPECT(holds, "%s is wrong at element %d", #call, i);                          \
    } while (0)

START_TEST(exports_read_through_a_view)
{
    double reals[COUNT];
    float floats[COUNT];
    int64_t integers[COUNT];
    uint64_t naturals[COUNT];
    long exponents[COUNT];
    char *texts[COUNT];
    mpfr_t *numbers = new_values(COUNT, 20);
    make_view();
    READS(fpa_get_d(reals, v, FPA_RNDN), reals[i] == shown[i]);
    READS(fpa_get_flt(floats, v, FPA_RNDN), floats[i] == (float)shown[i]);
    READS(fpa_get_si(integers, v, FPA_RNDN), integers[i] == shown[i]);
    READS(fpa_get_ui(naturals, v, FPA_RNDN), naturals[i] == (uint64_t)shown[i]);
    READS(fpa_get_exp(exponents, v), exponents[i] == (shown[i] < 4 ? 2 : 3));
    READS(fpa_get_d_2exp(reals, exponents, v, FPA_RNDN), reals[i] * (1 << exponents[i]) == shown[i]);
    READS(fpa_get_mpfr(numbers, v, FPA_RNDN), mpfr_cmp_si(numbers[i], shown[i]) == 0);
    READS(fpa_get_str(texts, 10, 3, v, FPA_RNDN), strtod(texts[i], NULL) == shown[i]);
    fpa_free_str(texts, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        CALL(fpa_get_at(numbers[0], v, i, FPA_RNDN));
        EXPECT(mpfr_cmp_si(numbers[0], shown[i]) == 0, "element %zu is %Rg", i, numbers[0]);
    }
    REFUSED(fpa_get_at(numbers[0], v, COUNT, FPA_RNDN), FPA_ESHAPE, "4");

    fpa_t copy;
    double *device = new_device_doubles(COUNT);
    CALL(fpa_init(copy, COUNT, SMALL_PREC));
    CALL(fpa_get_d_device(device, v, FPA_RNDN));
    CALL(fpa_set_d_device(copy, device, FPA_RNDN));
    EXPECT_ARRAY(copy, 7, 4, 5, 2);
    free_on_device(device);
    free_values(numbers, COUNT);
    CLEAR(x, v, copy);
}
END_TEST

START_TEST(inspections_read_through_a_view)
{
    static const int32_t signs[COUNT] = {1, 0, 1, -1};
    static const int32_t classes[COUNT] = {FPA_CLASS_POS, FPA_CLASS_POS_ZERO, FPA_CLASS_POS, FPA_CLASS_NEG};
    static const int32_t orders[COUNT] = {1, 1, 1, -1};
    int32_t answers[COUNT];
    fpa_t row;
    init_counting(x, 3, 3, -4);
    CALL(fpa_init_view2(v, x, 7, 2, -2, 2, -3));
    CALL(fpa_init_view(row, x, 4, 2, -1));
    READS(fpa_sgn(answers, v), answers[i] == signs[i]);
    READS(fpa_classify(answers, v), answers[i] == classes[i]);
    READS(fpa_cmp_si(answers, v, 0), answers[i] == signs[i]);
    READS(fpa_cmp(answers, v, row), answers[i] == orders[i]);
    size_t found = 0, index[COUNT] = {0};
    CALL(fpa_count_nonzero(&found, v));
    EXPECT(found == 3, "%zu elements are not zero", found);
    CALL(fpa_find(index, COUNT, &found, v));
    EXPECT(found == 3 && index[0] == 0 && index[1] == 2 && index[2] == 3, "the positions are not those in the view");
    CLEAR(x, v, row);
}
END_TEST

START_TEST(a_view_shares_its_arrays_ternary_values)
{
    fpa_t source;
    INIT_ARRAY(source, 5, 7, 6, -5);
    CALL(fpa_init_matrix(x, 3, 3, 2));
    CALL(fpa_init_view2(v, x, 7, 2, -2, 2, -3));
    CALL(fpa_keep_ternary(x));
    CALL(fpa_fill_ui(v, 5, FPA_RNDU));
    EXPECT_TERNARIES(x, 0, 0, 1, 0, 1, 1, 0, 1, 0);
    CALL(fpa_set_d(v, (const double[]){7, 5, 5, 6}, FPA_RNDN));
    EXPECT_TERNARIES(x, 0, 0, 0, 0, -1, -1, 0, 1, 0);
    CALL(fpa_set_str(v, (const char *const[]){"5", "6", "7", "7"}, 10, FPA_RNDN));
    EXPECT_TERNARIES(v, -1, 0, 1, 1);
    CALL(fpa_gather(v, source, (const size_t[]){3, 2, 1, 0}, FPA_RNDZ));
    EXPECT_ARRAY(v, -4, 6, 6, 4);
    EXPECT_TERNARIES(v, 1, 0, -1, -1);
    CALL(fpa_scatter(v, source, (const size_t[]){1, 0, 3, 3}, FPA_RNDD));
    EXPECT_ARRAY(v, 6, 4, 6, -6);
    EXPECT_TERNARIES(v, -1, -1, -1, -1);
    CALL(fpa_add(v, v, v, FPA_RNDN));
    EXPECT_TERNARIES(x, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    CLEAR(x, v, source);
}
END_TEST

START_TEST(gather_and_scatter_follow_their_indices)
{
    fpa_t r, three;
    init_counting(r, 2, 3, 20);
    make_view();
    CALL(fpa_gather(r, v, (const size_t[]){3, 0, 0, 1, 2, 3}, FPA_RNDN));
    EXPECT_ARRAY(r, 2, 7, 7, 4, 5, 2);
    CALL(fpa_scatter(v, r, (const size_t[]){0, 3, 0, 3, 0, 2}, FPA_RNDN));
    EXPECT_ARRAY(x, 0, 1, 4, 3, 4, 2, 6, 5, 8);
    fpa_clear(r);

    init_counting(r, 1, 5, 0);
    CALL(fpa_gather(r, r, (const size_t[]){1, 2, 3, 4, 0}, FPA_RNDN));
    EXPECT_ARRAY(r, 1, 2, 3, 4, 0);
    CALL(fpa_scatter(r, r, (const size_t[]){1, 2, 3, 4, 0}, FPA_RNDN));
    EXPECT_COUNTING(r, 0);

    init_counting(three, 1, 3, 10);
    REFUSED(fpa_gather(three, r, (const size_t[]){0, 1, 5}, FPA_RNDN), FPA_ESHAPE, "index 2 5");
    REFUSED(fpa_scatter(r, three, (const size_t[]){0, 77, 1}, FPA_RNDN), FPA_ESHAPE, "index 1 77");
    REFUSED(fpa_gather(three, v, (const size_t[]){0, SIZE_MAX, 1}, FPA_RNDN), FPA_ESHAPE, "index 1");
    REFUSED(fpa_scatter(v, three, (const size_t[]){0, 1, COUNT}, FPA_RNDN), FPA_ESHAPE, "index 2 4");
    EXPECT_COUNTING(r, 0);
    EXPECT_COUNTING(three, 10);
    EXPECT_ARRAY(x, 0, 1, 4, 3, 4, 2, 6, 5, 8);
    CLEAR(x, v, r, three);
}
END_TEST

START_TEST(a_value_that_a_duplicate_replaces_is_lost)
{
    enum { MANY = 5000, FEW = 7 };
    fpa_t r, source;
    size_t *index = allocate(MANY, sizeof *index);
    for (size_t i = 0; i < MANY; i++) index[i] = (i + FEW - MANY % FEW) % FEW;
    init_counting(source, 1, MANY, 0);
    init_counting(r, 1, FEW, 0);
    CALL(fpa_scatter(r, source, index, FPA_RNDN));
    EXPECT_COUNTING(r, MANY - FEW);
    free(index);
    CLEAR(r, source);
}
END_TEST

/* It takes several staging buffers, which end in the middle of rows. */
START_TEST(a_long_view_is_copied_in_order)
{
    const size_t rows = settings.effort ? 701 : 31, cols = settings.effort ? 499 : 17;
    double *reals = allocate(rows * cols, sizeof *reals);
    init_counting(x, rows, cols, 0);
    CALL(fpa_init_transpose(v, x));
    for (size_t i = 0; i < rows * cols; i++) {
        const size_t position = i % rows * cols + i / rows;
        reals[i] = (double)position;
    }
    expect_doubles(v, reals, rows * cols, __FILE__, __LINE__);
    for (size_t i = 0; i < rows * cols; i++) reals[i] += 5;
    CALL(fpa_set_d(v, reals, FPA_RNDN));
    EXPECT_COUNTING(x, 5);
    free(reals);
    CLEAR(x, v);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, imports_write_through_a_view);
    tcase_add_test(tests, fills_write_through_a_view);
    tcase_add_test(tests, exports_read_through_a_view);
    tcase_add_test(tests, inspections_read_through_a_view);
    tcase_add_test(tests, a_view_shares_its_arrays_ternary_values);
    tcase_add_test(tests, gather_and_scatter_follow_their_indices);
    tcase_add_test(tests, a_value_that_a_duplicate_replaces_is_lost);
    tcase_add_test(tests, a_long_view_is_copied_in_order);
}
