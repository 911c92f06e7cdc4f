/* The tables for huge integers. Their sizes include those of Tables 5.2 to 5.4 of N. Emmart's dissertation (2018). */
#include <inttypes.h>
#include <math.h>
#include <omp.h>

#include "gpu/runtime/hooks.h"
#include "harness/bandwidth.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/data.h"
#include "harness/sections.h"
#include "huge/huge_trial.h"

#define TWO_TO(exponent) (UINT64_C(1) << (exponent))

enum { SIZES_IN_OCTAVE = 16, LONGEST_CHAIN = 100000000, EMULATED_EXPONENT_BITS = 3 };

struct section_run {
    const struct options *options;
    const char *name; /* of the table at hand, in the CSV file */
    double bandwidth; /* 0 until a table needs it */
    bool right;
};

/* GMP is timed up to these sizes. Over them it takes too long, or its operands take too long to fetch. */
static uint64_t most_for_gmp(enum huge_operation operation)
{
    if (operation == HUGE_MUL) return TWO_TO(30);
    if (operation == HUGE_SQR) return TWO_TO(26);
    if (operation == HUGE_POWM) return TWO_TO(20);
    if (operation == HUGE_ADD) return TWO_TO(31);
    if (operation == HUGE_IMPORT || operation == HUGE_EXPORT) return TWO_TO(30);
    return huge_operations[operation].traffic ? TWO_TO(28) : TWO_TO(24);
}

static double bytes_moved(const struct huge_shape *shape)
{
    return huge_operations[shape->operation].traffic * (double)shape->bits / 8;
}

/* Also records it. `data` may be null. */
static struct huge_result measure(struct section_run *run, struct huge_shape shape, const char *data)
{
    shape.gmp = shape.gmp && run->options->mpfr && shape.bits <= most_for_gmp(shape.operation);
    const struct huge_result result = run_huge_trial(&shape, run->options->quick ? 0.01 : 0.03);
    run->right &= result.right;
    if (result.seconds > 0)
        csv_write(&(struct record){.section = run->name,
                                   .operation = huge_operations[shape.operation].name,
                                   .data = data,
                                   .bits = (fpa_prec_t)shape.bits,
                                   .count = shape.batch ? shape.batch : 1,
                                   .seconds = result.seconds,
                                   .bytes = bytes_moved(&shape),
                                   .bandwidth = huge_operations[shape.operation].traffic > 1 ? run->bandwidth : 0,
                                   .mpfr = result.gmp_rate,
                                   .check = result.right ? "ok" : "WRONG"});
    return result;
}

/* ---- Columns ---- */

/* As --bits takes it. */
static void print_size(uint64_t bits)
{
    char text[24];
    if ((bits & (bits - 1)) == 0)
        snprintf(text, sizeof text, "2^%d", __builtin_ctzll(bits));
    else if (bits % 1024 == 0)
        snprintf(text, sizeof text, "%" PRIu64 "K", bits / 1024);
    else
        snprintf(text, sizeof text, "%" PRIu64, bits);
    printf(" %9s", text);
}

/* The library's own figure, or why there is none. */
static void print_figure(struct huge_result result, double numerator, double denominator)
{
    if (result.right && result.seconds > 0)
        print_ratio(numerator, denominator);
    else
        printf(" %9s", result.right ? "no memory" : "WRONG");
}

/* Milliseconds, GMP's, and the speed-up. */
static void print_times(struct huge_result result)
{
    print_figure(result, 1e3 * result.seconds, 1);
    print_ratio(1e3, result.gmp_rate);
    print_ratio(1, result.gmp_rate * result.seconds);
}

/* GB/s, the share of the bandwidth, and GMP's GB/s if the shape has it. */
static void measure_traffic(struct section_run *run, struct huge_shape shape, const char *data)
{
    const struct huge_result result = measure(run, shape, data);
    print_figure(result, bytes_moved(&shape) / 1e9, result.seconds);
    print_ratio(100 * bytes_moved(&shape), result.seconds * run->bandwidth);
    if (shape.gmp) print_ratio(bytes_moved(&shape) * result.gmp_rate, 1e9);
}

