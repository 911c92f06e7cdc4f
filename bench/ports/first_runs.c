/* Whole programs: MPFR, a first run and a warm one, in a process for each that starts with an empty kernel cache. */
#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

#include "bodies/tables.h"
#include "gpu/runtime/hooks.h"
#include "harness/children.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"
#include "ports/port.h"

struct row {
    const struct options *options;
    const struct port *port;
    fpa_prec_t bits;         /* 0 for the port's own */
    const struct run *plain; /* in the process that measures */
    double mpfr, first, warm;
    uint64_t first_on_host, warm_on_host; /* the second is that of the latest run */
    bool right;
};

struct first_runs {
    int count;
    struct row rows[LIST_CAPACITY * LIST_CAPACITY];
};

/* A halving takes the size; or for one orbit, the order; or for a transform or a quadrature, the count of points. */
static struct sizes sizes_of(const struct row *row)
{
    const struct port *port = row->port;
    const bool is_small = row->options->quick;
    struct sizes sizes = is_small ? port->small : port->full;
    if (sizes.size == 0 && sizes.steps == 0) sizes = is_small ? port->original->small : port->original->full;
    if (row->bits) sizes.bits = row->bits;
    for (int k = 0; k < row->options->halvings; k++) {
        if (sizes.size > 1)
            sizes.size = (sizes.size + 1) / 2;
        else if (sizes.order > 2)
            sizes.order = sizes.size ? sizes.order / 2 : sizes.order - 1;
        else if (sizes.steps > 1)
            sizes.steps--;
    }
    return sizes;
}

/* Makes the inputs, and returns the time of the rest. A null `loop` is the original's. */
static double time_run(struct run *run, const struct row *row, void (*loop)(struct run *run), enum way way)
{
    require(start_run(run, row->port->original, sizes_of(row), loop ? BY_OPENMP : way));
    const double start = now();
    if (loop)
        loop(run);
    else
        require(row->port->original->loop(run));
    const double seconds = now() - start;
    clear_handles();
    return seconds;
}

static double time_port(void *context)
{
    struct row *row = context;
    struct run run;
    const uint64_t before = fpa_left_to_host();
    const double seconds = time_run(&run, row, row->port->by_fpa, BY_PARALLEL_FOR);
    row->warm_on_host = fpa_left_to_host() - before;
    row->right &= run_is_right(row->port->name, &run, row->plain);
    clear_run(&run);
    return seconds;
}

static void measure(void *context, int index)
{
    (void)index;
    struct row *row = context;
    setenv("FPA_COMPILE_HELPER", BUILT_HELPER, false); /* this program is linked statically */
    struct run plain;
#pragma omp parallel
    (void)now(); /* starts OpenMP's threads */
    row->mpfr = time_run(&plain, row, row->port->by_mpfr, BY_OPENMP);
    row->mpfr *= (double)stride_of(&plain);
    if (row->port->by_exact_dots) {
        clear_run(&plain);
        time_run(&plain, row, row->port->by_exact_dots, BY_OPENMP);
    }

    new_array(1, 64); /* starts the driver */
    require(fpa_sync());
    row->right = true;
    row->plain = &plain;
    row->first = time_port(row);
    row->first_on_host = row->warm_on_host;

    /* A run that has its first kernels may order further ones. */
    for (uint64_t seen = 0, ordered; (ordered = fpi_gpu_finish_orders()) > seen; seen = ordered) time_port(row);
    row->warm = median_of_runs(time_port, row);
    row->plain = NULL;
    row->bits = plain.sizes.bits;
}

struct first_runs *measure_first_runs(const struct options *options)
{
    struct first_runs *runs = map_shared(sizeof *runs);
    const struct list bits = options->bits_given ? options->bits[FIRST_RUNS] : (struct list){1, {0}};
    for (int i = 0; i < options->ports.length; i++) {
        for (int k = 0; k < bits.length; k++) {
            struct row *row = &runs->rows[runs->count++];
            *row = (struct row){options, ports[options->ports.item[i]], .bits = bits.item[k]};
            char *cache = make_caches();
            const bool succeeded = run_children(cache, 1, measure, row);
            remove_caches(cache);
            if (!succeeded) fail("the process that measures %s failed", row->port->name);
        }
    }
    return runs;
}

static void report_row(const struct row *row)
{
    printf("%-17s %5ld", row->port->name, row->bits);
    print_ratio(row->mpfr, 1);
    print_ratio(row->first, 1);
    print_ratio(row->warm, 1);
    print_ratio(row->mpfr, row->first);
    print_ratio(row->mpfr, row->warm);
    printf(" %11" PRIu64 " %11" PRIu64 "%s\n", row->first_on_host, row->warm_on_host, row->right ? "" : " WRONG");
    for (int is_warm = 0; is_warm < 2; is_warm++)
        csv_write(&(struct record){.section = is_warm ? "warm_run" : "first_run",
                                   .operation = row->port->name,
                                   .data = (is_warm ? row->warm_on_host : row->first_on_host) ? "partly_on_cpu" : NULL,
                                   .bits = row->bits,
                                   .count = 1,
                                   .seconds = is_warm ? row->warm : row->first,
                                   .mpfr = 1 / row->mpfr,
                                   .check = row->right ? "ok" : "WRONG"});
}

bool report_first_runs(struct first_runs *runs)
{
    const char *setting = getenv("FPA_BACKEND");
    printf("\nWhole programs under FPA_BACKEND=%s: seconds, with transfers but without the driver's start\n",
           setting && *setting ? setting : "auto");
    printf("%-17s %5s %9s %9s %9s %9s %9s %11s %11s\n", "program", "bits", "MPFR", "first run", "warm", "first x",
           "warm x", "first CPU", "warm CPU");
    bool right = true;
    for (int i = 0; i < runs->count; i++) {
        report_row(&runs->rows[i]);
        right &= runs->rows[i].right;
    }
    printf("\nMPFR: an OpenMP loop on %d threads. Where that is long, a sample is timed and scaled.\n",
           omp_get_max_threads());
    puts("x: the speed-up over MPFR. CPU: the elements that a GPU back end left to the CPU in that run.");
    unmap_shared(runs, sizeof *runs);
    return right;
}
