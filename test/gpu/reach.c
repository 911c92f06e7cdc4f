/* Every operation's kernel runs once and is compared, and then the table of operations is searched for any that did
 * not. The rows of the harness's tables are compared with MPFR, so a new row is run here with no further change. The
 * calls that have no such row are in stops.c. A shard takes whole parts of the table, so it can judge them alone. */
#include "harness/functions/functions.h"
#include "harness/real/plan.h"
#include "launched.h"
#include "stops.h"

enum { FLOAT_BITS = 1024, FLOAT_LANES = 4, CASES = 100 };

// clang-format off
static const struct stop stops[] = {
    {visit_arithmetic, FLOAT_BITS, FLOAT_LANES, BY_EXACT}, {visit_other_calls, FLOAT_BITS, FLOAT_LANES, BY_EXACT},
    {visit_machine_numbers, FLOAT_BITS, FLOAT_LANES, BY_EXACT}, {visit_float_loop, FLOAT_BITS, FLOAT_LANES, BY_EXACT},
    {visit_scalar_divisor, 128, 1, ANY_METHOD},
    /* Integers, from FIRST_INTEGER_STOP on. */
    {visit_linear_integers, 1536, 4, BY_EXACT}, {visit_products, 1024, 4, BY_EXACT},
    {visit_quotients, 500, 4, BY_EXACT}, {visit_modular, 512, 4, BY_EXACT}, {visit_powers, 512, 4, BY_EXACT},
    {visit_lines, 128, 1, ANY_METHOD},
    {visit_curves, 256, 1, ANY_METHOD},
    {visit_linear_integers, 200000, 0, ANY_METHOD}, /* huge */
#ifdef FPA_HAVE_MPC
    {visit_complex, 128, 1, BY_TRUNCATED},
#endif
};
// clang-format on
enum { FIRST_INTEGER_STOP = 5, FIRST_COMPLEX_STOP = 13 };

static void try_each_mode(const struct operation *operation, struct layout layout)
{
    start_job(operation, layout, 0);
    for (size_t n = 0; n < MODES; n++) {
        struct precisions shape = equal_shape(layout.width);
        if (n % 2) shape.result /= 3;
        struct batch batch = mixed_batch(operation, layout, shape, by_effort(CASES, CASES));
        run_trial(&batch, (struct trial){.mode = modes[n]});
        free_batch(&batch);
    }
}

START_TEST(a_float_operation_agrees_with_mpfr)
{
    try_each_mode(nth_operation((size_t)_i), (struct layout){FLOAT_LANES, FLOAT_BITS, BY_EXACT});
}
END_TEST

START_TEST(a_function_agrees_with_mpfr)
{
    const struct function row = with_families(&functions[_i], ordinary_arguments, hard_arguments);
    try_each_mode(&row.operation, (struct layout){1, LEAST_GUARD_PREC, BY_TRUNCATED});
}
END_TEST

START_TEST(no_kernel_was_left_out)
{
    expect_all_launched((enum table_part)_i);
}
END_TEST

static bool is_ours(size_t n)
{
    return in_shard(n < FIRST_INTEGER_STOP ? FLOAT_ROWS : n < FIRST_COMPLEX_STOP ? INTEGER_ROWS : COMPLEX_ROWS);
}

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("the CPU back end has no kernels");
    watch_launches();
    for (int n = 0; in_shard(FLOAT_ROWS) && nth_operation((size_t)n); n++)
        tcase_add_loop_test(tests, a_float_operation_agrees_with_mpfr, n, n + 1);
    if (in_shard(FUNCTION_ROWS)) tcase_add_loop_test(tests, a_function_agrees_with_mpfr, 0, (int)function_count);
    add_stops(tests, stops, LENGTH(stops), is_ours);

    /* Check runs tests in the order in which they were added. */
    for (int part = 0; part < TABLE_PARTS; part++)
        if (in_shard((size_t)part)) tcase_add_loop_test(tests, no_kernel_was_left_out, part, part + 1);
}
