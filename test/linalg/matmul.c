/* Matrix products on every family, by dots and by residues. */
#include "harness/linalg/product_trial.h"
#include "harness/real/plan.h"

/* The emulator runs the first few, and the rest from effort 2. */
static const struct term_shape shapes[] = {
    {100, 100, 100}, {24, 128, 53},   {1024, 1024, 1024}, {128, 7, 33},       {1, 1, 1},        {256, 256, 256},
    {53, 1024, 900}, {1500, 53, 128}, {53, 53, 53},       {4096, 4096, 4096}, {385, 384, 1000}, {20000, 20000, 20000},
};
enum { LEAST_SHAPES = 2, EMULATED_SHAPES = 8 };

static struct extent random_extent(struct term_shape shape)
{
    const bool wide = shape.a > (settings.backend == ON_EMULATOR ? 128 : 1024);
    const long most = settings.backend == ON_CUDA && !wide ? 37 : wide ? 6 : 9;
    struct extent extent;
    extent.rows = (size_t)random_between(5, most);
    extent.inner = (size_t)random_between(5, 2 * most);
    extent.cols = (size_t)random_between(5, most);
    return extent;
}

static void run_family(const struct matrix_family *family, struct term_shape shape, size_t turn)
{
    const struct product_case product =
        draw_product(family, (enum product_kind)(turn % PRODUCT_KINDS), shape, random_extent(shape));
    struct total *totals = product_totals(&product);
    const size_t runs = settings.backend == ON_EMULATOR || shape.a > 1024 ? 2 : MODES;
    /* On the CPU the tables of a wide product take far longer than so few entries, so few runs have them. */
    const bool is_wide = !on_gpu() && shape.a + shape.b > 1000;
    for (size_t n = 0; n < runs; n++) {
        const struct manner manner = random_manner(modes[(runs * turn + n) % MODES]);
        if (is_wide && (n > 0 || (shape.a > 2000 ? family != matrix_families : turn % PRODUCT_KINDS != 0))) {
            (void)run_product(&product, totals, MATMUL_BY_DOTS, manner);
            continue;
        }
        /* Every other run has too few primes for whole elements. */
        fpi_gpu_limit_primes((n + turn) % 2 ? 16 + (unsigned)larger(shape.a, shape.b) / 16 : 0);
        /* On the CPU, every third has too little memory for one panel. */
        fpi_cpu_limit_matmul_scratch((n + turn) % 3 ? 0
                                                    : 100 * (size_t)(larger(shape.a, shape.b) + shape.result + 500));
        const unsigned rare = run_product(&product, totals, MATMUL_MULTIMODULAR, manner);
        fpi_gpu_limit_primes(0);
        fpi_cpu_limit_matmul_scratch(0);
        EXPECT(!has_residues() || (rare & (family->reaches | family->avoids)) == family->reaches,
               "%s from %ld and %ld to %ld bits, kind %d, must reach %#x and not %#x, but reached %#x", family->name,
               shape.a, shape.b, shape.result, product.kind, family->reaches, family->avoids, rare);
        shuffle_inner(&product);
        if (on_gpu() ? n % 2 : n == 1)
            (void)run_product(&product, totals, MATMUL_BY_DOTS, random_manner(random_mode()));
    }
    free_totals(totals, count_of(product.c));
    free_product(&product);
}

START_TEST(every_family_matches_the_exact_product)
{
    const bool few = settings.backend == ON_EMULATOR && settings.effort < 2;
    const size_t count = settings.effort == 0 ? LEAST_SHAPES : few ? EMULATED_SHAPES : LENGTH(shapes);
    for (size_t i = 0; i < count; i++) {
        if (!in_shard(i)) continue;
        random_restart(i);
        const size_t turns = by_effort(1, shapes[i].a > (few ? 128 : 4096) ? 1 : PRODUCT_KINDS);
        for (size_t n = 0; n < matrix_family_count; n++)
            for (size_t turn = 0; turn < turns; turn++) run_family(&matrix_families[n], shapes[i], 3 * i + n + turn);
    }
}
END_TEST

/* A residual cancels all of its precision, which one round with truncated products cannot decide. */
START_TEST(whole_products_decide_residuals)
{
    const struct term_shape shape = {1024, 1024, 1024};
    const struct product_case product =
        draw_product(find_matrix_family("a product less its rounding"), SUBMATMUL, shape, (struct extent){3, 21, 2});
    const unsigned rare = check_product(&product, MATMUL_BY_COST, random_manner(random_mode()));
    EXPECT(!on_gpu() || rare == (RARE_ONE_ROUND | RARE_WIDER_ROUND), "residuals took the branches %#x", rare);
    free_product(&product);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_family_matches_the_exact_product);
    if (in_shard(0)) tcase_add_test(tests, whole_products_decide_residuals);
}
