/* Each operation on integers by width: its rate, and that beside the bandwidth, CGBN and GMP. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "gpu/jit/plan.h"
#include "gpu/runtime/hooks.h"
#include "harness/bandwidth.h"
#include "harness/cgbn.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "integer/curves.h"
#include "integer/integer_trial.h"

/* What bounds an operation, and so how long its arrays are. */
enum bound { MEMORY, MEMORY_OR_ARITHMETIC, ARITHMETIC };

static const struct subject {
    int least_bits, most_bits; /* unless --bits says otherwise */
    enum bound bound;
    const double *cgbn;
} subjects[INTEGER_OPERATIONS] = {
    [INTEGER_ADD] = {1024, 32768, MEMORY, NULL},
    [INTEGER_SUB] = {1024, 32768, MEMORY, NULL},
    [INTEGER_DIVREM_UI] = {1024, 32768, MEMORY, NULL},
    [INTEGER_MUL] = {256, 32768, MEMORY_OR_ARITHMETIC, cgbn_mul},
    [INTEGER_DIVREM] = {256, 32768, MEMORY_OR_ARITHMETIC, cgbn_div},
    [INTEGER_SQRTREM] = {256, 32768, MEMORY_OR_ARITHMETIC, cgbn_sqrt},
    [INTEGER_INVERT] = {256, 4096, ARITHMETIC, cgbn_inverse},
    [INTEGER_MULMOD] = {256, 8192, MEMORY_OR_ARITHMETIC, NULL},
    [INTEGER_MONT_CHAIN] = {256, 8192, ARITHMETIC, cgbn_mont_chain},
    [INTEGER_MULMOD_CHAIN] = {256, 256, ARITHMETIC, NULL},
    [INTEGER_SM2_CHAIN] = {256, 256, ARITHMETIC, NULL},
    [INTEGER_P256_CHAIN] = {256, 256, ARITHMETIC, NULL},
    [INTEGER_POWM] = {256, 8192, ARITHMETIC, cgbn_powm},
    [INTEGER_POWM_65537] = {256, 8192, ARITHMETIC, NULL},
    [INTEGER_POWM_SEC] = {256, 8192, ARITHMETIC, NULL},
    [INTEGER_POWM_CRT] = {2048, 2048, ARITHMETIC, NULL},
    [INTEGER_EC_SM2] = {256, 256, ARITHMETIC, NULL},
    [INTEGER_EC_P256] = {256, 256, ARITHMETIC, NULL},
    [INTEGER_EC_SECP256K1] = {256, 256, ARITHMETIC, NULL},
};

/* Blocks for each processor: whole rounds if it holds up to six. A wide power takes seconds even with the fewer. */
enum { MANY_BLOCKS = 60, FEW_BLOCKS = 12, WIDE_POWER_BITS = 2048 };
enum { HOST_COUNT = 64, EMULATED_PASSES = 3 };

struct row {
    enum integer_operation operation;
    struct integer_shape shape;
    double rate; /* of the fastest column */
};

static bool is_measured(const struct options *options, enum integer_operation operation, int bits)
{
    if (integer_operations[operation].curve) return bits == CURVE_BITS;
    if (options->bits_given) return (uint64_t)bits <= GROUP_MODULUS_BITS_MAX;
    return bits >= subjects[operation].least_bits && bits <= subjects[operation].most_bits;
}

static size_t integer_count(const struct options *options, enum integer_operation operation, int bits)
{
    if (options->count || subjects[operation].bound != ARITHMETIC) return element_count(options, bits);
    if (!on_card()) return HOST_COUNT;
    const bool full_power = operation == INTEGER_POWM || operation == INTEGER_POWM_SEC;
    return count_for_blocks(bits, full_power && bits >= WIDE_POWER_BITS ? FEW_BLOCKS : MANY_BLOCKS);
}

static int list_rows(const struct options *options, struct row *rows)
{
    const struct list *widths = &options->bits[INTEGERS];
    const bool emulated = fpi_gpu_driver() && !on_card();
    int count = 0;
    for (int i = 0; i < options->integer_ops.length; i++) {
        const enum integer_operation operation = (enum integer_operation)options->integer_ops.item[i];
        for (int k = 0; k < widths->length; k++) {
            const int bits = widths->item[k];
            if (!is_measured(options, operation, bits)) continue;
            rows[count++] = (struct row){
                operation, .shape = {&integer_operations[operation], bits, integer_count(options, operation, bits),
                                     .passes = emulated ? EMULATED_PASSES : chain_passes(bits)}};
        }
    }
    return count;
}

/* Compiles on all cores what the table would compile one by one. Backwards, since the last rows take longest. */
static void precompile_rows(const struct row *rows, int count)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = count - 1; i >= 0; i--) {
        struct integer_trial trial;
        integer_trial_init(&trial, shape_for_compiling(rows[i].shape));
        const struct job job = integer_job(&trial);
        job.run(job.context);
        integer_trial_clear(&trial);
    }
    require(fpa_sync());
}

static double budget(const struct options *options)
{
    return options->quick ? 0.01 : 0.03;
}

/* GMP's operations a second, on enough of them that starting the threads does not show. */
static double time_gmp(struct integer_trial *trial, double seconds)
{
    const struct job job = gmp_job(trial);
    trial->gmp_count = (size_t)omp_get_max_threads();
    /* The lesser of two, since one that had to wake the threads would end the search early. */
    while (fmin(time_batch(&job, 1), time_batch(&job, 1)) < seconds / 15) trial->gmp_count *= 4;
    return (double)trial->gmp_count / time_job(job, seconds);
}

