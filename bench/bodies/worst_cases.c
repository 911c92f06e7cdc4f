/* `size` successive binary32 numbers from 1 up, in the first `steps` rounding modes. */
#include "bodies/program.h"

#include "texts/worst_cases.h"
FPA_SOURCE_FILE(text, "texts/worst_cases.h")

enum { RESULTS, HARDNESS };

static void prepare(struct run *run)
{
    const long n = run->iterations = run->sizes.size;
    add_data(run, RESULTS, "results", n * run->sizes.steps, sizeof(float));
    add_data(run, HARDNESS, "hardness", n, sizeof(uint8_t));
}

static fpa_status_t sweep(struct run *run, int rnd)
{
    const long n = run->sizes.size;
    const uint32_t first = 0x3f800000;
    float *results = (float *)run->arrays[RESULTS].data + rnd * n;
    uint8_t *hardness = run->arrays[HARDNESS].data;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, doit, n, FPA_OUT(results, n), FPA_OUT(hardness, n), first, rnd);
    PLAIN_FOR(run, n, static) doit((uint32_t)i, results, hardness, first, rnd);
    return FPA_OK;
}

static fpa_status_t loop(struct run *run)
{
    fpa_status_t status = FPA_OK;
    for (int rnd = 0; rnd < run->sizes.steps && status == FPA_OK; rnd++) status = sweep(run, rnd);
    return status;
}

const struct program worst_cases_program = {
    .name = "worst-cases",
    .small = {.size = 40, .steps = 4, .bits = 96},
    .full = {.size = 1 << 23, .steps = 1, .bits = 96, .stride = 17},
    .prepare = prepare,
    .loop = loop,
};
