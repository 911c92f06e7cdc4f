/* Quotients and roots of long arrays on the tensor cores, whose Newton's iteration starts in a kernel of its own. */
#include "abi/protocol.h"
#include "harness/meter.h"
#include "harness/real/plan.h"
#include "harness/real/trial.h"
#include "harness/values.h"

/* Seeds of 34 to 66 limbs, before no step and up to four. The emulator takes the first few at the default effort. */
// clang-format off
static const struct layout layouts[] = {
    {4, 2048, BY_TENSOR}, {16, 6144, BY_TENSOR},
    {2, 1280, BY_TENSOR}, {8, 3072, BY_TENSOR}, {16, 4096, BY_TENSOR}, {8, 5120, BY_TENSOR}, {16, 8192, BY_TENSOR},
    {32, 32768, BY_TENSOR}, {32, FPA_PREC_MAX, BY_TENSOR},
};
// clang-format on
enum { FEW_LAYOUTS = 2 };
static const char *const names[] = {"div", "sqrt"};

/* Past these elements for each SM, a call takes seeds, and a second pair of launches. */
enum { ELEMENTS_TO_SEED = 64, SEEDS_AT_ONCE = 2048 };

static void try_seeded(const struct operation *operation, struct layout layout)
{
    start_job(operation, layout, 11);
    const size_t length = length_for(layout, 32 * ELEMENTS_TO_SEED);
    const size_t fitting = length / groups_per_warp(layout);
    unsigned missing = RARE_SHORT_RESULT | RARE_EXACT_DIGITS;
    for (size_t round = 0; round < by_effort(1, 4); round++) {
        const enum shape_kind kind = round < 3 ? FULL_WIDTH : (enum shape_kind)random_below(SHAPE_KINDS);
        const size_t affordable = settings.backend == ON_CUDA ? case_count(operation, layout) : fitting;
        struct batch batch = mixed_batch(operation, layout, random_shape(operation, layout, kind),
                                         affordable < fitting ? affordable : fitting);
        missing &= ~run_trial(&batch, (struct trial){.mode = random_mode(),
                                                     .in_place = round == 1,
                                                     .copies = groups_per_warp(layout),
                                                     .length = length});
        free_batch(&batch);
    }
    EXPECT(!missing || !settings.effort, "%s at %ld bits never took the branches %#x of enum rare", operation->name,
           layout.width, missing);
}

START_TEST(hard_cases_from_seeds)
{
    const bool all = settings.effort >= (settings.backend == ON_CUDA ? 1U : 2U);
    for (size_t n = 0; n < (all ? LENGTH(layouts) : FEW_LAYOUTS); n++)
        for (size_t i = 0; i < LENGTH(names); i++)
            if (in_shard(n * LENGTH(names) + i)) try_seeded(find_operation(names[i]), layouts[n]);
}
END_TEST

/* A column over a row, so that the seeds' positions are not those of any operand. */
START_TEST(a_table_of_quotients_takes_several_launches)
{
    enum { COLS = 67 };
    const struct layout layout = layouts[0];
    start_job(find_operation("div"), layout, 12);
    const size_t rows = length_for(layout, SEEDS_AT_ONCE * (int)layout.lanes) / COLS + 2;
    mpfr_t *column = new_values(rows, layout.width), *row = new_values(COLS, layout.width);
    mpfr_t *expected = new_values(rows * COLS, layout.width);
    for (size_t i = 0; i < rows; i++) random_significand(column[i], 0);
    for (size_t j = 0; j < COLS; j++) random_significand(row[j], 0);
    for (size_t k = 0; k < rows * COLS; k++) mpfr_div(expected[k], column[k / COLS], row[k % COLS], MPFR_RNDN);

    fpa_t a, b, q;
    CALL(fpa_init_matrix(a, rows, 1, layout.width));
    CALL(fpa_init_matrix(b, 1, COLS, layout.width));
    CALL(fpa_init_matrix(q, rows, COLS, layout.width));
    CALL(fpa_set_mpfr(a, column, FPA_RNDN));
    CALL(fpa_set_mpfr(b, row, FPA_RNDN));
    CALL(fpa_div(q, a, b, FPA_RNDN));
    expect_values(q, expected, "a table of quotients");

    CALL(fpa_set_nan(q));
    begin_metering(0);
    CALL(fpa_div(q, a, b, FPA_RNDN));
    end_metering("a division");
    expect_values(q, expected, "a table of quotients without room for seeds");
    fpa_clear(a);
    fpa_clear(b);
    fpa_clear(q);
    free_values(column, rows);
    free_values(row, COLS);
    free_values(expected, rows * COLS);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("only kernels take seeds");
    tcase_add_test(tests, hard_cases_from_seeds);
    if (in_shard(0)) tcase_add_test(tests, a_table_of_quotients_takes_several_launches);
}
