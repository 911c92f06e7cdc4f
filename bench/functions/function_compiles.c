/* The time of an elementary function's first call, in a process whose kernel cache is empty. */
#include "functions/function_operations.h"
#include "gpu/runtime/hooks.h"
#include "harness/children.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/sections.h"

static const char *const usual_functions[] = {"exp", "sin", "atan", "pow", "asinh"};
static const struct list usual_bits = {5, {128, 1024, 1400, 4096, 8192}};

/* In memory that the children share. */
struct function_compiles {
    const struct options *options;
    struct list functions, bits;
    double seconds[LIST_CAPACITY][LIST_CAPACITY]; /* by precision, and then by function */
};

static void measure(void *context, int child)
{
    struct function_compiles *compiles = context;
    /* Backwards, so that the slowest start first. */
    const int task = compiles->bits.length * compiles->functions.length - 1 - child;
    const int row = task / compiles->functions.length, column = task % compiles->functions.length;
    require(fpa_sync());
    if (!fpi_gpu_driver()) return;
    compiles->seconds[row][column] =
        prime_function(compiles->options, &timed_functions[compiles->functions.item[column]], compiles->bits.item[row]);
}

struct function_compiles *measure_function_compiles(const struct options *options)
{
    struct function_compiles *compiles = map_shared(sizeof *compiles);
    compiles->options = options;
    compiles->bits = options->bits_given || options->quick ? options->bits[FUNCTIONS] : usual_bits;
    if (options->functions_given)
        compiles->functions = options->functions;
    else
        for (size_t i = 0; i < sizeof usual_functions / sizeof *usual_functions; i++)
            compiles->functions.item[compiles->functions.length++] = function_index(usual_functions[i]);

    char *caches = make_caches();
    const bool succeeded = run_children(caches, compiles->bits.length * compiles->functions.length, measure, compiles);
    remove_caches(caches);
    if (!succeeded) fail("a process that measures the first call of a function failed");
    return compiles;
}

static void print_table(const struct function_compiles *compiles)
{
    const struct list *functions = &compiles->functions;
    printf("\nFirst calls of functions with an empty kernel cache: seconds, a process for each, up to %d at once\n%6s",
           children_at_once(), "bits");
    for (int i = 0; i < functions->length; i++) printf(" %9s", timed_functions[functions->item[i]].name);
    putchar('\n');
    for (int row = 0; row < compiles->bits.length; row++) {
        printf("%6d", compiles->bits.item[row]);
        for (int i = 0; i < functions->length; i++) {
            printf(" %9.2f", compiles->seconds[row][i]);
            csv_write(&(struct record){
                .section = "function_compiles",
                .operation = timed_functions[functions->item[i]].name,
                .bits = compiles->bits.item[row],
                .seconds = compiles->seconds[row][i],
            });
        }
        putchar('\n');
    }
}

void report_function_compiles(struct function_compiles *compiles)
{
    if (fpi_gpu_driver())
        print_table(compiles);
    else
        puts("\nThe CPU back end compiles nothing for a function.");
    unmap_shared(compiles, sizeof *compiles);
}
