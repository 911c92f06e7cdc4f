/* Changes of an array's precision. */
#include "harness/real/import.h"
#include "harness/real/plan.h"
#include "harness/refusal.h"

static const struct layout layouts[] = {
    {0, 128, ANY_METHOD}, {1, 384, BY_EXACT}, {4, 1024, BY_EXACT}, {32, 4096, BY_EXACT}};

static void try_prec_round(struct layout layout, enum shape_kind kind, fpa_rm_t mode)
{
    const struct operation *copy = find_operation("set");
    const struct precisions shape = random_shape(copy, layout, kind);
    struct batch batch = mixed_batch(copy, layout, shape, 200);
    struct import import = {.mode = mode, .options = FPA_OPT_INFINITESIMAL};
    /* A copy keeps an infinitesimal in every mode, where an import would round it up to the smallest number. */
    for (size_t i = 0; i < batch.count; i++)
        if (is_tiny(batch.sources[0][i]) && mode != FPA_RNDN && mode != FPA_RNDZ) set_smallest(batch.sources[0][i], 1);
    upload(import.array, batch.sources[0], batch.count, shape.sources[0]);
    CALL(fpa_keep_ternary(import.array));
    CALL(fpa_set_options(import.options));
    CALL(fpa_clear_flags());
    CALL(fpa_prec_round(import.array, shape.result, mode));
    EXPECT(fpa_get_prec(import.array) == shape.result && fpa_count(import.array) == batch.count,
           "fpa_prec_round to %ld bits left %zu of %ld bits", shape.result, fpa_count(import.array),
           fpa_get_prec(import.array));
    end_import(&import, batch.sources[0], "fpa_prec_round");
    free_batch(&batch);
}

START_TEST(values_are_rounded_to_a_new_precision)
{
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        start_job(find_operation("set"), layouts[n], 11);
        for (size_t round = 0; round < by_effort(MODES, 2 * (size_t)MODES); round++)
            try_prec_round(layouts[n], (enum shape_kind)(round % SHAPE_KINDS), modes[round % MODES]);
    }
}
END_TEST

enum { ROWS = 3, COLS = 5, COUNT = ROWS * COLS };

START_TEST(a_new_precision_makes_nans_and_keeps_the_shape)
{
    static const fpa_prec_t precs[] = {100, 1, 128, 129, FPA_PREC_MAX, 53};
    mpfr_t *nans = new_values(COUNT, 1);
    fpa_t x;
    CALL(fpa_init_matrix(x, ROWS, COLS, 100));
    for (size_t i = 0; i < LENGTH(precs); i++) {
        CALL(fpa_fill_ui(x, 1, FPA_RNDN));
        CALL(fpa_clear_flags());
        CALL(fpa_set_prec(x, precs[i]));
        EXPECT(take_flags() == 0, "fpa_set_prec raised a flag");
        EXPECT(fpa_get_prec(x) == precs[i] && fpa_rows(x) == ROWS && fpa_cols(x) == COLS,
               "fpa_set_prec left %zu x %zu of %ld bits", fpa_rows(x), fpa_cols(x), fpa_get_prec(x));
        expect_values(x, nans, "after fpa_set_prec");
    }
    CALL(fpa_prec_round(x, 7, FPA_RNDN));
    EXPECT(fpa_rows(x) == ROWS && fpa_cols(x) == COLS, "fpa_prec_round left %zu x %zu", fpa_rows(x), fpa_cols(x));
    fpa_clear(x);
    free_values(nans, COUNT);
}
END_TEST

START_TEST(a_view_holds_the_precision)
{
    mpfr_t *values = new_values(COUNT, 100);
    for (size_t i = 0; i < COUNT; i++) mpfr_set_ui(values[i], i, MPFR_RNDN);
    fpa_t x, view;
    upload(x, values, COUNT, 100);
    CALL(fpa_init_view(view, x, 0, COUNT, 1));
    REFUSED(fpa_set_prec(x, 2), FPA_EINVAL, "x view");
    REFUSED(fpa_prec_round(x, 2, FPA_RNDN), FPA_EINVAL, "x view");
    REFUSED(fpa_set_prec(view, 2), FPA_EINVAL, "x view");
    REFUSED(fpa_prec_round(view, 2, FPA_RNDN), FPA_EINVAL, "x view");
    fpa_clear(view);
    CALL(fpa_prec_round(x, 64, FPA_RNDN));
    expect_values(x, values, "once the view is gone");
    fpa_clear(x);
    free_values(values, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, values_are_rounded_to_a_new_precision);
    tcase_add_test(tests, a_new_precision_makes_nans_and_keeps_the_shape);
    tcase_add_test(tests, a_view_holds_the_precision);
}
