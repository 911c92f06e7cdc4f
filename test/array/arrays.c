/* Arrays of every length: none, around a warp and a block, longer than a staging buffer, and past 2^32 bytes. */
#include <stdlib.h>

#include "harness/real/import.h"
#include "harness/real/plan.h"
#include "harness/real/trial.h"

START_TEST(a_new_array_is_all_nan)
{
    static const fpa_prec_t precs[] = {FPA_PREC_MIN, 128, 1100, FPA_PREC_MAX};
    enum { COUNT = 37 };
    mpfr_t *nans = new_values(COUNT, 1);
    for (size_t i = 0; i < LENGTH(precs); i++) {
        /* The new array is likely to get this one's memory. */
        fpa_t x;
        init_with_ones(x, COUNT, precs[i]);
        fpa_clear(x);
        CALL(fpa_clear_flags());
        CALL(fpa_init(x, COUNT, precs[i]));
        EXPECT(take_flags() == 0, "fpa_init raised a flag");
        EXPECT(fpa_count(x) == COUNT && fpa_get_prec(x) == precs[i], "%zu of %ld bits", fpa_count(x), fpa_get_prec(x));
        expect_values(x, nans, "a new array");
        fpa_clear(x);
    }
    free_values(nans, COUNT);
}
END_TEST

START_TEST(an_empty_array_takes_every_call)
{
    for (size_t i = 0; nth_operation(i); i++) {
        if (number_source(nth_operation(i)) >= 0) continue;
        struct batch batch = new_batch(nth_operation(i), equal_shape(128), 0);
        run_trial(&batch, (struct trial){0});
        free_batch(&batch);
    }
    fpa_t none, scalar;
    CALL(fpa_init(none, 0, 2));
    CALL(fpa_init(scalar, 1, 100));
    double real = 7;
    int32_t answer = 7;
    const char *text = "never read";
    CALL(fpa_add(none, scalar, none, FPA_RNDN));
    CALL(fpa_set(none, scalar, FPA_RNDN));
    CALL(fpa_div_ui(none, none, 0, FPA_RNDN));
    CALL(fpa_fill_str(none, "0.1", 10, FPA_RNDN));
    CALL(fpa_fill_ui(none, 7, FPA_RNDN));
    CALL(fpa_set_str(none, &text, 10, FPA_RNDN));
    CALL(fpa_set_d(none, &real, FPA_RNDN));
    CALL(fpa_get_d(&real, none, FPA_RNDN));
    CALL(fpa_sgn(&answer, none));
    CALL(fpa_cmp(&answer, none, scalar));
    CALL(fpa_cmp(&answer, scalar, none));
    EXPECT(real == 7 && answer == 7 && take_flags() == 0, "an empty array wrote an answer or raised a flag");
    fpa_clear(none);
    fpa_clear(scalar);
}
END_TEST

START_TEST(neg_rounds_to_nearest)
{
    const struct operation *copy = find_operation("set");
    const struct precisions shape = {.result = 53, .sources = {128}};
    struct batch batch = family_batch(copy, &breakpoint_families[0], (struct layout){0, 128, ANY_METHOD}, shape, 50);
    fpa_t x;
    upload(x, batch.sources[0], batch.count, 128);
    struct import import;
    begin_import(&import, batch.count, shape.result, FPA_RNDN, 0);
    CALL(fpa_neg(import.array, x));
    for (size_t i = 0; i < batch.count; i++) mpfr_neg(batch.sources[0][i], batch.sources[0][i], MPFR_RNDN);
    end_import(&import, batch.sources[0], "fpa_neg");
    fpa_clear(x);
    free_batch(&batch);
}
END_TEST

/* Wide layouts come before narrow ones. */
START_TEST(lengths_around_warps_and_blocks)
{
    static const struct layout layouts[] = {
        {32, 4096, ANY_METHOD}, {4, 512, ANY_METHOD}, {1, 384, ANY_METHOD}, {0, 128, ANY_METHOD}};
    const struct operation *add = find_operation("add");
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        start_job(add, layouts[n], 5);
        for (size_t power = 2; power <= (settings.effort ? 2048 : 128); power *= 2) {
            for (size_t count = power - 1; count <= power + 1; count++) {
                struct batch batch = mixed_batch(add, layouts[n], equal_shape(layouts[n].width), count);
                run_trial(&batch, (struct trial){.mode = random_mode()});
                free_batch(&batch);
            }
        }
    }
}
END_TEST

static void expect_multiples(fpa_srcptr x, double *reals, double factor)
{
    CALL(fpa_get_d(reals, x, FPA_RNDN));
    for (size_t i = 0, count = fpa_count(x); i < count; i++)
        EXPECT(reals[i] == factor * (double)i, "element %zu of %zu is %a, not %g times its index", i, count, reals[i],
               factor);
}

