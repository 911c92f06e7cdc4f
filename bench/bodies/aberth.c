/* The roots of a random polynomial of degree `size`, in at most `steps` sweeps. */
#include "bodies/program.h"

#include "texts/aberth.h"
FPA_SOURCE_FILE(text, "texts/aberth.h")

enum { NEW_ROOTS, DONE, ROOTS, REAL_PARTS, IMAGINARY_PARTS, MODULI };

static void prepare(struct run *run)
{
    const long n = run->sizes.size, bits = run->sizes.bits;
    mpfr_t *cr = add_numbers(run, REAL_PARTS, "real parts", n + 1, bits);
    mpfr_t *ci = add_numbers(run, IMAGINARY_PARTS, "imaginary parts", n + 1, bits);
    mpfr_t *ca = add_numbers(run, MODULI, "moduli", n + 1, 53);
    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (long k = 0; k <= n; k++) {
        mpfr_nrandom(cr[k], random, MPFR_RNDN);
        mpfr_nrandom(ci[k], random, MPFR_RNDN);
        mpfr_hypot(ca[k], cr[k], ci[k], MPFR_RNDN);
    }
    gmp_randclear(random);

    mpfr_t *z = add_numbers(run, ROOTS, "roots", 2 * n, bits);
    mpfr_t *w = add_numbers(run, NEW_ROOTS, "new roots", 2 * n, bits);
    for (long i = 0; i < n; i++) {
        mpfr_const_pi(w[i], MPFR_RNDN);
        mpfr_mul_d(w[i], w[i], (2 * (double)i + .7) / (double)n, MPFR_RNDN);
        mpfr_sin_cos(z[n + i], z[i], w[i], MPFR_RNDN);
    }
    for (long i = 0; i < 2 * n; i++) mpfr_set(w[i], z[i], MPFR_RNDN);
    add_data(run, DONE, "done", n, sizeof(char));
}

static fpa_status_t sweep(struct run *run)
{
    const long n = run->sizes.size, bits = run->sizes.bits;
    mpfr_t *w = run->arrays[NEW_ROOTS].numbers, *z = run->arrays[ROOTS].numbers, *ca = run->arrays[MODULI].numbers;
    mpfr_t *cr = run->arrays[REAL_PARTS].numbers, *ci = run->arrays[IMAGINARY_PARTS].numbers;
    char *done = run->arrays[DONE].data;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, aberth, n, FPA_OUT(w, 2 * n), FPA_INOUT(done, n), FPA_IN(z, 2 * n),
                                FPA_IN(cr, n + 1), FPA_IN(ci, n + 1), FPA_IN(ca, n + 1), n, bits);
    PLAIN_FOR(run, n, dynamic) aberth(i, w, done, z, cr, ci, ca, n, bits);
    return FPA_OK;
}

static fpa_status_t loop(struct run *run)
{
    const long n = run->sizes.size;
    const char *done = run->arrays[DONE].data;
    long left = n;
    for (long k = 0; k < run->sizes.steps && left; k++) {
        const fpa_status_t status = sweep(run);
        if (status != FPA_OK) return status;
        left = 0;
        for (long i = 0; i < n; i++) left += !done[i];
        for (long i = 0; i < 2 * n; i++)
            mpfr_set(run->arrays[ROOTS].numbers[i], run->arrays[NEW_ROOTS].numbers[i], MPFR_RNDN);
    }
    return FPA_OK;
}

const struct program aberth_program = {
    .name = "aberth",
    .small = {.size = 9, .steps = 60, .bits = 256},
    .full = {.size = 2048, .steps = 60, .bits = 512},
    .prepare = prepare,
    .loop = loop,
};
