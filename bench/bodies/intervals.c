/* A random polynomial of degree `order`, on `size` intervals that overlap and cover [-1, 1]. */
#include "bodies/program.h"

#include "texts/intervals.h"
FPA_SOURCE_FILE(text, "texts/intervals.h")

enum { RANGES, VERDICTS, BOXES, COEFFICIENTS };

/* An interval is two successive numbers of an array. */
static void prepare(struct run *run)
{
    const long n = run->sizes.size, degree = run->sizes.order, bits = run->sizes.bits;
    add_numbers(run, RANGES, "ranges", 2 * n, bits);
    add_data(run, VERDICTS, "verdicts", n, sizeof(unsigned char));
    mpfr_t *boxes = add_numbers(run, BOXES, "boxes", 2 * n, bits);
    for (long i = 0; i < 2 * n; i++) {
        mpfr_set_si(boxes[i], i / 2 * 2 - n + (i % 2 ? 5 : -3), MPFR_RNDN);
        mpfr_div_si(boxes[i], boxes[i], n + 3, i % 2 ? MPFR_RNDU : MPFR_RNDD);
    }

    mpfr_t *coefficients = add_numbers(run, COEFFICIENTS, "coefficients", 2 * (degree + 1), bits);
    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (long k = 0; k <= degree; k++) {
        mpfr_nrandom(coefficients[2 * k], random, MPFR_RNDN);
        mpfr_set(coefficients[2 * k + 1], coefficients[2 * k], MPFR_RNDN);
        mpfr_nextabove(coefficients[2 * k + 1]);
    }
    gmp_randclear(random);
}

static fpa_status_t loop(struct run *run)
{
    const long n = run->sizes.size;
    const int degree = (int)run->sizes.order;
    interval_t *ranges = run->arrays[RANGES].data, *boxes = run->arrays[BOXES].data;
    interval_t *coefficients = run->arrays[COEFFICIENTS].data;
    unsigned char *verdicts = run->arrays[VERDICTS].data;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, enclose, n, FPA_OUT(ranges, n), FPA_OUT(verdicts, n), FPA_IN(boxes, n),
                                FPA_IN(coefficients, degree + 1), degree);
    PLAIN_FOR(run, n, static) enclose((size_t)i, ranges, verdicts, boxes, coefficients, degree);
    return FPA_OK;
}

const struct program intervals_program = {
    .name = "intervals",
    .small = {.size = 37, .order = 30, .bits = 100},
    .full = {.size = 1 << 17, .order = 200, .bits = 256},
    .prepare = prepare,
    .loop = loop,
};
