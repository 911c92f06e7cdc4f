/* The families reach every rare branch of the kernels, with each method and in every group size; and the operands of
 * everyday use reach no slow one. */
#include <stdint.h>
#include <string.h>

#include "abi/protocol.h"
#include "harness/real/plan.h"
#include "harness/real/trial.h"

/* Kernels that the arithmetic test also uses. */
// clang-format off
static const struct layout layouts[] = {
    {1, 384, BY_EXACT}, {2, 256, BY_EXACT}, {4, 1024, BY_EXACT}, {8, 1024, BY_EXACT},
    {16, 2048, BY_EXACT}, {32, 4096, BY_EXACT}, {1, 384, BY_TRUNCATED}, {1, 256, BY_TRUNCATED},
    {1, 1280, BY_TRUNCATED},
    {2, 1280, BY_TENSOR}, {4, 2048, BY_TENSOR}, {8, 3072, BY_TENSOR}, {16, 6144, BY_TENSOR}, {32, 4096, BY_TENSOR},
};
// clang-format on

/* And those that the test of scalar divisors uses. */
static const struct layout inverting_layouts[] = {{1, 384, BY_TRUNCATED}, {4, 2048, BY_TENSOR}, {4, 1024, BY_EXACT}};

enum {
    IN_SUMS = RARE_FAR_ADDEND | RARE_NEGATED_DIFFERENCE | RARE_CANCELLATION,
    IN_HIGH_HALVES = RARE_EXACT_PRODUCT | RARE_SHORT_PRODUCT,
    IN_QUOTIENTS = RARE_QUOTIENT_CARRY | RARE_QUOTIENT_FIX,
    IN_ROOTS = RARE_ROOT_CARRY | RARE_ROOT_FIX,
    IN_APPROXIMATIONS = RARE_EXACT_DIGITS | RARE_SHORT_RESULT,
    SLOW = RARE_EXACT_PRODUCT | RARE_EXACT_FMA | RARE_EXACT_DIGITS
};

static const struct branches {
    const char *operation;
    unsigned always, truncated, tensor;
} branches[] = {
    {"add", IN_SUMS, 0, 0},
    {"sub", IN_SUMS, 0, 0},
    {"mul", 0, IN_HIGH_HALVES, IN_HIGH_HALVES},
    {"sqr", 0, IN_HIGH_HALVES, IN_HIGH_HALVES},
    {"div", IN_QUOTIENTS, IN_APPROXIMATIONS, IN_APPROXIMATIONS},
    {"sqrt", IN_ROOTS, IN_APPROXIMATIONS, IN_APPROXIMATIONS},
    {"fma", IN_SUMS | RARE_EXACT_FMA, 0, 0},
    {"fms", IN_SUMS | RARE_EXACT_FMA, 0, 0},
};

enum { MOST_ROUNDS = 400, EVERYDAY_CASES = 64 };

static void reach_branches(const struct branches *row, struct layout layout)
{
    const struct operation *operation = find_operation(row->operation);
    if (!is_tested_in(operation, layout)) return;
    start_job(operation, layout, 1);
    unsigned missing = row->always;
    if (layout.method == BY_TRUNCATED) missing |= row->truncated;
    if (layout.method == BY_TENSOR) missing |= row->tensor;
    for (int round = 0; missing && round < MOST_ROUNDS; round++) {
        const struct precisions shape = random_shape(operation, layout, (enum shape_kind)(round % SHAPE_KINDS));
        const bool lone = round % 2;
        const size_t count = lone ? lone_case_count(operation, layout) : case_count(operation, layout);
        struct batch batch = mixed_batch(operation, layout, shape, count);
        missing &=
            ~run_trial(&batch, (struct trial){.mode = random_mode(), .copies = lone ? groups_per_warp(layout) : 1});
        free_batch(&batch);
    }
    EXPECT(!missing, "%s at %ld bits never took the branches %#x of enum rare", operation->name, layout.width, missing);
}

START_TEST(every_rare_branch_is_reached)
{
    for (size_t n = 0; n < LENGTH(layouts); n++)
        for (size_t i = 0; in_shard(n) && i < LENGTH(branches); i++) reach_branches(&branches[i], layouts[n]);
}
END_TEST

