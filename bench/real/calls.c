/* The host's time for a warm call, beside that for a bare launch. */
#include "gpu/runtime/hooks.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/own_kernel.h"
#include "harness/precompile.h"
#include "harness/sections.h"
#include "harness/trial.h"

/* A burst is far shorter than the driver's queue, so the host never waits for the device inside one. */
enum { BITS = 256, COUNT = 32, BURST = 128, BURSTS = 41, QUICK_BURSTS = 5 };

static const char empty_source[] = "#include \"warp/ptx.cuh\"\nusing namespace fpa;\n"
                                   "struct Nothing { uint64_t unused; };\n"
                                   "FPA_KERNEL(32, 1, Nothing) { (void)launch; }\n";

static double time_burst(const struct job *job)
{
    require(fpa_sync());
    const double start = now();
    for (int i = 0; i < BURST; i++) job->run(job->context);
    return (now() - start) / BURST;
}

static void launch_empty(const void *context)
{
    const uint64_t nothing = 0;
    require_driver(fpi_gpu_driver()->launch(*(void *const *)context, 1, 32, 0, &nothing, NULL));
}

/* The device is entered around the whole burst here, where the library has to do it for each call. */
static double time_bare_burst(void *kernel)
{
    void *saved = NULL;
    require_driver(fpi_gpu_driver()->enter(0, &saved));
    const double seconds = time_burst(&(struct job){.run = launch_empty, .context = &kernel});
    fpi_gpu_driver()->leave(saved);
    return seconds;
}

static void *load_empty_kernel(void)
{
    void *saved = NULL;
    require_driver(fpi_gpu_driver()->enter(0, &saved));
    void *kernel = load_own_kernel(empty_source);
    fpi_gpu_driver()->leave(saved);
    return kernel;
}

static void run_row(const struct trial *trial, void *empty_kernel, int bursts)
{
    const struct job job = library_job(trial);
    double calls[BURSTS], launches[BURSTS];
    time_burst(&job);
    for (int i = 0; i < bursts; i++) {
        calls[i] = time_burst(&job);
        launches[i] = empty_kernel ? time_bare_burst(empty_kernel) : 0;
    }
    require(fpa_sync());

    const char *name = trial->op->name;
    const double call = median(calls, bursts);
    const double launch = median(launches, bursts);
    printf("%-7s %9.2f", name, 1e6 * call);
    csv_write(
        &(struct record){.section = "warm_call", .operation = name, .bits = BITS, .count = COUNT, .seconds = call});
    if (empty_kernel) {
        printf(" %12.2f %10.2f", 1e6 * launch, 1e6 * (call - launch));
        csv_write(&(struct record){.section = "bare_launch", .operation = name, .seconds = launch});
    }
    putchar('\n');
}

void run_warm_calls(const struct options *options)
{
    precompile(&options->ops, &(struct list){1, {BITS}}, (size_t[]){COUNT}, RANDOM);
    void *empty_kernel = fpi_gpu_driver() ? load_empty_kernel() : NULL;

    printf("\nWarm calls on %d elements of %d bits: microseconds of host time, in bursts of %d\n%-7s %9s", COUNT, BITS,
           BURST, "op", "call");
    if (empty_kernel) printf(" %12s %10s", "bare launch", "difference");
    putchar('\n');

    struct data data;
    data_init(&data, RANDOM, BITS, COUNT, COUNT);
    for (int op = 0; op < options->ops.length; op++) {
        const struct trial trial = make_trial(&operations[options->ops.item[op]], &roundings[0], &data);
        run_row(&trial, empty_kernel, options->quick ? QUICK_BURSTS : BURSTS);
    }
    data_clear(&data);
}
