/* Recorded loops in the one-lane layouts that plain calls never get: two limbs, widths that are no whole quads, and
 * products in blocks beside sums. */
#include "harness/real/oracle.h"
#include "harness/real/plan.h"
#include "harness/values.h"

/* From 1280 bits, the loop's products are in blocks. The emulator takes the first few at the default effort. */
// clang-format off
static const struct {
    fpa_prec_t width;
    const char *operation;
} jobs[] = {
    {64, "mul"}, {64, "div"}, {64, "sqrt"}, {192, "div"}, {192, "sqrt"}, {1280, "mul"}, {1280, "sqr"}, {1536, "sqr"},
    {64, "sqr"}, {64, "sub"}, {24, "sqrt"}, {320, "div"}, {448, "sqrt"}, {960, "div"}, {1080, "mul"}, {1400, "mul"},
    {2048, "sqr"}, {2048, "mul"}, {1200, "div"}, {1700, "sqrt"}, {24, "rec_sqrt"},
};
// clang-format on
enum { FEW_JOBS = 8 };

static void call_mpfr(const struct operation *operation, mpfr_ptr r, mpfr_srcptr const *sources, fpa_rm_t mode)
{
    struct outcome outcome = {.value = r, .mode = mode};
    predict(&outcome, operation, sources);
}

/* t = operation(a, b), a = t, and then b = b - t. Three long numbers leave no room for products in bands. */
static void try_recorded(const struct operation *operation, struct layout layout, fpa_rm_t mode)
{
    const struct operation *sub = find_operation("sub");
    struct batch batch = mixed_batch(operation, layout, equal_shape(layout.width), 8 * case_count(operation, layout));
    mpfr_t *first = batch.sources[0], *last = batch.sources[source_count(operation) - 1];
    mpfr_t *results = new_values(batch.count, layout.width), *differences = new_values(batch.count, layout.width);
    for (size_t i = 0; i < batch.count; i++) {
        call_mpfr(operation, results[i], (mpfr_srcptr[MAX_SOURCES]){first[i], last[i]}, mode);
        call_mpfr(sub, differences[i], (mpfr_srcptr[MAX_SOURCES]){last[i], results[i]}, mode);
    }

    fpa_t a, b, t;
    fpa_loop_t loop;
    upload(a, first, batch.count, layout.width);
    upload(b, last, batch.count, layout.width);
    CALL(fpa_init_temp(t, layout.width));
    CALL(fpa_loop_begin(loop));
    CALL(call_library(operation, t, (fpa_srcptr[MAX_SOURCES]){a, b}, mode));
    CALL(fpa_set(a, t, mode));
    CALL(fpa_sub(b, b, t, mode));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 1));
    expect_values(a, results, operation->name);
    expect_values(b, differences, "the difference after it");

    fpa_loop_clear(loop);
    fpa_clear(a);
    fpa_clear(b);
    fpa_clear(t);
    free_values(results, batch.count);
    free_values(differences, batch.count);
    free_batch(&batch);
}

START_TEST(hard_cases_in_a_loop)
{
    const bool all = settings.effort >= (settings.backend == ON_CUDA ? 1U : 2U);
    for (size_t n = 0; n < (all ? LENGTH(jobs) : FEW_JOBS); n++) {
        if (!in_shard(n)) continue;
        const struct operation *operation = find_operation(jobs[n].operation);
        const struct layout layout = {1, jobs[n].width, BY_TRUNCATED};
        start_job(operation, layout, 13);
        try_recorded(operation, layout, random_mode());
    }
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("only kernels have layouts");
    tcase_add_test(tests, hard_cases_in_a_loop);
}
