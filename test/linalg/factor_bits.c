/* Factorisations and solves give the CPU back end's bits and flags, through any view and with either way to multiply.
 */
#include <stdlib.h>

#include "gpu/runtime/hooks.h"
#include "harness/cpu_child.h"
#include "harness/linalg/factors.h"
#include "harness/linalg/placed.h"

/* Each of these sets entry (i, j) of a matrix that all the methods can factor. */
typedef void (*entry_rule)(mpfr_ptr x, long i, long j, enum factorisation method);

/* Zeros, ties among the pivots, and exact results. */
static void small_integer(mpfr_ptr x, long i, long j, enum factorisation method)
{
    mpfr_set_si(x, i == j && method != LU ? 1024 : random_between(-1, 1), MPFR_RNDN);
}

/* Each column cancels some 20 bits more than the one before. */
static void shifted_hilbert(mpfr_ptr x, long i, long j, enum factorisation method)
{
    (void)method;
    mpfr_set_si(x, 10000 + i + j, MPFR_RNDN);
    mpfr_ui_div(x, 1, x, MPFR_RNDN);
}

/* Most updates are far under the entry, so that the sum is next to a breakpoint. */
static void narrow_gaussian(mpfr_ptr x, long i, long j, enum factorisation method)
{
    (void)method;
    mpfr_set_si(x, -300 * (i - j) * (i - j), MPFR_RNDN);
    mpfr_exp(x, x, MPFR_RNDN);
}

static const struct job {
    size_t order, sides;
    fpa_prec_t prec, side_prec;
    long grade;       /* rows and columns are scaled by up to this power of two */
    entry_rule rule;  /* or null for random entries */
    unsigned reaches; /* rare branches */
} jobs[] = {
    {37, 3, 100, 100, 0, NULL, 0},
    {20, 2, 53, 128, 300, NULL, 0},
    {70, 20, 100, 53, 0, NULL, 0},
    {41, 2, 100, 100, 0, small_integer, 0},
    {18, 1, 100, 100, 0, narrow_gaussian, RARE_MORE_ROUNDS},
    {16, 1, 512, 512, 0, shifted_hilbert, RARE_WIDER_ROUND},
    {50, 5, 1024, 1024, 5000, NULL, 0},
    {300, 40, 256, 256, 0, NULL, 0},
    {150, 1, 1024, 1024, 0, NULL, 0},
    {40, 3, 4096, 4096, 0, NULL, 0},
    {129, 17, 24, 24, 40, NULL, 0},
    {600, 2, 100, 100, 0, small_integer, 0},
    {35, 2, 4096, 4096, 0, narrow_gaussian, 0},
    {20, 2, 20000, 20000, 0, NULL, 0},
};
enum { EMULATED_JOBS = 6 };

static FILE *expected[LENGTH(jobs)];

static bool is_ours(size_t job)
{
    return in_shard(job) && (job < EMULATED_JOBS || runs_every_layout());
}

static void write_matrix(FILE *results, const struct placed *placed, const char *what)
{
    (void)fprintf(results, "flags after %s: %#x\n", what, take_flags());
    const struct matrix m = read_placed(placed);
    for (size_t i = 0; i < count_of(m); i++)
        (void)mpfr_fprintf(results, "%s (%zu, %zu): %Ra\n", what, i / m.cols, i % m.cols, m.values[i]);
    free_matrix(m);
}

static void grade(struct matrix m, long most)
{
    for (size_t i = 0; i < m.rows; i++) {
        const long shift = random_between(-most, most);
        for (size_t j = 0; j < m.cols; j++) {
            mpfr_mul_2si(entry(m, i, j), entry(m, i, j), shift, MPFR_RNDN);
            mpfr_mul_2si(entry(m, j, i), entry(m, j, i), shift, MPFR_RNDN);
        }
    }
}

/* The placements draw no random numbers, so every run has the same matrices. */
static void run_job(size_t number, enum placement placement, unsigned reaches, FILE *results)
{
    const struct job job = jobs[number];
    random_restart(number);
    size_t *counts = allocate(job.order, sizeof *counts);
    for (enum factorisation method = LDL; method < FACTORISATIONS; method++) {
        const struct matrix a = random_system(method, job.order, job.prec);
        const struct matrix b = random_matrix(job.order, job.sides, job.side_prec);
        for (size_t i = 0; job.rule && i < count_of(a); i++)
            job.rule(a.values[i], (long)(i / a.cols), (long)(i % a.cols), method);
        grade(a, job.grade);
        struct placed *factors = place(a, placement), *sides = place(b, placement);
        CALL(fpa_clear_flags());
        CALL(call_factorisation(method, factors->x, counts));
        EXPECT(!reaches || (rare_branches() & reaches) == reaches, "job %zu must reach %#x in %s", number, reaches,
               factorisation_names[method]);
        write_matrix(results, factors, factorisation_names[method]);
        for (size_t i = 0; i < job.order; i++) (void)fprintf(results, "count %zu: %zu\n", i, counts[i]);
        solve_with_factors(method, sides->x, factors->x, counts);
        write_matrix(results, sides, "its solve");
        free_placed(factors);
        free_placed(sides);
        free_matrix(a);
        free_matrix(b);
    }
    free(counts);
    EXPECT(fflush(results) == 0, "the results could not be written");
}

static void predict(size_t job, FILE *results)
{
    run_job(job, OWN_ARRAY, 0, results);
}

static void check_job(size_t job, enum matmul_way way)
{
    FILE *results = tmpfile();
    EXPECT(results, "there is no temporary file");
    const enum placement placement = (enum placement)((job + way + 1) % PLACEMENTS);
    fpi_force_matmul(way);
    run_job(job, placement, jobs[job].reaches, results);
    fpi_force_matmul(MATMUL_BY_COST);

    const char *difference = first_difference(expected[job], results);
    EXPECT(!difference, "job %zu, way %d, placement %d\n%s", job, way, placement, difference);
    (void)fclose(results);
}

START_TEST(the_bits_are_those_of_the_cpu)
{
    for (size_t job = 0; job < LENGTH(jobs); job++) {
        if (!is_ours(job)) continue;
        check_job(job, MATMUL_BY_DOTS);
        check_job(job, MATMUL_MULTIMODULAR);
        if (jobs[job].order > 100) check_job(job, MATMUL_BY_COST);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    predict_on_cpu(expected, LENGTH(jobs), is_ours, predict);
    tcase_add_test(tests, the_bits_are_those_of_the_cpu);
}
