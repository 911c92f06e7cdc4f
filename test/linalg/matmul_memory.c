/* The scratch memory of matrix products and of sums, and what they do without it. */
#include <limits.h>

#include "harness/linalg/product_trial.h"
#include "harness/meter.h"

enum { PREC = 100 };

struct metered {
    struct product_case product;
    struct matrix expected;
    struct placed *a, *b;
};

static struct metered begin_product(const struct matrix_family *family, enum product_kind kind)
{
    const struct extent extent =
        settings.backend == ON_CUDA ? (struct extent){131, 70, 117} : (struct extent){67, 10, 7};
    struct metered metered = {.product = draw_product(family, kind, (struct term_shape){PREC, PREC, PREC}, extent)};
    metered.expected = predict_product(&metered.product, FPA_RNDN);
    metered.a = place(metered.product.a, random_placement());
    metered.b = place(metered.product.b, random_placement());
    fpi_force_matmul(MATMUL_MULTIMODULAR);
    return metered;
}

static void end_product(const struct metered *metered)
{
    fpi_force_matmul(MATMUL_BY_COST);
    free_placed(metered->a);
    free_placed(metered->b);
    free_matrix(metered->expected);
    free_product(&metered->product);
}

/* It must give the product, or else be refused and change nothing. Returns the rare branches taken. */
static unsigned multiply(const struct metered *metered, size_t ration)
{
    struct placed *c = place(metered->product.c, random_placement());
    CALL(fpa_clear_flags());
    begin_metering(ration);
    const fpa_status_t status = call_product(metered->product.kind, c->x, metered->a->x, metered->b->x, FPA_RNDN);
    end_metering("a matrix product");
    EXPECT(status == FPA_OK || (status == FPA_ENOMEM && ration != SIZE_MAX),
           "with %zu bytes, a product returned %d: %s", ration, (int)status, fpa_last_error());
    unsigned flags = 0;
    const unsigned rare = end_call(&flags);
    EXPECT(status == FPA_OK || flags == 0, "with %zu bytes, a refused product raised the flags %#x", ration, flags);
    if (status == FPA_OK)
        expect_placed(c, metered->expected, "a metered product");
    else
        expect_placed(c, metered->product.c, "the destination of a refused product");
    free_placed(c);
    return rare;
}

/* The first call makes whatever lasts. */
static size_t unlimited_peak(const struct metered *metered)
{
    (void)check_product(&metered->product, MATMUL_MULTIMODULAR, (struct manner){0});
    fpi_force_matmul(MATMUL_MULTIMODULAR);
    (void)multiply(metered, SIZE_MAX);
    EXPECT(metered_peak() > 0, "residues took no memory");
    return metered_peak();
}

/* Beside the cap, a product has a byte for each entry, a few for each row, column and term, and its primes. */
static size_t bookkeeping(const struct product_case *product)
{
    return count_of(product->c) + 16 * (product->c.rows + product->c.cols) + 4 * product->a.cols + 1024;
}

static void check_caps(const struct metered *metered, size_t peak)
{
    for (size_t cap = peak * 3 / 4, n = 0; n < 5; cap = cap * 2 / 5, n++) {
        fpi_gpu_limit_matmul_scratch(cap);
        const unsigned rare = multiply(metered, SIZE_MAX);
        EXPECT(metered_peak() <= cap + bookkeeping(&metered->product),
               "%s: under a cap of %zu bytes, a product took %zu", metered->product.name, cap, metered_peak());
        EXPECT(n > 1 || rare & RARE_MULTIMODULAR,
               "%s: under a cap of %zu bytes, of the %zu that it can use, no residues", metered->product.name, cap,
               peak);
    }
    fpi_gpu_limit_matmul_scratch(0);
}

/* With one byte too few, it is the last of its allocations that fails. */
static void check_rations(const struct metered *metered, size_t peak)
{
    const size_t rations[] = {0, peak / 50, peak / 3, peak - 1};
    for (size_t i = 0; i < LENGTH(rations); i++) (void)multiply(metered, rations[i]);
}

START_TEST(a_product_keeps_to_its_cap_and_to_the_memory_at_hand)
{
    static const char *const names[] = {"random", "deep cancellation", "special values"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const struct metered metered = begin_product(find_matrix_family(names[i]), i == 2 ? ADDMATMUL : SUBMATMUL);
        const size_t peak = unlimited_peak(&metered);
        check_caps(&metered, peak);
        check_rations(&metered, peak);
        end_product(&metered);
    }
}
END_TEST

START_TEST(dots_finish_a_product_that_the_library_refuses)
{
    const struct metered metered = begin_product(find_matrix_family("random"), SUBMATMUL);
    const size_t peak = unlimited_peak(&metered);
    for (int round = 0; round < 3; round++) {
        const bool rounds_a_panel = round == 2;
        fpi_gpu_limit_matmul_scratch(round == 0 ? 0 : peak * 3 / 4);
        metered_products_left = rounds_a_panel;
        const unsigned rare = multiply(&metered, SIZE_MAX);
        EXPECT(metered_products_left < 0 && !(rare & RARE_MULTIMODULAR) == !rounds_a_panel,
               "round %d left %d products, and took the branches %#x", round, metered_products_left, rare);
    }
    fpi_gpu_limit_matmul_scratch(0);
    metered_products_left = INT_MAX;
    end_product(&metered);
}
END_TEST

/* Pairs cancel, so the window has to visit the whole spread. */
static size_t peak_of_sum(enum reduction_kind kind, int teams, long spread)
{
    enum { PAIRS = 20 };
    const struct matrix x = random_matrix(1, 2 * PAIRS + 1, PREC), ones = new_matrix(1, 1, PREC);
    mpfr_set_ui(ones.values[0], 1, MPFR_RNDN);
    for (long k = 0; k < PAIRS; k++) {
        mpfr_set_exp(x.values[2 * k], spread / PAIRS * (k + 1));
        mpfr_neg(x.values[2 * k + 1], x.values[2 * k], MPFR_RNDN);
    }
    struct placed *r = place_result(1, 1, PREC, OWN_ARRAY), *a = place(x, OWN_ARRAY), *b = place(ones, OWN_ARRAY);
    fpi_gpu_force_teams(teams);
    CALL(call_reduction(kind, r->x, a->x, b->x, FPA_RNDN)); /* makes whatever lasts */
    begin_metering(SIZE_MAX);
    CALL(call_reduction(kind, r->x, a->x, b->x, FPA_RNDN));
    end_metering("a sum");
    fpi_gpu_force_teams(0);
    expect_placed(r, (struct matrix){1, 1, PREC, &x.values[2 * PAIRS]}, "a metered sum");
    free_placed(r);
    free_placed(a);
    free_placed(b);
    free_matrix(x);
    free_matrix(ones);
    return metered_peak();
}

START_TEST(the_memory_of_a_sum_does_not_depend_on_its_exponents)
{
    for (enum reduction_kind kind = SUM; kind <= DOT; kind++)
        for (int teams = 1; teams <= 3; teams += 2) {
            const size_t near = peak_of_sum(kind, teams, 0), far = peak_of_sum(kind, teams, DEFAULT_EMAX);
            EXPECT(near == far, "with teams of %d, a sum took %zu bytes, and %zu with spread terms", teams, near, far);
        }
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("the CPU back end has no driver");
    tcase_add_test(tests, a_product_keeps_to_its_cap_and_to_the_memory_at_hand);
    tcase_add_test(tests, dots_finish_a_product_that_the_library_refuses);
    tcase_add_test(tests, the_memory_of_a_sum_does_not_depend_on_its_exponents);
}
