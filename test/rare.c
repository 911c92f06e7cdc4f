/* The families reach every rare branch of the kernels, in every group size. */
#include "support/plan.h"
#include "support/trial.h"

/* Kernels that the arithmetic test also uses. */
static const struct layout layouts[] = {{1, 384}, {2, 256}, {4, 1024}, {8, 1024}, {16, 2048}, {32, 4096}};

enum { MOST_ROUNDS = 200 };

static void reach_branches(const struct operation *operation, struct layout layout)
{
    start_job(operation, layout, 1);
    unsigned missing = operation->rare;
    for (int round = 0; missing && round < MOST_ROUNDS; round++) {
        const struct shape shape = random_shape(operation, layout, (enum shape_kind)(round % SHAPE_KINDS));
        struct batch batch = mixed_batch(operation, layout, shape, case_count(operation, layout));
        missing &= ~run_trial(&batch, (struct trial){.mode = random_mode()});
        free_batch(&batch);
    }
    EXPECT(!missing, "%s at %ld bits never took the branches %#x of enum rare", operation->name, layout.width, missing);
}

START_TEST(every_rare_branch_is_reached)
{
    for (size_t n = 0; n < LENGTH(layouts); n++)
        for (size_t i = 0; in_shard(n) && i < operation_count; i++) reach_branches(&operations[i], layouts[n]);
}
END_TEST

/* Otherwise the test above would pass with bits that are always set. */
START_TEST(an_easy_sum_takes_none)
{
    struct batch batch = new_batch(find_operation("add"), equal_shape(128), 1);
    mpfr_set_ui(batch.sources[0][0], 5, MPFR_RNDN);
    mpfr_set_ui(batch.sources[1][0], 2, MPFR_RNDN);
    const unsigned taken = run_trial(&batch, (struct trial){0});
    EXPECT(taken == 0, "5 + 2 took the branches %#x", taken);
    free_batch(&batch);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("only kernels have rare branches");
    tcase_add_test(tests, every_rare_branch_is_reached);
    if (in_shard(0)) tcase_add_test(tests, an_easy_sum_takes_none);
}
