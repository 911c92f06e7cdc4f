/* Exponentiation on 52-bit samples in FP64, beside mpa_powm. Neither is timed while it prepares its moduli. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <mpa.h>

#include "../fail.h"
#include "../timing.h"
#include "gpu/gpu.h"
#include "kernels.h"
#include "power_launch.h"
#include "powers.h"
#include "study.h"

#define FPA_DEVICE static inline
#include "kernels/windows.h"

/* A processor's share of the elements, times their width. It is whole waves of blocks for every shape. */
enum { BITS_PER_PROCESSOR = 1536 * 1024 };
enum { THREADS = 128, GMP_SPOT_CHECKS = 64, CHECKED_EXPONENT_BITS = 32 };
static const double timing_budget = 0.1;

/* `blocks` share a processor. With more, the assembler runs short of registers and no longer overlaps the products. */
static const struct shape {
    int bits, lanes, blocks;
} shapes[] = {
    {256, 1, 6},  {256, 2, 8},  {512, 1, 4},  {512, 2, 6},  {1024, 1, 3}, {1024, 2, 4},  {1024, 4, 6},
    {2048, 2, 2}, {2048, 4, 4}, {2048, 8, 6}, {4096, 4, 2}, {4096, 8, 4}, {4096, 16, 6},
};
enum { SHAPES = sizeof shapes / sizeof *shapes };

/* What is compiled and made before anything is timed. */
struct width {
    int bits;
    struct powers powers;
    mpa_t bases, exponents, results;
    mpa_mod_t moduli;
    void *kernels[SHAPES]; /* for the shapes of this width */
};

/* In each lane, as Engine::COUNT. */
static int samples_of(const struct shape *shape)
{
    return (shape->bits + 2 + 52 * shape->lanes - 1) / (52 * shape->lanes);
}

static size_t shared_bytes(const struct shape *shape)
{
    return (size_t)samples_of(shape) * THREADS * sizeof(double);
}

static size_t table_words(const struct shape *shape)
{
    const int slot = shape->lanes * ((2 * samples_of(shape) + 3) / 4 * 4);
    const int slots = TABLE_SLOTS(32 * slot);
    return (size_t)slot * (size_t)slots;
}

static void *load_shape(const struct shape *shape)
{
    char source[256];
    snprintf(source, sizeof source,
             "#include \"samples_power.cuh\"\n"
             "FPA_KERNEL(%d, %d, power_launch) { samples::run<%d, %d, %d>(launch); }\n",
             THREADS, shape->blocks, shape->bits, shape->lanes, THREADS);
    return load_study_kernel(source, shared_bytes(shape));
}

/* The least time of a run, over as many as the budget allows. Wide moduli get only one. */
static double least_seconds(void (*run)(const void *context), const void *context)
{
    const struct job job = {.run = run, .context = context};
    const double end = now() + timing_budget;
    double least = time_batch(&job, 1);
    while (now() < end) least = fmin(least, time_batch(&job, 1));
    return least;
}

/* ---- The library ---- */

static void import_array(mpa_t x, const struct powers *powers, const uint32_t *words)
{
    require(mpa_init(x, powers->count, (uint64_t)powers->bits));
    require(mpa_import(x, words, powers->words * sizeof *words, -1));
}

static void prepare_library(struct width *width)
{
    const struct powers *powers = &width->powers;
    import_array(width->results, powers, powers->moduli);
    require(mpa_mod_init(width->moduli, width->results));
    import_array(width->bases, powers, powers->bases);
    import_array(width->exponents, powers, powers->exponents);
    require(mpa_powm(width->results, width->bases, width->exponents, width->moduli));
    require(mpa_export(powers->expected, width->results, powers->words * sizeof *powers->expected, -1));
}

static void run_library(const void *context)
{
    struct width *width = *(struct width *const *)context;
    require(mpa_powm(width->results, width->bases, width->exponents, width->moduli));
}

static void clear_library(struct width *width)
{
    mpa_clear(width->bases);
    mpa_clear(width->exponents);
    mpa_clear(width->results);
    mpa_mod_clear(width->moduli);
}

/* ---- The samples ---- */

struct shaped_launch {
    const struct shape *shape;
    void *kernel;
    struct power_launch parameter;
};

static void run_samples(const void *context)
{
    const struct shaped_launch *launch = context;
    const unsigned blocks = launch->parameter.groups * (unsigned)launch->shape->lanes / THREADS;
    require_driver(fpi_gpu_driver()->launch(launch->kernel, blocks, THREADS, shared_bytes(launch->shape),
                                            &launch->parameter, NULL));
}

/* Fills the results, and returns the seconds that they took. */
static double run_shape(struct shaped_launch *launch, const struct powers *powers, uint32_t *results)
{
    const struct driver *driver = fpi_gpu_driver();
    struct power_launch *parameter = &launch->parameter;
    const size_t words = powers->count * powers->words;
    parameter->groups = (uint32_t)(study_card().processors * launch->shape->blocks * THREADS / launch->shape->lanes);
    parameter->tables = allocate_words(parameter->groups * table_words(launch->shape));
    require_driver(driver->fill(parameter->results, 0x55555555, words, NULL));

    parameter->prepares = 1;
    run_samples(launch);
    parameter->prepares = 0;
    const double seconds = least_seconds(run_samples, launch);
    download_words(results, parameter->results, words);
    driver->release(parameter->tables, NULL);
    return seconds;
}

