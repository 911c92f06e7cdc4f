/* fpa-henon orbit: where orbits are after a number of steps. */
#include <omp.h>
#include <stdlib.h>

#include "commands.h"
#include "common/arguments.h"
#include "common/fail.h"
#include "common/kernels.h"
#include "common/numbers.h"
#include "common/progress.h"
#include "common/team.h"
#include "map.h"
#include "reference.h"
#include "steps.h"

static const char description[] =
    "Iterates x' = 1 + y - a x^2, y' = b x, rounding each operation to nearest, and prints where the orbits end.\n"
    "Orbit 0 starts at (x0, y0), and orbit k at (x0 - k/2^32, y0), rounded to the precision.\n"
    "At the default a and b an orbit loses 0.6 bit a step: after that its digits are still MPFR's, but not the "
    "map's.\n";

/* The speed-up is printed only if MPFR took this long. The library's time has no minimum, since a GPU may be a hundred
 * times faster. */
static const double least_seconds_to_compare = 0.05;

struct request {
    struct parameters parameters;
    uint64_t steps;
    size_t count, shown;
    int digits;
    bool verify;
};

static bool read_request(struct request *request, int argc, char **argv)
{
    enum {
        A,
        B,
        X0,
        Y0,
        STEPS,
        PREC,
        ORBITS,
        SHOW,
        DIGITS,
        VERIFY,
        CHECKPOINT,
        ARGUMENTS = CHECKPOINT + CHECKPOINT_ARGUMENTS
    };
    struct argument arguments[ARGUMENTS] = {
        [A] = {"--a", "A", "1.4", "the parameter a, in decimal or as 0x... in hexadecimal"},
        [B] = {"--b", "B", "0.3", "the parameter b"},
        [X0] = {"--x0", "X", "0", "the first x"},
        [Y0] = {"--y0", "Y", "0", "the first y"},
        [STEPS] = {"--steps", "N", "100", "the steps that each orbit takes"},
        [PREC] = {"--prec", "BITS", "256", "the precision of every number, up to 65536"},
        [ORBITS] = {"--orbits", "N", "1", "how many orbits to compute; a GPU pays only with many"},
        [SHOW] = {"--show", "N", "5", "how many of them to print"},
        [DIGITS] = {"--digits", "D", NULL, "significant digits to print (default: enough to read the number back)"},
        [VERIFY] = {"--verify", NULL, NULL, "also run the plain MPFR loop on all cores; compare speeds and every bit"},
    };
    list_checkpoint_arguments(&arguments[CHECKPOINT]);
    if (!read_command_options(arguments, ARGUMENTS, description, argc, argv)) return false;

    const fpa_prec_t prec = (fpa_prec_t)whole_argument(&arguments[PREC], FPA_PREC_MIN, FPA_PREC_MAX);
    request->steps = whole_argument(&arguments[STEPS], 0, UINT64_MAX);
    request->count = whole_argument(&arguments[ORBITS], 1, UINT32_MAX);
    request->shown = whole_argument(&arguments[SHOW], 0, UINT32_MAX);
    /* 0.30103 is just over log10(2), so this is at least 1 + ceil(prec log10(2)). */
    request->digits = (int)(prec * 30103 / 100000 + 2);
    if (arguments[DIGITS].text) request->digits = (int)whole_argument(&arguments[DIGITS], 1, MOST_DIGITS);
    request->verify = arguments[VERIFY].text != NULL;
    if (request->verify) require_kernels();
    init_real_argument(request->parameters.a, &arguments[A], prec);
    init_real_argument(request->parameters.b, &arguments[B], prec);
    init_real_argument(request->parameters.x0, &arguments[X0], prec);
    init_real_argument(request->parameters.y0, &arguments[Y0], prec);
    checkpoint_start("fpa-henon orbit", arguments, ARGUMENTS, 1U << SHOW | 1U << DIGITS | 1U << VERIFY);
    return true;
}

struct run {
    const struct request *request;
    struct orbits orbits;
    uint64_t done;
    uint64_t timed_steps; /* those of this process */
    double seconds;
};

static void keep_run(struct archive *archive, void *context)
{
    struct run *run = context;
    keep_word(archive, &run->done, run->request->steps);
    keep_orbits(archive, &run->orbits, run->request->count);
}

static void iterate(struct run *run)
{
    const struct request *request = run->request;
    const struct task task = {{keep_run, run}, "iterating", request->steps, 0, 1};
    /* A first step, thrown away, keeps the compilation of the kernel out of the time. */
    if (request->verify) require(fpa_loop_run(run->orbits.step, 1));
    orbits_start(&run->orbits, &request->parameters, orbit_spacing);
    checkpoint_load(task.state);
    require(fpa_sync());
    run->timed_steps = request->steps - run->done;
    team_number(0, MOST); /* the clocks start together */
    const double start = omp_get_wtime();
    run_steps(run->orbits.step, &run->done, request->steps, &task);
    run->seconds = omp_get_wtime() - start;
    end_progress();
}

static void print_points(const struct orbits *orbits, const struct request *request)
{
    const size_t shown = request->shown < request->count ? request->shown : request->count;
    mpfr_t *x = collect_numbers(orbits->x, shown), *y = collect_numbers(orbits->y, shown);
    for (size_t k = 0; k < shown && is_leader(); k++)
        mpfr_printf("orbit %zu: x = % .*Re, y = % .*Re\n", k, request->digits - 1, x[k], request->digits - 1, y[k]);
    if (shown > 0 && shown < request->count) printf("and %zu more, which --show prints\n", request->count - shown);
    free(x);
    free(y);
}

static void print_speeds(const struct run *run, const struct verdict *verdict)
{
    const struct request *request = run->request;
    const double rate = (double)request->count * (double)run->timed_steps / 1e6 / run->seconds;
    const double mpfr_rate = (double)request->count * (double)request->steps / 1e6 / verdict->seconds;
    printf("fpa:  %.3g s, %.4g million steps a second on the %s back end\n", run->seconds, rate, fpa_backend_name());
    printf("MPFR: %.3g s, %.4g million steps a second on %d %s\n", verdict->seconds, mpfr_rate, verdict->threads,
           verdict->threads == 1 ? "thread" : "threads");
    if (run->timed_steps > 0 && verdict->seconds >= least_seconds_to_compare)
        printf("speed-up: %.3g\n", rate / mpfr_rate);
    else
        puts("too short a run to compare speeds: raise --orbits or --steps");
}

static bool agrees_with_mpfr(const struct run *run)
{
    const struct request *request = run->request;
    fflush(stdout);
    const struct verdict verdict = verify_orbits(&run->orbits, &request->parameters, request->steps);
    print_speeds(run, &verdict);
    if (verdict.different == 0)
        puts("every bit agrees with MPFR");
    else
        printf("MISMATCH: %zu of %zu orbits differ from MPFR's, orbit %zu first\n", verdict.different, request->count,
               verdict.first_different);
    return verdict.different == 0;
}

int orbit_command(int argc, char **argv)
{
    struct request request;
    if (!read_request(&request, argc, argv)) return EXIT_SUCCESS;

    struct run run = {.request = &request};
    orbits_init(&run.orbits, &request.parameters, own_count(request.count), false);
    iterate(&run);
    print_points(&run.orbits, &request);
    const bool good = !request.verify || agrees_with_mpfr(&run);
    orbits_clear(&run.orbits);
    parameters_clear(&request.parameters);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