START_TEST(every_rare_branch_is_reached_through_an_inverse)
{
    const struct layout layout = inverting_layouts[_i];
    start_job(find_operation("div"), layout, 9);
    const struct trial trial = {
        .scalars = 2, .copies = groups_per_warp(layout), .length = length_for(layout, LANES_TO_INVERT)};
    unsigned missing = IN_QUOTIENTS | IN_APPROXIMATIONS;
    mpfr_t divisor;
    mpfr_init2(divisor, layout.width);
    for (int round = 0; missing && round < MOST_ROUNDS; round++) {
        random_significand(divisor, 0);
        struct batch batch = divisor_batch(layout, equal_shape(layout.width), divisor, 128);
        missing &= ~run_trial(&batch, trial);
        free_batch(&batch);
    }
    mpfr_clear(divisor);
    EXPECT(!missing, "a scalar divisor of %ld bits never took the branches %#x of enum rare", layout.width, missing);
}
END_TEST

enum everyday { UNIFORM, SMALL_INTEGERS, EXACT_RESULTS, EQUAL_SOURCES, EVERYDAY_KINDS };

static void set_everyday(mpfr_ptr x, enum everyday kind)
{
    mpz_t z;
    mpz_init_set_ui(z, random_between(1, 1000));
    if (kind == SMALL_INTEGERS) {
        mpfr_set_z(x, z, MPFR_RNDN);
    } else {
        const long bits = mpfr_get_prec(x) / (kind == EXACT_RESULTS ? 2 : 1);
        random_uniform(z, bits);
        mpz_setbit(z, bits - 1);
        set_significand(x, z, random_between(-3, 3));
    }
    mpz_clear(z);
}

/* Exact results are those of perfect squares, of multiples of the divisor and of factors of half the width. */
static struct batch everyday_batch(const struct operation *operation, fpa_prec_t prec, enum everyday kind, bool scalar)
{
    const int last = source_count(operation) - 1;
    const bool inverse = strcmp(operation->name, "div") == 0 || strcmp(operation->name, "sqrt") == 0;
    struct batch batch = new_batch(operation, equal_shape(prec), EVERYDAY_CASES);
    for (size_t n = 0; n < batch.count; n++) {
        for (int i = 0; i <= last; i++) set_everyday(batch.sources[i][n], kind);
        mpfr_ptr first = batch.sources[0][n];
        mpfr_srcptr other = batch.sources[last][scalar ? 0 : n];
        if (kind == EXACT_RESULTS && inverse) mpfr_mul(first, first, other, MPFR_RNDN);
        if (kind == EQUAL_SOURCES) mpfr_set(first, other, MPFR_RNDN);
        if (last > 0 && random_coin()) mpfr_neg(first, first, MPFR_RNDN);
    }
    return batch;
}

static void expect_fast(const struct operation *operation, struct layout layout, struct trial trial)
{
    static const char *const names[] = {"uniform operands", "small integers", "exact results", "equal operands"};
    start_job(operation, layout, 10);
    for (int kind = 0; kind < EVERYDAY_KINDS; kind++) {
        struct batch batch = everyday_batch(operation, layout.width, (enum everyday)kind, trial.scalars != 0);
        const unsigned slow = run_trial(&batch, trial) & SLOW;
        EXPECT(!slow, "%s at %ld bits took the slow branches %#x on %s", operation->name, layout.width, slow,
               names[kind]);
        free_batch(&batch);
    }
}

START_TEST(everyday_operands_take_no_slow_branch)
{
    for (size_t n = 0; n < LENGTH(layouts); n++)
        for (size_t i = 0; in_shard(n) && i < operation_count; i++)
            if (operations[i].quadratic && is_tested_in(&operations[i], layouts[n]))
                expect_fast(&operations[i], layouts[n], (struct trial){0});
    for (size_t n = 0; n < LENGTH(inverting_layouts); n++)
        if (in_shard(n))
            expect_fast(find_operation("div"), inverting_layouts[n],
                        (struct trial){.scalars = 2, .length = length_for(inverting_layouts[n], LANES_TO_INVERT)});
}
END_TEST

/* Otherwise the first test would pass with bits that are always set. */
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
    tcase_add_test(tests, everyday_operands_take_no_slow_branch);
    for (int n = 0; n < (int)LENGTH(inverting_layouts); n++)
        if (in_shard((size_t)n)) tcase_add_loop_test(tests, every_rare_branch_is_reached_through_an_inverse, n, n + 1);
    if (in_shard(0)) tcase_add_test(tests, an_easy_sum_takes_none);
}
