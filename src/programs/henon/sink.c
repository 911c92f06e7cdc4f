/* fpa-henon sink: the periodic sinks that orbits settle on. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "commands.h"
#include "common/arguments.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "common/progress.h"
#include "cycle.h"
#include "map.h"

static const char description[] =
    "Lets the orbit of (x0, y0) settle, and prints 'period N' if it is then on a sink, or else 'no sink found'.\n"
    "An orbit that nearly repeats counts only if Newton's method finds a cycle there, and the cycle is stable.\n"
    "With --a LO:HI it searches --count values of a at once, both ends included, and lists those with a sink.\n";

/* The limbs of an array: it bounds the memory of a long search, and still fills a card. */
enum { BATCH_LIMBS = 1 << 23 };

struct request {
    struct parameters parameters;
    mpfr_t low, high; /* with 64 more bits, so that a decimal grid gets the nearest numbers */
    size_t count;
    uint64_t steps, longest_period;
    int digits;
    bool is_range, details;
};

static bool read_request(struct request *request, int argc, char **argv)
{
    enum { A, B, X0, Y0, PREC, COUNT, STEPS, PERIOD, DETAILS, DIGITS, ARGUMENTS };
    struct argument arguments[ARGUMENTS] = {
        [A] = {"--a", "A|LO:HI", "1.4", "the parameter a, or a range of it"},
        [B] = {"--b", "B", "0.3", "the parameter b"},
        [X0] = {"--x0", "X", "0", "the first x"},
        [Y0] = {"--y0", "Y", "0", "the first y"},
        [PREC] = {"--prec", "BITS", "256", "the precision of every number, from 16 to 65536"},
        [COUNT] = {"--count", "N", NULL, "how many values of a range to try (default: 1001)"},
        [STEPS] = {"--steps", "N", "10000", "the steps in which an orbit may settle"},
        [PERIOD] = {"--max-period", "N", "1000", "the longest period to look for"},
        [DETAILS] = {"--details", NULL, NULL, "also print a point of each sink, and its largest multiplier's modulus"},
        [DIGITS] = {"--digits", "D", NULL, "the most significant digits to print (default: all that are certain)"},
    };
    if (!read_arguments(arguments, ARGUMENTS, description, argc, argv)) return false;

    const fpa_prec_t prec = (fpa_prec_t)whole_argument(&arguments[PREC], LEAST_SINK_PREC, FPA_PREC_MAX);
    request->is_range = init_range_argument(request->low, request->high, &arguments[A], widened(prec, 64));
    if (arguments[COUNT].text && !request->is_range) refuse("--count needs a range, such as --a 1.3:1.4");
    request->count = request->is_range ? 1001 : 1;
    if (arguments[COUNT].text) request->count = whole_argument(&arguments[COUNT], 2, UINT64_C(1) << 52);
    request->steps = whole_argument(&arguments[STEPS], 0, UINT64_MAX);
    request->longest_period = whole_argument(&arguments[PERIOD], 1, UINT32_MAX);
    request->details = arguments[DETAILS].text != NULL;
    /* 0.30102 is just under log10(2), so a decimal of this many digits survives the rounding to binary. */
    request->digits = prec < 5 ? 1 : (int)((prec - 1) * 30102 / 100000);
    if (arguments[DIGITS].text) request->digits = (int)whole_argument(&arguments[DIGITS], 1, 100000);

    if (request->is_range)
        mpfr_init2(request->parameters.a, prec);
    else
        init_real_argument(request->parameters.a, &arguments[A], prec);
    init_real_argument(request->parameters.b, &arguments[B], prec);
    init_real_argument(request->parameters.x0, &arguments[X0], prec);
    init_real_argument(request->parameters.y0, &arguments[Y0], prec);
    return true;
}

