/* The tables for reductions, matrix products and factorisations. */
#include <omp.h>

#include "gpu/runtime/hooks.h"
#include "harness/bandwidth.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/sections.h"
#include "linalg/matrix_data.h"
#include "linalg/matrix_trial.h"
#include "peers/flint_columns.h"

enum { LEAST_SHAPE = 32 };

struct section_run {
    const struct options *options;
    const char *name; /* of the table at hand, in the CSV file */
    struct list orders;
    double budget;
    double bandwidth; /* 0 until a table needs it */
    bool has_orders;  /* some table had, and so had a place for FLINT */
    bool right;
};

/* Records a measurement, and prints `scale` times its terms a second. */
static void report(struct section_run *run, struct measurement measurement, struct record record, double scale)
{
    record.section = run->name;
    record.count = measurement.count;
    record.seconds = measurement.seconds;
    record.check = measurement.right ? "ok" : "WRONG";
    csv_write(&record);
    run->right &= measurement.right;
    if (measurement.right)
        print_ratio(scale * (double)measurement.count, measurement.seconds);
    else
        printf(" %9s", record.check);
}

/* MPFR's figure and the speed-up. */
static void print_mpfr(struct measurement measurement, double mpfr_rate, double scale)
{
    print_ratio(scale * mpfr_rate, 1);
    print_ratio((double)measurement.count, measurement.seconds * mpfr_rate);
}

static void sum_rows(struct section_run *run, fpa_prec_t bits)
{
    static const char *const names[SUM_TRIALS] = {"whole", "rows", "columns", "cancelling", "whole"};
    const size_t count = element_count(run->options, bits);
    const double bytes = (double)element_bytes(bits);
    const double mpfr_rate = run->options->mpfr ? mpfr_sum_rate(bits, count, false, run->budget) : 0;
    struct measurement sums[SUM_TRIALS];
    printf(" %9ld %9zu", bits, count);
    for (enum sum_trial trial = 0; trial < SUM_TRIALS; trial++) {
        sums[trial] = measure_sum(trial, bits, count, run->budget);
        const struct record record = {.operation = trial == GREATEST ? "reduce_max" : "sum",
                                      .data = names[trial],
                                      .bits = bits,
                                      .bytes = bytes * (double)sums[trial].count,
                                      .bandwidth = run->bandwidth,
                                      .mpfr = trial == WHOLE_SUM ? mpfr_rate : 0};
        report(run, sums[trial], record, bytes / 1e9);
        if (trial == WHOLE_SUM) print_ratio(100 * record.bytes, sums[trial].seconds * run->bandwidth);
    }
    print_mpfr(sums[WHOLE_SUM], mpfr_rate, bytes / 1e9);
    putchar('\n');
}

static void dot_rows(struct section_run *run, fpa_prec_t bits)
{
    static const char *const names[DOT_TRIALS] = {"dot", "fpa_mul", "mpa_mul"};
    const size_t count = element_count(run->options, bits);
    const double mpfr_rate = run->options->mpfr ? mpfr_sum_rate(bits, count, true, run->budget) : 0;
    struct measurement dots[DOT_TRIALS] = {0};
    printf(" %9ld %9zu", bits, count);
    for (enum dot_trial trial = 0; trial < DOT_TRIALS; trial++) {
        if (trial != WHOLE_DOT && 2 * bits > FPA_PREC_MAX) {
            print_ratio(0, 0);
            continue;
        }
        dots[trial] = measure_dot(trial, bits, count, run->budget);
        report(run, dots[trial],
               (struct record){.operation = names[trial], .bits = bits, .mpfr = trial == WHOLE_DOT ? mpfr_rate : 0},
               1e-6);
    }
    print_mpfr(dots[WHOLE_DOT], mpfr_rate, 1e-6);
    putchar('\n');
}

