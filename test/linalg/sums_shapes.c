/* Which terms go to which result: lengths, axes, views, broadcasts and overlaps. */
#include "gpu/runtime/hooks.h"
#include "harness/linalg/reduction_trial.h"
#include "harness/real/batch.h"
#include "harness/real/plan.h"

enum { PREC = 100 };

static struct reduction random_reduction(enum reduction_kind kind, enum axis axis, size_t rows, size_t cols)
{
    struct reduction reduction = {.name = "random terms", .kind = kind, .axis = axis, .prec = PREC};
    reduction.a = random_matrix(rows, cols, PREC);
    if (kind == DOT) reduction.b = random_matrix(rows, cols, PREC);
    return reduction;
}

static void check_and_free(struct reduction reduction)
{
    (void)check_reduction(&reduction, random_manner(random_mode()));
    free_reduction(&reduction);
}

static void every_length(enum reduction_kind kind)
{
    static const size_t lengths[] = {0,   1,   2,   3,   31,  32,  33,   63,   64,  65,
                                     127, 128, 129, 255, 256, 257, 1023, 1025, 4099};
    for (size_t i = 0; i < LENGTH(lengths); i++)
        for (int teams = 0; teams <= 2; teams++) {
            struct reduction reduction = random_reduction(kind, WHOLE, 1, lengths[i]);
            reduction.teams = teams;
            (void)check_reduction(&reduction, random_manner(random_mode()));
            if (lengths[i] > 0) mpfr_set_nan(reduction.a.values[lengths[i] - 1]);
            check_and_free(reduction);
        }
    for (size_t n = 0; n < MODES; n++) {
        const struct reduction none = random_reduction(kind, EACH_ROW, 2, 0);
        (void)check_reduction(&none, (struct manner){.mode = modes[n]});
        free_reduction(&none);
    }
}

static void every_axis_and_view(enum reduction_kind kind)
{
    static const size_t shapes[][2] = {{1, 1}, {1, 7}, {7, 1}, {5, 5}, {3, 35}, {34, 2}, {0, 3}, {3, 0}, {0, 0}};
    for (size_t i = 0; i < LENGTH(shapes); i++)
        for (enum axis axis = WHOLE; axis < AXES; axis++) {
            struct reduction reduction = random_reduction(kind, axis, shapes[i][0], shapes[i][1]);
            for (enum placement placement = OWN_ARRAY; placement < PLACEMENTS; placement++) {
                struct manner manner = random_manner(random_mode());
                manner.a = placement;
                reduction.teams = placement == (i + axis) % PLACEMENTS ? 2 : 0;
                (void)check_reduction(&reduction, manner);
            }
            free_reduction(&reduction);
        }
}

/* More results than the card has warps, and few that are long enough for the library to choose teams. */
static void many_results_and_long_ones(enum reduction_kind kind)
{
    const size_t many = settings.backend == ON_EMULATOR ? 301 : 20011;
    for (enum axis axis = WHOLE; axis < AXES; axis++) {
        check_and_free(random_reduction(kind, axis, many, 3));
        check_and_free(random_reduction(kind, axis, 2, many));
    }
}

static void repeated_terms(enum reduction_kind kind)
{
    for (unsigned ones = 1; ones < 4; ones++)
        for (enum axis axis = WHOLE; axis < AXES; axis++) {
            struct reduction reduction = random_reduction(kind, axis, ones & 1 ? 1 : 6, ones & 2 ? 1 : 37);
            reduction.rows = 6;
            reduction.cols = 37;
            check_and_free(reduction);
        }
}

/* The result is a row, a column or one element of the first operand, which is also a dot's second. */
static void overlapping_result(enum reduction_kind kind, enum axis axis, int teams)
{
    enum { ROWS = 9, COLS = 11 };
    const struct matrix x = random_matrix(ROWS, COLS, PREC);
    const struct reduction reduction = {.kind = kind, .axis = axis, .prec = PREC, .a = x, .b = x};
    struct total *totals = reduction_totals(&reduction);
    struct placed *placed = place(x, random_placement());

    /* Reversed, so that each result lands among the terms of another. */
    const size_t count = result_count(&reduction);
    const size_t last = ROWS * COLS - 1, step = axis == EACH_ROW ? COLS : 1;
    fpa_t r;
    CALL(fpa_init_view2(r, placed->x, last, axis == EACH_ROW ? count : 1, -(ptrdiff_t)step,
                        axis == EACH_ROW ? 1 : count, -1));
    fpi_gpu_force_teams(teams);
    CALL(call_reduction(kind, r, placed->x, placed->x, FPA_RNDN));
    fpi_gpu_force_teams(0);
    for (size_t i = 0; i < count; i++) predict_total(&(struct outcome){.value = x.values[last - i * step]}, &totals[i]);
    expect_placed(placed, x, "a matrix that holds its own reduction");
    fpa_clear(r);
    free_placed(placed);
    free_totals(totals, count);
    free_matrix(x);
}

START_TEST(each_result_has_its_own_terms)
{
    for (enum reduction_kind kind = SUM; kind <= MINIMUM; kind++) {
        if (!in_shard(kind)) continue;
        random_restart(kind);
        every_length(kind);
        every_axis_and_view(kind);
        many_results_and_long_ones(kind);
        repeated_terms(kind);
        for (enum axis axis = WHOLE; axis < AXES; axis++)
            for (int teams = 0; teams <= 2; teams += 2) overlapping_result(kind, axis, teams);
    }
}
END_TEST

