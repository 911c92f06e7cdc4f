/* Products too large for the oracle, which checks a sample. All entries must be those of forced dots.
 * At effort 0 they are small, and run on the emulator too. */
#include <stdlib.h>
#include <string.h>

#include "harness/linalg/product_trial.h"

static const struct job {
    const char *family;
    struct term_shape shape;
    struct extent extent;
    enum matmul_way way;
    size_t scratch;
} jobs[] = {
    {"random", {256, 256, 256}, {701, 643, 517}, MATMUL_BY_COST, 0},
    {"random", {1024, 1024, 1024}, {389, 513, 401}, MATMUL_BY_COST, 0},
    {"random", {4096, 4096, 4096}, {257, 300, 270}, MATMUL_BY_COST, 0},
    {"random", {16384, 16384, 16384}, {70, 90, 67}, MATMUL_MULTIMODULAR, 0},
    {"graded rows and columns", {256, 256, 256}, {300, 2100, 310}, MATMUL_BY_COST, 0},
    {"deep cancellation", {1024, 1024, 1024}, {300, 301, 302}, MATMUL_BY_COST, 0},
    {"random", {FPA_PREC_MAX, FPA_PREC_MAX, FPA_PREC_MAX}, {17, 20, 19}, MATMUL_MULTIMODULAR, (size_t)1 << 30},
    {"graded entries", {256, 256, 256}, {300, 300, 300}, MATMUL_BY_COST, 0},
    {"special values", {256, 256, 256}, {500, 400, 450}, MATMUL_BY_COST, 0},
    {"patterns", {1024, 1024, 1024}, {333, 300, 290}, MATMUL_MULTIMODULAR, 20 << 20},
    {"small integers", {256, 256, 256}, {600, 500, 400}, MATMUL_BY_COST, 0},
    {"ties", {256, 256, 256}, {400, 300, 350}, MATMUL_MULTIMODULAR, 0},
    {"a Gaussian kernel", {256, 256, 256}, {400, 400, 400}, MATMUL_BY_COST, 0},
    {"a Gaussian kernel", {1024, 1024, 1024}, {700, 700, 90}, MATMUL_BY_COST, 0},
};
enum { SAMPLES = 150, LEAST_JOBS = 2, SHRINKING = 40 };

struct answer {
    struct matrix c;
    int8_t *ternaries;
    unsigned flags, rare;
};

static struct answer multiply(const struct product_case *product, fpa_srcptr a, fpa_srcptr b, enum matmul_way way,
                              struct manner manner)
{
    struct answer answer;
    struct placed *c = place(product->c, manner.result);
    fpi_force_matmul(way);
    begin_call(c, manner);
    CALL(call_product(product->kind, c->x, a, b, manner.mode));
    answer.rare = end_call(&answer.flags);
    fpi_force_matmul(MATMUL_BY_COST);
    answer.c = read_placed(c);
    answer.ternaries = read_ternaries(c);
    free_placed(c);
    return answer;
}

static void check_sample(const struct product_case *product, struct matrix got, fpa_rm_t mode)
{
    struct total *total = new_totals(1, got.prec);
    mpfr_t value;
    mpfr_init2(value, got.prec);
    for (int n = 0; n < SAMPLES; n++) {
        const size_t i = n == 0 ? count_of(got) - 1 : random_below(count_of(got));
        add_up_entry(total, product, i / got.cols, i % got.cols);
        predict_total(&(struct outcome){.value = value, .mode = mode}, total);
        EXPECT(same_value(got.values[i], value), "%s: entry %zu at %ld bits, %s\n  expected %Ra\n  got      %Ra",
               product->name, i, got.prec, mode_name(mode), value, got.values[i]);
    }
    mpfr_clear(value);
    free_totals(total, 1);
}

static void run_job(struct job job, size_t turn)
{
    const struct matrix_family *family = find_matrix_family(job.family);
    if (settings.effort == 0) {
        job.extent =
            (struct extent){job.extent.rows / SHRINKING, job.extent.inner / SHRINKING, job.extent.cols / SHRINKING};
        job.way = MATMUL_MULTIMODULAR;
    }
    const struct product_case product =
        draw_product(family, (enum product_kind)(turn % PRODUCT_KINDS), job.shape, job.extent);
    const struct manner manner = {.mode = random_mode(), .result = turn % 2 ? TRANSPOSED : OWN_ARRAY};
    struct placed *a = place(product.a, turn % 4 == 1 ? TRANSPOSED : OWN_ARRAY);
    struct placed *b = place(product.b, turn % 4 == 2 ? TRANSPOSED : IN_BLOCK);
    fpi_gpu_limit_matmul_scratch(job.scratch);
    const struct answer answers[] = {multiply(&product, a->x, b->x, job.way, manner),
                                     multiply(&product, a->x, b->x, MATMUL_BY_DOTS, manner)};
    fpi_gpu_limit_matmul_scratch(0);

    check_sample(&product, answers[0].c, manner.mode);
    expect_same_matrix(answers[0].c, answers[1].c, family->name);
    EXPECT(memcmp(answers[0].ternaries, answers[1].ternaries, count_of(product.c)) == 0 &&
               answers[0].flags == answers[1].flags,
           "%s at %ld bits: the ternary values or the flags are not those of dots", family->name, job.shape.a);
    const unsigned reaches = family->reaches & RARE_MULTIMODULAR;
    EXPECT((answers[0].rare & (reaches | family->avoids)) == reaches, "%s at %ld bits took the branches %#x",
           family->name, job.shape.a, answers[0].rare);
    for (size_t n = 0; n < LENGTH(answers); n++) {
        free_matrix(answers[n].c);
        free(answers[n].ternaries);
    }
    free_placed(a);
    free_placed(b);
    free_product(&product);
}

START_TEST(large_products_match_dots_and_the_oracle)
{
    for (size_t i = 0; i < (settings.effort ? LENGTH(jobs) : LEAST_JOBS); i++) {
        random_restart(i);
        if (in_shard(i)) run_job(jobs[i], i);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("the CPU back end has one way to multiply");
    tcase_add_test(tests, large_products_match_dots_and_the_oracle);
}
