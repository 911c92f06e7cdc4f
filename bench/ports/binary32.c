/* An oracle for a binary32 function, with subnormals and overflow, on `size` arguments that are spread over all bit
 * patterns. `order` chooses the function. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/fail.h"
#include "ports/port.h"

enum { EXP, SIN };
enum { FLOAT_BITS = 24, LEAST_EXPONENT = -148, GREATEST_EXPONENT = 128, LONGEST_BATCH = 1 << 22 };

static void prepare(struct run *run)
{
    run->sizes.bits = FLOAT_BITS;
    run->iterations = run->sizes.size;
    add_data(run, 0, "results", run->sizes.size, sizeof(float));
}

/* By Fibonacci hashing. */
static float argument(long i)
{
    const uint32_t bits = (uint32_t)i * 2654435769U;
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static void store(struct run *run, long i, float y)
{
    ((float *)run->arrays[0].data)[i] = isnan(y) ? NAN : y;
}

static void by_mpfr(struct run *run)
{
#pragma omp parallel
    {
        const mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
        mpfr_set_emin(LEAST_EXPONENT);
        mpfr_set_emax(GREATEST_EXPONENT);
        MPFR_DECL_INIT(y, FLOAT_BITS);
#pragma omp for schedule(dynamic, 256)
        for (long i = 0; i < run->sizes.size; i += stride_of(run)) {
            mpfr_set_flt(y, argument(i), MPFR_RNDN);
            mpfr_subnormalize(y, (run->sizes.order == EXP ? mpfr_exp : mpfr_sin)(y, y, MPFR_RNDN), MPFR_RNDN);
            store(run, i, mpfr_get_flt(y, MPFR_RNDN));
        }
        mpfr_set_emin(emin);
        mpfr_set_emax(emax);
    }
}

static void by_fpa(struct run *run)
{
    const long size = run->sizes.size, most = size < LONGEST_BATCH ? size : LONGEST_BATCH;
    float *batch = allocate((size_t)most, sizeof *batch);
    fpa_ptr x = new_array(most, FLOAT_BITS), y = new_array(most, FLOAT_BITS);
    fpa_set_range(y, LEAST_EXPONENT, GREATEST_EXPONENT, 1);
    for (long first = 0; first < size; first += most) {
#pragma omp parallel for
        for (long i = 0; i < most; i++) batch[i] = argument(first + i);
        fpa_set_float(x, batch);
        (run->sizes.order == EXP ? fpa_exp : fpa_sin)(y, x, FPA_RNDN);
        require(fpa_get_flt(batch, y, FPA_RNDN));
        const long count = size - first < most ? size - first : most;
#pragma omp parallel for
        for (long i = 0; i < count; i++) store(run, first + i, batch[i]);
    }
    free(batch);
}

static const struct program check = {.prepare = prepare};

const struct port exp_check_port = {
    "binary32-exp", &check, {500, .order = EXP}, {1 << 26, EXP, .stride = 17}, by_fpa, .by_mpfr = by_mpfr,
};
const struct port sin_check_port = {
    "binary32-sin", &check, {500, .order = SIN}, {1 << 24, SIN, .stride = 7}, by_fpa, .by_mpfr = by_mpfr,
};
