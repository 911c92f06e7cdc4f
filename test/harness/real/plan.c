#include "harness/real/plan.h"

#include <string.h>

#include "gpu/runtime/hooks.h"

// clang-format off
static const struct layout quick_layouts[] = {
    /* At effort 0, only these. */
    {0, 128, ANY_METHOD}, {1, 384, BY_EXACT}, {2, 256, BY_EXACT}, {4, 1024, BY_EXACT},
    {8, 1024, BY_EXACT}, {16, 2048, BY_EXACT}, {32, 4096, BY_EXACT}, {32, 8192, BY_EXACT},
    {1, 384, BY_TRUNCATED}, {4, 2048, BY_TENSOR},
    /* The widest number; lanes that the library must raise, to slices of the most limbs; an odd count of quads. */
    {32, FPA_PREC_MAX, BY_TENSOR}, {1, 4096, BY_EXACT}, {4, 512, BY_EXACT}, {8, 3072, BY_EXACT},
    /* The other methods in each group size, at widths that are and are not whole tiles of 2048 bits. */
    {1, 256, BY_TRUNCATED}, {1, 1100, BY_TRUNCATED}, {1, 1280, BY_TRUNCATED},
    {2, 1280, BY_TENSOR}, {8, 3072, BY_TENSOR}, {16, 6144, BY_TENSOR}, {32, 4096, BY_TENSOR},
};
enum { LEAST_LAYOUTS = 10 };

/* Added on a card and on the CPU, where compiling and running are cheap, and on the emulator at a higher effort. */
static const struct layout more_layouts[] = {
    /* Short arrays get wider groups than the long ones of long_arrays.c. */
    {0, 64, ANY_METHOD}, {0, 1100, ANY_METHOD}, {0, 3322, ANY_METHOD}, {0, 20000, ANY_METHOD},
    {0, 50000, ANY_METHOD},
    {1, 128, BY_EXACT}, {1, 256, BY_EXACT}, {1, 640, BY_EXACT}, {1, 1024, BY_EXACT},
    {2, 512, BY_EXACT}, {2, 1280, BY_EXACT}, {4, 1536, BY_EXACT}, {4, 2048, BY_EXACT},
    {8, 2048, BY_EXACT}, {8, 4096, BY_EXACT}, {16, 4096, BY_EXACT}, {16, 6144, BY_EXACT},
    {16, 8192, BY_EXACT}, {32, 12288, BY_EXACT}, {32, 16384, BY_EXACT}, {32, 28672, BY_EXACT},
    {32, FPA_PREC_MAX, BY_EXACT},
    {1, 128, BY_TRUNCATED}, {1, 512, BY_TRUNCATED}, {1, 768, BY_TRUNCATED}, {1, 1024, BY_TRUNCATED},
    {1, 1536, BY_TRUNCATED}, {1, 1700, BY_TRUNCATED}, {1, 2048, BY_TRUNCATED},
    {2, 1024, BY_TENSOR}, {2, 2048, BY_TENSOR}, {2, 3840, BY_TENSOR}, {4, 1024, BY_TENSOR},
    {4, 1536, BY_TENSOR}, {4, 4096, BY_TENSOR}, {4, 5632, BY_TENSOR}, {8, 1024, BY_TENSOR},
    {8, 4096, BY_TENSOR}, {8, 9216, BY_TENSOR}, {16, 2048, BY_TENSOR}, {16, 8192, BY_TENSOR},
    {16, 22528, BY_TENSOR}, {32, 12288, BY_TENSOR}, {32, 16384, BY_TENSOR}, {32, 32768, BY_TENSOR},
    {32, 45056, BY_TENSOR},
};
// clang-format on

const struct layout *nth_layout(size_t n)
{
    if (n < (settings.effort ? LENGTH(quick_layouts) : LEAST_LAYOUTS)) return &quick_layouts[n];
    if (!runs_every_layout()) return NULL;
    n -= LENGTH(quick_layouts);
    return n < LENGTH(more_layouts) ? &more_layouts[n] : NULL;
}

bool is_tested_in(const struct operation *operation, struct layout layout)
{
    /* It differs from fma in one sign. */
    if (strcmp(operation->name, "fms") == 0 && layout.width > (settings.backend == ON_EMULATOR ? 384 : 1024))
        return false;
    return layout.method <= BY_EXACT || operation->quadratic;
}

void start_job(const struct operation *operation, struct layout layout, unsigned job)
{
    uint64_t stream = ((uint64_t)job << 32) + ((uint64_t)layout.lanes << 24) + (uint64_t)layout.width;
    stream += (uint64_t)layout.method << 20;
    random_restart_for(operation->name, strlen(operation->name), stream);
    force_lanes((int)layout.lanes);
    force_method(layout.method);
}

/* Rough microseconds to build a case and predict its result. */
static double host_cost(double limbs)
{
    return 3 + limbs / 10 + limbs * limbs / 10000;
}

/* Each lane is a fiber, and a quadratic operation passes every limb to every lane. */
static double emulator_cost(const struct operation *operation, struct layout layout, double limbs)
{
    const double lanes = layout.lanes ? (double)layout.lanes : (double)smaller(32, 1 + layout.width / 256);
    const double tiles = layout.method == BY_TENSOR ? 20 * limbs + limbs * limbs / 20 : 0;
    return 2 * lanes + (operation->quadratic ? lanes * limbs / 10 + limbs * limbs / 400 + tiles : 0);
}

size_t case_count(const struct operation *operation, struct layout layout)
{
    static const double budgets[] = {[ON_CPU] = 2000, [ON_EMULATOR] = 48000, [ON_CUDA] = 8000};
    const double limbs = (double)layout.width / 32;
    double cost = host_cost(limbs);
    if (settings.backend == ON_EMULATOR) cost += emulator_cost(operation, layout, limbs);
    const size_t count = 3 + (size_t)(budgets[settings.backend] / cost);
    return settings.effort ? count : (size_t)smaller((long)count, 70);
}

size_t groups_per_warp(struct layout layout)
{
    return (size_t)(32 / least_lanes(layout));
}

size_t lone_case_count(const struct operation *operation, struct layout layout)
{
    const size_t sharing =
        settings.backend == ON_EMULATOR ? groups_per_warp(layout) : (groups_per_warp(layout) + 7) / 8;
    return 2 + case_count(operation, layout) / sharing;
}

size_t length_for(struct layout layout, int lanes_per_processor)
{
    struct card card = {.processors = 1};
    if (on_gpu()) CALL(fpi_gpu_driver()->describe(0, &card));
    return (size_t)(card.processors * lanes_per_processor / least_lanes(layout) + 2) | 1;
}

size_t by_effort(size_t least, size_t quick)
{
    return settings.effort ? quick * settings.effort : least;
}
