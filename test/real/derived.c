/* The operations that are built from the core's parts, against MPFR, in a few layouts of each kind. */
#include <stdint.h>
#include <string.h>

#include "abi/protocol.h"
#include "harness/real/plan.h"
#include "harness/real/trial.h"

enum { MOST_ROUNDS = 100 };

// clang-format off
static const struct layout layouts[] = {
    {0, 128, ANY_METHOD}, {1, 384, BY_EXACT}, {4, 1024, BY_EXACT}, {32, 4096, BY_EXACT},
    /* These only for the operations with long arithmetic of their own. */
    {2, 256, BY_EXACT}, {8, 3072, BY_EXACT}, {1, 384, BY_TRUNCATED}, {4, 2048, BY_TENSOR},
    {32, FPA_PREC_MAX, BY_TENSOR},
};
// clang-format on
enum { COMMON_LAYOUTS = 4 };

static bool is_named(const struct operation *operation, const char *name)
{
    return strcmp(operation->name, name) == 0;
}

/* From effort 2, those of the core. */
static const struct layout *layout_at(size_t n)
{
    if (settings.effort >= 2) return nth_layout(n);
    return n < (settings.effort ? LENGTH(layouts) : COMMON_LAYOUTS) ? &layouts[n] : NULL;
}

static bool is_tried_in(const struct operation *operation, size_t n)
{
    const struct layout layout = *layout_at(n);
    const bool widest = layout.width == FPA_PREC_MAX && layout.method == BY_TENSOR;
    if (settings.effort >= 2 || n < COMMON_LAYOUTS) return widest || is_tested_in(operation, layout);
    if (is_named(operation, "div_ui") || is_named(operation, "mul_ui")) return widest || layout.method == BY_EXACT;
    return is_named(operation, "rec_sqrt") || (is_named(operation, "fmma") && !widest);
}

/* Each call has one machine number, so such operations get more calls with fewer cases. */
static size_t calls_per_mode(const struct operation *operation)
{
    if (number_source(operation) < 0) return 1;
    return is_named(operation, "div_ui") || is_named(operation, "mul_ui") ? 8 : 2;
}

static unsigned try_mixed(const struct operation *operation, struct layout layout, struct precisions shape,
                          struct trial trial)
{
    const size_t count = 3 + case_count(operation, layout) / (4 * calls_per_mode(operation));
    struct batch batch = mixed_batch(operation, layout, shape, count);
    const unsigned rare = run_trial(&batch, trial);
    free_batch(&batch);
    return rare;
}

static void try_modes_and_shapes(const struct operation *operation, struct layout layout)
{
    const size_t first = random_below((size_t)MODES * SHAPE_KINDS);
    for (size_t round = first; round < first + by_effort(MODES, MODES * calls_per_mode(operation)); round++) {
        const struct trial trial = {.mode = modes[round % MODES],
                                    .options = random_options(),
                                    .split = round == first ? BY_FLAGS : WHOLE_BATCH,
                                    .without_ternary = round % 7 == 0};
        try_mixed(operation, layout, random_shape(operation, layout, (enum shape_kind)(round % SHAPE_KINDS)), trial);
    }
}

static void try_aliases_and_scalars(const struct operation *operation, struct layout layout)
{
    const int sources = source_count(operation);
    const int number = number_source(operation);
    for (int i = 0; i < sources; i++) {
        if (i == number) continue;
        struct precisions shape = random_shape(operation, layout, random_coin() ? EQUAL : WIDE_RESULT);
        shape.sources[i] = shape.result;
        try_mixed(operation, layout, shape, (struct trial){.mode = random_mode(), .in_place = 1U << i});
    }
    if (operation->step.call) return;
    const unsigned all = (1U << sources) - 1;
    const unsigned scalars = number < 0 ? (unsigned)random_between(1, all) : all;
    try_mixed(operation, layout, random_shape(operation, layout, INDEPENDENT),
              (struct trial){.mode = random_mode(), .scalars = scalars});
    if (sources > 1 && number < 0)
        try_mixed(operation, layout, random_shape(operation, layout, EQUAL),
                  (struct trial){.mode = random_mode(), .shared = all, .in_place = random_coin()});
}

/* An approximation decides most results, unless a case in the same warp needs the exact test. It has the fewest guard
 * bits at 40 under a kernel's width. */
static void try_both_paths_of_rec_sqrt(const struct operation *operation, struct layout layout)
{
    const struct precisions tight = equal_shape(layout.width - 40);
    for (size_t round = 0; round < by_effort(1, MODES); round++) {
        const struct precisions shape = round % 2 ? random_shape(operation, layout, NARROW_RESULT) : tight;
        struct batch batch = mixed_batch(operation, layout, shape, 2 + lone_case_count(operation, layout) / 4);
        run_trial(&batch, (struct trial){.mode = random_mode(), .copies = groups_per_warp(layout)});
        free_batch(&batch);
    }
    bool reached = false;
    for (int round = 0; round < MODES || (on_gpu() && !reached && round < MOST_ROUNDS); round++) {
        const unsigned rare = try_mixed(operation, layout, tight, (struct trial){.mode = modes[round % MODES]});
        reached |= (rare & RARE_EXACT_REC_SQRT) != 0;
    }
    EXPECT(reached || !on_gpu(), "rec_sqrt at %ld bits never took its exact test", tight.result);
}

