/* The `size` positive nodes of the Gauss-Legendre rule with twice as many. */
#include "bodies/program.h"

#include "texts/legendre.h"
FPA_SOURCE_FILE(text, "texts/legendre.h")

enum { NODES, WEIGHTS, STEPS };

static void prepare(struct run *run)
{
    const long n = run->iterations = run->sizes.size;
    add_numbers(run, NODES, "nodes", n, run->sizes.bits);
    add_numbers(run, WEIGHTS, "weights", n, run->sizes.bits);
    add_data(run, STEPS, "steps", n, sizeof(int));
}

static fpa_status_t loop(struct run *run)
{
    const long n = run->sizes.size;
    const unsigned long degree = 2 * (unsigned long)n;
    mpfr_t *nodes = run->arrays[NODES].numbers, *weights = run->arrays[WEIGHTS].numbers;
    int *steps = run->arrays[STEPS].data;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, legendre_node, n, FPA_OUT(nodes, n), FPA_OUT(weights, n), FPA_OUT(steps, n),
                                degree);
    PLAIN_FOR(run, n, dynamic) legendre_node((unsigned long)i, nodes, weights, steps, degree);
    return FPA_OK;
}

const struct program legendre_program = {
    .name = "legendre",
    .small = {.size = 5, .bits = 150},
    .full = {.size = 3072, .bits = 1024, .stride = 8},
    .prepare = prepare,
    .loop = loop,
};
