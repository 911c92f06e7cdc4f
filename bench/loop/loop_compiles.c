/* The time from fpa_loop_begin to the end of a loop's first pass, in a process whose kernel cache is empty. */
#include "gpu/runtime/hooks.h"
#include "harness/children.h"
#include "harness/csv.h"
#include "harness/data.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"

enum { VALUES = 6, LONG_LOOP = 200 };

struct operands {
    fpa_t value[VALUES];
    fpa_t a, b; /* one element each */
    fpa_t temporary;
};

/* A refused call in a recording makes fpa_loop_end fail, so these three check nothing. */
static void record_henon(struct operands *operands)
{
    fpa_ptr x = operands->value[0], y = operands->value[1], t = operands->temporary;
    fpa_sqr(t, x, FPA_RNDN);
    fpa_mul(t, operands->a, t, FPA_RNDN);
    fpa_sub(t, y, t, FPA_RNDN);
    fpa_mul(y, operands->b, x, FPA_RNDN);
    fpa_add_ui(x, t, 1, FPA_RNDN);
}

static void record_five(struct operands *operands)
{
    fpa_ptr x = operands->value[0], y = operands->value[1], t = operands->temporary;
    fpa_mul(t, x, y, FPA_RNDN);
    fpa_div(t, t, operands->value[2], FPA_RNDN);
    fpa_sqrt(t, t, FPA_RNDN);
    fpa_fma(y, t, x, y, FPA_RNDN);
    fpa_add(x, x, t, FPA_RNDN);
}

/* Each call reads the result of the one before, so the compiler can drop none. */
static void record_long(struct operands *operands)
{
    static const char *const names[] = {"add", "sub", "mul", "sqr", "div", "sqrt"};
    for (uint64_t i = 0; i < LONG_LOOP; i++) {
        const struct timed_op *op = operation_named(names[scramble(2 * i) % (sizeof names / sizeof *names)]);
        const uint64_t other = i + 1 + scramble(2 * i + 1) % (VALUES - 1);
        const fpa_srcptr sources[MOST_SOURCES] = {operands->value[i % VALUES], operands->value[other % VALUES]};
        call_library(op, operands->value[(i + 1) % VALUES], NULL, sources, FPA_RNDN);
    }
}

static const struct recording {
    const char *name;
    void (*record)(struct operands *operands);
} recordings[] = {{"henon", record_henon}, {"five", record_five}, {"mixed_200", record_long}};

enum { RECORDINGS = sizeof recordings / sizeof *recordings };

/* In memory that the children share. */
struct loop_compiles {
    const struct options *options;
    double seconds[RECORDINGS][LIST_CAPACITY];
};

static void measure(void *context, int child)
{
    struct loop_compiles *compiles = context;
    const struct list *all_bits = &compiles->options->bits[LOOP_COMPILES];
    /* Backwards, so that the slowest start first. */
    const int task = RECORDINGS * all_bits->length - 1 - child;
    const int recording = task / all_bits->length, row = task % all_bits->length;
    require(fpa_sync());
    if (!fpi_gpu_driver()) return;

    const fpa_prec_t bits = all_bits->item[row];
    const size_t usual = element_count(compiles->options, bits);
    struct operands operands; /* freed with the process */
    for (int k = 0; k < VALUES; k++)
        require(fpa_init(operands.value[k], usual < LONG_ARRAY ? usual : LONG_ARRAY, bits));
    require(fpa_init(operands.a, 1, bits));
    require(fpa_init(operands.b, 1, bits));
    require(fpa_init_temp(operands.temporary, bits));
    require(fpa_sync());

    const double start = now();
    fpa_loop_t loop;
    require(fpa_loop_begin(loop));
    recordings[recording].record(&operands);
    require(fpa_loop_end(loop));
    require(fpa_loop_run(loop, 1));
    require(fpa_sync());
    compiles->seconds[recording][row] = now() - start;
}

struct loop_compiles *measure_loop_compiles(const struct options *options)
{
    struct loop_compiles *compiles = map_shared(sizeof *compiles);
    compiles->options = options;
    char *caches = make_caches();
    const bool succeeded = run_children(caches, RECORDINGS * options->bits[LOOP_COMPILES].length, measure, compiles);
    remove_caches(caches);
    if (!succeeded) fail("a process that measures the first run of a loop failed");
    return compiles;
}

static void print_table(const struct loop_compiles *compiles)
{
    const struct list *bits = &compiles->options->bits[LOOP_COMPILES];
    printf(
        "\nRecording a loop and running its first pass with an empty kernel cache: seconds, a process for each, up to "
        "%d at once\n%6s",
        children_at_once(), "bits");
    for (int i = 0; i < RECORDINGS; i++) printf(" %9s", recordings[i].name);
    putchar('\n');
    for (int row = 0; row < bits->length; row++) {
        printf("%6d", bits->item[row]);
        for (int i = 0; i < RECORDINGS; i++) {
            printf(" %9.2f", compiles->seconds[i][row]);
            csv_write(&(struct record){
                .section = "loop_compiles",
                .operation = recordings[i].name,
                .bits = bits->item[row],
                .seconds = compiles->seconds[i][row],
            });
        }
        putchar('\n');
    }
    puts(
        "\nfive: mul, div, sqrt, fma and add. mixed_200: 200 calls of add, sub, mul, sqr, div and sqrt on six arrays.");
}

void report_loop_compiles(struct loop_compiles *compiles)
{
    if (fpi_gpu_driver())
        print_table(compiles);
    else
        puts("\nThe CPU back end compiles nothing for a loop.");
    unmap_shared(compiles, sizeof *compiles);
}