/* A row of the tables that count multiply-adds. The record's data become the order. */
static void order_row(struct section_run *run, size_t order, struct measurement measurement, struct flint_outcome flint,
                      struct record record)
{
    char data[32];
    snprintf(data, sizeof data, "order_%zu", order);
    record.data = data;
    record.flint = flint.rate;
    record.flint_order = flint.order;
    printf(" %9ld %9zu %9s", record.bits, order, record.operation);
    print_ratio(1e3 * measurement.seconds, 1);
    report(run, measurement, record, 1e-9);
    print_mpfr(measurement, record.mpfr, 1e-9);
    if (runs_flint(run->options)) {
        print_flint_rate(flint, (double)measurement.count / measurement.seconds, 1e-9);
        if (flint.module)
            printf(" %9zu %9s", flint.order, flint.module);
        else
            printf(" %9s %9s", "-", "-");
    }
    putchar('\n');
    run->right &= !flint.wrong;
}

static void product_row(struct section_run *run, enum product_trial trial, fpa_prec_t bits, size_t order)
{
    static const char *const names[PRODUCT_TRIALS] = {"matmul", "vector", "integers", "graded", "gaussian"};
    const bool mpfr = run->options->mpfr && trial == RANDOM_PRODUCT;
    const double mpfr_rate = mpfr ? mpfr_product_rate(bits, order, run->budget) : 0;
    const struct measurement measurement = measure_product(trial, bits, order, run->budget);
    struct flint_outcome flint = {0};
    if (runs_flint(run->options)) flint = time_flint_product(trial, bits, order, run->options->flint_seconds);
    order_row(run, order, measurement, flint,
              (struct record){.operation = names[trial], .bits = bits, .mpfr = mpfr_rate});
}

static void product_rows(struct section_run *run, fpa_prec_t bits)
{
    for (int i = 0; i < run->orders.length; i++) product_row(run, RANDOM_PRODUCT, bits, (size_t)run->orders.item[i]);
}

static void shape_rows(struct section_run *run, fpa_prec_t bits)
{
    size_t smaller = LEAST_SHAPE;
    for (int i = 0; i < run->orders.length; i++) {
        const size_t order = (size_t)run->orders.item[i];
        for (; smaller < order; smaller *= 2) product_row(run, RANDOM_PRODUCT, bits, smaller);
        for (enum product_trial trial = VECTOR_PRODUCT; trial < PRODUCT_TRIALS; trial++)
            product_row(run, trial, bits, order);
    }
}

static void factor_rows(struct section_run *run, fpa_prec_t bits)
{
    static const char *const names[FACTOR_TRIALS] = {"lu", "lu_solve", "solve_n", "cholesky", "ldl"};
    if (bits < FACTOR_BITS_MIN) {
        printf(" %9ld is too few bits to check: it takes %d\n", bits, FACTOR_BITS_MIN);
        return;
    }
    for (int i = 0; i < run->orders.length; i++) {
        const size_t order = (size_t)run->orders.item[i];
        struct measurement measurements[FACTOR_TRIALS];
        measure_factors(measurements, bits, order, run->budget);
        for (enum factor_trial trial = 0; trial < FACTOR_TRIALS; trial++) {
            const bool mpfr = run->options->mpfr && !is_solve(trial);
            const double mpfr_rate = mpfr ? mpfr_factor_rate(trial, bits, order, run->budget) : 0;
            struct flint_outcome flint = {0};
            if (runs_flint(run->options)) flint = time_flint_factors(trial, bits, order, run->options->flint_seconds);
            order_row(run, order, measurements[trial], flint,
                      (struct record){.operation = names[trial], .bits = bits, .mpfr = mpfr_rate});
        }
    }
}

struct sizes {
    struct list bits;   /* unless they are given; none stands for the section's */
    struct list orders; /* for a full run on a card */
};

