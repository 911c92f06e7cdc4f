/* For a program that checks no status, a refusal reaches the read-back through a loop body. */
#include "body/twins.h"
#include "harness/unchecked.h"

/* clang-format off */
FPA_SOURCE(text,
    static void copy(size_t i, mpfr_t *y, mpfr_t *x) { mpfr_set(y[i], x[i], N); }
)
/* clang-format on */

START_TEST(a_stale_input_passes_its_mark_on)
{
    fpa_t x, y, longer;
    const struct twins h = make_twins(2, SMALL_PREC);
    INIT_ARRAY(x, 1, 2);
    INIT_ARRAY(y, 3, 4);
    INIT_ARRAY(longer, 1, 2, 3);
    RETURNS(fpa_set(x, longer, FPA_RNDN), FPA_ESHAPE);
    RETURNS(FPA_PARALLEL_FOR(text, copy, 2, FPA_WRITE(y), FPA_READ(x)), FPA_ESTALE);
    EXPECT_KEPT(y, "fpa_set", 3, 4);
    RETURNS(FPA_PARALLEL_FOR(text, copy, 2, FPA_OUT(h.got, 2), FPA_READ(x)), FPA_ESTALE);
    FOR(i, 2) mpfr_set_nan(h.want[i]);
    EXPECT_TWINS(h);

    /* A body may leave elements alone, so it cannot lift a mark. */
    RETURNS(FPA_PARALLEL_FOR(text, copy, 2, FPA_WRITE(x), FPA_READ(y)), FPA_ESTALE);
    EXPECT_KEPT(x, "fpa_set", 1, 2);
    RETURNS(FPA_PARALLEL_FOR(text, copy, 2, FPA_WRITE(x), FPA_READ(y)), FPA_OK);
    EXPECT_FRESH(x, 3, 4);
    CLEAR(x, y, longer);
}
END_TEST

void add_tests(TCase *tests)
{
    settings.keeps_default_handler = true;
    tcase_add_test(tests, a_stale_input_passes_its_mark_on);
}