/* The families of a long division choose the divisor too, so each case takes a call. */
static void try_own_divisors(const struct operation *operation, struct layout layout)
{
    const struct operation *division = find_operation("div");
    const size_t count = by_effort(1, settings.backend == ON_CUDA || layout.width > 4096 ? 4 : 24);
    for (const struct input_family *family = quotient_families; family->name; family++) {
        struct precisions shape = random_shape(operation, layout, (enum shape_kind)random_below(SHAPE_KINDS));
        shape.sources[1] = 64;
        struct batch batch = family_batch(division, family, layout, shape, count);
        batch.operation = operation;
        for (size_t i = 0; i < batch.count; i++) {
            mpfr_ptr divisor = batch.sources[1][i];
            mpfr_abs(divisor, divisor, MPFR_RNDN);
            if (mpfr_regular_p(divisor)) mpfr_set_exp(divisor, random_between(mpfr_min_prec(divisor), 64));
        }
        run_trial(&batch, (struct trial){.mode = random_mode(), .split = ONE_BY_ONE});
        free_batch(&batch);
    }
}

START_TEST(hard_cases)
{
    size_t job = 0;
    for (size_t n = 0; layout_at(n); n++) {
        const struct layout layout = *layout_at(n);
        for (size_t i = 0; i < derived_count; i++) {
            const struct operation *operation = &derived_operations[i];
            if (!is_tried_in(operation, n) || !in_shard(job++)) continue;
            start_job(operation, layout, 0);
            try_modes_and_shapes(operation, layout);
            try_aliases_and_scalars(operation, layout);
            if (is_named(operation, "rec_sqrt")) try_both_paths_of_rec_sqrt(operation, layout);
            if (is_named(operation, "div_ui")) try_own_divisors(operation, layout);
        }
    }
}
END_TEST

/* The results are within 2^-65000 ulp of a breakpoint, and MPFR 4.2.0 runs out of stack on its way there. */
START_TEST(inverse_roots_beside_one_at_the_most_bits)
{
    const struct operation *operation = find_operation("rec_sqrt");
    start_job(operation, layouts[LENGTH(layouts) - 1], 3);
    struct batch batch = new_batch(operation, equal_shape(FPA_PREC_MAX), 8);
    for (size_t i = 0; i < batch.count; i++) {
        mpfr_set_ui(batch.sources[0][i], 1, MPFR_RNDN);
        for (size_t step = 0; step <= i / 2; step++) (i % 2 ? mpfr_nextabove : mpfr_nextbelow)(batch.sources[0][i]);
    }
    run_trial(&batch, (struct trial){.mode = FPA_RNDZ});
    run_trial(&batch, (struct trial){.mode = FPA_RNDN});
    free_batch(&batch);
}
END_TEST

/* With a narrow result the operand that a special value leaves is rounded, and may overflow. */
static void try_landmarks(struct batch *batch, fpa_rm_t mode, enum split split)
{
    const fpa_prec_t prec = batch->shape.result;
    if (!batch->operation->step.call && random_coin()) batch->shape.result = random_prec(prec - 1);
    run_trial(batch, (struct trial){.mode = mode, .options = option_sets[random_below(OPTION_SETS)], .split = split});
    batch->shape.result = prec;
}

static void try_notable_numbers(struct batch *batch)
{
    mpfr_t *numbers = batch->sources[number_source(batch->operation)];
    for (size_t n = 0; set_notable_number(numbers[0], number_type_of(batch->operation), n); n++) {
        for (size_t i = 1; i < batch->count; i++) mpfr_set(numbers[i], numbers[0], MPFR_RNDN);
        /* The sign of a zero sum depends on the mode. */
        if (mpfr_zero_p(numbers[0])) try_landmarks(batch, FPA_RNDD, WHOLE_BATCH);
        if (mpfr_zero_p(numbers[0])) try_landmarks(batch, FPA_RNDN, WHOLE_BATCH);
        for (int mode = 0; settings.backend != ON_CUDA && mode < MODES; mode++)
            try_landmarks(batch, modes[mode], BY_FLAGS);
        try_landmarks(batch, random_mode(), WHOLE_BATCH);
    }
}

START_TEST(special_values_cross_the_ends_of_the_range)
{
    for (size_t i = 0; i < derived_count; i++) {
        if (!in_shard(i)) continue;
        const struct operation *operation = &derived_operations[i];
        start_job(operation, layouts[0], 2);
        struct batch batch = landmark_batch(operation, layouts[0].width);
        if (number_source(operation) >= 0) {
            try_notable_numbers(&batch);
        } else {
            for (int mode = 0; mode < MODES; mode++)
                try_landmarks(&batch, modes[mode], mode % 3 ? WHOLE_BATCH : BY_FLAGS);
        }
        free_batch(&batch);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, hard_cases);
    if (in_shard(0) && settings.effort) tcase_add_test(tests, inverse_roots_beside_one_at_the_most_bits);
    tcase_add_test(tests, special_values_cross_the_ends_of_the_range);
}
