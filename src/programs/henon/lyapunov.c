/* fpa-henon lyapunov: the mean rate at which a tangent vector grows along the orbits. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/arguments.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "common/progress.h"
#include "common/team.h"
#include "map.h"
#include "steps.h"

static const char description[] =
    "Prints the largest Lyapunov exponent, in natural logarithms per step: the mean over the orbits, and its standard\n"
    "error. Orbit 0 starts at (x0, y0), and orbit k at (x0 - k/2^32, y0). Orbits that escape are left out.\n";

/* The tangent's direction corrects itself, so it needs few bits. Its length is kept in the exponent, whose range of
 * 2^30 allows a factor of 2^16384 at every step of a stretch. */
enum { TANGENT_BITS = 64, STRETCH = 1 << 16 };

struct request {
    struct parameters parameters;
    uint64_t steps, settling;
    size_t count;
};

static bool read_request(struct request *request, int argc, char **argv)
{
    enum { A, B, X0, Y0, PREC, ORBITS, STEPS, SETTLE, CHECKPOINT, ARGUMENTS = CHECKPOINT + CHECKPOINT_ARGUMENTS };
    struct argument arguments[ARGUMENTS] = {
        [A] = {"--a", "A", "1.4", "the parameter a"},
        [B] = {"--b", "B", "0.3", "the parameter b"},
        [X0] = {"--x0", "X", "0", "the first x"},
        [Y0] = {"--y0", "Y", "0", "the first y"},
        [PREC] = {"--prec", "BITS", "128", "the precision of the orbits, up to 65536"},
        [ORBITS] = {"--orbits", "N", "256", "how many orbits to follow; a GPU pays only with many"},
        [STEPS] = {"--steps", "N", "40000", "the steps that count, on each orbit"},
        [SETTLE] = {"--settle", "N", "1000", "the steps before those"},
    };
    list_checkpoint_arguments(&arguments[CHECKPOINT]);
    if (!read_command_options(arguments, ARGUMENTS, description, argc, argv)) return false;

    const fpa_prec_t prec = (fpa_prec_t)whole_argument(&arguments[PREC], FPA_PREC_MIN, FPA_PREC_MAX);
    request->count = whole_argument(&arguments[ORBITS], 1, UINT32_MAX);
    request->steps = whole_argument(&arguments[STEPS], 1, UINT64_MAX);
    request->settling = whole_argument(&arguments[SETTLE], 0, UINT64_MAX);
    init_real_argument(request->parameters.a, &arguments[A], prec);
    init_real_argument(request->parameters.b, &arguments[B], prec);
    init_real_argument(request->parameters.x0, &arguments[X0], prec);
    init_real_argument(request->parameters.y0, &arguments[Y0], prec);
    checkpoint_start("fpa-henon lyapunov", arguments, ARGUMENTS, 0);
    return true;
}

struct tangents {
    fpa_t u, v;
    fpa_loop_t step; /* of the orbits and their tangents */
};

/* u' = v - 2 a x u, v' = b u. */
static void tangents_init(struct tangents *tangents, struct orbits *orbits)
{
    fpa_ptr u = tangents->u, v = tangents->v;
    fpa_t slope, t;
    require(fpa_init(u, fpa_count(orbits->x), TANGENT_BITS));
    require(fpa_init(v, fpa_count(orbits->x), TANGENT_BITS));
    require(fpa_init(slope, 1, TANGENT_BITS));
    require(fpa_init_temp(t, TANGENT_BITS));
    require(fpa_fill_d(u, 0.6, FPA_RNDN));
    require(fpa_fill_d(v, 0.8, FPA_RNDN));
    require(fpa_mul_2si(slope, orbits->a, 1, FPA_RNDN));

    require(fpa_loop_begin(tangents->step));
    fpa_mul(t, slope, orbits->x, FPA_RNDN);
    fpa_mul(t, t, u, FPA_RNDN);
    fpa_sub(t, v, t, FPA_RNDN);
    fpa_mul(v, orbits->b, u, FPA_RNDN);
    fpa_set(u, t, FPA_RNDN);
    record_step(orbits);
    require(fpa_loop_end(tangents->step));
    fpa_clear(slope);
    fpa_clear(t);
}

/* Gives each tangent length 1 again, and adds the logarithm of the length that it had to its growth. */
static void normalise(struct tangents *tangents, double *growths)
{
    const size_t count = fpa_count(tangents->u);
    double *u = allocate(2 * count, sizeof *u), *v = u + count;
    long *u_exponents = allocate(2 * count, sizeof *u_exponents), *v_exponents = u_exponents + count;
    require(fpa_get_d_2exp(u, u_exponents, tangents->u, FPA_RNDN));
    require(fpa_get_d_2exp(v, v_exponents, tangents->v, FPA_RNDN));
    for (size_t k = 0; k < count; k++) {
        const bool u_leads = v[k] == 0 || (u[k] != 0 && u_exponents[k] > v_exponents[k]);
        const long exponent = u_leads ? u_exponents[k] : v_exponents[k];
        u[k] = scalbln(u[k], u_exponents[k] - exponent);
        v[k] = scalbln(v[k], v_exponents[k] - exponent);
        const double length = hypot(u[k], v[k]);
        growths[k] += log(length) + (double)exponent * M_LN2;
        /* With b = 0 a tangent can vanish. */
        u[k] = length == 0 ? 1 : u[k] / length;
        v[k] = length == 0 ? 0 : v[k] / length;
    }
    require(fpa_set_double(tangents->u, u));
    require(fpa_set_double(tangents->v, v));
    free(u);
    free(u_exponents);
}

