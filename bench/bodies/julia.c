/* The Julia set of c = 0, on a square of `size` pixels a side, with at most `steps` iterations. */
#include "bodies/program.h"

#include "texts/julia.h"
FPA_SOURCE_FILE(text, "texts/julia.h")

enum { COUNTS, LAST };

static void prepare(struct run *run)
{
    const long n = run->iterations = run->sizes.size * run->sizes.size;
    add_data(run, COUNTS, "counts", n, sizeof(uint64_t));
    add_numbers(run, LAST, "last", n, run->sizes.bits);
}

static fpa_status_t loop(struct run *run)
{
    const long side = run->sizes.size, n = side * side, steps = run->sizes.steps, bits = run->sizes.bits;
    const double c = 0;
    uint64_t *counts = run->arrays[COUNTS].data;
    mpfr_t *last = run->arrays[LAST].numbers;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, julia, n, FPA_OUT(counts, n), FPA_OUT(last, n), side, steps, c, bits);
    PLAIN_FOR(run, n, dynamic, 16) julia(i, counts, last, side, steps, c, bits);
    return FPA_OK;
}

const struct program julia_program = {
    .name = "julia",
    .small = {.size = 10, .steps = 40, .bits = 128},
    .full = {.size = 512, .steps = 1000, .bits = 128, .stride = 7},
    .prepare = prepare,
    .loop = loop,
};
