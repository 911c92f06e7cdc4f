/* One fma on each of `size` elements: a body so cheap that the loop's own cost shows. */
#include "bodies/program.h"

// clang-format off
FPA_SOURCE(text,
    static void multiply_add(long i, mpfr_t *r, mpfr_t *a, mpfr_t *b, mpfr_t *c)
    {
        mpfr_fma(r[i], a[i], b[i], c[i], MPFR_RNDN);
    }
)
// clang-format on

enum { R, A, B, C };

static void prepare(struct run *run)
{
    static const char *const names[] = {"r", "a", "b", "c"};
    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (int k = R; k <= C; k++) {
        mpfr_t *numbers = add_numbers(run, k, names[k], run->sizes.size, run->sizes.bits);
        for (long i = 0; i < run->sizes.size; i++) mpfr_urandomb(numbers[i], random);
    }
    gmp_randclear(random);
}

static fpa_status_t loop(struct run *run)
{
    const long n = run->sizes.size;
    struct host_array *v = run->arrays;
    if (run->resident)
        return FPA_PARALLEL_FOR(text, multiply_add, n, FPA_WRITE(v[R].floats), FPA_READ(v[A].floats),
                                FPA_READ(v[B].floats), FPA_READ(v[C].floats));
    mpfr_t *r = v[R].numbers, *a = v[A].numbers, *b = v[B].numbers, *c = v[C].numbers;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, multiply_add, n, FPA_OUT(r, n), FPA_IN(a, n), FPA_IN(b, n), FPA_IN(c, n));
    PLAIN_FOR(run, n, static) multiply_add(i, r, a, b, c);
    return FPA_OK;
}

const struct program fma_program = {
    .name = "fma",
    .small = {.size = 32, .bits = 256},
    .full = {.size = 1 << 18, .bits = 256},
    .prepare = prepare,
    .loop = loop,
};

const struct program resident_fma_program = {
    .name = "resident-fma",
    .small = {.size = 32, .bits = 256},
    .resident = true,
    .prepare = prepare,
    .loop = loop,
};
