#include "functions/function_operations.h"

#include <math.h>
#include <string.h>

#include "functions/kepler.h"
#include "gpu/runtime/hooks.h"
#include "harness/fail.h"
#include "harness/timing.h"

enum { EMULATOR_COUNT = 32, LEAST_COUNT = 64 };

static fpa_status_t power(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpa_pow_ui(r, x, TIMED_POWER, rnd);
}

static int power_by_mpfr(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rnd)
{
    return mpfr_pow_ui(r, x, TIMED_POWER, rnd);
}

static fpa_status_t inverse_power(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpa_pow_si(r, x, -TIMED_POWER, rnd);
}

static int inverse_power_by_mpfr(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rnd)
{
    return mpfr_pow_si(r, x, -TIMED_POWER, rnd);
}

const struct timed_function timed_functions[TIMED_FUNCTIONS] = {
    {"exp", {SIGNED}, .unary = {fpa_exp, mpfr_exp}},
    {"exp2", {SIGNED}, .unary = {fpa_exp2, mpfr_exp2}},
    {"exp10", {SIGNED}, .unary = {fpa_exp10, mpfr_exp10}},
    {"expm1", {SIGNED}, .unary = {fpa_expm1, mpfr_expm1}},
    {"log", {POSITIVE}, .unary = {fpa_log, mpfr_log}},
    {"log2", {POSITIVE}, .unary = {fpa_log2, mpfr_log2}},
    {"log10", {POSITIVE}, .unary = {fpa_log10, mpfr_log10}},
    {"log1p", {POSITIVE}, .unary = {fpa_log1p, mpfr_log1p}},
    {"pow", {POSITIVE, OTHER_SIGNED}, .binary = {fpa_pow, mpfr_pow}},
    {"pow_ui", {SIGNED}, .unary = {power, power_by_mpfr}},
    {"pow_si", {SIGNED}, .unary = {inverse_power, inverse_power_by_mpfr}},
    {"sin", {SIGNED}, .unary = {fpa_sin, mpfr_sin}},
    {"cos", {SIGNED}, .unary = {fpa_cos, mpfr_cos}},
    {"sin_cos", {SIGNED}, .pair = {fpa_sin_cos, mpfr_sin_cos}, .paired = true},
    {"tan", {SIGNED}, .unary = {fpa_tan, mpfr_tan}},
    {"asin", {WITHIN_ONE}, .unary = {fpa_asin, mpfr_asin}},
    {"acos", {WITHIN_ONE}, .unary = {fpa_acos, mpfr_acos}},
    {"atan", {SIGNED}, .unary = {fpa_atan, mpfr_atan}},
    {"atan2", {SIGNED, OTHER_SIGNED}, .binary = {fpa_atan2, mpfr_atan2}},
    {"sinh", {SIGNED}, .unary = {fpa_sinh, mpfr_sinh}},
    {"cosh", {SIGNED}, .unary = {fpa_cosh, mpfr_cosh}},
    {"sinh_cosh", {SIGNED}, .pair = {fpa_sinh_cosh, mpfr_sinh_cosh}, .paired = true},
    {"tanh", {SIGNED}, .unary = {fpa_tanh, mpfr_tanh}},
    {"asinh", {SIGNED}, .unary = {fpa_asinh, mpfr_asinh}},
    {"acosh", {OVER_ONE}, .unary = {fpa_acosh, mpfr_acosh}},
    {"atanh", {WITHIN_ONE}, .unary = {fpa_atanh, mpfr_atanh}},
    {"cbrt", {SIGNED}, .unary = {fpa_cbrt, mpfr_cbrt}},
    {"hypot", {SIGNED, OTHER_SIGNED}, .binary = {fpa_hypot, mpfr_hypot}},
    {"gamma", {POSITIVE}, .unary = {fpa_gamma, mpfr_gamma}, .on_host = true, .slowness = 11},
    {"kepler", {SIGNED, UP_TO_HALF}, .binary = {solve_kepler, solve_kepler_by_mpfr}, .slowness = 4},
};

int function_index(const char *name)
{
    for (int i = 0; i < TIMED_FUNCTIONS; i++)
        if (strcmp(name, timed_functions[i].name) == 0) return i;
    return -1;
}

size_t function_count(const struct options *options, const struct timed_function *f, fpa_prec_t bits)
{
    if (options->count) return options->count;
    if (!on_card() && fpi_gpu_driver()) return EMULATOR_COUNT;

    /* A call of about 10 ms on an H100. */
    const double share = 256 / fmax((double)bits, 128);
    const size_t usual = (size_t)(0x1p23 * share * sqrt(fmin(share, 1)));
    const size_t count = usual >> (f->slowness + (on_card() ? 0 : 10) + (options->quick ? 2 : 0));
    return count > LEAST_COUNT ? count : LEAST_COUNT;
}

void call_function(const struct timed_function *f, fpa_t results[], const fpa_srcptr arguments[])
{
    if (f->paired)
        require(f->pair.fpa(results[0], results[1], arguments[0], FPA_RNDN));
    else if (f->domains[1] != NO_ARGUMENT)
        require(f->binary.fpa(results[0], arguments[0], arguments[1], FPA_RNDN));
    else
        require(f->unary.fpa(results[0], arguments[0], FPA_RNDN));
}

void call_mpfr_function(const struct timed_function *f, mpfr_t results[], const mpfr_srcptr arguments[])
{
    if (f->paired)
        f->pair.mpfr(results[0], results[1], arguments[0], MPFR_RNDN);
    else if (f->domains[1] != NO_ARGUMENT)
        f->binary.mpfr(results[0], arguments[0], arguments[1], MPFR_RNDN);
    else
        f->unary.mpfr(results[0], arguments[0], MPFR_RNDN);
}

double prime_function(const struct options *options, const struct timed_function *f, fpa_prec_t bits)
{
    const size_t usual = function_count(options, f, bits);
    fpa_t arrays[MOST_RESULTS + MOST_ARGUMENTS];
    for (int k = 0; k < MOST_RESULTS + MOST_ARGUMENTS; k++)
        require(fpa_init(arrays[k], usual < LONG_ARRAY ? usual : LONG_ARRAY, bits));
    require(fpa_sync());

    const double start = now();
    call_function(f, arrays, (fpa_srcptr[]){arrays[MOST_RESULTS], arrays[MOST_RESULTS + 1]});
    require(fpa_sync());
    const double seconds = now() - start;
    for (int k = 0; k < MOST_RESULTS + MOST_ARGUMENTS; k++) fpa_clear(arrays[k]);
    return seconds;
}
