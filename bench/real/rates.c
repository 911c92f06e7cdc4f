/* Each operation by precision: its rate, and that beside the bandwidth, CGBN and MPFR. */
#include <math.h>
#include <omp.h>

#include "gpu/runtime/hooks.h"
#include "harness/bandwidth.h"
#include "harness/cgbn.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/precompile.h"
#include "harness/sections.h"
#include "harness/trial.h"

enum { POOL_BYTES = 32 << 20, SMALL_POOL_BYTES = 1 << 20 };

/* The seconds for one figure. On the CPU the library and MPFR differ by little, so that takes more samples. */
static double budget(const struct options *options)
{
    return (fpi_gpu_driver() ? 0.04 : 0.2) / (options->quick ? 4 : 1);
}

/* On the CPU both sides compute the same distinct values. For a card, the pool is what MPFR is timed on. */
static size_t distinct_count(const struct options *options, fpa_prec_t bits, size_t count)
{
    if (!fpi_gpu_driver()) return count;
    return (options->mpfr ? POOL_BYTES : SMALL_POOL_BYTES) / (significand_bytes(bits) + sizeof(mpfr_t)) | 1;
}

/* MPFR's operations a second, on as much of the pool as five passes over it can cover in the budget. */
static double time_mpfr(struct trial trial, double seconds)
{
    const size_t pool = trial.mpfr_count;
    struct job job = mpfr_job(&trial);
    for (size_t count = 4 * (size_t)omp_get_max_threads();; count *= 2) {
        trial.mpfr_count = count < pool ? count : pool;
        /* The lesser of two, since one that had to wake the threads or touch new pages would end the search early. */
        if (count >= pool || fmin(time_batch(&job, 1), time_batch(&job, 1)) > seconds / 10) break;
    }
    time_jobs(&job, 1, seconds / 2);
    return (double)trial.mpfr_count / job.seconds;
}

static void print_heading(const struct options *options, enum data_kind kind)
{
    printf("\nMillions of operations a second on %s data\n%6s %-7s %-4s %9s", data_names[kind], "bits", "op", "mode",
           "count");
    for (int column = 0; column < column_count(options); column++) print_column_name(column_at(options, column));
    printf(" %9s %9s %9s %9s\n", "% of bw", "x CGBN", "MPFR", "speed-up");
}

static bool run_row(const struct options *options, const struct trial *trial, double bandwidth)
{
    const struct data *data = trial->data;
    const double count = (double)data->count;
    const bool side_by_side = options->mpfr && !fpi_gpu_driver();
    struct record record = {
        .section = "rates",
        .operation = trial->op->name,
        .data = data_names[data->kind],
        .mode = trial->mode->name,
        .bits = data->bits,
        .count = data->count,
        .bytes = bytes_moved(trial),
        .bandwidth = bandwidth,
        .cgbn = on_card() ? cgbn_rate(trial->op->cgbn, data->bits) : 0,
        .mpfr = options->mpfr && !side_by_side ? time_mpfr(*trial, budget(options)) : 0,
    };

    printf("%6ld %-7s %-4s %9zu", data->bits, record.operation, record.mode, data->count);
    double best = INFINITY;
    bool all_right = true;
    for (int column = 0; column < column_count(options); column++) {
        const struct column forced = column_at(options, column);
        force(options, forced);
        spoil_sample(trial);
        struct job jobs[] = {library_job(trial), mpfr_job(trial)};
        time_jobs(jobs, side_by_side ? 2 : 1, budget(options));
        const bool right = sample_is_right(trial);

        record.lanes = forced.lanes;
        record.method = method_name(forced);
        record.seconds = jobs[0].seconds;
        record.check = right ? "ok" : "WRONG";
        if (side_by_side) record.mpfr = count / jobs[1].seconds;
        csv_write(&record);
        if (right) {
            print_ratio(count / 1e6, record.seconds);
            best = fmin(best, record.seconds);
        } else {
            printf(" %9s", record.check);
            all_right = false;
        }
    }
    print_ratio(100 * record.bytes / best, bandwidth);
    print_ratio(count / best, record.cgbn);
    print_ratio(record.mpfr, 1e6);
    print_ratio(count / best, record.mpfr);
    putchar('\n');
    return all_right;
}

static bool run_table(const struct options *options, enum data_kind kind, double bandwidth)
{
    size_t counts[LIST_CAPACITY];
    for (int i = 0; i < options->bits[RATES].length; i++)
        counts[i] = element_count(options, options->bits[RATES].item[i]);
    for (int column = 0; column < column_count(options); column++) {
        force(options, column_at(options, column));
        precompile(&options->ops, &options->bits[RATES], counts, kind);
    }

    print_heading(options, kind);
    bool right = true;
    for (int i = 0; i < options->bits[RATES].length; i++) {
        const fpa_prec_t bits = options->bits[RATES].item[i];
        struct data data;
        data_init(&data, kind, bits, counts[i], distinct_count(options, bits, counts[i]));
        for (int op = 0; op < options->ops.length; op++) {
            if (!is_possible(&operations[options->ops.item[op]], bits)) continue;
            for (int mode = 0; mode < options->modes.length; mode++) {
                const struct trial trial =
                    make_trial(&operations[options->ops.item[op]], &roundings[options->modes.item[mode]], &data);
                right &= run_row(options, &trial, bandwidth);
            }
        }
        data_clear(&data);
    }
    return right;
}

static void print_notes(const struct options *options)
{
    puts(
        "\n% of bw: bytes read and written, against the bandwidth above. An element is its significand, rounded up to\n"
        "  16 bytes, plus 4.");
    puts("x CGBN: against CGBN's unrounded integers, measured separately on an H100 or H200, and not in this run.");
    if (options->mpfr)
        printf("MPFR: a plain OpenMP loop on %d threads, over %s.\n", omp_get_max_threads(),
               fpi_gpu_driver() ? "at most 32 MiB of each operand" : "the same values, in turns with the library");
    if (column_count(options) > 1)
        puts("The ratios are those of the fastest column. The library raises lanes that are too few for a precision,\n"
             "  and takes the exact method where the layout or the card does not allow the one asked for.");
}

bool run_rates(const struct options *options)
{
    const double bandwidth = report_bandwidth(operand_bytes(options));
    bool right = true;
    for (int i = 0; i < options->data.length; i++)
        right &= run_table(options, (enum data_kind)options->data.item[i], bandwidth);
    force(options, default_column);
    print_notes(options);
    return right;
}
