/* The smaller blocks that a GPU with 64 KiB of shared memory gets give MPFR's results. */
#include "gpu/reduce/matrix.h"
#include "harness/suite.h"

enum { BITS = 8192, TERMS = 300, FEW_TERMS = 5 };

static mpfr_t values[TERMS];

static void make_terms(fpa_ptr x)
{
    CALL(fpa_init(x, TERMS, BITS));
    for (size_t i = 0; i < TERMS; i++) {
        mpfr_init2(values[i], BITS);
        mpfr_sqrt_ui(values[i], i + 2, MPFR_RNDN);
        CALL(fpa_set_at(x, i, values[i], FPA_RNDN));
    }
}

static void expect_squares(fpa_srcptr x, size_t first, size_t count)
{
    fpa_t part, total;
    MPFR_DECL_INIT(got, BITS);
    MPFR_DECL_INIT(expected, BITS);
    mpfr_ptr terms[TERMS];
    for (size_t i = 0; i < count; i++) terms[i] = values[first + i];
    mpfr_dot(expected, terms, terms, count, MPFR_RNDN);
    CALL(fpa_init_view(part, x, first, count, 1));
    CALL(fpa_init(total, 1, BITS));
    CALL(fpa_dot(total, part, part, FPA_RNDN));
    CALL(fpa_get_at(got, total, 0, FPA_RNDN));
    EXPECT(mpfr_equal_p(got, expected), "the dot of %zu terms is wrong", count);
    fpa_clear(part);
    fpa_clear(total);
}

START_TEST(dots_are_right)
{
    fpa_t x;
    make_terms(x);
    const struct reduction_header of = {.r.place.quads = BITS / 128, .a.place.quads = BITS / 128, .terms = TERMS};
    const unsigned threads = fpi_plan_sums(&of, true).grid.threads;
    EXPECT(threads < 128, "a block still has %u threads", threads);
    expect_squares(x, 0, TERMS);
    expect_squares(x, 7, FEW_TERMS);
    fpa_clear(x);
    for (size_t i = 0; i < TERMS; i++) mpfr_clear(values[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, dots_are_right);
}