/* `library_seconds` is NaN if nothing is timed. */
static void print_row(const struct powers *powers, const char *method, bool right, double seconds,
                      double library_seconds)
{
    printf("%5d %9zu  %-24s %-5s", powers->bits, powers->count, method, right ? "right" : "WRONG");
    if (!isnan(library_seconds))
        printf(" %10.4g %8.2f", 1e-6 * (double)powers->count / seconds, library_seconds / seconds);
    putchar('\n');
}

static bool compare_shapes(const struct width *width, uint32_t *results, double library_seconds)
{
    const struct driver *driver = fpi_gpu_driver();
    const struct powers *powers = &width->powers;
    const size_t words = powers->count * powers->words;
    void *saved = NULL;
    require_driver(driver->enter(0, &saved));
    uint32_t *arrays[] = {upload_words(powers->bases, words), upload_words(powers->exponents, words),
                          upload_words(powers->moduli, words), allocate_words(words), allocate_words(words)};
    const struct power_launch parameter = {.bases = arrays[0],
                                           .exponents = arrays[1],
                                           .moduli = arrays[2],
                                           .entries = arrays[3],
                                           .results = arrays[4],
                                           .count = (uint32_t)powers->count};

    bool all_right = true;
    for (int s = 0; s < SHAPES; s++) {
        if (!width->kernels[s]) continue;
        struct shaped_launch launch = {&shapes[s], width->kernels[s], parameter};
        const double seconds = run_shape(&launch, powers, results);
        char method[80];
        snprintf(method, sizeof method, "%d x %d samples", shapes[s].lanes, samples_of(&shapes[s]));
        const bool right = results_are_expected(powers, results, powers->count, method);
        print_row(powers, method, right, seconds, library_seconds);
        all_right &= right;
    }

    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) driver->release(arrays[i], NULL);
    driver->leave(saved);
    return all_right;
}

/* ---- The study ---- */

/* GMP is too slow for a whole batch, so where it is not asked the library's results are the expected ones. */
static bool study_width(struct width *width, bool only_checks)
{
    struct powers *powers = &width->powers;
    uint32_t *results = allocate(powers->count * powers->words, sizeof *results);
    memcpy(results, powers->expected, powers->count * powers->words * sizeof *results);
    expect_from_gmp(powers, only_checks ? powers->count : GMP_SPOT_CHECKS);

    bool right = true;
    double library_seconds = NAN;
    if (!only_checks) {
        library_seconds = least_seconds(run_library, &width);
        right = results_are_expected(powers, results, powers->count, "mpa_powm");
        print_row(powers, "mpa_powm", right, library_seconds, library_seconds);
        clear_library(width);
    }
    right &= compare_shapes(width, results, library_seconds);
    free(results);
    free_powers(powers);
    return right;
}

static void prepare_width(struct width *width, const struct study_options *options)
{
    size_t count = (size_t)study_card().processors * (size_t)(BITS_PER_PROCESSOR / width->bits);
    if (options->only_checks) count = HARD_POWERS + 32;
    if (options->count) count = options->count;
    width->powers = make_powers(width->bits, options->only_checks ? CHECKED_EXPONENT_BITS : width->bits, count);
    if (!options->only_checks) prepare_library(width);
}

/* A width's data and the library's kernels are one task, the longest, and each shape is another. */
static void prepare_all(struct width *widths, int count, const struct study_options *options)
{
#pragma omp parallel for schedule(dynamic)
    for (int task = 0; task < count * (1 + SHAPES); task++) {
        struct width *width = &widths[task % count];
        const int s = task / count - 1;
        if (s < 0)
            prepare_width(width, options);
        else if (shapes[s].bits == width->bits)
            width->kernels[s] = load_shape(&shapes[s]);
    }
}

static struct list chosen_widths(const struct study_options *options)
{
    struct list all = {0};
    for (int s = 0; s < SHAPES; s++)
        if (s == 0 || shapes[s].bits != shapes[s - 1].bits) all.item[all.length++] = shapes[s].bits;
    for (int i = 0; i < options->bits.length; i++) {
        bool known = false;
        for (int k = 0; k < all.length; k++) known |= all.item[k] == options->bits.item[i];
        if (!known) refuse("--bits: this study has no width %d", options->bits.item[i]);
    }
    return options->bits.length ? options->bits : all;
}

bool study_samples(const struct study_options *options)
{
    const struct list bits = chosen_widths(options);
    struct width *widths = allocate((size_t)bits.length, sizeof *widths);
    for (int i = 0; i < bits.length; i++) widths[i].bits = bits.item[i];
    const double start = now();
    prepare_all(widths, bits.length, options);
    printf("powm on 52-bit samples in FP64, on %s; compiled and prepared in %.1f s\n", study_card().name,
           now() - start);
    printf("%5s %9s  %-24s %-5s%s\n", "bits", "elements", "method (lanes x samples)", "check",
           options->only_checks ? "" : " millions/s  speedup");

    bool right = true;
    for (int i = 0; i < bits.length; i++) right &= study_width(&widths[i], options->only_checks);
    free(widths);
    return right;
}
