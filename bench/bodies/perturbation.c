/* `size` reference orbits of at most `steps` iterations, from points near the Misiurewicz point i. */
#include "bodies/program.h"

#include "texts/perturbation.h"
FPA_SOURCE_FILE(text, "texts/perturbation.h")

enum { ORBITS, LENGTHS, CENTRE_RE, CENTRE_IM };

/* An orbit from 2^-k away escapes after about 0.8 k iterations. */
static void prepare(struct run *run)
{
    const long n = run->iterations = run->sizes.size, bits = run->sizes.bits;
    add_data(run, ORBITS, "orbits", n, (size_t)run->sizes.steps * sizeof(orbit_point));
    add_data(run, LENGTHS, "lengths", n, sizeof(int));
    mpfr_t *re = add_numbers(run, CENTRE_RE, "real parts", n, bits);
    mpfr_t *im = add_numbers(run, CENTRE_IM, "imaginary parts", n, bits);
    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (long i = 0; i < n; i++) {
        const long depth = run->sizes.steps + i % (run->sizes.steps / 3);
        mpfr_urandomb(re[i], random);
        mpfr_urandomb(im[i], random);
        mpfr_div_2si(re[i], re[i], depth, MPFR_RNDN);
        mpfr_div_2si(im[i], im[i], depth, MPFR_RNDN);
        mpfr_add_ui(im[i], im[i], 1, MPFR_RNDN);
    }
    gmp_randclear(random);
}

static fpa_status_t loop(struct run *run)
{
    const long n = run->sizes.size;
    const orbit_settings settings = {(int)run->sizes.steps, (int)run->sizes.bits, 65536};
    orbit_point *points = run->arrays[ORBITS].data;
    int *lengths = run->arrays[LENGTHS].data;
    mpfr_t *re = run->arrays[CENTRE_RE].numbers, *im = run->arrays[CENTRE_IM].numbers;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, reference_orbit, n, FPA_OUT(points, n * run->sizes.steps), FPA_OUT(lengths, n),
                                FPA_IN(re, n), FPA_IN(im, n), settings);
    PLAIN_FOR(run, n, dynamic) reference_orbit((int)i, points, lengths, re, im, settings);
    return FPA_OK;
}

const struct program perturbation_program = {
    .name = "perturbation",
    .small = {.size = 35, .steps = 40, .bits = 128},
    .full = {.size = 8192, .steps = 600, .bits = 1024},
    .prepare = prepare,
    .loop = loop,
};
