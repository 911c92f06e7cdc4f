#include "support/plan.h"

/* Shards take these in turn, so the costly ones are spread out. */
static const struct layout quick_layouts[] = {
    /* At effort 0, only these. */
    {0, 128},
    {1, 384},
    {2, 256},
    {4, 1024},
    {8, 1024},
    {16, 2048},
    {32, 4096},
    {32, 8192},
    /* The widest number; lanes that the library must raise, to slices of the most limbs; an odd count of quads. */
    {0, FPA_PREC_MAX},
    {1, 4096},
    {4, 512},
    {8, 3072},
    {0, 256},
    {0, 1100},
    {0, 3322}};
enum { LEAST_LAYOUTS = 8 };

/* Added on a card and on the CPU, where compiling and running are cheap, and on the emulator at a higher effort. */
static const struct layout more_layouts[] = {
    {0, 64},    {0, 200},   {0, 400},   {0, 512},    {0, 768},    {0, 1024},  {0, 1536},  {0, 2048},  {0, 3000},
    {0, 4096},  {0, 5120},  {0, 8192},  {0, 12288},  {0, 16384},  {0, 20000}, {0, 32768}, {0, 50000}, {1, 128},
    {1, 256},   {1, 640},   {1, 1024},  {2, 512},    {2, 1280},   {4, 1536},  {4, 2048},  {8, 2048},  {8, 4096},
    {16, 4096}, {16, 6144}, {16, 8192}, {32, 12288}, {32, 16384}, {32, 28672}};

const struct layout *nth_layout(size_t n)
{
    if (n < (settings.effort ? LENGTH(quick_layouts) : LEAST_LAYOUTS)) return &quick_layouts[n];
    if (settings.effort < (settings.backend == ON_EMULATOR ? 2U : 1U)) return NULL;
    n -= LENGTH(quick_layouts);
    return n < LENGTH(more_layouts) ? &more_layouts[n] : NULL;
}

void start_job(const struct operation *operation, struct layout layout, unsigned job)
{
    uint64_t stream = ((uint64_t)job << 32) + ((uint64_t)layout.lanes << 24) + (uint64_t)layout.width;
    for (const char *c = operation->name; *c; c++) stream = stream * 131 + (unsigned char)*c;
    random_restart(stream);
    force_lanes(layout.lanes);
}

/* Rough microseconds to build a case and predict its result. */
static double host_cost(double limbs)
{
    return 3 + limbs / 10 + limbs * limbs / 10000;
}

/* Each lane is a fiber, and a quadratic operation passes every limb to every lane. */
static double emulator_cost(const struct operation *operation, struct layout layout, double limbs)
{
    const double lanes = layout.lanes ? layout.lanes : (double)smaller(32, 1 + layout.width / 256);
    return 2 * lanes + (operation->quadratic ? lanes * limbs / 10 + limbs * limbs / 400 : 0);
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

size_t by_effort(size_t least, size_t quick)
{
    return settings.effort ? quick * settings.effort : least;
}