/* Stops each orbit where it first comes back to where it is now. Returns how many do, and their positions. */
static size_t find_returns(struct orbits *orbits, uint64_t longest_period, size_t *positions)
{
    const size_t count = fpa_count(orbits->x);
    const fpa_prec_t prec = fpa_get_prec(orbits->x);
    fpa_t x, y, returned, reach, distance;
    require(fpa_init(x, count, prec));
    require(fpa_init(y, count, prec));
    require(fpa_init(returned, count, prec));
    require(fpa_init(reach, 1, prec));
    require(fpa_init_temp(distance, prec));
    require(fpa_set(x, orbits->x, FPA_RNDN));
    require(fpa_set(y, orbits->y, FPA_RNDN));
    require(fpa_fill_d(reach, ldexp(1, return_exponent(prec)), FPA_RNDN));

    fpa_loop_t loop;
    require(fpa_loop_begin(loop));
    record_step(orbits);
    fpa_sub(distance, orbits->x, x, FPA_RNDN);
    fpa_abs(distance, distance, FPA_RNDN);
    fpa_sub(orbits->t, orbits->y, y, FPA_RNDN);
    fpa_abs(orbits->t, orbits->t, FPA_RNDN);
    fpa_add(distance, distance, orbits->t, FPA_RNDN);
    fpa_less(returned, distance, reach);
    fpa_break_if(returned);
    require(fpa_loop_end(loop));
    require(fpa_loop_run(loop, longest_period));

    size_t found = 0;
    require(fpa_find(positions, count, &found, returned));
    fpa_loop_clear(loop);
    fpa_clear(x);
    fpa_clear(y);
    fpa_clear(returned);
    fpa_clear(reach);
    fpa_clear(distance);
    return found;
}

static mpfr_t *download_some(fpa_srcptr x, const size_t *positions, size_t count)
{
    fpa_t some;
    require(fpa_init(some, count, fpa_get_prec(x)));
    require(fpa_gather(some, x, positions, FPA_RNDN));
    mpfr_t *values = download(some);
    fpa_clear(some);
    return values;
}

/* Examines the orbits that returned, and prints the sinks among them. Returns how many there are. */
static size_t report_sinks(const struct request *request, const struct orbits *orbits, const size_t *positions,
                           size_t count)
{
    mpfr_t *a = download_some(orbits->a, positions, count);
    mpfr_t *x = download_some(orbits->x, positions, count), *y = download_some(orbits->y, positions, count);
    struct sink *sinks = allocate(count, sizeof *sinks);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++)
        sinks[i] = find_sink(x[i], y[i], a[i], request->parameters.b, request->longest_period);

    end_progress();
    size_t found = 0;
    const int digits = request->digits;
    for (size_t i = 0; i < count; i++) {
        if (!sinks[i].period) continue;
        found++;
        if (request->is_range) mpfr_printf("a = %.*Rg: ", digits, a[i]);
        printf("period %" PRIu64, sinks[i].period);
        if (request->details)
            mpfr_printf(", multiplier %.6g, x = %.*Rg, y = %.*Rg", sinks[i].multiplier, digits, x[i], digits, y[i]);
        putchar('\n');
    }
    fflush(stdout);
    free(a);
    free(x);
    free(y);
    free(sinks);
    return found;
}

static size_t search_batch(const struct request *request, size_t first, size_t count)
{
    struct orbits orbits;
    orbits_init(&orbits, &request->parameters, count, request->is_range);
    if (request->is_range) spread_a(&orbits, request->low, request->high, (double)first, request->count - 1);
    orbits_start(&orbits, &request->parameters, 0);
    const double all = (double)request->count;
    run_part(orbits.step, request->steps, "searching", (double)first / all, (double)(first + count) / all);

    size_t *positions = allocate(count, sizeof *positions);
    const size_t returned = find_returns(&orbits, request->longest_period, positions);
    const size_t found = returned ? report_sinks(request, &orbits, positions, returned) : 0;
    free(positions);
    orbits_clear(&orbits);
    return found;
}

int sink_command(int argc, char **argv)
{
    struct request request;
    if (!read_request(&request, argc, argv)) return EXIT_SUCCESS;

    const size_t batch = BATCH_LIMBS / (((size_t)mpfr_get_prec(request.parameters.a) + 63) / 64);
    size_t found = 0;
    for (size_t first = 0; first < request.count; first += batch)
        found += search_batch(&request, first, request.count - first < batch ? request.count - first : batch);
    end_progress();
    if (found == 0) puts("no sink found");
    parameters_clear(&request.parameters);
    mpfr_clears(request.low, request.high, (mpfr_ptr)NULL);
    return EXIT_SUCCESS;
}