static void start_row(uint64_t bits, enum huge_operation operation)
{
    print_size(bits);
    printf(" %9s", huge_operations[operation].name);
}

/* ---- The rows of each table for one size ---- */

static void product_rows(struct section_run *run, uint64_t bits)
{
    const struct huge_result product = measure(run, (struct huge_shape){HUGE_MUL, bits, .gmp = true}, NULL);
    const struct huge_result square = measure(run, (struct huge_shape){HUGE_SQR, bits, .gmp = true}, NULL);
    print_size(bits);
    print_times(product);
    print_times(square);
    print_ratio(100 * square.seconds, product.seconds);
    putchar('\n');
}

static void batch_rows(struct section_run *run, uint64_t bits)
{
    const size_t filling = (operand_bytes(run->options) - 1) / significand_bytes((fpa_prec_t)bits) + 1;
    const size_t count = run->options->count ? run->options->count : filling;
    const struct huge_result result =
        measure(run, (struct huge_shape){HUGE_MUL, bits, .batch = count, .gmp = true}, NULL);
    print_size(bits);
    printf(" %9zu", count);
    print_figure(result, (double)count, result.seconds);
    print_ratio(result.gmp_rate, 1);
    print_ratio((double)count, result.seconds * result.gmp_rate);
    putchar('\n');
}

static void sweep_rows(struct section_run *run, uint64_t first)
{
    struct {
        uint64_t bits;
        double seconds; /* for each bit */
    } ends[2] = {{0, INFINITY}, {0, 0}};
    struct huge_result result = {.right = true};
    for (uint64_t i = 0; i <= SIZES_IN_OCTAVE; i++) {
        const uint64_t bits = first + first * i / SIZES_IN_OCTAVE;
        if (bits > HUGE_BITS_MAX) break;
        result = measure(run, (struct huge_shape){HUGE_MUL, .bits = bits}, NULL);
        if (!result.right || result.seconds == 0) break;
        const double seconds = result.seconds / (double)bits;
        for (int k = 0; k < 2; k++) {
            if (k ? seconds <= ends[k].seconds : seconds >= ends[k].seconds) continue;
            ends[k].bits = bits;
            ends[k].seconds = seconds;
        }
    }
    print_size(first);
    for (int k = 0; k < 2 && result.right && result.seconds > 0; k++) {
        print_ratio(1e12 * ends[k].seconds, 1);
        print_size(ends[k].bits);
    }
    print_figure(result, ends[1].seconds, ends[0].seconds);
    putchar('\n');
}

static void unequal_rows(struct section_run *run, uint64_t bits)
{
    static const uint64_t shorter[] = {64, TWO_TO(10), TWO_TO(16), TWO_TO(22)};
    for (size_t i = 0; i < sizeof shorter / sizeof *shorter && shorter[i] < bits; i++) {
        char data[32];
        snprintf(data, sizeof data, "by_%" PRIu64, shorter[i]);
        print_size(bits);
        print_size(shorter[i]);
        print_times(measure(run, (struct huge_shape){HUGE_MUL, bits, .b_bits = shorter[i], .gmp = true}, data));
        putchar('\n');
    }
}

static void sum_rows(struct section_run *run, uint64_t bits)
{
    print_size(bits);
    for (enum huge_operation operation = HUGE_ADD; operation <= HUGE_XOR; operation++)
        measure_traffic(run, (struct huge_shape){operation, bits, .gmp = true}, NULL);
    putchar('\n');
}

static void carry_row(struct section_run *run, struct huge_shape shape, const char *data)
{
    start_row(shape.bits, shape.operation);
    printf(" %19s", data);
    measure_traffic(run, shape, data);
    putchar('\n');
}

