/* The kernels that the tuning table picks. Only long arrays get them, so each batch is tiled. */
#include "harness/real/plan.h"
#include "harness/real/trial.h"

/* The emulator's two processors stand for no card, so it takes only the first few at the default effort. */
static const fpa_prec_t widths[] = {128,  256,  200,  384,  400,  512,  768,  1000,  1024,  1100,  1280,  1536,  2048,
                                    3000, 3072, 3322, 4096, 5120, 6144, 8192, 12288, 16384, 24576, 32768, 49152, 65536};
enum { FEW_WIDTHS = 2 };
static const char *const names[] = {"add", "mul", "sqr", "div", "sqrt", "fma"};

static void try_long(const struct operation *operation, struct layout layout)
{
    start_job(operation, layout, 7);
    const size_t length = length_for(layout, LANES_OF_LONG_ARRAY);
    for (size_t round = 0; round < by_effort(2, 4); round++) {
        const enum shape_kind kind = round < 2 ? FULL_WIDTH : (enum shape_kind)random_below(SHAPE_KINDS);
        const bool lone = round % 2;
        const size_t count = lone ? lone_case_count(operation, layout) : case_count(operation, layout);
        struct batch batch = mixed_batch(operation, layout, random_shape(operation, layout, kind), count | 1);
        run_trial(&batch, (struct trial){.mode = round ? random_mode() : FPA_RNDN,
                                         .without_ternary = round == 0,
                                         .copies = lone ? groups_per_warp(layout) : 1,
                                         .length = length});
        free_batch(&batch);
    }
}

START_TEST(the_librarys_own_choice)
{
    const bool all = settings.effort >= (settings.backend == ON_CUDA ? 1U : 2U);
    for (size_t n = 0; n < (all ? LENGTH(widths) : FEW_WIDTHS); n++)
        for (size_t i = 0; i < LENGTH(names); i++)
            if (in_shard(n * LENGTH(names) + i))
                try_long(find_operation(names[i]), (struct layout){0, widths[n], ANY_METHOD});
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("only kernels depend on the length");
    if (settings.effort == 0 && settings.shard >= FEW_WIDTHS * LENGTH(names))
        skip_program("this effort has fewer jobs than shards");
    tcase_add_test(tests, the_librarys_own_choice);
}
