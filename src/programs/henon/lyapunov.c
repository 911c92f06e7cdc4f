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

/* The tangent's direction corrects itself, so it needs few bits. Its length is kept in the exponent, and is normalised
 * before that has moved by half its range. */
enum { TANGENT_BITS = 64, LONGEST_INTERVAL = 1 << 16, MOST_DRIFT = 1 << 29 };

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

static long exponent_of(mpfr_srcptr x)
{
    return mpfr_zero_p(x) ? 0 : mpfr_get_exp(x);
}

/* The steps between normalisations. A step stretches a tangent by at most N = 1 + |b| + 2 |a x|, and shrinks it by at
 * most N / |b|. For b = 0 the factor is 2 |a x|, where x is 0 or at least 2^-prec. An orbit that stays bounded has
 * |a x| <= 1 + |b| + sqrt |a|, once it has come in from its first two points. */
static uint64_t choose_interval(const struct parameters *parameters)
{
    const long x0 = exponent_of(parameters->x0), y0 = exponent_of(parameters->y0);
    const long size =
        labs(exponent_of(parameters->a)) + labs(exponent_of(parameters->b)) + (x0 > 0 ? x0 : 0) + (y0 > 0 ? y0 : 0);
    const uint64_t drift = (uint64_t)(2 * size + mpfr_get_prec(parameters->a) + TANGENT_BITS); /* bits a step */
    uint64_t interval = LONGEST_INTERVAL;
    while (interval > 1 && interval * drift > MOST_DRIFT) interval /= 2;
    return interval;
}

/* Gives each tangent length 1 again, and adds the logarithm of the length that it had to its growth. */
static void normalise(struct tangents *tangents, double *growths)
{
    mpfr_t *u = download(tangents->u), *v = download(tangents->v);
    MPFR_DECL_INIT(length, TANGENT_BITS);
    for (size_t k = 0; k < fpa_count(tangents->u); k++) {
        long exponent = 0;
        mpfr_hypot(length, u[k], v[k], MPFR_RNDN);
        const double fraction = mpfr_get_d_2exp(&exponent, length, MPFR_RNDN);
        growths[k] += log(fraction) + (double)exponent * M_LN2;
        /* With b = 0 a tangent can vanish. */
        if (mpfr_zero_p(length)) {
            mpfr_set_ui(u[k], 1, MPFR_RNDN);
        } else {
            mpfr_div(u[k], u[k], length, MPFR_RNDN);
            mpfr_div(v[k], v[k], length, MPFR_RNDN);
        }
    }
    require(fpa_set_mpfr(tangents->u, u, FPA_RNDN));
    require(fpa_set_mpfr(tangents->v, v, FPA_RNDN));
    free(u);
    free(v);
}

struct run {
    const struct request *request;
    struct orbits orbits;
    struct tangents tangents;
    double *growths; /* the logarithm of each tangent's growth in this phase */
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
    const uint64_t interval = choose_interval(&run->request->parameters);
    while (run->done < steps) {
        const uint64_t left = interval - run->done % interval;
        run_steps(run->tangents.step, &run->done, steps - run->done < left ? steps : run->done + left, &task);
        normalise(&run->tangents, run->growths);
    }
    end_progress();
}

/* If |y| <= |b x| and |a| x^2 > 1 + (1 + |b|) |x|, the next point has a larger |x| and meets both conditions again.
 * The second is asked with a factor of 2, for the rounding errors. */
static bool escapes(mpfr_srcptr x, mpfr_srcptr y, const struct parameters *parameters)
{
    if (!mpfr_number_p(x) || !mpfr_number_p(y)) return true;
    MPFR_DECL_INIT(size, TANGENT_BITS);
    MPFR_DECL_INIT(push, TANGENT_BITS);
    MPFR_DECL_INIT(hold, TANGENT_BITS);
    mpfr_abs(size, x, MPFR_RNDN);
    mpfr_mul(hold, parameters->b, x, MPFR_RNDN);
    if (mpfr_cmpabs(y, hold) > 0) return false;
    mpfr_abs(hold, hold, MPFR_RNDN);
    mpfr_add(hold, hold, size, MPFR_RNDN);
    mpfr_add_ui(hold, hold, 1, MPFR_RNDN);
    mpfr_mul_2ui(hold, hold, 1, MPFR_RNDN);
    mpfr_mul(push, parameters->a, size, MPFR_RNDN);
    mpfr_mul(push, push, size, MPFR_RNDN);
    return mpfr_cmpabs(push, hold) >= 0;
}

/* This rank's exponents, with NaN for the orbits that escape. The caller frees them. */
static double *own_exponents(const struct run *run)
{
    const struct parameters *parameters = &run->request->parameters;
    const size_t own = fpa_count(run->orbits.x);
    double *exponents = allocate(own, sizeof *exponents);
    mpfr_t *x = download(run->orbits.x), *y = download(run->orbits.y);
    for (size_t k = 0; k < own; k++) {
        const double growth = run->growths[k];
        const bool is_kept = !escapes(x[k], y[k], parameters);
        if (is_kept && !isfinite(growth) && !(growth < 0 && mpfr_zero_p(parameters->b)))
            fail("the tangent of orbit %zu has left the range of exponents", own_row(k));
        exponents[k] = is_kept ? growth / (double)run->request->steps : NAN;
    }
    free(x);
    free(y);
    return exponents;
}

/* For the leader, the exponents of all the orbits that have not escaped, in order. The caller frees them. */
static double *collect_exponents(const struct run *run, size_t *kept)
{
    const size_t count = run->request->count, own = own_count(count);
    double *exponents = own_exponents(run);
    fpa_t array;
    init_doubles(array, exponents, own);
    mpfr_t *all = collect_numbers(array, count);
    exponents = reallocate(exponents, is_leader() ? count : 0, sizeof *exponents);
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