static void check_dot(enum axis axis, struct matrix a, struct matrix b)
{
    check_and_free((struct reduction){.name = "broadcast", .kind = DOT, .axis = axis, .prec = PREC, .a = a, .b = b});
}

START_TEST(a_factor_stretches_and_vectors_lie_either_way)
{
    for (size_t rows = 5; rows <= 6; rows++)
        for (unsigned ones = 1; ones < 4; ones++)
            for (enum axis axis = WHOLE; axis < AXES; axis++) {
                const struct matrix full = random_matrix(rows, 6, PREC);
                const struct matrix thin = random_matrix(ones & 1 ? 1 : rows, ones & 2 ? 1 : 6, 64);
                check_dot(axis, copy_of(full), copy_of(thin));
                check_dot(axis, thin, full);
            }
    for (unsigned columns = 0; columns < 4; columns++) {
        const struct matrix a = random_matrix(columns & 1 ? 33 : 1, columns & 1 ? 1 : 33, PREC);
        check_dot(WHOLE, a, random_matrix(columns & 2 ? 33 : 1, columns & 2 ? 1 : 33, PREC));
    }
}
END_TEST

/* ---- Two terms ---- */

static void expect_same_outcome(const struct batch *batch, size_t i, const struct total *total, struct manner manner)
{
    mpfr_srcptr sources[MAX_SOURCES] = {0};
    for (int j = 0; j < source_count(batch->operation); j++) sources[j] = batch->sources[j][i];
    mpfr_t *values = new_values(2, batch->shape.result);
    struct outcome elementwise = {.value = values[0], .mode = manner.mode, .options = manner.options};
    struct outcome summed = {.value = values[1], .mode = manner.mode, .options = manner.options};
    predict(&elementwise, batch->operation, sources);
    predict_total(&summed, total);
    EXPECT(same_value(values[0], values[1]) && elementwise.ternary == summed.ternary &&
               elementwise.flags == summed.flags,
           "case %zu in %s: %s is %Ra, ternary %d, flags %#x, but the sum of its terms is %Ra, %d, %#x", i,
           mode_name(manner.mode), batch->operation->name, values[0], elementwise.ternary, elementwise.flags, values[1],
           summed.ternary, summed.flags);
    free_values(values, 2);
}

/* The library's sum must be the oracle's, and that must be the oracle's for the elementwise call. */
static void check_two_terms(struct batch batch, size_t stride)
{
    const int sources = source_count(batch.operation);
    const size_t count = batch.count / stride;
    struct reduction pairs = {
        .name = batch.operation->name, .kind = sources == 2 ? SUM : DOT, .axis = EACH_ROW, .prec = PREC};
    pairs.a = new_matrix(count, 2, PREC);
    if (sources > 2) pairs.b = new_matrix(count, 2, PREC);
    for (size_t i = 0; i < count; i++) {
        const size_t chosen = i * stride + random_below(stride);
        if (sources == 3) mpfr_set_ui(entry(pairs.b, i, 1), 1, MPFR_RNDN);
        for (int j = 0; j < sources; j++) {
            mpfr_swap(batch.sources[j][i], batch.sources[j][chosen]);
            mpfr_ptr factor = sources == 2 ? entry(pairs.a, i, j) : entry(j % 2 ? pairs.b : pairs.a, i, j / 2);
            mpfr_set(factor, batch.sources[j][i], MPFR_RNDN);
        }
    }
    struct total *totals = reduction_totals(&pairs);
    for (size_t n = 0; n < MODES; n++) {
        const struct manner manner = random_manner(modes[n]);
        for (size_t i = 0; i < count; i++) expect_same_outcome(&batch, i, &totals[i], manner);
        (void)run_reduction(&pairs, totals, manner);
    }
    free_totals(totals, count);
    free_reduction(&pairs);
    free_batch(&batch);
}

/* The product is half the smallest number, so it is a tie that the tiny term must not break. */
static struct batch half_underflows(void)
{
    const struct batch batch = new_batch(find_operation("fma"), equal_shape(PREC), 4);
    for (size_t i = 0; i < batch.count; i++) {
        set_smallest(batch.sources[0][i], i & 1 ? -1 : 1);
        mpfr_set_d(batch.sources[1][i], 0.5, MPFR_RNDN);
        set_tiny(batch.sources[2][i], i & 2 ? -1 : 1);
    }
    return batch;
}

START_TEST(two_terms_agree_with_add_fma_and_fmma)
{
    static const char *const names[] = {"add", "fma", "fmma"};
    const size_t most = by_effort(30, settings.backend == ON_EMULATOR ? 600 : 5000);
    for (size_t i = 0; i < LENGTH(names); i++) {
        const struct operation *operation = find_operation(names[i]);
        const struct batch landmarks = landmark_batch(operation, PREC);
        check_two_terms(landmarks, 1 + landmarks.count / (2 * most));
        check_two_terms(mixed_batch(operation, (struct layout){0, 128, ANY_METHOD}, equal_shape(PREC), most), 1);
    }
    check_two_terms(half_underflows(), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_result_has_its_own_terms);
    if (in_shard(0)) tcase_add_test(tests, a_factor_stretches_and_vectors_lie_either_way);
    if (in_shard(1)) tcase_add_test(tests, two_terms_agree_with_add_fma_and_fmma);
}
