/* `steps` products with a five-point operator that has variable coefficients, on a grid of `size` points a side. */
#include <stdlib.h>

#include "bodies/program.h"

#include "texts/sparse.h"
FPA_SOURCE_FILE(text, "texts/sparse.h")

enum { PRODUCT, ENTRIES, COLUMNS, VECTOR };

/* The vector has a row of zeros at each end, for the padding's columns. */
static void prepare(struct run *run)
{
    const long side = run->sizes.size, n = side * side, bits = run->sizes.bits;
    add_numbers(run, PRODUCT, "product", n, bits);
    mpfr_t *vector = add_numbers(run, VECTOR, "vector", n + 2 * side, bits);
    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (long i = 0; i < n; i++) mpfr_urandomb(vector[side + i], random);
    gmp_randclear(random);

    const long offsets[] = {-side, -1, 0, 1, side};
    mpfr_t *entries = add_numbers(run, ENTRIES, "entries", 5 * n, bits);
    uint64_t *columns = add_data(run, COLUMNS, "columns", 5 * n, sizeof *columns);
    for (long k = 0; k < 5; k++) {
        for (long i = 0; i < n; i++) {
            const long j = i + offsets[k];
            columns[k * n + i] = (uint64_t)(side + j);
            if (j < 0 || j >= n || (labs(offsets[k]) == 1 && j / side != i / side)) continue;
            mpfr_set_si(entries[k * n + i], k == 2 ? 404 : -100 + (i + j) % 3, MPFR_RNDN);
            mpfr_div_ui(entries[k * n + i], entries[k * n + i], 101, MPFR_RNDN);
        }
    }
}

static fpa_status_t multiply(struct run *run)
{
    const long n = run->sizes.size * run->sizes.size;
    struct host_array *a = run->arrays;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, sparse_row, n, FPA_WRITE(a[PRODUCT].floats), FPA_READ(a[ENTRIES].floats),
                                FPA_READ(a[COLUMNS].integers), FPA_READ(a[VECTOR].floats), n);
    PLAIN_FOR(run, n, static)
    sparse_row(i, a[PRODUCT].numbers, a[ENTRIES].numbers, a[COLUMNS].data, a[VECTOR].numbers, n);
    return FPA_OK;
}

static fpa_status_t loop(struct run *run)
{
    fpa_status_t status = FPA_OK;
    for (long k = 0; k < run->sizes.steps && status == FPA_OK; k++) status = multiply(run);
    return status;
}

const struct program sparse_program = {
    .name = "sparse",
    .small = {.size = 9, .steps = 2, .bits = 256},
    .full = {.size = 384, .steps = 50, .bits = 256},
    .resident = true,
    .prepare = prepare,
    .loop = loop,
};