struct run {
    const struct request *request;
    struct orbits orbits;
    struct tangents tangents;
    double *growths; /* the logarithm of each tangent's, in this phase */
    uint64_t has_settled, done;
};

/* Doubles pass between the ranks as arrays that hold them exactly. */
static void init_doubles(fpa_ptr array, const double *values, size_t count)
{
    require(fpa_init(array, count, DBL_MANT_DIG));
    require(fpa_set_double(array, values));
}

static void keep_run(struct archive *archive, void *context)
{
    struct run *run = context;
    const size_t count = run->request->count;
    fpa_t growths;
    init_doubles(growths, run->growths, own_count(count));
    keep_word(archive, &run->has_settled, 1);
    keep_word(archive, &run->done, run->has_settled ? run->request->steps : run->request->settling);
    keep_orbits(archive, &run->orbits, count);
    keep_elements(archive, run->tangents.u, count);
    keep_elements(archive, run->tangents.v, count);
    keep_elements(archive, growths, count);
    if (archive->loads) require(fpa_get_d(run->growths, growths, FPA_RNDN));
    fpa_clear(growths);
}

static void grow(struct run *run, uint64_t steps, const char *label)
{
    const struct task task = {{keep_run, run}, label, steps, 0, 1};
    while (run->done < steps) {
        const uint64_t left = STRETCH - run->done % STRETCH;
        run_steps(run->tangents.step, &run->done, steps - run->done < left ? steps : run->done + left, &task);
        normalise(&run->tangents, run->growths);
    }
    end_progress();
}

/* For the leader, the exponents of all the orbits that have not escaped, in order. The caller frees them. */
static double *collect_exponents(const struct run *run, size_t *kept)
{
    const size_t count = run->request->count, own = own_count(count);
    double *x = allocate(own, sizeof *x);
    require(fpa_get_d(x, run->orbits.x, FPA_RNDN));
    for (size_t k = 0; k < own; k++) x[k] = isfinite(x[k]) ? run->growths[k] / (double)run->request->steps : NAN;
    fpa_t array;
    init_doubles(array, x, own);
    mpfr_t *all = collect_numbers(array, count);
    double *exponents = reallocate(x, is_leader() ? count : 0, sizeof *exponents);
    *kept = 0;
    for (size_t k = 0; k < count && is_leader(); k++)
        if (!mpfr_nan_p(all[k])) exponents[(*kept)++] = mpfr_get_d(all[k], MPFR_RNDN);
    fpa_clear(array);
    free(all);
    return exponents;
}

static void report(const double *exponents, size_t kept, size_t count)
{
    if (kept == 0) fail("every orbit escapes to infinity");
    double mean = 0, squares = 0;
    for (size_t k = 0; k < kept; k++) mean += exponents[k] / (double)kept;
    for (size_t k = 0; k < kept; k++) squares += (exponents[k] - mean) * (exponents[k] - mean);
    printf("largest exponent: %.7f", mean);
    if (kept > 1 && isfinite(mean)) printf(" +- %.7f", sqrt(squares / (double)(kept - 1) / (double)kept));
    putchar('\n');
    if (kept < count) printf("%zu of %zu orbits escaped, and are left out\n", count - kept, count);
}

int lyapunov_command(int argc, char **argv)
{
    struct request request;
    if (!read_request(&request, argc, argv)) return EXIT_SUCCESS;

    const size_t own = own_count(request.count);
    struct run run = {.request = &request, .growths = allocate(own, sizeof(double))};
    orbits_init(&run.orbits, &request.parameters, own, false);
    orbits_start(&run.orbits, &request.parameters, orbit_spacing);
    tangents_init(&run.tangents, &run.orbits);
    checkpoint_load((struct state){keep_run, &run});
    if (!run.has_settled) {
        grow(&run, request.settling, "settling");
        memset(run.growths, 0, own * sizeof(double));
        run.has_settled = 1;
        run.done = 0;
    }
    grow(&run, request.steps, "iterating");
    size_t kept = 0;
    double *exponents = collect_exponents(&run, &kept);
    if (is_leader()) report(exponents, kept, request.count);

    free(exponents);
    free(run.growths);
    fpa_loop_clear(run.tangents.step);
    fpa_clear(run.tangents.u);
    fpa_clear(run.tangents.v);
    orbits_clear(&run.orbits);
    parameters_clear(&request.parameters);
    return EXIT_SUCCESS;
}
