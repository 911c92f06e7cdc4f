/* Each elementary function by precision: its rate beside MPFR's and FLINT's, and what it leaves to the host. */
#include <inttypes.h>
#include <omp.h>

#include "functions/function_trial.h"
#include "gpu/runtime/hooks.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/sections.h"
#include "peers/flint_columns.h"

/* Compiles on all cores what the table would compile one by one: backwards, so that the slowest start first. */
static void precompile_functions(const struct options *options)
{
    const struct list *bits = &options->bits[FUNCTIONS];
    const int count = options->functions.length;
    if (!fpi_gpu_driver()) return;
#pragma omp parallel for schedule(dynamic)
    for (int task = bits->length * count - 1; task >= 0; task--) {
        const struct timed_function *f = &timed_functions[options->functions.item[task % count]];
        if (!f->on_host) prime_function(options, f, bits->item[task / count]);
    }
}

static bool run_row(const struct options *options, const struct timed_function *f, struct function_data *data)
{
    const double budget = options->quick ? 0.01 : 0.03;
    const struct function_outcome outcome = time_function(f, data, budget);
    struct flint_outcome flint = {0};
    if (runs_flint(options)) flint = time_flint_function(f, data, budget);
    const struct record record = {
        .section = "functions",
        .operation = f->name,
        .bits = data->bits,
        .count = data->count,
        .seconds = outcome.seconds,
        .mpfr = options->mpfr ? mpfr_function_rate(f, data, budget) : 0,
        .flint = flint.rate,
        .check = outcome.right ? "ok" : "WRONG",
    };
    csv_write(&record);

    const double rate = outcome.right ? (double)data->count / outcome.seconds : 0;
    printf("%6ld %-11s %9zu", data->bits, f->name, data->count);
    if (outcome.right)
        print_ratio(rate, 1e6);
    else
        printf(" %9s", record.check);
    print_ratio(record.mpfr, 1e6);
    print_ratio(rate, record.mpfr);
    printf(" %9" PRIu64, outcome.left_to_host);
    if (runs_flint(options)) print_flint_rate(flint, rate, 1e-6);
    putchar('\n');
    return outcome.right && !flint.wrong;
}

static bool run_precision(const struct options *options, fpa_prec_t bits, bool with_host)
{
    struct function_data data = {0};
    bool right = true;
    for (int i = 0; i < options->functions.length; i++) {
        const struct timed_function *f = &timed_functions[options->functions.item[i]];
        if (f->on_host && !with_host) continue;
        const size_t count = function_count(options, f, bits);
        if (count != data.count) {
            function_data_clear(&data);
            function_data_init(&data, bits, count);
        }
        right &= run_row(options, f, &data);
    }
    function_data_clear(&data);
    return right;
}

bool run_functions(const struct options *options)
{
    precompile_functions(options);
    printf("\nMillions of values of functions a second\n%6s %-11s %9s %9s %9s %9s %9s", "bits", "function", "count",
           "fpa", "MPFR", "speed-up", "to host");
    if (runs_flint(options)) printf(" %9s %9s", "FLINT", "x FLINT");
    putchar('\n');
    bool right = true;
    for (int i = 0; i < options->bits[FUNCTIONS].length; i++)
        right &= run_precision(options, options->bits[FUNCTIONS].item[i], i == 0);

    printf("\nArguments have full significands and sizes from 2^-7 to 2^7, within the function's domain. An array\n"
           "  repeats after %d of them. pow_ui and compound_si raise to 17, and pow_si to -17. rootn_ui and jn have "
           "order 5,\n"
           "  and sinu and atanu work in degrees.\n",
           DISTINCT_ARGUMENTS);
    puts("kepler: solutions of Kepler's equation, by log2(bits) steps of Newton's method in a recorded loop.");
    puts("to host: the elements of one call that a GPU left to MPFR.");
    if (options->mpfr)
        printf("MPFR: a plain loop over the same arguments on each of %d threads.\n", omp_get_max_threads());
    print_flint_note(options, "  It runs the same loop over Arb's functions, where Arb has them.\n");
    return right;
}
