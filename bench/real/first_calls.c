/* The time of a first call: in a process whose kernel cache is empty, and then in another that finds it filled. */
#include "gpu/runtime/hooks.h"
#include "harness/children.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/operations.h"
#include "harness/sections.h"
#include "harness/timing.h"

enum { MOST_BITS = 8192 };
enum cache { EMPTY, FILLED, CACHE_STATES };

/* What one child measures: each operation at one precision. */
struct process {
    double seconds[LIST_CAPACITY];
    unsigned compiled, read;
};

/* In memory that the children share. */
struct first_calls {
    const struct options *options;
    enum cache cache; /* for the children that run now */
    struct list bits;
    struct process processes[CACHE_STATES][LIST_CAPACITY];
};

static void measure(void *context, int row)
{
    struct first_calls *calls = context;
    const struct options *options = calls->options;
    const fpa_prec_t bits = calls->bits.item[row];
    struct process *process = &calls->processes[calls->cache][row];
    require(fpa_sync());
    if (!fpi_gpu_driver()) return;

    const size_t usual = element_count(options, bits);
    const size_t count = usual < LONG_ARRAY ? usual : LONG_ARRAY;
    fpa_t result, product, source;
    require(fpa_init(result, count, bits));
    require(fpa_init(product, count, 2 * bits));
    require(fpa_init(source, count, bits));
    fpa_srcptr sources[MOST_SOURCES];
    for (int k = 0; k < MOST_SOURCES; k++) sources[k] = source;

    for (int op = 0; op < options->ops.length; op++) {
        require(fpa_sync());
        const double start = now();
        require(call_library(&operations[options->ops.item[op]], result, product, sources, FPA_RNDN));
        process->seconds[op] = now() - start;
    }
    require(fpa_sync());
    fpi_gpu_kernel_counts(&process->compiled, &process->read);
    fpa_clear(result);
    fpa_clear(product);
    fpa_clear(source);
}

struct first_calls *measure_first_calls(const struct options *options)
{
    struct first_calls *calls = map_shared(sizeof *calls);
    calls->options = options;
    for (int i = 0; i < options->bits[CALLS].length; i++)
        if (options->bits[CALLS].item[i] <= MOST_BITS)
            calls->bits.item[calls->bits.length++] = options->bits[CALLS].item[i];

    char *caches = make_caches();
    calls->cache = EMPTY;
    bool succeeded = run_children(caches, calls->bits.length, measure, calls);
    calls->cache = FILLED;
    succeeded = succeeded && run_children(caches, calls->bits.length, measure, calls);
    remove_caches(caches);
    if (!succeeded) fail("a process that measures first calls failed");
    return calls;
}

static void report_table(const struct options *options, const struct first_calls *calls, enum cache cache)
{
    printf("\nFirst calls %s: milliseconds, a process for each precision, up to %d at once\n%6s",
           cache == EMPTY ? "with an empty kernel cache" : "in a later process", children_at_once(), "bits");
    for (int op = 0; op < options->ops.length; op++) printf(" %8s", operations[options->ops.item[op]].name);
    printf(" %9s %7s\n", "compiled", "cached");

    for (int row = 0; row < calls->bits.length; row++) {
        const struct process *process = &calls->processes[cache][row];
        printf("%6d", calls->bits.item[row]);
        for (int op = 0; op < options->ops.length; op++) {
            printf(" %8.1f", 1e3 * process->seconds[op]);
            csv_write(&(struct record){
                .section = cache == EMPTY ? "first_call_compiled" : "first_call_cached",
                .operation = operations[options->ops.item[op]].name,
                .bits = calls->bits.item[row],
                .seconds = process->seconds[op],
            });
        }
        printf(" %9u %7u\n", process->compiled, process->read);
    }
}

void report_first_calls(const struct options *options, struct first_calls *calls)
{
    if (fpi_gpu_driver() && calls->bits.length > 0) {
        report_table(options, calls, EMPTY);
        report_table(options, calls, FILLED);
    }
    unmap_shared(calls, sizeof *calls);
}