static const struct table {
    const char *title;
    const char *columns[11]; /* up to a null */
    void (*rows)(struct section_run *run, fpa_prec_t bits);
    struct sizes sizes;
    struct sizes more; /* unless precisions are given */
} tables[MATRIX_TABLES] = {
    [MATRIX_SUMS] = {"Sums in GB/s read: of an array, by rows and columns of a square, and to zero; and reduce_max",
                     {"bits", "count", "sum", "% of bw", "rows", "columns", "to zero", "max", "MPFR", "speed-up"},
                     .rows = sum_rows},
    [MATRIX_DOTS] = {"Dots in millions of terms a second, beside whole products of floats and of integers",
                     {"bits", "count", "dot", "fpa_mul", "mpa_mul", "MPFR", "speed-up"},
                     .rows = dot_rows},
    [MATRIX_PRODUCTS] = {"Matrix products, in milliseconds and G multiply-adds a second",
                         {"bits", "order", "op", "ms", "G/s", "MPFR", "speed-up"},
                         product_rows,
                         .sizes = {{3, {256, 1024, 4096}}, {1, {2048}}}},
    [MATRIX_SHAPES] = {"Products of smaller matrices, with a vector, of integers of up to 20 bits, graded and Gaussian",
                       {"bits", "order", "op", "ms", "G/s", "MPFR", "speed-up"},
                       shape_rows,
                       {{1, {1024}}, {1, {2048}}},
                       {{1, {256}}, {1, {1024}}}},
    [MATRIX_FACTORS] = {"Factorisations and solves, which count as n^3/3, n^2, n^3 and n^3/6 multiply-adds",
                        {"bits", "order", "op", "ms", "G/s", "MPFR", "speed-up"},
                        factor_rows,
                        {{1, {1024}}, {2, {1024, 4096}}},
                        {{1, {256}}, {2, {16, 256}}}},
};

static struct list orders_of(const struct options *options, const struct sizes *sizes)
{
    if (options->orders.length) return options->orders;
    if (on_card()) return options->quick ? (struct list){1, {256}} : sizes->orders;
    return (struct list){1, {fpi_gpu_driver() ? 18 : options->quick ? 40 : 200}};
}

static void run_rows(struct section_run *run, const struct table *table, const struct list *bits,
                     const struct sizes *sizes)
{
    run->orders = orders_of(run->options, sizes);
    for (int i = 0; i < bits->length; i++) table->rows(run, bits->item[i]);
}

static void run_table(struct section_run *run, enum matrix_table index)
{
    const struct options *options = run->options;
    const struct table *table = &tables[index];
    if (index == MATRIX_SUMS && run->bandwidth == 0) run->bandwidth = report_bandwidth(operand_bytes(options));
    printf("\n%s\n", table->title);
    for (const char *const *column = table->columns; *column; column++) printf(" %9s", *column);
    const bool has_orders = table->sizes.orders.length > 0;
    if (has_orders && runs_flint(options)) printf(" %9s %9s %9s %9s", "FLINT", "x FLINT", "at order", "module");
    run->has_orders |= has_orders;
    putchar('\n');

    char name[32];
    snprintf(name, sizeof name, "matrix_%s", matrix_table_names[index]);
    run->name = name;
    const bool own_bits = !options->bits_given && table->sizes.bits.length;
    run_rows(run, table, own_bits ? &table->sizes.bits : &options->bits[MATRICES], &table->sizes);
    if (own_bits) run_rows(run, table, &table->more.bits, &table->more);
    run->name = NULL;
}

bool run_matrices(const struct options *options)
{
    struct section_run run = {options, .budget = options->quick ? 0.01 : 0.03, .right = true};
    for (int i = 0; i < options->matrix_tables.length; i++)
        run_table(&run, (enum matrix_table)options->matrix_tables.item[i]);
    printf("\nArrays repeat a pool of random data. A graded matrix has entries from 2^-%d to 2^%d, by row and column.\n"
           "gaussian: the square of exp(-(i - j)^2 / 10). lu_solve has one right-hand side, and solve_n has n.\n"
           "Sampled entries are checked against exact sums, and those of factors by their residuals.\n"
           "GB/s counts every significand and header, though reduce_max need not read them all.\n",
           2 * GRADE, 2 * GRADE);
    if (options->mpfr)
        printf("MPFR: plain loops on %d threads that round at every step, on a size that takes some milliseconds.\n",
               omp_get_max_threads());
    if (run.has_orders)
        print_flint_note(
            options,
            "  The figure is the faster of arb_mat_approx's and, where FLINT has it, nfloat's. FLINT uses its threads\n"
            "  only in large products. x FLINT is a ratio of rates, and favours fpa where FLINT's order is smaller:\n"
            "  see --flint-seconds. Its Cholesky and LDL^T are left out, as they have only balls and one thread.\n");
    return run.right;
}