static void carry_rows(struct section_run *run, uint64_t bits)
{
    for (uint64_t words = 10; words <= LONGEST_CHAIN && 32 * words < bits; words *= 10) {
        char data[32];
        snprintf(data, sizeof data, "%" PRIu64 "_words", words);
        carry_row(run, (struct huge_shape){HUGE_ADD, bits, .carries = CHAINS, .chain_words = words}, data);
    }
    for (enum huge_operation operation = HUGE_ADD; operation <= HUGE_SUB; operation++) {
        carry_row(run, (struct huge_shape){operation, bits, .carries = WHOLE_CARRIED}, "whole_with_carry");
        carry_row(run, (struct huge_shape){operation, bits, .carries = WHOLE_IDLE}, "whole_no_carry");
    }
}

static void linear_rows(struct section_run *run, uint64_t bits)
{
    for (enum huge_operation operation = HUGE_DIVREM_UI; operation <= HUGE_MUL_UI; operation++) {
        start_row(bits, operation);
        measure_traffic(run, (struct huge_shape){operation, bits, .gmp = true}, NULL);
        putchar('\n');
    }
}

static void timed_row(struct section_run *run, struct huge_shape shape)
{
    start_row(shape.bits, shape.operation);
    print_times(measure(run, shape, NULL));
    putchar('\n');
}

static void division_rows(struct section_run *run, uint64_t bits)
{
    for (enum huge_operation operation = HUGE_DIVREM; operation <= HUGE_MULMOD; operation++)
        timed_row(run, (struct huge_shape){operation, bits, .gmp = true});
}

static void power_rows(struct section_run *run, uint64_t bits)
{
    const bool emulated = fpi_gpu_driver() && !on_card();
    timed_row(run, (struct huge_shape){HUGE_POWM, bits, .b_bits = emulated ? EMULATED_EXPONENT_BITS : 0, .gmp = true});
}

static void transfer_rows(struct section_run *run, uint64_t bits)
{
    for (enum huge_operation operation = HUGE_IMPORT; operation <= HUGE_EXPORT; operation++) {
        const struct huge_shape shape = {operation, bits, .gmp = true};
        const struct huge_result result = measure(run, shape, NULL);
        start_row(bits, operation);
        print_figure(result, 1e3 * result.seconds, 1);
        print_ratio(bytes_moved(&shape) / 1e9, result.seconds);
        print_ratio(bytes_moved(&shape) * result.gmp_rate, 1e9);
        putchar('\n');
    }
}

/* ---- The tables ---- */