/* Each element is its index, so one that lands in the wrong place shows. */
static void try_indices(size_t count, fpa_prec_t prec)
{
    uint64_t *indices = allocate(count, sizeof *indices);
    double *reals = allocate(count, sizeof *reals);
    int32_t *signs = allocate(count, sizeof *signs);
    int8_t *ternary = allocate(count, sizeof *ternary);
    fpa_t x;
    CALL(fpa_init(x, count, prec));
    CALL(fpa_keep_ternary(x));
    for (size_t i = 0; i < count; i++) indices[i] = i;
    CALL(fpa_set_ui(x, indices));
    /* The call is done with its buffer. */
    for (size_t i = 0; i < count; i++) indices[i] = 0;
    CALL(fpa_add(x, x, x, FPA_RNDN));
    expect_multiples(x, reals, 2);
    CALL(fpa_sgn(signs, x));
    CALL(fpa_get_ternary(ternary, x));
    for (size_t i = 0; i < count; i++)
        EXPECT(signs[i] == (i > 0) && ternary[i] == 0, "element %zu has sign %d, ternary %d", i, signs[i], ternary[i]);

    MPFR_DECL_INIT(last, 64);
    CALL(fpa_get_at(last, x, count - 1, FPA_RNDN));
    EXPECT(mpfr_cmp_ui(last, 2 * (count - 1)) == 0, "the last of %zu elements is %Ra", count, last);
    mpfr_set_si(last, -3, MPFR_RNDN);
    CALL(fpa_set_at(x, count - 1, last, FPA_RNDN));
    CALL(fpa_get_d(reals, x, FPA_RNDN));
    for (size_t i = 0; i < count; i++)
        EXPECT(reals[i] == (i == count - 1 ? -3 : 2 * (double)i), "after fpa_set_at, element %zu is %a", i, reals[i]);

    fpa_clear(x);
    free(ternary);
    free(signs);
    free(reals);
    free(indices);
}

/* 40 MB of significands, and then of machine numbers. */
START_TEST(longer_than_a_staging_buffer)
{
    const struct operation *add = find_operation("add");
    const struct layout layout = {32, 8192, ANY_METHOD};
    start_job(add, layout, 6);
    struct batch batch = mixed_batch(add, layout, equal_shape(layout.width), 40009);
    run_trial(&batch, (struct trial){.mode = FPA_RNDN});
    free_batch(&batch);
    force_lanes(0);
    try_indices(5000011, 64);
}
END_TEST

/* fpa_find takes 2^23 at a time. The view repeats a row, so it takes no memory. */
START_TEST(a_search_counts_positions_across_its_pieces)
{
    enum { COLS = 3000000, ROWS = 3 };
    fpa_t row, matrix;
    size_t positions[ROWS] = {0}, found = 0;
    MPFR_DECL_INIT(nan, 1);
    CALL(fpa_init(row, COLS, 1));
    CALL(fpa_set_zero(row, 1));
    CALL(fpa_set_at(row, COLS - 2, nan, FPA_RNDN));
    CALL(fpa_init_view2(matrix, row, 0, ROWS, 0, COLS, 1));
    CALL(fpa_find(positions, ROWS, &found, matrix));
    EXPECT(found == ROWS, "%zu were found", found);
    for (size_t i = 0; i < ROWS; i++)
        EXPECT(positions[i] == (i + 1) * COLS - 2, "number %zu is at %zu", i, positions[i]);
    fpa_clear(row);
    fpa_clear(matrix);
}
END_TEST

/* Each array takes a little over 4 GiB of the card. */
START_TEST(offsets_past_32_bits)
{
    const size_t bytes = (size_t)1 << 32;
    try_indices(bytes / (FPA_PREC_MAX / 8) + 1001, FPA_PREC_MAX);
    try_indices(bytes / (1024 / 8) + 1001, 1024);
}
END_TEST

void add_tests(TCase *tests)
{
    if (in_shard(0)) {
        tcase_add_test(tests, a_new_array_is_all_nan);
        tcase_add_test(tests, an_empty_array_takes_every_call);
        tcase_add_test(tests, neg_rounds_to_nearest);
        if (settings.effort && settings.backend == ON_CUDA) tcase_add_test(tests, offsets_past_32_bits);
    }
    if (in_shard(1)) {
        tcase_add_test(tests, lengths_around_warps_and_blocks);
        if (settings.backend != ON_EMULATOR) tcase_add_test(tests, a_search_counts_positions_across_its_pieces);
        if (settings.effort) tcase_add_test(tests, longer_than_a_staging_buffer);
    }
}
