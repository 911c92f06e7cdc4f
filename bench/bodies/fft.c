/* `steps` transforms of length 2^`order`, with a scaling after each, as a spectral code has. */
#include "bodies/program.h"

#include "texts/fft.h"
FPA_SOURCE_FILE(text, "texts/fft.h")

enum { POINTS, TWIDDLES, REVERSED };

static void prepare(struct run *run)
{
    const long n = run->sizes.size = 1L << run->sizes.order;
    mpfr_t *z = add_numbers(run, POINTS, "points", 2 * n, run->sizes.bits);
    mpfr_t *twiddles = add_numbers(run, TWIDDLES, "twiddles", n, run->sizes.bits);
#pragma omp parallel for
    for (long k = 0; k < n / 2; k++) {
        mpfr_const_pi(z[k], MPFR_RNDN);
        mpfr_mul_d(z[k], z[k], -2 * (double)k / (double)n, MPFR_RNDN);
        mpfr_sin_cos(twiddles[n / 2 + k], twiddles[k], z[k], MPFR_RNDN);
    }
    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (long i = 0; i < 2 * n; i++) mpfr_urandomb(z[i], random);
    gmp_randclear(random);
    uint64_t *reversed = add_data(run, REVERSED, "reversed", n, sizeof *reversed);
    for (long i = 0; i < n; i++) reversed[i] = reversed[i / 2] / 2 | (uint64_t)(i & 1) << (run->sizes.order - 1);
}

static fpa_status_t transform(struct run *run)
{
    const long n = run->sizes.size, shift = run->sizes.order / 2, bits = run->sizes.bits;
    fpa_ptr z = run->arrays[POINTS].floats, twiddles = run->arrays[TWIDDLES].floats;
    fpa_status_t status =
        FPA_PARALLEL_FOR(text, reverse_bits, n, FPA_WRITE(z), FPA_READ(run->arrays[REVERSED].integers), n);
    for (long m = 1; m < n && status == FPA_OK; m *= 2)
        status = FPA_PARALLEL_FOR(text, butterfly, n / 2, FPA_WRITE(z), FPA_READ(twiddles), n, m, bits);
    return status == FPA_OK ? FPA_PARALLEL_FOR(text, scale_down, 2 * n, FPA_WRITE(z), shift) : status;
}

static void transform_plainly(struct run *run)
{
    const long n = run->sizes.size, shift = run->sizes.order / 2, bits = run->sizes.bits;
    mpfr_t *z = run->arrays[POINTS].numbers, *twiddles = run->arrays[TWIDDLES].numbers;
    PLAIN_FOR(run, n, static) reverse_bits(i, z, run->arrays[REVERSED].data, n);
    for (long m = 1; m < n; m *= 2) {
        PLAIN_FOR(run, n / 2, static) butterfly(i, z, twiddles, n, m, bits);
    }
    PLAIN_FOR(run, 2 * n, static) scale_down(i, z, shift);
}

static fpa_status_t loop(struct run *run)
{
    fpa_status_t status = FPA_OK;
    for (long k = 0; k < run->sizes.steps && status == FPA_OK; k++) {
        if (run->way == BY_PARALLEL_FOR)
            status = transform(run);
        else
            transform_plainly(run);
    }
    return status;
}

const struct program fft_program = {
    .name = "fft",
    .small = {.order = 6, .steps = 2, .bits = 256},
    .full = {.order = 18, .steps = 20, .bits = 256},
    .resident = true,
    .prepare = prepare,
    .loop = loop,
};
