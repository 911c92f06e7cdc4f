/* Every operation of the table, in every layout, against MPFR. */
#include "harness/real/plan.h"
#include "harness/real/trial.h"

static void try_mixed(const struct operation *operation, struct layout layout, struct precisions shape,
                      struct trial trial)
{
    struct batch batch = mixed_batch(operation, layout, shape, case_count(operation, layout));
    run_trial(&batch, trial);
    free_batch(&batch);
}

/* The numbers of modes and of kinds of shape are coprime, so the rounds pair them in a new way each time. */
static void try_modes_and_shapes(const struct operation *operation, struct layout layout)
{
    const size_t first = random_below((size_t)MODES * SHAPE_KINDS);
    for (size_t round = first; round < first + by_effort(MODES, 3 * (size_t)MODES); round++) {
        const struct trial trial = {.mode = modes[round % MODES],
                                    .options = random_options(),
                                    .split = round % 9 == 0 ? BY_FLAGS : WHOLE_BATCH,
                                    .without_ternary = round % 7 == 0};
        try_mixed(operation, layout, random_shape(operation, layout, (enum shape_kind)(round % SHAPE_KINDS)), trial);
    }
}

static bool has_fallback(const struct operation *operation, struct layout layout)
{
    return on_gpu() && operation->quadratic && (layout.method != BY_EXACT || source_count(operation) == 3);
}

/* The guard is nearest to the rounding position at the full width. */
static void try_lone_cases(const struct operation *operation, struct layout layout)
{
    for (size_t round = 0; round < by_effort(1, 2 * (size_t)MODES); round++) {
        const enum shape_kind kind = round / MODES % 2 ? (enum shape_kind)random_below(SHAPE_KINDS) : FULL_WIDTH;
        const struct precisions shape = random_shape(operation, layout, kind);
        struct batch batch = mixed_batch(operation, layout, shape, lone_case_count(operation, layout));
        run_trial(&batch, (struct trial){.mode = modes[round % MODES], .copies = groups_per_warp(layout)});
        free_batch(&batch);
    }
}

static void try_aliases_and_scalars(const struct operation *operation, struct layout layout)
{
    const int sources = source_count(operation);
    const unsigned all = (1U << sources) - 1;
    for (int i = 0; i < sources; i++) {
        struct precisions shape = random_shape(operation, layout, random_coin() ? EQUAL : WIDE_RESULT);
        shape.sources[i] = shape.result;
        const unsigned scalars = random_below(4) ? 0 : all & ~(1U << i);
        try_mixed(operation, layout, shape,
                  (struct trial){.mode = random_mode(), .in_place = 1U << i, .scalars = scalars});
    }
    for (unsigned in_place = 0; sources > 1 && in_place <= 1; in_place++)
        try_mixed(operation, layout, random_shape(operation, layout, in_place ? EQUAL : NARROW_RESULT),
                  (struct trial){.mode = random_mode(), .shared = all, .in_place = in_place});
    for (unsigned scalars = 1; scalars <= all; scalars++)
        try_mixed(operation, layout, random_shape(operation, layout, (enum shape_kind)random_below(SHAPE_KINDS)),
                  (struct trial){.mode = random_mode(), .scalars = scalars});
}

/* Families that can be enumerated get more cases, and so every variant in all but the widest layouts. */
static void try_variants(const struct operation *operation, struct layout layout)
{
    const size_t factor = by_effort(1, settings.backend == ON_CUDA ? 32 : 8);
    const struct input_family *family = NULL;
    for (size_t n = 0; (family = nth_family(operation, n)); n++) {
        if (!family->variants) continue;
        struct batch batch =
            family_batch(operation, family, layout, equal_shape(layout.width), factor * case_count(operation, layout));
        run_trial(&batch, (struct trial){.mode = random_mode()});
        free_batch(&batch);
    }
}

/* The widest kernels take the longest to compile, so the operations of a layout go to different shards. */
START_TEST(hard_cases_in_every_layout)
{
    for (size_t n = 0; nth_layout(n); n++) {
        for (size_t i = 0; i < operation_count; i++) {
            if (!in_shard(n * operation_count + i) || !is_tested_in(&operations[i], *nth_layout(n))) continue;
            start_job(&operations[i], *nth_layout(n), 0);
            try_modes_and_shapes(&operations[i], *nth_layout(n));
            for (size_t round = 0; round < by_effort(1, 1); round++)
                try_aliases_and_scalars(&operations[i], *nth_layout(n));
            if (has_fallback(&operations[i], *nth_layout(n))) try_lone_cases(&operations[i], *nth_layout(n));
            try_variants(&operations[i], *nth_layout(n));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, hard_cases_in_every_layout);
}