static const struct table {
    const char *title;
    const char *columns[11]; /* up to a null */
    void (*rows)(struct section_run *run, uint64_t bits);
    bool needs_bandwidth;
    uint64_t sizes[13]; /* for a full run on a card, up to a 0 */
} tables[HUGE_TABLES] = {
    [PRODUCT_TABLE] = {"One product and one square, in milliseconds",
                       {"bits", "mul", "GMP", "speed-up", "sqr", "GMP", "speed-up", "% of mul"},
                       product_rows,
                       .sizes = {384 << 10, 768 << 10, 1536 << 10, TWO_TO(21), TWO_TO(22), TWO_TO(23), TWO_TO(24),
                                 TWO_TO(26), TWO_TO(28), TWO_TO(30), TWO_TO(32), TWO_TO(33)}},
    [BATCH_TABLE] = {"Products a second in a batch, beside GMP on all threads",
                     {"bits", "count", "mul", "GMP", "speed-up"},
                     batch_rows,
                     .sizes = {65536, 65537, TWO_TO(17), TWO_TO(18), 384 << 10, 768 << 10, TWO_TO(20), 1536 << 10,
                               TWO_TO(21), TWO_TO(22), TWO_TO(23), TWO_TO(24)}},
    [SWEEP_TABLE] = {"One product, in picoseconds a bit, at 17 even steps from a size to its double",
                     {"from", "least", "at", "greatest", "at", "ratio"},
                     sweep_rows,
                     .sizes = {TWO_TO(22), TWO_TO(23), TWO_TO(24), TWO_TO(25), TWO_TO(26), TWO_TO(27), TWO_TO(28),
                               TWO_TO(29)}},
    [UNEQUAL_TABLE] = {"One product of unequal factors, in milliseconds",
                       {"bits", "by", "mul", "GMP", "speed-up"},
                       unequal_rows,
                       .sizes = {TWO_TO(28)}},
    [SUM_TABLE] = {"Sums of random numbers, in GB/s of two reads and a write",
                   {"bits", "add", "% of bw", "GMP", "sub", "% of bw", "GMP", "xor", "% of bw", "GMP"},
                   sum_rows,
                   .needs_bandwidth = true,
                   .sizes = {TWO_TO(22), TWO_TO(23), TWO_TO(24), TWO_TO(25), TWO_TO(26), TWO_TO(27), TWO_TO(28),
                             TWO_TO(29), TWO_TO(30), TWO_TO(31), TWO_TO(32), TWO_TO(33)}},
    [CARRY_TABLE] = {"Sums with long carries, in GB/s of two reads and a write; a word has 32 bits",
                     {"bits", "op", "", "chain", "GB/s", "% of bw"},
                     carry_rows,
                     .needs_bandwidth = true,
                     .sizes = {TWO_TO(31), TWO_TO(33)}},
    [LINEAR_TABLE] = {"Division and product by 1000003, equal numbers compared, and a shift, in GB/s of two numbers",
                      {"bits", "op", "GB/s", "% of bw", "GMP"},
                      linear_rows,
                      .needs_bandwidth = true,
                      .sizes = {TWO_TO(24), TWO_TO(28), TWO_TO(31), TWO_TO(33)}},
    [DIVISION_TABLE] = {"Quotients and roots of twice the bits, and modular products, in milliseconds",
                        {"bits", "op", "ms", "GMP", "speed-up"},
                        division_rows,
                        .sizes = {TWO_TO(20), TWO_TO(24), TWO_TO(28)}},
    [POWER_TABLE] = {"Powers with an exponent of 256 bits (3 on the emulator), in milliseconds",
                     {"bits", "op", "ms", "GMP", "speed-up"},
                     power_rows,
                     .sizes = {TWO_TO(17), TWO_TO(20)}},
    [TRANSFER_TABLE] = {"Import and export of one mpz_t, beside mpz_set in GB/s",
                        {"bits", "op", "ms", "GB/s", "mpz_set"},
                        transfer_rows,
                        .sizes = {TWO_TO(30)}},
};

static void run_table(struct section_run *run, enum huge_table index)
{
    static const uint64_t small_sizes[] = {TWO_TO(17), 0};
    const struct options *options = run->options;
    const struct table *table = &tables[index];
    if (table->needs_bandwidth && run->bandwidth == 0) run->bandwidth = report_bandwidth(operand_bytes(options));
    printf("\n%s\n", table->title);
    for (const char *const *column = table->columns; *column; column++) printf(" %9s", *column);
    putchar('\n');

    char name[32];
    snprintf(name, sizeof name, "huge_%s", huge_table_names[index]);
    run->name = name;
    const uint64_t *sizes = on_card() && !options->quick ? table->sizes : small_sizes;
    for (const uint64_t *bits = options->bits_given ? options->huge_bits : sizes; *bits; bits++)
        table->rows(run, *bits);
    run->name = NULL;
}

bool run_huge(const struct options *options)
{
    struct section_run run = {options, .right = residues_are_right(on_card() ? TWO_TO(26) + 1 : TWO_TO(17) + 1)};
    if (!run.right) puts("\nWRONG: mpa_divrem_ui differs from GMP, so the checks by residues below prove nothing.");
    for (int i = 0; i < options->tables.length; i++) run_table(&run, (enum huge_table)options->tables.item[i]);
    puts("\nK is 1024. Results are checked by their residues modulo three primes, and against GMP where it is timed.\n"
         "% of bw: against the bandwidth above, which numbers that fit the cache can pass.");
    if (options->mpfr)
        printf(
            "GMP has one thread, or %d for batches. A run of over 0.2 s is timed once, and the longest are left out.\n",
            omp_get_max_threads());
    return run.right;
}
