/* `size` orbits take `steps` steps with series of that `order`. */
#include "bodies/program.h"

#pragma GCC diagnostic ignored "-Wvla"
#include "texts/lorenz.h"
FPA_SOURCE_FILE(text, "texts/lorenz.h")

enum { END, START, PARAMETERS };

static void prepare(struct run *run)
{
    static const char *const centre[] = {"-15.8", "-17.48", "35.64"};
    const long n = run->iterations = run->sizes.size;
    add_numbers(run, END, "end", 3 * n, run->sizes.bits);
    mpfr_t *start = add_numbers(run, START, "start", 3 * n, run->sizes.bits);
    for (long c = 0; c < 3; c++) {
        for (long i = 0; i < n; i++) {
            mpfr_set_str(start[c * n + i], centre[c], 10, MPFR_RNDN);
            mpfr_add_d(start[c * n + i], start[c * n + i], 1e-9 * (double)i * (double)(c + 1), MPFR_RNDN);
        }
    }
    mpfr_t *parameters = add_numbers(run, PARAMETERS, "parameters", 4, run->sizes.bits);
    mpfr_set_ui(parameters[0], 10, MPFR_RNDN);
    mpfr_set_ui(parameters[1], 28, MPFR_RNDN);
    mpfr_set_ui(parameters[2], 8, MPFR_RNDN);
    mpfr_div_ui(parameters[2], parameters[2], 3, MPFR_RNDN);
    mpfr_set_str(parameters[3], ".01", 10, MPFR_RNDN);
}

static fpa_status_t loop(struct run *run)
{
    const long n = run->sizes.size, order = run->sizes.order, steps = run->sizes.steps, bits = run->sizes.bits;
    mpfr_t *end = run->arrays[END].numbers, *start = run->arrays[START].numbers;
    mpfr_t *parameters = run->arrays[PARAMETERS].numbers;
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, lorenz, n, FPA_OUT(end, 3 * n), FPA_IN(start, 3 * n), FPA_IN(parameters, 4), n,
                                order, steps, bits);
    PLAIN_FOR(run, n, dynamic) lorenz(i, end, start, parameters, n, order, steps, bits);
    return FPA_OK;
}

const struct program lorenz_program = {
    .name = "lorenz",
    .small = {.size = 37, .order = 6, .steps = 2, .bits = 256},
    .full = {.size = 20000, .order = 40, .steps = 50, .bits = 256, .stride = 20},
    .prepare = prepare,
    .loop = loop,
};
