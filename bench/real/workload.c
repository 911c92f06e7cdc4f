/* The workload of Table 4.3 in N. Emmart, "A Study of High Performance Multiple Precision Arithmetic on Graphics
 * Processing Units" (2018): its array lengths, its arithmetic, and the mean of ten runs. */
#include <omp.h>
#include <string.h>

#include "harness/csv.h"
#include "harness/precompile.h"
#include "harness/sections.h"
#include "harness/trial.h"

enum { SIZES = 8, RUNS = 10, QUICK_DIVISOR = 100, SMALL_POOL = 4099 };

static const struct list precisions = {SIZES, {1024, 2048, 3072, 4096, 5120, 6144, 7168, 8192}};
static const size_t lengths[SIZES] = {1000000, 500000, 500000, 500000, 100000, 100000, 100000, 100000};
static const char *const names[] = {"add", "sub", "mul", "div", "sqrt"};

/* Those of the table's operations that the command line keeps. */
static struct list chosen_operations(const struct options *options)
{
    struct list ops = {0};
    for (int i = 0; i < options->ops.length; i++)
        for (size_t k = 0; k < sizeof names / sizeof *names; k++)
            if (strcmp(operations[options->ops.item[i]].name, names[k]) == 0)
                ops.item[ops.length++] = options->ops.item[i];
    return ops;
}

static double mean_seconds(struct job job)
{
    time_batch(&job, 1);
    return time_batch(&job, RUNS);
}

static bool run_row(const struct trial *trial, bool with_mpfr)
{
    const struct data *data = trial->data;
    spoil_sample(trial);
    const double seconds = mean_seconds(library_job(trial));
    const bool right = sample_is_right(trial);
    const double mpfr_seconds = with_mpfr ? mean_seconds(mpfr_job(trial)) : 0;

    printf("%6ld %-5s %9zu %10.3f", data->bits, trial->op->name, data->count, 1e3 * seconds);
    if (with_mpfr) printf(" %10.2f %9.2f", 1e3 * mpfr_seconds, mpfr_seconds / seconds);
    puts(right ? "" : "  WRONG");
    csv_write(&(struct record){
        .section = "workload",
        .operation = trial->op->name,
        .data = data_names[data->kind],
        .mode = trial->mode->name,
        .bits = data->bits,
        .count = data->count,
        .seconds = seconds,
        .bytes = bytes_moved(trial),
        .mpfr = with_mpfr ? (double)data->count / mpfr_seconds : 0,
        .check = right ? "ok" : "WRONG",
    });
    return right;
}

bool run_workload(const struct options *options)
{
    const struct list ops = chosen_operations(options);
    size_t counts[SIZES];
    for (int i = 0; i < SIZES; i++)
        counts[i] = options->count ? options->count : lengths[i] / (options->quick ? QUICK_DIVISOR : 1);
    precompile(&ops, &precisions, counts, RANDOM);

    printf("\nThe workload of Emmart's Table 4.3%s: milliseconds a call, the mean of %d\n%6s %-5s %9s %10s",
           options->count || options->quick ? ", at other lengths" : "", RUNS, "bits", "op", "count", "fpa");
    if (options->mpfr) printf(" %10s %9s   (MPFR on %d threads)", "MPFR", "speed-up", omp_get_max_threads());
    putchar('\n');

    bool right = true;
    for (int i = 0; i < SIZES; i++) {
        struct data data;
        data_init(&data, RANDOM, precisions.item[i], counts[i], options->mpfr ? counts[i] : SMALL_POOL);
        for (int op = 0; op < ops.length; op++) {
            const struct trial trial = make_trial(&operations[ops.item[op]], &roundings[0], &data);
            right &= run_row(&trial, options->mpfr);
        }
        data_clear(&data);
    }
    return right;
}