static bool run_row(const struct options *options, struct row *row, double bandwidth)
{
    const struct subject *subject = &subjects[row->operation];
    struct integer_trial trial;
    integer_trial_init(&trial, row->shape);
    struct record record = {
        .section = "integers",
        .operation = row->shape.op->name,
        .bits = row->shape.bits,
        .count = (size_t)integer_operation_count(&trial),
        .bytes = subject->bound == MEMORY ? integer_bytes_moved(&trial) : 0,
        .bandwidth = bandwidth,
        .cgbn = on_card() ? cgbn_rate(subject->cgbn, row->shape.bits) : 0,
        .mpfr = options->mpfr ? time_gmp(&trial, budget(options)) : 0,
    };

    printf("%6d %-12s %9zu", row->shape.bits, record.operation, row->shape.count);
    double best = INFINITY;
    bool all_right = true;
    for (int column = 0; column < column_count(options); column++) {
        const struct column forced = column_at(options, column);
        force(options, forced);
        spoil_integers(&trial);
        record.seconds = time_job(integer_job(&trial), budget(options));
        const bool right = integers_are_right(&trial);
        record.lanes = forced.lanes;
        record.method = method_name(forced);
        record.check = right ? "ok" : "WRONG";
        csv_write(&record);
        if (right) {
            print_ratio((double)record.count / 1e6, record.seconds);
            best = fmin(best, record.seconds);
        } else {
            printf(" %9s", record.check);
            all_right = false;
        }
    }
    row->rate = (double)record.count / best;
    print_ratio(100 * record.bytes / best, bandwidth);
    print_ratio(row->rate, record.cgbn);
    print_ratio(record.mpfr, 1e6);
    print_ratio(row->rate, record.mpfr);
    putchar('\n');
    integer_trial_clear(&trial);
    return all_right;
}

static double rate_at_curve_width(const struct row *rows, int count, enum integer_operation operation)
{
    for (int i = 0; i < count; i++)
        if (rows[i].operation == operation && rows[i].shape.bits == CURVE_BITS) return rows[i].rate;
    return 0;
}

static void print_special_primes(const struct row *rows, int count)
{
    const double general = rate_at_curve_width(rows, count, INTEGER_MULMOD_CHAIN);
    for (enum integer_operation operation = INTEGER_SM2_CHAIN; operation <= INTEGER_P256_CHAIN; operation++) {
        const double special = rate_at_curve_width(rows, count, operation);
        if (general > 0 && special > 0)
            printf("%s is %.2f times as fast as mulmod_chain.\n", integer_operations[operation].name,
                   special / general);
    }
}

static void print_notes(const struct options *options)
{
    puts("\nmul is the whole product, and divrem and sqrtrem take twice the width. divrem_ui divides by 1000003.\n"
         "Each element has its own odd modulus, but mulmod_chain has one for all, as do the chains of the two primes.\n"
         "A chain is x = x y in a recorded loop, counted in products. powm has a full exponent for each element.\n"
         "powm_sec is the same for secrets, beside mpz_powm_sec.\n"
         "powm_crt has one key, of random odd numbers. ec_ is mpa_ec_mul, with a point and a scalar for each element.\n"
         "% of bw: bytes read and written, against the bandwidth above. An element is rounded up to 16 bytes.\n"
         "x CGBN: against figures measured separately on an H100 or H200, and not in this run.");
    if (options->mpfr)
        printf("GMP: a plain OpenMP loop on %d threads, over operands that stay in the cache. A chain's product is\n"
               "  mpz_mul and mpz_tdiv_r, and a point's multiple is by doubling and adding.\n",
               omp_get_max_threads());
    if (column_count(options) > 1) puts("The ratios are those of the fastest column.");
}

/* It is 0 if no row needs it. */
static double bandwidth_for(const struct options *options, const struct row *rows, int count)
{
    for (int i = 0; i < count; i++)
        if (subjects[rows[i].operation].bound == MEMORY) return report_bandwidth(operand_bytes(options));
    return 0;
}

bool run_integers(const struct options *options)
{
    struct row *rows = allocate((size_t)options->integer_ops.length * LIST_CAPACITY, sizeof *rows);
    const int count = list_rows(options, rows);
    const double start = now();
    for (int column = 0; fpi_gpu_driver() && column < column_count(options); column++) {
        force(options, column_at(options, column));
        precompile_rows(rows, count);
    }
    if (fpi_gpu_driver()) printf("\nThe kernels for integers were built in %.1f s.\n", now() - start);
    const double bandwidth = bandwidth_for(options, rows, count);

    printf("\nMillions of operations on integers a second\n%6s %-12s %9s", "bits", "op", "count");
    for (int column = 0; column < column_count(options); column++) print_column_name(column_at(options, column));
    printf(" %9s %9s %9s %9s\n", "% of bw", "x CGBN", "GMP", "speed-up");
    bool right = true;
    for (int i = 0; i < count; i++) right &= run_row(options, &rows[i], bandwidth);
    force(options, default_column);
    print_special_primes(rows, count);
    print_notes(options);
    free(rows);
    return right;
}
