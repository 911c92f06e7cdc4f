/* The time of a first call: in a process whose kernel cache is empty, and then in another that finds it filled. */
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "csv.h"
#include "fail.h"
#include "gpu/gpu.h"
#include "operations.h"
#include "sections.h"
#include "timing.h"

enum { MOST_BITS = 8192 };
enum cache { EMPTY, FILLED, CACHE_STATES };

/* What one child measures: each operation at one precision. */
struct process {
    double seconds[LIST_CAPACITY];
    unsigned compiled, read;
};

/* In memory that the children share. */
struct first_calls {
    struct list bits;
    int at_once;
    struct process processes[CACHE_STATES][LIST_CAPACITY];
};

static void measure(const struct options *options, fpa_prec_t bits, struct process *process)
{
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

static void start_child(const struct options *options, const char *root, int row, fpa_prec_t bits,
                        struct process *process)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) fail("cannot fork: %s", strerror(errno));
    if (child > 0) return;

    char directory[PATH_MAX + 16];
    snprintf(directory, sizeof directory, "%s/%d", root, row);
    setenv("FPA_CACHE_DIR", directory, 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1); /* NVRTC has a cache of its own, which would hide the compilation */
    measure(options, bits, process);
    _exit(EXIT_SUCCESS);
}

static bool child_succeeded(void)
{
    int status = 0;
    return wait(&status) > 0 && status == 0;
}

static bool run_children(const struct options *options, const char *root, struct first_calls *calls, enum cache cache)
{
    bool succeeded = true;
    int running = 0;
    for (int row = 0; succeeded && row < calls->bits.length; row++) {
        start_child(options, root, row, calls->bits.item[row], &calls->processes[cache][row]);
        if (++running == calls->at_once) {
            succeeded = child_succeeded();
            running--;
        }
    }
    for (; running > 0; running--) succeeded &= child_succeeded();
    return succeeded;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    (void)position;
    return remove(path);
}

struct first_calls *measure_first_calls(const struct options *options)
{
    struct first_calls *calls = mmap(NULL, sizeof *calls, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (calls == MAP_FAILED) fail("cannot map memory: %s", strerror(errno)); /* NOLINT(performance-no-int-to-ptr) */
    for (int i = 0; i < options->bits.length; i++)
        if (options->bits.item[i] <= MOST_BITS) calls->bits.item[calls->bits.length++] = options->bits.item[i];
    /* Half of the processors, so that each compiler can have a whole core. */
    calls->at_once = (omp_get_num_procs() + 1) / 2;

    const char *temporary = getenv("TMPDIR");
    char root[PATH_MAX];
    snprintf(root, sizeof root, "%s/fpa-bench-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(root)) fail("cannot make %s: %s", root, strerror(errno));
    const bool succeeded = run_children(options, root, calls, EMPTY) && run_children(options, root, calls, FILLED);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    if (!succeeded) fail("a process that measures first calls failed");
    return calls;
}

static void report_table(const struct options *options, const struct first_calls *calls, enum cache cache)
{
    printf("\nFirst calls %s: milliseconds, a process for each precision, up to %d at once\n%6s",
           cache == EMPTY ? "with an empty kernel cache" : "in a later process", calls->at_once, "bits");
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
    munmap(calls, sizeof *calls);
}
